"""Finds a costume's colour at a pixel by the inverse transform, so that rotating it needs no new picture.

Pixels are relative to the sprite's position. Texture coordinates are in fixed point, where `ONE` is one texel.
"""

from math import ceil, floor
from typing import NamedTuple

import numpy as np

from blockvm.arithmetic import clamp
from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.costumes.texels import Grid, Mask, Pixels, Texture
from blockvm.stage.drawable import Box, Look
from blockvm.stage.drawing.blending import lerp, pack, unpack
from blockvm.stage.drawing.effects import Warp, is_warped, warp_of, warped
from blockvm.stage.drawing.numbers import Number, clip, to_int
from blockvm.stage.drawing.textures import Textures

Affine = tuple[float, float, float, float, float, float]
"""(a, b, c, d, e, f) takes x and y to a x + b y + c and d x + e y + f."""

FRACTION_BITS = 32
ONE = 1 << FRACTION_BITS
MAX_TEXEL = 2.0**30
NUDGE = 1e-4
"""Breaks the tie for a point exactly between two texels, whatever the rounding errors."""
MIN_SIDE = 1e-9
MAX_SMOOTHED_PIXELS = 300_000
"""In an enlarged window, smoothing a larger rotated sprite would take most of a frame."""
MAX_SUBPIXEL_AREA = 100_000
"""A larger sprite stays on whole pixels, so that its picture can be kept while it moves."""


class View(NamedTuple):
    zoom: float
    as_sensed: bool
    """Sample at the stage's integer points, as sensing does, instead of at pixel centres."""
    is_exact: bool
    """Sprites may lie between whole pixels, so that tiles of any size meet without a gap."""


class Axis(NamedTuple):
    """Maps a pixel to a texture's column or row.

    With a warp it maps to a fraction of the costume instead. After warping, `span` and `offset` map that to a texel.
    """

    start: int
    per_x: int
    per_y: int
    end: int
    texels: float
    span: float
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
    """The subpixel offset from `position_in`, to three decimal places."""
    zoom = view.zoom
    if not view.is_exact or (look.right - look.left) * (look.bottom - look.top) * zoom * zoom > MAX_SUBPIXEL_AREA:
        return 0.0, 0.0
    x, y = position_in(look, view)
    return ((look.x * zoom - x) * 1000 + 0.5) // 1.0 / 1000, ((look.y * zoom - y) * 1000 + 0.5) // 1.0 / 1000


@compilable
def box_of(costume: Costume, look: Look, view: View) -> Box:
    """The pixels that the sprite may cover. The right and bottom edges are exclusive."""
    if abs(costume.width * look.scale_y) < MIN_SIDE or abs(costume.height * look.scale_y) < MIN_SIDE:
        return 0, 0, 0, 0
    zoom, extra = view.zoom, int(view.as_sensed)
    left, top, right, bottom = floor(look.left), floor(look.top), ceil(look.right), ceil(look.bottom)
    x, y = offset_in(look, view)
    return (
        floor(left * zoom + x),
        floor(top * zoom + y),
        ceil(right * zoom + x) + extra,
        ceil(bottom * zoom + y) + extra,
    )


@compilable
def sensed_density(costume: Costume, look: Look) -> float:
    if abs(look.scale_y) > costume.sensed_density or not costume.is_vector:
        costume.sensed_density = max(costume.sensed_density, costume.density_for(abs(look.scale_y), 1.0))
    return costume.sensed_density or costume.density_for(0.0, 1.0)


@compilable
def texture_for(textures: Textures, costume: Costume, look: Look, view: View) -> Texture:
    density = sensed_density(costume, look) if view.as_sensed else costume.density_for(abs(look.scale_y), view.zoom)
    return textures.texture(costume, density)


@compilable
def mask_for(textures: Textures, costume: Costume, look: Look) -> Mask:
    return textures.mask(costume, sensed_density(costume, look), _scratch_smooths(costume, look))


@compilable
def _scratch_smooths(costume: Costume, look: Look) -> bool:
    """Whether Scratch uses bilinear filtering rather than nearest-neighbour."""
    return costume.is_vector and (is_warped(look) or look.cos * look.sin != 0 or not 0.99 < look.scale_y < 1.01)


@compilable
def _is_worth_smoothing(costume: Costume, look: Look, zoom: float, density: float) -> bool:
    if zoom == 1 or not costume.is_vector:
        return _scratch_smooths(costume, look)
    scale = look.scale_y * zoom
    if look.sin == 0 and not is_warped(look):
        return scale != density  # At its own scale, smoothing would only blur a picture.
    return scale > density or costume.width * costume.height * scale * scale <= MAX_SMOOTHED_PIXELS


@compilable
def color_lookup(costume: Costume, look: Look, view: View, texture: Texture) -> Lookup:
    if view.as_sensed:
        return _lookup(costume, look, _inverse(costume, look, 0.0, 0.0, 1.0), texture, 1.0, 0.0, False)
    x, y = offset_in(look, view)
    inverse = _inverse(costume, look, (0.5 - x) / view.zoom, (0.5 - y) / view.zoom, 1 / view.zoom)
    return _lookup(
        costume, look, inverse, texture, 0.0, 0.0, _is_worth_smoothing(costume, look, view.zoom, texture.density)
    )


@compilable
def mask_lookup(costume: Costume, look: Look, mask: Mask) -> Lookup:
    return mask_lookup_by(costume, look, mask, _inverse(costume, look, 0.0, 0.0, 1.0))


@compilable
def mask_lookup_by(costume: Costume, look: Look, mask: Mask, to_fractions: Affine) -> Lookup:
    dilation = float(mask.is_dilated)
    return _lookup(costume, look, to_fractions, mask, 1.0 + dilation, dilation, False)


@compilable
def _inverse(costume: Costume, look: Look, start_x: float, start_y: float, step: float) -> Affine:
    """The inverse transform, from a square grid of points to fractions of the costume's width and height."""
    per_width, per_height = 1 / (look.scale_x * costume.width), 1 / (look.scale_y * costume.height)
    a, b, d, e = look.cos * per_width, look.sin * per_width, -look.sin * per_height, look.cos * per_height
    c = a * start_x + b * start_y + costume.center_x / costume.width
    f = d * start_x + e * start_y + costume.center_y / costume.height
    return a * step, b * step, c, d * step, e * step, f


@compilable
def _lookup(
    costume: Costume, look: Look, to_fractions: Affine, grid: Grid, inset: float, offset: float, is_smooth: bool
) -> Lookup:
    """A costume spans `inset` texels fewer than its picture has. Scratch's sensing needs that."""
    a, b, c, d, e, f = to_fractions
    has_warp = is_warped(look)
    u = _axis(a, b, c, grid.width, grid.width - inset, offset + _nudge(grid.width, inset), has_warp)
    v = _axis(d, e, f, grid.height, grid.height - inset, offset + _nudge(grid.height, inset), has_warp)
    warp = warp_of(costume, look) if has_warp else Warp(0.0, 0.0, 0.0, 0.0, 0.0)
    return Lookup(u, v, int(grid.width) + 2, is_smooth, has_warp, warp)


@compilable
def _nudge(texels: float, inset: float) -> float:
    """At a tie, sensing takes the later texel. A graphics card takes the earlier, unless the side is a power of two."""
    return NUDGE if inset > 0 or int(texels) & (int(texels) - 1) == 0 else -NUDGE


@compilable
def _axis(per_x: float, per_y: float, start: float, texels: float, span: float, offset: float, has_warp: bool) -> Axis:
    if has_warp:
        return Axis(_fixed(start + 1e-6), _fixed(per_x), _fixed(per_y), ONE, texels, span, offset)
    return Axis(
        _fixed(start * span + offset), _fixed(per_x * span), _fixed(per_y * span), _fixed(texels), 0.0, 0.0, 0.0
    )


@compilable
def _fixed(texels: float) -> int:
    return int(clamp(texels, -MAX_TEXEL, MAX_TEXEL) * ONE)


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
    """Clamps to the border, where a texture repeats its edge and a mask is empty."""
    return to_int(clip(fraction * axis.span + axis.offset, 0.0, axis.texels + 0.25) * ONE)


@compilable
def nearest(texels: Number, lookup: Lookup, u: Number, v: Number) -> Number:
    if lookup.is_warped:
        u, v = _after_warp(lookup, u, v)
    return texels.take(((v >> FRACTION_BITS) + 1) * lookup.stride + ((u >> FRACTION_BITS) + 1), mode="clip")


@compilable
def neighbours(
    texels: Pixels, lookup: Lookup, u: Number, v: Number
) -> tuple[Number, Number, Number, Number, Number, Number]:
    """The four texels around a point, and the bilinear weights of the right and the lower ones."""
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
    return pack(lerp(lerp(unpack(a), unpack(b), across), lerp(unpack(c), unpack(d), across), down))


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
