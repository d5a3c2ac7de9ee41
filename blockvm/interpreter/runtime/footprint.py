"""Ends a run before its project uses up the computer's memory.

Lists, clones and the inputs of a deep recursion can all hold text, so this goes by how much the process has grown.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from blockvm import limits

if TYPE_CHECKING:
    from psutil import Process

FIRST_LOOK = 0.5
"""Seconds. A run that ends sooner does not pay for importing psutil."""
SECONDS_BETWEEN_LOOKS = 0.05
BYTES_BETWEEN_LOOKS = 20_000_000


class Footprint:
    """Its checks raise `MemoryError`, as the system would if it had a limit."""

    def __init__(self) -> None:
        self._floor = self._taken = self._unseen = 0
        self._next_look = 0.0

    def check_if_due(self) -> None:
        if (now := time.perf_counter()) < self._next_look:
            return
        if self._next_look:
            self._check()
        else:
            self._next_look = now + FIRST_LOOK

    def note(self, size: int) -> None:
        """Follows a block that took many bytes at once."""
        self._unseen += size
        if self._unseen > BYTES_BETWEEN_LOOKS:
            self._check()

    @contextmanager
    def counting_only_this(self) -> Iterator[None]:
        """Leaves out what a program that plays the project has taken for itself since the last time."""
        self._floor = _process_size() - self._taken
        try:
            yield
        finally:
            self._taken = _process_size() - self._floor

    def _check(self) -> None:
        size = _process_size()
        self._floor = self._floor or size
        self._unseen, self._next_look = 0, time.perf_counter() + SECONDS_BETWEEN_LOOKS
        if size - self._floor > limits.MEMORY_BYTES:
            raise MemoryError


def _process_size() -> int:
    return _process(os.getpid()).memory_info().rss


@cache
def _process(pid: int) -> "Process":
    """Finding it takes longer than reading its size. The id changes in a fork."""
    import psutil

    return psutil.Process(pid)
