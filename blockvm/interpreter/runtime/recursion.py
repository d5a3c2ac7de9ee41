"""Room for deep recursion. Python has one limit for a whole process, and this is all that ever changes it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from blockvm.limits import CALL_DEPTH

_lock = Lock()
_earlier_limits: list[int] = []
"""One for each use that is going on, in any thread or greenlet. The first is the program's own."""


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Python's calls of Python use no machine stack, so only code that recurses through C must stay out of this."""
    with _lock:
        _earlier_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(CALL_DEPTH, _earlier_limits[0]))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_earlier_limits.pop())
