"""The classes that a program's sprites and stage derive from. Each block is a method, or a property."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import TYPE_CHECKING, Any, ClassVar

from blockvm import model
from blockvm.interpreter.blocks import (
    BLOCKS,
    control,
    data,
    events,
    looks,
    motion,
    music,
    operators,
    pen,
    sensing,
    sound,
)
from blockvm.interpreter.compiler.ir import Behaviour
from blockvm.interpreter.compiler.support import RECURSION_SIGHT
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.runtime.thread import IDLE
from blockvm.interpreter.values import to_units
from blockvm.tools.api.assets import Costume, Sound
from blockvm.tools.api.binding import method, waiting
from blockvm.tools.api.hats import Hurried, hats_of
from blockvm.tools.api.mistakes import Mistake, place_at
from blockvm.tools.api.operators import to_text
from blockvm.tools.api.slips import NO_YIELD
from blockvm.tools.api.values import to_scratch

if TYPE_CHECKING:
    from blockvm.tools.api.director import Director

# The choices in Scratch's menus that are not names.
MOUSE = "_mouse_"
EDGE = "_edge_"
RANDOM = "_random_"
MYSELF = "_myself_"
STAGE = "_stage_"


class _ClassBody(dict[str, Any]):
    def __setitem__(self, name: str, value: Any) -> None:
        if hats_of(self.get(name)):
            raise Mistake(f'two scripts are called "{name}"', "Python keeps only the last. Give each its own name.")
        super().__setitem__(name, value)


class _SpriteType(type):
    @classmethod
    def __prepare__(cls, name: str, bases: tuple[type, ...], /, **settings: Any) -> _ClassBody:
        return _ClassBody()


class Actor(metaclass=_SpriteType):
    """What sprites and the stage have in common. As in Scratch, the stage ignores blocks that make no sense for it."""

    costumes: ClassVar[Sequence[Costume]] = ()
    sounds: ClassVar[Sequence[Sound]] = ()
    stage: Any
    """The stage, whose variables and lists all sprites share."""

    _start: ClassVar[model.Target]
    _sprite: running.Sprite
    _director: Director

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
            _check_member(cls, attribute, member)
        cls._start = start = model.Target(cls.__name__ if name is None else name, costume=costume_number - 1)
        start.x, start.y, start.direction, start.size, start.volume = x, y, direction, size, volume
        start.visible, start.draggable, start.rotation_style = visible, draggable, rotation_style

    def refresh(self) -> None:
        """Lets the other scripts run and the screen catch up. Scratch does this unseen at the end of each loop."""
        if not self._director.hurried:
            self._director.wait_a_turn()

    def wait_until(self, condition: Callable[[], object]) -> None:
        if not callable(condition):
            hint = 'Put "lambda:" before it, so that it can be looked at again: wait_until(lambda: self.mouse_down).'
            raise Mistake("wait_until got an answer instead of a question", hint)
        signal = None
        while not condition():
            self._director.wait_a_turn(signal)
            signal = IDLE

    def create_clone(self, original: str = MYSELF) -> None:
        self._director.create_clone(self._sprite, to_units(to_text(original)))

    def pick_random(self, start: float | str, end: float | str) -> Any:
        """Both ends can come up. Between two ints it is an int."""
        number = self._pick_random(start, end)
        return int(number) if type(start) is type(end) is int else number

    def key_pressed(self, key: str | float) -> bool:
        self._director.check_key(key)
        return sensing.key_pressed(self._sprite, to_scratch(key))

    def stop_all(self) -> None:
        control.stop(self._sprite, "all")

    def stop_other_scripts(self) -> None:
        control.stop(self._sprite, "other scripts in sprite")

    @property
    def is_clone(self) -> bool:
        return self._sprite.is_clone

    def refresh_if_inside(self, block: Callable[..., Any], depth: int = 0) -> None:
        """Scratch refreshes before a call, if it finds that block among the nearest few around it.

        `depth` is how many C blocks of this method are around the call.
        """
        frame: FrameType | None = sys._getframe(1)
        depths, distance = self._director.call_depths, 0
        assert frame
        depths[id(frame), frame.f_code] = depth
        while (
            frame and (distance := distance + depths.get((id(frame), frame.f_code), RECURSION_SIGHT)) < RECURSION_SIGHT
        ):
            if frame.f_code is inspect.unwrap(block).__code__:
                self.refresh()
                return
            frame, distance = frame.f_back, distance + 1

    def resume_screen_refresh(self) -> None:
        """In Scratch, a block without screen refresh gets it back once it has slept, unless its caller has none."""
        if sys._getframe(2).f_code is Hurried.__call__.__code__:
            self._director.hurried = False

    move = method(motion.move)
    turn_right = method(motion.turn_right)
    turn_left = method(motion.turn_left)
    go_to = method(motion.go_to)
    go_to_xy = method(motion.go_to_xy)
    glide_to = waiting(motion.glide_to)
    glide_to_xy = waiting(motion.glide_to_xy)
    point_in_direction = method(motion.point_in_direction)
    point_towards = method(motion.point_towards)
    change_x = method(motion.change_x)
    set_x = method(motion.set_x)
    change_y = method(motion.change_y)
    set_y = method(motion.set_y)
    bounce_off_edge = method(motion.bounce_off_edge)
    set_rotation_style = method(motion.set_rotation_style)
    x = property(method(motion.x_position), set_x)
    y = property(method(motion.y_position), set_y)
    direction = property(method(motion.direction), point_in_direction)

    say = method(looks.say)
    say_for = waiting(looks.say_for)
    think = method(looks.think)
    think_for = waiting(looks.think_for)
    switch_costume = method(looks.switch_costume)
    next_costume = method(looks.next_costume)
    switch_backdrop = method(looks.switch_backdrop)
    switch_backdrop_and_wait = waiting(looks.switch_backdrop_and_wait)
    next_backdrop = method(looks.next_backdrop)
    change_size = method(looks.change_size)
    set_size = method(looks.set_size)
    change_effect = method(looks.change_effect)
    set_effect = method(looks.set_effect)
    clear_effects = method(looks.clear_effects)
    show = method(looks.show)
    hide = method(looks.hide)
    go_to_layer = method(looks.go_to_layer)
    go_layers = method(looks.go_layers)
    costume_number = property(lambda self: int(looks.costume(self._sprite, "number")))
    costume_name = property(lambda self: to_text(looks.costume(self._sprite, "name")))
    backdrop_number = property(lambda self: self.stage.costume_number)
    backdrop_name = property(lambda self: self.stage.costume_name)
    size = property(method(looks.size), set_size)

    start_sound = method(sound.start_sound)
    play_sound_until_done = waiting(sound.play_sound_until_done)
    stop_all_sounds = method(sound.stop_all_sounds)
    change_sound_effect = waiting(sound.change_sound_effect)
    set_sound_effect = waiting(sound.set_sound_effect)
    clear_sound_effects = method(sound.clear_sound_effects)
    change_volume = waiting(sound.change_volume)
    set_volume = waiting(sound.set_volume)
    volume = property(method(sound.volume), set_volume)

    broadcast = method(events.broadcast)
    broadcast_and_wait = waiting(events.broadcast_and_wait)
    wait = waiting(control.wait)
    delete_this_clone = method(control.delete_this_clone)
    _pick_random = method(operators.pick_random)

    touching = method(sensing.touching)
    touching_edge = property(method(sensing.touching_edge))
    touching_color = method(sensing.touching_color)
    color_is_touching = method(sensing.color_is_touching)
    distance_to = method(sensing.distance_to)
    ask = waiting(sensing.ask)
    answer = property(method(sensing.answer))
    mouse_down = property(method(sensing.mouse_down))
    mouse_x = property(method(sensing.mouse_x))
    mouse_y = property(method(sensing.mouse_y))
    set_drag_mode = method(sensing.set_drag_mode)
    timer = property(method(sensing.timer))
    reset_timer = method(sensing.reset_timer)
    property_of = method(sensing.property_of)
    current = method(sensing.current)

    show_variable = method(data.show_variable)
    hide_variable = method(data.hide_variable)
    show_list = method(data.show_list)
    hide_list = method(data.hide_list)

    erase_all = method(pen.erase_all)
    stamp = method(pen.stamp)
    pen_down = method(pen.pen_down)
    pen_up = method(pen.pen_up)
    set_pen_color = method(pen.set_pen_color)
    set_pen_size = method(pen.set_pen_size)
    change_pen_size = method(pen.change_pen_size)
    set_pen_hue = method(pen.set_pen_hue)
    change_pen_hue = method(pen.change_pen_hue)
    set_pen_saturation = method(pen.set_pen_saturation)
    change_pen_saturation = method(pen.change_pen_saturation)
    set_pen_brightness = method(pen.set_pen_brightness)
    change_pen_brightness = method(pen.change_pen_brightness)
    set_pen_transparency = method(pen.set_pen_transparency)
    change_pen_transparency = method(pen.change_pen_transparency)

    play_note = waiting(music.play_note)
    play_drum = waiting(music.play_drum)
    rest = waiting(music.rest)
    set_instrument = method(music.set_instrument)
    set_tempo = method(music.set_tempo)
    change_tempo = method(music.change_tempo)
    tempo = property(method(music.tempo))


RENAMED: dict[Callable[..., Any], str] = {
    motion.x_position: "x",
    motion.y_position: "y",
    # These leave good names free for variables.
    control.counter: "old_counter",
    control.stop: "stop_chosen",
    looks.costume: "costume_detail",
    looks.backdrop: "backdrop_detail",
}


def is_property(behaviour: Behaviour) -> bool:
    return bool(behaviour.result) and not behaviour.casts


def _offer_other_blocks() -> None:
    """The rare ones, and any that is new, need no line above: that only shows them to editors and type checkers."""
    for block, behaviour in ((b, each) for b in BLOCKS.values() for each in (b.behaviour, *b.choices.values())):
        if not behaviour or hasattr(Actor, name := RENAMED.get(behaviour, behaviour.__name__)):
            continue
        facts = Behaviour.of(behaviour)
        if facts.takes_sprite and block.category not in ("data", "event"):
            setattr(Actor, name, property(method(behaviour)) if is_property(facts) else method(behaviour))


def _check_member(owner: type, name: str, member: object) -> None:
    function = getattr(member, "__wrapped__", member)
    place = place_at(function.__code__) if inspect.isfunction(function) else None
    if name in RESERVED and name not in ("costumes", "sounds") and not name.startswith("__"):
        hint = "Choose another name."
        if name in inspect.signature(Actor.__init_subclass__).parameters and not place:
            hint += f" To say how the sprite starts, write: class {owner.__name__}(Sprite, {name}=...)"
        raise Mistake(f'every sprite already has something called "{name}"', hint, place)
    if name == "__init__":
        raise Mistake("blockvm makes each sprite itself", "Set things up in a @when_flag_clicked script.", place)
    takes = inspect.isfunction(function) and function.__code__.co_argcount - len(function.__defaults__ or ())
    if hats_of(member) and takes != 1:
        raise Mistake("a script takes only self", f"Write it as: def {name}(self):", place)
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        hint = 'Take out "async" and "await": blocks such as self.wait(1) wait by themselves.'
        raise Mistake(f'"{name}" would never run, because it is async', hint, place)
    if hats_of(member) and inspect.isgeneratorfunction(function):
        raise Mistake(f'"{name}" would never run, because it has a "yield"', NO_YIELD, place)


_offer_other_blocks()
RESERVED = frozenset({*dir(Actor), *Actor.__annotations__})


class Sprite(Actor):
    """Derive a class from it for each sprite. Its clones are further objects of that class."""


class Stage(Actor):
    """Derive a class from it to give the stage backdrops (as `costumes`), shared variables or scripts."""
