"""What the stage knows of a sprite or a backdrop.

Within the stage package y points down, as it does in pictures. Only a drawable's own `x` and `y` are Scratch's.
"""

from math import copysign, cos, pi, sin
from typing import Any, NamedTuple

from blockvm.arithmetic import clamp
from blockvm.compilable import compilable, noinline
from blockvm.stage.costumes.costume import Costume

EFFECTS = ("color", "fisheye", "whirl", "pixelate", "mosaic", "brightness", "ghost")
COLOR, FISHEYE, WHIRL, PIXELATE, MOSAIC, BRIGHTNESS, GHOST = range(len(EFFECTS))
FAR_AWAY = 1e9
ROUNDER = 1.5 * 2**52
"""Adding this to a float and taking it away again rounds to a whole number, without a call."""

Size = tuple[int, int]
Box = tuple[int, int, int, int]
Extent = tuple[float, float, float, float]
"""Both are left, top, right and bottom."""


class Bubble(NamedTuple):
    text: str
    thought: bool


class Look(NamedTuple):
    """How a costume is worn at one moment."""

    x: float
    y: float
    """Scratch rounds a sprite's position before it draws or senses it."""
    left: float
    top: float
    right: float
    bottom: float
    """What holds the costume's rectangle, from that position."""
    cos: float
    sin: float
    across: float
    down: float
    """The scales of the costume's own axes. The first is negative for a mirror image."""
    color: float
    fisheye: float
    whirl: float
    pixelate: float
    mosaic: float
    brightness: float
    ghost: float


class Position:
    __slots__ = ("x", "y")

    x: float
    y: float


class Drawable(Position):
    __slots__ = (
        *("direction", "size", "visible", "dragging", "rotation_style", "costume", "effects", "bubble"),
        *("is_posed", "left", "top", "right", "bottom", "cos", "sin", "across", "down"),
        *("outline", "is_bounded", "shown_left", "shown_top", "shown_right", "shown_bottom"),
    )

    direction: float
    size: float
    visible: bool
    dragging: bool
    rotation_style: str
    costume: Costume
    effects: list[float]
    """In the order of `EFFECTS`."""
    bubble: Bubble | None

    is_posed: bool
    """Whether the next eight, which `Look` describes, are up to date. A new costume, direction or size ends that."""
    left: float
    top: float
    right: float
    bottom: float
    cos: float
    sin: float
    across: float
    down: float

    outline: list[float] | None
    """Scratch traces what shows when a block needs its bounds, and keeps it until the costume or a warp changes."""
    is_bounded: bool
    """Whether the next four hold that outline as it is posed."""
    shown_left: float
    shown_top: float
    shown_right: float
    shown_bottom: float

    def __init__(self, costume: Costume) -> None:
        self.x = self.y = 0.0
        self.direction = 90.0
        self.size = 100.0
        self.visible = True
        self.rotation_style = "all around"
        self.costume = costume
        self.effects = [0.0] * len(EFFECTS)
        self.bubble = self.outline = None
        self.dragging = self.is_posed = self.is_bounded = False
        self.left = self.top = self.right = self.bottom = self.cos = self.sin = self.across = self.down = 0.0
        self.shown_left = self.shown_top = self.shown_right = self.shown_bottom = 0.0

    @noinline
    def pose(self) -> None:
        costume = self.costume
        if not costume.is_measured:
            costume.measure()
        across = down = clamp(self.size / 100, -FAR_AWAY, FAR_AWAY)
        cosine, sine = 1.0, 0.0
        if self.direction != 90 and self.rotation_style == "all around":
            angle = (self.direction - 90) * (pi / 180)
            # Rounded, so that a quarter turn leaves whole numbers whole.
            cosine = (cos(angle) * 1e15 + ROUNDER - ROUNDER) / 1e15
            sine = (sin(angle) * 1e15 + ROUNDER - ROUNDER) / 1e15
        elif self.direction < 0 and self.rotation_style == "left-right":
            across = -down
        self.cos, self.sin, self.across, self.down = cosine, sine, across, down
        x, y = place(self, costume.width / 2, costume.height / 2, costume)
        half_width, half_height = abs(costume.width * down) / 2, abs(costume.height * down) / 2
        reach_x = half_width * abs(cosine) + half_height * abs(sine)
        reach_y = half_width * abs(sine) + half_height * abs(cosine)
        self.left, self.right = tidy(x - reach_x), tidy(x + reach_x)
        self.top, self.bottom = tidy(y - reach_y), tidy(y + reach_y)
        self.is_posed, self.is_bounded = True, False

    @compilable
    def rounded_position(self) -> tuple[float, float]:
        """Halves round up and to the right."""
        if abs(self.x) + abs(self.y) < FAR_AWAY:
            return (self.x + 0.5) // 1.0, -((self.y + 0.5) // 1.0)
        return FAR_AWAY, FAR_AWAY

    @compilable
    def exact_position(self) -> tuple[float, float]:
        """Where it is drawn when the pen is of high quality."""
        if abs(self.x) + abs(self.y) < FAR_AWAY:
            return self.x, -self.y
        return FAR_AWAY, FAR_AWAY

    @compilable
    def look(self) -> Look:
        return Look(*self.look_as_numbers())

    @compilable
    def look_as_numbers(self) -> Any:
        """A plain tuple takes Python half as long to make."""
        if not self.is_posed:
            self.pose()
        x, y = self.rounded_position()
        color, fisheye, whirl, pixelate, mosaic, brightness, ghost = self.effects
        left, top, right, bottom, across, down = self.left, self.top, self.right, self.bottom, self.across, self.down
        return (
            x, y, left, top, right, bottom, self.cos, self.sin, across, down,
            color, fisheye, whirl, pixelate, mosaic, brightness, ghost,
        )  # fmt: skip


@compilable
def place(pose: Drawable | Look, x: float, y: float, costume: Costume) -> tuple[float, float]:
    """Where a point of a costume lies, from the sprite's position."""
    x, y = (x - costume.center_x) * pose.across, (y - costume.center_y) * pose.down
    return x * pose.cos - y * pose.sin, x * pose.sin + y * pose.cos


@compilable
def tidy(side: float) -> float:
    """Without the noise that would tip a whole number over an edge."""
    return (side * 1e6 + ROUNDER - ROUNDER) / 1e6 if -FAR_AWAY < side < FAR_AWAY else copysign(FAR_AWAY, side)


@compilable
def intersection(first: Box, second: Box) -> Box:
    left, top, right, bottom = first
    other_left, other_top, other_right, other_bottom = second
    return (
        left if left > other_left else other_left,
        top if top > other_top else other_top,
        right if right < other_right else other_right,
        bottom if bottom < other_bottom else other_bottom,
    )
