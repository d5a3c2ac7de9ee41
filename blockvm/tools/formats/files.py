"""The one way in which a project's files are read, so that nothing outside its folder can be."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, closest, megabytes, unreadable
from blockvm.tools.formats.paths import folded, resolved
from blockvm.tools.language import Source
from blockvm.translation import titled, tr


class Files:
    """The files of one folder. `unsaved` holds contents that stand in for those on disk, by their resolved paths."""

    def __init__(self, root: Path, unsaved: Mapping[Path, str | bytes] | None = None) -> None:
        self.root = root
        self.used: set[Path] = set()
        self.listed: set[Path] = set()
        """The folders that a pattern looked in."""
        self.reads: Counter[Path] = Counter()
        """How often each file was read, which for a picture is how many costumes use it."""
        self._unsaved = unsaved or {}
        self._unsaved_names: dict[Path, set[str]] = {}
        for path in self._unsaved:
            for step in path, *path.parents[:-1]:
                self._unsaved_names.setdefault(step.parent, set()).add(step.name)
        self._bytes_read = 0
        self._resolved_root = resolved(root)
        self._inside: set[Path] = set()
        self._listings: dict[Path, dict[str, str]] = {}

    def find(self, name: str, place: Place | None = None) -> Path | None:
        """The file that a name means, if there is one. It is found as on Windows, so that it is on any system."""
        spelling = PureWindowsPath(name)
        path = self.root
        if spelling.anchor or ".." in spelling.parts:
            raise _outside(name, place)
        for part in spelling.parts:
            listing = self._listing(path)
            if not (found := listing.get(part) or listing.get(folded(part))):
                return None
            path /= found
            if path not in self._inside and not resolved(path).is_relative_to(self._resolved_root):
                raise _outside(name, place)
            self._inside.add(path)
        return path if self._unsaved_contents(path) is not None or path.is_file() else None

    def names_in(self, folder: str) -> set[str]:
        """`folder` is spelt exactly. A link that leads outside has none."""
        path = self.root / folder
        if path not in self._inside and not resolved(path).is_relative_to(self._resolved_root):
            return set()
        self.listed.add(path)
        return set(self._listing(path).values())

    def require(self, name: str, place: Place | None) -> Path:
        if path := self.find(name, place):
            return path
        others = [path.relative_to(self.root).as_posix() for path in self._nearby()]
        elsewhere = (other for other in others if Path(other).name == PureWindowsPath(name).name)
        likely = next(elsewhere, None) or closest(name, others, cutoff=0.7)
        hint = (
            tr('Did you mean "{meant}"?', meant=likely)
            if likely
            else tr("Put the file in the project's folder, or take this line out.")
        )
        raise ProjectError(
            Diagnostic(titled("missing-file", 'there is no file called "{name}"', name=name), place, hint)
        )

    def read_bytes(self, path: Path) -> bytes:
        self.used.add(path)
        self.reads[path] += 1
        if isinstance(unsaved := self._unsaved_contents(path), bytes):
            return unsaved
        try:
            self._bytes_read += path.stat().st_size
            if self._bytes_read <= limits.PROJECT_BYTES:
                return path.read_bytes()
        except OSError as error:
            raise ProjectError(Diagnostic(unreadable(error), Place(str(path)))) from None
        title = titled(
            "project-too-large",
            "the project's files come to more than {limit}, which is the limit",
            limit=megabytes(limits.PROJECT_BYTES),
        )
        raise ProjectError(Diagnostic(title, Place(str(path))))

    def read_text(self, path: Path) -> Source:
        self.used.add(path)
        text = self._unsaved_contents(path)
        try:
            return Source(str(path), text if isinstance(text, str) else self.read_bytes(path).decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            place = Place(str(path), error.object.count(b"\n", 0, error.start) + 1)
            hint = tr('Save it again with the encoding "UTF-8".')
            raise ProjectError(Diagnostic(titled("not-utf-8", "this file is not UTF-8 text"), place, hint)) from None

    def _unsaved_contents(self, path: Path) -> str | bytes | None:
        return self._unsaved.get(resolved(path)) if self._unsaved else None

    def _listing(self, folder: Path) -> dict[str, str]:
        """The names in a folder, by their exact and their folded spelling."""
        if folder not in self._listings:
            names = list(self._unsaved_names.get(resolved(folder), ()))
            _, folders, files = next(os.walk(folder), ("", [], []))
            names += sorted(folders + files)
            self._listings[folder] = {folded(name): name for name in names} | {name: name for name in names}
        return self._listings[folder]

    def _nearby(self) -> list[Path]:
        """A few hundred of the project's files, for suggestions."""
        found: list[Path] = []
        for folder, folders, files in os.walk(self.root):
            folders[:] = [name for name in folders if not name.startswith(".")]
            found += [Path(folder, name) for name in files]
            if len(found) > 500:
                break
        return found[:500]


def _outside(name: str, place: Place | None) -> ProjectError:
    hint = tr("A project can use only its own files. Copy it into the folder, and give its name from there.")
    return ProjectError(
        Diagnostic(titled("outside-project", '"{name}" leads outside the project\'s folder', name=name), place, hint)
    )
