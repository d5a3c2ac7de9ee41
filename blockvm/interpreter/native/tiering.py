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

# Each of these is a number of blocks run, which take about as long as the compiler would hold up the project.
BEFORE_LOADING = 200_000
BEFORE_COMPILING, FOR_EACH_BLOCK = 20_000, 150
BEFORE_OPTIMISING, FOR_EACH_BLOCK_OPTIMISED = 1_000_000, 10_000
COST_OF_DRAWING = 2_000
LARGEST_TAKEN_ALONG = 200
"""A callee of more blocks than this is compiled only once Python has been seen running it."""
LARGEST_OPTIMISED = 1000
"""Only a unit with one enormous formula is larger."""
LONGEST_IMPORT = 0.15
"""Seconds."""
FIRST, SECOND = range(2)


class Tiering:
    def __init__(self, linker: Linker, profiled: bool = False) -> None:
        self.backend: Backend | None = None
        self.compiled: set[ir.Procedure] = set()
        self.failures: dict[ir.Procedure | None, Exception] = {}
        """Why a procedure, or the library, could not be compiled."""
        self._linker, self._profiled = linker, profiled
        self._worker = Worker()
        self._chosen: set[ir.Procedure | Unit | None] = set()
        self._heat: Counter[ir.Procedure] = Counter()
        self._total_heat = 0
        self._sizes: dict[ir.Procedure, int] = {}
        linker.meter.listener = self._note_python
        linker.runtime.no_refresh.drive(Scheduler.take_turns)
        linker.runtime.scene.kernels.source = self._kernel

    def compile_everything(self) -> None:
        """Every custom block that runs the same without screen refresh, before anything runs."""
        self._load()
        self.finish()
        calls = self._linker.calls
        for target in self._linker.targets if self.backend else ():
            for block in target.procedures.values():
                if block.no_refresh or calls.is_brief(block):
                    self._choose(block, lambda callee: True)
        self.finish()

    def optimise(self, unit: Unit) -> None:
        self._chosen.add(unit)
        self._add(SECOND, unit.procedure, partial(self._compile, unit, Level.OPTIMISED, self._is_worth_taking))

    def finish(self) -> None:
        """Waits for the compiler, and takes what it has made."""
        self._worker.wait()
        self.poll()

    def close(self) -> None:
        self._worker.is_closed = True

    def poll(self) -> None:
        """Comes before each frame, and with each sample."""
        clock, worker = self._linker.runtime.clock, self._worker
        # A window is kept open, and draws faster with the library.
        if self._total_heat >= BEFORE_LOADING or (clock.real and clock.frame > 1):
            self._load()
        if worker.is_busy:
            time.sleep(0)  # Otherwise the compiler waits 5 ms for the interpreter lock after each call of LLVM.
        while worker.finished:
            worker.finished.popleft()()
        if self.backend:
            self.backend.follow_thread()

    def running_in(self, frame: FrameType) -> ir.Procedure | None:
        """For a profile: the procedure that machine code is in, if this frame called it or was called by it."""
        if frame.f_code is Tiering._note_machine_code.__code__:
            return frame.f_locals["unit"].procedure.whole  # type: ignore[no-any-return]
        return frame.f_locals["procedure"].whole if frame.f_code is _in_machine_code.__code__ else None

    def _kernel(self, function: Callable[..., Any]) -> Callable[..., Any] | None:
        self._total_heat += COST_OF_DRAWING
        return self.backend.memory.kernel(function) if self.backend else None

    def _note_python(self, site: ir.Procedure) -> None:
        self._total_heat += int(support.FUEL)
        self.poll()
        # If Python goes on running a loop of a compiled procedure, that call began earlier, and is a long one.
        is_apart = not self._linker.has_run(site.whole) or site.whole in self.compiled
        candidate = site if is_apart or self._linker.calls.may_end_asleep(site.whole.body) else site.whole
        self._heat[candidate] += int(support.FUEL)
        if self.backend:
            self._consider(candidate)

    def _consider(self, procedure: ir.Procedure) -> None:
        if procedure in self._chosen or procedure in self.compiled:
            return
        if procedure not in self._sizes:
            self._sizes[procedure] = ir.size_of(procedure.body)
        is_hot = self._heat[procedure] >= BEFORE_COMPILING + FOR_EACH_BLOCK * self._sizes[procedure]
        if is_hot and not self._linker.calls.may_end_asleep(procedure.body):
            self._choose(procedure, self._is_worth_taking)

    def _is_worth_taking(self, callee: Unit) -> bool:
        assert self.backend
        procedure = callee.procedure
        is_small = self._linker.has_run(procedure) and self.backend.units.size_of(procedure.body) <= LARGEST_TAKEN_ALONG
        return is_small or procedure in self._heat

    def _note_machine_code(self, unit: Unit) -> None:
        self.poll()
        # The same goes for the body of a loop whose own unit has been optimised.
        if unit.round_of and unit.round_of.installed is Level.QUICK:
            unit = unit.round_of
        unit.samples += 1
        # With no queue, the next to be optimised is always one that is busy now.
        is_next = unit.installed is Level.QUICK and not self._worker.is_busy
        if is_next and unit not in self._chosen and unit.size <= LARGEST_OPTIMISED:
            assert self.backend
            if unit.samples * self.backend.fuel >= BEFORE_OPTIMISING + FOR_EACH_BLOCK_OPTIMISED * unit.size:
                self.optimise(unit)
        self._linker.runtime.no_refresh.look_in()

    def _choose(self, procedure: ir.Procedure, takes_along: Callable[[Unit], bool]) -> None:
        assert self.backend
        self._chosen.add(procedure)
        self._add(FIRST, procedure, partial(self._compile, self.backend.units.of(procedure), Level.QUICK, takes_along))

    def _load(self) -> None:
        if None not in self._chosen:
            self._chosen.add(None)
            self._add(FIRST, None, self._make_backend)
            # Importing holds the interpreter lock, so on the fixed clock going on beside it would only slow both.
            self._worker.wait(0.0 if self._linker.runtime.clock.real else LONGEST_IMPORT)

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

        library = loading.library(self._worker.goes_on)
        made = backend.Backend(self._linker, library, self._note_machine_code, self._profiled) if library else None
        return partial(self._start, made)

    def _compile(self, unit: Unit, level: Level, takes_along: Callable[[Unit], bool]) -> Callable[[], None]:
        assert self.backend
        compiled = self.backend.compile(unit, level, takes_along, self._worker.goes_on) if unit.planned < level else []
        return partial(self._install, compiled)

    def _start(self, backend: Backend | None) -> None:
        if backend:
            self.backend = backend
            self._linker.speed_up(backend.memory.kernel)
            self._linker.runtime.no_refresh.drive(self._linker.runtime.scene.kernels.fastest(Scheduler.take_turns))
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
