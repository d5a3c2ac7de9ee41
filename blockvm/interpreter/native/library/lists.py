"""The methods of Python's lists. An index has been checked by whoever passes it."""

from typing import Any, cast

from blockvm.compilable import outlined
from blockvm.interpreter.native.library import externals as c
from blockvm.interpreter.native.library.externals import likely, primitive
from blockvm.interpreter.native.library.layout import List
from blockvm.interpreter.native.library.objects import box, burn, fail, release, release_all
from blockvm.interpreter.values import Value


@primitive
def append(items: Any, value: Value) -> None:
    held, item = cast(List, items), box(value)
    if likely(held.size < held.room):
        held.items[held.size] = item
        held.size += 1
    else:
        _grow(items, item)


@outlined
@primitive
def _grow(items: Any, item: Any) -> None:
    if c.PyList_Append(items, item) != 0:
        fail()
    release(item)


@primitive
def insert(items: Any, index: int, value: Value) -> None:
    held = cast(List, items)
    moved = held.size - index
    append(items, value)
    if moved > 0 and held.size > index + moved:
        item = held.items[index + moved]
        c.memmove(held.items + index + 1, held.items + index, 8 * moved)
        held.items[index] = item
        burn(moved >> 2)


@primitive
def delete(items: Any, index: int) -> None:
    held = cast(List, items)
    item = held.items[index]
    held.size -= 1
    if moved := held.size - index:
        c.memmove(held.items + index, held.items + index + 1, 8 * moved)
        burn(moved >> 2)
    release(item)


@primitive
def clear(items: Any) -> None:
    """The list keeps its room, since it is usually filled again."""
    held = cast(List, items)
    count, held.size = held.size, 0
    release_all(held.items, count)


@primitive
def index(items: Any, item: Any) -> int:
    """For an object that is in the list, and equals only itself."""
    held, position = cast(List, items), 0
    while position < held.size - 1 and held.items[position] is not item:
        position += 1
    return position
