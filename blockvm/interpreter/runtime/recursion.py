"""Room for deep recursion, for as long as it is needed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def recursion_limit(depth: int) -> Iterator[None]:
    """Python's calls of Python use no machine stack, so only code that recurses through C must stay out of this."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(depth, usual))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
