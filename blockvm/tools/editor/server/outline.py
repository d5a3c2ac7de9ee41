"""The parts of a file: its declarations and scripts, and the stretches of lines that fold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from lsprotocol.types import SymbolKind

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks.language import LOCAL
from blockvm.tools.editor.server.pieces import is_comment
from blockvm.tools.language.characters import plain
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.nodes import Span
from blockvm.tools.language.syntax import DECLARATIONS
from blockvm.tools.language.wording import vocabulary

_KINDS = {"variable": SymbolKind.Variable, "list": SymbolKind.Array, "constant": SymbolKind.Constant}
_EMPTY = ("blank", "continued")


@dataclass
class Part:
    name: str
    kind: SymbolKind
    place: Place
    """That of its name."""
    last: Entry
    children: list["Part"] = field(default_factory=list)


def outline(document: Document) -> list[Part]:
    hats = {id(script.blocks[0]) for script in document.scripts if script.blocks}
    parts: list[Part] = []
    for entry in document.entries:
        line = entry.line
        if entry.declaration and line.kind in DECLARATIONS:
            parts.append(_part(document, entry, entry.declaration.name, _KINDS[entry.declaration.kind]))
            parts[-1].name = entry.declaration.name.name.strip() or parts[-1].name
        elif line.kind == "use":
            parts.append(_part(document, entry, line.body, SymbolKind.Module))
        elif line.kind == "define" and (word := vocabulary().definition.match(plain(line.text), line.body.start)):
            name = Span(word.end(), line.body.end) if word.end() < line.body.end else line.body
            parts.append(_part(document, entry, name, SymbolKind.Function))
        elif line.kind == "loose" or (id(entry.block) in hats and not _is_loose(parts)):
            parts.append(
                _part(document, entry, line.body, SymbolKind.Namespace if line.kind == "loose" else SymbolKind.Event)
            )
        elif parts and line.kind != "blank":
            parts[-1].last = entry
            if entry.block and entry.block.opcode == LOCAL and line.body.phrase.slots:
                parts[-1].children.append(_part(document, entry, line.body.phrase.slots[0], SymbolKind.Variable))
    return parts


def _is_loose(parts: list[Part]) -> bool:
    """Whether the last line was `loose blocks`, which the next one belongs to."""
    return bool(parts) and parts[-1].last.line.kind == "loose"


def _part(document: Document, entry: Entry, name: Span, kind: SymbolKind) -> Part:
    words = " ".join(entry.line.text[name.start : name.end].split())
    place = document.place(entry, name)
    return Part(words or "…", kind, place._replace(width=min(place.width, len(place.text) - place.column + 1)), entry)


def folds(document: Document) -> Iterator[tuple[int, int, bool]]:
    """The first and last line of each, and whether it is a comment. An `end` or `else` stays in sight."""
    found = [(part.place.line, part.last.number, False) for part in outline(document)]
    openers: list[Entry] = []
    previous, last = None, 0
    for entry in document.entries:
        if entry.line.kind not in _EMPTY:
            while openers and entry.depth <= openers[-1].depth:
                found.append((openers.pop().number, last, False))
            if previous and entry.depth > previous.depth and not entry.declaration:
                openers.append(previous)
            previous = entry
        last = entry.number if entry.line.kind != "blank" else last
    found += ((opener.number, last, False) for opener in openers)
    for are_comments, run in groupby(document.entries, is_comment):
        numbers = [entry.number for entry in run]
        found += [(numbers[0], numbers[-1], True)] * are_comments
    return (fold for fold in sorted(set(found)) if fold[0] < fold[1])
