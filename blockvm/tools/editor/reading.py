"""Reads the project that a file belongs to, as far as it can be understood."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.model import Project
from blockvm.tools.bundled import STDLIB
from blockvm.tools.editor.blocks import Guest
from blockvm.tools.editor.memory import Memory
from blockvm.tools.formats.assets import default_costume
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.folder import MANIFEST, is_script
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.paths import resolved
from blockvm.tools.language import standard_library
from blockvm.tools.language.document import Document

if TYPE_CHECKING:
    from blockvm.tools.formats.folder.manifest import Manifest

TESTS = "tests"
"""The folder that holds a project's test scripts."""


class Reading:
    """A project's folder, or a .blk file with the project around it. Its faults are in `problems`, and not raised.

    A file that its project does not use, such as a test, joins it as a hidden sprite: the `guest`.
    """

    def __init__(
        self, path: Path, unsaved: Mapping[Path, str | bytes] | None = None, memory: Memory | None = None
    ) -> None:
        self.path = path
        self.project = Project()
        self.documents: list[Document] = []
        self.problems: list[Diagnostic] = []
        self.guest: Guest | None = None
        self.manifest: Manifest | None = None
        self.files = Files(path.parent, unsaved)
        self._unsaved = unsaved or {}
        self._memory = memory or Memory()
        self._by_file: dict[Path, list[Document]] = {}
        self.home = home = path if path.is_dir() else home_of(path)
        if not (home and is_test(path)):
            self._read(home or path)
        if home and is_script(path) and self.document is None:
            self.guest = Guest(f"{TESTS}/{path.stem}", costumes=[default_costume()], visible=False)
            self._read(home)

    @property
    def errors(self) -> list[Diagnostic]:
        return [problem for problem in self.problems if problem.severity == "error"]

    @property
    def document(self) -> Document | None:
        """That of the file which was asked for."""
        return next(iter(self.documents_of(self.path)), None)

    def documents_of(self, file: Path) -> list[Document]:
        """A library has one for each sprite that uses it."""
        return self._by_file.get(resolved(file), [])

    def owns(self, file: Path) -> bool:
        """Whether this is also the reading of another file: one that its project itself uses."""
        documents = self.documents_of(file)
        return bool(documents) and self.guest is None and self.home is not None and self.home == home_of(file)

    def is_sound(self, file: Path) -> bool:
        """Whether every line of a file was read and understood."""
        was_cut_short = any(len(document.diagnostics) > limits.ERRORS for document in self.documents)
        documents = self.documents_of(file)
        return bool(documents) and not was_cut_short and not any(document.diagnostics for document in documents)

    def with_texts(self, texts: Mapping[Path, str | bytes]) -> "Reading":
        return self.of(self.path, texts)

    def of(self, path: Path, texts: Mapping[Path, str | bytes] | None = None) -> "Reading":
        """That of another path, with the same unsaved texts and perhaps more."""
        return Reading(path, {**self._unsaved, **(texts or {})}, self._memory)

    def _read(self, path: Path) -> None:
        self.problems = []
        try:
            text = TextProject(path, self.problems.append, self._unsaved, self._memory.parse_items)
            if self.guest:
                text.project.sprites.append(self.guest)
                text.sources.append((self.guest, text.files.read_text(self.path)))
            elif is_test(path):
                # With no project, the libraries to test lie beside the folder of tests.
                text.files = Files(_above(path.parent), self._unsaved)
            try:
                text.load(self._memory.lines, extras=False)
            finally:
                self.project, self.documents = text.project, text.documents
                self.manifest, self.files = text.manifest, text.files
        except ProjectError as error:
            self.problems += error.diagnostics
        self._by_file = {}
        for document in self.documents:
            self._by_file.setdefault(resolved(path_of(document)), []).append(document)


def is_standard(document: Document) -> bool:
    """Whether it is a library that comes with blockvm."""
    return document.scope.library is not None and document.source == standard_library(document.scope.library)


def path_of(document: Document) -> Path:
    return STDLIB / f"{document.scope.library}.blk" if is_standard(document) else Path(document.source.file)


def is_test(path: Path) -> bool:
    return is_script(path) and path.absolute().parent.name.lower() == TESTS


def home_of(file: Path) -> Path | None:
    """The nearest folder around a file that has a project.yaml."""
    folder = file.parent
    for _ in resolved(file).parents:
        if (folder / MANIFEST).is_file():
            return folder
        folder = _above(folder)
    return None


def _above(folder: Path) -> Path:
    """Unlike `parent`, it can go above the start of a relative path."""
    return Path(os.path.normpath(folder / os.pardir))


def files_in(path: Path, *suffixes: str) -> Iterator[Path]:
    """The file itself, or those of a folder and its folders in order. Hidden ones and links are left alone."""
    if not path.is_dir():
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            file = Path(folder, name)
            if (
                name.lower().endswith(suffixes)
                and not name.startswith(".")
                and file.is_file()
                and not file.is_symlink()
            ):
                yield file


def projects_in(path: Path) -> list[Path]:
    """The project itself, or every project and lone file in a folder of them."""
    if path.name == MANIFEST:
        return [path.parent]
    if not path.is_dir():
        return [path]
    files = list(files_in(path, ".blk", ".sb3", MANIFEST))
    folders = {file.parent for file in files if file.name == MANIFEST}
    return sorted(folders | {file for file in files if folders.isdisjoint(file.parents)})
