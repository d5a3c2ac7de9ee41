"""Runs blocks without screen refresh.

Such a block is a plain function, in Python or machine code, and not a generator, which makes it fast. To let it
pause all the same, for a `wait` or when it has run too long, it is called on a greenlet: a stack of its own.

Switching stacks costs more than many blocks do. So where machine code calls a block that has no `wait`, it calls it
directly, and all the passes of a frame share one greenlet, their driver. If such a block does run too long, it keeps
that driver for itself, and the frame goes on with a new one.
"""

import time
from collections.abc import Callable
from typing import Any

from greenlet import getcurrent, greenlet

from blockvm.interpreter.runtime.scheduler import Scheduler
from blockvm.interpreter.runtime.thread import DONE, IDLE, Signal, Steps, Thread, carry_out

LONGEST_HOLD = 500.0
"""For how many milliseconds of the real clock it may keep the other threads waiting."""
SHORTEST_HOLD = 20.0
"""A part of a script with screen refresh takes less than this, and must not be interrupted."""


class NoRefresh:
    def __init__(self, scheduler: Scheduler) -> None:
        self.while_busy: Callable[[], bool] = lambda: False
        """Called often during a long block, to keep a window alive. If it returns True the block gives way."""
        self._scheduler = scheduler
        self._clock = scheduler.clock
        self._spare: list[_Stack] = []
        self._held_since = 0.0
        self._moment: object = None

    def run(self, block: Callable[..., Any], *arguments: object) -> Steps:
        stack = self._spare.pop() if self._spare else _Stack(_serve)
        stack.parent = getcurrent()
        self._held_since = self._clock.read()
        call = [block, *arguments]
        signal = stack.switch(call)
        try:
            while signal is not DONE:
                yield signal
                self._held_since = self._clock.read()
                stack.parent = getcurrent()
                signal = stack.switch()
        except GeneratorExit:
            stack.parent = getcurrent()
            stack.throw()
            raise
        self._spare.append(stack)
        return call.pop()

    def wait(self, steps: Steps) -> Any:
        """Carries out a block that takes time, from within `run`."""
        return carry_out(steps, self.pause)

    def pause(self, signal: Signal | None = None) -> None:
        """On the real clock, as in Scratch, even a block that waits keeps the other threads waiting too."""
        if signal not in (None, IDLE) or not self._clock.real or self.must_give_way():
            give_way(None if signal is IDLE and self._clock.real else signal)
        elif signal is IDLE:
            time.sleep(0.001)

    def must_give_way(self) -> bool:
        self._scheduler.check_limits()
        if not self._clock.real or type(getcurrent()) is not _Stack:
            return False
        return self._clock.read() - self._held_since > LONGEST_HOLD or self.while_busy()

    def look_in(self) -> None:
        """Compiled scripts call this about once a millisecond."""
        if self.must_give_way():
            give_way()
        elif type(driver := getcurrent()) is _Driver:
            if self._moment != self._scheduler.moment:
                self._moment, driver.held_since = self._scheduler.moment, self._clock.read()
            held = self._clock.read() - driver.held_since
            if held > LONGEST_HOLD or (held > SHORTEST_HOLD and self.while_busy()):
                driver.leave_to(self._scheduler.current)

    def drive(self, take_turns: Callable[[Scheduler, object], object]) -> None:
        """From now on frames are run by this version of `Scheduler.take_turns`, and may call long blocks directly."""

        def on_a_driver(scheduler: Scheduler, _: object) -> object:
            scheduler.driver = driver = _Driver(take_turns)
            outcome = driver.switch(scheduler, driver)
            if not driver.dead:
                scheduler.note_unfinished_turn()
            return outcome

        self._scheduler.run_passes = on_a_driver if self._clock.real else take_turns


class _Driver(greenlet):
    held_since = 0.0

    def leave_to(self, thread: Thread) -> None:
        """The thread's next turn goes on from here."""
        usual, thread.round = thread.round, self
        give_way()
        thread.round = usual

    def __call__(self) -> object:
        self.parent = getcurrent()
        return self.switch()

    def close(self) -> None:
        self.parent = getcurrent()
        self.throw()


class _Stack(greenlet):
    pass


def give_way(signal: Signal | None = None) -> Any:
    """Pauses the block that is running without screen refresh."""
    caller = getcurrent().parent
    assert caller is not None
    return caller.switch(signal)


def _serve(call: list[Any]) -> None:
    while True:
        # The result replaces the call: a waiting greenlet is never collected if its frames lead back to it.
        call[:] = [call[0](*call[1:])]
        call = give_way(DONE)
