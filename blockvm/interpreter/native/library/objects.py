"""Reference counts, boxing, and calls of Python."""

from math import nan
from typing import Any, cast

from blockvm import limits
from blockvm.compilable import noinline
from blockvm.interpreter.native.library import externals as c
from blockvm.interpreter.native.library.externals import likely, primitive, state, unlikely
from blockvm.interpreter.native.library.layout import NULL, Float, Head, List, Pair, Pointer, Sized
from blockvm.interpreter.values import Numeral, Value

PYTHON_CALL_COST = 1000
"""Python is slow, so a call of it burns the fuel of many blocks."""
ALLOCATION_COST = 30
"""New objects burn fuel, so that they are freed while they are still in the processor's cache."""


@primitive
def burn(cost: int) -> None:
    state().fuel -= cost


@primitive
def fail() -> None:
    state().failed, state().fuel = 1, -1


@primitive
def incref(thing: Any) -> None:
    head = cast(Head, thing)
    if head.count >= 0:
        head.count += 1


@primitive
def decref(thing: Any) -> None:
    head = cast(Head, thing)
    if head.count > 1:
        head.count -= 1
    elif head.count >= 0:
        retire(thing)


@noinline
@primitive
def retire(thing: Any) -> None:
    """Steals a reference, to drop it later. A float is never borrowed, so it goes straight to the free list."""
    is_spare = cast(Head, thing).type is float and cast(Head, thing).count == 1
    items = state().free_floats if is_spare else state().retired
    if likely(items.size < items.capacity):
        items.items[items.size] = thing
        items.size += 1
    elif (is_spare and items.size >= limits.LIST_ITEMS) or c.PyList_Append(items, thing) == 0:
        c.Py_DecRef(thing)
    else:
        fail()


@primitive
def free_retired(kept: int) -> None:
    """Frees all but the first `kept`, which belong to an outer call of machine code."""
    retired = state().retired
    while retired.size > kept:
        retired.size -= 1
        c.Py_DecRef(retired.items[retired.size])


@primitive
def borrow(new: Any) -> Any:
    """Turns a new reference into a borrowed one. NULL, from a failed call, becomes empty text."""
    if unlikely(new is NULL):
        fail()
        return ""
    retire(new)
    burn(ALLOCATION_COST)
    return new


@primitive
def unbox(thing: Any) -> Value:
    kind, number = cast(Head, thing).type, cast(Float, thing).number
    is_float = kind is float
    return cast(Value, Pair(number if is_float | (kind is Numeral) else nan, NULL if is_float else thing))


@primitive
def number_in(thing: Any) -> float:
    return cast(Float, thing).number if likely(cast(Head, thing).type is float) else c.PyFloat_AsDouble(thing)


@primitive
def float_of(value: Value) -> float:
    """`float(value)`, for anything but a `str`."""
    number, thing = cast(Pair, value)
    if likely(number == number or thing is NULL):
        return number
    return 1.0 if thing is True else 0.0 if thing is False else c.PyFloat_AsDouble(thing)


@primitive
def type_of(value: Value) -> Any:
    thing = cast(Pair, value).object
    return float if thing is NULL else cast(Head, thing).type


@primitive
def box(value: Value) -> Any:
    """Returns a new reference."""
    number, thing = cast(Pair, value)
    if thing is not NULL:
        incref(thing)
        return thing
    spares = state().free_floats
    if unlikely(spares.size == 0):
        return _new_float(number)
    spares.size -= 1
    thing = spares.items[spares.size]
    cast(Float, thing).number = number
    return thing


@noinline
@primitive
def _new_float(number: float) -> Any:
    made = c.PyFloat_FromDouble(number)
    if made is NULL:
        fail()
        return False
    return made


@primitive
def box_int(number: int) -> Any:
    """Returns a borrowed reference."""
    made = c.PyLong_FromLongLong(number)
    if unlikely(made is NULL):
        fail()
        return False
    decref(made)
    return made


@primitive
def store(place: Pointer[Any], value: Value) -> None:
    """Stores a value in a list's item or a slot. A float that nothing else refers to is changed in place."""
    old = cast(Float, place[0])
    if likely((cast(Pair, value).object is NULL) & (old.count == 1) & (old.type is float)):
        old.number = cast(Pair, value).number
    else:
        _swap(place, value)


@noinline
@primitive
def _swap(place: Pointer[Any], value: Value) -> None:
    old, place[0] = place[0], box(value)
    decref(old)


@primitive
def store_object(place: Pointer[Any], thing: Any) -> None:
    incref(thing)
    old, place[0] = place[0], thing
    decref(old)


@primitive
def store_in_slot(place: Pointer[Any], thing: Any) -> None:
    """Like `store_object`, for a slot that may still be NULL."""
    if unlikely(place[0] is NULL):
        place[0] = False
    store_object(place, thing)


@noinline
@primitive
def call(function: Any, values: Pointer[Pair], count: int) -> Value:
    """Calls Python. If `function` is a string, it names a method of the first value."""
    arguments = box_all(values, count)
    result = call_boxed(function, arguments, count)
    decref_all(arguments, count)
    return result


@primitive
def box_all(values: Pointer[Pair], count: int) -> Pointer[Any]:
    """Boxes the values, and writes the objects over them."""
    arguments = cast(Pointer[Any], values)
    for index in range(count):
        arguments[index] = box(cast(Value, values[index]))
    return arguments


@primitive
def decref_all(things: Pointer[Any], count: int) -> None:
    for index in range(count):
        decref(things[index])


@primitive
def call_boxed(function: Any, arguments: Pointer[Any], count: int) -> Value:
    if state().failed:
        return ""
    if cast(Head, function).type is str:
        result = c.PyObject_VectorcallMethod(function, arguments, count, NULL)
    else:
        result = c.PyObject_Vectorcall(function, arguments, count, NULL)
    if unlikely(result is NULL):
        fail()
        return ""
    value = unbox(result)
    burn(PYTHON_CALL_COST + (cast(Sized, result).size if cast(Head, result).type is str else 0))
    retire(result)
    return value


@primitive
def call_for_float(function: Any) -> float:
    """For a function that takes nothing and is written in C, such as the source of random numbers."""
    result = NULL if state().failed else c.PyObject_Vectorcall(function, NULL, 0, NULL)
    if unlikely(result is NULL):
        fail()
        return 0.0
    number = number_in(result)
    c.Py_DecRef(result)
    return number


@primitive
def call_for_object(function: Any) -> Any:
    """For a function that takes nothing."""
    return _borrowed_or(c.PyObject_Vectorcall(function, NULL, 0, NULL), None)


@primitive
def next_of(iterator: Any, default: Any) -> Any:
    return _borrowed_or(c.PyIter_Next(iterator), default)


@primitive
def _borrowed_or(new: Any, default: Any) -> Any:
    if likely(new is not NULL):
        decref(new)
        return new
    if c.PyErr_Occurred() is not NULL:
        fail()
    return default


@noinline
@primitive
def finish(value: Value, kept: int) -> Any:
    """Ends a call from Python. Returns a new reference to the result, or NULL to raise the pending error."""
    result = box(value)
    free_retired(kept)
    if unlikely(state().failed != 0):
        state().failed = 0
        c.Py_DecRef(result)
        return NULL
    return result


@primitive
def retired_count() -> int:
    return state().retired.size


@primitive
def size_of(thing: Any) -> int:
    return cast(Sized, thing).size


@primitive
def place_in(items: Any, index: int) -> Pointer[Any]:
    return cast(List, items).items + index


@primitive
def contains(items: Any, item: Any) -> bool:
    return c.PySequence_Contains(items, item) == 1
