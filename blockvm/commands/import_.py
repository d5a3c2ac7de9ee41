"""blockvm import: a Scratch file to a folder of text."""

import argparse
from pathlib import Path

from blockvm.commands import show
from blockvm.formats.folder import MANIFEST
from blockvm.formats.folder.importing import add_sprite, project_of_sprite, write_folder
from blockvm.formats.sb3.reader import read_sb3
from blockvm.language import LANGUAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an .sb3 project, or a .sprite3 to add to a project")
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument("--language", choices=LANGUAGES, default="en", help="the language of the blocks (default: en)")
    parser.add_argument("--force", action="store_true", help="replace the project in the folder; other files stay")


def main(options: argparse.Namespace) -> int:
    file, folder = options.file, options.folder
    is_sprite = file.suffix.lower() == ".sprite3"
    if folder.exists() and not folder.is_dir():
        options.refuse(f'"{folder}" is a file. Give the Scratch file first, and then a folder to write.')
    if is_sprite and (folder / MANIFEST).exists():
        add_sprite(file, folder, options.language, show)
        return 0
    # Hidden files do not count, so that a new git repository can be filled.
    if not options.force and any(not path.name.startswith(".") for path in folder.glob("*")):
        options.refuse(f'"{folder}" is not empty. Choose a new folder, or add --force to replace the project in it.')
    write_folder(project_of_sprite(file, show) if is_sprite else read_sb3(file, show), folder, options.language)
    return 0
