"""Finds the size of an SVG from its shapes, as Scratch does when there is no view box to trust."""

from collections.abc import Iterator
from copy import deepcopy
from xml.etree.ElementTree import Element

from blockvm.stage.costumes.flattening import plain_number
from blockvm.stage.costumes.geometry import IDENTITY, Box, Matrix, length, numbers
from blockvm.stage.costumes.paths import parse_path
from blockvm.stage.costumes.styles import apply_styles
from blockvm.stage.costumes.svg import DEFINITIONS, SHAPES
from blockvm.stage.costumes.text_layout import inherited_style, text_box

DEFAULT_SIZE = (300.0, 150.0)
"""The width and height that a browser gives a picture that states none."""


def fit_view_box(root: Element) -> None:
    """Sets a flattened SVG's view box to its shapes' bounds, plus half the widest stroke, whether drawn or not."""
    page = length(root.get("width"), default=DEFAULT_SIZE[0]), length(root.get("height"), default=DEFAULT_SIZE[1])
    styled = deepcopy(root)
    apply_styles(styled)
    left, top, width, height = Box.around(list(_corners(styled, IDENTITY, {}, page)))
    widest = max(max(plain_number(part.get("stroke-width")), bool(part.get("stroke"))) for part in root.iter())
    margin = widest / 2 if width and height else 0.0
    sides = [str(round(side, 5)) for side in (left - margin, top - margin, width + 2 * margin, height + 2 * margin)]
    root.attrib |= {"viewBox": " ".join(sides), "width": sides[2], "height": sides[3]}


def _corners(element: Element, matrix: Matrix, style: dict[str, str], page: tuple[float, float]) -> Iterator[complex]:
    if element.tag in DEFINITIONS or element.get("display") == "none":
        return
    matrix @= Matrix.parse(element.get("transform"))
    style = inherited_style(element, style)
    if element.tag not in SHAPES:
        for child in element:
            yield from _corners(child, matrix @ _viewport(child, page), style, page)
    elif box := text_box(element, style, matrix.mean_scale) if element.tag == "text" else _box(element, page):
        yield from matrix.points(box.corners())


def _box(shape: Element, page: tuple[float, float]) -> Box | None:
    """None if the shape is empty."""

    def point(x: str, y: str) -> complex:
        return complex(length(shape.get(x), page[0]), length(shape.get(y), page[1]))

    if shape.tag == "path":
        points = parse_path(shape.get("d", "")).corners()
    elif shape.tag == "line":
        points = [point("x1", "y1"), point("x2", "y2")]
    elif shape.tag in ("polygon", "polyline"):
        values = numbers(shape.get("points", ""))
        points = list(map(complex, values[::2], values[1::2]))
    else:
        if shape.tag in ("circle", "ellipse"):
            radii = point("r", "r") if shape.tag == "circle" else point("rx", "ry")
            corner, size = point("cx", "cy") - radii, 2 * radii
        else:
            corner, size = point("x", "y"), point("width", "height")
        points = [corner, corner + size] if size.real > 0 and size.imag > 0 else []
    return Box.around(points) if points else None


def _viewport(element: Element, page: tuple[float, float]) -> Matrix:
    """The transform of a nested <svg>, which centres its view box in its own rectangle."""
    if element.tag != "svg":
        return IDENTITY
    corner = complex(length(element.get("x"), page[0]), length(element.get("y"), page[1]))
    view = numbers(element.get("viewBox", ""))
    if len(view) != 4 or min(view[2:]) <= 0:
        return Matrix(shift=corner)
    left, top, view_width, view_height = view
    width, height = length(element.get("width", "100%"), page[0]), length(element.get("height", "100%"), page[1])
    scale = min(width / view_width, height / view_height)
    middle = complex(left + view_width / 2, top + view_height / 2)
    return Matrix(scale, 1j * scale, corner + complex(width, height) / 2 - scale * middle)
