"""Writes files so that a failure or an interruption leaves what was there whole."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError, megabytes
from blockvm.tools.formats.paths import is_inside, resolved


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
            raise ProjectError(Diagnostic(f"the new files would come to more than {limit}, which is the limit"))
        self.contents[name] = data


def save_file(path: Path, data: bytes) -> None:
    path = resolved(path)
    with _workshop(path.parent) as workshop:
        _write(workshop / "new", data)
        if path.is_file():
            shutil.copymode(path, workshop / "new")
        (workshop / "new").replace(path)


def save_folder(folder: Path, files: Mapping[str, bytes], obsolete: Iterable[Path] = ()) -> None:
    """Writes all of `files` and removes all of `obsolete`, or does neither. Other files in the folder stay."""
    exists = folder.is_dir()
    with _workshop(folder if exists else folder.parent) as workshop:
        for name, data in files.items():
            _write(workshop / "new" / name, data)
        if not exists:
            (workshop / "new").rename(folder)
            return
        replacements: dict[Path, Path | None] = {folder / name: workshop / "new" / name for name in files}
        # Removals go first: where letter case is ignored, the old cat.blk is also the new Cat.blk.
        removals: dict[Path, Path | None] = {path: None for path in obsolete if path not in replacements}
        for path in removals | replacements:
            if not is_inside(path.parent, folder):
                raise ProjectError(Diagnostic(f'"{path.parent}" is a link that leads outside "{folder}"'))
        _swap(removals | replacements, workshop)
    for path in removals:
        for emptied in path.relative_to(folder).parents[:-1]:
            with suppress(OSError):
                (folder / emptied).rmdir()


def _swap(changes: Mapping[Path, Path | None], workshop: Path) -> None:
    """The slow work comes first, so that a process that is killed outright is very unlikely to be caught halfway."""
    backups: dict[Path, Path] = {}
    for number, path in enumerate(changes):
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            backups[path] = workshop / str(number)
            shutil.copy2(path, backups[path], follow_symlinks=False)
    try:
        for path, new in changes.items():
            _put(path, new)
    except BaseException:
        for path in reversed(list(changes)):
            # What could not be changed cannot be changed back either, and must not stop the rest.
            with suppress(OSError):
                _put(path, backups.get(path))
        raise


def _put(path: Path, replacement: Path | None) -> None:
    if replacement is None:
        path.unlink(missing_ok=True)
    else:
        replacement.replace(path)


@contextmanager
def _workshop(parent: Path) -> Iterator[Path]:
    """A temporary folder on the same disk as the destination, so that moving out of it takes one step."""
    # Not from tempfile, whose folders are private: on Windows, what is moved out of one stays private.
    workshop = parent / f".blockvm-{os.urandom(4).hex()}"
    try:
        workshop.mkdir(parents=True)
        yield workshop
    except OSError as error:
        raise ProjectError(Diagnostic(f'nothing was written to "{parent}": {error.strerror or error}')) from None
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
