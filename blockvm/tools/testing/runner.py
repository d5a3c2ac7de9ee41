"""Runs one test. Its thread is kept out of the scheduler and runs between frames, so `stop all` cannot end it."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

from blockvm.diagnostics import Diagnostic, ProjectError, Report
from blockvm.interpreter.player import Engine, Player
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.interpreter.runtime.scheduler import runaway
from blockvm.interpreter.runtime.thread import ASLEEP, DONE, EndOfScript, RunawayScript, Signal, Thread
from blockvm.interpreter.values import to_number
from blockvm.model import Project
from blockvm.tools.api.errors import out_of_frames
from blockvm.tools.testing.requests import Requests, failure
from blockvm.tools.testing.suite import STEP, Suite, Test
from blockvm.translation import titled_plural, tr

REQUESTS = ("testing._request", "marking._request")
"""The lists in which the testing and marking libraries put their requests."""

Start = Callable[[Project, Report], Player]


@dataclass(frozen=True)
class RunOptions:
    seed: int
    engine: Engine
    max_frames: int
    timeout: float
    strict: bool = True
    """A test fails if any of the project's scripts goes wrong."""


def run_test(suite: Suite, test: Test, start: Start, run_options: RunOptions) -> list[Diagnostic]:
    """Returns the failures, or an empty list if it passed."""
    if test.errors:
        return test.errors
    test_run = _TestRun(suite, test, start, run_options)
    with closing(test_run.player):
        try:
            test_run.run(test)
        except ProjectError as error:
            place = suite.places[int(to_number(test_run.sprite.variables[STEP].value))]
            return [*test_run.errors, *(replace(each, place=each.place or place) for each in error.diagnostics)]
    return []


class _TestRun:
    def __init__(self, suite: Suite, test: Test, start: Start, run_options: RunOptions) -> None:
        self.errors: list[Diagnostic] = []
        self._run_options = run_options
        self.player = start(suite.project_for(test), self._note)
        self.runtime = self.player.runtime
        self.runtime.scheduler.timeout = self._timeout = run_options.timeout
        pairs = zip(suite.project.targets, self.runtime.originals, strict=True)
        self.sprite = next(sprite for target, sprite in pairs if target is suite.target)
        self._requests = Requests(self.player, self.sprite, self._play_frame, suite.path.parent)

    def _note(self, problem: Diagnostic) -> None:
        if problem.severity == "error" and problem not in self.errors:
            self.errors.append(problem)

    def run(self, test: Test) -> None:
        self._requests.green_flag()
        (thread,) = self.runtime.fire("event_whenbroadcastreceived", test.message, only=self.sprite)
        self.runtime.scheduler.threads.remove(thread)
        lists = [self.sprite.lists.get(name, []) for name in REQUESTS]
        with closing(thread.steps):
            while (signal := self._resume(thread)) is not DONE:
                if request := next(filter(None, lists), None):
                    self._requests.serve(*request)
                    request.clear()
                    continue
                thread.paused = signal if signal is ASLEEP else None
                self._play_frame()
                while thread.paused is ASLEEP:
                    self._play_frame()

    def _resume(self, thread: Thread) -> Signal | None:
        self.runtime.scheduler.current = thread
        try:
            with deep_recursion():
                return next(thread.steps, DONE)
        except EndOfScript:
            return DONE
        except (RunawayScript, RecursionError) as error:
            raise ProjectError(runaway(tr("the test"), error)) from None
        except MemoryError:
            raise self.runtime.scheduler.out_of_memory() from None
        except ProjectError:
            hint = tr(
                'The project plays only while a test waits. Put "wait (1) frames" in the loop, or use "wait until".'
            )
            title = titled_plural(
                "timeout",
                "the test ran for {count:,.10g} second without waiting",
                "the test ran for {count:,.10g} seconds without waiting",
                self._timeout,
            )
            raise failure(title, hint) from None

    def _play_frame(self) -> None:
        if self.runtime.clock.frame >= self._run_options.max_frames:
            raise out_of_frames(self._run_options.max_frames)
        self.player.step()
        if self.errors and self._run_options.strict:
            errors, self.errors = self.errors, []
            raise ProjectError(*errors)
