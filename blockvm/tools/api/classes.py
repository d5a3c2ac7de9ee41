"""Checks a sprite's class as it is defined, and lets the class stand for its sprite while a script runs."""

import atexit
import inspect
import sys
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from blockvm import model
from blockvm.diagnostics import Diagnostic, Place, suggestion
from blockvm.interpreter.blocks import BLOCKS
from blockvm.tools.api.data import List, Variable
from blockvm.tools.api.errors import PLAYED, UsageError, place_at, place_of_caller
from blockvm.tools.api.hats import NoRefreshMethod, hats_of
from blockvm.tools.api.menus import option_meant
from blockvm.tools.api.script import RUNNING
from blockvm.translation import sentences, titled, tr, tr_noop

NO_YIELD = tr_noop('Write self.refresh() in place of its "yield". Blocks such as self.wait(1) wait by themselves.')
SETTINGS = ("name", *model.SPRITE_SETTINGS, "costume_number")
_LIVE = (property, Variable, List)


class _ClassBody(dict[str, Any]):
    def __setitem__(self, name: str, value: Any) -> None:
        if hats_of(self.get(name)):
            raise UsageError(
                titled("duplicate-script", 'two scripts are called "{name}"', name=name),
                tr("Python keeps only the last. Give each its own name."),
            )
        super().__setitem__(name, value)


class SpriteType(type):
    """In a script, `Apple.x` and `Apple.hide()` reach the original sprite of that class."""

    @classmethod
    def __prepare__(cls, name: str, bases: tuple[type, ...], /, **settings: Any) -> _ClassBody:
        for setting in sorted(settings.keys() - SETTINGS):
            hint = suggestion(setting, SETTINGS)
            if setting.removesuffix("s") in ("costume", "sound"):
                hint = tr(
                    'Write it on the next line, inside the class: {setting}s = ["..."]',
                    setting=setting.removesuffix("s"),
                )
            raise UsageError(
                titled("unknown-setting", 'a sprite has no setting called "{setting}"', setting=setting), hint
            )
        _expect_play(name, sys._getframe(1).f_globals)
        return _ClassBody()

    def __str__(cls) -> str:
        return str(cls._start.name if hasattr(cls, "_start") else cls.__name__)

    if not TYPE_CHECKING:

        def __call__(cls, *arguments, **named):
            if RUNNING.get():
                hint = tr(
                    "For the sprite, write {name} with no brackets. For one more, use self.create_clone().",
                    name=cls.__name__,
                )
            elif cls.__name__ in ("Sprite", "Stage"):
                hint = tr(
                    'Write "class Cat(Sprite):", give it scripts under @when_flag_clicked, and end with play(Cat).'
                )
            else:
                hint = tr("Leave out the brackets, as in play({name}).", name=cls.__name__)
            raise UsageError(titled("sprite-called", "blockvm makes each sprite itself, from its class"), hint)

        def __getattribute__(cls, name):
            if name[0] == "_" or (original := _original_of(cls)) is None:
                return super().__getattribute__(name)
            member = inspect.getattr_static(cls, name, None)
            if member is None or isinstance(member, _LIVE):
                return getattr(original, name)
            if inspect.isfunction(member) or isinstance(member, NoRefreshMethod):
                return _on_original(member, original)
            return super().__getattribute__(name)

        def __setattr__(cls, name, value):
            original = None if name[0] == "_" else _original_of(cls)
            member = original and inspect.getattr_static(cls, name, None)
            if original and (member is None or isinstance(member, _LIVE)):
                setattr(original, name, value)
            else:
                super().__setattr__(name, value)


def _original_of(kind: type) -> Any:
    sprite = RUNNING.get()
    return sprite and sprite._python_player.originals.get(kind)


def _on_original(method: Callable[..., Any], original: object) -> Callable[..., Any]:
    def call(*arguments: Any, **named: Any) -> Any:
        # `Enemy.attack(self)` is Python's way to call a base class.
        has_self = arguments and isinstance(arguments[0], type(original))
        return method(*arguments, **named) if has_self else method(original, *arguments, **named)

    return call


def _expect_play(name: str, module: dict[str, Any]) -> None:
    """Warns at exit if the main module defined sprites but never called `play`."""
    if "__file__" in module and module is vars(sys.modules["__main__"]) and PLAYED not in module:
        module[PLAYED] = False
        atexit.register(_remind, module, name, place_of_caller())


def _remind(module: dict[str, Any], name: str, place: Place | None) -> None:
    if not module[PLAYED] and not hasattr(sys, "last_value"):
        print(no_play(name, place).render(), file=sys.stderr)


def no_play(names: str, place: Place | None) -> Diagnostic:
    hint = tr("Add this as its last line, with all your sprites in the brackets: play({names})", names=names)
    return Diagnostic(titled("never-played", "this file never plays its sprites"), place, hint, "warning")


def check_member(owner: type, name: str, member: object, reserved: Collection[str]) -> None:
    function = getattr(member, "__wrapped__", member)
    place = place_at(function.__code__) if inspect.isfunction(function) else None
    if name in reserved and name not in ("costumes", "sounds") and not name.startswith("__"):
        hint = tr("Choose another name.")
        if name in SETTINGS and not place:
            start = tr(
                "To say how the sprite starts, write: class {owner}(Sprite, {name}=...)",
                owner=owner.__name__,
                name=name,
            )
            hint = sentences(hint, start)
        raise UsageError(
            titled("reserved-name", 'every sprite already has something called "{name}"', name=name), hint, place
        )
    if name == "__init__":
        raise UsageError(
            titled("sprite-with-init", "blockvm makes each sprite itself"),
            tr("Set things up in a @when_flag_clicked script."),
            place,
        )
    takes = inspect.isfunction(function) and function.__code__.co_argcount - len(function.__defaults__ or ())
    if hats_of(member) and takes != 1:
        raise UsageError(
            titled("script-with-parameters", "a script takes only self"),
            tr("Write it as: def {name}(self):", name=name),
            place,
        )
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        hint = tr('Take out "async" and "await": blocks such as self.wait(1) wait by themselves.')
        raise UsageError(
            titled("async-script", '"{name}" would never run, because it is async', name=name), hint, place
        )
    if hats_of(member) and inspect.isgeneratorfunction(function):
        raise UsageError(
            titled("script-with-yield", '"{name}" would never run, because it has a "yield"', name=name),
            tr(NO_YIELD),
            place,
        )


def assets_of(owner: type, attribute: str, kind: type) -> tuple[Any, ...]:
    """Accepts a name in place of a `Costume` or `Sound`, and a single item in place of a list."""
    given = getattr(owner, attribute)
    assets = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(each, kind | str) for each in assets):
        hint = tr(
            "Write it as: {line}",
            line=f'{attribute} = [{kind.__name__}("{"cat" if attribute == "costumes" else "meow"}")]',
        )
        title = titled(
            "wrong-type",
            'the {attribute} of "{owner}" should be a list of {kind}s',
            attribute=attribute,
            owner=owner.__name__,
            kind=kind.__name__,
        )
        raise UsageError(title, hint)
    return tuple(kind(each) if isinstance(each, str) else each for each in assets)


def rotation_style_meant(style: str) -> str:
    menu = BLOCKS["motion_setrotationstyle"].slots["STYLE"].menu
    assert menu
    if meant := style if style in menu.options else option_meant(menu, style):
        return meant
    raise UsageError(
        titled("unknown-option", 'there is no rotation style called "{style}"', style=style),
        suggestion(style, menu.options),
    )
