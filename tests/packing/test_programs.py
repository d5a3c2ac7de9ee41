"""Packs real programs and runs them with an empty environment. It needs the pack extra, and a minute or two."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import ANY

import pytest

from blockvm.interpreter.player import has_native_extra
from blockvm.tools.commands import COMMANDS, main
from blockvm.tools.packing import layout

pytest.importorskip("PyInstaller", reason="it comes with the pack extra")

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
PATTERN = """<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60">
<pattern id="p" width="8" height="8" patternUnits="userSpaceOnUse"><path d="M0 0h4v4H0z" fill="#f00"/></pattern>
<path d="M0 0h90v60H0z" fill="url(#p)"/><text y="30" font-family="Marker">Aa 直骨 かな</text></svg>"""


def run(program, *arguments, given="", errors=""):
    # Windows starts nothing without the first of these.
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "XDG_CACHE_HOME") if name in os.environ}
    unseen = {} if "--headless" in arguments else {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command = [Path(f"{program}{layout.SUFFIX}").absolute(), *arguments]
    for library in ("ucrtbase.dll", "Library/bin/zlib1.dll") if IS_WINE else ():
        # Wine's stand-in for the first lacks functions that numpy calls, and its own user32 needs the second.
        shutil.copy(Path(sys.base_prefix, library), command[0].parent)
    done = subprocess.run(command, env=kept | unseen, input=given.encode(), capture_output=True)
    assert (done.returncode, done.stderr.decode(errors="replace")) == (0, errors)
    return done.stdout.decode(errors="replace").replace("\r\n", "\n")


def assert_plays_alike(blockvm, program, project):
    flags = ["--headless", "--frames", "10", "--seed", "1", "--screenshot"]
    run(program, *flags, "packed.png")
    assert blockvm("run", project, "--engine", "python", *flags, "usual.png").status == 0
    assert Path("packed.png").read_bytes() == Path("usual.png").read_bytes()
    run(program, "--frames", "3")


def test_a_packed_maze(blockvm):
    assert blockvm("pack", "maze", "迷 宫", "--no-machine-code").status == 0
    assert_plays_alike(blockvm, "迷 宫/Garden Maze", "maze")
    licences = Path("迷 宫", layout.LICENCES).read_text(encoding="utf-8")
    for words in (
        "PYTHON SOFTWARE FOUNDATION",
        "GNU LESSER GENERAL",
        "SIL OPEN FONT",
        "Bootloader Exception",
        "Xiph.Org",
    ):
        assert words in licences
    assert not list(Path("迷 宫").rglob("*llvmlite*"))
    assert sys.platform == "darwin" or not any(path.is_symlink() for path in Path("迷 宫").rglob("*"))


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed") / "工 具"
    with pytest.MonkeyPatch.context() as patch:
        if IS_WINE:
            (folder.parent / "_tkinter.py").write_text("raise ImportError('loading Tk crashes Wine')")
            patch.setenv("PYTHONPATH", str(folder.parent))
        assert main(["pack", "--tools", str(folder)]) == 0
    yield folder / layout.TOOLS
    shutil.rmtree(folder, ignore_errors=True)


def test_the_tools_mark_a_class_in_other_processes(tools, write):
    run(tools, "new", "game")
    Path("class").mkdir()
    run(tools, "export", "game", "class/Ada.sb3")
    run(tools, "python", "game", "class/Bo")
    run(tools, "mark", "game/tests/game.blk", "class", "--out", "marks", "--python", errors=ANY)
    rows = Path("marks/marks.csv").read_text(encoding="utf-8-sig").splitlines()[1:]
    assert [row.split(",")[1:] for row in rows] == [["1", "1", "2", ""]] * 2


def test_the_tools_run_a_pupils_python(tools, write):
    write(
        "sums.py",
        "import csv, decimal, fractions, statistics\nprint(statistics.mean(map(int, input().split())))\nexit()",
    )
    assert run(tools, "sums.py", given="1 2 6") == "3\n"


def test_the_tools_have_every_command(tools):
    for command in COMMANDS:
        assert f"blockvm {command}" in run(tools, command, "--help")


@pytest.mark.skipif(not has_native_extra(), reason="it needs the native extra")
def test_the_tools_build_machine_code(tools, write, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").absolute()))
    write("A.blk", "when flag clicked\ngo\nsay (n)\ndefine go :: without screen refresh\nrepeat (1000)\nn += 2\nend")
    assert run(tools, "A.blk", "--headless", "--engine", "native") == "A: 2000\n"


def test_the_tools_pack_a_game_whose_cut_font_draws_the_same(tools, write, blockvm):
    write("game/project.yaml", "format: 1\nsprites:\n  A: {costumes: [a.svg]}")
    write("game/a.svg", PATTERN)
    write("game/A.blk", "variable [한글 v] = [海]\nwhen flag clicked\nshow variable [한글 v]\nsay [门关 → 复画 😀]")
    run(tools, "pack", "game", "out")
    assert next(Path("out").rglob("*.ttc")).stat().st_size < 2_000_000
    assert_plays_alike(blockvm, "out/game", "game")
