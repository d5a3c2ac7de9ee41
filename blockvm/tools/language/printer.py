"""Writes a sprite as a .blk file that reads back as the same sprite."""

from collections.abc import Iterator

from blockvm.model import Block, Project, Script, Signature, Target
from blockvm.tools.language.characters import spell_comment, spell_menu, spell_text
from blockvm.tools.language.declarations import spell_value
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.spelling import Speller
from blockvm.tools.language.wording import C_BLOCKS

INDENT = "  "

_Step = tuple[Block | list[str], int]
"""A block still to be spelt, or lines that are ready, and how far in they stand."""


def print_target(target: Target, project: Project, language: str = "en", formulas: bool = True) -> str:
    """Its notes, declarations and scripts. Without `formulas`, the scripts are pure scratchblocks."""
    scope = Scope(target, target if target.is_stage else project.stage)
    for script in target.scripts:
        if signature := _defined_by(script):
            scope.define(signature.code)
    printer = ScriptPrinter(Speller(scope, language, formulas))
    paragraphs = [
        *(spell_comment(note.text) for note in target.notes),
        list(printer.declarations(target)),
        *(list(printer.script(script)) for script in target.scripts),
    ]
    return "\n".join("".join(f"{line}\n" for line in lines) for lines in paragraphs if lines)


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
        speller, blocks = self.speller, script.blocks
        signature = _defined_by(script)
        speller.scope.enter(signature)
        pending: list[_Step] = [(block, 0) for block in reversed(blocks)]
        if signature:
            pending[-1] = (_commented(speller.definition(signature, signature.code in self._defined), blocks[0]), 0)
            self._defined.add(signature.code)
        elif not blocks or not speller.starts_script(blocks[0]):
            yield self.keyword("loose")
            if blocks and speller.is_reporter(blocks[0]):
                pending[-1] = ([speller.reporter(blocks[0])], 0)
        while pending:
            step, depth = pending.pop()
            if isinstance(step, Block):
                steps = self._steps(step, first=step is blocks[0] and len(pending) == len(blocks) - 1)
                pending += [(inner, depth + further) for inner, further in reversed(list(steps))]
            else:
                yield from (INDENT * depth + line for line in step)

    def _steps(self, block: Block, first: bool) -> Iterator[_Step]:
        speller = self.speller
        yield _commented(speller.statement(block, first), block), 0
        if not speller.is_statement(block, first):
            for index, (name, stack) in enumerate(block.stacks.items()):
                if index:
                    yield [f"{self.keyword('else')} :: {speller.mark('mouth', spell_text(name))}"], 0
                yield from ((inner, 1) for inner in stack)
            if block.stacks:
                yield [self.keyword("end")], 0
        elif block.opcode in C_BLOCKS:
            yield from self._mouths(block)

    def _mouths(self, block: Block) -> Iterator[_Step]:
        while True:
            yield from ((inner, 1) for inner in block.stacks.get("SUBSTACK", ()))
            if block.opcode != "control_if_else":
                break
            otherwise = block.stacks.get("SUBSTACK2", [])
            if len(otherwise) != 1 or not self._chains(otherwise[0]):
                yield [self.keyword("else")], 0
                yield from ((inner, 1) for inner in otherwise)
                break
            block = otherwise[0]
            yield _commented(self.keyword("else if", self.speller.condition(block)), block), 0
        yield [self.keyword("end")], 0

    def _chains(self, block: Block) -> bool:
        is_if = block.opcode in ("control_if", "control_if_else") and self.speller.is_statement(block)
        return is_if and self.speller.formulas and not block.shared


def _commented(line: str, block: Block) -> list[str]:
    """A short comment follows its block, and any other stands above it."""
    if block.comment is None:
        return [line]
    comment = spell_comment(block.comment)
    return [f"{line}  {comment[0]}"] if len(comment) == 1 and len(line + comment[0]) < 100 else [*comment, line]
