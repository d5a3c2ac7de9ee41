"""Decodes bitmaps to the pixels that a browser shows."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from PIL import Image, PngImagePlugin, UnidentifiedImageError

from blockvm import limits
from blockvm.stage.costumes.skin import PNG_START, DamagedError
from blockvm.translation import tr

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
ORIENTATION = 0x112
SIDEWAYS = (5, 6, 7, 8)
"""The Exif orientations of photographs that are stored on their side."""
DISPLAY_GAMMA = 2.2
PNG_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"gAMA", b"sRGB", b"iCCP", b"eXIf"}
PNG_END = b"\0\0\0\0IEND\xaeB`\x82"


class TooLargeError(DamagedError):
    def __init__(self) -> None:
        super().__init__(tr("it has more than {limit:,} pixels", limit=limits.IMAGE_PIXELS))


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    """Opens a picture without decoding it. A fault in the file, now or inside the `with`, raises DamagedError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            # Asking Pillow what a file is makes it load the readers of other formats.
            file = io.BytesIO(without_unused_chunks(data))
            image = PngImagePlugin.PngImageFile(file) if data.startswith(PNG_START) else Image.open(file, "r", FORMATS)
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise TooLargeError
            yield image
    except Image.DecompressionBombError as error:
        raise TooLargeError from error
    except UnidentifiedImageError as error:
        raise DamagedError(tr("it is not an SVG, PNG, JPEG, GIF, BMP or WebP picture")) from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise DamagedError(tr("its file is damaged ({english})", english=error)) from error


def without_unused_chunks(data: bytes) -> bytes:
    """A browser skips the chunks of a PNG that it has no use for, where Pillow would refuse long or damaged ones."""
    if not data.startswith(PNG_START):
        return data
    kept, start = [data[:8]], 8
    while start < len(data):
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if data[start + 4 : start + 8] in PNG_CHUNKS:
            kept.append(data[start:end])
        start = end
    return b"".join(kept) + PNG_END


def upright_size(data: bytes) -> tuple[int, int]:
    with opened(data) as image:
        return (image.height, image.width) if _orientation(image) in SIDEWAYS else image.size


def is_plain(image: Image.Image) -> bool:
    """Whether any decoder gives the pixels that a browser shows."""
    is_corrected = "icc_profile" in image.info or _gamma(image) != 1
    return image.format in ("PNG", "JPEG") and image.mode != "CMYK" and not is_corrected and _orientation(image) == 1


def decode(data: bytes) -> Image.Image:
    """Decodes to RGBA, applying the Exif orientation, colour profile and gamma."""
    with opened(data) as image:
        profile, gamma, is_rotated = image.info.get("icc_profile"), _gamma(image), _orientation(image) != 1
        if image.format == "PNG":
            image = _with_8_bits(image, data)
        if is_rotated:
            from PIL import ImageOps

            image = ImageOps.exif_transpose(image)
        image.load()
        picture = image if image.mode == "RGBA" else image.convert("RGBA")
        if profile:
            return _in_srgb(image, picture, profile)
        if gamma != 1:
            return picture.point([round(255 * (level / 255) ** gamma) for level in range(256)] * 3 + [*range(256)])
        return picture


def _orientation(image: Image.Image) -> int:
    # Asking a PNG that has no Exif data for it would decode all of it.
    return image.getexif().get(ORIENTATION, 1) if "exif" in image.info else 1


def _gamma(image: Image.Image) -> float:
    """The power to which a PNG's levels are raised for a screen."""
    stated = image.info.get("gamma")
    if not stated or "srgb" in image.info or abs(stated * DISPLAY_GAMMA - 1) < 0.05:
        return 1.0
    return float(1 / (stated * DISPLAY_GAMMA))


def _with_8_bits(image: Image.Image, data: bytes) -> Image.Image:
    """Pillow clips 16-bit greys, and leaves a transparent colour at the depth of the file."""
    depth, transparent = data[len(PNG_START) + 8], image.info.get("transparency")
    if image.mode.startswith("I"):
        import numpy as np

        levels = np.asarray(image)
        alpha = np.where(levels == transparent, 0, 255)
        return Image.fromarray(np.dstack([levels >> 8, alpha]).astype(np.uint8))
    if image.mode == "RGB" and depth == 16 and transparent:
        image.info["transparency"] = tuple(level >> 8 for level in transparent)
    elif image.mode == "L" and depth < 8 and transparent is not None and transparent < 2**depth:
        image.info["transparency"] = transparent * 255 // (2**depth - 1)
    return image


def _in_srgb(image: Image.Image, picture: Image.Image, profile: bytes) -> Image.Image:
    """Converts from a colour profile, as screenshots and photographs often have. A damaged one is ignored."""
    from PIL import ImageCms

    with suppress(ImageCms.PyCMSError, OSError):
        source = image if image.mode in ("CMYK", "L") else picture
        mode = "RGBA" if source is picture else "RGB"
        converted = ImageCms.profileToProfile(
            source, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode=mode
        )
        return converted.convert("RGBA") if converted else picture
    return picture
