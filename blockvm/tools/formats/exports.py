"""The copies that a project folder keeps of the files that went to Scratch and came back, for merges to compare with.

Each export has a stamp, which Scratch and TurboWarp keep when they save it. A copy is filed under its stamp, and
beside it the text that it was exported from.
"""

import hashlib
from pathlib import Path

from blockvm.tools.formats.paths import is_inside
from blockvm.tools.formats.saving import HISTORY, history_folder, save_file

_EXPORTS = "exports"
_ALWAYS_KEPT = 10
_KEPT_BYTES = 200_000_000


def remember_export(folder: Path, stamp: str, data: bytes, source: bytes) -> None:
    _save(history_folder(folder, _EXPORTS) / f"{stamp}.json", source)
    _remember(folder, f"{stamp}.sb3", data)


def remember_merge(folder: Path, stamp: str, data: bytes) -> None:
    _remember(folder, f"{stamp}-merged-{hashlib.sha256(data).hexdigest()[:16]}.sb3", data)


def find_export(folder: Path, stamp: str) -> Path | None:
    return next((path for path in _copies(folder) if path.stem == stamp), None)


def find_source(folder: Path, stamp: str) -> Path | None:
    path = folder / HISTORY / _EXPORTS / f"{stamp}.json"
    return path if is_inside(path, folder) and path.is_file() else None


def find_merges(folder: Path, stamp: str) -> list[Path]:
    """The files that came from that export and have been merged, newest first."""
    return [path for path in _copies(folder) if path.stem.startswith(f"{stamp}-merged-")]


def _remember(folder: Path, name: str, data: bytes) -> None:
    _save(history_folder(folder, _EXPORTS) / name, data)
    size = 0
    for number, copy in enumerate(_copies(folder)):
        size += copy.stat().st_size
        if number >= _ALWAYS_KEPT and size > _KEPT_BYTES:
            copy.unlink()
            copy.with_suffix(".json").unlink(missing_ok=True)


def _save(path: Path, data: bytes) -> None:
    if path.is_symlink():
        path.unlink()
    save_file(path, data)


def _copies(folder: Path) -> list[Path]:
    found = (path for path in (folder / HISTORY / _EXPORTS).glob("*.sb3") if is_inside(path, folder) and path.is_file())
    return sorted(found, key=lambda path: -path.stat().st_mtime_ns)
