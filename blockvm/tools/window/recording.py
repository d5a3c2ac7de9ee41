"""`run --record`: the stage as an animated GIF. Each picture is compressed as it comes, and holds only what changed."""

from functools import lru_cache

import pygame
from PIL import GifImagePlugin, Image, ImageChops, ImageOps

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Report, megabytes
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.stage.text.fonts import Fonts
from blockvm.tools.window.monitors import Monitors
from blockvm.tools.window.painter import Painter
from blockvm.translation import titled

MIN_DELAY = 3
"""In hundredths of a second. It keeps every frame at 30 fps, and browsers lengthen much shorter delays."""
MAX_DELAY = 0xFFFF
_TRAILER = b";"


class Recording:
    def __init__(self, monitors: bool, report: Report) -> None:
        self._with_monitors, self._report = monitors, report
        self._monitors_of = lru_cache(1)(lambda runtime: Monitors(runtime, Painter(Fonts(), 1.0, runtime.scene.size)))
        self._data = bytearray()
        self._picture: Image.Image | None = None
        self._changed: tuple[int, int, int, int] | None = None
        """The part of the picture that differs from the one before."""
        self._last_time = self._milliseconds = self._frame_length = 0.0
        self._shown_at = 0
        self._is_full = False

    def capture(self, runtime: Runtime) -> None:
        """Call it after each frame."""
        self._frame_length, now = 1000 / runtime.clock.frame_rate, runtime.clock.read()
        if self._picture is None:
            self._picture = self._picture_of(runtime)
        elif not self._is_full:
            # A project that is loaded again starts a clock of its own.
            self._milliseconds += now - self._last_time if now >= self._last_time else self._frame_length
            if round(self._milliseconds / 10) - self._shown_at >= MIN_DELAY:
                self._advance(self._picture, self._picture_of(runtime))
        self._last_time = now

    def finish(self, runtime: Runtime) -> bytes:
        """The file, which ends on the stage as it is now."""
        self._picture = self._picture or self._picture_of(runtime)
        if not self._is_full:
            self._advance(self._picture, self._picture_of(runtime))
        self._milliseconds += self._frame_length
        self._write(self._picture)
        return bytes(self._data) + _TRAILER

    def _advance(self, old: Image.Image, new: Image.Image) -> None:
        if changed := ImageChops.difference(old, new).getbbox():
            self._write(old)
            self._picture, self._changed = new, changed
        if len(self._data) > limits.RECORDING_BYTES:
            self._is_full = True
            title = titled(
                "recording-too-large",
                "the recording stops here, at its limit of {limit}",
                limit=megabytes(limits.RECORDING_BYTES),
            )
            self._report(Diagnostic(title, severity="warning"))

    def _write(self, picture: Image.Image) -> None:
        """Called when the next picture arrives, since only then is this one's delay known."""
        if self._changed is None:
            header, _ = GifImagePlugin.getheader(Image.new("P", picture.size), info={"loop": 0})
            self._data, self._changed = bytearray().join(header), (0, 0, *picture.size)
        delay = max(round(self._milliseconds / 10) - self._shown_at, MIN_DELAY)
        self._shown_at += delay
        # This method keeps the worst error smallest, so that the edges of the part do not show.
        part = picture.crop(self._changed).quantize(method=Image.Quantize.MAXCOVERAGE)
        duration = 10 * min(delay, MAX_DELAY)
        pieces = GifImagePlugin.getdata(
            part, self._changed[:2], duration=duration, disposal=1, include_color_table=True
        )
        # In one step, so that Ctrl+C cannot leave half a picture.
        self._data += b"".join(pieces)

    def _picture_of(self, runtime: Runtime) -> Image.Image:
        surface = runtime.scene.picture()
        if self._with_monitors:
            monitors = self._monitors_of(runtime)
            monitors.update()
            monitors.draw(surface)
        image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        # A dropped or reloaded project may have a stage of another size.
        return ImageOps.pad(image, self._picture.size) if self._picture and self._picture.size != image.size else image
