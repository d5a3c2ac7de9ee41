"""Pictures of whole costumes, in the form that drawing and sensing read."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = NDArray[np.uint32]
"""0xAARRGGBB, with premultiplied alpha."""


class Grid:
    """A row-major array of texels, with a border one texel wide."""

    __slots__ = ("density", "height", "nbytes", "was_used", "width")

    density: float
    width: float
    height: float
    was_used: bool

    def __init__(self, bordered: np.ndarray, density: float) -> None:
        self.height, self.width = (side - 2.0 for side in bordered.shape)
        self.density, self.nbytes, self.was_used = density, bordered.nbytes, True


class Texture(Grid):
    """Its border repeats its edge, so that smoothing leaves no seam between neighbouring sprites."""

    __slots__ = ("texels",)

    texels: Pixels

    def __init__(self, picture: "Image", density: float) -> None:
        rows = np.frombuffer(picture.tobytes("raw", "BGRa"), np.uint32).reshape(picture.height, picture.width)
        bordered = np.pad(rows, 1, "edge")
        super().__init__(bordered, density)
        self.texels = bordered.ravel()

    def alpha(self) -> np.ndarray:
        return self.texels.reshape(int(self.height) + 2, -1)[1:-1, 1:-1] >> 24


class Mask(Grid):
    """Where a costume can be touched."""

    __slots__ = ("is_dilated", "texels")

    texels: NDArray[np.bool_]
    is_dilated: bool
    """Each texel is the union of a 2x2 square, as smoothing makes it. The mask then starts one texel earlier."""

    def __init__(self, alpha: np.ndarray, density: float, is_dilated: bool) -> None:
        solid = np.pad(alpha != 0, 1)
        if is_dilated:
            solid = solid[:-1] | solid[1:]
            solid = np.pad(solid[:, :-1] | solid[:, 1:], 1)
        super().__init__(solid, density)
        self.texels, self.is_dilated = solid.ravel(), is_dilated
