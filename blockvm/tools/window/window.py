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

SURROUND = (30, 32, 40)
LONGEST_NAP = 0.04
"""How many seconds an event may have to wait, in a pause or a long frame."""
KEY_REPEAT = (500, 33)
"""Milliseconds until a held key repeats, and between repeats."""
CLOSING_EVENTS = (pygame.QUIT, pygame.WINDOWCLOSE)
RESIZING_EVENTS = (pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED)


class Window:
    def __init__(self, title: str, scale: float | None, fps: float | None, monitors: bool, report: Report) -> None:
        """With no scale it suits the desktop. With no fps it takes the project's, and 0 is as fast as possible."""
        self.screen = Screen(scale)
        self.speaker = MixerSpeaker(report)
        self.fonts = Fonts()
        self.side_panels: list[Callable[[Playback], Panel]] = []
        """Each makes a panel for the right of the stage, when playing starts."""
        self._fps = fps
        self._show_monitors = monitors
        self._report = report
        self._message: str | None = None
        self.stage: StagePanel | None = None
        self._events: list[Event] = []
        self._next_look = 0.0
        self._interrupted = False
        self._escaping = False
        """Esc has gone to a running project. If it answers by stopping, the window closes."""
        self._title, self._is_dedicated = title, False
        self.screen.set_icon(Painter(self.fonts, 1.0).icon(FLAG, 64))
        pygame.key.set_repeat(*KEY_REPEAT)

    def dedicate(self, title: str, icon: Path) -> None:
        """Makes it one game's window, which plays no dropped file."""
        self._title, self._is_dedicated = title, True
        self.screen.set_icon(pygame.image.load(io.BytesIO(icon.read_bytes())))

    def play(
        self,
        player: Player,
        frames: int | None,
        open_file: Callable[[Path], Player],
        after_frame: Callable[[Player], Player] | None = None,
    ) -> Player:
        """Clicks the green flag, and plays until the window is closed or the frames are done.

        `open_file` serves a dropped file, and `after_frame` may hand back another player to go on with. The result
        is the last player.
        """
        self._open_file = open_file
        self.playback = playback = Playback(player, self.speaker, self._fps)
        self.stage = stage = StagePanel(playback, self.fonts, self._show_monitors)
        self.toolbar = Toolbar(playback, self.screen, self.fonts)
        self._beside = [make(playback) for make in self.side_panels]
        self.screen.suit(player.runtime.scene.size)
        for panel in self._beside:
            self.screen.enlarge(panel.width, panel.min_height)
        self._panels = [self.toolbar, *self._beside, stage]
        stage.show_message(self._message)
        self.screen.set_title(self._title if self._is_dedicated else player.project.name or self._title)
        self.lay_out()
        player.runtime.no_refresh.while_busy = self._is_interrupted
        playback.green_flag()

        played = 0
        while played != frames and self._take_events():
            self._next_look = time.perf_counter() + LONGEST_NAP
            if playback.seconds_to_wait() <= 0 and playback.step():
                if self._escaping and not playback.running:
                    break
                self._escaping = False
                stage.end_frame()
                played += 1
                if after_frame and (successor := after_frame(playback.player)) is not playback.player:
                    self._switch_to(successor)
            self.screen.hold_pointer(stage.keeps_pointer())
            self.speaker.feed()
            self._draw()
            if played != frames and (seconds := playback.seconds_to_wait()) > 0:
                time.sleep(min(seconds, LONGEST_NAP))
        playback.abandon_frame()
        return playback.player

    def show_message(self, text: str | None) -> None:
        """Shows an error over the stage, until it is clicked or replaced. None takes it away."""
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
        surface.fill(SURROUND)
        self._size = width, height = surface.get_size()
        top = min(round(TOOLBAR_HEIGHT * density), height)
        self.toolbar.place(Rect(0, 0, width, top), density)
        room = Rect(0, top, width, height - top)
        for panel in reversed(self._beside):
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
            self.screen.show()

    def _take_events(self) -> bool:
        """Tells whether the window is still open."""
        events, self._events = self._events + self.screen.events(), []
        self._interrupted = False
        for event in events:
            if event.type in CLOSING_EVENTS:
                return False
            if event.type in RESIZING_EVENTS:
                self.lay_out()
            elif event.type == pygame.WINDOWEXPOSED:
                self.screen.show()
            elif event.type == pygame.DROPFILE and not self._is_dedicated:
                self._open_dropped(Path(event.file))
            elif self._is_for_locked_pointer(event):
                self._panels[-1].handle(event)
            else:
                if _is_escape(event):
                    self._escaping = self.playback.running and not self.screen.is_full
                any(panel.handle(event) for panel in self._panels)
        return True

    def _is_for_locked_pointer(self, event: Event) -> bool:
        return self.playback.runtime.mouse.is_locked and (event.type in POINTER_EVENTS or _is_escape(event))

    def _is_interrupted(self) -> bool:
        """Keeps the window alive during a long frame. The project's own input waits, so no picture is cut short."""
        if not self._interrupted and (now := time.perf_counter()) >= self._next_look:
            self._next_look = now + LONGEST_NAP
            self.speaker.feed()
            events = self.screen.events()
            self._events += events
            if any(map(_is_escape, events)):
                self.screen.hold_pointer(False)
            self._interrupted = any(map(self._interrupts, events))
        return self._interrupted

    def _interrupts(self, event: Event) -> bool:
        if self._is_for_locked_pointer(event):
            return False
        is_ours = event.type in (*CLOSING_EVENTS, *RESIZING_EVENTS, pygame.DROPFILE)
        return is_ours or any(panel.interrupts(event) for panel in self._panels)

    def _open_dropped(self, path: Path) -> None:
        try:
            player = self._open_file(path)
        except ProjectError as error:
            self._refuse(*error.diagnostics)
        except OSError as error:
            self._refuse(Diagnostic(system_failure(error)))
        else:
            old = self.playback.player
            self.playback.stop()
            self._switch_to(player)
            old.close()
            self.show_message(None)
            self.screen.set_title(player.project.name or path.stem)
            self.playback.green_flag()

    def _refuse(self, *diagnostics: Diagnostic) -> None:
        """The project that is playing goes on, so the run has not failed."""
        for diagnostic in diagnostics:
            self._report(replace(diagnostic, severity="warning"))
        self.show_message(str(ProjectError(*diagnostics)))

    def _switch_to(self, player: Player) -> None:
        assert self.stage
        player.runtime.no_refresh.while_busy = self._is_interrupted
        self.playback.switch_to(player)
        self.stage.follow_playback()
        self.screen.suit(player.runtime.scene.size)
        self.lay_out()


def _is_escape(event: Event) -> bool:
    return event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
