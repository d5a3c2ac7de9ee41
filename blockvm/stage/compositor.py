"""Puts the picture together: backdrop, pen, sprites and bubbles."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np
import pygame

from blockvm.stage.cache import Cache
from blockvm.stage.drawable import STAGE_WIDTH, Drawable
from blockvm.stage.pen import Pen
from blockvm.stage.pose import Poses, position, shading_of
from blockvm.stage.text.speech import Speech, Talker
from blockvm.stage.tiles import Drawn, Tiles

if TYPE_CHECKING:
    from blockvm.stage.text.bubbles import Bubbles

STAGES_KEPT = 16
"""However large the window is, the cache has room for this many pictures that fill it."""


class Compositor:
    def __init__(self, poses: Poses, tiles: Tiles, bubbles: Callable[[], "Bubbles"], pen: Pen, cache: Cache) -> None:
        self._poses, self._tiles, self._bubbles, self._pen, self._cache = poses, tiles, bubbles, pen, cache
        self._backdrop_look: object = None
        self._plain_color: pygame.Color | None = None

    def draw(self, surface: pygame.Surface, layers: list[Drawable], speech: Speech) -> None:
        width, height = surface.get_size()
        if not (width and height):
            return
        self._cache.budget = max(self._cache.budget, STAGES_KEPT * 4 * width * height)
        view = Drawn(width / STAGE_WIDTH)
        self._draw_backdrop(surface, layers[:1], view)
        self._pen.cover(surface, self._plain_color)
        self._paste(surface, speech.stacking(), view)

    def _draw_backdrop(self, surface: pygame.Surface, backdrop: list[Drawable], view: Drawn) -> None:
        look = surface.size, [(each.costume, each.effects.copy()) for each in backdrop]
        if look != self._backdrop_look:
            self._backdrop_look, self._backdrop = look, pygame.Surface(surface.size, 0, surface)
            self._backdrop.fill("white")
            self._paste(self._backdrop, backdrop, view)
            is_plain = np.ptp(pygame.surfarray.pixels2d(self._backdrop)) == 0
            self._plain_color = self._backdrop.get_at((0, 0)) if is_plain else None
        surface.blit(self._backdrop)

    def _paste(self, surface: pygame.Surface, drawables: Iterable[Drawable | Talker], view: Drawn) -> None:
        zoom, middle_x, middle_y = view.zoom, surface.width // 2, surface.height // 2
        for drawable in drawables:
            if isinstance(drawable, Talker):
                self._bubbles().draw(surface, drawable, zoom)
            elif drawable.visible:
                tint, alpha = shading_of(drawable.effects)
                if alpha:
                    x, y = position(drawable)
                    pose = drawable.pose or self._poses.of(drawable)
                    x, y = middle_x + round(x * zoom), middle_y + round(y * zoom)
                    self._tiles.paste(surface, x, y, pose, view, tint, alpha)
