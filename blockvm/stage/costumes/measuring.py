"""Finds the size of an SVG that has no view box, which Scratch takes from the shapes and not from the file's word."""

import io
import re
from xml.etree.ElementTree import Element, SubElement, tostring

import svgelements

from blockvm.stage.costumes.artwork import DamagedError
from blockvm.stage.costumes.lettering import text_box
from blockvm.stage.costumes.svg import DEFINITIONS, SHAPES

GEOMETRY = {"d", "points", "x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "x1", "y1", "x2", "y2"}


def measure(root: Element) -> list[float]:
    """The left, top, width and height of all the shapes, with room for half of the widest outline on each side."""
    outline = Element("svg")
    try:
        _copy_shapes(root, outline, {}, svgelements.Matrix())
        drawing = svgelements.SVG.parse(io.StringIO(tostring(outline, encoding="unicode")), reify=False)
        shapes = list(drawing.elements(lambda element: isinstance(element, svgelements.Shape)))
        boxes = [box for shape in shapes if (box := shape.bbox())]
        widest = max((_outline_width(shape) for shape in shapes), default=0.0)
    except (ValueError, TypeError, ArithmeticError, LookupError, AttributeError) as error:
        raise DamagedError("its shapes cannot be measured") from error
    if not boxes:
        return [0.0] * 4
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    left, top, width, height = min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops)
    margin = max(widest, 1.0) / 2 if width and height else 0.0
    return [
        round(float(number), 5) for number in (left - margin, top - margin, width + 2 * margin, height + 2 * margin)
    ]


def _copy_shapes(group: Element, copy: Element, inherited: dict[str, str], outer: svgelements.Matrix) -> None:
    """Keeps only geometry, with a rectangle for each picture and text."""
    for element in group:
        style = inherited | {key: value for key, value in element.items() if value != "none"}
        if element.tag in DEFINITIONS or element.get("display") == "none":
            continue
        place = {"transform": element.get("transform", "")}
        matrix = svgelements.Matrix(place["transform"]) * outer
        if element.tag not in SHAPES:
            inheritable = {key: value for key, value in style.items() if key.startswith(("font", "text", "stroke"))}
            _copy_shapes(element, SubElement(copy, "g", place), inheritable, matrix)
            continue
        geometry = {key: value for key, value in element.items() if key in GEOMETRY}
        if element.tag == "text":
            box = text_box(element, style, _scale_of(matrix) or 1.0)
            geometry = dict(zip(("x", "y", "width", "height"), map(str, box), strict=True))
        width = style.get("stroke-width", "1")
        place["stroke-width"] = width if re.fullmatch(r"\d+(?:\.\d*)?|\.\d+", width) else "0"
        SubElement(copy, "rect" if element.tag in ("image", "text") else element.tag, geometry | place)


def _outline_width(shape: svgelements.Shape) -> float:
    """Scratch applies transforms to the outlines of paths before it measures, and not to those of other shapes."""
    return float(shape.stroke_width * (_scale_of(shape.transform) if isinstance(shape, svgelements.Path) else 1))


def _scale_of(matrix: svgelements.Matrix) -> float:
    return float(((matrix.a**2 + matrix.b**2 + matrix.c**2 + matrix.d**2) / 2) ** 0.5)
