"""Compiles expressions to LLVM's assembly language."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from blockvm.blocks import control, data, operators, sensing
from blockvm.compiler import ir
from blockvm.compiler.ir import Type
from blockvm.native.assembly import NAN, PAIR, Function, Pair, double
from blockvm.native.inliner import Typed
from blockvm.native.registers import Registers
from blockvm.runtime.sprite import Sprite
from blockvm.values import Value, number_or_nan, to_boolean, to_color, to_number, to_text

if TYPE_CHECKING:
    from blockvm.native.backend import Backend

ARITHMETIC: dict[object, str] = {
    operators.add: "fadd",
    operators.subtract: "fsub",
    operators.multiply: "fmul",
    operators.divide: "fdiv",
}
COMPARISONS: dict[object, str] = {operators.less_than: "olt", operators.greater_than: "ogt", operators.equals: "oeq"}
OPPOSITES = {"olt": "oge", "ogt": "ole", "oeq": "one"}
LOGIC: dict[object, str] = {operators.both: "and", operators.either: "or"}
READS_VARIABLES = (sensing.property_of, control.create_clone)
PASS_NAN_ON: set[object] = {operators.FUNCTIONS[name] for name in ("abs", "floor", "ceiling", "sqrt")}
LARGEST_WHOLE = 2**53
ZERO = double(0.0)


class Draft(NamedTuple):
    """A value worked out on the hope that no step gave NaN, which every later step would pass on.

    So one check at the end can stand for the casts of a whole formula.
    """

    hoped: Pair
    redo: Callable[[], str] | None
    """Writes the formula again with every cast. None if the hope is certain."""
    type: Type

    @property
    def is_number(self) -> bool:
        return self.redo is None and self.type in Type.COUNTABLE


class Expressions:
    """Writes the expressions of one function, in which `%cells` and `%sprite` are at hand."""

    def __init__(self, backend: Backend, code: Function) -> None:
        self.backend = backend
        self.memory = backend.memory
        self.code = code
        self.parameters: dict[ir.Parameter, Pair] = {}
        self.registers = Registers(code, self.memory)
        self.may_have_failed = False

    def value(self, expression: ir.Expression) -> Pair:
        return self.settle(self.draft(expression))

    def number(self, expression: ir.Expression) -> str:
        if isinstance(expression, ir.Constant):
            return double(to_number(expression.value))
        draft = self.draft(expression)
        if draft.is_number:
            return draft.hoped.number
        return self.unless_nan(draft.hoped.number, lambda: self.carefully(draft))

    def text(self, expression: ir.Expression) -> str:
        if isinstance(expression, ir.Constant):
            return self.memory.address(to_text(expression.value))
        value = self.value(expression)
        return value.object if expression.type is Type.TEXT else self.code.get(f"call ptr @to_text({value})")

    def truth(self, expression: ir.Expression) -> str:
        result, yes, no, end = self.code.local("i1"), self.code.label(), self.code.label(), self.code.label()
        self.decide(expression, yes, no)
        for label, truth in ((yes, "true"), (no, "false")):
            self.code.begin(label)
            self.code.do(f"store i1 {truth}, ptr {result}")
            self.code.jump(end)
        self.code.begin(end)
        return self.code.get(f"load i1, ptr {result}")

    def cast(self, expression: ir.Expression, cast: ir.Cast | None) -> Pair:
        if cast is None:
            return self.value(expression)
        if isinstance(expression, ir.Constant):
            return self.value(ir.Constant(cast(expression.value)))
        if cast is to_text:
            return Pair(NAN, self.text(expression))
        if cast is to_boolean:
            return self.boolean(self.truth(expression))
        if cast is to_color and Type.TEXT in expression.type:
            value = self.value(expression)
            return Pair(self.unless_nan(value.number, lambda: self.call_python(to_color, [value]).number))
        return Pair(self.number(expression))

    def boolean(self, truth: str) -> Pair:
        chosen = f"select i1 {truth}, ptr {self.memory.address(True)}, ptr {self.memory.address(False)}"
        return Pair(self.code.get(f"uitofp i1 {truth} to double"), self.code.get(chosen))

    def draft(self, expression: ir.Expression) -> Draft:
        match expression:
            case ir.Constant(value):
                exact = Pair(
                    double(number_or_nan(value)), "null" if type(value) is float else self.memory.constant(value)
                )
            case ir.Variable():
                exact = self.registers.read(expression)
            case ir.Parameter():
                exact = self.parameters[expression]
            case ir.List():
                exact = Pair(NAN, self.registers.list_of(expression))
            case ir.Apply() if expression.behaviour.function in ARITHMETIC:
                return self.arithmetic(expression)
            case ir.Apply() if expression.behaviour.function in PASS_NAN_ON:
                return self.function_of(expression)
            case ir.Apply(arguments=[dividend, ir.Constant(divisor)]) if _is_whole_mod(expression, divisor):
                return self.whole_mod(self.draft(dividend), to_number(divisor))
            case ir.Apply():
                is_truth = expression.type is Type.BOOLEAN
                exact = self.boolean(self.truth(expression)) if is_truth else self.report(expression)
        return Draft(exact, None, expression.type)

    def arithmetic(self, application: ir.Apply) -> Draft:
        instruction = ARITHMETIC[application.behaviour.function]
        left, right = [
            self.draft(ir.Constant(to_number(side.value)) if isinstance(side, ir.Constant) else side)
            for side in application.arguments
        ]

        def redo() -> str:
            return self.code.get(f"{instruction} double {self.carefully(left)}, {self.carefully(right)}")

        hoped = self.code.get(f"{instruction} double {left.hoped.number}, {right.hoped.number}")
        return Draft(Pair(hoped), None if left.is_number and right.is_number else redo, application.type)

    def function_of(self, application: ir.Apply) -> Draft:
        def of(number: str) -> str:
            return self.backend.inliner.call(self.code, application.behaviour.function, [Typed(number, float)]).register

        operand = self.draft(application.arguments[0])
        redo = None if operand.is_number else lambda: of(self.carefully(operand))
        return Draft(Pair(of(operand.hoped.number)), redo, application.type)

    def whole_mod(self, dividend: Draft, divisor: float) -> Draft:
        """The remainder of a whole number needs no division at all, once LLVM knows the divisor."""

        def quickly() -> str:
            rest = code.get(f"uitofp i64 {code.get(f'urem i64 {whole}, {int(divisor)}')} to double")
            return code.get(f"call double @llvm.copysign.f64(double {rest}, double {dividend.hoped.number})")

        def in_full() -> str:
            operands = [Typed(self.carefully(dividend), float), Typed(double(divisor), float)]
            return self.backend.inliner.call(code, operators.mod, operands).register

        code = self.code
        whole = code.get(f"call i64 @llvm.fptosi.sat.i64.f64(double {dividend.hoped.number})")
        same = code.get(f"fcmp oeq double {code.get(f'sitofp i64 {whole} to double')}, {dividend.hoped.number}")
        fits = code.get(f"and i1 {same}, {code.get(f'icmp ult i64 {whole}, {LARGEST_WHOLE}')}")
        return Draft(Pair(code.choose("double", fits, quickly, in_full)), None, Type.FLOAT)

    def settle(self, draft: Draft) -> Pair:
        return Pair(self.unless_nan(draft.hoped.number, draft.redo)) if draft.redo else draft.hoped

    def carefully(self, draft: Draft) -> str:
        """Casts to a number, where speed does not matter."""
        value = self.redone(draft)
        if draft.type in Type.COUNTABLE:
            return value.number
        if draft.type in Type.NUMERIC:
            known = self.code.get(f"fcmp ord double {value.number}, {ZERO}")
            return self.code.get(f"select i1 {known}, double {value.number}, double {ZERO}")
        return self.code.get(f"call double @to_number({value})")

    def unless_nan(self, hoped: str, otherwise: Callable[[], str]) -> str:
        known = self.code.get(f"fcmp ord double {hoped}, {ZERO}")
        return self.code.choose("double", known, lambda: hoped, otherwise)

    def decide(self, condition: ir.Expression, yes: str, no: str) -> None:
        """Ends the block with a jump to one label or the other."""
        code = self.code
        function = condition.behaviour.function if isinstance(condition, ir.Apply) else None
        arguments = condition.arguments if isinstance(condition, ir.Apply) else []
        if isinstance(condition, ir.Constant):
            code.jump(yes if to_boolean(condition.value) else no)
        elif function in COMPARISONS:
            self.compare(COMPARISONS[function], self.draft(arguments[0]), self.draft(arguments[1]), yes, no)
        elif function is operators.opposite:
            self.decide(arguments[0], no, yes)
        elif function in LOGIC and ir.may_draw_at_random(arguments[1]):
            code.fork(code.get(f"{LOGIC[function]} i1 {self.truth(arguments[0])}, {self.truth(arguments[1])}"), yes, no)
        elif function in LOGIC:
            second = code.label()
            self.decide(arguments[0], *((second, no) if function is operators.both else (yes, second)))
            code.begin(second)
            self.decide(arguments[1], yes, no)
        elif function is data.list_contains:
            self.decide(ir.apply(data.item_number, *arguments[::-1]), yes, no)
        elif isinstance(condition, ir.Apply) and condition.type is Type.BOOLEAN:
            if getattr(function, "inlined", False):
                code.fork(self.inline(condition), yes, no)
            else:
                code.fork(
                    code.get(f"icmp eq ptr {self.report(condition).object}, {self.memory.address(True)}"), yes, no
                )
        else:
            code.fork(code.get(f"call i1 @to_boolean({self.value(condition)})"), yes, no)

    def compare(self, test: str, left: Draft, right: Draft, yes: str, no: str) -> None:
        code, sides = self.code, f"double {left.hoped.number}, {right.hoped.number}"
        if left.is_number and right.is_number:
            code.fork(code.get(f"fcmp {test} {sides}"), yes, no)
            return
        # One comparison gives three answers: yes, no, and that there is a NaN to look into.
        not_plainly, unknown = code.label(), code.label()
        code.fork(code.get(f"fcmp {test} {sides}"), yes, not_plainly)
        code.begin(not_plainly)
        code.fork(code.get(f"fcmp {OPPOSITES[test]} {sides}"), no, unknown, likely=True)
        code.begin(unknown)
        values = f"{self.redone(left)}, {self.redone(right)}"
        if test == "oeq":
            code.fork(code.get(f"call i1 @equals({values})"), yes, no)
        else:
            code.fork(code.get(f"fcmp {test} double {code.get(f'call double @compare({values})')}, {ZERO}"), yes, no)

    def report(self, application: ir.Apply) -> Pair:
        code, function, arguments = self.code, application.behaviour.function, application.arguments
        if getattr(function, "inlined", False):
            return Pair(self.inline(application))
        if function is data.item_of:
            return self.item(self.draft(arguments[0]), self.value(arguments[1]).object)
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
        def unusual(exact: Pair) -> str:
            return self.code.get(f"call ptr @unusual_item(ptr %sprite, ptr {items}, {exact})")

        inside, place = self.find(index, items)
        item = self.code.choose(
            "ptr", inside, lambda: self.code.get(f"load ptr, ptr {place()}"), lambda: unusual(self.redone(index))
        )
        return self.code.unpack(f"call {PAIR} @unbox(ptr {item})")

    def find(self, index: Draft, items: str) -> tuple[str, Callable[[], str]]:
        """Whether a position is plainly within a list, and how to get its place if so. NaN never is."""
        code = self.code
        from_zero = code.get(
            f"sub i64 {code.get(f'call i64 @llvm.fptosi.sat.i64.f64(double {index.hoped.number})')}, 1"
        )
        inside = code.get(f"icmp ult i64 {from_zero}, {code.get(f'call i64 @size_of(ptr {items})')}")
        return inside, lambda: code.get(f"call ptr @place_in(ptr {items}, i64 {from_zero})")

    def redone(self, draft: Draft) -> Pair:
        return Pair(draft.redo()) if draft.redo else draft.hoped

    def inline(self, application: ir.Apply) -> str:
        behaviour = application.behaviour
        arguments = [Typed("%sprite", Sprite)] * behaviour.takes_sprite
        arguments += [
            Typed(self.cast(*pair).number, float) for pair in zip(application.arguments, behaviour.casts, strict=True)
        ]
        return self.backend.inliner.call(self.code, behaviour.function, arguments).register

    def arguments(self, application: ir.Apply) -> list[Pair]:
        behaviour = application.behaviour
        values = [self.cast(*pair) for pair in zip(application.arguments, behaviour.casts, strict=True)]
        return [Pair(NAN, "%sprite")] * behaviour.takes_sprite + values

    def call_python(self, function: Callable[..., Any], values: list[Pair]) -> Pair:
        self.may_have_failed = True
        laid_out = self.code.arguments_for_python(values)
        return self.code.unpack(f"call {PAIR} @call_python(ptr {self.memory.address(function)}, {laid_out})")


def _is_whole_mod(application: ir.Apply, divisor: Value) -> bool:
    number = to_number(divisor)
    return application.behaviour.function is operators.mod and 1 <= number < LARGEST_WHOLE and number.is_integer()
