"""Costumes and sounds as files."""

import io

from blockvm.model import Costume, Sound

ASSET_ID = "[0-9a-fA-F]{32}"
EXTENSION = "[0-9a-zA-Z]{1,8}"

_WHITE = b"""<svg xmlns="http://www.w3.org/2000/svg" width="480" height="360">
  <rect width="480" height="360" fill="#fff"/>
</svg>
"""
_BIRD = b"""<svg xmlns="http://www.w3.org/2000/svg" width="48" height="48">
  <path d="M36 18l11 6-11 6z" fill="#ffab19" stroke="#28365c" stroke-width="2" stroke-linejoin="round"/>
  <circle cx="21" cy="24" r="18" fill="#4c97ff" stroke="#28365c" stroke-width="2"/>
  <path d="M9 26q7 10 15 1" fill="none" stroke="#28365c" stroke-width="2" stroke-linecap="round"/>
  <circle cx="28" cy="18" r="5" fill="#fff"/>
  <circle cx="29.5" cy="18" r="2.5" fill="#28365c"/>
</svg>
"""


def default_backdrop() -> Costume:
    return Costume("backdrop1", _WHITE, "svg", (240.0, 180.0))


def default_costume() -> Costume:
    return Costume("costume1", _BIRD, "svg", (24.0, 24.0))


def asset_id(asset: Costume | Sound) -> str:
    """What Scratch calls a file: the MD5 of its bytes."""
    import hashlib  # Slow to import, and playing an .sb3 never needs it.

    return asset.missing_id or hashlib.md5(asset.data, usedforsecurity=False).hexdigest()


def measure(sound: Sound) -> None:
    """Fills in a sound's rate and length from its header. A damaged one is left for the player to warn about."""
    from tinytag import TinyTag, TinyTagException

    try:
        header = TinyTag.get(file_obj=io.BytesIO(sound.data), tags=False)
    except TinyTagException:
        return
    if header.samplerate and header.duration is not None:
        sound.rate, sound.sample_count = header.samplerate, round(header.duration * header.samplerate)
