"""Writes the body of one method."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from blockvm.interpreter.blocks.language import CHANGE_ITEM
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.support import RECURSION_LOOKBACK, countdown
from blockvm.interpreter.values import to_number
from blockvm.model import Block
from blockvm.tools.teach.exporter import lists, ranges
from blockvm.tools.teach.exporter.code import TRUE, Code, Precedence, both, either, negated
from blockvm.tools.teach.exporter.effects import is_invariant
from blockvm.tools.teach.exporter.expressions import Expressions
from blockvm.tools.teach.exporter.facts import Kind
from blockvm.tools.teach.exporter.idioms import MAX_ELIFS, MAX_LEVELS, MAX_LOOPS
from blockvm.tools.teach.exporter.layout import Line, same_code
from blockvm.tools.teach.exporter.loops import CountedLoop
from blockvm.tools.teach.exporter.nodes import For, Jump, Local, jumps_in
from blockvm.tools.teach.exporter.scope import ClassScope
from blockvm.tools.teach.exporter.text import Namespace, identifier
from blockvm.tools.teach.exporter.uses import ARITHMETIC
from blockvm.translation import tr


class Context(NamedTuple):
    """What surrounds a stack of blocks, and how deeply it is nested."""

    if_slept: str | None = None
    """The statement to run after the stack if its last block slept."""
    leave: str = "return"
    c_blocks: int = 0
    loops: int = 0
    levels: int = 0
    elifs: int = 0
    is_elif: bool = False
    """The stack is a lone `if` that will become an `elif`."""
    loop_is_outside: bool = False
    """The stack was moved to a helper, so its enclosing loop is in the caller."""

    def inside(self, if_slept: str | None, loops: int = 0) -> Context:
        counts = self.c_blocks + 1, self.loops + loops, self.levels + 1, self.elifs
        return Context(if_slept, self.leave, *counts, loop_is_outside=self.loop_is_outside and not loops)


@dataclass(eq=False)
class Branch(Line):
    """An `if`, `elif` or `else`."""

    condition: Code = TRUE
    makes_call: bool = False


@dataclass(eq=False)
class Assignment(Line):
    sides: tuple[str, str] = field(default=("", ""))


class Statements(Expressions):
    def __init__(
        self, owner: ClassScope, procedure: ir.Procedure, parameters: dict[ir.Parameter, str], names: Namespace
    ) -> None:
        super().__init__(owner, parameters)
        self.procedure = procedure
        self.yields = owner.yields
        self.refreshes = procedure in self.yields.refreshing
        self._names = names
        self._held: dict[ir.Parameter, str] = {}
        self._idioms, self._loops = owner.export.idioms, owner.export.loops
        self._result, self._returning = self._idioms.results.get(procedure), self._idioms.returning(procedure)
        is_block = procedure.source.opcode == "procedures_definition"
        # A block that is never used as a reporter may have to return whether it slept instead.
        self._gives_value = (
            is_block and procedure in self.uses.returned and procedure not in self.yields.returning_slept
        )
        self._implied: set[ir.Statement] = set()
        """The counter's assignments that a `for` replaces."""
        for statement in ir.walk(procedure.body):
            variable = statement.variable if isinstance(statement, ir.ForEach) else self._idioms.assigned_by(statement)
            counted = self._loops.get(statement)
            if (
                variable
                and (isinstance(variable, Local) or variable in self._idioms.locals)
                and variable not in self.locals
            ):
                self.locals[variable] = names.claim(identifier(variable.name.rpartition("._")[2], "value"))
            if counted and counted.counter in self._idioms.locals:
                self._implied |= {counted.start, counted.step}
        if self.locals and procedure not in self._idioms.unsplit:
            self.inner = []

    def whole_body(self) -> list[Line]:
        if_slept = "return True" if self.procedure in self.yields.returning_slept else None
        lines = self.body(self.procedure.body, Context(if_slept))
        if self._result and not self._idioms.always_returns(self.procedure) and not _ends(lines):
            lines.append(Line(f"return {self.value(self._result).text}"))
        while lines and lines[-1].text == "return":
            lines.pop()
        return [*(self.inner or ()), *lines]

    def body(self, statements: list[ir.Statement], context: Context) -> list[Line]:
        if statements and (context.loops >= MAX_LOOPS or context.levels >= MAX_LEVELS or context.elifs > MAX_ELIFS):
            return self._moved_out(statements, context)
        lines, earlier = list[Line](), context._replace(if_slept=None)
        for statement, successor in pairwise([*statements, None]):
            assert statement
            here = earlier if successor else context
            if isinstance(successor, Jump) and successor.word == "continue" and self.refreshes:
                here = context._replace(if_slept='return "slept"' if context.loop_is_outside else "continue")
            if statement in self.yields.resuming:
                here = context._replace(if_slept="self.resume_screen_refresh()")
            if statement not in self._implied and not (isinstance(statement, ir.Return) and _ends(lines)):
                lines += self._statement(statement, here)
            if isinstance(statement, Jump) or (isinstance(successor, Jump) and _jumps(lines)):
                break
        return lines

    def _statement(self, statement: ir.Statement, context: Context) -> list[Line]:
        self._enter(context)
        match statement:
            case ir.If():
                return self._branches(statement, context)
            case ir.Assign() if statement in self._returning:
                lines = [Line(f"return {self.value(statement.value).text}")]
            case ir.Assign():
                lines = [self._assignment(self.value(statement.variable), statement.variable, statement.value)]
            case ir.Do(action=action) if statement.source.opcode == CHANGE_ITEM:
                lines = [self._item_change(action)]
            case Jump():
                lines = self._jump(statement.word, statement.source, context)
            case ir.Loop():
                lines = self._loop(statement, context)
            case ir.WaitUntil():
                option = ", has_effects=True" * bool(statement.calls)
                lines = [Line(f"self.wait_until(lambda: {self.condition(statement.condition).text}{option})")]
            case ir.Do(action=action):
                call = self.value(action).text
                lines = self._with_sleep_check(f"_ = {call}" if action.behaviour.result else call, statement, context)
            case ir.Call():
                lines = self._call_block(statement, context)
            case ir.Return(value=value) if value:
                lines = self._return(value, context)
            case _:
                lines = [Line(f"return {self.value(self._result).text}" if self._result else context.leave)]
        for line in lines:
            line.blocks = [statement.source]
        lines[0].comment = "" if statement.source is self.procedure.source else comments_on(statement.source)
        return lines

    def _enter(self, context: Context) -> None:
        def pause_before(call: ir.Call) -> str | None:
            # A plain export omits the refresh in a recursion that only computes.
            pause = self._pause_before(call, context.c_blocks)
            return (
                None
                if pause and self.plain and not self.owner.export.effects.has_side_effects(call.procedure)
                else pause
            )

        self.pause_before = pause_before

    def _return(self, value: ir.Expression, context: Context) -> list[Line]:
        if not self._gives_value:
            return [*([Line(f"_ = {self.value(value).text}")] if self.has_effects(value) else []), Line(context.leave)]
        text = self.passed_value(value).text
        return [Line(f"return {text}" if context.leave == "return" else f"return [{text}]")]

    def _jump(self, word: str, source: Block, context: Context) -> list[Line]:
        if context.loop_is_outside:
            return [Line(f'return "{word}"', [source])]
        return [*[Line("self.refresh()", [source])] * self.refreshes, Line(word, [source])]

    def _item_change(self, replacing: ir.Apply) -> Line:
        new, whole = replacing.arguments[2], self.value(replacing).text
        if isinstance(new, ir.Apply) and new.behaviour.function in ARITHMETIC:
            old = new.arguments[0]
            if whole.startswith(f"{self.value(old).text} = ") and not self.has_effects(old):
                return Line(self._assignment(self.value(old), old, new).text)
        return Line(whole)

    def _assignment(self, place: Code, old: ir.Expression, value: ir.Expression) -> Line:
        target = place.text
        if isinstance(value, ir.Apply) and (sign := ARITHMETIC.get(value.behaviour.function)) in ("+", "-", "*"):
            (first, amount), plan = value.arguments, self.facts.plan(value)
            is_number = first is old and self.number(first) == self.value(first)
            if is_number and not (plan.widen or plan.cast_large):
                if sign == "+" and isinstance(amount, ir.Apply) and self.is_negation(amount):
                    sign, amount = "-", amount.arguments[1]
                change = self.number(amount).text
                if sign == "+" and isinstance(amount, ir.Constant) and change.startswith("-") and change != "-0.0":
                    sign, change = "-", change[1:]
                return Line(f"{target} {sign}= {change}")
        text = self.value(value).text
        return Assignment(f"{target} = {text}", sides=(target, "" if self.has_effects(value) else text))

    def _branches(self, branch: ir.If, context: Context) -> list[Line]:
        condition, inside = self.condition(branch.condition), context.inside(context.if_slept)
        then, otherwise = branch.then, branch.otherwise
        if otherwise and not then:
            condition, then, otherwise = negated(condition), otherwise, []
        head = Branch("", [branch.source], self.body(then, inside), comments_on(branch.source), condition=condition)
        head.makes_call = bool(branch.calls)
        if branch.source.opcode == "control_all_at_once":
            return head.body
        is_elif = len(otherwise) == 1 and isinstance(otherwise[0], ir.If)
        rest = self.body(
            otherwise,
            inside._replace(levels=context.levels, elifs=context.elifs + 1, is_elif=True) if is_elif else inside,
        )
        if not rest:
            head = _without_else(head)
            return [head if context.is_elif else _as_min_or_max(head) or head]
        if not _is_one_chain(rest):
            rest = [Branch("else:", [branch.source], rest)]
        elif (
            isinstance(link := rest[0], Branch)
            and not link.makes_call
            and same_code(link.body, head.body or [Line("pass")])
        ):
            _absorb(head, link, either(condition, link.condition))
            if not (rest := rest[1:]):
                return [_without_else(head)]
        else:
            rest[0].text = f"el{rest[0].text}"
        head.text, head.body = f"if {head.condition.text}:", head.body or [Line("pass")]
        return [head, *rest]

    def _loop(self, loop: ir.Loop, context: Context) -> list[Line]:
        refreshes = self.refreshes and not self.yields.always_ends_asleep(loop.body)
        counted = self._loops.get(loop) if self.procedure in self._idioms.unsplit else None
        counting = self._counting(counted) if counted else None
        body = self.body(loop.body, context.inside("continue" if refreshes else None, loops=1))
        body += [Line("self.refresh()", [loop.source])] if refreshes and not _jumps(body) else []
        self._enter(context)
        may_break = self.refreshes and any(jumps_in(loop.body))
        has_extra_iteration = may_break and loop.source.place in self.yields.desugared_timing.extra_iterations
        ending = [Line("else:", body=[Line("self.refresh()", [loop.source])])] * has_extra_iteration
        if isinstance(loop, For):
            head = f"for {self.locals[loop.variable]} in {ranges.write(self, loop.limit).text}:"
            return [Line(head, body=body or [Line("pass")])]
        if isinstance(loop, ir.ForEach):
            count, limit = self._names.claim("count"), self.number(loop.limit, as_float=True).within(Precedence.BITS)
            start = [
                Line(f"{count} += 1", [loop.source]),
                Line(f"{self.value(loop.variable).text} = {count}", [loop.source]),
            ]
            return [Line(f"{count} = 0"), Line(f"while {count} < {limit}:", body=start + body), *ending]
        if counted and counting:
            head = f"for {counting}:"
        elif isinstance(loop, ir.While):
            head = f"while {self.condition(loop.condition).text}:"
        else:
            assert isinstance(loop, ir.Repeat)
            head = f"for _ in {self._rounds(loop.times)}:"
        return [Line(head, body=body or [Line("pass")]), *ending]

    def _rounds(self, times: ir.Expression) -> str:
        if isinstance(times, ir.Constant):
            return f"range({len(countdown(to_number(times.value)))})"
        count = self.value(times)
        if self.facts.of(times).only(Kind.WHOLE):
            return f"range({count.text})"
        return f"range(round({self.number(times).text}))" if self.plain else self.imported("times", count).text

    def _counting(self, counted: CountedLoop) -> str | None:
        """The `x in ...` of a `for`, if the counter or the item can be its variable."""
        counter = self.locals[counted.counter] if counted.counter in self._idioms.locals else None
        readings = counted.readings() if counted.items and lists.holds_python_values(self, counted.items) else []
        if counted.items and readings:
            items, item = self.value(counted.items).text, self._names.claim(_singular(counted.items.name))
            self.locals |= dict.fromkeys(readings, item)
            if counter and sum(each is counted.counter for each in ir.expressions_in(counted.rest)) > len(readings):
                return f"{counter}, {item} in enumerate({items}, 1)"
            return f"{item} in {items}"
        if not counter:
            return None
        rounds, first = self._rounds(counted.loop.times), counted.first
        if first == 0:
            return f"{counter} in {rounds}"
        count = rounds.removeprefix("range(").removesuffix(")")
        if count.isdecimal():
            return f"{counter} in range({first}, {first + int(count)})"
        count = f"({count})" if self.facts.of(counted.loop.times).kinds & Kind.BOOL else count
        return f"{counter} in range({first}, {count} {'+' if first > 0 else '-'} {abs(first)})"

    def _call_block(self, call: ir.Call, context: Context) -> list[Line]:
        callee = call.procedure
        name = f"self.{self.owner.members.of[callee]}"
        arguments = [self.passed_value(each).text for each in call.arguments]
        if result := self._idioms.results.get(callee):
            lead = "return " if call in self._returning else f"{self.value(result).text} = "
        else:
            lead = ""
        if not (pause := self._pause_before(call, context.c_blocks)):
            return self._with_sleep_check(f"{lead}{name}({', '.join(arguments)})", call, context)
        # Scratch evaluates the arguments before it yields, and other scripts may then change what they read.
        keeping = []
        for index, (parameter, argument) in enumerate(zip(callee.parameters, call.arguments, strict=True)):
            if not is_invariant(argument):
                if parameter not in self._held:
                    self._held[parameter] = self._names.claim(identifier(f"next {parameter.name}", "value"))
                keeping.append(Line(f"{self._held[parameter]} = {arguments[index]}"))
                arguments[index] = self._held[parameter]
        return [*keeping, Line(pause), *self._with_sleep_check(f"{lead}{name}({', '.join(arguments)})", call, context)]

    def _pause_before(self, call: ir.Call, depth: int) -> str | None:
        calls, own, callee = self.yields.calls, self.procedure, call.procedure
        if not self.refreshes or callee.no_refresh or own not in calls.reach(callee):
            return None
        desugared_timing = self.yields.desugared_timing
        depth, via = (
            desugared_timing.depths.get(call.source.place, depth),
            desugared_timing.wrappers.get(call.source.place),
        )
        has_wrapper = desugared_timing.wrappers and any(
            isinstance(each, ir.Call) and each.source.place in desugared_timing.wrappers for each in ir.walk(own.body)
        )
        if has_wrapper or any(own in calls.reach(other) for other in calls.callees(own) if other is not own):
            options = f", depth={depth}" * bool(depth) + f", via={via}" * bool(via)
            return f"self.refresh_if_inside(self.{self.owner.members.of[callee]}{options})"
        return "self.refresh()" if depth < RECURSION_LOOKBACK else None

    def _with_sleep_check(self, call: str, statement: ir.Statement, context: Context) -> list[Line]:
        if not context.if_slept or not self.yields.may_end_asleep(statement):
            return [Line(call)]
        successor = Line(context.if_slept, [statement.source], comment=tr("it has waited already"))
        if self.yields.always_ends_asleep([statement]):
            return [Line(call), successor]
        return [Branch(f"if {call}:", body=[successor], condition=Code(call))]

    def _moved_out(self, statements: list[ir.Statement], context: Context) -> list[Line]:
        may_sleep = context.if_slept and self.yields.calls.may_end_asleep(statements)
        inner = Context(
            'return "slept"' if may_sleep else None, 'return "stopped"', context.c_blocks, loop_is_outside=True
        )
        changed = dict.fromkeys(self.locals[each] for each in ir.assigned_in(statements) if each in self.locals)
        start = [Line(f"nonlocal {name}") for name in changed]
        call = self.helper("_go_on", lambda: start + self.body(statements, inner) or [Line("pass")]).text
        successors = (
            {"stopped": context.leave} if any(isinstance(each, ir.Return) for each in ir.walk(statements)) else {}
        )
        successors |= {"slept": context.if_slept or ""} if may_sleep else {}
        jumps = {jump.word: jump.source for jump in jumps_in(statements)}
        if "continue" in jumps and self.refreshes:
            successors["slept"] = 'return "slept"' if context.loop_is_outside else "continue"
        tests = [
            Line(f'if outcome == "{outcome}":', body=[Line(successor)]) for outcome, successor in successors.items()
        ]
        tests += [Line(f'if outcome == "{word}":', body=self._jump(word, jumps[word], context)) for word in jumps]
        if self._gives_value and "stopped" in successors:
            # The helper wraps a returned value in a list, to tell it from the outcome strings.
            passing = Line("return outcome[0]" if context.leave == "return" else "return outcome")
            tests.append(Line("if isinstance(outcome, list):", body=[passing]))
        return [Line(f"outcome = {call}"), *tests] if tests else [Line(call)]


def comments_on(block: Block) -> str:
    """The block's own comment, and those on the reporters in its slots."""
    inner = [each for value in block.inputs.values() if isinstance(value, Block) for each in value.walk()]
    return "\n".join(each.comment for each in (block, *inner) if each.comment)


def _ends(lines: list[Line]) -> bool:
    return bool(lines) and lines[-1].text.startswith("return ")


def _jumps(lines: list[Line]) -> bool:
    return bool(lines) and lines[-1].text in ("break", "continue")


def _singular(name: str) -> str:
    word = identifier(name, "items")
    if not word.isascii() or len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return "item"
    return re.sub("ies$", "y", word) if word.endswith("ies") else re.sub("((?<=[xh])e|(?<=ss)e)?s$", "", word)


def _is_one_chain(lines: list[Line]) -> bool:
    return all(isinstance(line, Branch) and line.text.startswith("el") == (line is not lines[0]) for line in lines)


def _absorb(head: Branch, other: Branch, condition: Code) -> None:
    head.condition, head.blocks = condition, head.blocks + other.blocks
    head.comment = f"{head.comment}\n{other.comment}".strip()


def _without_else(head: Branch) -> Branch:
    """Finishes an `if` with no `else`, merging a lone nested `if` into it with `and`."""
    if len(head.body) == 1 and isinstance(inner := head.body[0], Branch) and not inner.makes_call:
        _absorb(head, inner, both(head.condition, inner.condition))
        head.body = inner.body
    head.text, head.body = f"if {head.condition.text}:", head.body or [Line("pass")]
    return head


def _as_min_or_max(head: Branch) -> Line | None:
    """Rewrites `if x > 9: x = 9` as `x = min(x, 9)`."""
    if len(head.body) != 1 or not isinstance(line := head.body[0], Assignment) or not head.condition.comparison:
        return None
    (left, sign, right), (target, value) = head.condition.comparison, line.sides
    if (
        head.condition.precedence is not Precedence.COMPARISON
        or sign[0] not in "<>"
        or {left, right} != {target, value}
    ):
        return None
    function = "min" if (sign[0] == ">") == (left == target) else "max"
    # On a tie, `min` and `max` return their first argument.
    pair = f"{value}, {target}" if "=" in sign else f"{target}, {value}"
    return Line(f"{target} = {function}({pair})", head.blocks + line.blocks, [], f"{head.comment}\n{line.comment}")
