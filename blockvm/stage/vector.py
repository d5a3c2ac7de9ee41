"""Costumes made of shapes, which can be drawn at any size."""

from __future__ import annotations

import io
import math
import re
from array import array
from functools import cached_property
from typing import TYPE_CHECKING
from xml.etree.ElementTree import tostring

from blockvm import limits, model
from blockvm.stage.costume import DamagedError
from blockvm.stage.svg import read_svg
from blockvm.stage.typefaces import ARIMO, SERIF, set_typefaces

if TYPE_CHECKING:
    from PIL.Image import Image

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
STEPS_IN = {"": 1.0, "px": 1.0, "pt": 96 / 72, "pc": 16.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16.0}


class Vector:
    is_vector = True

    def __init__(self, source: model.Costume) -> None:
        root = self._root = read_svg(source.data)
        if not root.get("viewBox"):
            from blockvm.stage.measuring import measure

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

    def picture(self, detail: float) -> Image:
        # Scratch cuts off the last part of a pixel, and stretches the rest over the whole costume.
        width, height = int(self.width * detail), int(self.height * detail)
        markup, font_files = self._markup
        return rasterise(markup, (width, height), detail, font_files)

    @cached_property
    def _markup(self) -> tuple[str, list[str]]:
        font_files = set_typefaces(self._root)
        for image in self._root.iter("image"):
            image.set("image-rendering", "optimizeSpeed")
        markup = tostring(self._root, encoding="unicode")
        self._root.clear()
        return markup, font_files


def rasterise(markup: str, size: tuple[int, int], detail: float, font_files: list[str] | None = None) -> Image:
    """Draws trusted SVG elements with `detail` pixels for each of their units."""
    import resvg_py
    from PIL import Image

    if 0 in size:
        return Image.new("RGBA", (1, 1))
    frame = f'width="{size[0]}" height="{size[1]}" viewBox="0 0 {size[0] / detail} {size[1] / detail}"'
    try:
        png = resvg_py.svg_to_bytes(
            f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{markup}</svg>',
            dpi=96,
            skip_system_fonts=True,
            font_files=font_files,
            font_family=SERIF.family,
            serif_family=SERIF.family,
            sans_serif_family=ARIMO.family,
        )
    except BaseException as error:
        # A panic in the rasteriser is not an Exception, and its class cannot be imported.
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise DamagedError(f"its SVG cannot be drawn ({error})") from error
    picture = Image.open(io.BytesIO(png), formats=["PNG"])
    picture.load()
    return picture


def _length(text: str) -> float:
    """In steps, or zero if it is no fixed length."""
    match = re.fullmatch(rf"({NUMBER})([a-z]*)", text.strip())
    length = float(match[1]) * STEPS_IN.get(match[2], 0.0) if match else 0.0
    return length if 0 < length < math.inf else 0.0
