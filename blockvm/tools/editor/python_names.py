"""How a Python program writes each block, for the block reference."""

import inspect

import blockvm
from blockvm.interpreter.blocks import BLOCKS
from blockvm.tools.api.binding import NAMES
from blockvm.tools.api.hats import DECORATORS
from blockvm.tools.api.sprites import Actor

_IDIOMS = {
    "looks_costumenumbername": "self.costume_number",
    "looks_backdropnumbername": "self.backdrop_number",
    "control_repeat": "for _ in range(10):",
    "control_forever": "while True:",
    "control_if": "if a:",
    "control_if_else": "if a: ... else:",
    "control_wait_until": "self.wait_until(lambda: a)",
    "control_repeat_until": "while not a:",
    "control_while": "while a:",
    "control_for_each": "for i in range(1, n + 1):",
    "control_stop": "self.stop_all()",
    "procedures_return": "return a",
    "blk_local": "i = 0",
    "blk_for": "for i in range(1, 11):",
    "blk_for_in": "for item in xs:",
    "blk_break": "break",
    "blk_continue": "continue",
    "operator_add": "a + b",
    "operator_subtract": "a - b",
    "operator_multiply": "a * b",
    "operator_divide": "a / b",
    "operator_mod": "a % b",
    "operator_gt": "a > b",
    "operator_lt": "a < b",
    "operator_equals": "a == b",
    "operator_and": "a and b",
    "operator_or": "a or b",
    "operator_not": "not a",
    "operator_join": "join(a, b)",
    "operator_letter_of": "letter_of(i, text)",
    "operator_length": "len(text)",
    "operator_mathop": "abs(a)",
    "data_setvariableto": "self.score = 0",
    "data_changevariableby": "self.score += 1",
    "data_addtolist": "xs.append(a)",
    "data_deleteoflist": "del xs[i - 1]",
    "data_deletealloflist": "xs.clear()",
    "data_insertatlist": "xs.insert(i - 1, a)",
    "data_replaceitemoflist": "xs[i - 1] = a",
    "data_itemoflist": "xs[i - 1]",
    "data_itemnumoflist": "xs.index(a) + 1",
    "data_lengthoflist": "len(xs)",
    "data_listcontainsitem": "a in xs",
}
"""Where Python has a way of its own, or the block is not one member."""


def python_for(opcode: str) -> str | None:
    if opcode in _IDIOMS:
        return _IDIOMS[opcode]
    if hat := DECORATORS.get(opcode):
        return f"@{hat}{_brackets(getattr(blockvm, hat))}".removesuffix("(script)")
    behaviour = BLOCKS[opcode].behaviour
    if not behaviour or not (name := NAMES.get(behaviour)):
        return None
    if member := getattr(Actor, name, None):
        return f"self.{name}" if isinstance(member, property) else f"self.{name}{_brackets(member)}"
    return f"{name}{_brackets(getattr(blockvm, name))}"


def _brackets(function: object) -> str:
    assert callable(function)
    return f"({', '.join(name for name in inspect.signature(function).parameters if name != 'self')})"
