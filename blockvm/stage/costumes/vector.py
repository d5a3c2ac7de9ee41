"""Costumes made of shapes, which can be drawn at any size."""

from __future__ import annotations

import math
import re
from array import array
from functools import cached_property
from typing import TYPE_CHECKING
from xml.etree.ElementTree import tostring

from blockvm import limits, model
from blockvm.stage.costumes.lettering import set_typefaces
from blockvm.stage.costumes.svg import read_svg

if TYPE_CHECKING:
    from PIL.Image import Image

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
PATHS = {"line", "path", "polygon", "polyline"}
SIMPLE_SHAPES = {"circle", "ellipse", "rect"}
MOST_PIXELS_SAMPLED = 200_000
"""A larger costume's silhouette is taken from its picture, which costs a quarter as much."""
STEPS_IN = {"": 1.0, "px": 1.0, "pt": 96 / 72, "pc": 16.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16.0}


class Vector:
    is_vector = True

    def __init__(self, source: model.Costume) -> None:
        root = self._root = read_svg(source.data)
        if not root.get("viewBox"):
            from blockvm.stage.costumes.measuring import measure

            box = measure(root)
            root.attrib |= {"width": "", "height": ""}
        else:
            box = [float(number) for number in re.findall(NUMBER, root.attrib["viewBox"])]
        if len(box) != 4 or min(box[2:]) < 0 or not all(abs(number) < limits.SVG_STEPS for number in box):
            box = [0.0] * 4
        # Browsers keep a view box in single precision, which shows in the limits of a sprite's size.
        left, top, self.width, self.height = array("f", box)
        center_x, center_y = source.center or (left + self.width / 2, top + self.height / 2)
        self.center = (center_x - left, center_y - top) if self.width and self.height else (0.0, 0.0)
        # The view box is the costume's size. Where the width and height disagree with it, Scratch crops or pads.
        root.attrib |= {
            "viewBox": " ".join(map(str, box)),
            "width": str(_length(root.get("width", "")) or self.width),
            "height": str(_length(root.get("height", "")) or self.height),
            "overflow": "visible",
            "x": "0",
            "y": "0",
        }
        root.attrib.pop("transform", None)
        self._tags = {element.tag for element in root.iter()}
        self._font_files = set_typefaces(root)

    def picture(self, detail: float) -> Image:
        from blockvm.stage.costumes.rasterising import rasterise

        return rasterise(self._markup, self._size(detail), detail, self._font_files)

    def silhouette(self, detail: float) -> Image | None:
        from PIL import Image, ImageChops

        from blockvm.stage.costumes.rasterising import paths_reach, simple_shapes_reach

        markup, size = self._markup, self._size(detail)
        if self._tags & {"image", "pattern", "text"} or not 0 < size[0] * size[1] <= MOST_PIXELS_SAMPLED:
            return None
        reach = paths_reach(markup, size, detail) if self._tags & PATHS else Image.new("L", size)
        if self._tags & SIMPLE_SHAPES:
            reach = ImageChops.lighter(reach, simple_shapes_reach(markup, size, detail))
        return reach

    def _size(self, detail: float) -> tuple[int, int]:
        """Scratch cuts off the last part of a pixel, and stretches the rest over the whole costume."""
        return int(self.width * detail), int(self.height * detail)

    @cached_property
    def _markup(self) -> str:
        for image in self._root.iter("image"):
            image.set("image-rendering", "optimizeSpeed")
        markup = tostring(self._root, encoding="unicode")
        self._root.clear()
        return markup


def _length(text: str) -> float:
    """In steps, or zero if it is no fixed length."""
    match = re.fullmatch(rf"({NUMBER})([a-z]*)", text.strip())
    length = float(match[1]) * STEPS_IN.get(match[2], 0.0) if match else 0.0
    return length if 0 < length < math.inf else 0.0
