"""Reads a stranger's SVG into a tree that holds only what Scratch would draw."""

import html
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from blockvm import limits
from blockvm.stage.costumes.skin import DamagedError
from blockvm.translation import tr

SHAPES = {"circle", "ellipse", "image", "line", "path", "polygon", "polyline", "rect", "text"}
DEFINITIONS = {"clipPath", "defs", "filter", "linearGradient", "marker", "mask", "pattern", "radialGradient", "symbol"}
KEPT = SHAPES | DEFINITIONS | {"g", "stop", "style", "svg", "switch", "textPath", "tspan"}
"""Scratch drops the tags of all others, such as <a>, <use> and the steps of filters, and keeps what is inside them."""
DROPPED_WHOLE = {"desc", "font", "foreignObject", "metadata", "script", "title"}
ROOT_TAG = re.compile(rb"""<!--.*?(?:-->|\Z)|(<(?:svg:)?svg(?=[\s/>])(?:[^>"']++|"[^"]*+"|'[^']*+')*+>?)""", re.DOTALL)
AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w+;)?")
CONTROL_CHARACTERS = bytes(code for code in range(32) if code not in b"\t\n\r")
CUT_OFF = (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN)
LINK = re.compile(r"""url\(\s*['"]?#([^'")\s]+)""")


def read_svg(data: bytes) -> Element:
    """The tree has no namespaces in it. Its links lead to an `#id` or, from an <image>, to a `data:` address."""
    return _read(data[_root_tag(data).start() :])


def read_root(data: bytes) -> Element:
    """Just the <svg> element, which takes no time however large the file is."""
    return _read(_root_tag(data)[1])


def linked_id(value: str | None) -> str | None:
    """What a value such as `url(#id)` refers to."""
    match = LINK.search(value or "")
    return match[1] if match else None


def _root_tag(data: bytes) -> re.Match[bytes]:
    # Starting at the root skips the DOCTYPE, and with it every entity that the file defines.
    tag = next((match for match in ROOT_TAG.finditer(data) if match[1]), None)
    if tag is None:
        raise DamagedError(tr("it is not an SVG picture"))
    return tag


def _read(data: bytes) -> Element:
    text = data.translate(None, CONTROL_CHARACTERS).decode(errors="replace")
    reader = _Reader()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text
    # Scratch reads the file as HTML, which knows more entities, and forgives a bare ampersand or a missing end.
    try:
        parser.Parse(AMPERSAND.sub(lambda match: html.escape(html.unescape(match[0])), text), True)
    except expat.ExpatError as error:
        # Anything may follow the end of the root.
        if reader.open_tags and expat.ErrorString(error.code) not in CUT_OFF:
            raise DamagedError(tr("its SVG is damaged ({english})", english=expat.ErrorString(error.code))) from error
    if reader.root is None:
        raise DamagedError(tr("its <svg> tag is damaged"))
    return reader.root


class _Reader:
    def __init__(self) -> None:
        self.root: Element | None = None
        self.open_tags: list[str] = []
        self._builder = TreeBuilder()
        self._ids: set[str] = set()
        self._dropping = 0
        """The nesting depth inside an element of `DROPPED_WHOLE`, or 0 outside one."""

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open_tags) >= limits.SVG_DEPTH:
            raise DamagedError(tr("its SVG nests more than {limit} deep", limit=limits.SVG_DEPTH))
        tag = name.removeprefix("svg:")
        self.open_tags.append(tag)
        if self._dropping or tag in DROPPED_WHOLE:
            self._dropping += 1
        elif tag in KEPT:
            safe = {key: value for key, value in attributes.items() if ":" not in key or key == "xml:space"}
            safe.pop("xmlns", None)
            if "viewbox" in safe:
                safe.setdefault("viewBox", safe.pop("viewbox"))
            if (id := safe.get("id")) in self._ids:  # In a browser the first one counts.
                del safe["id"]
            elif id:
                self._ids.add(id)
            link = (safe.pop("href", None) or attributes.get("xlink:href", "")).strip()
            if link.startswith("data:" if tag == "image" else "#"):
                safe["href"] = link
            element = self._builder.start(tag, safe)
            if self.root is None:
                self.root = element

    def end(self, _name: str) -> None:
        tag = self.open_tags.pop()
        if self._dropping:
            self._dropping -= 1
        elif tag in KEPT:
            self._builder.end(tag)

    def text(self, text: str) -> None:
        if not self._dropping:
            self._builder.data(text)
