"""The decorators that make a method a script, or a block that runs without screen refresh."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from types import MethodType
from typing import Any, NamedTuple, TypeVar

from blockvm.tools.api.errors import UsageError
from blockvm.tools.api.operators import to_text
from blockvm.translation import titled, tr

Method = TypeVar("Method", bound=Callable[..., Any])
Script = TypeVar("Script", bound=Callable[[Any], Any])

_NOTHING: Any = None
"""A default that lets `@when_clicked()` get a better message than Python's."""

DECORATORS = {
    "event_whenflagclicked": "when_flag_clicked",
    "event_whenthisspriteclicked": "when_clicked",
    "event_whenstageclicked": "when_clicked",
    "control_start_as_clone": "when_i_start_as_a_clone",
    "event_whenkeypressed": "when_key_pressed",
    "event_whenbroadcastreceived": "when_i_receive",
    "event_whenbackdropswitchesto": "when_backdrop_switches_to",
    "event_whentouchingobject": "when_touching",
    "event_whengreaterthan": "when",
}
"""Keyed by the hat's opcode."""


class Hat(NamedTuple):
    opcode: str
    option: str = ""
    condition: Callable[[Any], bool] | None = None


def hats_of(method: object) -> list[Hat]:
    return getattr(method, "hats", [])


def _add_hat(script: Script, hat: Hat) -> Script:
    if not callable(script):
        raise UsageError(
            titled("bad-hat", "this hat takes nothing in brackets"), tr("Write only its name after the @.")
        )
    if not _is_method(inspect.unwrap(script)) and "__qualname__" not in sys._getframe(2).f_locals:
        hint = tr('Put it inside a class such as "class Cat(Sprite):", pushed in by four spaces.')
        raise UsageError(
            titled("script-outside-sprite", "this script would never run, because it belongs to no sprite"), hint
        )
    script.hats = [*hats_of(script), hat]  # type: ignore[attr-defined]
    return script


def _with_option(opcode: str, option: str, example: str) -> Callable[[Script], Script]:
    if callable(option):
        raise UsageError(
            titled("bad-hat", "this hat needs to know what to wait for"), tr("Write it as @{example}.", example=example)
        )
    return lambda script: _add_hat(script, Hat(opcode, to_text(option)))


def when_flag_clicked(script: Script = _NOTHING) -> Script:
    """Starts the script when the green flag is clicked, as it is when the program starts."""
    return _add_hat(script, Hat("event_whenflagclicked"))


def when_clicked(script: Script = _NOTHING) -> Script:
    """When this sprite, or the stage, is clicked."""
    return _add_hat(script, Hat("event_whenthisspriteclicked"))


def when_i_start_as_a_clone(script: Script = _NOTHING) -> Script:
    """Starts the script in each new clone."""
    return _add_hat(script, Hat("control_start_as_clone"))


def when_key_pressed(key: str) -> Callable[[Script], Script]:
    """Starts the script when a key is pressed: a character, "space", "left arrow", "enter" or "any"."""
    return _with_option("event_whenkeypressed", key, 'when_key_pressed("space")')


def when_i_receive(message: str) -> Callable[[Script], Script]:
    """Starts the script when this message is broadcast."""
    return _with_option("event_whenbroadcastreceived", message, 'when_i_receive("start")')


def when_backdrop_switches_to(backdrop: str) -> Callable[[Script], Script]:
    """Starts the script when the stage changes to this backdrop."""
    return _with_option("event_whenbackdropswitchesto", backdrop, 'when_backdrop_switches_to("night")')


def when(condition: Callable[[Any], bool]) -> Callable[[Script], Script]:
    """Starts the script each time something turns true: `@when(lambda self: self.timer > 10)`."""
    if not callable(condition) or _is_method(condition):
        raise UsageError(
            titled("bad-hat", "this hat needs a condition to watch"),
            tr("Write it as @when(lambda self: self.timer > 10)."),
        )
    return lambda script: _add_hat(script, Hat("event_whengreaterthan", condition=condition))


def _is_method(function: object) -> bool:
    name = getattr(function, "__qualname__", "").rpartition("<locals>.")[2]
    return "." in name and not name.endswith("<lambda>")


def when_touching(thing: object) -> Callable[[Script], Script]:
    """Starts the script each time that this sprite comes to touch another, the `EDGE` or the `MOUSE`."""
    if _is_method(thing) and not isinstance(thing, type):
        raise UsageError(
            titled("bad-hat", "this hat needs to know what to wait for"), tr("Write it as @when_touching(Apple).")
        )

    def touches(sprite: Any) -> bool:
        return bool(sprite.touching(thing(sprite) if callable(thing) and not isinstance(thing, type) else thing))

    return lambda script: _add_hat(script, Hat("event_whentouchingobject", condition=touches))


def without_screen_refresh(method: Method) -> Method:
    """Makes a method, and all that it calls, run within one frame: `refresh` does nothing there."""
    return NoRefreshMethod(method)  # type: ignore[return-value]


class NoRefreshMethod:
    """Only the outermost call is wrapped, since wrappers would overflow the C stack in deep recursion."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self.__wrapped__ = method
        self.hats = hats_of(method)

    def __get__(self, sprite: Any, owner: type) -> Any:
        if sprite is None:
            return self
        return MethodType(self.__wrapped__ if sprite._python_player.no_refresh else self, sprite)

    def __call__(self, sprite: Any, /, *arguments: Any, **named: Any) -> Any:
        player = sprite._python_player
        if player.turn.overdue:
            player.check_for_a_loop(sys._getframe(1))
        before, player.no_refresh = player.no_refresh, True
        try:
            return self.__wrapped__(sprite, *arguments, **named)
        finally:
            player.no_refresh = before
