"""A script as rows of stock blocks, which compare equal whichever file they came from and however they were spelt."""

import json
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from blockvm.interpreter.values import to_text
from blockvm.model import Block, Project, Script, Target
from blockvm.tools.language.printer import INDENT, Row, ScriptPrinter, printer_for, with_comment
from blockvm.tools.language.wording import USUAL_LANGUAGE


class RowKey(NamedTuple):
    role: str
    mouth: str | None
    block: Hashable
    comment: str | None


class Outline:
    def __init__(self, rows: list[Row], script: Script | None = None) -> None:
        self.rows = rows
        self.keys = tuple(map(_row_key, rows))
        self.position = script.position if script else None
        self.script = script

    @property
    def top(self) -> Block:
        return self.rows[0].block

    @property
    def code(self) -> str | None:
        """That of the custom block which it defines."""
        return self.top.signature.code if self.rows[0].role == "define" and self.top.signature else None

    def blocks(self) -> Iterator[Block]:
        for row in self.rows:
            if row.shows_block:
                yield row.block
                for value in row.block.inputs.values():
                    yield from value.walk() if isinstance(value, Block) else ()

    def enter(self, printer: ScriptPrinter) -> None:
        printer.speller.scope.enter(self.top.signature if self.rows[0].role == "define" else None)

    def title(self, printer: ScriptPrinter) -> str:
        self.enter(printer)
        return printer.spell(next(row for row in self.rows if row.shows_block))

    def lines(self, printer: ScriptPrinter) -> list[str]:
        self.enter(printer)
        return [
            INDENT * row.depth + line for row in self.rows for line in with_comment(printer.spell(row), row.comment)
        ]


def outlines_of(target: Target, project: Project, scripts: Iterable[Script] | None = None) -> list[Outline]:
    printer = printer_for(target, project, USUAL_LANGUAGE)
    scripts = target.scripts if scripts is None else scripts
    return [Outline(list(printer.rows(script)), script) for script in scripts if script.blocks]


def _row_key(row: Row) -> RowKey:
    return RowKey(row.role, row.mouth, _block_key(row) if row.shows_block else None, row.comment)


def _block_key(row: Row) -> Hashable:
    """All that its line shows. An empty slot is the same however it was saved, and so is a number."""
    parts: list[Hashable] = []
    pending = [top := row.block]
    while pending:
        block = pending.pop()
        parts += (plain_opcode(block), block.shared)
        if block.fields:
            parts += sorted(block.fields.items())
        if signature := block.signature:
            parts += (signature.code, *signature.parameters, signature.no_refresh)
        if block.mutation:
            parts.append(json.dumps(block.mutation, sort_keys=True))
        for name in sorted(block.inputs):
            value = block.inputs[name]
            if isinstance(value, Block):
                parts.append(name)
                pending.append(value)
            elif value != "":
                parts.append((name, value if isinstance(value, str) else to_text(value)))
        if block is not top or row.role == "reporter":
            parts.append(block.comment)
            for name, stack in block.stacks.items():
                parts.append((name, len(stack)))
                pending += stack
    return tuple(parts)


def plain_opcode(block: Block) -> str:
    """An `if` has the same line with or without an `else`."""
    return "control_if" if block.opcode == "control_if_else" else block.opcode
