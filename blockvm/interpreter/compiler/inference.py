"""Type inference: finds the types that each variable and parameter can ever hold.

It is flow-insensitive, so the result holds in every thread and after any loop, call or pause. The exporter to Python
uses the same solver with finer types.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import to_value

Holder = ir.Variable | ir.Parameter | ir.List
Flow = tuple[ir.Expression, Holder]
"""An expression, and the variable, parameter or list that receives its value."""


def flows_in(targets: list[ir.Target]) -> list[Flow]:
    """The flows of every assignment and every argument of a call."""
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
    """Propagates types along the flows until it reaches a fixed point.

    `inputs` gives the holders on which an expression's type depends. `absorb` widens a flow's holder by the type of its
    expression, and returns whether that changed it.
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


def widen_variable_types(targets: list[ir.Target]) -> None:
    """Lets every variable hold any type, because a program outside the project may set it."""
    for target in targets:
        for variable in target.variables.values():
            variable.type = ir.Type.ANY
    infer_types(targets)
