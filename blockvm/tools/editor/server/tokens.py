"""Says what each stretch of a file is, so that an editor can colour it as Scratch would."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import CHANGE_ITEM, CONSTANT, MAX, MIN, PREFIX
from blockvm.interpreter.blocks.table import Shape
from blockvm.model import Block
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.mentions import DECLARES, ScriptMention, mentions_in
from blockvm.tools.editor.server.pieces import Pieces
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.scope import NAME_FIELDS

CATEGORIES = ("motion", "looks", "sound", "event", "control", "sensing", "operator", "data", "pen", "music")
TYPES = (
    "keyword",
    "function",
    "method",
    "variable",
    "parameter",
    "enumMember",
    "event",
    "class",
    "string",
    "number",
    "operator",
    "comment",
)
MODIFIERS = ("declaration", "readonly", "local", "list", *CATEGORIES)


class Style(NamedTuple):
    type: str
    modifiers: tuple[str, ...] = ()


_OF_NAMES = {
    "variable": Style("variable"),
    "list": Style("variable", ("list",)),
    "constant": Style("variable", ("readonly",)),
    "local": Style("variable", ("local",)),
    "input": Style("parameter"),
    "block": Style("method"),
    "message": Style("event"),
    "sprite": Style("class"),
    "costume": Style("enumMember"),
    "sound": Style("enumMember"),
}
_OF_OPCODES = {
    **{
        opcode: Style(
            "keyword" if block.shape is Shape.HAT or block.category == "control" else "function",
            (block.category,) if block.category in CATEGORIES else (),
        )
        for opcode, block in BLOCKS.items()
    },
    **{opcode: Style("keyword", ("control",)) for opcode in BLOCKS if opcode.startswith((PREFIX, "procedures_"))},
    **dict.fromkeys((MIN, MAX, CONSTANT), Style("function", ("operator",))),
    CHANGE_ITEM: Style("keyword", ("data",)),
}
_OPERATOR = Style("operator", ("operator",))
_WORDS = re.compile(r"[^\s()（）]+(?: +[^\s()（）]+)*")
_ITEM = re.compile(r"(?<!\w)[0-9][0-9.]*")


def tokens(reading: Reading, document: Document, lines: range) -> Iterator[tuple[Place, Style]]:
    """In order, and never overlapping."""
    by_entry = defaultdict(list)
    for mention in mentions_in(reading, document, lines):
        by_entry[mention.pieces.entry.number].append(mention)
    for entry in document.entries:
        line = entry.line
        if entry.number not in lines or line.kind == "continued" or not line.text:
            continue
        mentions = by_entry[entry.number]
        styles = _Line(mentions[0].pieces if mentions else Pieces(entry), mentions).styles
        start = 0
        for number, text in enumerate(line.text.split("\n"), entry.number):
            typed = document.entries[number - 1].typed
            own = styles[start : start + len(text)]
            if "\n" in line.text or line.comment is not None:
                own[typed.comment_start :] = [Style("comment")] * (len(text) - typed.comment_start)
            yield from _runs(own, Place(document.source.file, number, 1, 0, typed.text))
            start += len(text) + 1


def _runs(styles: list[Style | None], line: Place) -> Iterator[tuple[Place, Style]]:
    start, current = 0, None
    for at, style in enumerate([*styles, None]):
        if style is not current:
            if current:
                yield Place(line.file, line.line, start + 1, at - start, line.text), current
            start, current = at, style


class _Line:
    """Paints each character. What is known more exactly is painted later."""

    def __init__(self, pieces: Pieces, mentions: list[ScriptMention]) -> None:
        self._pieces, entry = pieces, pieces.entry
        self.styles: list[Style | None] = [None] * len(pieces.text)
        self._keywords(entry)
        for block in pieces.blocks():
            if not (block is entry.block and entry.line.assignment):
                self._block(block)
        self._values(entry)
        for mention in mentions:
            style = _OF_NAMES[mention.symbol.kind]
            if mention.role == DECLARES:
                style = Style(style.type, (*style.modifiers, "declaration"))
            for place in mention.places.values():
                self._paint(start := pieces.entry.offset_of(place), start + place.width, style)

    def _keywords(self, entry: Entry) -> None:
        line = entry.line
        if line.assignment:
            self._paint(line.parts[1].start, line.parts[1].end, Style("operator", ("data",)))
        elif line.kind not in ("blank", "block"):
            style = Style("keyword", ("data",) if entry.declaration else () if line.kind == "define" else ("control",))
            labels = list(self._pieces.labels(line.body.phrase))
            for label in labels[:1] if entry.declaration else labels:
                self._paint(label.start, label.end, style)

    def _block(self, block: Block) -> None:
        if block.signature or (block.opcode in NAME_FIELDS and block.opcode != CONSTANT):
            return
        phrase, style = self._pieces.phrase_of(block), _OF_OPCODES.get(block.opcode, Style("function"))
        span = self._pieces.span_of(block)
        if phrase and not any(span == (each.start, each.end) for each in self._pieces.operations):
            for label in self._pieces.labels(phrase):
                self._paint(label.start, label.end, style)

    def _values(self, entry: Entry) -> None:
        pieces, string = self._pieces, Style("string")
        for group in pieces.groups.values():
            if group.bracket == '"':
                self._paint(group.start, group.start + 1, string)
                self._paint(group.end - 1, group.end, string)
        for operation in pieces.operations:
            if operation.opcode not in ("operator_join", "data_itemoflist"):
                edges = [operation.start, *(at for each in operation.operands for at in (each.start, each.end))]
                for start, end in zip(edges[::2], [*edges[1::2], operation.end], strict=True):
                    for word in _WORDS.finditer(pieces.text, start, end):
                        self._paint(*word.span(), _OPERATOR)
        for phrase in pieces.phrases.values():
            if phrase.literal is not None:
                self._paint(phrase.start, phrase.end, Style("number"))
        for text in pieces.texts.values():
            if text.choice is not None:
                inside = pieces.inside(text)
                self._paint(inside.start, inside.end, Style("enumMember"))
            elif pieces.text[text.start : text.start + 1] not in ("-", "−", "－") or text.value[:1] not in "-0":
                self._paint(text.start, text.end, string)
            elif text.value != "0":
                self._paint(text.start, text.end, Style("number"))
        for number in _ITEM.finditer(pieces.text, 0, entry.line.comment_start) if entry.declaration else ():
            if not self.styles[number.start()]:
                self._paint(*number.span(), Style("number"))

    def _paint(self, start: int, end: int, style: Style) -> None:
        self.styles[start:end] = [style] * (end - start)
