"""Translates Python's expressions."""

import ast
import builtins
import inspect
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from struct import Struct
from types import MemberDescriptorType
from typing import Any

from blockvm.compilable import is_compilable
from blockvm.interpreter.native.cpython import slot_offset
from blockvm.interpreter.native.library import externals, objects, texts
from blockvm.interpreter.native.library.layout import NULL
from blockvm.interpreter.native.translator.calls import Calls
from blockvm.interpreter.native.translator.kinds import (
    Address,
    Array,
    Container,
    Kind,
    Record,
    Typed,
    Untranslatable,
    attribute_kind,
    is_layout,
    kind_of,
    record_of,
    typed,
    types_of,
)
from blockvm.interpreter.native.translator.module import Module, Translated
from blockvm.interpreter.values import Numeral, Value

Narrowing = dict[str, frozenset[type]]
"""The types that some locals of the kind `Value` can have."""
ANY_VALUE = frozenset({float, Numeral, str, bool})
UNKNOWN = object()


class Expressions(Calls):
    def __init__(self, module: Module, function: Callable[..., Any], translated: Translated) -> None:
        super().__init__(module, function, translated)
        self.locals: dict[str, Typed] = {}
        """The stack slots that hold each local."""
        self.narrowing: Narrowing = {}

    def value(self, node: ast.expr) -> Typed:
        if (known := self.known(node)) is not UNKNOWN:
            return self._global(node, known)
        match node:
            case ast.Constant(constant):
                return self.literal(constant)
            case ast.Name(name) if name in self.locals:
                return self._local(name)
            case ast.NamedExpr(ast.Name(name), source):
                self.assign_local(name, value := self.value(source))
                return value
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), name)
            case ast.Subscript(owner, index):
                return self._item(self.value(owner), index)
            case ast.Tuple(elements):
                return record_of(self.values(elements))
            case ast.BinOp(left, operator, right):
                return self.arithmetic(self.value(left), operator, self.value(right))
            case ast.UnaryOp(ast.Not()):
                return self.test(node)
            case ast.UnaryOp(operator, operand):
                return self.unary(operator, self.value(operand))
            case ast.Compare(ast.Call(ast.Attribute(text, "lower"), [], []), [ast.Eq()], [word]):
                return self.call(texts.lower_equals, [self.value(text), self.value(word)])
            case ast.Compare(left, tests, others):
                return self._chain(self.value(left), tests, others)
            case ast.BoolOp(operator, operands):
                return self._short_circuit(isinstance(operator, ast.And), operands, self.value)
            case ast.IfExp(test, then, otherwise):
                yes, no = self.narrowed_by(test)
                return self.choose(
                    self.test(test),
                    partial(self._value_assuming, yes, then),
                    partial(self._value_assuming, no, otherwise),
                )
            case ast.Call():
                return self._call(node)
        raise Untranslatable(f"{type(node).__name__} is not known here")

    def values(self, nodes: Sequence[ast.expr]) -> list[Typed]:
        spread = (
            self.unpack(self.value(node.value)) if isinstance(node, ast.Starred) else [self.value(node)]
            for node in nodes
        )
        return [value for values in spread for value in values]

    def unpack(self, value: Typed, count: int | None = None) -> list[Typed]:
        if count is not None and isinstance(value.kind, Container):
            return [self.item_at(value, self.literal(index)) for index in range(count)]
        if not isinstance(value.kind, Record) or count not in (None, len(value.kind.fields)):
            raise Untranslatable(f"{value.kind} cannot be unpacked so")
        return value.parts()

    def test(self, node: ast.expr) -> Typed:
        """Translates an expression of which only the truth matters."""
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(isinstance(node.op, ast.And), node.values, self.test)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return self.opposite(self.test(node.operand))
        return self.truth(self.value(node))

    def known(self, node: ast.expr) -> Any:
        """The object that a global name or a module's attribute stands for, or `UNKNOWN`."""
        if isinstance(node, ast.Attribute):
            owner = self.known(node.value)
            is_fixed = inspect.ismodule(owner) or isinstance(owner, type | Struct)
            return getattr(owner, node.attr) if is_fixed else UNKNOWN
        if (
            isinstance(node, ast.Name)
            and node.id not in self.function.__code__.co_varnames + self.function.__code__.co_cellvars
        ):
            return self.function.__globals__.get(node.id, getattr(builtins, node.id, UNKNOWN))
        return UNKNOWN

    def _global(self, node: ast.expr, known: object) -> Typed:
        if known is NULL:
            return typed(object, "null")
        if known is None or type(known) in (bool, int, float, str, tuple):
            return self.literal(known)
        name, module = ast.unparse(node), self.function.__module__
        if name not in self.function.__globals__ and hasattr(builtins, name):
            module = "builtins"
        annotation = inspect.get_annotations(inspect.getmodule(self.function) or builtins).get(name, object)
        return self.constant(kind_of(annotation, module), (module, name))

    def _local(self, name: str) -> Typed:
        kind, places = self.locals[name]
        value = Typed(
            kind,
            tuple(self.code.assign(f"load {each}, ptr {at}") for each, at in zip(types_of(kind), places, strict=True)),
        )
        if kind != Value or len(types := self.narrowing.get(name, ANY_VALUE)) != 1:
            return value
        [only], (number, thing) = types, value.registers
        return typed(float, number) if only is float else self.from_object(typed(object, thing), only)

    def assign_local(self, name: str, value: Typed) -> None:
        if name in self.narrowing:
            raise Untranslatable(f"{name} is assigned after a test of its type")
        if name not in self.locals:
            self.locals[name] = Typed(value.kind, tuple(map(self.code.alloca, types_of(value.kind))))
        kind, places = self.locals[name]
        for each, register, place in zip(types_of(kind), self.convert(value, kind).registers, places, strict=True):
            self.code.emit(f"store {each} {register}, ptr {place}")

    def slot(self, owner: Typed, name: str) -> tuple[Typed, Kind]:
        """The address of an object's slot, and the kind that it holds."""
        if not isinstance(owner.kind, type) or (offset := slot_offset(owner.kind, name)) is None:
            raise Untranslatable(f"{name} is not a slot of {owner.kind}")
        return typed(Address(Any), self.code.offset(owner.only, offset)), attribute_kind(owner.kind, name)

    def _attribute(self, owner: Typed, name: str) -> Typed:
        if isinstance(owner.kind, Record) and name in owner.kind.names:
            return owner.parts()[owner.kind.names.index(name)]
        if is_layout(owner.kind):
            return self.field(owner, name)
        if isinstance(member := getattr(owner.kind, name, None), property) and member.fget:
            return self.call(member.fget, [owner])
        place, kind = self.slot(owner, name)
        return self.from_object(self.load(place, object), kind)

    def _item(self, owner: Typed, index: ast.expr) -> Typed:
        if isinstance(owner.kind, Record):
            if isinstance(index, ast.Slice):
                ends = [ast.literal_eval(end) if end else None for end in (index.lower, index.upper, index.step)]
                return record_of(owner.parts()[slice(*ends)])
            return owner.parts()[int(ast.literal_eval(index))]
        return self.item_at(owner, self.value(index))

    def item_at(self, owner: Typed, index: Typed) -> Typed:
        place = self.place_of(owner, index)
        if isinstance(owner.kind, Container):
            return self.from_object(self.load(place, object), owner.kind.item)
        return self.load(place, owner.kind.item)

    def place_of(self, owner: Typed, index: Typed) -> Typed:
        if isinstance(owner.kind, Container) and owner.kind.origin is list:
            return self.call(objects.place_in, [owner, index])
        if isinstance(owner.kind, Address | Array):
            return self.element_address(owner.registers[isinstance(owner.kind, Array)], owner.kind.item, index)
        raise Untranslatable(f"the items of {owner.kind} cannot be reached so")

    def _chain(self, left: Typed, tests: list[ast.cmpop], others: list[ast.expr]) -> Typed:
        holds = self.comparison(left, tests[0], right := self.value(others[0]))
        if len(tests) == 1:
            return holds
        return self.choose(holds, lambda: self._chain(right, tests[1:], others[1:]), lambda: holds)

    def _short_circuit(self, is_and: bool, operands: list[ast.expr], translate: Callable[[ast.expr], Typed]) -> Typed:
        first = translate(operands[0])
        if len(operands) == 1:
            return first

        def rest() -> Typed:
            with self.assuming(self.narrowed_by(operands[0])[not is_and]):
                return self._short_circuit(is_and, operands[1:], translate)

        return self.choose(self.truth(first), *((rest, lambda: first) if is_and else (lambda: first, rest)))

    def choose(self, condition: Typed, then: Callable[[], Typed], otherwise: Callable[[], Typed]) -> Typed:
        code, ways = self.code, []
        yes, no, end = code.label(), code.label(), code.label()
        code.branch(condition.only, yes, no)
        for label, way in (yes, then), (no, otherwise):
            code.begin(label)
            ways.append((way(), code.block))
        kind, arrivals = self.common_kind(ways[0][0].kind, ways[1][0].kind), []
        for value, block in ways:
            code.begin(block)
            arrivals.append([f"[{register}, %{code.block}]" for register in self.convert(value, kind).registers])
            code.jump(end)
        code.begin(end)
        return Typed(
            kind,
            tuple(code.assign(f"phi {each} {a}, {b}") for each, a, b in zip(types_of(kind), *arrivals, strict=True)),
        )

    def _value_assuming(self, narrowing: Narrowing, node: ast.expr) -> Typed:
        with self.assuming(narrowing):
            return self.value(node)

    @contextmanager
    def assuming(self, narrowing: Narrowing) -> Iterator[None]:
        outer = self.narrowing
        self.narrow(narrowing)
        yield
        self.narrowing = outer

    def narrow(self, narrowing: Narrowing) -> None:
        self.narrowing = self.narrowing | {
            name: types & self.narrowing.get(name, types) for name, types in narrowing.items()
        }

    def narrowed_by(self, test: ast.expr) -> tuple[Narrowing, Narrowing]:
        """The types that a test implies if it holds, and if it does not."""
        match test:
            case ast.Compare(ast.Call(ast.Name("type"), [ast.Name(name)]), [ast.Is() | ast.IsNot() as sign], [kind]):
                ways = {name: frozenset({self.known(kind)})}, {name: ANY_VALUE - {self.known(kind)}}
                return ways if isinstance(sign, ast.Is) else (ways[1], ways[0])
            case ast.Call(ast.Name("isinstance"), [value, ast.Name("str")]):
                return self.narrowed_by(_is_text(value))
            case ast.UnaryOp(ast.Not(), operand):
                yes, no = self.narrowed_by(operand)
                return no, yes
            case ast.BoolOp(ast.And(), operands):
                return {name: types for each in operands for name, types in self.narrowed_by(each)[0].items()}, {}
        return {}, {}

    def _call(self, call: ast.Call) -> Typed:
        function = self.known(call.func)
        if call.keywords and [ast.unparse(each) for each in call.keywords] != ["mode='clip'"]:
            raise Untranslatable("keyword arguments are not known")
        match call.args:
            case [kind, source] if function is typing.cast:
                return self._cast(self.value(source), kind_of(ast.unparse(kind), self.function.__module__))
            case [owner, ast.Constant(str(name))] if function is externals.slot_of:
                return self.slot(self.value(owner), name)[0]
            case [ast.Subscript(text, index)] if function is ord:
                return self.call(texts.code_at, [self.value(text), self.value(index)])
            case [value, ast.Name("str")] if function is isinstance:
                return self.value(_is_text(value))
            case [ast.Name(name)] if function is type and name in self.locals:
                with self.assuming({}):
                    self.narrowing = {}
                    return self.call(objects.type_of, [self._local(name)])
        if function is UNKNOWN and isinstance(call.func, ast.Attribute):
            return self._call_method(self.value(call.func.value), call.func.attr, call.args)
        if function is UNKNOWN:
            raise Untranslatable("only a function with a fixed name can be called")
        arguments = self.values(call.args)
        if isinstance(layout := getattr(function, "__self__", None), Struct):
            return self.struct_method(layout, function.__name__, arguments)
        if isinstance(function, type) and issubclass(function, tuple):
            return self.convert(record_of(arguments), kind_of(function, function.__module__))
        return self.built_in(function, arguments) or self.call(function, arguments, lambda: self.value(call.func))

    def _call_method(self, owner: Typed, name: str, nodes: list[ast.expr]) -> Typed:
        arguments = self.values(nodes)
        if owner.kind is str or not isinstance(owner.kind, type):
            return self.method(owner, name, arguments)
        method = getattr(owner.kind, name, None)
        if isinstance(method, MemberDescriptorType):
            held = self._attribute(owner, name)
            if getattr(held.kind, "origin", None) is not Callable or held.kind.item not in (float, object) or arguments:
                raise Untranslatable("a function in a slot must take nothing, and give a float or any object")
            result = self.call(objects.call_for_float if held.kind.item is float else objects.call_for_object, [held])
            self.stop_if_failed(result.kind)
            return result
        if not inspect.isfunction(method):
            raise Untranslatable(f"{name} is not a method of {owner.kind}")
        if is_compilable(method) and any(getattr(each, name) is not method for each in _subclasses(owner.kind)):
            raise Untranslatable(f"a subclass of {owner.kind} has its own {name}")
        return self.call(method, [owner, *arguments], lambda: self.literal(name))

    def _cast(self, value: Typed, kind: Kind) -> Typed:
        """Reinterprets the same bits as another kind."""
        if types_of(kind) == types_of(value.kind):
            return Typed(kind, value.registers)
        if {kind, value.kind} != {int, float}:
            raise Untranslatable(f"{value.kind} cannot be seen as {kind}")
        return self.get(kind, f"bitcast {value} to {types_of(kind)[0]}")


def _is_text(value: ast.expr) -> ast.expr:
    """Rewrites `isinstance(value, str)` as `type(value) is str`. No value is of a subclass of `str`."""
    return ast.Compare(ast.Call(ast.Name("type"), [value], []), [ast.Is()], [ast.Name("str")])


def _subclasses(base: type) -> Iterator[type]:
    each: type
    for each in base.__subclasses__():
        yield each
        yield from _subclasses(each)
