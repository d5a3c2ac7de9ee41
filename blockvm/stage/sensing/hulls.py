"""The convex hull of a costume's visible pixels, from which Scratch takes a sprite's bounds."""

import math

from blockvm.stage.cache import Cache
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Drawable, Look
from blockvm.stage.drawing.sampling import mask_lookup_by, sensed_density, shape_in
from blockvm.stage.drawing.textures import Textures

Point = tuple[float, float]
MAX_GRID_SIDE = 4096
ROWS_AT_ONCE = 256
NUMBER_BYTES = 32


class Hulls:
    """A hull is a flat list of the x and y of each corner, in the costume's own steps."""

    def __init__(self, textures: Textures, cache: Cache) -> None:
        self._textures = textures
        self._cache = cache

    def as_sensed(self, drawable: Drawable) -> list[float]:
        look = drawable.look()
        return self.of(drawable.costume, look, sensed_density(drawable.costume, look))

    def of(self, costume: Costume, look: Look, density: float) -> list[float]:
        """The hull of a fully transparent costume is its rectangle."""
        key = "hull", costume, look.fisheye, look.whirl, look.pixelate, look.mosaic, density
        hull: list[float] | None = self._cache.get(key)
        if hull is None:
            width, height = costume.width, costume.height
            corners = self._trace(costume, look, density) if width and height else []
            corners = corners or [(0.0, 0.0), (0.0, height), (width, 0.0), (width, height)]
            hull = [number for corner in corners for number in corner]
            self._cache.put(key, hull, NUMBER_BYTES * len(hull))
        return hull

    def _trace(self, costume: Costume, look: Look, density: float) -> list[Point]:
        width, height, mask = costume.width, costume.height, self._textures.mask(costume, density, True)
        step = math.ceil(max(width, height) / MAX_GRID_SIDE)
        columns, rows = math.ceil(width / step), math.ceil(height / step)
        starts = range(0, rows * columns, columns)

        def grid(left: float) -> bytes:
            lookup = mask_lookup_by(costume, look, mask, (step / width, 0.0, left / width, 0.0, step / height, 0.0))
            bands = ((0, top, columns, min(top + ROWS_AT_ONCE, rows)) for top in range(0, rows, ROWS_AT_ONCE))
            return b"".join(shape_in(band, mask, lookup).tobytes() for band in bands)

        # Scratch steps inwards from each side, so the two searches differ if the width is not whole.
        offset = width - columns * step
        from_left = grid(0.0)
        from_right = grid(offset) if offset else from_left
        lefts: list[Point] = []
        rights: list[Point] = []
        for row, start in enumerate(starts):
            if (first := from_left.find(1, start, start + columns)) >= 0:
                last = from_right.rfind(1, start + (offset < 0), start + columns)
                lefts.append(((first - start) * step, row * step))
                rights.append(((last - start) * step + offset, row * step) if last >= 0 else lefts[-1])
        return [(x + 0.5, y + 0.5) for x, y in _convex(lefts) + _convex(rights[::-1])]


def _convex(side: list[Point]) -> list[Point]:
    """Andrew's monotone chain, for one side of a shape that is walked anticlockwise."""
    kept: list[Point] = []
    for x, y in side:
        while len(kept) > 1:
            (x0, y0), (x1, y1) = kept[-2:]
            if (x1 - x0) * (y - y0) < (y1 - y0) * (x - x0):
                break
            kept.pop()
        kept.append((x, y))
    return kept
