"""Moves variables between Python's objects and their cells.

Each part of a script loads its table when it is first reached, so entering machine code costs nothing for the
variables of what does not run. Leaving it, or pausing, stores all that were loaded.
"""

from typing import Any, cast

from blockvm.compilable import noinline
from blockvm.interpreter.native.library import externals as c
from blockvm.interpreter.native.library import objects, texts
from blockvm.interpreter.native.library.externals import likely, primitive, slot_of, state
from blockvm.interpreter.native.library.layout import (
    NULL,
    OWN_LIST,
    SHARED,
    Byte,
    Cell,
    Head,
    Pair,
    Pointer,
    Row,
    Table,
    Text,
)
from blockvm.interpreter.runtime.sprite import Sprite, Variable
from blockvm.interpreter.values import Value, to_text
from blockvm.limits import TEXT_LENGTH

ROW_WORDS = 3
MIN_CAPACITY = 15


@primitive
def _value_slot(cell: Cell) -> Pointer[Any]:
    return slot_of(cast(Variable, cell.variable), "value")


@noinline
@primitive
def load(cells: Pointer[Byte], table: Table) -> None:
    _load(cells, table, state().last_loaded is NULL)


@primitive
def _load(cells: Pointer[Byte], table: Table, nothing_is_borrowed: bool) -> None:
    table.is_loaded, table.previous, state().last_loaded = 1, state().last_loaded, table
    sprite: Sprite = state().sprite
    for index in range(table.count):
        row = cast(Row, table.rows + ROW_WORDS * index)
        cell = cast(Cell, cells + row.offset)
        if cell.epoch == state().epoch:
            continue
        cell.epoch = state().epoch
        if row.kind == OWN_LIST:
            cell.variable = c.PyDict_GetItem(sprite.lists, row.place)
            continue
        cell.variable = row.place if row.kind == SHARED else c.PyDict_GetItem(sprite.variables, row.place)
        held = _value_slot(cell)[0]
        cell.value = objects.unbox(held)
        is_unique = (cast(Head, held).count == 1) & (cast(Head, held).type is str) & nothing_is_borrowed
        cell.owned, cell.capacity = held if is_unique else NULL, 0


@noinline
@primitive
def store(cells: Pointer[Byte]) -> None:
    """Writes the assigned cells back to their variables, which stay loaded."""
    table = state().last_loaded
    while table is not NULL:
        for index in range(table.assigned):
            cell = cast(Cell, cells + cast(Row, table.rows + ROW_WORDS * index).offset)
            place = _value_slot(cell)
            if place[0] is not cast(Pair, cell.value).object:
                objects.store(place, cell.value)
            cell.owned = NULL
        table = table.previous


@primitive
def _unload(cells: Pointer[Byte]) -> None:
    store(cells)
    table = state().last_loaded
    while table is not NULL:
        table.is_loaded, table = 0, table.previous
    state().last_loaded = NULL
    state().epoch += 1


@noinline
@primitive
def leave(cells: Pointer[Byte], result: Any) -> Any:
    """Returns from machine code to Python."""
    _unload(cells)
    return objects.finish(cast(Value, Pair(0.0, result)), 0)


@noinline
@primitive
def pause(cells: Pointer[Byte], function: Any, values: Pointer[Pair], count: int) -> Value:
    """Calls Python where other scripts may run: stores the cells first, and loads them again afterwards."""
    loaded, table = 0, state().last_loaded
    while table is not NULL:
        loaded, table = loaded + 1, table.previous
    tables, table, sprite = cast(Pointer[Table], c.PyMem_Malloc(8 * loaded)), state().last_loaded, state().sprite
    if tables is NULL:
        c.PyErr_NoMemory()
        objects.fail()
        return ""
    for index in range(loaded):
        tables[index], table = table, table.previous
    arguments = objects.box_all(values, count)
    _unload(cells)
    objects.free_retired(0)
    result = objects.call_boxed(function, arguments, count)
    objects.decref_all(arguments, count)
    # After a failure nothing is loaded, so nothing that is out of date is stored.
    if not state().failed:
        state().sprite = sprite
        for index in range(loaded):
            _load(cells, tables[index], True)
    c.PyMem_Free(tables)
    return result


@noinline
@primitive
def refuel(cells: Pointer[Byte], site: Any) -> bool:
    """Runs a checkpoint and restores the fuel. False if that raised an error."""
    values = cast(Pointer[Pair], c.on_stack(16))
    values[0] = Pair(0.0, site)
    pause(cells, state().checkpoint, values, 1)
    state().fuel = -1 if state().failed else state().fuel_limit
    return not state().failed


@primitive
def incref_value(thing: Any) -> None:
    if thing is not NULL:
        objects.incref(thing)


@primitive
def decref_value(thing: Any) -> None:
    if thing is not NULL:
        objects.decref(thing)


@noinline
@primitive
def extend(cell: Cell, more: str, at_start: bool) -> None:
    """Joins more text to a variable's. Appending takes amortised constant time."""
    text: str = cell.owned
    is_owned = (text is not NULL) & (text is cast(Pair, cell.value).object)
    if likely(is_owned and (length := len(text) + len(more)) <= cell.capacity and texts.is_ascii(more)):
        if at_start:
            c.memmove(texts.ascii_of(text) + len(more), texts.ascii_of(text), len(text))
            objects.burn(length >> 5)
        texts.copy_letters(texts.ascii_of(text) + (0 if at_start else len(text)), texts.ascii_of(more), len(more))
        cast(Text, text).size, texts.ascii_of(text)[length] = length, 0
    else:
        _reallocate_and_extend(cell, to_text(cell.value), more, is_owned, at_start)


@noinline
@primitive
def _reallocate_and_extend(cell: Cell, text: str, more: str, is_owned: bool, at_start: bool) -> None:
    """ASCII text gets spare capacity, which its length hides from Python. Python itself extends any other text."""
    length, place = len(text) + len(more), _value_slot(cell)
    is_ascii = texts.is_ascii(text) and texts.is_ascii(more)
    capacity = (
        max(min(max(length + (length >> 1), MIN_CAPACITY), TEXT_LENGTH), length) if is_ascii and length else length
    )
    if not texts.may_make(length, capacity - len(text) if is_owned else capacity):
        return
    if is_owned and not (is_ascii or at_start):
        c.PyUnicode_Append(place, more)
        made = place[0]
        if made is NULL:
            objects.incref("")
            place[0] = ""
    elif (made := texts.concatenated(more if at_start else text, text if at_start else more, capacity)) is not NULL:
        old, place[0] = place[0], made
        objects.decref(old)
        objects.burn(objects.ALLOCATION_COST + (length >> 3))
    if made is NULL:
        objects.fail()
    cell.value = objects.unbox(place[0])
    cell.owned, cell.capacity = made if length else NULL, capacity if is_ascii else 0
