"""Turns the paths given to `check`, `fmt` and `test` into projects."""

from collections.abc import Iterable, Iterator
from glob import glob
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.tools.bundled import find_project
from blockvm.tools.editor.reading import files_in, projects_in
from blockvm.tools.formats.folder import MANIFEST
from blockvm.translation import titled, tr


def find_projects(names: Iterable[str]) -> list[Path]:
    projects: list[Path] = []
    for name in expanded(names):
        if not (found := _projects_at(find_project(name))):
            hint = tr(
                "A project is a folder with a {manifest}, a .blk file, or an .sb3 or .sb2 file.", manifest=MANIFEST
            )
            raise ProjectError(
                Diagnostic(titled("no-project", 'there is no project in the folder "{folder}"', folder=name), hint=hint)
            )
        projects += found
    return list(dict.fromkeys(projects))


def expanded(patterns: Iterable[str]) -> Iterator[str]:
    """Expands wildcards such as `*.sb3`, which Windows' shells leave to the program."""
    for pattern in patterns:
        yield from [pattern] if Path(pattern).exists() else sorted(glob(pattern)) or [pattern]  # noqa: PTH207 (It may be absolute.)


def _projects_at(path: Path) -> list[Path]:
    found = projects_in(path)
    old = [file for file in files_in(path, ".sb2") if set(found).isdisjoint(file.parents)] if path.is_dir() else []
    return sorted(found + old)
