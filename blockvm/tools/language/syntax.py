"""Reads each line of a file by itself, without the project's names, so that an editor can keep what did not change."""

import re
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import NamedTuple

from lark import Token, Tree

from blockvm import limits
from blockvm.diagnostics import closest
from blockvm.tools.language.brackets import parse_brackets, span
from blockvm.tools.language.characters import MENU_ARROW, plain, read_comment, unescape
from blockvm.tools.language.formulas import formula_of, negative, phrase_of
from blockvm.tools.language.nodes import Group, Node, Operation, Part, Phrase, Problem, Text, Word
from blockvm.tools.language.wording import vocabulary
from blockvm.translation import Title, titled, tr

DECLARATIONS = ("use", "variable", "shared variable", "list", "shared list")
CONFLICT_MARKER = re.compile(r"(<{7}|\|{7}|>{7}) [^][<>]*$|(<{7}|={7}|>{7}) *$")
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=")
_PARTNERS = dict(zip("([<【［)]>】］", ")]>】］([<【［", strict=True))


class Source(NamedTuple):
    file: str
    """The name that messages give it."""
    text: str


class Assignment(NamedTuple):
    """`name = formula` or one of its kin, as the block that it is short for."""

    opcode: str
    variable: Part
    name: str | None
    value: Node
    phrase: Phrase | None = None
    """The value as one block, unless the sign makes a formula of it."""


@dataclass(slots=True)
class Line:
    text: str
    indent: int
    kind: str
    """blank, block, assignment, or one of the `keywords` of the wording files."""
    body: Group
    comment: str | None
    comment_start: int
    """The offset of the `//`, or the length of a line that has none."""
    assignment: Assignment | None
    problem: Problem | None
    """A bracket or mark that is wrong. The line is still read as well as it can be."""


def split_lines(text: str) -> list[str]:
    return re.split("\r\n|\r|\n", text.removeprefix("\ufeff"))


def is_too_long(text: str) -> bool:
    if len(text) <= limits.SCRIPT_PIECES:
        return False
    return any(islice(re.finditer(r"\[[^]\r\n]*]?|\w+|\S|\r\n?|\n", text), limits.SCRIPT_PIECES, None))


def parse_lines(text: str, cache: dict[str, Line]) -> list[Line]:
    """Every line of a file. `cache` holds the lines that have been read before, by their text, and gains the rest."""
    return [cache.get(line) or cache.setdefault(line, parse_line(line)) for line in split_lines(text)]


def parse_line(text: str) -> Line:
    if CONFLICT_MARKER.match(text):
        return replace(_LineReader("").read(), text=text, problem=Problem(0, len(text), *unfinished_merge()))
    return _LineReader(text).read()


class _LineReader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.problems: list[Problem] = []
        self.groups: dict[int, Group] = {}

    def read(self) -> Line:
        *inner, tree = parse_brackets(self.text).iter_subtrees()
        for bracketed in inner:
            if bracketed.data != "marks":
                self.groups[id(bracketed)] = self._bracketed(bracketed)
        comment, comment_start = None, len(self.text)
        if tree.children and isinstance(last := tree.children[-1], Token) and last.type == "COMMENT":
            comment_start = span(last)[0]
            comment = read_comment(self.text[comment_start:])
            tree.children.pop()
        spaces = len(self.text) - len(plain(self.text).lstrip())
        parts, marks = self._content(tree.children)
        phrase = phrase_of(parts, self.text, spaces)
        body = Group(phrase.start, phrase.end, "", phrase, phrase, marks)
        called = "custom" in marks
        assignment = None if called else self._assignment(parts)
        kind = "assignment" if assignment else "block" if called else _kind(body)
        indent = len(self.text[:spaces].replace("\u3000", "  ").expandtabs(4))
        problem = next(iter(self.problems), None)
        return Line(self.text, indent, kind, body, comment, comment_start, assignment, problem)

    def _bracketed(self, tree: Tree[Token]) -> Group:
        opener, *children, closer = tree.children
        assert isinstance(opener, Token) and isinstance(closer, Token)
        start, inside = span(opener)
        parts, marks = self._content(children)
        if closer.type == "MISSING":
            self._unclosed(opener)
        phrase = phrase_of(parts, self.text, inside)
        formula = formula_of(parts, self.text, phrase)
        return Group(start, span(closer)[1], opener.value, phrase, formula, marks, self._listed(parts))

    def _listed(self, parts: list[Part]) -> tuple[Group, ...]:
        commas = [index for index, part in enumerate(parts) if isinstance(part, Word) and part.plain == ","]
        if not commas:
            return ()
        runs = [parts[before + 1 : after] for before, after in pairwise([-1, *commas, len(parts)])]
        phrases = [(phrase_of(run, self.text), run) for run in runs] if all(runs) else []
        return tuple(Group(each.start, each.end, "", each, formula_of(run, self.text, each)) for each, run in phrases)

    def _content(self, children: list[Token | Tree[Token]]) -> tuple[list[Part], dict[str, tuple[Text | Group, ...]]]:
        if children and isinstance(last := children[-1], Tree) and last.data == "marks":
            return list(map(self._part, children[:-1])), self._marks(list(map(self._part, last.children[1:])))
        return list(map(self._part, children)), {}

    def _part(self, child: Token | Tree[Token]) -> Part:
        if isinstance(child, Tree):
            return self.groups[id(child)]
        start, end = span(child)
        match child.type:
            case "TEXT":
                return _text(start, end, self.text[start + 1 : end - 1])
            case "ROUND_MENU":
                shown = unescape(self.text[start + 1 : start + child.rindex("v")].strip())
                return Text(start, end, shown, shown)
            case "UNCLOSED_TEXT":
                self._unclosed(child)
                return _text(start, end, self.text[start + 1 :].partition(" v")[0] + " v")
        if child.type == "STRAY" or child.value in ("]", "】", "］"):
            hint = tr('Take it out, or put a "{bracket}" where the bracket begins.', bracket=_PARTNERS[child.value])
            if child.value == ">" and "=>" in self.text:
                hint = tr('For "at least", the signs go the other way round: ">=".')
            self.problems.append(
                Problem(
                    start, end, titled("stray-bracket", 'this "{bracket}" closes nothing', bracket=child.value), hint
                )
            )
        return Word(start, end, child.value)

    def _unclosed(self, opener: Token) -> None:
        self.problems.append(unclosed(opener[0], span(opener)[0]))

    def _marks(self, parts: list[Part]) -> dict[str, tuple[Text | Group, ...]]:
        """Marks are known words, each followed by its values. Commas between them are optional."""
        known = vocabulary().marks
        phrase = phrase_of(parts, self.text)
        marks: dict[str, tuple[Text | Group, ...]] = {}
        mark = None
        for index, words in enumerate(phrase.key):
            while words and (found := max(filter(words.startswith, known), key=len, default=None)):
                marks[mark := known[found]] = ()
                words = words.removeprefix(found).lstrip()
            if words or (mark is None and phrase.slots):
                close = closest(words, known)
                hint = (
                    tr('Did you mean "{meant}"?', meant=close)
                    if close
                    else tr('A mark is a word such as "looks" or "custom".')
                )
                self.problems.append(
                    Problem(
                        phrase.start,
                        phrase.end,
                        titled("unknown-mark", '"{words}" is not a mark that I know', words=words),
                        hint,
                    )
                )
                break
            if mark and index < len(phrase.slots):
                marks[mark] += (phrase.slots[index],)
        return marks

    def _assignment(self, parts: list[Part]) -> Assignment | None:
        if len(parts) < 2 or not isinstance(sign := parts[1], Word) or sign.plain not in _ASSIGNMENTS:
            return None
        variable, formula = parts[0], parts[2:]
        target = phrase_of([variable], self.text)
        value = formula_of(formula, self.text, phrase := phrase_of(formula, self.text))
        if not formula:
            value = Problem(
                sign.start,
                sign.end,
                titled("missing-operand", '"{word}" has nothing after it', word=sign.plain),
                tr("Give the variable a value."),
            )
        elif sign.plain == "-=":
            value = negative(value, sign)
        elif sign.plain in ("*=", "/="):
            opcode = vocabulary().operators[sign.plain[0]].opcode
            value = Operation(
                variable.start, value.end, opcode, (variable if isinstance(variable, Group) else target, value)
            )
        if isinstance(variable, Text):
            name = variable.choice if sign.plain[0] not in "*/" else None
        else:
            target = variable.phrase if isinstance(variable, Group) else target
            name = target.name if target.literal is None else None
        opcode = "data_changevariableby" if sign.plain in ("+=", "-=") else "data_setvariableto"
        return Assignment(opcode, variable, name, value, phrase if formula and sign.plain in ("=", "+=") else None)


def unfinished_merge() -> tuple[Title, str]:
    hint = tr('Keep the lines that you want, and take out the other version and the lines of "<", "=" and ">".')
    return titled("conflict-marker", "git left this mark where two people changed the same lines"), hint


def unclosed(bracket: str, start: int) -> Problem:
    hint = tr('Put a "{bracket}" where it should end.', bracket=_PARTNERS[bracket])
    return Problem(
        start, start + 1, titled("unclosed-bracket", 'this "{bracket}" is never closed', bracket=bracket), hint
    )


def _text(start: int, end: int, inside: str) -> Text:
    arrow = MENU_ARROW.search(inside[-2:])
    before = inside[: -len(arrow[0])] if arrow else ""
    if not arrow or (len(before) - len(before.rstrip("\\"))) % 2:
        return Text(start, end, unescape(inside), None)
    return Text(start, end, unescape(before if arrow[0] == " v" else inside), unescape(before))


def _kind(body: Group) -> str:
    words, phrase = vocabulary(), body.phrase
    if body.empty:
        return "blank"
    if words.definition.match(plain(phrase.labels[0])):
        return "define"
    if phrase.slots and isinstance(phrase.slots[0], Text) and phrase.key not in words.blocks:
        keyword = words.keywords.get((phrase.key[0], ""))
        if keyword in DECLARATIONS or keyword == "opcode":
            return keyword
    keyword = words.keywords.get(phrase.key)
    return keyword if keyword in ("end", "else", "else if", "loose") else "block"
