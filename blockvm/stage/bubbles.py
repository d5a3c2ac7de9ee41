"""Speech and thought bubbles."""

import math

import pygame

from blockvm.stage.cache import Cache
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Bubble, Drawable
from blockvm.stage.fonts import Fonts
from blockvm.stage.outlines import Outlines
from blockvm.stage.pose import Pose, extent_of, position
from blockvm.stage.vector import rasterise

FONT_SIZE = 14
LINE_HEIGHT = 16
FIRST_BASELINE = 12.6
TEXT_COLOR = "#575e75"
LONGEST_LINE = 170
SHORTEST_LINE = 50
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


class Bubbles:
    def __init__(self, outlines: Outlines, cache: Cache) -> None:
        self._outlines = outlines
        self._cache = cache
        self._fonts = Fonts()
        self._on_the_left: set[Drawable] = set()

    def draw(self, surface: pygame.Surface, speakers: list[tuple[Drawable, Pose, Bubble]], zoom: float) -> None:
        were_on_the_left, self._on_the_left = self._on_the_left, set()
        for speaker, pose, bubble in speakers:
            lines, body_width, body_height = self._layout(bubble.text)
            width, height = body_width + 2 * BORDER, body_height + 2 * BORDER + TAIL_HEIGHT
            left, right, bottom = self._head(speaker, pose)
            fits_left, fits_right = left - width > 0, right + width < STAGE_WIDTH
            # It changes sides only when it must, and can.
            on_the_left = fits_left or not fits_right if speaker in were_on_the_left else fits_left and not fits_right
            if on_the_left:
                self._on_the_left.add(speaker)
            x = min(max(left - width if on_the_left else right, 0), STAGE_WIDTH - width)
            y = min(max(bottom - height, 0), STAGE_HEIGHT)
            key = bubble, on_the_left, zoom
            picture = self._cache.get(key)
            if picture is None:
                picture = self._shape(body_width, body_height, bubble.thought, on_the_left, zoom)
                self._write(picture, lines, zoom)
                self._cache.keep(key, picture, 4 * picture.width * picture.height)
            surface.blit(picture, (math.floor(x + 0.5) * zoom, math.ceil(y - 0.5) * zoom))

    def _head(self, speaker: Drawable, pose: Pose) -> tuple[float, float, float]:
        """The left, right and bottom of the top of a sprite, from the corner of the stage."""
        outline = self._outlines.of(pose, pose.detail)
        top = min(y for _, y in outline)
        left, _, right, bottom = extent_of([(x, y) for x, y in outline if y <= top + HEAD_HEIGHT - 1e-6])
        x, y = position(speaker)
        return STAGE_WIDTH / 2 + x + left, STAGE_WIDTH / 2 + x + right, STAGE_HEIGHT / 2 + y + bottom

    def _layout(self, text: str) -> tuple[list[str], float, float]:
        layout: tuple[list[str], float, float] | None = self._cache.get(("lines", text))
        if layout is None:
            lines = self._fonts.wrap(text, FONT_SIZE, LONGEST_LINE)
            longest = max(SHORTEST_LINE, *(self._fonts.width(line, FONT_SIZE) for line in lines))
            layout = lines, longest + 2 * PADDING, LINE_HEIGHT * len(lines) + 2 * PADDING
            self._cache.keep(("lines", text), layout, 8 * len(text))
        return layout

    def _shape(self, width: float, height: float, thought: bool, on_the_left: bool, zoom: float) -> pygame.Surface:
        corner = f"A{RADIUS} {RADIUS} 0 0 1"
        body = (
            f"M{RADIUS} {height}{corner} 0 {height - RADIUS}V{RADIUS}{corner} {RADIUS} 0H{width - RADIUS}"
            f"{corner} {width} {RADIUS}V{height - RADIUS}{corner} {width - RADIUS} {height}"
        )
        shapes = f'<path d="{body}{THOUGHT_TAIL if thought else SPEECH_TAIL}"/>'
        for x, y, radius in THOUGHT_DOTS if thought else ():
            shapes += f'<circle cx="{width - RADIUS + x}" cy="{height + y}" r="{radius}"/>'
        mirror = "" if on_the_left else f"translate({width} 0) scale(-1 1)"
        markup = (
            f'<g transform="translate({BORDER} {BORDER}) {mirror}" fill="#fff">'
            f'<g stroke="#000" stroke-width="{2 * BORDER}" opacity="0.15">{shapes}</g>{shapes}</g>'
        )
        size = math.ceil((width + 2 * BORDER) * zoom), math.ceil((height + 2 * BORDER + TAIL_HEIGHT) * zoom)
        return pygame.image.frombytes(rasterise(markup, size, zoom).tobytes("raw", "BGRA"), size, "BGRA")

    def _write(self, picture: pygame.Surface, lines: list[str], zoom: float) -> None:
        size = FONT_SIZE * zoom
        for number, line in enumerate(lines):
            baseline = round((BORDER + PADDING + FIRST_BASELINE + number * LINE_HEIGHT) * zoom)
            place = (BORDER + PADDING) * zoom, baseline - self._fonts.ascent(size)
            picture.blit(self._fonts.render(line, size, TEXT_COLOR), place)
