"""Memory as machine code sees it: CPython's objects, and a project's own state."""

from __future__ import annotations

from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from blockvm.interpreter.values import Value

Item = TypeVar("Item")
Byte = Annotated[int, "u8"]
Unit = Annotated[int, "u16"]
Int32 = Annotated[int, "i32"]
NULL: Any = object()

MOST_CONSTANTS = 256
SPELT_BITS = 13
"""The cache of spelt numbers has room for two to this power."""
SHARED, OWN_VARIABLE, OWN_LIST = range(3)
"""The kinds of row. A list that no clone can have is put in its cell once and for all."""


class Layout:
    """The address of fields that lie in the order of their annotations. They count no references."""


class Pointer(Generic[Item]):
    """The address of items that lie one after another."""

    def __getitem__(self, index: int) -> Item:
        raise NotImplementedError

    def __setitem__(self, index: int, item: Item) -> None:
        raise NotImplementedError

    def __add__(self, count: int) -> Pointer[Item]:
        raise NotImplementedError


class Pair(NamedTuple):
    """A `Value` in registers. Any number but NaN can go straight into arithmetic, and only NaN needs a closer look."""

    number: float
    """For text or a boolean: its number if that is known, and otherwise NaN."""
    object: Any
    """NULL for a number."""


class Head(Layout):
    count: Int32
    """Of its references. An immortal object's is negative."""
    upper_count: Int32
    type: Any


class Float(Head):
    number: float


class Sized(Head):
    size: int


class List(Sized):
    """An `array` begins in the same way."""

    items: Pointer[Any]
    room: int


class Text(Sized):
    hash: int
    traits: Byte


class NumpyArray(Head):
    items: Pointer[Any]
    dimensions: Int32
    shape: Pointer[int]


class Cell(Layout):
    """While machine code runs, each variable that it has needed has its value here."""

    value: Value
    variable: Any
    epoch: int
    """It is loaded if this is the state's."""
    owned: Any
    """Its text, if nothing else can refer to that, so that it can grow in place."""
    room: int
    """The letters that the owned text has room for."""


class Row(Layout):
    offset: int
    """Of its cell."""
    place: Any
    """The variable, or a clone's name for its own variable or list."""
    kind: int


class Table(Layout):
    """What a part of a script needs loaded. The rows of the variables that it sets come first."""

    is_loaded: int
    earlier: Table
    """The one that was loaded before it."""
    assigned: int
    count: int
    rows: Pointer[int]


class State(Layout):
    """One for each project. The addresses of the library's constants follow it."""

    failed: int
    fuel: int
    """Roughly how many blocks may run before the next look at the clock."""
    full_tank: int
    stack_floor: int
    epoch: int
    sprite: Any
    latest: Table
    retired: List
    spare_floats: List
    spelt_texts: List
    spelt_numbers: Pointer[float]
    """A cache of numbers as text."""
    look_in: Any
    weigh: Any
