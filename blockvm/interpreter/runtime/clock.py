"""Time, in milliseconds since the start: real in a window, and fixed so that a headless run repeats exactly."""

import heapq
import time
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count

from blockvm.compilable import compilable

PASSES_A_FRAME = 100
"""On the fixed clock these stand for Scratch's 25 ms."""
WORK_SHARE = 0.75
START_DATE = 1000 * datetime(2026, 1, 1, tzinfo=UTC).timestamp()


class Clock:
    """The fixed clock. It moves by a frame at a time, stands still within one, and never sleeps."""

    __slots__ = ("__dict__", "now", "real")

    now: float
    real: bool

    def __init__(self, frame_rate: float = 30.0) -> None:
        self.real = False
        self.frame_rate = frame_rate
        self.frame = 0
        self.now = 0.0
        """When the scripts of this frame began. Hats are looked at before that, and still see the last frame's."""
        self._alarms: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()

    def read(self) -> float:
        return float((self.frame - 1) * 1000 // self.frame_rate) if self.frame else 0.0

    def unix_time(self) -> float:
        return START_DATE + self.read()

    @compilable
    def allows_another_pass(self, passes: float) -> bool:
        return self._has_time_left() if self.real else passes < PASSES_A_FRAME

    def _has_time_left(self) -> bool:
        return self.read() - self.now < WORK_SHARE * 1000 / self.frame_rate

    def begin_frame(self) -> None:
        self.frame += 1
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
