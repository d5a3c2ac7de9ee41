"""Reads the lines that declare variables and lists, and the typed values that they start with."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from blockvm.model import Literal
from blockvm.tools.language.characters import plain, read_number, spell_number, spell_text, unescape
from blockvm.tools.language.nodes import Group, ParseError, Phrase, Span, Text
from blockvm.translation import titled, tr

_SIMPLE_ITEM = re.compile(r"\[((?:[^]\\]|\\.)*+)(?<! v)\]|(-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e[-+][0-9]+)?)")


@dataclass
class Declaration:
    kind: str
    """variable, list or constant."""
    shared: bool
    name: Text
    values: list[Literal]
    """A variable's one value or a list's items. Empty if the text gives none."""


def read_declaration(keyword: str, phrase: Phrase) -> Declaration:
    name = phrase.slots[0]
    assert isinstance(name, Text)
    return Declaration(keyword.removeprefix("shared "), keyword.startswith("shared"), name, [])


def starting_values(kind: str, phrase: Phrase) -> list[Literal]:
    """What follows the name on a declaration's own line."""
    rest = Span(phrase.slots[0].end + 1, phrase.end)
    first = plain(phrase.labels[1])
    if not first and len(phrase.slots) == 1:
        return []
    values = _values([first.removeprefix("="), *phrase.labels[2:]], phrase.slots[1:], rest)
    if not first.startswith("=") or (kind == "variable" and len(values) != 1):
        raise ParseError(
            rest,
            titled("bad-declaration", 'only "=" and a value can follow the name'),
            tr('Write it as "variable score = 0".'),
        )
    return values


def items_of(phrase: Phrase) -> list[Literal]:
    return _values(phrase.labels, phrase.slots, phrase)


def typed_values(slots: Iterable[Text | Group]) -> list[Literal]:
    """`[text]`, `(1.5)` and `<true>` are text, a number and a boolean."""
    values: list[Literal] = []
    for slot in slots:
        if isinstance(slot, Text):
            values.append(slot.value)
        elif slot.phrase.key in (("true",), ("false",)):
            values.append(slot.phrase.key == ("true",))
        else:
            values.append(_number(slot.phrase.name or "(...)", slot))
    return values


def spell_value(value: Literal) -> str:
    if isinstance(value, bool):
        return "<true>" if value else "<false>"
    return spell_text(value) if isinstance(value, str) else spell_number(value)


def _values(labels: Iterable[str], slots: tuple[Text | Group, ...], span: Span) -> list[Literal]:
    values: list[Literal] = []
    for index, label in enumerate(labels):
        values += [_number(typed.strip(), span) for typed in plain(label).split(",") if typed.strip()]
        values += typed_values(slots[index : index + 1])
    return values


def _number(typed: str, span: Span) -> float:
    if (number := read_number(typed)) is None:
        hint = tr(
            "Text goes in square brackets: {text}.",
            text=spell_text(typed.strip(chr(34))),
        )
        raise ParseError(span, titled("bad-value", '"{typed}" is not a number or text', typed=typed), hint)
    if typed[0] == "0" and typed[1:2].isdigit():
        raise ParseError(
            span,
            titled("leading-zero", "as a number, {typed} would lose its first 0", typed=typed),
            tr("To keep it, make it text: [{typed}].", typed=typed),
        )
    return number


def simple_item(text: str) -> Literal | None:
    """A fast path for long lists: the item on a line that holds one plain text or number, or else None."""
    if not (found := _SIMPLE_ITEM.fullmatch(text)):
        return None
    return float(found[2]) if found[2] else unescape(found[1])
