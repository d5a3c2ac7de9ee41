"""The licences of all that a packed program holds, as one text."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from importlib.resources import files
from pathlib import Path

from blockvm.diagnostics import harmless

_NAME = re.compile(r"(licen[cs]es?|copying|credits|notice|lgpl|ofl)([-_]\w+)?(\.(txt|md|rst))?", re.IGNORECASE)
_RULE = "=" * 79


def is_licence(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def _section(title: str, body: str) -> str:
    return f"{_RULE}\n{title}\n{_RULE}\n\n{body.strip()}\n\n\n"


def text(modules: Iterable[str], packed: list[Path]) -> str:
    """Takes the top-level modules, and the files by their paths in the packed folder."""
    owners = packages_distributions()
    tops = {*modules, *(path.parts[0].partition(".")[0] for path in packed)}
    names = {"blockvm", "pyinstaller", *(name for top in tops for name in owners.get(top, ()))}
    parts = [_section(f"Python {sys.version.split()[0]}", _of_python())]
    parts += [_of_package(distribution(name)) for name in sorted(names, key=str.lower)]
    parts += [_section("The libraries that come with Python, pygame-ce and resvg", _of_libraries())]
    return "".join(parts)


def add_own(file: Path, name: str, paths: list[Path]) -> None:
    """Puts a project's own licences and credits first."""
    own = "".join(_section(harmless(f"{name}: {path.name}"), _read(path)) for path in paths)
    file.write_bytes(own.encode() + file.read_bytes())


def _of_python() -> str:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    found = [path for folder in folders for path in sorted(folder.glob("LICENSE*.txt"))]
    return (
        _read(found[0]) if found else "The Python Software Foundation License: https://docs.python.org/3/license.html"
    )


def _of_package(package: Distribution) -> str:
    about = package.metadata
    bodies = dict.fromkeys(_texts_in(package)) or about.get_all("License-Expression") or about.get_all("License") or []
    links = about.get_all("Project-URL") or about.get_all("Home-page") or []
    return _section(f"{about['Name']} {package.version}", "\n\n".join(["\n".join(links), *bodies]))


def _texts_in(package: Distribution) -> Iterator[str]:
    for file in package.files or ():
        path = Path(str(file.locate()))
        is_declared = file.parts[0].endswith(".dist-info") and "licen" in file.as_posix().partition("/")[2].lower()
        if (is_declared or is_licence(path)) and path.is_file():
            yield _read(path).strip()


def _of_libraries() -> str:
    """Their wheels carry no notices. PyInstaller depends on `packaging`, which has a copy of Apache's terms."""
    apache = [body for body in _texts_in(distribution("packaging")) if body.startswith("Apache License")]
    return "\n\n".join([files(__package__).joinpath("libraries.txt").read_text(encoding="utf-8"), *apache])


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
