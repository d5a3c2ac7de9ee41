"""Compiles a procedure, without screen refresh, to one function in LLVM's assembly language."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING, Any

from blockvm.arithmetic import round_half_up
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.assembly import NAN, Function, Pair
from blockvm.interpreter.native.expressions import Expressions
from blockvm.interpreter.values import to_number

if TYPE_CHECKING:
    from blockvm.interpreter.native.backend import Backend

# How a function ends. Only a part of a procedure says that it returned.
FAILED, FINISHED, RETURNED = 0, 1, 2
MOST_UNROLLED = 300
"""A loop of a few rounds is written out in full, if that takes no more blocks than this."""
LIST_ROUTINES = (data.add_to, data.delete_of, data.delete_all_of, data.insert_at)


def parameters_of(procedure: ir.Procedure) -> dict[ir.Parameter, Pair]:
    return {
        parameter: Pair(f"%number{index}", "null" if parameter.type in Type.FLOAT else f"%object{index}")
        for index, parameter in enumerate(procedure.parameters)
    }


def operands(procedure: ir.Procedure, values: list[Pair]) -> str:
    """A parameter that is always a number is passed as just a double."""
    pairs = zip(procedure.parameters, values, strict=True)
    return "".join(
        f", double {value.number}" if parameter.type in Type.FLOAT else f", {value}" for parameter, value in pairs
    )


class Statements(Expressions):
    def __init__(self, backend: Backend, procedure: ir.Procedure) -> None:
        parameters = parameters_of(procedure)
        listed = operands(procedure, list(parameters.values()))
        header = f"i32 @{backend.name_of(procedure)}(ptr noalias nocapture %cells, ptr %sprite{listed}) nounwind"
        super().__init__(backend, Function(header + " alwaysinline" * backend.is_small(procedure)))
        self.procedure = procedure
        self.parameters = parameters
        self.recursive = backend.calls.is_recursive(procedure.whole)
        self.names = backend.memory.names
        self.failed = "failed"
        """The label to go to when the script must stop."""

    def write(self) -> str:
        self.mark_site()
        if self.recursive and not self.procedure.part_of:
            self.guard_stack()
        if self.backend.sites is not None:
            self.burn(self.procedure.body)
        self.body(self.procedure.body)
        self.code.do(f"ret i32 {FINISHED}")
        self.code.begin("failed")
        self.code.do(f"ret i32 {FAILED}")
        return self.code.text()

    def mark_site(self) -> None:
        if self.backend.sites is not None:
            self.code.do(f"store volatile i64 {self.backend.site_number(self.procedure)}, ptr {self.names['site']}")

    def guard_stack(self) -> None:
        def go_on_in_python() -> None:
            self.pause(self.backend.in_python(self.procedure), [Pair(NAN, "%sprite"), *self.parameters.values()])
            self.code.finish(f"ret i32 {FINISHED}")

        code = self.code
        height = code.get(f"ptrtoint ptr {code.get('call ptr @llvm.stacksave.p0()')} to i64")
        floor = code.get(f"load i64, ptr {self.names['stack_floor']}")
        code.branch(code.get(f"icmp ugt i64 {height}, {floor}"), lambda: None, go_on_in_python, likely=True)

    def burn(self, body: list[ir.Statement]) -> None:
        fuel = self.registers.fuel
        left = self.code.get(f"sub i64 {self.code.get(f'load i64, ptr {fuel}')}, {ir.cost_of(body)}")
        self.code.do(f"store i64 {left}, ptr {fuel}")
        enough = self.code.get(f"icmp sge i64 {left}, 0")
        self.code.branch(enough, lambda: None, lambda: self.give_way("call i1 @refuel(ptr %cells)"), likely=True)

    def pause(self, function: Callable[..., Any], values: list[Pair]) -> None:
        laid_out = self.code.arguments_for_python(values)
        self.give_way(f"call i1 @call_and_pause(ptr %cells, ptr {self.memory.address(function)}, {laid_out})")

    def give_way(self, call: str) -> None:
        """Makes a call during which other scripts may run."""
        self.registers.spill()
        self.code.go_on_if(self.code.get(call), "failed")
        self.registers.fill()
        self.mark_site()

    def check(self) -> None:
        """Stops before acting on what a failed call gave."""
        if self.may_have_failed:
            self.may_have_failed = False
            failed = self.code.get(f"load i1, ptr {self.names['failed']}")
            self.code.go_on_if(self.code.get(f"xor i1 {failed}, true"), self.failed)

    def go_on_if(self, condition: ir.Expression, otherwise: str) -> None:
        yes, no = self.code.label(), self.code.label()
        self.conditions.decide(condition, yes, no)
        risky = self.may_have_failed
        self.code.begin(no)
        self.check()
        self.code.jump(otherwise)
        self.code.begin(yes)
        self.may_have_failed = risky
        self.check()

    def body(self, statements: list[ir.Statement]) -> None:
        if self.recursive and any(isinstance(statement, ir.Call) for statement in statements):
            self.burn(statements)
        for statement in statements:
            match statement:
                case ir.Assign():
                    self.assign(statement.variable, self.value(statement.value))
                case ir.Do():
                    self.act(statement.action)
                case ir.If():
                    self.branch(statement)
                case ir.Repeat() if (rounds := _few_rounds(statement)) is not None:
                    with self.in_registers(statement):
                        self.body(statement.body * rounds)
                case ir.Loop():
                    self.loop(statement)
                case ir.WaitUntil():
                    self.wait_until(statement.condition)
                case ir.Call():
                    self.call(statement)
                case ir.Return():
                    self.registers.spill()
                    self.code.finish(f"ret i32 {RETURNED if self.procedure.part_of else FINISHED}")

    def assign(self, variable: ir.Variable, value: Pair) -> None:
        self.check()
        self.registers.write(variable, value)

    def branch(self, branch: ir.If) -> None:
        otherwise, end = self.code.label(), self.code.label()
        self.go_on_if(branch.condition, otherwise)
        self.body(branch.then)
        self.code.jump(end)
        self.code.begin(otherwise)
        self.body(branch.otherwise)
        self.code.jump(end)
        self.code.begin(end)

    def act(self, action: ir.Apply) -> None:
        function = action.behaviour.function
        if action.behaviour.waits:
            self.pause(self.backend.waiting(function), self.arguments(action))
        elif function is data.replace_item:
            self.replace_item(*action.arguments)
        elif function in LIST_ROUTINES:
            *values, items = [self.value(argument) for argument in action.arguments]
            listed = ["ptr %sprite"] * action.behaviour.takes_sprite + [*map(str, values), f"ptr {items.object}"]
            self.check()
            self.code.do(f"call void @{function.__name__}({', '.join(listed)})")
        else:
            self.report(action)
        self.check()

    def replace_item(self, index: ir.Expression, target: ir.Expression, item: ir.Expression) -> None:
        def quickly() -> None:
            if isinstance(item, ir.Constant) and value.object != "null":
                self.code.do(f"call void @store_object(ptr {place()}, ptr {value.object})")
            else:
                self.code.do(f"call void @store(ptr {place()}, {value})")

        def slowly() -> None:
            self.code.do(f"call void @unusual_replace(ptr %sprite, ptr {items}, {position.redone()}, {value})")

        position, value, items = self.draft(index), self.value(item), self.value(target).object
        self.check()
        inside, place = self.find(position, items)
        self.code.branch(inside, quickly, slowly, likely=True)

    def wait_until(self, condition: ir.Expression) -> None:
        again, done = self.code.label(), self.code.label()
        self.code.jump(again)
        self.code.begin(again)
        self.go_on_if(ir.apply(operators.opposite, condition), done)
        self.pause(self.backend.linker.runtime.no_refresh.pause, [])
        self.code.jump(again)
        self.code.begin(done)

    def call(self, call: ir.Call) -> None:
        values = [self.value(argument) for argument in call.arguments]
        self.check()
        # The callee may pause, and then text that only a register points to would be freed.
        may_pause = self.backend.sites is not None or not self.backend.calls.is_brief(call.procedure)
        held = [
            value.object
            for argument, value in zip(call.arguments, values, strict=True)
            if may_pause and value.object != "null" and not isinstance(argument, ir.Constant | ir.Parameter)
        ]
        for text in held:
            self.code.do(f"call void @hold_value(ptr {text})")
        name = self.backend.name_of(call.procedure)
        outcome = self.code.get(f"call i32 @{name}(ptr %cells, ptr %sprite{operands(call.procedure, values)})")
        for text in held:
            self.code.do(f"call void @release_value(ptr {text})")
        self.code.go_on_if(self.code.get(f"icmp ne i32 {outcome}, {FAILED}"), "failed")
        self.mark_site()

    def loop(self, loop: ir.Loop) -> None:
        code = self.code
        count = code.local("i64")
        if isinstance(loop, ir.Repeat):
            rounds = self.number(ir.apply(operators.rounded, loop.times))
            self.check()
            code.do(f"store i64 {code.whole(rounds)}, ptr {count}")
        else:
            code.do(f"store i64 0, ptr {count}")
        again, done = code.label(), code.label()
        with self.in_registers(loop):
            code.jump(again)
            code.begin(again)
            self.start_round(loop, count, done)
            self.body(loop.body)
            self.burn(loop.body)
            code.jump(again)
            code.begin(done)

    @contextmanager
    def in_registers(self, loop: ir.Loop) -> Iterator[None]:
        if not self.registers.take(loop):
            yield
            return
        outer_failure, self.failed, done = self.failed, self.code.label(), self.code.label()
        yield
        self.code.jump(done)
        self.code.begin(self.failed)
        self.registers.spill()
        self.code.jump(outer_failure)
        self.code.begin(done)
        self.registers.give_back()
        self.failed = outer_failure

    def start_round(self, loop: ir.Loop, count: str, done: str) -> None:
        code = self.code
        if isinstance(loop, ir.While):
            self.go_on_if(loop.condition, done)
            return
        so_far = code.get(f"load i64, ptr {count}")
        if isinstance(loop, ir.ForEach):
            limit = self.number(loop.limit)
            code.go_on_if(
                code.get(f"fcmp olt double {code.get(f'sitofp i64 {so_far} to double')}, {limit}"), done, likely=False
            )
            reached = code.get(f"add i64 {so_far}, 1")
            self.assign(loop.variable, Pair(code.get(f"sitofp i64 {reached} to double")))
        else:
            code.go_on_if(code.get(f"icmp sgt i64 {so_far}, 0"), done, likely=False)
            reached = code.get(f"sub i64 {so_far}, 1")
        code.do(f"store i64 {reached}, ptr {count}")


def _few_rounds(loop: ir.Repeat) -> int | None:
    size = _unrolled_size([loop])
    return None if size > MOST_UNROLLED else int(_rounds(loop))


def _rounds(loop: ir.Loop) -> float:
    if isinstance(loop, ir.Repeat) and isinstance(loop.times, ir.Constant):
        return max(round_half_up(to_number(loop.times.value)), 0.0)
    return inf


def _unrolled_size(body: list[ir.Statement]) -> float:
    size = 1.0
    for statement in body:
        size += ir.own_size(statement)
        if isinstance(statement, ir.If):
            size += _unrolled_size(statement.then + statement.otherwise)
        elif isinstance(statement, ir.Loop):
            size += max(_rounds(statement), 1) * _unrolled_size(statement.body)
        elif isinstance(statement, ir.Call):
            return inf
    return size
