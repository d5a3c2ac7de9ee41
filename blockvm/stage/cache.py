"""A cache for pictures and sounds, which are costly to make."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

ENTRY_BYTES = 1000
"""Roughly what the Python objects around an entry take, so that tiny entries are bounded too."""


class Cache:
    """Evicts the least recently used entries once it holds more than `budget` bytes."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.bytes_used = 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable) -> Any:
        """The value for this key, or None."""
        entry = self._entries.get(key)
        if entry is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def put(self, key: Hashable, value: object, size: int) -> None:
        self._entries[key] = value, size + ENTRY_BYTES
        self.bytes_used += size + ENTRY_BYTES
        while self.bytes_used > self.budget and len(self._entries) > 1:
            self.bytes_used -= self._entries.popitem(last=False)[1][1]
