"""Turns a problem's hint into edits. Each is tried on the project first, and offered only if the problem goes."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from blockvm.diagnostics import Diagnostic, Place
from blockvm.tools.editor.checking import problems_of
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.edits import Change, Edit
from blockvm.tools.editor.server.mentions import ScriptMention, Symbol, entry_at
from blockvm.tools.editor.server.pieces import Pieces
from blockvm.tools.editor.server.respelling import can_stand_bare, respelt
from blockvm.tools.language.characters import plain, spell_menu, spell_name, spell_text
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.nodes import Phrase, Span, Text
from blockvm.tools.language.wording import vocabulary
from blockvm.translation import Message, tr

_MISSPELT = ("name", "shown", "typed", "word", "words")
"""What a title calls the text that its hint has a better spelling for."""


class Fix(NamedTuple):
    title: str
    change: Change


def fixes(reading: Reading, problem: Diagnostic, problems: list[Diagnostic]) -> Iterator[Fix]:
    """`problems` are all those of the reading."""
    if not problem.place or not (documents := reading.documents_of(Path(problem.place.file))):
        return
    if not problem.place.line or not (entry := entry_at(documents[0], problem.place.line)):
        return
    offered = set()
    for title, edits in _Fixer(documents[0], entry, problem, problem.place).candidates():
        change = Change(edits)
        if title not in offered and _helps(
            problem, problems, problems_of(reading.with_texts(change.contents(reading.files)))
        ):
            offered.add(title)
            yield Fix(title, change)


def _helps(problem: Diagnostic, before: list[Diagnostic], after: list[Diagnostic]) -> bool:
    """A line that can be read at last may show its next mistake, so the number of errors need not fall."""
    same = [sum(each.title == problem.title for each in problems) for problems in (before, after)]
    errors = [sum(each.severity == "error" for each in problems) for problems in (before, after)]
    return same[1] < same[0] and errors[1] <= errors[0]


def value_in(message: object, name: str) -> str | None:
    """What a message was given for a placeholder, which is the same in every language."""
    values = getattr(message, "values", {}) if isinstance(message, Message) else {}
    if name in values:
        return str(values[name])
    return next(filter(None, (value_in(each, name) for each in values.values())), None)


class _Fixer:
    def __init__(self, document: Document, entry: Entry, problem: Diagnostic, place: Place) -> None:
        self._document, self._entry, self._problem, self._place = document, entry, problem, place
        self._pieces = Pieces(entry)
        self._start = self._pieces.offset_of(place)
        self._typed = entry.line.text[self._start : self._start + place.width]
        self._language = vocabulary().languages[language_of(document)]
        self._newline = "\r\n" if "\r\n" in document.source.text else "\n"

    def candidates(self) -> Iterator[tuple[str, list[Edit]]]:
        code, title, hint = self._problem.code, self._problem.title, self._problem.hint
        name = next(filter(None, (value_in(title, each) for each in _MISSPELT)), "")
        if meant := value_in(hint, "meant"):
            yield from ((_changing_to(meant), edits) for edits in self._respellings(name, meant))
        if code in ("unknown-variable", "unknown-list", "similar-variable"):
            yield from self._declarations("list" if code == "unknown-list" else "variable", name)
        elif code == "name-needs-brackets":
            yield self._replacing(self._place, f"({spell_name(name)})")
        elif code in ("text-as-number", "text-for-variable") and value_in(hint, "name"):
            for text in self._named(name):
                yield self._replacing(self._document.place(self._entry, text), f"({spell_name(name)})")
        elif code == "leading-zero":
            at = self._entry.line.text.find(name, self._start - 1)
            yield self._replacing(self._document.place(self._entry, Span(at, at + len(name))), spell_text(name))
        elif code == "unclosed-bracket":
            yield from self._closings(value_in(hint, "bracket") or "}")
        elif code in ("stray-bracket", "stray-end"):
            yield tr('Take out "{text}"', text=self._typed), [Edit(self._place, "")]
        elif code == "missing-end":
            opener = self._document.entries[int(value_in(hint, "number") or 1) - 1]
            yield self._adding(self._entry, self._language.keyword("end"), like=opener)
        elif code == "read-only-input":
            hat = next(
                each for each in reversed(self._document.entries[: self._entry.number]) if each.line.kind == "define"
            )
            spelt = name if can_stand_bare(name) else f"({spell_name(name)})"
            line = self._language.blocks["blk_local"][0].fill([spelt, spelt])
            yield self._adding(self._document.entries[hat.number], line)

    def _respellings(self, typed: str, meant: str) -> Iterator[list[Edit]]:
        """The hint has either a name in the problem's place, or all that should stand there."""
        is_whole = self._problem.code in ("unknown-block", "unknown-mark")
        nodes = [] if is_whole else self._named(typed)
        if self._problem.code == "unknown-library":
            nodes = self._named(self._typed[1:-1])
        for node in nodes:
            mention = ScriptMention(Symbol("", None, typed), "", {}, self._document, self._pieces, node, None, "", None)
            yield list(respelt(mention, meant, 0, cautious=False))
        if not nodes and "\n" not in self._typed:
            is_name = not is_whole and self._typed == typed and not can_stand_bare(meant)
            yield [Edit(self._place, f"({spell_name(meant)})" if is_name else meant)]

    def _named(self, name: str) -> list[Text | Phrase]:
        nodes: list[Text | Phrase] = [*self._pieces.texts.values(), *self._pieces.phrases.values()]
        end = self._start + self._place.width
        return [node for node in nodes if node.name == name and self._start <= node.start and node.end <= end]

    def _declarations(self, kind: str, name: str) -> Iterator[tuple[str, list[Edit]]]:
        entries = self._document.entries
        first = next((each for each in entries if each.line.kind not in ("blank", "use")), entries[0])
        # A comment right above a line belongs to it.
        while (
            first.number > 1
            and (above := entries[first.number - 2]).line.kind == "blank"
            and above.line.comment is not None
        ):
            first = above
        for keyword in (kind, f"shared {kind}"):
            yield self._adding(
                first, self._language.keyword(keyword, name if can_stand_bare(name) else spell_menu(name))
            )

    def _closings(self, bracket: str) -> Iterator[tuple[str, list[Edit]]]:
        """At the end of the line, or of an earlier word or bracket."""
        text = plain(self._place.text[: self._document.entries[self._place.line - 1].typed.comment_start]).rstrip()
        ends = [at for at in range(len(text), self._place.column, -1) if text[at : at + 1] in ("", " ", '"')]
        for at in ends[:4]:
            yield tr('Put in "{text}"', text=bracket), [Edit(self._place._replace(column=at + 1, width=0), bracket)]

    def _replacing(self, place: Place, text: str) -> tuple[str, list[Edit]]:
        return _changing_to(text), [Edit(place, text)]

    def _adding(self, above: Entry, line: str, like: Entry | None = None) -> tuple[str, list[Edit]]:
        text = (like or above).typed.text
        place = Place(self._place.file, above.number, 1, 0, above.typed.text)
        indent = text[: len(text) - len(text.lstrip())]
        return tr('Add the line "{text}"', text=line), [Edit(place, indent + line + self._newline)]


def _changing_to(text: str) -> str:
    return tr('Change to "{text}"', text=text)
