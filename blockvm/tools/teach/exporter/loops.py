"""Recognises counted loops: a variable is set just before a `repeat`, and incremented in each iteration."""

from collections.abc import Iterator
from dataclasses import dataclass

from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import number_or_nan
from blockvm.tools.teach.exporter.effects import Effects
from blockvm.tools.teach.exporter.nodes import constant_in, jumps_in
from blockvm.tools.teach.exporter.traversal import stacks_in


@dataclass(eq=False)
class CountedLoop:
    loop: ir.Repeat
    start: ir.Assign
    step: ir.Assign
    """The first or the last statement of the loop."""
    first: int
    """The counter's value in the first iteration."""
    items: ir.List | None = None
    """The list whose positions it counts through, if there is one and the loop leaves it unchanged."""

    @property
    def counter(self) -> ir.Variable:
        return self.start.variable

    @property
    def rest(self) -> list[ir.Statement]:
        return [statement for statement in self.loop.body if statement is not self.step]

    def readings(self) -> list[ir.Apply]:
        """The reads of the list's item at the counter."""
        return [
            each
            for each in ir.expressions_in(self.rest)
            if isinstance(each, ir.Apply)
            and each.behaviour.function is data.item_of
            and each.arguments == [self.counter, self.items]
        ]


def whole_constant(expression: ir.Expression) -> int | None:
    if not isinstance(expression := constant_in(expression), ir.Constant):
        return None
    number = number_or_nan(expression.value)
    return int(number) if number.is_integer() and abs(number) < 2**31 else None


def list_measured_by(expression: ir.Expression) -> ir.List | None:
    match expression:
        case ir.Apply(behaviour=ir.Behaviour(function=data.length_of_list), arguments=[ir.List() as items]):
            return items
    return None


def counted_loops(effects: Effects, plain: bool) -> dict[ir.Statement, CountedLoop]:
    """A plain export assumes that no other script changes the counter or the list meanwhile."""
    found: dict[ir.Statement, CountedLoop] = {}
    for procedure in effects.procedures:
        for counted in (each for stack in stacks_in(procedure.body) for each in _candidates(stack)):
            items = list_measured_by(counted.loop.times)
            changed = effects.changes(counted.rest)
            if not plain:
                changed |= effects.changed_by_others(filter(None, (counted.counter, items)), counted.loop, procedure)
            if counted.counter not in changed:
                counted.items = items if counted.first == 1 and items not in changed else None
                found[counted.loop] = counted
    return found


def _candidates(stack: list[ir.Statement]) -> Iterator[CountedLoop]:
    """Other assignments may stand between the counter's and the loop."""
    starts: dict[ir.Variable, ir.Assign] = {}
    for statement in stack:
        if statement.calls:
            starts = {}
        if isinstance(statement, ir.Repeat) and statement.body and not any(jumps_in(statement.body)):
            for step, steps_first in ((statement.body[-1], False), (statement.body[0], True)):
                if isinstance(step, ir.Assign) and _adds_one(step) and (start := starts.get(step.variable)):
                    first = (whole_constant(start.value) or 0) + steps_first
                    if step.variable not in ir.expressions_of(statement):
                        yield CountedLoop(statement, start, step, first)
                    break
        for read in ir.expressions_of(statement):
            if isinstance(read, ir.Variable):
                starts.pop(read, None)
        if not isinstance(statement, ir.Assign):
            starts = {}
        elif whole_constant(statement.value) is None:
            starts.pop(statement.variable, None)
        else:
            starts[statement.variable] = statement


def _adds_one(step: ir.Assign) -> bool:
    match step.value:
        case ir.Apply(behaviour=ir.Behaviour(function=operators.add), arguments=[left, right]):
            return left is step.variable and whole_constant(right) == 1
    return False
