"""Chooses the custom blocks to inline into an optimised unit."""

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.interpreter.native.scripts.units import Units

# In blocks: a callee's whole size, the size of its hot part, and the total added to one unit.
MAX_CALLEE_SIZE = 150
MAX_HOT_SIZE = 60
MAX_ADDED_SIZE = 300
MAX_DEPTH = 3


def choose_inlined(body: list[ir.Statement], units: Units, calls: CallGraph) -> dict[ir.Procedure, list[ir.Statement]]:
    """Small callees that never loop, each with the body to inline. The nearest and then the smallest come first."""
    chosen: dict[ir.Procedure, list[ir.Statement]] = {}
    for _ in range(MAX_DEPTH):
        bodies = {}
        for callee in _callees(body, chosen):
            if (
                callee not in bodies
                and not callee.part_of
                and calls.never_yields(callee)
                and units.size_of(callee.body) <= MAX_CALLEE_SIZE
            ):
                bodies[callee] = units.hot_body_of(units.of(callee))
        for callee, its_body in sorted(bodies.items(), key=lambda pair: units.size_of(pair[1])):
            more = chosen | {callee: its_body}
            if units.size_of(its_body) <= MAX_HOT_SIZE and _added_size(body, more, units) <= MAX_ADDED_SIZE:
                chosen = more
    return chosen


def _callees(body: list[ir.Statement], inlined: dict[ir.Procedure, list[ir.Statement]]) -> list[ir.Procedure]:
    """The procedures that are still called once these have been inlined."""
    statements = ir.walk([*body, *(statement for each in inlined.values() for statement in each)])
    return [each.procedure for each in statements if isinstance(each, ir.Call) and each.procedure not in inlined]


def _added_size(body: list[ir.Statement], inlined: dict[ir.Procedure, list[ir.Statement]], units: Units) -> int:
    size, pending = 0, [body]
    while pending and size <= MAX_ADDED_SIZE:
        for statement in ir.walk(pending.pop()):
            if isinstance(statement, ir.Call) and statement.procedure in inlined:
                pending.append(inlined[statement.procedure])
                size += 4 + units.size_of(pending[-1])
    return size
