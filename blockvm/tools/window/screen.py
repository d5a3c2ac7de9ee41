"""The system's window."""

import io
import os
from importlib.resources import files

import pygame
from pygame import Event, Rect, Surface, pkgdata

from blockvm.diagnostics import Diagnostic, ProjectError, harmless
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH
from blockvm.stage.quiet import muted_errors

TOOLBAR_HEIGHT = 40
USUAL_SCALES = (2.0, 1.5)
"""With no scale given, the first of these that leaves some of the desktop free."""
POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
SDL_SETTINGS = {
    # A click that brings the window to the front also presses the button under it.
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    # The input method shows its own list of candidates.
    "SDL_IME_SHOW_UI": "1",
}


class Screen:
    def __init__(self, scale: float | None) -> None:
        _start_display()
        if pygame.display.get_driver() == "x11":
            # X takes pixels directly. Going through OpenGL is slow to start, and slow to run with no graphics card.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        scale = scale or _usual_scale()
        size = round(STAGE_WIDTH * scale), round(STAGE_HEIGHT * scale) + TOOLBAR_HEIGHT
        # pygame opens its own icon by a path in UTF-8, even where the system's are not. This hands it the bytes.
        pkgdata.getResource = lambda name, *_: io.BytesIO(files("pygame").joinpath(name).read_bytes())
        try:
            self._window = pygame.Window("blockvm", size, resizable=True, allow_high_dpi=True)
            self._window.get_surface()
        except pygame.error as error:
            raise ProjectError(Diagnostic(f"cannot open a window: {error}", hint="Try a smaller --scale.")) from None
        self._window.minimum_size = min(size[0], STAGE_WIDTH // 2), min(size[1], STAGE_HEIGHT // 2 + TOOLBAR_HEIGHT)
        self.is_full = False
        # Until a question is asked: an input method would swallow the keys that a game is played with.
        pygame.key.stop_text_input()

    @property
    def surface(self) -> Surface:
        return self._window.get_surface()

    @property
    def density(self) -> float:
        """Pixels for each of the system's points: 2 on a Retina screen."""
        return self.surface.get_width() / self._window.size[0]

    def widen(self, steps: int) -> None:
        if steps:
            width, height = self._window.size
            self._window.size = min(width + steps, max(width, pygame.display.get_desktop_sizes()[0][0])), height
            self._window.position = pygame.WINDOWPOS_CENTERED

    def set_title(self, title: str) -> None:
        self._window.title = harmless(title)

    def set_icon(self, icon: Surface) -> None:
        self._window.set_icon(icon)

    def toggle_full(self) -> None:
        self.is_full = not self.is_full
        if self.is_full:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def events(self) -> list[Event]:
        events = pygame.event.get()
        for event in events:
            if event.type in POINTER_EVENTS:
                event.pos = event.pos[0] * self.density, event.pos[1] * self.density
        return events

    def show(self) -> None:
        self._window.flip()

    def close(self) -> None:
        self._window.destroy()
        pygame.display.quit()


def fit_stage(room: Rect) -> Rect:
    """The largest stage of whole pixels that fits, in the middle of the room."""
    unit = max(1, min(room.width // 4, room.height // 3))
    return Rect(0, 0, 4 * unit, 3 * unit).move_to(center=room.center).clamp(room)


def _start_display() -> None:
    for name, value in SDL_SETTINGS.items():
        os.environ.setdefault(name, value)
    try:
        with muted_errors():
            pygame.display.init()
        # With no display, SDL falls back on windows that nobody can see.
        if pygame.display.get_driver() not in ("offscreen", "dummy", "evdev") or os.environ.get("SDL_VIDEODRIVER"):
            return
    except pygame.error:
        pass
    pygame.display.quit()
    hint = "Use --headless to run without one, with --frames and --screenshot or --state to see the result."
    raise ProjectError(Diagnostic("there is no display to open a window on", hint=hint))


def _usual_scale() -> float:
    width, height = pygame.display.get_desktop_sizes()[0]
    room = 0.85 * min(width / STAGE_WIDTH, (height - TOOLBAR_HEIGHT) / STAGE_HEIGHT)
    return next((scale for scale in USUAL_SCALES if scale <= room), 1.0)
