"""Runs in a process of its own, and marks the projects that it is sent."""

import os
import signal
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from blockvm.diagnostics import Diagnostic, ProjectError, reason_for
from blockvm.tools.api.game import Game
from blockvm.tools.editor.memory import Memory
from blockvm.tools.testing.checks import Subject, checks_of, is_python
from blockvm.tools.testing.runner import RunOptions
from blockvm.translation import titled

PICTURE_FRAME = 30
PICTURE_SECONDS = 1.0
"""In CPU time. A slow project has its picture taken at an earlier frame."""
MAX_MESSAGES = 5

Message = tuple[str, Any]
"""The name of a field of the `Row`, and a value to append to it."""


def serve(connection: Connection, checks: Path, run_options: RunOptions) -> None:
    """Answers each path with messages, and then None."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What a pupil prints would spoil the progress bar.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    memory = Memory()
    with suppress(EOFError, BrokenPipeError):
        while path := connection.recv():
            try:
                for message in _mark(path, checks, run_options, memory):
                    connection.send(message)
            except ProjectError as error:
                connection.send(("problem", "\n\n".join(_rendered(error.diagnostics))))
            except Exception as error:
                reason = reason_for(error) if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
                title = titled("crashed", "this project could not be played: {reason}", reason=reason)
                connection.send(("problem", Diagnostic(title).render()))
            connection.send(None)


def _mark(path: Path, checks: Path, run_options: RunOptions, memory: Memory) -> Iterator[Message]:
    if is_python(path):
        os.chdir(path.parent)
    subject = Subject(path)
    with subject.game(run_options) as game:
        problems = _play_opening(game)
        yield "notes", _rendered([*problems, *game.problems, *subject.warnings])
        yield "picture", _jpeg(game.picture().png)
    for check in checks_of(checks, subject, run_options, memory):
        yield "failures", [_rendered(check.run())]


def _play_opening(game: Game) -> Iterable[Diagnostic]:
    """No check could get past a first frame that fails, so that ends the marking."""
    game.step()
    deadline = time.process_time() + PICTURE_SECONDS
    try:
        game.step_until(lambda: time.process_time() > deadline, PICTURE_FRAME - 1)
    except ProjectError as error:
        return error.diagnostics
    return ()


def _rendered(problems: Iterable[Diagnostic]) -> list[str]:
    """The page may be shared, so it holds no whole paths."""
    return list(dict.fromkeys(problem.without_folder().render() for problem in problems))[:MAX_MESSAGES]


def _jpeg(png: bytes) -> bytes:
    from PIL import Image

    Image.open(BytesIO(png)).convert("RGB").save(jpeg := BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()
