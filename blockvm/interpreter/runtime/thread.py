"""A running script, and the signals that it yields to the scheduler."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any

from blockvm.diagnostics import Place


class Signal(Enum):
    """What a thread yields, or why it is not running. A plain `yield None` means "run me again in the next pass"."""

    IDLE = auto()
    """Run me again in the next pass, but I have changed nothing since I last yielded."""
    NEXT_FRAME = auto()
    ASLEEP = auto()
    """Until `Scheduler.wake`."""
    DONE = auto()


IDLE, NEXT_FRAME, ASLEEP, DONE = Signal

STOPPED = object()
"""Returned by a part of a script that ends its whole procedure, or the loop whose body it is."""

Steps = Generator[Signal | None, None, Any]
"""A running script, or a block that takes time."""
Sleep = Annotated[Steps, "may end asleep"]
"""Steps that return True if their last act was to sleep. An enclosing loop then does not yield again."""


def run_steps(steps: Steps, pause: Callable[[Signal | None], object]) -> Any:
    """Runs a block that takes time from a plain function, calling `pause` wherever the block yields."""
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
    __slots__ = ("handler", "iteration", "listed", "paused", "steps", "turn")

    steps: Steps
    iteration: Callable[[], object] | None
    """Machine code for one iteration of a loop. Each turn calls it in place of `steps`, until it returns `STOPPED`."""
    paused: Signal | None

    def __init__(self, handler: Handler, steps: Steps) -> None:
        self.handler = handler
        self.steps = steps
        self.iteration = self.paused = None
        self.turn = 0
        """The thread's index in the scheduler's list. It may be out of date: `Scheduler.replace` checks."""
        self.listed = True
        """Whether the thread is in the scheduler's list, where a finished one stays until the end of the pass."""

    def close(self) -> None:
        if close_iteration := getattr(self.iteration, "close", None):
            close_iteration()
        self.steps.close()
