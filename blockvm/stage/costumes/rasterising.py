"""Turns sanitised SVG into pixels."""

import io
import sys
from collections.abc import Sequence
from typing import Any

import resvg_py
from PIL import Image, PngImagePlugin

from blockvm import limits
from blockvm.stage.costumes.skin import DamagedError
from blockvm.stage.text.typefaces import ARIMO, SERIF
from blockvm.translation import tr

DRAWING_PROGRAM = "import json, sys, resvg_py; sys.stdout.buffer.write(resvg_py.svg_to_bytes(**json.load(sys.stdin)))"
LONG_JOB = 1_000_000_000
"""Pixels times elements: past this, drawing could take many seconds if the shapes are large."""


def rasterise(markup: str, size: tuple[int, int], density: float, font_files: Sequence[str] = ()) -> Image.Image:
    """Draws SVG elements in RGBA, with `density` pixels for each of their units."""
    if 0 in size:
        return Image.new("RGBA", (1, 1))
    frame = f'width="{size[0]}" height="{size[1]}" viewBox="0 0 {size[0] / density} {size[1] / density}"'
    options: dict[str, Any] = {
        "svg_string": f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{markup}</svg>',
        "dpi": 96,
        "style_sheet": "text, tspan {font-optical-sizing: none}" if font_files else None,
        "skip_system_fonts": True,
        "font_files": list(font_files),
        "font_family": SERIF.family,
        "serif_family": SERIF.family,
        "sans_serif_family": ARIMO.family,
    }
    may_be_slow = "<pattern" in markup or ' filter="' in markup or size[0] * size[1] * markup.count("<") > LONG_JOB
    png = _draw_in_subprocess(options) if may_be_slow else _draw(options)
    picture = PngImagePlugin.PngImageFile(io.BytesIO(png))
    picture.load()
    return picture


def _draw(options: dict[str, Any]) -> bytes:
    try:
        return resvg_py.svg_to_bytes(**options)
    except BaseException as error:
        # A panic in the rasteriser is not an Exception, and its class cannot be imported.
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise DamagedError(tr("its SVG cannot be drawn ({english})", english=error)) from error


def _draw_in_subprocess(options: dict[str, Any]) -> bytes:
    """Draws in a subprocess, which can be timed out. The rasteriser also aborts if a pattern's tile is too large."""
    import json
    import subprocess

    command, job = [sys.executable, "-P", "-c", DRAWING_PROGRAM], json.dumps(options).encode()
    try:
        return subprocess.run(command, input=job, capture_output=True, check=True, timeout=limits.SVG_SECONDS).stdout
    except subprocess.SubprocessError as error:
        raise DamagedError(tr("its SVG is too large to draw")) from error
