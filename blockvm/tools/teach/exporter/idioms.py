"""Finds the custom blocks that act as functions, and the variables that act as locals.

Scratch has neither, so a block leaves its result in a variable. An exact export keeps every variable, since its final
value can be observed. A plain one keeps only those whose value outlives a method.
"""

from itertools import pairwise

from blockvm import model
from blockvm.interpreter.blocks import data, sensing
from blockvm.interpreter.compiler import ir
from blockvm.tools.teach.exporter.effects import Effects
from blockvm.tools.teach.exporter.loops import CountedLoop
from blockvm.tools.teach.exporter.nodes import Local
from blockvm.tools.teach.exporter.traversal import stacks_in, stacks_of
from blockvm.tools.teach.exporter.uses import Uses

MAX_LOOPS = 18
MAX_LEVELS = 60
MAX_ELIFS = 150
MAX_FORMULA_DEPTH = 40
"""Code beyond these limits moves to a helper method, to stay within those of Python's compiler."""


class Idioms:
    def __init__(
        self, project: model.Project, effects: Effects, uses: Uses, loops: dict[ir.Statement, CountedLoop]
    ) -> None:
        self._effects, self._loops = effects, loops
        self.unsplit = {each for each in effects.procedures if fits_one_method(each.body)}
        """The procedures that need no helper method. Only these get inferred locals or a result."""
        self.results: dict[ir.Procedure, ir.Variable] = {}
        """For each block that acts as a function, the variable that holds its result."""
        self.locals: set[ir.Variable] = set()
        self._find_results(uses)
        if uses.plain:
            self._find_locals(project, uses)
        self.results = {
            procedure: variable
            for procedure, variable in self.results.items()
            if variable in self.locals or self.always_returns(procedure)
        }

    def assigned_by(self, statement: ir.Statement) -> ir.Variable | None:
        if isinstance(statement, ir.Call):
            return self.results.get(statement.procedure)
        return statement.variable if isinstance(statement, ir.Assign) else None

    def returning(self, procedure: ir.Procedure) -> set[ir.Statement]:
        """The assignments to a function's result that can become `return` statements."""
        if not (result := self.results.get(procedure)):
            return set()
        last = [each for each in self._last_statements(procedure) if each]
        return {statement for statement in last if self.assigned_by(statement) is result}

    def always_returns(self, procedure: ir.Procedure) -> bool:
        return self.returning(procedure).issuperset(self._last_statements(procedure))

    def _last_statements(self, procedure: ir.Procedure) -> list[ir.Statement | None]:
        """The statement before each exit, or None where there is none."""
        stacks = stacks_in(procedure.body)
        ends = [stack[:index] for stack in stacks for index, each in enumerate(stack) if isinstance(each, ir.Return)]
        found: list[ir.Statement | None] = [stack[-1] if stack else None for stack in ends]
        pending = [procedure.body]
        for stack in pending:
            if stack and isinstance(stack[-1], ir.If):
                pending += stacks_of(stack[-1])
            elif not stack or not isinstance(stack[-1], ir.Return):
                found.append(stack[-1] if stack else None)
        return found

    def _find_results(self, uses: Uses) -> None:
        """A block acts as a function if it sets exactly one variable that is read straight after every call."""
        read_after: dict[ir.Procedure, set[ir.Expression]] = {}
        for caller in self._effects.procedures:
            loops = {id(each.body): each for each in ir.walk(caller.body) if isinstance(each, ir.While)}
            for stack in stacks_in(caller.body):
                for call, successor in pairwise([*stack, loops.get(id(stack))]):
                    if isinstance(call, ir.Call) and (successor or call.procedure is not caller):
                        read = set(ir.expressions_of(successor)) if successor and caller in self.unsplit else set()
                        read_after[call.procedure] = read_after.get(call.procedure, read) & read
        for procedure in (each for each in read_after if each not in uses.returned):
            read = read_after[procedure]
            assigned = dict.fromkeys(ir.assigned_in(procedure.body))
            results = [variable for variable in assigned if variable in read and not isinstance(variable, Local)]
            reach = (procedure, *self._effects.calls.reach(procedure))
            actions = (each.action for callee in reach for each in ir.walk(callee.body) if isinstance(each, ir.Do))
            # A block that sleeps must return whether it slept, so it cannot return a value too.
            if len(results) == 1 and procedure in self.unsplit and not any(a.behaviour.sleeps for a in actions):
                self.results[procedure] = results[0]

    def _find_locals(self, project: model.Project, uses: Uses) -> None:
        """A variable is local if every method sets it before reading it, with no yield between."""
        self._escaping: set[ir.Expression] = set()
        shown = {monitor.fields.get("VARIABLE") for monitor in project.monitors if monitor.visible}
        shown |= {*project.saved_variables()}
        assigned: set[ir.Variable] = set()
        for procedure in self._effects.procedures:
            read = set(ir.expressions_in(procedure.body))
            own = set(filter(None, map(self.assigned_by, ir.walk(procedure.body))))
            assigned |= own
            # A value that this method sets and never reads is meant for another script.
            self._escaping |= own - read - {self.results.get(procedure)}
            self._escaping |= {each.variable for each in ir.walk(procedure.body) if isinstance(each, ir.ForEach)}
            for each in read:
                if isinstance(each, ir.Apply) and each.behaviour.function is sensing.property_of:
                    self._escaping.update(uses.variables_read_by(each))
                elif isinstance(each, ir.Apply) and each.behaviour.function in (data.show_variable, data.hide_variable):
                    shown.add(ir.constant_text(each.arguments[0]))
            if procedure in self.unsplit:
                self._leave(procedure, self._follow(procedure.body, set(), set(), procedure))
            else:
                self._escaping |= read
        conditions = (script.condition for target in self._effects.yields for script in target.scripts)
        self._escaping.update(part for condition in conditions if condition for part in ir.parts_of(condition))
        self.locals = {each for each in assigned if each not in self._escaping and each.name not in shown}

    def _follow(
        self, body: list[ir.Statement], ready: set[ir.Variable], counters: set[ir.Variable], procedure: ir.Procedure
    ) -> set[ir.Variable] | None:
        """Returns the variables that are definitely assigned after the body, or None if it always returns."""
        for statement in body:
            counted = self._loops.get(statement)
            inner = counters | {counted.counter} if counted else counters
            for call in statement.calls:
                ready = self._surviving(call, ready, inner, procedure)
            surviving = self._surviving(statement, ready, inner, procedure)
            is_repeated = isinstance(statement, ir.While | ir.ForEach | ir.WaitUntil)
            read = {*ir.expressions_of(statement), *ir.expressions_in(list(statement.calls))}
            self._escaping |= read - (surviving if is_repeated else ready)
            if isinstance(statement, ir.Return):
                self._leave(procedure, ready)
                return None
            if isinstance(statement, ir.If):
                ends = [self._follow(stack, ready, counters, procedure) for stack in stacks_of(statement)]
                if not (reached := [end for end in ends if end is not None]):
                    return None
                ready = set.intersection(*reached)
            elif isinstance(statement, ir.Loop):
                self._follow(statement.body, surviving, inner, procedure)
                # After `for i in range(...)`, i differs from the value that Scratch leaves in it.
                loops = filter(None, map(self._loops.get, ir.walk([statement])))
                ready = surviving - {each.counter for each in loops}
            else:
                ready = surviving | set(filter(None, [self.assigned_by(statement)]))
        return ready

    def _surviving(
        self, statement: ir.Statement, ready: set[ir.Variable], counters: set[ir.Variable], procedure: ir.Procedure
    ) -> set[ir.Variable]:
        """The assigned variables that no yield or call in the statement can have changed."""
        if ready and not isinstance(statement, ir.Assign | ir.If):
            if self._effects.pauses(statement, procedure):
                # A value kept from frame to frame, such as a score, is game state and stays an attribute.
                ready = ready if procedure in self.results else ready & counters
            for callee in self._effects.callees([statement]):
                ready = ready.difference(ir.assigned_in(callee.body))
        return ready

    def _leave(self, procedure: ir.Procedure, ready: set[ir.Variable] | None) -> None:
        if ready is not None and (result := self.results.get(procedure)) and result not in ready:
            self._escaping.add(result)


def fits_one_method(body: list[ir.Statement], loops: int = 0, levels: int = 0) -> bool:
    return (
        loops < MAX_LOOPS
        and levels < MAX_LEVELS
        and all(
            _has_shallow_slots(statement)
            and all(
                fits_one_method(stack, loops + isinstance(statement, ir.Loop), levels + 1)
                for stack in stacks_of(statement)
            )
            for statement in body
        )
    )


def _has_shallow_slots(statement: ir.Statement) -> bool:
    parts = list(ir.expressions_of(statement))
    is_small = len(parts) < MAX_FORMULA_DEPTH and not statement.calls
    return is_small or all(_is_shallow(each, MAX_FORMULA_DEPTH) for each in parts)


def _is_shallow(expression: ir.Expression, depth: int) -> bool:
    holder = expression.call if isinstance(expression, ir.Result) else expression
    if not isinstance(holder, ir.Apply | ir.Call):
        return True
    return depth > 1 and all(_is_shallow(each, depth - 1) for each in holder.arguments)
