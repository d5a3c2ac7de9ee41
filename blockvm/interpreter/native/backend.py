"""Compiles procedures to machine code that Python can call."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.native.assembly import PAIR, Function
from blockvm.interpreter.native.inliner import Inliner
from blockvm.interpreter.native.library import Library
from blockvm.interpreter.native.memory import Holder, Memory
from blockvm.interpreter.native.statements import Statements, operands

FUEL = 2_000_000
"""How many blocks machine code runs between two looks at the clock: about a millisecond."""
PROFILING_FUEL = 50_021
"""A profiler can look in only then. A prime, so as not to fall into step with a loop."""
SMALL = 40


class Backend:
    def __init__(self, linker: Linker, profiled: bool = False) -> None:
        self.linker = linker
        self.calls = linker.calls
        self.memory = Memory(linker, PROFILING_FUEL if profiled else FUEL)
        self.library = Library(self.memory.names)
        self.inliner = Inliner(self.library, self.memory)
        self.sites: list[ir.Procedure] | None = [] if profiled else None
        """For a profile: machine code keeps the index of the procedure that is running in `memory.state.site`."""
        self._names: dict[ir.Procedure, str] = {}

    def compile(self, roots: list[ir.Procedure]) -> dict[ir.Procedure, Callable[..., Any]]:
        """Each function takes what the Python tier's plain function takes."""
        for root in roots:
            for procedure in (root, *self.calls.reach(root)):
                if self.name_of(procedure) not in self.library:
                    self.library.add(Statements(self, procedure).write())
            self.library.add(self._entrance(root))
        entrances = {root: f"enter.{self.name_of(root)}" for root in roots}
        self.library.compile(entrances.values())
        return {root: self.library.builtin(name, self) for root, name in entrances.items()}

    def _entrance(self, root: ir.Procedure) -> str:
        code = Function(f"ptr @enter.{self.name_of(root)}(ptr %owner, ptr %given, i64 %count)")
        sprite, *given = [
            code.get(f"load ptr, ptr {code.offset('%given', 8 * index)}") for index in range(1 + len(root.parameters))
        ]
        values = [code.unpack(f"call {PAIR} @unbox(ptr {argument})") for argument in given]
        cells = f"ptr {self.memory.cells}"
        code.do(f"call void @enter({cells}, ptr {self._table(root)}, ptr {sprite})")
        outcome = code.get(f"call i32 @{self.name_of(root)}({cells}, ptr {sprite}{operands(root, values)})")
        code.do(f"ret ptr {code.get(f'call ptr @leave({cells}, i32 {outcome})')}")
        return code.text()

    def _table(self, root: ir.Procedure) -> str:
        body = [statement for procedure in (root, *self.calls.reach(root)) for statement in procedure.body]
        assigned = set(ir.assigned_in(body))
        used: set[Holder] = {part for part in ir.expressions_in(body) if isinstance(part, ir.Variable | ir.List)}
        return self.memory.table(used | assigned, assigned)

    def is_small(self, procedure: ir.Procedure) -> bool:
        """Such a one is copied into its callers."""
        return not self.calls.callees(procedure) and ir.size_of(procedure.body) <= SMALL

    def name_of(self, procedure: ir.Procedure) -> str:
        return self._names.setdefault(procedure, f"block{len(self._names)}")

    def site_number(self, procedure: ir.Procedure) -> int:
        assert self.sites is not None
        if procedure.whole not in self.sites:
            self.sites.append(procedure.whole)
        return self.sites.index(procedure.whole)

    def waiting(self, behaviour: Callable[..., Any]) -> Callable[..., Any]:
        wait = self.linker.runtime.no_refresh.wait
        return lambda *arguments: wait(behaviour(*arguments))

    def in_python(self, procedure: ir.Procedure) -> Callable[..., Any]:
        """A version that calls no machine code, for when the machine's stack is used up."""
        return lambda *arguments: self._python_only.plain_function(procedure)(*arguments)

    @cached_property
    def _python_only(self) -> Linker:
        return Linker(self.linker.targets, self.linker.runtime)
