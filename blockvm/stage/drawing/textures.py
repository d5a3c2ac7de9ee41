"""Makes the pictures of costumes as they are needed, within a budget of memory."""

from collections import deque

import numpy as np

from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.costumes.texels import Grid, Mask, Texture

BUDGET = 128 << 20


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
        costume.textures.append(texture := Texture(costume.picture(detail), detail))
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
