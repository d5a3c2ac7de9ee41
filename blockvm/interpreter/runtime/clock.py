"""Time, in milliseconds since the start: real in a window, and fixed so that a headless run repeats exactly."""

import heapq
import time
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count

from blockvm.compilable import compilable

PASSES_PER_FRAME = 100
"""The fixed clock allows this many passes over the threads, in place of Scratch's 25 ms."""
FREE_READINGS = 100_000.0
READINGS_PER_MS = 10.0
"""Scripts that read the fixed clock that often in one pass are busy-waiting, so further readings advance it."""
FIRST_SEARCH_CHARGE = 1_000.0
MAX_SEARCH_CHARGE = 60_000.0
"""Milliseconds charged for the second iteration of a timed search in a frame, and the most charged as that doubles."""
WORK_SHARE = 0.75
"""The fraction of a frame in which scripts may start another pass, as in Scratch."""
START_DATE = 1000 * datetime(2026, 1, 1, tzinfo=UTC).timestamp()


class Clock:
    """The fixed clock. It moves by a frame at a time, or when a script waits for it, and never sleeps."""

    __slots__ = ("__dict__", "_extra_time", "_readings", "now", "real")

    now: float
    real: bool
    _readings: float
    _extra_time: float
    """The milliseconds that busy-waiting and timed searches have added so far."""

    def __init__(self, frame_rate: float = 30.0) -> None:
        self.real = False
        self.frame_rate = frame_rate
        self.frame = 0
        self.now = 0.0
        """When this frame's scripts began.

        Edge-triggered hats are checked before that, and see the last frame's time.
        """
        self._readings = self._extra_time = self._search_charge = 0.0
        self._timers: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def read(self) -> float:
        return self._extra_time + ((self.frame - 1) * 1000 // self.frame_rate if self.frame else 0.0)

    @compilable
    def count_reading(self) -> None:
        """Called whenever a script reads the time, so that a busy-wait ends on the fixed clock too."""
        self._readings += 1
        if self._readings >= FREE_READINGS + READINGS_PER_MS and not self.real:
            self._readings = FREE_READINGS
            self._extra_time += 1
            self.now += 1

    def count_search(self) -> None:
        """Charges for one iteration of a timed search (`compiler/searches.py`), which seldom reads the clock."""
        if not self.real:
            self._extra_time += self._search_charge
            self.now += self._search_charge
            self._search_charge = min(2 * self._search_charge or FIRST_SEARCH_CHARGE, MAX_SEARCH_CHARGE)

    def unix_time(self) -> float:
        return START_DATE + self.read()

    @compilable
    def allows_another_pass(self, passes: float) -> bool:
        self._readings = 0.0
        return self._has_time_left() if self.real else passes < PASSES_PER_FRAME

    def _has_time_left(self) -> bool:
        return self.read() - self.now < WORK_SHARE * 1000 / self.frame_rate

    def begin_frame(self) -> None:
        self.frame += 1
        self._readings = self._search_charge = 0.0
        while self._timers and self._timers[0][0] <= self.read():
            heapq.heappop(self._timers)[2]()

    def after(self, delay: float, callback: Callable[[], None]) -> None:
        """Calls `callback` before the first frame that begins once the delay is over."""
        heapq.heappush(self._timers, (self.read() + max(delay, 0.0), next(self._order), callback))

    def cancel(self, callback: Callable[[], None]) -> None:
        self._timers = [timer for timer in self._timers if timer[2] is not callback]
        heapq.heapify(self._timers)


class RealClock(Clock):
    def __init__(self, frame_rate: float = 30.0) -> None:
        super().__init__(frame_rate)
        self.real = True
        self._origin = time.perf_counter()

    def read(self) -> float:
        return (time.perf_counter() - self._origin) * 1000 // 1

    def unix_time(self) -> float:
        return time.time() * 1000 // 1

    def skip(self, milliseconds: float) -> None:
        """Leaves out time in which the project was paused."""
        self._origin += milliseconds / 1000
