"""Finds each pupil's project in a folder."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from blockvm.tools.formats.folder import MANIFEST
from blockvm.translation import tr

PROJECT_SUFFIXES = (".sb3", ".sb2", ".blk", ".py")
MAIN = "main.py"


@dataclass
class Row:
    """One pupil's results, which fill in as they arrive."""

    name: str
    path: Path
    failures: list[list[str]] = field(default_factory=list)
    """For each check that has run, its failure messages. A check that passed has none."""
    problem: str = ""
    """Why the other checks could not run."""
    notes: list[str] = field(default_factory=list)
    """The project's own errors and warnings, from playing it with no check."""
    picture: bytes = b""

    def passed(self, checks: int) -> list[bool]:
        return [not messages for messages in self.failures] + [False] * (checks - len(self.failures))


def without_error_label(message: str) -> str:
    return message.removeprefix(tr("error: {title}", title=""))


def find_submissions(folder: Path, ignored: Collection[Path]) -> tuple[list[Row], list[Path]]:
    """A row for each project, in natural order of their names, and the top-level entries that are not projects."""
    found = list(_entries(folder, {path.resolve() for path in ignored}, is_top=True))
    rows = [Row(path.relative_to(folder).as_posix(), path) for path, is_project in found if is_project]
    rows.sort(key=lambda row: re.sub("[0-9]+", lambda digits: digits[0].zfill(20), row.name.casefold()))
    return rows, [path for path, is_project in found if not is_project]


def _entries(folder: Path, ignored: set[Path], is_top: bool = False) -> Iterator[tuple[Path, bool]]:
    """Hidden files, such as those that a Mac adds to a zip, and links are left alone."""
    paths = [Path(entry) for entry in os.scandir(folder) if not entry.is_symlink()]
    paths = sorted(path for path in paths if not path.name.startswith((".", "__")) and path.resolve() not in ignored)
    files = {path.name.lower(): path for path in paths if path.is_file()}
    if not is_top and (MANIFEST in files or MAIN in files):
        yield folder if MANIFEST in files else files[MAIN], True
        return
    for path in paths:
        if path.is_file():
            if (is_project := path.suffix.lower() in PROJECT_SUFFIXES) or is_top:
                yield path, is_project
        elif path.is_dir():
            inside = list(_entries(path, ignored)) if os.access(path, os.R_OK | os.X_OK) else []
            yield from inside or [(path, False)] * is_top
