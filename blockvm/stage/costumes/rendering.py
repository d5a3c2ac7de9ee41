"""Prepares a loaded SVG for the rasteriser, and renders its picture and its silhouette."""

from functools import cached_property
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from blockvm.stage.costumes.complexity import limit_layers, limit_repetition
from blockvm.stage.costumes.embedded import sanitise_images
from blockvm.stage.costumes.geometry import Box, length
from blockvm.stage.costumes.multisampling import SIMPLE_SHAPES, Silhouette, multisampled
from blockvm.stage.costumes.rasterising import rasterise
from blockvm.stage.costumes.text_layout import set_typefaces

MAX_MULTISAMPLED_PIXELS = 200_000
"""A larger costume's silhouette is taken from its picture."""
MAX_MULTISAMPLED_MARKUP = 50_000
RASTER_TAGS = {"image", "pattern", "text"}
"""A graphics card does not multisample these."""


class Renderer:
    def __init__(self, root: Element, view: Box) -> None:
        self._root, self._view = root, view
        _set_viewport(root, view)
        sanitise_images(root)
        limit_layers(root)
        limit_repetition(root)
        self._tags = {element.tag for element in root.iter()}
        self._font_files = set_typefaces(root)

    def picture(self, density: float) -> Image.Image:
        size, markup = self._size(density), self._markup
        # Multisampling takes four times as long, so it is used only for flat drawings, whose colours games sense.
        is_small = 0 < size[0] * size[1] <= MAX_MULTISAMPLED_PIXELS and len(markup) <= MAX_MULTISAMPLED_MARKUP
        if density <= 1 and is_small and not self._tags & (RASTER_TAGS | SIMPLE_SHAPES) and "url(" not in markup:
            return multisampled(markup, size, density)
        return rasterise(markup, size, density, self._font_files)

    def silhouette(self, density: float) -> Image.Image | None:
        width, height = self._size(density)
        if not 0 < width * height <= MAX_MULTISAMPLED_PIXELS or self._tags & RASTER_TAGS:
            return None
        return self._silhouette.picture((width, height), density)

    def _size(self, density: float) -> tuple[int, int]:
        """Scratch rounds the size down to whole pixels, and stretches those over the whole costume."""
        return int(self._view.width * density), int(self._view.height * density)

    @cached_property
    def _markup(self) -> str:
        return tostring(self._root, encoding="unicode")

    @cached_property
    def _silhouette(self) -> Silhouette:
        return Silhouette(self._root)


def _set_viewport(root: Element, view: Box) -> None:
    """The view box is the costume's size. Where the width and height disagree with it, Scratch crops or pads."""
    width, height = view.width, view.height
    if root.get("width") and root.get("height"):
        width, height = _stated_side(root.attrib["width"], width), _stated_side(root.attrib["height"], height)
    is_padded = width < view.width - 0.01 or height < view.height - 0.01
    root.attrib |= {
        "viewBox": " ".join(map(str, view)),
        "width": str(width),
        "height": str(height),
        "overflow": "hidden" if is_padded else "visible",
        "x": "0",
        "y": "0",
    }
    root.attrib.pop("transform", None)
    if width <= 0 or height <= 0:
        root[:] = []
    elif color := root.attrib.pop("background-color", None):
        reach = max(view.width, view.height) * max(width / height, height / width)
        sides = {"x": view.left - reach, "y": view.top - reach, "width": 3 * reach, "height": 3 * reach}
        root.insert(0, Element("rect", {name: str(side) for name, side in sides.items()}, fill=color, stroke="none"))


def _stated_side(side: str, default: float) -> float:
    return default if "%" in side else length(side, default=default)
