"""The pen. Strokes and stamps wait in order, and are drawn only if the picture is shown or sensed before a clear."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from blockvm.stage.drawable import Drawable
from blockvm.stage.pose import Pose, Poses, Tint, position, shading_of
from blockvm.stage.strokes import StrokeQueue

if TYPE_CHECKING:
    import pygame

    from blockvm.stage.pen.layer import Layer
    from blockvm.stage.tiles import Tiles

Stamp = tuple[float, Pose, tuple[int, int], Tint | None, int]
"""How many of the queue's numbers come before it, and the sprite's pose, position, tint and alpha."""
MOST_STAMPS_QUEUED = 50_000


class Pen:
    def __init__(self, poses: Poses, tiles: Callable[[], Tiles], native: bool) -> None:
        self.strokes = StrokeQueue(self._flush)
        self._poses, self._tiles, self._native = poses, tiles, native
        self._stamps: list[Stamp] = []
        self._layer: Layer | None = None
        self._layer_has_ink = False
        self._was_used = False

    @property
    def is_in_use(self) -> bool:
        """Whether the project has drawn, stamped or cleared yet."""
        return self._was_used or self.strokes.used > 0

    def clear(self) -> None:
        self.strokes.used = 0.0
        self._stamps.clear()
        self._layer_has_ink = False
        self._was_used = True

    def stamp(self, drawable: Drawable) -> None:
        tint, alpha = shading_of(drawable.effects)
        pose = drawable.pose or self._poses.of(drawable)
        self._stamps.append((self.strokes.used, pose, position(drawable), tint, alpha))
        self._was_used = True
        if len(self._stamps) >= MOST_STAMPS_QUEUED:
            self._flush()

    def take_ink_from(self, other: Pen) -> None:
        """The other must not be used again."""
        self._layer = other._inked_layer()
        self._layer_has_ink = self._was_used = self._layer is not None

    def paste(self, surface: pygame.Surface, place: tuple[int, int]) -> None:
        """Draws the ink at its own size."""
        if layer := self._inked_layer():
            layer.paste(surface, place)

    def cover(self, surface: pygame.Surface, plain_color: pygame.Color | None) -> None:
        """Draws the ink over the whole of a surface, whose colour is given if it has only one."""
        if layer := self._inked_layer():
            layer.cover(surface, plain_color)

    def _inked_layer(self) -> Layer | None:
        if self.strokes.used or self._stamps:
            self._flush()
        return self._layer if self._layer_has_ink else None

    def _flush(self) -> None:
        if self._layer is None:
            from blockvm.stage.pen.layer import Layer

            self._layer = Layer(self._tiles(), self._native)
        if not self._layer_has_ink:
            self._layer.wipe()
        self._layer.draw(self.strokes, self._stamps)
        self.clear()
        self._layer_has_ink = True
