"""Where a comment lies, to and from Scratch's JSON."""

from blockvm.model import CommentBox
from blockvm.tools.formats.sb3.records import Json, Record, json_value

LONGEST_COMMENT = 8000
"""Scratch refuses a whole project that has a longer one. TurboWarp keeps the rest as "extraText"."""


def read_box(comment: Record) -> CommentBox:
    position = comment.number("x", 0.0), comment.number("y", 0.0)
    size = comment.number("width", 200.0), comment.number("height", 200.0)
    return CommentBox(*position, *size, comment.get("minimized", bool, False))


def box_json(box: CommentBox) -> Json:
    return {name: json_value(value) for name, value in box._asdict().items()}
