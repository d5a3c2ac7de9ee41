"""Compiles expressions to LLVM's assembly language."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from blockvm.interpreter.blocks import control, data, operators, sensing
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.assembly import NAN, PAIR, Function, Pair, double
from blockvm.interpreter.native.conditions import Conditions
from blockvm.interpreter.native.formulas import Draft, Formulas
from blockvm.interpreter.native.inliner import Typed
from blockvm.interpreter.native.registers import Registers
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import is_whole, looks_whole, number_or_nan, to_boolean, to_color, to_text

if TYPE_CHECKING:
    from blockvm.interpreter.native.backend import Backend

READS_VARIABLES = (sensing.property_of, control.create_clone)


class Expressions:
    """Writes the expressions of one function, in which `%cells` and `%sprite` are at hand."""

    def __init__(self, backend: Backend, code: Function) -> None:
        self.backend = backend
        self.memory = backend.memory
        self.code = code
        self.parameters: dict[ir.Parameter, Pair] = {}
        self.registers = Registers(code, self.memory)
        self.formulas = Formulas(code, backend.inliner, self.draft)
        self.conditions = Conditions(self)
        self.may_have_failed = False

    def value(self, expression: ir.Expression) -> Pair:
        return self.formulas.value(self.draft(expression))

    def number(self, expression: ir.Expression) -> str:
        return self.formulas.number(self.formulas.operand(expression))

    def text(self, expression: ir.Expression) -> str:
        if isinstance(expression, ir.Constant):
            return self.memory.address(to_text(expression.value))
        value = self.value(expression)
        return value.object if expression.type is Type.TEXT else self.code.get(f"call ptr @to_text({value})")

    def cast(self, expression: ir.Expression, cast: ir.Cast | None) -> Pair:
        if cast is None:
            return self.value(expression)
        if isinstance(expression, ir.Constant):
            return self.value(ir.Constant(cast(expression.value)))
        if cast is to_text:
            return Pair(NAN, self.text(expression))
        if cast is to_boolean:
            return self.boolean(self.conditions.truth(expression))
        if cast is to_color and Type.TEXT in expression.type:
            value = self.value(expression)
            self.may_have_failed = True
            return Pair(
                self.formulas.unless_nan(value.number, lambda: self.code.get(f"call double @to_color({value})"))
            )
        return Pair(self.number(expression))

    def boolean(self, truth: str) -> Pair:
        chosen = f"select i1 {truth}, ptr {self.memory.address(True)}, ptr {self.memory.address(False)}"
        return Pair(self.code.get(f"uitofp i1 {truth} to double"), self.code.get(chosen))

    def draft(self, expression: ir.Expression) -> Draft:
        match expression:
            case ir.Constant(value):
                text = "null" if type(value) is float else self.memory.constant(value)
                exact = Pair(double(number_or_nan(value)), text)
            case ir.Variable():
                exact = self.registers.read(expression)
            case ir.Parameter():
                exact = self.parameters[expression]
            case ir.List():
                exact = Pair(NAN, self.registers.list_of(expression))
            case ir.Known():
                exact = Pair(NAN, self.memory.address(expression.thing))
            case ir.Apply() if step := self.formulas.step(expression):
                return step
            case ir.Apply() if expression.type is Type.BOOLEAN:
                exact = self.boolean(self.conditions.truth(expression))
            case ir.Apply():
                exact = self.report(expression)
        return Draft(exact, None, expression.type)

    def report(self, application: ir.Apply) -> Pair:
        code, function, arguments = self.code, application.behaviour.function, application.arguments
        if getattr(function, "inlined", False):
            return Pair(self.inline(application))
        if function is data.item_of:
            return self.item(self.draft(arguments[0]), self.value(arguments[1]).object)
        if function is operators.pick_random:
            return Pair(self.pick_random(arguments))
        if function is operators.join:
            self.may_have_failed = True
            return Pair(NAN, code.get(f"call ptr @join(ptr {self.text(arguments[0])}, ptr {self.text(arguments[1])})"))
        if function is operators.letter_of:
            return code.unpack(
                f"call {PAIR} @letter_of(double {self.number(arguments[0])}, ptr {self.text(arguments[1])})"
            )
        if function in (operators.length_of, data.length_of_list):
            measured = self.text(arguments[0]) if function is operators.length_of else self.value(arguments[0]).object
            return Pair(code.get(f"sitofp i64 {code.get(f'call i64 @size_of(ptr {measured})')} to double"))
        if function is data.item_number:
            return Pair(
                code.get(f"call double @item_number({self.value(arguments[0])}, ptr {self.value(arguments[1]).object})")
            )
        values = self.arguments(application)
        if function in READS_VARIABLES:
            self.registers.spill()
            code.do("call void @store_variables(ptr %cells)")
        result = self.call_python(function, values)
        return Pair(result.number) if application.type in Type.FLOAT else result

    def item(self, index: Draft, items: str) -> Pair:
        def unusual() -> str:
            return self.code.get(f"call ptr @unusual_item(ptr %sprite, ptr {items}, {index.redone()})")

        inside, place = self.find(index, items)
        item = self.code.choose("ptr", inside, lambda: self.code.get(f"load ptr, ptr {place()}"), unusual)
        return self.code.unpack(f"call {PAIR} @unbox(ptr {item})")

    def find(self, index: Draft, items: str) -> tuple[str, Callable[[], str]]:
        """Whether a position is plainly within a list, and how to get its place if so. NaN never is."""
        code = self.code
        from_zero = code.get(f"sub i64 {code.whole(index.hoped.number)}, 1")
        inside = code.get(f"icmp ult i64 {from_zero}, {code.get(f'call i64 @size_of(ptr {items})')}")
        return inside, lambda: code.get(f"call ptr @place_in(ptr {items}, i64 {from_zero})")

    def inline(self, application: ir.Apply) -> str:
        behaviour = application.behaviour
        arguments = [Typed("%sprite", Sprite)] * behaviour.takes_sprite
        for argument, cast in zip(application.arguments, behaviour.casts, strict=True):
            if isinstance(argument, ir.Known):
                arguments.append(Typed(self.memory.address(argument.thing), type(argument.thing)))
            elif cast is to_boolean:
                arguments.append(Typed(self.conditions.truth(argument), bool))
            else:
                arguments.append(Typed(self.cast(argument, cast).number, float))
        return self.backend.inliner.call(self.code, behaviour.function, arguments).register

    def pick_random(self, ends: list[ir.Expression]) -> str:
        values = [self.value(end) for end in ends]
        numbers = [
            Typed(self.formulas.number(Draft(value, None, end.type)), float)
            for value, end in zip(values, ends, strict=True)
        ]
        whole = Typed(self.code.get(f"and i1 {', '.join(map(self._looks_whole, ends, values))}"), bool)
        return self.backend.inliner.call(
            self.code, operators.random_between, [Typed("%sprite", Sprite), *numbers, whole]
        ).register

    def _looks_whole(self, expression: ir.Expression, value: Pair) -> str:
        if isinstance(expression, ir.Constant):
            return str(looks_whole(expression.value)).lower()

        def lacks_a_point() -> str:
            text = code.get(f"call ptr @to_text({value})")
            found = code.get(f"call i1 @text_contains(ptr {text}, ptr {self.memory.address('.')})")
            return code.get(f"xor i1 {found}, true")

        code, number = self.code, [Typed(value.number, float)]
        is_number = code.get(f"icmp eq ptr {value.object}, null")
        return code.choose(
            "i1", is_number, lambda: self.backend.inliner.call(code, is_whole, number).register, lacks_a_point
        )

    def arguments(self, application: ir.Apply) -> list[Pair]:
        behaviour = application.behaviour
        values = [self.cast(*pair) for pair in zip(application.arguments, behaviour.casts, strict=True)]
        return [Pair(NAN, "%sprite")] * behaviour.takes_sprite + values

    def call_python(self, function: Callable[..., Any], values: list[Pair]) -> Pair:
        self.may_have_failed = True
        laid_out = self.code.arguments_for_python(values)
        return self.code.unpack(f"call {PAIR} @call_python(ptr {self.memory.address(function)}, {laid_out})")
