"""The inspector's panel."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import pygame
from pygame import Event, Rect, Surface

from blockvm.interpreter.runtime.thread import Thread
from blockvm.tools.teach.inspector.rows import Row, data_rows, sprites_by_thread, thread_rows
from blockvm.tools.teach.inspector.stepper import Stepper
from blockvm.tools.window import Window
from blockvm.tools.window.painter import ACCENT, INK, OUTLINE, PALE_BLUE, WHITE, Painter
from blockvm.tools.window.panel import Panel
from blockvm.tools.window.playback import Playback
from blockvm.translation import tr

WIDTH = 380
MARGIN = 8
BUTTON_ROW = 40
THREAD_ROW = 36
DATA_ROW = 20
TEXT_SIZE = 12
INTERVAL = 0.1
"""The seconds between two readings while the project plays."""
LIT = (255, 240, 168)
FAINT = (134, 140, 161)
LABEL_COLORS = {"variable": (200, 100, 0), "list": (220, 70, 0), "item": FAINT}
SHUT = f'<path d="M8 5l10 7-10 7z" fill="rgb{FAINT}"/>'
OPEN = f'<path d="M5 8l7 10 7-10z" fill="rgb{FAINT}"/>'


@dataclass(eq=False)
class Table:
    """A part of the panel that scrolls."""

    row_height: int
    read: Callable[[int, int], tuple[list[Row], int]]
    area: Rect = field(default_factory=Rect)
    room: int = 0
    first: int = 0
    total: int = 0
    rows: list[Row] = field(default_factory=list)

    def update(self) -> None:
        self.rows, self.total = self.read(self.first, self.room)
        if self.first > (last := max(self.total - self.room, 0)):
            self.first = last
            self.rows, self.total = self.read(self.first, self.room)


class Inspector(Panel):
    width = WIDTH

    def __init__(self, playback: Playback, window: Window) -> None:
        super().__init__()
        assert window.stage
        self._playback, self._stage = playback, window.stage
        self._painter = Painter(window.fonts, 1.0)
        self.threads = Table(THREAD_ROW, lambda first, count: thread_rows(self.stepper, first, count))
        self.data = Table(DATA_ROW, self._read_data)
        self._steps = {pygame.K_F3: tr("Step a block (F3)"), pygame.K_F4: tr("Step a frame (F4)")}
        self._buttons: dict[int, Rect] = {}
        self._drawn: object = None
        self._due = 0.0
        self._follow_playback()
        playback.end_of_stepping = lambda: self.stepper.finish_frame()

    def _follow_playback(self) -> None:
        self.stepper = Stepper(self._playback)
        self._opened: set[object] = {self._playback.runtime.stage}
        self._sprite = next((each for each in self._playback.runtime.originals[1:] if each.variables), None)
        self._opened.add(self._sprite)

    def place(self, rect: Rect, density: float) -> None:
        super().place(rect, density)
        self._painter = painter = Painter(self._painter.fonts, density)
        self._buttons = {
            key: painter.rect(MARGIN + 128 * number, 6, 120, 28).move(rect.topleft)
            for number, key in enumerate(self._steps)
        }
        height = max(rect.height / density - BUTTON_ROW, 0)
        self.threads.room = int(0.4 * height // THREAD_ROW)
        top = self.threads.room * THREAD_ROW
        self.data.room = int((height - top) // DATA_ROW)
        self.threads.area = painter.rect(0, BUTTON_ROW, rect.width / density, top).move(rect.topleft)
        self.data.area = painter.rect(0, BUTTON_ROW + top, rect.width / density, height - top).move(rect.topleft)
        self._drawn, self._due = None, 0.0

    def interrupts(self, event: Event) -> bool:
        return not self._playback.paused and event.type == pygame.KEYDOWN and event.key in self._steps

    def handle(self, event: Event) -> bool:
        if event.type == pygame.KEYDOWN and event.key in self._steps:
            self._step(event.key)
        elif event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos):
            self._click(event.pos, event.button)
        else:
            return False
        self._due = 0.0
        return True

    def _click(self, point: tuple[float, float], button: int) -> None:
        for key, rect in self._buttons.items():
            if button == pygame.BUTTON_LEFT and rect.collidepoint(point):
                self._step(key)
        for table in (self.threads, self.data):
            if not table.area.collidepoint(point):
                continue
            index = int((point[1] - table.area.top) / self._painter.scale / table.row_height)
            if button in (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN):
                table.first = max(
                    0, table.first + (-1 if button == pygame.BUTTON_WHEELUP else 1) * max(1, table.room // 4)
                )
            elif button == pygame.BUTTON_LEFT and index < len(table.rows):
                self._choose(table.rows[index].subject)

    def _choose(self, subject: object) -> None:
        if isinstance(subject, Thread):
            self.stepper.followed = None if subject is self.stepper.followed else subject
            self._show_sprite_of(subject)
        elif subject is not None:
            self._opened ^= {subject}

    def _step(self, key: int) -> None:
        if not self._playback.paused:
            self._playback.toggle_pause()
        (self.stepper.step_block if key == pygame.K_F3 else self.stepper.step_frame)()
        self._stage.end_step()
        if self.stepper.stopped:
            thread = self.stepper.stopped[0]
            self._show_sprite_of(thread)
            if thread in (threads := self._playback.runtime.scheduler.threads):
                index = threads.index(thread)
                self.threads.first = min(max(self.threads.first, index - self.threads.room + 1), index)

    def _show_sprite_of(self, thread: Thread) -> None:
        if (sprite := sprites_by_thread(self.stepper).get(thread)) and sprite is not self._sprite:
            self._opened -= {self._sprite} - {self._playback.runtime.stage}
            self._opened.add(sprite)
            self._sprite, self.data.first = sprite, 0

    def _read_data(self, first: int, count: int) -> tuple[list[Row], int]:
        """The chosen sprite or clone comes first."""
        runtime = self._playback.runtime
        chosen = [self._sprite] if self._sprite and self._sprite in runtime.layers else []
        return data_rows(list(dict.fromkeys([*chosen, *runtime.originals])), self._opened, first, count)

    def draw(self, surface: Surface) -> bool:
        if self.stepper.player is not self._playback.player:
            self._follow_playback()
        if time.perf_counter() < self._due:
            return False
        self._due = time.perf_counter() + INTERVAL
        self.threads.update()
        self.data.update()
        status = tr("frame {frame}", frame=self._playback.runtime.clock.frame) if self._playback.paused else ""
        shown = status, self.threads.rows, self.data.rows, self.threads.total, self.data.total
        if shown == self._drawn:
            return False
        self._drawn = shown
        surface.set_clip(self.rect)
        self._paint(surface, status)
        surface.set_clip(None)
        return True

    def _paint(self, surface: Surface, status: str) -> None:
        painter = self._painter
        surface.fill(WHITE, self.rect)
        for key, rect in self._buttons.items():
            painter.box(surface, rect, PALE_BLUE, edge=OUTLINE)
            painter.write(surface, self._steps[key], rect, TEXT_SIZE, centered=True)
        painter.write(surface, status, rect.move(painter.pixels(132), 0), TEXT_SIZE, FAINT)
        for table, paint in ((self.threads, self._paint_thread), (self.data, self._paint_datum)):
            area, height = table.area, painter.pixels(table.row_height)
            for index, row in enumerate(table.rows):
                paint(surface, row, Rect(area.left, area.top + index * height, area.width, height))
            surface.fill(OUTLINE, (area.left, area.top, area.width, painter.pixels(1)))
            if table.total > table.room:
                share, thickness = area.height / table.total, painter.pixels(4)
                length = max(table.room * share, 2 * thickness)
                surface.fill(FAINT, (area.right - thickness, area.top + table.first * share, thickness, length))

    def _paint_thread(self, surface: Surface, row: Row, area: Rect) -> None:
        surface.fill(LIT if row.style == "lit" else WHITE, area)
        if row.is_open:
            surface.fill(ACCENT, (area.topleft, (self._painter.pixels(4), area.height)))
        half = area.height // 2
        self._write(surface, row.label, Rect(area.left, area.top + 2, area.width, half), MARGIN, color=FAINT)
        self._write(surface, row.text, Rect(area.left, area.top + half - 2, area.width, half), MARGIN)

    def _paint_datum(self, surface: Surface, row: Row, area: Rect) -> None:
        painter, indent = self._painter, {"heading": 20, "item": 48}.get(row.style, 32)
        if row.style == "heading":
            surface.fill(PALE_BLUE, area)
        if row.subject is not None:
            painter.stamp(
                surface, OPEN if row.is_open else SHUT, (area.left + painter.pixels(indent - 9), area.centery), 12
            )
        left, right = area.copy(), area.copy()
        left.width = right.width = area.width // 2
        right.right = area.right
        self._write(surface, row.label, left, indent, LABEL_COLORS.get(row.style, INK), row.style == "heading")
        self._write(surface, row.text, right, 0)

    def _write(
        self,
        surface: Surface,
        text: str,
        area: Rect,
        indent: int,
        color: tuple[int, int, int] = INK,
        bold: bool = False,
    ) -> None:
        painter = self._painter
        text = painter.fit(text, TEXT_SIZE, area.width / painter.scale - indent - MARGIN, bold)
        painter.write(surface, text, area.move(painter.pixels(indent), 0), TEXT_SIZE, color, bold)
