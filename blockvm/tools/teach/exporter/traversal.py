"""Walks over the intermediate form, beyond those in `ir`."""

from collections.abc import Iterable, Iterator

from blockvm.interpreter.compiler import ir


def statements_in(targets: Iterable[ir.Target]) -> list[ir.Statement]:
    return [each for target in targets for procedure in target.all_procedures() for each in ir.walk(procedure.body)]


def expressions_in(target: ir.Target) -> list[ir.Expression]:
    """Includes the conditions of its hats. An expression comes before its operands."""
    parts = [part for procedure in target.all_procedures() for part in ir.expressions_in(procedure.body)]
    return [*parts, *ir.parts_of(*(script.condition for script in target.scripts if script.condition))]


def stacks_of(statement: ir.Statement) -> list[list[ir.Statement]]:
    if isinstance(statement, ir.If):
        return [statement.then, statement.otherwise]
    return [statement.body] if isinstance(statement, ir.Loop) else []


def stacks_in(body: list[ir.Statement]) -> Iterator[list[ir.Statement]]:
    yield body
    for statement in ir.walk(body):
        yield from stacks_of(statement)


def list_in(application: ir.Apply) -> ir.List | None:
    return next((each for each in application.arguments if isinstance(each, ir.List)), None)
