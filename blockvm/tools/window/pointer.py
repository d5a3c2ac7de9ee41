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
        self._press_position = self._drag_offset = (0.0, 0.0)
        self._press_time = 0.0
        self._pressed_this_frame: set[int] = set()
        self._deferred_releases: set[int] = set()

    def move_to(self, x: float, y: float) -> None:
        self._mouse.move_to(x, y)
        if sprite := self._grabbed:
            if not sprite.dragging and dist((x, y), self._press_position) > DRAG_DISTANCE:
                self._start_drag(sprite)
            if sprite.dragging:
                sprite.place_at(self._mouse.x + self._drag_offset[0], self._mouse.y + self._drag_offset[1])

    def press(self, button: int) -> None:
        if button in self._deferred_releases:
            self._release_now(button)
        mouse = self._mouse
        mouse.set_button(True, button=button)
        self._pressed_this_frame.add(button)
        if not mouse.is_locked and (sprite := mouse.sprite_below()).draggable:
            self._grabbed, self._drag_offset = sprite, (sprite.x - mouse.x, sprite.y - mouse.y)
            self._press_position, self._press_time = (mouse.x, mouse.y), self._runtime.clock.read()

    def release(self, button: int) -> None:
        """The button stays down for one frame at least, so that a tap on a touchpad is noticed."""
        if button in self._pressed_this_frame and not self._grabbed:
            self._deferred_releases.add(button)
        else:
            self._release_now(button)

    def end_frame(self) -> None:
        self._pressed_this_frame.clear()
        for button in list(self._deferred_releases):
            self._release_now(button)
        sprite = self._grabbed
        if sprite and not sprite.dragging and self._runtime.clock.now - self._press_time >= DRAG_DELAY:
            self._start_drag(sprite)

    def _start_drag(self, sprite: Sprite) -> None:
        # A script may have deleted the clone, or made the sprite not draggable, since the press.
        if sprite.draggable and sprite in sprite.family.members:
            sprite.dragging = True
            sprite.move_layers(inf)

    def _release_now(self, button: int) -> None:
        sprite, self._grabbed = self._grabbed, None
        self._deferred_releases.discard(button)
        self._mouse.set_button(False, ends_drag=bool(sprite and sprite.dragging), button=button)
        if sprite:
            sprite.dragging = False
