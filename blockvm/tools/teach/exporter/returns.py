"""What the exporter needs to know of the custom blocks that return a value."""

from collections.abc import Iterable, Iterator

from blockvm.interpreter.compiler import ir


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


def order_matters(arguments: Iterable[ir.Expression]) -> bool:
    """Whether a call in one of them could change what another gives."""
    changing = [each for each in arguments if not isinstance(each, ir.Constant | ir.Parameter)]
    return len(changing) > 1 and any(map(ir.makes_call, changing))
