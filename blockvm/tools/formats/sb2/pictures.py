"""Rewrites the pictures of Scratch 2 as Scratch 3 does, so that they look as they did."""

import io
from xml.etree.ElementTree import Element, SubElement, tostring

from blockvm.stage.costumes.flattening import flatten
from blockvm.stage.costumes.geometry import Matrix, numbers
from blockvm.stage.costumes.measuring import fit_view_box
from blockvm.stage.costumes.svg import read_svg

NEW_FONTS = {
    "": "Sans Serif",
    "Helvetica": "Sans Serif",
    "Mystery": "Curly",
    "Gloria": "Handwriting",
    "Donegal": "Serif",
}
LINES = {
    "Curly": (1.38, 6),
    "Handwriting": (2.0, 11),
    "Marker": (1.45, 6),
    "Sans Serif": (1.13, 3),
    "Scratch": (0.89, 3),
    "Serif": (1.25, 4),
}
"""For each font: the ems from one line to the next, and how many steps text of size 22 is raised."""
INDENT = 2


def upgraded_svg(data: bytes) -> bytes:
    """Scratch 2 ignored the size that a file states, and had its own ways with gradients and text."""
    root = read_svg(data)
    for gradient in root.iter("linearGradient"):
        gradient.set("x2", gradient.get("x2") or "0")
    flatten(root)
    for element in list(root.iter()):
        if element.tag == "text":
            _upgrade_text(element)
        if element.get("stroke", "").startswith("url(#"):
            element.attrib |= {"stroke-linecap": "round", "stroke-linejoin": "round"}
    fit_view_box(root)
    for element in root.iter():
        if "href" in element.attrib:
            element.set("xlink:href", element.attrib.pop("href"))
    root.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
    return tostring(root, encoding="unicode").encode()


def with_text_layer(base: bytes, layer: bytes) -> bytes:
    """A costume that came from Scratch 1.4 has its text in a second bitmap."""
    from blockvm.stage.costumes.decoding import decode

    picture = decode(base)
    picture.alpha_composite(decode(layer).crop((0, 0, *picture.size)))
    picture.info.clear()
    picture.save(file := io.BytesIO(), "png")
    return file.getvalue()


def _upgrade_text(text: Element) -> None:
    """Its transform alone places it, by its top left corner, and a line break in it starts a new line."""
    font, size = text.get("font-family", ""), text.get("font-size") or "18"
    font = NEW_FONTS.get(font, font)
    spacing, rise = LINES.get(font, (1.2, 0))
    shift = Matrix(shift=complex(INDENT, -rise * sum(numbers(size)[:1]) / 22))
    for name in "x", "y":
        text.attrib.pop(name, None)
    text.attrib |= {
        "font-family": font,
        "font-size": size,
        "transform": str(Matrix.parse(text.get("transform")) @ shift),
        "alignment-baseline": "text-before-edge",
        "xml:space": "preserve",
    }
    if text.text and not len(text):
        lines, text.text = text.text.split("\n"), None
        for line in lines:
            SubElement(text, "tspan", x="0", dy=f"{spacing}em").text = line or " "
