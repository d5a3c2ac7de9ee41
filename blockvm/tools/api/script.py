"""Tracks the running script, and redirects `time.sleep` and `input` inside one."""

import builtins
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from blockvm.tools.api.errors import is_user_code

RUNNING: ContextVar[Any] = ContextVar("the sprite whose script is running", default=None)
"""Each script runs on its own greenlet, and so has its own value."""

_sleep, _input = time.sleep, builtins.input


def sleep(seconds: float, /) -> None:
    """In a script it waits as the block does, since really sleeping would freeze the window and the other scripts."""
    if (sprite := RUNNING.get()) and is_user_code(sys._getframe(1).f_code):
        sprite.wait(seconds)
    else:
        _sleep(seconds)


def ask(prompt: object = "", /) -> str:
    sprite = RUNNING.get()
    return str(sprite.ask(prompt)) if sprite else _input(prompt)


@contextmanager
def redirecting_builtins() -> Iterator[None]:
    """Replaces `time.sleep` and `input` for the length of a frame."""
    usual = time.sleep, builtins.input
    time.sleep, builtins.input = sleep, ask  # type: ignore[assignment]
    try:
        yield
    finally:
        time.sleep, builtins.input = usual


def redirect_imported_sleep(module: dict[str, Any]) -> None:
    """`from time import sleep` bound the real function before `redirecting_builtins` could replace it."""
    module.update({name: sleep for name, value in module.items() if value is _sleep})
