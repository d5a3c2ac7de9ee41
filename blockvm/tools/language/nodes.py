"""The syntax tree of a line. Its nodes hold what was typed and where, and know nothing of a project's names."""

from __future__ import annotations

from dataclasses import dataclass, field

from blockvm.translation import Title


@dataclass(slots=True)
class Span:
    start: int
    end: int
    """Offsets into the line."""


@dataclass(slots=True)
class Word(Span):
    plain: str
    """As typed, with full-width characters in their ASCII forms."""


@dataclass(slots=True)
class Text(Span):
    """Text in square brackets, or a menu in brackets of either kind."""

    value: str
    choice: str | None
    """What a menu shows. None if it has no arrow."""

    @property
    def name(self) -> str:
        return self.value if self.choice is None else self.choice


@dataclass(slots=True)
class Phrase(Span):
    """Words and slots in a row: a block, or without slots perhaps a name or a number."""

    labels: tuple[str, ...]
    """The words before, between and after the slots."""
    slots: tuple[Text | Group, ...]
    key: tuple[str, ...]
    literal: str | None
    """Its text, if it is a number or a colour."""
    bare: bool
    """It is a single word or a single slot."""

    @property
    def name(self) -> str | None:
        return None if self.slots else self.labels[0]


@dataclass(slots=True)
class Operation(Span):
    """An operator of a formula, as the block that it is short for."""

    opcode: str
    operands: tuple[Node, ...]


@dataclass(slots=True)
class Group(Span):
    """What stands between round or angle brackets, or on a whole line."""

    bracket: str
    """The opener: empty if implicit, a quote for an interpolated string, and "[" for an item of a list."""
    phrase: Phrase
    """All of it, read as one block or name."""
    formula: Node
    """All of it, split at its operators."""
    marks: dict[str, tuple[Text | Group, ...]] = field(default_factory=dict)
    """What follows `::`, by the names that the wording files give, each with its values."""
    listed: tuple[Group, ...] = ()
    """All of it, split at its commas, if it has any."""

    @property
    def empty(self) -> bool:
        return self.phrase.start == self.phrase.end and not self.marks


@dataclass(slots=True)
class Problem(Span):
    """A diagnostic within a line. As a node, it stands in for what could not be parsed."""

    title: Title
    """Empty for a knock-on error, which is not shown."""
    hint: str = ""


Part = Word | Text | Group
Node = Text | Group | Phrase | Operation | Problem


class ParseError(Exception):
    """Gives up on one block or declaration. The rest of the file is still read."""

    def __init__(self, span: Span, title: Title, hint: str = "") -> None:
        self.problem = Problem(span.start, span.end, title, hint)

    @staticmethod
    def of(problem: Problem) -> ParseError:
        return ParseError(problem, problem.title, problem.hint)
