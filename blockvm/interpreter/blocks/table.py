"""The block table: every block's opcode, shape, slots and behaviour, as the category modules declare them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from blockvm.compilable import Function
from blockvm.interpreter.blocks.slots import Kind, Slot


class Shape(Enum):
    HAT = auto()
    STACK = auto()
    CAP = auto()
    """Nothing can follow it."""
    REPORTER = auto()
    BOOLEAN = auto()


REPORTS = (Shape.REPORTER, Shape.BOOLEAN)
_CATEGORIES = {"argument": "procedures", "tw": "sensing", "pointerlock": "sensing", "blk": "language"}
"""The opcode prefixes that differ from their category."""


@dataclass(frozen=True, eq=False)
class BlockType:
    opcode: str
    shape: Shape
    slots: dict[str, Slot]
    """Keyed by Scratch's names, in the order of the English wording and of the behaviour's parameters."""
    behaviour: Callable[..., Any] | None = None
    """None for the blocks that structure a script, which the compiler handles, and those that do nothing."""
    hidden: bool = False
    """Old projects hold it, but Scratch's palette does not offer it."""
    choices: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """A specialised behaviour for each option of the first slot, used when that slot is a constant."""

    @property
    def category(self) -> str:
        prefix = self.opcode.partition("_")[0]
        return _CATEGORIES.get(prefix, prefix)


BLOCKS: dict[str, BlockType] = {}


def shape_of(opcode: str) -> Shape | None:
    return BLOCKS[opcode].shape if opcode in BLOCKS else None


def slots_of(opcode: str) -> dict[str, Slot]:
    return BLOCKS[opcode].slots if opcode in BLOCKS else {}


def mouths_of(opcode: str) -> list[str]:
    return [name for name, slot in slots_of(opcode).items() if slot.kind is Kind.STACK]


def declare(opcode: str, shape: Shape, hidden: bool = False, **slots: Slot) -> None:
    """Adds a block that has no behaviour of its own."""
    BLOCKS[opcode] = BlockType(opcode, shape, slots, None, hidden)


def block(
    opcode: str,
    shape: Shape | None = None,
    hidden: bool = False,
    choices: Mapping[str, Callable[..., Any]] | None = None,
    **slots: Slot,
) -> Callable[[Function], Function]:
    """Adds a block whose behaviour is the decorated function.

    The function takes the sprite, if it needs more than its slots, and then the slots. Its annotations say how each
    slot is cast and what it reports. A block that takes time is a generator.
    """

    def add(behaviour: Function) -> Function:
        result = behaviour.__annotations__["return"]
        reports = result is not None and not inspect.isgeneratorfunction(behaviour)
        usual = Shape.BOOLEAN if result is bool else Shape.REPORTER if reports else Shape.STACK
        BLOCKS[opcode] = BlockType(opcode, shape or usual, slots, behaviour, hidden, choices or {})
        return behaviour

    return add


def obsolete(opcode: str, **slots: Slot) -> None:
    """Adds a block of Scratch 1 or 2 that does nothing in Scratch 3."""
    declare(opcode, Shape.STACK, hidden=True, **slots)
