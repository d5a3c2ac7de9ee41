"""The pen. Strokes and stamps wait in order, and are drawn only if the picture is shown or sensed before a clear."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from blockvm.compilable import compilable
from blockvm.stage.drawable import Size
from blockvm.stage.pen.queue import Queue

if TYPE_CHECKING:
    from blockvm.stage.pen.layer import Layer

MAX_HISTORY_BYTES = 16_000_000
"""A high-quality pen records this much, to replay when the window is resized. Past that, its layer is scaled."""


class Pen:
    __slots__ = ("_has_ink", "_history", "_history_bytes", "_layer", "_new_layer", "_resolution", "_was_used", "queue")

    queue: Queue
    _layer: Layer | None
    _has_ink: bool
    _was_used: bool

    def __init__(self, new_layer: Callable[[Size], Layer], stage: Size, high_quality: bool) -> None:
        self.queue = Queue(self._flush, high_quality)
        self._new_layer, self._resolution = new_layer, stage
        self._history: list[Queue] = []
        self._history_bytes = 0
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
        """The layer with all that was drawn since the last clear, or None if nothing was."""
        if not self.queue.is_empty():
            self._flush()
        return self._layer if self._has_ink else None

    def match_screen(self, resolution: Size) -> None:
        if not self.queue.high_quality or resolution == self._resolution or 0 in resolution:
            return
        old, self._layer, self._resolution = self._layer, self._new_layer(resolution), resolution
        if old and self._has_ink and self._history_bytes > MAX_HISTORY_BYTES:
            self._layer.copy_from(old)
        elif self._has_ink:
            for queue in self._history:
                self._layer.draw(queue)

    def take_ink_from(self, other: Pen) -> None:
        if ink := other.ink():
            if self.queue.high_quality:
                self._resolution = ink.width, ink.height
            self._layer = self._new_layer(self._resolution)
            self._layer.copy_from(ink)
            self._has_ink = self._was_used = True
            self._history_bytes = MAX_HISTORY_BYTES + 1

    def _flush(self) -> None:
        self._layer = self._layer or self._new_layer(self._resolution)
        if not self._has_ink:
            self._layer.pixels.fill(0)
            self._history, self._history_bytes = [], 0
        self._layer.draw(self.queue)
        if self.queue.high_quality:
            self._history_bytes += self.queue.bytes_used()
            if self._history_bytes <= MAX_HISTORY_BYTES:
                self._history.append(self.queue.snapshot())
        self.clear()
        self._has_ink = True
