"""What PyInstaller is to gather. It runs in PyInstaller's process, as its spec file."""

import json
import pkgutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils.hooks import collect_submodules, copy_metadata

import blockvm
from blockvm.stage.text import typefaces
from blockvm.tools import bundled
from blockvm.tools.packing import layout, licences
from blockvm.tools.packing.freezing import Needs

PACKAGE = Path(blockvm.__file__).parent
ALWAYS_EXCLUDED = (
    *("blockvm.tools.packing.recipe", "blockvm.tools.catalogue", "PyInstaller", "babel", "setuptools", "pkg_resources"),
    *("pytest", "IPython", "mypy", "pygame.tests", "pygame.examples", "pygame.docs", "numpy.f2py", "numpy.testing"),
    # Its licence would bind the whole program.
    "readline",
)
NOT_FOR_PUPILS = {"antigravity", "ensurepip", "idlelib", "lib2to3", "distutils", "test", "turtledemo", "venv"}
TOOLS_ONLY = (
    *(f"blockvm.tools.{name}" for name in ("merging", "marking", "editor.server", "teach.explain", "commands.pack")),
    *("pygls", "lsprotocol", "fontTools"),
)
NOT_FOR_BLOCKS = (
    *("tkinter", "ssl", "_hashlib", "sqlite3", "unittest", "pydoc_data", "curses", "asyncio", "pygments"),
    *("PIL._avif", "PIL.AvifImagePlugin", "PIL.ImageTk", "PIL._imagingtk", "pygame.pypm", "pygame.midi"),
)
ON_EVERY_LINUX = ("libstdc++", "libgcc_s")
"""Wheels assume that the system has these. An older copy would stop its graphics drivers from loading."""

Entry = tuple[str, str, str]
"""A file's path in the packed folder, where it comes from, and its kind."""


def build(folder: str) -> None:
    work = Path(folder)
    needs = Needs(*json.loads((work / "needs.json").read_bytes()))
    excluded = [*ALWAYS_EXCLUDED, *(() if needs.tools else TOOLS_ONLY), *(() if needs.machine_code else ["llvmlite"])]
    if not needs.tools and needs.modules is None:
        excluded += NOT_FOR_BLOCKS
    excluded = [name for name in excluded if name == "readline" or name not in (needs.modules or ())]
    faces = [each for each in vars(typefaces).values() if isinstance(each, typefaces.Typeface)]
    imports = [*_own_modules(), *{face.package for face in faces}, *(needs.modules or ())]
    if needs.tools:
        # The language server and the cutting of fonts import these by name.
        imports += [*_for_pupils(), *collect_submodules("attrs"), *collect_submodules("fontTools.ttLib.tables")]
    analysis = Analysis(
        [str(work / "start.py")],
        hiddenimports=[name for name in imports if not f"{name}.".startswith(tuple(f"{each}." for each in excluded))],
        excludes=excluded,
        datas=copy_metadata("blockvm"),
        # Machine code is built from blockvm's source, for the processor that it is to run on.
        module_collection_mode={"blockvm": "pyz+py" if needs.machine_code else "pyz"},
    )
    # A wheel's own record of where it was installed from would give the author's folders away.
    datas = [each for each in analysis.datas if ".dist-info" not in each[0] or each[0].endswith("METADATA")]
    datas += [(name, str(path), "DATA") for name, path in (*_own_data(needs), *_fonts(faces).items())]
    files = _without_copies(analysis.binaries + datas)
    code = PYZ(analysis.pure)

    def program(name: str, console: bool) -> Any:
        icon = str(work / "icon.ico") if sys.platform == "win32" else None
        return EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)

    if needs.tools and sys.platform == "win32":
        files.append((layout.PLAYER, program(layout.PLAYER, console=False).name, "DATA"))
    main = program(layout.TOOLS, console=needs.tools or sys.platform != "win32")
    made = Path(COLLECT(main, files, name=layout.TOOLS, upx=False).name)
    modules = [name.partition(".")[0] for name, _, _ in analysis.pure]
    (made / layout.LICENCES).write_bytes(licences.text(modules, [Path(name) for name, _, _ in files]).encode())


def _without_copies(files: list[Entry]) -> list[Entry]:
    """Drops the top-level copies or links that PyInstaller makes of a wheel's libraries.

    The wheel finds its own, and a memory stick cannot hold links.
    """
    own = {path.name for name, _, _ in files if (path := Path(name)).parent.suffix == ".libs"}
    return [each for each in files if each[0] not in own and not each[0].startswith(ON_EVERY_LINUX)]


def _own_modules() -> Iterator[str]:
    """All of blockvm's modules, since PyInstaller cannot see those that are imported by name."""
    for path in PACKAGE.rglob("*.py"):
        if path.stem != "__main__":
            yield ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def _own_data(needs: Needs) -> Iterator[tuple[str, Path]]:
    folders = {"blockvm": PACKAGE, "blockvm/stdlib": bundled.STDLIB}
    folders |= {"blockvm/projects": bundled.PROJECTS} if needs.tools else {}
    for name, folder in folders.items():
        for path in folder.rglob("*"):
            is_elsewhere = folder == PACKAGE and {bundled.STDLIB, bundled.PROJECTS} & set(path.parents)
            if path.is_file() and path.suffix not in (".py", ".pyc") and not is_elsewhere:
                yield str(name / path.relative_to(folder)), path


def _fonts(faces: list[typefaces.Typeface]) -> dict[str, Path]:
    """Only the font files that blockvm opens. Their packages hold many more."""
    styles = (style for face in faces for style in (face, face.italic))
    return {str(Path(style.package, style.file)): Path(style.path).resolve() for style in styles}


def _for_pupils() -> Iterator[str]:
    for name in sorted(sys.stdlib_module_names - NOT_FOR_PUPILS):
        if not name.startswith("_") and (spec := find_spec(name)):
            yield name
            yield from _submodules(name, spec.submodule_search_locations or ())
    yield from ("numpy.fft", "numpy.linalg", "numpy.random", "PIL.ImageDraw", "PIL.ImageFilter", "PIL.ImageEnhance")


def _submodules(package: str, folders: Any) -> Iterator[str]:
    """A package's submodules, found without importing them."""
    for module in pkgutil.iter_modules(folders):
        if module.name not in ("__main__", "test", "tests"):
            yield (name := f"{package}.{module.name}")
            if module.ispkg:
                yield from _submodules(name, [str(Path(each, module.name)) for each in folders])
