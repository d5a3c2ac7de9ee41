"""Wraps a block's behaviour as a method or function that casts its arguments as the block's slots do."""

from collections.abc import Callable
from functools import cache, update_wrapper
from types import CodeType, FunctionType
from typing import Any, Generic, TypeVar, cast

from blockvm.interpreter.blocks.slots import Kind, Menu
from blockvm.interpreter.compiler.ir import Behaviour, Type
from blockvm.interpreter.values import Value, from_units, to_color, to_number, to_text
from blockvm.tools.api.errors import UsageError
from blockvm.tools.api.menus import menu_of, slots_of
from blockvm.tools.api.values import ORDINARY, READING_BITS, SMALL, from_scratch, int_if_whole, to_scratch
from blockvm.translation import titled, tr

Declaration = TypeVar("Declaration", bound=Callable[..., Any])
Result = TypeVar("Result")
Function = Callable[..., Any]

NAMES: dict[Function, str] = {}
"""The API's name for each behaviour."""
WHOLE: set[Function] = set()
"""The behaviours whose small whole results are returned as ints."""
MENUS: dict[str, list[Menu | None]] = {}
"""The menu of each slot, keyed by method name."""
NUMBER_SLOTS: dict[str, list[bool]] = {}
"""Whether each slot takes only numbers, keyed by method name."""


class Reporter(Generic[Result]):
    """What type checkers see in place of a `property`: it has the same type on a sprite and on its class."""

    def __get__(self, sprite: object, owner: type) -> Result:
        raise NotImplementedError

    def __set__(self, sprite: object, value: Result) -> None:
        raise NotImplementedError


def function(behaviour: Function, doc: str, name: str = "", whole: bool = False) -> Callable[..., Any]:
    bound = bind(behaviour, name or behaviour.__name__, whole)
    bound.__doc__ = doc
    return bound


def block(behaviour: Function, whole: bool = False) -> Callable[[Declaration], Declaration]:
    """Gives a body to a method that has only a signature and a docstring.

    A block that takes time returns when it is over, with True if the script slept.
    """

    def define(declaration: Declaration) -> Declaration:
        slots = _parameters(declaration)[1:]
        bound = update_wrapper(bind(behaviour, declaration.__name__, whole, slots), declaration)
        del bound.__wrapped__
        return cast(Declaration, bound)

    return define


def reporter(
    behaviour: Function, setter: Function | None = None, whole: bool = False
) -> Callable[[Callable[[Any], Result]], Reporter[Result]]:
    """Like `block`, for a property."""
    return lambda declaration: cast(Reporter[Any], property(block(behaviour, whole)(declaration), setter))


def _number_or_text(value: object) -> Value:
    if not isinstance(value, str) and not hasattr(value, "__float__"):
        hint = tr("If it is a method, put brackets after its name, and see that it ends with a return.")
        is_sprite = hasattr(value, "_start")
        shown = tr("the sprite {name}", name=value) if is_sprite else tr("a method") if callable(value) else repr(value)
        title = titled("not-a-number", "this block needs a number, but was given {value}", value=shown)
        raise UsageError(title, hint if value is None or (callable(value) and not is_sprite) else "")
    return to_scratch(value)


def bind(behaviour: Function, name: str, whole: bool = False, slots: tuple[str, ...] = ()) -> Function:
    """Generates the wrapper's code, as dataclasses does, so that it has real parameters and is fast."""
    facts = Behaviour.of(behaviour)
    slots = slots or _parameters(behaviour)[facts.takes_sprite :]
    table = slots_of(behaviour) or (None,) * len(slots)
    menus = [menu_of(slot) if slot and facts.takes_sprite else None for slot in table]
    NAMES[behaviour], MENUS[name] = name, menus
    NUMBER_SLOTS[name] = [each is to_number and not menu for each, menu in zip(facts.casts, menus, strict=True)]
    namespace: dict[str, Any] = {each.__name__: each for each in (to_scratch, from_scratch, from_units, int_if_whole)}
    namespace |= {"behaviour": behaviour, "_number_or_text": _number_or_text}
    arguments = ["self._sprite"] * facts.takes_sprite
    placeholders = [f"slot{index}" for index in range(len(slots))]
    for slot, to_kind, menu, row in zip(placeholders, facts.casts, menus, table, strict=True):
        namespace[f"{slot}_menu"] = menu
        argument = f"self._menus.read({slot}_menu, {slot})" if menu else f"to_scratch({slot})"
        if to_kind is to_number and not menu:
            argument = f"_number_or_text({slot})"
        if to_kind:
            namespace[to_kind.__name__] = to_kind
            argument = f"{to_kind.__name__}({argument})"
        if menu and menu.offers in ("variable", "list") and row and row.kind is Kind.FIELD:
            # The runtime stores these names as Python strings, and not as UTF-16 units.
            argument = f"from_units({argument})"
        elif to_kind is to_text and not menu:
            argument = f"{slot} if type({slot}) is str and {slot}.isascii() else {argument}"
        elif to_kind in (to_number, to_color):
            exact = f"{slot} + 0.0 if type({slot}) is int and -1e15 < {slot} < 1e15"
            argument = f"{slot} if type({slot}) is float and {slot} == {slot} else {exact} else {argument}"
        arguments.append(argument)
    call = f"behaviour({', '.join(arguments)})"
    if facts.waits:
        call = f"self._python_player.run_steps({call})"
    elif whole:
        WHOLE.add(behaviour)
        call = f"int_if_whole({call}, {2**READING_BITS if facts.takes_sprite else SMALL})"
    elif facts.result in Type.FLOAT and facts.result:
        call = f"result if {-ORDINARY} < (result := {call}) < {ORDINARY} else from_scratch(result)"
    elif facts.result is Type.TEXT:
        call = f"from_units({call})"
    elif facts.result not in Type.BOOLEAN:
        call = f"from_scratch({call})"
    receiver = ["self"] * facts.takes_sprite
    code = _compiled(f"lambda {', '.join(receiver + placeholders)}: ({call})")
    names = (*receiver, *slots, *code.co_varnames[code.co_argcount :])
    return FunctionType(code.replace(co_name=name, co_qualname=name, co_varnames=names), namespace)


@cache
def _compiled(source: str) -> CodeType:
    """Most wrappers differ only in their names, and compiling each would slow down start-up."""
    return cast(CodeType, eval(compile(source, __file__, "eval")).__code__)


def _parameters(function: Function) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]
