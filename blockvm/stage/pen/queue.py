"""The queue in which strokes and stamps wait until the picture is shown or sensed."""

from array import array
from collections.abc import Callable
from copy import copy
from math import trunc
from struct import Struct

from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Drawable, Look

STROKE_SIZE = 7
"""The numbers in a stroke: x0, y0, x1, y1, the pen's size, its colour for `ink_of`, and its opacity up to 1."""
STROKE_STEP = float(STROKE_SIZE)
STROKE = Struct(f"{STROKE_SIZE}d")
STAMP_SIZE = 1 + len(Look._fields)
"""The numbers in a stamp: its place in the order, as an index into the strokes, and then its `Look`."""
STAMP = Struct(f"{STAMP_SIZE}d")
INITIAL_CAPACITY = 1 << 8
MAX_STROKES = 1 << 19
MAX_STAMPS = 1 << 16
EMPTY_BYTES = 400
"""About what an empty queue takes."""


class Queue:
    __slots__ = ("_flush", "capacity", "costumes", "high_quality", "stamps", "strokes", "used")

    strokes: "array[float]"
    used: float
    """How much of `strokes` is in use. This and `capacity` are floats, which machine code can change in place."""
    capacity: float
    stamps: "array[float]"
    costumes: list[Costume]
    """One for each stamp."""
    high_quality: bool
    """Stamps may lie between whole steps."""

    def __init__(self, flush: Callable[[], None], high_quality: bool) -> None:
        """`flush` draws what is queued and clears it."""
        self._flush, self.high_quality = flush, high_quality
        self.strokes = array("d", [0.0]) * (STROKE_SIZE * INITIAL_CAPACITY)
        self.stamps = array("d", [0.0]) * (STAMP_SIZE * INITIAL_CAPACITY)
        self.used, self.capacity = 0.0, float(len(self.strokes))
        self.costumes = []

    @compilable
    def is_empty(self) -> bool:
        return not (self.used or self.costumes)

    @compilable
    def clear(self) -> None:
        self.used = 0.0
        self.costumes.clear()

    @compilable
    def add_stroke(self, x0: float, y0: float, x1: float, y1: float, size: float, color: float, opacity: float) -> None:
        if self.used >= self.capacity:
            self._make_room_for_strokes()
        STROKE.pack_into(self.strokes, 8 * trunc(self.used), x0, y0, x1, y1, size, color, opacity)
        self.used += STROKE_STEP

    @compilable
    def add_stamp(self, drawable: Drawable) -> None:
        if STAMP_SIZE * len(self.costumes) >= len(self.stamps):
            self._make_room_for_stamps()
        look = drawable.look_as_tuple()
        STAMP.pack_into(self.stamps, 8 * STAMP_SIZE * len(self.costumes), self.used, *look)
        if self.high_quality:
            at = STAMP_SIZE * len(self.costumes)
            self.stamps[at + 1], self.stamps[at + 2] = drawable.exact_position()
        self.costumes.append(drawable.costume)

    @compilable
    def stamp_at(self, index: int) -> tuple[int, Look]:
        """The index into `strokes` at which this stamp is drawn, and its look."""
        numbers = STAMP.unpack_from(self.stamps, 8 * STAMP_SIZE * index)
        return int(numbers[0]), Look(*numbers[1:])

    def bytes_used(self) -> int:
        return EMPTY_BYTES + 8 * (int(self.used) + STAMP_SIZE * len(self.costumes))

    def snapshot(self) -> "Queue":
        """A copy that can be drawn, but not added to."""
        kept = copy(self)
        kept.strokes, kept.stamps = self.strokes[: int(self.used)], self.stamps[: STAMP_SIZE * len(self.costumes)]
        kept.costumes = self.costumes.copy()
        return kept

    def _make_room_for_strokes(self) -> None:
        if len(self.strokes) < STROKE_SIZE * MAX_STROKES:
            self.strokes = self.strokes * 2
            self.capacity = float(len(self.strokes))
        else:
            self._flush()

    def _make_room_for_stamps(self) -> None:
        if len(self.costumes) < MAX_STAMPS:
            self.stamps = self.stamps * 2
        else:
            self._flush()
