"""Runs threads in Scratch's order: pass after pass over all of them, until the frame is over."""

import time
from collections.abc import Callable, Sequence
from typing import cast

from blockvm import limits
from blockvm.compilable import compilable
from blockvm.diagnostics import Diagnostic, Place, ProjectError, Report, megabytes
from blockvm.interpreter.runtime.clock import Clock
from blockvm.interpreter.runtime.memory_limit import MemoryLimit
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.interpreter.runtime.thread import (
    ASLEEP,
    DONE,
    IDLE,
    NEXT_FRAME,
    STOPPED,
    EndOfScript,
    RunawayScript,
    Signal,
    Sleep,
    Steps,
    Thread,
)
from blockvm.translation import titled, titled_plural, tr

PASSES_BETWEEN_CHECKS = 16


class Scheduler:
    __slots__ = (
        *("clock", "memory_limit", "report", "timeout", "turbo", "run_passes"),
        *("threads", "current", "made_progress", "redraw", "runner"),
        *("_pass_threads", "_turn", "_passes", "_is_runnable", "_finished", "_woken", "_frame_began"),
    )

    clock: Clock
    turbo: bool
    threads: list[Thread]
    current: Thread
    made_progress: bool
    """Something happened in this pass, so the next one may go differently."""
    redraw: bool
    """Something visible has changed, so this pass is the frame's last."""
    runner: object
    """The greenlet that is running the passes, if any. `no_refresh.py` says why it can change within a frame."""
    _pass_threads: list[Thread]
    _turn: float
    _passes: float
    """This pass's threads, the index of the next one and the pass's number, from which a frame can be resumed."""
    _is_runnable: bool
    _finished: list[Thread]
    _woken: list[Thread]

    def __init__(self, clock: Clock, report: Report) -> None:
        self.clock = clock
        self.report = report
        self.memory_limit = MemoryLimit()
        self.run_passes: Callable[[Scheduler, object], object] = Scheduler.take_turns
        self.threads, self._woken, self._finished = [], [], []
        self.redraw = self.made_progress = self.turbo = False
        self.runner = None
        self._passes = 0.0
        self._begin_pass()
        self.timeout: float | None = None
        """The real seconds that a frame may take."""
        self._frame_began = 0.0

    def run_frame(self) -> None:
        for thread in self._woken:
            if thread.paused is not DONE:
                thread.paused = None
        self._woken.clear()
        self.redraw = False
        self.clock.now = self.clock.read()
        self._frame_began = time.perf_counter()
        self._passes = 0.0
        self._begin_pass()
        try:
            with deep_recursion():
                while not self._finish_frame():
                    self.check_limits()
            if self._is_runnable:
                self.check_limits()
        except MemoryError:
            raise self.out_of_memory() from None

    def _finish_frame(self) -> bool:
        """Runs passes until the frame is over. False if a thread interrupted that, so that it must be called again."""
        try:
            return self.run_passes(self, self.runner) is STOPPED
        except EndOfScript:
            pass
        except (RunawayScript, RecursionError) as error:
            self.report(runaway(self.current.handler.description, error, self.current.handler.place))
        self.stop(self.current)
        return False

    @compilable
    def _begin_pass(self) -> None:
        self._pass_threads, self._turn, self._passes = self.threads, 0.0, self._passes + 1
        self.made_progress = self._is_runnable = False

    @compilable
    def take_turns(self, runner: object) -> object:
        """Gives every thread a turn, new ones too, pass after pass, and returns `STOPPED` when the frame is over.

        If another runner has taken over while a thread was suspended, this returns that thread's signal instead.
        """
        while True:
            threads, turn = self._pass_threads, int(self._turn)
            while turn < len(threads):
                thread = threads[turn]
                turn += 1
                if thread.paused is not None:
                    continue
                self.current, self._turn = thread, turn + 0.0
                signal = STOPPED if thread.iteration is None else thread.iteration()
                if signal is STOPPED:
                    thread.iteration = None
                    signal = next(thread.steps, DONE)
                if self.runner is not runner:
                    return signal
                if signal is None or signal is IDLE:
                    self._is_runnable = True
                elif signal is DONE:
                    self.stop(thread)
                else:
                    thread.paused = cast(Signal, signal)
                    if signal is NEXT_FRAME:
                        self._woken.append(thread)
                if signal is not IDLE:
                    self.made_progress = True
            if self._finished:
                self.remove_finished()
            is_worthwhile = self._is_runnable and self.made_progress and (self.turbo or not self.redraw)
            if not (is_worthwhile and self.clock.allows_another_pass(self._passes)):
                return STOPPED
            if int(self._passes) % PASSES_BETWEEN_CHECKS == 0:
                self.check_limits()
            self._begin_pass()

    def note_unfinished_turn(self) -> None:
        self.made_progress = self._is_runnable = True

    @property
    def turn_id(self) -> tuple[float, float, float]:
        """Identifies the current turn of the current thread."""
        return self.clock.frame, self._passes, self._turn

    def remove_finished(self) -> None:
        self.threads = [thread for thread in self.threads if thread.paused is not DONE]
        for thread in self._finished:
            thread.listed = False
            thread.paused = DONE
            thread.close()
        self._finished.clear()
        self.made_progress = True

    @compilable
    def stop(self, thread: Thread) -> None:
        if thread.paused is not DONE:
            thread.paused = DONE
            self._finished.append(thread)

    def replace(self, old: Thread, new: Thread) -> None:
        """Puts a new thread in an old one's place in the order.

        If the old one is running, it goes on until it yields.
        """
        if old.turn >= len(self.threads) or self.threads[old.turn] is not old:
            for turn, thread in enumerate(self.threads):
                thread.turn = turn
        self.threads[old.turn], new.turn = new, old.turn
        old.listed = False
        self._finished.append(old)

    def drop_all(self) -> None:
        """Drops every thread. As in Scratch, those that have not had their turn in this pass still get it."""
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
        self.memory_limit.check_if_due()
        if self.timeout is not None and time.perf_counter() - self._frame_began > self.timeout:
            handler = self.current.handler
            title = titled_plural(
                "timeout",
                "frame {frame} took more than {count:,.10g} second, in {script}",
                "frame {frame} took more than {count:,.10g} seconds, in {script}",
                self.timeout,
                frame=self.clock.frame,
                script=handler.description,
            )
            hint = tr("Look for a loop that never ends inside a block that runs without screen refresh.")
            raise ProjectError(Diagnostic(title, handler.place, hint))

    def out_of_memory(self) -> ProjectError:
        handler = self.current.handler
        title = titled(
            "out-of-memory",
            "the project used up the memory in frame {frame}, in {script}",
            frame=self.clock.frame,
            script=handler.description,
        )
        hint = tr(
            "The limit is {limit}. Look for lists, clones or texts that keep growing.",
            limit=megabytes(limits.MEMORY_BYTES),
        )
        return ProjectError(Diagnostic(title, handler.place, hint))


def runaway(description: str, error: RunawayScript | RecursionError, place: Place | None = None) -> Diagnostic:
    """The error for a script that was stopped at a limit."""
    if isinstance(error, RunawayScript):
        cause, hint = error.args
    else:
        cause = tr("its custom blocks called each other more than {limit:,} deep", limit=limits.CALL_DEPTH)
        hint = tr('A block that uses itself needs an "if" that ends it.')
    return Diagnostic(
        titled("runaway-script", "{script} was stopped because {cause}", script=description, cause=cause), place, hint
    )
