"""IR nodes for the forms of the .blk language, which the compiler only sees desugared."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import Value
from blockvm.model import Block


@dataclass(eq=False, slots=True)
class Local(ir.Variable):
    """A variable of one call, which no other call or script can see or change."""


@dataclass(eq=False, slots=True)
class NamedConstant(ir.Parameter):
    """It is a `Parameter` because, as with one, a single Python value must suit all its uses."""

    constant: ir.Constant = field(kw_only=True)
    source: Block = field(kw_only=True)


@dataclass(eq=False, slots=True)
class For(ir.ForEach):
    """`limit` applies `counting`, `letters` or `item_of`, and stands for each value of the loop's variable."""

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
    return expression.constant if isinstance(expression, NamedConstant) else expression


def jumps_in(body: list[ir.Statement]) -> Iterator[Jump]:
    """The jumps that belong to the loop with this body, and not to a nested one."""
    pending = list(body)
    for statement in pending:
        if isinstance(statement, Jump):
            yield statement
        elif isinstance(statement, ir.If):
            pending += (*statement.then, *statement.otherwise)
