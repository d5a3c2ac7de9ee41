"""The fonts that come with blockvm, and which of them stands in for each that a costume may name."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element


class Typeface(NamedTuple):
    family: str
    package: str
    file: str

    @property
    def path(self) -> str:
        spec = find_spec(self.package)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"the font package {self.package} is not installed", name=self.package)
        return str(Path(spec.origin).parent / self.file)


ARIMO = Typeface("Arimo", "fontpkg_arimo", "files/Arimo[wght].ttf")
"""It has the letter widths of Helvetica and Arial."""
SANS = Typeface("Noto Sans", "fontpkg_noto_sans", "files/NotoSans[wdth,wght].ttf")
SERIF = Typeface("Source Serif 4", "fontpkg_source_serif_4", "files/SourceSerif4[opsz,wght].ttf")
CJK = Typeface("Noto Sans CJK JP", "noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf")
ARABIC = Typeface("Noto Sans Arabic", "fontpkg_noto_sans_arabic", "files/NotoSansArabic[wdth,wght].ttf")
THAI = Typeface("Noto Sans Thai", "fontpkg_noto_sans_thai", "files/NotoSansThai[wdth,wght].ttf")
FALLBACKS = (ARIMO, CJK, SANS, ARABIC, THAI)

# Each with how much its letters are widened, so that a line is as long as in Scratch's own font.
SCRATCH_FONTS = {
    "sans serif": (SANS, 1.0),
    "serif": (SERIF, 1.0),
    "handwriting": (Typeface("Kalam", "fontpkg_kalam", "files/Kalam-Regular.ttf"), 0.986),
    "marker": (Typeface("Permanent Marker", "fontpkg_permanent_marker", "files/PermanentMarker-Regular.ttf"), 0.983),
    "curly": (Typeface("Delius", "fontpkg_delius", "files/Delius-Regular.ttf"), 0.967),
    "pixel": (Typeface("Press Start 2P", "fontpkg_press_start_2p", "files/PressStart2P-Regular.ttf"), 0.57),
    "scratch": (Typeface("Luckiest Guy", "fontpkg_luckiest_guy", "files/LuckiestGuy-Regular.ttf"), 0.83),
}
SANS_NAMES = re.compile(r"sans|arial|helvetica|verdana|tahoma|hei|gothic|kaku|mono|courier|system-ui")
FAMILY_IN_STYLE = re.compile(r"font-family\s*:([^;}]*)")


def stand_in(families: str) -> tuple[Typeface, float]:
    """For a CSS list of font names. Browsers end with a serif font when they know none of them."""
    for name in families.lower().split(","):
        name = name.strip(" '\"")
        if name in SCRATCH_FONTS:
            return SCRATCH_FONTS[name]
        if SANS_NAMES.search(name):
            return ARIMO, 1.0
    return SERIF, 1.0


def set_typefaces(root: Element) -> list[str]:
    """Changes an SVG to name our fonts, and gives the files that its text needs."""
    texts = list(root.iter("text"))
    if not texts:
        return []
    used = {SERIF: None, ARIMO: None}

    def rename(families: str) -> str:
        typeface = stand_in(families)[0]
        used[typeface] = None
        return f"'{typeface.family}'"

    for text in texts:
        _match_scratch_font(text)
    for element in root.iter():
        if "font-family" in element.attrib:
            element.set("font-family", rename(element.attrib["font-family"]))
        if "style" in element.attrib:
            element.set("style", FAMILY_IN_STYLE.sub(lambda m: f"font-family:{rename(m[1])}", element.attrib["style"]))
        if element.tag == "style":
            element.text = FAMILY_IN_STYLE.sub(lambda m: f"font-family:{rename(m[1])}", element.text or "")
    needs_more = not all("".join(text.itertext()).isascii() for text in texts)
    return [typeface.path for typeface in dict.fromkeys(FALLBACKS if needs_more else ()) | used]


def _match_scratch_font(text: Element) -> None:
    typeface, stretch = stand_in(text.get("font-family", ""))
    if typeface is SANS and text.get("font-weight", "normal") == "normal":
        text.set("font-weight", "500")
    starts_at_origin = all(part.get("x", "0") == "0" for part in text.iter())
    if stretch != 1 and starts_at_origin and "".join(text.itertext()).isascii():
        text.set("transform", f"{text.get('transform', '')} scale({stretch} 1)")


def text_box(text: Element, style: Mapping[str, str]) -> tuple[float, float, float, float]:
    """The left, top, width and height of the lines of a <text> element."""
    from PIL import ImageFont

    typeface, stretch = stand_in(style.get("font-family", ""))
    font = ImageFont.truetype(typeface.path, 1000)
    size = _number(style.get("font-size", "16"), 16.0)
    ascent, descent = (size * metric / 1000 for metric in font.getmetrics())
    left = _number(text.get("x", "0"), size)
    baseline, width = 0.0, 0.0
    baselines = []
    for line in text.iter():
        baseline = _number(line.get("y", str(baseline)), size) + _number(line.get("dy", "0"), size)
        if line.text and line.text.strip():
            # Chinese, Japanese and Korean characters are square.
            letters = re.sub(r"[\u2e80-\uffef]", "", line.text)
            width = max(width, size * (font.getlength(letters) * stretch / 1000 + len(line.text) - len(letters)))
            baselines.append(baseline)
    if not baselines:
        return 0.0, 0.0, 0.0, 0.0
    left -= width * {"middle": 0.5, "end": 1.0}.get(style.get("text-anchor", ""), 0.0)
    return left, min(baselines) - ascent, width, max(baselines) - min(baselines) + ascent + descent


def _number(text: str, em: float) -> float:
    match = re.match(r"\s*(-?(?:\d+\.?\d*|\.\d+))(em)?", text)
    return float(match[1]) * (em if match[2] else 1.0) if match else 0.0
