"""Gathers Python, blockvm and its libraries into a folder with a program that starts them."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL.Image import Image

from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.tools.packing import icons, layout
from blockvm.translation import titled, tr

SPEC = "import sys\nfrom blockvm.tools.packing.recipe import build\nbuild(sys.argv[1])\n"
SCRIPT = "import sys\nfrom blockvm.tools.packing.launcher import main\nsys.exit(main())\n"
LINES_OF_LOG = 8


class Needs(NamedTuple):
    tools: bool = False
    machine_code: bool = False
    modules: list[str] | None = None
    """The modules that a Python program imports, or None for a project in blocks."""


def check_packager() -> None:
    if not layout.own_internal() and not (find_spec("PyInstaller") and find_spec("fontTools")):
        hint = tr("In blockvm's folder, run: {command}", command='pip install -e ".[pack]"')
        raise ProjectError(Diagnostic(titled("no-pack-extra", "packing needs the pack extra"), hint=hint))


def freeze(folder: Path, program: str, needs: Needs, icon: Image) -> None:
    """Makes the folder, with the program, its licences and `layout.INTERNAL`."""
    if internal := layout.own_internal():
        _copy_self(internal, folder, program, needs)
        return
    with TemporaryDirectory() as name:
        work = Path(name)
        (work / "blockvm.spec").write_text(SPEC)
        (work / "start.py").write_text(SCRIPT)
        (work / "needs.json").write_text(json.dumps(needs))
        icons.save_for_windows(icon, work / "icon.ico")
        # With -P and this folder, no module is taken from the current one, which may be a stranger's project.
        command = [sys.executable, "-P", "-m", "PyInstaller", "--log-level", "WARN", "blockvm.spec", "--", name]
        environment = os.environ | {"PYINSTALLER_CONFIG_DIR": name, "PYTHONIOENCODING": "utf-8"}
        done = subprocess.run(command, cwd=work, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            log = "\n".join(done.stderr.decode(errors="replace").splitlines()[-LINES_OF_LOG:])
            raise ProjectError(
                Diagnostic(titled("packager-failed", "PyInstaller could not make the program"), hint=log)
            )
        # Copied rather than moved: on Windows, files moved out of a temporary folder keep its private permissions.
        shutil.copytree(work / "dist" / layout.TOOLS, folder, symlinks=True)
    (folder / (layout.TOOLS + layout.SUFFIX)).rename(folder / program)


def _copy_self(internal: Path, folder: Path, program: str, needs: Needs) -> None:
    """The packed tools have no PyInstaller, so they pack a game by copying themselves."""
    unneeded = {"blockvm/projects", layout.PLAYER} if not needs.tools else set()
    unneeded |= set() if needs.machine_code else {"llvmlite", "llvmlite.libs"}

    def ignored(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(parent, name).relative_to(internal).as_posix() in unneeded]

    shutil.copytree(internal, folder / layout.INTERNAL, symlinks=True, ignore=ignored)
    shutil.copy(internal.parent / layout.LICENCES, folder)
    has_player = sys.platform == "win32" and not needs.tools
    shutil.copy(internal / layout.PLAYER if has_player else sys.executable, folder / program)
