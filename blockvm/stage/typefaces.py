"""The fonts that come with blockvm."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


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
KALAM = Typeface("Kalam", "fontpkg_kalam", "files/Kalam-Regular.ttf")
MARKER = Typeface("Permanent Marker", "fontpkg_permanent_marker", "files/PermanentMarker-Regular.ttf")
DELIUS = Typeface("Delius", "fontpkg_delius", "files/Delius-Regular.ttf")
PIXEL = Typeface("Press Start 2P", "fontpkg_press_start_2p", "files/PressStart2P-Regular.ttf")

EMOJI = re.compile(r"[\u2700-\u2712\u2714-\u2775\u2b50-\u2b55\u200d\ufe0f\U0001f300-\U0001faff]")
"""None of the fonts has these. A letter that no font has would stop the search for the others in its line."""


def font_files(text: str, *typefaces: Typeface) -> list[str]:
    """The files that an SVG's text needs, in the order in which they are searched for a missing letter."""
    fallbacks = (ARIMO,) if text.isascii() else (ARIMO, CJK, SANS, ARABIC, THAI)
    return [typeface.path for typeface in dict.fromkeys(fallbacks + typefaces)]
