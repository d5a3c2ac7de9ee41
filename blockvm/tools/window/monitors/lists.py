"""The monitor of a list. Only the rows in view are looked at, however long the list is."""

from operator import is_not

import pygame

from blockvm.arithmetic import clamp
from blockvm.interpreter.values import Value
from blockvm.model import STAGE_HEIGHT, STAGE_WIDTH, Monitor
from blockvm.tools.window.monitors.readings import text_of
from blockvm.tools.window.monitors.view import TEXT_SIZE, Point, View
from blockvm.tools.window.painter import OUTLINE, WHITE, Painter
from blockvm.translation import tr

ITEM_COLOR = (255, 102, 26)
ITEM_EDGE = (217, 87, 22)
THUMB_COLOR = (160, 168, 186)
DEFAULT_SIZE = (100.0, 200.0)
BAR_HEIGHT = 22
"""Of the title above the rows, and of the length below them."""
ROW_HEIGHT = 24
SCROLLBAR_WIDTH = 9
MIN_THUMB = 16.0
ROWS_PER_NOTCH = 2


class ListView(View):
    def __init__(self, monitor: Monitor, painter: Painter, items: list[Value]) -> None:
        super().__init__(monitor, painter)
        self._items = items
        self._width = clamp(monitor.width or DEFAULT_SIZE[0], 40.0, STAGE_WIDTH + painter.stage_width) + 2
        self._height = (
            clamp(monitor.height or DEFAULT_SIZE[1], 2 * BAR_HEIGHT + 1.0, STAGE_HEIGHT + painter.stage_height) + 2
        )
        self._room = self._height - 2 * BAR_HEIGHT
        self._scrolled = 0.0
        """How many steps of rows are above the view."""
        self._drag_offset: float | None = None
        """How far down the scrollbar's thumb it is held."""
        self._in_view: list[Value] = []
        self._texts: list[str] = []

    @property
    def _overflow(self) -> float:
        return max(0.0, len(self._items) * ROW_HEIGHT - self._room)

    @property
    def _thumb(self) -> tuple[float, float]:
        """Its top and its length."""
        length = min(self._room, max(MIN_THUMB, self._room**2 / (self._room + self._overflow)))
        return BAR_HEIGHT + (self._room - length) * self._scrolled / self._overflow, length

    def contents(self) -> object:
        self._scrolled = min(self._scrolled, self._overflow)
        in_view = self._items[int(self._scrolled // ROW_HEIGHT) : int((self._scrolled + self._room) // ROW_HEIGHT) + 1]
        # By identity, since 1, "1.0" and true are equal but do not read the same.
        if len(in_view) != len(self._in_view) or any(map(is_not, in_view, self._in_view)):
            self._in_view, self._texts = in_view, [text_of(item) for item in in_view]
        return self._scrolled, len(self._items), self._texts

    def paint(self) -> None:
        painter, width = self.painter, self._width
        self.start_picture(width, self._height)
        body = painter.rect(0, BAR_HEIGHT, width, self._room)
        title = painter.fit(self.label, TEXT_SIZE, width - 6, bold=True)
        for top, text in ((0.0, title), (self._height - BAR_HEIGHT, tr("length {count}", count=len(self._items)))):
            bar = painter.rect(0, top, width, BAR_HEIGHT)
            self.picture.set_clip(bar)
            painter.box(self.picture, self.picture.get_rect(), WHITE, edge=OUTLINE)
            painter.write(self.picture, text, bar, TEXT_SIZE, bold=True, centered=True)
        self.picture.set_clip(body)
        if self._items:
            self._paint_rows()
        else:
            painter.write(
                self.picture, tr("(empty)"), body.move_to(height=painter.pixels(ROW_HEIGHT)), TEXT_SIZE, centered=True
            )
        pygame.draw.rect(self.picture, OUTLINE, body.move_to(height=max(1, painter.pixels(1))))
        self.picture.set_clip(None)

    def _paint_rows(self) -> None:
        painter, first = self.painter, int(self._scrolled // ROW_HEIGHT)
        left = 9 + painter.width(str(first + len(self._texts)), TEXT_SIZE, bold=True)
        width = max(0.0, self._width - left - (SCROLLBAR_WIDTH + 1 if self._overflow else 4))
        for index, text in enumerate(self._texts, first):
            top, height = BAR_HEIGHT + index * ROW_HEIGHT - self._scrolled + 2, ROW_HEIGHT - 2
            painter.write(self.picture, str(index + 1), painter.rect(5, top, left, height), TEXT_SIZE, bold=True)
            painter.box(self.picture, painter.rect(left, top, width, height), ITEM_COLOR, edge=ITEM_EDGE)
            text = painter.fit(text, TEXT_SIZE, width - 8)
            painter.write(self.picture, text, painter.rect(left + 5, top, width, height), TEXT_SIZE, WHITE)
        if self._overflow:
            top, length = self._thumb
            painter.box(self.picture, painter.rect(self._width - SCROLLBAR_WIDTH + 1, top, 6, length), THUMB_COLOR, 3)

    def press(self, point: Point) -> None:
        self._drag_offset = None
        if self._overflow and point[0] >= self._width - SCROLLBAR_WIDTH - 2 and 0 <= point[1] - BAR_HEIGHT < self._room:
            top, length = self._thumb
            self._drag_offset = point[1] - top if 0 <= point[1] - top <= length else length / 2
            self.drag(point)

    def drag(self, point: Point) -> None:
        if self._drag_offset is not None and self._overflow and (travel := self._room - self._thumb[1]):
            self._scrolled = clamp((point[1] - self._drag_offset - BAR_HEIGHT) / travel, 0.0, 1.0) * self._overflow

    def scroll(self, notches: int) -> None:
        self._scrolled = clamp(self._scrolled - notches * ROWS_PER_NOTCH * ROW_HEIGHT, 0.0, self._overflow)
