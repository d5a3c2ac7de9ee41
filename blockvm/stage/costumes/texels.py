"""Pictures of whole costumes, in the form that drawing and sensing read."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels = NDArray[np.uint32]
"""0xAARRGGBB, with the colours multiplied by the alpha."""


class Grid:
    """Its texels lie row after row in one array, with a border of one all round."""

    __slots__ = ("detail", "height", "size", "was_used", "width")

    detail: float
    width: float
    height: float
    was_used: bool

    def __init__(self, bordered: np.ndarray, detail: float) -> None:
        self.height, self.width = (side - 2.0 for side in bordered.shape)
        self.detail, self.size, self.was_used = detail, bordered.nbytes, True


class Texture(Grid):
    """Its border repeats its edge, so that smoothing leaves no seam between neighbouring sprites."""

    __slots__ = ("texels",)

    texels: Pixels

    def __init__(self, picture: "Image", detail: float) -> None:
        rows = np.frombuffer(picture.tobytes("raw", "BGRa"), np.uint32).reshape(picture.height, picture.width)
        bordered = np.pad(rows, 1, "edge")
        super().__init__(bordered, detail)
        self.texels = bordered.ravel()

    def alpha(self) -> np.ndarray:
        return self.texels.reshape(int(self.height) + 2, -1)[1:-1, 1:-1] >> 24


class Mask(Grid):
    """Where a costume can be touched."""

    __slots__ = ("is_spread", "texels")

    texels: NDArray[np.bool_]
    is_spread: bool
    """Each texel stands for a square of four, so the picture starts one further up and left."""

    def __init__(self, alpha: np.ndarray, detail: float, is_spread: bool) -> None:
        solid = np.pad(alpha != 0, 1)
        if is_spread:
            solid = solid[:-1] | solid[1:]
            solid = np.pad(solid[:, :-1] | solid[:, 1:], 1)
        super().__init__(solid, detail)
        self.texels, self.is_spread = solid.ravel(), is_spread
