"""Leads from the blocks of a line back to the pieces of text that they were read from."""

import re
from collections.abc import Iterator

from blockvm.model import Block
from blockvm.tools.editor.blocks import on_its_line
from blockvm.tools.language.characters import unescape
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.languages import wording_of
from blockvm.tools.language.nodes import Group, Node, Operation, Phrase, Span, Text

_Span = tuple[int, int]
_ARROW = re.compile(r"\s*[vV▼▾]\s*\Z")


class Pieces:
    """Those of one line, by their offsets."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.text = entry, entry.line.text
        self.groups: dict[_Span, Group] = {}
        self.phrases: dict[_Span, Phrase] = {}
        self.texts: dict[_Span, Text] = {}
        self.operations: list[Operation] = []
        self.brackets: dict[int, Group] = {}
        """Those that a phrase fills, by where the phrase starts."""
        self.operands: set[int] = set()
        """Where each node starts that a formula or an assignment would also take as a bare name."""
        line = entry.line
        pending: list[Node] = [line.body.phrase]
        if assignment := line.assignment:
            pending += (assignment.value, assignment.phrase or assignment.value)
            self.operands |= {assignment.variable.start, assignment.value.start}
        self._gather(pending)

    def _gather(self, pending: list[Node]) -> None:
        seen = set()
        for node in pending:
            if id(node) in seen:
                continue
            seen.add(id(node))
            if isinstance(node, Phrase):
                pending += node.slots
                self.phrases.setdefault((node.start, node.end), node)
            elif isinstance(node, Group):
                pending += (node.phrase, node.formula, *node.listed)
                if node.bracket:
                    self.groups[node.start, node.end] = node
                if node.bracket in ("(", "<"):
                    self.brackets[node.phrase.start] = node
            elif isinstance(node, Operation):
                pending += node.operands
                self.operations.append(node)
                if node.opcode.startswith("operator_") and node.opcode not in ("operator_join", "operator_length"):
                    self.operands.update(operand.start for operand in node.operands)
            elif isinstance(node, Text):
                self.texts[node.start, node.end] = node

    def blocks(self) -> Iterator[Block]:
        tops = [self.entry.block] if self.entry.block else self.entry.formulas
        return (block for top in tops for block in on_its_line(top) if block.place)

    def span_of(self, block: Block) -> _Span:
        assert block.place
        start = self.entry.offset_of(block.place)
        return start, start + block.place.width

    def phrase_of(self, block: Block) -> Phrase | None:
        span = self.span_of(block)
        group = self.groups.get(span)
        return group.phrase if group and group.bracket in ("(", "<") else self.phrases.get(span)

    def name_of(self, block: Block) -> Text | Phrase:
        """The name that a reporter is written as."""
        span = self.span_of(block)
        name = self.text[span[0] : span[1]]
        return self.texts.get(span) or self.phrase_of(block) or Phrase(*span, (name,), (), (name,), None, bare=True)

    def item_of(self, block: Block) -> Group | None:
        """The `xs[i]` that it reads or changes."""
        assignment = self.entry.line.assignment if block is self.entry.block else None
        item = assignment.variable if assignment else self.groups.get(self.span_of(block))
        return item if isinstance(item, Group) and item.bracket == "[" else None

    def slots_of(self, block: Block) -> dict[str, Node]:
        """What stands in each of its slots that can hold a name."""
        if (item := self.item_of(block)) and isinstance(item.formula, Operation):
            return {"LIST": item.formula.operands[1]}
        if block is self.entry.block and (assignment := self.entry.line.assignment):
            variable, name = assignment.variable, assignment.name or ""
            if isinstance(variable, Text | Group):
                return {"VARIABLE": variable.phrase if isinstance(variable, Group) else variable}
            return {"VARIABLE": Phrase(variable.start, variable.end, (name,), (), (name,), None, bare=True)}
        if not (phrase := self.phrase_of(block)) or not phrase.slots:
            return {}
        if wording := wording_of(phrase, block):
            return dict(zip(wording.slots, map(unwrapped, phrase.slots), strict=True))
        if block.opcode == "data_lengthoflist" and len(phrase.slots) == 1:
            items = unwrapped(phrase.slots[0])
            return {"LIST": items.phrase if isinstance(items, Group) else items}
        return {label.rstrip(":： "): slot for label, slot in zip(phrase.labels[1:], phrase.slots[1:], strict=False)}

    def labels(self, phrase: Phrase) -> Iterator[Span]:
        """Its words before, between and after its slots. Some are empty."""
        starts = (phrase.start, *(slot.end for slot in phrase.slots))
        ends = (*(slot.start for slot in phrase.slots), phrase.end)
        return map(self.trimmed, starts, ends)

    def trimmed(self, start: int, end: int) -> Span:
        words = self.text[start:end]
        start += len(words) - len(words.lstrip())
        return Span(start, start + len(words.strip()))

    def is_bare(self, text: Text) -> bool:
        """As the name is in `local i` and `xs[i]`."""
        return unescape(self.text[text.start : text.end]) == text.name

    def has_arrow(self, text: Text) -> bool:
        inside = self.text[text.start + 1 : text.end - 1]
        return text.choice is not None and not self.is_bare(text) and unescape(inside.strip()) != text.choice

    def inside(self, node: Text | Group | Phrase) -> Span:
        """A name without its brackets and its arrow."""
        if isinstance(node, Group):
            return node.phrase
        if isinstance(node, Phrase) or self.is_bare(node):
            return node
        inside = self.text[node.start + 1 : node.end - 1]
        return Span(node.start + 1, node.start + 1 + len(_ARROW.sub("", inside) if self.has_arrow(node) else inside))


def entry_at(document: Document, line: int) -> Entry | None:
    above = reversed(document.entries[:line]) if line <= len(document.entries) else ()
    return next((entry for entry in above if entry.line.kind != "continued"), None)


def is_comment(entry: Entry) -> bool:
    return entry.line.kind == "blank" and entry.line.comment is not None


def unwrapped(slot: Text | Group) -> Text | Group:
    while isinstance(slot, Group) and isinstance(slot.formula, Group | Text) and not slot.marks:
        slot = slot.formula
    return slot
