"""Finds what a costume shows at a pixel, by the inverse of its pose, so that turning it needs no new picture.

Pixels count from the sprite's position. Places in a texture are whole numbers, in which `ONE` is one texel.
"""

from math import ceil, floor
from typing import NamedTuple

import numpy as np

from blockvm.arithmetic import clamp
from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.costumes.texels import Grid, Mask, Pixels, Texture
from blockvm.stage.drawable import Box, Look
from blockvm.stage.drawing.blending import mixed, narrowed, widened
from blockvm.stage.drawing.effects import Warp, is_warped, warp_of, warped
from blockvm.stage.drawing.numbers import Number, bounded, whole
from blockvm.stage.drawing.textures import Textures

Affine = tuple[float, float, float, float, float, float]
"""(a, b, c, d, e, f) takes x and y to a x + b y + c and d x + e y + f."""

FRACTION_BITS = 32
ONE = 1 << FRACTION_BITS
FARTHEST_TEXEL = 2.0**30
NUDGE = 1e-4
"""Tips a point that lies exactly between two texels towards one, whatever the rounding on the way."""
LEAST_SIDE = 1e-9
MOST_PIXELS_TURNED_SMOOTHLY = 300_000
"""In an enlarged window, smoothing a turning sprite that is larger would take most of a frame."""
MOST_PIXELS_PLACED_EXACTLY = 100_000
"""A larger sprite stays on whole pixels, so that its picture can be kept while it moves."""


class View(NamedTuple):
    zoom: float
    as_sensed: bool
    """Sensing reads the whole-numbered points of the stage, and drawing the middles of the pixels."""
    is_exact: bool
    """Sprites may lie between whole pixels, so that tiles of any size meet without a gap."""


class Axis(NamedTuple):
    """Takes a pixel to a column, or a row, of a texture. With a warp it gives a fraction of the whole instead."""

    start: int
    per_x: int
    per_y: int
    end: int
    texels: float
    reach: float
    offset: float


class Lookup(NamedTuple):
    u: Axis
    v: Axis
    stride: int
    is_smooth: bool
    is_warped: bool
    warp: Warp


@compilable
def position_in(look: Look, view: View) -> tuple[int, int]:
    """In whole pixels, so that a sprite's picture is the same wherever it goes."""
    return int((look.x * view.zoom + 0.5) // 1.0), int((look.y * view.zoom + 0.5) // 1.0)


@compilable
def offset_in(look: Look, view: View) -> tuple[float, float]:
    """How far it lies from that position, in pixels, to three decimal places."""
    zoom = view.zoom
    if (
        not view.is_exact
        or (look.right - look.left) * (look.bottom - look.top) * zoom * zoom > MOST_PIXELS_PLACED_EXACTLY
    ):
        return 0.0, 0.0
    x, y = position_in(look, view)
    return ((look.x * zoom - x) * 1000 + 0.5) // 1.0 / 1000, ((look.y * zoom - y) * 1000 + 0.5) // 1.0 / 1000


@compilable
def box_of(costume: Costume, look: Look, view: View) -> Box:
    """The pixels in which it may show, without those on the right and at the bottom."""
    if abs(costume.width * look.down) < LEAST_SIDE or abs(costume.height * look.down) < LEAST_SIDE:
        return 0, 0, 0, 0
    zoom, more = view.zoom, int(view.as_sensed)
    left, top, right, bottom = floor(look.left), floor(look.top), ceil(look.right), ceil(look.bottom)
    x, y = offset_in(look, view)
    return floor(left * zoom + x), floor(top * zoom + y), ceil(right * zoom + x) + more, ceil(bottom * zoom + y) + more


@compilable
def sensed_detail(costume: Costume, look: Look) -> float:
    if abs(look.down) > costume.sensed_detail or not costume.is_vector:
        costume.sensed_detail = max(costume.sensed_detail, costume.detail_for(abs(look.down), 1.0))
    return costume.sensed_detail or costume.detail_for(0.0, 1.0)


@compilable
def texture_for(textures: Textures, costume: Costume, look: Look, view: View) -> Texture:
    detail = sensed_detail(costume, look) if view.as_sensed else costume.detail_for(abs(look.down), view.zoom)
    return textures.texture(costume, detail)


@compilable
def mask_for(textures: Textures, costume: Costume, look: Look) -> Mask:
    return textures.mask(costume, sensed_detail(costume, look), _scratch_smooths(costume, look))


@compilable
def _scratch_smooths(costume: Costume, look: Look) -> bool:
    """Whether it blends neighbouring texels, as opposed to taking the nearest."""
    return costume.is_vector and (is_warped(look) or look.cos * look.sin != 0 or not 0.99 < look.down < 1.01)


@compilable
def _is_worth_smoothing(costume: Costume, look: Look, zoom: float, detail: float) -> bool:
    if zoom == 1 or not costume.is_vector:
        return _scratch_smooths(costume, look)
    scale = look.down * zoom
    if look.sin == 0 and not is_warped(look):
        return scale != detail  # At its own scale, smoothing would only blur a picture.
    return scale > detail or costume.width * costume.height * scale * scale <= MOST_PIXELS_TURNED_SMOOTHLY


@compilable
def color_lookup(costume: Costume, look: Look, view: View, texture: Texture) -> Lookup:
    if view.as_sensed:
        return _lookup(costume, look, _inverse(costume, look, 0.0, 0.0, 1.0), texture, 1.0, 0.0, False)
    x, y = offset_in(look, view)
    inverse = _inverse(costume, look, (0.5 - x) / view.zoom, (0.5 - y) / view.zoom, 1 / view.zoom)
    return _lookup(
        costume, look, inverse, texture, 0.0, 0.0, _is_worth_smoothing(costume, look, view.zoom, texture.detail)
    )


@compilable
def mask_lookup(costume: Costume, look: Look, mask: Mask) -> Lookup:
    return mask_lookup_by(costume, look, mask, _inverse(costume, look, 0.0, 0.0, 1.0))


@compilable
def mask_lookup_by(costume: Costume, look: Look, mask: Mask, to_fractions: Affine) -> Lookup:
    spread = float(mask.is_spread)
    return _lookup(costume, look, to_fractions, mask, 1.0 + spread, spread, False)


@compilable
def _inverse(costume: Costume, look: Look, start_x: float, start_y: float, step: float) -> Affine:
    """Takes the points of a square grid to fractions of the costume's width and height."""
    per_width, per_height = 1 / (look.across * costume.width), 1 / (look.down * costume.height)
    a, b, d, e = look.cos * per_width, look.sin * per_width, -look.sin * per_height, look.cos * per_height
    c = a * start_x + b * start_y + costume.center_x / costume.width
    f = d * start_x + e * start_y + costume.center_y / costume.height
    return a * step, b * step, c, d * step, e * step, f


@compilable
def _lookup(
    costume: Costume, look: Look, to_fractions: Affine, grid: Grid, fewer: float, offset: float, is_smooth: bool
) -> Lookup:
    """Scratch's sensing stretches a costume over one texel `fewer` than its picture has."""
    a, b, c, d, e, f = to_fractions
    has_warp = is_warped(look)
    u = _axis(a, b, c, grid.width, grid.width - fewer, offset + _nudge(grid.width, fewer), has_warp)
    v = _axis(d, e, f, grid.height, grid.height - fewer, offset + _nudge(grid.height, fewer), has_warp)
    warp = warp_of(costume, look) if has_warp else Warp(0.0, 0.0, 0.0, 0.0, 0.0)
    return Lookup(u, v, int(grid.width) + 2, is_smooth, has_warp, warp)


@compilable
def _nudge(texels: float, fewer: float) -> float:
    """Sensing takes the second. A graphics card takes the first, unless the texture's side is a power of two."""
    return NUDGE if fewer > 0 or int(texels) & (int(texels) - 1) == 0 else -NUDGE


@compilable
def _axis(per_x: float, per_y: float, start: float, texels: float, reach: float, offset: float, has_warp: bool) -> Axis:
    if has_warp:
        return Axis(_fixed(start + 1e-6), _fixed(per_x), _fixed(per_y), ONE, texels, reach, offset)
    return Axis(
        _fixed(start * reach + offset), _fixed(per_x * reach), _fixed(per_y * reach), _fixed(texels), 0.0, 0.0, 0.0
    )


@compilable
def _fixed(texels: float) -> int:
    return int(clamp(texels, -FARTHEST_TEXEL, FARTHEST_TEXEL) * ONE)


@compilable
def locate(lookup: Lookup, x: Number, y: Number) -> tuple[Number, Number, Number]:
    """A pixel's place in the texture, and whether that is inside the costume."""
    u, v = x * lookup.u.per_x + lookup.u.start, y * lookup.v.per_y + lookup.v.start
    if lookup.u.per_y | lookup.v.per_x:  # For an upright sprite, numpy need only work out one row and one column.
        u, v = u + y * lookup.u.per_y, v + x * lookup.v.per_x
    return u, v, ((u >= 0) & (u < lookup.u.end)) & ((v >= 0) & (v < lookup.v.end))


@compilable
def _after_warp(lookup: Lookup, u: Number, v: Number) -> tuple[Number, Number]:
    across, down = warped(u * (1 / ONE), v * (1 / ONE), lookup.warp)
    return _in_texels(lookup.u, across), _in_texels(lookup.v, down)


@compilable
def _in_texels(axis: Axis, fraction: Number) -> Number:
    """Past its edges a costume repeats its last colour, but cannot be touched. The border sees to both."""
    return whole(bounded(fraction * axis.reach + axis.offset, 0.0, axis.texels + 0.25) * ONE)


@compilable
def nearest(texels: Number, lookup: Lookup, u: Number, v: Number) -> Number:
    if lookup.is_warped:
        u, v = _after_warp(lookup, u, v)
    return texels.take(((v >> FRACTION_BITS) + 1) * lookup.stride + ((u >> FRACTION_BITS) + 1), mode="clip")


@compilable
def neighbours(
    texels: Pixels, lookup: Lookup, u: Number, v: Number
) -> tuple[Number, Number, Number, Number, Number, Number]:
    """The four texels round a place, and the weights of the right and the lower ones."""
    if lookup.is_warped:
        u, v = _after_warp(lookup, u, v)
    u, v = u + ONE // 2, v + ONE // 2
    upper = (v >> FRACTION_BITS) * lookup.stride + (u >> FRACTION_BITS)
    lower = upper + lookup.stride
    return (
        *(texels.take(upper, mode="clip"), texels.take(upper + 1, mode="clip")),
        *(texels.take(lower, mode="clip"), texels.take(lower + 1, mode="clip")),
        *(u >> FRACTION_BITS - 8 & 255, v >> FRACTION_BITS - 8 & 255),
    )


@compilable
def interpolated(a: Number, b: Number, c: Number, d: Number, across: Number, down: Number) -> Number:
    return narrowed(mixed(mixed(widened(a), widened(b), across), mixed(widened(c), widened(d), across), down))


def grid_over(box: Box) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of its pixels, as a row and a column."""
    left, top, right, bottom = box
    return np.arange(left, right, dtype=np.int64), np.arange(top, bottom, dtype=np.int64)[:, None]


def shape_in(box: Box, mask: Mask, lookup: Lookup) -> np.ndarray:
    u, v, inside = locate(lookup, *grid_over(box))
    shape: np.ndarray = nearest(mask.texels, lookup, u, v) & inside
    return shape


def colors_in(box: Box, texture: Texture, lookup: Lookup) -> Pixels:
    u, v, inside = locate(lookup, *grid_over(box))
    texels = texture.texels
    colors = interpolated(*neighbours(texels, lookup, u, v)) if lookup.is_smooth else nearest(texels, lookup, u, v)
    inner: Pixels = colors.astype(np.uint32, copy=False) * inside
    return inner
