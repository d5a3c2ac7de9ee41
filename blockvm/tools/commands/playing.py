"""Plays a project as the flags in `run_flags.py` say, in a window or headless."""

import argparse
import gc
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from blockvm.diagnostics import Diagnostic, Report
from blockvm.interpreter.player import Engine, Player
from blockvm.interpreter.runtime.events import Event
from blockvm.model import Project
from blockvm.stage.audio.speaker import Speaker
from blockvm.tools.commands import outputs
from blockvm.tools.commands.progress import progress_bar
from blockvm.tools.commands.run_flags import check_flags, with_flags
from blockvm.tools.formats import load_project
from blockvm.tools.saves import Save, default_file
from blockvm.translation import titled, tr

if TYPE_CHECKING:
    from blockvm.tools.profiler import Profiler
    from blockvm.tools.window import Window

HEADLESS_TIMEOUT = 60.0
DEFAULT_FRAME_LIMIT = 30 * 60 * 10
"""Without --frames, a headless run ends when its scripts do, or after ten minutes of frames."""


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


class Branding(NamedTuple):
    """The title and icon of a packed game's window."""

    title: str
    icon: Path


Start = Callable[[Settings, Report], Player]


def play(start: Start, options: argparse.Namespace, show: Report, watched: Path | None = None) -> int:
    check_flags(options)
    run = Run(options, show)
    return run_to_end(run, lambda: run.headless(start) if options.headless else run.in_window(start, watched))


def run_to_end(run: "Run", play_frames: Callable[[], Player]) -> int:
    """Plays, writes the run's files, and returns the exit status."""
    with run.saving(), _unfreezing_after():
        player = play_frames()
        run.show_profile()
    player.close()
    return int(any(problem.severity == "error" for problem in run.problems))


@contextmanager
def _unfreezing_after() -> Iterator[None]:
    try:
        yield
    finally:
        gc.unfreeze()


class Run:
    def __init__(self, options: argparse.Namespace, show: Report) -> None:
        self.options = options
        self.problems: set[Diagnostic] = set()
        self.outputs = outputs.Outputs(options, self.report)
        engine: Engine = "python" if options.inspect else options.engine
        self.settings = Settings(seed=options.seed, engine=engine, frame_rate=options.fps, events=[])
        self.settings["profiled"] = options.profile
        self.settings["adapt"] = self._adapt
        self._save: Save | None = None
        self._next_save: Save | None = None
        """The save of a project that is still loading, and may fail to."""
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
        """Also shows the problem in the window, since the person playing may have no terminal."""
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
            self._next_save = Save(options.saves or default_file(project), project, self._report_unsaved)
            return self._next_save.restored(project)
        if options.saves:
            title = titled("nothing-to-save", "there is nothing to save, because this project has no cloud variables")
            self.report(Diagnostic(title, hint=tr("Start a shared variable's name with ☁."), severity="warning"))
        return project

    def prepare(self, player: Player) -> Player:
        self._save = self._next_save
        if self._save:
            self._save.attach(player.runtime)
        scheduler = player.runtime.scheduler
        scheduler.timeout = self.options.timeout or (HEADLESS_TIMEOUT if self.options.headless else None)
        self.outputs.attach(player)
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
        if frames < DEFAULT_FRAME_LIMIT:
            return not player.runtime.scheduler.threads
        title = titled(
            "still-running", "the scripts were still running after {limit:,} frames", limit=DEFAULT_FRAME_LIMIT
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
                from blockvm.tools.teach.inspector.instrumentation import Instrumenter
                from blockvm.tools.teach.inspector.panel import Inspector

                instrumenter = Instrumenter()
                self.settings["adapt"] = lambda project: instrumenter.instrument(self._adapt(project))
                window.panel_factories.append(lambda playback: Inspector(playback, window, instrumenter))
            if options.branding:
                window.set_branding(*options.branding)
            self._window = window
            try:
                yield window
            finally:
                self._window = None

    def player_of(self, project: Project) -> Player:
        return self.prepare(Player(project, self.report, **self.settings))

    def open_dropped(self, path: Path) -> Player:
        return self.player_of(load_project(path, self.report))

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
