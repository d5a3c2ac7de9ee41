"""Chooses the custom blocks that an optimised unit holds a copy of, in place of a call."""

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.interpreter.native.scripts.units import Units

# All three are in blocks.
LARGEST_WHOLE = 150
LARGEST_BUSY_PART = 60
MOST_IN_ALL = 300
DEEPEST = 3


def choose_inlined(body: list[ir.Statement], units: Units, calls: CallGraph) -> dict[ir.Procedure, list[ir.Statement]]:
    """Small ones that never loop, each with the body to copy. The nearest and then the smallest come first."""
    chosen: dict[ir.Procedure, list[ir.Statement]] = {}
    for _ in range(DEEPEST):
        bodies = {}
        for callee in _callees(body, chosen):
            if (
                callee not in bodies
                and not callee.part_of
                and calls.is_brief(callee)
                and units.size_of(callee.body) <= LARGEST_WHOLE
            ):
                bodies[callee] = units.busy_body_of(units.of(callee))
        for callee, its_body in sorted(bodies.items(), key=lambda pair: units.size_of(pair[1])):
            more = chosen | {callee: its_body}
            if units.size_of(its_body) <= LARGEST_BUSY_PART and _added_size(body, more, units) <= MOST_IN_ALL:
                chosen = more
    return chosen


def _callees(body: list[ir.Statement], inlined: dict[ir.Procedure, list[ir.Statement]]) -> list[ir.Procedure]:
    """Those that are still called."""
    statements = ir.walk([*body, *(statement for each in inlined.values() for statement in each)])
    return [each.procedure for each in statements if isinstance(each, ir.Call) and each.procedure not in inlined]


def _added_size(body: list[ir.Statement], inlined: dict[ir.Procedure, list[ir.Statement]], units: Units) -> int:
    size, pending = 0, [body]
    while pending and size <= MOST_IN_ALL:
        for statement in ir.walk(pending.pop()):
            if isinstance(statement, ir.Call) and statement.procedure in inlined:
                pending.append(inlined[statement.procedure])
                size += 4 + units.size_of(pending[-1])
    return size
