"""A program that is started with a double click has no console, or one that closes as soon as it ends."""

import ctypes
import io
import os
import stat
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from functools import cache
from typing import TextIO

from blockvm.translation import tr

MOST_LINES, MOST_LETTERS = 25, 4000
"""In a message box."""


def fill_streams() -> None:
    """On Windows, a program with no console has no standard streams at all."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            setattr(sys, name, os.fdopen(number, "w" if number else "r", encoding="utf-8", closefd=False))


@cache
def has_terminal() -> bool:
    """Whether a person at a shell, or another program, will be able to read what this one has written once it ends."""
    if any(stat.S_ISFIFO(os.fstat(number).st_mode) for number in (1, 2)):
        return True
    return _processes_in_console() > 1 if sys.platform == "win32" else os.isatty(2)


def _processes_in_console() -> int:
    if sys.platform == "win32":
        return int(ctypes.windll.kernel32.GetConsoleProcessList((ctypes.c_ulong * 2)(), 2))
    return 0


def with_errors_seen(name: str, command: Callable[[], int], is_typed: bool) -> int:
    """Keeps a console open until it has been read. With none, a failure is shown in a message box.

    A command with flags has been typed, and may be part of a script, which must not be held up.
    """
    if is_typed or has_terminal():
        return command()
    with redirect_stderr(_Copying(sys.stderr)) as errors:
        status = _status_of(command)
    if _processes_in_console():
        if status or _has_text_in_console():
            with suppress(EOFError, KeyboardInterrupt):
                input("\n" + tr("Press Enter to close this window."))
    elif status:
        _show_box(name, errors.getvalue())
    return status


def _has_text_in_console() -> bool:
    """It goes by the cursor, since pupils' programs write in many ways."""
    sys.stdout.flush()
    # A CONSOLE_SCREEN_BUFFER_INFO, whose third and fourth numbers are the cursor's place.
    state = (ctypes.c_short * 11)()
    if sys.platform == "win32":
        import msvcrt

        ctypes.windll.kernel32.GetConsoleScreenBufferInfo(ctypes.c_void_p(msvcrt.get_osfhandle(1)), state)
    return any(state[2:4])


def _status_of(command: Callable[[], int]) -> int:
    try:
        return command()
    except SystemExit as end:
        if end.code is None or isinstance(end.code, int):
            return end.code or 0
        print(end.code, file=sys.stderr)
    except Exception:
        traceback.print_exc()
    return 1


def _show_box(name: str, text: str) -> None:
    import pygame

    lines = text.strip().splitlines()[-MOST_LINES:]
    if lines:
        with suppress(pygame.error):
            pygame.display.message_box(name, "\n".join(lines)[-MOST_LETTERS:], "error")


class _Copying(io.StringIO):
    """Keeps what is written to a stream."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(text)
        self._stream.flush()
        return super().write(text.encode(errors="replace").decode())
