"""Converts between a custom block's words and Scratch's code for it, such as `jump %s times`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from blockvm.model import PARAMETER, parameter_kinds
from blockvm.tools.language.characters import key


@lru_cache(maxsize=4096)
def labels_of(code: str) -> tuple[str, ...]:
    return tuple(re.sub(r"\\(?=%[snb])", "", label).strip() for label in PARAMETER.split(code)[::2])


def key_of(code: str) -> tuple[str, ...]:
    return tuple(map(key, labels_of(code)))


def booleans_of(code: str) -> list[bool]:
    """Whether each of its slots takes a condition."""
    return [letter == "b" for letter in parameter_kinds(code)]


def code_of(labels: Sequence[str], booleans: Sequence[bool]) -> str:
    words = [PARAMETER.sub(r"\\%\1", label) for label in labels]
    return interleave(words, ["%b" if boolean else "%s" for boolean in booleans])


def interleave(labels: Sequence[str], slots: Sequence[str]) -> str:
    pairs = zip(labels, [*slots, ""], strict=True)
    return " ".join(piece for pair in pairs for piece in pair if piece)
