"""Compiles a procedure, without screen refresh, to one function in LLVM's assembly language."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from blockvm.blocks import data, operators
from blockvm.compiler import ir
from blockvm.compiler.ir import Type
from blockvm.native.assembly import NAN, Function, Pair
from blockvm.native.expressions import ARITHMETIC, COMPARISONS, Expressions

if TYPE_CHECKING:
    from blockvm.native.backend import Backend

# How a function ends. Only a part of a procedure says that it returned.
FAILED, FINISHED, RETURNED = 0, 1, 2
MOST_REGISTERS = 24
LIST_ROUTINES = (data.add_to, data.delete_of, data.delete_all_of, data.insert_at)
QUICK: set[object] = {*ARITHMETIC, *COMPARISONS, data.item_of, data.replace_item, data.add_to, data.length_of_list}
QUICK |= {operators.letter_of, operators.length_of}
"""These, and inlined blocks, never burn extra fuel."""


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
        super().__init__(backend, Function(header))
        self.procedure = procedure
        self.parameters = parameters
        self.names = backend.memory.names
        self.fuel = str(self.names["fuel"])
        """Where the fuel is kept: in a local, during a tight loop."""

    def write(self) -> str:
        self.mark_site()
        if self.backend.calls.is_recursive(self.procedure):
            self.guard_stack()
        if not self.backend.calls.is_brief(self.procedure) and self.backend.calls.callees(self.procedure):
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
        def refuel() -> None:
            self.code.go_on_if(self.code.get("call i1 @refuel(ptr %cells)"), "failed")
            self.fill_registers()
            self.mark_site()

        left = self.code.get(f"sub i64 {self.code.get(f'load i64, ptr {self.fuel}')}, {ir.cost_of(body)}")
        self.code.do(f"store i64 {left}, ptr {self.fuel}")
        self.code.branch(self.code.get(f"icmp sge i64 {left}, 0"), lambda: None, refuel, likely=True)

    def pause(self, function: Callable[..., Any], values: list[Pair]) -> None:
        """Calls Python where other scripts may run."""
        laid_out = self.code.arguments_for_python(values)
        call = f"call i1 @call_and_pause(ptr %cells, ptr {self.memory.address(function)}, {laid_out})"
        self.code.go_on_if(self.code.get(call), "failed")
        self.fill_registers()
        self.mark_site()

    def check(self) -> None:
        """Stops before acting on what a failed call gave."""
        if self.may_have_failed:
            self.may_have_failed = False
            failed = self.code.get(f"load i1, ptr {self.names['failed']}")
            self.code.go_on_if(self.code.get(f"xor i1 {failed}, true"), "failed")

    def checked_condition(self, expression: ir.Expression) -> str:
        truth = self.condition(expression)
        self.check()
        return truth

    def body(self, statements: list[ir.Statement]) -> None:
        for statement in statements:
            match statement:
                case ir.Assign():
                    self.assign(statement.variable, self.value(statement.value))
                case ir.Do():
                    self.act(statement.action)
                case ir.If():
                    self.branch(statement)
                case ir.Loop():
                    self.loop(statement)
                case ir.WaitUntil():
                    self.wait_until(statement.condition)
                case ir.Call():
                    self.call(statement)
                case ir.Return():
                    self.put_fuel_back()
                    self.code.finish(f"ret i32 {RETURNED if self.procedure.part_of else FINISHED}")

    def assign(self, variable: ir.Variable, value: Pair) -> None:
        self.check()
        self.store(value, self.cell(variable))
        if variable in self.registers:
            self.store(value, self.registers[variable])

    def branch(self, branch: ir.If) -> None:
        truth = self.checked_condition(branch.condition)
        self.code.branch(truth, lambda: self.body(branch.then), lambda: self.body(branch.otherwise))

    def act(self, action: ir.Apply) -> None:
        function = action.behaviour.function
        if action.behaviour.waits:
            self.pause(self.backend.waiting(function), self.arguments(action))
        elif function is data.replace_item:
            self.replace_item(*action.arguments)
        elif function in LIST_ROUTINES:
            values = [self.value(argument) for argument in action.arguments]
            listed = ["ptr %sprite"] * action.behaviour.takes_sprite + [
                *map(str, values[:-1]),
                f"ptr {values[-1].object}",
            ]
            self.check()
            self.code.do(f"call void @{function.__name__}({', '.join(listed)})")
        else:
            self.report(action)
        self.check()

    def replace_item(self, index: ir.Expression, target: ir.Expression, item: ir.Expression) -> None:
        def quickly() -> None:
            if item.type not in Type.FLOAT and item.type in Type.NUMERAL | Type.TEXT | Type.BOOLEAN:
                self.code.do(f"call void @store_object(ptr {place()}, ptr {value.object})")
            else:
                self.code.do(f"call void @store(ptr {place()}, {value})")

        def slowly() -> None:
            self.code.do(f"call void @unusual_replace(ptr %sprite, ptr {items}, {self.redone(position)}, {value})")

        position, value, items = self.draft(index), self.value(item), self.value(target).object
        self.check()
        inside, place = self.find(position, items)
        self.code.branch(inside, quickly, slowly, likely=True)

    def wait_until(self, condition: ir.Expression) -> None:
        again, done = self.code.label(), self.code.label()
        self.code.jump(again)
        self.code.begin(again)
        self.code.go_on_if(self.code.get(f"xor i1 {self.checked_condition(condition)}, true"), done, likely=False)
        self.pause(self.backend.linker.runtime.no_refresh.pause, [])
        self.code.jump(again)
        self.code.begin(done)

    def call(self, call: ir.Call) -> None:
        values = [self.value(argument) for argument in call.arguments]
        self.check()
        # The callee may pause, and then text that only a register points to would be freed.
        held = [
            value.object
            for argument, value in zip(call.arguments, values, strict=True)
            if value.object != "null" and not isinstance(argument, ir.Constant | ir.Parameter)
        ] * (not self.backend.calls.is_brief(call.procedure))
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
            code.do(f"store i64 {code.get(f'call i64 @llvm.fptosi.sat.i64.f64(double {rounds})')}, ptr {count}")
        else:
            code.do(f"store i64 0, ptr {count}")
        self.take_registers(loop)
        again, done = code.label(), code.label()
        code.jump(again)
        code.begin(again)
        self.start_round(loop, count, done)
        self.body(loop.body)
        self.burn(loop.body)
        code.jump(again)
        code.begin(done)
        self.put_fuel_back()
        self.registers, self.fuel = {}, str(self.names["fuel"])

    def start_round(self, loop: ir.Loop, count: str, done: str) -> None:
        code = self.code
        if isinstance(loop, ir.While):
            code.go_on_if(self.checked_condition(loop.condition), done, likely=False)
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

    def take_registers(self, loop: ir.Loop) -> None:
        """In an innermost loop, variables are read from registers. They are still written to their cells as well."""
        inside = list(ir.walk([loop]))
        if any(isinstance(statement, ir.Loop | ir.Call) for statement in inside[1:]):
            return
        parts = [part for statement in inside for part in ir.expressions_of(statement)]
        for variable in list(dict.fromkeys(part for part in parts if isinstance(part, ir.Variable)))[:MOST_REGISTERS]:
            text = "null" if variable.type in Type.FLOAT else self.code.local("ptr")
            self.registers[variable] = Pair(self.code.local("double"), text)
        functions = [part.behaviour.function for part in parts if isinstance(part, ir.Apply)]
        if all(function in QUICK or getattr(function, "inlined", False) for function in functions):
            self.fuel = self.code.local("i64")
        self.fill_registers()

    def fill_registers(self) -> None:
        for variable, register in self.registers.items():
            self.store(self.load(self.cell(variable)), register)
        self.copy_fuel(str(self.names["fuel"]), self.fuel)

    def put_fuel_back(self) -> None:
        self.copy_fuel(self.fuel, str(self.names["fuel"]))

    def copy_fuel(self, source: str, destination: str) -> None:
        if source != destination:
            self.code.do(f"store i64 {self.code.get(f'load i64, ptr {source}')}, ptr {destination}")
