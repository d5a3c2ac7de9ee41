"""The fonts that come with blockvm."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


class Typeface(NamedTuple):
    family: str
    package: str
    file: str
    """A path inside the package, which pyproject.toml therefore pins. The packages' own lookups take 50 ms."""
    italic_file: str = ""
    weight: int = 400
    face: int = 0
    """Its index in a font collection."""

    @property
    def italic(self) -> "Typeface":
        return self._replace(file=self.italic_file or self.file)

    @property
    def path(self) -> str:
        spec = find_spec(self.package)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"the font package {self.package} is not installed", name=self.package)
        path = Path(spec.origin).parent / self.file
        # The libraries that draw text spell every path in UTF-8, even where the system does not.
        return str(path if os.fsencode(path) == str(path).encode(errors="replace") else _link_to(path))


@cache
def _link_to(path: Path) -> Path:
    import atexit
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    (link := folder / path.name).symlink_to(path)
    return link


ARIMO = Typeface("Arimo", "fontpkg_arimo", "files/Arimo[wght].ttf", "files/Arimo-Italic[wght].ttf")
"""It has the letter widths of Helvetica and Arial."""
SANS = Typeface("Noto Sans", "manimgx_fonts", "NotoSans[wght].ttf", "NotoSans-Italic[wght].ttf")
SERIF = Typeface(
    "Source Serif 4",
    "fontpkg_source_serif_4",
    "files/SourceSerif4[opsz,wght].ttf",
    "files/SourceSerif4-Italic[opsz,wght].ttf",
)
JAPANESE, KOREAN, CHINESE = (
    Typeface(f"Noto Sans CJK {region}", "noto_cjk_sans_otc", "NotoSansCJK-Regular.ttc", face=face)
    for face, region in enumerate(("JP", "KR", "SC"))
)
"""Each has all the characters, in the forms of its region."""
EMOJI = Typeface("Noto Emoji", "manimgx_fonts", "NotoEmoji[wght].ttf")
ARABIC, DEVANAGARI, HEBREW, THAI = (
    Typeface(f"Noto Sans {script}", "manimgx_fonts", f"NotoSans{script}[wght].ttf")
    for script in ("Arabic", "Devanagari", "Hebrew", "Thai")
)
KALAM = Typeface("Kalam", "fontpkg_kalam", "files/Kalam-Regular.ttf")
KALAM_BOLD = Typeface("Kalam", "fontpkg_kalam", "files/Kalam-Bold.ttf", weight=700)
KALAM_LIGHT = Typeface("Kalam", "fontpkg_kalam", "files/Kalam-Light.ttf", weight=300)
PIXEL = Typeface("Press Start 2P", "fontpkg_press_start_2p", "files/PressStart2P-Regular.ttf")

CJK_LETTERS = r"\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"


def cjk_typeface(text: str) -> Typeface:
    """Kana mark a text as Japanese, and Hangul as Korean."""
    if any("ぁ" <= letter <= "ゖ" or "ァ" <= letter <= "ヺ" or "ｦ" <= letter <= "ﾝ" for letter in text):
        return JAPANESE
    return KOREAN if any("가" <= letter <= "힣" or "ㄱ" <= letter <= "ㆎ" for letter in text) else CHINESE


def font_files(text: str, *typefaces: Typeface) -> list[str]:
    """The files that an SVG's text needs, in the order in which they are searched for a missing letter."""
    fallbacks = (ARIMO,) if text.isascii() else (ARIMO, CHINESE, SANS, EMOJI, ARABIC, DEVANAGARI, HEBREW, THAI)
    return [typeface.path for typeface in dict.fromkeys(fallbacks + typefaces)]
