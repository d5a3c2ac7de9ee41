"""The block table: every block's opcode, shape, slots and behaviour, as the category modules declare them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from blockvm.blocks.slots import Slot
from blockvm.inlining import Function


class Shape(Enum):
    HAT = auto()
    STACK = auto()
    CAP = auto()
    """Nothing can follow it."""
    REPORTER = auto()
    BOOLEAN = auto()


@dataclass(frozen=True, eq=False)
class BlockType:
    opcode: str
    shape: Shape
    slots: dict[str, Slot]
    """By Scratch's names, in the order of the English wording and of the behaviour's parameters."""
    behaviour: Callable[..., Any] | None = None
    """None for the blocks that give a script its structure, which the compiler handles itself."""
    hidden: bool = False
    """Old projects hold it, but Scratch's palette does not offer it."""

    @property
    def category(self) -> str:
        prefix = self.opcode.partition("_")[0]
        return "procedures" if prefix == "argument" else prefix

    @property
    def takes_sprite(self) -> bool:
        """Whether the behaviour is given the sprite before its slots. One that is not has no side effects."""
        return self.behaviour is not None and self.behaviour.__code__.co_varnames[:1] == ("sprite",)

    @property
    def waits(self) -> bool:
        return inspect.isgeneratorfunction(self.behaviour)


BLOCKS: dict[str, BlockType] = {}


def declare(opcode: str, shape: Shape, hidden: bool = False, **slots: Slot) -> None:
    """Adds a block that has no behaviour of its own."""
    BLOCKS[opcode] = BlockType(opcode, shape, slots, None, hidden)


def block(opcode: str, shape: Shape | None = None, hidden: bool = False, **slots: Slot) -> Callable[[Function], Function]:
    """Adds a block whose behaviour is the decorated function.

    Its annotations say how each slot is cast, and what it reports, which gives its shape. A block that takes time is
    a generator.
    """

    def add(behaviour: Function) -> Function:
        result = behaviour.__annotations__["return"]
        reports = result is not None and not inspect.isgeneratorfunction(behaviour)
        usual = Shape.BOOLEAN if result is bool else Shape.REPORTER if reports else Shape.STACK
        BLOCKS[opcode] = BlockType(opcode, shape or usual, slots, behaviour, hidden)
        return behaviour

    return add
