"""The pen. Strokes and stamps wait in order, and are drawn only if the picture is shown or sensed before a clear."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from blockvm.compilable import compilable
from blockvm.stage.pen.queue import Queue

if TYPE_CHECKING:
    from blockvm.stage.pen.layer import Layer


class Pen:
    __slots__ = ("_has_ink", "_layer", "_new_layer", "_was_used", "queue")

    queue: Queue
    _layer: Layer | None
    _has_ink: bool
    _was_used: bool

    def __init__(self, new_layer: Callable[[], Layer]) -> None:
        self.queue = Queue(self._flush)
        self._new_layer = new_layer
        self._layer = None
        self._has_ink = self._was_used = False

    @property
    @compilable
    def is_in_use(self) -> bool:
        """Whether the project has drawn, stamped or cleared yet."""
        return self._was_used or not self.queue.is_empty()

    @compilable
    def clear(self) -> None:
        self.queue.clear()
        self._has_ink, self._was_used = False, True

    @compilable
    def ink(self) -> Layer | None:
        """All that has been drawn since the last clear."""
        if not self.queue.is_empty():
            self._flush()
        return self._layer if self._has_ink else None

    def take_ink_from(self, other: Pen) -> None:
        if ink := other.ink():
            self._layer = self._new_layer()
            self._layer.pixels[:] = ink.pixels
            self._has_ink = self._was_used = True

    def _flush(self) -> None:
        self._layer = self._layer or self._new_layer()
        if not self._has_ink:
            self._layer.pixels.fill(0)
        self._layer.draw(self.queue)
        self.clear()
        self._has_ink = True
