"""A costume or backdrop, which reads its file only when something needs it."""

from __future__ import annotations

from functools import cached_property
from math import ceil, floor, hypot, inf, log2
from typing import TYPE_CHECKING

from blockvm import limits, model
from blockvm.arithmetic import clamp
from blockvm.compilable import compilable
from blockvm.diagnostics import Diagnostic, Report
from blockvm.stage.costumes.artwork import Artwork, DamagedError
from blockvm.translation import titled, tr

if TYPE_CHECKING:
    from PIL.Image import Image

    from blockvm.stage.costumes.texels import Mask, Texture

LONGEST_TEXTURE = 2048
"""Scratch draws no vector costume larger than this many pixels, unless it is that large at 100%."""
LEAST_DETAIL = 1 / 256
BLANK = b'<svg viewBox="0 0 0 0"/>'
QUESTION_MARK = b"""<svg viewBox="0 0 128 128"><path d="M0 0h128v128H0z" fill="#ccc"/>
<path d="M44 44c0-28 42-28 42 0c0 18-22 16-22 40m0 20v1" fill="none" stroke="#000" stroke-width="9"
stroke-linecap="round"/></svg>"""


class Costume:
    __slots__ = (
        *("__dict__", "is_measured", "width", "height", "center_x", "center_y", "is_vector", "finest_detail"),
        *("gap", "radius", "least_scale", "most_scale", "sensed_detail", "textures", "masks"),
    )

    is_measured: bool
    """Until `measure` has opened the file, the next eight mean nothing."""
    width: float
    height: float
    center_x: float
    center_y: float
    is_vector: bool
    finest_detail: float
    """The most pixels for each step with which Scratch would draw it."""
    gap: float
    radius: float
    """From its centre to the nearest and the furthest point of its rectangle. Both are infinite until measured."""
    least_scale: float
    most_scale: float
    """What `set size` allows. Both are negative until a sprite has found them."""
    sensed_detail: float
    """As in Scratch, sensing reads the most detailed picture of a costume that it has needed so far."""
    textures: list[Texture]
    masks: list[Mask]
    """The pictures of it that are in memory."""

    def __init__(self, source: model.Costume, report: Report) -> None:
        self.name = source.name
        self.is_measured = self.is_vector = False
        self.width = self.height = self.center_x = self.center_y = self.finest_detail = self.sensed_detail = 0.0
        self.gap = self.radius = inf
        self.least_scale = self.most_scale = -1.0
        self.textures, self.masks = [], []
        self._source = source
        self._report = report

    @classmethod
    def blank(cls) -> Costume:
        return cls(model.Costume("", BLANK, "svg"), lambda _: None)

    @cached_property
    def artwork(self) -> Artwork:
        try:
            return _open(self._source)
        except DamagedError as error:
            return self._stand_in(error)

    def measure(self) -> None:
        if self.is_measured:
            return
        artwork = self.artwork
        self.width, self.height, self.is_vector = float(artwork.width), float(artwork.height), artwork.is_vector
        self.center_x, self.center_y = map(float, artwork.center)
        self.finest_detail = 2.0 ** floor(log2(LONGEST_TEXTURE / ceil(max(self.width, self.height, 1.0))))
        half_width, half_height = self.width / 2, self.height / 2
        across, up = abs(half_width - self.center_x), abs(half_height - self.center_y)
        self.gap = hypot(max(across - half_width, 0), max(up - half_height, 0))
        self.radius = hypot(across + half_width, up + half_height)
        self.is_measured = True

    @compilable
    def detail_for(self, scale: float, zoom: float) -> float:
        """The pixels for each step with which to draw it: the next power of two, within limits."""
        if not self.is_vector:
            return 1.0
        finest = self.finest_detail
        # A large window needs more, to show a large costume sharply at 100%.
        finest = 1.0 if finest < 1 else 2 * finest if zoom > finest else finest
        detail, wanted = 1.0, clamp(scale * zoom, LEAST_DETAIL, finest)
        while detail < wanted:
            detail *= 2
        while detail >= 2 * wanted or (self.width * detail + 1) * (self.height * detail + 1) > limits.DRAWN_PIXELS:
            detail /= 2
        return detail

    def picture(self, detail: float) -> Image:
        try:
            return self.artwork.picture(detail)
        except DamagedError as error:
            self._give_up(error)
            return self.artwork.picture(1.0)

    def silhouette(self, detail: float) -> Image | None:
        try:
            return self.artwork.silhouette(detail)
        except DamagedError as error:
            self._give_up(error)
            return None

    def _give_up(self, error: DamagedError) -> None:
        """Scripts may have used the measures already, so those stay."""
        self.artwork = self._stand_in(error)

    def _stand_in(self, error: DamagedError) -> Artwork:
        title = titled(
            "damaged-costume", 'the costume "{name}" cannot be shown: {reason}', name=self.name, reason=error
        )
        self._report(Diagnostic(title, hint=tr("A grey question mark takes its place."), severity="warning"))
        return _open(model.Costume(self.name, QUESTION_MARK, "svg"))


def _open(source: model.Costume) -> Artwork:
    if not source.data:
        raise DamagedError(tr("its file is missing or empty"))
    # Real projects hold pictures under the wrong extension, so the content decides.
    if source.data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        from blockvm.stage.costumes.vector import Vector

        return Vector(source)
    from blockvm.stage.costumes.bitmap import Bitmap

    return Bitmap(source)
