"""Moves the transforms and paints of groups onto their shapes, as Scratch does to every SVG that it loads.

That changes the picture. A stretched path keeps an even stroke width. Gradients and the clips of groups are transformed
too, but only if an attribute names them. Masks, patterns, dashes and anything that CSS names are not.
"""

import math
import re
from copy import deepcopy
from xml.etree.ElementTree import Element

from blockvm import limits
from blockvm.stage.costumes.complexity import too_many_shapes
from blockvm.stage.costumes.geometry import IDENTITY, NUMBER, Box, Matrix, length
from blockvm.stage.costumes.paths import parse_path
from blockvm.stage.costumes.svg import SHAPES, linked_id

CONTAINERS = {"defs", "g", "marker", "pattern", "svg", "switch", "symbol"}
PAINTS = ("fill", "stroke", "stroke-width")
CHARACTERS_PER_SHAPE = 100
"""A long path counts as several shapes when it is copied."""
NAN_COMMAND = re.compile(r"[MLHVCSQTmlhvcsqt](?:[\s,]*+NaN)++(?![\s,]*[-.\d])")
"""The paint editor can write a command with NaN for its numbers. Scratch skips it, where a browser would stop."""
PLAIN_NUMBER = re.compile(rf"\s*{NUMBER.pattern}\s*")


def flatten(root: Element) -> None:
    flattener = _Flattener(root)
    flattener.visit(root, IDENTITY, {"stroke-width": "1"})
    if len(flattener.copies):
        root.append(flattener.copies)


def plain_number(text: str | None) -> float:
    """Scratch treats a width that has a unit as zero."""
    return float(text) if text and PLAIN_NUMBER.fullmatch(text) else 0.0


class _Flattener:
    def __init__(self, root: Element) -> None:
        self.copies = Element("defs")
        self._by_id = {element.get("id"): element for element in reversed(list(root.iter()))}
        self._clips: dict[tuple[Element, Matrix], str] = {}
        self._copied_shapes = 0
        self._styles_have_urls = any(
            "url(" in ((element.text or "") if element.tag == "style" else element.get("style", ""))
            for element in root.iter()
        )

    def visit(self, element: Element, matrix: Matrix, paints: dict[str, str]) -> None:
        if element.tag not in CONTAINERS and element.tag not in SHAPES:
            return
        attributes = element.attrib
        if "transform" in attributes:
            matrix @= Matrix.parse(attributes.pop("transform"))
        paints = paints | {name: attributes.pop(name) for name in PAINTS if name in attributes}
        if element.tag in CONTAINERS:
            if matrix != IDENTITY and (clip := self._linked(element.get("clip-path"), "clipPath")) is not None:
                element.set("clip-path", self._transformed_clip(clip, matrix))
            for child in element:
                self.visit(child, matrix, paints)
            return
        attributes |= paints
        if matrix == IDENTITY:
            return
        # Rewriting a path is slow, and needless if it is well formed, only translated, and refers to nothing.
        is_plain = not any("url(" in value or "NaN" in value for value in attributes.values())
        needs_rewrite = not (is_plain and matrix.is_translation) or self._styles_have_urls
        if needs_rewrite and has_transform_applied(element):
            self._apply(element, matrix)
        else:
            element.set("transform", str(matrix))

    def _apply(self, path: Element, matrix: Matrix) -> None:
        outline = parse_path(NAN_COMMAND.sub("", path.attrib["d"]))
        for paint in "fill", "stroke":
            gradient = self._linked(path.get(paint), "linearGradient", "radialGradient")
            if gradient is not None:
                path.set(paint, self._transformed_gradient(gradient, Box.around(outline.corners()), matrix))
        path.set("d", str(outline.transformed(matrix)))
        path.set("stroke-width", str(plain_number(path.get("stroke-width")) * matrix.mean_scale))

    def _linked(self, link: str | None, *tags: str) -> Element | None:
        element = self._by_id.get(linked_id(link) or "")
        return element if element is not None and element.tag in tags else None

    def _copy(self, original: Element, changes: dict[str, str]) -> str:
        """Copies a definition with changed attributes, and returns a `url(#id)` for the copy."""
        self._copied_shapes += sum(1 + len(part.get("d", "")) // CHARACTERS_PER_SHAPE for part in original.iter())
        if self._copied_shapes > limits.SVG_SHAPES:
            raise too_many_shapes()
        name = f"moved-{len(self._by_id)}"
        while name in self._by_id:
            name += "-again"
        copy = self._by_id[name] = deepcopy(original)
        copy.attrib |= changes | {"id": name}
        self.copies.append(copy)
        return f"url(#{name})"

    def _transformed_clip(self, clip: Element, matrix: Matrix) -> str:
        if (clip, matrix) not in self._clips:
            moved = matrix @ Matrix.parse(clip.get("transform"))
            self._clips[clip, matrix] = self._copy(clip, {"transform": str(moved)})
        return self._clips[clip, matrix]

    def _transformed_gradient(self, gradient: Element, box: Box, matrix: Matrix) -> str:
        """The paint that replaces a gradient after a path with this bounding box is transformed."""
        is_relative = gradient.get("gradientUnits") != "userSpaceOnUse"
        units = Matrix(box.width, 1j * box.height, complex(box.left, box.top)) if is_relative else IDENTITY
        width, height = (1.0, 1.0) if is_relative else (box.width, box.height)

        def point(x: str, y: str, default_x: str = "0", default_y: str = "0") -> complex:
            across, down = gradient.get(x, default_x), gradient.get(y, default_y)
            return complex(length(across, width, default=math.nan), length(down, height, default=math.nan))

        if gradient.tag == "radialGradient":
            radius = length(gradient.get("r", "50%"), height) * matrix.mean_scale
            radius *= math.hypot(box.width, box.height) / math.sqrt(2) if is_relative else 1
            places = {("cx", "cy"): (matrix @ units).point(point("cx", "cy", "50%", "50%"))}
            if "fx" in gradient.attrib and "fy" in gradient.attrib:
                places["fx", "fy"] = (matrix @ units).point(point("fx", "fy"))
            attributes = {"r": str(radius)}
        else:
            start, end = point("x1", "y1"), point("x2", "y2", "1")
            if start == end:
                colors = [stop.get("stop-color") for stop in gradient.iter("stop")]
                return (colors and colors[-1]) or f"url(#{gradient.get('id')})"
            start, end = _transformed_vector(units.point(start), units.point(end), matrix)
            places, attributes = {("x1", "y1"): start, ("x2", "y2"): end}, {}
        for (x, y), place in places.items():
            attributes |= {x: f"{place.real:.4f}", y: f"{place.imag:.4f}"}
        return self._copy(gradient, attributes | {"gradientUnits": "userSpaceOnUse"})


def has_transform_applied(shape: Element) -> bool:
    """Whether Scratch transforms the points of a shape, as opposed to giving it a `transform`."""
    return shape.tag == "path" and bool(shape.get("d")) and plain_number(shape.get("stroke-width")) != 0


def _transformed_vector(start: complex, end: complex, matrix: Matrix) -> tuple[complex, complex]:
    """Transforms a gradient's vector, keeping it perpendicular to the stripes of colour under a stretch."""
    stripes = matrix.direction(1j * (end - start))
    start, end = matrix.point(start), matrix.point(end)
    return start, (start + 1j * stripes * ((end - start) / stripes).imag if stripes else end)
