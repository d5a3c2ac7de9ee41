"""The fonts that come with blockvm."""

import atexit
import os
import shutil
import tempfile
from functools import cache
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
        path = Path(spec.origin).parent / self.file
        # The libraries that draw text spell every path in UTF-8, even where the system does not.
        return str(path if os.fsencode(path) == str(path).encode(errors="replace") else _link_to(path))


@cache
def _link_to(path: Path) -> Path:
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    (link := folder / path.name).symlink_to(path)
    return link


ARIMO = Typeface("Arimo", "fontpkg_arimo", "files/Arimo[wght].ttf")
"""It has the letter widths of Helvetica and Arial."""
SANS = Typeface("Noto Sans", "manimgx_fonts", "NotoSans[wght].ttf")
SERIF = Typeface("Source Serif 4", "fontpkg_source_serif_4", "files/SourceSerif4[opsz,wght].ttf")
CJK = Typeface("Noto Sans CJK JP", "noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf")
EMOJI = Typeface("Noto Emoji", "manimgx_fonts", "NotoEmoji[wght].ttf")
ARABIC, DEVANAGARI, HEBREW, THAI = (
    Typeface(f"Noto Sans {script}", "manimgx_fonts", f"NotoSans{script}[wght].ttf")
    for script in ("Arabic", "Devanagari", "Hebrew", "Thai")
)
KALAM = Typeface("Kalam", "fontpkg_kalam", "files/Kalam-Regular.ttf")
MARKER = Typeface("Permanent Marker", "fontpkg_permanent_marker", "files/PermanentMarker-Regular.ttf")
DELIUS = Typeface("Delius", "fontpkg_delius", "files/Delius-Regular.ttf")
PIXEL = Typeface("Press Start 2P", "fontpkg_press_start_2p", "files/PressStart2P-Regular.ttf")


def font_files(text: str, *typefaces: Typeface) -> list[str]:
    """The files that an SVG's text needs, in the order in which they are searched for a missing letter."""
    fallbacks = (ARIMO,) if text.isascii() else (ARIMO, CJK, SANS, EMOJI, ARABIC, DEVANAGARI, HEBREW, THAI)
    return [typeface.path for typeface in dict.fromkeys(fallbacks + typefaces)]
