"""The ways in which a part of a script can run."""

from enum import IntEnum


class Level(IntEnum):
    PYTHON = 0
    QUICK = 1
    """Nearly every block is a call of the library. It compiles several times as fast as the next."""
    OPTIMISED = 2
