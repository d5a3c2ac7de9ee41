"""What follows from which custom blocks call which."""

from collections.abc import Iterable, Iterator

from blockvm.interpreter.compiler import ir


class CallGraph:
    def __init__(self) -> None:
        self._callees: dict[ir.Procedure, list[ir.Procedure]] = {}
        self._reach: dict[ir.Procedure, dict[ir.Procedure, None]] = {}
        self._brief: dict[ir.Procedure, bool] = {}

    def callees(self, procedure: ir.Procedure) -> list[ir.Procedure]:
        if procedure not in self._callees:
            calls = (statement for statement in ir.walk(procedure.body) if isinstance(statement, ir.Call))
            self._callees[procedure] = list(dict.fromkeys(call.procedure for call in calls))
        return self._callees[procedure]

    def reach(self, procedure: ir.Procedure) -> dict[ir.Procedure, None]:
        """All that it calls, directly or not, as an ordered set."""
        if procedure not in self._reach:
            self._reach[procedure] = self.reach_of_all([procedure])
        return self._reach[procedure]

    def reach_of_all(self, procedures: Iterable[ir.Procedure]) -> dict[ir.Procedure, None]:
        found: dict[ir.Procedure, None] = {}
        pending = list(procedures)
        while pending:
            new = [callee for callee in self.callees(pending.pop()) if callee not in found]
            found.update(dict.fromkeys(new))
            pending += new
        return found

    def is_recursive(self, procedure: ir.Procedure) -> bool:
        return procedure in self.reach(procedure)

    def is_brief(self, procedure: ir.Procedure) -> bool:
        """It cannot loop, wait or recurse, so it runs the same with screen refresh and without."""
        if procedure not in self._brief:
            self._brief[procedure] = (
                not any(map(_takes_time, ir.walk(procedure.body)))
                and not self.is_recursive(procedure)
                and False not in [self.is_brief(callee) for callee in self.callees(procedure)]
            )
        return self._brief[procedure]

    def never_pauses(self, statement: ir.Statement) -> bool:
        return not any(
            _takes_time(each) or (isinstance(each, ir.Call) and not self.is_brief(each.procedure))
            for each in ir.walk([statement])
        )

    def may_end_asleep(self, body: list[ir.Statement]) -> bool:
        """Whether the last block that it runs can be one such as `say for` or `set volume`."""
        pending, seen = [body], set()
        while pending:
            for last in _last_statements(pending.pop()):
                if isinstance(last, ir.Do) and last.action.behaviour.sleeps:
                    return True
                if isinstance(last, ir.Call) and last.procedure not in seen:
                    seen.add(last.procedure)
                    pending.append(last.procedure.body)
        return False

    def sleeping_places(self, procedure: ir.Procedure) -> list[int]:
        """After how many of its top-level statements it can have just slept, with more to come."""
        body = procedure.body
        return [count for count in range(1, len(body)) if self.may_end_asleep(body[count - 1 : count])]


def _takes_time(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.Loop | ir.WaitUntil) or (
        isinstance(statement, ir.Do) and statement.action.behaviour.waits
    )


def _last_statements(body: list[ir.Statement]) -> Iterator[ir.Statement]:
    pending = body[-1:]
    while pending:
        if isinstance(last := pending.pop(), ir.If):
            pending += last.then[-1:] + last.otherwise[-1:]
        else:
            yield last
