"""What one function's translation does with values: converts them, keeps them in memory, and passes them to calls."""

from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any

from blockvm.compilable import REPLACEMENTS, is_compilable
from blockvm.interpreter.native.assembly import NAN, Function, double
from blockvm.interpreter.native.library import externals, objects
from blockvm.interpreter.native.library.layout import List, NumpyArray, Pair, State
from blockvm.interpreter.native.translator.kinds import (
    Address,
    Array,
    Container,
    Kind,
    NarrowInt,
    Record,
    Typed,
    Untranslatable,
    fields_of,
    is_pointer,
    kind_of,
    record_of,
    size_of,
    typed,
    types_of,
)
from blockvm.interpreter.native.translator.module import Constant, Module, Translated, parameter_kinds, result_kind
from blockvm.interpreter.values import Numeral, Value

NUMBERS = (bool, int, float)
"""Each converts implicitly to the next."""
PAIRS = Address(kind_of(Pair, Pair.__module__))


class Values:
    def __init__(self, module: Module, function: Callable[..., Any], translated: Translated) -> None:
        self.module, self.function, self.translated = module, function, translated
        self.code = Function()

    def get(self, kind: Kind, instruction: str) -> Typed:
        return typed(kind, self.code.assign(instruction))

    def constant(self, kind: Kind, constant: Constant) -> Typed:
        place = self.code.offset("%state", fields_of(State)[""][0] + 8 * self.module.constant(constant))
        return self.get(kind, f"load ptr, ptr {place}, !invariant.load !{{}}")

    def literal(self, value: object) -> Typed:
        if type(value) in NUMBERS:
            return typed(type(value), double(value) if type(value) is float else str(value).lower())
        if type(value) is tuple:
            return record_of([self.literal(each) for each in value])
        if value is None or type(value) is str:
            return self.constant(type(value), ("", value))
        raise Untranslatable(f"{value!r} cannot be a constant")

    def common_kind(self, first: Kind, second: Kind) -> Kind:
        if first == second:
            return first
        if first in NUMBERS and second in NUMBERS:
            return max(first, second, key=NUMBERS.index)
        if isinstance(first, Record) and isinstance(second, Record) and len(first.fields) == len(second.fields):
            return Record(tuple(map(self.common_kind, first.fields, second.fields)), first.names)
        if {first, second} <= {float, bool, str, Value}:
            return Value
        if is_pointer(first) and is_pointer(second):
            return first if second is NoneType else second if first is NoneType else object
        raise Untranslatable(f"{first} and {second} have nothing in common")

    def convert(self, value: Typed, kind: Kind) -> Typed:
        """Converts a value to another kind, but only in ways that lose nothing."""
        source = value.kind
        if source == kind:
            return value
        if isinstance(kind, NarrowInt) and source in (int, bool):
            return self.get(kind, f"trunc {self.convert(value, int)} to i{kind.bits}")
        if (source, kind) == (bool, int):
            return self.get(int, f"zext {value} to i64")
        if source in (bool, int) and kind is float:
            return self.get(float, f"{'uitofp' if source is bool else 'sitofp'} {value} to double")
        if kind == Value and source in (float, bool, str, Numeral):
            return self.as_pair(value)
        if isinstance(kind, Record) and isinstance(source, Record) and len(kind.fields) == len(source.fields):
            return Typed(kind, record_of([*map(self.convert, value.parts(), kind.fields)]).registers)
        if kind is object and source is bool:
            return typed(object, self.as_pair(value).registers[1])
        if is_pointer(source) and is_pointer(kind) and _can_stand_for(source, kind):
            return Typed(kind, value.registers)
        raise Untranslatable(f"{source} cannot stand for {kind}")

    def as_pair(self, value: Typed) -> Typed:
        """As an unboxed `Value`. This takes any object too, for storing it or passing it to Python."""
        if value.kind == Value:
            return value
        if value.kind is float:
            return typed(Value, value.only, "null")
        if value.kind is bool:
            true, false = (self.constant(object, ("", each)) for each in (True, False))
            return typed(Value, self.convert(value, float).only, self.code.assign(f"select {value}, {true}, {false}"))
        if value.kind is int:
            value = self.call(objects.box_int, [value])
        if isinstance(value.kind, Array) or is_pointer(value.kind):
            return typed(Value, NAN, value.registers[0])
        raise Untranslatable(f"{value.kind} cannot be given to Python")

    def from_object(self, thing: Typed, kind: Kind) -> Typed:
        thing = Typed(object, thing.registers)
        if kind is bool:
            return self.get(bool, f"icmp eq {thing}, {self.constant(object, ('', True)).only}")
        if kind in (float, int, Value):
            return self.call(
                {float: objects.number_in, int: externals.PyLong_AsLongLong, Value: objects.unbox}[kind], [thing]
            )
        if isinstance(kind, Record):
            items = (self.call(externals.PyTuple_GetItem, [thing, self.literal(at)]) for at in range(len(kind.fields)))
            return Typed(kind, record_of([*map(self.from_object, items, kind.fields)]).registers)
        if isinstance(kind, Array):
            held = Typed(NumpyArray if kind.is_numpy else List, thing.registers)
            size = self.load(self.field(held, "shape"), int) if kind.is_numpy else self.field(held, "size")
            return typed(kind, thing.only, self.field(held, "items").only, size.only)
        if kind is Any or not is_pointer(kind):
            raise Untranslatable(f"nothing says what this object is: {kind}")
        return Typed(kind, thing.registers)

    def store_object(self, place: Typed, kind: Kind, value: Typed) -> None:
        """Stores a value in a slot or a list's item that holds this kind, counting references."""
        place, value = Typed(Address(Any), place.registers), self.convert(value, kind)
        if kind is bool:  # Both booleans are immortal.
            self.code.emit(f"store ptr {self.as_pair(value).registers[1]}, {place}")
        elif kind in (float, Value):
            self.call(objects.store, [place, self.as_pair(value)])
        else:
            self.call(objects.store_in_slot, [place, typed(object, self.as_pair(value).registers[1])])

    def field(self, owner: Typed, name: str) -> Typed:
        offset, kind = fields_of(owner.kind)[name]
        return self.load(typed(object, self.code.offset(owner.only, offset)), kind)

    def load(self, place: Typed, kind: Kind) -> Typed:
        """Loads a value from raw memory."""
        if isinstance(kind, NarrowInt):
            narrow = self.get(kind, f"load i{kind.bits}, {place}, align 1")
            return self.get(int, f"{'sext' if kind.is_signed else 'zext'} {narrow} to i64")
        places = [self.code.offset(place.only, 8 * index) for index in range(len(types_of(kind)))]
        registers = (
            self.code.assign(f"load {each}, ptr {at}") for each, at in zip(types_of(kind), places, strict=True)
        )
        return Typed(object if kind is Any else kind, tuple(registers))

    def store(self, place: Typed, kind: Kind, value: Typed) -> None:
        value, alignment = (
            self.convert(value, object if kind is Any else kind),
            ", align 1" * isinstance(kind, NarrowInt),
        )
        for index, (each, register) in enumerate(zip(types_of(kind), value.registers, strict=True)):
            self.code.emit(f"store {each} {register}, ptr {self.code.offset(place.only, 8 * index)}{alignment}")

    def element_address(self, start: str, item: Kind, index: Typed) -> Typed:
        return self.get(Address(item), f"getelementptr [{size_of(item)} x i8], ptr {start}, {self.convert(index, int)}")

    def call(
        self, function: Callable[..., Any], arguments: Sequence[Typed], as_object: Callable[[], Typed] | None = None
    ) -> Typed:
        """`as_object` gives what Python is to call, if the function is not compilable."""
        is_fallback = getattr(REPLACEMENTS.get(function), "__module__", None) == self.function.__module__
        function = function if is_fallback else REPLACEMENTS.get(function, function)
        if hasattr(function, "external"):
            return self._call_external(function, arguments)
        if not is_compilable(function):
            if as_object is None:
                raise Untranslatable(f"{function} is not compilable")
            return self.call_python(as_object(), arguments, result_kind(function))
        callee = self.module.function(function, [argument.kind for argument in arguments])
        listed = ", ".join(["ptr %state", *(str(each) for each in map(self.convert, arguments, callee.parameters))])
        result = Typed(
            callee.result,
            tuple(self.code.call(f"@{callee.symbol}", listed, types_of(callee.result), " cold noinline" * is_fallback)),
        )
        self.translated.calls_python |= callee.calls_python
        if callee.may_fail:
            self.stop_if_failed(result.kind)
        return result

    def _call_external(self, function: Callable[..., Any], arguments: Sequence[Typed]) -> Typed:
        (symbol, attributes), kind = function.external, result_kind(function)  # type: ignore[attr-defined]
        parameters = [object if each is Any else each for each in parameter_kinds(function)]
        self.module.declare(symbol, parameters, kind, attributes)
        self.translated.calls_python |= symbol.startswith("Py") and "memory(read)" not in attributes
        listed = ", ".join(str(self.convert(*pair)) for pair in zip(arguments, parameters, strict=True))
        result = Typed(kind, tuple(self.code.call(f"@{symbol}", listed, types_of(kind))))
        return self.get(int, f"sext {result} to i64") if isinstance(kind, NarrowInt) else result

    def call_python(self, function: Typed, arguments: Sequence[Typed], kind: Kind) -> Typed:
        if isinstance(kind, Record):
            raise Untranslatable("a tuple cannot come back from Python")
        values = typed(PAIRS, self.code.alloca(f"[{2 * len(arguments)} x i64]"))
        for index, argument in enumerate(arguments):
            self.store(self.element_address(values.only, Value, self.literal(index)), Value, self.as_pair(argument))
        result = self.call(objects.call, [function, values, self.literal(len(arguments))])
        self.stop_if_failed(object)
        if kind in (None, Value, float):
            return Typed(None) if kind is None else result if kind == Value else self.call(objects.float_of, [result])
        return self.from_object(typed(object, result.registers[1]), kind)

    def stop_if_failed(self, result: Kind) -> None:
        """Returns early if a call has failed. A dummy number or text is harmless, so for those the check can wait."""
        if hasattr(self.function, "primitive"):
            return
        self.translated.may_fail = True
        if result not in (*NUMBERS, str, Value):
            self.code.guard(self.code.assign(f"icmp eq {self.field(typed(State, '%state'), 'failed')}, 0"), "failed")

    def dummy_result(self, kind: Kind) -> Typed:
        """What a function returns when it has failed."""
        if kind in (str, Value):
            return self.convert(self.literal(""), kind)
        zeros = {"double": double(0.0), "ptr": "null", "i1": "false", "i64": "0"}
        return Typed(kind, tuple(zeros[each] for each in types_of(kind)))


def _can_stand_for(source: Kind, kind: Kind) -> bool:
    if object in (source, kind) or source is NoneType:
        return True
    if isinstance(source, Container) and isinstance(kind, Container):
        return source.origin is kind.origin and (source.item == kind.item or _can_stand_for(source.item, kind.item))
    return isinstance(source, type) and isinstance(kind, type) and issubclass(source, kind)
