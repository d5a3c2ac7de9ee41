"""Explains what is under the cursor, and finds where it is defined."""

from collections.abc import Iterator
from itertools import takewhile

from blockvm.diagnostics import Place
from blockvm.model import DATA_FIELDS, Block
from blockvm.tools.editor.blocks import on_its_line
from blockvm.tools.editor.reading import Reading, path_of
from blockvm.tools.editor.reference import block_help
from blockvm.tools.editor.server.completion import definition_above
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.languages import language_of, wording_of
from blockvm.tools.language.nodes import Group, Phrase, Piece, Text

_Found = tuple[Document, Entry]
_MESSAGE_SLOTS = ("BROADCAST_INPUT", "BROADCAST_OPTION")
_HEADER_LINES = 20


def definitions(reading: Reading, documents: list[Document], cursor: Place) -> list[Place]:
    """`documents` are those of the cursor's file."""
    found = _Lookup(reading, documents[0], cursor).sources() if documents else ()
    places = (document.place(entry, entry.line.body)._replace(file=str(path_of(document))) for document, entry in found)
    return list(dict.fromkeys(places))


def explanation(reading: Reading, documents: list[Document], cursor: Place) -> str | None:
    """As Markdown. The project's own text stays inside a code block, so that it is shown and never obeyed."""
    if not documents or not (lookup := _Lookup(reading, documents[0], cursor)).entry:
        return None
    block = lookup.block
    is_message = block is not None and block.opcode.startswith("event_")
    for document, entry in () if is_message else lookup.sources():
        lines = _with_comments(document, entry)
        return "\n".join(["~~~~blk", *(f" {line}" if line.startswith("~") else line for line in lines), "~~~~"])
    if block and lookup.phrase:
        wording = wording_of(lookup.phrase, block)
        return block_help(block.opcode, wording.language if wording else language_of(documents[0]))
    return None


def _with_comments(document: Document, entry: Entry) -> list[str]:
    """A line with the comments above it, or the comments that a library starts with."""
    if entry.line.kind == "blank":
        return [each.line.text.strip() for each in takewhile(_is_comment, document.entries[:_HEADER_LINES])]
    above = takewhile(_is_comment, reversed(document.entries[: entry.number - 1]))
    return [each.line.text.strip() for each in (*reversed(list(above)), entry)]


def _is_comment(entry: Entry) -> bool:
    return entry.line.kind == "blank" and entry.line.comment is not None


class _Lookup:
    def __init__(self, reading: Reading, document: Document, cursor: Place) -> None:
        self.reading, self.document, self.at = reading, document, cursor.column - 1
        self.entry = next(
            (each for each in document.entries[cursor.line - 1 : cursor.line] if self._is_at(each.line.body)), None
        )
        blocks = on_its_line(self.entry.block) if self.entry and self.entry.block else ()
        around = [each for each in blocks if each.place and 0 <= cursor.column - each.place.column <= each.place.width]
        self.block = min(reversed(around), key=lambda each: each.place.width if each.place else 0, default=None)
        self.phrase: Phrase | None = self.entry.line.body.phrase if self.entry else None
        self.text: Text | None = None
        while self.phrase and not self.text and (slot := next(filter(self._is_at, self.phrase.slots), None)):
            if isinstance(slot, Group):
                self.phrase = slot.phrase
            else:
                self.text = slot

    def _is_at(self, piece: Piece) -> bool:
        return piece.start <= self.at <= piece.end

    def sources(self) -> Iterator[_Found]:
        """The lines that define what the cursor is on. For a message, they are the other ends of it."""
        block, entry = self.block, self.entry
        if entry and entry.line.kind == "use" and self.text:
            yield from (
                (each, each.entries[0])
                for each in self._of_sprite()
                if each.scope.library == self.text.name and each.entries
            )
        if not (block and entry):
            return
        if block.opcode == "procedures_call" and block.signature:
            code = block.signature.code
            for document, other, hat in self._blocks(self._of_sprite(), "define"):
                if hat.signature and hat.signature.code == code:
                    yield document, other
        elif block.opcode.startswith("argument_"):
            signature = definition_above(self.document, entry.number)
            yield from (
                (document, other)
                for document, other, hat in self._blocks([self.document], "define")
                if hat.signature is signature
            )
        elif (message := _message_of(block)) is not None:
            for document, other, each in self._blocks(self.reading.documents, "block"):
                if _message_of(each) == message and bool(each.fields) != bool(block.fields):
                    yield document, other
        elif (
            block.opcode in DATA_FIELDS
            or self.text
            or (entry.line.assignment and self._is_at(entry.line.assignment.variable))
        ):
            for field in block.fields.keys() & DATA_FIELDS.values():
                yield from self._data(field, block.fields[field], block.shared)

    def _data(self, field: str, name: str, shared: bool) -> Iterator[_Found]:
        """Its declarations, or else the first line that sets it."""
        scope, kind = self.document.scope, field.lower()
        is_own = not shared and name in scope.target.declared(kind)
        documents = self._of_sprite() if is_own else self.reading.documents
        declarations = [
            (document, entry)
            for document in documents
            for entry in document.of_kind(kind, f"shared {kind}")
            if (declared := entry.declaration)
            and document.scope.full_name(declared.name.name) == name
            and (is_own and not document.scope.target.is_stage) != (declared.shared or document.scope.target.is_stage)
        ]
        uses = self._blocks(documents, "assignment", "block")
        yield from (
            declarations or [(document, entry) for document, entry, each in uses if each.fields.get(field) == name][:1]
        )

    def _of_sprite(self) -> list[Document]:
        return [each for each in self.reading.documents if each.scope.target is self.document.scope.target]

    def _blocks(self, documents: list[Document], *kinds: str) -> Iterator[tuple[Document, Entry, Block]]:
        return (
            (document, entry, entry.block)
            for document in documents
            for entry in document.of_kind(*kinds)
            if entry.block
        )


def _message_of(block: Block) -> str | None:
    values = (block.inputs.get(slot, block.fields.get(slot)) for slot in _MESSAGE_SLOTS)
    return next((value.upper() for value in values if isinstance(value, str)), None)
