"""The methods of Python's lists. Callers check the indexes."""

from typing import Any, cast

from blockvm.compilable import noinline
from blockvm.interpreter.native.library import externals as c
from blockvm.interpreter.native.library.externals import likely, primitive
from blockvm.interpreter.native.library.layout import List
from blockvm.interpreter.native.library.objects import box, burn, decref, decref_all, fail
from blockvm.interpreter.values import Value


@primitive
def append(items: Any, value: Value) -> None:
    raw, item = cast(List, items), box(value)
    if likely(raw.size < raw.capacity):
        raw.items[raw.size] = item
        raw.size += 1
    else:
        _grow(items, item)


@noinline
@primitive
def _grow(items: Any, item: Any) -> None:
    if c.PyList_Append(items, item) != 0:
        fail()
    decref(item)


@primitive
def insert(items: Any, index: int, value: Value) -> None:
    raw = cast(List, items)
    moved = raw.size - index
    append(items, value)
    if moved > 0 and raw.size > index + moved:
        item = raw.items[index + moved]
        c.memmove(raw.items + index + 1, raw.items + index, 8 * moved)
        raw.items[index] = item
        burn(moved >> 2)


@primitive
def delete(items: Any, index: int) -> None:
    raw = cast(List, items)
    item = raw.items[index]
    raw.size -= 1
    if moved := raw.size - index:
        c.memmove(raw.items + index, raw.items + index + 1, 8 * moved)
        burn(moved >> 2)
    decref(item)


@primitive
def clear(items: Any) -> None:
    """The list keeps its capacity, since it is usually filled again."""
    raw = cast(List, items)
    count, raw.size = raw.size, 0
    decref_all(raw.items, count)


@primitive
def index(items: Any, item: Any) -> int:
    """The item must be in the list, and is compared by identity."""
    raw, position = cast(List, items), 0
    while position < raw.size - 1 and raw.items[position] is not item:
        position += 1
    return position
