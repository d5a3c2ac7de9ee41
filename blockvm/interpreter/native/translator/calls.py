"""The built-in functions and methods that the translator knows."""

import ast
import math
from struct import Struct
from typing import Any

import numpy as np

from blockvm import arithmetic
from blockvm.interpreter.native.library import externals, lists, objects, texts
from blockvm.interpreter.native.library.layout import Byte, State
from blockvm.interpreter.native.translator.kinds import (
    Address,
    Array,
    Record,
    Typed,
    Untranslatable,
    is_pointer,
    kind_of,
    record_of,
    typed,
    types_of,
)
from blockvm.interpreter.native.translator.operators import Operators
from blockvm.interpreter.values import Value

INTRINSICS: dict[object, str] = {
    **dict.fromkeys((arithmetic.floor, np.floor), "floor"),
    **dict.fromkeys((arithmetic.ceiling, np.ceil), "ceil"),
    **dict.fromkeys((math.sqrt, np.sqrt), "sqrt"),
    **{math.copysign: "copysign", np.rint: "roundeven", np.fmin: "minnum", np.fmax: "maxnum"},
}
C_MATHS: dict[object, str] = {
    **{
        getattr(math, name): name
        for name in ("acos", "asin", "atan", "atan2", "cos", "exp", "log", "pow", "sin", "tan")
    },
    np.power: "pow",
}
BYTES = Address(kind_of(Byte, __name__))


class Calls(Operators):
    def built_in(self, function: object, arguments: list[Typed]) -> Typed | None:
        """Translates a call of a built-in function. None if the function is not one."""
        if function in INTRINSICS or function in C_MATHS:
            if function in C_MATHS:
                self.module.declare(
                    C_MATHS[function], [float] * len(arguments), float, "memory(none) nobuiltin willreturn"
                )
            symbol = C_MATHS.get(function) or f"llvm.{INTRINSICS[function]}.f64"
            return self.get(
                float, f"call double @{symbol}({', '.join(str(self.convert(each, float)) for each in arguments)})"
            )
        match arguments:
            case [] if function is externals.state:
                return typed(State, "%state")
            case [only]:
                return self._unary_built_in(function, only)
            case [first, second] if function in (min, max):
                return self.select(
                    self.comparison(second, ast.Lt() if function is min else ast.Gt(), first), second, first
                )
            case [first, second] if function in (np.minimum, np.maximum):
                name, both = (
                    "smin" if function is np.minimum else "smax",
                    (self.convert(each, int) for each in arguments),
                )
                return self.get(int, f"call i64 @llvm.{name}.i64({', '.join(map(str, both))})")
            case [_, _] if function is next:
                item = self.call(objects.next_of, arguments)
                self.stop_if_failed(object)
                return item
            case [_, _, _] if function is np.where:
                return self.select(*arguments)
        return None

    def _unary_built_in(self, function: object, value: Typed) -> Typed | None:
        kind = value.kind
        if function in (externals.likely, externals.unlikely):
            expected = str(function is externals.likely).lower()
            return self.get(bool, f"call i1 @llvm.expect.i1({self.convert(value, bool)}, i1 {expected})")
        if function is externals.on_stack:
            return typed(BYTES, self.code.alloca(f"[{int(value.only) // 8} x i64]"))
        if function is float:
            return self.call(objects.float_of, [value]) if kind == Value else self.convert(value, float)
        if function in (int, math.trunc, math.floor, math.ceil):
            if kind is float and function in (math.floor, math.ceil):
                value = self.get(float, f"call double @llvm.{function.__name__}.f64({value})")
            return typed(int, self.code.to_i64(value.only)) if kind is float else self.convert(value, int)
        if function in (abs, np.abs):
            if kind is float:
                return self.get(float, f"call double @llvm.fabs.f64({value})")
            return self.get(int, f"call i64 @llvm.abs.i64({self.convert(value, int)}, i1 false)")
        if function is math.isfinite:
            size = self.get(float, f"call double @llvm.fabs.f64({self.convert(value, float)})")
            return self.comparison(size, ast.Lt(), self.literal(math.inf))
        if function is np.sign:
            above, below = (self.comparison(value, test, self.literal(0)) for test in (ast.Gt(), ast.Lt()))
            return self.convert(self.arithmetic(above, ast.Sub(), below), kind)
        if function is type and kind == Value:
            return self.call(objects.type_of, [value])
        if function is chr:
            return self.call(texts.letter, [value])
        return self.length(value) if function is len else None

    def method(self, owner: Typed, name: str, arguments: list[Typed]) -> Typed:
        """Translates a call of a method of a string, a list, a dictionary or an array."""
        kind = owner.kind
        match getattr(kind, "origin", type(kind) if isinstance(kind, Array) else kind), name, arguments:
            case origin, "lower" | "startswith", _ if origin is str:
                return self.call(texts.lower if name == "lower" else texts.starts_with, [owner, *arguments])
            case origin, "append" | "insert", [*index, item] if origin is list:
                item = self.as_pair(self.convert(item, kind.item))
                return self.call(lists.append if name == "append" else lists.insert, [owner, *index, item])
            case origin, "clear", [] if origin is list:
                return self.call(lists.clear, [owner])
            case origin, "index", [item] if origin is list and _equals_only_itself(item.kind):
                return self.call(lists.index, [owner, item])
            case origin, "get", [key, *default] if origin is dict and key.kind is str:
                return self._look_up(owner, key, self.convert(default[0] if default else self.literal(None), kind.item))
            case origin, "take", [index] if origin is Array:
                last = self.code.assign(f"sub i64 {owner.registers[2]}, 1")
                inside = self.get(int, f"call i64 @llvm.umin.i64({self.convert(index, int)}, i64 {last})")
                return self.load(self.element_address(owner.registers[1], kind.item, inside), kind.item)
        raise Untranslatable(f"{name} is not known for {kind}")

    def _look_up(self, items: Typed, key: Typed, default: Typed) -> Typed:
        found = self.call(externals.PyDict_GetItem, [items, key])
        exists, types = self.code.assign(f"icmp ne {found}, null"), types_of(default.kind)
        chosen = self.code.choose(
            types, exists, lambda: self.from_object(found, default.kind).registers, lambda: default.registers
        )
        return typed(default.kind, *chosen)

    def struct_method(self, layout: Struct, name: str, arguments: list[Typed]) -> Typed:
        count = layout.size // 8
        match name, arguments:
            case "pack_into" | "unpack_from", [Typed(Array(item)) as numbers, offset, *packed] if (
                item is float and layout.format == f"{count}d"
            ):
                place, kind = self.element_address(numbers.registers[1], BYTES.item, offset), Record((float,) * count)
                if name == "unpack_from":
                    return self.load(place, kind)
                self.store(place, kind, record_of(packed))
                return Typed(None)
        raise Untranslatable(f"{name} is known only for doubles in an array")


def _equals_only_itself(kind: Any) -> bool:
    return (
        isinstance(kind, type)
        and is_pointer(kind)
        and kind is not object
        and not any("__eq__" in vars(base) for base in kind.__mro__[:-1])
    )
