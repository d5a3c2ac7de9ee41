"""blockvm export: a project to a file that Scratch opens."""

import argparse
from pathlib import Path

from blockvm.tools.bundled import find_project
from blockvm.tools.commands import arguments, show
from blockvm.tools.formats import load_project
from blockvm.tools.formats.saving import save_file
from blockvm.tools.formats.sb3.writer import pack_sb3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_project(parser)
    parser.add_argument("file", type=Path, metavar="X.sb3", help="the file to write")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def main(options: argparse.Namespace) -> int:
    file = options.file
    if file.suffix.lower() != ".sb3" or file.is_dir():
        options.refuse(
            f'"{file}" should be the name of a file that ends in .sb3. Give the project first, and then that.'
        )
    if file.exists() and not options.force:
        options.refuse(f'"{file}" exists. Choose a new name, or add --force to replace it.')
    save_file(file, pack_sb3(load_project(find_project(options.project), show), show))
    return 0
