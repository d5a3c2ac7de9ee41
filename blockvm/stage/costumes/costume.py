"""A costume or backdrop, which reads its file only when something needs it."""

from __future__ import annotations

from functools import cached_property
from math import ceil, floor, hypot, inf, log2
from typing import TYPE_CHECKING

from blockvm import limits, model
from blockvm.arithmetic import clamp
from blockvm.compilable import compilable
from blockvm.diagnostics import Diagnostic, Report
from blockvm.stage.costumes.skin import DamagedError, Skin, looks_like_xml
from blockvm.translation import titled, tr

if TYPE_CHECKING:
    from PIL.Image import Image

    from blockvm.stage.costumes.texels import Mask, Texture

MAX_TEXTURE_SIDE = 2048
"""Scratch draws no vector costume larger than this many pixels, unless it is that large at 100%."""
MIN_DENSITY = 1 / 256
BLANK = b'<svg viewBox="0 0 0 0"/>'
QUESTION_MARK = b"""<svg viewBox="0 0 128 128"><path d="M0 0h128v128H0z" fill="#ccc"/>
<path d="M44 44c0-28 42-28 42 0c0 18-22 16-22 40m0 20v1" fill="none" stroke="#000" stroke-width="9"
stroke-linecap="round"/></svg>"""


class Costume:
    __slots__ = (
        *("__dict__", "is_measured", "width", "height", "center_x", "center_y", "is_vector", "max_density"),
        *("gap", "radius", "min_scale", "max_scale", "sensed_density", "textures", "masks"),
    )

    is_measured: bool
    """The attributes from here to `radius` are valid only after `measure` has run."""
    width: float
    height: float
    center_x: float
    center_y: float
    is_vector: bool
    max_density: float
    """The highest density, in pixels per step, at which Scratch would draw it."""
    gap: float
    radius: float
    """Distances from its centre to the nearest and farthest points of its rectangle. Infinite until measured."""
    min_scale: float
    max_scale: float
    """The range that `set size` allows. Both are negative until a sprite computes them."""
    sensed_density: float
    """As in Scratch, sensing uses the highest density that it has needed so far."""
    textures: list[Texture]
    masks: list[Mask]
    """Its cached textures and masks, one for each density in use."""

    def __init__(self, source: model.Costume, report: Report) -> None:
        self.name = source.name
        self.is_measured = self.is_vector = False
        self.width = self.height = self.center_x = self.center_y = self.max_density = self.sensed_density = 0.0
        self.gap = self.radius = inf
        self.min_scale = self.max_scale = -1.0
        self.textures, self.masks = [], []
        self._source = source
        self._report = report

    @classmethod
    def blank(cls) -> Costume:
        return cls(model.Costume("", BLANK, "svg"), lambda _: None)

    @cached_property
    def skin(self) -> Skin:
        try:
            return _open(self._source)
        except DamagedError as error:
            return self._placeholder(error)

    def measure(self) -> None:
        if self.is_measured:
            return
        skin = self.skin
        self.width, self.height, self.is_vector = float(skin.width), float(skin.height), skin.is_vector
        self.center_x, self.center_y = map(float, skin.center)
        self.max_density = 2.0 ** floor(log2(MAX_TEXTURE_SIDE / ceil(max(self.width, self.height, 1.0))))
        half_width, half_height = self.width / 2, self.height / 2
        dx, dy = abs(half_width - self.center_x), abs(half_height - self.center_y)
        self.gap = hypot(max(dx - half_width, 0), max(dy - half_height, 0))
        self.radius = hypot(dx + half_width, dy + half_height)
        self.is_measured = True

    @compilable
    def density_for(self, scale: float, zoom: float) -> float:
        """The pixels per step to draw it at: the next power of two, within limits."""
        if not self.is_vector:
            return 1.0
        highest = self.max_density
        # A large window needs more, to show a large costume sharply at 100%.
        highest = 1.0 if highest < 1 else 2 * highest if zoom > highest else highest
        density, wanted = 1.0, clamp(scale * zoom, MIN_DENSITY, highest)
        while density < wanted:
            density *= 2
        while density >= 2 * wanted or (self.width * density + 1) * (self.height * density + 1) > limits.DRAWN_PIXELS:
            density /= 2
        return density

    def picture(self, density: float) -> Image:
        try:
            return self.skin.picture(density)
        except DamagedError as error:
            self._replace_skin(error)
            return self.skin.picture(1.0)

    def silhouette(self, density: float) -> Image | None:
        try:
            return self.skin.silhouette(density)
        except DamagedError as error:
            self._replace_skin(error)
            return None

    def _replace_skin(self, error: DamagedError) -> None:
        """Keeps the costume's size, which scripts may have used already."""
        self.skin = self._placeholder(error)

    def _placeholder(self, error: DamagedError) -> Skin:
        title = titled(
            "damaged-costume", 'the costume "{name}" cannot be shown: {reason}', name=self.name, reason=error
        )
        self._report(Diagnostic(title, hint=tr("A grey question mark takes its place."), severity="warning"))
        return _open(model.Costume(self.name, QUESTION_MARK, "svg"))


def _open(source: model.Costume) -> Skin:
    if not source.data:
        raise DamagedError(tr("its file is missing or empty"))
    # Real projects hold pictures under the wrong extension, so the content decides.
    if looks_like_xml(source.data):
        from blockvm.stage.costumes.vector import Vector

        return Vector(source)
    from blockvm.stage.costumes.bitmap import Bitmap

    return Bitmap(source)
