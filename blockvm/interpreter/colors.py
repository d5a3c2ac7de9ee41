"""Colours as 0xRRGGBB numbers, and as hue, saturation and brightness from 0 to 100."""

from math import fmod, isfinite, trunc

from blockvm.arithmetic import remainder
from blockvm.compilable import compilable

RED, GREEN = 0x010000, 0x000100


@compilable
def color_bits(color: float) -> int:
    """Any number names a colour by the low 32 bits of its whole part."""
    if 0.0 <= color < 4294967296.0:
        return trunc(color)
    return trunc(fmod(color, 4294967296.0)) & 0xFFFFFFFF if isfinite(color) else 0


@compilable
def to_hsb(red: float, green: float, blue: float) -> tuple[float, float, float]:
    """From channels of 0 to 255."""
    red, green, blue = red / 255, green / 255, blue / 255
    least, most = red if red < green else green, red if red > green else green
    least, most = blue if blue < least else least, blue if blue > most else most
    if least == most:
        return 0.0, 0.0, most * 100.0
    # The weakest channel tells the third of the colour wheel, and the other two the place within it.
    if red == least:
        middle, lean = 3.0, green - blue
    elif green == least:
        middle, lean = 5.0, blue - red
    else:
        middle, lean = 1.0, red - green
    degrees = (middle - lean / (most - least)) * 60.0
    hue = degrees / 360.0 * 100.0 if degrees < 360.0 else 0.0
    return hue, (most - least) / most * 100.0, most * 100.0


@compilable
def to_rgb(hue: float, saturation: float, brightness: float) -> float:
    degrees = hue * 360.0 / 100.0
    if not 0.0 <= degrees < 360.0:
        degrees = remainder(degrees, 360.0)
        degrees = degrees + 360.0 if degrees < 0.0 else degrees if degrees == degrees else 0.0
    place = degrees / 60.0
    sixth, depth, most = trunc(place), saturation / 100.0, brightness / 100.0
    # In each sixth of the wheel one channel is strong, one is weak, and the third falls or rises between them.
    strong, weak = trunc(most * 255.0), trunc(most * (1.0 - depth) * 255.0)
    if sixth & 1 == 1:
        falling = trunc(most * (1.0 - depth * (place - sixth)) * 255.0)
        if sixth == 1:
            return float(falling * RED + strong * GREEN + weak)
        return float(weak * RED + falling * GREEN + strong if sixth == 3 else strong * RED + weak * GREEN + falling)
    rising = trunc(most * (1.0 - depth * (1.0 - (place - sixth))) * 255.0)
    if sixth == 2:
        return float(weak * RED + strong * GREEN + rising)
    return float(rising * RED + weak * GREEN + strong if sixth == 4 else strong * RED + rising * GREEN + weak)
