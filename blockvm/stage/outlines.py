"""The convex outline of what shows of a costume, from which Scratch takes a sprite's bounds."""

import math

from blockvm.stage.cache import Cache
from blockvm.stage.pose import Point, Pose
from blockvm.stage.textures import Textures

LONGEST_GRID = 4096
POINT_BYTES = 120
SOLID = bytes([0] + [1] * 255)


class Outlines:
    def __init__(self, textures: Textures, cache: Cache) -> None:
        self._textures = textures
        self._cache = cache

    def of(self, pose: Pose, detail: float) -> list[Point]:
        """Its corners, from the sprite's position. A costume that shows nothing has those of its rectangle."""
        key = "outline", pose.costume, pose.warp, detail
        outline: list[Point] | None = self._cache.get(key)
        if outline is None:
            outline = self._trace(pose, detail) if pose.costume.width and pose.costume.height else []
            self._cache.keep(key, outline, POINT_BYTES * len(outline))
        return pose.placed(outline) or pose.corners()

    def _trace(self, pose: Pose, detail: float) -> list[Point]:
        width, height = pose.costume.width, pose.costume.height
        step = math.ceil(max(width, height) / LONGEST_GRID)
        columns, rows = math.ceil(width / step), math.ceil(height / step)
        starts = range(0, rows * columns, columns)

        def grid(left: float) -> bytes:
            lookup = step / width, 0.0, left / width, 0.0, step / height, 0.0
            return (
                self._textures.sensed(pose, lookup, (columns, rows), detail, "spread alpha").tobytes().translate(SOLID)
            )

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
    """Takes the dents out of one side of a shape, which is walked anticlockwise."""
    kept: list[Point] = []
    for x, y in side:
        while len(kept) > 1:
            (x0, y0), (x1, y1) = kept[-2:]
            if (x1 - x0) * (y - y0) < (y1 - y0) * (x - x0):
                break
            kept.pop()
        kept.append((x, y))
    return kept
