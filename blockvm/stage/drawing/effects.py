"""The seven graphic effects: four move a costume's points, and three change their colours."""

from math import isfinite, pi
from typing import NamedTuple

import numpy as np

from blockvm.arithmetic import clamp, floor
from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import FAR_AWAY, Look
from blockvm.stage.drawing.blending import FULL, mixed, narrowed, widened
from blockvm.stage.drawing.numbers import Number, bounded, whole

MOST_MOSAIC_TILES = 512.0
# The colour effect lifts black and grey to these, so that it shows on them.
LEAST_VALUE = 0.055
LEAST_SATURATION = 0.09
NO_TURN = -1.0


class Warp(NamedTuple):
    """Each is zero if its effect is."""

    tiles: float
    cell_width: float
    cell_height: float
    turns: float
    power: float


class Shading(NamedTuple):
    hue_turn: float
    """From 0 to 1, or `NO_TURN`. Any turn, even a whole one, also tints grey and black."""
    brightness: float
    """From -1 to 1."""
    opacity: int
    """Up to `FULL`."""
    as_sensed: bool


@compilable
def is_warped(look: Look) -> bool:
    return look.fisheye != 0 or look.whirl != 0 or look.pixelate != 0 or look.mosaic != 0


@compilable
def warp_of(costume: Costume, look: Look) -> Warp:
    tiles = floor(min(abs(look.mosaic) / 10 + 1.5, MOST_MOSAIC_TILES)) if look.mosaic else 0.0
    cell = clamp(abs(look.pixelate) / 10, 1 / FAR_AWAY, FAR_AWAY) if look.pixelate else 0.0
    turns, power = clamp(-look.whirl / 360, -FAR_AWAY, FAR_AWAY), max(look.fisheye / 100, -1.0)
    return Warp(tiles, cell / costume.width, cell / costume.height, turns, power)


@compilable
def shading_of(look: Look, as_sensed: bool) -> Shading:
    # Finer steps than these could not show, and would only fill the cache with pictures that are the same.
    turn = floor((look.color / 200 - floor(look.color / 200)) * 3000 + 0.5) / 3000 if isfinite(look.color) else 0.0
    brightness = floor(clamp(look.brightness, -100.0, 100.0) * 2.55 + 0.5) / 255
    opacity = int(FULL + 0.5 - clamp(look.ghost, 0.0, 100.0) * (FULL / 100))
    return Shading(turn if look.color else NO_TURN, brightness, opacity, as_sensed)


@compilable
def is_shaded(look: Look) -> bool:
    return look.color != 0 or look.brightness != 0 or look.ghost > 0


@compilable
def warped(u: Number, v: Number, warp: Warp) -> tuple[Number, Number]:
    """The point of a costume that shows at `u` and `v`. All four are fractions of its width and height."""
    if warp.tiles:
        u, v = u * warp.tiles, v * warp.tiles
        u, v = u - np.floor(u), v - np.floor(v)
    if warp.cell_width:
        u = (np.floor(u / warp.cell_width) + 0.5) * warp.cell_width
        v = (np.floor(v / warp.cell_height) + 0.5) * warp.cell_height
    if warp.turns:
        x, y = u - 0.5, v - 0.5
        depth = np.fmax(1 - 2 * np.sqrt(x * x + y * y), 0.0)
        cos, sin = _cos_and_sin(warp.turns * depth * depth)
        u, v = x * cos + y * sin + 0.5, y * cos - x * sin + 0.5
    if warp.power:
        x, y = u - 0.5, v - 0.5
        stretch = np.power(bounded(2 * np.sqrt(x * x + y * y), 1e-6, 1.0), warp.power)
        u, v = x * stretch + 0.5, y * stretch + 0.5
    return u, v


@compilable
def _cos_and_sin(turns: Number) -> tuple[Number, Number]:
    """To five places, from the series for half the angle, in a quarter of the time that the C library takes."""
    half = (turns - np.rint(turns)) * pi
    square = half * half
    sin = half * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040 - square * (1 / 362880)))))
    cos = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * (1 / 40320 - square * (1 / 3628800)))))
    return 1 - 2 * sin * sin, 2 * sin * cos


@compilable
def shaded(color: Number, shading: Shading) -> Number:
    if shading.hue_turn != NO_TURN or shading.brightness:
        color = _tinted(color, shading)
    return narrowed(mixed(0, widened(color), shading.opacity)) if shading.opacity < FULL else color


@compilable
def _tinted(color: Number, shading: Shading) -> Number:
    """The channels are multiplied by the alpha, so that is the most that each can be."""
    alpha, red, green, blue = (
        (color >> 24) * 1.0,
        (color >> 16 & 255) * 1.0,
        (color >> 8 & 255) * 1.0,
        (color & 255) * 1.0,
    )
    if shading.hue_turn != NO_TURN:
        red, green, blue = _turn_hue(red, green, blue, alpha, shading.hue_turn)
        if shading.as_sensed:
            red, green, blue = _round_as_sensed(red), _round_as_sensed(green), _round_as_sensed(blue)
    light = shading.brightness * alpha + 0.5
    red, green, blue = (
        bounded(red + light, 0.0, alpha),
        bounded(green + light, 0.0, alpha),
        bounded(blue + light, 0.0, alpha),
    )
    return whole(alpha) << 24 | whole(red) << 16 | whole(green) << 8 | whole(blue)


@compilable
def _round_as_sensed(channel: Number) -> Number:
    """Scratch's sensing adds a half, and then rounds as well."""
    return np.rint(np.rint(channel * 1000) / 1000 + 0.5)


@compilable
def _turn_hue(red: Number, green: Number, blue: Number, alpha: Number, turn: float) -> tuple[Number, Number, Number]:
    value = np.fmax(np.fmax(red, green), blue)
    chroma = value - np.fmin(np.fmin(red, green), blue)
    # The strongest channel tells the third of the colour wheel, and the other two the place within it.
    lean = np.where(value == red, green - blue, np.where(value == green, blue - red, red - green))
    middle = np.where(value == red, 0.0, np.where(value == green, 2.0, 4.0))
    dark, grey = value < LEAST_VALUE * alpha, chroma < LEAST_SATURATION * value
    sixths = np.where(dark | grey, 0.0, middle + lean / np.fmax(chroma, 1e-6)) + 6 * turn
    value = np.fmax(value, LEAST_VALUE * alpha)
    chroma = np.where(dark, value, np.fmax(chroma, LEAST_SATURATION * value))
    return value - chroma * _lack(sixths), value - chroma * _lack(sixths - 2), value - chroma * _lack(sixths - 4)


@compilable
def _lack(sixths: Number) -> Number:
    """How much of a channel is missing from a hue that is so far round the wheel from it."""
    return bounded(np.abs(sixths - 6 * np.rint(sixths * (1 / 6))) - 1, 0.0, 1.0)
