"""Compiles a procedure to one Python function: a generator with screen refresh, and a plain function without."""

import ast
from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial, reduce
from itertools import groupby, islice

from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler import ir, templates
from blockvm.interpreter.compiler.calls import Pausing
from blockvm.interpreter.compiler.namespace import Namespace
from blockvm.interpreter.compiler.python_expressions import Expressions
from blockvm.interpreter.compiler.support import LONG_TEXT, WEIGHTS
from blockvm.interpreter.values import to_number, to_text

MAX_DEPTH = 16
"""Deeper statements are split into several functions, since Python's compiler allows only 20 nested loops."""
MAX_STATEMENTS = 100
"""Longer bodies are split too, so that compiling one function never stalls the window."""
MAX_INLINE_ARM = 5
"""An arm of an `if` with more statements may become a function of its own, which is compiled only if it runs."""
GREENLET_COST = 25
"""The cost of running a custom block on its own greenlet, in blocks."""
MIN_REGION_COST = 8
"""A region of fewer blocks runs faster in Python than a call into machine code does."""


class Statements(Expressions, ABC):
    """What both kinds of function have in common.

    Where the last block of a loop or a procedure is one that sleeps, the local `slept` says whether it did.
    """

    def __init__(self, names: Namespace, procedure: ir.Procedure) -> None:
        super().__init__(names, procedure)
        self.nesting = 0
        self.signal: str | None = None
        """Inside a polling loop, the name of the local that it yields: `IDLE` until a branch does something."""

    def whole_body(self) -> list[ast.stmt]:
        if not self.names.calls.may_end_asleep(self.procedure.body):
            return self.body(self.procedure.body)
        return self.emit("slept = None\nbody\nreturn slept", body=self.body(self.procedure.body, last=True))

    def body(self, statements: list[ir.Statement], last: bool = False) -> list[ast.stmt]:
        if self.nesting == MAX_DEPTH and statements:
            return self.finish_part(self.call_part(self.procedure.part(statements)), last)
        if len(statements) > MAX_STATEMENTS:
            size = max(MAX_STATEMENTS, len(statements) // MAX_STATEMENTS + 1)
            parts = [self.procedure.part(statements[start : start + size]) for start in range(0, len(statements), size)]
            return [
                each for part in parts for each in self.finish_part(self.call_part(part), last and part is parts[-1])
            ]
        self.nesting += 1
        written = []
        for statement in statements:
            if statement.source.place:
                self.line = statement.source.place.line
            written += self.statement(statement, last and statement is statements[-1])
        self.nesting -= 1
        return written or self.emit("pass")

    def statement(self, statement: ir.Statement, last: bool) -> list[ast.stmt]:
        match statement:
            case ir.Assign() if ir.appended(statement):
                return self.append(statement.variable, ir.appended(statement))
            case ir.Assign():
                return self.emit("a.value = b", b=self.value(statement.value), a=self.storage(statement.variable))
            case ir.Do() if statement.action.behaviour.waits:
                return self.store_outcome(self.wait(self.call(statement.action)), last)
            case ir.Do():
                return self.action(statement.action)
            case ir.If():
                return self.branch(statement, last)
            case ir.Loop():
                return self.loop(statement)
            case ir.WaitUntil():
                return self.wait_until(statement)
            case ir.Call():
                return self.store_outcome(self.call_procedure(statement), last)
            case ir.Return() if statement.value:
                assignment = ir.Assign(statement.source, statement.result, statement.value)
                return self.statement(assignment, False) + self.early_return()
        return self.early_return()

    def append(self, variable: ir.Variable, pieces: list[ir.Expression]) -> list[ast.stmt]:
        """Python extends a text in place if only one local refers to it."""
        template = (
            "more = pieces\ntext = so_far\n"
            f"if len(text) + len(more) >= {LONG_TEXT}: meter.charge_text(len(text) + len(more), len(more))\n"
            "a.value = ''\ntext += more\na.value = text"
        )
        more = self.cast(reduce(partial(ir.apply, operators.join), pieces), to_text)
        return self.emit(template, pieces=more, so_far=self.cast(variable, to_text), a=self.storage(variable))

    def branch(self, branch: ir.If, last: bool) -> list[ast.stmt]:
        [head] = self.emit("if a: pass", a=self.condition(branch.condition))
        assert isinstance(head, ast.If)
        head.body = self.arm(branch.then, last)
        head.orelse = self.arm(branch.otherwise, last) if branch.otherwise else []
        return [head]

    def arm(self, statements: list[ir.Statement], last: bool) -> list[ast.stmt]:
        """With the native tier, a long arm is outlined: hot code leaves Python, so compile time matters most."""
        is_else_if = len(statements) == 1 and isinstance(statements[0], ir.If)
        is_long = any(islice(ir.walk(statements), MAX_INLINE_ARM, None))
        if is_long and self.names.meter.listener and not (is_else_if or self.signal):
            return self.finish_part(self.call_part(self.procedure.part(statements)), last)
        return self.body(statements, last)

    def loop_head(self, loop: ir.Loop, body: list[ast.stmt]) -> list[ast.stmt]:
        count = f"count{self.nesting}"
        self.use_line_of(loop)
        if isinstance(loop, ir.Repeat):
            return self.emit("for n in countdown(a): body", n=count, a=self.cast(loop.times, to_number), body=body)
        if isinstance(loop, ir.ForEach):
            template = "n = done\nwhile n < limit:\n variable.value = n = n + 1.0\n body"
            limit = self.cast(loop.limit, to_number)
            return self.emit(
                template,
                n=count,
                done=self.value(loop.done),
                limit=limit,
                variable=self.storage(loop.variable),
                body=body,
            )
        assert isinstance(loop, ir.While)
        return self.emit("while a: body", a=self.condition(loop.condition), body=body)

    def use_line_of(self, loop: ir.Loop) -> None:
        """Attributes the end of an iteration to the loop's line, rather than to a block that may not have run."""
        self.line = loop.source.place.line if loop.source.place else self.line

    def cost_of(self, body: list[ir.Statement]) -> int:
        return ir.cost_of(body, WEIGHTS)

    def burn(self, body: list[ir.Statement], site: ir.Procedure) -> list[ast.stmt]:
        template = "meter.fuel = fuel = meter.fuel - cost\nif fuel < 0.0: meter.refuel(site)"
        return self.emit(template, cost=self.constant(float(self.cost_of(body))), site=self.names.name_of(site))

    def store_outcome(self, outcome: ast.expr, last: bool) -> list[ast.stmt]:
        return self.emit("slept = a" if last else "_ = a", a=outcome)

    def early_return(self) -> list[ast.stmt]:
        return self.emit("return STOPPED" if self.procedure.part_of else "return")

    def finish_part(self, outcome: ast.expr, last: bool) -> list[ast.stmt]:
        return self.emit(
            "if (n := a) is STOPPED: leave", n="slept" if last else "_", a=outcome, leave=self.early_return()
        )

    @abstractmethod
    def loop(self, loop: ir.Loop) -> list[ast.stmt]: ...

    @abstractmethod
    def wait(self, steps: ast.expr) -> ast.expr: ...

    @abstractmethod
    def wait_until(self, wait: ir.WaitUntil) -> list[ast.stmt]: ...


class PlainFunction(Statements):
    """Without screen refresh. The function burns fuel as it goes, and reaches a checkpoint whenever that runs out."""

    def write(self) -> ast.FunctionDef:
        self.site = self.procedure
        return self.function(self.burn(self.procedure.body, self.site) + self.whole_body())

    def iteration_of(self, loop: ir.Loop) -> list[ast.stmt]:
        body = self.body(loop.body)
        self.use_line_of(loop)
        return body + self.burn(loop.body, self.site)

    def loop(self, loop: ir.Loop) -> list[ast.stmt]:
        if not self.names.meter.listener:
            return self.loop_head(loop, self.iteration_of(loop))
        # On-stack replacement: machine code can take over a running loop, for the iterations that are left.
        outer, arguments, count = self.site, self.own_arguments(), ir.Parameter("count", ir.Type.NUMBER)
        if isinstance(loop, ir.Repeat | ir.ForEach):
            rest_of_loop = replace(loop, times=count) if isinstance(loop, ir.Repeat) else replace(loop, done=count)
            self.site = self.procedure.part([rest_of_loop], count)
            arguments.append(self.build("float(n)", n=f"count{self.nesting}"))
        else:
            self.site = self.procedure.part([loop])
        rest = self.names.replacement_slot(self.site)
        take_over = self.emit(
            "if rest:\n finish\n break",
            rest=rest,
            finish=self.finish_part(self.build("a(b)", a=rest, b=arguments), False),
        )
        body = self.iteration_of(loop)
        self.site = outer
        return self.loop_head(loop, take_over + body if isinstance(loop, ir.Repeat) else body + take_over)

    def wait(self, steps: ast.expr) -> ast.expr:
        return self.build("no_refresh.wait(a)", a=steps)

    def wait_until(self, wait: ir.WaitUntil) -> list[ast.stmt]:
        return self.emit("while not a: no_refresh.pause()", a=self.condition(wait.condition))


class GeneratorFunction(Statements):
    """With screen refresh. In a recursion, the last parameter is the call's `context`: the blocks that enclose it."""

    is_in_region = False

    def write(self) -> ast.FunctionDef:
        body = self.without_refresh() if self.procedure.no_refresh else self.whole_body()
        context = ["context"] if self.names.calls.is_recursive(self.procedure.whole) else []
        return self.function(body + self.emit("return\nyield"), *context)

    def without_refresh(self) -> list[ast.stmt]:
        """In Scratch, a block that sleeps at the top level of such a procedure gives the rest of it screen refresh."""
        written, start, body = [], 0, self.procedure.body
        for end in [*self.names.calls.sleep_points(self.procedure), len(body)]:
            region = self.names.plain_name(self.procedure.part(body[start:end]))
            outcome = self.build("(yield from no_refresh.run(a, b))", a=region, b=self.own_arguments())
            written += self.finish_part(outcome, last=True)
            if end < len(body):
                rest = self.finish_part(self.call_part(self.procedure.part(body[end:])), last=True)
                written += self.emit("if slept:\n rest\n return slept", rest=rest)
            start = end
        return written + self.emit("return slept")

    def loop(self, loop: ir.Loop) -> list[ast.stmt]:
        sleeps = self.names.calls.may_end_asleep(loop.body)
        # An iteration that only tests conditions changes nothing. Yielding `IDLE` spares the scheduler further passes.
        only_polls = isinstance(loop, ir.While) and not loop.calls and _only_branches(loop.body)
        signal = f"signal{self.nesting}"
        outer, self.signal = self.signal, signal if only_polls else None
        if isinstance(loop, ir.While) and not only_polls and self.is_one_region(loop):
            body = self.replaceable_iteration(loop)
        else:
            body = self.body(loop.body, last=sleeps)
        self.signal = outer
        self.use_line_of(loop)
        pause = self.emit("yield signal\nsignal = IDLE" if only_polls else "yield", signal=signal)
        if sleeps:
            body, pause = self.emit("slept = None") + body, self.emit("if not slept: pause\nslept = None", pause=pause)
        start = self.emit("signal = None", signal=signal) if only_polls else []
        return start + self.loop_head(loop, body + pause)

    def body(self, statements: list[ir.Statement], last: bool = False) -> list[ast.stmt]:
        if self.signal is None:
            return self.in_regions(statements, last)
        if _only_branches(statements) and self.nesting < MAX_DEPTH and len(statements) <= MAX_STATEMENTS:
            return super().body(statements, last)
        signal, self.signal = self.signal, None
        written = self.emit("signal = None", signal=signal) + self.in_regions(statements, last)
        self.signal = signal
        return written

    def in_regions(self, statements: list[ir.Statement], last: bool) -> list[ast.stmt]:
        """Machine code can take over each region: a run of statements that does not normally pause."""
        if not (self.names.meter.listener and statements) or self.is_in_region or self.nesting == MAX_DEPTH:
            return super().body(statements, last)
        written = []
        for is_region, group in groupby(statements, self.fits_a_region):
            region = list(group)
            if is_region and self.cost_of(region) >= MIN_REGION_COST:
                site = self.procedure.part(region)
                written += self.replaceable(site, region, self.finish_part(self.call_slot(site), last=False))
            else:
                written += super().body(region, last and region[-1] is statements[-1])
        return written

    def fits_a_region(self, statement: ir.Statement) -> bool:
        return self.names.calls.pausing(statement) is not Pausing.USUALLY

    def cost_of(self, body: list[ir.Statement]) -> int:
        switches = sum(self.names.calls.pausing(statement) is Pausing.IF_TOO_LONG for statement in body)
        return super().cost_of(body) + GREENLET_COST * switches

    def replaceable(self, site: ir.Procedure, region: list[ir.Statement], instead: list[ast.stmt]) -> list[ast.stmt]:
        self.is_in_region = True
        body = self.burn(region, site) + self.body(region)
        self.is_in_region = False
        return self.emit("if a: instead\nelse: body", a=self.names.replacement_slot(site), instead=instead, body=body)

    def call_slot(self, site: ir.Procedure) -> ast.expr:
        return self.build("a(b)", a=self.names.replacement_slot(site), b=self.own_arguments())

    def is_one_region(self, loop: ir.While) -> bool:
        """Whether a whole iteration can be machine code. That evaluates the condition an extra time."""
        is_plain = not ir.has_effects(loop.condition) and all(map(self.fits_a_region, loop.body))
        is_plain = is_plain and not any(isinstance(statement, ir.Return) for statement in ir.walk(loop.body))
        return is_plain and self.names.meter.listener is not None and self.nesting < MAX_DEPTH - 1

    def replaceable_iteration(self, loop: ir.While) -> list[ast.stmt]:
        """The scheduler calls machine code for the later iterations, and resumes the generator when the loop ends."""
        ending = ir.If(loop.source, loop.condition, [], [ir.Return(loop.source)])
        site = self.procedure.part([ending, *loop.body])
        template = "_ = call\nscheduler.current.iteration = partial(a, b)"
        instead = self.emit(
            template, call=self.call_slot(site), a=self.names.replacement_slot(site), b=self.own_arguments()
        )
        return self.replaceable(site, loop.body, instead)

    def wait(self, steps: ast.expr) -> ast.expr:
        return self.build("(yield from a)", a=steps)

    def wait_until(self, wait: ir.WaitUntil) -> list[ast.stmt]:
        template = "while not a: yield" if wait.calls else "signal = None\nwhile not a:\n yield signal\n signal = IDLE"
        return self.emit(template, a=self.condition(wait.condition))

    def call_procedure(self, call: ir.Call) -> ast.expr:
        calls, callee = self.names.calls, call.procedure
        if calls.never_yields(callee):
            return super().call_procedure(call)
        arguments = self.arguments_of(call)
        if callee.no_refresh and not calls.sleep_points(callee):
            return self.build("(yield from no_refresh.run(a, b))", a=self.names.plain_name(callee), b=arguments)
        name = self.names.generator_name(callee)
        if not calls.is_recursive(callee):
            return self.build("(yield from a(b))", a=name, b=arguments)
        mark = self.names.name_of(callee)
        if self.procedure.whole not in calls.cycle(callee):
            return self.build("(yield from recursion(a(b, (mark,))))", a=name, b=arguments, mark=mark)
        steps = "a(b, (mark, *(around := enclosed(context, depth))))"
        template = f"(yield {steps})" if callee.no_refresh else f"(yield ({steps}, mark in around and (yield))[0])"
        return self.build(template, depth=self.depth(), a=name, b=arguments, mark=mark)

    def call_part(self, part: ir.Procedure) -> ast.expr:
        arguments = self.own_arguments()
        if self.is_in_region and all(map(self.names.calls.never_pauses, part.body)):
            return super().call_part(part)
        if self.names.calls.is_recursive(part.whole):
            arguments.append(self.build("enclosed(context, depth)", depth=self.depth(0)))
        return self.build("(yield from a(b))", a=self.names.generator_name(part), b=arguments)

    def depth(self, own_levels: int = 1) -> ast.expr:
        """How many C blocks of this procedure are open."""
        return templates.constant(self.nesting - own_levels, self.line)


def _only_branches(statements: list[ir.Statement]) -> bool:
    return all(isinstance(statement, ir.If) and not statement.calls for statement in statements)
