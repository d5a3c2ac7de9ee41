"""Creates costumes' textures and masks on demand, within a memory budget."""

from collections import deque

import numpy as np

from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.costumes.texels import Grid, Mask, Texture

BUDGET = 128 << 20


class Textures:
    """Each costume holds its own textures and masks, where machine code finds them. This adds and evicts them."""

    __slots__ = ("_by_age", "_dropped", "budget", "bytes_used", "created_count")

    created_count: float
    """How many textures and masks it has created."""

    def __init__(self) -> None:
        self.budget = BUDGET
        self.bytes_used = 0
        self.created_count = 0.0
        self._by_age: deque[tuple[Grid, list[Texture] | list[Mask]]] = deque()
        # Machine code may still be reading one picture while it asks for another.
        self._dropped: deque[list[Grid]] = deque(maxlen=3)

    @compilable
    def texture(self, costume: Costume, density: float) -> Texture:
        for texture in costume.textures:
            if texture.density == density:
                texture.was_used = True
                return texture
        return self._make_texture(costume, density)

    @compilable
    def mask(self, costume: Costume, density: float, is_dilated: bool) -> Mask:
        for mask in costume.masks:
            if mask.density == density and mask.is_dilated == is_dilated:
                mask.was_used = True
                return mask
        return self._make_mask(costume, density, is_dilated)

    def _make_texture(self, costume: Costume, density: float) -> Texture:
        costume.textures.append(texture := Texture(costume.picture(density), density))
        self._add(texture, costume.textures)
        return texture

    def _make_mask(self, costume: Costume, density: float, is_dilated: bool) -> Mask:
        if is_dilated:
            plain = self.mask(costume, density, False)
            alpha = plain.texels.reshape(int(plain.height) + 2, -1)[1:-1, 1:-1]
        elif silhouette := costume.silhouette(density):
            alpha = np.asarray(silhouette)
        else:
            alpha = self.texture(costume, density).alpha()
        costume.masks.append(mask := Mask(alpha, density, is_dilated))
        self._add(mask, costume.masks)
        return mask

    def _add(self, new: Grid, owner: list[Texture] | list[Mask]) -> None:
        """Registers a texture or mask, and evicts by the second-chance algorithm while over budget."""
        self.created_count += 1
        self.bytes_used += new.nbytes
        self._dropped.append([])
        while self.bytes_used > self.budget and self._by_age:
            old, old_owner = self._by_age.popleft()
            if old.was_used:
                old.was_used = False
                self._by_age.append((old, old_owner))
            else:
                old_owner.remove(old)  # type: ignore[arg-type]
                self.bytes_used -= old.nbytes
                self._dropped[-1].append(old)
        self._by_age.append((new, owner))
