"""The interface that `Bitmap` and `Vector` share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from PIL.Image import Image

PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def looks_like_xml(data: bytes) -> bool:
    return data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


class DamagedError(Exception):
    """A costume's file cannot be shown. The message says why."""


class Skin(Protocol):
    """A costume's opened file. Its sizes are in stage steps, with y down."""

    width: float
    height: float
    center: tuple[float, float]
    is_vector: bool

    def picture(self, density: float) -> Image:
        """The whole costume in RGBA. A vector is drawn at `density` pixels per step."""

    def silhouette(self, density: float) -> Image | None:
        """A greyscale picture that is non-zero where it can be touched. None means that the picture's alpha is used."""
