"""Where the games and libraries that ship with blockvm are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "stdlib").is_dir() else _PACKAGE.parent

PROJECTS = _ROOT / "projects"
STDLIB = _ROOT / "stdlib"
