"""Decides which blocks are worth compiling to machine code, and swaps them in."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from threading import Thread
from types import FrameType
from typing import TYPE_CHECKING, Any

from blockvm import limits
from blockvm.interpreter.compiler import ir, support
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.runtime.recursion import recursion_limit

if TYPE_CHECKING:
    from blockvm.interpreter.native.backend import Backend

# Code is compiled once Python has spent on it a fair share of what compiling would take. These count blocks run.
START_UP_COST = 1_000_000
COST_OF_A_BATCH = 100_000
COST_OF_A_BLOCK = 1_500
QUICK_SWITCH = 0.0002
"""Seconds. With Python's usual 5 ms, a busy script would starve the compiling thread."""


class Tiering:
    def __init__(self, linker: Linker, profiled: bool = False) -> None:
        self.backend: Backend | None = None
        self.compiled: set[ir.Procedure] = set()
        self._linker = linker
        self._profiled = profiled
        self._chosen: set[ir.Procedure] = set()
        self._heat: Counter[ir.Procedure] = Counter()
        self._sizes: dict[ir.Procedure, int] = {}
        self._worker: Thread | None = None
        linker.meter.listener = self._note_work

    def compile_everything(self) -> None:
        calls = self._linker.calls
        blocks = [procedure for target in self._linker.targets for procedure in target.procedures.values()]
        with recursion_limit(limits.CALL_DEPTH):
            wanted = [block for block in blocks if block.no_refresh or calls.is_brief(block)]
            self._choose([block for block in wanted if not calls.may_end_asleep(block.body)], in_background=False)

    def close(self) -> None:
        if self._worker:
            self._worker.join()

    def running_in(self, frame: FrameType) -> ir.Procedure | None:
        """For a profile: the procedure that machine code is in, if this is the frame that called it."""
        if frame.f_code is not _in_machine_code.__code__ or not self.backend or not self.backend.sites:
            return None
        return self.backend.sites[int(self.backend.memory.state.site)]

    def _note_work(self, site: ir.Procedure) -> None:
        if site.whole in self._chosen and site.whole not in self.compiled:
            return
        # If Python goes on running a loop of a compiled procedure, that call began earlier, and is a long one.
        whole_will_do = site.whole not in self._chosen and not self._linker.calls.may_end_asleep(site.whole.body)
        candidate = site.whole if whole_will_do and site not in self._linker.stretches else site
        self._heat[candidate] += int(support.FUEL)
        if (self._worker and self._worker.is_alive()) or (not self._chosen and self._heat.total() < START_UP_COST):
            return
        if hot := [each for each in self._heat if self._is_hot(each)]:
            self._choose(hot, in_background=self._linker.runtime.clock.real)

    def _is_hot(self, procedure: ir.Procedure) -> bool:
        if procedure in self._chosen or self._heat[procedure] < COST_OF_A_BATCH:
            return False
        new = [each for each in {procedure, *self._linker.calls.reach(procedure)} if each not in self.compiled]
        for each in new:
            if each not in self._sizes:
                self._sizes[each] = ir.size_of(each.body)
        cost = COST_OF_A_BATCH + COST_OF_A_BLOCK * sum(self._sizes[each] for each in new)
        return self._heat[procedure] >= cost and not self._linker.calls.may_end_asleep(procedure.body)

    def _choose(self, roots: list[ir.Procedure], in_background: bool) -> None:
        self._chosen.update(roots)
        if in_background:
            self._worker = Thread(target=self._compile_alongside, args=(roots,))
            self._worker.start()
        elif roots:
            self.compile(roots)

    def _compile_alongside(self, roots: list[ir.Procedure]) -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(QUICK_SWITCH)
        try:
            self.compile(roots)
        except RecursionError:
            pass  # Between frames Python's limit is the usual one, so a very deep script stays in Python.
        finally:
            sys.setswitchinterval(usual)

    def compile(self, roots: list[ir.Procedure]) -> None:
        from blockvm.interpreter.native.backend import Backend

        self.backend = self.backend or Backend(self._linker, self._profiled)
        for root, function in self.backend.compile(roots).items():
            self._linker.replace(root, partial(_in_machine_code, function) if self._profiled else function)
            self.compiled.update((root, *self._linker.calls.reach(root)))


def _in_machine_code(function: Callable[..., Any], *arguments: object) -> Any:
    """Gives machine code a frame on Python's stack, for the profiler to find."""
    return function(*arguments)
