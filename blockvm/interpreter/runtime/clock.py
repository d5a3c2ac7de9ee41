"""Time, in milliseconds since the start: real in a window, and fixed so that a headless run repeats exactly."""

import heapq
import time
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count

from blockvm.compilable import compilable

PASSES_A_FRAME = 100
"""On the fixed clock these stand for Scratch's 25 ms."""
FREE_READINGS = 100_000.0
READINGS_A_MILLISECOND = 10.0
"""Scripts that read the fixed clock this often in one pass are waiting for it, and further readings move it."""
SECOND_SEARCH = 1_000.0
LONGEST_SEARCH = 60_000.0
"""Milliseconds that the rounds of a timed search count as, from the second in a frame. Each doubles the last."""
WORK_SHARE = 0.75
START_DATE = 1000 * datetime(2026, 1, 1, tzinfo=UTC).timestamp()


class Clock:
    """The fixed clock. It moves by a frame at a time, or when a script waits for it, and never sleeps."""

    __slots__ = ("__dict__", "_gained", "_readings", "now", "real")

    now: float
    real: bool
    _readings: float
    _gained: float
    """How far readings have moved it in all."""

    def __init__(self, frame_rate: float = 30.0) -> None:
        self.real = False
        self.frame_rate = frame_rate
        self.frame = 0
        self.now = 0.0
        """When the scripts of this frame began. Hats are looked at before that, and still see the last frame's."""
        self._readings = self._gained = self._next_search = 0.0
        self._alarms: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def read(self) -> float:
        return self._gained + ((self.frame - 1) * 1000 // self.frame_rate if self.frame else 0.0)

    @compilable
    def count_reading(self) -> None:
        self._readings += 1
        if self._readings >= FREE_READINGS + READINGS_A_MILLISECOND and not self.real:
            self._readings = FREE_READINGS
            self._gained += 1
            self.now += 1

    def count_search(self) -> None:
        """A search reads the clock seldom, but works several times as long between one reading and the next."""
        if not self.real:
            self._gained += self._next_search
            self.now += self._next_search
            self._next_search = min(2 * self._next_search or SECOND_SEARCH, LONGEST_SEARCH)

    def unix_time(self) -> float:
        return START_DATE + self.read()

    @compilable
    def allows_another_pass(self, passes: float) -> bool:
        self._readings = 0.0
        return self._has_time_left() if self.real else passes < PASSES_A_FRAME

    def _has_time_left(self) -> bool:
        return self.read() - self.now < WORK_SHARE * 1000 / self.frame_rate

    def begin_frame(self) -> None:
        self.frame += 1
        self._readings = self._next_search = 0.0
        while self._alarms and self._alarms[0][0] <= self.read():
            heapq.heappop(self._alarms)[2]()

    def after(self, delay: float, ring: Callable[[], None]) -> None:
        """Calls `ring` before the first frame that begins once the delay is over."""
        heapq.heappush(self._alarms, (self.read() + max(delay, 0.0), next(self._order), ring))

    def cancel(self, ring: Callable[[], None]) -> None:
        self._alarms = [alarm for alarm in self._alarms if alarm[2] is not ring]
        heapq.heapify(self._alarms)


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
