"""Makes a loaded SVG safe for the rasteriser, and has it drawn."""

import base64
import io
from functools import cached_property
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from blockvm import limits
from blockvm.stage.costumes.artwork import DamagedError
from blockvm.stage.costumes.decoding import TooLargeError, decode, is_plain, opened, without_remarks
from blockvm.stage.costumes.geometry import Box, length
from blockvm.stage.costumes.lettering import set_typefaces
from blockvm.stage.costumes.rasterising import rasterise
from blockvm.stage.costumes.repetition import limit_layers, limit_repetition
from blockvm.stage.costumes.sampling import SIMPLE_SHAPES, Silhouette, multisampled
from blockvm.stage.costumes.styles import apply_styles
from blockvm.stage.costumes.svg import read_svg

NUDGE = 0.004
"""Where a point lies between two pixels of an embedded bitmap, a browser takes the first. This shift does the same."""
MOST_PIXELS_SAMPLED = 200_000
"""A larger costume's silhouette is taken from its picture."""
MOST_LETTERS_SAMPLED = 50_000
PIXELS = {"image", "pattern", "text"}
"""A graphics card does not sample the edges of these."""


class Drawing:
    def __init__(self, root: Element, view: Box) -> None:
        self._root, self._view = root, view
        _frame(root, view)
        _check_images(root)
        limit_layers(root)
        limit_repetition(root)
        self._tags = {element.tag for element in root.iter()}
        self._font_files = set_typefaces(root)

    def picture(self, detail: float) -> Image.Image:
        size, markup = self._size(detail), self._markup
        # Sampling takes four times as long, so it is kept for the flat drawings whose colours games sense.
        is_quick = 0 < size[0] * size[1] <= MOST_PIXELS_SAMPLED and len(markup) <= MOST_LETTERS_SAMPLED
        if detail <= 1 and is_quick and not self._tags & (PIXELS | SIMPLE_SHAPES) and "url(" not in markup:
            return multisampled(markup, size, detail)
        return rasterise(markup, size, detail, self._font_files)

    def silhouette(self, detail: float) -> Image.Image | None:
        width, height = self._size(detail)
        if not 0 < width * height <= MOST_PIXELS_SAMPLED or self._tags & PIXELS:
            return None
        return self._silhouette.picture((width, height), detail)

    def _size(self, detail: float) -> tuple[int, int]:
        """Scratch cuts off the last part of a pixel, and stretches the rest over the whole costume."""
        return int(self._view.width * detail), int(self._view.height * detail)

    @cached_property
    def _markup(self) -> str:
        return tostring(self._root, encoding="unicode")

    @cached_property
    def _silhouette(self) -> Silhouette:
        return Silhouette(self._root)


def _frame(root: Element, view: Box) -> None:
    """The view box is the costume's size. Where the width and height disagree with it, Scratch crops or pads."""
    width, height = view.width, view.height
    if root.get("width") and root.get("height"):
        width, height = _stated(root.attrib["width"], width), _stated(root.attrib["height"], height)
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


def _stated(side: str, default: float) -> float:
    return default if "%" in side else length(side, default=default)


def _check_images(root: Element) -> None:
    """Only a real bitmap stays an <image>: the rasteriser would open any file that an embedded SVG names."""
    pixels = 0
    for image in list(root.iter("image")):
        data = _embedded(image)
        if b"<svg" in data[:2000] and data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            _unpack_svg(image, data)
            pixels += sum(_set_bitmap(inner, _embedded(inner), pixels) for inner in image.iter("image"))
        else:
            pixels += _set_bitmap(image, data, pixels)
        if pixels > limits.IMAGE_PIXELS:
            raise TooLargeError


def _embedded(image: Element) -> bytes:
    """Takes the link away, and gives what it held."""
    header, _, content = image.attrib.pop("href", "").partition(",")
    data = unquote_to_bytes(content)
    try:
        return base64.b64decode(data + b"==") if header.lower().endswith("base64") else data
    except ValueError:
        return b""


def _set_bitmap(image: Element, data: bytes, pixels_so_far: int) -> int:
    """Gives how many pixels it has. What is no bitmap shows nothing."""
    data = without_remarks(data)
    try:
        with opened(data) as bitmap:
            pixels, kind = bitmap.width * bitmap.height, str(bitmap.format).lower()
            if pixels_so_far + pixels > limits.IMAGE_PIXELS:
                raise TooLargeError
            if not is_plain(bitmap):
                decode(data).save(file := io.BytesIO(), kind := "png", compress_level=0)
                data = file.getvalue()
    except TooLargeError:
        raise
    except DamagedError:
        return 0
    image.set("transform", f"translate({NUDGE} {NUDGE}) {image.get('transform', '')}")
    image.set("href", f"data:image/{kind};base64,{base64.b64encode(data).decode()}")
    return pixels


def _unpack_svg(image: Element, data: bytes) -> None:
    """Turns an <image> into a group that holds the elements of its SVG."""
    try:
        inner = read_svg(data)
    except DamagedError:
        return
    apply_styles(inner)
    if not inner.get("viewBox"):
        inner.set("viewBox", f"0 0 {length(inner.get('width'))} {length(inner.get('height'))}")
    inner.attrib |= {name: image.attrib.pop(name) for name in ("x", "y", "width", "height") if name in image.attrib}
    image.tag = "g"
    image.attrib |= {"fill": "black", "stroke": "none", "stroke-width": "1"}
    image[:] = [inner]
