"""Costumes made of pixels."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from blockvm import limits, model
from blockvm.stage.costumes.artwork import DamagedError

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
SIDEWAYS = (5, 6, 7, 8)
"""The Exif orientations of photographs that are stored on their side."""
TOO_LARGE = f"it has more than {limits.IMAGE_PIXELS:,} pixels"


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    """A picture whose header has been read. A fault in it, now or while it is in use, raises DamagedError."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise DamagedError(TOO_LARGE)
            yield image
    except Image.DecompressionBombError as error:
        raise DamagedError(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise DamagedError("it is not an SVG, PNG, JPEG, GIF, BMP or WebP picture") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise DamagedError(f"its file is damaged ({error})") from error


class Bitmap:
    is_vector = False

    def __init__(self, source: model.Costume) -> None:
        self._data = source.data
        self._resolution = source.resolution
        with opened(source.data) as image:
            # Asking a PNG for its Exif data would decode all of it.
            self._oriented = "exif" in image.info
            sideways = self._oriented and image.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS
            width, height = reversed(image.size) if sideways else image.size
        center_x, center_y = source.center or (width / 2, height / 2)
        self.width, self.height = width / source.resolution, height / source.resolution
        self.center = center_x / source.resolution, center_y / source.resolution

    def picture(self, detail: float) -> Image.Image:
        with opened(self._data) as image:
            picture = (ImageOps.exif_transpose(image) if self._oriented else image).convert("RGBA")
        # Scratch doubles such bitmaps as it loads them, which moves the edges that it senses by half a step.
        if self._resolution == 1 and 4 * picture.width * picture.height <= limits.IMAGE_PIXELS:
            return picture.resize((2 * picture.width, 2 * picture.height), Image.Resampling.NEAREST)
        return picture

    def silhouette(self, detail: float) -> None:
        return None
