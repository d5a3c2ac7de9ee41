"""`blockvm run`: plays a project from a path, or a bundled one by name."""

import argparse
from pathlib import Path

from blockvm.diagnostics import Report
from blockvm.interpreter.player import Player
from blockvm.tools import bundled
from blockvm.tools.commands import playing, run_flags, show
from blockvm.tools.commands.garbage_collection import collector_paused
from blockvm.tools.formats import load_project
from blockvm.tools.formats.folder import MANIFEST
from blockvm.translation import tr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", help=tr("an .sb3, .sb2, .blk or .py file, a folder, or a bundled name"))
    parser.add_argument("--watch", action="store_true", help=tr("update the running project whenever a file is saved"))
    run_flags.add_arguments(parser)


def main(options: argparse.Namespace) -> int:
    if options.project is None and not Path(MANIFEST).is_file():
        _list_bundled()
        return 0
    if options.watch and options.headless:
        options.refuse(tr("--watch needs a window, so it cannot go with --headless"))
    path = bundled.find_project(options.project or ".")
    if path.suffix.lower() == ".py" and path.is_file():
        from blockvm.tools.commands.program import play_file

        return play_file(path, options)
    # Errors are reported before any window opens. With --watch, the watcher loads the project and shows them instead.
    with collector_paused():
        project = None if options.watch else load_project(path, show)

    def start(settings: playing.Settings, report: Report) -> Player:
        assert project
        with collector_paused():
            return Player(project, report, **settings)

    return playing.play(start, options, show, path if options.watch else None)


def _list_bundled() -> None:
    print(tr("Play one of these with `blockvm run NAME`, or give the path of your own project:"), end="\n\n")
    for name, folder in bundled.projects().items():
        print(f"  {name:12} {tr(bundled.summary_of(folder))}")
