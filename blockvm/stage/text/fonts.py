"""Draws lines of text in any of the scripts that our fonts cover."""

import re
import unicodedata

import pygame
from pygame.typing import ColorLike

from blockvm.stage.text.line_breaks import clusters, words
from blockvm.stage.text.typefaces import (
    ARABIC,
    ARIMO,
    CHINESE,
    CJK_LETTERS,
    DEVANAGARI,
    EMOJI,
    HEBREW,
    THAI,
    Typeface,
    cjk_typeface,
)

# The letters that each font draws, and the OpenType name of their script. Arimo draws all others.
SCRIPTS = {
    EMOJI: (r"\u2614\u2615\u26a1-\u2712\u2714-\u2775\u2b50-\u2b55\u200d\ufe0f\U0001f300-\U0001faff", ""),
    CHINESE: (rf"\u2190-\u26a0\u2713\u2776-\u2b4f{CJK_LETTERS}", ""),
    ARABIC: (r"\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc", "Arab"),
    HEBREW: (r"\u0590-\u05ff", "Hebr"),
    DEVANAGARI: (r"\u0900-\u097f", "Deva"),
    THAI: (r"\u0e00-\u0e7f", "Thai"),
}
RIGHT_TO_LEFT = (ARABIC, HEBREW)
RUN = re.compile("|".join(f"([{letters}]+(?: +[{letters}]+)*)" for letters, _ in SCRIPTS.values()))
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
MEASURING_SIZE = 2048
"""Text is measured at this size, since hinting would make a layout depend on the window's size."""
MAX_FONTS = 64
BOLD_STRENGTH = 1 / 48
"""In ems. Any more would fill the gaps of a dense character."""


class Fonts:
    """Sizes are in pixels, as in CSS."""

    def __init__(self) -> None:
        pygame.font.init()
        self._fonts: dict[tuple[Typeface, int, bool], pygame.font.Font | _CollectionFace] = {}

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
        # The faces in one file have the same widths, and the first is the quickest to measure.
        widths = (self._font(each._replace(face=0), MEASURING_SIZE, bold).size(run)[0] for each, run in runs(text))
        return sum(widths) * size / MEASURING_SIZE

    def wrap(self, text: str, size: float, width: float) -> list[str]:
        """Breaks between words, and inside a word only if it is longer than a line."""
        lines = []
        for paragraph in unicodedata.normalize("NFC", text).splitlines() or [""]:
            line = ""
            for word in words(paragraph):
                for piece in clusters(word) if self.width(word, size) > width else [word]:
                    if line and self.width(line + piece, size) > width:
                        lines.append(line)
                        line = ""
                    line += piece
            lines.append(line)
        return lines

    def _font(self, typeface: Typeface, size: float, bold: bool) -> "pygame.font.Font | _CollectionFace":
        key = typeface, max(1, round(size)), bold
        if key not in self._fonts:
            if len(self._fonts) >= MAX_FONTS:
                self._fonts.clear()
            self._fonts[key] = _CollectionFace(*key) if typeface.face else _open(*key)
        return self._fonts[key]


def _open(typeface: Typeface, size: int, bold: bool) -> pygame.font.Font:
    font = pygame.font.Font(typeface.path, size)
    font.bold = bold
    if typeface in SCRIPTS and (script := SCRIPTS[typeface][1]):
        font.set_script(script)
    if typeface in RIGHT_TO_LEFT:
        font.set_direction(pygame.DIRECTION_RTL)
    return font


class _CollectionFace:
    """A face of a font collection, with the interface of `pygame.font.Font`, which can open only the first."""

    def __init__(self, typeface: Typeface, size: int, bold: bool) -> None:
        from pygame import freetype

        freetype.init()
        self._face = freetype.Font(typeface.path, size, typeface.face, resolution=72, ucs4=True)
        self._face.strong, self._face.origin = bold, True
        self._face.strength = BOLD_STRENGTH

    def get_ascent(self) -> int:
        return self._face.get_sized_ascender(0)

    def size(self, text: str) -> tuple[int, int]:
        advances = (metrics[4] if metrics else self._face.size for metrics in self._face.get_metrics(text))
        return round(sum(advances)), self._face.get_sized_height(0)

    def render(self, text: str, _antialias: bool, color: ColorLike) -> pygame.Surface:
        line = pygame.Surface(self.size(text), pygame.SRCALPHA)
        self._face.render_to(line, (0, self.get_ascent()), text, color)
        return line


def runs(text: str, whole_text: str = "") -> list[tuple[Typeface, str]]:
    """Splits text into runs of one font, from left to right. `whole_text`, if given, decides the CJK region."""
    typefaces = [ARIMO, *SCRIPTS]
    if not text.isascii():
        typefaces[typefaces.index(CHINESE)] = cjk_typeface(whole_text or text)
    pieces = RUN.split(UNPRINTABLE.sub(" ", text))
    found = [(typefaces[index % len(typefaces)], piece) for index, piece in enumerate(pieces) if piece]
    return found[::-1] if found and found[0][0] in RIGHT_TO_LEFT else found
