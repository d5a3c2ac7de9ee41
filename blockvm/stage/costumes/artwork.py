"""What a costume's file is once it has been opened, whether it is a bitmap or an SVG."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from PIL.Image import Image

PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


class DamagedError(Exception):
    """A costume's file cannot be shown. The message says why."""


class Artwork(Protocol):
    """A file that has been opened. Its measures are in stage steps, with y down."""

    width: float
    height: float
    center: tuple[float, float]
    is_vector: bool

    def picture(self, detail: float) -> Image:
        """The whole of it in RGBA. A vector is drawn with `detail` pixels for each step."""

    def silhouette(self, detail: float) -> Image | None:
        """A grey picture that is not zero where it can be touched, or None if that is just where its picture shows."""
