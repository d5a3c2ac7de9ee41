"""Writes expressions, with Python's operators where they give Scratch's results, and the API's functions elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

from blockvm.interpreter.blocks import control, data, events, looks, motion, operators, sensing, sound
from blockvm.interpreter.blocks.slots import Menu
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.inference import Holder
from blockvm.interpreter.values import Numeral, from_units, to_boolean, to_number, to_text
from blockvm.tools.api import operators as functions
from blockvm.tools.api import sprites
from blockvm.tools.api.binding import NAMES
from blockvm.tools.api.menus import COLORS, menu_of, slots_of
from blockvm.tools.api.values import BLANK, ORDINARY, ORDINARY_BITS
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.teach.exporter import lists, nodes, strings
from blockvm.tools.teach.exporter.code import (
    FALSE,
    TRUE,
    Code,
    Precedence,
    both,
    called,
    compared,
    either,
    negated,
    without_short_circuit,
)
from blockvm.tools.teach.exporter.effects import is_invariant
from blockvm.tools.teach.exporter.facts import ROUNDING, Facts, Kind, equality_agrees
from blockvm.tools.teach.exporter.idioms import MAX_FORMULA_DEPTH
from blockvm.tools.teach.exporter.layout import Line
from blockvm.tools.teach.exporter.scope import ClassScope
from blockvm.tools.teach.exporter.text import quoted, without_drag_decimals
from blockvm.tools.teach.exporter.traversal import list_in
from blockvm.tools.teach.exporter.uses import ARITHMETIC, Use

COMPARISONS = {operators.less_than: "<", operators.greater_than: ">", operators.equals: "=="}
EXTREMES = {nodes.minimum: "min", nodes.maximum: "max"}
FUNCTION_NAMES: dict[Callable[..., Any], str] = {operators.divide: "divide", operators.rounded: "rounded"}
MENU_CHOICES = {getattr(sprites, name): name for name in ("MOUSE", "EDGE", "RANDOM", "MYSELF", "STAGE")}
STOPS = {"all": "stop_all", "other scripts in sprite": "stop_other_scripts"}
STOPS["other scripts in stage"] = "stop_other_scripts"
IGNORING_CASE = (looks.set_effect, looks.change_effect, sound.set_sound_effect, sound.change_sound_effect)
PLACING = (motion.go_to_xy, motion.glide_to_xy, motion.set_x, motion.set_y, motion.point_in_direction, looks.set_size)
"""Scratch's editor fills these blocks' slots with the unrounded values of a dragged sprite."""
MATHS: dict[Callable[..., Any], str] = {
    **{operators.FUNCTIONS[name]: f"math.{name}(math.radians({{}}))" for name in ("sin", "cos", "tan")},
    **{operators.FUNCTIONS[name]: f"math.degrees(math.{name}({{}}))" for name in ("asin", "acos", "atan")},
    **{operators.FUNCTIONS[name]: f"math.{name}({{}})" for name in ("floor", "sqrt")},
    operators.FUNCTIONS["ceiling"]: "math.ceil({})",
    operators.ln: "math.log({})",
    operators.log: "math.log10({})",
    operators.e_to_the: "math.exp({})",
    operators.ten_to_the: "math.pow(10, {})",
    # Python's `round` takes halves to the even number.
    operators.rounded: "math.floor({} + 0.5)",
}
"""How a plain export writes each maths function."""


class Expressions:
    """Writes the expressions of one method."""

    def __init__(self, owner: ClassScope, parameters: dict[ir.Parameter, str]) -> None:
        self.owner = owner
        self.parameters = parameters
        self.locals: dict[ir.Expression, str] = {}
        """The Python local for each local variable, and for each read of a `for` loop's current item."""
        export = owner.export
        self.uses, self.facts, self.plain, self.in_range = (
            export.uses,
            export.facts,
            export.plain,
            export.bounds.in_range,
        )
        self.pause_before: Callable[[ir.Call], str | None] = lambda call: None
        """Gives the refresh, if any, that must precede a call in the current statement."""
        self.inner: list[Line] | None = None
        """In a method with locals, the nested functions that its most deeply nested code is moved to."""
        self._depth = 0
        self._written: dict[ir.Expression, Code] = {}
        """Memoized, since trying alternatives at each level of a formula would take exponential time."""

    def helper(self, name: str, body: Callable[[], list[Line]]) -> Code:
        """Moves too deeply nested code to a helper method or nested function, and returns the call."""
        name, names = self.owner.members.namespace.claim(name), list(self.parameters.values())
        if self.inner is not None:
            self.inner.append(Line(f"def {name}():", body=body()))
            return Code(f"{name}()")
        self.owner.helpers.append(Line(f"def {name}({', '.join(['self', *names])}):", body=body()))
        return Code(f"self.{name}({', '.join(names)})")

    def imported(self, name: str, *arguments: Code) -> Code:
        self.owner.imports.add(name)
        return called(name, *arguments) if arguments else Code(name)

    def literal(self, value: Any) -> Code:
        if value is BLANK or type(value) is Numeral:
            return self.imported("BLANK") if value is BLANK else self.imported("numeral", Code(quoted(value.text)))
        if type(value) is str:
            return Code(quoted(value))
        if value != value or abs(value) == inf:
            name = self.imported("NAN" if value != value else "INFINITY")
            return Code(f"-{name.text}", Precedence.SIGN) if value < 0 else name
        code = Code(repr(value), Precedence.SIGN if repr(value).startswith("-") else Precedence.ATOM)
        return code if abs(value) < ORDINARY else self.imported("to_number", code)

    def value(self, expression: ir.Expression) -> Code:
        if expression in self.locals:
            return Code(self.locals[expression])
        match expression:
            case ir.Constant():
                return self.literal(self.facts.literal(expression))
            case nodes.NamedConstant():
                return Code(self.owner.constants[expression])
            case ir.Parameter():
                return Code(self.parameters[expression])
            case ir.Variable() | ir.List():
                return Code(self.owner.path_to(expression))
        assert isinstance(expression, ir.Apply | ir.Result)
        if expression not in self._written:
            self._depth += 1
            is_deep = self._depth > MAX_FORMULA_DEPTH
            self._written[expression] = self._moved_formula(expression) if is_deep else self._application(expression)
            self._depth -= 1
        return self._written[expression]

    def _moved_formula(self, formula: ir.Expression) -> Code:
        inner = Expressions(self.owner, self.parameters)
        inner.pause_before, inner.locals, inner.inner = self.pause_before, self.locals, self.inner
        return self.helper("_formula", lambda: [Line(f"return {inner.value(formula).text}")])

    def passed_value(self, expression: ir.Expression) -> Code:
        """Writes an argument or a returned value."""
        return self.number(expression, True) if self.facts.is_too_large(expression) else self.value(expression)

    def _reported(self, call: ir.Call) -> Code:
        name, arguments = f"self.{self.owner.members.of[call.procedure]}", list(map(self.passed_value, call.arguments))
        if not (pause := self.pause_before(call)):
            return called(name, *arguments)
        if all(map(is_invariant, call.arguments)):
            return Code(f"{pause} or {called(name, *arguments).text}", Precedence.OR)
        return called(name, *arguments[:-1], Code(f"({arguments[-1].text}, {pause})[0]"))

    def number(self, expression: ir.Expression, as_float: bool = False) -> Code:
        if isinstance(expression, ir.Constant):
            number = to_number(expression.value)
            return self.literal(number if as_float else plain_number(number))
        code, facts = self.value(expression), self.facts.of(expression)
        if self.plain:
            if Kind.TEXT not in facts.kinds:
                return code
            sources = expression, *(self.uses.inflows.get(expression, ()) if isinstance(expression, Holder) else ())
            is_hex = any(strings.starts_with(each, ("0x",)) for each in sources)
            return self.imported("to_number", code) if is_hex else called("float", code)
        if as_float and facts.only(Kind.WHOLE) and facts.bits <= ORDINARY_BITS:
            return called("float", code)
        return code if facts.only(Kind.COUNTABLE) and not as_float else self.imported("to_number", code)

    def condition(self, expression: ir.Expression) -> Code:
        if isinstance(expression, ir.Constant):
            return TRUE if to_boolean(expression.value) else FALSE
        code = self.value(expression)
        return code if self.facts.of(expression).only(Kind.BOOL) else self.imported("to_boolean", code)

    def text(self, expression: ir.Expression) -> Code:
        """Writes the value for a slot that casts to text."""
        if isinstance(expression, ir.Constant):
            return Code(quoted(from_units(to_text(expression.value))))
        return self.value(expression)

    def has_effects(self, expression: ir.Expression) -> bool:
        """Whether it calls a custom block or draws a random number."""
        if not isinstance(expression, ir.Apply):
            return isinstance(expression, ir.Result)
        function = expression.behaviour.function
        if function is data.item_of:
            words = self.facts.of(expression.arguments[0]).words
            if words is None or words & {"random", "any"}:
                return True
        return function is operators.pick_random or True in [self.has_effects(a) for a in expression.arguments]

    def _application(self, application: ir.Apply | ir.Result) -> Code:
        if isinstance(application, ir.Result):
            return self._reported(application.call)
        function, arguments = application.behaviour.function, application.arguments
        if function in ARITHMETIC:
            return self._arithmetic(application)
        if function in COMPARISONS:
            return self._comparison(function, *arguments)
        if function in (operators.both, operators.either):
            left, right = map(self.condition, arguments)
            # Scratch does not short-circuit, so the right side's calls and random numbers must still happen.
            if self.has_effects(arguments[1]):
                return without_short_circuit(left, "&" if function is operators.both else "|", right)
            return (both if function is operators.both else either)(left, right)
        if function in EXTREMES:
            return self._extreme(application)
        if function is operators.opposite:
            return negated(self.condition(arguments[0]))
        if function is events.when_greater_than:
            return self._sensor(*arguments)
        if items := list_in(application):
            return lists.write(self, application, items)
        return self._maths(application) or strings.write(self, application) or self._call(application)

    def _extreme(self, application: ir.Apply) -> Code:
        function, sides = application.behaviour.function, list(application.arguments)
        while isinstance(sides[0], ir.Apply) and sides[0].behaviour.function is function:
            sides[:1] = sides[0].arguments
        if self.facts.of(application).only(Kind.COUNTABLE):
            return called(EXTREMES[function], *map(self.value, sides))
        return self.imported(f"{EXTREMES[function]}_of", *map(self.value, sides))

    def _maths(self, application: ir.Apply) -> Code | None:
        function = application.behaviour.function
        if application in self.facts.numerals:
            return self.imported("numeral", Code("self.answer"))
        if function is sensing.answer and self.facts.is_number(application):
            return Code("float(self.answer)")
        if function is not operators.absolute and function not in MATHS:
            return None
        [argument] = application.arguments
        is_quotient = isinstance(argument, ir.Apply) and argument.behaviour.function is operators.divide
        if isinstance(argument, ir.Apply) and function in ROUNDING and self.facts.is_floor_division(application):
            left, right = map(self.number, argument.arguments)
            return Code(f"{left.within(Precedence.PRODUCT)} // {right.within(Precedence.SIGN)}", Precedence.PRODUCT)
        if not self.plain:
            return called("abs", self.number(argument)) if function is operators.absolute else None
        # Projects rely on division by 0 giving Infinity when they compute a direction or a slope.
        if isinstance(argument, ir.Apply) and is_quotient and function in (operators.atan, operators.absolute):
            number = self.number(argument) if self.facts.of(argument.arguments[1]).nonzero else self._call(argument)
        else:
            number = self.number(argument)
        self.owner.uses_math |= function in MATHS
        return Code(MATHS.get(function, "abs({})").format(number.within(Precedence.SUM)))

    def _call(self, application: ir.Apply) -> Code:
        behaviour = application.behaviour
        function = behaviour.function
        choice = ir.constant_text(application.arguments[0]) if application.arguments else None
        if function is control.stop and choice in STOPS:
            return Code(f"self.{STOPS[choice]}()")
        if function in (looks.costume, looks.backdrop) and choice:
            return Code(f"self.{function.__name__}_{'number' if choice == 'number' else 'name'}")
        menus = [menu_of(slot) for slot in slots_of(function)] or [None] * len(behaviour.casts)
        slots = zip(application.arguments, behaviour.casts, menus, strict=True)
        arguments = [self._choice(each, menu) or self._argument(function, each, cast) for each, cast, menu in slots]
        if not behaviour.takes_sprite:
            name = FUNCTION_NAMES.get(function, function.__name__)
            assert hasattr(functions, name), f"blockvm.tools.api.operators lacks {name}"
            return self.imported(name, *arguments)
        name = f"self.{NAMES[function]}"
        return Code(name) if sprites.is_property(behaviour) else called(name, *arguments)

    def _choice(self, argument: ir.Expression, menu: Menu | None) -> Code | None:
        """Rewrites a menu value that the API would understand but Scratch does not, such as "red" or "left"."""
        if menu is None or menu.name == "function":
            return None
        if isinstance(argument := nodes.constant_in(argument), ir.Constant) and type(argument.value) is str:
            meant = self.owner.menus.meant(menu, text := from_units(argument.value))
            if menu.name == "key" and meant != text:
                # Scratch reads only the first letter. No key types an arrow or 左, so those are never down.
                return Code(quoted(text[0] if text[0].isascii() else ""))
            return None if meant in (None, text) else self.literal(0 if menu is COLORS else "")
        if menu is COLORS and not self.plain and not isinstance(argument, ir.Constant):
            words = self.facts.of(argument).words
            may_be_name = words is None or any(self.owner.menus.meant(menu, word) not in (None, word) for word in words)
            if may_be_name and not strings.starts_with(argument, ("#", "0x")):
                return self.imported("to_color", self.value(argument))
        return None

    def _argument(self, function: Callable[..., Any], argument: ir.Expression, cast: ir.Cast | None) -> Code:
        """The method casts its arguments, so only constants are cast here."""
        if not isinstance(argument, ir.Constant):
            return self.value(argument)
        if cast is to_number and self.plain and function in PLACING:
            return self.literal(plain_number(without_drag_decimals(to_number(argument.value))))
        if cast is to_number:
            return self.number(argument)
        if cast is not to_text and not (function is sensing.key_pressed and type(argument.value) is Numeral):
            return self.value(argument)
        text = from_units(to_text(argument.value))
        if text in MENU_CHOICES:
            return self.imported(MENU_CHOICES[text])
        return Code(quoted(text.lower() if function in (*IGNORING_CASE, sensing.current) and text.isascii() else text))

    def _arithmetic(self, application: ir.Apply) -> Code:
        function, (first, second) = application.behaviour.function, application.arguments
        plan, sign = self.facts.plan(application), ARITHMETIC[function]
        if sign == "/" and isinstance(first, ir.Constant) and ir.constant_text(second) == "0":
            return self.literal(operators.divide(to_number(first.value), 0.0))
        if self.plain and sign == "+" and ir.constant_text(second) == "0" and (code := lists.item_or_zero(self, first)):
            return code
        if not plan.is_operator:
            return self._call(application)
        if self.is_negation(application):
            right = self.number(second)
            if right.precedence is Precedence.SIGN:
                return Code(f"0 - {right.text}", Precedence.SUM)
            return Code(f"-{right.within(Precedence.ATOM)}", Precedence.SIGN)
        widen_right = plan.widen and isinstance(second, ir.Constant)
        cast_left, cast_right = (
            plan.cast_large and self.facts.operand(each).bits > ORDINARY_BITS for each in (first, second)
        )
        left = self.number(first, cast_left or (plan.widen and not widen_right))
        right = self.number(second, cast_right or widen_right)
        if (
            sign == "+"
            and isinstance(second, ir.Constant)
            and right.precedence is Precedence.SIGN
            and right.text != "-0.0"
        ):
            sign, right = "-", Code(right.text[1:])
        precedence = Precedence.SUM if sign in "+-" else Precedence.PRODUCT
        return Code(f"{left.within(precedence)} {sign} {right.within(precedence + 1)}", precedence)

    def is_negation(self, expression: ir.Expression) -> bool:
        """Whether it is 0 - x and can be written -x. The two differ only in the sign of a zero."""
        if not isinstance(expression, ir.Apply) or expression.behaviour.function is not operators.subtract:
            return False
        zero, plan = expression.arguments[0], self.facts.plan(expression)
        is_plain = not (plan.widen or plan.cast_large or Use.DIVISOR in self.uses.of[expression])
        return is_plain and isinstance(zero, ir.Constant) and to_number(zero.value) == 0

    def _comparison(self, function: Callable[..., Any], first: ir.Expression, second: ir.Expression) -> Code:
        if self.plain and (code := lists.membership(self, function, first, second)):
            return code
        sides = [self._compared_side(function, first, second), self._compared_side(function, second, first)]
        (left, left_facts), (right, right_facts) = sides
        if function is operators.equals:
            is_plain = equality_agrees(left_facts, right_facts)
        else:
            is_plain = (left_facts | right_facts).only(Kind.COUNTABLE)
        if not is_plain and function is operators.equals and (texts := strings.comparable(self, first, second)):
            (left, right), is_plain = texts, True
        elif not is_plain and self.plain and Kind.WORD not in (left_facts.kinds, right_facts.kinds):
            left, right, is_plain = self.number(first), self.number(second), True
        if not is_plain or left == right or (isinstance(first, ir.Constant) and isinstance(second, ir.Constant)):
            return self.imported(function.__name__, left, right)
        return compared(left.within(Precedence.BITS), COMPARISONS[function], right.within(Precedence.BITS))

    def _compared_side(
        self, function: Callable[..., Any], side: ir.Expression, other: ir.Expression
    ) -> tuple[Code, Facts]:
        """A typed number's spelling matters only when `<` or `>` compares it with text."""
        is_typed = isinstance(side, ir.Constant) and type(side.value) is Numeral and abs(side.value) < ORDINARY
        is_usual = isinstance(side, ir.Constant) and to_text(side.value) == to_text(to_number(side.value))
        numbers = Kind.COUNTABLE if is_usual else Kind.COUNTABLE & ~Kind.NUMERAL
        if is_typed and (function is operators.equals or self.facts.of(other).only(numbers)):
            return self.number(side), self.facts.operand(side)
        return self.value(side), self.facts.of(side)

    def _sensor(self, sensor: ir.Expression, threshold: ir.Expression) -> Code:
        name = (ir.constant_text(sensor) or "").lower()
        limit = self.number(threshold, as_float=not isinstance(threshold, ir.Constant)).within(Precedence.BITS)
        return compared(f"self.{name}", ">", limit) if name in ("timer", "loudness") else FALSE
