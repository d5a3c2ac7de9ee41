"""Reads a stranger's SVG into a tree that holds only what Scratch would draw, and points at nothing outside itself."""

import base64
import html
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from blockvm import limits
from blockvm.stage.costumes.artwork import DamagedError
from blockvm.stage.costumes.repetition import limit_layers, limit_repetition

SHAPES = {"circle", "ellipse", "image", "line", "path", "polygon", "polyline", "rect", "text"}
DEFINITIONS = {"clipPath", "defs", "filter", "linearGradient", "marker", "mask", "pattern", "radialGradient", "symbol"}
# Scratch drops <use>, <foreignObject> and the steps of filters, so it draws none of them.
KEPT = SHAPES | DEFINITIONS | {"g", "stop", "style", "svg", "switch", "textPath", "tspan"}
ROOT_TAG = re.compile(r"<!--.*?(?:-->|\Z)|(<(?:svg:)?svg[\s/>])", re.DOTALL)
AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w+;)?")
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
EMBEDDED_PICTURE = re.compile(r"\s*data:[\w/+.-]*;base64,")


def read_svg(data: bytes) -> Element:
    """The tree has no namespaces in it."""
    text = data.decode(errors="replace")
    # Starting at the root leaves the DOCTYPE behind, and with it every entity that the file defines.
    start = next((match.start() for match in ROOT_TAG.finditer(text) if match[1]), None)
    if start is None:
        raise DamagedError("it is not an SVG picture")
    # Scratch reads the file as HTML, which knows more entities than XML and forgives a bare ampersand.
    text = AMPERSAND.sub(lambda match: html.escape(html.unescape(match[0])), text[start:])
    reader = _Reader()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text
    try:
        parser.Parse(CONTROL_CHARACTER.sub("", text), True)
    except expat.ExpatError as error:
        if reader.kept:  # Anything may follow the end of the root.
            raise DamagedError(f"its SVG is damaged ({expat.ErrorString(error.code)})") from error
        if not reader.began:
            raise DamagedError("its <svg> tag is damaged") from error
    root = reader.builder.close()
    limit_layers(root)
    limit_repetition(root)
    return root


class _Reader:
    def __init__(self) -> None:
        self.builder = TreeBuilder()
        self.began = False
        self.kept: list[str | None] = []
        """The tag of each open element, or None if it is being left out."""
        self._embedded_pixels = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.began = True
        if len(self.kept) >= limits.SVG_DEPTH:
            raise DamagedError(f"its SVG nests more than {limits.SVG_DEPTH} deep")
        tag = "g" if name == "a" else name.removeprefix("svg:")
        if tag not in KEPT or (self.kept and self.kept[-1] is None):
            self.kept.append(None)
            return
        self.kept.append(tag)
        safe = {key: value for key, value in attributes.items() if ":" not in key and key not in ("href", "xmlns")}
        if "xml:space" in attributes:
            safe["xml:space"] = attributes["xml:space"]
        link = attributes.get("href") or attributes.get("xlink:href", "")
        if tag == "image":
            safe["href"] = self._embedded(link)
        elif link.startswith("#"):
            safe["href"] = link
        self.builder.start(tag, safe)

    def end(self, _name: str) -> None:
        if tag := self.kept.pop():
            self.builder.end(tag)

    def text(self, text: str) -> None:
        if self.kept[-1]:
            self.builder.data(text)

    def _embedded(self, link: str) -> str:
        """Only a real bitmap passes: the rasteriser would open a path, even from inside an embedded SVG."""
        from blockvm.stage.costumes.bitmap import TOO_LARGE, opened

        if not (prefix := EMBEDDED_PICTURE.match(link)):
            return "data:,"
        try:
            data = base64.b64decode(link[prefix.end() :] + "==")
            with opened(data) as image:
                self._embedded_pixels += image.width * image.height
                kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
        except ValueError:
            return "data:,"
        except DamagedError as error:
            if error.args == (TOO_LARGE,):
                raise
            return "data:,"
        if self._embedded_pixels > limits.IMAGE_PIXELS:
            raise DamagedError(TOO_LARGE)
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
