"""Finds what each value is later used for.

Whatever is typed into a block is text, even a number. It may be written as a Python number wherever nothing that
becomes of it could tell the two apart.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from enum import IntFlag, auto
from typing import Any

from blockvm.interpreter.blocks import data, looks, operators, sensing, sound
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import Numeral, Value, from_units, to_boolean, to_number, to_text, to_value
from blockvm.tools.api.values import BLANK
from blockvm.tools.formats.conventions import plain_number

Holder = ir.Variable | ir.Parameter | ir.List


class Use(IntFlag):
    NONE = 0
    COUNTED = auto()
    """By one of Python's operators."""
    MULTIPLIED = auto()
    DIVISOR = auto()
    """So the sign of a zero matters."""
    TESTED = auto()
    SPELT = auto()
    """Its text can be seen, as that of any variable can."""
    LETTERS = auto()
    SAID = auto()
    """A bubble rounds a number, and not text."""
    CHOSEN = auto()
    """As a costume or sound: text is a name first, and a number a position."""
    KEY = auto()
    LISTED = auto()
    """A whole list of single letters is joined without spaces."""


ARITHMETIC = {operators.add: "+", operators.subtract: "-", operators.multiply: "*", operators.divide: "/"}
ARITHMETIC[operators.mod] = "%"
LIST_STORES: dict[Callable[..., Any], tuple[int, int]] = {
    data.add_to: (0, 1),
    data.insert_at: (0, 2),
    data.replace_item: (2, 1),
}
"""Which arguments are the item and the list."""
_CHOOSERS = (looks.switch_costume, looks.switch_backdrop, looks.switch_backdrop_and_wait)
_SPECIAL_USES: dict[Callable[..., Any], Use] = {
    **dict.fromkeys((operators.less_than, operators.greater_than), Use.COUNTED),
    **dict.fromkeys((operators.letter_of, operators.length_of, operators.text_contains), Use.LETTERS),
    **dict.fromkeys((looks.say, looks.say_for, looks.think, looks.think_for), Use.SAID),
    **dict.fromkeys((*_CHOOSERS, sound.start_sound, sound.play_sound_until_done), Use.CHOSEN),
    sensing.key_pressed: Use.KEY,
    data.contents: Use.LISTED,
}


class Uses:
    def __init__(self, targets: list[ir.Target]) -> None:
        self.of: dict[ir.Expression, Use] = defaultdict(lambda: Use.NONE)
        self.inflows: dict[Holder, list[ir.Expression]] = defaultdict(list)
        self._targets = targets
        self._asset_names = {each.name for target in targets for each in target.source.costumes}
        self._asset_names |= {each.name for target in targets for each in target.source.sounds}
        self._pending: list[tuple[ir.Expression, Use]] = []
        for target in targets:
            self._pending += [(variable, Use.SPELT) for variable in target.variables.values()]
            self._pending += [(items, Use.SPELT) for items in target.lists.values()]
            self._pending += [(script.condition, Use.NONE) for script in target.scripts if script.condition]
            for procedure in target.all_procedures():
                for statement in ir.walk(procedure.body):
                    self._start_from(statement)
        while self._pending:
            expression, use = self._pending.pop()
            if expression not in self.of or use & ~self.of[expression]:
                self.of[expression] |= use
                self._pending += self._passed_on(expression, self.of[expression])

    def literal(self, value: Value, use: Use) -> Any:
        """The Python value to write for it: an int, float, bool, str, `Numeral` or `BLANK`."""
        if use == Use.TESTED:
            return to_boolean(value)
        if type(value) is Numeral and self._must_stay_text(value, use):
            return value if Use.COUNTED in use else value.text
        if isinstance(value, str):
            return BLANK if not value and Use.COUNTED in use else from_units(value)
        return value if type(value) is bool else plain_number(value)

    def starting_item(self, item: Value, items: ir.List) -> Any:
        return self.literal(to_value(item), self.of[items] & ~Use.COUNTED & ~self._letters_if_counted(items))

    def variables_read_by(self, reading: ir.Apply) -> list[ir.Variable]:
        """Those that a block such as `score of Cat` can mean."""
        name, owner = map(ir.constant_text, reading.arguments)
        owners = [
            target
            for target in self._targets
            if owner is None or from_units(owner) == ("_stage_" if target.source.is_stage else target.source.name)
        ]
        if name is None:
            return [variable for target in owners for variable in target.variables.values()]
        return [target.variables[name] for target in owners if name in target.variables]

    def _letters_if_counted(self, items: ir.List) -> Use:
        return Use.LETTERS if Use.COUNTED in self.of[items] else Use.NONE

    def _must_stay_text(self, numeral: Numeral, use: Use) -> bool:
        text, number = numeral.text, float(numeral)
        if text != to_text(number) or not text[-1].isdigit() or "e" in text:
            return bool(use & (Use.SPELT | Use.TESTED))
        return (
            (Use.LETTERS in use and Use.COUNTED not in use)
            or (Use.SAID in use and number % 1 != 0 and text != f"{number:.2f}")
            or (Use.CHOSEN in use and text in self._asset_names)
            or (Use.KEY in use and 32 <= number <= 90)
            or (Use.LISTED in use and len(text) == 1)
        )

    def _start_from(self, statement: ir.Statement) -> None:
        flows: list[tuple[ir.Expression, Holder]] = []
        match statement:
            case ir.Assign():
                flows = [(statement.value, statement.variable)]
            case ir.Call():
                flows = list(zip(statement.arguments, statement.procedure.parameters, strict=True))
            case ir.Do(action=action):
                self._pending.append((action, Use.NONE))
                if places := LIST_STORES.get(action.behaviour.function):
                    item, items = (action.arguments[place] for place in places)
                    assert isinstance(items, ir.List)
                    flows = [(item, items)]
            case ir.If(condition=condition) | ir.While(condition=condition) | ir.WaitUntil(condition=condition):
                self._pending.append((condition, Use.TESTED))
            case ir.Repeat(times=count) | ir.ForEach(limit=count):
                self._pending.append((count, Use.NONE))
        for expression, holder in flows:
            self.inflows[holder].append(expression)
            self._pending.append((expression, Use.NONE))

    def _passed_on(self, expression: ir.Expression, use: Use) -> Iterator[tuple[ir.Expression, Use]]:
        if not isinstance(expression, ir.Apply):
            if isinstance(expression, Holder):
                yield from ((source, use) for source in self.inflows.get(expression, ()))
            return
        function, arguments = expression.behaviour.function, expression.arguments
        if function is data.item_of:
            yield from zip(arguments, (Use.NONE, use & ~Use.LISTED), strict=True)
            return
        if function is sensing.property_of:
            yield from ((variable, use) for variable in self.variables_read_by(expression))
        for index, (argument, cast) in enumerate(zip(arguments, expression.behaviour.casts, strict=True)):
            if cast is to_number:
                yield argument, _use_of_number(expression, index, use)
            else:
                yield argument, Use.TESTED if cast is to_boolean else Use.SPELT | _SPECIAL_USES.get(function, Use.NONE)


def _use_of_number(application: ir.Apply, index: int, use: Use) -> Use:
    function = application.behaviour.function
    if function is operators.absolute:
        return Use.COUNTED | use & Use.MULTIPLIED
    if function not in ARITHMETIC:
        return Use.NONE if application.behaviour.takes_sprite else use & Use.DIVISOR
    use = Use.COUNTED | use & (Use.DIVISOR | Use.MULTIPLIED)
    other = application.arguments[1 - index]
    if function in (operators.add, operators.subtract):
        return use & ~Use.DIVISOR if isinstance(other, ir.Constant) and to_number(other.value) else use
    if function is operators.multiply:
        return use | Use.MULTIPLIED
    return use & ~Use.MULTIPLIED | (Use.DIVISOR if index and function is operators.divide else Use.NONE)
