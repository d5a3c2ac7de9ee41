"""blockvm python: a project to a Python program."""

import argparse
from pathlib import Path

from blockvm.bundled import find_project
from blockvm.commands import show
from blockvm.diagnostics import harmless
from blockvm.formats.saving import save_folder
from blockvm.teach.exporter import Export
from blockvm.teach.exporter.program import program_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="an .sb3 or .blk file, a folder or a bundled game's name")
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument("--force", action="store_true", help="replace files of the same names; other files stay")


def main(options: argparse.Namespace) -> int:
    folder = options.folder
    if folder.exists() and not folder.is_dir():
        options.refuse(f'"{folder}" is a file. Give the project first, and then a folder to write.')
    if not options.force and any(not path.name.startswith(".") for path in folder.glob("*")):
        options.refuse(f'"{folder}" is not empty. Choose a new folder, or add --force to replace the program in it.')
    save_folder(folder, program_files(Export(find_project(options.project), show)))
    print(harmless(f'Play it with: python "{folder / "main.py"}"'))
    return 0
