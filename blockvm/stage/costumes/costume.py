"""A costume or backdrop, which reads its file only when something needs it."""

from __future__ import annotations

from functools import cached_property
from math import hypot, inf
from typing import TYPE_CHECKING

from blockvm import model
from blockvm.diagnostics import Diagnostic, Report
from blockvm.stage.costumes.artwork import Artwork, DamagedError

if TYPE_CHECKING:
    from PIL.Image import Image

BLANK = b'<svg viewBox="0 0 0 0"/>'
QUESTION_MARK = b"""<svg viewBox="0 0 128 128"><path d="M0 0h128v128H0z" fill="#ccc"/>
<path d="M44 44c0-28 42-28 42 0c0 18-22 16-22 40m0 20v1" fill="none" stroke="#000" stroke-width="9"
stroke-linecap="round"/></svg>"""


class Costume:
    __slots__ = (
        "__dict__",
        "gap",
        "half_height",
        "half_width",
        "least_scale",
        "middle_x",
        "middle_y",
        "most_scale",
        "radius",
    )

    # Machine code can read only what is in a slot. These are filled by `measure`.
    half_width: float
    half_height: float
    middle_x: float
    middle_y: float
    """From its centre to the middle of its rectangle, with y up."""
    gap: float
    radius: float
    """From its centre to the nearest and the furthest point of its rectangle. Both are infinite until measured."""
    least_scale: float
    most_scale: float
    """What `set size` allows. Both are negative until a sprite has found them."""

    def __init__(self, source: model.Costume, report: Report) -> None:
        self.name = source.name
        self.gap = self.radius = inf
        self.least_scale = self.most_scale = -1.0
        self.sensed_detail = 0.0
        """As in Scratch, sensing reads the most detailed picture of a costume that it has needed so far."""
        self._source = source
        self._report = report

    @classmethod
    def blank(cls) -> Costume:
        return cls(model.Costume("", BLANK, "svg"), lambda _: None)

    @cached_property
    def width(self) -> float:
        return self.artwork.width

    @cached_property
    def height(self) -> float:
        return self.artwork.height

    @cached_property
    def center_x(self) -> float:
        return self.artwork.center[0]

    @cached_property
    def center_y(self) -> float:
        return self.artwork.center[1]

    @cached_property
    def artwork(self) -> Artwork:
        try:
            return _open(self._source)
        except DamagedError as error:
            return self._stand_in(error)

    def measure(self) -> None:
        self.half_width, self.half_height = self.width / 2, self.height / 2
        self.middle_x, self.middle_y = self.half_width - self.center_x, self.center_y - self.half_height
        across, up = abs(self.middle_x), abs(self.middle_y)
        self.gap = hypot(max(across - self.half_width, 0), max(up - self.half_height, 0))
        self.radius = hypot(across + self.half_width, up + self.half_height)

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
        # Scripts may have used the measures already, so those stay.
        self.width, self.height, self.center_x, self.center_y  # noqa: B018
        self.artwork = self._stand_in(error)

    def _stand_in(self, error: DamagedError) -> Artwork:
        title = f'the costume "{self.name}" cannot be shown: {error}'
        self._report(Diagnostic(title, hint="A grey question mark takes its place.", severity="warning"))
        return _open(model.Costume(self.name, QUESTION_MARK, "svg"))


def _open(source: model.Costume) -> Artwork:
    if not source.data:
        raise DamagedError("its file is missing or empty")
    # Real projects hold pictures under the wrong extension, so the content decides.
    if source.data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        from blockvm.stage.costumes.vector import Vector

        return Vector(source)
    from blockvm.stage.costumes.bitmap import Bitmap

    return Bitmap(source)
