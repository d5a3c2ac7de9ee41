"""Keeps errors visible in a double-clicked program, which has no console or one that closes as it ends."""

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

MAX_LINES, MAX_CHARACTERS = 25, 4000
"""The most that a message box shows."""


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

    `is_typed` means that it was started with flags, perhaps by a script, so it must not wait.
    """
    if is_typed or has_terminal():
        return command()
    with redirect_stderr(_Tee(sys.stderr)) as errors:
        status = _status_of(command)
    if _processes_in_console():
        if status or _has_text_in_console():
            with suppress(EOFError, KeyboardInterrupt):
                input("\n" + tr("Press Enter to close this window."))
    elif status:
        _show_box(name, errors.getvalue())
    return status


def _has_text_in_console() -> bool:
    """Checks the cursor's position, since a pupil's program can write to the console in many ways."""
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

    lines = text.strip().splitlines()[-MAX_LINES:]
    if lines:
        with suppress(pygame.error):
            pygame.display.message_box(name, "\n".join(lines)[-MAX_CHARACTERS:], "error")


class _Tee(io.StringIO):
    """Writes to a stream, and keeps a copy."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(text)
        self._stream.flush()
        return super().write(text.encode(errors="replace").decode())
