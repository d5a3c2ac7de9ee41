"""What one reading of a project leaves for the next."""

from functools import lru_cache

from blockvm.tools.language import parse_items
from blockvm.tools.language.syntax import LineCache

MOST_LINES = 100_000
MOST_LISTS = 64


class Memory:
    def __init__(self) -> None:
        self.parse_items = lru_cache(MOST_LISTS)(parse_items)
        self._lines: LineCache = {}

    @property
    def lines(self) -> LineCache:
        """Parsed lines, by their text. Each half-typed one stays, so now and then it starts afresh."""
        if len(self._lines) > MOST_LINES:
            self._lines = {}
        return self._lines
