"""The pen's ink. As in Scratch it has one pixel for each step, however large the window is."""

import numpy as np
import pygame

from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH
from blockvm.stage.drawing.bands import Bands
from blockvm.stage.drawing.blending import OPAQUE
from blockvm.stage.drawing.painting import canvas_over
from blockvm.stage.drawing.sampling import View
from blockvm.stage.drawing.textures import Pixels
from blockvm.stage.drawing.tiles import Tiles, surface_over
from blockvm.stage.pen import plain
from blockvm.stage.pen.queue import STROKE_SIZE, Queue

STAMP_VIEW = View(1.0, False)
LEFT, TOP = -STAGE_WIDTH // 2, -STAGE_HEIGHT // 2


class Layer:
    __slots__ = ("_bands", "_canvas", "_enlarged", "_surface", "_tiles", "pixels")

    pixels: Pixels

    def __init__(self, tiles: Tiles, bands: Bands) -> None:
        self._tiles, self._bands = tiles, bands
        self.pixels = np.zeros(STAGE_HEIGHT * STAGE_WIDTH, np.uint32)
        self._canvas = canvas_over(self.pixels, (LEFT, TOP, -LEFT, -TOP))
        self._surface = self._enlarged = surface_over(self.pixels.reshape(STAGE_HEIGHT, STAGE_WIDTH))

    def draw(self, queue: Queue) -> None:
        if self._bands.is_ready:
            self._bands.draw(self._canvas, queue, STAMP_VIEW)
            return
        strokes, done = np.frombuffer(queue.strokes, count=int(queue.used)), 0
        for index, costume in enumerate(queue.costumes):
            before, look = queue.stamp_at(index)
            if before > done:
                plain.draw(self.pixels, strokes[done:before].reshape(-1, STROKE_SIZE))
                done = before
            self._tiles.paste(self._surface, LEFT, TOP, costume, look, STAMP_VIEW)
        if len(strokes) > done:
            plain.draw(self.pixels, strokes[done:].reshape(-1, STROKE_SIZE))

    def paste(self, surface: pygame.Surface, place: tuple[int, int]) -> None:
        """Draws the ink at its own size."""
        surface.blit(self._surface, place, special_flags=pygame.BLEND_PREMULTIPLIED)

    def cover(self, surface: pygame.Surface, plain_color: pygame.Color | None) -> None:
        """Draws the ink over the whole of a surface, whose colour is given if it has only one."""
        if surface.size == self._surface.size:
            self.paste(surface, (0, 0))
        elif plain_color is not None or self.pixels.min() >= OPAQUE:
            # With no detail behind the ink, the two are blended while they are still small.
            small = pygame.Surface(self._surface.size, 0, surface)
            small.fill(plain_color or "white")
            self.paste(small, (0, 0))
            pygame.transform.scale(small, surface.size, surface)
        else:
            if self._enlarged.size != surface.size:
                self._enlarged = pygame.Surface(surface.size, pygame.SRCALPHA, self._surface)
            pygame.transform.scale(self._surface, surface.size, self._enlarged)
            surface.blit(self._enlarged, (0, 0), special_flags=pygame.BLEND_PREMULTIPLIED)
