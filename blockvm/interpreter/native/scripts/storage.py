"""Where one function keeps the variables: in their cells, or in registers during a loop."""

from collections.abc import Iterator
from contextlib import contextmanager

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.library import variables
from blockvm.interpreter.native.memory import Holder
from blockvm.interpreter.native.scripts.loops import Plan
from blockvm.interpreter.native.scripts.writer import Pair, Writer

NOT_WHOLE = -(1 << 61)
"""What a counter holds while its variable is not a 32-bit integer. No loop can count back up from there."""


class Storage:
    def __init__(self, code: Writer) -> None:
        self._code = code
        self._is_assigned: dict[Holder, bool] = {}
        """Each variable and list that the innermost `scope` uses, and whether it assigns to it."""
        self._registers: dict[ir.Variable, Pair] = {}
        self._changed: list[ir.Variable] = []
        self._lists: dict[ir.List, tuple[str, str]] = {}
        self.counters: dict[ir.Variable, str] = {}
        self.float_type = code.memory.address(float)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Code written inside this context begins by loading its table of variables, unless that is loaded already."""
        code, outer, self._is_assigned = self._code, self._is_assigned, {}
        start, inside = code.block, code.label()
        code.begin(inside)
        yield
        end = code.block
        code.begin(start)
        if self._is_assigned:
            table = code.memory.table(self._is_assigned)
            is_loaded = code.assign(f"icmp ne i64 {code.load('i64', code.field(table, 'Table.is_loaded'))}, 0")
            code.unless(is_loaded, lambda: code.library(variables.load, "ptr %cells", f"ptr {table}"))
        code.jump(inside)
        code.begin(end)
        self._is_assigned = outer

    def read(self, variable: ir.Variable) -> Pair:
        return self._load(self._registers.get(variable) or self._in_cell(variable, is_assigned=False))

    def write(self, variable: ir.Variable, value: Pair, whole: str | None = None) -> None:
        self._store(value, self._registers.get(variable) or self._in_cell(variable, is_assigned=True))
        if variable in self.counters:
            self._code.emit(f"store i64 {whole or self.as_whole(value.number)}, ptr {self.counters[variable]}")

    def as_whole(self, number: str) -> str:
        code = self._code
        whole = code.assign(f"call i32 @llvm.fptosi.sat.i32.f64(double {number})")
        is_same = code.assign(f"fcmp oeq double {number}, {code.assign(f'sitofp i32 {whole} to double')}")
        return code.assign(f"select i1 {is_same}, i64 {code.assign(f'sext i32 {whole} to i64')}, i64 {NOT_WHOLE}")

    def sum_of(self, counters: list[ir.Variable], constant: int) -> str:
        total = str(constant)
        for counter in counters:
            total = self._code.assign(f"add i64 {self._code.load('i64', self.counters[counter])}, {total}")
        return total

    def length_of(self, items: ir.List) -> str:
        place = self._lists[items][0] if items in self._lists else self._code.field(self.list_of(items), "List.size")
        return self._code.load("i64", place)

    def items_of(self, items: ir.List) -> str:
        place = self._lists[items][1] if items in self._lists else self._code.field(self.list_of(items), "List.items")
        return self._code.load("ptr", place)

    def list_of(self, items: ir.List) -> str:
        return self._code.load("ptr", self._field(items, "variable", is_assigned=False))

    def cell(self, variable: ir.Variable) -> str:
        """The address of a variable's cell, for the library to change."""
        return self._field(variable, "value", is_assigned=True)

    def mark_escaped(self, variable: ir.Variable) -> None:
        """Notes that the variable's text has escaped, and so must not grow in place."""
        self._code.emit(f"store ptr null, ptr {self._field(variable, 'owned', is_assigned=False)}")

    @contextmanager
    def in_registers(self, plan: Plan) -> Iterator[None]:
        code = self._code
        for variable in plan.variables:
            self._registers[variable] = Pair(
                code.alloca("double"), "null" if variable.type in Type.FLOAT else code.alloca("ptr")
            )
        self._changed = [variable for variable in plan.assigned if variable in self._registers]
        self._lists = {items: (code.alloca("i64"), code.alloca("ptr")) for items in plan.lists}
        self.counters = {variable: code.alloca("i64") for variable in plan.counters}
        # LLVM would rematerialise a constant at each use, but keeps a loaded value in a register.
        constant, self.float_type = (
            self.float_type,
            code.load("ptr", code.field(code.memory.address(1.0), "Float.type")),
        )
        self.fill()
        yield
        self.float_type = constant
        self.spill()
        self._registers, self._changed, self._lists, self.counters = {}, [], {}, {}

    def fill(self) -> None:
        """Loads the loop's registers from the cells."""
        code = self._code
        for variable in self._registers:
            self.write(variable, self._load(self._in_cell(variable, is_assigned=False)))
        for items, (length, start) in self._lists.items():
            held = self.list_of(items)
            code.emit(f"store i64 {code.load('i64', code.field(held, 'List.size'))}, ptr {length}")
            code.emit(f"store ptr {code.load('ptr', code.field(held, 'List.items'))}, ptr {start}")

    def spill(self) -> None:
        """Stores the loop's changed registers in the cells."""
        for variable in self._changed:
            self._store(self._load(self._registers[variable]), self._in_cell(variable, is_assigned=True))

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
        self._code.emit(f"store double {value.number}, ptr {place.number}")
        if place.object != "null":
            self._code.emit(f"store ptr {value.object}, ptr {place.object}")
