"""The script that is running, and the Python functions that mean something else inside one."""

import builtins
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from blockvm.tools.api.mistakes import is_pupils

RUNNING: ContextVar[Any] = ContextVar("the sprite whose script is running", default=None)
"""Each script has a greenlet, and each greenlet a value of its own."""

_sleep, _input = time.sleep, builtins.input


def sleep(seconds: float, /) -> None:
    """Python's own would stop the window and every other script."""
    if (sprite := RUNNING.get()) and is_pupils(sys._getframe(1).f_code):
        sprite.wait(seconds)
    else:
        _sleep(seconds)


def ask(prompt: object = "", /) -> str:
    sprite = RUNNING.get()
    return str(sprite.ask(prompt)) if sprite else _input(prompt)


@contextmanager
def waiting_and_asking() -> Iterator[None]:
    """Puts these in the place of `time.sleep` and `input`, for the length of a frame."""
    usual = time.sleep, builtins.input
    time.sleep, builtins.input = sleep, ask  # type: ignore[assignment]
    try:
        yield
    finally:
        time.sleep, builtins.input = usual


def redirect_imported_sleep(module: dict[str, Any]) -> None:
    """`from time import sleep` has taken Python's own before any frame."""
    module.update({name: sleep for name, value in module.items() if value is _sleep})
