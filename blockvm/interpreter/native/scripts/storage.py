"""Where one function keeps the variables: in their cells, or in registers during a loop."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.library import variables
from blockvm.interpreter.native.memory import Holder
from blockvm.interpreter.native.scripts.writer import Pair, Writer


class Storage:
    def __init__(self, code: Writer) -> None:
        self._code = code
        self._is_assigned: dict[Holder, bool] = {}
        """All that the innermost `scope` uses."""
        self._held: dict[ir.Variable, Pair] = {}
        self._changed: list[ir.Variable] = []

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is written inside begins by loading the variables that it uses, unless it has done so before."""
        code, outer, self._is_assigned = self._code, self._is_assigned, {}
        start, inside = code.block, code.label()
        code.begin(inside)
        yield
        end = code.block
        code.begin(start)
        if self._is_assigned:
            table = code.memory.table(self._is_assigned)
            is_loaded = code.get(f"icmp ne i64 {code.load('i64', code.field(table, 'Table.is_loaded'))}, 0")
            code.unless(is_loaded, lambda: code.library(variables.load, "ptr %cells", f"ptr {table}"))
        code.jump(inside)
        code.begin(end)
        self._is_assigned = outer

    def read(self, variable: ir.Variable) -> Pair:
        return self._load(self._held.get(variable) or self._in_cell(variable, is_assigned=False))

    def write(self, variable: ir.Variable, value: Pair) -> None:
        self._store(value, self._held.get(variable) or self._in_cell(variable, is_assigned=True))

    def list_of(self, items: ir.List) -> str:
        return self._code.load("ptr", self._field(items, "variable", is_assigned=False))

    def cell(self, variable: ir.Variable) -> str:
        """For the library to change."""
        return self._field(variable, "value", is_assigned=True)

    def share(self, variable: ir.Variable) -> None:
        """Something else may now refer to its text, which must therefore not grow in place."""
        self._code.do(f"store ptr null, ptr {self._field(variable, 'owned', is_assigned=False)}")

    @contextmanager
    def in_registers(self, used: Iterable[ir.Variable], assigned: Iterable[ir.Variable]) -> Iterator[None]:
        for variable in used:
            text = "null" if variable.type in Type.FLOAT else self._code.local("ptr")
            self._held[variable] = Pair(self._code.local("double"), text)
        self._changed = [variable for variable in assigned if variable in self._held]
        self.fill()
        yield
        self.spill()
        self._held, self._changed = {}, []

    def fill(self) -> None:
        for variable, register in self._held.items():
            self._store(self._load(self._in_cell(variable, is_assigned=False)), register)

    def spill(self) -> None:
        for variable in self._changed:
            self._store(self._load(self._held[variable]), self._in_cell(variable, is_assigned=True))

    def _field(self, holder: Holder, name: str, is_assigned: bool, more: int = 0) -> str:
        if self._code.memory.needs_loading(holder):
            self._is_assigned[holder] = is_assigned or self._is_assigned.get(holder, False)
        return self._code.field("%cells", f"Cell.{name}", self._code.memory.cell_offsets[holder] + more)

    def _in_cell(self, variable: ir.Variable, is_assigned: bool) -> Pair:
        text = "null" if variable.type in Type.FLOAT else self._field(variable, "value", is_assigned, 8)
        return Pair(self._field(variable, "value", is_assigned), text)

    def _load(self, place: Pair) -> Pair:
        number = self._code.load("double", place.number)
        return Pair(number, "null" if place.object == "null" else self._code.load("ptr", place.object))

    def _store(self, value: Pair, place: Pair) -> None:
        self._code.do(f"store double {value.number}, ptr {place.number}")
        if place.object != "null":
            self._code.do(f"store ptr {value.object}, ptr {place.object}")
