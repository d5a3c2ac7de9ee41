"""The keyboard and the mouse, as scripts sense them."""

from __future__ import annotations

from typing import Protocol, cast

from blockvm.arithmetic import clamp, round_half_up
from blockvm.interpreter.runtime.fence import Fence
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value, to_text
from blockvm.stage.drawable import Position
from blockvm.stage.scene import Scene

KEY_CODES = {13: "enter", 32: "space", 37: "left arrow", 38: "up arrow", 39: "right arrow", 40: "down arrow"}
TURBOWARP_KEYS = (
    *("backspace", "delete", "shift", "caps lock", "scroll lock", "control", "escape"),
    *("insert", "home", "end", "page up", "page down"),
)
"""TurboWarp senses these, and Scratch does not."""
NAMED_KEYS = frozenset({*KEY_CODES.values(), *TURBOWARP_KEYS})
KEY_NAMES = sorted(NAMED_KEYS)
CLICK_HATS = ("event_whenthisspriteclicked", "event_whenstageclicked")


class InputTarget(Protocol):
    """What input needs of the runtime."""

    fence: Fence
    other_limits: bool
    scene: Scene
    stage: Sprite

    def has_hat(self, hat: str) -> bool: ...

    def fire(self, hat: str, option: str = "", only: Sprite | None = None) -> object: ...


class Keyboard:
    __slots__ = ("_mouse", "_runtime", "held", "ignored_by_any", "is_any_held", "last_pressed")

    held: set[str]
    is_any_held: bool

    def __init__(self, runtime: InputTarget, mouse: Mouse) -> None:
        self._runtime, self._mouse = runtime, mouse
        self.held = set()
        self.is_any_held = False
        self.last_pressed = ""
        self.ignored_by_any = frozenset(TURBOWARP_KEYS)

    def press(self, key: str) -> None:
        """Takes any name that `is_key` accepts. Auto-repeat counts as another press."""
        name = _key_named(key := _normalised(key))
        if name == "escape" and self._mouse.is_locked:
            self._mouse.unlock()
            return
        self.last_pressed = name if len(name) > 1 else key
        self.held.add(name)
        self._runtime.fire("event_whenkeypressed", name)
        if name not in self.ignored_by_any:
            self.is_any_held = True
            self._runtime.fire("event_whenkeypressed", "any")

    def release(self, key: str) -> None:
        self.held.discard(_key_named(_normalised(key)))
        self.is_any_held = not self.held <= self.ignored_by_any


def is_key(name: str) -> bool:
    """A character, or one of `KEY_NAMES` in any letter case."""
    return len(name) == 1 or name.lower() in KEY_NAMES


def key_meant_by(key: Value) -> str:
    """The key that a slot's value means, as `Keyboard.held` names it. Some numbers are key codes."""
    if type(key) is float:
        if 48 <= key <= 90:
            return chr(int(key))
        if key in KEY_CODES and key != 13:
            return KEY_CODES[int(key)]
    return _key_named(to_text(key))


def _normalised(key: str) -> str:
    return key if len(key) == 1 else key.lower()


def _key_named(name: str) -> str:
    """Text that is not the name of a key means the key of its first letter."""
    return name if name in NAMED_KEYS else "space" if name[:1] == " " else name[:1].upper()


class Mouse(Position):
    """While a project wants the pointer locked, the position is how far the mouse has moved since the last frame."""

    __slots__ = ("_on_stage", "_runtime", "buttons", "down", "is_locked", "wants_lock")

    down: bool
    is_locked: bool

    def __init__(self, runtime: InputTarget) -> None:
        self._runtime = runtime
        self.x = self.y = 0.0
        self.down = self.wants_lock = self.is_locked = False
        self.buttons: set[int] = set()
        """0 is the primary one, 1 the middle one and 2 the secondary one."""
        self._on_stage = True

    def move_to(self, x: float, y: float) -> None:
        if self.is_locked:
            self.x, self.y = self.x + x, self.y + y
        elif not self.wants_lock:
            edge_x, edge_y = self._runtime.fence.edge_x, self._runtime.fence.edge_y
            self._on_stage = abs(x) < edge_x and abs(y) < edge_y
            parts = 1 if self._runtime.other_limits else 1000
            self.x = round_half_up(clamp(float(x), -edge_x, edge_x) * parts) / parts
            self.y = round_half_up(clamp(float(y), -edge_y, edge_y) * parts) / parts

    def want_lock(self, wanted: bool) -> None:
        """Only the user's next click can lock the pointer."""
        if wanted and not self.wants_lock:
            self.x = self.y = 0.0
        self.wants_lock = wanted
        self.is_locked &= wanted

    def unlock(self) -> None:
        self.is_locked = False

    def end_frame(self) -> None:
        if self.wants_lock:
            self.x = self.y = 0.0

    def sprite_below(self) -> Sprite:
        """The front sprite under the pointer, or the stage if there is none."""
        return cast(Sprite | None, self._runtime.scene.pick(self.x, self.y)) or self._runtime.stage

    def set_button(self, down: bool, ends_drag: bool = False, button: int = 0) -> None:
        if down and self.wants_lock and not self.is_locked:
            self.is_locked, self._on_stage = True, False
            return
        (self.buttons.add if down else self.buttons.discard)(button)
        changed, self.down = bool(self.buttons) != self.down, bool(self.buttons)
        if changed and self._on_stage and not ends_drag and any(map(self._runtime.has_hat, CLICK_HATS)):
            sprite = self.sprite_below()
            # A draggable sprite is clicked when the button comes up without a drag, and any other when it goes down.
            if down != sprite.draggable:
                for hat in CLICK_HATS:
                    self._runtime.fire(hat, only=sprite)
