"""Indents and wraps lines of Python, each of which remembers the blocks that it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from blockvm.model import Block
from blockvm.tools.teach.exporter.text import comment_lines

INDENT = "    "
WIDTH = 100
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_BRACKET = re.compile(r"([][(){}])")
_BREAKS = [
    re.compile(each)
    for each in (" (?=or )", " (?=and )", " (?=(?:[<>]=?|[=!]=) )", " (?=[&|] )", " (?=[+-] )", " (?=(?:[*/%]|//) )")
]
_HEAD = re.compile(r"(if |elif |while |return |\S+ [-+*]?= )(.*?)(:?)")


@dataclass(eq=False)
class Line:
    """A simple statement, or a compound statement's header with its body."""

    text: str
    blocks: list[Block] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)
    comment: str = ""
    verbatim: bool = False
    """It is never wrapped: a blank line, a comment or part of a docstring."""


class Row(NamedTuple):
    text: str
    blocks: list[Block]
    is_prose: bool


def verbatim(texts: Iterable[str]) -> list[Line]:
    return [Line(text, verbatim=True) for text in texts]


def rows_of(lines: list[Line], width: int = WIDTH, depth: int = 0) -> Iterator[Row]:
    margin = INDENT * depth
    for line in lines:
        texts = [line.text] if line.verbatim else _wrapped(line.text, width - len(margin))
        comment = comment_lines(line.comment)
        if len(comment) == len(texts) == 1 and len(margin + texts[0] + comment[0]) + 2 <= width:
            texts, comment = [f"{texts[0]}  {comment[0]}"], []
        yield from (Row(margin + text if text else "", line.blocks, line.verbatim) for text in comment + texts)
        yield from rows_of(line.body, width, depth + 1)


def source_of(lines: list[Line]) -> str:
    return "".join(f"{row.text}\n" for row in rows_of(lines))


def text_of(lines: list[Line]) -> str:
    """All the code, without the slow step of wrapping it."""
    return " ".join([f"{line.text} {text_of(line.body)}" for line in lines])


def same_code(first: list[Line], second: list[Line]) -> bool:
    return len(first) == len(second) and all(
        one.text == other.text and same_code(one.body, other.body) for one, other in zip(first, second, strict=True)
    )


def _wrapped(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    if (head := _HEAD.fullmatch(_masked(text))) and len(_operands(value := text[head.end(1) : head.end(2)])) > 1:
        return [f"{text[: head.end(1)]}(", *_indented(_split_at_operators(value, width - len(INDENT))), f"){head[3]}"]
    return _split_at_operators(text, width) if head is None else _with_brackets_opened(text, width)


def _split_at_operators(text: str, width: int) -> list[str]:
    """Splits a bracketed expression at its lowest-precedence operators."""
    if len(text) <= width:
        return [text]
    return [row for operand in _operands(text) for row in _with_brackets_opened(operand, width)]


def _with_brackets_opened(text: str, width: int) -> list[str]:
    """Moves the contents of the last pair of brackets to lines of their own."""
    masked = _masked(text)
    end = max(masked.rfind(")"), masked.rfind("]"))
    start = max(masked.rfind("(", 0, end), masked.rfind("[", 0, end))
    if len(text) <= width or end < 0 or start + 1 == end or width < 30:
        return [text]
    inside, width = text[start + 1 : end], width - len(INDENT)
    items = _split(inside, re.compile("(?<=,) "))
    if len(items) > 1 and text[start] == "[":
        rows = _filled(items, width)
    elif len(items) > 1 and len(inside) > width:
        rows = [row for item in (*items[:-1], items[-1] + ",") for row in _split_at_operators(item, width)]
    else:
        rows = _split_at_operators(inside, width)
    return [text[: start + 1], *_indented(rows), text[end:]]


def _filled(items: list[str], width: int) -> list[str]:
    """Fits as many items on a line as it can, unless they look like the rows of a map."""
    items = [*items[:-1], items[-1] + ","]
    if items[0].startswith('"') and {len(item) for item in items} == {max(len(items[0]), 8)}:
        return items
    rows = [items[0]]
    for item in items[1:]:
        if len(rows[-1]) + len(item) < width:
            rows[-1] += f" {item}"
        else:
            rows.append(item)
    return rows


def _operands(text: str) -> list[str]:
    masked = _masked(text)
    return next((_split(text, pattern) for pattern in _BREAKS if pattern.search(masked)), [text])


def _split(text: str, space: re.Pattern[str]) -> list[str]:
    cuts = [-1, *(found.start() for found in space.finditer(_masked(text))), len(text)]
    return [text[start + 1 : end] for start, end in pairwise(cuts)]


def _masked(text: str) -> str:
    """Masks the contents of strings and brackets with underscores, and keeps the length."""
    pieces, depth = [], 0
    for piece in _BRACKET.split(_STRING.sub(lambda found: "_" * len(found[0]), text)):
        depth -= piece in (")", "]", "}")
        pieces.append("_" * len(piece) if depth else piece)
        depth += piece in ("(", "[", "{")
    return "".join(pieces)


def _indented(rows: list[str]) -> list[str]:
    return [INDENT + row for row in rows]
