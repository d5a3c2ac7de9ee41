"""blockvm import: a Scratch file to a folder of text."""

import argparse
from pathlib import Path

from blockvm.diagnostics import harmless
from blockvm.tools.bundled import find_project
from blockvm.tools.commands import arguments, show
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.formats.folder import MANIFEST
from blockvm.tools.formats.folder.importing import add_sprite, project_of_sprite, write_folder
from blockvm.tools.formats.folder.simplifying import simplify
from blockvm.tools.formats.sb3.reader import read_sb3
from blockvm.translation import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help=tr("an .sb3 or .sb2 project, or a .sprite3 to add"))
    parser.add_argument("folder", type=Path, metavar="DIR", help=tr("the folder to write"))
    arguments.add_language(parser)
    parser.add_argument("--force", action="store_true", help=tr("replace the project in the folder; other files stay"))


@collector_paused()
def main(options: argparse.Namespace) -> int:
    file, folder = options.file, options.folder
    if not file.exists():
        find_project(str(file))  # For its advice on a web address or a misspelt name.
    is_sprite = file.suffix.lower() == ".sprite3"
    arguments.require_folder(options, tr("Give the Scratch file first, and then a folder to write."))
    if is_sprite and (folder / MANIFEST).exists():
        add_sprite(file, folder, options.language, show)
        return 0
    arguments.require_empty(options, tr("Choose a new folder, or add --force to replace the project in it."))
    project = project_of_sprite(file, show) if is_sprite else read_sb3(file, show)
    simplify(project)
    if backup := write_folder(project, folder, options.language):
        print(harmless(tr('The files that were replaced are kept in "{backup}".', backup=backup)))
    return 0
