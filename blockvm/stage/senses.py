"""What sprites touch, found at the same points and with the same rules as in Scratch."""

import math
from collections.abc import Iterable

import numpy as np

from blockvm.stage.bounds import Bounds
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Drawable
from blockvm.stage.outlines import Outlines
from blockvm.stage.pen import Pen
from blockvm.stage.pose import Box, Pose, Poses, detail_for, position, shading_of, tint_of
from blockvm.stage.tiles import OPAQUE, Drawn, Sensed, Tiles, View, surface_over

EDGE_X, EDGE_Y = STAGE_WIDTH // 2, STAGE_HEIGHT // 2
STAGE = -EDGE_X, -EDGE_Y, EDGE_X, EDGE_Y
COMPARED_BITS = 0xF8F8F0
COMPARED_OWN_BITS = 0xFC
WHITE = 0xFFFFFF
MOST_POINTS_SENSED = 40_000
"""When a search for a colour has read this many points, Scratch leaves the rest to its graphics card."""
DRAWN_OWN_TOLERANCE = 2

Placed = tuple[Drawable, Pose, int, int]


class Senses:
    """Places count from the middle of the stage. The points on all four sides of a sprite's box are searched."""

    def __init__(self, layers: list[Drawable], poses: Poses, tiles: Tiles, outlines: Outlines, pen: Pen) -> None:
        self._layers, self._poses, self._tiles, self._pen = layers, poses, tiles, pen
        self._bounds = Bounds(layers, outlines)

    def bounds(self, drawable: Drawable) -> tuple[float, float, float, float]:
        left, top, right, bottom = self._bounds.extent(drawable, drawable.pose or self._poses.of(drawable))
        x, y = position(drawable)
        return x + left, x + right, -y - bottom, -y - top

    def touching_point(self, drawable: Drawable, x: int, y: int) -> bool:
        own = self._place(drawable)
        left, top, right, bottom = _clip((x, y, x, y), own, own[1].box)
        return left <= right and top <= bottom and bool(self._shape(own, (x, y, x + 1, y + 1))[0, 0])

    def touching_drawables(self, drawable: Drawable, others: Iterable[Drawable]) -> bool:
        if not drawable.visible:
            return False
        own = self._place(drawable)
        near, search = self._near(own, others)
        if search is None:
            return False
        for other in near:
            left, top, right, bottom = _clip(search, other, other[1].box)
            part = left, top, right + 1, bottom + 1
            if (
                left <= right
                and top <= bottom
                and np.count_nonzero(np.logical_and(self._shape(own, part), self._shape(other, part)))
            ):
                return True
        return False

    def touching_color(self, drawable: Drawable, rgb: int, own_rgb: int | None) -> bool:
        own = self._place(drawable)
        near, search = self._near(own, self._layers)
        has_pen = self._pen.is_in_use
        # The pen covers the stage, and so does the white behind everything.
        if has_pen or rgb & COMPARED_BITS == WHITE & COMPARED_BITS:
            search = self._on_stage(own)
        if search is None:
            return False
        left, top, right, bottom = search
        row_cost = (right - left) * (len(near) + has_pen + 1)
        first_sensed_row = max(top, bottom + 1 - math.ceil(MOST_POINTS_SENSED / max(row_cost, 1)))
        parts = [((left, first_sensed_row, right + 1, bottom + 1), False)]
        if first_sensed_row - 1 > top:
            parts.append(((left, top, right, first_sensed_row - 1), True))
        for part, as_drawn in parts:
            found = self._colors(near, part, as_drawn) & COMPARED_BITS == rgb & COMPARED_BITS
            if np.count_nonzero(found) and np.logical_and(found, self._own(own, own_rgb, part, as_drawn)).any():
                return True
        return False

    def _place(self, drawable: Drawable) -> Placed:
        x, y = position(drawable)
        return drawable, drawable.pose or self._poses.of(drawable), x, y

    def _on_stage(self, own: Placed) -> Box | None:
        """Nothing is touched beyond the edges of the stage."""
        box = _clip(STAGE, own, self._bounds.box(own[0], own[1]))
        return box if box[0] < box[2] and box[1] < box[3] else None

    def _near(self, own: Placed, others: Iterable[Drawable]) -> tuple[list[Placed], Box | None]:
        """The visible ones whose boxes meet a sprite's, and a box around the places where they do."""
        drawable, own_pose, x, y = own
        if own_pose.costume.sensed_detail < 1:  # Scratch draws a sprite that asks at 100%, however small it is.
            own_pose.costume.sensed_detail = detail_for(own_pose.costume, 1.0)
        # Most are ruled out by their costumes' rectangles, before their positions are rounded.
        reach = own_pose.box
        left, top, right, bottom = x + reach[0] - 0.5, 0.5 - y - reach[1], x + reach[2] + 0.5, -0.5 - y - reach[3]
        candidates = []
        for other in others:
            if other.visible:
                reach = (other.pose or self._poses.of(other)).box
                if left - reach[2] <= other.x < right - reach[0] and bottom + reach[1] <= other.y < top + reach[3]:
                    candidates.append(other)
        if not candidates or (box := self._on_stage(own)) is None:
            return [], None
        near, search = [], None
        for other in candidates:
            if other is not drawable:
                placed = self._place(other)
                shared = _clip(box, placed, self._bounds.box(other, placed[1]))
                if shared[0] <= shared[2] and shared[1] <= shared[3]:
                    near.append(placed)
                    search = _around(search, shared) if search else shared
        return near, search

    def _shape(self, placed: Placed, part: Box) -> np.ndarray:
        _, pose, x, y = placed
        box = part[0] - x, part[1] - y, part[2] - x, part[3] - y
        return self._tiles.pixels(pose, Sensed(pose.sensed_detail(), True), None, box)

    def _own(self, own: Placed, rgb: int | None, part: Box, as_drawn: bool) -> np.ndarray:
        """Where the asking sprite is, or where it has a colour. Its ghost effect does not count."""
        if rgb is None and not as_drawn:
            return self._shape(own, part)
        drawable, pose, x, y = own
        box = part[0] - x, part[1] - y, part[2] - x, part[3] - y
        pixels = self._tiles.pixels(pose, _colors_view(pose, as_drawn), tint_of(drawable.effects), box)
        alpha = pixels >> 24
        matches: np.ndarray = alpha > 0
        if rgb is not None:
            for shift in (16, 8, 0):
                channel, wanted = ((pixels >> shift & 0xFF) * alpha + 127) // 255, rgb >> shift & 0xFF
                if as_drawn:
                    matches &= np.abs(channel.astype(np.int32) - wanted) <= DRAWN_OWN_TOLERANCE
                else:
                    matches &= (channel ^ wanted) & COMPARED_OWN_BITS == 0
        return matches

    def _colors(self, others: list[Placed], part: Box, as_drawn: bool) -> np.ndarray:
        """A part of the stage as it is without the asking sprite."""
        left, top, right, bottom = part
        pixels = np.empty((bottom - top, right - left), np.uint32)
        pixels.fill(OPAQUE | WHITE)
        surface = surface_over(pixels)
        pen_is_due = self._pen.is_in_use
        # Sensing reads the pen's pixel above and to the left of each point.
        pen_place = -EDGE_X - left + (not as_drawn), -EDGE_Y - top + (not as_drawn)
        for other, pose, x, y in others:
            if pen_is_due and other is not self._layers[0]:
                pen_is_due = False
                self._pen.paste(surface, pen_place)
            tint, alpha = shading_of(other.effects)
            self._tiles.paste(surface, x - left, y - top, pose, _colors_view(pose, as_drawn), tint, alpha)
        if pen_is_due:
            self._pen.paste(surface, pen_place)
        return pixels


def _colors_view(pose: Pose, as_drawn: bool) -> View:
    return Drawn(1.0) if as_drawn else Sensed(pose.sensed_detail(), False)


def _clip(box: Box, placed: Placed, reach: Box) -> Box:
    """The part of a box that a sprite reaches."""
    _, _, x, y = placed
    return max(box[0], x + reach[0]), max(box[1], y + reach[1]), min(box[2], x + reach[2]), min(box[3], y + reach[3])


def _around(a: Box, b: Box) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
