"""Room for deep recursion. Python has one limit for a whole process, and this is all that ever changes it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from blockvm.limits import CALL_DEPTH

_lock = Lock()
_earlier_limits: list[int] = []
"""One for each active `deep_recursion`, in any thread or greenlet. The first is the program's own limit."""


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raises the limit. Calls from Python to Python use no machine stack, but code that recurses in C must stay out."""
    with _lock:
        _earlier_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(CALL_DEPTH, _earlier_limits[0]))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_earlier_limits.pop())
