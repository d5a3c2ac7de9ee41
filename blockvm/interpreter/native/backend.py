"""Compiles units to machine code. All of it but `install` may run on another thread than the project's."""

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
"""How many blocks machine code runs between two looks at the clock: about a millisecond."""
PROFILING_FUEL = 50_021
"""A profiler can look in only then. A prime, so as not to fall into step with a loop."""
LARGEST_BATCH = 1500
"""In blocks. LLVM cannot be stopped within one."""
STACK_FOR_PYTHON = 512 << 10
MOST_STACK = 4 << 20
"""Machine code leaves the first of the thread's stack, and takes at most the second. Deeper calls go on in Python."""
MOST_CROSSINGS = 40
"""How often calls within calls may go from machine code to Python, which counts each against a limit of its own."""
COST_OF_A_CROSSING = 50.0


class Compiled(NamedTuple):
    unit: Unit
    level: Level
    address: int


class Backend:
    def __init__(self, linker: Linker, library: Library, look_in: Callable[[Unit], None], is_profiled: bool) -> None:
        self.linker, self.is_profiled = linker, is_profiled
        self.fuel = PROFILING_FUEL if is_profiled else FUEL
        self.memory = Memory(linker, library, self.fuel, look_in)
        self.units = Units()
        self._library = library
        self._compiler, self._code = machine.Compiler(), machine.Linker()
        self._symbols = (f"unit{number}" for number in count())
        self._entrances: dict[str, int] = {}
        self._has_code: set[Unit] = set()
        self._crossings = 0
        self._thread = 0

    def compile(
        self, root: Unit, level: Level, takes_along: Callable[[Unit], bool], goes_on: Callable[[], bool]
    ) -> list[Compiled]:
        """The root, with the quick versions of its parts and of the callees that it takes along. Others get a stub."""
        compiled: list[Compiled] = []
        reached, pending = {root}, deque([(root, level)])
        while pending:
            if not goes_on():
                return []
            batch = Batch(self._library.build, pending[0][1] is Level.OPTIMISED)
            written, entrances, size = [], dict[str, str](), 0
            while pending and size < LARGEST_BATCH and (pending[0][1] is Level.OPTIMISED) == batch.is_optimised:
                (unit, level), symbol = pending.popleft(), next(self._symbols)
                writer = Statements(Writer(batch, self.memory), self, unit, symbol)
                (writer.write_stub if level is Level.PYTHON else writer.write)()
                written.append((unit, level, symbol))
                size += unit.size + 10
                if (
                    level is Level.QUICK
                    and not unit.is_cut
                    and (shape := _shape(unit)) not in self._entrances | entrances
                ):
                    entrances[shape] = self._write_entrance(batch, unit.procedure)
                for callee in writer.callees:
                    if callee not in reached and callee.planned is Level.PYTHON:
                        reached.add(callee)
                        if not callee.is_rare if callee.is_cut else takes_along(callee):
                            pending.append((callee, Level.QUICK))
                        elif callee not in self._has_code:
                            pending.append((callee, Level.PYTHON))
            self._code.load(self._compiler.compile(batch.text(), batch.is_optimised))
            compiled += [Compiled(unit, level, self._code.address(symbol)) for unit, level, symbol in written]
            self._entrances |= {shape: self._code.address(symbol) for shape, symbol in entrances.items()}
        for unit, level, _ in compiled:
            unit.planned = max(unit.planned, level)
            self._has_code.add(unit)
        return compiled

    def install(self, compiled: Compiled) -> Callable[..., Any] | None:
        """If Python is to call it from now on, this gives a function that takes what the Python tier's takes."""
        unit, level, address = compiled
        unit.slot[0], unit.installed = address, level
        if level is not Level.QUICK or unit.is_cut or self.linker.calls.may_end_asleep(unit.procedure.body):
            return None
        return machine.builtin(self._entrances[_shape(unit)], unit.slot)

    def follow_thread(self) -> None:
        """A project may be played on one thread after another."""
        if self._thread != get_ident():
            self._thread, (low, high) = get_ident(), stack_limits()
            self.memory.set(stack_floor=max(low + STACK_FOR_PYTHON, high - MOST_STACK))

    def in_python(self, unit: Unit, is_out_of_stack: bool) -> Callable[..., Any]:
        def run(*arguments: object) -> Any:
            linker = self._python_only if is_out_of_stack or self._crossings > MOST_CROSSINGS else self.linker
            linker.meter.fuel -= COST_OF_A_CROSSING
            self._crossings += 1
            try:
                return linker.plain_function(unit.procedure)(*arguments)
            finally:
                self._crossings -= 1

        return run

    @cached_property
    def _python_only(self) -> Linker:
        linker = Linker(self.linker.targets, self.linker.runtime)
        linker.results = self.linker.results
        return linker

    def _write_entrance(self, batch: Batch, procedure: ir.Procedure) -> str:
        """A built-in function for all units of one shape. Its owner is the unit's slot."""
        code, memory, symbol = Writer(batch, self.memory), self.memory, next(self._symbols)
        code.do(f"%state = bitcast ptr {memory.state} to ptr")
        sprite, *given = [
            code.load("ptr", code.offset("%given", 8 * at)) for at in range(1 + len(procedure.parameters))
        ]
        values = [Pair(*code.library(objects.unbox, f"ptr {argument}")) for argument in given]
        code.do(f"store ptr {sprite}, ptr {code.field('%state', 'State.sprite')}")
        target = code.load("ptr", code.load("ptr", code.field("%owner", "List.items")))
        outcome = code.get(
            f"call i32 {target}(ptr %state, ptr {memory.cells}, ptr {sprite}{operands(procedure, values)})"
        )
        returned = code.get(f"icmp eq i32 {outcome}, {RETURNED}")
        result = code.get(f"select i1 {returned}, ptr {memory.address(STOPPED)}, ptr {memory.address(None)}")
        code.do(f"ret ptr {code.library(variables.leave, f'ptr {memory.cells}', f'ptr {result}')[0]}")
        batch.functions.append(code.text(f"ptr @{symbol}(ptr %owner, ptr %given, i64 %count) nounwind"))
        return symbol


def _shape(unit: Unit) -> str:
    return operands(unit.procedure, [*parameters_of(unit.procedure).values()])
