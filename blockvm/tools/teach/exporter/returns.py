"""What the exporter needs to know of the custom blocks that return a value."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from blockvm.interpreter.blocks import data, sensing
from blockvm.interpreter.compiler import ir
from blockvm.model import Block
from blockvm.tools.language.scope import RESULT
from blockvm.tools.teach.exporter.effects import stacks_in


def returned_by(procedure: ir.Procedure) -> Iterator[ir.Expression]:
    return (each.value for each in ir.walk(procedure.body) if isinstance(each, ir.Return) and each.value)


def drop_unreachable_return(procedure: ir.Procedure) -> None:
    """Lowering ends each reporter with a return of empty text, which would blur what kinds of value it gives."""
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


def drop_unread_results(targets: list[ir.Target], is_seen: Callable[[ir.Target], bool]) -> None:
    """A call on a line of its own sets `result`. If no script reads that, nor anything else `is_seen`, it need not."""
    for target in targets:
        if not (result := target.variables.get(RESULT)) or is_seen(target):
            continue
        procedures = [procedure for each in targets for procedure in each.all_procedures()]
        parts = [part for procedure in procedures for part in ir.expressions_in(procedure.body)]
        parts += ir.parts_of(*(script.condition for each in targets for script in each.scripts if script.condition))
        stacks = [stack for procedure in procedures for stack in stacks_in(procedure.body)]
        settings = [
            each
            for stack in stacks
            for each in stack
            if isinstance(each, ir.Assign | ir.ForEach) and each.variable is result
        ]
        if (
            settings
            and all(lone_call_in(each.source) for each in settings)
            and not any(part is result or _may_name_result(part) for part in parts)
        ):
            calls: dict[ir.Statement, ir.Statement] = {
                each: replace(each.calls[0], source=each.source) for each in settings
            }
            for stack in stacks:
                stack[:] = [calls.get(statement, statement) for statement in stack]
            del target.variables[RESULT]


def lone_call_in(block: Block) -> Block | None:
    """If it is a call on a line of its own, which is read as setting `result`."""
    value = block.inputs.get("VALUE") if block.opcode == "data_setvariableto" and block.place else None
    return value if isinstance(value, Block) and value.signature and value.place == block.place else None


def _may_name_result(part: ir.Expression) -> bool:
    is_by_name = isinstance(part, ir.Apply) and part.behaviour.function in (sensing.property_of, data.show_variable)
    return is_by_name and isinstance(part, ir.Apply) and ir.constant_text(part.arguments[0]) in (None, RESULT)


def order_matters(arguments: Iterable[ir.Expression]) -> bool:
    """Whether a call in one of them could change what another gives."""
    changing = [each for each in arguments if not isinstance(each, ir.Constant | ir.Parameter)]
    return len(changing) > 1 and any(map(ir.makes_call, changing))
