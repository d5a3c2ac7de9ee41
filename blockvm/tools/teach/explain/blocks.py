"""Draws scripts as HTML, in Scratch's shapes and colours."""

import re
from functools import lru_cache
from html import escape

from blockvm.interpreter.blocks import BLOCKS, language
from blockvm.interpreter.blocks.slots import Kind, Slot
from blockvm.interpreter.blocks.table import Shape, mouths_of, shape_of
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Literal, Signature
from blockvm.tools.language.scope import NAME_FIELDS
from blockvm.tools.language.signatures import booleans_of, labels_of
from blockvm.tools.language.wording import vocabulary
from blockvm.tools.teach.exporter.returns import lone_call_in
from blockvm.tools.teach.exporter.text import visible

MAX_DEPTH = 150
"""Browsers limit how deeply elements can nest."""
MAX_TEXT_LENGTH = 200
FUNCTIONS = {language.MIN: "min", language.MAX: "max"}
SIGNS = {"operator_subtract": "-", "operator_multiply": "*", "operator_divide": "/"}
CATEGORIES = {
    **dict.fromkeys((language.FOR, language.FOR_IN, language.BREAK, language.CONTINUE), "control"),
    **dict.fromkeys(FUNCTIONS, "operator"),
    language.LOCAL: "local",
    language.CONSTANT: "constant",
}
_COLOR = re.compile("#[0-9a-fA-F]{6}")


@lru_cache(maxsize=4096)
def safe(text: str) -> str:
    """Escapes a project's text. All of it enters the page through this function."""
    return escape(visible(text))


class BlockDrawer:
    """Numbers each statement, so that the page can link it to its lines of Python."""

    def __init__(self, language: str) -> None:
        self._menus = vocabulary().menus
        self._language = vocabulary().languages[language]
        self._numbers: dict[int, int] = {}

    def number_of(self, block: Block) -> int:
        return self._numbers.setdefault(id(block), len(self._numbers))

    def stack(self, blocks: list[Block], depth: int = 0) -> str:
        if depth > MAX_DEPTH:
            return "…"
        return "".join([self._statement(block, depth) for block in blocks])

    def constant(self, block: Block) -> str:
        """Draws the declaration of a constant."""
        name, value = self._input(block, None, 0), self._input(block.inputs.get("VALUE"), None, 0)
        words = _filled((self._language.keyword("constant"), "=", ""), [name, value])
        return f'<div class="block constant"><div class="bar" data-blocks="{self.number_of(block)}">{words}</div></div>'

    def _statement(self, block: Block, depth: int) -> str:
        shape = "hat" if shape_of(block.opcode) is Shape.HAT else "stack"
        mouths, shown = mouths_of(block.opcode), lone_call_in(block) or block
        note = "<br>".join(map(safe, (block.comment or "").splitlines()))
        note = f'<div class="note">{note}</div>' if note else ""

        def bar(words: str, part: str) -> str:
            return f'<div class="bar {part}" data-blocks="{self.number_of(block)}">{words}</div>'

        parts = [bar(self._words(shown, depth), "head" if mouths else shape)]
        for name in mouths:
            parts.append(f'<div class="mouth">{self.stack(block.stacks.get(name, []), depth + 1)}</div>')
            parts.append(bar("", "foot") if name == mouths[-1] else bar(safe(self._language.keyword("else")), "else"))
        return f'{note}<div class="block {_category(shown)}">{"".join(parts)}</div>'

    def _words(self, block: Block, depth: int) -> str:
        if block.opcode in NAME_FIELDS:
            name = "".join(block.fields.values())
            return safe(self._language.keyword(name) if _is_truth(block) else _as_typed(name) if block.local else name)
        if block.signature and block.opcode == "procedures_definition":
            return self._definition(block.signature)
        if block.signature:
            booleans = booleans_of(block.signature.code)
            slots = [self._input(block.inputs.get(str(n)), None, depth, angled) for n, angled in enumerate(booleans)]
            return _filled(labels_of(block.signature.code), slots)
        if block.opcode in FUNCTIONS:
            sides = [self._input(block.inputs.get(name), None, depth) for name in ("NUM1", "NUM2")]
            return _filled((self._language.keyword(FUNCTIONS[block.opcode]).strip("() "), "", ""), sides)
        if block.opcode == language.CHANGE_ITEM:
            index, value = (self._input(block.inputs.get(name), None, depth) for name in ("INDEX", "VALUE"))
            items = f'<span class="menu">{safe(block.fields.get("LIST", ""))}</span>'
            sign = SIGNS.get(block.fields.get("OPERATOR", ""), "+")
            return _filled(("", "[", f"] {sign}=", ""), [items, index, value])
        if block.opcode not in self._language.blocks:
            return safe(block.opcode)
        wordings, contents = self._language.blocks[block.opcode], {**block.fields, **block.inputs}
        if block.local:
            contents["VARIABLE"] = _as_typed(block.fields["VARIABLE"])
        # A `for` may have no step, and a `local` no value.
        fitting = (each for each in wordings if block.opcode in CATEGORIES and contents.keys() >= set(each.slots))
        wording = next(fitting, wordings[0])
        slots = [self._input(contents.get(name), wording.block.slots[name], depth) for name in wording.slots]
        return _filled(wording.labels, slots)

    def _definition(self, signature: Signature) -> str:
        shapes = ["boolean" if angled else "round" for angled in booleans_of(signature.code)]
        names = [*signature.parameters, *[""] * len(shapes)]
        slots = [
            f'<span class="{shape} procedures">{safe(name)}</span>' for shape, name in zip(shapes, names, strict=False)
        ]
        mark = f"<small>{safe(self._language.marks['no refresh'][0])}</small>" if signature.no_refresh else ""
        prototype = _filled(labels_of(signature.code), slots)
        return f'{safe(self._language.keyword("define"))}<span class="prototype">{prototype}</span>{mark}'

    def _input(self, content: Block | Literal | None, slot: Slot | None, depth: int, angled: bool = False) -> str:
        if isinstance(content, Block):
            is_pointed = angled or (slot is not None and slot.kind is Kind.CONDITION)
            is_boolean = is_pointed if content.signature else shape_of(content.opcode) is Shape.BOOLEAN
            is_boolean |= _is_truth(content)
            words = "…" if depth > MAX_DEPTH else self._words(content, depth + 1)
            return f'<span class="{"boolean" if is_boolean else "round"} {_category(content)}">{words}</span>'
        if content is None and (angled or (slot and slot.kind is Kind.CONDITION)):
            return '<span class="boolean hole"></span>'
        text = "" if content is None else to_text(content)
        if slot is language.NEW_NAME:
            return f'<span class="round local">{safe(_as_typed(text))}</span>'
        if slot and slot.menu:
            return f'<span class="menu">{safe(self._menus.show(slot.menu, text, self._language.menus))}</span>'
        if slot and slot.kind is Kind.COLOR and _COLOR.fullmatch(text):
            return f'<span class="typed" style="background:{text}"></span>'
        return f'<span class="typed">{safe(text[:MAX_TEXT_LENGTH])}{"…" * (len(text) > MAX_TEXT_LENGTH)}</span>'


def _filled(labels: tuple[str, ...], slots: list[str]) -> str:
    words = [f"<span>{safe(label.strip())}</span>" if label.strip() else "" for label in labels]
    return "".join(word + slot for word, slot in zip(words, [*slots, ""], strict=False))


def _as_typed(local: str) -> str:
    """Removes the primes that the parser adds to a loop variable that shadows another."""
    return local.rstrip("'")


def _is_truth(block: Block) -> bool:
    return block.opcode == language.CONSTANT and block.fields.get("NAME") in ("true", "false")


def _category(block: Block) -> str:
    if block.local or block.opcode in CATEGORIES:
        return "local" if block.local else "operator" if _is_truth(block) else CATEGORIES[block.opcode]
    if block.opcode not in BLOCKS:
        return "unknown"
    return "list" if "LIST" in block.fields else BLOCKS[block.opcode].category
