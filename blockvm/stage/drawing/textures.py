"""Pictures of whole costumes, in the form that sampling reads."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume

Pixels = NDArray[np.uint32]
"""0xAARRGGBB, with the colours multiplied by the alpha."""

BUDGET = 128 << 20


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

    def __init__(self, costume: Costume, detail: float) -> None:
        picture = costume.picture(detail)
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


class Textures:
    """Each costume lists its own pictures, where machine code finds them. This makes them, and bounds their memory."""

    __slots__ = ("_by_age", "_dropped", "budget", "held", "made")

    made: float
    """How many pictures it has made."""

    def __init__(self) -> None:
        self.budget = BUDGET
        self.held = 0
        self.made = 0.0
        self._by_age: deque[tuple[Grid, list[Texture] | list[Mask]]] = deque()
        # Machine code may still be reading one picture while it asks for another.
        self._dropped: deque[list[Grid]] = deque(maxlen=3)

    @compilable
    def texture(self, costume: Costume, detail: float) -> Texture:
        for texture in costume.textures:
            if texture.detail == detail:
                texture.was_used = True
                return texture
        return self._make_texture(costume, detail)

    @compilable
    def mask(self, costume: Costume, detail: float, is_spread: bool) -> Mask:
        for mask in costume.masks:
            if mask.detail == detail and mask.is_spread == is_spread:
                mask.was_used = True
                return mask
        return self._make_mask(costume, detail, is_spread)

    def _make_texture(self, costume: Costume, detail: float) -> Texture:
        costume.textures.append(texture := Texture(costume, detail))
        self._keep(texture, costume.textures)
        return texture

    def _make_mask(self, costume: Costume, detail: float, is_spread: bool) -> Mask:
        if is_spread:
            plain = self.mask(costume, detail, False)
            alpha = plain.texels.reshape(int(plain.height) + 2, -1)[1:-1, 1:-1]
        elif silhouette := costume.silhouette(detail):
            alpha = np.asarray(silhouette)
        else:
            alpha = self.texture(costume, detail).alpha()
        costume.masks.append(mask := Mask(alpha, detail, is_spread))
        self._keep(mask, costume.masks)
        return mask

    def _keep(self, new: Grid, home: list[Texture] | list[Mask]) -> None:
        """Past the budget the oldest go, but one that has been used since its last turn gets a second chance."""
        self.made += 1
        self.held += new.size
        self._dropped.append([])
        while self.held > self.budget and self._by_age:
            old, its_home = self._by_age.popleft()
            if old.was_used:
                old.was_used = False
                self._by_age.append((old, its_home))
            else:
                its_home.remove(old)  # type: ignore[arg-type]
                self.held -= old.size
                self._dropped[-1].append(old)
        self._by_age.append((new, home))
