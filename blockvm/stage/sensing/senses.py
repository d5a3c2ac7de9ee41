"""What sprites touch, found at the same points and with the same rules as in Scratch.

Boxes count from the middle of the stage. A sprite's box includes all four of its edges.
"""

from collections.abc import Sequence
from math import ceil, floor, inf

import numpy as np

from blockvm.compilable import compilable, noinline
from blockvm.stage.costumes.texels import Pixels
from blockvm.stage.drawable import Box, Drawable, Extent, Look, Size, intersection, snap, transform_point
from blockvm.stage.drawing.blending import OPAQUE
from blockvm.stage.drawing.painting import canvas_over
from blockvm.stage.drawing.sampling import View
from blockvm.stage.drawing.tiles import Tiles
from blockvm.stage.pen import Pen
from blockvm.stage.sensing import scans
from blockvm.stage.sensing.hulls import Hulls

WHITE = 0xFFFFFF
MAX_CPU_POINTS = 40_000
"""When a search for a colour has read this many points, Scratch leaves the rest to its graphics card."""
OFF_STAGE = 1_000_000
"""How far from the middle sprites can touch each other when there is no fencing."""
MAX_SEARCH_SIDE = 4_096
"""Without fencing, only this many steps of a sprite's width and height are searched, around its centre."""


class Senses:
    __slots__ = (
        *("_colors", "_layers", "_near", "_hulls", "_own_colors", "_pen", "_tiles"),
        *("_edge_x", "_edge_y", "_touches_off_stage"),
    )

    _layers: list[Drawable]
    _tiles: Tiles
    _hulls: Hulls
    _pen: Pen
    _near: list[Drawable]
    _colors: Pixels
    _own_colors: Pixels
    _edge_x: int
    _edge_y: int
    _touches_off_stage: bool

    def __init__(
        self, layers: list[Drawable], tiles: Tiles, hulls: Hulls, pen: Pen, stage: Size, touches_off_stage: bool
    ) -> None:
        self._layers, self._tiles, self._hulls, self._pen = layers, tiles, hulls, pen
        self._near = []
        self._edge_x, self._edge_y, self._touches_off_stage = stage[0] // 2, stage[1] // 2, touches_off_stage
        self._colors, self._own_colors = np.empty((2, (stage[0] + 1) * (stage[1] + 1)), np.uint32)

    @noinline
    def bounds(self, drawable: Drawable) -> Extent:
        """The left, right, bottom and top of what shows, with y up. A hidden sprite has its costume's rectangle."""
        if not drawable.visible:
            drawable.hull = None
        elif drawable.hull is None:
            drawable.hull, drawable.is_hull_box_valid = self._hulls.as_sensed(drawable), False
        left, top, right, bottom = _extent(drawable)
        x, y = drawable.rounded_position()
        return x + left, x + right, -y - bottom, -y - top

    @noinline
    def touching_point(self, drawable: Drawable, x: float, y: float) -> bool:
        """As in Scratch, this holds for a hidden sprite too."""
        column, row = floor(x), -ceil(y)
        left, top, right, bottom = _rectangle(drawable)
        is_near = left <= column <= right and top <= row <= bottom
        return is_near and scans.overlap(self._tiles, drawable, drawable, (column, row, column + 1, row + 1))

    @noinline
    def touching_any(self, drawable: Drawable, others: Sequence[Drawable]) -> bool:
        """Hidden sprites touch nothing, none touches itself, and one that is being dragged cannot be touched."""
        if not drawable.visible:
            return False
        search = self._find_near(drawable, others, False)
        for other in self._near:
            left, top, right, bottom = intersection(search, _rectangle(other))
            part = left, top, right + 1, bottom + 1
            if left <= right and top <= bottom and scans.overlap(self._tiles, drawable, other, part):
                return True
        return False

    @noinline
    def touching_color(self, drawable: Drawable, rgb: int, own_rgb: int) -> bool:
        """Whether a sprite, hidden or not, touches `rgb`: with its pixels of `own_rgb`, or with any if that is -1."""
        left, top, right, bottom = self._find_near(drawable, self._layers, True)
        has_pen = self._pen.is_in_use
        # The pen covers the stage, and so does the white behind everything.
        if has_pen or scans.is_match(WHITE, rgb):
            left, top, right, bottom = self._on_stage(drawable)
            if left >= right or top >= bottom:
                return False
        elif not self._near:
            return False
        row_cost = (right - left) * (len(self._near) + has_pen + 1)
        first_sensed_row = max(top, bottom + 1 - ceil(MAX_CPU_POINTS / max(row_cost, 1)))
        if self._finds_color(drawable, rgb, own_rgb, (left, first_sensed_row, right + 1, bottom + 1), True):
            return True
        rest = left, top, right, first_sensed_row - 1
        return first_sensed_row - 1 > top and left < right and self._finds_color(drawable, rgb, own_rgb, rest, False)

    @noinline
    def _find_near(self, drawable: Drawable, others: Sequence[Drawable], for_color: bool) -> Box:
        """The broad phase: fills `_near` with the visible others whose boxes overlap, and returns a box around the
        overlaps.
        """
        near = self._near
        near.clear()
        if not drawable.is_posed:
            drawable.pose()
        if drawable.costume.sensed_density < 1:  # Scratch renders this sprite at 100% or more.
            drawable.costume.sensed_density = drawable.costume.density_for(1.0, 1.0)
        # Most are ruled out by their costumes' rectangles, with room for all the rounding that follows.
        left, right = drawable.x + drawable.left - 4, drawable.x + drawable.right + 4
        top, bottom = drawable.top - drawable.y - 4, drawable.bottom - drawable.y + 4
        search = box = OFF_STAGE, OFF_STAGE, -OFF_STAGE, -OFF_STAGE
        for other in others:
            if not other.visible:
                continue
            if not other.is_posed:
                other.pose()
            if not (
                left - other.right < other.x < right - other.left and other.top - bottom < other.y < other.bottom - top
            ):
                continue
            if other is drawable or (other.dragging and not for_color):
                continue
            if not near:
                box = (
                    _off_stage_box(drawable) if self._touches_off_stage and not for_color else self._on_stage(drawable)
                )
                if box[0] >= box[2] or box[1] >= box[3]:
                    break
            shared = intersection(box, _box(other))
            if shared[0] <= shared[2] and shared[1] <= shared[3]:
                near.append(other)
                search = _union(search, shared)
        return search

    @compilable
    def _on_stage(self, drawable: Drawable) -> Box:
        return intersection(_box(drawable), (-self._edge_x, -self._edge_y, self._edge_x, self._edge_y))

    @noinline
    def _finds_color(self, drawable: Drawable, rgb: int, own_rgb: int, part: Box, as_sensed: bool) -> bool:
        """Draws a part of the stage without the asking sprite, and searches it for the colour."""
        canvas, view, ink = canvas_over(self._colors, part), View(1.0, as_sensed, False), self._pen.ink()
        # Sensing reads the pen's pixel above and to the left of each point.
        ink_left, ink_top = as_sensed - self._edge_x, as_sensed - self._edge_y
        scans.fill(canvas, OPAQUE | WHITE)
        for other in self._near:
            if ink and other is not self._layers[0]:
                scans.paint_ink(ink, canvas, ink_left, ink_top)
                ink = None
            scans.paint(self._tiles, canvas, other.costume, other.look(), view)
        if ink:
            scans.paint_ink(ink, canvas, ink_left, ink_top)
        if as_sensed and own_rgb < 0:
            return scans.shape_meets(self._tiles, drawable, canvas, rgb)
        own, without_ghost = canvas_over(self._own_colors, part), Look(*drawable.look()[:-1], 0.0)
        scans.fill(own, 0)
        scans.paint(self._tiles, own, drawable.costume, without_ghost, view)
        return scans.colors_meet(own, own_rgb, canvas, rgb, as_sensed)


@compilable
def _extent(drawable: Drawable) -> Extent:
    """The box of the convex hull if Scratch has computed one, and otherwise of the costume."""
    if not drawable.is_posed:
        drawable.pose()
    if drawable.hull is None or not drawable.visible:
        return drawable.left, drawable.top, drawable.right, drawable.bottom
    if not drawable.is_hull_box_valid:
        _update_hull_box(drawable, drawable.hull)
    return drawable.hull_left, drawable.hull_top, drawable.hull_right, drawable.hull_bottom


@noinline
def _update_hull_box(drawable: Drawable, hull: list[float]) -> None:
    left, top, right, bottom = inf, inf, -inf, -inf
    for at in range(0, len(hull), 2):
        x, y = transform_point(drawable, hull[at], hull[at + 1], drawable.costume)
        left, right = x if x < left else left, x if x > right else right
        top, bottom = y if y < top else top, y if y > bottom else bottom
    drawable.hull_left, drawable.hull_top = snap(left), snap(top)
    drawable.hull_right, drawable.hull_bottom = snap(right), snap(bottom)
    drawable.is_hull_box_valid = True


@compilable
def _around(drawable: Drawable, left: float, top: float, right: float, bottom: float) -> Box:
    x, y = drawable.rounded_position()
    return floor(x + left), floor(y + top), ceil(x + right), ceil(y + bottom)


@compilable
def _box(drawable: Drawable) -> Box:
    return _around(drawable, *_extent(drawable))


@compilable
def _rectangle(drawable: Drawable) -> Box:
    if not drawable.is_posed:
        drawable.pose()
    return _around(drawable, drawable.left, drawable.top, drawable.right, drawable.bottom)


@compilable
def _off_stage_box(drawable: Drawable) -> Box:
    left, top, right, bottom = box = intersection(_box(drawable), (-OFF_STAGE, -OFF_STAGE, OFF_STAGE, OFF_STAGE))
    x, y, reach = (left + right) // 2, (top + bottom) // 2, MAX_SEARCH_SIDE // 2
    return intersection(box, (x - reach, y - reach, x + reach, y + reach))


@compilable
def _union(a: Box, b: Box) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
