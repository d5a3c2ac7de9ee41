"""Turns SVG that has been made safe into pixels."""

import io
from collections.abc import Sequence

import resvg_py
from PIL import Image, ImageChops, PngImagePlugin

from blockvm.stage.costume import DamagedError
from blockvm.stage.typefaces import ARIMO, SERIF

SAMPLES = ((0.375, 0.125), (0.875, 0.375), (0.125, 0.625), (0.625, 0.875))
"""The four places in a pixel at which graphics cards test a path."""
WITHOUT_PATHS = "<style>path, polygon, polyline, line {display: none}</style>"


def rasterise(markup: str, size: tuple[int, int], detail: float, font_files: Sequence[str] = ()) -> Image.Image:
    """Draws SVG elements in RGBA, with `detail` pixels for each of their units."""
    if 0 in size:
        return Image.new("RGBA", (1, 1))
    frame = f'width="{size[0]}" height="{size[1]}" viewBox="0 0 {size[0] / detail} {size[1] / detail}"'
    try:
        png = resvg_py.svg_to_bytes(
            f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{markup}</svg>',
            dpi=96,
            skip_system_fonts=True,
            font_files=list(font_files),
            font_family=SERIF.family,
            serif_family=SERIF.family,
            sans_serif_family=ARIMO.family,
        )
    except BaseException as error:
        # A panic in the rasteriser is not an Exception, and its class cannot be imported.
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise DamagedError(f"its SVG cannot be drawn ({error})") from error
    picture = PngImagePlugin.PngImageFile(io.BytesIO(png))
    picture.load()
    return picture


def paths_reach(markup: str, size: tuple[int, int], detail: float) -> Image.Image:
    """The pixels that a browser's graphics card inks at all. Smooth edges would reach into many more."""
    reach = Image.new("L", size)
    for x, y in SAMPLES:
        shift = f"translate({(0.5 - x) / detail} {(0.5 - y) / detail})"
        sample = rasterise(f'<g shape-rendering="crispEdges" transform="{shift}">{markup}</g>', size, detail)
        reach = ImageChops.lighter(reach, sample.getchannel("A"))
    return reach


def simple_shapes_reach(markup: str, size: tuple[int, int], detail: float) -> Image.Image:
    """The same for circles, ellipses and rectangles, whose edges it works out exactly."""
    fine = rasterise(WITHOUT_PATHS + markup, (2 * size[0], 2 * size[1]), 2 * detail)
    return fine.getchannel("A").reduce(2)
