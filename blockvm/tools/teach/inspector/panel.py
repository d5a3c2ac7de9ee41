"""The inspector's panel: its buttons, its five panes, and what is selected in them."""

import time
from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import PurePath

import pygame
from pygame import Event, Rect, Surface

from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import Thread
from blockvm.tools.teach.inspector import rows
from blockvm.tools.teach.inspector.call_stack import Call
from blockvm.tools.teach.inspector.debugger import Debugger
from blockvm.tools.teach.inspector.instrumentation import Instrumenter
from blockvm.tools.teach.inspector.pane import GREY, MARGIN, MAX_LETTERS, TEXT_SIZE, Pane
from blockvm.tools.teach.inspector.rows import Row, Rows
from blockvm.tools.teach.inspector.sources import Location
from blockvm.tools.window import Window
from blockvm.tools.window.painter import OUTLINE, PALE_BLUE, WHITE, Painter
from blockvm.tools.window.panel import Panel
from blockvm.tools.window.playback import Playback
from blockvm.tools.window.text_field import COMMAND
from blockvm.tools.window.toolbar import Button
from blockvm.translation import tr

WIDTH = 480
BUTTON_ROW = 36
CODE_SHARE, STACK_SHARE = 0.45, 0.33
"""Of the height below the buttons."""
ZOOMS = (1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0)
ZOOM_KEYS = {
    **dict.fromkeys((pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS), 1),
    **dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), -1),
}
WHEEL_NOTCHES = {pygame.BUTTON_WHEELUP: 1, pygame.BUTTON_WHEELDOWN: -1}
REFRESH_SECONDS = 0.1
MAX_CALLS = 200
MAX_LOG_LINES = 1000


class Inspector(Panel):
    width = WIDTH
    min_height = 560

    def __init__(self, playback: Playback, window: Window, instrumenter: Instrumenter) -> None:
        super().__init__()
        self._playback, self._window, self._instrumenter = playback, window, instrumenter
        self._painter = Painter(window.fonts, 1.0)
        self._zoom = 1.0
        self.code = Pane("", self._read_code, has_menu=True)
        self.stack = Pane(tr("Call stack"), self._read_stack)
        self.variables = Pane(tr("Variables"), self._read_variables)
        self.threads = Pane(tr("Running scripts"), lambda: rows.thread_rows(self.debugger, self._thread))
        self.log = Pane(tr("Log"), lambda: rows.listed(self._log))
        self._panes = self.code, self.stack, self.variables, self.threads, self.log
        self._steps = [
            Button(tr("Step a block (F3)"), pygame.K_F3, lambda: self._step(self.debugger.step_block), 112),
            Button(tr("Step a frame (F4)"), pygame.K_F4, lambda: self._step(self.debugger.step_frame), 112),
        ]
        self._zooms = [
            Button("A−", pygame.K_MINUS, lambda: self._change_zoom(-1)),
            Button("A+", pygame.K_PLUS, lambda: self._change_zoom(1)),
        ]
        self.buttons = self._steps + self._zooms
        self._log: deque[Row] = deque(maxlen=MAX_LOG_LINES)
        self._dragged: Pane | None = None
        self._status: str | None = None
        self._next_refresh = 0.0
        self._attach(set())
        playback.run_frame = self._run_frame
        playback.abandon_frame = lambda: self.debugger.abandon_frame()

    def _attach(self, breakpoints: set[Location]) -> None:
        self.debugger = Debugger(self._playback, self._instrumenter.info, breakpoints)
        runtime = self._playback.runtime
        self._thread: Thread | None = None
        self._calls: list[Call] = []
        self._depth = 0
        """Which of those calls the code pane shows."""
        self._file = next(iter(self.debugger.files), None)
        self._is_listing_files = False
        self._sprite: Sprite | None = next((each for each in runtime.originals[1:] if each.variable_names()), None)
        self._expanded: set[object] = {runtime.stage, self._sprite}
        self._shown_pause: int | None = None
        print_log = runtime.on_log

        def on_log(sprite: str, text: str) -> None:
            self._log.append(Row("", f"[{sprite}] {text[:MAX_LETTERS]}", "log"))
            if print_log:
                print_log(sprite, text)

        runtime.on_log = on_log

    def _follow_playback(self) -> None:
        """A project that is reloaded keeps its breakpoints and its log."""
        old, new = self.debugger.player, self._playback.player
        if new is not old:
            if new.project.path != old.project.path:
                self.debugger.breakpoints.clear()
                self._log.clear()
            file = self._file
            self._attach(self.debugger.breakpoints)
            if file in self.debugger.files:
                self._file, self._shown_pause = file, self._playback.pauses

    def _run_frame(self) -> bool:
        self._follow_playback()
        return self.debugger.run_frame()

    def place(self, rect: Rect, density: float) -> None:
        super().place(rect, density)
        # In a small window, the buttons must still fit.
        buttons_width = sum(button.width + MARGIN for button in self.buttons) + MARGIN
        scale = max(min(density * self._zoom, rect.width / buttons_width), 0.25)
        self._painter = painter = Painter(self._painter.fonts, scale)
        zooms_left = rect.width / scale - sum(button.width + MARGIN for button in self._zooms)
        for group, left in (self._steps, float(MARGIN)), (self._zooms, zooms_left):
            for button in group:
                button.rect = painter.rect(left, 5, button.width, BUTTON_ROW - 10).move(rect.topleft)
                left += button.width + MARGIN
        top = min(rect.top + painter.pixels(BUTTON_ROW), rect.bottom)
        middle, low = (top + round((rect.bottom - top) * share) for share in (CODE_SHARE, CODE_SHARE + STACK_SHARE))
        half = round(0.55 * rect.width)
        self.code.place(Rect(rect.left, top, rect.width, middle - top), painter)
        for first, second, y, end in (
            (self.stack, self.variables, middle, low),
            (self.threads, self.log, low, rect.bottom),
        ):
            first.place(Rect(rect.left, y, half, end - y), painter)
            second.place(Rect(rect.left + half, y, rect.width - half, end - y), painter)
        self._status, self._next_refresh = None, 0.0
        if self._location and self._playback.paused and self._location.file == self._file:
            self.code.reveal(self._location.line - 1)

    def interrupts(self, event: Event) -> bool:
        is_click = event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos)
        return not self._playback.paused and (is_click or self._step_for(event) is not None)

    def _step_for(self, event: Event) -> Button | None:
        return next((each for each in self._steps if event.type == pygame.KEYDOWN and each.key == event.key), None)

    def handle(self, event: Event) -> bool:
        self._follow_playback()
        if button := self._step_for(event):
            button.action()
        elif event.type == pygame.KEYDOWN and event.key in ZOOM_KEYS and event.mod & COMMAND:
            self._change_zoom(ZOOM_KEYS[event.key])
        elif event.type == pygame.MOUSEBUTTONDOWN and self.rect.collidepoint(event.pos):
            if event.button == pygame.BUTTON_LEFT:
                self._click(event.pos)
            for pane in self._panes:
                if event.button in WHEEL_NOTCHES and pane.body.collidepoint(event.pos):
                    pane.scroll(WHEEL_NOTCHES[event.button])
        elif event.type == pygame.MOUSEMOTION and self._dragged:
            self._dragged.drag_scrollbar(event.pos[1])
        elif event.type == pygame.MOUSEBUTTONUP and self._dragged:
            self._dragged = None
        else:
            return False
        self._next_refresh = 0.0
        return True

    def _click(self, point: tuple[float, float]) -> None:
        if button := next((each for each in self.buttons if each.rect.collidepoint(point)), None):
            button.action()
        elif pane := next((each for each in self._panes if each.is_on_scrollbar(point)), None):
            self._dragged = pane
            pane.drag_scrollbar(point[1])
        elif self.code.header.collidepoint(point):
            self._is_listing_files = not self._is_listing_files
            self.code.reveal(0)
        elif row := next(filter(None, (each.row_at(point) for each in self._panes)), None):
            self._activate(row.subject)

    def _activate(self, subject: object) -> None:
        match subject:
            case Location():
                self.debugger.toggle_breakpoint(subject)
            case str(file):
                self._file, self._is_listing_files = file, False
                self.code.reveal(0)
            case int(depth):
                self._depth = depth
                self._show_line()
            case Thread():
                self.debugger.followed = None if subject is self.debugger.followed else subject
                self._select(subject)
            case Sprite() | (Sprite(), _):
                self._expanded ^= {subject}

    def _change_zoom(self, change: int) -> None:
        self._zoom = ZOOMS[min(max(ZOOMS.index(self._zoom) + change, 0), len(ZOOMS) - 1)]
        self.width = round(WIDTH * self._zoom)
        self._window.lay_out()

    def _step(self, step: Callable[[], None]) -> None:
        step()
        if self._window.stage and not self.debugger.stop:
            self._window.stage.end_frame()

    def _select(self, thread: Thread) -> None:
        """Shows its line, its call stack and its sprite's variables."""
        self._thread, self._depth = thread, 0
        self._read_calls()
        self._show_line()
        self.stack.reveal(0)
        if thread in (threads := rows.live_threads(self.debugger)):
            self.threads.reveal(threads.index(thread))
        if (sprite := rows.sprites_by_thread(self.debugger).get(thread)) and sprite is not self._sprite:
            self._expanded -= {self._sprite} - {self._playback.runtime.stage}
            self._expanded.add(sprite)
            self._sprite = sprite
            self.variables.reveal(0)

    def _read_calls(self) -> None:
        self._calls = list(islice(self.debugger.calls(self._thread), MAX_CALLS + 1)) if self._thread else []
        self._depth = max(min(self._depth, len(self._calls) - 1), 0)

    @property
    def _location(self) -> Location | None:
        return self._calls[self._depth].location if self._calls else None

    def _show_line(self) -> None:
        if location := self._location:
            self._file, self._is_listing_files = location.file, False
            self.code.reveal(location.line - 1)

    def _update_selection(self) -> None:
        """The code pane moves to each new pause. While the project plays it stays still, so that it can be clicked."""
        stop, threads = self.debugger.stop, rows.live_threads(self.debugger)
        if self._thread not in threads and not (stop and stop.thread is self._thread):
            self._thread = next(iter(threads), None)
        is_new = self._shown_pause != self._playback.pauses and (self._playback.paused or self._shown_pause is None)
        if is_new and (thread := stop.thread if stop else self._thread):
            self._select(thread)
        else:
            self._read_calls()
        self._shown_pause = self._playback.pauses

    def _read_code(self) -> Rows:
        if self._is_listing_files or self._file is None:
            self.code.title = tr("Files")
            return rows.file_rows(self.debugger, self._file)
        self.code.title = PurePath(self._file).name
        return rows.code_rows(self.debugger, self._file, self._location)

    def _read_stack(self) -> Rows:
        return rows.call_rows(self._calls[:MAX_CALLS], self._depth, is_whole=len(self._calls) <= MAX_CALLS)

    def _read_variables(self) -> Rows:
        """The selected sprite or clone comes first."""
        runtime = self._playback.runtime
        selected = [self._sprite] if self._sprite and self._sprite in runtime.layers else []
        return rows.variable_rows(list(dict.fromkeys([*selected, *runtime.originals])), self._expanded)

    def draw(self, surface: Surface) -> bool:
        self._follow_playback()
        is_new_pause = self._playback.paused and self._shown_pause != self._playback.pauses
        if time.perf_counter() < self._next_refresh and not is_new_pause:
            return False
        self._next_refresh = time.perf_counter() + REFRESH_SECONDS
        self._update_selection()
        if self.log.is_at_end:
            self.log.reveal(MAX_LOG_LINES)
        for pane in self._panes:
            pane.update()
        painted = [self._draw_buttons(surface), *(pane.draw(surface) for pane in self._panes)]
        return any(painted)

    def _draw_buttons(self, surface: Surface) -> bool:
        status = tr("frame {frame}", frame=self._playback.runtime.clock.frame) if self._playback.paused else ""
        if status == self._status:
            return False
        self._status, painter = status, self._painter
        surface.set_clip(self.rect.move_to(height=self.code.header.top - self.rect.top))
        surface.fill(WHITE)
        for button in self.buttons:
            painter.box(surface, button.rect, PALE_BLUE, edge=OUTLINE)
            painter.write(surface, button.label, button.rect, TEXT_SIZE, centered=True)
        area = self._steps[-1].rect.move_to(left=self._steps[-1].rect.right + painter.pixels(MARGIN))
        if area.left + painter.pixels(painter.width(status, TEXT_SIZE)) < self._zooms[0].rect.left:
            painter.write(surface, status, area, TEXT_SIZE, GREY)
        surface.set_clip(None)
        return True
