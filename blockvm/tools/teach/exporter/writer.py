"""The part of `Expressions` that `lists`, `strings` and `ranges` use, as a protocol that avoids an import cycle."""

from typing import Protocol

from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler import ir
from blockvm.tools.teach.exporter.code import Code, Precedence, called
from blockvm.tools.teach.exporter.facts import Inference, Kind
from blockvm.tools.teach.exporter.loops import whole_constant
from blockvm.tools.teach.exporter.uses import Uses


class Writer(Protocol):
    plain: bool
    uses: Uses
    facts: Inference
    in_range: dict[ir.Apply, int]

    def value(self, expression: ir.Expression) -> Code: ...

    def number(self, expression: ir.Expression, as_float: bool = False) -> Code: ...

    def text(self, expression: ir.Expression) -> Code: ...

    def imported(self, name: str, *arguments: Code) -> Code: ...


def index_of(writer: Writer, position: ir.Expression) -> str:
    """Scratch counts from 1, and Python from 0."""
    if isinstance(position, ir.Constant) and (number := whole_constant(position)) is not None:
        return str(number - 1)
    if not writer.facts.of(position).only(Kind.WHOLE):
        return f"{called('int', writer.number(position)).text} - 1"
    match position:
        case ir.Apply(behaviour=ir.Behaviour(function=operators.add), arguments=[left, right]):
            if whole_constant(right) == 1 or whole_constant(left) == 1:
                return writer.number(left if whole_constant(right) == 1 else right).text
            if isinstance(right, ir.Constant) and (ahead := whole_constant(right) or 0) > 1:
                return f"{writer.number(left).within(Precedence.SUM)} + {ahead - 1}"
        case ir.Apply(behaviour=ir.Behaviour(function=operators.subtract), arguments=[left, ir.Constant() as right]):
            if (number := whole_constant(right) or 0) > 0:
                return f"{writer.number(left).within(Precedence.SUM)} - {number + 1}"
    code = writer.value(position)
    return code.text.removesuffix(" + 1") if code.text.endswith(") + 1") else f"{code.within(Precedence.SUM)} - 1"
