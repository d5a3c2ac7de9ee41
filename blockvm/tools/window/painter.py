"""Draws smooth boxes, icons and text at any scale, so that controls and monitors stay sharp."""

import io
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from blockvm.model import STAGE_HEIGHT, STAGE_WIDTH
from blockvm.stage.drawable import Size
from blockvm.stage.text.fonts import Fonts

Color = tuple[int, int, int]

WHITE = (255, 255, 255)
INK = (87, 94, 117)
DARK = (48, 52, 66)
PALE_BLUE = (230, 240, 255)
OUTLINE = (196, 204, 217)
ACCENT = (133, 92, 214)


class Painter:
    """Sizes are in steps (points, outside the stage). Rectangles and positions are in pixels."""

    def __init__(self, fonts: Fonts, scale: float, stage: Size = (STAGE_WIDTH, STAGE_HEIGHT)) -> None:
        self.stage_width, self.stage_height = stage
        self.fonts = fonts
        self.scale = scale
        """Pixels for each step."""
        self.icon = lru_cache(maxsize=64)(self._icon)

    def pixels(self, steps: float) -> int:
        return round(steps * self.scale)

    def rect(self, left: float, top: float, width: float, height: float) -> Rect:
        return Rect(self.pixels(left), self.pixels(top), self.pixels(width), self.pixels(height))

    def new_surface(self, width: float, height: float) -> Surface:
        return Surface(self.rect(0, 0, width, height).size, pygame.SRCALPHA)

    def text(self, text: str, size: float, color: Color = INK, bold: bool = False) -> Surface:
        return self.fonts.render(text, size * self.scale, color, bold)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return self.fonts.width(text, size * self.scale, bold) / self.scale

    def wrap(self, text: str, size: float, width: float) -> list[str]:
        return self.fonts.wrap(text, size * self.scale, width * self.scale) or [""]

    def fit(self, text: str, size: float, width: float, bold: bool = False) -> str:
        """One line, cut short with an ellipsis if it is too wide."""
        # No letter is much narrower than a fifth of its size.
        shown = text[: int(5 * max(width, 0) / size) + 1].replace("\n", " ")
        if len(shown) == len(text) and self.width(shown, size, bold) <= width:
            return shown
        while shown and (excess := self.width(shown + "…", size, bold) - width) > 0:
            shown = shown[: -max(1, int(excess / size))]
        return shown + "…"

    def write(
        self,
        surface: Surface,
        text: str,
        area: Rect,
        size: float,
        color: Color = INK,
        bold: bool = False,
        centered: bool = False,
    ) -> None:
        """Draws one line, centred vertically in an area."""
        line = self.text(text, size, color, bold)
        left = area.centerx - line.get_width() // 2 if centered else area.left
        baseline = area.top + round(area.height / 2 + 0.35 * size * self.scale)
        surface.blit(line, (left, baseline - self.fonts.ascent(size * self.scale)))

    def box(self, surface: Surface, area: Rect, color: Color, radius: float = 4, edge: Color | None = None) -> None:
        if edge:
            self.box(surface, area, edge, radius)
            thickness = max(1, self.pixels(1))
            area, radius = area.inflate(-2 * thickness, -2 * thickness), radius - 1
        corner = max(0, min(self.pixels(radius), area.width // 2, area.height // 2))
        if corner:
            disc = self.icon(f'<circle cx="12" cy="12" r="12" fill="rgb{color}"/>', 2 * corner)
            for x, across in ((area.left, 0), (area.right - corner, corner)):
                for y, down in ((area.top, 0), (area.bottom - corner, corner)):
                    surface.blit(disc, (x, y), (across, down, corner, corner))
        pygame.draw.rect(surface, color, area.inflate(-2 * corner, 0))
        pygame.draw.rect(surface, color, area.inflate(0, -2 * corner))

    def draw_icon(self, surface: Surface, shapes: str, center: tuple[int, int], size: float) -> None:
        icon = self.icon(shapes, max(1, self.pixels(size)))
        surface.blit(icon, icon.get_rect(center=center))

    @staticmethod
    def _icon(shapes: str, side: int) -> Surface:
        """Renders SVG shapes that are drawn in a 24 by 24 square."""
        svg = (
            '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">'
            f'<g stroke-linecap="round" stroke-linejoin="round">{shapes}</g></svg>'
        )
        return pygame.image.load_sized_svg(io.BytesIO(svg.encode()), (side, side))
