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
from blockvm.interpreter.native.library.layout import MAX_CONSTANTS
from blockvm.interpreter.native.memory import start_of
from blockvm.interpreter.native.scripts import loops
from blockvm.interpreter.native.scripts.expressions import Expressions
from blockvm.interpreter.native.scripts.inlining import choose_inlined
from blockvm.interpreter.native.scripts.units import Unit, Units
from blockvm.interpreter.native.scripts.writer import Pair, Writer
from blockvm.interpreter.runtime.thread import STOPPED

# What a unit's function returns. `RETURNED` means that a part of a procedure has ended the whole procedure.
FAILED, FINISHED, RETURNED = 0, 1, 2
CONTEXT = "ptr %state, ptr nocapture %cells, ptr %sprite"
STATE = f"ptr dereferenceable({8 * MAX_CONSTANTS}) align 8 %state"
"""`dereferenceable` lets LLVM hoist the loads of constants out of loops."""
MAX_EAGER_ARM_SIZE = 80
"""An arm of an `if` with more blocks has its own table of variables, loaded when the arm is first taken."""
FUEL_CHUNK = 2000
"""How much fuel a loop in registers takes from the state at a time."""


class Context(Protocol):
    """What compiling a unit needs of the `Backend`."""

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
    def __init__(self, code: Writer, project: Context, unit: Unit, symbol: str) -> None:
        super().__init__(code, parameters_of(unit.procedure))
        self.project, self.unit, self.symbol = project, unit, symbol
        self.callees: list[Unit] = []
        self._inlined: dict[ir.Procedure, list[ir.Statement]] = {}
        self._owned_texts: list[str] = []
        """The strings to which this function holds references just now. Each way out must release them."""
        self._end_of_inlined: str | None = None
        self._loops = 0
        self._in_registers = False
        self._local_fuel: str | None = None

    def write(self) -> None:
        unit, body = self.unit, self.project.units.body_of(self.unit)
        if self.code.is_optimised:
            body = self.project.units.hot_body_of(unit)
            self._inlined = (
                {} if self.project.is_profiled else choose_inlined(body, self.project.units, self.project.linker.calls)
            )
        if loops.makes_calls(body, self._inlined):
            self._guard_stack()
        with self.storage.scope():
            if (not self.code.is_optimised or self.project.is_profiled) and not unit.loop_owner:
                self._burn(body)
            self.body(body)
        self.code.terminate(f"ret i32 {FINISHED}")
        self._finish_function()

    def write_stub(self) -> None:
        """Writes a function that calls the unit's Python version."""
        self._fall_back_to_python(is_out_of_stack=False)
        self._finish_function()

    def _finish_function(self) -> None:
        code, procedure = self.code, self.unit.procedure
        code.emit("unreachable")
        listed = operands(procedure, [*parameters_of(procedure).values()])
        code.batch.functions.append(
            code.text(f"i32 @{self.symbol}({STATE}, ptr noalias nocapture %cells, ptr %sprite{listed}) nounwind")
        )
        for symbol, parameters, expression in self.outlined:
            pairs = {parameter: Pair(f"%number{at}", f"%object{at}") for at, parameter in enumerate(parameters)}
            part = Expressions(Writer(code.batch, code.memory), pairs)
            part.outlined = self.outlined
            with part.storage.scope():
                number, thing = part.value(expression)
            half = part.code.assign(f"insertvalue {{double, ptr}} poison, double {number}, 0")
            part.code.emit(
                f"ret {{double, ptr}} {part.code.assign(f'insertvalue {{double, ptr}} {half}, ptr {thing}, 1')}"
            )
            header = f"private {{double, ptr}} {symbol}({', '.join([CONTEXT, *map(str, pairs.values())])}) nounwind"
            code.batch.functions.append(part.code.text(header))

    def _guard_stack(self) -> None:
        """Runs the unit in Python if the machine's stack is nearly used up."""
        code = self.code
        height = code.assign(f"ptrtoint ptr {code.assign('call ptr @llvm.stacksave.p0()')} to i64")
        floor = code.load("i64", code.field("%state", "State.stack_floor"))
        code.unless(
            code.assign(f"icmp ugt i64 {height}, {floor}"), lambda: self._fall_back_to_python(is_out_of_stack=True)
        )

    def _fall_back_to_python(self, is_out_of_stack: bool) -> None:
        code, values = self.code, [Pair(NAN, "%sprite"), *self.parameters.values()]
        result = self._pause(self.project.in_python(self.unit, is_out_of_stack), values)
        returned = code.assign(f"icmp eq ptr {result.object}, {code.memory.address(STOPPED)}")
        code.terminate(f"ret i32 {code.assign(f'select i1 {returned}, i32 {RETURNED}, i32 {FINISHED}')}")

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
        for text in self._owned_texts:
            self.code.library(variables.decref_value, text)
        self.code.terminate(f"ret i32 {outcome}")

    def _burn(self, body: list[ir.Statement], site: Unit | None = None) -> None:
        """Charges fuel for a body, with a checkpoint if the fuel runs out."""

        def refuel() -> None:
            self.storage.spill()
            self._resume_if(
                code.library(variables.refuel, "ptr %cells", f"ptr {code.memory.address(site or self.unit)}")[0]
            )

        def take_more() -> None:
            code.emit(f"store i64 {FUEL_CHUNK}, ptr {self._local_fuel}")
            code.unless(self._consume(code.field("%state", "State.fuel"), FUEL_CHUNK), refuel)

        code, cost = self.code, ir.cost_of(body)
        if self._local_fuel:
            code.unless(self._consume(self._local_fuel, cost), take_more)
        else:
            code.unless(self._consume(code.field("%state", "State.fuel"), cost), refuel)

    def _consume(self, fuel: str, cost: object) -> str:
        """Takes a cost from the fuel at that address. The result says whether any is left."""
        left = self.code.assign(f"sub i64 {self.code.load('i64', fuel)}, {cost}")
        self.code.emit(f"store i64 {left}, ptr {fuel}")
        return self.code.assign(f"icmp sge i64 {left}, 0")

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
                    self.code.is_optimised and (iterations := loops.iterations_to_unroll(statement)) is not None
                ):
                    with self._registers_for(statement):
                        self.body(statement.body * iterations)
                case ir.Loop():
                    self._loop(statement)
                case ir.WaitUntil():
                    self._wait_until(statement.condition)
                case ir.Call():
                    self._call(statement)
                case ir.Return():
                    self._return(statement)

    def _after_its_calls(self, statement: ir.Statement) -> ir.Statement:
        """Emits a statement's calls of custom blocks, and returns what is left of it.

        A loop's condition is done elsewhere.
        """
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
        """Evaluates slots in order, as far as their last call of a custom block.

        Returns the expressions that remain.
        """
        last = max((at for at, slot in enumerate(slots) if ir.makes_call(slot)), default=-1)
        left, owned_before = list(slots), len(self._owned_texts)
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
                    self._owned_texts = [*self._owned_texts, f"ptr {value.object}"]
                    self.code.library(variables.incref_value, self._owned_texts[-1])
        for text in self._owned_texts[owned_before:]:
            self.code.library(variables.decref_value, text)
        self._owned_texts = self._owned_texts[:owned_before]
        return left

    def _applied_after_calls(self, application: ir.Apply) -> ir.Apply:
        return replace(application, arguments=self._after_calls(*application.arguments))

    def _return(self, statement: ir.Return) -> None:
        if statement.value:
            value = self.value(statement.value)
            self.check()
            self.storage.write(statement.result, value)
        if self._end_of_inlined:
            self.code.terminate(f"br label %{self._end_of_inlined}")
        else:
            self.storage.spill()
            self.code.terminate(f"ret i32 {RETURNED if self.unit.procedure.part_of else FINISHED}")

    def _assign(self, statement: ir.Assign) -> None:
        if pieces := (at_start := ir.prepended(statement)) or ir.appended(statement):
            texts = [self.text(piece, may_escape=False) for piece in pieces]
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
        """Projects often split text into a list of numbers.

        Parsing an item as it is assigned saves doing so at each use.
        """
        match source:
            case ir.Apply(ir.Behaviour(data.item_of), [_, ir.List() as items]):
                return self.code.memory.holds_numeric_text(items)
        return False

    def _assign_counter(self, variable: ir.Variable, source: ir.Expression) -> None:
        def fast_path() -> list[str]:
            narrow = [code.assign(f"trunc i64 {side} to i32") for side in sides]
            rest = code.assign(f"urem i32 {', '.join(narrow)}")
            return [code.assign(f"uitofp i32 {rest} to double"), code.assign(f"zext i32 {rest} to i64")]

        def slow_path() -> list[str]:
            number = self.value(source).number
            return [number, storage.as_whole(number)]

        code, storage = self.code, self.storage
        if operands := loops.remainder_of(source, storage.counters):
            sides = [storage.sum_of([operand], 0) for operand in operands]
            from_zero = [code.assign(f"sub i64 {side}, 1") for side in sides]
            both_fit = code.assign(f"icmp ult i64 {code.assign('or i64 ' + ', '.join(from_zero))}, {1 << 31}")
            number, whole = code.choose(["double", "i64"], both_fit, fast_path, slow_path)
            storage.write(variable, Pair(number), whole)
        else:
            value, terms = self.value(source), loops.terms_of(source, storage.counters)
            self.check()
            storage.write(variable, value, storage.sum_of(*terms) if terms and len(terms[0]) <= 1 else None)

    def _guard(self, condition: ir.Expression, otherwise: str) -> None:
        yes, no = self.code.label(), self.code.label()
        self.branch_on(self._after_calls(condition)[0], yes, no)
        may_have_failed = self.may_have_failed
        self.code.begin(no)
        self.check()
        self.code.jump(otherwise)
        self.code.begin(yes)
        self.may_have_failed = may_have_failed
        self.check()

    def _branch(self, branch: ir.If) -> None:
        otherwise, end = self.code.label(), self.code.label()
        self._guard(branch.condition, otherwise)
        for arm, following in (branch.then, otherwise), (branch.otherwise, end):
            with ExitStack() as scopes:
                if not (self._loops or self._in_registers) and self.project.units.size_of(arm) > MAX_EAGER_ARM_SIZE:
                    scopes.enter_context(self.storage.scope())
                if not self.code.is_optimised and (flag := self.project.units.flag_of(branch, arm)):
                    self.code.emit(f"store i64 1, ptr {pointer(start_of(flag))}")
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
        def fast_path() -> list[str]:
            if isinstance(item, ir.Constant) and value.object != "null":
                return code.library(objects.store_object, f"ptr {place()}", f"ptr {value.object}")
            return code.library(objects.store, f"ptr {place()}", value)

        def slow_path() -> list[str]:
            return code.library(
                data.replace_item, "ptr %sprite", position.redone(), f"ptr {self.value(items).object}", value
            )

        code, position, value = self.code, self.speculate(index), self.value(item)
        self.check()
        inside, place = self.check_bounds(index, position, items)
        code.choose([], inside, fast_path, slow_path)

    def _wait_until(self, condition: ir.Expression) -> None:
        again, done = self.code.label(), self.code.label()
        self.code.jump(again)
        self.code.begin(again)
        self._guard(ir.apply(operators.opposite, condition), done)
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
            code.library(variables.incref_value, text)
        outer, self._owned_texts = self._owned_texts, self._owned_texts + held
        if inlined is None:
            self._check_outcome(self._call_unit(self.project.units.of(callee), values), callee)
        else:
            self._inline(callee, values)
        self._owned_texts = outer
        for text in held:
            code.library(variables.decref_value, text)

    def _call_unit(self, callee: Unit, values: Sequence[Pair]) -> str:
        self.callees.append(callee)
        is_direct = callee is self.unit and self.code.is_optimised
        target = f"@{self.symbol}" if is_direct else self.code.load("ptr", callee.slot_address)
        return self.code.assign(f"call i32 {target}({CONTEXT}{operands(callee.procedure, values)})")

    def _check_outcome(self, outcome: str, callee: ir.Procedure) -> None:
        """Acts on the outcome of a call: leaves this function if the callee failed, or returned from the whole
        procedure.
        """

        def end() -> None:
            if callee.part_of and self._end_of_inlined:
                code.guard(code.assign(f"icmp eq i32 {outcome}, {FAILED}"), self._end_of_inlined, "")
            # Shifted, `RETURNED` becomes `FINISHED`.
            self._leave(outcome if self.unit.procedure.part_of else code.assign(f"lshr i32 {outcome}, 1"))

        code = self.code
        code.unless(code.assign(f"icmp eq i32 {outcome}, {FINISHED}"), end)

    def _inline(self, callee: ir.Procedure, values: list[Pair]) -> None:
        outer, end = (self.parameters, self._end_of_inlined), self.code.label()
        self.parameters, self._end_of_inlined = dict(zip(callee.parameters, values, strict=True)), end
        self.body(self._inlined[callee])
        self.code.jump(end)
        self.code.begin(end)
        self.parameters, self._end_of_inlined = outer

    def _loop(self, loop: ir.Loop) -> None:
        code = self.code
        count, iterations = code.alloca("i64"), "0"
        if isinstance(loop, ir.Repeat):
            iterations = code.to_i64(self.number(ir.apply(operators.rounded, loop.times)))
            self.check()
        elif isinstance(loop, ir.ForEach):
            iterations = code.to_i64(self.number(loop.done))
        code.emit(f"store i64 {iterations}, ptr {count}")
        again, done = code.label(), code.label()
        # The body of an outermost loop is a unit of its own, so that optimised code can take over a running loop.
        is_outlined = not (code.is_optimised or self._loops or self.unit.loop_owner)
        self._loops += 1
        with self._registers_for(loop):
            code.jump(again)
            code.begin(again)
            self._start_iteration(loop, count, done)
            if is_outlined and loop.body:
                body_unit = self.project.units.loop_body_unit(loop, self.unit)
                self._check_outcome(
                    self._call_unit(body_unit, [*parameters_of(body_unit.procedure).values()]), body_unit.procedure
                )
                self._burn(loop.body, body_unit)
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
        if plan.is_constant_time:
            self._local_fuel = code.alloca("i64")
            code.emit(f"store i64 {FUEL_CHUNK}, ptr {self._local_fuel}")
        with self.storage.in_registers(plan):
            yield
        if self._local_fuel:
            self._consume(
                code.field("%state", "State.fuel"),
                code.assign(f"sub i64 {FUEL_CHUNK}, {code.load('i64', self._local_fuel)}"),
            )
        self._in_registers, self._local_fuel = False, None

    def _start_iteration(self, loop: ir.Loop, count: str, done: str) -> None:
        code = self.code
        if isinstance(loop, ir.While):
            self._guard(loop.condition, done)
            return
        so_far = code.load("i64", count)
        if isinstance(loop, ir.ForEach):
            limit = self.number(self._after_calls(loop.limit)[0])
            self.check()
            code.guard(
                code.assign(f"fcmp olt double {code.assign(f'sitofp i64 {so_far} to double')}, {limit}"), done, ""
            )
            reached = code.assign(f"add i64 {so_far}, 1")
            self.storage.write(loop.variable, Pair(code.assign(f"sitofp i64 {reached} to double")), reached)
        else:
            code.guard(code.assign(f"icmp sgt i64 {so_far}, 0"), done, "")
            reached = code.assign(f"sub i64 {so_far}, 1")
        code.emit(f"store i64 {reached}, ptr {count}")
