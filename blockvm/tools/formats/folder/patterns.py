"""Patterns in project.yaml, such as `costumes/Star/*.svg`. A `*` stands for any part of one file's or folder's name."""

import re
from fnmatch import fnmatchcase
from pathlib import PureWindowsPath

from blockvm.diagnostics import Place
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.paths import folded


def is_pattern(name: str) -> bool:
    return "*" in name


def matches(pattern: str, name: str) -> bool:
    wanted, parts = PureWindowsPath(pattern).parts, PureWindowsPath(name).parts
    return len(wanted) == len(parts) and all(map(_matches_part, wanted, parts))


def expanded(pattern: str, files: Files, place: Place | None) -> list[str]:
    """The names of the files that it matches, in natural order. Raises `ProjectError` if it leads outside."""
    if files.find(pattern, place):
        return [pattern]
    names = [""]
    for part in PureWindowsPath(pattern).parts:
        inside = ((folder, name) for folder in names for name in files.names_in(folder) if _matches_part(part, name))
        names = [f"{folder}/{name}".removeprefix("/") for folder, name in inside]
    return sorted((name for name in names if files.find(name, place)), key=_natural_key)


def _matches_part(pattern: str, name: str) -> bool:
    """As in a shell, `*` passes over hidden files. `[` and `?` are ordinary characters."""
    is_hidden = name.startswith(".") and not pattern.startswith(".")
    return not is_hidden and fnmatchcase(folded(name), re.sub(r"[\[?]", r"[\g<0>]", folded(pattern)))


def _natural_key(name: str) -> tuple[list[list[int | str]], str]:
    """`walk`, `walk2`, `walk10`."""
    parts = (re.split("([0-9]+)", folded(part)) for part in PureWindowsPath(name).with_suffix("").parts)
    return [[int(piece) if index % 2 else piece for index, piece in enumerate(part)] for part in parts], name
