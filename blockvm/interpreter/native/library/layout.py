"""Memory as machine code sees it: CPython's objects, and a project's own state."""

from __future__ import annotations

from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from blockvm.interpreter.values import Value

Item = TypeVar("Item")
Byte = Annotated[int, "u8"]
UInt16 = Annotated[int, "u16"]
Int32 = Annotated[int, "i32"]
NULL: Any = object()

MAX_CONSTANTS = 256
FORMAT_CACHE_BITS = 13
"""The cache of formatted numbers has two to this power entries."""
SHARED, OWN_VARIABLE, OWN_LIST = range(3)
"""The kinds of `Row`. A list that belongs to no clone needs no row: its cell is filled once, at the start."""


class Layout:
    """A pointer to a C struct, whose fields lie in the order of the annotations.

    Storing in one counts no references.
    """


class Pointer(Generic[Item]):
    """A pointer to a C array."""

    def __getitem__(self, index: int) -> Item:
        raise NotImplementedError

    def __setitem__(self, index: int, item: Item) -> None:
        raise NotImplementedError

    def __add__(self, count: int) -> Pointer[Item]:
        raise NotImplementedError


class Pair(NamedTuple):
    """An unboxed `Value`. Unless the number is NaN, arithmetic can use it without looking at the object."""

    number: float
    """For text or a boolean: its number if that is known, and otherwise NaN."""
    object: Any
    """NULL for a number."""


class Head(Layout):
    """`PyObject`. The classes below it are `PyFloatObject`, `PyVarObject` and so on."""

    count: Int32
    """The reference count, which is negative for an immortal object."""
    upper_count: Int32
    type: Any


class Float(Head):
    number: float


class Sized(Head):
    size: int


class List(Sized):
    """An `array.array` begins in the same way."""

    items: Pointer[Any]
    capacity: int


class Text(Sized):
    hash: int
    flags: Byte


class NumpyArray(Head):
    items: Pointer[Any]
    dimensions: Int32
    shape: Pointer[int]


class Cell(Layout):
    """Holds one variable's unboxed value, or one list's address, while machine code runs."""

    value: Value
    variable: Any
    epoch: int
    """The cell is loaded if this equals `State.epoch`."""
    owned: Any
    """The variable's string, if nothing else refers to it, so that it can grow in place."""
    capacity: int
    """How many characters the owned string has memory for."""


class Row(Layout):
    """One entry of a `Table`."""

    offset: int
    """The offset of the cell."""
    place: Any
    """The `Variable` if it is shared, and otherwise the name under which each clone has its own."""
    kind: int


class Table(Layout):
    """The variables and lists that a part of a script uses.

    The first `assigned` rows are the variables that it sets.
    """

    is_loaded: int
    previous: Table
    """The loaded tables form a linked list, which starts at `State.last_loaded`."""
    assigned: int
    count: int
    rows: Pointer[int]


class State(Layout):
    """One for each project. The addresses of the library's constants follow it."""

    failed: int
    fuel: int
    """Roughly how many blocks may run before the next checkpoint."""
    fuel_limit: int
    stack_floor: int
    epoch: int
    sprite: Any
    last_loaded: Table
    retired: List
    free_floats: List
    formatted_texts: List
    formatted_numbers: Pointer[float]
    """With `formatted_texts`, a direct-mapped cache of `format_number`."""
    checkpoint: Any
    charge_text: Any
