"""The row of controls above the stage, and the keys that do the same."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pygame
from pygame import Event, Rect, Surface

from blockvm.stage.text.fonts import Fonts
from blockvm.tools.window.painter import INK, OUTLINE, PALE_BLUE, Painter
from blockvm.tools.window.panel import Panel
from blockvm.tools.window.playback import UNLIMITED, Playback
from blockvm.tools.window.screen import Screen
from blockvm.translation import comma_list, tr

FLAG = (
    '<path d="M5 4.5q4-2.5 7.5 0t8-.5v10q-4.5 3-8 .5t-7.5 0z" fill="#4cbf56" stroke="#3d9945"/>'
    '<path d="M4.5 3v18.5" stroke="#3d9945" stroke-width="2"/>'
)
PAUSE = '<path d="M6 4h4v16h-4zM14 4h4v16h-4z" fill="#ffab19" stroke="#cf8b17"/>'
RESUME = '<path d="M6 3.5l14 8.5-14 8.5z" fill="#ffab19" stroke="#cf8b17"/>'
STOP = '<path d="M8 2.5h8l5.5 5.5v8l-5.5 5.5h-8l-5.5-5.5v-8z" fill="#ec5959" stroke="#b84848"/>'
TURBO_ON = '<path d="M14 2.5l-9 11h6l-1 8 9-11h-6z" fill="#ffab19" stroke="#cf8b17"/>'
TURBO_OFF = f'<path d="M14 2.5l-9 11h6l-1 8 9-11h-6z" fill="none" stroke="rgb{INK}" stroke-width="1.5"/>'
ENLARGE = f'<path d="M4 9v-5h5M15 4h5v5M20 15v5h-5M9 20h-5v-5" fill="none" stroke="rgb{INK}" stroke-width="2"/>'
SHRINK = f'<path d="M4 9h5v-5M15 4v5h5M20 15h-5v5M9 20v-5h-5" fill="none" stroke="rgb{INK}" stroke-width="2"/>'

ACTIVE = (214, 204, 248)
HOVERED = (208, 222, 246)
BUTTON_SIDE = 32
MARGIN = 4
TEXT_SIZE = 12


@dataclass(eq=False)
class Button:
    label: str
    """The toolbar shows it while the pointer is over the button."""
    key: int
    action: Callable[[], None]
    width: int = BUTTON_SIDE
    rect: Rect = field(default_factory=Rect)


class Toolbar(Panel):
    def __init__(self, playback: Playback, screen: Screen, fonts: Fonts) -> None:
        super().__init__()
        self._playback = playback
        self._screen = screen
        self._painter = Painter(fonts, 1.0)
        self._left = [
            Button(tr("Go (F5)"), pygame.K_F5, self._go),
            Button(tr("Pause or go on (F6)"), pygame.K_F6, playback.toggle_pause),
            Button(tr("Stop (F7)"), pygame.K_F7, playback.stop),
        ]
        self._right = [
            Button(tr("Turbo mode (F8)"), pygame.K_F8, playback.toggle_turbo),
            Button(tr("Frames a second (F9)"), pygame.K_F9, playback.next_fps, width=56),
            Button(tr("Full screen (F11)"), pygame.K_F11, screen.toggle_fullscreen),
        ]
        self.buttons = self._left + self._right
        self._hovered: Button | None = None
        self._held_key: int | None = None
        self._drawn: object = None

    def _go(self) -> None:
        """As in Scratch, the flag with Shift switches turbo mode."""
        if pygame.key.get_mods() & pygame.KMOD_SHIFT:
            self._playback.toggle_turbo()
        else:
            self._playback.green_flag()

    def place(self, rect: Rect, density: float) -> None:
        super().place(rect, density)
        self._painter = painter = Painter(self._painter.fonts, density)
        self._drawn = None
        right_group = rect.width / density - sum(button.width + MARGIN for button in self._right)
        for group, left in ((self._left, float(MARGIN)), (self._right, right_group)):
            for button in group:
                button.rect = painter.rect(left, MARGIN, button.width, BUTTON_SIDE).move(rect.topleft)
                left += button.width + MARGIN

    def interrupts(self, event: Event) -> bool:
        return self._button_for(event) is not None

    def handle(self, event: Event) -> bool:
        if event.type == pygame.MOUSEMOTION:
            self._hovered = self._button_at(event.pos)
        elif event.type == pygame.WINDOWLEAVE:
            self._hovered = None
        elif event.type == pygame.KEYUP:
            self._held_key = None
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE and self._screen.is_fullscreen:
            self._screen.toggle_fullscreen()
            return True
        elif button := self._button_for(event):
            if event.type == pygame.KEYDOWN:
                self._held_key = event.key
            button.action()
            return True
        return False

    def _button_for(self, event: Event) -> Button | None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            return self._button_at(event.pos)
        if event.type == pygame.KEYDOWN and event.key != self._held_key:
            return next((button for button in self.buttons if button.key == event.key), None)
        return None

    def _button_at(self, point: tuple[float, float]) -> Button | None:
        return next((button for button in self.buttons if button.rect.collidepoint(point)), None)

    def draw(self, surface: Surface) -> bool:
        playback = self._playback
        state = (
            playback.running,
            playback.paused,
            playback.turbo,
            playback.fps,
            self._screen.is_fullscreen,
            self._hovered,
        )
        if state == self._drawn:
            return False
        self._drawn = state
        surface.fill(PALE_BLUE, self.rect)
        surface.fill(OUTLINE, (self.rect.left, self.rect.bottom - 1, self.rect.width, 1))
        self._draw_buttons(surface)
        self._draw_status(surface)
        return True

    def _draw_buttons(self, surface: Surface) -> None:
        playback, painter = self._playback, self._painter
        (flag, pause, stop), (turbo, rate, size) = self._left, self._right
        active = {flag: playback.running and not playback.paused, pause: playback.paused, turbo: playback.turbo}
        for button in self.buttons:
            if active.get(button) or button is self._hovered:
                painter.box(surface, button.rect, ACTIVE if active.get(button) else HOVERED)
        painter.draw_icon(surface, FLAG, flag.rect.center, 24)
        painter.draw_icon(surface, RESUME if playback.paused else PAUSE, pause.rect.center, 22)
        opacity = 1 if playback.running else 0.5
        painter.draw_icon(surface, f'<g opacity="{opacity}">{STOP}</g>', stop.rect.center, 24)
        painter.draw_icon(surface, TURBO_ON if playback.turbo else TURBO_OFF, turbo.rect.center, 22)
        painter.draw_icon(surface, SHRINK if self._screen.is_fullscreen else ENLARGE, size.rect.center, 22)
        label = tr("max fps") if playback.fps == UNLIMITED else tr("{rate:.4g} fps", rate=playback.fps)
        painter.write(surface, label, rate.rect, TEXT_SIZE, bold=True, centered=True)

    def _draw_status(self, surface: Surface) -> None:
        states = {tr("Paused"): self._playback.paused, tr("Turbo mode"): self._playback.turbo}
        status = self._hovered.label if self._hovered else comma_list(name for name, is_on in states.items() if is_on)
        left = self._left[-1].rect.right + self._painter.pixels(2 * MARGIN)
        room = Rect(left, self.rect.top, self._right[0].rect.left - left, self.rect.height)
        if status and self._painter.width(status, TEXT_SIZE) * self._painter.scale < room.width:
            self._painter.write(surface, status, room, TEXT_SIZE)
