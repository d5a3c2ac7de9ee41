"""Exports use Python's own ways wherever they mean the same, and plain ones go further."""

import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from teach.exported import assert_same_as_python, python_of, script_file
from teach.random_scripts import AWKWARD, NUMBERS, WORDS, Idiomatic, Scripts

from blockvm.tools import bundled

NAMES = "list [names v] = [Ada], [Bo]\nwhen flag clicked\n"
GREETING = NAMES + "i = 1\nrepeat (length of [names v])\nsay (join [Hi ] (item (i) of [names v]))\ni += 1\nend\n"
REFILL = "delete all of [names v]\nadd [Cy] to [names v]\nadd [Di] to [names v]\n"
FIRST = "say (item (1) of [names v])"
DOUBLE = "when flag clicked\ndouble (4)\nsay (result)\ndefine double (n)\nresult = n * 2"
TOTAL = "when flag clicked\nsum to (4)\nsay (total)\n"
TOTAL += "define sum to (n)\ntotal = 0\nk = 1\nrepeat (n)\ntotal += k\nk += 1\nend"


def python(folder, script, plain=False):
    return "\n".join(map(str.strip, python_of(script_file(folder, script), plain)["my_sprites/cat.py"].splitlines()))


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        (GREETING, 'for name in self.stage.names:\nself.say(f"Hi {name}")'),
        (GREETING + "when flag clicked\ndelete (1) of [names v]", "names.item(self.stage.i)"),
        (NAMES + "say (item (2) of [names v])\nsay (item (3) of [names v])", "names[1])\nself.say(self.names.item(3))"),
        (NAMES + "delete all of [names v]\nadd [Cy] to [names v]\nsay (item [last] of [names v])", "names[-1]"),
        (NAMES + "if <length of [names v] > 0> then\ndelete (1) of [names v]\nend", "del self.names[0]"),
        (NAMES + "forever\nadd [x] to [names v]\nend", 'names = ScratchList(["Ada", "Bo"])'),
        (NAMES + "say <[names v] contains (answer)?>", "self.answer.lower() in map(str.lower, self.names)"),
        (NAMES + REFILL + "when flag clicked\nsay (item [random] of [names v])", "names[self.pick_random(0, len("),
        (NAMES + REFILL.replace("\nadd", "\nwait (0) seconds\nadd") + "when flag clicked\n" + FIRST, "names.item(1)"),
        (NAMES + "say (names)", '" ".join(self.names)'),
        (NAMES + "i = 1\nrepeat until <i > length of [names v]>\nsay (item (i) of [names v])\ni += 1", "[self.i - 1]"),
        ("when flag clicked\nn = (answer)\nsay <n < 5>", "n = numeral(self.answer)\nself.say(self.n < 5)"),
        (DOUBLE, "result = self.double(4)\nself.say(self.result)\n\ndef double(self, n):\nreturn n * 2"),
        ("when flag clicked\nsay (1 / 0)\nsay (-2 / 0)", "self.say(INFINITY)\nself.say(-INFINITY)"),
        ("when flag clicked\nn = 7\nsay (floor(n / 2))", "self.n // 2"),
        ("when flag clicked\nset pen color to (join [red] (answer))", "set_pen_color(to_color("),
        ("when flag clicked\nset pen color to (join [r] [ed])", "set_pen_color(0)"),
        (NAMES + "say (item (join [last] []) of [names v])", "names[-1]"),
        ('when flag clicked\nsay <touching ("edge" v)?>', 'self.touching("")'),
    ],
)
def test_exact(tmp_path, script, lines):
    assert lines.replace("stage.", "") in python(tmp_path, script).replace("stage.", "")
    assert_same_as_python(tmp_path / "Cat.blk", tmp_path / "out")


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        (GREETING, 'def start(self):\nfor name in self.names:\nself.say(f"Hi {name}")\nself.refresh()'),
        (GREETING.replace("[Hi ]", "(i)"), "for i, name in enumerate(self.names, 1):"),
        (GREETING + "say (i)", "self.say(self.i)"),
        (TOTAL, "total = 0\nfor k in range(1, n + 1):\ntotal += k\nself.refresh()\nreturn total"),
        (NAMES + "n = 2\nsay (item (n) of [names v])", "n = 2\nself.say(self.names[n - 1])"),
        ("when flag clicked\nn = 0\nforever\nn += 1\nsay (n)\nend", "self.n += 1"),
        ("when flag clicked\nask [?] and wait\nsay (join [=] (answer / 2))", 'f"={float(self.answer) / 2:.15g}"'),
        (NAMES + "n = 0\nsay (names[n + 2])", "self.names[n + 1]"),
        ("list xs = 5\nwhen flag clicked\nsay ((xs[2] + 0) * 2)", "(self.xs.item(2) or 0) * 2"),
        ("when flag clicked\nlocal hex = join([0x], answer, [f])\nsay (hex + 1)", "to_number(hex) + 1"),
        ("when flag clicked\ngo to x: (188.23236515) y: (3.125)", "self.go_to_xy(188.23, 3.125)"),
    ],
)
def test_plain(tmp_path, blockvm, script, lines):
    assert lines in python(tmp_path, script, plain=True).replace("stage.", "")
    assert "did what the project does" in blockvm("python", "Cat.blk", "out", "--plain").out


@pytest.mark.parametrize(
    ("lines", "difference"),
    [
        ("n = 3\nwait (1) seconds\nsay (item (n) of [names v])", "frame 31: IndexError"),
        ("n = 0\nsay (item (n) of [names v])", 'frame 1: the speech bubble of "Cat" is "Bo", but should be ""'),
        ("when [q v] key pressed\nn = 0\nsay (1 / n)", "frame 15: ZeroDivisionError"),
    ],
)
def test_a_plain_export_says_where_it_first_differs(tmp_path, blockvm, lines, difference):
    status, out, _ = blockvm("python", script_file(tmp_path, NAMES + lines), "out", "--plain")
    assert (status, difference in out) == (0, True), out


@pytest.mark.parametrize("seed", [*range(40), 86])
def test_random_scripts_that_are_nearly_idioms(seed, tmp_path):
    assert_same_as_python(script_file(tmp_path, Idiomatic(seed).text()), tmp_path / "out")
    for name, source in python_of(tmp_path / "Cat.blk", plain=True).items():
        compile(source, name, "exec")


@pytest.mark.parametrize("seed", [*range(20), 174])
def test_random_scripts_over_awkward_answers(seed, tmp_path):
    scripts = Scripts(seed)
    text = scripts.text().replace("repeat (4)", "repeat (4)\nask [?] and wait\na = (answer)\nadd (answer) to [L v]")
    events = [{"frame": frame, "answer": scripts.pick(NUMBERS + AWKWARD + WORDS)} for frame in range(2, 12)]
    assert_same_as_python(script_file(tmp_path, text), tmp_path / "out", frames=12, events=events)


def test_a_list_that_starts_past_the_limit_keeps_its_items(tmp_path, monkeypatch):
    monkeypatch.setattr("blockvm.limits.LIST_ITEMS", 1)
    assert_same_as_python(script_file(tmp_path, NAMES + "add [x] to [names v]"), tmp_path / "out")


def test_the_manual_the_starters_and_exports_pass_pyright(write, blockvm):
    if not (pyright := shutil.which("pyright", path=Path(sys.executable).parent)):
        pytest.skip("pyright comes with the lint extra")
    for page in ("python.md", "marking.md"):
        text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
        for number, example in enumerate(text.split("```python\n")[1:]):
            if "import" in (source := dedent(example.partition("```")[0])):
                write(f"{page[:-3]}{number}.py", source)
    blockvm("new", "starter", "--python")
    blockvm("python", bundled.PROJECTS / "horror", "exact")
    blockvm("python", bundled.PROJECTS / "quiz", "plain", "--plain")
    write("pyrightconfig.json", f'{{"extraPaths": ["{Path(__file__).parents[2].as_posix()}"]}}')
    done = subprocess.run([pyright, "--pythonpath", sys.executable], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
