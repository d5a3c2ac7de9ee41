"""The stage in the window, with its monitors, ask box and message. All other input goes to the project."""

import pygame
from pygame import Event, Rect, Surface

from blockvm.stage.text.fonts import Fonts
from blockvm.tools.window.ask_box import TYPING_EVENTS, AskBox
from blockvm.tools.window.keys import Keys
from blockvm.tools.window.message import paint_message
from blockvm.tools.window.monitors import Monitors
from blockvm.tools.window.painter import Painter
from blockvm.tools.window.panel import Panel
from blockvm.tools.window.playback import UNLIMITED, Playback
from blockvm.tools.window.pointer import Pointer

BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)
"""In the order of TurboWarp's numbers. Scratch treats all three as the mouse button."""


class StagePanel(Panel):
    def __init__(self, playback: Playback, fonts: Fonts, show_monitors: bool) -> None:
        super().__init__()
        self._playback = playback
        self._painter = Painter(fonts, 1.0)
        self._density = 1.0
        self._show_monitors = show_monitors
        self._mouse_at = (-1.0, -1.0)
        """In the stage's pixels, from its top left corner."""
        self._message: str | None = None
        self._message_picture: Surface | None = None
        self._attach()

    def _attach(self) -> None:
        self._runtime = runtime = self._playback.runtime
        self._keys, self._pointer = Keys(runtime.keyboard), Pointer(runtime)
        self._monitors = Monitors(runtime, self._painter)
        self._ask_box = AskBox(runtime.questions, self._painter)
        self._drawn: object = None

    def follow_playback(self) -> None:
        """Switches to the project that is playing now."""
        self._ask_box.set_focus(False)
        old_mouse = self._runtime.mouse
        self._attach()
        self._runtime.mouse.move_to(old_mouse.x, old_mouse.y)
        self.place(self.rect, self._density)

    def place(self, rect: Rect, density: float) -> None:
        super().place(rect, density)
        stage = self._runtime.scene.size
        self._painter, self._density = Painter(self._painter.fonts, rect.width / stage[0], stage), density
        self._monitors.rescale(self._painter)
        self._ask_box.place(self._painter, rect, density)
        self.show_message(self._message)

    def show_message(self, text: str | None) -> None:
        self._message, self._drawn = text, None
        self._message_picture = paint_message(text, self._painter) if text else None

    def end_frame(self) -> None:
        self._keys.end_frame()
        self._pointer.end_frame()
        if self._runtime.scheduler.redraw and self._runtime.scene.pen.is_in_use:
            self._drawn = None

    def update_pointer_lock(self) -> bool:
        """Frees the pointer on a pause, a question or the project's end, and returns whether it is still locked."""
        if self._playback.paused or self._ask_box.focused or not self._playback.running:
            self._runtime.mouse.unlock()
        return self._runtime.mouse.is_locked

    def handle(self, event: Event) -> bool:
        is_locked = self._runtime.mouse.is_locked
        match event.type:
            case pygame.MOUSEMOTION if is_locked:
                steps_per_point = self._density / self._painter.scale
                self._runtime.mouse.move_to(event.rel[0] * steps_per_point, -event.rel[1] * steps_per_point)
            case pygame.MOUSEBUTTONDOWN if is_locked and event.button in BUTTONS:
                self._pointer.press(BUTTONS.index(event.button))
            case kind if kind in TYPING_EVENTS and self._ask_box.focused:
                self._ask_box.type(event)
            case pygame.KEYDOWN if not self._playback.paused:
                self._keys.press(event)
            case pygame.KEYUP:
                self._keys.release(event)
            case pygame.MOUSEMOTION:
                self._move_mouse(event.pos)
            case pygame.MOUSEBUTTONDOWN if event.button in BUTTONS and self.rect.collidepoint(event.pos):
                self._move_mouse(event.pos)
                self._press_mouse(BUTTONS.index(event.button))
            case pygame.MOUSEBUTTONUP if event.button in BUTTONS:
                self._release_mouse(BUTTONS.index(event.button))
            case pygame.MOUSEWHEEL if event.y and Rect((0, 0), self.rect.size).collidepoint(self._mouse_at):
                self._scroll(event.y)
            case pygame.WINDOWFOCUSGAINED if not self._ask_box.focused:
                # On Windows, SDL can switch an input method off only while the window has the focus.
                pygame.key.stop_text_input()
            case pygame.WINDOWFOCUSLOST:
                self._keys.release_all()
                self._runtime.mouse.unlock()
                for button in range(len(BUTTONS)):
                    self._release_mouse(button)
            case _:
                return False
        return True

    def _move_mouse(self, point: tuple[float, float]) -> None:
        self._mouse_at = x, y = point[0] - self.rect.left, point[1] - self.rect.top
        self._monitors.drag(self._mouse_at)
        scale, fence = self._painter.scale, self._runtime.fence
        self._pointer.move_to(x / scale - fence.edge_x, fence.edge_y - y / scale)

    def _press_mouse(self, button: int) -> None:
        point = self._mouse_at
        if self._message_picture and self._message_picture.get_rect().collidepoint(point):
            self.show_message(None)
        elif not (self._ask_box.click(point) or self._monitors.press(point) or self._playback.paused):
            self._pointer.press(button)

    def _release_mouse(self, button: int) -> None:
        self._monitors.release()
        self._pointer.release(button)

    def _scroll(self, notches: int) -> None:
        """As in Scratch, the wheel starts the scripts of the up and down arrows, but holds no key down."""
        if not (self._monitors.scroll(self._mouse_at, notches) or self._playback.paused):
            self._runtime.fire("event_whenkeypressed", "up arrow" if notches > 0 else "down arrow")

    def draw(self, surface: Surface) -> bool:
        changed = self._ask_box.update()
        changed |= self._show_monitors and self._monitors.update()
        every_frame = self._playback.fps == UNLIMITED and not self._playback.paused
        state = None if every_frame else (self._scene_state(), self._playback.pauses)
        if not (changed or every_frame or state != self._drawn):
            return False
        self._drawn = state
        stage = surface.subsurface(self.rect)
        self._runtime.scene.draw(stage)
        self._monitors.draw(stage)
        self._ask_box.draw(stage)
        if self._message_picture:
            stage.blit(self._message_picture)
        return True

    def _scene_state(self) -> object:
        """All that the scene's picture depends on, apart from the pen."""
        return [
            (it.costume, it.x, it.y, it.direction, it.size, it.rotation_style, it.bubble, *it.effects)
            for it in self._runtime.layers
            if it.visible
        ]
