"""The flags of `blockvm run`, which Python programs and packed games take too."""

import argparse
import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from blockvm import limits
from blockvm.interpreter.native.cpython import why_not_native
from blockvm.model import Project
from blockvm.tools.commands import outputs
from blockvm.translation import tr, tr_noop

SWITCHES = {
    "turbo": tr_noop("Scratch's turbo mode: loops do not wait for the screen"),
    "high_quality_pen": tr_noop("the pen is as sharp as the window"),
    "clone_cap": tr_noop("allow {clones} clones, and not {uncapped:,}"),
    "fencing": tr_noop("keep sprites on the stage, and within Scratch's sizes"),
    "other_limits": tr_noop("keep Scratch's limits on the pen's size, pitch and the mouse"),
}
"""The on/off flags, each of which overrides the project's setting of the same name."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--headless",
        action="store_true",
        help=tr("no window or sound, and a fixed clock, so that a run repeats exactly"),
    )
    add("--frames", type=at_least(0, int), metavar="N", help=tr("run exactly N frames, then exit"))
    add("--seed", type=int, metavar="S", help=tr("make random choices repeat"))
    add("--input", type=Path, metavar="FILE", help=tr("play recorded keys, mouse moves and answers"))
    outputs.add_arguments(parser)
    add("--no-monitors", action="store_true", help=tr("leave variable and list monitors off the stage"))
    add("--timeout", type=at_least(0.001, float), metavar="S", help=tr("fail if a frame takes more than S seconds"))
    add("--fps", type=at_least(0, float), metavar="N", help=tr("frames a second; 0 is as fast as possible"))
    add("--scale", type=at_least(0.25, float), metavar="N", help=tr("the window's size, as a multiple of the stage's"))
    add("--stage-size", type=stage_size, metavar="WxH", help=tr("the stage's width and height, such as 640x360"))
    for setting, meaning in SWITCHES.items():
        text = tr(meaning, clones=limits.CLONES, uncapped=limits.UNCAPPED_CLONES)
        add("--" + setting.replace("_", "-"), action=argparse.BooleanOptionalAction, help=text)
    add("--saves", type=Path, metavar="FILE", help=tr("keep cloud variables in this file"))
    add("--profile", action="store_true", help=tr("at the end, show which scripts took the time"))
    add("--inspect", action="store_true", help=tr("show the running scripts and variables, and step through them"))
    add_engine_argument(parser)
    parser.set_defaults(branding=None)


def add_engine_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine", choices=["auto", "python", "native"], default="auto", help=tr("what runs the scripts")
    )


def check_engine(options: argparse.Namespace) -> None:
    if options.engine == "native" and (reason := why_not_native()):
        options.refuse(tr("--engine native cannot be used: {reason}", reason=reason))


def at_least(least: float, kind: type[int] | type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= kind(text) < math.inf:
            raise argparse.ArgumentTypeError(tr("it must be {least:g} or more", least=least))
        return kind(text)

    return number


def stage_size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*(\d{1,9})\s*[xX×*]\s*(\d{1,9})\s*", text)
    if not sides or not all(1 <= int(side) <= limits.STAGE_SIDE for side in sides.groups()):
        raise argparse.ArgumentTypeError(
            tr("write it as 640x360, with sides from 1 to {limit}", limit=limits.STAGE_SIDE)
        )
    return int(sides[1]), int(sides[2])


def check_flags(options: argparse.Namespace) -> None:
    check_engine(options)
    if options.inspect and (options.headless or options.engine == "native"):
        options.refuse(tr("--inspect needs a window and Python, so it cannot go with --headless or --engine native"))


def with_flags(project: Project, options: argparse.Namespace) -> Project:
    chosen = {setting: value for setting in SWITCHES if (value := getattr(options, setting)) is not None}
    if options.stage_size:
        chosen["stage_width"], chosen["stage_height"] = options.stage_size
    return replace(project, **chosen)
