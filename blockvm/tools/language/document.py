"""A parsed file: its lines, their blocks and its diagnostics. A library has a document for each sprite that uses it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.model import Block, Script
from blockvm.tools.language.declarations import Declaration
from blockvm.tools.language.nodes import Problem, Span
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.syntax import Line, Source


@dataclass(slots=True)
class Entry:
    """A line in its place in a file."""

    number: int
    line: Line
    """For a statement on several lines, the first entry holds all of it, and the others have the kind `continued`."""
    depth: int = 0
    """How many C blocks or lists it is inside."""
    block: Block | None = None
    declaration: Declaration | None = None
    """What it declares, or the list that it continues or ends."""
    formulas: list[Block] = field(default_factory=list)
    """The formulas of a declaration's values."""
    typed: Line = field(init=False)
    """The line as first parsed, before the project's names were known."""

    def __post_init__(self) -> None:
        self.typed = self.line

    def offset_of(self, place: Place) -> int:
        """Where a place is in the statement's text. It is the inverse of `Document.place`."""
        if later := place.line - self.number:
            return place.column - 1 + sum(len(line) + 1 for line in self.line.text.split("\n")[:later])
        return place.column - 1


@dataclass
class Document:
    source: Source
    scope: Scope
    entries: list[Entry]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    scripts: list[Script] = field(default_factory=list)
    """The target's scripts that come from this file."""

    def of_kind(self, *kinds: str) -> Iterator[Entry]:
        return (entry for entry in self.entries if entry.line.kind in kinds)

    def place(self, entry: Entry, span: Span) -> Place:
        """In a statement on several lines, the width may reach past the end of the line on which the span starts."""
        text, start, number = entry.line.text, span.start, entry.number
        if "\n" in text:
            number += text.count("\n", 0, start)
            start -= text.rfind("\n", 0, start) + 1
            text = self.entries[number - 1].typed.text
        return Place(self.source.file, number, start + 1, span.end - span.start, text)

    def report(self, entry: Entry, problem: Problem) -> None:
        """A line with a wrong bracket gets that one error, since any other may only follow from it."""
        if problem.title and entry.line.problem in (None, problem):
            self.diagnostics.append(Diagnostic(problem.title, self.place(entry, problem), problem.hint))
        if len(self.diagnostics) > limits.ERRORS:
            raise TooManyErrors

    def warn(self, entry: Entry, problem: Problem) -> None:
        self.warnings.append(Diagnostic(problem.title, self.place(entry, problem), problem.hint, "warning"))


class TooManyErrors(ProjectError):
    """The file is most likely not a script at all."""
