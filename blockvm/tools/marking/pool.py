"""Keeps a worker on each core, and replaces one whose project takes too long or too much memory.

The standard library's pools cannot end one task without losing the others.
"""

import multiprocessing
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from pathlib import Path

import psutil

from blockvm.diagnostics import Diagnostic, megabytes
from blockvm.tools.marking.submissions import Row
from blockvm.tools.marking.worker import serve
from blockvm.tools.testing.checks import is_python
from blockvm.tools.testing.runner import RunOptions
from blockvm.translation import Title, titled, titled_plural, tr

MAX_BYTES = 1_200_000_000
"""The memory limit of a worker and its child processes."""
POLL_INTERVAL = 0.05
WALL_CLOCK_FACTOR = 3
"""The limit is on CPU time, so that a busy computer fails nobody. The wall-clock limit is this many times it."""


@dataclass(frozen=True)
class Job:
    checks: Path
    run_options: RunOptions
    seconds: float
    """The CPU time allowed for each project."""


def mark_all(rows: list[Row], job: Job, cores: int) -> Iterator[Row]:
    """Fills in the rows, and gives each as it is finished."""
    waiting, idle, busy = deque(rows), list[_Worker](), list[_Worker]()
    try:
        while waiting or busy:
            while waiting and len(busy) < cores:
                row = waiting.popleft()
                # A pupil's Python can change anything in its process, so it gets a new one that nobody else will use.
                busy.append(idle.pop() if idle and not is_python(row.path) else _Worker(job))
                busy[-1].begin(row)
            wait([worker.connection for worker in busy], POLL_INTERVAL)
            for worker in [each for each in busy if each.has_finished()]:
                busy.remove(worker)
                if worker.is_reusable:
                    idle.append(worker)
                else:
                    worker.end()
                yield worker.row
    finally:
        for worker in idle + busy:
            worker.end()


class _Worker:
    row: Row

    def __init__(self, job: Job) -> None:
        self._seconds = job.seconds
        context = multiprocessing.get_context("spawn")
        self.connection, child_end = context.Pipe()
        self._process = context.Process(
            target=serve, args=(child_end, job.checks.absolute(), job.run_options), daemon=True
        )
        self._process.start()
        child_end.close()
        self._root = psutil.Process(self._process.pid)
        self._tree = [self._root]
        self.is_reusable = False

    def begin(self, row: Row) -> None:
        self.row, self.is_reusable = row, False
        self._began, self._next_tree_update = time.monotonic(), 0.0
        self._seconds_before, _ = self._usage()
        with suppress(OSError):
            self.connection.send(row.path.absolute())

    def has_finished(self) -> bool:
        try:
            while self.connection.poll():
                if (message := self.connection.recv()) is None:
                    # A large worker is replaced, so that the next pupil is not charged for this one's memory.
                    self.is_reusable = not is_python(self.row.path) and self._usage()[1] < MAX_BYTES / 2
                    return True
                field, value = message
                setattr(self.row, field, getattr(self.row, field) + value)
        except (EOFError, OSError):
            return self._give_up(titled("crashed", "this project ended the process that was playing it"))
        seconds, size = self._usage()
        if size > MAX_BYTES:
            return self._give_up(
                titled("out-of-memory", "this project used more than {limit} of memory", limit=megabytes(MAX_BYTES))
            )
        if max(seconds - self._seconds_before, (time.monotonic() - self._began) / WALL_CLOCK_FACTOR) > self._seconds:
            title = titled_plural(
                "timeout",
                "this project took more than {count:,.10g} second",
                "this project took more than {count:,.10g} seconds",
                self._seconds,
            )
            return self._give_up(title, tr("If it is only slow, allow more with --timeout."))
        return False

    def _give_up(self, title: Title, hint: str = "") -> bool:
        self.row.problem = Diagnostic(title, hint=hint).render()
        return True

    def _usage(self) -> tuple[float, int]:
        """The CPU seconds and resident bytes of the worker's process tree."""
        if (now := time.monotonic()) > self._next_tree_update:
            self._next_tree_update = now + 1
            self._update_tree()
        seconds, size = 0.0, 0
        for process in self._tree:
            with suppress(psutil.Error):
                seconds, size = seconds + sum(process.cpu_times()[:2]), size + process.memory_info().rss
        return seconds, size

    def _update_tree(self) -> None:
        """This is slow, since it lists every process on the computer."""
        with suppress(psutil.Error):
            self._tree = [self._root, *self._root.children(recursive=True)]

    def end(self) -> None:
        self._update_tree()
        for process in self._tree:
            with suppress(psutil.Error):
                process.kill()
        self._process.join()
        self.connection.close()
