"""Puts a packed folder in place, whole or not at all, and never over anyone's work."""

import errno
import hashlib
import os
import stat
import zipfile
from pathlib import Path

from blockvm.tools.commands.arguments import has_contents
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.paths import is_inside
from blockvm.tools.packing import layout
from blockvm.tools.signals import uninterrupted
from blockvm.translation import tr

COMMENT = b"Packed by blockvm"
"""It marks a .zip as one that may be replaced."""


def is_zip(out: Path) -> bool:
    return out.suffix.lower() == ".zip" and not out.is_dir()


def refusal(out: Path, program: str, force: bool, sources: set[Path]) -> str | None:
    if not out.exists():
        return None
    if not (is_zip(out) or out.is_dir()):
        return tr('"{out}" is a file. Give the project first, and then a folder or a .zip to write.', out=out)
    replaced = _replaced(out, program)
    if replaced is None or any(is_inside(source, each) for source in sources for each in replaced):
        return tr('"{out}" holds work that packing would destroy or mix with. Choose a new name.', out=out)
    if replaced and not force:
        return tr('"{out}" was packed before. Choose a new name, or add --force to replace it.', out=out)
    return None


def _replaced(out: Path, program: str) -> list[Path] | None:
    """The paths that an earlier pack left. None if anything else is there, or its game has since written files."""
    try:
        if is_zip(out):
            with zipfile.ZipFile(out) as archive:
                return [out] if archive.comment == COMMENT + _digest_of_zip(archive) else None
        if not has_contents(out):
            return []
        settings = layout.Settings.read(out / layout.INTERNAL)
    except (OSError, ValueError, TypeError, zipfile.BadZipFile):
        return None
    old = [out / name for name in (program_name(settings.name), layout.INTERNAL, layout.LICENCES)]
    is_taken = os.path.lexists(out / program) and not (old[0].exists() and old[0].samefile(out / program))
    if is_taken or settings.digest != digest(out / layout.INTERNAL / layout.GAME):
        return None
    return [path for path in old if path.exists()]


def program_name(name: str) -> str:
    return FileNames(layout.INTERNAL, layout.LICENCES).stem(name) + layout.SUFFIX


def digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            whole.update(os.fsencode(path.relative_to(folder)) + hashlib.sha256(path.read_bytes()).digest())
    return whole.hexdigest()


def _digest_of_zip(archive: zipfile.ZipFile) -> bytes:
    """An archiver keeps the comment when someone adds a file."""
    listing = ascii([(entry.filename, entry.CRC) for entry in archive.infolist()])
    return b" " + hashlib.sha256(listing.encode()).hexdigest()[:16].encode()


def place(made: Path, out: Path, program: str) -> None:
    """`made` must be alone in a temporary folder on the same disk. What it replaces is moved into that folder."""
    if is_zip(out):
        _write_zip(made, archive := made.parent / ".zip")
        archive.replace(out)
    elif not out.exists():
        made.rename(out)
    else:
        (old := made.parent / ".old").mkdir()
        moves = [(path, old / path.name) for path in _replaced(out, program) or ()]
        _move_all([*moves, *((path, out / path.name) for path in made.iterdir())])


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Makes all the moves or none. Windows refuses some of them while the old program is running."""
    done: list[tuple[Path, Path]] = []
    with uninterrupted():
        try:
            for source, target in moves:
                if os.path.lexists(target):
                    raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
                done.append((source.rename(target), source))
        except OSError:
            for target, source in reversed(done):
                target.rename(source)
            raise


def _write_zip(folder: Path, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder.parent).as_posix()
            if file.is_symlink():
                link = zipfile.ZipInfo(name)
                link.external_attr = (stat.S_IFLNK | 0o755) << 16
                archive.writestr(link, str(file.readlink()))
            elif file.is_file():
                archive.write(file, name)
        archive.comment = COMMENT + _digest_of_zip(archive)
