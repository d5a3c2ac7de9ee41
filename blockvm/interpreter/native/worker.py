"""Runs jobs on a thread with a stack of its own, and hands their results to the project's thread."""

import heapq
import threading
from collections import deque
from collections.abc import Callable
from itertools import count

STACK_BYTES = 64 << 20
"""LLVM recurses, and some systems give a thread only half a megabyte. Only what is used takes memory."""

Job = Callable[[], Callable[[], None]]
"""A job returns what is left to do on the project's thread."""


class Worker:
    """The thread ends whenever there are no jobs, so a project that is never closed leaves none behind."""

    def __init__(self) -> None:
        self.is_closed = False
        self.finished: deque[Callable[[], None]] = deque()
        self._jobs: list[tuple[int, int, Job]] = []
        self._order = count()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    @property
    def is_busy(self) -> bool:
        return self._thread is not None

    def should_continue(self) -> bool:
        """Jobs check this between their steps, so that they hold up neither `close` nor the end of the program."""
        return not self.is_closed and threading.main_thread().is_alive()

    def add(self, priority: int, job: Job) -> None:
        """The lowest number runs first."""
        with self._lock:
            heapq.heappush(self._jobs, (priority, next(self._order), job))
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="compiler")
                usual = threading.stack_size(STACK_BYTES)
                try:
                    self._thread.start()
                finally:
                    threading.stack_size(usual)

    def wait(self, seconds: float | None = None) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def _work(self) -> None:
        while True:
            with self._lock:
                if not (self._jobs and self.should_continue()):
                    self._thread = None
                    return
                job = heapq.heappop(self._jobs)[2]
            self.finished.append(job())
