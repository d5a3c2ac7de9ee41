"""Costumes made of shapes, which can be drawn at any size."""

from __future__ import annotations

from array import array
from functools import cached_property
from typing import TYPE_CHECKING

from blockvm import limits, model
from blockvm.stage.costumes.geometry import Box, numbers
from blockvm.stage.costumes.skin import DamagedError
from blockvm.stage.costumes.svg import read_root
from blockvm.translation import tr

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from PIL.Image import Image

    from blockvm.stage.costumes.rendering import Renderer


class Vector:
    """If the <svg> tag gives the size, the rest of the file is not parsed until it is drawn."""

    is_vector = True

    def __init__(self, source: model.Costume) -> None:
        self._data = source.data
        box = numbers(read_root(source.data).get("viewBox") or self._root.attrib["viewBox"])
        if len(box) != 4 or min(box[2:]) < 0:
            box = [0.0] * 4
        if not all(abs(number) < limits.SVG_STEPS for number in box):
            raise DamagedError(tr("its SVG is too large to draw"))
        # Browsers keep a view box in single precision, which shows in the limits of a sprite's size.
        left, top, self.width, self.height = self._box = Box(*array("f", box))
        center_x, center_y = source.center or (left + self.width / 2, top + self.height / 2)
        self.center = (center_x - left, center_y - top) if self.width and self.height else (0.0, 0.0)

    def picture(self, density: float) -> Image:
        return self._renderer.picture(density)

    def silhouette(self, density: float) -> Image | None:
        return self._renderer.silhouette(density)

    @cached_property
    def _root(self) -> Element:
        from blockvm.stage.costumes.loading import load_svg

        return load_svg(self._data)

    @cached_property
    def _renderer(self) -> Renderer:
        from blockvm.stage.costumes.rendering import Renderer

        return Renderer(self._root, self._box)
