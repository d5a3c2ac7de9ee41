"""Finds where a script must yield to keep Scratch's timing.

A loop yields at the end of each iteration, unless its last block has just slept, as `say for` and `ask` do.
"""

from functools import cached_property
from itertools import pairwise

from blockvm.interpreter.blocks import sound
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.tools.teach.exporter.desugared_timing import DesugaredTiming
from blockvm.tools.teach.exporter.nodes import Jump


class YieldPoints:
    def __init__(self, target: ir.Target) -> None:
        self._source = target.source
        self.calls = CallGraph()
        self._sounds = {each.name for each in target.source.sounds}
        self._always: dict[ir.Procedure, bool] = {}
        self.refreshing: set[ir.Procedure] = set()
        """The procedures that can run with screen refresh, wholly or in part. Loops in the others need no `refresh`."""
        self.resuming: set[ir.Statement] = set()
        """The statements that turn screen refresh back on if they sleep."""
        self.returning_slept: set[ir.Procedure] = set()
        """The procedures that must return whether their last block slept."""
        pending = [script.procedure for script in target.scripts]
        called = self.calls.reach_of_all(pending)
        pending += [each for each in target.procedures.values() if each not in called]
        for procedure in pending:
            if procedure not in self.refreshing and (body := self._part_with_refresh(procedure)):
                self.refreshing.add(procedure)
                for statement in ir.walk(body):
                    if isinstance(statement, ir.Call):
                        pending.append(statement.procedure)
                    elif isinstance(statement, ir.Loop) and not self.always_ends_asleep(statement.body):
                        self._require_slept_result(statement.body)
                    if isinstance(statement, ir.Loop | ir.If):
                        for before, successor in pairwise(ir.inside(statement)):
                            self._require_slept_result([before] * isinstance(successor, Jump))

    @cached_property
    def desugared_timing(self) -> DesugaredTiming:
        """Lazy, since desugaring is slow and only sleeps, jumps and recursion need it."""
        return DesugaredTiming(self._source)

    def may_end_asleep(self, statement: ir.Statement) -> bool:
        return self.calls.may_end_asleep([statement]) and statement.source.place not in self.desugared_timing.not_last

    def always_ends_asleep(self, body: list[ir.Statement]) -> bool:
        match body[-1:]:
            case [ir.Do() | ir.Call() as last] if not self.may_end_asleep(last):
                return False
            case [ir.Do(action=action)]:
                return self._surely_sleeps(action)
            case [ir.If() as branch]:
                return self.always_ends_asleep(branch.then) and self.always_ends_asleep(branch.otherwise)
            case [ir.Call(procedure=procedure)]:
                if procedure not in self._always:
                    self._always[procedure] = False
                    returns = any(isinstance(each, ir.Return) for each in ir.walk(procedure.body))
                    self._always[procedure] = not returns and self.always_ends_asleep(procedure.body)
                return self._always[procedure]
        return False

    def _surely_sleeps(self, action: ir.Apply) -> bool:
        function, choice = action.behaviour.function, ir.constant_text(action.arguments[0])
        if function is sound.play_sound_until_done:
            return choice in self._sounds
        if function in (sound.set_sound_effect, sound.change_sound_effect):
            return (choice or "").lower() in sound.EFFECT_LIMITS
        return True

    def _part_with_refresh(self, procedure: ir.Procedure) -> list[ir.Statement]:
        if not procedure.no_refresh:
            return procedure.body
        places = self.calls.sleep_points(procedure)
        places = [place for place in places if not self.calls.never_yields(procedure.part(procedure.body[place:]))]
        for place in places:
            self.resuming.add(procedure.body[place - 1])
            self._require_slept_result(procedure.body[place - 1 : place])
        return procedure.body[places[0] :] if places else []

    def _require_slept_result(self, body: list[ir.Statement]) -> None:
        match body[-1:]:
            case [ir.If() as branch]:
                self._require_slept_result(branch.then)
                self._require_slept_result(branch.otherwise)
            case [ir.Call(procedure=procedure)] if procedure not in self.returning_slept:
                if self.may_end_asleep(body[-1]) and not self.always_ends_asleep(body):
                    self.returning_slept.add(procedure)
                    self._require_slept_result(procedure.body)
