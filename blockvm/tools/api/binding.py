"""Offers a block's behaviour as a method or a function, which casts its arguments as the block's slots do."""

import inspect
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.compiler.ir import Behaviour, Type
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import to_color, to_number, to_text
from blockvm.tools.api.values import ORDINARY, from_scratch, to_scratch

Slots = ParamSpec("Slots")
Result = TypeVar("Result")


def function(behaviour: Callable[Slots, Result], name: str = "") -> Callable[Slots, Result]:
    return _bind(behaviour, name)


def method(behaviour: Callable[Concatenate[Sprite, Slots], Result]) -> Callable[Concatenate[Any, Slots], Result]:
    return _bind(behaviour)


def waiting(behaviour: Callable[Concatenate[Sprite, Slots], Any]) -> Callable[Concatenate[Any, Slots], Any]:
    """For a block that takes time. The method returns when it is over, with True if the script slept."""
    return _bind(behaviour)


def _bind(behaviour: Callable[..., Any], name: str = "") -> Callable[..., Any]:
    """Writes the wrapper out, as dataclasses does: it gets real parameters, and is several times as fast."""
    facts = Behaviour.of(behaviour)
    slots = list(inspect.signature(behaviour).parameters)[facts.takes_sprite :]
    namespace: dict[str, Callable[..., Any]] = {
        "behaviour": behaviour,
        "to_scratch": to_scratch,
        "from_scratch": from_scratch,
    }
    arguments = ["self._sprite"] * facts.takes_sprite
    for slot, cast, is_field in zip(slots, facts.casts, _fields(behaviour) or [False] * len(slots), strict=True):
        argument = slot if is_field else f"to_scratch({slot})"
        if cast:
            namespace[cast.__name__] = cast
            argument = f"{cast.__name__}({argument})"
        if cast is to_text:
            argument = f"{slot} if type({slot}) is str and {slot}.isascii() else {argument}"
        elif cast in (to_number, to_color):
            whole = f"{slot} + 0.0 if type({slot}) is int and -1e15 < {slot} < 1e15"
            argument = f"{slot} if type({slot}) is float and {slot} == {slot} else {whole} else {argument}"
        arguments.append(argument)
    call = f"behaviour({', '.join(arguments)})"
    if facts.waits:
        call = f"self._director.carry_out({call})"
    elif facts.result in Type.FLOAT and facts.result:
        call = f"result if {-ORDINARY} < (result := {call}) < {ORDINARY} else from_scratch(result)"
    elif facts.result not in Type.BOOLEAN:
        call = f"from_scratch({call})"
    name = name or behaviour.__name__
    source = f"def {name}({', '.join(['self'] * facts.takes_sprite + slots)}): return {call}"
    exec(compile(source, __file__, "exec"), namespace)
    namespace[name].__doc__ = behaviour.__doc__
    return namespace[name]


def _fields(behaviour: Callable[..., Any]) -> list[bool]:
    """Which of its slots are square menus, whose text is a name and not a value."""
    blocks = (block for block in BLOCKS.values() if block.behaviour is behaviour)
    return [slot.kind is Kind.FIELD for block in blocks for slot in block.slots.values()]
