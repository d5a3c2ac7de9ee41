"""The pen layer. As in Scratch it has one pixel per step, unless the high-quality pen is on."""

import numpy as np
import pygame

from blockvm.stage.costumes.texels import Pixels
from blockvm.stage.drawable import Size
from blockvm.stage.drawing.bands import Bands
from blockvm.stage.drawing.blending import OPAQUE
from blockvm.stage.drawing.painting import canvas_over
from blockvm.stage.drawing.sampling import View
from blockvm.stage.drawing.tiles import Tiles, surface_over
from blockvm.stage.pen import vectorised
from blockvm.stage.pen.queue import STROKE_SIZE, Queue


class Layer:
    __slots__ = (
        *("_bands", "_canvas", "_enlarged", "_surface", "_tiles"),
        *("height", "pixels", "steps_across", "steps_down", "width", "zoom"),
    )

    pixels: Pixels
    width: int
    height: int
    steps_across: int
    steps_down: int
    zoom: float

    def __init__(self, tiles: Tiles, bands: Bands, stage: Size, resolution: Size) -> None:
        self._tiles, self._bands = tiles, bands
        self.steps_across, self.steps_down = stage
        self.width, self.height = width, height = resolution
        self.zoom = width / self.steps_across
        self.pixels = np.zeros(height * width, np.uint32)
        left, top = -(width // 2), -(height // 2)
        self._canvas = canvas_over(self.pixels, (left, top, left + width, top + height))
        self._surface = self._enlarged = surface_over(self.pixels.reshape(height, width))

    def draw(self, queue: Queue) -> None:
        view = View(self.zoom, False, queue.high_quality)
        if self._bands.is_ready:
            self._bands.draw(self._canvas, queue, view)
            return
        strokes, done = np.frombuffer(queue.strokes, count=int(queue.used)), 0
        for index, costume in enumerate(queue.costumes):
            before, look = queue.stamp_at(index)
            if before > done:
                vectorised.draw(self._canvas, self.zoom, strokes[done:before].reshape(-1, STROKE_SIZE))
                done = before
            self._tiles.paste(self._surface, *self._canvas.box[:2], costume, look, view)
        if len(strokes) > done:
            vectorised.draw(self._canvas, self.zoom, strokes[done:].reshape(-1, STROKE_SIZE))

    def copy_from(self, other: "Layer") -> None:
        pygame.transform.smoothscale(other._surface, self._surface.size, self._surface)

    def paste(self, surface: pygame.Surface, place: tuple[int, int]) -> None:
        """Draws the ink at its own size."""
        surface.blit(self._surface, place, special_flags=pygame.BLEND_PREMULTIPLIED)

    def cover(self, surface: pygame.Surface, solid_color: pygame.Color | None) -> None:
        """Scales the layer over a whole surface. `solid_color` is that surface's colour, if it has only one."""
        if surface.size == self._surface.size:
            self.paste(surface, (0, 0))
        elif surface.width < self.width:
            surface.blit(
                pygame.transform.smoothscale(self._surface, surface.size), special_flags=pygame.BLEND_PREMULTIPLIED
            )
        elif solid_color is not None or self.pixels.min() >= OPAQUE:
            # With no detail behind the ink, the two are blended while they are still small.
            small = pygame.Surface(self._surface.size, 0, surface)
            small.fill(solid_color or "white")
            self.paste(small, (0, 0))
            pygame.transform.scale(small, surface.size, surface)
        else:
            if self._enlarged.size != surface.size:
                self._enlarged = pygame.Surface(surface.size, pygame.SRCALPHA, self._surface)
            pygame.transform.scale(self._surface, surface.size, self._enlarged)
            surface.blit(self._enlarged, (0, 0), special_flags=pygame.BLEND_PREMULTIPLIED)
