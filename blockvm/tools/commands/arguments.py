"""The arguments that several commands take, and the checks on where they may write."""

import argparse
from pathlib import Path

from blockvm.tools.language import LANGUAGES


def add_project(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="an .sb3, .sb2 or .blk file, a folder or a bundled name")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="the language of the blocks (default: en)")


def require_folder(options: argparse.Namespace, source: str) -> None:
    if options.folder.exists() and not options.folder.is_dir():
        options.refuse(f'"{options.folder}" is a file. Give {source} first, and then a folder to write.')


def require_empty(options: argparse.Namespace, contents: str) -> None:
    if not options.force and has_contents(options.folder):
        remedy = f"Choose a new folder, or add --force to replace {contents} in it."
        options.refuse(f'"{options.folder}" is not empty. {remedy}')


def has_contents(folder: Path) -> bool:
    """Hidden files do not count, so that a new git repository can be filled."""
    return any(not path.name.startswith(".") for path in folder.glob("*"))
