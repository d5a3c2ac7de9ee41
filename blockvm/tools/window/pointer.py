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
        self._unseen: set[int] = set()
        self._due_for_release: set[int] = set()

    def move_to(self, x: float, y: float) -> None:
        self._mouse.move_to(x, y)
        if sprite := self._grabbed:
            if not sprite.dragging and dist((x, y), self._pressed_at) > DRAG_DISTANCE:
                self._lift(sprite)
            if sprite.dragging:
                sprite.place_at(self._mouse.x + self._grip[0], self._mouse.y + self._grip[1])

    def press(self, button: int) -> None:
        if button in self._due_for_release:
            self._let_go(button)
        mouse = self._mouse
        mouse.set_button(True, button=button)
        self._unseen.add(button)
        if not mouse.is_locked and (sprite := mouse.sprite_below()).draggable:
            self._grabbed, self._grip = sprite, (sprite.x - mouse.x, sprite.y - mouse.y)
            self._pressed_at, self._pressed_when = (mouse.x, mouse.y), self._runtime.clock.read()

    def release(self, button: int) -> None:
        """The button stays down for one frame at least, so that a tap on a touchpad is noticed."""
        if button in self._unseen and not self._grabbed:
            self._due_for_release.add(button)
        else:
            self._let_go(button)

    def end_frame(self) -> None:
        self._unseen.clear()
        for button in list(self._due_for_release):
            self._let_go(button)
        sprite = self._grabbed
        if sprite and not sprite.dragging and self._runtime.clock.now - self._pressed_when >= DRAG_DELAY:
            self._lift(sprite)

    def _lift(self, sprite: Sprite) -> None:
        # A script may have deleted the clone, or pinned the sprite down, since the press.
        if sprite.draggable and sprite in sprite.family.members:
            sprite.dragging = True
            sprite.move_layers(inf)

    def _let_go(self, button: int) -> None:
        sprite, self._grabbed = self._grabbed, None
        self._due_for_release.discard(button)
        self._mouse.set_button(False, ends_drag=bool(sprite and sprite.dragging), button=button)
        if sprite:
            sprite.dragging = False
