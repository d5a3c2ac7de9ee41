"""Spells each line again, in Scratch's own words and evenly spaced. Brackets and short forms stay as typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from blockvm.interpreter.blocks.language import CONSTANT
from blockvm.interpreter.blocks.slots import Menu
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.model import Block
from blockvm.tools.editor.blocks import on_its_line
from blockvm.tools.language.calls import listed_arguments
from blockvm.tools.language.characters import key, plain, read_comment, spell_menu
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.languages import wording_of
from blockvm.tools.language.masking import QUOTES
from blockvm.tools.language.nodes import Group, Node, Operation, Phrase, Span, Text
from blockvm.tools.language.scope import NAME_FIELDS
from blockvm.tools.language.signatures import booleans_of, interleave
from blockvm.tools.language.spelling import Speller
from blockvm.tools.language.syntax import DECLARATIONS, Assignment, Line
from blockvm.tools.language.wording import FUNCTION_WORDS, USUAL_LANGUAGE, Wording, vocabulary

_CLOSERS = {"(": ")", "<": ">"}
_ASSIGNING = re.compile(r"[-+*/]?=")
_USUAL_SIGNS = {"==": "="}


class Respeller:
    def __init__(self, document: Document, language: str | None) -> None:
        self._document, self._language = document, language
        self._speller = Speller(replace(document.scope), language) if language else None

    def spellings(self) -> Iterator[list[str]]:
        """For each line, the ways to write it, from the best down to the way that it was."""
        for entry in self._document.entries:
            line, typed = entry.line, _unindented(entry)
            if line.kind == "continued":
                continue
            if "\n" in line.text:
                yield from self._continued(entry)
                continue
            if line.kind == "blank":
                yield ["//" + typed[2:].rstrip() if typed else ""]
                continue
            code_end, comment = _comment_of(line)
            with deep_recursion():
                codes = [_Line(entry, self._language).spell(code_end), *self._printed(entry)]
            yield list(dict.fromkeys([*(code + comment for code in codes), typed]))

    def _continued(self, first: Entry) -> Iterator[list[str]]:
        """The lines of a long statement, which keeps its breaks and their comments."""
        entries = self._document.entries[first.number - 1 : first.number + first.line.text.count("\n")]
        with deep_recursion():
            codes = _Line(first, self._language).spell(first.line.comment_start).split("\n")
        for index, entry in enumerate(entries):
            typed = _unindented(entry).rstrip()
            spelt = codes[index].strip() + _comment_of(entry.typed)[1] if len(codes) == len(entries) else typed
            yield list(dict.fromkeys([spelt.strip(), typed]))

    def _printed(self, entry: Entry) -> Iterator[str]:
        """As `blockvm import` would write it, with the marks that a translation needs where it meets a name."""
        if not (speller := self._speller) or not (block := entry.block):
            return
        if entry.line.kind == "define" or speller.starts_script(block):
            speller.scope.enter(block.signature)
        if entry.line.kind == "else if":
            yield speller.language.keyword("else if", speller.condition(block))
        elif entry.line.kind in ("block", "assignment"):
            yield speller.reporter(block) if speller.is_reporter(block) else speller.statement(block, first=True)


def _unindented(entry: Entry) -> str:
    text = entry.typed.text
    return text[len(text) - len(plain(text).lstrip()) :]


def _comment_of(line: Line) -> tuple[int, str]:
    """Where the code ends, and the comment after it. The gap between them stays, since it may line comments up."""
    starts = (found.start() for found in re.finditer("(?=//)", plain(line.text)) if found.start() >= line.body.end)
    start = next((at for at in starts if read_comment(line.text[at:]) == line.comment), len(line.text))
    end = len(plain(line.text[:start]).rstrip())
    return end, f"{' ' * max(1, start - end)}//{line.text[start + 2 :].rstrip()}" if line.text[start:] else ""


class _Line:
    def __init__(self, entry: Entry, language: str | None) -> None:
        self.entry, self.text, self.language = entry, entry.line.text, language
        self.words = vocabulary()
        self.blocks: dict[tuple[int, int], Block] = {}
        for block in on_its_line(entry.block) if entry.block else ():
            if place := block.place:
                start = entry.offset_of(place)
                self.blocks[start, start + place.width] = block

    def spell(self, end: int) -> str:
        line = self.entry.line
        return _joined(self._body(line.kind, line.body.phrase), self._marks(line.body, end))

    def _body(self, kind: str, phrase: Phrase) -> str:
        if assignment := self.entry.line.assignment:
            return self._assignment(assignment)
        if kind == "block":
            return self._typed(phrase) if self.entry.declaration else self._phrase(phrase)
        if kind == "define":
            first, *labels = self._labels(phrase)
            found = self.words.definition.match(plain(first))
            assert found
            words = interleave(
                [first[found.end() :].strip(), *labels], [self._bracketed(slot) for slot in phrase.slots]
            )
            return f"{self._keyword(kind, found[0])} {words}".rstrip()
        if kind in (*DECLARATIONS, "opcode"):
            rest = re.sub(r"\A\s*[=＝]\s*", " = ", self.text[phrase.slots[0].end : phrase.end])
            return self._keyword(kind, phrase.key[0], self._bracketed(phrase.slots[0])) + rest
        return self._keyword(kind, phrase.key[0], *map(self._node, phrase.slots))

    def _keyword(self, name: str, typed: str, slot: str = "") -> str:
        languages = self.words.languages
        own = (
            code
            for code in languages
            if any(key(each).startswith(key(typed)) for each in languages[code].keywords[name])
        )
        return languages[self.language or next(own, USUAL_LANGUAGE)].keyword(name, slot)

    def _assignment(self, assignment: Assignment) -> str:
        variable, value = assignment.variable, assignment.value
        sign = _ASSIGNING.search(plain(self.text), variable.end)
        assert sign
        if assignment.phrase:
            spelt = self._node(assignment.phrase if self._is_call(assignment.phrase) else value)
        elif isinstance(value, Operation):
            spelt = self._node(value.operands[1])
        else:
            spelt = plain(self.text[sign.end() : value.end]).strip()
        gap = self._gap(sign.end(), len(self.text) - len(self.text[sign.end() :].lstrip()))
        name = self._bracketed(variable) if isinstance(variable, Text | Group) else self._typed(variable)
        return f"{name} {sign[0]}{gap}{spelt}"

    def _node(self, node: Node) -> str:
        if isinstance(node, Group):
            return self._group(node)
        if isinstance(node, Phrase):
            return self._phrase(node)
        if isinstance(node, Operation) and self._block(node):
            return self._operation(node)
        if isinstance(node, Text):
            # A negative number is a text with no brackets.
            typed = plain(self._typed(node))
            return typed.replace(" ", "") if typed.startswith("-") else self._bracketed(node)
        return self._typed(node)

    def _group(self, group: Group) -> str:
        if group.bracket in ("[", '"'):
            return self._bracketed(group)
        block = self._block(group)
        formula = group.phrase if self._is_call(group.phrase) else group.formula
        inside = self._typed(group.phrase) if block and block.opcode in NAME_FIELDS else self._node(formula)
        if block and block.opcode == CONSTANT:
            inside = self._phrase(group.phrase)
        return group.bracket + _joined(inside, self._marks(group, group.end - 1)) + _CLOSERS.get(group.bracket, "")

    def _phrase(self, phrase: Phrase) -> str:
        if phrase.literal is not None:
            return phrase.literal
        block = self._block(phrase)
        if block and self._is_call(phrase) and (function := self._function(block, phrase)):
            return function
        if (phrase.bare and phrase.slots) or self._is_call(phrase):
            return interleave(self._labels(phrase), [self._node(slot) for slot in phrase.slots])
        if block and (wording := wording_of(phrase, block)):
            return self._worded(block, wording, phrase)
        word = self.words.keywords.get(phrase.key) if block else None
        if word in FUNCTION_WORDS and isinstance(slot := phrase.slots[0], Group) and slot.bracket == "(":
            inside = self._listed(slot.listed) if slot.listed else self._node(slot)[1:-1]
            return f"{self._keyword(word, phrase.key[0]).strip()}({inside})"
        if word in ("true", "false") and block and block.fields.get("NAME") == word:
            return self._keyword(word, phrase.key[0])
        return self._typed(phrase)

    def _is_call(self, phrase: Phrase) -> bool:
        return (block := self._block(phrase)) is not None and block.opcode == "procedures_call"

    def _function(self, call: Block, phrase: Phrase) -> str | None:
        """`tick()` and `gcd(a, b)` keep their form, and so does `fib(n)` in a slot."""
        name, listed = self._labels(phrase)[0], listed_arguments(phrase)
        if listed is not None and call.signature and len(booleans_of(call.signature.code)) == len(listed):
            return f"{name}({self._listed(listed)})"
        is_tight = len(phrase.slots) == 1 and phrase.slots[0].start == phrase.start + len(name) and not phrase.labels[1]
        return name + self._node(phrase.slots[0]) if is_tight and call is not self.entry.block else None

    def _worded(self, block: Block, typed: Wording, phrase: Phrase) -> str:
        language = self.language or typed.language
        choices = self.words.languages[language].blocks[typed.block.opcode]
        alike = (each for each in choices if each.preset == typed.preset and {*each.slots} == {*typed.slots})
        wording = next(alike, choices[0])
        if typed.preset and language == typed.language:
            wording = typed
        nodes = dict(zip(typed.slots, phrase.slots, strict=True))
        slots = []
        for name in wording.slots:
            menu, value = typed.block.slots[name].menu, block.fields.get(name, block.inputs.get(name))
            if menu and isinstance(value, str) and (menu.options or name not in nodes):
                slots.append(self._choice(menu, value, language, nodes.get(name)))
            else:
                slots.append(self._node(nodes[name]))
        # Like the other functions, `round(x)` can be written as a call.
        if (
            block.opcode == "operator_round"
            and self.text[phrase.slots[0].start - 1].isalpha()
            and not wording.labels[1]
        ):
            return wording.labels[0].rstrip() + slots[0]
        return wording.fill(slots)

    def _choice(self, menu: Menu, value: str, language: str, node: Text | Group | None) -> str:
        if node and not (isinstance(node, Text) and (node.choice is not None or self.language)):
            return self._node(node)
        square = spell_menu(self.words.menus.show(menu, value, self.words.languages[language].menus))
        is_round = node is not None and plain(self.text[node.start]) == "(" and not re.search(r"[()\\]", square)
        return f"({square[1:-1]})" if is_round else square

    def _operation(self, operation: Operation) -> str:
        first, last = operation.operands[0], operation.operands[-1]
        if isinstance(first, Operation) and (first.start, first.end) == (operation.start, operation.end):
            return self._operation(first)
        if first is last:
            operand = self._node(first)
            typed = self.text[operation.start : first.start] + self.text[first.end : operation.end]
            word = self._operator(operation.opcode, typed)
            return f"{word} {operand}" if self.words.operators[word].position == "prefix" else f"{operand} {word}"
        if plain(self._typed(first)) == "-":
            return f"-{self._node(last)}"
        word = self._operator(operation.opcode, self.text[first.end : last.start])
        return f"{self._node(first)} {word}{self._gap(first.end, last.start)}{self._node(last)}"

    def _listed(self, values: Sequence[Group]) -> str:
        gaps = ["", *("," + self._gap(before.end, after.start) for before, after in pairwise(values))]
        return "".join(gap + self._node(value) for gap, value in zip(gaps, values, strict=False))

    def _gap(self, start: int, end: int) -> str:
        """A space, or the line breaks that were typed here."""
        return "\n" * self.text.count("\n", start, end) or " "

    def _operator(self, opcode: str, typed: str) -> str:
        word = key(typed)
        if (
            self.language
            and word.isalpha()
            and (wording := self.words.languages[self.language].blocks[opcode][0]).operator_position
        ):
            return "".join(wording.key)
        return _USUAL_SIGNS.get(word, word)

    def _marks(self, group: Group, end: int) -> str:
        if self.language and "drawing" not in group.marks:
            words = self.words.languages[self.language].marks
            return ", ".join(
                " ".join([words[name][0], *map(self._typed, values)]) for name, values in group.marks.items()
            )
        return self.text[group.phrase.end : end].strip()[2:].strip()

    def _labels(self, phrase: Phrase) -> list[str]:
        edges = [phrase.start, *(edge for slot in phrase.slots for edge in (slot.start, slot.end)), phrase.end]
        return [self.text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def _bracketed(self, slot: Text | Group) -> str:
        """What was typed, between ASCII brackets."""
        inside, first = self.text[slot.start + 1 : slot.end - 1], plain(self.text[slot.start])
        if isinstance(slot, Group) and slot.bracket == "[" and isinstance(index := slot.phrase.slots[0], Group):
            return f"{self.text[slot.start : index.start]}[{self._node(index)[1:-1]}]"
        if QUOTES.match(first):
            return self._typed(slot) if '"' in inside else f'"{inside}"'
        if first not in "([<【［":
            return self._typed(slot)
        if isinstance(slot, Group):
            return slot.bracket + (inside if slot.marks else self._typed(slot.phrase)) + _CLOSERS[slot.bracket]
        return f"({inside.strip()})" if plain(self.text[slot.start]) == "(" else f"[{inside}]"

    def _block(self, piece: Span) -> Block | None:
        return self.blocks.get((piece.start, piece.end))

    def _typed(self, piece: Span) -> str:
        return self.text[piece.start : piece.end]


def _joined(words: str, marks: str) -> str:
    return f"{words} :: {marks}".lstrip() if marks else words
