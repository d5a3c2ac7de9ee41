"""Colours as 0xRRGGBB numbers, and as hue, saturation and brightness from 0 to 100."""

from math import fmod, isfinite

from blockvm.arithmetic import clamp, remainder
from blockvm.inlining import inlined


@inlined
def color_bits(color: float) -> int:
    """Any number names a colour by the low 32 bits of its whole part."""
    return int(fmod(color, 4294967296.0)) & 0xFFFFFFFF if isfinite(color) else 0


@inlined
def to_hsb(red: float, green: float, blue: float) -> tuple[float, float, float]:
    """From channels of 0 to 255. The hue can be a little below zero, where it goes round."""
    red, green, blue = red / 255, green / 255, blue / 255
    least, most = min(min(red, green), blue), max(max(red, green), blue)
    if least == most:
        return 0.0, 0.0, most * 100
    # The weakest channel tells the third of the colour wheel, and the other two the place within it.
    if red == least:
        middle, lean = 3.0, green - blue
    elif green == least:
        middle, lean = 5.0, blue - red
    else:
        middle, lean = 1.0, red - green
    degrees = fmod((middle - lean / (most - least)) * 60, 360.0)
    return degrees / 360 * 100, (most - least) / most * 100, most * 100


@inlined
def to_rgb(hue: float, saturation: float, brightness: float) -> float:
    degrees = remainder(hue * 360 / 100, 360.0)
    if degrees < 0:
        degrees += 360
    elif degrees != degrees:
        degrees = 0.0
    sixth = int(degrees / 60)
    way_through = degrees / 60 - sixth
    depth, most = clamp(saturation / 100, 0.0, 1.0), clamp(brightness / 100, 0.0, 1.0)
    # In each sixth of the wheel one channel is strong, one is weak, and the third rises or falls between them.
    strong = int(most * 255)
    weak = int(most * (1 - depth) * 255)
    moving = int(most * (1 - depth * (way_through if sixth & 1 == 1 else 1 - way_through)) * 255)
    red = moving if sixth == 1 or sixth == 4 else weak if sixth == 2 or sixth == 3 else strong
    green = strong if sixth == 1 or sixth == 2 else weak if sixth == 4 or sixth == 5 else moving
    blue = strong if sixth == 3 or sixth == 4 else moving if sixth == 2 or sixth == 5 else weak
    return float(red << 16 | green << 8 | blue)
