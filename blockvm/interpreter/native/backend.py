"""Compiles units to machine code. All but `install` may run on the compiler's thread."""

from collections import deque
from collections.abc import Callable
from functools import cached_property
from itertools import count
from threading import get_ident
from typing import Any, NamedTuple

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.native import machine
from blockvm.interpreter.native.cpython import stack_limits
from blockvm.interpreter.native.level import Level
from blockvm.interpreter.native.library import objects, variables
from blockvm.interpreter.native.loading import Library
from blockvm.interpreter.native.memory import Memory
from blockvm.interpreter.native.scripts.batch import Batch
from blockvm.interpreter.native.scripts.statements import RETURNED, Statements, operands, parameters_of
from blockvm.interpreter.native.scripts.units import Unit, Units
from blockvm.interpreter.native.scripts.writer import Pair, Writer
from blockvm.interpreter.runtime.thread import STOPPED

FUEL = 1_000_000
"""How many blocks machine code runs between two checkpoints: about a millisecond."""
PROFILING_FUEL = 50_021
"""The profiler gets samples only at checkpoints. This is a prime, so as not to fall into step with a loop."""
MAX_BATCH_SIZE = 1500
"""In blocks. A compilation can be cancelled only between batches."""
STACK_FOR_PYTHON = 512 << 10
MAX_STACK = 4 << 20
"""In bytes: the stack that machine code must leave free, and the most that it may use. Deeper calls go on in Python."""
MAX_REENTRIES = 40
"""How deeply calls from machine code back to Python may nest. Python counts each against its C recursion limit."""
REENTRY_COST = 50.0


class Compiled(NamedTuple):
    unit: Unit
    level: Level
    address: int


class Backend:
    """One project's machine code, and the memory that it uses."""

    def __init__(self, linker: Linker, library: Library, checkpoint: Callable[[Unit], None], is_profiled: bool) -> None:
        self.linker, self.is_profiled = linker, is_profiled
        self.fuel = PROFILING_FUEL if is_profiled else FUEL
        self.memory = Memory(linker, library, self.fuel, checkpoint)
        self.units = Units()
        self._library = library
        self._compiler, self._code = machine.Compiler(), machine.Linker()
        self._symbols = (f"unit{number}" for number in count())
        self._entry_points: dict[str, int] = {}
        self._has_code: set[Unit] = set()
        self._reentries = 0
        self._thread = 0

    def compile(
        self, root: Unit, level: Level, includes: Callable[[Unit], bool], should_continue: Callable[[], bool]
    ) -> list[Compiled]:
        """Compiles the root, and baseline code for its parts and the callees that it includes.

        Other callees get a stub.
        """
        compiled: list[Compiled] = []
        reached, pending = {root}, deque([(root, level)])
        while pending:
            if not should_continue():
                return []
            batch = Batch(self._library.build, pending[0][1] is Level.OPTIMISED)
            written, entry_points, size = [], dict[str, str](), 0
            while pending and size < MAX_BATCH_SIZE and (pending[0][1] is Level.OPTIMISED) == batch.is_optimised:
                (unit, level), symbol = pending.popleft(), next(self._symbols)
                writer = Statements(Writer(batch, self.memory), self, unit, symbol)
                (writer.write_stub if level is Level.PYTHON else writer.write)()
                written.append((unit, level, symbol))
                size += unit.size + 10
                if (
                    level is Level.BASELINE
                    and not unit.is_outlined
                    and (signature := _signature(unit)) not in self._entry_points | entry_points
                ):
                    entry_points[signature] = self._write_entry_point(batch, unit.procedure)
                for callee in writer.callees:
                    if callee not in reached and callee.planned is Level.PYTHON:
                        reached.add(callee)
                        if not callee.is_cold if callee.is_outlined else includes(callee):
                            pending.append((callee, Level.BASELINE))
                        elif callee not in self._has_code:
                            pending.append((callee, Level.PYTHON))
            self._code.load(self._compiler.compile(batch.text(), batch.is_optimised))
            compiled += [Compiled(unit, level, self._code.address(symbol)) for unit, level, symbol in written]
            self._entry_points |= {signature: self._code.address(symbol) for signature, symbol in entry_points.items()}
        for unit, level, _ in compiled:
            unit.planned = max(unit.planned, level)
            self._has_code.add(unit)
        return compiled

    def install(self, compiled: Compiled) -> Callable[..., Any] | None:
        """Points the unit's callers at the new code. Returns an entry point, if Python should now call one."""
        unit, level, address = compiled
        unit.slot[0], unit.installed = address, level
        if level is not Level.BASELINE or unit.is_outlined or self.linker.calls.may_end_asleep(unit.procedure.body):
            return None
        return machine.builtin(self._entry_points[_signature(unit)], unit.slot)

    def update_stack_limit(self) -> None:
        """Sets the stack limit for the current thread, since a project may move from one thread to another."""
        if self._thread != get_ident():
            self._thread, (low, high) = get_ident(), stack_limits()
            self.memory.set(stack_floor=max(low + STACK_FOR_PYTHON, high - MAX_STACK))

    def in_python(self, unit: Unit, is_out_of_stack: bool) -> Callable[..., Any]:
        """The function through which machine code runs a unit in Python."""

        def run(*arguments: object) -> Any:
            linker = self._python_only if is_out_of_stack or self._reentries > MAX_REENTRIES else self.linker
            linker.meter.fuel -= REENTRY_COST
            self._reentries += 1
            try:
                return linker.plain_function(unit.procedure)(*arguments)
            finally:
                self._reentries -= 1

        return run

    @cached_property
    def _python_only(self) -> Linker:
        """A second set of Python functions, which never call machine code, for when the stack has run out."""
        linker = Linker(self.linker.targets, self.linker.runtime)
        linker.results = self.linker.results
        return linker

    def _write_entry_point(self, batch: Batch, procedure: ir.Procedure) -> str:
        """Writes the built-in function by which Python calls any unit of one signature.

        Its `self` is the unit's slot.
        """
        code, memory, symbol = Writer(batch, self.memory), self.memory, next(self._symbols)
        code.emit(f"%state = bitcast ptr {memory.state} to ptr")
        sprite, *given = [
            code.load("ptr", code.offset("%given", 8 * at)) for at in range(1 + len(procedure.parameters))
        ]
        values = [Pair(*code.library(objects.unbox, f"ptr {argument}")) for argument in given]
        code.emit(f"store ptr {sprite}, ptr {code.field('%state', 'State.sprite')}")
        target = code.load("ptr", code.load("ptr", code.field("%owner", "List.items")))
        outcome = code.assign(
            f"call i32 {target}(ptr %state, ptr {memory.cells}, ptr {sprite}{operands(procedure, values)})"
        )
        returned = code.assign(f"icmp eq i32 {outcome}, {RETURNED}")
        result = code.assign(f"select i1 {returned}, ptr {memory.address(STOPPED)}, ptr {memory.address(None)}")
        code.emit(f"ret ptr {code.library(variables.leave, f'ptr {memory.cells}', f'ptr {result}')[0]}")
        batch.functions.append(code.text(f"ptr @{symbol}(ptr %owner, ptr %given, i64 %count) nounwind"))
        return symbol


def _signature(unit: Unit) -> str:
    return operands(unit.procedure, [*parameters_of(unit.procedure).values()])
