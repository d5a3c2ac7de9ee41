"""Where the games and libraries that ship with blockvm are."""

from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "stdlib").is_dir() else _PACKAGE.parent

PROJECTS = _ROOT / "projects"
STDLIB = _ROOT / "stdlib"


def projects() -> dict[str, Path]:
    return {manifest.parent.name: manifest.parent for manifest in sorted(PROJECTS.glob("*/project.yaml"))}


def find_project(name: str) -> Path:
    """A path wins over a bundled project of the same name."""
    if Path(name).exists():
        return Path(name)
    if project := projects().get(name.lower()):
        return project
    hint = f"Give the path of a project, or one of these names: {', '.join(projects())}."
    raise ProjectError(Diagnostic(f'there is no file, folder or bundled project called "{name}"', hint=hint))
