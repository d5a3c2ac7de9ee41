"""Draws a queue of sprites and strokes in machine code. Each core takes some horizontal bands."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from blockvm.compilable import compilable
from blockvm.stage.costumes.texels import Texture
from blockvm.stage.drawing.painting import Canvas, paint, visible_part
from blockvm.stage.drawing.sampling import View, texture_for
from blockvm.stage.drawing.textures import Textures
from blockvm.stage.kernels import Kernels
from blockvm.stage.pen import scanline
from blockvm.stage.pen.queue import STROKE_SIZE, Queue

MAX_THREADS = 8
BANDS_PER_THREAD = 3
MIN_PIXELS_PER_THREAD = 40_000
"""Less work than this takes no longer than waking a thread."""
PIXELS_PER_STROKE = 100
MAX_BATCH_TEXELS = 30_000_000
"""Limits a batch of stamps, whose textures all stay in memory until it has been drawn."""


class Bands:
    def __init__(self, textures: Textures, kernels: Kernels) -> None:
        self._textures, self._kernels = textures, kernels
        self._threads = min(os.cpu_count() or 1, MAX_THREADS)

    @property
    def is_ready(self) -> bool:
        return self._kernels.get(draw_bands) is not None

    def draw(self, canvas: Canvas, queue: Queue, view: View) -> None:
        fetch, draw = self._kernels.fastest(fetch_textures), self._kernels.fastest(draw_bands)
        first = 0
        while True:
            textures: list[Texture | None] = []
            pixels = fetch(self._textures, canvas, queue, view, first, textures)
            pixels += queue.used / STROKE_SIZE * PIXELS_PER_STROKE * view.zoom
            threads = max(1, min(self._threads, int(pixels) // MIN_PIXELS_PER_THREAD))
            job = canvas, queue, view, first, textures, threads
            others = [self._pool.submit(draw, *job, thread) for thread in range(1, threads)]
            try:
                draw(*job, 0)
            finally:
                for other in others:
                    other.result()
            if (first := first + len(textures)) == len(queue.costumes):
                return

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(self._threads - 1)


@compilable
def fetch_textures(
    store: Textures, canvas: Canvas, queue: Queue, view: View, first: int, textures: list[Texture | None]
) -> float:
    """Appends each stamp's texture, or None if it is invisible, for one batch. Returns the pixels to be drawn."""
    pixels = texels = 0.0
    for index in range(first, len(queue.costumes)):
        costume, look = queue.costumes[index], queue.stamp_at(index)[1]
        left, top, right, bottom = visible_part(canvas.box, costume, look, view)
        if left >= right or top >= bottom or look.ghost >= 100:
            textures.append(None)
            continue
        created_count = store.created_count
        textures.append(texture := texture_for(store, costume, look, view))
        pixels += (right - left) * (bottom - top)
        if (
            store.created_count > created_count
            and (texels := texels + texture.width * texture.height) > MAX_BATCH_TEXELS
        ):
            break
    return pixels


@compilable
def draw_bands(
    canvas: Canvas, queue: Queue, view: View, first: int, textures: list[Texture | None], threads: int, thread: int
) -> None:
    """It only reads Python's objects, so it runs without the interpreter lock."""
    left, top, right, bottom = canvas.box
    count = 1 if threads == 1 else threads * BANDS_PER_THREAD
    band = thread
    while band < count:
        rows = top + (bottom - top) * band // count, top + (bottom - top) * (band + 1) // count
        part = Canvas(canvas.pixels, canvas.middle, canvas.stride, (left, rows[0], right, rows[1]))
        done = queue.stamp_at(first - 1)[0] if first else 0
        for index, texture in enumerate(textures, first):
            before, look = queue.stamp_at(index)
            if before > done:
                scanline.draw(part, view.zoom, queue.strokes, done, before)
                done = before
            is_near = (look.y + look.top - 2) * view.zoom < rows[1] and (look.y + look.bottom + 2) * view.zoom > rows[0]
            if is_near and texture is not None:
                paint(part, queue.costumes[index], look, view, texture)
        if first + len(textures) == len(queue.costumes):
            scanline.draw(part, view.zoom, queue.strokes, done, int(queue.used))
        band += threads
