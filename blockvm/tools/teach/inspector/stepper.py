"""Runs a paused project a frame or a block at a time.

To stop in mid-frame, the frame runs on a greenlet under a trace function, which switches back at each new line.
"""

import sys
from traceback import walk_stack
from types import FrameType
from typing import Any

from greenlet import getcurrent, greenlet, settrace

from blockvm.diagnostics import Place
from blockvm.interpreter.runtime.thread import Thread
from blockvm.tools.api.director import Director
from blockvm.tools.teach.inspector.positions import Positions
from blockvm.tools.window.playback import Playback

MOST_QUIET_FRAMES = 300
"""How long a step waits for some script to reach its next block."""


class Stepper:
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self.player = playback.player
        self.positions = Positions(self.player)
        self.stopped: tuple[Thread, Place] | None = None
        """In mid-frame, the thread that is next and the block that it is about to run."""
        self.followed: Thread | None = None
        """If it is set, steps stop only in this thread."""
        self._resume: greenlet | None = None
        self._window = getcurrent()
        self._stopping = False
        self._lines: dict[FrameType, Place | None] = {}

    def step_frame(self) -> None:
        if self._resume:
            self.finish_frame()
            return
        with self._playback.held_for_a_step(new_frame=True):
            self.player.step()

    def step_block(self) -> None:
        for _ in range(MOST_QUIET_FRAMES):
            if self.followed and not self.followed.listed:
                self.followed = None
            self._advance(stopping=True)
            if self.stopped or not self._playback.running:
                return

    def finish_frame(self) -> None:
        if self._resume:
            self._advance(stopping=False)

    def _advance(self, stopping: bool) -> None:
        resume, self._resume, self.stopped, self._stopping = self._resume, None, None, stopping
        with self._playback.held_for_a_step(new_frame=resume is None):
            (resume or greenlet(self._traced_frame)).switch()

    def _traced_frame(self) -> None:
        usual, scheduler = sys.gettrace(), self.player.runtime.scheduler
        timeout, scheduler.timeout = scheduler.timeout, None
        sys.settrace(self._enter)
        usual_on_switch = settrace(self._switched)
        try:
            self.player.step()
        finally:
            settrace(usual_on_switch)
            sys.settrace(usual)
            scheduler.timeout = timeout
            self._lines.clear()

    def _switched(self, event: str, greenlets: object) -> None:
        """A script that was paused on a greenlet goes on without being entered again."""
        for frame, _ in walk_stack(sys._getframe()):
            if not frame.f_trace and (trace := self._enter(frame)):
                frame.f_trace = trace
                # From Python 3.12, only this makes code that is already running report its lines.
                sys.settrace(None)
                sys.settrace(self._enter)

    def _enter(self, frame: FrameType, *event: object) -> Any:
        if not self._stopping or not self.positions.is_script(frame.f_code):
            return None
        # Some versions of Python report the line at which a script goes on as a new one.
        self._lines[frame] = self.positions.of_frame(frame)
        return self._line

    def _line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "return":
            self._lines.pop(frame, None)
        if event != "line" or not self._stopping or not (place := self.positions.of_frame(frame)):
            return self._line
        thread = getattr(self.player.runtime.scheduler, "current", None)
        before, self._lines[frame] = self._lines.get(frame), place
        if thread and place != before and self.followed in (None, thread):
            self.stopped, self._resume = (thread, place), getcurrent()
            self._window.switch()
            if isinstance(self.player, Director):
                self.player.begin_turn(self.player.no_refresh)
        return self._line
