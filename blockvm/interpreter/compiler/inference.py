"""Finds the kinds of value that each variable and parameter can ever hold.

The answer holds at every moment, in every thread, so it is still true after any loop, call or pause.
"""

from collections import defaultdict

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import to_value

Holder = ir.Variable | ir.Parameter


def infer_types(targets: list[ir.Target]) -> None:
    flows: dict[ir.Expression, list[Holder]] = defaultdict(list)
    for target in targets:
        for name, variable in target.variables.items():
            # A slider or `for each` can put a number in any variable.
            variable.type |= ir.Type.NUMBER | ir.Type.of(to_value(target.source.variables[name]))
        for procedure in target.all_procedures():
            for statement in ir.walk(procedure.body):
                if isinstance(statement, ir.Assign):
                    flows[statement.value].append(statement.variable)
                elif isinstance(statement, ir.Call):
                    for argument, parameter in zip(statement.arguments, statement.procedure.parameters, strict=True):
                        flows[argument].append(parameter)
    pending = list(flows)
    while pending:
        source = pending.pop()
        for holder in flows.get(source, ()):
            if source.type not in holder.type:
                holder.type |= source.type
                pending.append(holder)


def open_variables(targets: list[ir.Target]) -> None:
    """Allows for a program outside the project that may put anything in any variable."""
    for target in targets:
        for variable in target.variables.values():
            variable.type = ir.Type.ANY
    infer_types(targets)
