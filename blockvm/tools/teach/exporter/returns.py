"""Helpers for the custom blocks that return a value."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from blockvm.interpreter.blocks import data, sensing
from blockvm.interpreter.compiler import ir
from blockvm.model import Block
from blockvm.tools.language.scope import RESULT
from blockvm.tools.teach.exporter.traversal import expressions_in, stacks_in, statements_in


def returned_by(procedure: ir.Procedure) -> Iterator[ir.Expression]:
    return (each.value for each in ir.walk(procedure.body) if isinstance(each, ir.Return) and each.value)


def drop_unreachable_return(procedure: ir.Procedure) -> None:
    """Lowering ends each reporter with a return of empty text, which would widen its inferred type."""
    body = procedure.body
    if len(body) > 1 and body[-1].source is procedure.source and _always_returns(body[-2]):
        body.pop()


def _always_returns(statement: ir.Statement) -> bool:
    pending = [statement]
    for last in pending:
        if isinstance(last, ir.If) and last.then and last.otherwise:
            pending += (last.then[-1], last.otherwise[-1])
        elif not isinstance(last, ir.Return):
            return False
    return True


def drop_unread_results(targets: list[ir.Target], is_visible: Callable[[ir.Target], bool]) -> None:
    """A call on a line of its own sets `result`. Drops that where no script reads it and the user cannot see it."""
    owners = [target for target in targets if RESULT in target.variables and not is_visible(target)]
    read = {part for target in targets for part in expressions_in(target)} if owners else set()
    if any(map(_may_name_result, read)):
        return
    for target in owners:
        result, users = target.variables[RESULT], targets if target.source.is_stage else [target]
        statements = (each for each in statements_in(users) if isinstance(each, ir.Assign | ir.ForEach))
        settings = [each for each in statements if each.variable is result]
        if settings and result not in read and all(lone_call_in(each.source) for each in settings):
            calls: dict[ir.Statement, ir.Statement] = {
                each: replace(each.calls[0], source=each.source) for each in settings
            }
            for stack in [stack for user in users for each in user.all_procedures() for stack in stacks_in(each.body)]:
                stack[:] = [calls.get(statement, statement) for statement in stack]
            del target.variables[RESULT]


def lone_call_in(block: Block) -> Block | None:
    """The call, if this is the assignment to `result` that the parser makes of a call on its own line."""
    value = block.inputs.get("VALUE") if block.opcode == "data_setvariableto" and block.place else None
    return value if isinstance(value, Block) and value.signature and value.place == block.place else None


def _may_name_result(part: ir.Expression) -> bool:
    if not isinstance(part, ir.Apply) or part.behaviour.function not in (sensing.property_of, data.show_variable):
        return False
    return ir.constant_text(part.arguments[0]) in (None, RESULT)


def order_matters(arguments: Iterable[ir.Expression]) -> bool:
    """Whether a call in one argument could change the value of another."""
    changing = [each for each in arguments if not isinstance(each, ir.Constant | ir.Parameter)]
    return len(changing) > 1 and any(map(ir.makes_call, changing))
