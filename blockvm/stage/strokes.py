"""The queue in which pen strokes wait until the picture is shown or sensed."""

from array import array
from collections.abc import Callable
from math import trunc
from struct import Struct

from blockvm.inlining import inlined

STROKE_SIZE = 7
"""The numbers in a stroke: x0, y0, x1, y1, the pen's size, its colour as 0xRRGGBB, and its opacity from 0 to 1."""
STROKE = Struct(f"{STROKE_SIZE}d")
FIRST_CAPACITY = 1 << 10
LARGEST_CAPACITY = 1 << 19


class StrokeQueue:
    __slots__ = ("flush", "numbers", "room", "used")

    numbers: "array[float]"
    used: float
    """How many of the numbers are in use. Like `room`, it is a float so that machine code can change it in place."""
    room: float

    def __init__(self, flush: Callable[[], None]) -> None:
        """`flush` draws what is queued and sets `used` to zero."""
        self.flush = flush
        self.numbers = array("d", [0.0]) * (STROKE_SIZE * FIRST_CAPACITY)
        self.used = 0.0
        self.room = float(len(self.numbers))

    @inlined
    def add(self, x0: float, y0: float, x1: float, y1: float, size: float, color: float, opacity: float) -> None:
        if self.used >= self.room:
            self.make_room()
        STROKE.pack_into(self.numbers, 8 * trunc(self.used), x0, y0, x1, y1, size, color, opacity)
        self.used += STROKE_SIZE

    def make_room(self) -> None:
        if len(self.numbers) < STROKE_SIZE * LARGEST_CAPACITY:
            self.numbers = self.numbers * 2
            self.room = float(len(self.numbers))
        else:
            self.flush()
