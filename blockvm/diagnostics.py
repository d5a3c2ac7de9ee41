"""What is wrong with a project, kept as data until it is shown."""

import errno
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import PurePath
from typing import Literal, NamedTuple

from blockvm.translation import Title, comma_list, quoting, titled, tr, tr_noop

_EXCERPT_LENGTH = 100
_MESSAGE_LENGTH = 1000
MAX_FUZZY_LENGTH = 200
"""The longest text for which a correction is suggested. Fuzzy matching takes more than linear time."""
# Control characters, lone surrogates, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_REASONS = {
    errno.EACCES: tr_noop("Permission denied"),
    errno.EEXIST: tr_noop("File exists"),
    errno.EINVAL: tr_noop("Invalid argument"),
    errno.EIO: tr_noop("Input/output error"),
    errno.EISDIR: tr_noop("Is a directory"),
    errno.ELOOP: tr_noop("Too many levels of symbolic links"),
    errno.ENAMETOOLONG: tr_noop("File name too long"),
    errno.ENOENT: tr_noop("No such file or directory"),
    errno.ENOSPC: tr_noop("No space left on device"),
    errno.ENOTDIR: tr_noop("Not a directory"),
    errno.ENOTEMPTY: tr_noop("Directory not empty"),
    errno.EPERM: tr_noop("Operation not permitted"),
    errno.EPIPE: tr_noop("Broken pipe"),
    errno.EROFS: tr_noop("Read-only file system"),
}


def harmless(text: str) -> str:
    """Escapes every character that could control a terminal."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def harmless_lines(text: str) -> str:
    """As `harmless`, but line breaks are kept."""
    return "\n".join(map(harmless, text.split("\n")))


def closest(typed: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name that is most like what was typed, whatever its case, if any is close enough."""
    by_case = {name.casefold(): name for name in names}
    close = get_close_matches(typed.casefold()[:MAX_FUZZY_LENGTH], by_case, n=1, cutoff=cutoff)
    return by_case[close[0]] if close else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if (likely := closest(word, choices)) is not None:
        return tr('Did you mean "{meant}"?', meant=likely)
    return tr("Choose from: {choices}.", choices=comma_list(choices[:20])) if choices else ""


def reason_for(error: OSError) -> str:
    """Python gives the C library's reasons in English. Those of Windows itself are in the user's language already."""
    known = None if getattr(error, "winerror", None) else _REASONS.get(error.errno or 0)
    return tr(known) if known else error.strerror or str(error)


def unreadable(error: OSError) -> Title:
    return titled("unreadable-file", "this file cannot be read: {reason}", reason=reason_for(error))


def unwritten(path: object, error: OSError) -> Title:
    return titled("not-written", 'nothing was written to "{path}": {reason}', path=path, reason=reason_for(error))


def system_failure(error: OSError) -> Title:
    if error.filename:
        return titled("system-error", "{file}: {reason}", file=error.filename, reason=reason_for(error))
    return titled("system-error", "{reason}", reason=reason_for(error))


def megabytes(size: int) -> str:
    return f"{size // 10**6:,} MB"


class Place(NamedTuple):
    """A source location: a span within one line.

    Lines and columns count from 1, in characters. Line 0 is the whole file.
    """

    file: str
    line: int = 0
    column: int = 1
    width: int = 1
    text: str = ""
    """The whole line, for the excerpt."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line else self.file


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning, with where it is and what to do about it."""

    title: Title
    place: Place | None = None
    hint: str = ""
    severity: Literal["error", "warning"] = "error"

    @property
    def code(self) -> str:
        """Names the kind of problem for programs, in every language alike."""
        return self.title.code

    def quoting(self, blocks: str) -> "Diagnostic":
        """A copy in which the quoted blocks are in the language `blocks`."""
        return replace(self, title=quoting(self.title, blocks), hint=quoting(self.hint, blocks))

    def without_folder(self) -> "Diagnostic":
        """A copy whose place has only the file's name, for where a path is too long or is private."""
        return replace(self, place=self.place and self.place._replace(file=PurePath(self.place.file).name))

    def render(self) -> str:
        heading = tr_noop("error: {title}") if self.severity == "error" else tr_noop("warning: {title}")
        lines = [tr(heading, title=_truncated(self.title))]
        if self.place:
            lines.append(f"  {self.place}")
            if self.place.text.strip():
                lines += _excerpt(self.place)
        lines += [f"  {_truncated(line)}" for line in self.hint.split("\n") if line]
        return "\n".join(map(harmless, lines))


def _truncated(text: str) -> str:
    return text if len(text) <= _MESSAGE_LENGTH else text[:_MESSAGE_LENGTH] + "..."


def _excerpt(place: Place) -> list[str]:
    """The line, or the part of a long one around the place, with carets under the place."""
    text, start = place.text.replace("\t", " "), place.column - 1
    first = max(0, min(start - _EXCERPT_LENGTH // 2, len(text) - _EXCERPT_LENGTH))
    last = first + _EXCERPT_LENGTH
    before = "..." * (first > 0) + text[first:start]
    shown = before + text[start:last] + "..." * (last < len(text))
    carets = "^" * max(1, columns(text[start : min(start + place.width, last)]))
    number = f"{place.line:>5}"
    return [f"{number} | {shown}", f"{' ' * len(number)} | {' ' * columns(before)}{carets}"]


def columns(text: str) -> int:
    """How wide a terminal shows the text: a Chinese character takes two columns, and an accent none."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in harmless(text)
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


Report = Callable[[Diagnostic], None]
"""A callback for problems that do not stop the work at hand."""


class ProjectError(Exception):
    """A fault in the user's project, as opposed to one in blockvm."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n\n".join(diagnostic.render() for diagnostic in diagnostics))
        self.diagnostics = diagnostics

    def __reduce__(self) -> tuple[type, tuple[Diagnostic, ...]]:
        """Makes the error picklable, for process pools."""
        return ProjectError, self.diagnostics
