"""`blockvm new`: starts a small project."""

import argparse
from pathlib import Path

from blockvm.diagnostics import harmless
from blockvm.editor.starting import starter_files
from blockvm.formats.saving import save_folder
from blockvm.language import LANGUAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="the language of the blocks (default: en)")


def main(options: argparse.Namespace) -> int:
    folder = options.folder
    # Hidden files do not count, so that a new git repository can be filled.
    if folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*")):
        options.refuse(f'"{folder}" is there already, and is not an empty folder. Choose a new name.')
    save_folder(folder, starter_files(options.language))
    name = harmless(f'"{folder}"' if " " in str(folder) else str(folder))
    print(f"Made a small game in {name}. Play it, and edit Player.blk while it runs:\n\n  blockvm run {name} --watch")
    return 0
