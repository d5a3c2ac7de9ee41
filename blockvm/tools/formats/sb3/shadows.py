"""Shadows are the blocks in which Scratch keeps a slot's typed value or menu choice."""

import re

from blockvm.model import Literal

PRIMITIVES = {
    4: ("math_number", "NUM"),
    5: ("math_positive_number", "NUM"),
    6: ("math_whole_number", "NUM"),
    7: ("math_integer", "NUM"),
    8: ("math_angle", "NUM"),
    9: ("colour_picker", "COLOUR"),
    10: ("text", "TEXT"),
    11: ("event_broadcast_menu", "BROADCAST_OPTION"),
    12: ("data_variable", "VARIABLE"),
    13: ("data_listcontents", "LIST"),
}
"""The blocks that a file abbreviates to an array, by its first item: their opcode and only field."""


def likely_shadow(value: Literal) -> tuple[str, str]:
    """The shadow for a value in a slot that the block table does not know."""
    is_number = isinstance(value, float) or re.fullmatch(r"-?[0-9.]+", str(value))
    return PRIMITIVES[4 if is_number else 10]
