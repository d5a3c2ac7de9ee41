"""The arguments that several commands take, and the checks on where they may write."""

import argparse
from pathlib import Path

from blockvm.tools.language import LANGUAGES
from blockvm.tools.language.languages import default_language
from blockvm.translation import sentences, tr


def add_project(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help=tr("an .sb3, .sb2 or .blk file, a folder or a bundled name"))


def add_language(parser: argparse.ArgumentParser) -> None:
    meaning = tr("the language of the blocks and of messages (default: the system's)")
    parser.add_argument("--language", choices=LANGUAGES, default=default_language(), help=meaning)


def require_folder(options: argparse.Namespace, advice: str) -> None:
    if options.folder.exists() and not options.folder.is_dir():
        options.refuse(sentences(tr('"{path}" is a file.', path=options.folder), advice))


def require_empty(options: argparse.Namespace, advice: str) -> None:
    if not options.force and has_contents(options.folder):
        options.refuse(sentences(tr('"{folder}" is not empty.', folder=options.folder), advice))


def has_contents(folder: Path) -> bool:
    """Hidden files do not count, so that a new git repository can be filled."""
    return any(not path.name.startswith(".") for path in folder.glob("*"))
