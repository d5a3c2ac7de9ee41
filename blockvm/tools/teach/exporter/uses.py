"""Backward data-flow analysis of how each value is used.

Whatever is typed into a block is text, even a number. It can be written as a Python number if no use of it could tell
the two apart.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import IntFlag, auto
from typing import Any

from blockvm.interpreter.blocks import data, looks, operators, sensing, sound
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.inference import Flow, Holder, flows_in
from blockvm.interpreter.values import Numeral, Value, from_units, to_boolean, to_number, to_text, to_value
from blockvm.tools.api.values import BLANK
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.teach.exporter.flags import memoized
from blockvm.tools.teach.exporter.nodes import For, NamedConstant, letters, maximum, minimum
from blockvm.tools.teach.exporter.returns import returned_by
from blockvm.tools.teach.exporter.traversal import statements_in


@memoized
class Use(IntFlag):
    NONE = 0
    OPERAND = auto()
    """An operand of one of Python's arithmetic or ordering operators."""
    DIVISOR = auto()
    """The sign of a zero matters."""
    CONDITION = auto()
    TEXT = auto()
    """Its exact text can be observed, as any variable's can."""
    LETTERS = auto()
    BUBBLE = auto()
    """A bubble rounds a number, but not text."""
    ASSET = auto()
    """Selects a costume or sound: by name first if it is text, and by position if it is a number."""
    KEY = auto()
    CONTENTS = auto()
    """Its list is shown whole, which joins single letters without spaces."""
    COMPARED = auto()


ARITHMETIC = {operators.add: "+", operators.subtract: "-", operators.multiply: "*", operators.divide: "/"}
ARITHMETIC[operators.mod] = "%"
LIST_STORES: dict[Callable[..., Any], tuple[int, int]] = {
    data.add_to: (0, 1),
    data.insert_at: (0, 2),
    data.replace_item: (2, 1),
}
"""The indices of the item and list arguments."""
_CHOOSERS = (looks.switch_costume, looks.switch_backdrop, looks.switch_backdrop_and_wait)
_SPECIAL_USES: dict[Callable[..., Any], Use] = {
    **dict.fromkeys((operators.less_than, operators.greater_than), Use.OPERAND | Use.COMPARED),
    operators.equals: Use.COMPARED,
    **dict.fromkeys((operators.letter_of, operators.length_of, operators.text_contains, letters), Use.LETTERS),
    **dict.fromkeys((looks.say, looks.say_for, looks.think, looks.think_for), Use.BUBBLE),
    **dict.fromkeys((*_CHOOSERS, sound.start_sound, sound.play_sound_until_done), Use.ASSET),
    sensing.key_pressed: Use.KEY,
    data.contents: Use.CONTENTS,
}


class Uses:
    def __init__(self, targets: list[ir.Target], plain: bool, constants: Iterable[NamedConstant]) -> None:
        self.plain = plain
        self.of: dict[ir.Expression, Use] = defaultdict(lambda: Use.NONE)
        self.in_number_slot: set[ir.Expression] = set()
        """The expressions that go directly into a number slot of a sprite's block."""
        self._targets = targets
        self._asset_names = {each.name for target in targets for each in target.source.costumes}
        self._asset_names |= {each.name for target in targets for each in target.source.sounds}
        statements = statements_in(targets)
        self.flows = [*flows_in(targets), *filter(None, map(_flow_into_list, statements))]
        self.flows += [(each.limit, each.variable) for each in statements if isinstance(each, For)]
        self.flows += [(each.constant, each) for each in constants]
        self.returned: dict[ir.Procedure, ir.Parameter] = {}
        """A returned value flows as an argument does, so each function has a parameter to stand for it."""
        for procedure in (each for target in targets for each in target.all_procedures()):
            for value in returned_by(procedure):
                self.flows.append((value, self.returned.setdefault(procedure, ir.Parameter("returned"))))
        self.destinations: dict[ir.Expression, Holder] = dict(self.flows)
        self.inflows: dict[Holder, list[ir.Expression]] = defaultdict(list)
        for value, holder in self.flows:
            self.inflows[holder].append(value)
        pending = [(value, Use.NONE) for value, _ in self.flows]
        pending += filter(None, map(_use_by, statements))
        for target in targets:
            holders: list[Holder] = [*target.variables.values(), *target.lists.values()]
            pending += [(holder, Use.NONE if plain else Use.TEXT) for holder in holders]
            pending += [(script.condition, Use.NONE) for script in target.scripts if script.condition]
        while pending:
            expression, use = pending.pop()
            if expression not in self.of or use & ~self.of[expression]:
                self.of[expression] |= use
                if not isinstance(expression, ir.Constant):
                    pending += self._propagated(expression, self.of[expression])

    def literal(self, value: Value, use: Use) -> Any:
        """The Python value to write for it: an int, float, bool, str, `Numeral` or `BLANK`."""
        if use == Use.CONDITION:
            return to_boolean(value)
        if type(value) is Numeral and self._must_stay_text(value, use):
            return value if Use.OPERAND in use and not self.plain else value.text
        if isinstance(value, str):
            return (0 if self.plain else BLANK) if not value and Use.OPERAND in use else from_units(value)
        return value if type(value) is bool else plain_number(value)

    def starting_item(self, item: Value, items: ir.List) -> Any:
        """A list's initial item may be saved as JSON, so it is never a `Numeral` or `BLANK`."""
        if self.plain:
            return self.literal(to_value(item), self.of[items])
        return self.literal(to_value(item), self.of[items] & ~Use.OPERAND & ~self._letters_if_operand(items))

    def variables_read_by(self, reading: ir.Apply) -> list[ir.Variable]:
        """The variables that a block such as `score of Cat` may read."""
        name, owner = map(ir.constant_text, reading.arguments)
        owners = [
            target
            for target in self._targets
            if owner is None or from_units(owner) == ("_stage_" if target.source.is_stage else target.source.name)
        ]
        if name is None:
            return [variable for target in owners for variable in target.variables.values()]
        return [target.variables[name] for target in owners if name in target.variables]

    def _letters_if_operand(self, items: ir.List) -> Use:
        return Use.LETTERS if Use.OPERAND in self.of[items] else Use.NONE

    def _must_stay_text(self, numeral: Numeral, use: Use) -> bool:
        text, number = numeral.text, float(numeral)
        if self.plain and Use.OPERAND in use:
            return Use.LETTERS in use and text != to_text(number)
        if text != to_text(number) or not text[-1].isdigit() or "e" in text:
            return bool(use & (Use.TEXT | Use.CONDITION))
        return (
            (Use.LETTERS in use and Use.OPERAND not in use)
            or (Use.BUBBLE in use and number % 1 != 0 and text != f"{number:.2f}")
            or (Use.ASSET in use and text in self._asset_names)
            or (Use.KEY in use and 32 <= number <= 90)
            or (Use.CONTENTS in use and len(text) == 1)
        )

    def _propagated(self, expression: ir.Expression, use: Use) -> Iterator[tuple[ir.Expression, Use]]:
        if not isinstance(expression, ir.Apply):
            if isinstance(expression, Holder):
                yield from ((source, use) for source in self.inflows.get(expression, ()))
            elif isinstance(expression, ir.Result):
                yield self.returned[expression.call.procedure], use
            return
        function, arguments = expression.behaviour.function, expression.arguments
        if function is data.item_of:
            yield from zip(arguments, (Use.NONE, use & ~Use.CONTENTS), strict=True)
            return
        if function in (minimum, maximum):
            yield from ((each, use | Use.TEXT | Use.OPERAND | Use.COMPARED) for each in arguments)
            return
        if function is sensing.property_of:
            yield from ((variable, use) for variable in self.variables_read_by(expression))
        for index, (argument, cast) in enumerate(zip(arguments, expression.behaviour.casts, strict=True)):
            if cast is to_number:
                self.in_number_slot.update([argument] * expression.behaviour.takes_sprite)
                is_pythons = self.plain and not expression.behaviour.takes_sprite
                yield argument, _use_of_number(expression, index, use) | (Use.OPERAND if is_pythons else Use.NONE)
            elif function is operators.pick_random:
                yield argument, Use.TEXT | use & Use.DIVISOR
            else:
                yield (
                    argument,
                    Use.CONDITION if cast is to_boolean else Use.TEXT | _SPECIAL_USES.get(function, Use.NONE),
                )


def _flow_into_list(statement: ir.Statement) -> Flow | None:
    if isinstance(statement, ir.Do) and (places := LIST_STORES.get(statement.action.behaviour.function)):
        item, items = (statement.action.arguments[place] for place in places)
        assert isinstance(items, ir.List)
        return item, items
    return None


def _use_by(statement: ir.Statement) -> tuple[ir.Expression, Use] | None:
    match statement:
        case ir.If(condition=condition) | ir.While(condition=condition) | ir.WaitUntil(condition=condition):
            return condition, Use.CONDITION
        case ir.Do(action=value) | ir.Repeat(times=value) | ir.ForEach(limit=value):
            return value, Use.NONE
    return None


def _use_of_number(application: ir.Apply, index: int, use: Use) -> Use:
    function = application.behaviour.function
    if function is operators.absolute:
        return Use.OPERAND
    if function not in ARITHMETIC:
        return Use.NONE if application.behaviour.takes_sprite else use & Use.DIVISOR
    use = Use.OPERAND | use & Use.DIVISOR
    other = application.arguments[1 - index]
    if function in (operators.add, operators.subtract):
        return use & ~Use.DIVISOR if isinstance(other, ir.Constant) and to_number(other.value) else use
    return use | (Use.DIVISOR if index and function is operators.divide else Use.NONE)
