"""The only ways in which a project's names and text enter Python source: as a name, a literal or a comment."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

LONGEST_NAME = 60
# Tools read these at the start of a comment as orders.
_DIRECTIVE = re.compile(
    r"(^|#)\s*(?=!|noqa|(?:type|ruff|fmt|isort|flake8|yapf|mypy|pyright|pylint)\s*:)", re.IGNORECASE
)
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "slash", "#": "number", "%": "percent", "=": "equal"}


@lru_cache(maxsize=4096)
def identifier(name: str, fallback: str) -> str:
    """As near to the author's name as Python allows. Python treats names that NFKC makes equal as one."""
    name = unicodedata.normalize("NFKC", name)
    kept = "".join(letter if f"a{letter}".isidentifier() and letter.isprintable() else " " for letter in name)
    words = kept.split() or [_SIGNS[sign] for sign in name if sign in _SIGNS]
    joined = re.sub("^_+", "_", unicodedata.normalize("NFKC", "_".join(words)[:LONGEST_NAME]))
    if not joined.strip("_"):
        return fallback
    return joined if joined.isidentifier() else f"{fallback}_{joined}"


class Namespace:
    """Hands out names that differ from each other, from Python's keywords and from those that are reserved."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self._reserved = {*reserved, *keyword.kwlist}
        self._taken: set[str] = set()
        self._last_numbers: dict[str, int] = {}

    def is_free(self, name: str) -> bool:
        return name not in self._taken and name not in self._reserved

    def claim(self, wanted: str) -> str:
        name = f"{wanted}_" if wanted in self._reserved else wanted
        while not self.is_free(name):
            self._last_numbers[wanted] = self._last_numbers.get(wanted, 1) + 1
            name = f"{wanted}_{self._last_numbers[wanted]}"
        self._taken.add(name)
        return name


def visible(text: str) -> str:
    """With an escape for every character that cannot be seen, or that would end the line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)


def escaped(text: str) -> str:
    return visible(text.replace("\\", "\\\\").replace('"', '\\"'))


def quoted(text: str) -> str:
    return f'"{escaped(text)}"'


def without_stray_decimals(number: float) -> float:
    """Dragging a sprite leaves it at a place such as 188.23236515, which nobody typed."""
    return round(number, 2) + 0.0 if abs(number) >= 0.1 and round(number, 4) != number else number


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip().expandtabs(4).splitlines()]


def comment(text: str) -> list[str]:
    return [f"# {_DIRECTIVE.sub(lambda found: found[1] + '. ', visible(line))}".rstrip() for line in _lines(text)]


def docstring(text: str) -> list[str]:
    lines = [re.sub(r'"(?=")|"$', r"\\\g<0>", visible(line).replace("\\", "\\\\")) for line in _lines(text)]
    if len(lines) < 2:
        return [f'"""{line}"""' for line in lines]
    return ['"""' + lines[0], *lines[1:], '"""']
