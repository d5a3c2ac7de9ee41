"""Compiles expressions to Python. Where types allow, a block's common case is inlined, with a call for the rest."""

import ast
from collections.abc import Callable
from math import isnan
from typing import Any

from blockvm import limits
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir, templates
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.compiler.namespace import Namespace
from blockvm.interpreter.compiler.support import LONG_TEXT
from blockvm.interpreter.values import Numeral, Value, number_or_nan, to_boolean, to_color, to_number, to_text

MAX_DEPTH = 30
"""A deeper expression is cut into several functions, to stay within the limits of Python's own compiler."""

ARITHMETIC: dict[object, str] = {operators.add: "a + b", operators.subtract: "a - b", operators.multiply: "a * b"}
COMPARISONS = {operators.less_than: "a < b", operators.greater_than: "a > b", operators.equals: "a == b"}
NAN_AWARE_COMPARISONS = {
    operators.less_than: "(t := a) < (u := b) or (not t >= u and slow_path(c, d))",
    operators.greater_than: "(t := a) > (u := b) or (not t <= u and slow_path(c, d))",
    operators.equals: "(t := a) == (u := b) or (t != t and slow_path(c, d))",
}
LOGIC = {operators.both: ("a and b", "a & b"), operators.either: ("a or b", "a | b")}
SEARCHES: dict[object, int] = {data.item_number: 1, data.list_contains: 0, data.contents: 0, operators.text_contains: 0}
"""The blocks that read all of a list or a text, and which slot holds that."""
UNARY: dict[Callable[..., Any], str] = {
    operators.opposite: "not a",
    operators.absolute: "abs(a)",
    operators.length_of: "len(a) + 0.0",
    data.length_of_list: "len(a) + 0.0",
}


class Expressions:
    """Writes the expressions of one Python function."""

    def __init__(self, names: Namespace, procedure: ir.Procedure, speculative: bool = True) -> None:
        self.speculative = speculative
        """Whether a formula may be checked for NaN once, at its end, instead of at each step."""
        self.names = names
        self.procedure = procedure
        self.line = procedure.source.place.line if procedure.source.place else 1
        self.parameters = {parameter: f"argument{index}" for index, parameter in enumerate(procedure.parameters)}
        self._own: dict[ir.Variable | ir.List, str] = {}
        self._depth = 0

    def build(self, template: str, **parts: templates.Part) -> ast.expr:
        """The template may use `t` and `u` as temporaries, which are unique to this depth of the expression."""
        return templates.expression(template, self.line, t=f"t{self._depth}", u=f"u{self._depth}", **parts)

    def emit(self, template: str, **parts: templates.Part) -> list[ast.stmt]:
        return templates.statements(template, self.line, **parts)

    def function(self, body: list[ast.stmt], *more_parameters: str) -> ast.FunctionDef:
        """Wraps a body in a function, which starts by looking up the clone's variables and lists."""
        start: list[ast.stmt] = []
        for holder, local in self._own.items():
            template = "a = sprite.lists[b]" if isinstance(holder, ir.List) else "a = sprite.variables[b]"
            start += self.emit(template, a=local, b=self.constant(holder.name))
        [function] = self.emit("def block(): body", body=start + body or self.emit("pass"))
        assert isinstance(function, ast.FunctionDef)
        names = ["sprite", *self.parameters.values(), *more_parameters]
        function.args.args = [ast.arg(name, lineno=self.line, col_offset=0) for name in names]
        return function

    def own_arguments(self) -> list[ast.expr]:
        return [templates.name(name, self.line) for name in ("sprite", *self.parameters.values())]

    def storage(self, holder: ir.Variable | ir.List) -> str:
        if holder.shared or not self.procedure.owner.cloned:
            return self.names.storage_name(self.procedure.owner, holder)
        return self._own.setdefault(holder, f"own{len(self._own)}")

    def constant(self, value: Value) -> ast.expr:
        if type(value) is Numeral:
            return templates.name(self.names.name_of(value), self.line)
        return templates.constant(value, self.line)

    def value(self, expression: ir.Expression) -> ast.expr:
        match expression:
            case ir.Constant():
                return self.constant(expression.value)
            case ir.Variable():
                return self.build("a.value", a=self.storage(expression))
            case ir.Parameter():
                return templates.name(self.parameters[expression], self.line)
            case ir.List():
                return templates.name(self.storage(expression), self.line)
            case ir.Resolved():
                return templates.name(self.names.name_of(expression.thing), self.line)
        if self._depth == MAX_DEPTH:
            return self._outlined(expression)
        self._depth += 1
        if isinstance(expression, ir.Result):
            result = self.value(expression.call.procedure.result)
            tree = self.build("a or b", a=self.call_procedure(expression.call), b=result)
        elif self.speculative and _nan_checks(expression) > 1 and not ir.has_effects(expression):
            tree = self.build("t if (t := a) == t else b", a=self._unchecked(expression), b=self._outlined(expression))
        else:
            tree = self._inlined(expression) or self.call(expression)
        self._depth -= 1
        return tree

    def cast(self, expression: ir.Expression, cast: ir.Cast | None) -> ast.expr:
        if cast is None:
            return self.value(expression)
        if isinstance(expression, ir.Constant):
            return self.constant(cast(expression.value))
        kind, tree = expression.type, self.value(expression)
        if kind is ir.CAST_RESULTS[cast]:
            return tree
        if cast in (to_number, to_color) and kind in Type.FLOAT:
            return self.build("t if (t := a) == t else 0.0", a=tree)
        if cast is to_number:
            return self.build("t if type(t := a) is float and t == t else to_number(t)", a=tree)
        return self.build("a(b)", a=self.names.name_of(cast), b=tree)

    def condition(self, expression: ir.Expression) -> ast.expr:
        return self.cast(expression, to_boolean)

    def call(self, application: ir.Apply) -> ast.expr:
        behaviour = application.behaviour
        arguments = [self.cast(*pair) for pair in zip(application.arguments, behaviour.casts, strict=True)]
        if (searched := SEARCHES.get(behaviour.function)) is not None:
            arguments[searched] = self.build("meter.searched(a)", a=arguments[searched])
        template = "a(sprite, b)" if behaviour.takes_sprite else "a(b)"
        return self.build(template, a=self.names.name_of(behaviour.function), b=arguments)

    def action(self, application: ir.Apply) -> list[ast.stmt]:
        match application.behaviour.function, application.arguments:
            case data.add_to, [item, items]:
                template = "t = a\nif len(b) < c: b.append(t)"
                max_items = templates.constant(limits.LIST_ITEMS, self.line)
                return self.emit(template, a=self.value(item), b=self.value(items), c=max_items)
            case data.replace_item, [index, items, item]:
                template = (
                    f"t = index\nu = item\nif {_is_position(index, 't')}: b[at] = u\nelse: slow_path(sprite, t, b, u)"
                )
                slow_path = self.names.name_of(data.replace_item)
                parts = {"index": self.value(index), "item": self.value(item), "b": self.value(items)}
                return self.emit(template, slow_path=slow_path, **parts)
        return [ast.Expr(self.value(application), lineno=self.line, col_offset=0)]

    def _outlined(self, expression: ir.Expression) -> ast.expr:
        """Moves an expression into its own function, which checks each step for NaN and is compiled lazily."""
        if ir.makes_call(expression):
            part = self.procedure.part([ir.with_calls(ir.Return(self.procedure.source, expression))])
            return self.build("a and b", a=self.call_part(part), b=self.value(ir.RETURNED))
        return self.build("a(b)", a=self.names.expression_name(self.procedure, expression), b=self.own_arguments())

    def call_procedure(self, call: ir.Call) -> ast.expr:
        return self.build("a(b)", a=self.names.plain_name(call.procedure), b=self.arguments_of(call))

    def arguments_of(self, call: ir.Call) -> list[ast.expr]:
        return self.own_arguments()[:1] + [self.value(argument) for argument in call.arguments]

    def call_part(self, part: ir.Procedure) -> ast.expr:
        return self.build("a(b)", a=self.names.plain_name(part), b=self.own_arguments())

    def _unchecked(self, expression: ir.Expression) -> ast.expr:
        """Arithmetic without NaN checks. NaN propagates, so if the result is not NaN then no step was."""
        if not (template := _arithmetic_of(expression)) or self._depth == MAX_DEPTH:
            unchecked = expression.type in Type.NUMERIC and not isinstance(expression, ir.Constant)
            return self.value(expression) if unchecked else self._operand(expression)
        assert isinstance(expression, ir.Apply)
        self._depth += 1
        left, right = [self._unchecked(side) for side in expression.arguments]
        self._depth -= 1
        return self.build(template, a=left, b=right)

    def _operand(self, expression: ir.Expression) -> ast.expr:
        """Casts to a number. A numeral is left as it is, since it is a float."""
        if isinstance(expression, ir.Constant):
            return self.constant(to_number(expression.value))
        if expression.type in Type.COUNTABLE:
            return self.value(expression)
        if expression.type in Type.NUMERIC:
            return self.build("t if (t := a) == t else 0.0", a=self.value(expression))
        return self.build("t if isinstance(t := a, float) and t == t else to_number(t)", a=self.value(expression))

    def _inlined(self, application: ir.Apply) -> ast.expr | None:
        function, arguments = application.behaviour.function, application.arguments
        if function in UNARY:
            return self.build(UNARY[function], a=self.cast(arguments[0], ir.Behaviour.of(function).casts[0]))
        if function is data.contents:
            return self.build("meter.charged(a)", a=self.call(application))
        if len(arguments) != 2:
            return None
        left, right = arguments
        if function is operators.join:
            joining = f"t if len(t := a + b) < {LONG_TEXT} else meter.charged(t)"
            return self.build(joining, a=self.cast(left, to_text), b=self.cast(right, to_text))
        if template := _arithmetic_of(application):
            return self.build(template, a=self._operand(left), b=self._operand(right))
        if function in COMPARISONS:
            return (
                self._equals_word(*word)
                if (word := ir.compared_word(application))
                else self._comparison(function, left, right)
            )
        if function in LOGIC:
            lazy, eager = LOGIC[function]
            return self.build(eager if ir.has_effects(right) else lazy, a=self.condition(left), b=self.condition(right))
        slow_path = self.names.name_of(function)
        if function is data.item_of:
            template = f"b[at] if {_is_position(left, '(t := a)')} else slow_path(sprite, t, b)"
            return self.build(template, a=self.value(left), b=self.value(right), slow_path=slow_path)
        divisor = to_number(right.value) if isinstance(right, ir.Constant) else 0.0
        if function is operators.mod and divisor > 0:
            template = "t % b if (t := a) > 0.0 else slow_path(t, b)"
            return self.build(template, a=self._operand(left), b=self.constant(divisor), slow_path=slow_path)
        return None

    def _comparison(self, function: Callable[..., Any], left: ir.Expression, right: ir.Expression) -> ast.expr | None:
        if any(isinstance(side, ir.Constant) and isnan(number_or_nan(side.value)) for side in (left, right)):
            return None
        fast_path, slow_path = COMPARISONS[function], self.names.name_of(function)
        a, b = self.value(left), self.value(right)
        # A plain float is quicker to compare than a numeral.
        fast_a, fast_b = (
            self._operand(side) if isinstance(side, ir.Constant) else tree for side, tree in ((left, a), (right, b))
        )
        # NaN is compared as the text "NaN", which can be greater or less than a number but never equal to one.
        nan_matters = function is not operators.equals or not isinstance(right, ir.Constant)
        if (left.type | right.type) in (Type.COUNTABLE if nan_matters else Type.NUMERIC):
            return self.build(fast_path, a=fast_a, b=fast_b)
        left_value, right_value = self.build("t"), self.build("u")
        if (left.type | right.type) in Type.NUMERIC:
            originals = {"c": left_value if fast_a is a else a, "d": right_value if fast_b is b else b}
            return self.build(NAN_AWARE_COMPARISONS[function], a=fast_a, b=fast_b, slow_path=slow_path, **originals)
        if isinstance(right, ir.Constant):
            guard, right_value, given = "isinstance(t := a, float)" + " and t == t" * nan_matters, fast_b, "b"
        else:
            guard, given = "isinstance(t := a, float) & isinstance(u := b, float) and t == t and u == u", "u"
        tree = self.build(fast_path, a=left_value, b=right_value)
        return self.build(
            f"fast_path if {guard} else slow_path(t, {given})", a=a, b=b, fast_path=tree, slow_path=slow_path
        )

    def _equals_word(self, expression: ir.Expression, word: str) -> ast.expr:
        if word == word.upper():
            return self.build("a == b", a=self.value(expression), b=self.constant(word))
        return self.build("a.lower() == b", a=self.cast(expression, to_text), b=self.constant(word))


def _is_position(index: ir.Expression, first_use: str) -> str:
    """A template that tests whether `t` is a numeric position in the list `b`, and if so sets `at` to its index."""
    start = f"{first_use} >= 1.0" if index.type in Type.NUMERIC else f"isinstance({first_use}, float) and t >= 1.0"
    return f"{start} and t < 1e9 and (at := trunc(t) - 1) < len(b)"


def _arithmetic_of(expression: ir.Expression) -> str | None:
    """The template for addition, subtraction, multiplication, or division by a constant other than zero."""
    if not isinstance(expression, ir.Apply):
        return None
    if expression.behaviour.function is operators.divide:
        divisor = expression.arguments[1]
        return "a / b" if isinstance(divisor, ir.Constant) and to_number(divisor.value) != 0 else None
    return ARITHMETIC.get(expression.behaviour.function)


def _nan_checks(expression: ir.Apply) -> int:
    """How many NaN checks speculation would save in a formula."""
    count, pending = 0, [expression] if _arithmetic_of(expression) else []
    while pending:
        for side in pending.pop().arguments:
            count += Type.NAN in side.type and side.type in Type.NUMERIC
            if isinstance(side, ir.Apply) and _arithmetic_of(side):
                pending.append(side)
    return count
