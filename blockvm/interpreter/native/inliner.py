"""Compiles the functions marked `@inlined` from their Python source, so that each rule is written once.

They may use floats, small ints, booleans and tuples of floats; `if`, assignments and `return`; arithmetic, comparisons
and the functions named below; the annotated slots of objects; `in` a set and `==` on text; and a `Struct` of doubles to
pack into an array. A call of a function that is not marked is made in Python, and may give a boolean. One of a function
that a slot holds takes nothing, and gives a float.
"""

import ast
import builtins
import inspect
import math
import textwrap
from array import array
from collections.abc import Callable
from struct import Struct
from types import MemberDescriptorType, NoneType
from typing import Any, NamedTuple, get_args, get_origin

from blockvm import arithmetic
from blockvm.interpreter.native.assembly import NAN, PAIR, Function, Pair, double
from blockvm.interpreter.native.layout import slot_offset
from blockvm.interpreter.native.library import Library
from blockvm.interpreter.native.memory import Memory
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Color, MaybeNaN

ROUTINES: dict[object, str] = {
    abs: "llvm.fabs.f64",
    math.copysign: "llvm.copysign.f64",
    math.sqrt: "llvm.sqrt.f64",
    math.fmod: "exact_remainder",
    # These only give Python what the processor does by itself.
    arithmetic.remainder: "exact_remainder",
    arithmetic.floor: "llvm.floor.f64",
    arithmetic.ceiling: "llvm.ceil.f64",
    **{
        getattr(math, name): name
        for name in ("acos", "asin", "atan", "atan2", "cos", "exp", "log", "pow", "sin", "tan")
    },
}
FLOAT_OPERATORS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
INT_OPERATORS = {
    ast.Mult: "mul",
    ast.Add: "add",
    ast.Sub: "sub",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
FLOAT_TESTS = {ast.Eq: "oeq", ast.NotEq: "une", ast.Lt: "olt", ast.LtE: "ole", ast.Gt: "ogt", ast.GtE: "oge"}
INT_TESTS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}


class Typed(NamedTuple):
    register: str
    kind: Any
    """A Python type, or None."""

    def __str__(self) -> str:
        return f"{llvm_type(self.kind)} {self.register}"


def llvm_type(kind: Any) -> str:
    if get_origin(kind) is tuple:
        return f"[{len(get_args(kind))} x double]"
    return {float: "double", int: "i64", bool: "i1", None: "void"}.get(kind, "ptr")


def _kind_of(annotation: Any) -> Any:
    """Some annotations are only text."""
    named = {
        "float": float,
        "int": int,
        "bool": bool,
        "None": None,
        "array[float]": array,
        "Runtime": Runtime,
        MaybeNaN: float,
        Color: float,
    }
    return named.get(annotation, annotation)


class Inliner:
    def __init__(self, library: Library, memory: Memory) -> None:
        self.library = library
        self.memory = memory

    def call(self, code: Function, function: Callable[..., Any], arguments: list[Typed]) -> Typed:
        """Writes a call of a marked function, and the function too if this is the first."""
        if function in ROUTINES:
            return Typed(code.get(f"call double @{ROUTINES[function]}({', '.join(map(str, arguments))})"), float)
        annotations = inspect.get_annotations(function)
        result = _kind_of(annotations["return"])
        names = function.__code__.co_varnames[: len(arguments)]
        arguments = [
            _convert(code, argument, float) if _kind_of(annotations.get(name)) is float else argument
            for name, argument in zip(names, arguments, strict=True)
        ]
        # Objects of two classes keep a slot of one name in different places.
        classes = "".join(f".{argument.kind.__name__}" for argument in arguments)
        name = f"inlined.{function.__module__}.{function.__qualname__}{classes}"
        if name not in self.library:
            kinds = {name: argument.kind for name, argument in zip(names, arguments, strict=True)}
            self.library.add(_Translation(self, function, name, kinds, result).text())
        call = f"call {llvm_type(result)} @{name}({', '.join(map(str, arguments))})"
        return Typed(code.get(call) if result else code.do(call) or "", result)  # type: ignore[func-returns-value]


def _convert(code: Function, value: Typed, kind: Any) -> Typed:
    if value.kind is int and kind is float:
        return Typed(code.get(f"sitofp {value} to double"), float)
    if value.kind is float and kind is int:
        return Typed(code.whole(value.register), int)
    assert value.kind == kind, f"{value.kind} cannot stand for {kind}"
    return value


class _Translation:
    def __init__(
        self, inliner: Inliner, function: Callable[..., Any], name: str, parameters: dict[str, Any], result: Any
    ) -> None:
        self.inliner, self.function, self.result = inliner, function, result
        self.address = inliner.memory.address
        listed = ", ".join(f"{llvm_type(kind)} %{name}" for name, kind in parameters.items())
        # Commands are long, and are used all over a script. Copying them would slow compiling more than it gains.
        copied = result is not None or Sprite not in parameters.values()
        self.code = Function(f"{llvm_type(result)} @{name}({listed})" + " alwaysinline" * copied)
        self.locals: dict[str, Typed] = {}
        for parameter, kind in parameters.items():
            self.assign(ast.Name(parameter), Typed(f"%{parameter}", kind))

    def text(self) -> str:
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body
        assert isinstance(definition, ast.FunctionDef)
        self.body(definition.body)
        self.code.do("unreachable" if self.result else "ret void")
        return self.code.text()

    def body(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.Expr(ast.Constant()):
                    pass
                case ast.Expr(call):
                    self.value(call)
                case ast.Assign([ast.Tuple(targets)], source):
                    for target, value in zip(targets, self.values(source), strict=True):
                        self.assign(target, value)
                case ast.Assign([target], source):
                    self.assign(target, self.value(source))
                case ast.AugAssign(target, operator, source):
                    self.assign(target, self.arithmetic(self.value(target), operator, self.value(source)))
                case ast.If():
                    self.branch(statement)
                case ast.Return(source):
                    self.code.finish(
                        f"ret {_convert(self.code, self.value(source), self.result) if source else 'void'}"
                    )
                case _:
                    raise NotImplementedError(ast.unparse(statement))

    def branch(self, branch: ast.If) -> None:
        self.code.branch(
            self.value(branch.test).register, lambda: self.body(branch.body), lambda: self.body(branch.orelse)
        )

    def assign(self, target: ast.expr, value: Typed) -> None:
        code = self.code
        match target:
            case ast.Name(name):
                if name not in self.locals:
                    self.locals[name] = Typed(code.local(llvm_type(value.kind)), value.kind)
                code.do(f"store {_convert(code, value, self.locals[name].kind)}, ptr {self.locals[name].register}")
            case ast.Attribute() if value.kind in (bool, NoneType):
                code.do(f"call void @store_object(ptr {self.slot(target).register}, ptr {self.boxed(value).object})")
            case ast.Attribute():
                code.do(f"call void @store(ptr {self.slot(target).register}, {_convert(code, value, float)}, ptr null)")

    def slot(self, attribute: ast.Attribute) -> Typed:
        """Where it is, and the type of what it holds."""
        owner = self.value(attribute.value)
        declarer = next(base for base in owner.kind.__mro__ if attribute.attr in inspect.get_annotations(base))
        kind = _kind_of(inspect.get_annotations(declarer)[attribute.attr])
        if isinstance(kind, str):
            kind = getattr(inspect.getmodule(declarer), kind)
        return Typed(self.code.offset(owner.register, slot_offset(owner.kind, attribute.attr)), kind)

    def values(self, node: ast.expr) -> list[Typed]:
        if isinstance(node, ast.Tuple):
            return [self.value(element) for element in node.elts]
        whole = self.value(node)
        return [
            Typed(self.code.get(f"extractvalue {whole}, {index}"), float) for index in range(len(get_args(whole.kind)))
        ]

    def value(self, node: ast.expr) -> Typed:
        code = self.code
        match node:
            case ast.Name(name) if name in self.locals:
                place, kind = self.locals[name]
                return Typed(code.get(f"load {llvm_type(kind)}, ptr {place}"), kind)
            case ast.Constant(None | str() as constant):
                return Typed(self.address(constant), type(constant))
            case ast.Name() | ast.Constant():
                known = self.known(node)
                return Typed(double(known) if type(known) is float else str(known).lower(), type(known))
            case ast.Attribute():
                return self.load(self.slot(node))
            case ast.BinOp(left, operator, right):
                return self.arithmetic(self.value(left), operator, self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return Typed(code.get(f"xor {self.value(operand)}, true"), bool)
            case ast.UnaryOp(ast.USub(), operand):
                return Typed(code.get(f"fneg {_convert(code, self.value(operand), float)}"), float)
            case ast.Compare(left, [test], [right]):
                return self.comparison(self.value(left), test, self.value(right))
            case ast.Compare(left, [test, *tests], [middle, *rest]):
                return self.conditional(
                    ast.Compare(left, [test], [middle]), ast.Compare(middle, tests, rest), ast.Constant(False)
                )
            case ast.BoolOp(operator, [first, *rest]):
                others = ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0]
                if isinstance(operator, ast.And):
                    return self.conditional(first, others, ast.Constant(False))
                return self.conditional(first, ast.Constant(True), others)
            case ast.IfExp(test, then, otherwise):
                return self.conditional(test, then, otherwise)
            case ast.Tuple():
                whole = Typed("poison", self.result)
                for index, element in enumerate(self.values(node)):
                    whole = Typed(code.get(f"insertvalue {whole}, {element}, {index}"), self.result)
                return whole
            case ast.Call():
                return self.call(node)
        raise NotImplementedError(ast.unparse(node))

    def known(self, node: ast.expr) -> Any:
        """What a constant, or a name outside the function, stands for."""
        if isinstance(node, ast.Attribute):
            return getattr(self.known(node.value), node.attr)
        if isinstance(node, ast.Name):
            return self.function.__globals__.get(node.id, getattr(builtins, node.id, None))
        return ast.literal_eval(node)

    def load(self, slot: Typed) -> Typed:
        if slot.kind in (float, int):
            return _convert(
                self.code, Typed(self.code.get(f"call double @load_float(ptr {slot.register})"), float), slot.kind
            )
        held = self.code.get(f"load ptr, ptr {slot.register}")
        return Typed(
            self.code.get(f"icmp eq ptr {held}, {self.address(True)}") if slot.kind is bool else held, slot.kind
        )

    def arithmetic(self, left: Typed, operator: ast.operator, right: Typed) -> Typed:
        if left.kind is right.kind is int and not isinstance(operator, ast.Div):
            return Typed(self.code.get(f"{INT_OPERATORS[type(operator)]} {left}, {right.register}"), int)
        left, right = _convert(self.code, left, float), _convert(self.code, right, float)
        return Typed(self.code.get(f"{FLOAT_OPERATORS[type(operator)]} {left}, {right.register}"), float)

    def comparison(self, left: Typed, test: ast.cmpop, right: Typed) -> Typed:
        if isinstance(test, ast.In):
            found = self.code.get(f"call i32 @PySet_Contains({right}, {left})")
            return Typed(self.code.get(f"icmp eq i32 {found}, 1"), bool)
        if left.kind is str:
            assert isinstance(test, ast.Eq)
            order = self.code.get(f"call i32 @PyUnicode_Compare({left}, {right})")
            return Typed(self.code.get(f"icmp eq i32 {order}, 0"), bool)
        if float not in (left.kind, right.kind):
            return Typed(self.code.get(f"icmp {INT_TESTS[type(test)]} {left}, {right.register}"), bool)
        left, right = _convert(self.code, left, float), _convert(self.code, right, float)
        return Typed(self.code.get(f"fcmp {FLOAT_TESTS[type(test)]} {left}, {right.register}"), bool)

    def conditional(self, test: ast.expr, then: ast.expr, otherwise: ast.expr) -> Typed:
        result = ast.Name(self.code.label())
        self.branch(ast.If(test, [ast.Assign([result], then)], [ast.Assign([result], otherwise)]))
        return self.value(result)

    def call(self, call: ast.Call) -> Typed:
        code, arguments = self.code, [self.value(argument) for argument in call.args]
        if isinstance(call.func, ast.Attribute) and self.known_root(call.func) is None:
            arguments.insert(0, self.value(call.func.value))
            function = getattr(arguments[0].kind, call.func.attr)
            if isinstance(function, MemberDescriptorType):
                held = self.value(call.func).register
                return Typed(code.unpack(f"call {PAIR} @call_with_objects(ptr {held}, ptr null, i64 0)").number, float)
        else:
            function = self.known(call.func)
        if getattr(function, "inlined", False) or function in ROUTINES:
            return self.inliner.call(code, function, arguments)
        if function in (int, math.trunc, float):
            return _convert(code, arguments[0], float if function is float else int)
        if isinstance(getattr(function, "__self__", None), Struct):
            numbers, offset, *packed = arguments
            fits = code.get(f"call i1 @has_room({numbers}, {offset}, i64 {len(packed)})")
            code.branch(fits, lambda: self.pack_into(numbers, offset, packed), lambda: None, likely=True)
            return Typed("", None)
        if function is math.isfinite:
            size = code.get(f"call double @llvm.fabs.f64({arguments[0]})")
            return self.comparison(Typed(size, float), ast.Lt(), Typed(double(math.inf), float))
        if function in (min, max):
            first, second = (_convert(code, argument, float) for argument in arguments)
            better = self.comparison(second, ast.Lt() if function is min else ast.Gt(), first)
            return Typed(code.get(f"select {better}, {second}, {first}"), first.kind)
        values = code.arguments_for_python([self.boxed(argument) for argument in arguments])
        result = code.unpack(f"call {PAIR} @call_python(ptr {self.address(function)}, {values}) cold")
        return Typed(code.get(f"icmp eq ptr {result.object}, {self.address(True)}"), bool)

    def pack_into(self, numbers: Typed, offset: Typed, packed: list[Typed]) -> None:
        start = self.code.get(
            f"getelementptr i8, ptr {self.code.get(f'call ptr @place_in({numbers}, i64 0)')}, {offset}"
        )
        for index, number in enumerate(packed):
            self.code.do(f"store {number}, ptr {self.code.offset(start, 8 * index)}")

    def known_root(self, attribute: ast.Attribute) -> object:
        owner = attribute.value
        return self.known(owner) if isinstance(owner, ast.Name) and owner.id not in self.locals else None

    def boxed(self, value: Typed) -> Pair:
        if value.kind is bool:
            return Pair(NAN, self.code.get(f"select {value}, ptr {self.address(True)}, ptr {self.address(False)}"))
        return Pair(value.register) if value.kind is float else Pair(NAN, value.register)
