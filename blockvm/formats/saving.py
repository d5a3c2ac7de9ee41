"""Writes files so that a failure or an interruption leaves what was there whole."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.formats.folder.files import is_inside


def save_file(path: Path, data: bytes) -> None:
    path = Path(os.path.realpath(path))
    with _workshop(path.parent) as workshop:
        _write(workshop / "new", data)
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
    """Each path holds a whole file at every moment, even if the process is killed and cannot undo its work."""
    backups: list[tuple[Path, Path | None]] = []
    try:
        for number, (path, new) in enumerate(changes.items()):
            existed = os.path.lexists(path)
            backup = Path(shutil.copy2(path, workshop / str(number), follow_symlinks=False)) if existed else None
            path.parent.mkdir(parents=True, exist_ok=True)
            backups.append((path, backup))
            _put(path, new)
    except BaseException:
        for path, backup in reversed(backups):
            # What could not be changed cannot be changed back either, and must not stop the rest.
            with suppress(OSError):
                _put(path, backup)
        raise


def _put(path: Path, replacement: Path | None) -> None:
    if replacement is None:
        path.unlink(missing_ok=True)
    else:
        replacement.replace(path)


@contextmanager
def _workshop(parent: Path) -> Iterator[Path]:
    """A temporary folder on the same disk as the destination, so that moving out of it takes one step."""
    parent.mkdir(parents=True, exist_ok=True)
    try:
        workshop = tempfile.TemporaryDirectory(prefix=".blockvm-", dir=parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(parent)) from None
    with workshop as name:
        yield Path(name)


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
