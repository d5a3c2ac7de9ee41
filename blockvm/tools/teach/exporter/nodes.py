"""The forms of the .blk language, which the compiler's intermediate form has only as Scratch's blocks."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import Value
from blockvm.model import Block


@dataclass(eq=False, slots=True)
class Local(ir.Variable):
    """It belongs to one call, so no other call or script can see or change it."""


@dataclass(eq=False, slots=True)
class Named(ir.Parameter):
    """A constant. One Python value must serve all its uses, as an argument serves those of a parameter."""

    constant: ir.Constant = field(kw_only=True)
    source: Block = field(kw_only=True)


@dataclass(eq=False, slots=True)
class For(ir.ForEach):
    """Its `limit` is `counting`, `letters` or a list's `item_of`, and stands for each value of its variable."""

    limit: ir.Apply


@dataclass(eq=False, slots=True)
class Jump(ir.Statement):
    word: str
    """`break` or `continue`."""


ANY_POSITION = ir.Parameter("position")


def counting(start: float, end: float, step: float) -> float:
    raise NotImplementedError


def letters(text: str) -> str:
    raise NotImplementedError


def minimum(left: Value, right: Value) -> Value:
    return right if operators.less_than(right, left) else left


def maximum(left: Value, right: Value) -> Value:
    return right if operators.greater_than(right, left) else left


def constant_in(expression: ir.Expression) -> ir.Expression:
    return expression.constant if isinstance(expression, Named) else expression


def jumps_in(body: list[ir.Statement]) -> Iterator[Jump]:
    """Those that belong to the loop round it."""
    pending = list(body)
    for statement in pending:
        if isinstance(statement, Jump):
            yield statement
        elif isinstance(statement, ir.If):
            pending += (*statement.then, *statement.otherwise)
