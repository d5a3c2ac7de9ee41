"""Passes the mouse on to a project, and drags the sprites that allow it."""

from math import dist, inf

from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Sprite

DRAG_DISTANCE = 3.0
DRAG_DELAY = 400.0
"""As in Scratch, a press becomes a drag once it has moved this many steps or lasted this many milliseconds."""


class Pointer:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._mouse = runtime.mouse
        self._grabbed: Sprite | None = None
        self._pressed_at = self._grip = (0.0, 0.0)
        self._pressed_when = 0.0
        self._unseen = self._release_is_due = False

    def move_to(self, x: float, y: float) -> None:
        self._mouse.move_to(x, y)
        if sprite := self._grabbed:
            if not sprite.dragging and dist((x, y), self._pressed_at) > DRAG_DISTANCE:
                self._lift(sprite)
            if sprite.dragging:
                sprite.place_at(self._mouse.x + self._grip[0], self._mouse.y + self._grip[1])

    def press(self) -> None:
        if self._release_is_due:
            self._let_go()
        mouse = self._mouse
        mouse.set_button(True)
        self._unseen = True
        if (sprite := mouse.sprite_below()).draggable:
            self._grabbed, self._grip = sprite, (sprite.x - mouse.x, sprite.y - mouse.y)
            self._pressed_at, self._pressed_when = (mouse.x, mouse.y), self._runtime.clock.read()

    def release(self) -> None:
        """The button stays down for one frame at least, so that a tap on a touchpad is noticed."""
        if self._unseen and not self._grabbed:
            self._release_is_due = True
        else:
            self._let_go()

    def end_frame(self) -> None:
        self._unseen = False
        if self._release_is_due:
            self._let_go()
        sprite = self._grabbed
        if sprite and not sprite.dragging and self._runtime.clock.now - self._pressed_when >= DRAG_DELAY:
            self._lift(sprite)

    def _lift(self, sprite: Sprite) -> None:
        # A script may have deleted the clone, or pinned the sprite down, since the press.
        if sprite.draggable and sprite in sprite.family.members:
            sprite.dragging = True
            sprite.move_layers(inf)

    def _let_go(self) -> None:
        sprite, self._grabbed, self._release_is_due = self._grabbed, None, False
        self._mouse.set_button(False, ends_drag=bool(sprite and sprite.dragging))
        if sprite:
            sprite.dragging = False
