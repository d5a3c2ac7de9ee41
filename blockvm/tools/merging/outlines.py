"""A script as rows of blocks, which compare equal whichever file they came from and however they were spelt."""

import json
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from blockvm.interpreter.blocks.language import CONSTANT
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Literal, Project, Script, Target
from blockvm.tools.language.printer import INDENT, Row, ScriptPrinter, printer_for, with_comment
from blockvm.tools.language.wording import USUAL_LANGUAGE
from blockvm.tools.merging.pairing import Pairing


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


def pair_scripts(pairing: Pairing[Outline]) -> Pairing[Outline]:
    pairing.by(lambda outline: (outline.keys, outline.position)).by(lambda outline: outline.keys)
    pairing.by(lambda outline: outline.code)
    pairing.by(lambda outline: outline.position and (outline.position, outline.top.opcode))
    pairing.by_similarity(lambda outline: {key[:3] for key in outline.keys if key.block}, least=0.4)
    pairing.by(lambda outline: outline.keys[0] if outline.rows[0].shows_block else None)
    return pairing.by(lambda outline: outline.position)


def _row_key(row: Row) -> RowKey:
    return RowKey(
        row.role, row.mouth, block_key(row.block, row.role != "reporter") if row.shows_block else None, row.comment
    )


def block_key(top: Block, is_line: bool = False) -> Hashable:
    """Equal for equal blocks, however an empty slot or a number was saved. A line leaves out its comment and mouths."""
    parts: list[Hashable] = []
    pending = [top]
    while pending:
        block = pending.pop()
        parts += (plain_opcode(block), block.shared, block.local)
        if block.fields:
            parts += sorted(block.fields.items())
        if signature := block.signature:
            parts += (signature.code, *signature.parameters, signature.no_refresh)
        if block.mutation:
            parts.append(json.dumps(block.mutation, sort_keys=True))
        # A constant's value belongs to its declaration.
        for name in sorted(block.inputs) if block.opcode != CONSTANT else ():
            value = block.inputs[name]
            if isinstance(value, Block):
                parts.append(name)
                pending.append(value)
            elif value != "":
                parts.append((name, value if isinstance(value, str) else to_text(value)))
        if block is not top or not is_line:
            parts += (block.comment, block.opcode)
            for name, stack in sorted(block.stacks.items()):
                parts += [(name, len(stack))] * bool(stack)
                pending += stack
    return tuple(parts)


def same_literal(a: Block | Literal | None, b: Block | Literal | None) -> bool:
    if isinstance(a, Block) or isinstance(b, Block):
        return False
    return to_text("" if a is None else a) == to_text("" if b is None else b)


def plain_opcode(block: Block) -> str:
    """An `if` has the same line with or without an `else`."""
    return "control_if" if block.opcode == "control_if_else" else block.opcode
