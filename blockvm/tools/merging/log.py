"""What a merge did, and what it could not do."""

from dataclasses import dataclass, field
from typing import Literal

from blockvm.diagnostics import Place
from blockvm.translation import Title, titled, tr, tr_noop

Verb = Literal["added", "changed", "removed"]

_LONGEST_NAME = 70
_THINGS = {
    "sprite": tr_noop('the sprite "{name}"'),
    "script": tr_noop('the script "{name}"'),
    "comment": tr_noop('the comment "{name}"'),
    "costume": tr_noop('the costume "{name}"'),
    "backdrop": tr_noop('the backdrop "{name}"'),
    "sound": tr_noop('the sound "{name}"'),
    "variable": tr_noop('the variable "{name}"'),
    "list": tr_noop('the list "{name}"'),
    "monitor": tr_noop('the monitor "{name}"'),
    "setting": tr_noop('the setting "{name}"'),
    "name of": tr_noop('the name of "{name}"'),
    "extension's data": tr_noop('the extension\'s data "{name}"'),
    "order of costumes": tr_noop('the order of "costumes"'),
    "order of backdrops": tr_noop('the order of "backdrops"'),
    "order of sounds": tr_noop('the order of "sounds"'),
    "order of layers": tr_noop('the order of "layers"'),
}
_DONE = {
    "added": tr_noop("{owner}: added {thing}"),
    "changed": tr_noop("{owner}: changed {thing}"),
    "removed": tr_noop("{owner}: removed {thing}"),
}
REASONS = {
    "both": tr_noop("{owner}: {thing} was changed both here and in Scratch"),
    "removed here": tr_noop("{owner}: {thing} was removed here, and changed in Scratch"),
    "removed there": tr_noop("{owner}: {thing} was changed here, and removed in Scratch"),
    "in use": tr_noop("{owner}: {thing} was removed or renamed in Scratch, and is still used here"),
    "library": tr_noop("{owner}: {thing} was changed in Scratch, but belongs to a library"),
    "shared file": tr_noop("{owner}: {thing} was changed in Scratch, but other sprites use the same file"),
    "name taken": tr_noop("{owner}: {thing} is new in Scratch, but another has that name here"),
    "generated": tr_noop("{owner}: {thing} was changed in Scratch in a way that its locals, loops or calls cannot say"),
    "copies": tr_noop("{owner}: {thing} has several copies in Scratch, which were not all changed alike"),
    "unwritable": tr_noop("{owner}: {thing} was changed in Scratch in a way that does not fit the text here"),
}


@dataclass
class Conflict:
    """The project keeps what it had here, and Scratch's version is set aside."""

    title: Title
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
        self.changes.append(tr(_DONE[verb], owner=owner, thing=_thing(noun, name)))

    def renamed(self, owner: str, noun: str, old: str, new: str) -> None:
        self.changes.append(
            tr('{owner}: renamed {thing} to "{new}"', owner=owner, thing=_thing(noun, old), new=shortened(new))
        )

    def conflict(self, owner: str, reason: str, noun: str, name: str, place: Place | None = None) -> Conflict:
        title = titled("merge-conflict", REASONS[reason], owner=owner, thing=_thing(noun, name))
        self.conflicts.append(Conflict(title, place))
        return self.conflicts[-1]


def _thing(noun: str, name: str) -> str:
    return tr(_THINGS[noun], name=shortened(name))


def verb_for(ours: object | None, theirs: object | None) -> Verb:
    return "added" if ours is None else "removed" if theirs is None else "changed"


def reason_for(ours: object | None, theirs: object | None) -> str:
    return "removed here" if ours is None else "removed there" if theirs is None else "both"


def shortened(name: str) -> str:
    first = name.partition("\n")[0][:_LONGEST_NAME]
    return name if first == name else f"{first}..."
