"""Cuts the largest font, that of Chinese, Japanese and Korean, down to the letters that a game can show."""

import io
import unicodedata
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path

from blockvm.model import Block, Costume, Project
from blockvm.stage.costumes.skin import DamagedError
from blockvm.stage.costumes.svg import read_svg
from blockvm.stage.text.typefaces import CHINESE, JAPANESE, KOREAN
from blockvm.translation import LOCALES

TYPING_OPCODES = {"sensing_askandwait", "tw_getLastKeyPressed"}
"""With these blocks, the player can bring in any letter."""
ALWAYS_KEPT = (*range(0x20, 0x250), *range(0x2000, 0x2C00), *range(0x3000, 0x3040), *range(0xFF00, 0xFF61))
"""Latin letters, signs and punctuation, which the window may draw from this font too."""


def letters_of(project: Project) -> set[str] | None:
    """The letters that a project can show, or None if the player can type. No block can make a new letter."""
    if any(block.opcode in TYPING_OPCODES for target in project.targets for block in target.blocks()):
        return None
    text = "".join(_texts(project)) + "".join(path.read_text(encoding="utf-8") for path in LOCALES.glob("*.po"))
    text = "".join(set(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")))
    return {*text, *map(chr, ALWAYS_KEPT), *(each for letter in text for each in unicodedata.normalize("NFC", letter))}


def _texts(project: Project) -> Iterator[str]:
    pending: list[object] = [project]
    while pending:
        match thing := pending.pop():
            case str():
                yield unicodedata.normalize("NFC", thing) + thing
            case dict():
                pending += [*thing, *thing.values()]
            case list():
                pending += thing
            case Block():
                pending += thing.inputs, thing.fields, thing.stacks, thing.signature
            case Costume():
                pending += thing.name, _words_in(thing.data)
            case _ if is_dataclass(thing):
                pending += (getattr(thing, field.name) for field in fields(thing))


def _words_in(picture: bytes) -> str:
    try:
        return "".join(read_svg(picture).itertext())
    except DamagedError:
        return ""


def trim(internal: Path, letters: set[str]) -> None:
    from fontTools import subset
    from fontTools.ttLib import TTCollection

    path = internal / CHINESE.package / CHINESE.file
    collection = TTCollection(io.BytesIO(path.read_bytes()), recalcBBoxes=False, recalcTimestamp=False)
    del collection.fonts[max(each.face for each in (CHINESE, JAPANESE, KOREAN)) + 1 :]
    options = subset.Options(name_IDs=["*"], name_languages=["*"], notdef_outline=True, prune_unicode_ranges=False)
    for font in collection.fonts:
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=map(ord, letters))
        subsetter.subset(font)
    collection.save(path)
