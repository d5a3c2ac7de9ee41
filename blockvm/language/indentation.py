"""Finds where an `end` was forgotten. Indentation means nothing in a script whose C blocks are all closed."""

from collections.abc import Iterator
from dataclasses import dataclass

from blockvm.language.document import Entry


@dataclass(slots=True)
class _Opened:
    entry: Entry
    indents: bool = False
    """A line inside it is indented further than it is."""


def ended_sooner(outline: list[tuple[Entry, bool]]) -> Iterator[tuple[Entry, Entry]]:
    """Each line that its indentation puts outside a C block that is still open, with that block's line."""
    last = max((index for index, (entry, _) in enumerate(outline) if entry.line.kind != "end"), default=-1)
    opened: list[_Opened] = []
    for entry, opens in outline[: last + 1]:
        kind, indent = entry.line.kind, entry.line.indent
        level_with_opener = kind in ("end", "else", "else if")
        while opened:
            inner = opened[-1]
            beyond = indent - inner.entry.line.indent
            inner.indents |= beyond > 0
            if beyond > 0 or (beyond == 0 and (level_with_opener or not inner.indents)):
                break
            yield entry, opened.pop().entry
        if kind == "end" and opened:
            opened.pop()
        elif opens:
            opened.append(_Opened(entry))
