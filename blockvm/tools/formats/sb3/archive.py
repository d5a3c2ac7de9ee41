"""Opens the zip around a Scratch project. Nothing is unpacked to disk, so a member's name is only a label."""

import json
import re
import zipfile
import zlib
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, megabytes
from blockvm.translation import Title, comma_list, titled, tr, tr_noop

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)
_SAVE_AGAIN = tr_noop(
    'Open it in Scratch 3, choose "File", then "Save to your computer", and use the .sb3 file that you get.'
)
_DOWNLOAD_AGAIN = tr_noop("Save or download it again.")
_OLD_KEY = re.compile(r'"objName"\s*:')


class Archive:
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.warnings: list[Diagnostic] = []
        self._path = path
        self._contents: dict[str, bytes] = {}
        start = file.read(8)
        try:
            self._zip = zipfile.ZipFile(file)
        except _ZIP_FAULTS:
            raise self._not_a_zip(start) from None
        members = self._zip.infolist()
        if sum(member.file_size for member in members) > limits.PROJECT_BYTES:
            raise self.error(
                titled(
                    "project-too-large",
                    "this project unpacks to more than {limit}, which is the limit",
                    limit=megabytes(limits.PROJECT_BYTES),
                )
            )
        # People zip the folder as often as its contents. Of two members with one name, the outermost counts.
        outermost_last = sorted(members, key=lambda member: -member.filename.count("/"))
        self._members = {member.filename.rpartition("/")[2]: member for member in outermost_last}

    def error(self, title: Title, hint: str = "") -> ProjectError:
        return ProjectError(Diagnostic(title, Place(str(self._path)), hint))

    def warning(self, title: Title, hint: str = "") -> Diagnostic:
        return Diagnostic(title, Place(str(self._path)), hint, "warning")

    def old_format(self, version: str) -> ProjectError:
        return self.error(
            titled(
                "old-format",
                "this file was saved by Scratch {version}, and blockvm reads those of Scratch 2 and 3",
                version=version,
            ),
            tr(_SAVE_AGAIN),
        )

    def read(self, name: str) -> bytes | None:
        """The bytes of a member, or None if it is missing or damaged."""
        if name in self._contents:
            return self._contents[name]
        member = self._members.get(name)
        # Scratch knows only these two methods, and the others cannot be stopped at the size that the member claims.
        if member is None or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            return None
        try:
            with self._zip.open(member) as file:
                self._contents[name] = file.read(member.file_size)
        except _ZIP_FAULTS:
            return None
        return self._contents[name]

    def read_json(self, name: str) -> Any:
        if name not in self._members:
            if "sprite.json" in self._members:
                hint = tr("Add it to a project with: blockvm import SPRITE.sprite3 FOLDER")
                raise self.error(titled("sprite-not-project", "this file holds one sprite, not a whole project"), hint)
            raise self.error(
                titled("damaged-archive", "there is no {name} in this archive, so Scratch did not save it", name=name),
                tr(_SAVE_AGAIN),
            )
        if self._members[name].file_size > limits.JSON_BYTES:
            raise self.error(
                titled(
                    "file-too-large",
                    "{name} is larger than {limit}, which is the limit",
                    name=name,
                    limit=megabytes(limits.JSON_BYTES),
                )
            )
        data = self.read(name)
        if data is None:
            raise self.error(
                titled(
                    "damaged-archive", "{name} cannot be unpacked: the archive is damaged or has a password", name=name
                ),
                tr(_DOWNLOAD_AGAIN),
            )
        text = _without_backspaces(data.decode("utf-8-sig", "replace"))
        may_be_old = name == "project.json" and _OLD_KEY.search(text)
        try:
            saved = parse_json(text, limits.SB2_NESTING if may_be_old else None)
            if may_be_old and isinstance(saved, dict) and "objName" in saved:
                return self._upgraded(saved)
            return parse_json(text) if may_be_old else saved
        except ValueError as error:
            raise self.error(
                titled("bad-json", "{name} cannot be read as JSON: {error}", name=name, error=error),
                tr(_DOWNLOAD_AGAIN),
            ) from None

    def _upgraded(self, saved: object) -> Any:
        """From here on, a Scratch 2 archive looks as if Scratch 3 had saved it."""
        from blockvm.tools.formats.sb2.project import Upgrade

        upgrade = Upgrade(saved, self.read)
        self._contents, self._members = upgrade.files, {}
        if upgrade.left_out:
            names = comma_list(f'"{name}"' for name in upgrade.left_out)
            self.warnings.append(
                self.warning(
                    titled(
                        "blocks-left-out",
                        "these blocks are left out, as Scratch 3 leaves them out: {names}",
                        names=names,
                    )
                )
            )
        return upgrade.json

    def _not_a_zip(self, start: bytes) -> ProjectError:
        if start.startswith(b"ScratchV"):
            return self.old_format("1")
        if not start:
            return self.error(titled("empty-file", "this file is empty"), tr(_DOWNLOAD_AGAIN))
        if start.startswith(b"PK"):
            return self.error(titled("damaged-archive", "this archive is cut off or damaged"), tr(_DOWNLOAD_AGAIN))
        return self.error(
            titled("not-a-project", "this is not a Scratch project"),
            tr("A project is an .sb3 or .sb2 file, a .blk file or a folder."),
        )


def parse_json(text: str, nesting: int | None = None) -> Any:
    """Reads JSON with every number as a float. Raises `ValueError`."""
    nesting = nesting or limits.DATA_NESTING
    # The parser recurses in C, where too deep a file would crash the process.
    outside_strings = "".join(re.sub(r"\\.", "", text).split('"')[::2])
    if outside_strings.count("[") + outside_strings.count("{") > limits.JSON_OBJECTS:
        raise ValueError(
            tr("it has more than {limit:,} objects and lists, which is the limit", limit=limits.JSON_OBJECTS)
        )
    brackets = re.sub(r"[^][{}]+", "", outside_strings)
    if max(accumulate(map({"[": 1, "{": 1, "]": -1, "}": -1}.__getitem__, brackets)), default=0) > nesting:
        raise ValueError(tr("it is nested more than {limit} levels deep, which is the limit", limit=nesting))
    try:
        return json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        raise ValueError(
            tr("something is wrong at line {line}, column {column}", line=error.lineno, column=error.colno)
        ) from None


def _without_backspaces(json_text: str) -> str:
    """Scratch drops this character on loading. Some input methods leave it in names."""
    return re.sub(r"\\(?:(\\)|b|u0008)", r"\1\1", json_text)
