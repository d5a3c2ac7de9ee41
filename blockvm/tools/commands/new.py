"""`blockvm new`: starts a small project."""

import argparse
from pathlib import Path

from blockvm.diagnostics import harmless
from blockvm.tools.commands import arguments
from blockvm.tools.editor.starting import starter_files
from blockvm.tools.formats.saving import save_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    arguments.add_language(parser)


def main(options: argparse.Namespace) -> int:
    folder = options.folder
    if folder.is_file() or arguments.has_contents(folder):
        options.refuse(f'"{folder}" is there already, and is not an empty folder. Choose a new name.')
    save_folder(folder, starter_files(options.language))
    name = harmless(f'"{folder}"' if " " in str(folder) else str(folder))
    print(f"Made a small game in {name}. Play it, and edit Player.blk while it runs:\n\n  blockvm run {name} --watch")
    return 0
