"""The outline that the `d` attribute of a path describes."""

import cmath
import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from blockvm.stage.costumes.geometry import NUMBER, Box, Matrix, numbers, rotation

COMMAND = re.compile(r"([MLHVCSQTAZmlhvcsqtaz])([-+\d.,\seE]*)([^MLHVCSQTAZmlhvcsqtaz]?)")
ARC_PARTS = [*[NUMBER.pattern] * 3, "[01]", "[01]", *[NUMBER.pattern] * 2]
ARC = re.compile("".join(rf"[\s,]*+((?>{part}))" for part in ARC_PARTS))
"""The two flags of an arc need no space after them."""
ARGUMENTS = {"M": 2, "L": 2, "H": 1, "V": 1, "C": 6, "S": 4, "Q": 4, "T": 2, "A": 7}
POINTS = {"M": 1, "L": 1, "C": 3, "Z": 0}


class Outline(NamedTuple):
    commands: list[str]
    """Each is M, L, C or Z."""
    points: list[complex]
    """The points of all the commands, in order."""

    def transformed(self, matrix: Matrix) -> "Outline":
        return Outline(self.commands, matrix.points(self.points))

    def __str__(self) -> str:
        template = "".join(command + "%.4f %.4f " * POINTS[command] for command in self.commands)
        return template % tuple(part for point in self.points for part in (point.real, point.imag))

    def corners(self) -> list[complex]:
        """Two opposite corners of the smallest box that holds it, or none if it is empty."""
        ends, curves, index = [], [], 0
        for command in self.commands:
            index += POINTS[command]
            ends.append(self.points[index - 1])
            if command == "C":
                curves.append(self.points[index - 4 : index])
        if not ends:
            return []
        left, top, width, height = Box.around(ends)
        xs, ys = [left, left + width], [top, top + height]
        for a, b, c, d in curves:
            # A curve stays between its control points, so few need solving.
            if not (xs[0] <= b.real <= xs[1] and xs[0] <= c.real <= xs[1]):
                xs += _extrema(a.real, b.real, c.real, d.real)
            if not (ys[0] <= b.imag <= ys[1] and ys[0] <= c.imag <= ys[1]):
                ys += _extrema(a.imag, b.imag, c.imag, d.imag)
        return [complex(min(xs), min(ys)), complex(max(xs), max(ys))]


def parse_path(text: str) -> Outline:
    """As in a browser, the path is kept up to its first error."""
    commands, points = outline = Outline([], [])
    here = start = handle = 0j
    previous = ""
    for letter, values in _segments(text):
        kind = letter.upper()
        origin = 0j if letter == kind else here
        if kind != "M" and not previous:
            break
        if previous == "Z" and kind not in "MZ":
            commands.append("M")
            points.append(start)
        if kind == "Z":
            commands.append("Z")
            end = start
        elif kind in "HV":
            moved = origin + complex(values[0], values[0])
            end = complex(moved.real, here.imag) if kind == "H" else complex(here.real, moved.imag)
        else:
            end = origin + complex(values[-2], values[-1])
        if kind in "CS":
            mirrored = 2 * here - handle if previous in "CS" else here
            first = origin + complex(values[0], values[1]) if kind == "C" else mirrored
            handle = origin + complex(values[-4], values[-3])
            commands.append("C")
            points += first, handle, end
        elif kind in "QT":
            mirrored = 2 * here - handle if previous in "QT" else here
            handle = origin + complex(values[0], values[1]) if kind == "Q" else mirrored
            commands.append("C")
            points += (here + 2 * handle) / 3, (end + 2 * handle) / 3, end
        elif kind == "A" and (curves := _arc(here, end, *values[:5])):
            commands += "C" * (len(curves) // 3)
            points += curves
        elif kind != "Z":
            commands.append("M" if kind == "M" else "L")
            points.append(end)
        here, previous = end, kind
        if kind == "M":
            start = end
    return outline


def _segments(text: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with one set of its arguments."""
    for letter, arguments, mistake in COMMAND.findall(text):
        if letter in "Zz":
            yield letter, []
        else:
            values = _arc_numbers(arguments) if letter in "Aa" else numbers(arguments)
            count = ARGUMENTS[letter.upper()]
            for index in range(count, len(values) + 1, count):
                yield letter, values[index - count : index]
                if letter in "Mm":
                    letter = "L" if letter == "M" else "l"
            if len(values) % count:
                return
        if mistake:
            return


def _arc_numbers(text: str) -> list[float]:
    values: list[float] = []
    position = 0
    while arc := ARC.match(text, position):
        values += map(float, arc.groups())
        position = arc.end()
    return values


def _arc(
    start: complex, end: complex, radius_x: float, radius_y: float, degrees: float, large: float, sweep: float
) -> list[complex]:
    """The points of the curves that follow an arc, or none if it is a straight line."""
    if not (radius_x and radius_y):
        return []
    # The arc is worked out on the circle of radius 1 that `stretch` turns into the ellipse.
    axis = rotation(degrees)
    stretch = Matrix(abs(radius_x) * axis, abs(radius_y) * 1j * axis, (start + end) / 2)
    half = (end - start) / 2 * axis.conjugate()
    half = complex(half.real / abs(radius_x), half.imag / abs(radius_y))
    half_chord = math.hypot(half.real, half.imag)
    if not 1e-12 < half_chord < 1e12:
        return []
    rise = math.sqrt(max(1 - half_chord * half_chord, 0))
    center = 1j * half / half_chord * (rise if large != sweep else -rise)
    angle = 2 * math.atan2(half_chord, -rise if large else rise) * (1 if sweep else -1)
    count = math.ceil(abs(angle) / (math.pi / 4))
    spokes = [(-half - center) * cmath.exp(1j * angle * step / count) for step in range(count + 1)]
    tangent = 4j / 3 * math.tan(angle / count / 4)
    curves = [center + point for a, b in pairwise(spokes) for point in (a + a * tangent, b - b * tangent, b)]
    return [*stretch.points(curves[:-1]), end]


def _extrema(a: float, b: float, c: float, d: float) -> list[float]:
    """The local extrema of one coordinate of a cubic Bézier curve."""
    square, linear, constant = d - a + 3 * (b - c), 2 * (a - 2 * b + c), b - a
    discriminant = linear * linear - 4 * square * constant
    if not discriminant >= 0:
        return []
    # This form of the quadratic formula stays exact when `square` is nearly zero.
    q = -(linear + math.copysign(math.sqrt(discriminant), linear)) / 2
    times = [top / bottom for top, bottom in ((q, square), (constant, q)) if bottom]
    return [a + t * (3 * constant + t * (1.5 * linear + t * square)) for t in times if 0 < t < 1]
