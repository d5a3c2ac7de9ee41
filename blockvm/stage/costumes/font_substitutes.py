"""The bundled fonts that substitute for Scratch's, and the metrics of Scratch's own."""

import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from blockvm.stage.text.typefaces import ARIMO, KALAM, KALAM_BOLD, KALAM_LIGHT, PIXEL, SANS, SERIF, Typeface

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

MAX_MEASURED_LENGTH = 10_000
"""In characters. Pillow refuses a huge text."""


class Substitute(NamedTuple):
    typeface: Typeface
    ascent: float
    descent: float
    """Both are those of Scratch's font, in ems."""
    stretch: float = 1.0
    """How much its letters are widened to look like those of Scratch's font."""
    widths: str = ""
    """If the fonts differ: the width in Scratch of each ASCII character from the space on, in hundredths of an em."""
    baseline_shift: float = 0.0
    """How far its letters must be lowered to sit on the baseline, in ems."""

    def ems(self, words: str) -> float:
        """How wide the words are in Scratch."""
        narrow = FULL_WIDTH.sub("", words)
        if self.widths:
            alike = (letter if " " <= letter <= "~" else "O" if letter.isupper() else "o" for letter in narrow)
            width = sum(_widths(self.widths)[ord(letter) - ord(" ")] for letter in alike)
        else:
            width = _font(self.typeface).getlength(narrow[:MAX_MEASURED_LENGTH]) / 1000
        return width + len(words) - len(narrow)


SCRATCH_FONTS = {
    "sans serif": Substitute(SANS, 1.069, 0.293),
    # Browsers take this name for their own serif font, which has the widths of Times.
    "serif": Substitute(SERIF, 0.891, 0.216, 0.9, """
        25 33 41 50 50 83 78 18 33 33 50 56 25 33 25 28 50 50 50 50 50 50 50 50 50 50 28 28 56 56 56 44
        92 72 67 67 72 61 56 72 72 33 39 72 61 89 72 72 56 72 67 56 61 72 72 94 72 72 61 33 28 33 47 50
        33 44 50 44 50 44 33 50 50 28 28 50 28 78 50 50 50 50 33 39 28 50 50 72 50 50 44 48 20 48 54"""),
    "handwriting": Substitute(KALAM_LIGHT, 0.934, 0.401, 1.05, """
        23 23 32 60 54 74 34 19 27 24 44 45 18 54 23 49 64 34 57 52 54 58 58 49 60 50 24 24 47 60 47 44
        52 69 70 74 76 63 60 76 72 24 48 64 54 86 78 82 67 78 69 63 64 69 67 105 64 60 64 36 48 36 44 72
        36 45 45 45 47 47 31 47 49 20 20 47 24 67 48 49 47 46 40 44 36 46 45 67 39 44 44 33 20 29 56"""),
    "marker": Substitute(KALAM_BOLD, 0.816, 0.329, 1.2, """
        42 38 47 84 60 99 72 26 28 44 57 51 30 60 24 58 68 41 56 61 62 61 59 56 67 61 35 35 58 58 76 58
        82 57 60 58 60 53 43 65 60 38 57 59 48 70 64 69 62 73 59 56 51 70 52 78 61 50 57 55 58 56 55 84
        29 55 54 46 55 49 45 55 60 33 37 49 30 78 66 53 60 59 41 52 45 62 52 72 48 53 53 52 43 59 47"""),
    "curly": Substitute(KALAM, 0.961, 0.39, 1.0, """
        35 18 26 52 39 61 54 12 21 23 51 46 16 42 14 26 60 32 54 53 54 56 58 55 57 58 14 16 33 43 33 47
        78 73 71 61 71 65 54 75 71 28 50 59 58 80 72 74 61 72 61 51 52 63 53 80 60 43 61 17 24 16 36 54
        37 46 49 47 51 45 36 50 46 24 22 40 21 67 51 48 50 51 43 42 33 51 45 61 46 46 46 22 19 22 38"""),
    "pixel": Substitute(PIXEL, 1.25, 0.25, 0.63, """
        25 25 50 88 75 100 75 25 50 50 75 75 25 62 25 50 75 38 75 62 75 75 75 75 75 75 25 25 62 62 62 62
        100 75 75 62 75 62 62 75 75 25 75 75 75 75 75 75 75 88 75 75 75 75 75 75 75 75 75 50 50 50 75 50
        38 62 62 50 62 62 62 62 62 25 50 62 25 75 62 62 62 62 62 62 62 62 75 75 75 62 75 62 25 62 88""", 0.125),
    "scratch": Substitute(SERIF, 0.8, 0.2, 0.78, """
        50 15 22 38 27 30 52 11 26 26 35 38 21 34 18 28 43 32 41 50 45 44 42 46 44 41 15 16 25 35 30 32
        41 57 49 38 54 53 52 47 53 24 43 61 50 72 58 49 46 50 54 38 52 56 55 74 65 59 45 21 25 22 50 50
        50 33 40 30 42 34 33 47 54 28 30 50 24 82 49 36 42 34 40 38 33 50 45 65 51 47 35 50 50 50 50"""),
}  # fmt: skip
HELVETICA = Substitute(ARIMO, 0.905, 0.212)
SANS_NAMES = re.compile(r"sans|arial|helvetica|verdana|tahoma|hei|gothic|kaku|mono|courier|system-ui")
FULL_WIDTH = re.compile(r"[\u2e80-\uffef\U0001f000-\U0003ffff]")
"""Chinese, Japanese and Korean characters and emoji, which are an em wide."""


def substitute_for(families: str) -> Substitute:
    """Takes a CSS `font-family`. Like a browser, it falls back on a serif font."""
    for name in families.lower().split(","):
        name = name.strip(" '\"")
        if name in SCRATCH_FONTS:
            return SCRATCH_FONTS[name]
        if SANS_NAMES.search(name):
            return HELVETICA
    return SCRATCH_FONTS["serif"]


@cache
def _widths(hundredths: str) -> list[float]:
    return [int(width) / 100 for width in hundredths.split()]


@cache
def _font(typeface: Typeface) -> "FreeTypeFont":
    from PIL import ImageFont

    # The basic layout is the one that every build of Pillow has, so sizes are the same on every computer.
    font = ImageFont.truetype(typeface.path, 1000, layout_engine=ImageFont.Layout.BASIC)
    if typeface is SANS:
        font.set_variation_by_name("Medium")
    return font
