"""Python's garbage collector, for the commands that build a large project, write it and end."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """They make almost no garbage, and looking for it takes up to two fifths of their time."""
    gc.disable()
    try:
        yield
    finally:
        # Otherwise the first look would go through all that they made.
        gc.freeze()
        gc.enable()
        gc.unfreeze()
