"""Changes a typed value or a name within a line, and leaves the rest of the line as it was written."""

import re
from collections.abc import Iterator

from blockvm.model import Block
from blockvm.tools.language.characters import NUMBER, spell_menu, spell_text
from blockvm.tools.merging.outlines import plain_opcode

Splice = tuple[int, int, str]
"""A stretch of a line, and its new text."""


def value_splices(old: Block, new: Block) -> list[Splice] | None:
    """None unless the blocks differ only in values that can be found in the old one's line."""
    splices: list[Splice] = []
    pending = [(old, new)]
    while pending:
        before, after = pending.pop()
        if _shape(before) != _shape(after) or (before is not old and before.comment != after.comment):
            return None
        values = {**before.inputs, **before.fields}
        for name, value in values.items():
            other = after.fields.get(name, after.inputs.get(name))
            if isinstance(value, Block) and isinstance(other, Block):
                pending.append((value, other))
            elif value != other:
                if not (isinstance(value, str) and isinstance(other, str)):
                    return None
                # Equal values stand in the line in the order in which they were read.
                equals = [slot for slot, each in values.items() if each == value]
                found = sorted(_occurrences(before, value, other, is_name=name in before.fields))
                if len(found) != len(equals):
                    return None
                splices.append(found[equals.index(name)])
    return splices


def _shape(block: Block) -> object:
    signature = block.signature and (block.signature.code, block.signature.parameters, block.signature.no_refresh)
    return plain_opcode(block), block.inputs.keys(), block.fields.keys(), signature, block.shared


def _occurrences(block: Block, old: str, new: str, is_name: bool) -> Iterator[Splice]:
    """Each place where the block's own part of its line spells the value, with the new one spelt likewise."""
    if not (place := block.place):
        return
    own = range(place.column - 1, place.column - 1 + place.width)
    inner = [value.place for value in block.inputs.values() if isinstance(value, Block) and value.place != place]
    taken = [range(each.column - 1, each.column - 1 + each.width) for each in inner if each]
    spellings = {spell_text(old): spell_text(new), spell_menu(old): spell_menu(new)}
    if old.isidentifier() and new.isidentifier():
        spellings |= {f"({old} v)": f"({new} v)"} | ({old: new} if is_name else {})
    elif NUMBER.fullmatch(old) and NUMBER.fullmatch(new):
        spellings[old] = new
        if old[0] == new[0] == "-" and old not in place.text[own.start : own.stop]:
            spellings[old[1:]] = new[1:]
    words = "|".join(
        re.escape(each) if each[0] in "[(" else rf"(?<![\w.]){re.escape(each)}(?![\w.])" for each in spellings
    )
    # Other texts are matched too, so that nothing is found inside them.
    for found in re.compile(rf"{words}|\[(?:[^]\\]|\\.)*]").finditer(place.text, own.start, own.stop):
        if found[0] in spellings and not any(found.start() in stretch for stretch in taken):
            yield found.start(), found.end(), spellings[found[0]]
