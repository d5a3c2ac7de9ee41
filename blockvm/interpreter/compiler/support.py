"""What compiled scripts call at run time, besides the blocks."""

from collections.abc import Callable, Sized
from types import GeneratorType
from typing import Any, TypeVar

from blockvm import limits
from blockvm.arithmetic import clamp, round_half_up
from blockvm.interpreter.blocks import data, motion, pen, sensing
from blockvm.interpreter.blocks.operators import check_length
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.runtime.footprint import Footprint
from blockvm.interpreter.runtime.no_refresh import NoRefresh
from blockvm.interpreter.runtime.thread import Steps

FUEL = 20_000.0
"""How many blocks run without screen refresh between two looks at the meter: about a millisecond of Python."""
LONG_TEXT = 10_000
"""Shorter texts cannot use up much memory between two looks."""
LETTERS_A_BLOCK = 100
WEIGHTS: dict[object, int] = {
    **dict.fromkeys((sensing.touching, sensing.touching_family, sensing.touching_mouse), 200),
    **dict.fromkeys((sensing.touching_color, sensing.color_is_touching), 1000),
    **dict.fromkeys((data.insert_at, data.delete_of, motion.bounce_off_edge, sensing.touching_edge, pen.stamp), 40),
}
"""What the slowest blocks can cost in Python, in ordinary blocks."""
RECURSION_SIGHT = 6
"""Scratch yields before a call if it finds the same call among this many enclosing blocks."""
MOST_ROUNDS = 2.0**53

Searched = TypeVar("Searched", bound=Sized)


class Meter:
    """Lets a long block give way, keeps an eye on long texts, and tells a listener where the time goes."""

    __slots__ = ("footprint", "fuel", "listener", "no_refresh")

    def __init__(self, no_refresh: NoRefresh, footprint: Footprint) -> None:
        self.footprint = footprint
        self.no_refresh = no_refresh
        self.fuel = FUEL
        self.listener: Callable[[ir.Procedure], None] | None = None

    def refuel(self, site: ir.Procedure) -> None:
        self.fuel = FUEL
        if self.listener:
            self.listener(site)
        self.no_refresh.look_in()

    def weigh(self, length: float, new_letters: float) -> None:
        """Goes with the making of a `LONG_TEXT`."""
        check_length(int(length))
        self.footprint.note(int(new_letters))
        self.fuel -= new_letters / LETTERS_A_BLOCK

    def weighed(self, text: str) -> str:
        self.weigh(len(text), len(text))
        return text

    def searched(self, items: Searched) -> Searched:
        """Goes with a block that reads all of a list or a text."""
        self.fuel -= len(items)
        return items


def countdown(times: float) -> range:
    return range(int(round_half_up(clamp(times, 0.0, MOST_ROUNDS))), 0, -1)


def enclosed(trail: tuple[object, ...], depth: int) -> tuple[object, ...]:
    """The blocks round a call, innermost first: `depth` C blocks, and then those round its procedure."""
    return ((None,) * depth + trail)[:RECURSION_SIGHT]


def recursion(outermost: Any) -> Steps:
    """Runs procedures that call one another by yielding the callee's steps.

    A chain of `yield from` would be walked from end to end at every pause, on the machine's stack.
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
