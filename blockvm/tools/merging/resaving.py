"""Undoes the changes that Scratch and TurboWarp make to a file by just opening it and saving it."""

import io
import math
import re
from collections.abc import Hashable, Iterable
from dataclasses import replace
from xml.etree import ElementTree

from blockvm import limits
from blockvm.model import Block, Costume, Monitor, Sound, Target
from blockvm.tools.formats.sb3.comments import LONGEST_COMMENT
from blockvm.tools.formats.sb3.names import TakenNames

_DRAWN = re.compile("svg|g|path|rect|circle|ellipse|line|polyline|polygon|text|tspan|image|stop|.*Gradient")
_ROUNDING = 4
"""How far a colour can move when a browser decodes a picture and encodes it again."""
_FIRST_COLUMN = 5.0
"""Where the editor puts the monitors that have no place."""

_Shape = tuple[str, str, dict[str, str]]


def restore_target(base: Target, theirs: Target) -> None:
    """Scratch numbers costumes that share a name, brings a direction into its range, and cuts off a long comment."""
    names = TakenNames()
    numbered = {new: costume.name for costume in base.costumes if (new := names.unused(costume.name)) != costume.name}
    if numbered and all(costume.name not in numbered for costume in base.costumes):
        for costume in theirs.costumes:
            costume.name = numbered.get(costume.name, costume.name)
    if math.isclose(math.remainder(theirs.direction - base.direction, 360), 0, abs_tol=1e-9):
        theirs.direction = base.direction
    cut_notes = [note for note in theirs.notes if len(note.text) == LONGEST_COMMENT]
    cut_blocks = [block for block in theirs.blocks() if block.comment and len(block.comment) == LONGEST_COMMENT]
    if cut_notes or cut_blocks:
        whole = _by_start([*(note.text for note in base.notes), *map(_comment, base.blocks())])
        for note in cut_notes:
            note.text = whole.get(note.text, note.text)
        for block in cut_blocks:
            block.comment = whole.get(_comment(block), block.comment)


def restored_monitor(base: Monitor | None, theirs: Monitor) -> Monitor:
    was_unplaced = base is not None and (base.x is None or base.y is None)
    return replace(theirs, x=base.x, y=base.y) if base and was_unplaced and theirs.x == _FIRST_COLUMN else theirs


def restored_sound(base: Sound, theirs: Sound) -> Sound:
    return replace(base, name=theirs.name) if not theirs.data else theirs


def restored_costume(base: Costume, theirs: Costume) -> Costume:
    """Scratch cleans each SVG, doubles each coarse bitmap, and works out a centre that was left to it."""
    if not theirs.data:
        return replace(base, name=theirs.name)
    is_vector = base.extension == theirs.extension == "svg"
    is_same = theirs.data == base.data and (is_vector or theirs.resolution == base.resolution)
    if is_same or (is_vector and _is_cleaned(_shapes(base), _shapes(theirs))):
        scale = 1.0
    elif (base.resolution, theirs.resolution) == (1, 2) and _is_doubled(base.data, theirs.data):
        scale = 2.0
    else:
        return theirs
    center = base.center and theirs.center and (theirs.center[0] / scale, theirs.center[1] / scale)
    is_moved = base.center and center and math.dist(center, base.center) > 1e-6
    return replace(base, name=theirs.name, center=center if is_moved else base.center)


def picture_key(costume: Costume) -> Hashable:
    """Equal for a costume and the one that Scratch saves for it, and mostly not for others."""
    if costume.extension != "svg":
        return costume.data
    shapes = _shapes(costume)
    return tuple((tag, text, values.get("d")) for tag, text, values in shapes) if shapes else costume.data


def _comment(block: Block) -> str:
    return block.comment or ""


def _by_start(texts: Iterable[str]) -> dict[str, str]:
    return {text[:LONGEST_COMMENT]: text for text in texts if len(text) > LONGEST_COMMENT}


def _shapes(costume: Costume) -> list[_Shape]:
    try:
        root = ElementTree.fromstring(costume.data.strip())
    except (ElementTree.ParseError, ValueError, LookupError):
        return []
    tagged = ((element.tag.rpartition("}")[2], element) for element in root.iter())
    return [
        (tag, (element.text or "").strip(), {name: re.sub(r"[\s;'\"]", "", value) for name, value in element.items()})
        for tag, element in tagged
        if _DRAWN.fullmatch(tag)
    ]


def _is_cleaned(old: list[_Shape], new: list[_Shape]) -> bool:
    """Cleaning only takes out attributes, and elements that draw nothing."""
    pairs = zip(old, new, strict=False)
    return 0 < len(old) == len(new) and all(a[:2] == b[:2] and b[2].items() <= a[2].items() for a, b in pairs)


def _is_doubled(coarse: bytes, fine: bytes) -> bool:
    from PIL import Image, ImageChops

    try:
        with Image.open(io.BytesIO(coarse)) as old, Image.open(io.BytesIO(fine)) as new:
            if new.size != (2 * old.width, 2 * old.height) or new.width * new.height > limits.IMAGE_PIXELS:
                return False
            before, after = (picture.convert("RGBA").convert("RGBa") for picture in (old, new))
            difference = ImageChops.difference(before.resize(new.size, Image.Resampling.NEAREST), after)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
    return not any(any(band.histogram()[_ROUNDING + 1 :]) for band in difference.split())
