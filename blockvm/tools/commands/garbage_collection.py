"""Pauses Python's garbage collector for imports, and for commands that build a project, write it and exit."""

import atexit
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


def skip_final_collection() -> None:
    """The collection at exit takes a sixth of a short command's time. Only a user's Python needs it, to close files."""
    atexit.register(gc.freeze)
