"""Arithmetic on colours, all four channels at once: each gets 16 bits of one 64-bit number."""

from blockvm.compilable import compilable
from blockvm.stage.drawing.numbers import Number, whole

OPAQUE = 0xFF000000
FULL = 256
"""The weight that leaves a colour as it is."""
ONES = 0x0001_0001_0001_0001
CHANNELS = 0xFF * ONES
HALVES = 0x80 * ONES


@compilable
def widened(color: Number) -> Number:
    color = whole(color)
    return (color | color << 24) & CHANNELS


@compilable
def narrowed(wide: Number) -> Number:
    return (wide | wide >> 24) & 0xFFFFFFFF


@compilable
def mixed(wide: Number, other: Number, weight: Number) -> Number:
    """The weight is the other's, up to `FULL`."""
    return (wide * (FULL - weight) + other * weight + HALVES) >> 8 & CHANNELS


@compilable
def over(color: Number, under: Number) -> Number:
    """It rounds as pygame's BLEND_PREMULTIPLIED does, which draws in its place without machine code."""
    wide = widened(under)
    return color + narrowed(wide - ((wide + ONES) * (color >> 24) >> 8 & CHANNELS))
