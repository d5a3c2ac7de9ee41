"""Pauses Python's garbage collector for the commands that build a large project, write it and exit."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Such commands make almost no cyclic garbage, and collecting takes up to 40% of their time."""
    gc.disable()
    try:
        yield
    finally:
        # Otherwise the first collection would scan every object that the command made.
        gc.freeze()
        gc.enable()
        gc.unfreeze()
