"""Caches transformed costumes, in tiles, since a sprite may be far larger than the stage.

Without machine code, all drawing and sensing use these. With it, only large sprites that do not change use them.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pygame

from blockvm.stage.cache import Cache
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.costumes.texels import Pixels
from blockvm.stage.drawable import Box, Look
from blockvm.stage.drawing import sampling
from blockvm.stage.drawing.blending import OPAQUE
from blockvm.stage.drawing.effects import Shading, is_shaded, shaded, shading_of
from blockvm.stage.drawing.painting import canvas_over, paint
from blockvm.stage.drawing.sampling import View, box_of, offset_in, position_in, sensed_density, texture_for
from blockvm.stage.drawing.textures import Textures
from blockvm.stage.kernels import Kernels

TILE = 256
SENSING_VIEW = View(1.0, True, False)


class Tile:
    __slots__ = ("is_blank", "is_opaque", "pixels", "surface")

    def __init__(self, pixels: Pixels) -> None:
        self.pixels, self.surface = pixels, surface_over(pixels)
        self.is_blank, self.is_opaque = not pixels.any(), pixels.min() >= OPAQUE
        if self.is_opaque:
            self.surface.set_alpha(None)  # It is then copied, not blended.


def surface_over(pixels: Pixels) -> pygame.Surface:
    """A surface that shares the array's memory."""
    return pygame.image.frombuffer(pixels.data, (pixels.shape[1], pixels.shape[0]), "BGRA")


def _geometry_key(costume: Costume, look: Look) -> tuple[object, ...]:
    """All that decides where a costume's texels go."""
    return costume, look.cos, look.sin, look.scale_x, look.scale_y, look.fisheye, look.whirl, look.pixelate, look.mosaic


class Tiles:
    __slots__ = ("_cache", "_kernels", "textures")

    textures: Textures

    def __init__(self, cache: Cache, kernels: Kernels) -> None:
        self.textures = Textures()
        self._cache, self._kernels = cache, kernels

    def paste(self, onto: pygame.Surface, left: int, top: int, costume: Costume, look: Look, view: View) -> None:
        """Draws a sprite on a surface whose corner is at `left` and `top` from the middle of the stage."""
        if look.ghost >= 100:
            return
        x, y = position_in(look, view)
        x, y = x - left, y - top
        key = (
            *_geometry_key(costume, look),
            view,
            offset_in(look, view),
            view.as_sensed and sensed_density(costume, look),
        )
        shading = shading_of(look, view.as_sensed) if is_shaded(look) else None
        for box in _tiles_of(box_of(costume, look, view), (-x, -y, onto.width - x, onto.height - y)):
            tile = self._cache.get((key, box, shading))
            if tile is None:
                tile = self._tile((key, box, None), lambda: self._colors(costume, look, view, box))  # noqa: B023
                if shading and not tile.is_blank:
                    tile = self._tile((key, box, shading), lambda: _shaded(tile.pixels, shading))  # noqa: B023
            if not tile.is_blank:
                onto.blit(
                    tile.surface, (x + box[0], y + box[1]), None, 0 if tile.is_opaque else pygame.BLEND_PREMULTIPLIED
                )

    def shape(self, costume: Costume, look: Look, part: Box) -> np.ndarray:
        """Where a sprite can be touched, in a part of the stage."""
        x, y = int(look.x), int(look.y)
        left, top, right, bottom = part = part[0] - x, part[1] - y, part[2] - x, part[3] - y
        key, whole = (*_geometry_key(costume, look), sensed_density(costume, look)), None
        for box in _tiles_of(box_of(costume, look, SENSING_VIEW), part):
            tile: np.ndarray | None = self._cache.get((key, box))
            if tile is None:
                mask = sampling.mask_for(self.textures, costume, look)
                tile = sampling.shape_in(box, mask, sampling.mask_lookup(costume, look, mask))
                self._cache.put((key, box), tile, tile.nbytes)
            x, y = box[0], box[1]
            piece = tile[max(top - y, 0) : bottom - y, max(left - x, 0) : right - x]
            if piece.shape == (bottom - top, right - left):
                return piece
            if whole is None:
                whole = np.zeros((bottom - top, right - left), bool)
            whole[max(y - top, 0) :, max(x - left, 0) :][: piece.shape[0], : piece.shape[1]] = piece
        return np.zeros((bottom - top, right - left), bool) if whole is None else whole

    def _tile(self, key: object, make: Callable[[], Pixels]) -> Tile:
        tile: Tile | None = self._cache.get(key)
        if tile is None:
            tile = Tile(make())
            self._cache.put(key, tile, tile.pixels.nbytes)
        return tile

    def _colors(self, costume: Costume, look: Look, view: View, box: Box) -> Pixels:
        texture = texture_for(self.textures, costume, look, view)
        if native_paint := self._kernels.get(paint):
            pixels = np.zeros((box[3] - box[1], box[2] - box[0]), np.uint32)
            unshaded = look._replace(color=0.0, brightness=0.0, ghost=0.0)
            x, y = position_in(look, view)
            canvas = canvas_over(pixels.ravel(), (box[0] + x, box[1] + y, box[2] + x, box[3] + y))
            native_paint(canvas, costume, unshaded, view, texture)
            return pixels
        return sampling.colors_in(box, texture, sampling.color_lookup(costume, look, view, texture))


def _tiles_of(whole: Box, part: Box) -> Iterator[Box]:
    """The tiles of `whole` that overlap `part`."""
    left, top, right, bottom = whole
    if right - left <= TILE and bottom - top <= TILE:
        if left < right and part[0] < right and part[1] < bottom and left < part[2] and top < part[3]:
            yield whole
        return
    for y in range(top + max(part[1] - top, 0) // TILE * TILE, min(bottom, part[3]), TILE):
        for x in range(left + max(part[0] - left, 0) // TILE * TILE, min(right, part[2]), TILE):
            yield x, y, min(x + TILE, right), min(y + TILE, bottom)


def _shaded(pixels: Pixels, shading: Shading) -> Pixels:
    # Drawings are mostly runs of one colour, and each run is worked out once.
    flat = pixels.ravel()
    starts = np.flatnonzero(np.concatenate(([True], flat[1:] != flat[:-1])))
    colors = shaded(flat[starts], shading).astype(np.uint32)
    return np.repeat(colors, np.diff(starts, append=len(flat))).reshape(pixels.shape)
