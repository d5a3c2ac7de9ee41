"""A script that is running, and the signals with which it gives way to the others."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any

from blockvm.diagnostics import Place


class Signal(Enum):
    """What a thread yields, or why it is not running. A plain `yield None` means "run me again in the next pass"."""

    IDLE = auto()
    """The same, but it has changed nothing since it last yielded."""
    NEXT_FRAME = auto()
    ASLEEP = auto()
    """Until `Scheduler.wake`."""
    DONE = auto()


IDLE, NEXT_FRAME, ASLEEP, DONE = Signal

STOPPED = object()
"""What a part of a script returns when it ends more than itself: its procedure, or the loop that it is a round of."""

Steps = Generator[Signal | None, None, Any]
Sleep = Annotated[Steps, "may end asleep"]
"""It returns True if its last act was to sleep, for then a loop round it does not yield again."""


def carry_out(steps: Steps, pause: Callable[[Signal | None], object]) -> Any:
    """Runs a block that takes time from a plain function, which has a way of its own to pause."""
    while True:
        try:
            signal = next(steps)
        except StopIteration as end:
            return end.value
        pause(signal)


class EndOfScript(Exception):
    """Raised by a block that ends its own thread."""


class RunawayScript(Exception):
    """A script went past a limit. Its arguments are what happened and a hint."""


@dataclass(eq=False, slots=True)
class Handler:
    """A script with a hat, ready to run. Both functions take the sprite."""

    hat: str
    """The hat's opcode."""
    option: str
    """What the hat's menu shows, if that is what it waits for."""
    run: Callable[[Any], Steps]
    condition: Callable[[Any], bool] | None = None
    """For a hat that waits for something to become true."""
    description: str = ""
    place: Place | None = None


class Thread:
    __slots__ = ("handler", "listed", "paused", "round", "steps", "turn")

    steps: Steps
    round: Callable[[], object] | None
    """If it has one, this takes its turns in place of the steps, until it returns `STOPPED`."""
    paused: Signal | None

    def __init__(self, handler: Handler, steps: Steps) -> None:
        self.handler = handler
        self.steps = steps
        self.round = self.paused = None
        self.turn = 0
        """Where it was in the scheduler's list when that was last numbered."""
        self.listed = True
        """It is in the scheduler's list, where a finished thread stays until the end of the pass."""

    def close(self) -> None:
        if close_round := getattr(self.round, "close", None):
            close_round()
        self.steps.close()
