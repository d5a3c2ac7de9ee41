"""What a merge did, and what it could not do."""

from dataclasses import dataclass, field
from typing import Literal

from blockvm.diagnostics import Place

Verb = Literal["added", "changed", "removed"]

_LONGEST_NAME = 70
_DONE = {
    "added": '{owner}: added the {noun} "{name}"',
    "changed": '{owner}: changed the {noun} "{name}"',
    "removed": '{owner}: removed the {noun} "{name}"',
}
REASONS = {
    "both": '{owner}: the {noun} "{name}" was changed both here and in Scratch',
    "removed here": '{owner}: the {noun} "{name}" was removed here, and changed in Scratch',
    "removed there": '{owner}: the {noun} "{name}" was changed here, and removed in Scratch',
    "in use": '{owner}: the {noun} "{name}" was removed or renamed in Scratch, and is still used here',
    "library": '{owner}: the {noun} "{name}" was changed in Scratch, but belongs to a library',
    "shared file": '{owner}: the {noun} "{name}" was changed in Scratch, but other sprites use the same file',
    "name taken": '{owner}: the {noun} "{name}" is new in Scratch, but another has that name here',
    "unwritable": '{owner}: the {noun} "{name}" was changed in Scratch in a way that does not fit the text here',
}


@dataclass
class Conflict:
    """The project keeps what it had here, and Scratch's version is set aside."""

    title: str
    place: Place | None = None
    theirs: list[str] = field(default_factory=list)
    """Scratch's version, as text."""
    difference: list[str] = field(default_factory=list)
    """What to show of it, if not all."""
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass
class Log:
    changes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)

    def done(self, owner: str, verb: Verb, noun: str, name: str) -> None:
        self.changes.append(_DONE[verb].format(owner=owner, noun=noun, name=shortened(name)))

    def renamed(self, owner: str, noun: str, old: str, new: str) -> None:
        self.changes.append(f'{owner}: renamed the {noun} "{shortened(old)}" to "{shortened(new)}"')

    def conflict(self, owner: str, reason: str, noun: str, name: str, place: Place | None = None) -> Conflict:
        self.conflicts.append(Conflict(REASONS[reason].format(owner=owner, noun=noun, name=shortened(name)), place))
        return self.conflicts[-1]


def verb_for(ours: object | None, theirs: object | None) -> Verb:
    return "added" if ours is None else "removed" if theirs is None else "changed"


def reason_for(ours: object | None, theirs: object | None) -> str:
    return "removed here" if ours is None else "removed there" if theirs is None else "both"


def shortened(name: str) -> str:
    first = name.partition("\n")[0][:_LONGEST_NAME]
    return name if first == name else f"{first}..."
