"""Writes files so that a failure, an interruption or a kill leaves the old work or the new, and never a mixture.

No system changes several files in one step. So a change to a folder is prepared aside, and one rename makes it the
folder's pending change. Whoever finds a pending change carries it out, and doing so twice does no harm.
"""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError, megabytes, unwritten
from blockvm.tools.formats.folder import MANIFEST
from blockvm.tools.formats.paths import folded, is_inside, resolved
from blockvm.tools.signals import uninterrupted
from blockvm.translation import titled

HISTORY = ".blockvm"
"""The hidden folder in which a project keeps its past."""
_PENDING = f"{HISTORY}/pending"
"""It holds the files to put in place under "new", and an empty file for each one to remove under "removed"."""


class NewFiles:
    """The files of a folder that is yet to be written, by their paths within it."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}
        self._size = 0

    def add(self, name: str, data: bytes) -> None:
        # An archive holds a file once, however many costumes use it, so a small one can make a huge folder.
        self._size += len(data)
        if self._size > limits.PROJECT_BYTES:
            limit = megabytes(limits.PROJECT_BYTES)
            raise ProjectError(
                Diagnostic(
                    titled(
                        "project-too-large",
                        "the new files would come to more than {limit}, which is the limit",
                        limit=limit,
                    )
                )
            )
        self.contents[name] = data


def save_file(path: Path, data: bytes) -> None:
    path = resolved(path)
    with staging_in(path.parent) as staging:
        _write(staging / "new", data, replaced=path)
        (staging / "new").replace(path)


def save_folder(folder: Path, files: Mapping[str, bytes], obsolete: Iterable[Path] = ()) -> Path | None:
    """Writes all of `files` and removes all of `obsolete`, or does neither. Other files in the folder stay.

    If anything was replaced or removed, the result is the folder that has a copy of it.
    """
    if not folder.is_dir():
        with staging_in(folder.parent) as staging:
            for name, data in files.items():
                _write(staging / "new" / name, data)
            (staging / "new").rename(folder)
        return None
    finish_saving(folder)
    removed = [name for path in obsolete if (name := path.relative_to(folder).as_posix()) not in files]
    # Where letter case is ignored, removing cat.blk removes Cat.blk too.
    gone = set(map(folded, removed))
    new = [name for name, data in files.items() if folded(name) in gone or not holds(folder / name, data)]
    if not removed and not new:
        return None
    _check_inside(folder, [*removed, *new])
    with staging_in(folder) as staging:
        for name in removed:
            _write(staging / "removed" / name, b"")
        for name in new:
            _write(staging / "new" / name, files[name], replaced=folder / name)
        with uninterrupted():
            return _commit(folder, staging, removed, new)


def finish_saving(folder: Path) -> None:
    """Completes the change of a process that was killed, if there is one."""
    if not (folder / _PENDING).is_dir():
        return
    removed, new = _pending_names(folder, "removed"), _pending_names(folder, "new")
    _check_inside(folder, [*removed, *new])
    with uninterrupted():
        # Someone may have edited a file since.
        _back_up(folder, [*removed, *new])
        _carry_out(folder, removed, new)
        _tidy(folder, removed)


def history_folder(folder: Path, name: str) -> Path:
    """Makes a folder within the project's history, which version control is told to ignore."""
    path = folder / HISTORY / name
    if resolved(path) != resolved(folder) / HISTORY / name:
        raise ProjectError(
            Diagnostic(titled("linked-folder", '"{path}" is a link, and should be an ordinary folder', path=path))
        )
    path.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), (folder / HISTORY / ".gitignore").open("xb") as file:
        file.write(b"*\n")
    return path


def _commit(folder: Path, staging: Path, removed: list[str], new: list[str]) -> Path | None:
    backup = _back_up(folder, [*removed, *new])
    (folder / HISTORY).mkdir(exist_ok=True)
    staging.rename(folder / _PENDING)
    try:
        _carry_out(folder, removed, new)
    except BaseException:
        _undo(folder, removed, new, backup)
        (folder / _PENDING).rename(staging)
        _tidy(folder, new)
        raise
    _tidy(folder, removed)
    return backup


def _carry_out(folder: Path, removed: list[str], new: list[str]) -> None:
    for name in removed:
        (folder / name).unlink(missing_ok=True)
        (folder / _PENDING / "removed" / name).unlink(missing_ok=True)
    # The manifest goes first, since it is what marks a folder as a project to be opened, and so finished.
    for name in sorted(new, key=lambda name: name != MANIFEST):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # Another process, such as `run --watch`, may have got there first.
        with suppress(FileNotFoundError):
            (folder / _PENDING / "new" / name).replace(folder / name)


def _undo(folder: Path, removed: list[str], new: list[str], backup: Path | None) -> None:
    """Each step goes back into the pending change before it is undone, so that a kill here does no harm either."""
    pending = folder / _PENDING
    placed = [name for name in new if not (pending / "new" / name).exists()]
    deleted = [name for name in removed if not (pending / "removed" / name).exists()]
    for name in placed:
        (folder / name).replace(pending / "new" / name)
    for name in deleted:
        (pending / "removed" / name).touch()
    for name in placed + deleted:
        if backup and os.path.lexists(backup / name):
            shutil.copy2(backup / name, folder / name, follow_symlinks=False)


def _back_up(folder: Path, names: list[str]) -> Path | None:
    if not (existing := [name for name in names if os.path.lexists(folder / name)]):
        return None
    backups, now = history_folder(folder, "backups"), time.strftime("%Y-%m-%d_%H.%M.%S")
    choices = (backups / (now if number == 1 else f"{now}_{number}") for number in count(1))
    backup = next(choice for choice in choices if not os.path.lexists(choice))
    for name in existing:
        (backup / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / name, backup / name, follow_symlinks=False)
    return backup


def _tidy(folder: Path, removed: list[str]) -> None:
    shutil.rmtree(folder / _PENDING, ignore_errors=True)
    for name in [*removed, _PENDING]:
        for emptied in Path(name).parents[:-1]:
            with suppress(OSError):
                (folder / emptied).rmdir()


def _pending_names(folder: Path, part: str) -> list[str]:
    """The folder may be a stranger's, so links and hidden files, such as those of git, are left out."""
    root = resolved(folder) / _PENDING / part
    names = [path.relative_to(root) for path in root.rglob("*") if path.is_file() and resolved(path) == path]
    return [name.as_posix() for name in names if not any(step.startswith(".") for step in name.parts)]


def _check_inside(folder: Path, names: list[str]) -> None:
    for parent in dict.fromkeys((folder / name).parent for name in [*names, _PENDING]):
        inner = resolved(parent).relative_to(resolved(folder)) if is_inside(parent, folder) else None
        if inner is None or (inner != parent.relative_to(folder) and any(step[0] == "." for step in inner.parts)):
            raise ProjectError(
                Diagnostic(
                    titled(
                        "outside-project",
                        '"{parent}" is a link that leads outside the project in "{folder}"',
                        parent=parent,
                        folder=folder,
                    )
                )
            )


def holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


@contextmanager
def staging_in(parent: Path) -> Iterator[Path]:
    """A temporary folder on the same disk as the destination, so that moving out of it takes one step."""
    # Not from tempfile, whose folders are private: on Windows, what is moved out of one stays private.
    staging = parent / f".blockvm-{os.urandom(4).hex()}"
    try:
        staging.mkdir(parents=True)
        yield staging
    except OSError as error:
        raise ProjectError(Diagnostic(unwritten(parent, error))) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write(path: Path, data: bytes, replaced: Path | None = None) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(data)
        if replaced and replaced.is_file():
            # Otherwise a power cut could leave an empty file in place of the old one.
            file.flush()
            os.fsync(file.fileno())
            shutil.copymode(replaced, path)
