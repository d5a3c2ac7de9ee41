"""Arithmetic, comparisons and truth, as Python has them."""

import ast
from functools import reduce
from types import NoneType

from blockvm.interpreter.native.assembly import ZERO
from blockvm.interpreter.native.library import externals, objects, texts
from blockvm.interpreter.native.translator.kinds import (
    Address,
    Array,
    Container,
    Record,
    Typed,
    Untranslatable,
    is_layout,
    is_pointer,
    typed,
)
from blockvm.interpreter.native.translator.values import NUMBERS, Values
from blockvm.interpreter.values import Value

FLOAT_OPERATORS = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
BIT_OPERATORS = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
INT_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.LShift: "shl",
    ast.RShift: "ashr",
    **BIT_OPERATORS,
}
FLOAT_TESTS = {ast.Eq: "oeq", ast.NotEq: "une", ast.Lt: "olt", ast.LtE: "ole", ast.Gt: "ogt", ast.GtE: "oge"}
INT_TESTS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}
OPPOSITES = {ast.NotIn: ast.In, ast.IsNot: ast.Is}


class Operators(Values):
    def arithmetic(self, left: Typed, operator: ast.operator, right: Typed) -> Typed:
        sign = type(operator)
        if isinstance(left.kind, Address) and sign is ast.Add:
            return self.element_address(left.only, left.kind.item, right)
        if left.kind in NUMBERS and right.kind in NUMBERS:
            if left.kind is right.kind is bool and sign in BIT_OPERATORS:
                return self.get(bool, f"{BIT_OPERATORS[sign]} {left}, {right.only}")
            if float not in (left.kind, right.kind) and sign is not ast.Div:
                return self._whole_arithmetic(self.convert(left, int), sign, self.convert(right, int))
            left, right = self.convert(left, float), self.convert(right, float)
            if sign in FLOAT_OPERATORS:
                return self.get(float, f"{FLOAT_OPERATORS[sign]} {left}, {right.only}")
            if sign is ast.FloorDiv and right == self.literal(1.0):
                return self.get(float, f"call double @llvm.floor.f64({left})")
        raise Untranslatable(f"{sign.__name__} is not known for {left.kind} and {right.kind}")

    def _whole_arithmetic(self, left: Typed, sign: type, right: Typed) -> Typed:
        if sign in INT_OPERATORS:
            return self.get(int, f"{INT_OPERATORS[sign]} {left}, {right.only}")
        if sign not in (ast.FloorDiv, ast.Mod):
            raise Untranslatable(f"{sign.__name__} is not known for whole numbers")
        # Python rounds a quotient down, where the processor rounds it towards zero.
        code, rest = self.code, self.code.assign(f"srem {left}, {right.only}")
        signs_differ = code.assign(f"icmp slt i64 {code.assign(f'xor {right}, {rest}')}, 0")
        is_off = code.assign(f"and i1 {signs_differ}, {code.assign(f'icmp ne i64 {rest}, 0')}")
        if sign is ast.Mod:
            return self.get(int, f"add i64 {rest}, {code.assign(f'select i1 {is_off}, {right}, i64 0')}")
        return self.get(
            int, f"sub i64 {code.assign(f'sdiv {left}, {right.only}')}, {code.assign(f'zext i1 {is_off} to i64')}"
        )

    def unary(self, operator: ast.unaryop, operand: Typed) -> Typed:
        match operator:
            case ast.USub() if operand.kind is float:
                return self.get(float, f"fneg {operand}")
            case ast.USub():
                return self.arithmetic(self.literal(0), ast.Sub(), self.convert(operand, int))
            case ast.Invert() if operand.kind is int:
                return self.get(int, f"xor {operand}, -1")
        raise Untranslatable(f"{type(operator).__name__} is not known for {operand.kind}")

    def opposite(self, truth: Typed) -> Typed:
        return self.get(bool, f"xor {truth}, true")

    def comparison(self, left: Typed, test: ast.cmpop, right: Typed) -> Typed:
        sign, kinds = type(test), (left.kind, right.kind)
        if sign in OPPOSITES or (sign is ast.NotEq and str in kinds):
            return self.opposite(self.comparison(left, OPPOSITES.get(sign, ast.Eq)(), right))
        if sign is ast.In:
            return self._membership(left, right)
        if sign is ast.Is and all(is_pointer(kind) or kind is bool for kind in kinds):
            return self.get(bool, f"icmp eq {self.convert(left, object)}, {self.convert(right, object).only}")
        if sign is ast.Eq and kinds == (str, str):
            return self.call(texts.equal, [left, right])
        if sign is ast.Eq and kinds == (Value, str):
            return self.call(texts.value_equals, [left, right])
        if sign in INT_TESTS and left.kind in NUMBERS and right.kind in NUMBERS:
            if float in kinds:
                return self.get(
                    bool, f"fcmp {FLOAT_TESTS[sign]} {self.convert(left, float)}, {self.convert(right, float).only}"
                )
            return self.get(bool, f"icmp {INT_TESTS[sign]} {self.convert(left, int)}, {self.convert(right, int).only}")
        raise Untranslatable(f"{sign.__name__} is not known for {left.kind} and {right.kind}")

    def _membership(self, item: Typed, items: Typed) -> Typed:
        if isinstance(items.kind, Record):
            tests = [self.comparison(item, ast.Eq(), each) for each in items.parts()]
            return reduce(lambda left, right: self.arithmetic(left, ast.BitOr(), right), tests)
        if item.kind is items.kind is str:
            return self.call(texts.contains, [items, item])
        if item.kind is str and isinstance(items.kind, Container) and items.kind.origin in (set, frozenset, dict):
            return self.call(objects.contains, [items, item])
        raise Untranslatable(f"a search for {item.kind} in {items.kind} is not known")

    def truth(self, value: Typed) -> Typed:
        kind = value.kind
        if kind in NUMBERS:
            zero = typed(float, ZERO) if kind is float else self.literal(0)
            return value if kind is bool else self.comparison(value, ast.NotEq(), zero)
        has_length = kind is str or isinstance(kind, Container)
        is_plain = isinstance(kind, type) and not (
            hasattr(kind, "__len__") or hasattr(kind, "__bool__") or is_layout(kind)
        )
        if not (has_length or kind is NoneType or (is_plain and kind is not object)):
            raise Untranslatable(f"the truth of {kind} is not known")
        exists = self.comparison(value, ast.IsNot(), self.literal(None))
        if not has_length:
            return exists
        return typed(
            bool,
            *self.code.choose(["i1"], exists.only, lambda: self.truth(self.length(value)).registers, lambda: ["false"]),
        )

    def length(self, items: Typed) -> Typed:
        if isinstance(items.kind, Record | Array):
            return (
                self.literal(len(items.kind.fields))
                if isinstance(items.kind, Record)
                else typed(int, items.registers[2])
            )
        if items.kind is str or isinstance(items.kind, Container):
            is_sized = getattr(items.kind, "origin", list) is list
            return self.call(objects.size_of if is_sized else externals.PyObject_Size, [items])
        raise Untranslatable(f"{items.kind} has no length")

    def select(self, condition: Typed, first: Typed, second: Typed) -> Typed:
        kind = self.common_kind(first.kind, second.kind)
        return self.get(
            kind, f"select {self.truth(condition)}, {self.convert(first, kind)}, {self.convert(second, kind)}"
        )
