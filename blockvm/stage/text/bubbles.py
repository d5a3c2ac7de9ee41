"""Draws speech and thought bubbles."""

import math
from html import escape
from typing import NamedTuple

import pygame

from blockvm.stage.cache import Cache
from blockvm.stage.costumes.rasterising import rasterise
from blockvm.stage.drawable import Size, snap, transform_point
from blockvm.stage.sensing.hulls import Hulls
from blockvm.stage.text.fonts import Fonts, runs
from blockvm.stage.text.speech import BubbleState, Snapshot
from blockvm.stage.text.typefaces import font_files

FONT_SIZE = 14
LINE_HEIGHT = 16
FIRST_BASELINE = 13
TEXT_COLOR = "#575e75"
MAX_LINE_WIDTH = 170
MIN_LINE_WIDTH = 50
PADDING = 10
BORDER = 2
RADIUS = 16
TAIL_HEIGHT = 12
HEAD_HEIGHT = 8
"""A bubble sits beside this much of the top of its sprite."""

# Both start at the lower end of the bottom right corner, and end on the bottom edge.
SPEECH_TAIL = "c0 4 4 8 4 10q0 2-2 2c-3 0-13-4-18-12z"
THOUGHT_TAIL = "h-12a4 4 0 0 1-8 0z"
THOUGHT_DOTS = ((-9.25, 7.25, 2.25), (-1.5, 9.5, 1.5))


class Layout(NamedTuple):
    """Its size is that of the white body."""

    lines: list[str]
    width: float
    height: float

    @property
    def outer_size(self) -> tuple[float, float]:
        return self.width + 2 * BORDER, self.height + 2 * BORDER + TAIL_HEIGHT


class Bubbles:
    def __init__(self, hulls: Hulls, cache: Cache, stage: Size) -> None:
        self._width, self._height = stage
        self._hulls = hulls
        self._cache = cache
        self._fonts = Fonts()

    def draw(self, surface: pygame.Surface, state: BubbleState, zoom: float) -> None:
        picture, left, top = self._placed(state, zoom)
        surface.blit(picture, (left * zoom, top * zoom))

    def covers(self, state: BubbleState, x: float, y: float) -> bool:
        """Takes a point in Scratch's coordinates."""
        picture, left, top = self._placed(state, 1.0)
        pixel = math.floor(self._width / 2 + x) - left, math.floor(self._height / 2 - y) - top
        return picture.get_rect().collidepoint(pixel) and picture.get_at(pixel).a > 0

    def _placed(self, state: BubbleState, zoom: float) -> tuple[pygame.Surface, int, int]:
        """The bubble's picture, and its top left corner in steps from the stage's."""
        now = state.snapshots[-1]
        text, thought = now.bubble
        self._choose_side(state)
        layout = self._layout(text)
        width, height = layout.outer_size
        left, right, bottom = self._head(now)
        x = min(max(left - width if state.on_the_left else right, 0), self._width - width)
        y = min(max(bottom - height, 0), self._height)
        key = text, thought, state.on_the_left, zoom
        picture: pygame.Surface | None = self._cache.get(key)
        if picture is None:
            size = math.ceil(width * zoom), math.ceil(height * zoom)
            markup = _body_markup(layout, thought, state.on_the_left) + _text_markup(layout.lines, self._fonts)
            image = rasterise(f'<g transform="translate({BORDER} {BORDER})">{markup}</g>', size, zoom, font_files(text))
            picture = pygame.image.frombytes(image.tobytes("raw", "BGRA"), size, "BGRA")
            self._cache.put(key, picture, 4 * size[0] * size[1])
        return picture, math.floor(x + 0.5), math.ceil(y - 0.5)

    def _choose_side(self, state: BubbleState) -> None:
        """The latest snapshot in which only one side had room decides."""
        for snapshot in reversed(state.snapshots):
            width = self._layout(snapshot.bubble.text).outer_size[0]
            left, right, _ = self._head(snapshot)
            fits_left, fits_right = left - width > 0, right + width < self._width
            if fits_left != fits_right:
                state.on_the_left = fits_left
                break
        state.snapshots.clear()

    def _head(self, snapshot: Snapshot) -> tuple[float, float, float]:
        """The left, right and bottom of a sprite's top `HEAD_HEIGHT` steps, from the stage's top left corner."""
        _, costume, look = snapshot
        hull = self._hulls.of(costume, look, costume.density_for(abs(look.scale_y), 1.0))
        points = [transform_point(look, x, y, costume) for x, y in zip(hull[::2], hull[1::2], strict=True)]
        top = min(y for _, y in points)
        xs, ys = zip(*((x, y) for x, y in points if y - top < HEAD_HEIGHT - 1e-6), strict=True)
        left, right, bottom, x, y = snap(min(xs)), snap(max(xs)), snap(max(ys)), look.x, look.y
        return self._width / 2 + x + left, self._width / 2 + x + right, self._height / 2 + y + bottom

    def _layout(self, text: str) -> Layout:
        layout: Layout | None = self._cache.get(("layout", text))
        if layout is None:
            lines = self._fonts.wrap(text, FONT_SIZE, MAX_LINE_WIDTH)
            longest = max(MIN_LINE_WIDTH, *(self._fonts.width(line, FONT_SIZE) for line in lines))
            layout = Layout(lines, longest + 2 * PADDING, LINE_HEIGHT * len(lines) + 2 * PADDING)
            self._cache.put(("layout", text), layout, 8 * len(text))
        return layout


def _body_markup(layout: Layout, thought: bool, on_the_left: bool) -> str:
    _, width, height = layout
    corner = f"A{RADIUS} {RADIUS} 0 0 1"
    body = (
        f"M{RADIUS} {height}{corner} 0 {height - RADIUS}V{RADIUS}{corner} {RADIUS} 0H{width - RADIUS}"
        f"{corner} {width} {RADIUS}V{height - RADIUS}{corner} {width - RADIUS} {height}"
    )
    shapes = f'<path d="{body}{THOUGHT_TAIL if thought else SPEECH_TAIL}"/>'
    for x, y, radius in THOUGHT_DOTS if thought else ():
        shapes += f'<circle cx="{width - RADIUS + x}" cy="{height + y}" r="{radius}"/>'
    mirror = "scale(1)" if on_the_left else f"translate({width} 0) scale(-1 1)"
    border = f'<g stroke="#000" stroke-width="{2 * BORDER}" opacity="0.15">{shapes}</g>'
    return f'<g transform="{mirror}" fill="#fff">{border}{shapes}</g>'


def _text_markup(lines: list[str], fonts: Fonts) -> str:
    texts = ""
    for number, line in enumerate(lines):
        x, y = float(PADDING), PADDING + FIRST_BASELINE + number * LINE_HEIGHT
        for typeface, run in runs(line, "".join(lines)):
            texts += f'<text x="{x}" y="{y}" font-family="{typeface.family}">{escape(run)}</text>'
            x += fonts.width(run, FONT_SIZE)
    return f'<g font-size="{FONT_SIZE}" fill="{TEXT_COLOR}" xml:space="preserve">{texts}</g>'
