"""Refuses an SVG that would take too much time or memory to draw. Its styles must have been applied."""

import re
from xml.etree.ElementTree import Element

from blockvm import limits
from blockvm.stage.costumes.skin import DamagedError
from blockvm.translation import tr

REDRAWN = {"clipPath", "marker", "mask", "pattern"}
"""These are drawn again for each shape that uses them."""
REFERENCE = re.compile(r"""(?:^#|url\(\s*['"]?#)([^'")\s]+)['"]?\s*\)?""")
LAYERING = {"clip-path", "filter", "mask", "opacity", "style"}
"""Once styles have been applied, only blending is left in `style`."""


def too_many_shapes() -> DamagedError:
    return DamagedError(tr("its SVG draws more than {limit:,} shapes", limit=limits.SVG_SHAPES))


def limit_layers(root: Element) -> None:
    """Each translucent, masked or blended group needs an offscreen layer, and nested ones add up."""
    pending = [(root, 0)]
    while pending:
        element, layers = pending.pop()
        layers += any(element.get(name) not in ("none", "1") for name in LAYERING & element.attrib.keys())
        if layers > limits.SVG_LAYERS:
            raise DamagedError(
                tr("its SVG nests more than {limit} translucent or masked groups", limit=limits.SVG_LAYERS)
            )
        pending += [(child, layers) for child in element]


def limit_repetition(root: Element) -> None:
    """Masks, clips, markers and patterns can refer to each other, which makes the work exponential."""
    definitions = {element.get("id"): element for element in root.iter() if element.tag in REDRAWN}
    if not definitions:
        return
    counts: dict[Element, int] = {}

    def shapes_drawn(element: Element, depth: int) -> int:
        if depth > limits.SVG_DEPTH:
            raise DamagedError(tr("its SVG nests more than {limit} deep", limit=limits.SVG_DEPTH))
        if element not in counts:
            counts[element] = 0  # The rasteriser does not follow a cycle of references either.
            names = [name for value in element.attrib.values() for name in REFERENCE.findall(value)]
            used = sum(shapes_drawn(definitions[name], depth + 1) for name in names if name in definitions)
            # A definition that a group refers to may be drawn once for each element in the group.
            count = 1 + (used and used * len(list(element.iter())))
            counts[element] = count + sum(shapes_drawn(child, depth + 1) for child in element)
        return counts[element]

    if shapes_drawn(root, 0) > limits.SVG_SHAPES:
        raise too_many_shapes()
