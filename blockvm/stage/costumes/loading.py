"""What Scratch and its browser do to an SVG before they draw it."""

from xml.etree.ElementTree import Element

from blockvm.stage.costumes.flattening import flatten
from blockvm.stage.costumes.measuring import fit_view_box
from blockvm.stage.costumes.styles import apply_styles
from blockvm.stage.costumes.svg import linked_id, read_svg


def load_svg(data: bytes) -> Element:
    """The result always has a view box, and its CSS has been moved into attributes."""
    root = read_svg(data)
    flatten(root)
    if not root.get("viewBox"):
        fit_view_box(root)
    apply_styles(root)
    filters = {element.get("id") for element in root.iter("filter")}
    for element in root.iter():
        if element.tag == "image":
            element.set("image-rendering", "optimizeSpeed")
        if name := linked_id(element.get("filter")):
            # Scratch empties filters, which hides what uses them. A browser ignores one that is not there.
            del element.attrib["filter"]
            if name in filters:
                element.set("display", "none")
    return root
