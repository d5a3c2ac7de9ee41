"""The types that the translator knows, and the registers that hold each."""

import ast
import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType, NoneType, UnionType
from typing import Annotated, Any, ForwardRef, NamedTuple, Union, get_args, get_origin

import numpy as np

from blockvm.interpreter.native.library.layout import Layout, Pointer
from blockvm.interpreter.values import Value

Kind = Any
"""`float`, `int`, `bool`, `Value`, None for nothing, a class for the address of such an object, or one of the below."""


class Untranslatable(Exception):
    pass


@dataclass(frozen=True)
class NarrowInt:
    """An integer that takes fewer than 64 bits in memory."""

    bits: int
    is_signed: bool


@dataclass(frozen=True)
class Container:
    """A Python list, set, dictionary or callable, with the kind of its items or its result."""

    origin: type
    item: Kind


@dataclass(frozen=True)
class Array:
    """An `array` or a numpy array. Its three registers hold the object, the address of its items and their number."""

    item: Kind
    is_numpy: bool


@dataclass(frozen=True)
class Address:
    """A raw pointer to items of one kind."""

    item: Kind


@dataclass(frozen=True)
class Record:
    """A tuple, held in registers and never boxed."""

    fields: tuple[Kind, ...]
    names: tuple[str, ...] = ()


class Typed(NamedTuple):
    """A translated value: its kind, and the registers that hold it."""

    kind: Kind
    registers: tuple[str, ...] = ()

    @property
    def only(self) -> str:
        [register] = self.registers
        return register

    def __str__(self) -> str:
        return ", ".join(
            f"{kind} {register}" for kind, register in zip(types_of(self.kind), self.registers, strict=True)
        )

    def parts(self) -> list["Typed"]:
        registers = iter(self.registers)
        return [Typed(kind, tuple(next(registers) for _ in types_of(kind))) for kind in self.kind.fields]


def typed(kind: Kind, *registers: str) -> Typed:
    return Typed(kind, registers)


def record_of(parts: Sequence[Typed]) -> Typed:
    return Typed(Record(tuple(part.kind for part in parts)), tuple(each for part in parts for each in part.registers))


_SCALARS: dict[Kind, tuple[str, ...]] = {
    float: ("double",),
    int: ("i64",),
    bool: ("i1",),
    None: (),
    Value: ("double", "ptr"),
}
_NUMPY_ITEMS = {np.uint32: NarrowInt(32, False), np.bool_: NarrowInt(8, False)}


def types_of(kind: Kind) -> tuple[str, ...]:
    if isinstance(kind, Record):
        return tuple(each for field in kind.fields for each in types_of(field))
    if isinstance(kind, NarrowInt):
        return (f"i{kind.bits}",)
    return ("ptr", "ptr", "i64") if isinstance(kind, Array) else _SCALARS.get(kind, ("ptr",))


def size_of(kind: Kind) -> int:
    return kind.bits // 8 if isinstance(kind, NarrowInt) else 8 * len(types_of(kind))


def is_pointer(kind: Kind) -> bool:
    return types_of(kind) == ("ptr",) and not isinstance(kind, Record)


def specialised(declared: Kind, given: Kind) -> Kind:
    """The declared kind, with the given one wherever it has `Any`."""
    if isinstance(declared, Record) and isinstance(given, Record) and len(declared.fields) == len(given.fields):
        return Record(tuple(map(specialised, declared.fields, given.fields)), declared.names)
    return given if declared is Any else declared


def is_layout(kind: Kind) -> bool:
    return isinstance(kind, type) and issubclass(kind, Layout)


def kind_of(annotation: Any, module: str) -> Kind:
    if isinstance(annotation, ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        if annotation.strip("'") == "array[float]":
            return Array(float, False)
        return kind_of(eval(annotation, _names_in(sys.modules[module])), module)
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation == Value or annotation is Any or annotation is None:
        return Value if annotation == Value else annotation
    if origin is Annotated:
        is_narrow = arguments[0] is int
        return NarrowInt(int(arguments[1][1:]), arguments[1][0] == "i") if is_narrow else kind_of(arguments[0], module)
    if origin in (Union, UnionType):
        others = [each for each in arguments if each is not NoneType]
        if len(others) > 1:
            return Any
        # None is an object like any other, so only what is always an object can be optional.
        return kind if is_pointer(kind := kind_of(others[0], module)) else object
    if origin is tuple:
        return Record(tuple(kind_of(each, module) for each in arguments))
    if origin in (list, Sequence, dict, set, frozenset):
        return Container(list if origin is Sequence else origin, kind_of(arguments[-1], module))
    if origin is Pointer:
        return Address(kind_of(arguments[0], module))
    if origin is Callable:
        return Container(Callable, kind_of(arguments[-1], module))
    if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
        return Array(_NUMPY_ITEMS[(get_args(arguments[-1]) or arguments)[-1]], True)
    if isinstance(annotation, type) and issubclass(annotation, tuple):
        fields = inspect.get_annotations(annotation)
        return Record(tuple(kind_of(each, annotation.__module__) for each in fields.values()), tuple(fields))
    return annotation if isinstance(annotation, type) else object


def attribute_kind(owner: type, name: str) -> Kind:
    for base in owner.__mro__:
        if name in (annotations := inspect.get_annotations(base)):
            return kind_of(annotations[name], base.__module__)
    raise Untranslatable(f"{owner.__name__}.{name} has no annotation")


@cache
def fields_of(layout: type) -> dict[str, tuple[int, Kind]]:
    """The offset and kind of each field of a struct. The size of the whole is under the empty name."""
    fields, end = {}, 0
    for base in reversed(layout.__mro__):
        for name in inspect.get_annotations(base):
            kind = attribute_kind(base, name)
            end += -end % min(size_of(kind), 8)
            fields[name] = end, kind
            end += size_of(kind)
    return fields | {"": (end, None)}


@cache
def _names_in(module: ModuleType) -> dict[str, Any]:
    """A module's globals, with those that it imports only for the type checker."""
    names = dict(vars(module))
    for statement in ast.parse(inspect.getsource(module)).body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING":
            exec(compile(ast.Module(statement.body, []), module.__name__, "exec"), names)
    return names
