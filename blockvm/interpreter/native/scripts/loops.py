"""Plans what an optimised loop keeps in registers, and whether it is unrolled."""

from collections.abc import Container, Iterator, Mapping
from math import inf
from typing import NamedTuple

from blockvm.arithmetic import round_half_up
from blockvm.compilable import is_compilable
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.python_expressions import SEARCHES
from blockvm.interpreter.compiler.support import WEIGHTS
from blockvm.interpreter.values import to_number

MAX_UNROLLED = 200
"""In blocks."""
MAX_IN_REGISTERS = 20
"""With more variables than this, a loop would run out of registers, and only compile more slowly."""
MAX_LISTS_IN_REGISTERS = 6
MAX_STEP = 1 << 20
RESIZING = (data.add_to, data.delete_of, data.delete_all_of, data.insert_at)
INDEXING = (data.item_of, data.replace_item)

Inlined = Mapping[ir.Procedure, list[ir.Statement]]


class Plan(NamedTuple):
    """What one loop keeps in registers."""

    variables: list[ir.Variable]
    assigned: list[ir.Variable]
    counters: list[ir.Variable]
    """Induction variables, which are kept as integers too, to index a list or divide without a conversion."""
    lists: list[ir.List]
    """Lists that the loop never resizes, so that their lengths and addresses are loaded once."""
    is_constant_time: bool
    """Every block takes constant time, so the loop can count its fuel in a register."""


def walk(body: list[ir.Statement], inlined: Inlined, depth: int = 0) -> Iterator[tuple[ir.Statement, int]]:
    """Each statement, those of inlined blocks too, with the number of loops that enclose it."""
    for statement in body:
        yield statement, depth
        inlined_body = inlined.get(statement.procedure, []) if isinstance(statement, ir.Call) else []
        yield from walk(ir.inside(statement) + inlined_body, inlined, depth + isinstance(statement, ir.Loop))


def makes_calls(body: list[ir.Statement], inlined: Inlined) -> bool:
    return any(isinstance(each, ir.Call) and each.procedure not in inlined for each, _ in walk(body, inlined))


def plan_for(loop: ir.Loop, inlined: Inlined) -> Plan | None:
    """None if the loop must leave its variables in memory."""
    if makes_calls([loop], inlined):
        return None
    statements = list(walk([loop], inlined))
    parts = [part for statement, _ in statements for part in ir.expressions_of(statement)]
    blocks = [part for part in parts if isinstance(part, ir.Apply)]
    assigned = [each.variable for each, _ in statements if isinstance(each, ir.Assign | ir.ForEach)]
    assigned += [each.result for each, _ in statements if isinstance(each, ir.Return) and each.value]
    variables = [
        each for each in dict.fromkeys([*parts, *assigned]) if isinstance(each, ir.Variable) and not each.is_extended
    ]
    if len(variables) > MAX_IN_REGISTERS:
        return None
    indexing = [block for block in blocks if block.behaviour.function in INDEXING]
    resized = [each for block in blocks if block.behaviour.function in RESIZING for each in block.arguments]
    lists = [
        each
        for each in dict.fromkeys(block.arguments[1] for block in indexing)
        if isinstance(each, ir.List) and each not in resized
    ]
    counters = _counters(statements, variables, [block.arguments[0] for block in indexing])
    return Plan(
        variables,
        [*dict.fromkeys(assigned)],
        counters,
        lists[:MAX_LISTS_IN_REGISTERS],
        all(map(_is_constant_time, blocks)),
    )


def _is_constant_time(block: ir.Apply) -> bool:
    function = block.behaviour.function
    return is_compilable(function) and function not in WEIGHTS and function not in SEARCHES


def _counters(
    statements: list[tuple[ir.Statement, int]], variables: list[ir.Variable], indexes: list[ir.Expression]
) -> list[ir.Variable]:
    """The variables that are worth keeping as integers.

    An assignment that is not `stays_whole` needs a conversion, so it must be in a loop further out than those that are.
    """
    assignments = [(each, depth) for each, depth in statements if isinstance(each, ir.Assign | ir.ForEach)]
    counters = set(variables)
    while True:
        cheap, costly = dict.fromkeys(variables, 0), dict.fromkeys(variables, -1)
        for each, depth in assignments:
            is_cheap = isinstance(each, ir.ForEach) or stays_whole(each.value, counters)
            if each.variable in counters:
                depths = cheap if is_cheap else costly
                depths[each.variable] = max(depths[each.variable], depth)
        if not (rejected := {each for each in counters if costly[each] >= cheap[each]}):
            break
        counters -= rejected
    wanted = {each for index in indexes for each in (terms_of(index, counters) or ((), 0))[0]}
    values = [each for each, _ in assignments if isinstance(each, ir.Assign) and each.variable in counters]
    wanted |= {each.variable for each in values if remainder_of(each.value, counters)}
    for _ in values:
        sources = (
            ir.expressions_of(each) for each in values if each.variable in wanted and stays_whole(each.value, counters)
        )
        wanted |= {part for parts in sources for part in parts if isinstance(part, ir.Variable)}
    return [each for each in variables if each in wanted]


def stays_whole(value: ir.Expression, counters: Container[ir.Variable]) -> bool:
    terms = terms_of(value, counters)
    return (terms is not None and len(terms[0]) <= 1) or remainder_of(value, counters) is not None


def terms_of(
    expression: ir.Expression, counters: Container[ir.Variable], depth: int = 0
) -> tuple[list[ir.Variable], int] | None:
    """The counters and the constant, if the expression is a sum of at most two counters and a small whole number."""
    match expression:
        case ir.Constant(float(number)) if abs(number) <= MAX_STEP and number.is_integer():
            return [], int(number)
        case ir.Variable() if expression in counters:
            return [expression], 0
        case ir.Apply(ir.Behaviour(operators.add | operators.subtract as sign), sides) if depth < 3:
            left, right = (terms_of(side, counters, depth + 1) for side in sides)
            if left and right and sign is operators.add and len(left[0] + right[0]) <= 2:
                return left[0] + right[0], left[1] + right[1]
            if left and right and sign is operators.subtract and not right[0]:
                return left[0], left[1] - right[1]
    return None


def remainder_of(expression: ir.Expression, counters: Container[ir.Variable]) -> tuple[ir.Variable, ir.Variable] | None:
    match expression:
        case ir.Apply(ir.Behaviour(operators.mod), [ir.Variable() as dividend, ir.Variable() as divisor]):
            return (dividend, divisor) if dividend in counters and divisor in counters else None
    return None


def iterations_to_unroll(loop: ir.Loop) -> int | None:
    return int(_iterations(loop)) if _unrolled_size([loop]) <= MAX_UNROLLED else None


def _iterations(loop: ir.Loop) -> float:
    if isinstance(loop, ir.Repeat) and isinstance(loop.times, ir.Constant):
        return max(round_half_up(to_number(loop.times.value)), 0.0)
    return inf


def _unrolled_size(body: list[ir.Statement]) -> float:
    size = 1.0
    for statement in body:
        size += ir.own_size(statement)
        if isinstance(statement, ir.Call) or statement.calls:
            return inf
        if isinstance(statement, ir.If):
            size += _unrolled_size(statement.then + statement.otherwise)
        elif isinstance(statement, ir.Loop):
            size += max(_iterations(statement), 1) * _unrolled_size(statement.body)
    return size
