"""Sets the text of an SVG costume in our fonts, so that it takes the room that it takes in Scratch's."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from blockvm.stage.text.typefaces import ARIMO, DELIUS, KALAM, MARKER, PIXEL, SANS, SERIF, Typeface, font_files


class StandIn(NamedTuple):
    typeface: Typeface
    stretch: float = 1.0
    """How much its letters are widened to look like those of Scratch's font."""
    widths: str = ""
    """If the fonts differ: the width in Scratch of each ASCII character from the space on, in hundredths of an em."""
    drop: float = 0.0
    """How far its letters stand above the baseline, in ems."""


SCRATCH_FONTS = {
    "sans serif": StandIn(SANS),
    # Browsers take this name for their own serif font, which has the widths of Times.
    "serif": StandIn(SERIF, 0.9, """
        25 33 41 50 50 83 78 18 33 33 50 56 25 33 25 28 50 50 50 50 50 50 50 50 50 50 28 28 56 56 56 44
        92 72 67 67 72 61 56 72 72 33 39 72 61 89 72 72 56 72 67 56 61 72 72 94 72 72 61 33 28 33 47 50
        33 44 50 44 50 44 33 50 50 28 28 50 28 78 50 50 50 50 33 39 28 50 50 72 50 50 44 48 20 48 54"""),
    "handwriting": StandIn(KALAM, 1.0, """
        23 23 32 60 54 74 34 19 27 24 44 45 18 54 23 49 64 34 57 52 54 58 58 49 60 50 24 24 47 60 47 44
        52 69 70 74 76 63 60 76 72 24 48 64 54 86 78 82 67 78 69 63 64 69 67 105 64 60 64 36 48 36 44 72
        36 45 45 45 47 47 31 47 49 20 20 47 24 67 48 49 47 46 40 44 36 46 45 67 39 44 44 33 20 29 56"""),
    "marker": StandIn(MARKER, 0.92, """
        42 38 47 84 60 99 72 26 28 44 57 51 30 60 24 58 68 41 56 61 62 61 59 56 67 61 35 35 58 58 76 58
        82 57 60 58 60 53 43 65 60 38 57 59 48 70 64 69 62 73 59 56 51 70 52 78 61 50 57 55 58 56 55 84
        29 55 54 46 55 49 45 55 60 33 37 49 30 78 66 53 60 59 41 52 45 62 52 72 48 53 53 52 43 59 47"""),
    "curly": StandIn(DELIUS, 0.92, """
        35 18 26 52 39 61 54 12 21 23 51 46 16 42 14 26 60 32 54 53 54 56 58 55 57 58 14 16 33 43 33 47
        78 73 71 61 71 65 54 75 71 28 50 59 58 80 72 74 61 72 61 51 52 63 53 80 60 43 61 17 24 16 36 54
        37 46 49 47 51 45 36 50 46 24 22 40 21 67 51 48 50 51 43 42 33 51 45 61 46 46 46 22 19 22 38"""),
    "pixel": StandIn(PIXEL, 0.6, """
        25 25 50 88 75 100 75 25 50 50 75 75 25 62 25 50 75 38 75 62 75 75 75 75 75 75 25 25 62 62 62 62
        100 75 75 62 75 62 62 75 75 25 75 75 75 75 75 75 75 88 75 75 75 75 75 75 75 75 75 50 50 50 75 50
        38 62 62 50 62 62 62 62 62 25 50 62 25 75 62 62 62 62 62 62 62 62 75 75 75 62 75 62 25 62 88""", 0.125),
    "scratch": StandIn(SERIF, 0.78, """
        50 15 22 38 27 30 52 11 26 26 35 38 21 34 18 28 43 32 41 50 45 44 42 46 44 41 15 16 25 35 30 32
        41 57 49 38 54 53 52 47 53 24 43 61 50 72 58 49 46 50 54 38 52 56 55 74 65 59 45 21 25 22 50 50
        50 33 40 30 42 34 33 47 54 28 30 50 24 82 49 36 42 34 40 38 33 50 45 65 51 47 35 50 50 50 50"""),
}  # fmt: skip
SANS_NAMES = re.compile(r"sans|arial|helvetica|verdana|tahoma|hei|gothic|kaku|mono|courier|system-ui")
FAMILY_IN_STYLE = re.compile(r"font-family\s*:([^;}]*)")
SQUARE = re.compile(r"[\u2e80-\uffef\U0001f000-\U0003ffff]")
"""Chinese, Japanese and Korean characters and emoji, which are an em wide."""
JOINED_SCRIPT = re.compile(r"[\u0300-\u036f\u0590-\u1dff]")
"""These cannot be placed one character at a time."""
GREEK_OR_CYRILLIC = re.compile(r"[\u0370-\u052f]")
"""Their widths in Scratch are not listed, and a guess suits only a font whose letters are equally wide."""


def set_typefaces(root: Element) -> list[str]:
    """Changes an SVG to name our fonts, and gives the files that its text needs."""
    texts = list(root.iter("text"))
    if not texts:
        return []
    used = [SERIF]

    def rename(families: str) -> str:
        used.append(_stand_in(families).typeface)
        return f"'{used[-1].family}'"

    for text in texts:
        _match_scratch(text)
    for element in root.iter():
        if "font-family" in element.attrib:
            element.set("font-family", rename(element.attrib["font-family"]))
        if "style" in element.attrib:
            element.set("style", FAMILY_IN_STYLE.sub(lambda m: f"font-family:{rename(m[1])}", element.attrib["style"]))
        if element.tag == "style":
            element.text = FAMILY_IN_STYLE.sub(lambda m: f"font-family:{rename(m[1])}", element.text or "")
    return font_files("".join(part for text in texts for part in text.itertext()), *used)


def text_box(text: Element, style: Mapping[str, str], scale: float) -> tuple[float, float, float, float]:
    """The left, top, width and height of the lines of a <text> element, which transforms enlarge by `scale`."""
    from PIL import ImageFont

    stand_in = _stand_in(style.get("font-family", ""))
    font = ImageFont.truetype(stand_in.typeface.path, 1000)
    if stand_in.typeface is SANS:
        font.set_variation_by_name("Medium")
    size = _number(style.get("font-size", "16"), 16.0)
    baseline, width = 0.0, 0.0
    baselines = []
    for line in text.iter():
        baseline = _number(line.get("y", str(baseline)), size) + _number(line.get("dy", "0"), size)
        if line.text and line.text.strip():
            if stand_in.widths:
                ems = sum(_ems(stand_in, letter) for letter in line.text)
            else:
                ems = font.getlength(SQUARE.sub("", line.text)) / 1000 + len(SQUARE.findall(line.text))
            width = max(width, size * ems)
            baselines.append(baseline)
    if not baselines:
        return 0.0, 0.0, 0.0, 0.0
    # A browser rounds these to whole pixels at the size at which the letters show.
    ascent, descent = (round(size * scale * metric / 1000) / scale for metric in font.getmetrics())
    left = _number(text.get("x", "0"), size) - width * {"middle": 0.5, "end": 1.0}.get(style.get("text-anchor", ""), 0)
    return left, min(baselines) - ascent, width, max(baselines) - min(baselines) + ascent + descent


def _stand_in(families: str) -> StandIn:
    """For a CSS list of font names. Browsers end with a serif font when they know none of them."""
    for name in families.lower().split(","):
        name = name.strip(" '\"")
        if name in SCRATCH_FONTS:
            return SCRATCH_FONTS[name]
        if SANS_NAMES.search(name):
            return StandIn(ARIMO)
    return SCRATCH_FONTS["serif"]


def _match_scratch(text: Element) -> None:
    stand_in = _stand_in(text.get("font-family", ""))
    if len(text):
        text.attrib.pop("alignment-baseline", None)  # Browsers do not pass it on to the lines.
    if stand_in.typeface is SANS and text.get("font-weight", "normal") == "normal":
        text.set("font-weight", "500")
    # Scratch's paint editor writes each line as a <tspan> that starts at zero.
    has_plain_lines = len(text) > 0 and all(line.get("x") == "0" and not len(line) for line in text)
    is_plain = has_plain_lines and text.get("text-anchor", "start") == "start" and "font-size" in text.attrib
    words = "".join(text.itertext())
    can_place = not JOINED_SCRIPT.search(words) and (stand_in.typeface is PIXEL or not GREEK_OR_CYRILLIC.search(words))
    if stand_in.widths and is_plain and can_place:
        looks = dict.fromkeys(_look(stand_in, letter) for line in text for letter in line.text or "" if letter != " ")
        copies = [_spaced(text, stand_in, look) for look in looks]
        text.clear()
        text.tag = "g"
        text.extend(copies)


def _look(stand_in: StandIn, letter: str) -> tuple[float, float]:
    """The stretch and the drop of one letter."""
    if SQUARE.match(letter):
        return 1.0, 0.0
    is_too_wide = stand_in.typeface is PIXEL and letter in "Iil1"  # All of this font's letters are equally wide.
    return stand_in.stretch / (2 if is_too_wide else 1), stand_in.drop


def _spaced(text: Element, stand_in: StandIn, look: tuple[float, float]) -> Element:
    """A copy with just the letters of one look, each in the middle of the room that Scratch gives it."""
    stretch, drop = look
    copy = deepcopy(text)
    copy.attrib |= {"text-anchor": "middle", "xml:space": "preserve"}
    copy.text = None
    size = _number(text.attrib["font-size"], 16.0)
    copy.set("transform", f"{text.get('transform', '')} matrix({stretch} 0 0 1 0 {drop * size})")
    for line in copy:
        left, middles = 0.0, []
        for letter in line.text or "":
            width = size * _ems(stand_in, letter) / stretch
            middles.append(f"{left + width / 2:.2f}")
            left += width
        line.set("x", " ".join(middles))
        line.text = "".join(letter if _look(stand_in, letter) == look else " " for letter in line.text or "")
        line.tail = None
    return copy


def _ems(stand_in: StandIn, letter: str) -> float:
    if SQUARE.match(letter):
        return 1.0
    like = letter if " " <= letter <= "~" else "O" if letter.isupper() else "o"
    return _widths(stand_in.widths)[ord(like) - ord(" ")]


@cache
def _widths(hundredths: str) -> list[float]:
    return [int(width) / 100 for width in hundredths.split()]


def _number(text: str, em: float) -> float:
    match = re.match(r"\s*(-?(?:\d+\.?\d*|\.\d+))(em)?", text)
    return float(match[1]) * (em if match[2] else 1.0) if match else 0.0
