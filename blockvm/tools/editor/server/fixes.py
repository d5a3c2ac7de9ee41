"""Turns a problem's hint into edits. Each is tried on the project first, and offered only if the problem goes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from blockvm.diagnostics import Diagnostic, Place
from blockvm.interpreter.blocks.language import LOCAL
from blockvm.tools.editor.checking import problems_of
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.edits import Change, Edit
from blockvm.tools.editor.server.mentions import ScriptMention, Symbol, mentions_in
from blockvm.tools.editor.server.pieces import Pieces, entry_at, is_comment
from blockvm.tools.editor.server.respelling import can_stand_bare, respelt
from blockvm.tools.language.characters import plain, spell_menu, spell_name, spell_text
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.habits import FORMULAS, LONGEST_HABIT, STATEMENTS
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.nodes import Phrase, Span, Text
from blockvm.tools.language.wording import vocabulary
from blockvm.translation import Message, catalogue, tr

_MISSPELT = ("name", "shown", "typed", "word", "words")
"""What a title calls the text that its hint has a better spelling for."""
_HABITS = {hint for hint in (*STATEMENTS.values(), *FORMULAS.values()) if "count from 1" not in hint}
"""Only the user can tell which item an index was meant to reach."""
_QUOTED = re.compile('["“]([^"”]*)["”]')
_MOST_CLOSINGS = 4


class Fix(NamedTuple):
    title: str
    change: Change


def fixes(reading: Reading, problem: Diagnostic, problems: list[Diagnostic]) -> Iterator[Fix]:
    """`problems` are all those of the reading."""
    if not problem.place or not (documents := reading.documents_of(Path(problem.place.file))):
        return
    if not problem.place.line or not (entry := entry_at(documents[0], problem.place.line)):
        return
    fixer, offered = _Fixer(reading, documents[0], entry, problem, problem.place), set()
    # A word that is spelt right at last may show the line's next mistake. Any other fix must leave fewer errors.
    for candidates, fewer in (fixer.respellings(), 0), (fixer.rewritings(), problem.severity == "error"):
        for fix in (each for each in candidates if each.title not in offered):
            after = problems_of(reading.with_texts(fix.change.contents(reading.files)))
            if _alike(problem, after) < _alike(problem, problems) and _errors(after) <= _errors(problems) - fewer:
                offered.add(fix.title)
                yield fix


def _alike(problem: Diagnostic, problems: list[Diagnostic]) -> int:
    return sum(each.title == problem.title for each in problems)


def _errors(problems: list[Diagnostic]) -> int:
    return sum(each.severity == "error" for each in problems)


def _value_in(message: object, name: str) -> str | None:
    """What a message was given for a placeholder, which is the same in every language."""
    values = getattr(message, "values", {}) if isinstance(message, Message) else {}
    if name in values:
        return str(values[name])
    return next(filter(None, (_value_in(each, name) for each in values.values())), None)


class _Fixer:
    def __init__(self, reading: Reading, document: Document, entry: Entry, problem: Diagnostic, place: Place) -> None:
        self._reading, self._document, self._entry, self._place = reading, document, entry, place
        self._code, self._hint = problem.code, problem.hint
        self._name = next(filter(None, (_value_in(problem.title, each) for each in _MISSPELT)), "")
        self._pieces = Pieces(entry)
        self._start = entry.offset_of(place)
        self._typed = entry.line.text[self._start : self._start + place.width]
        self._language = language_of(document)
        self._words = vocabulary().languages[self._language]

    def respellings(self) -> Iterator[Fix]:
        """The hint has either a name in the problem's place, or all that should stand there."""
        if not (meant := _value_in(self._hint, "meant")):
            return
        is_whole = self._code in ("unknown-block", "unknown-mark")
        nodes = [] if is_whole else self._named(self._typed[1:-1] if self._code == "unknown-library" else self._name)
        # A variable that a slip has made is put right wherever it stands.
        if self._code in ("similar-variable", "unread-variable", "unread-list"):
            yield self._respelling(mentions_in(self._reading, self._document), meant)
        for node in nodes:
            symbol = Symbol("", None, self._name)
            mention = ScriptMention(symbol, "", {}, self._document, self._pieces, node, None, "", None)
            yield self._respelling([mention], meant)
        if not nodes and "\n" not in self._typed:
            is_name = not is_whole and self._typed == self._name and not can_stand_bare(meant)
            yield _replacing(self._place, f"({spell_name(meant)})" if is_name else meant)

    def rewritings(self) -> Iterator[Fix]:
        code, name, typed = self._code, self._name, self._typed
        if code == "unknown-variable" and plain(typed).startswith("("):
            yield _replacing(self._place, f"({spell_menu(name)[1:-1]})")
        elif code in ("unknown-variable", "unknown-list", "similar-variable"):
            group, text = self._pieces.brackets.get(self._start), _value_in(self._hint, "text")
            yield from self._declarations("list" if code == "unknown-list" else "variable")
            if text and group and group.phrase.name == name:
                yield _replacing(self._place_of(group), text)
        elif code in ("name-needs-brackets", "menu-for-value"):
            yield _replacing(self._place, f"({spell_name(name)})")
        elif code in ("text-as-number", "text-for-variable") and _value_in(self._hint, "name"):
            yield from (_replacing(self._place_of(each), f"({spell_name(name)})") for each in self._named(name))
        elif code == "leading-zero":
            at = self._entry.line.text.find(name, self._start - 1)
            yield _replacing(self._place_of(Span(at, at + len(name))), spell_text(name))
        elif code == "unclosed-bracket":
            yield from self._closings(_value_in(self._hint, "bracket") or "}")
        elif code in ("stray-bracket", "stray-end", "forum-tag"):
            yield self._taking_out(self._start, self._start + len(typed))
        elif code == "no-hat":
            yield self._adding(self._entry, self._words.blocks["event_whenflagclicked"][0].fill([]))
        elif code == "missing-end":
            opener = self._document.entries[int(_value_in(self._hint, "number") or 1) - 1]
            yield self._adding(self._entry, self._words.keyword("end"), like=opener)
        elif code == "read-only-input":
            hat = max(each.number for each in self._document.of_kind("define") if each.number < self._entry.number)
            spelt = name if can_stand_bare(name) else f"({spell_name(name)})"
            yield self._adding(self._document.entries[hat], self._words.blocks[LOCAL][0].fill([spelt, spelt]))
        else:
            yield from self._habits()

    def _habits(self) -> Iterator[Fix]:
        """What the hint quotes, if that is made of what was typed or is just words, and so is no mere example."""
        hint, typed = self._hint, self._typed
        if mark := re.search(r"(?<!\S)#", typed):
            yield _replacing(self._place_of(Span(self._start + mark.start(), self._start + mark.end())), "//")
        elif plain(typed).endswith(";"):
            yield self._taking_out(self._start + len(typed) - 1, self._start + len(typed))
        # A hint has only the start of a long line, and no full-width characters.
        is_whole = typed == plain(typed[:LONGEST_HABIT]) and "\n" not in typed
        if is_whole and isinstance(hint, Message) and hint.forms and hint.forms[0] in _HABITS:
            groups = hint.values.keys() - {"slots"}
            last = {"{slots}", "{" + max(groups, default="") + "}"}
            for at, quote in enumerate(_QUOTED.findall(catalogue(self._language).gettext(hint.forms[0]))):
                if any(each in quote for each in last) or (at == 0 and quote.replace(" ", "").isalpha()):
                    yield _replacing(self._place, quote.format_map(hint.values))

    def _respelling(self, mentions: list[ScriptMention], meant: str) -> Fix:
        misspelt = (each for each in mentions if each.symbol.name == self._name)
        edits = [edit for each in misspelt for edit in respelt(each, meant, 0, cautious=False)]
        return Fix(_changing_to(meant), Change(edits))

    def _named(self, name: str) -> list[Text | Phrase]:
        nodes: list[Text | Phrase] = [*self._pieces.texts.values(), *self._pieces.phrases.values()]
        end = self._start + self._place.width
        return [node for node in nodes if node.name == name and self._start <= node.start and node.end <= end]

    def _declarations(self, kind: str) -> Iterator[Fix]:
        entries, name = self._document.entries, self._name
        first = next((each for each in entries if each.line.kind not in ("blank", "use")), entries[0])
        # A comment right above a line belongs to it.
        while first.number > 1 and is_comment(entries[first.number - 2]):
            first = entries[first.number - 2]
        for keyword in (kind, f"shared {kind}"):
            yield self._adding(first, self._words.keyword(keyword, name if can_stand_bare(name) else spell_menu(name)))

    def _closings(self, bracket: str) -> Iterator[Fix]:
        """After one of the last words of the line, or else after the first word in the bracket."""
        text = plain(self._place.text[: self._document.entries[self._place.line - 1].typed.comment_start]).rstrip()
        ends = [at for at in range(len(text), self._place.column, -1) if text[at : at + 1] in ("", " ", '"')]
        for at in dict.fromkeys([*ends[: _MOST_CLOSINGS - 1], *ends[-1:]]):
            edit = Edit(self._place._replace(column=at + 1, width=0), bracket)
            yield Fix(tr('Put in "{text}"', text=bracket), Change([edit]))

    def _taking_out(self, start: int, end: int) -> Fix:
        title = tr('Take out "{text}"', text=self._entry.line.text[start:end])
        return Fix(title, Change([Edit(self._place_of(Span(start, end)), "")]))

    def _adding(self, above: Entry, line: str, like: Entry | None = None) -> Fix:
        text = (like or above).typed.text
        indent, newline = (
            text[: len(text) - len(text.lstrip())],
            "\r\n" if "\r\n" in self._document.source.text else "\n",
        )
        edit = Edit(Place(self._place.file, above.number, 1, 0, above.typed.text), indent + line + newline)
        return Fix(tr('Add the line "{text}"', text=line), Change([edit]))

    def _place_of(self, piece: Span) -> Place:
        return self._document.place(self._entry, piece)


def _replacing(place: Place, text: str) -> Fix:
    return Fix(_changing_to(text), Change([Edit(place, text)]))


def _changing_to(text: str) -> str:
    return tr('Change to "{text}"', text=text)
