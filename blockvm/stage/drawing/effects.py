"""The seven graphic effects: four move a costume's points, and three change their colours."""

from math import isfinite, pi
from typing import NamedTuple

import numpy as np

from blockvm.arithmetic import clamp, floor
from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import FAR_AWAY, Look
from blockvm.stage.drawing.blending import FULL, lerp, pack, unpack
from blockvm.stage.drawing.numbers import Number, clip, to_int

MAX_MOSAIC_TILES = 512.0
FRACTION_BITS = 10
ONE = 1 << FRACTION_BITS
"""Colours are in fixed point. This is one level of a channel, or a sixth of the colour wheel."""
# The colour effect lifts black and grey to these, so that it shows on them.
MIN_VALUE = round(0.055 * ONE)
MIN_SATURATION = round(0.09 * ONE)
NO_TURN, INFINITE_TURN = -1, -2


class Warp(NamedTuple):
    """The parameters of mosaic, pixelate, whirl and fisheye. Each is zero if its effect is off."""

    tiles: float
    cell_width: float
    cell_height: float
    turns: float
    power: float


class Shading(NamedTuple):
    hue_turn: int
    """From 0 to `6 * ONE`, both of which still tint grey and black. `INFINITE_TURN` leaves the weakest channel."""
    brightness: int
    """From `-ONE` to `ONE`."""
    opacity: int
    """Up to `FULL`."""
    as_sensed: bool


@compilable
def is_warped(look: Look) -> bool:
    return look.fisheye != 0 or look.whirl != 0 or look.pixelate != 0 or look.mosaic != 0


@compilable
def warp_of(costume: Costume, look: Look) -> Warp:
    tiles = floor(min(abs(look.mosaic) / 10 + 1.5, MAX_MOSAIC_TILES)) if look.mosaic else 0.0
    cell = clamp(abs(look.pixelate) / 10, 1 / FAR_AWAY, FAR_AWAY) if look.pixelate else 0.0
    turns, power = clamp(-look.whirl / 360, -FAR_AWAY, FAR_AWAY), max(look.fisheye / 100, -1.0)
    return Warp(tiles, cell / costume.width, cell / costume.height, turns, power)


@compilable
def shading_of(look: Look, as_sensed: bool) -> Shading:
    turn = INFINITE_TURN
    if isfinite(look.color):
        turn = int((look.color / 200 - floor(look.color / 200)) * (6 * ONE) + 0.5) if look.color else NO_TURN
    brightness = int(floor(clamp(look.brightness, -100.0, 100.0) * (ONE / 100) + 0.5))
    opacity = int(FULL + 0.5 - clamp(look.ghost, 0.0, 100.0) * (FULL / 100))
    return Shading(turn, brightness, opacity, as_sensed)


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
        stretch = np.power(clip(2 * np.sqrt(x * x + y * y), 1e-6, 1.0), warp.power)
        u, v = x * stretch + 0.5, y * stretch + 0.5
    return u, v


@compilable
def _cos_and_sin(turns: Number) -> tuple[Number, Number]:
    """Good to five decimal places, and four times as fast as the C library. It uses the half angle's Taylor series."""
    half = (turns - np.rint(turns)) * pi
    square = half * half
    sin = half * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040 - square * (1 / 362880)))))
    cos = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * (1 / 40320 - square * (1 / 3628800)))))
    return 1 - 2 * sin * sin, 2 * sin * cos


@compilable
def shaded(color: Number, shading: Shading) -> Number:
    if shading.hue_turn != NO_TURN or shading.brightness:
        color = _tinted(color, shading)
    return pack(lerp(0, unpack(color), shading.opacity)) if shading.opacity < FULL else color


@compilable
def _tinted(color: Number, shading: Shading) -> Number:
    """The channels are premultiplied, so each is clamped to the alpha."""
    color = to_int(color)
    alpha, red, green, blue = color >> 24, (color >> 16 & 255) * ONE, (color >> 8 & 255) * ONE, (color & 255) * ONE
    if shading.hue_turn != NO_TURN:
        red, green, blue = _turn_hue(red, green, blue, alpha, shading.hue_turn)
        if shading.as_sensed:
            red, green, blue = _round_as_sensed(red), _round_as_sensed(green), _round_as_sensed(blue)
    light = shading.brightness * alpha + ONE // 2
    return (
        alpha << 24 | _level(red + light, alpha) << 16 | _level(green + light, alpha) << 8 | _level(blue + light, alpha)
    )


@compilable
def _level(channel: Number, alpha: Number) -> Number:
    return np.minimum(np.maximum(channel >> FRACTION_BITS, 0), alpha)


@compilable
def _round_as_sensed(channel: Number) -> Number:
    """Scratch's sensing adds a half, and then rounds with ties to even."""
    return (channel + (ONE - 1) + (channel >> FRACTION_BITS & 1) * (channel & (ONE - 1) == 0)) & -ONE


@compilable
def _turn_hue(red: Number, green: Number, blue: Number, alpha: Number, turn: int) -> tuple[Number, Number, Number]:
    """Hue is measured in units of the colour's own chroma, from 0 to `6 * chroma`, which avoids a division."""
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    # The strongest channel tells the third of the wheel, and the other two the place within it.
    hue = np.where(
        value == red, green - blue, np.where(value == green, 2 * chroma + blue - red, 4 * chroma + red - green)
    )
    darkest, greyest = MIN_VALUE * alpha, MIN_SATURATION * value >> FRACTION_BITS
    hue = np.where((value < darkest) | (chroma < greyest), 0, hue)
    chroma = np.where(value < darkest, darkest, np.maximum(chroma, greyest))
    value = np.maximum(value, darkest)
    if turn == INFINITE_TURN:
        return value - chroma, value - chroma, value - chroma
    hue = hue + (chroma * turn >> FRACTION_BITS)
    hue = np.where(hue >= 6 * chroma, hue - 6 * chroma, hue)
    # Each channel is weakest across the wheel from its own hue.
    red, green = np.abs(hue - 3 * chroma), np.minimum(np.abs(hue - 5 * chroma), hue + chroma)
    blue = np.minimum(np.abs(hue - chroma), 7 * chroma - hue)
    return _channel(red, value, chroma), _channel(green, value, chroma), _channel(blue, value, chroma)


@compilable
def _channel(from_weakest: Number, value: Number, chroma: Number) -> Number:
    return value - np.minimum(np.maximum(2 * chroma - from_weakest, 0), chroma)
