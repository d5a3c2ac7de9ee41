"""Colours as 0xRRGGBB numbers, and as hue, saturation and brightness from 0 to 100."""

from math import fmod, isfinite, trunc

from blockvm.arithmetic import remainder
from blockvm.compilable import compilable

RED, GREEN = 0x010000, 0x000100
UNCONVERTED = 0x1000000
"""A flag added to an RGB colour whose round trip through HSB is still to be done.

Scratch stores a pen's colour as HSB, which can change a channel by one. That costs more than the rest of a stroke, so
it is put off until the stroke is drawn.
"""


@compilable
def color_bits(color: float) -> int:
    """Any number is a colour, given by the low 32 bits of its integer part."""
    if 0.0 <= color < 4294967296.0:
        return trunc(color)
    return trunc(fmod(color, 4294967296.0)) & 0xFFFFFFFF if isfinite(color) else 0


@compilable
def to_hsb(red: float, green: float, blue: float) -> tuple[float, float, float]:
    """From channels of 0 to 255."""
    # The weakest channel tells the third of the colour wheel, and the other two the place within it.
    if red <= green and red <= blue:
        low, high, sector, difference = (
            red / 255,
            (green if green > blue else blue) / 255,
            3.0,
            green / 255 - blue / 255,
        )
    elif green <= blue:
        low, high, sector, difference = green / 255, (red if red > blue else blue) / 255, 5.0, blue / 255 - red / 255
    else:
        low, high, sector, difference = blue / 255, (red if red > green else green) / 255, 1.0, red / 255 - green / 255
    if low == high:
        return 0.0, 0.0, high * 100.0
    degrees = (sector - difference / (high - low)) * 60.0
    return degrees / 360.0 * 100.0 if degrees < 360.0 else 0.0, (high - low) / high * 100.0, high * 100.0


@compilable
def to_rgb(hue: float, saturation: float, brightness: float) -> float:
    degrees = hue * 360.0 / 100.0
    if not 0.0 <= degrees < 360.0:
        degrees = remainder(degrees, 360.0)
        degrees = degrees + 360.0 if degrees < 0.0 else degrees if degrees == degrees else 0.0
    place = degrees / 60.0
    sixth, depth, high = trunc(place), saturation / 100.0, brightness / 100.0
    # In each sixth of the wheel one channel is strong, one is weak, and the third falls or rises between them.
    strong, weak = trunc(high * 255.0), trunc(high * (1.0 - depth) * 255.0)
    if sixth & 1 == 1:
        falling = trunc(high * (1.0 - depth * (place - sixth)) * 255.0)
        if sixth == 1:
            return float(falling * RED + strong * GREEN + weak)
        return float(weak * RED + falling * GREEN + strong if sixth == 3 else strong * RED + weak * GREEN + falling)
    rising = trunc(high * (1.0 - depth * (1.0 - (place - sixth))) * 255.0)
    if sixth == 2:
        return float(weak * RED + strong * GREEN + rising)
    return float(rising * RED + weak * GREEN + strong if sixth == 4 else strong * RED + rising * GREEN + weak)


@compilable
def hsb_of(rgb: int) -> tuple[float, float, float]:
    return to_hsb(rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255)


@compilable
def ink_of(color: float) -> int:
    """The RGB in which a stroke of this colour is drawn."""
    return int(to_rgb(*hsb_of(int(color))) if color >= UNCONVERTED else color)
