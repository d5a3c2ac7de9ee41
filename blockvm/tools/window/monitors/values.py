"""Monitors of one value: with a label, large, or with a slider."""

from collections.abc import Callable
from math import isfinite

from pygame import Rect

from blockvm.arithmetic import clamp, round_half_up
from blockvm.interpreter.runtime.sprite import Variable
from blockvm.interpreter.values import Value, to_number
from blockvm.model import Monitor
from blockvm.tools.window.monitors.readings import rounded_text_of
from blockvm.tools.window.monitors.view import TEXT_SIZE, Point, View
from blockvm.tools.window.painter import OUTLINE, WHITE, Painter

COLORS = {
    "data": (255, 140, 26),
    "motion": (76, 151, 255),
    "looks": (153, 102, 255),
    "sound": (207, 99, 207),
    "sensing": (92, 177, 214),
}
EXTENSION_COLOR = (15, 189, 140)
SLIDER_COLOR = (0, 117, 255)
LARGE_TEXT_SIZE = 16
LINE_SPACING = 1.2
INSET = 9
"""From the monitor's edge to its label, value and slider."""
SLIDER_HEIGHT = 18
KNOB = 14


class ValueView(View):
    min_width = 0
    extra_height = 0

    def __init__(self, monitor: Monitor, painter: Painter, read: Callable[[], Value]) -> None:
        super().__init__(monitor, painter)
        self._read = read
        self._color = COLORS.get(monitor.opcode.partition("_")[0], EXTENSION_COLOR)
        self._value: Value | None = None
        self._text = ""

    def contents(self) -> object:
        if (value := self._read()) is not self._value:
            self._value, self._text = value, rounded_text_of(value)
        return self._text

    def paint(self) -> None:
        painter = self.painter
        label = painter.fit(self.label, TEXT_SIZE, painter.stage_width, bold=True)
        label_width = painter.width(label, TEXT_SIZE, bold=True)
        lines, text_width = self._lines(TEXT_SIZE, label_width + 3 * INSET)
        pill_width, pill_height = max(40.0, text_width + 8), 2 + len(lines) * TEXT_SIZE * LINE_SPACING
        width = max(label_width + pill_width + 3 * INSET, self.min_width)
        self.start_picture(width, pill_height + 8 + self.extra_height)
        painter.write(self.picture, label, painter.rect(INSET, 4, label_width, pill_height), TEXT_SIZE, bold=True)
        self._paint_pill(painter.rect(width - INSET - pill_width, 4, pill_width, pill_height), lines, TEXT_SIZE, 4)

    def _lines(self, size: float, taken: float) -> tuple[list[str], float]:
        """The value, wrapped at the edge of the stage, and its width."""
        room = max(self.painter.stage_width - max((self.position or (0, 0))[0], 0) - taken - 8, 100.0)
        if "\n" not in self._text and (width := self.painter.width(self._text, size)) <= room:
            return [self._text], width
        lines = self.painter.wrap(self._text, size, room)[: 1 + self.painter.stage_height // TEXT_SIZE]
        return lines, max(self.painter.width(line, size) for line in lines)

    def _paint_pill(self, area: Rect, lines: list[str], size: float, radius: float) -> None:
        self.painter.box(self.picture, area, self._color, radius)
        height = size * LINE_SPACING * self.painter.scale
        top = area.top + (area.height - len(lines) * height) / 2
        for index, line in enumerate(lines):
            row = Rect(area.left, round(top + index * height), area.width, round(height))
            self.painter.write(self.picture, line, row, size, WHITE, centered=True)


class LargeView(ValueView):
    def paint(self) -> None:
        lines, text_width = self._lines(LARGE_TEXT_SIZE, 2)
        self.start_picture(max(50.0, text_width + 10), 5 + len(lines) * LARGE_TEXT_SIZE * LINE_SPACING)
        edge = 2 * max(1, self.painter.pixels(1))
        self._paint_pill(self.picture.get_rect().inflate(-edge, -edge), lines, LARGE_TEXT_SIZE, 3)


class SliderView(ValueView):
    min_width = 129 + 2 * INSET
    extra_height = SLIDER_HEIGHT

    def __init__(self, monitor: Monitor, painter: Painter, variable: Variable) -> None:
        super().__init__(monitor, painter, lambda: variable.value)
        self._variable = variable
        self._min = monitor.slider_min
        self._range = max(0.0, monitor.slider_max - monitor.slider_min)
        self._drag_travel = 0.0

    @property
    def _travel(self) -> float:
        return self.size[0] - 2 * INSET - KNOB

    def paint(self) -> None:
        super().paint()
        painter, middle = self.painter, self.size[1] - SLIDER_HEIGHT / 2 - 3
        share = clamp((to_number(self._variable.value) - self._min) / self._range, 0.0, 1.0) if self._range else 0.0
        knob = INSET + (share if isfinite(share) else 0.0) * self._travel
        painter.box(self.picture, painter.rect(INSET, middle - 3, self._travel + KNOB, 6), WHITE, 3, edge=OUTLINE)
        painter.box(self.picture, painter.rect(INSET, middle - 3, knob - INSET + KNOB / 2, 6), SLIDER_COLOR, 3)
        painter.box(self.picture, painter.rect(knob, middle - KNOB / 2, KNOB, KNOB), SLIDER_COLOR, KNOB / 2)

    def press(self, point: Point) -> None:
        # The track's length is fixed for the drag. Otherwise a value that widens the monitor would move the knob.
        self._drag_travel = self._travel if point[1] >= self.size[1] - SLIDER_HEIGHT - 3 else 0.0
        self.drag(point)

    def drag(self, point: Point) -> None:
        if self._drag_travel and isfinite(self._range):
            share = clamp((point[0] - INSET - KNOB / 2) / self._drag_travel, 0.0, 1.0)
            step = 1.0 if self.monitor.whole_steps else 0.01
            steps = min(round_half_up(share * self._range / step), round(self._range / step, 6) // 1)
            self._variable.value = round(self._min + steps * step, 10)
