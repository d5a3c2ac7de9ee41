"""Proves what it can about the lengths of lists: that a position exists, and that a list never reaches the limit."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from blockvm import limits
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.tools.teach.exporter.effects import GROWING, SHRINKING, Data, Effects, Growing, Shrinking, changes_in
from blockvm.tools.teach.exporter.loops import CountedLoop, list_measured_by, whole_constant
from blockvm.tools.teach.exporter.nodes import For, counting
from blockvm.tools.teach.exporter.traversal import list_in, stacks_in, stacks_of, statements_in

POSITIONS = {data.item_of: 0, data.delete_of: 0, data.replace_item: 0, data.insert_at: 1}
"""Which argument is the position."""
MOST_ADDED = limits.LIST_ITEMS // (2 * limits.CLONES)
"""Every clone may add this many after one emptying, and the list is still short of the limit."""
DEEPEST = 40
"""Nothing is proved inside more C blocks than this, since each level looks again at all that it holds."""


@dataclass
class Known:
    """What is true at one place in a script."""

    least: dict[ir.List, int] = field(default_factory=dict)
    positions: set[tuple[ir.Variable, ir.List]] = field(default_factory=set)
    """Each variable holds a position of its list."""

    def without(self, changed: set[Data]) -> "Known":
        least = {items: length for items, length in self.least.items() if Shrinking(items) not in changed}
        return Known(least, {pair for pair in self.positions if changed.isdisjoint((pair[0], Shrinking(pair[1])))})

    def depends_on(self) -> set[Data]:
        lists = {*self.least, *(items for _, items in self.positions)}
        return {*map(Shrinking, lists), *(variable for variable, _ in self.positions)}


class Span(NamedTuple):
    """Where the counter of a `for` stays."""

    lowest: float
    rooms: dict[ir.List, float]


class Bounds:
    def __init__(self, targets: list[ir.Target], effects: Effects, loops: dict[ir.Statement, CountedLoop]) -> None:
        self._effects, self._loops = effects, loops
        self.sure: dict[ir.Apply, int] = {}
        """The blocks whose position is certainly in their list, with the least length of that."""
        self._always = {items: len(each.source.lists[name]) for each in targets for name, items in each.lists.items()}
        """The least length at which any script can find each list."""
        self._added = dict.fromkeys(self._always, 0.0)
        self._lists = list(self._always)
        for procedure in effects.procedures if self._always else ():
            self._count_growth(procedure.body, {})
            for stack in stacks_in(procedure.body):
                self._note_shrinking(stack, procedure)
        self.endless = {items for items, count in self._added.items() if count > MOST_ADDED}
        """The lists that may reach the limit."""
        statements = statements_in(targets)
        self._indexed = _lists_indexed(statements)
        self._falling = effects.sliders | {
            each.variable
            for each in statements
            if isinstance(each, For) or (isinstance(each, ir.Assign) and not _rises(each))
        }
        """The variables that may go below 1 once they have been set."""
        self._spans: dict[ir.Expression, Span] = {}
        self._outcomes: dict[ir.Procedure, Known] = {}
        for procedure in effects.procedures if self._lists else ():
            self._outcome(procedure)

    def _note_shrinking(self, stack: list[ir.Statement], procedure: ir.Procedure) -> None:
        """A list that is emptied and at once filled again is never seen empty."""
        refilling: dict[ir.List, int] = {}
        for statement in [*stack, None]:
            added = self._additions(statement) if statement and refilling else None
            is_unseen = statement and added is not None and not self._effects.pauses(statement, procedure)
            if not is_unseen:
                self._always |= {items: min(self._always[items], length) for items, length in refilling.items()}
                refilling = {}
            refilling = {items: length + (added[items] if added else 0) for items, length in refilling.items()}
            if isinstance(statement, ir.Do) and (items := list_in(statement.action)):
                if empties(statement.action):
                    refilling[items] = 0
                elif statement.action.behaviour.function in SHRINKING:
                    self._always[items] = 0

    def _additions(self, statement: ir.Statement) -> Counter[ir.List] | None:
        """How many items it adds to each list, if it reads no list, and does nothing else but set and empty."""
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

    def _outcome(self, procedure: ir.Procedure) -> Known:
        """What is true after any call of it."""
        if procedure not in self._outcomes:
            self._outcomes[procedure] = Known()
            known = self._follow(procedure.body, Known(), procedure, 0)
            if not any(isinstance(each, ir.Return) for each in ir.walk(procedure.body)):
                self._outcomes[procedure] = known
        return self._outcomes[procedure]

    def _count_growth(self, body: list[ir.Statement], repeats: dict[ir.List, float]) -> None:
        """`repeats` says how often this stack can run for each emptying of a list."""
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

    def _follow(self, body: list[ir.Statement], known: Known, procedure: ir.Procedure, depth: int) -> Known:
        if depth > DEEPEST:
            return Known()
        started: set[ir.Variable] = set()
        for statement in body:
            steady = known
            if watched := known.depends_on():
                changed = self._effects.changes([statement]) | self._effects.disturbed(watched, statement, procedure)
                steady = known.without(changed)
            known = steady if statement.calls else known
            # These look at their slots again later.
            is_repeated = isinstance(statement, ir.While | ir.ForEach | ir.WaitUntil)
            self._note_positions(statement, steady if is_repeated else known)
            if isinstance(statement, ir.If):
                self._follow(statement.then, _given(known, statement.condition, True), procedure, depth + 1)
                self._follow(statement.otherwise, _given(known, statement.condition, False), procedure, depth + 1)
            elif isinstance(statement, ir.While):
                inside = _given(steady, statement.condition, True)
                if (pair := _position_tested_by(statement.condition)) and pair[0] in started:
                    inside = Known(inside.least, inside.positions | {pair})
                self._follow(statement.body, inside, procedure, depth + 1)
            elif isinstance(statement, ir.Assign) and whole_constant(statement.value):
                started |= {statement.variable} - self._falling
            elif counted := self._loops.get(statement):
                positions = {(counted.counter, items) for items in self._covering(counted, steady, procedure)}
                self._follow(counted.rest, Known(steady.least, steady.positions | positions), procedure, depth + 1)
            elif isinstance(statement, For):
                self._note_span(statement, steady, procedure)
                self._follow(statement.body, steady, procedure, depth + 1)
                self._spans.pop(statement.variable, None)
            elif isinstance(statement, ir.Loop):
                self._follow(statement.body, steady, procedure, depth + 1)
            known = self._after(statement, known, steady, procedure)
        return known

    def _covering(self, counted: CountedLoop, steady: Known, procedure: ir.Procedure) -> list[ir.List]:
        """The lists that have a position for each value of the counter."""
        loop, rounds = counted.loop, whole_constant(counted.loop.times)
        if counted.first == 1 and (items := list_measured_by(loop.times)):
            changed = self._effects.changes([loop]) | self._effects.disturbed([Shrinking(items)], loop, procedure)
            return [items] * (Shrinking(items) not in changed)
        if counted.first < 1 or rounds is None:
            return []
        return [items for items in self._lists if counted.first + rounds - 1 <= self._least(items, steady)]

    def _note_span(self, loop: For, steady: Known, procedure: ir.Procedure) -> None:
        """One that goes through a list is `sure` if that keeps its length."""
        changed = self._effects.changes(loop.body + list(loop.calls))

        def may_be(*changes: Data) -> bool:
            return not changed.isdisjoint(changes) or bool(self._effects.disturbed(changes, loop, procedure))

        if loop.limit.behaviour.function is not counting:
            items = list_in(loop.limit) if loop.limit.behaviour.function is data.item_of else None
            if items and not may_be(Shrinking(items), Growing(items)):
                self.sure[loop.limit] = self._least(items, steady)
        elif (stride := whole_constant(loop.limit.arguments[2])) and loop.variable not in changed:
            low, high = loop.limit.arguments[:2] if stride > 0 else loop.limit.arguments[1::-1]
            rooms = {each: self._room(high, each, steady) for each in self._lists}
            rooms = {each: room for each, room in rooms.items() if room > -inf and not may_be(Shrinking(each))}
            self._spans[loop.variable] = Span(self._lowest(low), rooms)

    def _lowest(self, number: ir.Expression) -> float:
        match number:
            case ir.Apply(ir.Behaviour(operators.add), [left, right]):
                return self._lowest(left) + self._lowest(right)
            case ir.Apply(ir.Behaviour(operators.subtract), [left, right]) if whole_constant(right) is not None:
                return self._lowest(left) - self._lowest(right)
        if number in self._spans:
            return self._spans[number].lowest
        return whole if (whole := whole_constant(number)) is not None else 0 if list_measured_by(number) else -inf

    def _room(self, number: ir.Expression, items: ir.List, known: Known) -> float:
        """By how much, at least, it is less than the length of the list."""
        match number:
            case ir.Apply(ir.Behaviour(operators.add), [left, right]) if whole_constant(right) is not None:
                return self._room(left, items, known) - self._lowest(right)
            case ir.Apply(ir.Behaviour(operators.subtract), [left, right]):
                return self._room(left, items, known) + self._lowest(right)
        if number in self._spans:
            return self._spans[number].rooms.get(items, -inf)
        if (whole := whole_constant(number)) is not None:
            return self._least(items, known) - whole
        return 0 if list_measured_by(number) is items else -inf

    def _after(self, statement: ir.Statement, before: Known, steady: Known, procedure: ir.Procedure) -> Known:
        least, positions = dict(steady.least), set(steady.positions)
        if isinstance(statement, ir.Do) and (items := list_in(statement.action)):
            function, length = statement.action.behaviour.function, self._least(items, before)
            if function in SHRINKING:
                least[items] = length - 1 if statement.action in self.sure else 0
            else:
                # While it is being filled again, it is shorter than it is ever found.
                least[items] = min(before.least.get(items, 0) + (function is data.add_to), limits.LIST_ITEMS)
        elif isinstance(statement, ir.Repeat):
            for items, count in (self._additions(statement) or {}).items():
                if not self._effects.disturbed([Shrinking(items)], statement, procedure):
                    least[items] = min(least.get(items, 0) + count, limits.LIST_ITEMS)
        elif isinstance(statement, ir.Assign):
            lists = self._indexed.get(statement.variable, ())
            positions |= {(statement.variable, each) for each in lists if self._is_in(statement.value, each, before)}
        elif isinstance(statement, ir.Call):
            outcome = self._outcome(statement.procedure)
            least, positions = least | outcome.least, positions | outcome.positions
        return Known(least, positions)

    def _note_positions(self, statement: ir.Statement, known: Known) -> None:
        for each in ir.expressions_of(statement):
            if isinstance(each, ir.Apply) and (index := POSITIONS.get(each.behaviour.function)) is not None:
                items, position = list_in(each), each.arguments[index]
                assert items
                is_front = each.behaviour.function is data.insert_at and whole_constant(position) == 1
                is_any = ir.constant_text(position) in ("last", "random", "any") and self._least(items, known) > 0
                if is_front or is_any or self._is_in(position, items, known):
                    self.sure[each] = self._least(items, known)

    def _least(self, items: ir.List, known: Known) -> int:
        return max(known.least.get(items, 0), self._always[items])

    def _is_in(self, position: ir.Expression, items: ir.List, known: Known) -> bool:
        length = self._least(items, known)
        if measured := list_measured_by(position):
            return measured is items and length > 0
        if (number := whole_constant(position)) is not None:
            return 1 <= number <= length
        if isinstance(position, ir.Apply) and position.behaviour.function is operators.pick_random:
            return all(self._is_in(end, items, known) for end in position.arguments)
        if self._spans and self._lowest(position) >= 1 and self._room(position, items, known) >= 0:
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
    """For `repeat until i > length of list`."""
    match condition:
        case ir.Apply(ir.Behaviour(operators.opposite), [ir.Apply(ir.Behaviour(operators.greater_than), sides)]):
            if isinstance(sides[0], ir.Variable) and (items := list_measured_by(sides[1])):
                return sides[0], items
    return None


def _given(known: Known, condition: ir.Expression, holds: bool) -> Known:
    """With what a test of a list's length tells."""
    if not isinstance(condition, ir.Apply) or ir.makes_call(condition):
        return known
    function, sides = condition.behaviour.function, condition.arguments
    if function is operators.opposite:
        return _given(known, sides[0], not holds)
    if function is (operators.both if holds else operators.either):
        return _given(_given(known, sides[0], holds), sides[1], holds)
    if function not in (operators.greater_than, operators.less_than, operators.equals):
        return known
    for length, other, exceeds in (
        (sides[0], sides[1], operators.greater_than),
        (sides[1], sides[0], operators.less_than),
    ):
        if (items := list_measured_by(length)) and (number := whole_constant(other)) is not None:
            if function is operators.equals:
                least = number if holds else int(number == 0)
            else:
                least = (number + 1 if holds else 0) if function is exceeds else (0 if holds else number)
            return Known(known.least | {items: max(least, known.least.get(items, 0))}, known.positions)
    return known
