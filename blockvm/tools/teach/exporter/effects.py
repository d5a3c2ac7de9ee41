"""Effect analysis: which variables and lists a statement changes, and which other scripts can change meanwhile."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from blockvm import model
from blockvm.interpreter.blocks import data
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.tools.teach.exporter.nodes import Local
from blockvm.tools.teach.exporter.traversal import list_in
from blockvm.tools.teach.exporter.yields import YieldPoints


class Shrinking(NamedTuple):
    """Stands for any change that can make a list shorter."""

    items: ir.List

    @property
    def shared(self) -> bool:
        return self.items.shared


@dataclass(frozen=True)
class Growing:
    items: ir.List

    @property
    def shared(self) -> bool:
        return self.items.shared


Change = ir.Variable | ir.List | Shrinking | Growing

GROWING = (data.add_to, data.insert_at)
SHRINKING = (data.delete_of, data.delete_all_of)


def is_invariant(expression: ir.Expression) -> bool:
    """Whether its value is the same whatever other scripts do."""
    if isinstance(expression, ir.Apply):
        return not expression.behaviour.takes_sprite and False not in [is_invariant(a) for a in expression.arguments]
    return isinstance(expression, ir.Constant | ir.Parameter)


def changes_in(body: list[ir.Statement]) -> Iterator[Change]:
    for statement in ir.walk(body):
        if isinstance(statement, ir.Assign | ir.ForEach):
            yield statement.variable
        elif isinstance(statement, ir.Do) and not statement.action.type and (items := list_in(statement.action)):
            yield items
            if statement.action.behaviour.function in SHRINKING:
                yield Shrinking(items)
            elif statement.action.behaviour.function in GROWING:
                yield Growing(items)


class Effects:
    def __init__(self, targets: list[ir.Target], project: model.Project) -> None:
        self.calls = CallGraph()
        self.yields = {target: YieldPoints(target) for target in targets}
        self.procedures = [procedure for target in targets for procedure in target.all_procedures()]
        self._changes = {
            each: {changed for changed in changes_in(each.body) if not isinstance(changed, Local)}
            for each in self.procedures
        }
        self._waiting = {each for each in self.procedures if any(map(_waits, ir.walk(each.body)))}
        self._callers: dict[ir.Procedure, set[ir.Procedure]] = defaultdict(set)
        self._writers: dict[Change, set[ir.Procedure | None]] = defaultdict(set)
        """The scripts that can change each variable or list. None stands for a slider."""
        for script in (script.procedure for target in targets for script in target.scripts):
            for procedure in (script, *self.calls.reach(script)):
                self._callers[procedure].add(script)
                for holder in self._changes[procedure]:
                    self._writers[holder].add(script)
        sliders = {monitor.fields.get("VARIABLE") for monitor in project.monitors if monitor.mode == "slider"}
        self.sliders = {each for target in targets for each in target.variables.values() if each.name in sliders}
        for variable in self.sliders:
            self._writers[variable].add(None)

    def changes(self, body: list[ir.Statement]) -> set[Change]:
        """Includes the changes made by the custom blocks that it calls."""
        own = set(changes_in(body))
        return own.union(*(self._changes[callee] for callee in self.callees(body)))

    def callees(self, body: list[ir.Statement]) -> set[ir.Procedure]:
        called = {each.procedure for each in ir.walk(body) if isinstance(each, ir.Call)}
        return called.union(*map(self.calls.reach, called))

    def has_side_effects(self, procedure: ir.Procedure) -> bool:
        """Whether a call can do more than compute values and set variables."""
        reach = (procedure, *self.calls.reach(procedure))
        return any(isinstance(each, ir.Do | ir.WaitUntil) for callee in reach for each in ir.walk(callee.body))

    def pauses(self, statement: ir.Statement, procedure: ir.Procedure) -> bool:
        """Whether other scripts can run in the middle of it."""
        if procedure in self.yields[procedure.owner].refreshing:
            return not self.calls.never_pauses(statement)
        return any(map(_waits, ir.walk([statement]))) or not self._waiting.isdisjoint(self.callees([statement]))

    def changed_by_others(
        self, holders: Iterable[Change], statement: ir.Statement, procedure: ir.Procedure
    ) -> set[Change]:
        """Those of the holders that another script can change while the statement runs."""
        callers = self._callers[procedure]
        shared = {
            holder
            for holder in holders
            if (writers := self._writers[holder])
            and (len(callers) > 1 or writers != callers or (holder.shared and procedure.owner.cloned))
        }
        return shared if shared and self.pauses(statement, procedure) else set()


def _waits(statement: ir.Statement) -> bool:
    return isinstance(statement, ir.WaitUntil) or (isinstance(statement, ir.Do) and statement.action.behaviour.waits)
