"""The flags of `blockvm run`, and what they do. A program written by `blockvm python` takes the same ones."""

import argparse
import gc
import math
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Report
from blockvm.interpreter.native.cpython import why_not_native
from blockvm.interpreter.player import Engine, Player
from blockvm.interpreter.runtime.events import Event
from blockvm.model import Project
from blockvm.stage.audio.speaker import Speaker
from blockvm.tools.commands import outputs
from blockvm.tools.commands.progress import progress_bar
from blockvm.tools.formats import load_project
from blockvm.tools.saves import Save, usual_file
from blockvm.translation import titled, tr, tr_noop

if TYPE_CHECKING:
    from blockvm.tools.profiler import Profiler
    from blockvm.tools.window import Window

HEADLESS_TIMEOUT = 60.0
LAST_UNBOUNDED_FRAME = 30 * 60 * 10
"""Without --frames, a headless run ends when its scripts do, or after ten minutes of frames."""
SWITCHES = {
    "turbo": tr_noop("Scratch's turbo mode: loops do not wait for the screen"),
    "high_quality_pen": tr_noop("the pen is as sharp as the window"),
    "clone_cap": tr_noop("allow {clones} clones, and not {uncapped:,}"),
    "fencing": tr_noop("keep sprites on the stage, and within Scratch's sizes"),
    "other_limits": tr_noop("keep Scratch's limits on the pen's size, pitch and the mouse"),
}
"""Each is a flag, and wins over the project's setting of the same name."""


class Settings(TypedDict, total=False):
    """Keyword arguments for a `Player`."""

    real_time: bool
    frame_rate: float | None
    speaker: Speaker
    seed: int | None
    engine: Engine
    events: list[Event]
    profiled: bool
    adapt: Callable[[Project], Project]


class Brand(NamedTuple):
    """Of a packed game."""

    title: str
    icon: Path


Start = Callable[[Settings, Report], Player]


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
    parser.set_defaults(brand=None)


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


def play(start: Start, options: argparse.Namespace, show: Report, watched: Path | None = None) -> int:
    check_flags(options)
    if options.inspect:
        options.engine = "python"
    run = Run(options, show)
    with run.saving(), _collector_as_it_was():
        player = run.headless(start) if options.headless else run.in_window(start, watched)
        run.show_profile()
    player.close()
    return int(any(problem.severity == "error" for problem in run.problems))


@contextmanager
def _collector_as_it_was() -> Iterator[None]:
    try:
        yield
    finally:
        gc.unfreeze()


def read_project(path: Path, options: argparse.Namespace, report: Report) -> Project:
    if not options.inspect:
        return load_project(path, report)
    from blockvm.tools.teach.inspector.positions import with_lines

    return with_lines(load_project(path, report))


class Run:
    def __init__(self, options: argparse.Namespace, show: Report) -> None:
        self.options = options
        self.problems: set[Diagnostic] = set()
        self.outputs = outputs.Outputs(options, self.report)
        self.settings = Settings(seed=options.seed, engine=options.engine, frame_rate=options.fps, events=[])
        self.settings["profiled"] = options.profile
        self.settings["adapt"] = self._adapt
        self._save: Save | None = None
        self._next_save: Save | None = None
        """That of a project that is being loaded, which may yet fail."""
        self._profiler: Profiler | None = None
        self._window: Window | None = None
        self._show = show
        if options.input:
            from blockvm.tools.formats.input_file import read_events

            self.settings["events"] = read_events(options.input)

    def report(self, problem: Diagnostic) -> None:
        if problem not in self.problems:
            self.problems.add(problem)
            self._show(problem)

    def _report_unsaved(self, problem: Diagnostic) -> None:
        """The player must learn of it in time, and may have no terminal."""
        if self._window and problem not in self.problems:
            self._window.show_message(problem.render())
        self.report(problem)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """However the run ends, its outputs and its cloud variables are written."""
        with self.outputs.saving():
            try:
                yield
            finally:
                if self._save:
                    self._save.write()

    def after_frame(self, player: Player) -> None:
        self.outputs.after_frame(player)
        if self._save:
            self._save.after_frame()

    def _adapt(self, project: Project) -> Project:
        options = self.options
        project = with_flags(project, options)
        if self._save:
            self._save.write()
        self._next_save = None
        if project.saved_variables() and (options.saves or not options.headless):
            self._next_save = Save(options.saves or usual_file(project), project, self._report_unsaved)
            return self._next_save.restored(project)
        if options.saves:
            title = titled("nothing-to-save", "there is nothing to save, because this project has no cloud variables")
            self.report(Diagnostic(title, hint=tr("Start a shared variable's name with ☁."), severity="warning"))
        return project

    def prepare(self, player: Player) -> Player:
        self._save = self._next_save
        if self._save:
            self._save.follow(player.runtime)
        scheduler = player.runtime.scheduler
        scheduler.timeout = self.options.timeout or (HEADLESS_TIMEOUT if self.options.headless else None)
        self.outputs.follow(player)
        if not gc.get_freeze_count():
            # A large project is millions of objects, and each full collection would spend a frame or two on them.
            gc.freeze()
        if self.options.profile:
            from blockvm.tools.profiler import Profiler

            if self._profiler:
                self._profiler.stop()
            self._profiler = Profiler(player)
        return player

    def headless(self, start: Start) -> Player:
        player = self.prepare(start(self.settings, self.report))
        player.runtime.green_flag()
        frames = self.options.frames
        last_event = max((event["frame"] for event in self.settings["events"]), default=0)
        with progress_bar(player.runtime.clock, frames):
            for frame in count(1) if frames is None else range(1, frames + 1):
                player.step()
                self.after_frame(player)
                if frames is None and frame >= last_event and self._is_over(player, frame - last_event):
                    break
        return player

    def _is_over(self, player: Player, frames: int) -> bool:
        if frames < LAST_UNBOUNDED_FRAME:
            return not player.runtime.scheduler.threads
        title = titled(
            "still-running", "the scripts were still running after {limit:,} frames", limit=LAST_UNBOUNDED_FRAME
        )
        hint = tr("Say how long to run with --frames.")
        if player.runtime.questions.waiting:
            hint = tr("A question was waiting for its answer. Without a window, give answers with --input.")
        self.report(Diagnostic(title, hint=hint, severity="warning"))
        return True

    @contextmanager
    def window(self) -> Iterator["Window"]:
        from blockvm.tools.window import Window

        options = self.options
        with closing(Window("blockvm", options.scale, options.fps, not options.no_monitors, self.report)) as window:
            self.settings |= Settings(real_time=True, speaker=window.speaker)
            if options.inspect:
                from blockvm.tools.teach.inspector.panel import Inspector

                window.side_panels.append(lambda playback: Inspector(playback, window))
            if options.brand:
                window.dedicate(*options.brand)
            self._window = window
            try:
                yield window
            finally:
                self._window = None

    def player_of(self, project: Project) -> Player:
        return self.prepare(Player(project, self.report, **self.settings))

    def open_dropped(self, path: Path) -> Player:
        return self.player_of(read_project(path, self.options, self.report))

    def in_window(self, start: Start, watched: Path | None) -> Player:
        def after_frame(player: Player) -> Player:
            self.after_frame(player)
            return watcher.after_frame(player) if watcher else player

        with self.window() as window:
            watcher = None
            if watched:
                from blockvm.tools.watching.watcher import Watcher

                watcher = Watcher(watched, self.player_of, self._show, window.show_message)
            first = watcher.first_player() if watcher else self.prepare(start(self.settings, self.report))
            return window.play(first, self.options.frames, self.open_dropped, after_frame)

    def show_profile(self) -> None:
        if self._profiler:
            self._profiler.stop()
            print(self._profiler.table())
