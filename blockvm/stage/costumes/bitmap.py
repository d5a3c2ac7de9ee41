"""Costumes made of pixels."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING

from blockvm import limits, model
from blockvm.stage.costumes.skin import PNG_START

if TYPE_CHECKING:
    from PIL.Image import Image


class Bitmap:
    is_vector = False

    def __init__(self, source: model.Costume) -> None:
        self._data = source.data
        self._resolution = source.resolution
        width, height = _size(source.data)
        center_x, center_y = source.center or (width / 2, height / 2)
        self.width, self.height = width / source.resolution, height / source.resolution
        self.center = center_x / source.resolution, center_y / source.resolution

    def picture(self, density: float) -> Image:
        from PIL.Image import Resampling

        from blockvm.stage.costumes.decoding import decode

        picture = decode(self._data)
        # Scratch doubles such bitmaps as it loads them, which moves the edges that it senses by half a step.
        if self._resolution == 1 and 4 * picture.width * picture.height <= limits.IMAGE_PIXELS:
            return picture.resize((2 * picture.width, 2 * picture.height), Resampling.NEAREST)
        return picture

    def silhouette(self, density: float) -> None:
        return None


def _size(data: bytes) -> tuple[int, int]:
    """Reads a PNG's size from its header, without Pillow. Other formats, and PNGs with Exif data, need Pillow."""
    if data.startswith(PNG_START) and (pixels_start := data.find(b"IDAT")) > 24 and b"eXIf" not in data[:pixels_start]:
        width, height = struct.unpack_from(">II", data, len(PNG_START))
        if 0 < width * height <= limits.IMAGE_PIXELS:
            return width, height
    from blockvm.stage.costumes.decoding import upright_size

    return upright_size(data)
