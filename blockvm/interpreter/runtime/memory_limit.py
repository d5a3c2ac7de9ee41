"""Ends a run before its project uses up the computer's memory.

Lists, clones and the arguments of a deep recursion can all hold text, so the limit is on the growth of the process.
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

FIRST_CHECK_DELAY = 0.5
"""In seconds. A shorter run does not pay for importing psutil."""
POLL_INTERVAL = 0.05
BYTES_BETWEEN_CHECKS = 20_000_000


class MemoryLimit:
    """Polls the size of the process, and raises `MemoryError` when it has grown by more than the limit."""

    def __init__(self) -> None:
        self._baseline = self._used = self._unchecked_bytes = 0
        self._next_check = 0.0

    def check_if_due(self) -> None:
        if (now := time.perf_counter()) < self._next_check:
            return
        if self._next_check:
            self._check()
        else:
            self._next_check = now + FIRST_CHECK_DELAY

    def note_allocation(self, size: int) -> None:
        """Called after a block has allocated many bytes at once, so that the next check comes sooner."""
        self._unchecked_bytes += size
        if self._unchecked_bytes > BYTES_BETWEEN_CHECKS:
            self._check()

    @contextmanager
    def metering(self) -> Iterator[None]:
        """Counts only growth inside this context, so a Python program that plays the project is not charged for its
        own.
        """
        self._baseline = _process_size() - self._used
        try:
            yield
        finally:
            self._used = _process_size() - self._baseline

    def _check(self) -> None:
        size = _process_size()
        self._baseline = self._baseline or size
        self._unchecked_bytes, self._next_check = 0, time.perf_counter() + POLL_INTERVAL
        if size - self._baseline > limits.MEMORY_BYTES:
            raise MemoryError


def _process_size() -> int:
    return _process(os.getpid()).memory_info().rss


@cache
def _process(pid: int) -> "Process":
    """Cached, since making the object takes longer than reading the size. The id changes in a fork."""
    import psutil

    return psutil.Process(pid)
