"""blockvm python: a project to a Python program."""

import argparse
from pathlib import Path

from blockvm.diagnostics import harmless
from blockvm.tools.bundled import find_project
from blockvm.tools.commands import arguments, show
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.teach.exporter import Export
from blockvm.tools.teach.exporter.program import program_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_project(parser)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument("--force", action="store_true", help="replace files of the same names; other files stay")


def main(options: argparse.Namespace) -> int:
    folder = options.folder
    arguments.require_folder(options, "the project")
    arguments.require_empty(options, "the program")
    save_folder(folder, program_files(Export(find_project(options.project), show)))
    print(harmless(f'Play it with: python "{folder / "main.py"}"'))
    return 0
