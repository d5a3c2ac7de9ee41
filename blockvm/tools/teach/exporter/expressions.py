"""Writes expressions: with Python's operators where the facts allow, and with Scratch's functions elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING, Any

from blockvm.interpreter.blocks import control, data, events, looks, operators, sensing, sound
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import Numeral, from_units, to_boolean, to_number, to_text
from blockvm.tools.api import operators as functions
from blockvm.tools.api import sprites
from blockvm.tools.api.values import BLANK, ORDINARY
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.teach.exporter.code import FALSE, TRUE, Binding, Code, both, compared, eagerly, either, negated
from blockvm.tools.teach.exporter.facts import Facts, Kind
from blockvm.tools.teach.exporter.layout import Line
from blockvm.tools.teach.exporter.text import escaped, quoted
from blockvm.tools.teach.exporter.uses import ARITHMETIC, Use

if TYPE_CHECKING:
    from blockvm.tools.teach.exporter.classes import ClassWriter

DEEPEST = 40
"""A deeper expression gets a method of its own, to stay within the limits of Python's parser."""


COMPARISONS = {operators.less_than: "<", operators.greater_than: ">", operators.equals: "=="}
LIST_METHODS: dict[Callable[..., Any], str] = {
    data.item_of: "item",
    data.add_to: "add",
    data.delete_of: "delete",
    data.delete_all_of: "delete_all",
}
"""The others have the name of their behaviour."""
FUNCTION_NAMES: dict[Callable[..., Any], str] = {operators.divide: "divide", operators.rounded: "rounded"}
MENU_CHOICES = {getattr(sprites, name): name for name in ("MOUSE", "EDGE", "RANDOM", "MYSELF", "STAGE")}
STOPS = {"all": "stop_all", "other scripts in sprite": "stop_other_scripts"}
STOPS["other scripts in stage"] = "stop_other_scripts"
IGNORING_CASE = (looks.set_effect, looks.change_effect, sound.set_sound_effect, sound.change_sound_effect)


class Expressions:
    """Writes those of one method."""

    def __init__(self, owner: ClassWriter, parameters: dict[ir.Parameter, str]) -> None:
        self.owner = owner
        self.parameters = parameters
        self.uses, self.facts = owner.export.uses, owner.export.facts
        self._depth = 0

    def helper(self, name: str, body: Callable[[], list[Line]]) -> Code:
        """Moves code that is nested too deeply to a method of its own, and gives the call of that."""
        name, names = self.owner.members.namespace.claim(name), list(self.parameters.values())
        self.owner.helpers.append(Line(f"def {name}({', '.join(['self', *names])}):", body=body()))
        return Code(f"self.{name}({', '.join(names)})")

    def imported(self, name: str, *arguments: Code) -> Code:
        self.owner.imports.add(name)
        return Code(f"{name}({_listed(*arguments)})" if arguments else name)

    def literal(self, value: Any) -> Code:
        if value is BLANK or type(value) is Numeral:
            return self.imported("BLANK") if value is BLANK else self.imported("numeral", Code(quoted(value.text)))
        if type(value) is str:
            return Code(quoted(value))
        if value != value or abs(value) == inf:
            name = self.imported("NAN" if value != value else "INFINITY")
            return Code(f"-{name.text}", Binding.SIGN) if value < 0 else name
        code = Code(repr(value), Binding.SIGN if repr(value).startswith("-") else Binding.ATOM)
        return code if abs(value) < ORDINARY else self.imported("to_number", code)

    def value(self, expression: ir.Expression) -> Code:
        match expression:
            case ir.Constant():
                return self.literal(self.uses.literal(expression.value, self.uses.of[expression]))
            case ir.Parameter():
                return Code(self.parameters[expression])
            case ir.Variable() | ir.List():
                return Code(self.owner.path_to(expression))
        assert isinstance(expression, ir.Apply)
        if self._depth == DEEPEST:
            inner = Expressions(self.owner, self.parameters)
            return self.helper("_formula", lambda: [Line(f"return {inner.value(expression).text}")])
        self._depth += 1
        code = self._application(expression)
        self._depth -= 1
        return code

    def number(self, expression: ir.Expression, as_float: bool = False) -> Code:
        if isinstance(expression, ir.Constant):
            number = to_number(expression.value)
            return self.literal(number if as_float else plain_number(number))
        code = self.value(expression)
        is_ready = self.facts.of(expression).only(Kind.COUNTABLE) and not as_float
        return code if is_ready else self.imported("to_number", code)

    def condition(self, expression: ir.Expression) -> Code:
        if isinstance(expression, ir.Constant):
            return TRUE if to_boolean(expression.value) else FALSE
        code = self.value(expression)
        return code if self.facts.of(expression).only(Kind.BOOL) else self.imported("to_boolean", code)

    def draws_at_random(self, expression: ir.Expression) -> bool:
        if not isinstance(expression, ir.Apply):
            return False
        function = expression.behaviour.function
        if function is data.item_of:
            words = self.facts.of(expression.arguments[0]).words
            if words is None or words & {"random", "any"}:
                return True
        return function is operators.pick_random or True in [self.draws_at_random(a) for a in expression.arguments]

    def _application(self, application: ir.Apply) -> Code:
        function, arguments = application.behaviour.function, application.arguments
        if function in ARITHMETIC:
            return self._arithmetic(application)
        if function in COMPARISONS:
            return self._comparison(function, *arguments)
        if function in (operators.both, operators.either):
            left, right = map(self.condition, arguments)
            # Scratch works out both sides, and so takes the same random numbers either way.
            if self.draws_at_random(arguments[1]):
                return eagerly(left, "&" if function is operators.both else "|", right)
            return (both if function is operators.both else either)(left, right)
        if function is operators.opposite:
            return negated(self.condition(arguments[0]))
        if function is operators.absolute:
            return Code(f"abs({self.number(arguments[0]).text})")
        if function is operators.join:
            return self._join(application)
        if function is events.when_greater_than:
            return self._sensor(*arguments)
        if lists := [each for each in arguments if isinstance(each, ir.List)]:
            return self._on_list(application, self.value(lists[0]).text)
        return self._call(application)

    def _call(self, application: ir.Apply) -> Code:
        behaviour = application.behaviour
        function = behaviour.function
        choice = ir.constant_text(application.arguments[0]) if application.arguments else None
        if function is control.stop and choice in STOPS:
            return Code(f"self.{STOPS[choice]}()")
        if function in (looks.costume, looks.backdrop) and choice:
            return Code(f"self.{function.__name__}_{'number' if choice == 'number' else 'name'}")
        arguments = [
            self._argument(function, *pair) for pair in zip(application.arguments, behaviour.casts, strict=True)
        ]
        if not behaviour.takes_sprite:
            name = FUNCTION_NAMES.get(function, function.__name__)
            assert hasattr(functions, name), f"blockvm.tools.api.operators lacks {name}"
            return self.imported(name, *arguments)
        name = f"self.{sprites.RENAMED.get(function, function.__name__)}"
        return Code(name if sprites.is_property(behaviour) else f"{name}({_listed(*arguments)})")

    def _argument(self, function: Callable[..., Any], argument: ir.Expression, cast: ir.Cast | None) -> Code:
        """The method casts it, so only a constant is worth casting here."""
        if not isinstance(argument, ir.Constant):
            return self.value(argument)
        if cast is to_number:
            return self.number(argument)
        if cast is not to_text and not (function is sensing.key_pressed and type(argument.value) is Numeral):
            return self.value(argument)
        text = from_units(to_text(argument.value))
        if text in MENU_CHOICES:
            return self.imported(MENU_CHOICES[text])
        return Code(quoted(text.lower() if function in (*IGNORING_CASE, sensing.current) and text.isascii() else text))

    def _on_list(self, application: ir.Apply, items: str) -> Code:
        function = application.behaviour.function
        others = [self.value(each) for each in application.arguments if not isinstance(each, ir.List)]
        if function is data.length_of_list:
            return Code(f"len({items})")
        if function is data.delete_of and others[0].text == '"all"':
            return Code(f"{items}.delete_all()")
        if function is data.list_contains:
            item = others[0].within(Binding.BITS)
            absent = Code(
                f"{item} not in {items}", Binding.COMPARISON, opposite=Code(f"{item} in {items}", Binding.COMPARISON)
            )
            return Code(f"{item} in {items}", Binding.COMPARISON, opposite=absent)
        return Code(f"{items}.{LIST_METHODS.get(function, function.__name__)}({_listed(*others)})")

    def _arithmetic(self, application: ir.Apply) -> Code:
        function, (first, second) = application.behaviour.function, application.arguments
        plan, sign = self.facts.sum(application), ARITHMETIC[function]
        if not plan.is_operator:
            return self._call(application)
        if self.is_negation(application):
            right = self.number(second)
            if right.binding is Binding.SIGN:
                return Code(f"0 - {right.text}", Binding.SUM)
            return Code(f"-{right.within(Binding.ATOM)}", Binding.SIGN)
        widen_right = plan.widen and isinstance(second, ir.Constant)
        left = self.number(first, plan.tame or (plan.widen and not widen_right))
        right = self.number(second, plan.tame or widen_right)
        if sign == "+" and isinstance(second, ir.Constant) and right.binding is Binding.SIGN and right.text != "-0.0":
            sign, right = "-", Code(right.text[1:])
        binding = Binding.SUM if sign in "+-" else Binding.PRODUCT
        return Code(f"{left.within(binding)} {sign} {right.within(binding + 1)}", binding)

    def is_negation(self, expression: ir.Expression) -> bool:
        """0 - x is -x but for the sign of a zero."""
        if not isinstance(expression, ir.Apply) or expression.behaviour.function is not operators.subtract:
            return False
        zero, plan = expression.arguments[0], self.facts.sum(expression)
        is_plain = not (plan.widen or plan.tame or Use.DIVISOR in self.uses.of[expression])
        return is_plain and isinstance(zero, ir.Constant) and to_number(zero.value) == 0

    def _comparison(self, function: Callable[..., Any], first: ir.Expression, second: ir.Expression) -> Code:
        sides = [self._compared_side(function, first, second), self._compared_side(function, second, first)]
        (left, left_facts), (right, right_facts) = sides
        if function is operators.equals:
            is_plain = _equal_alike(left_facts, right_facts) or _equal_alike(right_facts, left_facts)
        else:
            is_plain = (left_facts | right_facts).only(Kind.COUNTABLE)
        if not is_plain or left == right or (isinstance(first, ir.Constant) and isinstance(second, ir.Constant)):
            return self.imported(function.__name__, left, right)
        return compared(left.within(Binding.BITS), COMPARISONS[function], right.within(Binding.BITS))

    def _compared_side(
        self, function: Callable[..., Any], side: ir.Expression, other: ir.Expression
    ) -> tuple[Code, Facts]:
        """How a typed number is spelt matters only when it is put in order with text."""
        is_typed = isinstance(side, ir.Constant) and type(side.value) is Numeral and abs(side.value) < ORDINARY
        if is_typed and (function is operators.equals or self.facts.of(other).only(Kind.COUNTABLE)):
            return self.number(side), self.facts.operand(side)
        return self.value(side), self.facts.of(side)

    def _join(self, application: ir.Apply) -> Code:
        parts, pending = list[ir.Expression](), list[ir.Expression]([application])
        while pending:
            if isinstance(part := pending.pop(), ir.Apply) and part.behaviour.function is operators.join:
                pending += reversed(part.arguments)
            else:
                parts.append(part)
        codes = [self._argument(operators.join, part, to_text) for part in parts]
        holes = {part: code for part, code in zip(parts, codes, strict=True) if not isinstance(part, ir.Constant)}
        texts = [part for part in holes if not self.facts.of(part).only(Kind.COUNTABLE)]
        is_simple = all(self.facts.of(part).only(Kind.INT | Kind.BLANK | Kind.WORD | Kind.TEXT) for part in holes)
        # Only `join` notices a text that keeps doubling.
        if not holes or not is_simple or len(texts) > 1 or any('"' in code.text for code in holes.values()):
            return self.imported("join", *codes)
        pieces = (
            escaped(from_units(to_text(part.value))).replace("{", "{{").replace("}", "}}")
            if isinstance(part, ir.Constant)
            else f"{{{holes[part].text}}}"
            for part in parts
        )
        return Code(f'f"{"".join(pieces)}"')

    def _sensor(self, sensor: ir.Expression, threshold: ir.Expression) -> Code:
        name = (ir.constant_text(sensor) or "").lower()
        limit = self.number(threshold, as_float=not isinstance(threshold, ir.Constant)).within(Binding.BITS)
        return compared(f"self.{name}", ">", limit) if name in ("timer", "loudness") else FALSE


def _listed(*arguments: Code) -> str:
    return ", ".join(argument.text for argument in arguments)


def _equal_alike(one: Facts, other: Facts) -> bool:
    """Whether == agrees with Scratch, which reads text as a number if it can, and ignores letter case."""
    if one.only(Kind.COUNTABLE):
        return Kind.TEXT not in other.kinds and not (Kind.BOOL in one.kinds and Kind.WORD in other.kinds)
    if one.kinds != Kind.WORD or one.words is None or any(max(word, default="") > "\ud7ff" for word in one.words):
        return False
    cased = {word.lower(): word for word in one.words if word.lower() != word.upper()}
    if not cased:
        return True
    if other.words is None or (Kind.BOOL in other.kinds and cased.keys() & {"true", "false"}):
        return False
    return all(cased.get(word.lower(), word) == word for word in one.words | other.words)
