"""Draws the edges of an SVG as a browser's graphics card does, since they decide what sprites sense."""

from xml.etree.ElementTree import Element, tostring

from PIL import Image, ImageChops

from blockvm.stage.costumes.rasterising import rasterise
from blockvm.stage.costumes.svg import DEFINITIONS, linked_id

SAMPLES = ((0.375, 0.125), (0.875, 0.375), (0.125, 0.625), (0.625, 0.875))
"""The four places in a pixel at which a graphics card tests a path."""
PATHS = {"line", "path", "polygon", "polyline"}
SIMPLE_SHAPES = {"circle", "ellipse", "rect"}
"""A graphics card computes the coverage of these exactly."""
MAX_SUPERSAMPLED_PIXELS = 40_000
"""The rasteriser misses the faintest edges unless it draws at twice the size."""


def multisampled(markup: str, size: tuple[int, int], density: float) -> Image.Image:
    """The picture of an SVG that has only paths. Each pixel is the mean of its samples."""
    first, second, third, fourth = (
        rasterise(f'<g shape-rendering="crispEdges" transform="{shift}">{markup}</g>', size, density).convert("RGBa")
        for shift in _shifts(density)
    )
    return Image.blend(Image.blend(first, second, 0.5), Image.blend(third, fourth, 0.5), 0.5).convert("RGBA")


class Silhouette:
    """The pixels in which any sample is covered. Antialiased edges would cover many more."""

    def __init__(self, root: Element) -> None:
        self._solid_gradients = {
            gradient.get("id")
            for gradient in root.iter()
            if gradient.tag.endswith("Gradient") and len(gradient) and all(map(_is_solid, gradient))
        }
        self._paths = self._without(root, SIMPLE_SHAPES, PATHS)
        self._simple_shapes = self._without(root, PATHS, SIMPLE_SHAPES)

    def picture(self, size: tuple[int, int], density: float) -> Image.Image:
        coverage = Image.new("L", size)
        if self._paths:
            uses = "".join(f'<use href="#all-paths" transform="{shift}"/>' for shift in _shifts(density))
            markup = f'<defs><g id="all-paths" shape-rendering="crispEdges">{self._paths}</g></defs>{uses}'
            coverage = rasterise(markup, size, density).getchannel("A")
        if self._simple_shapes:
            factor = 2 if size[0] * size[1] <= MAX_SUPERSAMPLED_PIXELS else 1
            fine = rasterise(self._simple_shapes, (factor * size[0], factor * size[1]), factor * density)
            coverage = ImageChops.lighter(coverage, fine.getchannel("A").reduce(factor))
        return coverage

    def _without(self, root: Element, unwanted: set[str], wanted: set[str]) -> str:
        """The markup of the wanted shapes, or nothing if there are none."""
        found = False

        def copied(element: Element) -> Element:
            nonlocal found
            if element.tag in DEFINITIONS:
                return element
            found = found or element.tag in wanted
            copy = Element(element.tag, element.attrib)
            # One flat colour is much quicker to draw and to encode.
            for paint in "fill", "stroke":
                value = copy.get(paint, "")
                if _is_solid_color(value) or (value.startswith("url") and linked_id(value) in self._solid_gradients):
                    copy.set(paint, "#000")
            copy.extend(copied(child) for child in element if child.tag not in unwanted)
            return copy

        copy = copied(root)
        return tostring(copy, encoding="unicode") if found else ""


def _shifts(density: float) -> list[str]:
    """Each brings one sample to the middle of its pixel."""
    return [f"translate({(0.5 - x) / density} {(0.5 - y) / density})" for x, y in SAMPLES]


def _is_solid(stop: Element) -> bool:
    return stop.get("stop-opacity", "1") == "1" and _is_solid_color(stop.get("stop-color", ""))


def _is_solid_color(color: str) -> bool:
    return color.startswith("#") and len(color) in (4, 7)
