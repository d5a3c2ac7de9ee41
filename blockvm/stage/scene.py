"""The stage as the runtime and the window see it. Pixel libraries are imported when pixels are first needed."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from blockvm.stage.cache import Cache
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Drawable
from blockvm.stage.pen import Pen
from blockvm.stage.pose import Poses
from blockvm.stage.text.speech import Speech, Talker

if TYPE_CHECKING:
    import pygame

    from blockvm.stage.compositor import Compositor
    from blockvm.stage.outlines import Outlines
    from blockvm.stage.senses import Senses
    from blockvm.stage.text.bubbles import Bubbles
    from blockvm.stage.tiles import Tiles

CACHE_BYTES = 128 << 20


class Scene:
    """Coordinates are Scratch's: from the middle of the stage, with y up."""

    def __init__(self, native_pen: bool) -> None:
        self.layers: list[Drawable] = []
        """The backdrop, and then the sprites from back to front."""
        self.cache = Cache(CACHE_BYTES)
        self._poses = Poses()
        self.speech = Speech(self.layers, self._poses)
        self.pen = Pen(self._poses, lambda: self._tiles, native_pen)

    def prepare(self) -> None:
        """Loads now what sensing would load at its first use, so that no frame has to wait for it."""
        from blockvm.stage.costumes import (
            vector,  # noqa: F401
        )

        self._senses  # noqa: B018

    def bounds(self, drawable: Drawable) -> tuple[float, float, float, float]:
        """The left, right, bottom and top of what shows. A hidden sprite has those of its costume's rectangle."""
        return self._senses.bounds(drawable)

    def touching_drawables(self, drawable: Drawable, others: Iterable[Drawable]) -> bool:
        """Hidden sprites touch nothing, and no sprite touches itself."""
        return self._senses.touching_drawables(drawable, others)

    def touching_point(self, drawable: Drawable, x: float, y: float) -> bool:
        """As in Scratch, this holds for a hidden sprite too."""
        return self._senses.touching_point(drawable, math.floor(x), -math.ceil(y))

    def touching_color(self, drawable: Drawable, rgb: int, own_rgb: int | None = None) -> bool:
        """Whether a sprite, hidden or not, or else its parts of the colour `own_rgb`, meets a colour."""
        return self._senses.touching_color(drawable, rgb, own_rgb)

    def pick(self, x: float, y: float) -> Drawable | None:
        """The sprite that a click lands on. It passes through one that is wholly a ghost, and stops at a bubble."""
        for each in reversed(self.speech.stacking()):
            if isinstance(each, Talker):
                if self._bubbles.covers(each, x, y):
                    return None
            elif each.visible and each.effects.get("ghost", 0.0) < 100 and self.touching_point(each, x, y):
                return each
        return None

    def draw(self, surface: pygame.Surface) -> None:
        """Fills a 32-bit surface of the stage's proportions."""
        self._compositor.draw(surface, self.layers, self.speech)

    def picture(self) -> pygame.Surface:
        import pygame

        surface = pygame.Surface((STAGE_WIDTH, STAGE_HEIGHT), depth=32)
        self.draw(surface)
        return surface

    @cached_property
    def _tiles(self) -> Tiles:
        from blockvm.stage.tiles import Tiles

        return Tiles(self.cache)

    @cached_property
    def _outlines(self) -> Outlines:
        from blockvm.stage.outlines import Outlines

        return Outlines(self._tiles.textures, self.cache)

    @cached_property
    def _senses(self) -> Senses:
        from blockvm.stage.senses import Senses

        return Senses(self.layers, self._poses, self._tiles, self._outlines, self.pen)

    @cached_property
    def _compositor(self) -> Compositor:
        from blockvm.stage.compositor import Compositor

        return Compositor(self._poses, self._tiles, lambda: self._bubbles, self.pen, self.cache)

    @cached_property
    def _bubbles(self) -> Bubbles:
        from blockvm.stage.text.bubbles import Bubbles

        return Bubbles(self._outlines, self.cache)
