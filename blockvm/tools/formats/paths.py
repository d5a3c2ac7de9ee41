"""Comparing paths in a way that holds on every system."""

import os
import unicodedata
from pathlib import Path


def folded(name: str) -> str:
    """What a file name comes to on the systems that ignore letter case and the way that accents are stored."""
    return unicodedata.normalize("NFD", name).casefold()


def resolved(path: Path) -> Path:
    """With every link followed. Unlike `Path.resolve` on Python 3.11, it takes a loop of links calmly."""
    return Path(os.path.realpath(path))


def is_inside(path: Path, folder: Path) -> bool:
    return resolved(path).is_relative_to(resolved(folder))
