"""The geometry of a costume as it is worn: turned, sized and distorted, but at no particular place.

Scratch rounds a sprite's position before it draws or senses it, so whatever is worked out for a pose holds wherever
the sprite goes. Within the stage package y points down, as it does in pictures.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from blockvm import limits
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Drawable

Affine = tuple[float, float, float, float, float, float]
"""(a, b, c, d, e, f) takes x and y to a x + b y + c and d x + e y + f."""
Point = tuple[float, float]
Box = tuple[int, int, int, int]
Extent = tuple[float, float, float, float]
"""Both are left, top, right and bottom."""

MOST_POSES = 10_000
LONGEST_TEXTURE = 2048
"""Scratch draws no vector costume larger than this many pixels, unless it is that large at 100%."""
LEAST_DETAIL = 1 / 256
FAR_AWAY = 1e9


class Warp(NamedTuple):
    """The effects that change a costume's shape."""

    fisheye: float
    whirl: float
    pixelate: float
    mosaic: float


class Tint(NamedTuple):
    """The effects that change a costume's colours. Any turn of hue, even a whole one, also tints grey and black."""

    hue_turn: float | None
    brightness: float


class Pose:
    __slots__ = ("across", "box", "cos", "costume", "detail", "down", "extent", "extent_detail", "sin", "warp")

    def __init__(self, costume: Costume, direction: float, across: float, down: float, warp: Warp | None) -> None:
        """`across` and `down` are the scales of the costume's own axes. The first is negative for a mirror image."""
        self.costume, self.across, self.down, self.warp = costume, across, down, warp
        angle = math.radians(direction - 90)
        self.cos, self.sin = round(math.cos(angle), 15), round(math.sin(angle), 15)
        self.detail = self.detail_at(1.0)
        self.box = box_around(extent_of(self.corners()))
        """The pixels that the costume's rectangle reaches into."""
        self.extent = (0.0, 0.0, 0.0, 0.0)
        """The left, top, right and bottom of what shows, when it is drawn with `extent_detail`."""
        self.extent_detail = -1.0

    @property
    def is_empty(self) -> bool:
        return not (self.costume.width * self.across and self.costume.height * self.down)

    @property
    def is_smooth(self) -> bool:
        """Whether Scratch blends neighbouring pixels of the costume, as opposed to taking the nearest."""
        is_plain = not self.warp and self.cos * self.sin == 0 and 0.99 < self.down < 1.01
        return self.costume.artwork.is_vector and not is_plain

    def placed(self, points: Iterable[Point]) -> list[Point]:
        """Where points of the costume lie, from the sprite's position."""
        a, b, d, e = self.across * self.cos, -self.down * self.sin, self.across * self.sin, self.down * self.cos
        center_x, center_y = self.costume.center_x, self.costume.center_y
        c, f = -a * center_x - b * center_y, -d * center_x - e * center_y
        return [(a * x + b * y + c, d * x + e * y + f) for x, y in points]

    def corners(self) -> list[Point]:
        width, height = self.costume.width, self.costume.height
        return self.placed(((0.0, 0.0), (0.0, height), (width, 0.0), (width, height)))

    def lookup(self, left: float, top: float, step: float) -> Affine:
        """Takes the points of a grid that starts at `left` and `top` to fractions of the costume's width and height."""
        costume = self.costume
        a, b = self.cos / self.across / costume.width, self.sin / self.across / costume.width
        d, e = -self.sin / self.down / costume.height, self.cos / self.down / costume.height
        c = a * left + b * top + costume.center_x / costume.width
        f = d * left + e * top + costume.center_y / costume.height
        return a * step, b * step, c, d * step, e * step, f

    def sensed_detail(self) -> float:
        costume = self.costume
        if self.detail > costume.sensed_detail:
            costume.sensed_detail = self.detail
        return costume.sensed_detail

    def detail_at(self, zoom: float) -> float:
        return detail_for(self.costume, abs(self.down), zoom)


def detail_for(costume: Costume, scale: float, zoom: float = 1.0) -> float:
    """The pixels for each step with which to draw a costume: the next power of two, within limits."""
    if not costume.artwork.is_vector:
        return 1.0
    longest = math.ceil(max(costume.width, costume.height, 1.0))
    finest = max(1.0, 2.0 ** math.floor(math.log2(LONGEST_TEXTURE / longest)))
    if zoom > finest and longest * finest <= LONGEST_TEXTURE:
        finest *= 2  # A large window needs more, to show a large costume sharply at 100%.
    detail = 2.0 ** math.ceil(math.log2(min(max(scale * zoom, LEAST_DETAIL), finest)))
    while (costume.width * detail + 1) * (costume.height * detail + 1) > limits.DRAWN_PIXELS:
        detail /= 2
    return detail


def extent_of(points: list[Point]) -> Extent:
    """Left, top, right and bottom, without the noise that would tip a whole number over an edge."""
    xs, ys = zip(*points, strict=True)
    return _tidy(min(xs)), _tidy(min(ys)), _tidy(max(xs)), _tidy(max(ys))


def _tidy(side: float) -> float:
    return (side * 1e6 + 0.5) // 1.0 / 1e6 if -FAR_AWAY < side < FAR_AWAY else math.copysign(FAR_AWAY, side)


def box_around(extent: Extent) -> Box:
    left, top, right, bottom = extent
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)


def position(drawable: Drawable) -> tuple[int, int]:
    """From the middle of the stage. Halves round up and to the right."""
    try:
        return math.floor(drawable.x + 0.5), -math.floor(drawable.y + 0.5)
    except (OverflowError, ValueError):
        return int(FAR_AWAY), int(FAR_AWAY)


def tint_of(effects: dict[str, float]) -> Tint | None:
    color, brightness = effects.get("color"), effects.get("brightness", 0.0)
    if not (color or brightness):
        return None
    # Finer steps than these could not show, and would only fill the cache with pictures that are the same.
    hue_turn = round(color % 200 * 15) / 3000 if color and math.isfinite(color) else None
    return Tint(hue_turn, round(min(max(brightness, -100.0), 100.0) * 2.55) / 255)


def shading_of(effects: dict[str, float]) -> tuple[Tint | None, int]:
    """The tint, and the alpha that the ghost effect leaves, from 0 to 255."""
    if not effects:
        return None, 255
    return tint_of(effects), round(255 - 2.55 * min(max(effects.get("ghost", 0.0), 0.0), 100.0))


class Poses:
    """Gives drawables that look alike the same Pose, so that they share what is worked out for it."""

    def __init__(self) -> None:
        self._known: dict[tuple[Costume, float, float, float, Warp | None], Pose] = {}

    def of(self, drawable: Drawable) -> Pose:
        """Callers in a hurry write `drawable.pose or poses.of(drawable)`."""
        direction, scale, warp = drawable.direction, max(-FAR_AWAY, min(drawable.size / 100, FAR_AWAY)), None
        mirrored = drawable.rotation_style == "left-right" and direction < 0
        if drawable.rotation_style in ("left-right", "don't rotate"):
            direction = 90.0
        if drawable.effects and any(amounts := [drawable.effects.get(name, 0.0) for name in Warp._fields]):
            warp = Warp(*amounts)
        key = drawable.costume, direction, -scale if mirrored else scale, scale, warp
        pose = self._known.get(key)
        if pose is None:
            if len(self._known) >= MOST_POSES:
                self._known.clear()
            pose = self._known[key] = Pose(*key)
        drawable.pose = pose
        return pose
