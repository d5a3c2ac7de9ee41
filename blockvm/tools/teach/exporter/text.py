"""Makes a project's text safe as a Python identifier, literal or comment. It enters the source in no other way."""

import keyword
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

MAX_NAME_LENGTH = 60
# Linters and type checkers treat a comment that starts with one of these as a directive.
_DIRECTIVE = re.compile(
    r"(^|#)\s*(?=!|noqa|(?:type|ruff|fmt|isort|flake8|yapf|mypy|pyright|pylint)\s*:)", re.IGNORECASE
)
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "slash", "#": "number", "%": "percent", "=": "equal"}


@lru_cache(maxsize=4096)
def identifier(name: str, fallback: str) -> str:
    """The closest valid identifier. It is normalised, since Python treats NFKC-equal names as the same."""
    name = unicodedata.normalize("NFKC", name)
    kept = "".join(letter if f"a{letter}".isidentifier() and letter.isprintable() else " " for letter in name)
    words = kept.split() or [_SIGNS[sign] for sign in name if sign in _SIGNS]
    joined = re.sub("^_+", "_", unicodedata.normalize("NFKC", "_".join(words)[:MAX_NAME_LENGTH]))
    if not joined.strip("_"):
        return fallback
    return joined if joined.isidentifier() else f"{fallback}_{joined}"


class Namespace:
    """Allocates unique names that avoid Python's keywords and a reserved set."""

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
    """Escapes every character that is invisible or would end the line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)


def escaped(text: str) -> str:
    return visible(text.replace("\\", "\\\\").replace('"', '\\"'))


def quoted(text: str) -> str:
    return f'"{escaped(text)}"'


def without_drag_decimals(number: float) -> float:
    """Rounds a value such as 188.23236515, which comes from dragging a sprite."""
    return round(number, 2) + 0.0 if abs(number) >= 0.1 and round(number, 4) != number else number


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip().expandtabs(4).splitlines()]


def comment_lines(text: str) -> list[str]:
    return [f"# {_DIRECTIVE.sub(lambda found: found[1] + '. ', visible(line))}".rstrip() for line in _lines(text)]


def docstring(text: str) -> list[str]:
    lines = [re.sub(r'"(?=")|"$', r"\\\g<0>", visible(line).replace("\\", "\\\\")) for line in _lines(text)]
    if len(lines) < 2:
        return [f'"""{line}"""' for line in lines]
    return ['"""' + lines[0], *lines[1:], '"""']
