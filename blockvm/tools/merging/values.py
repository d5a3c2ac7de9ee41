"""Changes a typed value or a name within a line, and leaves the rest of the line as it was written."""

import re
from collections.abc import Iterator

from blockvm.interpreter.blocks.language import CONSTANT
from blockvm.model import Block
from blockvm.tools.language.characters import NUMBER, spell_in_quotes, spell_menu, spell_text
from blockvm.tools.language.document import Entry
from blockvm.tools.merging.buffers import Splice
from blockvm.tools.merging.outlines import plain_opcode

_OTHER_TEXT = r"(?<!\w)\[(?:[^]\\]|\\.)*]"
"""Matched so that nothing is found inside it. Straight after a name, a bracket holds an index."""


def value_splices(old: Block, new: Block, entry: Entry) -> list[Splice] | None:
    """None unless the blocks differ only in values that can be found in `entry`, the old one's line."""
    splices: list[Splice] = []
    pending = [(old, new)]
    while pending:
        before, after = pending.pop()
        if _shape(before) != _shape(after) or (before is not old and before.comment != after.comment):
            return None
        values = before.fields if before.opcode == CONSTANT else {**before.inputs, **before.fields}
        for name, value in values.items():
            other = after.fields.get(name, after.inputs.get(name))
            if isinstance(value, Block) and isinstance(other, Block):
                pending.append((value, other))
            elif value == other:
                continue
            elif isinstance(value, Block) and value.opcode == CONSTANT and isinstance(other, str):
                span = _span(value, entry)
                splices.append((span.start, span.stop, other if NUMBER.fullmatch(other) else spell_text(other)))
            elif isinstance(value, str) and isinstance(other, str):
                # Equal values stand in the line in the order in which they were read.
                equals = [slot for slot, each in values.items() if each == value]
                found = list(_occurrences(before, entry, value, other, is_name=name in before.fields))
                if len(found) != len(equals):
                    return None
                splices.append(found[equals.index(name)])
            else:
                return None
    return splices


def _shape(block: Block) -> object:
    signature = block.signature and (block.signature.code, block.signature.parameters, block.signature.no_refresh)
    return plain_opcode(block), block.inputs.keys(), block.fields.keys(), signature, block.shared


def _span(block: Block, entry: Entry) -> range:
    """Where it is in the text of its line, which for a wrapped line includes the lines that continue it."""
    place = block.place
    assert place
    start = sum(len(line) + 1 for line in entry.line.text.split("\n")[: place.line - entry.number]) + place.column - 1
    return range(start, start + place.width)


def _occurrences(block: Block, entry: Entry, old: str, new: str, is_name: bool) -> Iterator[Splice]:
    """Each place where the block's own part of its line spells the value, with the new one spelt likewise."""
    text, own = entry.line.text, _span(block, entry)
    inner = [_span(each, entry) for each in block.inputs.values() if isinstance(each, Block)]
    spellings = {re.escape(spell(old)): spell(new) for spell in (spell_text, spell_menu)}
    if '"' in text:
        in_quotes = re.escape(spell_in_quotes(old))
        spellings[rf'(?<=["}}]){in_quotes}(?=["{{]|\Z)' if old else '(?<=")(?=")'] = spell_in_quotes(new)
    if old.isidentifier() and new.isidentifier():
        spellings |= {rf"\({old} v\)": f"({new} v)"} | ({_word(old): new} if is_name else {})
    elif NUMBER.fullmatch(old) and (NUMBER.fullmatch(new) or block.opcode == "operator_join"):
        spellings[_word(old)] = new if NUMBER.fullmatch(new) else spell_text(new)
        if old[0] == new[:1] == "-" and old not in text[own.start : own.stop]:
            spellings[_word(old[1:])] = new[1:]
    replacements = list(spellings.values())
    pattern = re.compile("|".join([*(f"({each})" for each in spellings), _OTHER_TEXT]))
    for found in pattern.finditer(text, own.start, own.stop):
        if found.lastindex and not any(found.start() in span for span in inner if span != own):
            yield found.start(), found.end(), replacements[found.lastindex - 1]


def _word(word: str) -> str:
    return rf"(?<![\w.]){re.escape(word)}(?![\w.])"
