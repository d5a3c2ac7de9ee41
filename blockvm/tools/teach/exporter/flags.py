"""Speeds up the sets of flags that the analyses combine hundreds of thousands of times."""

from enum import IntFlag
from functools import cache
from typing import TypeVar

Flags = TypeVar("Flags", bound=IntFlag)


def memoized(flags: type[Flags]) -> type[Flags]:
    """Caches the operators of an `IntFlag`, which are written in Python."""
    for name in ("__or__", "__and__", "__invert__", "__contains__"):
        setattr(flags, name, cache(getattr(flags, name)))
    return flags
