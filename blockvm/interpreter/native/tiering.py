"""Decides what is worth compiling to machine code, and swaps it in.

Each time that a script's fuel runs out, that is a sample of where the time goes. The project never waits for the
compiler: it goes on in Python, which gives the same results.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import TYPE_CHECKING, Any

from blockvm.diagnostics import Diagnostic
from blockvm.interpreter.compiler import ir, support
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.native.level import Level
from blockvm.interpreter.native.worker import Worker
from blockvm.interpreter.runtime.scheduler import Scheduler
from blockvm.translation import titled, tr

if TYPE_CHECKING:
    from blockvm.interpreter.native.backend import Backend, Compiled
    from blockvm.interpreter.native.scripts.units import Unit

# Thresholds, in blocks run. Each takes about as long to run as the compiler would hold up the project.
LOAD_THRESHOLD = 200_000
COMPILE_THRESHOLD, COMPILE_COST_PER_BLOCK = 20_000, 150
OPTIMISE_THRESHOLD, OPTIMISE_COST_PER_BLOCK = 1_000_000, 10_000
DRAWING_COST = 2_000
MAX_INCLUDED_SIZE = 200
"""A callee of more blocks is not compiled with its caller, but only once it has been sampled itself."""
MAX_OPTIMISED_SIZE = 1000
"""Only a unit with one enormous formula is larger."""
LOAD_WAIT = 0.15
"""The seconds for which a run on the fixed clock waits for the library to load."""
HIGH_PRIORITY, LOW_PRIORITY = range(2)


class Tiering:
    """Counts samples for each procedure and unit, and queues the hot ones for the compiler's thread."""

    def __init__(self, linker: Linker, profiled: bool = False) -> None:
        self.backend: Backend | None = None
        self.compiled: set[ir.Procedure] = set()
        self.failures: dict[ir.Procedure | None, Exception] = {}
        """Why a procedure, or the library, could not be compiled."""
        self._linker, self._profiled = linker, profiled
        self._worker = Worker()
        self._queued: set[ir.Procedure | Unit | None] = set()
        self._heat: Counter[ir.Procedure] = Counter()
        self._total_heat = 0
        self._sizes: dict[ir.Procedure, int] = {}
        linker.meter.listener = self._sample_python
        linker.runtime.no_refresh.use_scheduler_loop(Scheduler.take_turns)
        linker.runtime.scene.kernels.source = self._kernel

    def compile_everything(self) -> None:
        """Compiles every custom block that can run without screen refresh, and waits for that."""
        self._load()
        self.finish()
        calls = self._linker.calls
        for target in self._linker.targets if self.backend else ():
            for block in target.procedures.values():
                if block.no_refresh or calls.never_yields(block):
                    self._queue_baseline(block, lambda callee: True)
        self.finish()

    def optimise(self, unit: Unit) -> None:
        self._queued.add(unit)
        self._add(LOW_PRIORITY, unit.procedure, partial(self._compile, unit, Level.OPTIMISED, self._is_worth_including))

    def finish(self) -> None:
        """Waits for the compiler, and installs what it has made."""
        self._worker.wait()
        self.poll()

    def close(self) -> None:
        self._worker.is_closed = True

    def poll(self) -> None:
        """Installs finished code. It is called before each frame, and with each sample."""
        clock, worker = self._linker.runtime.clock, self._worker
        # A project in a window runs for long, and draws faster with the library.
        if self._total_heat >= LOAD_THRESHOLD or (clock.real and clock.frame > 1):
            self._load()
        if worker.is_busy:
            time.sleep(0)  # Otherwise the compiler waits 5 ms for the interpreter lock after each call of LLVM.
        while worker.finished:
            worker.finished.popleft()()
        if self.backend:
            self.backend.update_stack_limit()

    def running_in(self, frame: FrameType) -> ir.Procedure | None:
        """For a profile: the procedure that machine code is in, if this frame called it or was called by it."""
        if frame.f_code is Tiering._sample_machine_code.__code__:
            return frame.f_locals["unit"].procedure.whole  # type: ignore[no-any-return]
        return frame.f_locals["procedure"].whole if frame.f_code is _in_machine_code.__code__ else None

    def _kernel(self, function: Callable[..., Any]) -> Callable[..., Any] | None:
        self._total_heat += DRAWING_COST
        return self.backend.memory.kernel(function) if self.backend else None

    def _sample_python(self, site: ir.Procedure) -> None:
        self._total_heat += int(support.FUEL)
        self.poll()
        # A sample in Python from a compiled procedure is from a long call that began earlier, so its loop is compiled
        # by itself.
        is_apart = not self._linker.has_run(site.whole) or site.whole in self.compiled
        candidate = site if is_apart or self._linker.calls.may_end_asleep(site.whole.body) else site.whole
        self._heat[candidate] += int(support.FUEL)
        if self.backend:
            self._consider(candidate)

    def _consider(self, procedure: ir.Procedure) -> None:
        if procedure in self._queued or procedure in self.compiled:
            return
        if procedure not in self._sizes:
            self._sizes[procedure] = ir.size_of(procedure.body)
        is_hot = self._heat[procedure] >= COMPILE_THRESHOLD + COMPILE_COST_PER_BLOCK * self._sizes[procedure]
        if is_hot and not self._linker.calls.may_end_asleep(procedure.body):
            self._queue_baseline(procedure, self._is_worth_including)

    def _is_worth_including(self, callee: Unit) -> bool:
        assert self.backend
        procedure = callee.procedure
        is_small = self._linker.has_run(procedure) and self.backend.units.size_of(procedure.body) <= MAX_INCLUDED_SIZE
        return is_small or procedure in self._heat

    def _sample_machine_code(self, unit: Unit) -> None:
        self.poll()
        # A loop's body counts towards the unit that holds the loop. Once that is optimised, a sample is from an earlier
        # call.
        if unit.loop_owner and unit.loop_owner.installed is Level.BASELINE:
            unit = unit.loop_owner
        unit.samples += 1
        # Nothing is queued, so that the next unit to be optimised is always one that is hot now.
        is_next = unit.installed is Level.BASELINE and not self._worker.is_busy
        if is_next and unit not in self._queued and unit.size <= MAX_OPTIMISED_SIZE:
            assert self.backend
            if unit.samples * self.backend.fuel >= OPTIMISE_THRESHOLD + OPTIMISE_COST_PER_BLOCK * unit.size:
                self.optimise(unit)
        self._linker.runtime.no_refresh.checkpoint()

    def _queue_baseline(self, procedure: ir.Procedure, includes: Callable[[Unit], bool]) -> None:
        assert self.backend
        self._queued.add(procedure)
        self._add(
            HIGH_PRIORITY, procedure, partial(self._compile, self.backend.units.of(procedure), Level.BASELINE, includes)
        )

    def _load(self) -> None:
        if None not in self._queued:
            self._queued.add(None)
            self._add(HIGH_PRIORITY, None, self._make_backend)
            # Importing holds the interpreter lock, so running the project meanwhile would only slow both.
            self._worker.wait(0.0 if self._linker.runtime.clock.real else LOAD_WAIT)

    def _add(self, priority: int, subject: ir.Procedure | None, job: Callable[[], Callable[[], None]]) -> None:
        def attempt() -> Callable[[], None]:
            try:
                return job()
            except Exception as error:
                return partial(self._fail, subject, error)

        self._worker.add(priority, attempt)

    def _fail(self, subject: ir.Procedure | None, error: Exception) -> None:
        self.failures[subject and subject.whole] = error
        if subject is None:
            title = titled(
                "no-machine-code",
                "machine code could not be made on this computer: {kind}: {error}",
                kind=type(error).__name__,
                error=error,
            )
            self._linker.runtime.report(
                Diagnostic(title, hint=tr("The project runs in Python, more slowly."), severity="warning")
            )

    # These two run on the compiler's thread.

    def _make_backend(self) -> Callable[[], None]:
        from blockvm.interpreter.native import backend, loading

        library = loading.library(self._worker.should_continue)
        made = backend.Backend(self._linker, library, self._sample_machine_code, self._profiled) if library else None
        return partial(self._start, made)

    def _compile(self, unit: Unit, level: Level, includes: Callable[[Unit], bool]) -> Callable[[], None]:
        assert self.backend
        compiled = (
            self.backend.compile(unit, level, includes, self._worker.should_continue) if unit.planned < level else []
        )
        return partial(self._install, compiled)

    def _start(self, backend: Backend | None) -> None:
        if backend:
            self.backend = backend
            self._linker.speed_up(backend.memory.kernel)
            self._linker.runtime.no_refresh.use_scheduler_loop(
                self._linker.runtime.scene.kernels.fastest(Scheduler.take_turns)
            )
            for procedure, _ in self._heat.most_common():
                self._consider(procedure)

    def _install(self, compiled: list[Compiled]) -> None:
        assert self.backend
        for each in compiled:
            if function := self.backend.install(each):
                procedure = each.unit.procedure
                self._linker.replace(
                    procedure, partial(_in_machine_code, procedure, function) if self._profiled else function
                )
                self.compiled.add(procedure)


def _in_machine_code(procedure: ir.Procedure, function: Callable[..., Any], *arguments: object) -> Any:
    """Gives machine code a frame on Python's stack, for the profiler to find."""
    return function(*arguments)
