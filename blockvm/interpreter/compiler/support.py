"""What compiled scripts call at run time, besides the blocks."""

from collections.abc import Callable, Sized
from types import GeneratorType
from typing import Any, TypeVar

from blockvm import limits
from blockvm.arithmetic import clamp, round_half_up
from blockvm.interpreter.blocks import data, motion, pen, sensing
from blockvm.interpreter.blocks.operators import check_length
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.runtime.memory_limit import MemoryLimit
from blockvm.interpreter.runtime.no_refresh import NoRefresh
from blockvm.interpreter.runtime.thread import Steps

FUEL = 20_000.0
"""How many blocks run without screen refresh between two checkpoints: about a millisecond of Python."""
LONG_TEXT = 10_000
"""Shorter texts cannot use up much memory between two checkpoints."""
LETTERS_PER_BLOCK = 100
WEIGHTS: dict[object, int] = {
    **dict.fromkeys((sensing.touching, sensing.touching_family, sensing.touching_mouse), 200),
    **dict.fromkeys((sensing.touching_color, sensing.color_is_touching), 1000),
    **dict.fromkeys((data.insert_at, data.delete_of, motion.bounce_off_edge, sensing.touching_edge, pen.stamp), 40),
}
"""The cost of the slowest blocks in Python, as a multiple of an ordinary block."""
RECURSION_LOOKBACK = 6
"""Scratch yields before a call if it finds the same call among this many enclosing blocks."""
MAX_ITERATIONS = 2.0**53

Searched = TypeVar("Searched", bound=Sized)


class Meter:
    """Counts the fuel that scripts burn. When it runs out, that is a checkpoint, and a sample for the listener."""

    __slots__ = ("fuel", "listener", "memory_limit", "no_refresh")

    def __init__(self, no_refresh: NoRefresh, memory_limit: MemoryLimit) -> None:
        self.memory_limit = memory_limit
        self.no_refresh = no_refresh
        self.fuel = FUEL
        self.listener: Callable[[ir.Procedure], None] | None = None

    def refuel(self, site: ir.Procedure) -> None:
        self.fuel = FUEL
        if self.listener:
            self.listener(site)
        self.no_refresh.checkpoint()

    def charge_text(self, length: float, new_letters: float) -> None:
        """Called when a `LONG_TEXT` is made: checks its length, and charges memory and fuel for it."""
        check_length(int(length))
        self.memory_limit.note_allocation(int(new_letters))
        self.fuel -= new_letters / LETTERS_PER_BLOCK

    def charged(self, text: str) -> str:
        self.charge_text(len(text), len(text))
        return text

    def searched(self, items: Searched) -> Searched:
        """Charges fuel for a block that reads all of a list or a text."""
        self.fuel -= len(items)
        return items


def countdown(times: float) -> range:
    return range(int(round_half_up(clamp(times, 0.0, MAX_ITERATIONS))), 0, -1)


def enclosed(context: tuple[object, ...], depth: int) -> tuple[object, ...]:
    """The blocks that enclose a call, innermost first: `depth` C blocks, and then its procedure's own context."""
    return ((None,) * depth + context)[:RECURSION_LOOKBACK]


def recursion(outermost: Any) -> Steps:
    """A trampoline for recursive generators, each of which calls another by yielding it.

    A chain of `yield from` would be walked from end to end at every pause, on the C stack.
    """
    calls, outcome = [outermost], None
    while calls:
        try:
            signal, outcome = calls[-1].send(outcome), None
        except StopIteration as end:
            calls.pop()
            outcome = end.value
            continue
        if type(signal) is not GeneratorType:
            yield signal
        elif len(calls) < limits.CALL_DEPTH:
            calls.append(signal)
        else:
            raise RecursionError
    return outcome
