"""The graphic effects, on whole arrays. Ghost is not here: it is applied as a picture is pasted."""

import math

import numpy as np
from numpy.typing import NDArray

from blockvm.stage.pose import Tint, Warp

Floats = NDArray[np.floating]
Pixels = NDArray[np.uint32]
"""Rows of 0xAARRGGBB."""

MOST_MOSAIC_TILES = 512
# The colour effect lifts black and grey to these, so that it shows on them.
LEAST_VALUE = 0.055
LEAST_SATURATION = 0.09


def warped(u: Floats, v: Floats, warp: Warp, width: float, height: float) -> tuple[Floats, Floats]:
    """The points of a costume that show at `u` and `v`. All four are fractions of its width and height."""
    if warp.mosaic:
        tiles = math.floor(min(abs(warp.mosaic) / 10 + 1.5, MOST_MOSAIC_TILES))
        u, v = u * tiles % 1, v * tiles % 1
    if warp.pixelate:
        cell_u, cell_v = abs(warp.pixelate) / 10 / width, abs(warp.pixelate) / 10 / height
        u, v = (np.floor(u / cell_u) + 0.5) * cell_u, (np.floor(v / cell_v) + 0.5) * cell_v
    if warp.whirl:
        x, y = u - 0.5, v - 0.5
        angle = -math.radians(warp.whirl) * np.maximum(1 - 2 * np.sqrt(x * x + y * y), 0) ** 2
        cos, sin = np.cos(angle), np.sin(angle)
        u, v = x * cos + y * sin + 0.5, y * cos - x * sin + 0.5
    if warp.fisheye:
        x, y = u - 0.5, v - 0.5
        stretch = np.clip(2 * np.sqrt(x * x + y * y), 1e-6, 1) ** max(warp.fisheye / 100, -1.0)
        u, v = x * stretch + 0.5, y * stretch + 0.5
    return u, v


def tinted(pixels: Pixels, tint: Tint, as_sensed: bool) -> Pixels:
    # Drawings are mostly runs of one colour, and each run is worked out once.
    flat = pixels.ravel()
    starts = np.flatnonzero(np.concatenate(([True], flat[1:] != flat[:-1])))
    colors = flat[starts]
    channels: list[Floats] = [(colors >> shift & 0xFF).astype(np.float32) / 255 for shift in (16, 8, 0)]
    if tint.hue_turn is not None:
        channels = _turn_hue(channels[0], channels[1], channels[2], tint.hue_turn)
        if as_sensed:  # Scratch's sensing adds a half here, and then rounds as well.
            channels = [np.rint(np.round(channel * 255, 3) + 0.5).clip(0, 255) / 255 for channel in channels]
    colors &= 0xFF000000
    for shift, channel in zip((16, 8, 0), channels, strict=True):
        colors |= (np.clip(channel + tint.brightness, 0, 1) * 255 + 0.5).astype(np.uint32) << shift
    return np.repeat(colors, np.diff(starts, append=len(flat))).reshape(pixels.shape)


def _turn_hue(red: Floats, green: Floats, blue: Floats, turn: float) -> list[Floats]:
    value = np.maximum(np.maximum(red, green), blue)
    chroma = value - np.minimum(np.minimum(red, green), blue)
    divisor = np.maximum(chroma, 1e-6)
    sixths = np.where(value == green, (blue - red) / divisor + 2, (red - green) / divisor + 4)
    sixths = np.where(value == red, (green - blue) / divisor, sixths)
    dark, grey = value < LEAST_VALUE, chroma < LEAST_SATURATION * value
    sixths = np.where(dark | grey, 0, sixths) + 6 * turn
    value = np.maximum(value, LEAST_VALUE)
    chroma = np.where(dark, value, np.maximum(chroma, LEAST_SATURATION * value))
    return [value - chroma * np.clip(2 - np.abs((sixths + phase) % 6 - 3), 0, 1) for phase in (0, 4, 2)]
