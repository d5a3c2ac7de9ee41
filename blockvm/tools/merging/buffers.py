"""Text files that are being changed line by line. Lines keep their first numbers, and untouched ones their bytes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from blockvm.tools.language.document import Entry
from blockvm.tools.language.printer import INDENT
from blockvm.tools.language.syntax import parse_line

Splice = tuple[int, int, str]
"""The start and end of a stretch of a line, and its new text."""


@dataclass
class BufferLine:
    indent: str
    code: str
    """Empty if the line has none. That of a wrapped line runs over all its lines, with any comments between."""
    comment: str
    """With the spaces before it."""
    is_removed: bool = False
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)

    def splice(self, splices: Iterable[Splice]) -> None:
        """Their offsets count from the start of the line as it was read."""
        for start, end, text in sorted(splices, reverse=True):
            self.code = self.code[: start - len(self.indent)] + text + self.code[end - len(self.indent) :]

    def spelt(self) -> list[str]:
        if not self.is_removed:
            return [*self.before, self.indent + self.code + self.comment, *self.after]
        # A comment that outlives its line must not join the block below.
        return [*self.before, *([self.indent + self.comment.lstrip(), ""] if self.comment.strip() else []), *self.after]


class TextBuffer:
    """A wrapped line counts as one, under the number of any of its lines."""

    def __init__(self, text: str, entries: Sequence[Entry] = ()) -> None:
        """`entries` are those of the file, if it is a script."""
        self._entries = entries
        pieces = re.split("(\r\n|\r|\n)", text)
        self._lines, self._endings = pieces[::2], [*pieces[1::2], ""]
        self._newline = self._endings[0] or "\n"
        self._changed: dict[int, BufferLine] = {}
        self._paragraphs: list[list[str]] = []
        self._first_lines: dict[int, int] = {}
        """For each line that continues another, the number of the first."""
        for number in (entry.number for entry in entries if entry.line.kind == "continued"):
            first = self._first_lines[number] = self._first_lines.get(number - 1, number - 1)
            self._lines[first - 1] += "\n" + self._lines[number - 1]
            self._endings[first - 1] = self._endings[number - 1]
            self._lines[number - 1] = self._endings[number - 1] = ""

    @cached_property
    def indent_step(self) -> str:
        indents = (line[: len(line) - len(line.lstrip())] for line in self._lines if line.strip())
        return min(filter(None, indents), key=len, default=INDENT)

    def copy(self) -> "TextBuffer":
        copy = TextBuffer("")
        vars(copy).update(vars(self))
        copy._paragraphs = list(self._paragraphs)
        copy._changed = {
            number: replace(line, before=list(line.before), after=list(line.after))
            for number, line in self._changed.items()
        }
        return copy

    def line(self, number: int) -> BufferLine:
        number = self._first_lines.get(number, number)
        if number not in self._changed:
            text = self._lines[number - 1]
            parsed = self._entries[number - 1].line if self._entries else parse_line(text if "/" in text else "")
            start = len(text) - len(text.lstrip())
            end = max(start, len(text[: parsed.comment_start if parsed.text else None].rstrip()))
            self._changed[number] = BufferLine(text[:start], text[start:end], text[end:])
        return self._changed[number]

    def is_blank(self, number: int) -> bool:
        is_line = 0 < number <= len(self._lines) and number not in self._first_lines
        return is_line and not self._lines[number - 1].strip()

    def is_comment(self, number: int) -> bool:
        """Whether the line is still there, and holds only a comment."""
        if not 0 < number <= len(self._lines):
            return False
        line = self.line(number)
        return not (line.is_removed or line.code) and bool(line.comment.strip())

    def remove(self, number: int, with_comment: bool = True) -> None:
        line = self.line(number)
        if not line.is_removed and self.is_comment(number - 1):
            line.before.append("")
        line.is_removed = True
        if with_comment:
            line.comment = ""

    def remove_gap(self, first: int, last: int) -> None:
        """Takes out one of the blank lines around a paragraph that has gone."""
        while last + 1 in self._first_lines:
            last += 1
        if (first == 1 or self.is_blank(first - 1)) and self.is_blank(last + 1):
            is_at_end = last + 1 == len(self._lines)
            self.line(max(first - 1, 1) if is_at_end else last + 1).is_removed = True

    def append(self, paragraph: list[str]) -> None:
        self._paragraphs.append(paragraph)

    def append_lines(self, lines: list[str]) -> None:
        last = self.line(len(self._lines))
        (last.after if self._lines[-1] else last.before).extend(lines)

    def text(self) -> str:
        pieces = [line.replace("\n", self._newline) + end for line, end in zip(self._lines, self._endings, strict=True)]
        for number, line in self._changed.items():
            if lines := line.spelt():
                ending = self._endings[number - 1]
                pieces[number - 1] = "\n".join(lines).replace("\n", ending or self._newline) + ending
            else:
                pieces[number - 1] = ""
        text = "".join(pieces)
        if not self._paragraphs:
            return text
        old = [[text.rstrip("\r\n")]] if text.strip() else []
        return self._newline.join(self._newline.join([*lines, ""]) for lines in old + self._paragraphs)
