"""The command line of a program that is written in Python. It takes the flags of `blockvm run`."""

import argparse
import sys
from collections.abc import Iterable

from blockvm.tools.api.assets import Monitor
from blockvm.tools.api.director import Director
from blockvm.tools.api.program import Program
from blockvm.tools.api.sprites import Actor
from blockvm.tools.commands import exit_status, playing, show


def play(
    *classes: type[Actor], monitors: Iterable[Monitor] = (), title: str = "", frame_rate: float = 30, tempo: float = 60
) -> None:
    """Opens a window, clicks the green flag, and returns when it is closed. Name the sprites from back to front."""
    program = Program(classes, monitors, title, frame_rate, tempo)
    parser = argparse.ArgumentParser(description="Plays this project.")
    playing.add_arguments(parser)
    parser.set_defaults(refuse=parser.error)
    # In a notebook, the arguments are the kernel's own.
    options = parser.parse_args([] if "ipykernel" in sys.modules else None)
    status = exit_status(
        lambda: playing.play(lambda settings, report: Director(program, report, **settings), options, show)
    )
    if status:
        sys.exit(status)
