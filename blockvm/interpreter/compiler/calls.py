"""The call graph of custom blocks, and what follows from it: which recurse, and which can pause."""

from collections.abc import Iterable, Iterator
from enum import IntEnum

from blockvm.interpreter import graphs
from blockvm.interpreter.compiler import ir


class Pausing(IntEnum):
    NEVER = 0
    IF_TOO_LONG = 1
    """It calls a block that loops without screen refresh."""
    USUALLY = 2


class CallGraph:
    def __init__(self) -> None:
        self._callees: dict[ir.Procedure, list[ir.Procedure]] = {}
        self._reach: dict[ir.Procedure, dict[ir.Procedure, None]] = {}
        self._cycles: dict[ir.Procedure, frozenset[ir.Procedure]] = {}
        self._never_yields: dict[ir.Procedure, bool] = {}
        self._waits: dict[ir.Procedure, bool] = {}
        self._pausing: dict[ir.Statement, Pausing] = {}

    def callees(self, procedure: ir.Procedure) -> list[ir.Procedure]:
        if procedure not in self._callees:
            calls = (statement for statement in ir.walk(procedure.body) if isinstance(statement, ir.Call))
            self._callees[procedure] = list(dict.fromkeys(call.procedure for call in calls))
        return self._callees[procedure]

    def reach(self, procedure: ir.Procedure) -> dict[ir.Procedure, None]:
        """The procedures that it calls, directly or not, as an ordered set."""
        if procedure not in self._reach:
            self._reach[procedure] = self.reach_of_all([procedure])
        return self._reach[procedure]

    def reach_of_all(self, procedures: Iterable[ir.Procedure]) -> dict[ir.Procedure, None]:
        return graphs.reach((callee for each in procedures for callee in self.callees(each)), self.callees)

    def cycle(self, procedure: ir.Procedure) -> frozenset[ir.Procedure]:
        """The procedure's strongly connected component, or an empty set if it is not recursive."""
        if procedure not in self._cycles:
            self._find_cycles(procedure)
        return self._cycles[procedure]

    def _find_cycles(self, start: ir.Procedure) -> None:
        for members, is_cycle in graphs.components(start, self.callees, self._cycles):
            cycle = frozenset(members if is_cycle else ())
            statements = [statement for member in members for statement in ir.walk(member.body)]
            outside = [each for member in members for each in self.callees(member) if each not in cycle]
            waits = any(map(_waits, statements)) or any(self._waits[each] for each in outside)
            loops = any(isinstance(each, ir.Loop) for each in statements)
            never_yields = not (cycle or waits or loops) and all(self._never_yields[each] for each in outside)
            self._waits |= dict.fromkeys(members, waits)
            self._never_yields |= dict.fromkeys(members, never_yields)
            self._cycles |= dict.fromkeys(members, cycle)

    def is_recursive(self, procedure: ir.Procedure) -> bool:
        return bool(self.cycle(procedure))

    def never_yields(self, procedure: ir.Procedure) -> bool:
        """It cannot loop, wait or recurse, so it runs the same with screen refresh and without."""
        self.cycle(procedure)
        return self._never_yields[procedure]

    def never_pauses(self, statement: ir.Statement) -> bool:
        return self.pausing(statement) is Pausing.NEVER

    def pausing(self, statement: ir.Statement) -> Pausing:
        """Whether the statement can yield, when it is in a script with screen refresh."""
        known = self._pausing
        for each in () if statement in known else reversed(list(ir.walk([statement]))):
            known[each] = max([self._own_pausing(each), *(known[inner] for inner in ir.inside(each))])
        return known[statement]

    def _own_pausing(self, statement: ir.Statement) -> Pausing:
        if not isinstance(statement, ir.Call):
            return Pausing.USUALLY if isinstance(statement, ir.Loop) or _waits(statement) else Pausing.NEVER
        if self.never_yields(callee := statement.procedure):
            return Pausing.NEVER
        return Pausing.IF_TOO_LONG if callee.no_refresh and not self._waits[callee] else Pausing.USUALLY

    def may_end_asleep(self, body: list[ir.Statement]) -> bool:
        """Whether the last block that the body runs can be one that sleeps, such as `say for` or `set volume`."""
        pending, seen = [body], set()
        while pending:
            for last in _last_statements(pending.pop()):
                if isinstance(last, ir.Do) and last.action.behaviour.sleeps:
                    return True
                if isinstance(last, ir.Call) and last.procedure not in seen:
                    seen.add(last.procedure)
                    pending.append(last.procedure.body)
        return False

    def sleep_points(self, procedure: ir.Procedure) -> list[int]:
        """The indexes of the top-level statements that can run straight after a sleep."""
        body = procedure.body
        return [count for count in range(1, len(body)) if self.may_end_asleep(body[count - 1 : count])]


def _waits(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.WaitUntil) or (isinstance(statement, ir.Do) and statement.action.behaviour.waits)


def _last_statements(body: list[ir.Statement]) -> Iterator[ir.Statement]:
    pending = body[-1:]
    while pending:
        if isinstance(last := pending.pop(), ir.If):
            pending += last.then[-1:] + last.otherwise[-1:]
        else:
            yield last
