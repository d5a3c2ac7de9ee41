"""Where the games and libraries that ship with blockvm are."""

from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "stdlib").is_dir() else _PACKAGE.parent

PROJECTS = _ROOT / "projects"
STDLIB = _ROOT / "stdlib"


def projects() -> dict[str, Path]:
    return {manifest.parent.name: manifest.parent for manifest in sorted(PROJECTS.glob("*/project.yaml"))}


def libraries() -> list[str]:
    return sorted(path.stem for path in STDLIB.glob("*.blk"))


def find_project(name: str) -> Path:
    """A project at that path wins over a bundled one of the same name, but a folder of other things does not."""
    path, bundled = Path(name), projects().get(name.lower())
    if bundled and not path.is_file() and not (path / "project.yaml").exists():
        return bundled
    if path.exists():
        return path
    hint = f"Give the path of a project, or one of these names: {', '.join(projects())}."
    raise ProjectError(Diagnostic(f'there is no file, folder or bundled project called "{name}"', hint=hint))
