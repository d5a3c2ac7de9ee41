"""Tools for painting with arrays, and for saving the result."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageFont

from blockvm.stage.text.typefaces import CHINESE, PIXEL, SERIF

Field = Any
"""An array with a number, or several, for each pixel or sample. numpy's own types get lost in arithmetic."""
Texture = Any
"""An array with a letter for each dot."""

PROJECTS = Path(__file__).resolve().parents[1] / "projects"
FONTS = {"serif": SERIF, "pixel": PIXEL, "chinese": CHINESE}


def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONTS[name].path, size, FONTS[name].face, layout_engine=ImageFont.Layout.BASIC)


def noise(shape: tuple[int, ...], across: int, down: int, seed: int) -> Field:
    """Smooth bumps from about -1 to 1, so many across and down."""
    coarse = np.random.default_rng(seed).uniform(-1, 1, (down, across)).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize((shape[1], shape[0]), Image.Resampling.BICUBIC), float)


def clouds(shape: tuple[int, ...], bumps: int, seed: int) -> Field:
    """Noise with finer and fainter noise on top."""
    return np.sum([noise(shape, bumps << n, bumps << n, seed + n) * 0.6**n for n in range(5)], axis=0) / 1.5


def blur(field: Field, radius: float) -> Field:
    down, across = np.fft.fftfreq(field.shape[0])[:, None], np.fft.rfftfreq(field.shape[1])
    return np.fft.irfft2(np.fft.rfft2(field) * np.exp(-2 * (np.pi * radius) ** 2 * (down**2 + across**2)), field.shape)


def ramp(field: Field, zero: float, one: float) -> Field:
    """0 where the field is at `zero` or beyond, 1 at `one` or beyond, and smooth in between."""
    share = np.clip((field - zero) / (one - zero), 0, 1)
    return share * share * (3 - 2 * share)


def cover(colors: Field, paint: Sequence[float] | Field, amount: Field) -> Field:
    return colors + (np.asarray(paint) - colors) * np.clip(amount, 0, 1)[..., None]


def picture(colors: Field, alpha: Field) -> Image.Image:
    """From channels of 0 to 1."""
    channels = np.dstack([colors * (alpha[..., None] > 0.004), alpha])
    return Image.fromarray((np.clip(channels, 0, 1) * 255).round().astype(np.uint8))


def save_picture(image: Image.Image, path: str, colors: int = 64) -> None:
    """With few colours, to keep the file small."""
    file = PROJECTS / path
    file.parent.mkdir(parents=True, exist_ok=True)
    if image.getcolors(colors) is None:
        pixels = np.asarray(image.convert("RGBA"))
        step = np.array([256 / colors] * 3 + [255 / 51])
        image = Image.fromarray(np.minimum((pixels / step).round() * step, 255).astype(np.uint8))
    image.save(file, optimize=True)


def save_textures(textures: Sequence[Texture], path: str) -> None:
    """As the list file for `textureRows`."""
    rows = "".join(f"[{''.join(row)}]\n" for texture in textures for row in texture)
    (PROJECTS / path).write_text(rows, encoding="utf-8", newline="\n")
