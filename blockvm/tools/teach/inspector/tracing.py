"""Reports each line that a pupil's Python is about to run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any

import greenlet


class LineTracer:
    def __init__(self, is_traced: Callable[[CodeType], bool], on_line: Callable[[FrameType], None]) -> None:
        self._is_traced, self._on_line = is_traced, on_line

    @contextmanager
    def tracing(self) -> Iterator[None]:
        previous, previous_on_switch = sys.gettrace(), greenlet.settrace(self._on_switch)
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            greenlet.settrace(previous_on_switch)
            sys.settrace(previous)

    def _on_switch(self, event: str, greenlets: object) -> None:
        """Resuming a greenlet makes no call event, so its frames get their trace function here."""
        for frame, _ in walk_stack(sys._getframe()):
            if not frame.f_trace and self._is_traced(frame.f_code):
                frame.f_trace = self._on_event
        # From Python 3.12, only this makes code that is already running report its lines.
        sys.settrace(None)
        sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_event if self._is_traced(frame.f_code) else None

    def _on_event(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            self._on_line(frame)
        return self._on_event
