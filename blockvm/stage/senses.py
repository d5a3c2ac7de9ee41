"""What sprites touch, found at the same points and with the same rules as in Scratch."""

import math
from collections.abc import Iterable

import numpy as np

from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Drawable
from blockvm.stage.outlines import Outlines
from blockvm.stage.pen import Pen
from blockvm.stage.pose import Box, Pose, Poses, alpha_of, detail_for, extent_of, position, tint_of
from blockvm.stage.tiles import OPAQUE, Drawn, Sensed, Tiles, View, surface_over

EDGE_X, EDGE_Y = STAGE_WIDTH // 2, STAGE_HEIGHT // 2
COMPARED_BITS = 0xF8F8F0
COMPARED_OWN_BITS = 0xFCFCFC
WHITE = 0xFFFFFF
MOST_POINTS_SENSED = 40_000
"""When a search for a colour has read this many points, Scratch leaves the rest to its graphics card."""
DRAWN_OWN_TOLERANCE = 2

Placed = tuple[Drawable, Pose, int, int]


class Senses:
    """Places count from the middle of the stage. Boxes here hold points, so their right and bottom are inside."""

    def __init__(self, poses: Poses, tiles: Tiles, outlines: Outlines, pen: Pen) -> None:
        self._poses, self._tiles, self._outlines, self._pen = poses, tiles, outlines, pen

    def bounds(self, drawable: Drawable) -> tuple[float, float, float, float]:
        pose = drawable.pose or self._poses.of(drawable)
        if not drawable.visible:
            left, top, right, bottom = extent_of(pose.corners())
        else:
            if pose.extent_detail != pose.costume.sensed_detail:
                pose.extent_detail = _detail(pose)
                pose.extent = extent_of(self._outlines.of(pose, pose.extent_detail))
            left, top, right, bottom = pose.extent
        x, y = position(drawable)
        return x + left, x + right, -y - bottom, -y - top

    def touching_point(self, drawable: Drawable, x: int, y: int) -> bool:
        pose = drawable.pose or self._poses.of(drawable)
        own_x, own_y = position(drawable)
        x, y = x - own_x, y - own_y
        left, top, right, bottom = pose.box
        if not (left <= x <= right and top <= y <= bottom):
            return False
        return bool(self._tiles.pixels(pose, Sensed(_detail(pose), True), None, (x, y, x + 1, y + 1))[0, 0])

    def touching_drawables(self, drawable: Drawable, others: Iterable[Drawable]) -> bool:
        if not drawable.visible:
            return False
        own, box = self._on_stage(drawable)
        if box is None:
            return False
        for other in self._near(drawable, box, others):
            shared = _overlap(box, other)
            if np.logical_and(self._shape(own, shared), self._shape(other, shared)).any():
                return True
        return False

    def touching_color(self, drawable: Drawable, layers: list[Drawable], rgb: int, own_rgb: int | None) -> bool:
        own, box = self._on_stage(drawable)
        if box is None:
            return False
        others = self._near(drawable, box, layers)
        has_pen = self._pen.is_in_use
        if not has_pen and rgb & COMPARED_BITS != WHITE & COMPARED_BITS:
            if not others:
                return False
            lefts, tops, rights, bottoms = zip(*[_overlap(box, other) for other in others], strict=True)
            box = min(lefts), min(tops), max(rights), max(bottoms)
        left, top, right, bottom = box
        row_cost = (right - left) * (len(others) + has_pen + 1)
        first_sensed_row = max(top, bottom + 1 - math.ceil(MOST_POINTS_SENSED / max(row_cost, 1)))
        parts = [(False, (left, first_sensed_row, right + 1, bottom + 1))]
        if first_sensed_row - 1 > top:
            parts.append((True, (left, top, right, first_sensed_row - 1)))
        for as_drawn, part in parts:
            found = self._colors(others, layers[0], part, as_drawn) & COMPARED_BITS == rgb & COMPARED_BITS
            if np.count_nonzero(found) and np.logical_and(found, self._own(own, own_rgb, part, as_drawn)).any():
                return True
        return False

    def _on_stage(self, drawable: Drawable) -> tuple[Placed, Box | None]:
        """Nothing is touched beyond the edges of the stage."""
        pose = drawable.pose or self._poses.of(drawable)
        costume = pose.costume
        if costume.sensed_detail < 1:  # Scratch draws a sprite that asks at 100%, however small it is.
            costume.sensed_detail = detail_for(costume, 1.0)
        x, y = position(drawable)
        placed = drawable, pose, x, y
        box = _overlap((-EDGE_X, -EDGE_Y, EDGE_X, EDGE_Y), placed)
        return placed, box if box[0] < box[2] and box[1] < box[3] else None

    def _near(self, drawable: Drawable, box: Box, others: Iterable[Drawable]) -> list[Placed]:
        """The visible ones whose rectangles meet a box."""
        near = []
        left, top, right, bottom = box
        for other in others:
            if other.visible:
                pose = other.pose or self._poses.of(other)
                reach = pose.box
                # Most are ruled out before their positions are rounded.
                if left - reach[2] - 0.5 <= other.x < right - reach[0] + 0.5 and (
                    reach[1] - bottom - 0.5 <= other.y < reach[3] - top + 0.5 and other is not drawable
                ):
                    near.append((other, pose, *position(other)))
        return near

    def _shape(self, placed: Placed, box: Box) -> np.ndarray:
        _, pose, x, y = placed
        part = box[0] - x, box[1] - y, box[2] - x + 1, box[3] - y + 1
        return self._tiles.pixels(pose, Sensed(_detail(pose), True), None, part)

    def _own(self, own: Placed, rgb: int | None, part: Box, as_drawn: bool) -> np.ndarray:
        """Where the asking sprite is, or where it has a colour. Its ghost effect does not count."""
        drawable, pose, x, y = own
        if rgb is None and not as_drawn:
            return self._shape(own, (part[0], part[1], part[2] - 1, part[3] - 1))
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

    def _colors(self, others: list[Placed], backdrop: Drawable, part: Box, as_drawn: bool) -> np.ndarray:
        """A part of the stage as it is without the asking sprite."""
        left, top, right, bottom = part
        pixels = np.empty((bottom - top, right - left), np.uint32)
        pixels.fill(OPAQUE | WHITE)
        surface = surface_over(pixels)
        pen_is_due = self._pen.is_in_use
        # Sensing reads the pen's pixel above and to the left of each point.
        pen_place = -EDGE_X - left + (not as_drawn), -EDGE_Y - top + (not as_drawn)
        for other, pose, x, y in others:
            if pen_is_due and other is not backdrop:
                pen_is_due = False
                self._pen.paste(surface, pen_place)
            effects = other.effects
            tint, alpha = (tint_of(effects), alpha_of(effects)) if effects else (None, 255)
            self._tiles.paste(surface, x - left, y - top, pose, _colors_view(pose, as_drawn), tint, alpha)
        if pen_is_due:
            self._pen.paste(surface, pen_place)
        return pixels


def _detail(pose: Pose) -> float:
    costume = pose.costume
    if pose.detail > costume.sensed_detail:
        costume.sensed_detail = pose.detail
    return costume.sensed_detail


def _colors_view(pose: Pose, as_drawn: bool) -> View:
    return Drawn(1.0) if as_drawn else Sensed(_detail(pose), False)


def _overlap(box: Box, placed: Placed) -> Box:
    _, pose, x, y = placed
    left, top, right, bottom = pose.box
    return max(box[0], x + left), max(box[1], y + top), min(box[2], x + right), min(box[3], y + bottom)
