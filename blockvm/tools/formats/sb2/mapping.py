"""What each block of Scratch 2 becomes, as blocks.txt lists it."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind, Slot, number


class Successor(NamedTuple):
    opcode: str
    slots: dict[str, Slot]
    """One for each argument of the old block, in order."""
    fixed_fields: dict[str, str]


@cache
def successors() -> dict[str, Successor]:
    """By the old block's name."""
    lines = Path(__file__).with_name("blocks.txt").read_text(encoding="utf-8").splitlines()
    rows = (re.split(" {2,}", line) for line in lines if line and not line.startswith("#"))
    return {name: _successor(opcode, "".join(rest).split()) for name, opcode, *rest in rows}


def _successor(opcode: str, words: list[str]) -> Successor:
    values = dict(word.partition("=")[::2] for word in words)
    if opcode in BLOCKS:
        fixed = {name: value for name, value in values.items() if value not in ("", "menu")}
        return Successor(
            opcode, {name: slot for name, slot in BLOCKS[opcode].slots.items() if name not in fixed}, fixed
        )
    extension = opcode.partition("_")[0]
    menus = {name: Slot(Kind.MENU, "", f"{extension}_menu_{name}", name) for name, value in values.items() if value}
    return Successor(opcode, dict.fromkeys(values, number()) | menus, {})
