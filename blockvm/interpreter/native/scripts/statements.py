"""Compiles a unit, without screen refresh, to one function in LLVM's assembly language."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, Protocol

from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.native.assembly import NAN, pointer
from blockvm.interpreter.native.library import numbers, objects, variables
from blockvm.interpreter.native.library.layout import MOST_CONSTANTS
from blockvm.interpreter.native.memory import start_of
from blockvm.interpreter.native.scripts import loops
from blockvm.interpreter.native.scripts.expressions import Expressions
from blockvm.interpreter.native.scripts.inlining import choose_inlined
from blockvm.interpreter.native.scripts.units import Unit, Units
from blockvm.interpreter.native.scripts.writer import Pair, Writer
from blockvm.interpreter.runtime.thread import STOPPED

# How a function ends. Only a part of a procedure says that it returned.
FAILED, FINISHED, RETURNED = 0, 1, 2
CONTEXT = "ptr %state, ptr nocapture %cells, ptr %sprite"
STATE = f"ptr dereferenceable({8 * MOST_CONSTANTS}) align 8 %state"
"""Told so, LLVM can load the constants once, before a loop."""
LARGEST_ARM_LOADED = 80
"""An arm of an `if` with more blocks loads its own variables, when it is first taken."""
ALLOWANCE = 2000
"""The fuel that a loop in registers takes from the tank at a time."""


class Project(Protocol):
    linker: Linker
    units: Units
    is_profiled: bool

    def in_python(self, unit: Unit, is_out_of_stack: bool) -> Callable[..., Any]: ...


def parameters_of(procedure: ir.Procedure) -> dict[ir.Parameter, Pair]:
    return {
        parameter: Pair(f"%number{index}", "null" if parameter.type in Type.FLOAT else f"%object{index}")
        for index, parameter in enumerate(procedure.parameters)
    }


def operands(procedure: ir.Procedure, values: Sequence[Pair]) -> str:
    """A parameter that is always a number is passed as just a double."""
    pairs = zip(procedure.parameters, values, strict=True)
    return "".join(
        f", double {value.number}" if parameter.type in Type.FLOAT else f", {value}" for parameter, value in pairs
    )


class Statements(Expressions):
    def __init__(self, code: Writer, project: Project, unit: Unit, symbol: str) -> None:
        super().__init__(code, parameters_of(unit.procedure))
        self.project, self.unit, self.symbol = project, unit, symbol
        self.callees: list[Unit] = []
        self._inlined: dict[ir.Procedure, list[ir.Statement]] = {}
        self._held: list[str] = []
        """The texts that it holds for the inlined blocks that are being written."""
        self._end_of_inlined: str | None = None
        self._loops = 0
        self._in_registers = False
        self._allowance: str | None = None

    def write(self) -> None:
        unit, body = self.unit, self.project.units.body_of(self.unit)
        if self.code.is_optimised:
            body = self.project.units.busy_body_of(unit)
            self._inlined = (
                {} if self.project.is_profiled else choose_inlined(body, self.project.units, self.project.linker.calls)
            )
        if loops.makes_calls(body, self._inlined):
            self._guard_stack()
        with self.storage.scope():
            if (not self.code.is_optimised or self.project.is_profiled) and not unit.round_of:
                self._burn(body)
            self.body(body)
        self.code.finish(f"ret i32 {FINISHED}")
        self._finish_function()

    def write_stub(self) -> None:
        """It stands in for a unit that is still in Python."""
        self._go_on_in_python(is_out_of_stack=False)
        self._finish_function()

    def _finish_function(self) -> None:
        code, procedure = self.code, self.unit.procedure
        code.do("unreachable")
        listed = operands(procedure, [*parameters_of(procedure).values()])
        code.batch.functions.append(
            code.text(f"i32 @{self.symbol}({STATE}, ptr noalias nocapture %cells, ptr %sprite{listed}) nounwind")
        )
        for symbol, parameters, expression in self.cut_out:
            pairs = {parameter: Pair(f"%number{at}", f"%object{at}") for at, parameter in enumerate(parameters)}
            part = Expressions(Writer(code.batch, code.memory), pairs)
            part.cut_out = self.cut_out
            with part.storage.scope():
                number, thing = part.value(expression)
            half = part.code.get(f"insertvalue {{double, ptr}} poison, double {number}, 0")
            part.code.do(f"ret {{double, ptr}} {part.code.get(f'insertvalue {{double, ptr}} {half}, ptr {thing}, 1')}")
            header = f"private {{double, ptr}} {symbol}({', '.join([CONTEXT, *map(str, pairs.values())])}) nounwind"
            code.batch.functions.append(part.code.text(header))

    def _guard_stack(self) -> None:
        code = self.code
        height = code.get(f"ptrtoint ptr {code.get('call ptr @llvm.stacksave.p0()')} to i64")
        floor = code.load("i64", code.field("%state", "State.stack_floor"))
        code.unless(code.get(f"icmp ugt i64 {height}, {floor}"), lambda: self._go_on_in_python(is_out_of_stack=True))

    def _go_on_in_python(self, is_out_of_stack: bool) -> None:
        code, values = self.code, [Pair(NAN, "%sprite"), *self.parameters.values()]
        result = self._pause(self.project.in_python(self.unit, is_out_of_stack), values)
        returned = code.get(f"icmp eq ptr {result.object}, {code.memory.address(STOPPED)}")
        code.finish(f"ret i32 {code.get(f'select i1 {returned}, i32 {RETURNED}, i32 {FINISHED}')}")

    def _pause(self, function: Callable[..., Any], values: list[Pair]) -> Pair:
        """Makes a call during which other scripts may run."""
        self.storage.spill()
        result = self.code.library(variables.pause, "ptr %cells", self.code.for_python(function, values))
        self._resume_if(self.code.has_not_failed())
        return Pair(*result)

    def _resume_if(self, has_not_failed: str) -> None:
        self.code.unless(has_not_failed, lambda: self._leave(FAILED))
        self.storage.fill()

    def fail(self) -> None:
        self.storage.spill()
        self._leave(FAILED)

    def _leave(self, outcome: object) -> None:
        for text in self._held:
            self.code.library(variables.release_value, text)
        self.code.finish(f"ret i32 {outcome}")

    def _burn(self, body: list[ir.Statement], site: Unit | None = None) -> None:
        def refuel() -> None:
            self.storage.spill()
            self._resume_if(
                code.library(variables.refuel, "ptr %cells", f"ptr {code.memory.address(site or self.unit)}")[0]
            )

        def take_more() -> None:
            code.do(f"store i64 {ALLOWANCE}, ptr {self._allowance}")
            code.unless(self._lasts(code.field("%state", "State.fuel"), ALLOWANCE), refuel)

        code, cost = self.code, ir.cost_of(body)
        if self._allowance:
            code.unless(self._lasts(self._allowance, cost), take_more)
        else:
            code.unless(self._lasts(code.field("%state", "State.fuel"), cost), refuel)

    def _lasts(self, fuel: str, cost: object) -> str:
        left = self.code.get(f"sub i64 {self.code.load('i64', fuel)}, {cost}")
        self.code.do(f"store i64 {left}, ptr {fuel}")
        return self.code.get(f"icmp sge i64 {left}, 0")

    def body(self, statements: list[ir.Statement]) -> None:
        callees = (call.procedure for each in statements for call in (each, *each.calls) if isinstance(call, ir.Call))
        if self.code.is_optimised and not self._loops and not self._inlined.keys() >= set(callees):
            self._burn(statements)
        for statement in statements:
            match statement := self._after_its_calls(statement):
                case ir.Assign():
                    self._assign(statement)
                case ir.Do():
                    self._act(statement.action)
                case ir.If():
                    self._branch(statement)
                case ir.Repeat() if (
                    self.code.is_optimised and (rounds := loops.rounds_to_unroll(statement)) is not None
                ):
                    with self._registers_for(statement):
                        self.body(statement.body * rounds)
                case ir.Loop():
                    self._loop(statement)
                case ir.WaitUntil():
                    self._wait_until(statement.condition)
                case ir.Call():
                    self._call(statement)
                case ir.Return():
                    self._return(statement)

    def _after_its_calls(self, statement: ir.Statement) -> ir.Statement:
        """A loop's condition is left for each round."""
        match statement:
            case ir.Do() if statement.calls:
                return replace(statement, action=self._applied_after_calls(statement.action))
            case ir.Assign() if statement.calls:
                return replace(statement, value=self._after_calls(statement.value)[0])
            case ir.Return() if statement.calls and statement.value:
                return replace(statement, value=self._after_calls(statement.value)[0])
            case ir.Repeat() if statement.calls:
                return replace(statement, times=self._after_calls(statement.times)[0])
        return statement

    def _after_calls(self, *slots: ir.Expression) -> list[ir.Expression]:
        """Works out these slots, in order, as far as their last call of a custom block. Gives what is left to do."""
        last = max((at for at, slot in enumerate(slots) if ir.makes_call(slot)), default=-1)
        left, held_before = list(slots), len(self._held)
        for at, slot in enumerate(slots[: last + 1]):
            if isinstance(slot, ir.Result):
                self._call(slot.call)
                left[at] = slot.call.procedure.result
            elif isinstance(slot, ir.Apply):
                left[at] = self._applied_after_calls(slot)
            if at < last and isinstance(slot, ir.Result | ir.Apply | ir.Variable):
                value, left[at] = self.value(left[at]), (known := ir.Parameter("", slot.type))
                self.check()
                self.parameters[known] = value
                later = (part.call for part in ir.parts_of(*slots[at + 1 :]) if isinstance(part, ir.Result))
                if loops.makes_calls([*later], self._inlined):
                    self._held = [*self._held, f"ptr {value.object}"]
                    self.code.library(variables.hold_value, self._held[-1])
        for text in self._held[held_before:]:
            self.code.library(variables.release_value, text)
        self._held = self._held[:held_before]
        return left

    def _applied_after_calls(self, application: ir.Apply) -> ir.Apply:
        return replace(application, arguments=self._after_calls(*application.arguments))

    def _return(self, statement: ir.Return) -> None:
        if statement.value:
            value = self.value(statement.value)
            self.check()
            self.storage.write(statement.result, value)
        if self._end_of_inlined:
            self.code.finish(f"br label %{self._end_of_inlined}")
        else:
            self.storage.spill()
            self.code.finish(f"ret i32 {RETURNED if self.unit.procedure.part_of else FINISHED}")

    def _assign(self, statement: ir.Assign) -> None:
        if pieces := (at_start := ir.prepended(statement)) or ir.appended(statement):
            texts = [self.text(piece, may_be_kept=False) for piece in pieces]
            self.check()
            for text in reversed(texts) if at_start else texts:
                self.code.library(
                    variables.extend,
                    f"ptr {self.storage.cell(statement.variable)}",
                    f"ptr {text}",
                    f"i1 {int(bool(at_start))}",
                )
            self.may_have_failed = True
            self.check()
        elif statement.variable in self.storage.counters:
            self._assign_counter(statement.variable, statement.value)
        else:
            value = self.value(statement.value)
            self.check()
            if self._may_be_numeric_text(statement.value):
                value = Pair(*self.code.library(numbers.parsed, value))
            self.storage.write(statement.variable, value)

    def _may_be_numeric_text(self, source: ir.Expression) -> bool:
        """Projects cut numbers out of text, keep them in a list, and then work with them in variables."""
        match source:
            case ir.Apply(ir.Behaviour(data.item_of), [_, ir.List() as items]):
                return self.code.memory.holds_numeric_text(items)
        return False

    def _assign_counter(self, variable: ir.Variable, source: ir.Expression) -> None:
        def quickly() -> list[str]:
            narrow = [code.get(f"trunc i64 {side} to i32") for side in sides]
            rest = code.get(f"urem i32 {', '.join(narrow)}")
            return [code.get(f"uitofp i32 {rest} to double"), code.get(f"zext i32 {rest} to i64")]

        def slowly() -> list[str]:
            number = self.value(source).number
            return [number, storage.as_whole(number)]

        code, storage = self.code, self.storage
        if operands := loops.remainder_of(source, storage.counters):
            sides = [storage.sum_of([operand], 0) for operand in operands]
            from_zero = [code.get(f"sub i64 {side}, 1") for side in sides]
            both_fit = code.get(f"icmp ult i64 {code.get('or i64 ' + ', '.join(from_zero))}, {1 << 31}")
            number, whole = code.choose(["double", "i64"], both_fit, quickly, slowly)
            storage.write(variable, Pair(number), whole)
        else:
            value, terms = self.value(source), loops.terms_of(source, storage.counters)
            self.check()
            storage.write(variable, value, storage.sum_of(*terms) if terms and len(terms[0]) <= 1 else None)

    def _go_on_if(self, condition: ir.Expression, otherwise: str) -> None:
        yes, no = self.code.label(), self.code.label()
        self.decide(self._after_calls(condition)[0], yes, no)
        may_have_failed = self.may_have_failed
        self.code.begin(no)
        self.check()
        self.code.jump(otherwise)
        self.code.begin(yes)
        self.may_have_failed = may_have_failed
        self.check()

    def _branch(self, branch: ir.If) -> None:
        otherwise, end = self.code.label(), self.code.label()
        self._go_on_if(branch.condition, otherwise)
        for arm, following in (branch.then, otherwise), (branch.otherwise, end):
            with ExitStack() as scopes:
                if not (self._loops or self._in_registers) and self.project.units.size_of(arm) > LARGEST_ARM_LOADED:
                    scopes.enter_context(self.storage.scope())
                if not self.code.is_optimised and (flag := self.project.units.flag_of(branch, arm)):
                    self.code.do(f"store i64 1, ptr {pointer(start_of(flag))}")
                self.body(arm)
            self.code.jump(end)
            self.code.begin(following)

    def _act(self, action: ir.Apply) -> None:
        function = action.behaviour.function
        if action.behaviour.waits:
            wait = self.project.linker.runtime.no_refresh.wait
            self._pause(lambda *arguments: wait(function(*arguments)), self.arguments(action))
        elif function is data.replace_item and self.code.is_optimised:
            self._replace_item(*action.arguments)
        else:
            self.apply(action)
        self.check()

    def _replace_item(self, index: ir.Expression, items: ir.Expression, item: ir.Expression) -> None:
        def quickly() -> list[str]:
            if isinstance(item, ir.Constant) and value.object != "null":
                return code.library(objects.store_object, f"ptr {place()}", f"ptr {value.object}")
            return code.library(objects.store, f"ptr {place()}", value)

        def slowly() -> list[str]:
            return code.library(
                data.replace_item, "ptr %sprite", position.redone(), f"ptr {self.value(items).object}", value
            )

        code, position, value = self.code, self.speculate(index), self.value(item)
        self.check()
        inside, place = self.find(index, position, items)
        code.choose([], inside, quickly, slowly)

    def _wait_until(self, condition: ir.Expression) -> None:
        again, done = self.code.label(), self.code.label()
        self.code.jump(again)
        self.code.begin(again)
        self._go_on_if(ir.apply(operators.opposite, condition), done)
        self._pause(self.project.linker.runtime.no_refresh.pause, [])
        self.code.jump(again)
        self.code.begin(done)

    def _call(self, call: ir.Call) -> None:
        code, callee, values = (
            self.code,
            call.procedure,
            [self.value(each) for each in self._after_calls(*call.arguments)],
        )
        self.check()
        inlined = self._inlined.get(callee)
        # If the callee pauses, text that only a register points to would be freed.
        may_pause = inlined is None or loops.makes_calls(inlined, self._inlined)
        held = [
            f"ptr {value.object}"
            for argument, value in zip(call.arguments, values, strict=True)
            if may_pause and value.object != "null" and not isinstance(argument, ir.Constant | ir.Parameter)
        ]
        for text in held:
            code.library(variables.hold_value, text)
        outer, self._held = self._held, self._held + held
        if inlined is None:
            self._take(self._call_unit(self.project.units.of(callee), values), callee)
        else:
            self._inline(callee, values)
        self._held = outer
        for text in held:
            code.library(variables.release_value, text)

    def _call_unit(self, callee: Unit, values: Sequence[Pair]) -> str:
        self.callees.append(callee)
        is_direct = callee is self.unit and self.code.is_optimised
        target = f"@{self.symbol}" if is_direct else self.code.load("ptr", callee.slot_address)
        return self.code.get(f"call i32 {target}({CONTEXT}{operands(callee.procedure, values)})")

    def _take(self, outcome: str, callee: ir.Procedure) -> None:
        def end() -> None:
            if callee.part_of and self._end_of_inlined:
                code.go_on_if(code.get(f"icmp eq i32 {outcome}, {FAILED}"), self._end_of_inlined, "")
            # Shifted, `RETURNED` becomes `FINISHED`.
            self._leave(outcome if self.unit.procedure.part_of else code.get(f"lshr i32 {outcome}, 1"))

        code = self.code
        code.unless(code.get(f"icmp eq i32 {outcome}, {FINISHED}"), end)

    def _inline(self, callee: ir.Procedure, values: list[Pair]) -> None:
        outer, end = (self.parameters, self._end_of_inlined), self.code.label()
        self.parameters, self._end_of_inlined = dict(zip(callee.parameters, values, strict=True)), end
        self.body(self._inlined[callee])
        self.code.jump(end)
        self.code.begin(end)
        self.parameters, self._end_of_inlined = outer

    def _loop(self, loop: ir.Loop) -> None:
        code = self.code
        count, rounds = code.local("i64"), "0"
        if isinstance(loop, ir.Repeat):
            rounds = code.whole(self.number(ir.apply(operators.rounded, loop.times)))
            self.check()
        elif isinstance(loop, ir.ForEach):
            rounds = code.whole(self.number(loop.done))
        code.do(f"store i64 {rounds}, ptr {count}")
        again, done = code.label(), code.label()
        # The body of an outermost loop is a unit of its own, so that optimised code can take over a long one halfway.
        is_cut = not (code.is_optimised or self._loops or self.unit.round_of)
        self._loops += 1
        with self._registers_for(loop):
            code.jump(again)
            code.begin(again)
            self._start_round(loop, count, done)
            if is_cut and loop.body:
                round_ = self.project.units.round_of(loop, self.unit)
                self._take(self._call_unit(round_, [*parameters_of(round_.procedure).values()]), round_.procedure)
                self._burn(loop.body, round_)
            else:
                self.body(loop.body)
                self._burn(loop.body)
            code.jump(again)
            code.begin(done)
        self._loops -= 1

    @contextmanager
    def _registers_for(self, loop: ir.Loop) -> Iterator[None]:
        """Moves a loop's variables into registers, if it calls nothing and no outer loop has done so."""
        code = self.code
        plan = loops.plan_for(loop, self._inlined) if code.is_optimised and not self._in_registers else None
        if plan is None:
            yield
            return
        self._in_registers = True
        if plan.is_quick:
            self._allowance = code.local("i64")
            code.do(f"store i64 {ALLOWANCE}, ptr {self._allowance}")
        with self.storage.in_registers(plan):
            yield
        if self._allowance:
            self._lasts(
                code.field("%state", "State.fuel"),
                code.get(f"sub i64 {ALLOWANCE}, {code.load('i64', self._allowance)}"),
            )
        self._in_registers, self._allowance = False, None

    def _start_round(self, loop: ir.Loop, count: str, done: str) -> None:
        code = self.code
        if isinstance(loop, ir.While):
            self._go_on_if(loop.condition, done)
            return
        so_far = code.load("i64", count)
        if isinstance(loop, ir.ForEach):
            limit = self.number(self._after_calls(loop.limit)[0])
            self.check()
            code.go_on_if(code.get(f"fcmp olt double {code.get(f'sitofp i64 {so_far} to double')}, {limit}"), done, "")
            reached = code.get(f"add i64 {so_far}, 1")
            self.storage.write(loop.variable, Pair(code.get(f"sitofp i64 {reached} to double")), reached)
        else:
            code.go_on_if(code.get(f"icmp sgt i64 {so_far}, 0"), done, "")
            reached = code.get(f"sub i64 {so_far}, 1")
        code.do(f"store i64 {reached}, ptr {count}")
