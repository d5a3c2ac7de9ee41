"""Every block, defined once, in the module of its palette category."""

from blockvm.interpreter.blocks import (
    control,
    data,
    events,
    language,
    looks,
    motion,
    music,
    operators,
    pen,
    procedures,
    sensing,
    sound,
    turbowarp,
)
from blockvm.interpreter.blocks.table import BLOCKS

__all__ = [
    "BLOCKS",
    "control",
    "data",
    "events",
    "language",
    "looks",
    "motion",
    "music",
    "operators",
    "pen",
    "procedures",
    "sensing",
    "sound",
    "turbowarp",
]
