"""Where the games and libraries that ship with blockvm are."""

import re
from functools import cache
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.translation import comma_list, titled, tr

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "stdlib").is_dir() else _PACKAGE.parent

_ONLINE = re.compile(r"#?\d{4,12}/?|(https?:[/\\]|www\.|scratch\.mit\.edu\b|turbowarp\.org\b).*", re.IGNORECASE)
"""A project's number or web address."""

PROJECTS = _ROOT / "projects"
STDLIB = _ROOT / "stdlib"


def projects() -> dict[str, Path]:
    return {manifest.parent.name: manifest.parent for manifest in sorted(PROJECTS.glob("*/project.yaml"))}


def summary_of(folder: Path) -> str:
    """The comment that a bundled project starts with. The catalogues have each."""
    return (folder / "project.yaml").read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


@cache
def libraries() -> list[str]:
    return sorted(path.stem for path in STDLIB.glob("*.blk"))


def find_project(name: str) -> Path:
    """A project at that path wins over a bundled one of the same name, but a folder of other things does not."""
    path, bundled = Path(name), projects().get(name.lower())
    if bundled and not path.is_file() and not (path / "project.yaml").exists():
        return bundled
    if path.exists():
        return path
    if _ONLINE.fullmatch(name.strip()):
        title = titled(
            "web-address",
            '"{name}" looks like a project on a website, and blockvm opens only files on this computer',
            name=name,
        )
        hint = tr(
            'Open the project in a browser and choose "See inside", then "File", then "Save to your '
            'computer". Give blockvm the .sb3 file that you get.'
        )
        raise ProjectError(Diagnostic(title, hint=hint))
    hint = tr("Give the path of a project, or one of these names: {names}.", names=comma_list(projects()))
    raise ProjectError(
        Diagnostic(
            titled("missing-project", 'there is no file, folder or bundled project called "{name}"', name=name),
            hint=hint,
        )
    )
