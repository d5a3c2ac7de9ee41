"""Runs threads in Scratch's order: pass after pass over all of them, until the frame is over."""

import time
from collections.abc import Sequence

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, Report, counted, megabytes
from blockvm.interpreter.runtime.clock import Clock
from blockvm.interpreter.runtime.footprint import Footprint
from blockvm.interpreter.runtime.recursion import recursion_limit
from blockvm.interpreter.runtime.thread import (
    ASLEEP,
    DONE,
    IDLE,
    NEXT_FRAME,
    EndOfScript,
    RunawayScript,
    Sleep,
    Steps,
    Thread,
)


class Scheduler:
    __slots__ = (
        "_finished",
        "_frame_began",
        "_woken",
        "clock",
        "current",
        "footprint",
        "redraw",
        "report",
        "stirred",
        "threads",
        "timeout",
        "turbo",
    )

    current: Thread
    stirred: bool
    redraw: bool
    """Something visible has changed, so this pass is the frame's last."""

    def __init__(self, clock: Clock, report: Report) -> None:
        self.clock = clock
        self.report = report
        self.footprint = Footprint()
        self.threads: list[Thread] = []
        self.redraw = False
        self.stirred = False
        """Something happened in this pass, so the next one may go differently."""
        self.turbo = False
        self.timeout: float | None = None
        """The real seconds that a frame may take."""
        self._frame_began = 0.0
        self._woken: list[Thread] = []
        self._finished: list[Thread] = []

    def run_frame(self) -> None:
        for thread in self._woken:
            if thread.paused is not DONE:
                thread.paused = None
        self._woken.clear()
        self.redraw = False
        self.clock.now = self.clock.read()
        self._frame_began = time.perf_counter()
        try:
            with recursion_limit(limits.CALL_DEPTH):
                passes = 1
                while self._run_pass() and (self.turbo or not self.redraw) and self.clock.allows_another_pass(passes):
                    passes += 1
        except MemoryError:
            raise self.out_of_memory() from None

    def _run_pass(self) -> bool:
        """Gives every thread a turn, new ones too, and tells whether another pass could do anything."""
        self.stirred = runnable = False
        for thread in self.threads:
            if thread.paused is not None:
                continue
            self.current = thread
            try:
                signal = next(thread.steps, DONE)
            except EndOfScript:
                signal = DONE
            except (RunawayScript, RecursionError) as error:
                self.report(runaway(thread.handler.description, error, thread.handler.place))
                signal = DONE
            if signal is IDLE:
                runnable = True
            elif signal is None:
                self.stirred = runnable = True
            elif signal is DONE:
                self.stop(thread)
            else:
                self.stirred = True
                thread.paused = signal
                if signal is NEXT_FRAME:
                    self._woken.append(thread)
        if self._finished:
            self.clear_away_finished()
        if runnable:
            self.check_limits()
        return runnable and self.stirred

    def clear_away_finished(self) -> None:
        self.threads = [thread for thread in self.threads if thread.paused is not DONE]
        for thread in self._finished:
            thread.listed = False
            thread.paused = DONE
            thread.steps.close()
        self._finished.clear()
        self.stirred = True

    def stop(self, thread: Thread) -> None:
        if thread.paused is not DONE:
            thread.paused = DONE
            self._finished.append(thread)

    def replace(self, old: Thread, new: Thread) -> None:
        """The new thread takes the old one's turn. If the old one is running now, it goes on until it yields."""
        if old.turn >= len(self.threads) or self.threads[old.turn] is not old:
            for turn, thread in enumerate(self.threads):
                thread.turn = turn
        self.threads[old.turn], new.turn = new, old.turn
        old.listed = False
        self._finished.append(old)

    def drop_all(self) -> None:
        """As in Scratch, threads that have not had their turn in this pass still get it."""
        for thread in self.threads:
            thread.listed = False
        self._finished += self.threads
        self.threads = []

    def sleep(self) -> Sleep:
        yield ASLEEP
        return True

    def wake(self, thread: Thread) -> None:
        """Lets a sleeping thread go on when the next frame starts."""
        self._woken.append(thread)

    def wait_for(self, threads: Sequence[Thread]) -> Steps:
        signal = None
        while any(thread.listed for thread in threads):
            yield signal if any(thread.listed and thread.paused is None for thread in threads) else NEXT_FRAME
            signal = IDLE

    def check_limits(self) -> None:
        self.footprint.check_if_due()
        if self.timeout is not None and time.perf_counter() - self._frame_began > self.timeout:
            handler = self.current.handler
            title = (
                f"frame {self.clock.frame} took more than {counted(self.timeout, 'second')}, in {handler.description}"
            )
            hint = "Look for a loop that never ends inside a block that runs without screen refresh."
            raise ProjectError(Diagnostic(title, handler.place, hint))

    def out_of_memory(self) -> ProjectError:
        handler = self.current.handler
        title = f"the project used up the memory in frame {self.clock.frame}, in {handler.description}"
        hint = f"The limit is {megabytes(limits.MEMORY_BYTES)}. Look for lists, clones or texts that keep growing."
        return ProjectError(Diagnostic(title, handler.place, hint))


def runaway(description: str, error: RunawayScript | RecursionError, place: Place | None = None) -> Diagnostic:
    if isinstance(error, RunawayScript):
        cause, hint = error.args
    else:
        cause = f"its custom blocks called each other more than {limits.CALL_DEPTH:,} deep"
        hint = "A block that uses itself needs an `if` that ends it."
    return Diagnostic(f"{description} was stopped because {cause}", place, hint)
