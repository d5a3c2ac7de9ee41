"""The keyboard and the mouse, as scripts sense them."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from blockvm.arithmetic import clamp, round_half_up
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value, to_text
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Position

if TYPE_CHECKING:
    from blockvm.interpreter.runtime.runtime import Runtime

KEY_CODES = {13: "enter", 32: "space", 37: "left arrow", 38: "up arrow", 39: "right arrow", 40: "down arrow"}
NAMED_KEYS = frozenset(KEY_CODES.values())
KEY_NAMES = sorted(NAMED_KEYS | {"escape"})
CLICK_HATS = ("event_whenthisspriteclicked", "event_whenstageclicked")


class Keyboard:
    __slots__ = ("_runtime", "held")

    held: set[str]

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.held = set()

    def press(self, key: str) -> None:
        """Takes whatever `is_key`. A key that repeats is pressed again."""
        if (key := _spelt_plainly(key)) == "escape":
            # Scratch ignores this key and reads its name as E, so only a hat can mean it.
            self._runtime.fire("event_whenkeypressed", key)
            return
        self._runtime.fire("event_whenkeypressed", _key_named(key))
        self._runtime.fire("event_whenkeypressed", "any")
        self.held.add(_key_named(key))

    def release(self, key: str) -> None:
        if (key := _spelt_plainly(key)) != "escape":
            self.held.discard(_key_named(key))


def is_key(name: str) -> bool:
    """A character, or one of `KEY_NAMES` in any letter case."""
    return len(name) == 1 or name.lower() in KEY_NAMES


def key_meant_by(key: Value) -> str:
    """As `Keyboard.held` names it. Some numbers are the codes of keys."""
    if type(key) is float:
        if 48 <= key <= 90:
            return chr(int(key))
        if key in KEY_CODES and key != 13:
            return KEY_CODES[int(key)]
    return _key_named(to_text(key))


def _spelt_plainly(key: str) -> str:
    return key if len(key) == 1 else key.lower()


def _key_named(name: str) -> str:
    """Any other text means the key of its first letter."""
    return name if name in NAMED_KEYS else "space" if name[:1] == " " else name[:1].upper()


class Mouse(Position):
    __slots__ = ("_on_stage", "_runtime", "down")

    down: bool

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.x = self.y = 0.0
        self.down = False
        self._on_stage = True

    def move_to(self, x: float, y: float) -> None:
        self._on_stage = abs(x) < STAGE_WIDTH / 2 and abs(y) < STAGE_HEIGHT / 2
        self.x = round_half_up(clamp(float(x), -STAGE_WIDTH / 2, STAGE_WIDTH / 2))
        self.y = round_half_up(clamp(float(y), -STAGE_HEIGHT / 2, STAGE_HEIGHT / 2))

    def sprite_below(self) -> Sprite:
        """The stage, if no sprite is there."""
        return cast(Sprite | None, self._runtime.scene.pick(self.x, self.y)) or self._runtime.stage

    def set_button(self, down: bool, ends_drag: bool = False) -> None:
        changed, self.down = down != self.down, down
        if changed and self._on_stage and not ends_drag and any(map(self._runtime.has_hat, CLICK_HATS)):
            sprite = self.sprite_below()
            # What can be dragged is clicked only when the button comes up without a drag.
            if down != sprite.draggable:
                for hat in CLICK_HATS:
                    self._runtime.fire(hat, only=sprite)
