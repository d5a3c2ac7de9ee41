"""The operating system's window."""

import io
import math
import os
import sys
import warnings
from contextlib import suppress
from importlib.resources import files

import pygame
from pygame import Event, Rect, Surface, pkgdata

from blockvm.diagnostics import Diagnostic, ProjectError, harmless
from blockvm.model import STAGE_HEIGHT, STAGE_WIDTH
from blockvm.stage.drawable import Size
from blockvm.stage.quiet import muted_errors
from blockvm.translation import titled, tr

TOOLBAR_HEIGHT = 40
DEFAULT_SCALES = (2.0, 1.5)
"""With no scale given, the first of these that takes at most `DESKTOP_SHARE` of the desktop."""
DESKTOP_SHARE = 0.85
MAX_EXACT_RATIO = 16
"""An aspect ratio in numbers up to this, such as 4:3 or 16:9, is kept exactly. With larger ones that wastes room."""
MAX_PIXELS_PER_STEP = 16
"""On a tiny stage, bubbles and monitors would otherwise be too large to draw."""
POINTER_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
SDL_SETTINGS = {
    # A click that brings the window to the front also presses the button under it.
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    # The input method shows its own list of candidates.
    "SDL_IME_SHOW_UI": "1",
    # On a screen that is set to 150%, Windows would otherwise stretch a small picture, and blur it.
    "SDL_WINDOWS_DPI_SCALING": "1",
}


class Screen:
    def __init__(self, scale: float | None) -> None:
        _start_display()
        if pygame.display.get_driver() == "x11":
            # X takes pixels directly. Going through OpenGL is slow to start, and slow to run with no graphics card.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self._scale, self._stage = scale, (STAGE_WIDTH, STAGE_HEIGHT)
        size = _window_size(self._stage, scale, pygame.display.get_desktop_sizes()[0])
        # pygame opens its default icon by a UTF-8 path, which fails under other encodings, so it gets the bytes.
        pkgdata.getResource = lambda name, *_: io.BytesIO(files("pygame").joinpath(name).read_bytes())
        try:
            self._window = pygame.Window("blockvm", size, resizable=True, allow_high_dpi=True)
            self._window.get_surface()
        except pygame.error as error:
            raise ProjectError(
                Diagnostic(
                    titled("no-window", "cannot open a window: {reason}", reason=error),
                    hint=tr("Try a smaller --scale."),
                )
            ) from None
        # The pixel density is known only once the window exists.
        if (fitting := _window_size(self._stage, scale, self._desktop)) != size:
            self._window.size, self._window.position = fitting, pygame.WINDOWPOS_CENTERED
        self._window.minimum_size = min(size[0], STAGE_WIDTH // 2), min(size[1], STAGE_HEIGHT // 2 + TOOLBAR_HEIGHT)
        self.is_fullscreen = self._is_pointer_locked = False
        # Text input is on only during a question, because an input method would swallow a game's keys.
        pygame.key.stop_text_input()

    @property
    def surface(self) -> Surface:
        return self._window.get_surface()

    @property
    def density(self) -> float:
        """Pixels for each of the system's points: 2 on a Retina screen, or 1.5 where Windows is set to 150%."""
        return self.surface.get_width() / self._window.size[0]

    @property
    def _desktop(self) -> Size:
        """In points. On Windows, SDL gives it in pixels."""
        width, height = pygame.display.get_desktop_sizes()[0]
        density = self.density if sys.platform == "win32" else 1
        return round(width / density), round(height / density)

    def resize_for(self, stage: Size) -> None:
        if stage != self._stage and not self.is_fullscreen:
            self._stage, self._window.size = stage, _window_size(stage, self._scale, self._desktop)
            self._window.position = pygame.WINDOWPOS_CENTERED

    def lock_pointer(self, locked: bool) -> None:
        """A locked pointer is hidden, cannot leave the window, and reports only how far it moves."""
        if locked != self._is_pointer_locked:
            self._is_pointer_locked = self._window.grab_mouse = locked
            # pygame expects `display.set_mode` first, but has no other way for a `Window`. Some systems lack the mode.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning), suppress(pygame.error):
                pygame.mouse.set_relative_mode(locked)
            pygame.mouse.set_visible(not locked)

    def enlarge(self, extra_width: int, min_height: int) -> None:
        """Makes room for a side panel, as far as the desktop allows."""
        if extra_width:
            (width, height), (max_width, max_height) = self._window.size, self._desktop
            wanted_height = min(min_height + TOOLBAR_HEIGHT, round(DESKTOP_SHARE * max_height))
            self._window.size = max(width, min(width + extra_width, max_width)), max(height, wanted_height)
            self._window.position = pygame.WINDOWPOS_CENTERED

    def set_title(self, title: str) -> None:
        self._window.title = harmless(title)

    def set_icon(self, icon: Surface) -> None:
        self._window.set_icon(icon)

    def toggle_fullscreen(self) -> None:
        self.is_fullscreen = not self.is_fullscreen
        if self.is_fullscreen:
            self._window.set_fullscreen(desktop=True)
        else:
            self._window.set_windowed()

    def events(self) -> list[Event]:
        events = pygame.event.get()
        for event in events:
            if event.type in POINTER_EVENTS:
                event.pos = event.pos[0] * self.density, event.pos[1] * self.density
        return events

    def flip(self) -> None:
        self._window.flip()

    def close(self) -> None:
        self.lock_pointer(False)
        self._window.destroy()
        pygame.display.quit()


def fit_stage(room: Rect, stage: Size) -> Rect:
    """The largest stage of whole pixels that fits, in the middle of the room."""
    across, down = (side // math.gcd(*stage) for side in stage)
    unit = min(room.width / across, room.height / down, MAX_PIXELS_PER_STEP * math.gcd(*stage))
    if max(across, down) <= MAX_EXACT_RATIO:
        unit = max(1, int(unit))
    return Rect(0, 0, max(1, int(across * unit)), max(1, int(down * unit))).move_to(center=room.center).clamp(room)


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
    hint = tr("Use --headless to run without one, with --frames and --screenshot or --state to see the result.")
    raise ProjectError(Diagnostic(titled("no-display", "there is no display to open a window on"), hint=hint))


def _window_size(stage: Size, scale: float | None, desktop: Size) -> Size:
    if not scale:
        width, height = desktop
        room = min(width / stage[0], (height - TOOLBAR_HEIGHT) / stage[1])
        scale = next((scale for scale in DEFAULT_SCALES if scale <= DESKTOP_SHARE * room), min(room, 1.0))
    return max(1, round(stage[0] * scale)), round(stage[1] * scale) + TOOLBAR_HEIGHT
