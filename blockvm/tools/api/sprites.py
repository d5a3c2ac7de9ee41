"""The classes that a program's sprites and stage derive from."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import TYPE_CHECKING, Any, ClassVar, Union

from blockvm import model
from blockvm.interpreter.blocks import BLOCKS, control, looks, operators, sensing
from blockvm.interpreter.compiler.ir import Behaviour
from blockvm.interpreter.compiler.support import RECURSION_LOOKBACK
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.runtime.thread import IDLE
from blockvm.interpreter.values import from_units, to_text
from blockvm.tools.api import classes
from blockvm.tools.api.assets import Costume, Sound
from blockvm.tools.api.binding import MENUS, NAMES, bind
from blockvm.tools.api.blocks import Blocks, Number
from blockvm.tools.api.errors import UsageError
from blockvm.tools.api.hats import NoRefreshMethod
from blockvm.tools.api.menus import Menus
from blockvm.tools.api.values import from_scratch, to_scratch
from blockvm.translation import titled, tr

MOUSE = "_mouse_"
"""The mouse pointer, in a block's menu."""
EDGE = "_edge_"
"""The edge of the stage, in a block's menu."""
RANDOM = "_random_"
"""A random place or direction, in a block's menu."""
MYSELF = "_myself_"
"""This sprite, for `create_clone`."""
STAGE = "_stage_"
"""The stage, for `property_of`."""


class Actor(Blocks, metaclass=classes.SpriteType):
    """What sprites and the stage have in common."""

    costumes: ClassVar[Sequence[Costume | str]] = ()
    """What it can look like, as in `costumes = ["cat", Costume("run.png")]`. The stage's are its backdrops."""
    sounds: ClassVar[Sequence[Sound | str]] = ()
    """What it can play, as in `sounds = ["meow", Sound("song.mp3")]`."""
    stage: Union[Stage, Any]  # noqa: UP007  Jedi, which Thonny and Mu use, cannot read it with a bar.
    """The stage, whose variables all sprites share. With `stage: Sky` in a class, an editor knows their names."""

    _is_stage: ClassVar[bool] = False
    _start: ClassVar[model.Target]
    _sprite: running.Sprite
    _menus: Menus
    _python_player: Any

    def __init_subclass__(
        cls,
        name: str | None = None,
        x: float = 0,
        y: float = 0,
        direction: float = 90,
        size: float = 100,
        visible: bool = True,
        draggable: bool = False,
        rotation_style: str = "all around",
        volume: float = 100,
        costume_number: int = 1,
    ) -> None:
        """How it starts: `class Cat(Sprite, x=-100, size=50)`."""
        for attribute, member in vars(cls).items():
            classes.check_member(cls, attribute, member, RESERVED)
        cls._start = start = model.Target(cls.__name__ if name is None else name, costume=costume_number - 1)
        start.x, start.y, start.direction, start.size, start.volume = x, y, direction, size, volume
        start.visible, start.draggable = visible, draggable
        start.rotation_style = classes.rotation_style_meant(rotation_style)
        # Asset files are relative to the module that is being imported now.
        for attribute, kind in (("costumes", Costume), ("sounds", Sound)):
            setattr(cls, attribute, classes.assets_of(cls, attribute, kind))

    def __str__(self) -> str:
        return str(type(self))

    def refresh(self) -> None:
        """Lets the other scripts run and the screen catch up. Scratch does this unseen at the end of each loop."""
        if not self._python_player.no_refresh:
            self._python_player.yield_turn()

    def wait_until(self, condition: Callable[[], object], *, has_effects: bool = False) -> None:
        """Waits for something to come true: `self.wait_until(lambda: self.mouse_down)`.

        With `has_effects`, the condition itself changes things, so it is tried as often as a loop would go round.
        """
        if not callable(condition):
            hint = tr(
                'Put "lambda:" before it, so that it can be looked at again: wait_until(lambda: self.mouse_down).'
            )
            raise UsageError(titled("not-a-condition", "wait_until got an answer instead of a question"), hint)
        signal = None
        while not condition():
            self._python_player.yield_turn(signal)
            signal = None if has_effects else IDLE

    def ask(self, question: object) -> str:
        """Asks on the stage, waits for the reply, and gives it as text."""
        self._python_player.run_steps(sensing.ask(self._sprite, to_text(to_scratch(question))))
        return self.answer

    @property
    def answer(self) -> str:
        """The latest reply to `ask`. It is text: `int(self.answer)` makes a number of it."""
        return from_units(to_text(sensing.answer(self._sprite)))

    def create_clone(self, original: object = MYSELF) -> None:
        """Makes a copy of this sprite, or of another. The copy runs the scripts under `@when_i_start_as_a_clone`."""
        name = MYSELF if original is self else to_text(self._menus.read(control.ORIGINALS, original))
        self._python_player.create_clone(self._sprite, name)

    def pick_random(self, start: Number, end: Number) -> Any:
        """A random number. Both ends can come up. Between two ints it is an int."""
        number = operators.pick_random(self._sprite, to_scratch(start), to_scratch(end))
        return int(number) if type(start) is type(end) is int else from_scratch(number)

    def stop_all(self) -> None:
        """Ends every script and sound, and removes every clone."""
        with self._python_player.ending_script():
            control.stop(self._sprite, "all")

    def delete_this_clone(self) -> None:
        """Removes this clone, and ends its scripts. It does nothing to the original sprite."""
        with self._python_player.ending_script():
            control.delete_this_clone(self._sprite)

    def stop_other_scripts(self) -> None:
        """Ends this sprite's other scripts."""
        control.stop(self._sprite, "other scripts in sprite")

    @property
    def is_clone(self) -> bool:
        """Whether this is a clone, and not the original sprite."""
        return self._sprite.is_clone

    @property
    def costume_number(self) -> int:
        """Which costume it wears, from 1."""
        return int(looks.costume(self._sprite, "number"))

    @property
    def costume_name(self) -> str:
        """The name of the costume that it wears."""
        return from_units(to_text(looks.costume(self._sprite, "name")))

    @property
    def backdrop_number(self) -> int:
        """Which backdrop the stage shows, from 1."""
        return self.stage.costume_number

    @property
    def backdrop_name(self) -> str:
        """The name of the backdrop that the stage shows."""
        return self.stage.costume_name

    def refresh_if_inside(self, block: Callable[..., Any], depth: int = 0, via: int = 0) -> None:
        """Scratch refreshes before a call, if it finds that block among the nearest few around it.

        `depth` is how many C blocks of this method are around the call. In Scratch a call from a block with locals
        may go `via` a further block, which has that number, and which Scratch looks for in the same way.
        """
        frame: FrameType | None = sys._getframe(1)
        calls, around = self._python_player.call_depths, list[object]()
        assert frame
        calls[id(frame), frame.f_code] = depth, via
        while frame and len(around) <= RECURSION_LOOKBACK and (call := calls.get((id(frame), frame.f_code))):
            around += [*[call[1]] * bool(call[1]), *[None] * call[0], frame.f_code]
            frame = frame.f_back
        if via and via in around[1 : RECURSION_LOOKBACK + 1]:
            self.refresh()
        if inspect.unwrap(block).__code__ in around[:RECURSION_LOOKBACK]:
            self.refresh()

    def resume_screen_refresh(self) -> None:
        """In Scratch, a block without screen refresh gets it back once it has slept, unless its caller has none."""
        if sys._getframe(2).f_code is NoRefreshMethod.__call__.__code__:
            self._python_player.no_refresh = False


NAMES.update({sensing.ask: "ask", sensing.answer: "answer", operators.pick_random: "pick_random"})
NAMES[control.delete_this_clone] = "delete_this_clone"
NAMES[control.create_clone], MENUS["create_clone"] = "create_clone", [control.ORIGINALS]


def is_property(behaviour: Behaviour) -> bool:
    return bool(behaviour.result) and not behaviour.casts


def _bind_undeclared_blocks() -> None:
    """Binds any block that `Blocks` does not declare, so that it works although editors cannot complete it."""
    for block in BLOCKS.values():
        behaviour = block.behaviour
        if behaviour and behaviour not in NAMES and block.category not in ("data", "event"):
            facts, name = Behaviour.of(behaviour), behaviour.__name__
            if facts.takes_sprite:
                method = bind(behaviour, name)
                method.__doc__ = behaviour.__doc__ or f"Scratch's block {block.opcode}."
                setattr(Blocks, name, property(method) if is_property(facts) else method)


_bind_undeclared_blocks()
REPLACEABLE = frozenset({"log", "breakpoint", "count_search"})
"""The blocks whose names a program may reuse for its own attributes."""
RESERVED = frozenset({*dir(Actor), *Actor.__annotations__}) - REPLACEABLE


class Sprite(Actor):
    """Derive a class from it for each sprite. Its clones are further objects of that class."""


class Stage(Actor):
    """Derive a class from it to give the stage backdrops (as `costumes`), shared variables or scripts."""

    if TYPE_CHECKING:
        # A sprite that does not say which class its stage has may still use that class's variables.
        def __getattr__(self, name: str) -> Any: ...

        def __setattr__(self, name: str, value: Any) -> None: ...


Stage._is_stage = True
