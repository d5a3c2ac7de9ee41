"""Arithmetic on colours, all four channels at once: each gets 16 bits of one 64-bit number."""

from blockvm.compilable import compilable
from blockvm.stage.drawing.numbers import Number, to_int

OPAQUE = 0xFF000000
FULL = 256
"""The weight that leaves a colour as it is."""
ONES = 0x0001_0001_0001_0001
CHANNELS = 0xFF * ONES
HALVES = 0x80 * ONES


@compilable
def unpack(color: Number) -> Number:
    color = to_int(color)
    return (color | color << 24) & CHANNELS


@compilable
def pack(wide: Number) -> Number:
    return (wide | wide >> 24) & 0xFFFFFFFF


@compilable
def lerp(wide: Number, other: Number, weight: Number) -> Number:
    """Interpolates from `wide`, at weight 0, to `other`, at weight `FULL`."""
    return (wide * (FULL - weight) + other * weight + HALVES) >> 8 & CHANNELS


@compilable
def over(color: Number, under: Number) -> Number:
    """Source-over compositing. It rounds like BLEND_PREMULTIPLIED, which pygame uses when there is no machine code."""
    wide = unpack(under)
    return color + pack(wide - ((wide + ONES) * (color >> 24) >> 8 & CHANNELS))
