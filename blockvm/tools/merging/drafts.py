"""Text files that are being changed line by line. Lines keep their first numbers, and untouched ones their bytes."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from blockvm.tools.language.printer import INDENT
from blockvm.tools.language.syntax import parse_line


@dataclass
class DraftLine:
    indent: str
    code: str
    """Empty if the line has none, or no longer has any."""
    comment: str
    """With the spaces before it."""
    is_removed: bool = False
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)

    def spelt(self) -> list[str]:
        if not self.is_removed:
            return [*self.before, self.indent + self.code + self.comment, *self.after]
        # A comment that outlives its line must not join the block below.
        return [*self.before, *([self.indent + self.comment.lstrip(), ""] if self.comment.strip() else []), *self.after]


class Draft:
    def __init__(self, text: str) -> None:
        pieces = re.split("(\r\n|\r|\n)", text)
        self._lines, self._endings = pieces[::2], [*pieces[1::2], ""]
        self._newline = self._endings[0] or "\n"
        self._changed: dict[int, DraftLine] = {}
        self._paragraphs: list[list[str]] = []

    @cached_property
    def indent_step(self) -> str:
        indents = (line[: len(line) - len(line.lstrip())] for line in self._lines if line.strip())
        return min(filter(None, indents), key=len, default=INDENT)

    def copy(self) -> "Draft":
        twin = Draft("")
        vars(twin).update(vars(self))
        twin._paragraphs = list(self._paragraphs)
        twin._changed = {
            number: replace(line, before=list(line.before), after=list(line.after))
            for number, line in self._changed.items()
        }
        return twin

    def line(self, number: int) -> DraftLine:
        if number not in self._changed:
            text = self._lines[number - 1]
            start = len(text) - len(text.lstrip())
            end = max(start, len(text[: parse_line(text).comment_start if "/" in text else None].rstrip()))
            self._changed[number] = DraftLine(text[:start], text[start:end], text[end:])
        return self._changed[number]

    def is_blank(self, number: int) -> bool:
        return 0 < number <= len(self._lines) and not self._lines[number - 1].strip()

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
        if (first == 1 or self.is_blank(first - 1)) and self.is_blank(last + 1):
            is_at_end = last + 1 == len(self._lines)
            self.line(max(first - 1, 1) if is_at_end else last + 1).is_removed = True

    def append(self, paragraph: list[str]) -> None:
        self._paragraphs.append(paragraph)

    def append_lines(self, lines: list[str]) -> None:
        last = self.line(len(self._lines))
        (last.after if self._lines[-1] else last.before).extend(lines)

    def text(self) -> str:
        pieces = list(map(str.__add__, self._lines, self._endings))
        for number, line in self._changed.items():
            if lines := line.spelt():
                ending = self._endings[number - 1]
                pieces[number - 1] = (ending or self._newline).join(lines) + ending
            else:
                pieces[number - 1] = ""
        text = "".join(pieces)
        if not self._paragraphs:
            return text
        old = [[text.rstrip("\r\n")]] if text.strip() else []
        return self._newline.join(self._newline.join([*lines, ""]) for lines in old + self._paragraphs)
