"""The tiers at which a part of a script can run."""

from enum import IntEnum


class Level(IntEnum):
    PYTHON = 0
    BASELINE = 1
    """Nearly every block is a call of the library. This compiles several times as fast as `OPTIMISED`."""
    OPTIMISED = 2
