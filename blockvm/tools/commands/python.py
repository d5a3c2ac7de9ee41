"""blockvm python: a project to a Python program."""

import argparse
from pathlib import Path

from blockvm.diagnostics import harmless
from blockvm.tools.bundled import find_project
from blockvm.tools.commands import arguments, show
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.teach.exporter import Export
from blockvm.tools.teach.exporter.program import program_files
from blockvm.translation import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_project(parser)
    parser.add_argument("folder", type=Path, metavar="DIR", help=tr("the folder to write"))
    parser.add_argument("--force", action="store_true", help=tr("replace files of the same names; other files stay"))
    parser.add_argument(
        "--plain", action="store_true", help=tr("assume that numbers are numbers and list positions exist")
    )


def main(options: argparse.Namespace) -> int:
    folder = options.folder
    arguments.require_folder(options, tr("Give the project first, and then a folder to write."))
    arguments.require_empty(options, tr("Choose a new folder, or add --force to replace the program in it."))
    with collector_paused():
        export = Export(find_project(options.project), show, options.plain)
        save_folder(folder, files := program_files(export))
    if options.plain:
        from blockvm.tools.teach.exporter.trial import try_out

        print(try_out(export.project, files, folder), end="\n\n")
    print(harmless(tr('Play it with: python "{file}"', file=folder / "main.py")))
    return 0
