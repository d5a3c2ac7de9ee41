"""`blockvm run`: plays a project from a path, or a bundled one by name."""

import argparse
from pathlib import Path

from blockvm import bundled
from blockvm.commands import playing, show
from blockvm.diagnostics import Diagnostic, ProjectError, Report
from blockvm.formats import MANIFEST, load_project
from blockvm.player import Player


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", help="an .sb3 or .blk file, a folder, or a bundled project's name")
    playing.add_arguments(parser)


def main(options: argparse.Namespace) -> int:
    if options.project is None:
        _list_bundled()
        return 0
    path = find_project(options.project)

    def start(settings: playing.Settings, report: Report) -> Player:
        return Player(load_project(path, report), report, **settings)

    return playing.play(start, options, show)


def find_project(name: str) -> Path:
    """A path wins over a bundled project of the same name."""
    if Path(name).exists():
        return Path(name)
    if project := _bundled().get(name.lower()):
        return project
    hint = f"Give the path of a project, or one of these names: {', '.join(_bundled())}."
    raise ProjectError(Diagnostic(f'there is no file, folder or bundled project called "{name}"', hint=hint))


def _bundled() -> dict[str, Path]:
    return {manifest.parent.name: manifest.parent for manifest in sorted(bundled.PROJECTS.glob(f"*/{MANIFEST}"))}


def _list_bundled() -> None:
    print("Play one of these with `blockvm run NAME`, or give the path of your own project:\n")
    for name, folder in _bundled().items():
        summary = (folder / MANIFEST).read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        print(f"  {name:12} {summary}")
