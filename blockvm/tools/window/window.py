"""The window's loop: take events, run a frame if one is due, draw what has changed, and sleep."""

from __future__ import annotations

import io
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pygame
from pygame import Event, Rect

from blockvm.diagnostics import Diagnostic, ProjectError, Report, system_failure
from blockvm.stage.audio.mixer import MixerSpeaker
from blockvm.stage.text.fonts import Fonts
from blockvm.tools.window.painter import Painter
from blockvm.tools.window.panel import Panel
from blockvm.tools.window.playback import Playback
from blockvm.tools.window.screen import POINTER_EVENTS, TOOLBAR_HEIGHT, Screen, fit_stage
from blockvm.tools.window.stage_panel import StagePanel
from blockvm.tools.window.toolbar import FLAG, Toolbar

if TYPE_CHECKING:
    from blockvm.interpreter.player import Player

BACKGROUND = (30, 32, 40)
MAX_SLEEP = 0.04
"""The longest time between two polls for events, in seconds."""
KEY_REPEAT = (500, 33)
"""Milliseconds until a held key repeats, and between repeats."""
CLOSING_EVENTS = (pygame.QUIT, pygame.WINDOWCLOSE)
RESIZING_EVENTS = (pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED)


class Window:
    def __init__(self, title: str, scale: float | None, fps: float | None, monitors: bool, report: Report) -> None:
        """By default the scale fits the desktop and the fps is the project's. An fps of 0 is unlimited."""
        self.screen = Screen(scale)
        self.speaker = MixerSpeaker(report)
        self.fonts = Fonts()
        self.panel_factories: list[Callable[[Playback], Panel]] = []
        """`play` calls each of these to make a panel to the right of the stage."""
        self._fps = fps
        self._show_monitors = monitors
        self._report = report
        self._message: str | None = None
        self.stage: StagePanel | None = None
        self._events: list[Event] = []
        self._next_poll = 0.0
        self._interrupted = False
        self._escape_sent = False
        """Esc was passed to a running project. If the project stops in that frame, the window closes."""
        self._title, self._is_branded = title, False
        self.screen.set_icon(Painter(self.fonts, 1.0).icon(FLAG, 64))
        pygame.key.set_repeat(*KEY_REPEAT)

    def set_branding(self, title: str, icon: Path) -> None:
        """Gives the window a packed game's title and icon. Such a window ignores dropped files."""
        self._title, self._is_branded = title, True
        self.screen.set_icon(pygame.image.load(io.BytesIO(icon.read_bytes())))

    def play(
        self,
        player: Player,
        frames: int | None,
        open_file: Callable[[Path], Player],
        after_frame: Callable[[Player], Player] | None = None,
    ) -> Player:
        """Clicks the green flag, and plays until the window is closed or the frames are done.

        `open_file` loads a dropped file, and `after_frame` may return another player to switch to. Returns the last
        player.
        """
        self._open_file = open_file
        self.playback = playback = Playback(player, self.speaker, self._fps)
        self.stage = stage = StagePanel(playback, self.fonts, self._show_monitors)
        self.toolbar = Toolbar(playback, self.screen, self.fonts)
        self._side_panels = [make(playback) for make in self.panel_factories]
        self.screen.resize_for(player.runtime.scene.size)
        for panel in self._side_panels:
            self.screen.enlarge(panel.width, panel.min_height)
        self._panels = [self.toolbar, *self._side_panels, stage]
        stage.show_message(self._message)
        self.screen.set_title(self._title if self._is_branded else player.project.name or self._title)
        self.lay_out()
        player.runtime.no_refresh.while_busy = self._is_interrupted
        playback.green_flag()

        played = 0
        while played != frames and self._handle_events():
            self._next_poll = time.perf_counter() + MAX_SLEEP
            if playback.seconds_to_wait() <= 0 and playback.step():
                if self._escape_sent and not playback.running:
                    break
                self._escape_sent = False
                stage.end_frame()
                played += 1
                if after_frame and (successor := after_frame(playback.player)) is not playback.player:
                    self._switch_to(successor)
            self.screen.lock_pointer(stage.update_pointer_lock())
            self.speaker.feed()
            self._draw()
            if played != frames and (seconds := playback.seconds_to_wait()) > 0:
                time.sleep(min(seconds, MAX_SLEEP))
        playback.abandon_frame()
        return playback.player

    def show_message(self, text: str | None) -> None:
        """Shows an error over the stage, until it is clicked or replaced. None hides it."""
        self._message = text
        if self.stage:
            self.stage.show_message(text)

    def close(self) -> None:
        self.speaker.close()
        self.screen.close()

    def lay_out(self) -> None:
        """The toolbar takes the top, side panels the right, and the stage as much as it can of the rest."""
        assert self.stage
        surface, density = self.screen.surface, self.screen.density
        surface.fill(BACKGROUND)
        self._size = width, height = surface.get_size()
        top = min(round(TOOLBAR_HEIGHT * density), height)
        self.toolbar.place(Rect(0, 0, width, top), density)
        room = Rect(0, top, width, height - top)
        for panel in reversed(self._side_panels):
            taken = min(round(panel.width * density), 2 * room.width // 3)
            room.width -= taken
            panel.place(Rect(room.right, top, taken, room.height), density)
        self.stage.place(fit_stage(room, self.playback.runtime.scene.size), density)

    def _draw(self) -> None:
        surface = self.screen.surface
        # The surface changes size at once, while the event that says so may still be waiting.
        if surface.get_size() != self._size:
            self.lay_out()
        painted = [panel.draw(surface) for panel in self._panels]
        if any(painted):
            self.screen.flip()

    def _handle_events(self) -> bool:
        """Returns whether the window is still open."""
        assert self.stage
        events, self._events = self._events + self.screen.events(), []
        self._interrupted = False
        for event in events:
            if event.type in CLOSING_EVENTS:
                return False
            if event.type in RESIZING_EVENTS:
                self.lay_out()
            elif event.type == pygame.WINDOWEXPOSED:
                self.screen.flip()
            elif event.type == pygame.DROPFILE and not self._is_branded:
                self._open_dropped(Path(event.file))
            elif self._is_for_locked_pointer(event):
                self.stage.handle(event)
            else:
                if _is_escape(event):
                    self._escape_sent = self.playback.running and not self.screen.is_fullscreen
                any(panel.handle(event) for panel in self._panels)
        return True

    def _is_for_locked_pointer(self, event: Event) -> bool:
        return self.playback.runtime.mouse.is_locked and (event.type in POINTER_EVENTS or _is_escape(event))

    def _is_interrupted(self) -> bool:
        """Polls for events during a long frame, and returns whether one needs the frame to end.

        Input for the project is only queued, so that it never shows a half-drawn picture.
        """
        if not self._interrupted and (now := time.perf_counter()) >= self._next_poll:
            self._next_poll = now + MAX_SLEEP
            self.speaker.feed()
            events = self.screen.events()
            self._events += events
            if any(map(_is_escape, events)):
                self.screen.lock_pointer(False)
            self._interrupted = any(map(self._interrupts, events))
        return self._interrupted

    def _interrupts(self, event: Event) -> bool:
        if self._is_for_locked_pointer(event):
            return False
        is_for_window = event.type in (*CLOSING_EVENTS, *RESIZING_EVENTS, pygame.DROPFILE)
        return is_for_window or any(panel.interrupts(event) for panel in self._panels)

    def _open_dropped(self, path: Path) -> None:
        try:
            player = self._open_file(path)
        except ProjectError as error:
            self._show_load_errors(*error.diagnostics)
        except OSError as error:
            self._show_load_errors(Diagnostic(system_failure(error)))
        else:
            old = self.playback.player
            self.playback.stop()
            self._switch_to(player)
            old.close()
            self.show_message(None)
            self.screen.set_title(player.project.name or path.stem)
            self.playback.green_flag()

    def _show_load_errors(self, *diagnostics: Diagnostic) -> None:
        """They count as warnings, since the project that is playing goes on."""
        for diagnostic in diagnostics:
            self._report(replace(diagnostic, severity="warning"))
        self.show_message(str(ProjectError(*diagnostics)))

    def _switch_to(self, player: Player) -> None:
        assert self.stage
        player.runtime.no_refresh.while_busy = self._is_interrupted
        self.playback.switch_to(player)
        self.stage.follow_playback()
        self.screen.resize_for(player.runtime.scene.size)
        self.lay_out()


def _is_escape(event: Event) -> bool:
    return event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
