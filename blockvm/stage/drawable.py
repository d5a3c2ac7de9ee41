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
"""A `Box` and an `Extent` are both left, top, right and bottom."""


class Bubble(NamedTuple):
    text: str
    thought: bool


class Look(NamedTuple):
    """A snapshot of a drawable's transform and effects."""

    x: float
    y: float
    """Scratch rounds a sprite's position before it draws or senses it."""
    left: float
    top: float
    right: float
    bottom: float
    """The bounding box of the transformed costume, relative to that position."""
    cos: float
    sin: float
    scale_x: float
    scale_y: float
    """The scales along the costume's own axes. `scale_x` is negative for a mirror image."""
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
        *("is_posed", "left", "top", "right", "bottom", "cos", "sin", "scale_x", "scale_y"),
        *("hull", "is_hull_box_valid", "hull_left", "hull_top", "hull_right", "hull_bottom"),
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
    """Whether `left` to `scale_y`, which `Look` describes, are valid. A new costume, direction or size clears it."""
    left: float
    top: float
    right: float
    bottom: float
    cos: float
    sin: float
    scale_x: float
    scale_y: float

    hull: list[float] | None
    """The convex hull. Scratch computes it when a block needs bounds, and keeps it until the costume or a warp changes.
    """
    is_hull_box_valid: bool
    """Whether the next four are the bounding box of that hull in the current pose."""
    hull_left: float
    hull_top: float
    hull_right: float
    hull_bottom: float

    def __init__(self, costume: Costume) -> None:
        self.x = self.y = 0.0
        self.direction = 90.0
        self.size = 100.0
        self.visible = True
        self.rotation_style = "all around"
        self.costume = costume
        self.effects = [0.0] * len(EFFECTS)
        self.bubble = self.hull = None
        self.dragging = self.is_posed = self.is_hull_box_valid = False
        self.left = self.top = self.right = self.bottom = self.cos = self.sin = self.scale_x = self.scale_y = 0.0
        self.hull_left = self.hull_top = self.hull_right = self.hull_bottom = 0.0

    @noinline
    def pose(self) -> None:
        costume = self.costume
        if not costume.is_measured:
            costume.measure()
        scale_x = scale_y = clamp(self.size / 100, -FAR_AWAY, FAR_AWAY)
        cosine, sine = 1.0, 0.0
        if self.direction != 90 and self.rotation_style == "all around":
            angle = (self.direction - 90) * (pi / 180)
            # Rounded, so that a quarter turn leaves whole numbers whole.
            cosine = (cos(angle) * 1e15 + ROUNDER - ROUNDER) / 1e15
            sine = (sin(angle) * 1e15 + ROUNDER - ROUNDER) / 1e15
        elif self.direction < 0 and self.rotation_style == "left-right":
            scale_x = -scale_y
        self.cos, self.sin, self.scale_x, self.scale_y = cosine, sine, scale_x, scale_y
        x, y = transform_point(self, costume.width / 2, costume.height / 2, costume)
        half_width, half_height = abs(costume.width * scale_y) / 2, abs(costume.height * scale_y) / 2
        extent_x = half_width * abs(cosine) + half_height * abs(sine)
        extent_y = half_width * abs(sine) + half_height * abs(cosine)
        self.left, self.right = snap(x - extent_x), snap(x + extent_x)
        self.top, self.bottom = snap(y - extent_y), snap(y + extent_y)
        self.is_posed, self.is_hull_box_valid = True, False

    @compilable
    def rounded_position(self) -> tuple[float, float]:
        """Halves round up and to the right."""
        if abs(self.x) + abs(self.y) < FAR_AWAY:
            return (self.x + 0.5) // 1.0, -((self.y + 0.5) // 1.0)
        return FAR_AWAY, FAR_AWAY

    @compilable
    def exact_position(self) -> tuple[float, float]:
        """The unrounded position, which the high-quality pen uses."""
        if abs(self.x) + abs(self.y) < FAR_AWAY:
            return self.x, -self.y
        return FAR_AWAY, FAR_AWAY

    @compilable
    def look(self) -> Look:
        return Look(*self.look_as_tuple())

    @compilable
    def look_as_tuple(self) -> Any:
        """A plain tuple takes Python half as long to make."""
        if not self.is_posed:
            self.pose()
        x, y = self.rounded_position()
        color, fisheye, whirl, pixelate, mosaic, brightness, ghost = self.effects
        left, top, right, bottom, scale_x, scale_y = (
            self.left,
            self.top,
            self.right,
            self.bottom,
            self.scale_x,
            self.scale_y,
        )
        return (
            x, y, left, top, right, bottom, self.cos, self.sin, scale_x, scale_y,
            color, fisheye, whirl, pixelate, mosaic, brightness, ghost,
        )  # fmt: skip


@compilable
def transform_point(pose: Drawable | Look, x: float, y: float, costume: Costume) -> tuple[float, float]:
    """Transforms a point of a costume to an offset from the sprite's position."""
    x, y = (x - costume.center_x) * pose.scale_x, (y - costume.center_y) * pose.scale_y
    return x * pose.cos - y * pose.sin, x * pose.sin + y * pose.cos


@compilable
def snap(side: float) -> float:
    """Rounds to six decimal places, so that floating-point error cannot move an edge to the next pixel."""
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
