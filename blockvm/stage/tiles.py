"""Poses as pixels. They are made in tiles, as needed, because a sprite may be far larger than the stage."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygame

from blockvm.stage.cache import Cache
from blockvm.stage.effects import Pixels, tinted
from blockvm.stage.pose import Box, Pose, Tint
from blockvm.stage.textures import Textures

TILE = 256
OPAQUE = 0xFF000000


class Drawn(NamedTuple):
    """The colours in the middles of the pixels of a stage that is enlarged by `zoom`."""

    zoom: float


class Sensed(NamedTuple):
    """The colours, or else the shape, at the whole-numbered points of the stage."""

    detail: float
    shape_only: bool


View = Drawn | Sensed


class Tile:
    __slots__ = ("_variant", "_variant_key", "is_blank", "pixels", "surface")

    def __init__(self, pixels: Pixels) -> None:
        """A shape has one byte for each point, and no surface."""
        self.pixels = pixels
        self._variant_key: tuple[int, bool] | None = None
        if pixels.itemsize > 1:
            self.surface = surface_over(pixels)
            self.is_blank = pixels.max() < 1 << 24
            if pixels.min() >= OPAQUE:
                self.surface.set_alpha(None)  # It is then copied, not blended.

    def faded(self, alpha: int, premultiplied: bool = False) -> pygame.Surface:
        """Multiplying a copy and pasting that is several times as fast as pygame's own surface alpha."""
        if self._variant_key != (alpha, premultiplied):
            variant = surface_over(self.pixels.copy())
            if alpha < 255:
                variant.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
            self._variant = variant.premul_alpha() if premultiplied else variant
            self._variant_key = alpha, premultiplied
        return self._variant


def surface_over(pixels: Pixels) -> pygame.Surface:
    """It shares the array's memory."""
    return pygame.image.frombuffer(pixels.data, (pixels.shape[1], pixels.shape[0]), "BGRA")


class Tiles:
    """Boxes and places are in the view's pixels, from the sprite's position."""

    def __init__(self, cache: Cache) -> None:
        self.textures = Textures(cache)
        self._cache = cache

    def within(self, pose: Pose, view: View, tint: Tint | None, box: Box) -> Iterator[tuple[Tile, int, int]]:
        """The tiles that reach into a box, each with its left and top."""
        left, top, right, bottom = whole = self._whole(pose, view)
        if pose.is_empty:
            return
        for y in range(top + max(box[1] - top, 0) // TILE * TILE, min(bottom, box[3]), TILE):
            for x in range(left + max(box[0] - left, 0) // TILE * TILE, min(right, box[2]), TILE):
                yield self._cache.get((pose, view, tint, x, y)) or self._make(pose, view, tint, x, y, whole), x, y

    def pixels(self, pose: Pose, view: View, tint: Tint | None, box: Box) -> Pixels:
        left, top, right, bottom = box
        whole = None
        for tile, x, y in self.within(pose, view, tint, box):
            part = tile.pixels[max(top - y, 0) : bottom - y, max(left - x, 0) : right - x]
            if part.shape == (bottom - top, right - left):
                return part
            if whole is None:
                whole = np.zeros((bottom - top, right - left), part.dtype)
            whole[max(y - top, 0) :, max(x - left, 0) :][: part.shape[0], : part.shape[1]] = part
        return np.zeros((bottom - top, right - left), np.uint32) if whole is None else whole

    def paste(
        self, onto: pygame.Surface, x: int, y: int, pose: Pose, view: View, tint: Tint | None, alpha: int
    ) -> None:
        """Draws a sprite whose position is at `x` and `y` of a surface."""
        width, height = onto.get_size()
        for tile, left, top in self.within(pose, view, tint, (-x, -y, width - x, height - y)):
            if not tile.is_blank:
                onto.blit(tile.surface if alpha == 255 else tile.faded(alpha), (x + left, y + top))

    def _whole(self, pose: Pose, view: View) -> Box:
        left, top, right, bottom = pose.box
        if isinstance(view, Sensed):
            return left, top, right + 1, bottom + 1
        zoom = view.zoom
        return int(left * zoom // 1), int(top * zoom // 1), -int(-right * zoom // 1), -int(-bottom * zoom // 1)

    def _make(self, pose: Pose, view: View, tint: Tint | None, x: int, y: int, whole: Box) -> Tile:
        if tint:
            plain = self._cache.get((pose, view, None, x, y)) or self._make(pose, view, None, x, y, whole)
            pixels = tinted(plain.pixels, tint, isinstance(view, Sensed))
        else:
            pixels = self._sample(pose, view, x, y, (min(TILE, whole[2] - x), min(TILE, whole[3] - y)))
        tile = Tile(pixels)
        self._cache.keep((pose, view, tint, x, y), tile, 2 * pixels.nbytes)  # With room for a faded copy.
        return tile

    def _sample(self, pose: Pose, view: View, x: int, y: int, size: tuple[int, int]) -> Pixels:
        if isinstance(view, Drawn):
            zoom = view.zoom
            image = self.textures.drawn(pose, pose.lookup((x + 0.5) / zoom, (y + 0.5) / zoom, 1 / zoom), size, zoom)
        elif view.shape_only:
            lookup = pose.lookup(x, y, 1)
            image = self.textures.sensed(pose, lookup, size, view.detail, "spread alpha" if pose.is_smooth else "alpha")
            return np.frombuffer(image.tobytes(), np.uint8).reshape(size[::-1])
        else:
            image = self.textures.sensed(pose, pose.lookup(x, y, 1), size, view.detail, "colors")
        return np.frombuffer(image.tobytes("raw", "BGRA"), np.uint32).reshape(size[::-1])
