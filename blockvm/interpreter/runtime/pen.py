"""The state of one sprite's pen."""

from blockvm.compilable import compilable
from blockvm.stage.pen.colors import UNCONVERTED, hsb_of, to_rgb


class Pen:
    __slots__ = ("brightness", "color", "down", "hue", "saturation", "shade", "size", "transparency")

    down: bool
    size: float
    hue: float
    saturation: float
    brightness: float
    transparency: float
    shade: float
    """Scratch 2's mix of brightness and saturation."""
    color: float
    """As 0xRRGGBB. While it is `UNCONVERTED`, the hue, saturation, brightness and shade are out of date."""

    def __init__(self) -> None:
        self.down = False
        self.size = 1.0
        self.hue, self.saturation, self.brightness = 66.66, 100.0, 100.0
        self.transparency = 0.0
        self.shade = 50.0
        self.color = float(0x0000FF)

    @compilable
    def mix(self) -> None:
        """Works out `color` from the hue, saturation and brightness."""
        self.color = to_rgb(self.hue, self.saturation, self.brightness)

    @compilable
    def converted(self) -> "Pen":
        """Brings the hue, saturation, brightness and shade up to date with `color`, and returns the pen."""
        if self.color >= UNCONVERTED:
            self.hue, self.saturation, self.brightness = hsb_of(int(self.color))
            self.shade = self.brightness / 2
            self.mix()
        return self
