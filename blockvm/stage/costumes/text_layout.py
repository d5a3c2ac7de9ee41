"""Lays out an SVG's text in the bundled fonts, so that it takes the same space as in Scratch's fonts."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from blockvm import limits
from blockvm.stage.costumes.font_substitutes import FULL_WIDTH, Substitute, substitute_for
from blockvm.stage.costumes.geometry import Box, Matrix, length
from blockvm.stage.costumes.skin import DamagedError
from blockvm.stage.costumes.svg import linked_id
from blockvm.stage.text.typefaces import CJK_LETTERS, PIXEL, SANS, SERIF, Typeface, cjk_typeface, font_files
from blockvm.translation import tr

Style = dict[str, str]
INHERITED = ("font-family", "font-style", "font-weight", "text-anchor", "letter-spacing", "xml:space")
CENTERED = {"text-anchor": "middle", "xml:space": "preserve"}
POSITIONING = {"dx", "rotate", "textLength"}
CJK_RUN = re.compile(f"([{CJK_LETTERS}]+)")
COMPLEX_SCRIPT = re.compile(r"[\u0300-\u036f\u0590-\u1dff]")
"""Combining marks and complex scripts, which cannot be positioned one character at a time."""
GREEK_OR_CYRILLIC = re.compile(r"[\u0370-\u052f]")
"""The width tables do not cover these, and a guess is good enough only for a monospaced font."""


class Span(NamedTuple):
    """A run of text in one style, and the start of its baseline in Scratch."""

    words: str
    style: Style
    x: float
    y: float
    element: Element

    @property
    def substitute(self) -> Substitute:
        return substitute_for(self.style.get("font-family", ""))

    @property
    def size(self) -> float:
        return _font_size(self.style)

    @property
    def width(self) -> float:
        return self.size * self.substitute.ems(self.words) + length(self.style.get("letter-spacing")) * len(self.words)

    @property
    def left(self) -> float:
        share = {"middle": 0.5, "end": 1.0}.get(self.style.get("text-anchor", ""))
        return self.x - share * self.width if share else self.x


def inherited_style(element: Element, outer: Style) -> Style:
    """The properties that place an element's text, given those of its parent."""
    style = outer | {name: value for name in INHERITED if (value := element.get(name, "inherit")) != "inherit"}
    if "font-size" in element.attrib:
        size = _font_size(outer)
        style["font-size"] = str(length(element.get("font-size"), size, size, default=size))
    if element.get("white-space", "").startswith("pre"):
        style["xml:space"] = "preserve"
    return style


def text_box(text: Element, style: Style, scale: float) -> Box | None:
    """The box around the lines of a <text> element, which transforms enlarge by `scale`."""
    corners: list[complex] = []
    for span in _spans(text, style):
        # A browser rounds these to whole pixels at the size at which the letters show.
        metrics = span.substitute.ascent, span.substitute.descent
        ascent, descent = ((span.size * scale * metric + 0.5) // 1 / (scale or 1) for metric in metrics)
        corners += complex(span.left, span.y - ascent), complex(span.left + span.width, span.y + descent)
    return Box.around(corners) if corners else None


def set_typefaces(root: Element) -> list[str]:
    """Changes an SVG to name our fonts, and gives the files that its text needs."""
    words = "".join(part for text in root.iter("text") for part in text.itertext())
    if not words:
        return []
    if len(words) > limits.SVG_LETTERS:
        raise DamagedError(tr("its SVG has more than {limit:,} letters", limit=limits.SVG_LETTERS))
    # The paint editor's Japanese font has kana in its name, which tells the language of a text that has none.
    families = "".join({element.get("font-family", "") for element in root.iter()})
    rewriter = _FontRewriter(root, cjk_typeface(words + families))
    rewriter.visit(root, {})
    return font_files(words, *rewriter.typefaces)


class _FontRewriter:
    def __init__(self, root: Element, cjk: Typeface) -> None:
        self.typefaces = {SERIF: None}
        self._root, self._cjk = root, cjk
        self._gradients = {part.get("id"): part for part in root.iter() if part.tag.endswith("Gradient")}

    def visit(self, element: Element, outer: Style) -> None:
        style = inherited_style(element, outer)
        if element.tag != "text":
            for child in list(element):
                self.visit(child, style)
            return
        alignment = element.attrib.pop("alignment-baseline", "auto")  # Browsers do not pass it on to the lines.
        if not len(element):
            SubElement(element, "tspan", {"alignment-baseline": alignment}).text, element.text = element.text, None
        has_other_widths = substitute_for(style.get("font-family", "")).widths
        if has_other_widths and _can_position(element, spans := list(_spans(element, style))):
            letters = ((span.substitute, letter) for span in spans for letter in span.words if letter != " ")
            adjustments = dict.fromkeys(starmap(_adjustment, letters))
            copies = [self._positioned(element, spans, adjustment) for adjustment in adjustments]
            element.clear()
            element.tag = "g"
            element.extend(copies)
        for text in list(element.iter("text")):
            self._name_fonts(text, outer)

    def _positioned(self, text: Element, spans: list[Span], adjustment: tuple[float, float]) -> Element:
        """Copies the text with only the letters of one adjustment, each centred in the space that Scratch gives it."""
        stretch, baseline_shift = adjustment
        copy = Element("text", text.attrib)
        copy.set("transform", f"{text.get('transform', '')} scale({stretch} 1)")
        for paint in "fill", "stroke":
            if (gradient := self._gradients.get(linked_id(text.get(paint)) or "")) is not None:
                copy.set(paint, self._unstretched(gradient, stretch))
        for span in spans:
            if span.element is text:  # Only spaces stand between the lines.
                continue
            widths = [span._replace(words=letter).width for letter in span.words]
            middles = ((left + right) / 2 for left, right in pairwise(accumulate(widths, initial=span.left)))
            place = {
                "x": " ".join(f"{x / stretch:.2f}" for x in middles),
                "y": str(span.y + baseline_shift * span.size),
            }
            placed = SubElement(copy, "tspan", span.element.attrib | place | CENTERED)
            placed.attrib.pop("dy", None)
            placed.text = "".join(
                letter if _adjustment(span.substitute, letter) == adjustment else " " for letter in span.words
            )
        copy.attrib.pop("dy", None)
        return copy

    def _unstretched(self, gradient: Element, stretch: float) -> str:
        """A `url(#id)` for a gradient that cancels the stretch of the text that it paints."""
        name = gradient.get("id", "")
        if gradient.get("gradientUnits") == "userSpaceOnUse" and (name := f"{name}-{stretch}") not in self._gradients:
            copy = self._gradients[name] = deepcopy(gradient)
            matrix = Matrix(x_axis=1 / stretch) @ Matrix.parse(gradient.get("gradientTransform"))
            copy.attrib |= {"id": name, "gradientTransform": str(matrix)}
            self._root.append(copy)
        return f"url(#{name})"

    def _name_fonts(self, element: Element, outer: Style) -> None:
        style = inherited_style(element, outer)
        typeface = substitute_for(style.get("font-family", "")).typeface
        self.typefaces[typeface] = None
        if style.get("font-style") in ("italic", "oblique"):
            self.typefaces[typeface.italic] = None
        is_bold = style.get("font-weight", "") in ("bold", "bolder", "600", "700", "800", "900")
        element.attrib |= {
            "font-family": f"'{typeface.family}'",
            "font-size": str(_font_size(style)),
            "font-weight": str(700 if is_bold else 500 if typeface is SANS else typeface.weight),
            "xml:space": style.get("xml:space", "default"),
        }
        children = list(element)
        element.text, element[:] = self._split(element.text)
        for child in children:
            self._name_fonts(child, style)
            child.tail, runs = self._split(child.tail)
            element.extend([child, *runs])

    def _split(self, words: str | None) -> tuple[str, list[Element]]:
        """Wraps CJK runs in a <tspan> that names their font, since the rasteriser's fallback has Japanese forms."""
        first, *rest = CJK_RUN.split(words or "")
        runs = []
        for run, after in zip(rest[::2], rest[1::2], strict=True):
            runs.append(Element("tspan", {"font-family": f"'{self._cjk.family}'"}))
            runs[-1].text, runs[-1].tail = run, after
        return first, runs


def _spans(text: Element, style: Style) -> Iterator[Span]:
    x = y = 0.0

    def walk(element: Element, style: Style) -> Iterator[Span]:
        nonlocal x, y
        if not element.text and not len(element):
            return
        x = _first_length(element, "x", style, x) + _first_length(element, "dx", style, 0)
        y = _first_length(element, "y", style, y) + _first_length(element, "dy", style, 0)
        yield from span_of(element.text, style, element)
        for child in element:
            yield from walk(child, inherited_style(child, style))
            yield from span_of(child.tail, style, element)

    def span_of(words: str | None, style: Style, element: Element) -> Iterator[Span]:
        nonlocal x
        words = re.sub(r"[\t\r\n]", " ", words or "")
        if words := words if style.get("xml:space") == "preserve" else re.sub(" +", " ", words).strip(" "):
            yield (span := Span(words, style, x, y, element))
            x += span.width

    return walk(text, style)


def _can_position(text: Element, spans: list[Span]) -> bool:
    """Whether letters can be positioned one by one: the text is simple lines, as Scratch's paint editor writes."""
    words = "".join(span.words for span in spans)
    if COMPLEX_SCRIPT.search(words) or not all(span.substitute.widths for span in spans):
        return False
    if GREEK_OR_CYRILLIC.search(words) and any(span.substitute.typeface is not PIXEL for span in spans):
        return False
    if any(POSITIONING & part.attrib.keys() or " " in part.get("x", "").strip() for part in text.iter()):
        return False
    has_loose_words = any(span.element is text and span.words.strip() for span in spans)
    return not has_loose_words and all(line.tag == "tspan" and not len(line) for line in text)


def _adjustment(substitute: Substitute, letter: str) -> tuple[float, float]:
    """The horizontal scale and the baseline shift of one letter."""
    if FULL_WIDTH.match(letter):
        return 1.0, 0.0
    is_too_wide = substitute.typeface is PIXEL and letter in "Iil1"  # All of this font's letters are equally wide.
    return substitute.stretch / (2 if is_too_wide else 1), substitute.baseline_shift


def _font_size(style: Style) -> float:
    return float(style.get("font-size", 16))


def _first_length(element: Element, name: str, style: Style, default: float) -> float:
    first = re.split(r"[\s,]", element.get(name, "").strip())[0]
    return length(first, em=_font_size(style), default=default)
