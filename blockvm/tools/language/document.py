"""One file as one sprite reads it: its lines, what each turned out to be, and what is wrong with them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.model import Block, Script
from blockvm.tools.language.declarations import Declaration
from blockvm.tools.language.nodes import Piece, Problem
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.syntax import Line, Source


@dataclass(slots=True)
class Entry:
    """A line in its place in a file."""

    number: int
    line: Line
    """A long line has all its text, and the lines that it goes on in are `continued`."""
    depth: int = 0
    """How many C blocks or lists it is inside."""
    block: Block | None = None
    declaration: Declaration | None = None
    """What it declares, or the list that it continues or ends."""
    formulas: list[Block] = field(default_factory=list)
    """Those that give a declaration its values."""
    typed: Line = field(init=False)
    """The line as it reads by itself, without the project's names."""

    def __post_init__(self) -> None:
        self.typed = self.line


@dataclass
class Document:
    source: Source
    scope: Scope
    entries: list[Entry]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    scripts: list[Script] = field(default_factory=list)
    """Those of its target's scripts that it holds."""

    def of_kind(self, *kinds: str) -> Iterator[Entry]:
        return (entry for entry in self.entries if entry.line.kind in kinds)

    def place(self, entry: Entry, piece: Piece) -> Place:
        """In a long line it is where the piece starts, and its width may reach into the lines after that."""
        text, start, number = entry.line.text, piece.start, entry.number
        if "\n" in text:
            number += text.count("\n", 0, start)
            start -= text.rfind("\n", 0, start) + 1
            text = self.entries[number - 1].typed.text
        return Place(self.source.file, number, start + 1, piece.end - piece.start, text)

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
