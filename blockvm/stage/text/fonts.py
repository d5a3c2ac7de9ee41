"""Draws lines of text in any of the scripts that our fonts cover."""

import re
import unicodedata

import pygame
from pygame.typing import ColorLike

from blockvm.stage.text.typefaces import ARABIC, ARIMO, CJK, DEVANAGARI, EMOJI, HEBREW, THAI, Typeface

IDEOGRAPH = r"\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
# The letters that each font draws, and the OpenType name of their script. Arimo draws all others.
SCRIPTS = {
    EMOJI: (r"\u2614\u2615\u26a1-\u2712\u2714-\u2775\u2b50-\u2b55\u200d\ufe0f\U0001f300-\U0001faff", ""),
    CJK: (rf"\u1100-\u11ff\u2190-\u26a0\u2713\u2776-\u2b4f\ufe30-\ufe4f{IDEOGRAPH}", ""),
    ARABIC: (r"\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc", "Arab"),
    HEBREW: (r"\u0590-\u05ff", "Hebr"),
    DEVANAGARI: (r"\u0900-\u097f", "Deva"),
    THAI: (r"\u0e00-\u0e7f", "Thai"),
}
RIGHT_TO_LEFT = (ARABIC, HEBREW)
RUN = re.compile("|".join(f"([{letters}]+(?: +[{letters}]+)*)" for letters, _ in SCRIPTS.values()))
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# A line may end after spaces, a hyphen or an ideograph, but not after an opening mark or before a closing one.
WORD = re.compile(rf"[（「『《【“]*(?:[{IDEOGRAPH}]|[^ \-{IDEOGRAPH}]+-*|-+| )[，。、！？：；）」』》】”…ー]* *")
MEASURING_SIZE = 256
"""Small letters are fitted to whole pixels, which would make a layout depend on the window's size."""
MOST_FONTS = 64


class Fonts:
    """Sizes are in pixels, as in CSS."""

    def __init__(self) -> None:
        pygame.font.init()
        self._fonts: dict[tuple[Typeface, int, bool], pygame.font.Font] = {}

    def render(self, text: str, size: float, color: ColorLike, bold: bool = False) -> pygame.Surface:
        """One line, with its baseline at `ascent(size)`."""
        fonts = [(self._font(typeface, size, bold), run) for typeface, run in runs(text)]
        parts = [(font.render(run, True, color), font.get_ascent()) for font, run in fonts if font.size(run)[0]]
        ascent = self.ascent(size)
        line = pygame.Surface((sum(part.width for part, _ in parts), round(1.3 * size)), pygame.SRCALPHA)
        left = 0
        for part, part_ascent in parts:
            line.blit(part, (left, ascent - part_ascent))
            left += part.width
        return line

    def ascent(self, size: float) -> int:
        return round(size)

    def width(self, text: str, size: float, bold: bool = False) -> float:
        widths = (self._font(typeface, MEASURING_SIZE, bold).size(run)[0] for typeface, run in runs(text))
        return sum(widths) * size / MEASURING_SIZE

    def wrap(self, text: str, size: float, width: float) -> list[str]:
        """Breaks between words, and inside a word only if it is longer than a line."""
        lines = []
        for paragraph in unicodedata.normalize("NFC", text).splitlines() or [""]:
            line = ""
            for word in WORD.findall(paragraph):
                for piece in word if self.width(word, size) > width else [word]:
                    if line and self.width(line + piece, size) > width:
                        lines.append(line)
                        line = ""
                    line += piece
            lines.append(line)
        return lines

    def _font(self, typeface: Typeface, size: float, bold: bool) -> pygame.font.Font:
        key = typeface, max(1, round(size)), bold
        if key not in self._fonts:
            if len(self._fonts) >= MOST_FONTS:
                self._fonts.clear()
            font = self._fonts[key] = pygame.font.Font(typeface.path, key[1])
            font.bold = bold
            if typeface in SCRIPTS and (script := SCRIPTS[typeface][1]):
                font.set_script(script)
            if typeface in RIGHT_TO_LEFT:
                font.set_direction(pygame.DIRECTION_RTL)
        return self._fonts[key]


def runs(text: str) -> list[tuple[Typeface, str]]:
    """The stretches that one font draws, from left to right."""
    typefaces = [ARIMO, *SCRIPTS]
    pieces = RUN.split(UNPRINTABLE.sub(" ", text))
    found = [(typefaces[index % len(typefaces)], piece) for index, piece in enumerate(pieces) if piece]
    return found[::-1] if found and found[0][0] in RIGHT_TO_LEFT else found
