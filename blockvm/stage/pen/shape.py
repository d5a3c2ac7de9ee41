"""The shape of a stroke and the blending of its ink, written once for both rasterisers.

A stroke is cut into scanlines that run along its longer side: columns for a steep stroke, and rows otherwise.
"""

import numpy as np

from blockvm.compilable import compilable
from blockvm.stage.drawing.blending import FULL, lerp, pack, unpack
from blockvm.stage.drawing.numbers import Number, clip

Stroke = tuple[Number, Number, Number, Number, Number, Number]
"""Its start along and across the scanlines, its run and rise in those directions, its radius and its opacity."""
Viewport = tuple[float, float, float]
"""The column and row of the stage's centre, and the pixels per step."""

MAX_COORDINATE = 1e12
MIN_LENGTH = 1e-4
"""A run or a rise below this is noise from arithmetic, and counts as none."""
TINY = 1e-30


@compilable
def is_drawable(x0: Number, y0: Number, x1: Number, y1: Number, size: Number, opacity: Number) -> Number:
    """Rules out infinity and NaN too."""
    return (np.abs(x0) + np.abs(y0) + np.abs(x1) + np.abs(y1) + np.abs(size) < MAX_COORDINATE) & (opacity > 0)


@compilable
def lay_out(
    x0: Number, y0: Number, x1: Number, y1: Number, size: Number, opacity: Number, viewport: Viewport
) -> tuple[Stroke, Number]:
    """The stroke in pixels, whose middles are at whole numbers, and whether it is steep."""
    shift = 0.5 * ((size == 1) | (size == 3))  # Scratch moves these two sizes so that they are crisp.
    middle_x, middle_y, zoom = viewport
    x, y = (x0 + shift) * zoom + (middle_x - 0.5), middle_y - 0.5 - y0 * zoom - shift * zoom
    dx, dy = (x1 - x0) * zoom, (y0 - y1) * zoom
    dx, dy = dx * (np.abs(dx) > MIN_LENGTH), dy * (np.abs(dy) > MIN_LENGTH)
    steep = np.abs(dy) > np.abs(dx)
    flat = 1 - steep
    along, across = x * flat + y * steep, y * flat + x * steep
    run, rise = dx * flat + dy * steep, dy * flat + dx * steep
    return (along, across, run, rise, (size * zoom + 1) / 2, np.fmin(opacity, 1.0)), steep


@compilable
def grid(steep: Number, width: int, height: int) -> tuple[Number, Number, Number, Number]:
    """The length of a scanline, the number of them, and the strides between pixels and between scanlines."""
    swap, stride = steep * (width - height), steep * (width - 1)
    return width - swap, height + swap, 1 + stride, width - stride


@compilable
def lines(stroke: Stroke, count: Number) -> tuple[Number, Number]:
    """The first line that the stroke inks, and the one after its last."""
    _, across, _, rise, radius, _ = stroke
    return _between(across + np.fmin(rise, 0.0) - radius, across + np.fmax(rise, 0.0) + radius, count)


@compilable
def inked(stroke: Stroke, line: Number, length: Number) -> tuple[Number, Number]:
    """The first pixel of a line that the stroke inks, and the one after its last."""
    start, stop = _crossing(stroke, line, stroke[4])
    return _between(start, stop, length)


@compilable
def core(stroke: Stroke, line: Number, start: Number, stop: Number) -> tuple[Number, Number]:
    """The inked pixels that all get the same weight: the solid middle, or the edge of an axis-aligned stroke."""
    _, across, _, rise, radius, _ = stroke
    solid = np.fmax(radius - 1, 0.0)
    first, last = _crossing(stroke, line, solid)
    is_solid = (line >= across + np.fmin(rise, 0.0) - solid) & (line <= across + np.fmax(rise, 0.0) + solid)
    first = clip(np.ceil(first), start, stop)
    return first, clip((np.floor(last) + 1) * ((is_solid & (radius >= 1)) | (rise == 0)), first, stop)


@compilable
def weight(stroke: Stroke, line: Number, pixel: Number) -> Number:
    """A pixel's coverage, from 0 to FULL once rounded down. It fades over the last pixel of the radius."""
    along, across, run, rise, radius, opacity = stroke
    x, y = pixel - along, line - across
    nearest = clip((x * run + y * rise) * (1 / (run * run + rise * rise + TINY)), 0.0, 1.0)
    x, y = x - nearest * run, y - nearest * rise
    return clip(radius - np.sqrt(x * x + y * y), 0.0, 1.0) * (opacity * FULL) + 0.5


@compilable
def blend(under: Number, ink: Number, amount: Number) -> Number:
    return pack(lerp(unpack(under), unpack(ink), amount))


@compilable
def _between(low: Number, high: Number, count: Number) -> tuple[Number, Number]:
    """The range of the whole numbers that are strictly between two others, within range(count)."""
    start = clip(np.floor(low) + 1, 0.0, count)
    return start, clip(np.ceil(high), start, count)


@compilable
def _crossing(stroke: Stroke, line: Number, radius: Number) -> tuple[Number, Number]:
    """Where a scanline enters and leaves the capsule that a disc sweeps along the stroke."""
    along, across, run, rise, _, _ = stroke
    height = line - across
    is_level = rise == 0
    per_rise = (1 - is_level) / (rise + is_level)
    # The disc reaches furthest along the line this far before and after its middle passes it.
    lead = radius * (run * np.abs(per_rise) / np.sqrt(run * run + rise * rise + TINY)) + is_level * np.sign(run)
    enters, leaves = clip(height * per_rise - lead, 0.0, 1.0), clip(height * per_rise + lead, 0.0, 1.0)
    start = along + enters * run - _half_chord(radius, height - enters * rise)
    return start, along + leaves * run + _half_chord(radius, height - leaves * rise)


@compilable
def _half_chord(radius: Number, height: Number) -> Number:
    return np.sqrt(np.fmax(radius * radius - height * height, 0.0))
