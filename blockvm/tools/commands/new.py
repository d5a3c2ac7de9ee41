"""`blockvm new`: starts a small project."""

import argparse
from importlib.resources import files
from pathlib import Path

from blockvm.diagnostics import harmless
from blockvm.tools.commands import arguments
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.editor.starting import starter_files
from blockvm.tools.formats.saving import save_folder
from blockvm.translation import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help=tr("a new or empty folder"))
    arguments.add_language(parser)
    parser.add_argument("--python", action="store_true", help=tr("write the game in Python, and not in blocks"))


@collector_paused()
def main(options: argparse.Namespace) -> int:
    folder = options.folder
    if folder.is_file() or arguments.has_contents(folder):
        options.refuse(tr('"{folder}" is there already, and is not an empty folder. Choose a new name.', folder=folder))
    if options.python:
        starters = files("blockvm.tools.teach") / "starters"
        source = next(each for name in (options.language, "en") if (each := starters / f"{name}.py.txt").is_file())
        save_folder(folder, {"main.py": source.read_bytes()})
    else:
        save_folder(folder, starter_files(options.language))
    edited, played = ("main.py", folder / "main.py") if options.python else ("Player.blk", folder)
    print(
        tr(
            "Made a small game in {folder}. Play it, and edit {file} while it runs:",
            folder=_quoted(folder),
            file=edited,
        ),
        end="\n\n",
    )
    print(f"  blockvm run {_quoted(played)} --watch")
    return 0


def _quoted(path: Path) -> str:
    return harmless(f'"{path}"' if " " in str(path) else str(path))
