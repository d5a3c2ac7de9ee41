"""Cuts procedures into units of a bounded size and depth, so that compiling takes linear time."""

from array import array
from dataclasses import dataclass, field, replace

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.native.assembly import pointer
from blockvm.interpreter.native.level import Level

MAX_SIZE = 400
"""In blocks. LLVM takes more than twice as long over a function that is twice as large."""
MAX_DEPTH = 32
MIN_OUTLINED_SIZE = 12
MIN_COLD_SIZE = 16
"""In blocks: the least that is worth a unit of its own, when a unit is full and when an arm is cold."""
MAX_TIGHT_LOOP_SIZE = 150
"""A loop of up to this many blocks keeps its cold arms, since a call would cost it its registers."""


@dataclass(eq=False)
class Unit:
    """One function of machine code. Its callers find it through its slot, so it can be replaced while they run."""

    procedure: ir.Procedure
    is_outlined: bool = False
    """The unit is outlined from another, and only other units call it."""
    is_cold: bool = False
    """The unit is an arm that had never been taken, so it stays in Python until it is seen to be hot."""
    loop_owner: "Unit | None" = None
    """If this is the body of a loop: the unit that holds the loop."""
    planned: Level = Level.PYTHON
    installed: Level = Level.PYTHON
    samples: int = 0
    body: list[ir.Statement] | None = None
    size: int = 0
    slot: "array[int]" = field(default_factory=lambda: array("q", [0]))

    @property
    def slot_address(self) -> str:
        return pointer(self.slot.buffer_info()[0])


class Units:
    """All of one project's units, and the record of which branches have been taken."""

    def __init__(self) -> None:
        self._units: dict[object, Unit] = {}
        self._flags: dict[tuple[int, bool], array[int]] = {}
        self._untaken: dict[int, list[ir.Statement]] = {}
        self._sizes: dict[ir.Statement, int] = {}

    def of(self, procedure: ir.Procedure) -> Unit:
        return self._units.get(procedure) or self._units.setdefault(procedure, Unit(procedure))

    def all(self) -> list[Unit]:
        return list(self._units.values())

    def loop_body_unit(self, loop: ir.Loop, unit: Unit) -> Unit:
        if loop not in self._units:
            self._units[loop] = Unit(unit.procedure.part(loop.body), is_outlined=True, loop_owner=unit)
        return self._units[loop]

    def size_of(self, body: list[ir.Statement]) -> int:
        for statement in body:
            if statement not in self._sizes:
                for each in reversed(list(ir.walk([statement]))):
                    self._sizes[each] = ir.own_size(each) + sum(self._sizes[inner] for inner in ir.inside(each))
        return sum(map(self._sizes.__getitem__, body))

    def body_of(self, unit: Unit) -> list[ir.Statement]:
        """The unit's statements, with calls of further units in place of what does not fit."""
        if unit.body is None:
            unit.body = self._fit(unit, unit.procedure.body, 0)
        return unit.body

    def flag_of(self, branch: ir.If, arm: list[ir.Statement]) -> "array[int] | None":
        """The flag that baseline code sets when it takes this arm. A small arm has none."""
        if self.size_of(arm) < MIN_COLD_SIZE:
            return None
        return self._flags.setdefault((id(branch.source), arm is branch.then), array("q", [0]))

    def hot_body_of(self, unit: Unit) -> list[ir.Statement]:
        """The unit's statements, with calls in place of the arms that have never been taken."""
        return self._hot_part(unit, self.body_of(unit))

    def _hot_part(self, unit: Unit, body: list[ir.Statement]) -> list[ir.Statement]:
        def arm_of(branch: ir.If, arm: list[ir.Statement]) -> list[ir.Statement]:
            flag = self.flag_of(branch, arm)
            if not flag or flag[0]:
                return self._hot_part(unit, arm)
            if id(flag) not in self._untaken:
                self._untaken[id(flag)] = self._outline(unit, arm, is_cold=True)
            return self._untaken[id(flag)]

        kept: list[ir.Statement] = []
        for statement in body:
            if isinstance(statement, ir.If):
                statement = replace(
                    statement, then=arm_of(statement, statement.then), otherwise=arm_of(statement, statement.otherwise)
                )
            elif isinstance(statement, ir.Loop) and self.size_of([statement]) > MAX_TIGHT_LOOP_SIZE:
                statement = replace(statement, body=self._hot_part(unit, statement.body))
            kept.append(statement)
        return kept

    def _fit(self, unit: Unit, body: list[ir.Statement], depth: int) -> list[ir.Statement]:
        kept: list[ir.Statement] = []
        for index, statement in enumerate(body):
            size = self.size_of([statement])
            needed = size if size <= MAX_SIZE else ir.own_size(statement)
            is_full = unit.size and unit.size + needed > MAX_SIZE
            if depth == MAX_DEPTH or (
                is_full and self.size_of(body[index : index + MIN_OUTLINED_SIZE]) >= MIN_OUTLINED_SIZE
            ):
                return kept + self._outline(unit, body[index:])
            unit.size += ir.own_size(statement)
            if isinstance(statement, ir.If):
                then = self._fit(unit, statement.then, depth + 1)
                statement = replace(statement, then=then, otherwise=self._fit(unit, statement.otherwise, depth + 1))
            elif isinstance(statement, ir.Loop):
                statement = replace(statement, body=self._fit(unit, statement.body, depth + 1))
            kept.append(statement)
        return kept

    def _outline(self, unit: Unit, body: list[ir.Statement], is_cold: bool = False) -> list[ir.Statement]:
        """Moves statements into new units, and returns the calls that replace them."""
        groups: list[list[ir.Statement]] = [[]]
        capacity = MAX_SIZE
        for statement in body:
            if (size := self.size_of([statement])) > capacity and groups[-1]:
                groups.append([])
                capacity = MAX_SIZE
            groups[-1].append(statement)
            capacity -= size
        calls: list[ir.Statement] = []
        for group in groups:
            part = unit.procedure.part(group)
            self._units[part] = Unit(part, is_outlined=True, is_cold=is_cold)
            calls.append(ir.Call(group[0].source, part, [*part.parameters]))
        return calls
