"""Puts the picture together: backdrop, pen, sprites and bubbles."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np
import pygame

from blockvm.stage.cache import Cache
from blockvm.stage.drawable import Drawable, Look
from blockvm.stage.drawing.bands import Bands
from blockvm.stage.drawing.painting import Canvas
from blockvm.stage.drawing.sampling import View
from blockvm.stage.drawing.tiles import Tiles
from blockvm.stage.kernels import Kernels
from blockvm.stage.pen import Pen
from blockvm.stage.pen.queue import Queue
from blockvm.stage.text.speech import BubbleState, Speech

if TYPE_CHECKING:
    from blockvm.stage.text.bubbles import Bubbles

MIN_CACHED_SCREENS = 16
"""However large the window is, each cache has room for this many pictures that fill it."""
MIN_TILED_PIXELS = 100_000
"""A sprite this large that has not changed since the last frame is quicker to paste from tiles than to redraw."""
RGB_MASKS = 0xFF0000, 0xFF00, 0xFF


class Compositor:
    def __init__(
        self, tiles: Tiles, bands: Bands, bubbles: Callable[[], "Bubbles"], pen: Pen, cache: Cache, kernels: Kernels
    ) -> None:
        self._tiles, self._bands, self._bubbles, self._pen = tiles, bands, bubbles, pen
        self._cache, self._kernels = cache, kernels
        self._backdrop_look: object = None
        self._solid_color: pygame.Color | None = None
        self._large_looks: set[object] = set()
        self._previous_looks: set[object] = set()

    def draw(self, surface: pygame.Surface, layers: list[Drawable], speech: Speech, stage_width: int) -> None:
        width, height = surface.get_size()
        if not (width and height):
            return
        for store in self._cache, self._tiles.textures:
            store.budget = max(store.budget, MIN_CACHED_SCREENS * 4 * width * height)
        view = View(width / stage_width, False, self._pen.queue.high_quality)
        self._previous_looks, self._large_looks = self._large_looks, set()
        self._draw_backdrop(surface, layers[:1], view)
        if ink := self._pen.ink():
            ink.cover(surface, self._solid_color)
        self._draw_sprites(surface, speech.draw_order(), view)

    def _draw_backdrop(self, surface: pygame.Surface, backdrop: list[Drawable], view: View) -> None:
        look = surface.size, [(each.costume, each.effects.copy()) for each in backdrop]
        if look != self._backdrop_look:
            self._backdrop_look, self._backdrop = look, pygame.Surface(surface.size, 0, surface)
            self._backdrop.fill("white")
            self._draw_sprites(self._backdrop, backdrop, view)
            is_solid = np.ptp(pygame.surfarray.pixels2d(self._backdrop) & np.uint32(sum(surface.get_masks()[:3]))) == 0
            self._solid_color = self._backdrop.get_at((0, 0)) if is_solid else None
        surface.blit(self._backdrop)

    def _draw_sprites(self, surface: pygame.Surface, drawables: Iterable[Drawable | BubbleState], view: View) -> None:
        def flush() -> None:
            if not queue.is_empty():
                self._bands.draw(_canvas_of(surface), queue, view)
                queue.clear()

        queue, add = Queue(flush, self._pen.queue.high_quality), self._kernels.get(Queue.add_stamp)
        if surface.get_masks()[:3] != RGB_MASKS:
            add = None
        left, top = -(surface.width // 2), -(surface.height // 2)
        for drawable in drawables:
            if isinstance(drawable, BubbleState):
                flush()
                self._bubbles().draw(surface, drawable, view.zoom)
            elif drawable.visible:
                if add and not self._is_worth_tiling(drawable, view.zoom):
                    add(queue, drawable)
                else:
                    flush()
                    look = drawable.look()
                    if queue.high_quality:
                        look = Look(*drawable.exact_position(), *look[2:])
                    self._tiles.paste(surface, left, top, drawable.costume, look, view)
        flush()

    def _is_worth_tiling(self, drawable: Drawable, zoom: float) -> bool:
        costume, scale = drawable.costume, drawable.size / 100 * zoom
        if not costume.width * costume.height * scale * scale > MIN_TILED_PIXELS:
            return False
        look = costume, drawable.direction, drawable.rotation_style, scale, *drawable.effects
        self._large_looks.add(look)
        return look in self._previous_looks


def _canvas_of(surface: pygame.Surface) -> Canvas:
    """The surface stays locked for as long as this is kept."""
    whole, (x, y), (width, height) = surface.get_abs_parent(), surface.get_abs_offset(), surface.size
    left, top, stride = -(width // 2), -(height // 2), whole.get_pitch() // 4
    pixels = np.frombuffer(whole.get_buffer(), np.uint32)  # type: ignore[call-overload]
    return Canvas(pixels, (y - top) * stride + x - left, stride, (left, top, left + width, top + height))
