"""Stops a project at breakpoints, and steps it by a block or a frame.

Each frame runs on a greenlet, so that a script can stop in the middle of it by switching back to the window.
"""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from types import FrameType
from typing import NamedTuple

from greenlet import getcurrent, greenlet

from blockvm.interpreter.runtime.thread import EndOfScript, Thread
from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.api.program import modules_of
from blockvm.tools.teach.inspector.call_stack import Call, CallReader, python_frames, suspended_frames
from blockvm.tools.teach.inspector.instrumentation import DebugInfo
from blockvm.tools.teach.inspector.sources import Location, SourceFile, read_python
from blockvm.tools.teach.inspector.tracing import LineTracer
from blockvm.tools.window.playback import Playback

MAX_FRAMES_PER_STEP = 300
"""How long a step waits for some script to reach its next block."""


class Stop(NamedTuple):
    thread: Thread
    location: Location
    """Of the statement that the thread is about to run."""
    suspended: greenlet


class Debugger:
    def __init__(self, playback: Playback, info: DebugInfo, breakpoints: set[Location]) -> None:
        self.player = player = playback.player
        self.breakpoints = breakpoints
        """The lines that were clicked."""
        self.stop: Stop | None = None
        self.followed: Thread | None = None
        """If it is set, a step stops only in this thread. A breakpoint in another makes that the one."""
        self.files = info.files
        self._playback, self._info = playback, info
        self._reader = CallReader(player, info)
        self._tracer = LineTracer(self._reader.is_user_code, self._on_python_line)
        self._window = self._frame = getcurrent()
        self._timeout = player.runtime.scheduler.timeout
        self._is_stepping = self._is_abandoning = False
        self._traced_stop: Location | None = None
        """The line of Python that is running, if the tracer stopped at it. A `breakpoint` there does not stop again."""
        if isinstance(player, PythonPlayer):
            for module in modules_of(player.originals):
                self.source(module.get("__file__", ""))
        player.runtime.on_breakpoint = self._on_breakpoint_block
        self._set_probes()

    def source(self, file: str) -> SourceFile:
        if file not in self.files:
            self.files[file] = read_python(file)
        return self.files[file]

    def calls(self, thread: Thread) -> Iterator[Call]:
        """The call stack, from the inside out. A thread that has not begun is at its hat."""
        is_stopped = self.stop is not None and self.stop.thread is thread
        frames = python_frames(self._frame.gr_frame) if is_stopped else suspended_frames(thread.steps)
        calls = self._reader.calls(frames, is_waiting=not is_stopped)
        if innermost := next(calls, None):
            yield innermost
            yield from calls
        elif hat := thread.handler.place:
            yield Call(hat.text.strip(), Location(hat.file, hat.line), {})

    def toggle_breakpoint(self, clicked: Location) -> None:
        """On a line that holds no statement, such as a hat, it goes to the next that does."""
        later = [line for line in self.source(clicked.file).statements if line >= clicked.line]
        if clicked in self.breakpoints:
            self.breakpoints.remove(clicked)
        elif later:
            self.breakpoints ^= {Location(clicked.file, min(later))}
        self._set_probes()

    def run_frame(self) -> bool:
        """Runs a frame, or the rest of one. False if it stopped before the end, which pauses the project."""
        if stop := self.stop:
            self.stop, resumed = None, stop.suspended
        else:
            self._frame = resumed = greenlet(self.player.step)
            self.player.runtime.scheduler.timeout = self._timeout
        is_traced = isinstance(self.player, PythonPlayer) and (self._is_stepping or bool(self.breakpoints))
        with self._tracer.tracing() if is_traced else nullcontext():
            resumed.switch()
        if self.stop:
            self._playback.pause()
        return not self.stop

    def abandon_frame(self) -> None:
        """Ends a frame that has stopped halfway, and runs no more of its blocks."""
        if self.stop:
            scheduler = self.player.runtime.scheduler
            for thread in scheduler.threads:
                scheduler.stop(thread)
            self._is_abandoning = True
            while self.stop:
                self.run_frame()
            self._is_abandoning = False

    def step_frame(self) -> None:
        self._playback.pause()
        with self._playback.stepping(new_frame=not self.stop):
            self.run_frame()

    def step_block(self) -> None:
        self._is_stepping = True
        self._set_probes()
        for _ in range(MAX_FRAMES_PER_STEP):
            if self.followed and not self.followed.listed:
                self.followed = None
            self.step_frame()
            if self.stop or not self._playback.running:
                break
        self._is_stepping = False
        self._set_probes()

    def _set_probes(self) -> None:
        variables = self.player.runtime.stage.variables
        for location, flag in self._info.flags.items():
            variables[flag].value = self._is_stepping or location in self.breakpoints

    def _on_breakpoint_block(self) -> None:
        frame = next(frame for frame in python_frames(sys._getframe()) if self._reader.location_of(frame))
        location = self._reader.location_of(frame)
        assert location
        if location == self._traced_stop:
            self._traced_stop = None
        elif location not in self._info.flags or self._should_stop(location):
            self._stop_at(location)

    def _on_python_line(self, frame: FrameType) -> None:
        location, self._traced_stop = Location(frame.f_code.co_filename, frame.f_lineno), None
        if self._should_stop(location) and location.line in self.source(location.file).statements:
            self._traced_stop = location
            self._stop_at(location)

    def _should_stop(self, location: Location) -> bool:
        if location in self.breakpoints:
            return True
        return self._is_stepping and (not self.followed or self.followed is self._running_thread())

    def _running_thread(self) -> Thread | None:
        """None while the condition of a hat is being checked."""
        thread: Thread | None = getattr(self.player.runtime.scheduler, "current", None)
        return thread if thread and getattr(thread.steps, "gi_running", False) else None

    def _stop_at(self, location: Location) -> None:
        if not (thread := self._running_thread()):
            return
        self.stop = Stop(thread, location, getcurrent())
        self.followed = self.followed and thread
        # --timeout counts real seconds, so it is off for the rest of this frame.
        self.player.runtime.scheduler.timeout = None
        self._window.switch()
        if self._is_abandoning:
            raise EndOfScript
        if isinstance(self.player, PythonPlayer):
            self.player.begin_turn(self.player.no_refresh)
