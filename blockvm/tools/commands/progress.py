"""A progress bar for a long headless run. Its own thread polls the clock, so frames pay nothing for it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from blockvm.interpreter.runtime.clock import Clock
from blockvm.translation import tr

QUIET_SECONDS = 1.0
SECONDS_BETWEEN_UPDATES = 0.2


@contextmanager
def progress_bar(clock: Clock, frames: int | None) -> Iterator[None]:
    """It shows only in a terminal, once the run has lasted a while, and leaves no trace."""
    finished = Event()
    thread = Thread(target=_show, args=(clock, frames, finished), daemon=True)
    if sys.stderr.isatty():
        thread.start()
    try:
        yield
    finally:
        finished.set()
        if thread.is_alive():
            thread.join()


def _show(clock: Clock, frames: int | None, finished: Event) -> None:
    if finished.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), tr("frames"), TimeRemainingColumn()
    console = Console(stderr=True, soft_wrap=True)
    # What the project says is moved above the bar, unless it is going to a file.
    with Progress(
        *columns, console=console, auto_refresh=False, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("", total=frames, completed=clock.frame)
        while not finished.wait(SECONDS_BETWEEN_UPDATES):
            bar.update(task, completed=clock.frame, refresh=True)
