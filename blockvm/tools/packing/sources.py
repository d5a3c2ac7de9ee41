"""Finds the files that a project uses. No other file of its folder is handed on."""

import ast
import os
import site
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from blockvm.diagnostics import Diagnostic, Place, ProjectError, Report
from blockvm.model import Project
from blockvm.tools import bundled
from blockvm.tools.formats import load_project
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder import is_script, is_text_project
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.paths import is_inside
from blockvm.tools.packing.licences import is_licence
from blockvm.tools.testing.checks import is_python
from blockvm.translation import titled, tr

ASSETS = {".svg", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".wav", ".mp3", ".ogg", ".flac", ".json", ".csv"}


@dataclass
class Sources:
    project: Project
    root: Path
    start: Path
    """The file to play, or the root itself."""
    files: set[Path]
    modules: list[str] | None = None
    """What a Python program imports, apart from its own files."""
    name: str = field(init=False)

    def __post_init__(self) -> None:
        is_untitled = is_python(self.start) and self.project.name == "main"
        self.name = self.root.resolve().name if is_untitled else self.project.name

    def add(self, path: Path) -> None:
        """A file, or a folder without its hidden files."""
        if not path.exists() or not is_inside(path, self.root):
            title = titled("not-in-project", 'there is no "{path}" in the project\'s folder', path=path)
            raise ProjectError(Diagnostic(title))
        path = self.root / path.resolve().relative_to(self.root.resolve())
        inner = (each for each in path.rglob("*") if not _is_hidden(each.relative_to(path)))
        self.files |= {each for each in (path, *inner) if each.is_file() and is_inside(each, self.root)}

    def own_licences(self) -> list[Path]:
        """The licence files in the project's folder. A single-file project has no folder of its own."""
        beside = sorted(self.root.iterdir()) if self.start == self.root or self.modules is not None else []
        return [path for path in beside if is_licence(path) and path.is_file() and is_inside(path, self.root)]

    def copy_to(self, folder: Path) -> Path:
        """Returns the copy of `start`. The folder keeps its name, since an untitled project is named after it."""
        root = folder / FileNames().stem(self.root.resolve().name if self.start == self.root else "project")
        for file in self.files:
            (copy := root / file.relative_to(self.root)).parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())
        return root / self.start.relative_to(self.root)


def find_sources(path: Path, report: Report) -> Sources:
    if is_python(path):
        return _of_program(Path(os.path.abspath(path)))  # noqa: PTH100 (A link keeps its own neighbours.)
    if not is_text_project(path):
        return Sources(load_project(path, report), path.parent, path, {path})
    text = TextProject(path, report)
    return Sources(text.load(), text.files.root, path if is_script(path) else text.files.root, text.files.used)


def _of_program(path: Path) -> Sources:
    """A Python program's files: those that it opens before `play`, and those that it imports or names anywhere."""
    from blockvm.tools.api.loading import PythonFile

    root = path.parent
    with _recording_reads() as opened, chdir(root):
        file = PythonFile(path).run()
    project = file.program().project
    own = {each for each in opened if each.is_file() and not _is_installed(each, root)}
    if outside := sorted(each for each in own if not each.is_relative_to(root) and each.suffix.lower() in ASSETS):
        title = titled("outside-program", '"{path}" is outside the program\'s folder', path=outside[0])
        hint = tr("Copy it into the folder, and give its name from there.")
        raise ProjectError(Diagnostic(title, Place(str(path)), hint))
    files = {each for each in own if each.is_relative_to(root) and each.suffix != ".pyc"}
    modules: set[str] = set()
    pending, seen = list(file.files), set()
    while pending:
        if (source := pending.pop()) not in seen and source.suffix == ".py":
            seen.add(source)
            tree = _parsed(source)
            files |= set(_files_named(tree, root, source.parent))
            for name in _imports(tree, source.parent.relative_to(root).parts):
                pending += (neighbours := list(_module_files(name, root)))
                modules |= set() if neighbours else {name}
    return Sources(project, root, path, files | seen, sorted(modules))


def _parsed(source: Path) -> ast.Module:
    from blockvm.tools.api.hints import explain_error

    try:
        return ast.parse(source.read_bytes(), str(source))
    except SyntaxError as error:
        raise ProjectError(explain_error(error)) from None


def _is_installed(path: Path, root: Path) -> bool:
    """Whether a file belongs to Python or a package, even if a venv lies in the program's folder."""
    pythons = sys.prefix, sys.base_prefix, site.getusersitepackages()
    folders = *map(Path, pythons), bundled.STDLIB, Path(bundled.__file__).parents[1]
    return any(path.is_relative_to(folder) and not root.is_relative_to(folder) for folder in folders)


def _imports(tree: ast.Module, package: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = [*(package[: len(package) + 1 - node.level] if node.level else ()), *filter(None, [node.module])]
            yield from (".".join([*base, *last]) for last in [[], *([alias.name] for alias in node.names)] if base)


def _module_files(name: str, root: Path) -> Iterator[Path]:
    for step in name.split("."):
        root /= step
        yield from (path for path in (root.with_name(f"{step}.py"), root / "__init__.py") if path.is_file())


def _files_named(tree: ast.Module, root: Path, folder: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            for base in {root, folder}:
                with suppress(OSError, ValueError):
                    path = Path(os.path.normpath(base / node.value))
                    if path.is_relative_to(root) and is_inside(path, root) and path.is_file():
                        yield path


def _is_hidden(path: Path) -> bool:
    return any(step.startswith(".") or step == "__pycache__" for step in path.parts)


@contextmanager
def _recording_reads() -> Iterator[set[Path]]:
    opened: set[Path] = set()
    is_recording = True

    def note(event: str, details: tuple[object, ...]) -> None:
        if is_recording and event == "open" and isinstance(details[0], str | Path):
            opened.add(Path(os.path.abspath(details[0])))  # noqa: PTH100 (It takes ".." out.)

    sys.addaudithook(note)
    try:
        yield opened
    finally:
        # Such a hook cannot be removed.
        is_recording = False
