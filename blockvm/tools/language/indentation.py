"""Finds where an `end` was forgotten. Indentation means nothing in a script whose C blocks are all closed."""

from collections.abc import Iterator
from dataclasses import dataclass

from blockvm.tools.language.document import Entry

Outline = list[tuple[Entry, str]]
"""The lines of a script, each with its part in a C block: "opens", "else", "end" or ""."""


@dataclass(slots=True)
class _Opened:
    entry: Entry
    indents: bool = False
    """A line inside it is indented further than it is."""


def dedented_lines(outline: Outline) -> Iterator[tuple[Entry, Entry]]:
    """Each line that is indented as if an open C block had ended, with that block's line."""
    last = max((index for index, (_, role) in enumerate(outline) if role != "end"), default=-1)
    opened: list[_Opened] = []
    for entry, role in outline[: last + 1]:
        level_with_opener = role in ("end", "else")
        while opened:
            inner = opened[-1]
            beyond = entry.line.indent - inner.entry.line.indent
            inner.indents |= beyond > 0
            if beyond > 0 or (beyond == 0 and (level_with_opener or not inner.indents)):
                break
            yield entry, opened.pop().entry
        if role == "end" and opened:
            opened.pop()
        elif role == "opens":
            opened.append(_Opened(entry))
