"""Finds the quoted texts and the `list[index]` brackets of a line, and disguises them as what the grammar knows.

Whether they are that, or a part of a name, depends on the project. Every character keeps its column.
"""

import re
from typing import NamedTuple

from blockvm.tools.language.characters import plain
from blockvm.tools.language.wording import vocabulary

QUOTES = re.compile('["＂“”]')
INDEXED = re.compile(r"(?<![\w\\])(\w+)[\[【［]")

_HOLE = r'\{(?:[^{}"“”\n]|["“][^"”\n]*["”])*+\}'
_QUOTED = rf'"(?:\\.|{_HOLE}|[^"\\\n])*+"|“(?:\\.|{_HOLE}|[^”\\\n])*+”'
_MENU_END = r"(?<![-+*/<>=≤≥≠ (,]) +v *"
_PIECE = re.compile(
    rf"\\.|//.*|\((?:\\.|[^()\[\]\\])*?{_MENU_END}\)|(?P<quoted>{_QUOTED})|(?P<name>\w+)|(?P<closer>[\]】］])"
    r"|\[(?:\\.|[^\]\\])*+\]|[\[【［](?:\\.|[^\]】］\\])*+[\]】］]?"
)
_IN_QUOTES = re.compile(rf"(?P<text>(?:\\u\{{\w+\}}|\\.|\{{\{{|\}}\}}|[^{{])+)|(?P<hole>{_HOLE})|\{{")
_OPENER = re.compile(rf"[\[【［](?![^][【】]*{_MENU_END}[\]】］])")
_AS_OPERAND = re.compile(r"[\[【［](?:[^][]|\[[^][]*])*[\]】］]\s*(?:[-+*/=!<>≤≥≠,)}\]]|$|(?:and|or|mod|to|step)\b)")


class Forms(NamedTuple):
    """What a line is to be read with."""

    quotes: bool = False
    lists: frozenset[str] = frozenset()


class Masked(NamedTuple):
    text: str
    """Quoted text is in square brackets, and an index in round ones."""
    quoted: set[int]
    indexes: set[int]
    """Where each starts."""


def masked(line: str, forms: Forms) -> Masked:
    text = plain(line)
    if forms == Forms():
        return Masked(text, set(), set())
    characters, quoted, indexes = list(text), set[int](), set[int]()
    at = depth = 0
    while found := _PIECE.search(text, at):
        start, at = found.span()
        if found["quoted"] and forms.quotes:
            characters[start:at] = "[" + "_" * (at - start - 2) + "]"
            quoted.add(start)
        elif found["quoted"]:
            at = start + 1
        elif found["name"] in forms.lists and _OPENER.match(text, at) and _is_index(text, start, at):
            characters[at] = "("
            indexes.add(at)
            at, depth = at + 1, depth + 1
        elif found["closer"] and depth:
            characters[start], depth = ")", depth - 1
    return Masked("".join(characters), quoted, indexes)


def _is_index(text: str, start: int, end: int) -> bool:
    """A list may be called `letter` or `say`, and `letter[1]of[abc]` is still Scratch's block."""
    if not vocabulary().ends_a_label(text[start:end]):
        return True
    before, after = text[max(0, start - 80) : start].rstrip(), _AS_OPERAND.match(text, end)
    if not before:
        return bool(after and re.match("[-+*/]?=", text[after.end() - 1 :]))
    is_operator = before[-1] in "([<>=+-*/,{≤≥≠" or before.rpartition(" ")[2].lower() in vocabulary().before_value
    return bool(after) and is_operator


def pieces_in_quotes(line: str, start: int, end: int) -> list[tuple[str | None, int, int]]:
    """Each is text, a hole, or None for a "{" that is never closed."""
    return [(found.lastgroup, *found.span()) for found in _IN_QUOTES.finditer(plain(line[:end]), start + 1, end - 1)]
