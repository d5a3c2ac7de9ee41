"""The pen's rasteriser without machine code: numpy computes the pixels of many strokes at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from blockvm.stage.drawing.blending import FULL, OPAQUE
from blockvm.stage.drawing.painting import Canvas
from blockvm.stage.pen import shape
from blockvm.stage.pen.colors import ink_of

Array = NDArray[Any]
MIN_SLICE = 32
"""A span of this many pixels is quicker to fill by itself than together with the others."""
BATCH_PIXELS = 800_000
"""Strokes are taken in batches that ink about this many pixels, which bounds the memory in use."""


def draw(canvas: Canvas, zoom: float, strokes: Array) -> None:
    with np.errstate(all="ignore"):
        x0, y0, x1, y1, size, _, opacity = strokes.T
        strokes = strokes[shape.is_drawable(x0, y0, x1, y1, size, opacity)]
    x0, y0, x1, y1, size, _, _ = strokes.T
    length = np.minimum((np.abs(x1 - x0) + np.abs(y1 - y0)) * zoom, canvas.stride + 2 * canvas.box[3])
    area = np.minimum((length + size * zoom + 2) * (size * zoom + 2), len(canvas.pixels))
    batches = np.cumsum(area) // BATCH_PIXELS
    for batch in np.split(strokes, np.flatnonzero(np.diff(batches)) + 1):
        _draw_batch(canvas, zoom, batch)


def _draw_batch(canvas: Canvas, zoom: float, strokes: Array) -> None:
    pixels, (left, upper, _, lower) = canvas.pixels, canvas.box
    x0, y0, x1, y1, size, color, opacity = strokes.T
    colors, which = np.unique(color, return_inverse=True)
    inks = np.array([*map(ink_of, colors.tolist())], np.uint32)[which] | OPAQUE
    stroke, steep = shape.lay_out(x0, y0, x1, y1, size, opacity, (-left, -upper, zoom))
    length, line_count, pixel_stride, line_stride = shape.grid(steep, canvas.stride, lower - upper)

    # From here on, there is an element for each line of each stroke.
    owner, line = _expand_ranges(*shape.lines(stroke, line_count))
    stroke = _select(stroke, owner)
    start, stop = shape.inked(stroke, line, length[owner])
    first, last = shape.core(stroke, line, start, stop)
    origin, stride = line * line_stride[owner], pixel_stride[owner]
    core_weights = shape.weight(stroke, line, first).astype(np.uint32)
    is_opaque = core_weights == FULL

    # A pixel needs nothing that comes before its last opaque stroke.
    opaque = np.flatnonzero(is_opaque & (last > first))
    starts = origin[opaque] + first[opaque].astype(np.int64) * stride[opaque]
    top = _fill_opaque(pixels, inks, owner[opaque], starts, stride[opaque], (last - first)[opaque].astype(np.int64))

    parts = []
    translucent_last = first + (last - first) * ~is_opaque
    for begin, end, is_uniform in (
        (start, first, False),
        (first, translucent_last, True),
        (last, stop, False),
    ):
        index, pixel = _expand_ranges(begin, end)
        places, owners = origin[index] + pixel * stride[index], owner[index]
        shows = owners > top[places]
        index, pixel = index[shows], pixel[shows]
        weights = core_weights[index] if is_uniform else shape.weight(_select(stroke, index), line[index], pixel)
        parts.append(places[shows] << 34 | owners[shows] << 10 | weights.astype(np.int64))
    _blend_in_order(pixels, np.sort(np.concatenate(parts)), inks)


def _fill_opaque(pixels: Array, inks: Array, owners: Array, starts: Array, strides: Array, counts: Array) -> Array:
    """Fills spans with opaque ink, and gives the number of the last stroke that did so for each pixel, or -1."""
    top = np.full(len(pixels), -1, np.int32)
    is_long = counts >= MIN_SLICE
    spans = np.stack([owners, starts, starts + counts * strides, strides])[:, is_long].tolist()
    for owner, start, stop, stride in zip(*spans, strict=True):
        top[start:stop:stride] = owner
    index, step = _expand_ranges(np.zeros_like(counts), counts * ~is_long)
    places = starts[index] + step * strides[index]
    np.maximum.at(top, places, owners.astype(np.int32)[index])
    if is_long.any():
        np.copyto(pixels, inks.take(top, mode="clip"), where=top >= 0)
    else:
        pixels[places] = inks[top[places]]
    return top


def _blend_in_order(pixels: Array, fragments: Array, inks: Array) -> None:
    """Each fragment packs a pixel's index, a stroke's number and a weight. A pass blends one fragment per pixel."""
    places, colors, weights = fragments >> 34, inks[fragments >> 10 & 0xFFFFFF], fragments & 0x3FF
    follows = np.zeros(len(fragments) + 1, bool)
    follows[1:-1] = places[1:] == places[:-1]
    due = np.flatnonzero(~follows[:-1])
    while len(due):
        at = places[due]
        pixels[at] = shape.blend(pixels[at], colors[due], weights[due])
        due = due[follows[due + 1]] + 1


def _expand_ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Concatenates the ranges. Returns the range that each number came from, and the numbers."""
    counts = (stops - starts).astype(np.int64)
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) + np.repeat(stops.astype(np.int64) - np.cumsum(counts), counts)


def _select(stroke: shape.Stroke, index: Array) -> shape.Stroke:
    along, across, run, rise, radius, opacity = stroke
    return along[index], across[index], run[index], rise[index], radius[index], opacity[index]
