"""All of `pack` but PyInstaller's part, so that it needs no extra. test_programs.py makes real programs."""

import json
import shutil
import sys
import zipfile
from pathlib import Path

import pygame
import pytest
from PIL import Image

from blockvm.tools import bundled
from blockvm.tools.commands import pack
from blockvm.tools.formats import load_project
from blockvm.tools.packing import console, fonts, launcher, layout
from blockvm.tools.window import Window
from blockvm.tools.window.screen import Screen

HELLO = "when flag clicked\nsay [Hello]"
COUNTER = "shared variable [☁ runs v] = 0\nwhen flag clicked\nchange [☁ runs v] by (1)"
SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 0h40v40H0z" fill="{}"/></svg>'
PROGRAM = """
from blockvm import *

class Cat(Sprite):
    costumes = [Costume(f"art/{name}.svg") for name in "ab"]

    @when_flag_clicked
    def start(self):
        import statistics
        from parts.words import word
        self.say(word() + open("more.txt").read())

play(Cat)
"""


@pytest.fixture(autouse=True)
def frozen(monkeypatch):
    """Holds what each call of PyInstaller would have been asked for."""
    calls = []

    def freeze(folder, program, needs, icon):
        calls.append(needs)
        (folder / layout.INTERNAL).mkdir(parents=True)
        (folder / program).touch()
        (folder / layout.LICENCES).touch()

    monkeypatch.setattr(pack, "freeze", freeze)
    monkeypatch.setattr(pack, "check_packager", lambda: None)
    monkeypatch.setattr(fonts, "trim", lambda internal, letters: None)
    monkeypatch.setattr(pack, "why_not_native", lambda: "no extra")
    return calls


@pytest.fixture
def start(monkeypatch, capsys):
    """Does what the program in a packed folder does."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(console, "_processes_in_console", lambda: 0)
    monkeypatch.setattr(launcher, "_emulate_python", lambda: None)

    def start(folder, *arguments, double_click=False):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "_MEIPASS", str(Path(folder, layout.INTERNAL).absolute()), raising=False)
            patch.setattr(sys, "argv", ["game", *arguments])
            patch.setattr(sys, "path", list(sys.path))
            patch.chdir(".")
            for module in console, launcher:
                patch.setattr(module, "has_terminal", lambda: not double_click)
            return launcher.main(), *capsys.readouterr()

    return start


def game_files(folder):
    (root,) = Path(folder, layout.INTERNAL, layout.GAME).iterdir()
    return {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_a_folder_gives_only_the_files_that_its_project_uses(blockvm, write, start):
    write("我的 游戏/project.yaml", "format: 1\nsprites:\n  A: {costumes: [a.svg]}")
    write("我的 游戏/A.blk", f"use [mine]\n{HELLO}")
    write("我的 游戏/mine.blk", "define nothing")
    write("我的 游戏/a.svg", SQUARE.format("#f00"))
    write("我的 游戏/diary.txt", "private")
    write("我的 游戏/CREDITS.txt", "Drawn by Ada")
    assert blockvm("pack", "我的 游戏", "给 朋友").status == 0
    shutil.rmtree("我的 游戏")
    assert game_files("给 朋友") == {"project.yaml", "A.blk", "mine.blk", "a.svg"}
    assert Path("给 朋友", "我的 游戏" + layout.SUFFIX).exists()
    assert "Drawn by Ada" in Path("给 朋友", layout.LICENCES).read_text(encoding="utf-8")
    assert Image.open(Path("给 朋友", layout.INTERNAL, layout.ICON)).getpixel((128, 128)) == (255, 0, 0, 255)
    assert start("给 朋友", "--headless") == (0, "A: Hello\n", "")


def test_the_flags_of_run_are_kept_and_can_be_overruled(blockvm, write, start):
    write("A.blk", "when [space v] key pressed\nsay [Jump]")
    write("keys.json", '[{"frame": 3, "press": "space"}]')
    assert blockvm("export", "A.blk", "game.sb3").status == 0
    assert blockvm("pack", "game.sb3", "out", "--headless", "--frames", 5, "--input", "keys.json").status == 0
    Path("keys.json").unlink()
    assert start("out") == (0, "A: Jump\n", "")
    assert start("out", "--frames", "2") == (0, "", "")


def test_a_python_program_brings_what_it_opens_imports_and_names(blockvm, write, start, frozen):
    write("game/main.py", PROGRAM)
    for name in "art/a.svg", "art/b.svg", "art/c.svg":
        write(f"game/{name}", SQUARE.format("#00f"))
    write("game/parts/words.py", "from . import deep\ndef word():\n    return deep.WORD")
    write("game/parts/deep.py", "WORD = 'Hel'")
    for name in "more.txt", "homework.py", "levels/1.txt", "levels/.secret":
        write(f"game/{name}", "lo")
    assert blockvm("pack", "game/main.py", "out", "--include", "levels").status == 0
    shutil.rmtree("game")
    expected = {"main.py", "art/a.svg", "art/b.svg", "parts/words.py", "parts/deep.py", "more.txt", "levels/1.txt"}
    assert game_files("out") == expected
    assert "statistics" in frozen[0].modules and Path("out", "game" + layout.SUFFIX).exists()
    assert start("out", "--headless") == (0, "Cat: Hello\n", "")


def test_a_picture_outside_a_programs_folder_is_refused(blockvm, write):
    write("game/main.py", "from blockvm import *\nclass A(Sprite):\n    costumes = [Costume('../a.svg')]\nplay(A)")
    write("a.svg", SQUARE.format("#00f"))
    outcome = blockvm("pack", "game/main.py", "out")
    assert outcome.status == 1 and "a.svg" in outcome.err and not Path("out").exists()


def test_saves_outlast_moving_the_game_and_packing_it_again(blockvm, write, start):
    write("A.blk", COUNTER)
    blockvm("pack", "A.blk", "one")
    start("one", "--frames", "1")
    Path("one").rename("moved")
    start("moved", "--frames", "1")
    start("moved", "--headless")
    blockvm("pack", "A.blk", "two")
    start("two", "--frames", "1")
    (file,) = Path("data/saves").iterdir()
    assert json.loads(file.read_bytes())["variables"] == {"☁ runs": 3}


def test_a_failure_to_save_is_shown_on_the_stage(blockvm, write, start, monkeypatch):
    messages = []
    monkeypatch.setattr(Window, "show_message", lambda _, text: messages.append(text))
    write("A.blk", COUNTER)
    blockvm("pack", "A.blk", "out", "--saves", "best.json")
    Path("out/best.json").mkdir()
    start("out", "--frames", "2")
    assert "Nothing will be saved" in messages[0]


def test_a_packed_game_plays_no_dropped_file(blockvm, write, start, monkeypatch):
    write("A.blk", HELLO)
    blockvm("pack", "A.blk", "out")
    dropped = pygame.Event(pygame.DROPFILE, file=str(write("B.blk", HELLO)))
    monkeypatch.setattr(Screen, "events", lambda _: [dropped])
    start("out", "--frames", "2", "--state", "state.json")
    assert json.loads(Path("state.json").read_bytes())["said"] == [["A", "Hello"]]


def test_saves_beside_the_program_outlast_packing_over_it(blockvm, write, start):
    write("A.blk", COUNTER)
    for _ in range(2):
        assert blockvm("pack", "A.blk", "out", "--saves", "best.json", "--force").status == 0
        start("out", "--headless")
    assert json.loads(Path("out/best.json").read_bytes())["variables"] == {"☁ runs": 2}


@pytest.mark.parametrize(
    "name", ["../../up", "CON", "_internal", "LICENSES.txt", "a\x1b[2J\"'); import os #", " . ", "长" * 300]
)
def test_any_name_makes_one_safe_file_and_is_the_windows_title(blockvm, write, start, monkeypatch, name):
    write("A.blk", HELLO)
    outcome = blockvm("pack", "A.blk", "out", "--name", name)
    assert outcome.status == 0 and "\x1b" not in outcome.out
    assert len(list(Path().iterdir())) == 2 and len(list(Path("out").iterdir())) == 3
    titles = []
    monkeypatch.setattr(Screen, "set_title", lambda _, title: titles.append(title))
    assert start("out", "--frames", "1")[0] == 0 and titles == [name]


def add_to_zip(write):
    with zipfile.ZipFile("out.zip", "a") as archive:
        archive.writestr("notes.txt", "mine")


@pytest.mark.parametrize(
    ("out", "packed_before", "work"),
    [
        ("out", False, lambda write: write("out/essay.txt", "mine")),
        ("out", False, lambda write: write("out", "mine")),
        ("out.zip", False, lambda write: write("out.zip", "mine")),
        (".", False, lambda write: None),
        ("out.zip", True, add_to_zip),
        ("out", True, lambda write: write("out/_internal/game/project/scores.txt", "mine")),
        ("out", True, lambda write: write("out/B" + layout.SUFFIX, "mine")),
    ],
)
def test_no_work_is_destroyed_even_by_force(blockvm, write, out, packed_before, work):
    write("A.blk", HELLO)
    assert not packed_before or blockvm("pack", "A.blk", out).status == 0
    work(write)
    before = snapshot()
    assert blockvm("pack", "A.blk", out, "--force", "--name", "B").status == 2
    assert snapshot() == before


@pytest.mark.parametrize("out", ["out", "new/out.ZIP"])
def test_an_earlier_pack_is_replaced_only_by_force(blockvm, write, out):
    write("A.blk", HELLO)
    blockvm("pack", "A.blk", out)
    assert "--force" in blockvm("pack", "A.blk", out).err.splitlines()[-1]
    assert blockvm("pack", "A.blk", out, "--force", "--name", "B").status == 0
    folder = Path(out) if out == "out" else zipfile.Path(out, "B/")
    assert {path.name for path in folder.iterdir()} == {"B" + layout.SUFFIX, layout.INTERNAL, layout.LICENCES}


def test_a_failure_while_replacing_leaves_the_old_game(blockvm, write, monkeypatch):
    write("A.blk", HELLO)
    blockvm("pack", "A.blk", "out")
    before, rename = snapshot(), Path.rename

    def locked(path, target):
        if path.name == layout.INTERNAL and path.parent.name == "out":
            raise PermissionError(13, "in use")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", locked)
    assert blockvm("pack", "A.blk", "out", "--force").status == 1
    assert snapshot() == before


@pytest.mark.parametrize(
    "arguments",
    [
        "A.blk",
        "--tools",
        "--tools A.blk out",
        "--tools out --fps 60",
        "A.blk out --machine-code",
        "A.blk out --icon A.blk",
        "A.blk out --icon missing.png",
        "A.blk out --include missing",
        "A.blk out --inspect --headless",
        "broken.blk out",
    ],
)
def test_a_mistake_is_told_before_anything_is_made(blockvm, write, frozen, arguments):
    write("A.blk", HELLO)
    write("broken.blk", "when flag clicked\nmove (")
    outcome = blockvm("pack", *arguments.split())
    assert outcome.status and "error" in outcome.err and not frozen


@pytest.mark.parametrize(
    ("script", "flags", "expected"),
    [
        (HELLO, [], False),
        (HELLO, ["--machine-code"], True),
        ("when [w v] key pressed\nspin\ndefine spin :: without screen refresh\nforever\nn += 1\nend", [], True),
        ("when flag clicked\nforever\nn += 1\nend", ["--no-machine-code"], False),
    ],
)
def test_machine_code_comes_when_it_is_wanted_or_needed(blockvm, write, frozen, monkeypatch, script, flags, expected):
    monkeypatch.setattr(pack, "why_not_native", lambda: None)
    monkeypatch.setattr("blockvm.tools.packing.speed_probe.CPU_BUDGET", 60)
    monkeypatch.setattr("blockvm.tools.packing.speed_probe.SLOW_SECONDS", 0.2 if expected else 60)
    write("A.blk", script)
    assert blockvm("pack", "A.blk", "out", *flags).status == 0
    assert frozen[0].machine_code is expected


def test_the_font_keeps_every_letter_that_a_game_can_show(write):
    write("project.yaml", "format: 1\nsprites:\n  猫: {costumes: [a.svg]}")
    write("a.svg", '<svg viewBox="0 0 9 9"><text>骨&#x6d77;</text></svg>')
    write("猫.blk", "variable [龘 v] = [饕𠮷]\nwhen flag clicked\nforever\nsay (join [鑫] [あ])\nend")
    letters = fonts.letters_of(load_project(Path(), print))
    assert set("猫骨海龘饕𠮷鑫あ") <= letters and "犇" not in letters
    assert fonts.letters_of(load_project(bundled.projects()["quiz"], print)) is None


def test_with_no_console_a_failure_is_shown_in_a_box(blockvm, write, start, monkeypatch):
    boxes = []
    monkeypatch.setattr(pygame.display, "message_box", lambda *parts: boxes.append(parts))
    write("A.blk", HELLO)
    blockvm("pack", "A.blk", "out", "--frames", 1)
    assert start("out", double_click=True)[0] == 0 and not boxes
    write("out/_internal/game/project/A.blk", "when flag clicked\nmove (")
    assert start("out")[0] == 1 and not boxes
    assert start("out", double_click=True)[0] == 1
    assert boxes[0][0] == "A" and "A.blk:2" in boxes[0][1]


def test_the_tools_run_commands_and_whatever_is_dropped_on_them(blockvm, write, start):
    assert blockvm("pack", "--tools", "tools").status == 0
    write("A.blk", HELLO)
    write("work/sums.py", "print(open('n.txt').read())\nprint(1 / 0)")
    write("work/n.txt", "42")
    assert start("tools", "check", "A.blk")[0] == 0
    assert start("tools", "A.blk", "--headless") == (0, "A: Hello\n", "")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pygame.display, "message_box", lambda *parts: None)
        status, out, err = start("tools", "work/sums.py", double_click=True)
    assert (status, out) == (1, "42\n") and "sums.py:2" in err


def test_the_tools_open_a_window_for_drops_and_start_a_process_for_each(blockvm, write, start, monkeypatch):
    blockvm("pack", "--tools", "tools")
    events, started = iter([[pygame.Event(pygame.DROPFILE, file="-游戏.py")], [pygame.Event(pygame.QUIT)]]), []
    monkeypatch.setattr(Screen, "events", lambda _: next(events, []))
    monkeypatch.setattr(launcher.subprocess, "Popen", lambda command, **_: started.append(command))
    assert start("tools", double_click=True) == (0, "", "")
    assert started == [[sys.executable, Path("-游戏.py").absolute()]]
