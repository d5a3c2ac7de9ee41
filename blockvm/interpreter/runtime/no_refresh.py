"""Runs blocks without screen refresh.

Such a block is a plain function, in Python or machine code, and not a generator, which makes it fast. It runs on a
greenlet, so that it can still be suspended for a `wait` or when its time slice is over.

Switching greenlets costs more than many blocks do. So machine code calls a block that has no `wait` directly, on the
greenlet that runs the scheduler's passes: the pass runner. If that block overruns, its thread keeps the pass runner,
suspended, and the frame goes on with a new one.
"""

import time
from collections.abc import Callable
from typing import Any

from greenlet import getcurrent, greenlet

from blockvm.interpreter.runtime.scheduler import Scheduler
from blockvm.interpreter.runtime.thread import DONE, IDLE, Signal, Steps, Thread, run_steps

TIME_SLICE = 500.0
"""For how many milliseconds of the real clock a block may keep the other threads waiting."""
MIN_TIME_SLICE = 20.0
"""In milliseconds. A region of a script with screen refresh takes less, and must not be interrupted."""


class NoRefresh:
    def __init__(self, scheduler: Scheduler) -> None:
        self.while_busy: Callable[[], bool] = lambda: False
        """Called often during a long block, to keep a window responsive. If it returns True the block is suspended."""
        self._scheduler = scheduler
        self._clock = scheduler.clock
        self._idle_runners: list[_BlockRunner] = []
        self._slice_start = 0.0
        self._turn_id: object = None

    def run(self, block: Callable[..., Any], *arguments: object) -> Steps:
        """Calls a block on a greenlet, and yields to the scheduler each time that the block is suspended."""
        runner = self._idle_runners.pop() if self._idle_runners else _BlockRunner(_run_calls)
        runner.parent = getcurrent()
        self._slice_start = self._clock.read()
        call = [block, *arguments]
        signal = runner.switch(call)
        try:
            while signal is not DONE:
                yield signal
                self._slice_start = self._clock.read()
                runner.parent = getcurrent()
                signal = runner.switch()
        except GeneratorExit:
            runner.parent = getcurrent()
            runner.throw()
            raise
        self._idle_runners.append(runner)
        return call.pop()

    def wait(self, steps: Steps) -> Any:
        """Runs a block that takes time, such as `wait`, from within `run`."""
        return run_steps(steps, self.pause)

    def pause(self, signal: Signal | None = None) -> None:
        """On the real clock, as in Scratch, even a block that waits keeps the other threads waiting too."""
        if signal not in (None, IDLE) or not self._clock.real or self.should_suspend():
            suspend(None if signal is IDLE and self._clock.real else signal)
        elif signal is IDLE:
            time.sleep(0.001)

    def should_suspend(self) -> bool:
        self._scheduler.check_limits()
        if not self._clock.real or type(getcurrent()) is not _BlockRunner:
            return False
        return self._clock.read() - self._slice_start > TIME_SLICE or self.while_busy()

    def checkpoint(self) -> None:
        """Checks the limits, and suspends a block whose time slice is over.

        Scripts call this about once a millisecond.
        """
        if self.should_suspend():
            suspend()
        elif type(runner := getcurrent()) is _PassRunner:
            if self._turn_id != self._scheduler.turn_id:
                self._turn_id, runner.slice_start = self._scheduler.turn_id, self._clock.read()
            elapsed = self._clock.read() - runner.slice_start
            if elapsed > TIME_SLICE or (elapsed > MIN_TIME_SLICE and self.while_busy()):
                runner.suspend_for(self._scheduler.current)

    def use_scheduler_loop(self, take_turns: Callable[[Scheduler, object], object]) -> None:
        """From now on, this version of `Scheduler.take_turns` runs the frames. It may call long blocks directly."""

        def on_a_new_runner(scheduler: Scheduler, _: object) -> object:
            scheduler.runner = runner = _PassRunner(take_turns)
            outcome = runner.switch(scheduler, runner)
            if not runner.dead:
                scheduler.note_unfinished_turn()
            return outcome

        self._scheduler.run_passes = on_a_new_runner if self._clock.real else take_turns


class _PassRunner(greenlet):
    """Runs the passes of one frame. Once suspended it acts as a `Thread.iteration`: calling it resumes the block."""

    slice_start = 0.0

    def suspend_for(self, thread: Thread) -> None:
        """Suspends this greenlet until the thread's next turn."""
        usual, thread.iteration = thread.iteration, self
        suspend()
        thread.iteration = usual

    def __call__(self) -> object:
        self.parent = getcurrent()
        return self.switch()

    def close(self) -> None:
        self.parent = getcurrent()
        self.throw()


class _BlockRunner(greenlet):
    """Runs one block at a time for `NoRefresh.run`, and is then reused."""


def suspend(signal: Signal | None = None) -> Any:
    """Suspends the block that is running without screen refresh."""
    caller = getcurrent().parent
    assert caller is not None
    return caller.switch(signal)


def _run_calls(call: list[Any]) -> None:
    while True:
        # The result replaces the call, since a suspended greenlet is never collected if its frames refer back to it.
        call[:] = [call[0](*call[1:])]
        call = suspend(DONE)
