"""Rewrites a line's `"strings"` as `[text]` and its `list[index]` as `list(index)`, which the grammar can parse.

A name may contain quotes or brackets, so the caller says which forms to look for. Every character keeps its column.
"""

import re
from typing import NamedTuple

from blockvm.tools.language.characters import plain
from blockvm.tools.language.wording import vocabulary

QUOTES = re.compile('["＂“”]')
INDEXED = re.compile(r"(?<![\w\\])(\w+)[\[【［]")

_INTERPOLATION = r'\{(?:[^{}"“”\n]|["“][^"”\n]*["”])*+\}'
_QUOTED = rf'"(?:\\.|{_INTERPOLATION}|[^"\\\n])*+"|“(?:\\.|{_INTERPOLATION}|[^”\\\n])*+”'
_MENU_END = r"(?<![-+*/<>=≤≥≠ (,]) +v *"
_TOKEN = re.compile(
    rf"\\.|//.*|\((?:\\.|[^()\[\]\\])*?{_MENU_END}\)|(?P<quoted>{_QUOTED})|(?P<name>\w+)|(?P<closer>[\]】］])"
    r"|\[(?:\\.|[^\]\\])*+\]|[\[【［](?:\\.|[^\]】］\\])*+[\]】］]?"
)
_IN_QUOTES = re.compile(rf"(?P<text>(?:\\u\{{\w+\}}|\\.|\{{\{{|\}}\}}|[^{{])+)|(?P<interpolation>{_INTERPOLATION})|\{{")
_OPENER = re.compile(rf"[\[【［](?![^][【】]*{_MENU_END}[\]】］])")
_AS_OPERAND = re.compile(r"[\[【［](?:[^][]|\[[^][]*])*[\]】］]\s*(?:[-+*/=!<>≤≥≠,)}\]]|$|(?:and|or|mod|to|step)\b)")


class LexOptions(NamedTuple):
    """Whether quotes delimit strings, and the names after which `[` starts an index."""

    quotes: bool = False
    lists: frozenset[str] = frozenset()


class Masked(NamedTuple):
    text: str
    """Quoted text is in square brackets, and an index in round ones."""
    quoted: set[int]
    indexes: set[int]
    """The offsets at which the strings and the indexes start."""


def masked(line: str, options: LexOptions) -> Masked:
    text = plain(line)
    if options == LexOptions():
        return Masked(text, set(), set())
    characters, quoted, indexes = list(text), set[int](), set[int]()
    at = depth = 0
    while found := _TOKEN.search(text, at):
        start, at = found.span()
        if found["quoted"] and options.quotes:
            characters[start:at] = "[" + "_" * (at - start - 2) + "]"
            quoted.add(start)
        elif found["quoted"]:
            at = start + 1
        elif found["name"] in options.lists and _OPENER.match(text, at) and _is_index(text, start, at):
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


def string_segments(line: str, start: int, end: int) -> list[tuple[str | None, int, int]]:
    """The kind and offsets of each segment. The kind is "text", "interpolation", or None for an unclosed brace."""
    return [(found.lastgroup, *found.span()) for found in _IN_QUOTES.finditer(plain(line[:end]), start + 1, end - 1)]
