"""A bounded store for pictures and sounds, which are costly to make and can be made again."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

ENTRY_BYTES = 1000
"""Roughly what the Python objects around an entry take, so that tiny entries are bounded too."""


class Cache:
    """Forgets what was used longest ago once it holds more than `budget` bytes."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.held = 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable) -> Any:
        """What was kept under this key, or None."""
        entry = self._entries.get(key)
        if entry is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def keep(self, key: Hashable, value: object, size: int) -> None:
        self._entries[key] = value, size + ENTRY_BYTES
        self.held += size + ENTRY_BYTES
        while self.held > self.budget and len(self._entries) > 1:
            self.held -= self._entries.popitem(last=False)[1][1]
