"""Keeps the system's libraries from cluttering the terminal."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def muted_errors() -> Iterator[None]:
    """While SDL looks for a screen or a sound card, each library that finds none writes to standard error."""
    standard_error, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(standard_error, 2)
        os.close(standard_error)
        os.close(nowhere)
