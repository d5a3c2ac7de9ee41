"""Draws a costume a pixel at a time. Only machine code runs this: `tiles.py` does the same with numpy."""

from typing import NamedTuple

from blockvm.arithmetic import clamp
from blockvm.compilable import compilable, noinline
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.costumes.texels import Pixels, Texture
from blockvm.stage.drawable import FAR_AWAY, Box, Look, intersection
from blockvm.stage.drawing.blending import OPAQUE, over
from blockvm.stage.drawing.effects import is_shaded, shaded, shading_of
from blockvm.stage.drawing.sampling import (
    Axis,
    View,
    box_of,
    color_lookup,
    interpolated,
    locate,
    nearest,
    neighbours,
    position_in,
)


class Canvas(NamedTuple):
    """Pixels that show a part of the stage."""

    pixels: Pixels
    middle: int
    """The index of the pixel just below and right of the stage's centre. It can be outside the array."""
    stride: int
    box: Box
    """The clipping box, relative to the stage's centre."""


@compilable
def canvas_over(pixels: Pixels, box: Box) -> Canvas:
    """A canvas for an array that holds exactly that box."""
    left, top, right, _ = box
    return Canvas(pixels, -top * (right - left) - left, right - left, box)


@compilable
def visible_part(box: Box, costume: Costume, look: Look, view: View) -> Box:
    """The part of a sprite that is inside a box of the stage, relative to the sprite's position."""
    (x, y), (left, top, right, bottom) = position_in(look, view), box
    return intersection(box_of(costume, look, view), (left - x, top - y, right - x, bottom - y))


@noinline
def paint(canvas: Canvas, costume: Costume, look: Look, view: View, texture: Texture) -> None:
    left, top, right, bottom = visible_part(canvas.box, costume, look, view)
    if left >= right or top >= bottom:
        return
    pixels, texels, lookup = canvas.pixels, texture.texels, color_lookup(costume, look, view, texture)
    shading, has_shading = shading_of(look, view.as_sensed), is_shaded(look)
    origin_x, origin_y = position_in(look, view)
    # Drawings are mostly runs of one colour, and each run is shaded once.
    last = last_shaded = 0
    for y in range(top, bottom):
        row = canvas.middle + (origin_y + y) * canvas.stride + origin_x
        start, stop = _span(lookup.v, y, *_span(lookup.u, y, left, right))
        for x in range(start, stop):
            u, v, inside = locate(lookup, x, y)
            if not inside:
                continue
            if lookup.is_smooth:
                a, b, c, d, across, down = neighbours(texels, lookup, u, v)
                color = a if (a ^ b) | (a ^ c) | (a ^ d) == 0 else interpolated(a, b, c, d, across, down)
            else:
                color = nearest(texels, lookup, u, v)
            if color == 0:
                continue
            if has_shading:
                if color != last:
                    last, last_shaded = color, shaded(color, shading)
                color = last_shaded
            pixels[row + x] = color if color >= OPAQUE else over(color, pixels[row + x])


@compilable
def _span(axis: Axis, y: int, start: int, stop: int) -> tuple[int, int]:
    """Narrows a row to the pixels that can be inside the costume, with one to spare on each side."""
    if axis.per_x == 0:
        return start, stop
    first = -float(axis.start + y * axis.per_y) / axis.per_x
    last = first + float(axis.end) / axis.per_x
    low, high = clamp(min(first, last), -FAR_AWAY, FAR_AWAY), clamp(max(first, last), -FAR_AWAY, FAR_AWAY)
    return max(start, int(low) - 1), min(stop, int(high) + 2)
