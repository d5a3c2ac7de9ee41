"""SVG's numbers, lengths and transforms. A point is a complex number, with y as its imaginary part."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple, Self

NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
LENGTH = re.compile(rf"\s*({NUMBER.pattern})([a-z%]*)\s*")
STEPS_PER_UNIT = {"": 1.0, "px": 1.0, "pt": 96 / 72, "pc": 16.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4}
TRANSFORM = re.compile(r"\b(matrix|translate|scale|rotate|skewX|skewY)\s*\(([^()]*)\)")


def numbers(text: str) -> list[float]:
    return list(map(float, NUMBER.findall(text)))


def length(text: str | None, whole: float = 0.0, em: float = 16.0, default: float = 0.0) -> float:
    """In steps. A percentage is a share of `whole`."""
    match = LENGTH.fullmatch(text or "")
    unit = match and {"%": whole / 100, "em": em}.get(match[2], STEPS_PER_UNIT.get(match[2]))
    if not match or unit is None:
        return default
    steps = float(match[1]) * unit
    return steps if math.isfinite(steps) else default


class Box(NamedTuple):
    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0

    @classmethod
    def around(cls, points: list[complex]) -> Self:
        if not points:
            return cls()
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def corners(self) -> list[complex]:
        return [complex(self.left + x, self.top + y) for x in (0, self.width) for y in (0, self.height)]


class Matrix(NamedTuple):
    """An affine transform, as the images of the two unit vectors and of the origin."""

    x_axis: complex = 1
    y_axis: complex = 1j
    shift: complex = 0

    @classmethod
    def parse(cls, text: str | None) -> "Matrix":
        matrix = IDENTITY
        for name, arguments in TRANSFORM.findall(text or ""):
            matrix @= _transform(name, numbers(arguments))
        return matrix

    def __matmul__(self, inner: "Matrix") -> "Matrix":
        return Matrix(self.direction(inner.x_axis), self.direction(inner.y_axis), self.point(inner.shift))

    def __str__(self) -> str:
        return f"matrix({' '.join(f'{part.real} {part.imag}' for part in self)})"

    def direction(self, vector: complex) -> complex:
        return vector.real * self.x_axis + vector.imag * self.y_axis

    def point(self, point: complex) -> complex:
        return self.direction(point) + self.shift

    def points(self, points: Iterable[complex]) -> list[complex]:
        x_axis, y_axis, shift = self
        return [point.real * x_axis + point.imag * y_axis + shift for point in points]

    @property
    def is_translation(self) -> bool:
        return self.x_axis == 1 and self.y_axis == 1j

    @property
    def mean_scale(self) -> float:
        """The root mean square of the scales along the x axis and at right angles to it."""
        along = math.hypot(self.x_axis.real, self.x_axis.imag)
        area = (self.x_axis.conjugate() * self.y_axis).imag
        other = area / along if along else math.hypot(self.y_axis.real, self.y_axis.imag)
        return math.hypot(along, other) / math.sqrt(2)


IDENTITY = Matrix()


def rotation(degrees: float) -> complex:
    """The complex factor that rotates a point clockwise about the origin."""
    angle = math.radians(degrees % 360)
    return complex(math.cos(angle), math.sin(angle))


def _transform(name: str, values: list[float]) -> Matrix:
    if not values or not all(map(math.isfinite, values)):
        return IDENTITY
    a, b, c, d, e, f = (values + [0.0] * 5)[:6]
    match name:
        case "matrix":
            return Matrix(complex(a, b), complex(c, d), complex(e, f))
        case "translate":
            return Matrix(shift=complex(a, b))
        case "scale":
            return Matrix(a, 1j * (b or a))
        case "rotate":
            return Matrix(rotation(a), 1j * rotation(a), complex(b, c) * (1 - rotation(a)))
        case "skewX":
            return Matrix(y_axis=complex(math.tan(math.radians(a)), 1))
    return Matrix(x_axis=complex(1, math.tan(math.radians(a))))
