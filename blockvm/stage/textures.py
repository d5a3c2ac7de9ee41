"""Pictures of whole costumes, and reading them through a pose."""

import math
from typing import Literal

import numpy as np
from PIL import Image, ImageChops

from blockvm.stage.cache import Cache
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.effects import warped
from blockvm.stage.pose import Affine, Pose

Kind = Literal["colors", "premultiplied", "alpha", "spread alpha"]
MOST_PIXELS_TURNED_SMOOTHLY = 300_000
"""In an enlarged window, smoothing a turning sprite that is larger would take most of a frame."""
NUDGE = 1e-4
"""Tips a point that lies exactly between two pixels towards the second, whatever the rounding on the way."""


class Textures:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def drawn(self, pose: Pose, lookup: Affine, size: tuple[int, int], zoom: float) -> Image.Image:
        """What Scratch's graphics card shows at a grid of points."""
        detail = pose.detail_at(zoom)
        if not _is_worth_smoothing(pose, zoom, detail):
            texture = self._texture(pose.costume, detail, "colors")
            return _nearest(texture, pose, lookup, size, texture.size, 0)
        texture = self._texture(pose.costume, detail, "premultiplied")
        to_texture = _in_pixels(lookup, texture.width, texture.height, 0)
        if zoom != 1 and pose.cos == 1 and pose.across > 0 and pose.down > 0:
            return _resized(texture, to_texture, size).convert("RGBA")
        return texture.transform(size, Image.Transform.AFFINE, to_texture, Image.Resampling.BILINEAR).convert("RGBA")

    def sensed(self, pose: Pose, lookup: Affine, size: tuple[int, int], detail: float, kind: Kind) -> Image.Image:
        """What Scratch's sensing finds at a grid of points. It stretches a costume's pixels over one fewer."""
        texture = self._texture(pose.costume, detail, kind)
        border = int(kind == "spread alpha")
        return _nearest(texture, pose, lookup, size, (texture.width - border - 1, texture.height - border - 1), border)

    def _texture(self, costume: Costume, detail: float, kind: Kind) -> Image.Image:
        texture: Image.Image | None = self._cache.get((costume, detail, kind))
        if texture is not None:
            return texture
        if kind == "colors":
            texture = costume.picture(detail)
        elif kind == "premultiplied":
            texture = self._texture(costume, detail, "colors").convert("RGBa")
        elif kind == "alpha":
            texture = costume.silhouette(detail) or self._texture(costume, detail, "colors").getchannel("A")
        else:
            texture = _spread(self._texture(costume, detail, "alpha"))
        self._cache.keep((costume, detail, kind), texture, texture.width * texture.height * len(texture.mode))
        return texture


def _is_worth_smoothing(pose: Pose, zoom: float, detail: float) -> bool:
    if pose.warp or not pose.costume.artwork.is_vector:
        return False
    if zoom == 1:
        return pose.is_smooth
    scale = pose.down * zoom
    if pose.sin == 0:
        return scale != detail  # At its own scale, smoothing would only blur a picture.
    return scale > detail or pose.costume.width * pose.costume.height * scale * scale <= MOST_PIXELS_TURNED_SMOOTHLY


def _resized(texture: Image.Image, to_texture: Affine, size: tuple[int, int]) -> Image.Image:
    """For a pose that is upright, this is several times as fast as a general transform."""
    across, _, x, _, down, y = to_texture
    left, right = max(0, math.ceil(-x / across - 0.5)), min(size[0], math.ceil((texture.width - x) / across - 0.5))
    top, bottom = max(0, math.ceil(-y / down - 0.5)), min(size[1], math.ceil((texture.height - y) / down - 0.5))
    picture = Image.new(texture.mode, size)
    if left < right and top < bottom:
        corner = max(0, x + left * across), max(0, y + top * down)
        far_corner = min(texture.width, x + right * across), min(texture.height, y + bottom * down)
        part = texture.resize((right - left, bottom - top), Image.Resampling.BILINEAR, corner + far_corner)
        picture.paste(part, (left, top))
    return picture


def _spread(alpha: Image.Image) -> Image.Image:
    """Each pixel is the most solid of a square of four. The result starts one pixel further up and left."""
    width, height = alpha.size
    wide = ImageChops.lighter(alpha.crop((-1, -1, width, height + 1)), alpha.crop((0, -1, width + 1, height + 1)))
    return ImageChops.lighter(wide.crop((0, 0, width + 1, height + 1)), wide.crop((0, 1, width + 1, height + 2)))


def _in_pixels(lookup: Affine, width: int, height: int, offset: float) -> Affine:
    """The same lookup into a texture's pixels, for Pillow, which adds a half to each point of the grid."""
    a, b, c, d, e, f = lookup
    c, f = c - (a + b) / 2, f - (d + e) / 2
    return a * width, b * width, c * width + offset, d * height, e * height, f * height + offset


def _nearest(
    texture: Image.Image, pose: Pose, lookup: Affine, size: tuple[int, int], reach: tuple[int, int], border: int
) -> Image.Image:
    """`reach` is how many pixels the costume's width and height come to."""
    offset = border + NUDGE
    if not pose.warp:
        return texture.transform(size, Image.Transform.AFFINE, _in_pixels(lookup, *reach, offset))
    a, b, c, d, e, f = lookup
    x, y = np.arange(size[0], dtype=np.float32), np.arange(size[1], dtype=np.float32)[:, None]
    u, v = a * x + (b * y + c), d * x + (e * y + f)
    inside = (u > -1e-6) & (u < 1) & (v > -1e-6) & (v < 1)
    with np.errstate(all="ignore"):
        u, v = warped(np.abs(u), np.abs(v), pose.warp, pose.costume.width, pose.costume.height)
        columns, rows = (u * reach[0] + offset).astype(np.int32), (v * reach[1] + offset).astype(np.int32)
    if texture.mode == "L":  # Past its edges a costume repeats its last colour, but cannot be touched.
        inside &= (columns < texture.width) & (rows < texture.height)
    columns, rows = columns.clip(0, texture.width - 1), rows.clip(0, texture.height - 1)
    left, top = int(columns.min()), int(rows.min())
    part = texture.crop((left, top, int(columns.max()) + 1, int(rows.max()) + 1))
    pixels = np.frombuffer(part.tobytes(), np.uint8 if texture.mode == "L" else np.uint32)
    return Image.frombytes(texture.mode, size, (pixels.take((rows - top) * part.width + columns - left) * inside).data)
