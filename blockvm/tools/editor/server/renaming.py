"""Renames anything that a project names. The result is read back, and kept only if it means the same."""

from pathlib import Path

from blockvm.diagnostics import Place, ProjectError
from blockvm.tools.editor.reading import Reading, is_standard
from blockvm.tools.editor.server.edits import Change
from blockvm.tools.editor.server.index import Index, mention_at
from blockvm.tools.editor.server.manifest_mentions import ManifestMention
from blockvm.tools.editor.server.meaning import first_difference, unseen_use
from blockvm.tools.editor.server.mentions import DECLARES, NAMING_SLOTS, ScriptMention, owner_of
from blockvm.tools.editor.server.moving import ManifestRenamer
from blockvm.tools.editor.server.respelling import can_stand_bare, needs_bare_name, respelt
from blockvm.tools.formats.folder.patterns import is_pattern
from blockvm.tools.language.characters import plain, unescape
from blockvm.translation import tr

_VALUES = ("variable", "list", "constant")
"""A formula looks for a name among all of these."""
_IN_MANIFEST = ("sprite", "costume", "sound")
_RESERVED = {
    each for slots in NAMING_SLOTS.values() for _, menu in slots if menu.offers == "sprite" for each in menu.options
}
"""Such as `_myself_`."""


class Refusal(Exception):
    """Its argument is the reason, for the user."""


class Renaming:
    """Of what is at the cursor. Making one raises `Refusal` if no new name could do."""

    def __init__(self, reading: Reading, cursor: Place) -> None:
        if not (found := mention_at(reading, cursor)):
            raise Refusal(_broken(reading) or tr("Put the cursor on a name that this project gives to something."))
        self._origin, self._label = found
        self.place = self._origin.places[self._label]
        """The words that are to change."""
        self._index = Index.around(reading)
        self._mentions = self._index.alike(self._origin.symbol)
        typed = self.place.text[self.place.column - 1 :][: self.place.width]
        is_as_typed = isinstance(self._origin, ScriptMention) and self._origin.symbol.kind not in _IN_MANIFEST
        self.name = unescape(typed) if is_as_typed else self._origin.symbol.name
        if reason := self._objection():
            raise Refusal(reason)

    def _objection(self) -> str | None:
        for mention in self._mentions:
            if isinstance(mention, ScriptMention) and is_standard(mention.document):
                return tr(
                    '"{name}" belongs to the library "{library}", which comes with blockvm and cannot be changed.',
                    name=self.name,
                    library=mention.document.scope.library,
                )
        if broken := next(filter(None, map(_broken, self._index.readings)), None):
            return broken
        is_listed = any(mention.role == DECLARES for mention in self._mentions)
        if self._origin.symbol.kind in _IN_MANIFEST and not is_listed:
            return tr('No project.yaml lists "{name}", so it cannot be renamed.', name=self.name)
        for mention in self._mentions:
            if isinstance(mention, ManifestMention) and mention.asset and is_pattern(str(mention.node.value)):
                return tr(
                    'The pattern "{pattern}" names and orders these files. To rename "{name}", list them one by one.',
                    pattern=mention.node.value,
                    name=self.name,
                )
        if place := unseen_use(self._index, [mention.symbol for mention in self._mentions]):
            return tr(
                '{place} works out a name while the project runs, and that may be "{name}". Rename it by hand.',
                place=_short(place),
                name=self.name,
            )
        return None

    def to(self, name: str, can_move_files: bool = True) -> Change:
        if not (name := name.strip()) or not name.isprintable():
            raise Refusal(tr("A name needs at least one character, and must fit on one line."))
        if name == self.name:
            return Change()
        if reason := self._objection_to(name):
            raise Refusal(reason)
        reasons = []
        for cautious in (False, True):
            change = self._change(name, cautious, can_move_files)
            if not (reason := self._harm_in(change, name)):
                return change
            reasons.append(reason)
        raise Refusal(reasons[0])

    def _objection_to(self, name: str) -> str | None:
        kind, symbols = self._origin.symbol.kind, {mention.symbol for mention in self._mentions}
        if kind == "block" and "(" in plain(name) and "(" not in self.name:
            return tr('Give just the words that replace "{name}". Its slots stay as they are.', name=self.name)
        if kind == "sprite" and name in _RESERVED:
            return tr('Scratch keeps the name "{name}" for itself.', name=name)
        first = self._index.readings[0]
        owners, shared = {each.owner for each in symbols}, owner_of(first, first.project.stage)
        wanted = self._full(name).upper() if kind == "message" else self._full(name)
        for other in sorted(self._index.mentions, key=lambda mention: mention.role != DECLARES):
            if kind == "block" or other.symbol.name != wanted or other.symbol in symbols:
                continue
            is_in_sight = other.symbol.owner in owners or (kind in _VALUES and shared in (*owners, other.symbol.owner))
            if is_in_sight and (other.symbol.kind == kind or {kind, other.symbol.kind} == {"local", "input"}):
                return tr('The name "{name}" is taken, at {place}.', name=name, place=_short(other.place))
        for mention in self._mentions if not can_stand_bare(name) else ():
            if isinstance(mention, ScriptMention) and needs_bare_name(mention):
                return tr(
                    "{place} changes an item of this list, which needs a name of letters, digits and _.",
                    place=_short(mention.place),
                )
        return None

    def _full(self, name: str) -> str:
        """As the project has it, outside the library that it may be private to."""
        origin = self._origin
        if isinstance(origin, ScriptMention) and origin.symbol.kind not in (*_IN_MANIFEST, "local", "input"):
            return origin.document.scope.full_name(name)
        return name

    def _change(self, name: str, cautious: bool, can_move_files: bool) -> Change:
        change, full = Change(), self._full(name)
        for mention in {mention.place: mention for mention in self._mentions}.values():
            if isinstance(mention, ManifestMention):
                ManifestRenamer(self._index.readings[0], change, can_move_files).rename(mention, full)
            elif isinstance(mention, ScriptMention):
                change.edits += respelt(mention, _as_in(mention, full, name), self._label, cautious)
        return change

    def _harm_in(self, change: Change, name: str) -> str | None:
        try:
            after = self._index.with_files(change.contents(self._index.readings[0].files))
        except ProjectError as unreadable:
            return str(unreadable)
        for error in (error for reading in after.readings for error in reading.errors):
            return tr(
                'With the name "{name}", {place} would have an error: {error}',
                name=name,
                place=_short(error.place),
                error=error.title,
            )
        renamed = [mention.symbol._replace(name=name) for mention in self._mentions]
        if place := first_difference(self._index, after) or unseen_use(after, renamed):
            return tr('With the name "{name}", {place} would mean something else.', name=name, place=_short(place))
        return None


def _as_in(mention: ScriptMention, full: str, typed: str) -> str:
    is_property = mention.slot == "PROPERTY"
    return typed if mention.document.scope.full_name(typed) == full and not is_property else full


def _broken(reading: Reading) -> str | None:
    """A line that cannot be read may hold the name."""
    for error in reading.errors:
        return tr("Mend the error at {place} first: {error}", place=_short(error.place), error=error.title)
    return None


def _short(place: Place | None) -> str:
    name = Path(place.file).name if place else "?"
    return f"{name}:{place.line}" if place and place.line else name
