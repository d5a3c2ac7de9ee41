"""Where one function keeps the variables and the fuel: in memory, or in registers during a loop."""

from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.assembly import Function, Pair
from blockvm.interpreter.native.memory import Memory

MOST_VARIABLES = 20
"""With more than this, a loop would run out of registers, and only compile more slowly."""
FRUGAL: set[object] = {
    *(operators.less_than, operators.greater_than, operators.equals, operators.letter_of, operators.length_of),
    *(data.item_of, data.replace_item, data.add_to, data.length_of_list),
}
"""These, and inlined blocks, burn no fuel of their own."""


class Registers:
    def __init__(self, code: Function, memory: Memory) -> None:
        self._code = code
        self._offsets = memory.offsets
        self._tank = self.fuel = str(memory.names["fuel"])
        self._held: dict[ir.Variable, Pair] = {}
        self._assigned: list[ir.Variable] = []
        self._loop: ir.Loop | None = None

    def read(self, variable: ir.Variable) -> Pair:
        return self._load(self._held.get(variable) or self._cell(variable))

    def write(self, variable: ir.Variable, value: Pair) -> None:
        self._store(value, self._held.get(variable) or self._cell(variable))

    def list_of(self, items: ir.List) -> str:
        return self._code.get(f"load ptr, ptr {self._code.offset('%cells', self._offsets[items])}")

    def take(self, loop: ir.Loop) -> bool:
        """Moves a loop's variables into registers, if it calls nothing and no outer loop has done so."""
        if self._loop:
            return False
        parts = list(ir.expressions_in([loop]))
        assigned = dict.fromkeys(ir.assigned_in([loop]))
        used = dict.fromkeys(part for part in parts if isinstance(part, ir.Variable)) | assigned
        if len(used) > MOST_VARIABLES or any(isinstance(statement, ir.Call) for statement in ir.walk([loop])):
            return False
        self._loop, self._assigned = loop, [*assigned]
        for variable in used:
            text = "null" if variable.type in Type.FLOAT else self._code.local("ptr")
            self._held[variable] = Pair(self._code.local("double"), text)
        functions = [part.behaviour.function for part in parts if isinstance(part, ir.Apply)]
        if all(function in FRUGAL or getattr(function, "inlined", False) for function in functions):
            self.fuel = self._code.local("i64")
        self.fill()
        return True

    def give_back(self) -> None:
        self.spill()
        self._loop, self._held, self._assigned, self.fuel = None, {}, [], self._tank

    def fill(self) -> None:
        for variable, register in self._held.items():
            self._store(self._load(self._cell(variable)), register)
        self._copy_fuel(self._tank, self.fuel)

    def spill(self) -> None:
        for variable in self._assigned:
            self._store(self._load(self._held[variable]), self._cell(variable))
        self._copy_fuel(self.fuel, self._tank)

    def _copy_fuel(self, source: str, destination: str) -> None:
        if source != destination:
            self._code.do(f"store i64 {self._code.get(f'load i64, ptr {source}')}, ptr {destination}")

    def _cell(self, variable: ir.Variable) -> Pair:
        offset = self._offsets[variable]
        text = "null" if variable.type in Type.FLOAT else self._code.offset("%cells", offset + 8)
        return Pair(self._code.offset("%cells", offset), text)

    def _load(self, place: Pair) -> Pair:
        number = self._code.get(f"load double, ptr {place.number}")
        return Pair(number, "null" if place.object == "null" else self._code.get(f"load ptr, ptr {place.object}"))

    def _store(self, value: Pair, place: Pair) -> None:
        self._code.do(f"store double {value.number}, ptr {place.number}")
        if place.object != "null":
            self._code.do(f"store ptr {value.object}, ptr {place.object}")
