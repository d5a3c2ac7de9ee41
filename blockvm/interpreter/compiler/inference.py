"""Finds the kinds of value that each variable and parameter can ever hold.

The answer holds at every moment, in every thread, so it is still true after any loop, call or pause. The exporter to
Python solves the same flows, for finer kinds of value.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import to_value

Holder = ir.Variable | ir.Parameter | ir.List
Flow = tuple[ir.Expression, Holder]
"""A value, and where it is put."""


def flows_in(targets: list[ir.Target]) -> list[Flow]:
    """Into variables and parameters."""
    flows: list[Flow] = []
    for procedure in (each for target in targets for each in target.all_procedures()):
        for statement in ir.walk(procedure.body):
            if isinstance(statement, ir.Assign):
                flows.append((statement.value, statement.variable))
            elif isinstance(statement, ir.Call):
                flows += zip(statement.arguments, statement.procedure.parameters, strict=True)
    return flows


def solve(
    flows: list[Flow], inputs: Callable[[ir.Expression], Iterable[object]], absorb: Callable[[Flow], bool]
) -> None:
    """Follows the flows until nothing changes.

    `inputs` gives the holders on which a value's kinds depend. `absorb` adds those kinds to its holder's, and tells
    whether any was new.
    """
    readers: dict[object, dict[Flow, None]] = defaultdict(dict)
    for flow in flows:
        for holder in inputs(flow[0]):
            readers[holder][flow] = None
    pending = dict.fromkeys(flows)
    while pending:
        batch, pending = pending, {}
        for changed in dict.fromkeys(flow[1] for flow in batch if absorb(flow)):
            pending |= readers[changed]


def infer_types(targets: list[ir.Target]) -> None:
    for target in targets:
        for name, variable in target.variables.items():
            # A slider or `for each` can put a number in any variable.
            variable.type |= ir.Type.NUMBER | ir.Type.of(to_value(target.source.variables[name]))
    reporters = (each for target in targets for each in target.procedures.values() if each.result is not ir.RETURNED)
    statements = (statement for reporter in reporters for statement in ir.walk(reporter.body))
    returned: list[Flow] = [
        (each.value, each.result) for each in statements if isinstance(each, ir.Return) and each.value
    ]
    solve(flows_in(targets) + returned, _holders_in, _absorb_type)


def _holders_in(value: ir.Expression) -> list[object]:
    return [value.call.procedure.result] if isinstance(value, ir.Result) else [value] * isinstance(value, Holder)


def _absorb_type(flow: Flow) -> bool:
    value, holder = flow
    if is_new := value.type not in holder.type:
        holder.type |= value.type
    return is_new


def open_variables(targets: list[ir.Target]) -> None:
    """Allows for a program outside the project that may put anything in any variable."""
    for target in targets:
        for variable in target.variables.values():
            variable.type = ir.Type.ANY
    infer_types(targets)
