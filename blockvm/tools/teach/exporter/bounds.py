"""Bounds analysis: proves that list positions exist, and that lists stay below Scratch's length limit."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from blockvm import limits
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.tools.teach.exporter.effects import GROWING, SHRINKING, Change, Effects, Growing, Shrinking, changes_in
from blockvm.tools.teach.exporter.loops import CountedLoop, list_measured_by, whole_constant
from blockvm.tools.teach.exporter.nodes import For, counting
from blockvm.tools.teach.exporter.traversal import list_in, stacks_in, stacks_of, statements_in

POSITIONS = {data.item_of: 0, data.delete_of: 0, data.replace_item: 0, data.insert_at: 1}
"""The index of each block's position argument."""
MAX_ADDED = limits.LIST_ITEMS // (2 * limits.CLONES)
"""If every clone adds this many items after a list is emptied, it still stays below the limit."""
MAX_DEPTH = 40
"""Analysis stops at this nesting depth, since each level rescans all the statements inside it."""


@dataclass
class Known:
    """What is known to hold at one point in a script."""

    min_lengths: dict[ir.List, int] = field(default_factory=dict)
    positions: set[tuple[ir.Variable, ir.List]] = field(default_factory=set)
    """Pairs of a variable and a list in which its value is a valid position."""

    def without(self, changed: set[Change]) -> "Known":
        min_lengths = {items: length for items, length in self.min_lengths.items() if Shrinking(items) not in changed}
        return Known(
            min_lengths, {pair for pair in self.positions if changed.isdisjoint((pair[0], Shrinking(pair[1])))}
        )

    def depends_on(self) -> set[Change]:
        lists = {*self.min_lengths, *(items for _, items in self.positions)}
        return {*map(Shrinking, lists), *(variable for variable, _ in self.positions)}


class CounterRange(NamedTuple):
    """The range of a `for` counter: its lowest value, and its least margin below the length of each list."""

    lowest: float
    margins: dict[ir.List, float]


class Bounds:
    def __init__(self, targets: list[ir.Target], effects: Effects, loops: dict[ir.Statement, CountedLoop]) -> None:
        self._effects, self._loops = effects, loops
        self.in_range: dict[ir.Apply, int] = {}
        """The blocks whose position certainly exists, each with the minimum length of its list."""
        self._min_ever = {items: len(each.source.lists[name]) for each in targets for name, items in each.lists.items()}
        """The minimum length of each list that any script can observe."""
        self._added = dict.fromkeys(self._min_ever, 0.0)
        self._lists = list(self._min_ever)
        for procedure in effects.procedures if self._min_ever else ():
            self._count_growth(procedure.body, {})
            for stack in stacks_in(procedure.body):
                self._note_shrinking(stack, procedure)
        self.unbounded = {items for items, count in self._added.items() if count > MAX_ADDED}
        """The lists that may reach the length limit."""
        statements = statements_in(targets)
        self._indexed = _lists_indexed(statements)
        self._may_fall = effects.sliders | {
            each.variable
            for each in statements
            if isinstance(each, For) or (isinstance(each, ir.Assign) and not _rises(each))
        }
        """The variables that some statement may set to less than 1."""
        self._ranges: dict[ir.Expression, CounterRange] = {}
        self._postconditions: dict[ir.Procedure, Known] = {}
        for procedure in effects.procedures if self._lists else ():
            self._postcondition(procedure)

    def _note_shrinking(self, stack: list[ir.Statement], procedure: ir.Procedure) -> None:
        """Lowers `_min_ever`. A list that is emptied and refilled with no yield between is never seen empty."""
        refilling: dict[ir.List, int] = {}
        for statement in [*stack, None]:
            added = self._additions(statement) if statement and refilling else None
            is_unseen = statement and added is not None and not self._effects.pauses(statement, procedure)
            if not is_unseen:
                self._min_ever |= {items: min(self._min_ever[items], length) for items, length in refilling.items()}
                refilling = {}
            refilling = {items: length + (added[items] if added else 0) for items, length in refilling.items()}
            if isinstance(statement, ir.Do) and (items := list_in(statement.action)):
                if empties(statement.action):
                    refilling[items] = 0
                elif statement.action.behaviour.function in SHRINKING:
                    self._min_ever[items] = 0

    def _additions(self, statement: ir.Statement) -> Counter[ir.List] | None:
        """How many items it adds to each list, or None if it reads a list or does more than assign, add and empty."""
        if statement.calls:
            return None
        slots = list(ir.expressions_of(statement))
        if isinstance(statement, ir.Do) and sum(isinstance(each, ir.List) for each in slots) == 1:
            items, adds = list_in(statement.action), statement.action.behaviour.function is data.add_to
            return Counter([items] * adds) if items and (adds or empties(statement.action)) else None
        if isinstance(statement, ir.Assign):
            return None if any(isinstance(each, ir.List) for each in slots) else Counter()
        if isinstance(statement, ir.Repeat) and (rounds := whole_constant(statement.times) or 0) > 0:
            parts = list(map(self._additions, statement.body))
            if None not in parts and not any(isinstance(each, Shrinking) for each in changes_in(statement.body)):
                return Counter({items: n * rounds for items, n in sum(filter(None, parts), Counter[ir.List]()).items()})
        return None

    def _postcondition(self, procedure: ir.Procedure) -> Known:
        """What holds after any call of the procedure."""
        if procedure not in self._postconditions:
            self._postconditions[procedure] = Known()
            known = self._analyse(procedure.body, Known(), procedure, 0)
            if not any(isinstance(each, ir.Return) for each in ir.walk(procedure.body)):
                self._postconditions[procedure] = known
        return self._postconditions[procedure]

    def _count_growth(self, body: list[ir.Statement], repeats: dict[ir.List, float]) -> None:
        """`repeats` is how often this stack can run each time that a list is emptied."""
        repeats = dict(repeats)
        for statement in body:
            if isinstance(statement, ir.Do) and (items := list_in(statement.action)):
                if empties(statement.action):
                    repeats[items] = 1
                elif statement.action.behaviour.function in GROWING:
                    self._added[items] += repeats.get(items, float("inf"))
            rounds = whole_constant(statement.times) if isinstance(statement, ir.Repeat) else None
            rounds = 1 if isinstance(statement, ir.If) else rounds
            for stack in stacks_of(statement):
                self._count_growth(stack, {each: n * max(rounds, 1) for each, n in repeats.items()} if rounds else {})

    def _analyse(self, body: list[ir.Statement], known: Known, procedure: ir.Procedure, depth: int) -> Known:
        if depth > MAX_DEPTH:
            return Known()
        started: set[ir.Variable] = set()
        for statement in body:
            invariant = known
            if watched := known.depends_on():
                changed = self._effects.changes([statement]) | self._effects.changed_by_others(
                    watched, statement, procedure
                )
                invariant = known.without(changed)
            known = invariant if statement.calls else known
            # These evaluate their slots again after other statements have run.
            is_repeated = isinstance(statement, ir.While | ir.ForEach | ir.WaitUntil)
            self._note_positions(statement, invariant if is_repeated else known)
            if isinstance(statement, ir.If):
                self._analyse(statement.then, _assuming(known, statement.condition, True), procedure, depth + 1)
                self._analyse(statement.otherwise, _assuming(known, statement.condition, False), procedure, depth + 1)
            elif isinstance(statement, ir.While):
                inside = _assuming(invariant, statement.condition, True)
                if (pair := _position_tested_by(statement.condition)) and pair[0] in started:
                    inside = Known(inside.min_lengths, inside.positions | {pair})
                self._analyse(statement.body, inside, procedure, depth + 1)
            elif isinstance(statement, ir.Assign) and whole_constant(statement.value):
                started |= {statement.variable} - self._may_fall
            elif counted := self._loops.get(statement):
                positions = {(counted.counter, items) for items in self._covering(counted, invariant, procedure)}
                self._analyse(
                    counted.rest, Known(invariant.min_lengths, invariant.positions | positions), procedure, depth + 1
                )
            elif isinstance(statement, For):
                self._note_range(statement, invariant, procedure)
                self._analyse(statement.body, invariant, procedure, depth + 1)
                self._ranges.pop(statement.variable, None)
            elif isinstance(statement, ir.Loop):
                self._analyse(statement.body, invariant, procedure, depth + 1)
            known = self._after(statement, known, invariant, procedure)
        return known

    def _covering(self, counted: CountedLoop, invariant: Known, procedure: ir.Procedure) -> list[ir.List]:
        """The lists in which every value of the counter is a valid position."""
        loop, rounds = counted.loop, whole_constant(counted.loop.times)
        if counted.first == 1 and (items := list_measured_by(loop.times)):
            changed = self._effects.changes([loop]) | self._effects.changed_by_others(
                [Shrinking(items)], loop, procedure
            )
            return [items] * (Shrinking(items) not in changed)
        if counted.first < 1 or rounds is None:
            return []
        return [items for items in self._lists if counted.first + rounds - 1 <= self._min_length(items, invariant)]

    def _note_range(self, loop: For, invariant: Known, procedure: ir.Procedure) -> None:
        """Records a counter's range or, for a loop over a list of fixed length, that its items exist."""
        changed = self._effects.changes(loop.body + list(loop.calls))

        def may_be(*changes: Change) -> bool:
            return not changed.isdisjoint(changes) or bool(self._effects.changed_by_others(changes, loop, procedure))

        if loop.limit.behaviour.function is not counting:
            items = list_in(loop.limit) if loop.limit.behaviour.function is data.item_of else None
            if items and not may_be(Shrinking(items), Growing(items)):
                self.in_range[loop.limit] = self._min_length(items, invariant)
        elif (stride := whole_constant(loop.limit.arguments[2])) and loop.variable not in changed:
            low, high = loop.limit.arguments[:2] if stride > 0 else loop.limit.arguments[1::-1]
            margins = {each: self._margin(high, each, invariant) for each in self._lists}
            margins = {
                each: margin for each, margin in margins.items() if margin > -inf and not may_be(Shrinking(each))
            }
            self._ranges[loop.variable] = CounterRange(self._lowest(low), margins)

    def _lowest(self, number: ir.Expression) -> float:
        match number:
            case ir.Apply(ir.Behaviour(operators.add), [left, right]):
                return self._lowest(left) + self._lowest(right)
            case ir.Apply(ir.Behaviour(operators.subtract), [left, right]) if whole_constant(right) is not None:
                return self._lowest(left) - self._lowest(right)
        if number in self._ranges:
            return self._ranges[number].lowest
        return whole if (whole := whole_constant(number)) is not None else 0 if list_measured_by(number) else -inf

    def _margin(self, number: ir.Expression, items: ir.List, known: Known) -> float:
        """A lower bound on the list's length minus the number."""
        match number:
            case ir.Apply(ir.Behaviour(operators.add), [left, right]) if whole_constant(right) is not None:
                return self._margin(left, items, known) - self._lowest(right)
            case ir.Apply(ir.Behaviour(operators.subtract), [left, right]):
                return self._margin(left, items, known) + self._lowest(right)
        if number in self._ranges:
            return self._ranges[number].margins.get(items, -inf)
        if (whole := whole_constant(number)) is not None:
            return self._min_length(items, known) - whole
        return 0 if list_measured_by(number) is items else -inf

    def _after(self, statement: ir.Statement, before: Known, invariant: Known, procedure: ir.Procedure) -> Known:
        min_lengths, positions = dict(invariant.min_lengths), set(invariant.positions)
        if isinstance(statement, ir.Do) and (items := list_in(statement.action)):
            function, length = statement.action.behaviour.function, self._min_length(items, before)
            if function in SHRINKING:
                min_lengths[items] = length - 1 if statement.action in self.in_range else 0
            else:
                # `_min_ever` does not hold in the middle of a refill, so only local knowledge counts.
                min_lengths[items] = min(
                    before.min_lengths.get(items, 0) + (function is data.add_to), limits.LIST_ITEMS
                )
        elif isinstance(statement, ir.Repeat):
            for items, count in (self._additions(statement) or {}).items():
                if not self._effects.changed_by_others([Shrinking(items)], statement, procedure):
                    min_lengths[items] = min(min_lengths.get(items, 0) + count, limits.LIST_ITEMS)
        elif isinstance(statement, ir.Assign):
            lists = self._indexed.get(statement.variable, ())
            positions |= {(statement.variable, each) for each in lists if self._is_in(statement.value, each, before)}
        elif isinstance(statement, ir.Call):
            after = self._postcondition(statement.procedure)
            min_lengths, positions = min_lengths | after.min_lengths, positions | after.positions
        return Known(min_lengths, positions)

    def _note_positions(self, statement: ir.Statement, known: Known) -> None:
        for each in ir.expressions_of(statement):
            if isinstance(each, ir.Apply) and (index := POSITIONS.get(each.behaviour.function)) is not None:
                items, position = list_in(each), each.arguments[index]
                assert items
                is_front = each.behaviour.function is data.insert_at and whole_constant(position) == 1
                is_any = ir.constant_text(position) in ("last", "random", "any") and self._min_length(items, known) > 0
                if is_front or is_any or self._is_in(position, items, known):
                    self.in_range[each] = self._min_length(items, known)

    def _min_length(self, items: ir.List, known: Known) -> int:
        return max(known.min_lengths.get(items, 0), self._min_ever[items])

    def _is_in(self, position: ir.Expression, items: ir.List, known: Known) -> bool:
        length = self._min_length(items, known)
        if measured := list_measured_by(position):
            return measured is items and length > 0
        if (number := whole_constant(position)) is not None:
            return 1 <= number <= length
        if isinstance(position, ir.Apply) and position.behaviour.function is operators.pick_random:
            return all(self._is_in(end, items, known) for end in position.arguments)
        if self._ranges and self._lowest(position) >= 1 and self._margin(position, items, known) >= 0:
            return True
        return (position, items) in known.positions


def empties(action: ir.Apply) -> bool:
    function = action.behaviour.function
    is_all = function is data.delete_of and ir.constant_text(action.arguments[0]) == "all"
    return is_all or function is data.delete_all_of


def _lists_indexed(statements: list[ir.Statement]) -> dict[ir.Expression, set[ir.List]]:
    """The lists for which each variable may serve as a position, directly or by being copied to another."""
    pending, sources = list[tuple[ir.Expression, ir.List]](), defaultdict(list)
    for statement in statements:
        if isinstance(statement, ir.Assign):
            sources[statement.variable].append(statement.value)
        for each in ir.expressions_of(statement):
            if isinstance(each, ir.Apply) and each.behaviour.function in POSITIONS and (items := list_in(each)):
                pending.append((each.arguments[POSITIONS[each.behaviour.function]], items))
    indexed: dict[ir.Expression, set[ir.List]] = defaultdict(set)
    for position, items in pending:
        if isinstance(position, ir.Variable) and items not in indexed[position]:
            indexed[position].add(items)
            pending += [(source, items) for source in sources[position]]
        elif isinstance(position, ir.Apply) and position.behaviour.function is operators.pick_random:
            pending += [(end, items) for end in position.arguments]
    return indexed


def _rises(assignment: ir.Assign) -> bool:
    match assignment.value:
        case ir.Apply(behaviour=ir.Behaviour(function=operators.add), arguments=[left, step]):
            return left is assignment.variable and (whole_constant(step) or 0) > 0
    return (whole_constant(assignment.value) or 0) > 0


def _position_tested_by(condition: ir.Expression) -> tuple[ir.Variable, ir.List] | None:
    """Matches `repeat until i > length of list`."""
    match condition:
        case ir.Apply(ir.Behaviour(operators.opposite), [ir.Apply(ir.Behaviour(operators.greater_than), sides)]):
            if isinstance(sides[0], ir.Variable) and (items := list_measured_by(sides[1])):
                return sides[0], items
    return None


def _assuming(known: Known, condition: ir.Expression, holds: bool) -> Known:
    """Adds what a comparison of a list's length implies, given the condition's outcome."""
    if not isinstance(condition, ir.Apply) or ir.makes_call(condition):
        return known
    function, sides = condition.behaviour.function, condition.arguments
    if function is operators.opposite:
        return _assuming(known, sides[0], not holds)
    if function is (operators.both if holds else operators.either):
        return _assuming(_assuming(known, sides[0], holds), sides[1], holds)
    if function not in (operators.greater_than, operators.less_than, operators.equals):
        return known
    for length, other, exceeds in (
        (sides[0], sides[1], operators.greater_than),
        (sides[1], sides[0], operators.less_than),
    ):
        if (items := list_measured_by(length)) and (number := whole_constant(other)) is not None:
            if function is operators.equals:
                min_lengths = number if holds else int(number == 0)
            else:
                min_lengths = (number + 1 if holds else 0) if function is exceeds else (0 if holds else number)
            return Known(
                known.min_lengths | {items: max(min_lengths, known.min_lengths.get(items, 0))}, known.positions
            )
    return known
