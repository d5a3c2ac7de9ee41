"""Writes a sprite as a .blk file that reads back as the same sprite."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from blockvm.interpreter.blocks.table import mouths_of
from blockvm.model import Block, Note, Project, Script, Signature, Target, statements_of
from blockvm.tools.language.characters import spell_comment, spell_menu, spell_text
from blockvm.tools.language.declarations import spell_value
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.spelling import Speller
from blockvm.tools.language.wording import C_BLOCKS
from blockvm.tools.language.wrapping import wrapped

INDENT = "  "


class Row(NamedTuple):
    """One line of a script, before it is spelt."""

    role: Literal["loose", "define", "reporter", "first", "statement", "else if", "else", "end"]
    block: Block
    """The block that it shows, or that it divides or ends."""
    depth: int = 0
    mouth: str | None = None
    """The stack that the following lines are in, if it opens one."""

    @property
    def shows_block(self) -> bool:
        return self.role not in ("loose", "else", "end")

    @property
    def comment(self) -> str | None:
        """A reporter's comment is a mark within its brackets."""
        return self.block.comment if self.shows_block and self.role != "reporter" else None


def print_target(target: Target, project: Project, language: str = "en", formulas: bool = True) -> str:
    """Its notes, declarations and scripts. Without `formulas`, the scripts are pure scratchblocks."""
    printer = printer_for(target, project, language, formulas)
    notes = {index: [spell_comment(note.text) for note in each] for index, each in notes_by_script(target).items()}
    paragraphs = [*notes.get(-1, ()), list(printer.declarations(target))]
    for index, script in enumerate(target.scripts):
        lines = printer.script(script)
        paragraphs += [*notes.get(index, ()), [each for line in lines for each in (wrap(line) if formulas else [line])]]
    return "\n".join("".join(f"{line}\n" for line in lines) for lines in paragraphs if lines)


def wrap(line: str) -> list[str]:
    return wrapped(line, line[: len(line) - len(line.lstrip())] + INDENT)


def notes_by_script(target: Target) -> defaultdict[int, list[Note]]:
    """By the index of the script that starts nearest to each in Scratch's editor, or -1 if that is not known."""
    notes: defaultdict[int, list[Note]] = defaultdict(list)
    positions = [(script.position, index) for index, script in enumerate(target.scripts) if script.position]
    for note in sorted(target.notes, key=lambda note: (note.box.y, note.box.x) if note.box else (-math.inf, 0)):
        distances = [(math.dist(position, note.box[:2]), index) for position, index in positions if note.box]
        notes[min(distances)[1] if distances else -1].append(note)
    return notes


def printer_for(target: Target, project: Project, language: str, formulas: bool = True) -> "ScriptPrinter":
    scope = Scope(target, target if target.is_stage else project.stage)
    for script in target.scripts:
        if signature := _defined_by(script):
            scope.define(signature.code)
    printer = ScriptPrinter(Speller(scope, language, formulas))
    for script in target.scripts:
        if (signature := _defined_by(script)) and any(map(printer.speller.is_return, statements_of(script.blocks))):
            scope.reporting.add(signature.code)
    return printer


def _defined_by(script: Script) -> Signature | None:
    """A definition that has anything else to it is printed in the generic form."""
    if not script.defines:
        return None
    hat = script.blocks[0]
    is_odd = hat.inputs or hat.fields or hat.stacks or hat.shared or hat.shadow or hat.mutation is not None
    return None if is_odd else script.defines


class ScriptPrinter:
    def __init__(self, speller: Speller) -> None:
        self.speller, self.keyword = speller, speller.language.keyword
        self._defined: set[str] = set()

    def declarations(self, target: Target) -> Iterator[str]:
        shared = "shared " if target.is_stage else ""
        for name, value in target.variables.items():
            yield f"{self.keyword(shared + 'variable', spell_menu(name))} = {spell_value(value)}"
        for name, items in target.lists.items():
            yield self.keyword(shared + "list", spell_menu(name))
            yield from (INDENT + spell_value(item) for item in items)
            if items:
                yield self.keyword("end")

    def script(self, script: Script) -> Iterator[str]:
        self.speller.scope.enter(_defined_by(script))
        for row in self.rows(script):
            yield from (INDENT * row.depth + line for line in with_comment(self.spell(row), row.comment))
        if signature := _defined_by(script):
            self._defined.add(signature.code)

    def rows(self, script: Script) -> Iterator[Row]:
        speller, blocks = self.speller, script.blocks
        pending = [Row("statement", block) for block in reversed(blocks)]
        if _defined_by(script):
            yield Row("define", pending.pop().block)
        elif blocks and speller.starts_script(blocks[0]):
            pending[-1] = Row("first", blocks[0])
        else:
            yield Row("loose", blocks[0] if blocks else Block(""))
            if blocks and speller.is_reporter(blocks[0]):
                yield Row("reporter", pending.pop().block)
        while pending:
            row = pending.pop()
            if (row.block.stacks or row.block.opcode in C_BLOCKS) and row.role in ("first", "statement"):
                row, *inside = self._with_mouths(row)
                pending += reversed(inside)
            yield row

    def spell(self, row: Row) -> str:
        """Without its indentation and its comment."""
        speller, block = self.speller, row.block
        match row.role:
            case "first" | "statement":
                return speller.statement(block, row.role == "first")
            case "define":
                assert block.signature
                return speller.definition(block.signature, block.signature.code in self._defined)
            case "reporter":
                return speller.reporter(block)
            case "else if":
                return self.keyword("else if", speller.condition(block))
            case "else" if row.mouth is not None and not speller.is_statement(block):
                return f"{self.keyword('else')} :: {speller.mark('mouth', spell_text(row.mouth))}"
        return self.keyword(row.role)

    def _with_mouths(self, row: Row) -> Iterator[Row]:
        block, depth = row.block, row.depth
        is_worded = self.speller.is_statement(block, row.role == "first")
        if not (mouths := mouths_of(block.opcode) if is_worded else list(block.stacks)):
            yield row
            return
        first, *others = mouths
        yield row._replace(mouth=first)
        while True:
            yield from (Row("statement", inner, depth + 1) for inner in block.stacks.get(first, ()))
            otherwise = block.stacks.get("SUBSTACK2", [])
            if not is_worded or len(otherwise) != 1 or not self._chains(otherwise[0]):
                break
            block = otherwise[0]
            others = mouths_of(block.opcode)[1:]
            yield Row("else if", block, depth, first)
        for name in others:
            yield Row("else", block, depth, name)
            yield from (Row("statement", inner, depth + 1) for inner in block.stacks.get(name, ()))
        yield Row("end", row.block, depth)

    def _chains(self, block: Block) -> bool:
        is_if = block.opcode in ("control_if", "control_if_else") and self.speller.is_statement(block)
        return is_if and self.speller.formulas and not block.shared


def with_comment(line: str, text: str | None) -> list[str]:
    """A short comment follows its block, and any other stands above it."""
    if text is None:
        return [line]
    comment = spell_comment(text)
    return [f"{line}  {comment[0]}"] if len(comment) == 1 and len(line + comment[0]) < 100 else [*comment, line]
