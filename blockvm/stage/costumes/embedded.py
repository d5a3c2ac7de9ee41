"""Sanitises the pictures that an SVG embeds."""

import base64
import io
from urllib.parse import unquote_to_bytes
from xml.etree.ElementTree import Element

from blockvm import limits
from blockvm.stage.costumes.decoding import TooLargeError, decode, is_plain, opened, without_unused_chunks
from blockvm.stage.costumes.geometry import length
from blockvm.stage.costumes.skin import DamagedError, looks_like_xml
from blockvm.stage.costumes.styles import apply_styles
from blockvm.stage.costumes.svg import read_svg

NUDGE = 0.004
"""Where a point lies between two pixels of an embedded bitmap, a browser takes the first. This shift does the same."""


def sanitise_images(root: Element) -> None:
    """Only a real bitmap stays an <image>: the rasteriser would open any file that an embedded SVG names."""
    pixels = 0
    for image in list(root.iter("image")):
        data = _take_data(image)
        if b"<svg" in data[:2000] and looks_like_xml(data):
            _unpack_svg(image, data)
            for inner in image.iter("image"):
                pixels += _set_bitmap(inner, _take_data(inner), pixels)
        else:
            pixels += _set_bitmap(image, data, pixels)


def _take_data(image: Element) -> bytes:
    """Removes an image's `data:` link, and returns its content."""
    header, _, content = image.attrib.pop("href", "").partition(",")
    data = unquote_to_bytes(content)
    try:
        return base64.b64decode(data + b"==") if header.lower().endswith("base64") else data
    except ValueError:
        return b""


def _set_bitmap(image: Element, data: bytes, pixels_so_far: int) -> int:
    """Links the image to the bitmap, and returns its pixel count. Data that is not a bitmap shows nothing."""
    data = without_unused_chunks(data)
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
