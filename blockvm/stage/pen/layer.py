"""The pen's ink. As in Scratch it has one pixel for each step, however large the window is."""

import numpy as np
import pygame

from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH
from blockvm.stage.pen import Stamp, plain
from blockvm.stage.pen.native import NativeRasteriser
from blockvm.stage.strokes import STROKE_SIZE, StrokeQueue
from blockvm.stage.tiles import OPAQUE, Drawn, Tiles, surface_over

STAMP_VIEW = Drawn(1.0)


class Layer:
    def __init__(self, tiles: Tiles, native: bool) -> None:
        self._tiles = tiles
        self._native = NativeRasteriser() if native and NativeRasteriser.is_installed() else None
        self._pixels = np.zeros((STAGE_HEIGHT, STAGE_WIDTH), np.uint32)
        """Their colours are multiplied by their alpha."""
        self._surface = surface_over(self._pixels)
        self._enlarged = self._surface

    def wipe(self) -> None:
        self._pixels.fill(0)

    def draw(self, queue: StrokeQueue, stamps: list[Stamp]) -> None:
        numbers = np.frombuffer(queue.numbers, count=int(queue.used))
        done = 0
        for before, pose, (x, y), tint, alpha in stamps:
            if before > done:
                self._rasterise(numbers[done : int(before)])
                done = int(before)
            x, y = x + STAGE_WIDTH // 2, y + STAGE_HEIGHT // 2
            for tile, left, top in self._tiles.within(
                pose, STAMP_VIEW, tint, (-x, -y, STAGE_WIDTH - x, STAGE_HEIGHT - y)
            ):
                self._surface.blit(tile.faded(alpha, True), (x + left, y + top), None, pygame.BLEND_PREMULTIPLIED)
        if len(numbers) > done:
            self._rasterise(numbers[done:])

    def paste(self, surface: pygame.Surface, place: tuple[int, int]) -> None:
        surface.blit(self._surface, place, special_flags=pygame.BLEND_PREMULTIPLIED)

    def cover(self, surface: pygame.Surface, plain_color: pygame.Color | None) -> None:
        if surface.size == self._surface.size:
            self.paste(surface, (0, 0))
        elif plain_color is not None or self._pixels.min() >= OPAQUE:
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

    def _rasterise(self, numbers: np.ndarray) -> None:
        draw = self._native.draw if self._native and self._native.is_ready() else plain.draw
        draw(self._pixels.ravel(), numbers.reshape(-1, STROKE_SIZE))
