"""Parses each line by itself, without the project's names, so that an editor can cache the unchanged ones."""

import re
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from lark import Token, Tree

from blockvm import limits
from blockvm.diagnostics import closest
from blockvm.interpreter.blocks.language import CHANGE_ITEM
from blockvm.tools.language.brackets import parse_brackets, span
from blockvm.tools.language.characters import MENU_ARROW, plain, read_comment, unescape
from blockvm.tools.language.formulas import formula_of, joined, listed, negative, phrase_of
from blockvm.tools.language.masking import QUOTES, LexOptions, masked, string_segments
from blockvm.tools.language.nodes import Group, Node, Operation, Part, Phrase, Problem, Span, Text, Word
from blockvm.tools.language.wording import vocabulary
from blockvm.translation import Title, titled, tr

CONSTANTS = ("constant", "shared constant")
DECLARATIONS = ("use", "variable", "shared variable", "list", "shared list", *CONSTANTS)
CONFLICT_MARKER = re.compile(r"(<{7}|\|{7}|>{7}) [^][<>]*$|(<{7}|={7}|>{7}) *$")
_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=")
_PARTNERS = dict(zip("([<{【［)]>】］", ")]>}】］([<【［", strict=True))


class Source(NamedTuple):
    file: str
    """Its name in diagnostics."""
    text: str
    is_standard: bool = False
    """It is a file of the standard library."""


class Assignment(NamedTuple):
    """`name = formula` and the like, with the opcode of the block that it is short for."""

    opcode: str
    variable: Part
    name: str | None
    value: Node
    phrase: Phrase | None = None
    """The right side as one phrase, which may be a call. None after `-=`, `*=` or `/=`."""
    operator: str | None = None
    """For `xs[i] += 1` and the like, the opcode of the operator."""


@dataclass(slots=True)
class Line:
    text: str
    indent: int
    kind: str
    """blank, block, assignment, continued, or one of the `keywords` of the wording files."""
    body: Group
    comment: str | None
    comment_start: int
    """The offset of the `//`, or the length of a line that has none."""
    assignment: Assignment | None
    problem: Problem | None
    """A bracket or mark that is wrong. The line is still read as well as it can be."""
    parts: list[Part]
    marks: set[str]
    """Every mark on the line, at any depth of brackets."""
    has_quotes: bool
    """Whether a quote stands outside its square brackets and its comment."""
    bracketed: "Line | None" = field(default=None, init=False, repr=False, compare=False)
    """Caches the result of `with_implicit_brackets`."""


LineCache = dict[str | tuple[str, LexOptions], Line]
"""The lines that have been read before, by their text."""


def split_lines(text: str) -> list[str]:
    return re.split("\r\n|\r|\n", text.removeprefix("\ufeff"))


def is_too_long(text: str) -> bool:
    if len(text) <= limits.SCRIPT_PIECES:
        return False
    return any(islice(re.finditer(r"\[[^]\r\n]*]?|\w+|\S|\r\n?|\n", text), limits.SCRIPT_PIECES, None))


def parse_lines(text: str, cache: LineCache) -> list[Line]:
    return [cache.get(line) or cache.setdefault(line, parse_line(line)) for line in split_lines(text)]


def parsed(text: str, options: LexOptions, cache: LineCache) -> Line:
    return cache.get((text, options)) or cache.setdefault((text, options), _LineReader(text, options).read())


def parse_line(text: str) -> Line:
    if CONFLICT_MARKER.match(text):
        return replace(parse_line(""), text=text, problem=Problem(0, len(text), *unfinished_merge()))
    return _LineReader(text, LexOptions()).read()


class _LineReader:
    def __init__(self, text: str, options: LexOptions) -> None:
        self.text, self.options, self.masked = text, options, masked(text, options)
        self.problems: list[Problem] = []
        self.groups: dict[int, Group] = {}
        self.marks: set[str] = set()
        self.words: list[Word] = []

    def read(self) -> Line:
        *inner, tree = parse_brackets(self.masked.text).iter_subtrees()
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
        quotes = bool(QUOTES.search(self.text)) and any(QUOTES.search(word.plain) for word in self.words)
        return Line(
            self.text, indent, kind, body, comment, comment_start, assignment, problem, parts, self.marks, quotes
        )

    def _bracketed(self, tree: Tree[Token]) -> Group:
        opener, *children, closer = tree.children
        assert isinstance(opener, Token) and isinstance(closer, Token)
        start, inside = span(opener)
        parts, marks = self._content(children)
        if closer.type == "MISSING":
            self.problems.append(unclosed("[" if start in self.masked.indexes else opener[0], start))
        phrase = phrase_of(parts, self.text, inside)
        formula = formula_of(parts, self.text, phrase)
        has_commas = any(isinstance(part, Word) and part.plain == "," for part in parts)
        values = listed(parts, self.text) if has_commas else ()
        return Group(start, span(closer)[1], opener.value, phrase, formula, marks, values)

    def _content(self, children: list[Token | Tree[Token]]) -> tuple[list[Part], dict[str, tuple[Text | Group, ...]]]:
        if children and isinstance(last := children[-1], Tree) and last.data == "marks":
            marks = self._marks(self._parts(last.children[1:]))
            self.marks.update(marks)
            return self._parts(children[:-1]), marks
        return self._parts(children), {}

    def _parts(self, children: list[Token | Tree[Token]]) -> list[Part]:
        parts: list[Part] = []
        for part in map(self._part, children):
            if part.start in self.masked.indexes and isinstance(part, Group) and parts:
                start = parts.pop().start
                items = Text(start, part.start, name := self.text[start : part.start], name)
                part = _as_group(Operation(start, part.end, "data_itemoflist", (part, items)), "[", part)
            parts.append(part)
        return parts

    def _quoted(self, start: int, end: int) -> Text | Group:
        pieces: list[Text | Group] = []
        for kind, first, last in string_segments(self.text, start, end):
            if kind == "text":
                typed = re.sub(r"(\\.)|([{}｛｝])\2", r"\1\2", self.text[first:last])
                pieces.append(Text(first, last, unescape(typed), None))
            elif kind == "interpolation":
                pieces.append(self._interpolation(first, last))
            else:
                hint = tr('Put a "}}" after the formula. For the sign itself, write "{{{{".')
                self.problems.append(replace(unclosed("{", first), hint=hint))
        if not any(isinstance(piece, Group) for piece in pieces):
            return Text(start, end, "".join(piece.value for piece in pieces if isinstance(piece, Text)), None)
        # Even one formula alone is joined, which makes it text.
        texts = pieces if len(pieces) > 1 else [*pieces, Text(end - 1, end - 1, "", None)]
        return _as_group(joined(texts, Span(start, end)), '"', pieces[0])

    def _interpolation(self, start: int, end: int) -> Text | Group:
        """Parses the formula in braces as a line of its own, padded so that its offsets stay right."""
        line = _LineReader(f"{' ' * start}({self.text[start + 1 : end - 1]})", self.options).read()
        self.problems += [line.problem] if line.problem else []
        match line.parts:
            case [Group() as group] if not group.empty:
                return group
        title = titled("empty-braces", "these braces need a formula in them")
        self.problems.append(Problem(start, end, title, tr('For the signs themselves, write "{{{{" and "}}}}".')))
        return Text(start, end, "", None)

    def _part(self, child: Token | Tree[Token]) -> Part:
        if isinstance(child, Tree):
            return self.groups[id(child)]
        start, end = span(child)
        match child.type:
            case "TEXT" if start in self.masked.quoted:
                return self._quoted(start, end)
            case "TEXT":
                return _text(start, end, self.text[start + 1 : end - 1])
            case "ROUND_MENU":
                shown = unescape(self.text[start + 1 : start + child.rindex("v")].strip())
                return Text(start, end, shown, shown)
            case "UNCLOSED_TEXT":
                self.problems.append(unclosed(child[0], start))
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
        self.words.append(Word(start, end, child.value))
        return self.words[-1]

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
        elif isinstance(variable, Group) and variable.bracket == "[":
            if sign.plain == "=":
                return Assignment("data_replaceitemoflist", variable, None, value, phrase)
            return Assignment(CHANGE_ITEM, variable, None, value, phrase, vocabulary().operators[sign.plain[0]].opcode)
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


def _as_group(operation: Operation, bracket: str, inner: Text | Group) -> Group:
    phrase = Phrase(operation.start, operation.end, ("", ""), (inner,), ("", ""), None, bare=True)
    return Group(operation.start, operation.end, bracket, phrase, operation)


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
        if keyword in (*DECLARATIONS, "opcode") and keyword not in CONSTANTS:
            return keyword
    keyword = words.keywords.get(phrase.key)
    return keyword if keyword in ("end", "else", "else if", "loose") else "block"
