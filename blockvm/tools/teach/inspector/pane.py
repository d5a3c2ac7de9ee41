"""One of the inspector's scrolling lists, under its title."""

from collections.abc import Callable
from functools import lru_cache

from pygame import Rect, Surface

from blockvm.tools.teach.inspector.rows import Row, Rows
from blockvm.tools.window.painter import ACCENT, DARK, INK, OUTLINE, PALE_BLUE, WHITE, Color, Painter

ROW_HEIGHT = 18
TEXT_SIZE = 12
MARGIN = 6
GUTTER = 50
"""For a breakpoint and a line number."""
INDENT = 5
"""For each space at the start of a line."""
MAX_WRAPPED_LINES = 4
MAX_LETTERS = 600
HIGHLIGHT = (255, 240, 168)
GREY = (112, 118, 140)
ORANGE = (184, 84, 0)
RED = (220, 50, 50)
LABEL_COLORS = {"variable": ORANGE, "list": (204, 56, 0), "item": GREY, "plain": GREY}
LABEL_INDENTS = {"heading": 16, "variable": 26, "list": 26, "item": 36}
COLLAPSED = f'<path d="M8 5l10 7-10 7z" fill="rgb{GREY}"/>'
EXPANDED = f'<path d="M5 8l7 10 7-10z" fill="rgb{GREY}"/>'
BREAKPOINT = f'<circle cx="12" cy="12" r="11" fill="rgb{RED}"/>'


class Pane:
    def __init__(self, title: str, read: Callable[[], Rows], has_menu: bool = False) -> None:
        self.title = title
        self.lines: list[Row] = []
        """What is in view. A row that wraps is several of these."""
        self.header, self.body = Rect(), Rect()
        self._read, self._has_menu = read, has_menu
        self._first = self._last_first = self._total = self._capacity = 0
        self._revealed: int | None = None
        self._painted: object = None

    def place(self, area: Rect, painter: Painter) -> None:
        self._painter, self._row_height = painter, max(painter.pixels(ROW_HEIGHT), 1)
        self.header = area.move_to(height=self._row_height).clip(area)
        self.body = Rect(area.left, self.header.bottom, area.width, area.height - self.header.height)
        self._capacity = self.body.height // self._row_height
        self._wrap = lru_cache(maxsize=256)(painter.wrap)
        self._painted = None

    @property
    def is_at_end(self) -> bool:
        return self._first >= self._last_first

    def scroll(self, notches: int) -> None:
        self._first = max(0, self._first - notches * max(1, self._capacity // 4))

    def is_on_scrollbar(self, point: tuple[float, float]) -> bool:
        is_at_edge = point[0] >= self.body.right - self._painter.pixels(2 * MARGIN)
        return self._last_first > 0 and is_at_edge and self.body.collidepoint(point)

    def drag_scrollbar(self, y: float) -> None:
        self._first = max(0, round((y - self.body.top) / max(self.body.height, 1) * self._last_first))

    def reveal(self, index: int) -> None:
        """Has the next update scroll to a row, unless it is well within view."""
        self._revealed = index

    def row_at(self, point: tuple[float, float]) -> Row | None:
        index = int(point[1] - self.body.top) // self._row_height
        return self.lines[index] if self.body.collidepoint(point) and index < len(self.lines) else None

    def update(self) -> None:
        rows = self._read()
        self._total, self._last_first = rows.total, self._first_to_fit(rows, rows.total - 1, self._capacity)
        if self._revealed is not None and rows.total:
            index, margin = min(self._revealed, rows.total - 1), self._capacity // 5
            if not self._first_to_fit(rows, index, self._capacity - margin) <= self._first <= index - margin:
                self._first = self._first_to_fit(rows, index, self._capacity // 2 + 1)
        self._first, self._revealed = min(self._first, self._last_first), None
        in_view = range(self._first, min(self._first + self._capacity, rows.total))
        self.lines = [line for index in in_view for line in self._wrapped(rows.at(index))][: self._capacity]

    def _first_to_fit(self, rows: Rows, last: int, room: int) -> int:
        """The earliest row from which all up to `last` fit in so many lines."""
        for index in range(last, -1, -1):
            if (room := room - len(self._wrapped(rows.at(index)))) < 0:
                return min(index + 1, last)
        return 0

    def _wrapped(self, row: Row) -> list[Row]:
        """Only the first line has the label and the mark."""
        if row.style not in ("code", "local", "log"):
            return [row]
        text = row.text.lstrip(" ")
        width = self.body.width / self._painter.scale - self._text_left(row) - 2 * MARGIN
        first, *rest = self._wrap(text[:MAX_LETTERS], TEXT_SIZE, width - 2 * INDENT)
        if len(rest) >= MAX_WRAPPED_LINES:
            rest[MAX_WRAPPED_LINES - 2 :] = [rest[MAX_WRAPPED_LINES - 2] + "…"]
        indent = row.text.removesuffix(text)
        hanging = indent + "  " * (row.style != "local")
        more = (row._replace(label="", text=hanging + each.lstrip(), is_marked=False) for each in rest)
        return [row._replace(text=indent + first), *more]

    def _text_left(self, row: Row) -> float:
        spaces = len(row.text) - len(row.text.lstrip(" "))
        start = {"code": GUTTER, "local": 16}.get(row.style, MARGIN)
        return start + min(INDENT * spaces, self.body.width / self._painter.scale / 3)

    def draw(self, surface: Surface) -> bool:
        if (state := (self.title, self.lines, self._first, self._total)) == self._painted:
            return False
        self._painted, painter = state, self._painter
        area, thin = self.header.union(self.body), max(painter.pixels(1), 1)
        surface.set_clip(area)
        surface.fill(WHITE, self.body)
        surface.fill(PALE_BLUE, self.header)
        self._write(surface, self.title, self.header, LABEL_INDENTS["heading"] if self._has_menu else MARGIN, INK, True)
        if self._has_menu:
            painter.draw_icon(surface, EXPANDED, (area.left + painter.pixels(9), self.header.centery), 12)
        for index, row in enumerate(self.lines):
            self._paint_row(surface, row, self.header.move(0, (index + 1) * self._row_height))
        surface.fill(OUTLINE, area.move_to(height=thin))
        surface.fill(OUTLINE, area.move_to(width=thin))
        if self._last_first:
            length = max(self.body.height * (1 - self._last_first / self._total), 8 * thin)
            top = self.body.top + (self.body.height - length) * self._first / self._last_first
            surface.fill(OUTLINE, (area.right - 4 * thin, top, 4 * thin, length))
        surface.set_clip(None)
        return True

    def _paint_row(self, surface: Surface, row: Row, area: Rect) -> None:
        painter = self._painter
        if row.is_current:
            surface.fill(HIGHLIGHT, area)
        match row.style:
            case "code":
                if row.is_marked:
                    painter.draw_icon(surface, BREAKPOINT, (area.left + painter.pixels(9), area.centery), 11)
                self._write(surface, row.label, area, GUTTER - 8 - painter.width(row.label, TEXT_SIZE), GREY)
                text = row.text.lstrip(" ")
                self._write(surface, text, area, self._text_left(row), GREY if text.startswith(("//", "#")) else DARK)
            case "local" | "log":
                color = ORANGE if row.style == "local" else DARK
                self._write(surface, row.text.lstrip(" "), area, self._text_left(row), color)
            case "call":
                width = area.width / painter.scale
                split = max(width - painter.width(row.text, TEXT_SIZE) - MARGIN - 1, 0.6 * width)
                self._write(surface, row.label, area.move_to(width=painter.pixels(split)), MARGIN, DARK)
                # If the file's name is too long, it is the part to lose.
                fits = painter.width(row.text, TEXT_SIZE) < width - split - MARGIN
                self._write(surface, row.text if fits else "…" + row.text[-8:], area, split, GREY)
            case "heading":
                self._paint_arrow(surface, row, area)
                self._write(surface, row.label, area, LABEL_INDENTS[row.style], INK, bold=True)
            case _:
                if row.style == "list":
                    self._paint_arrow(surface, row, area)
                elif row.is_marked:
                    surface.fill(ACCENT, area.move_to(width=painter.pixels(4)))
                split = round(area.width * (0.35 if row.style == "plain" else 0.6))
                indent = LABEL_INDENTS.get(row.style, MARGIN)
                self._write(surface, row.label, area.move_to(width=split), indent, LABEL_COLORS[row.style])
                self._write(surface, row.text, area, split / painter.scale, DARK)

    def _paint_arrow(self, surface: Surface, row: Row, area: Rect) -> None:
        center = area.left + self._painter.pixels(LABEL_INDENTS[row.style] - 7), area.centery
        self._painter.draw_icon(surface, EXPANDED if row.is_marked else COLLAPSED, center, 12)

    def _write(self, surface: Surface, text: str, area: Rect, left: float, color: Color, bold: bool = False) -> None:
        painter = self._painter
        text = painter.fit(text, TEXT_SIZE, area.width / painter.scale - left - MARGIN, bold)
        painter.write(surface, text, area.move(painter.pixels(left), 0), TEXT_SIZE, color, bold)
