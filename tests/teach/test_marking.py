import csv
import io
from pathlib import Path

import pytest

from blockvm import load
from blockvm.tools.marking import pool
from blockvm.tools.marking.page import page_of
from blockvm.tools.marking.sheet import sheet_of
from blockvm.tools.marking.submissions import Row
from blockvm.translation import tr, using_language

MOVER = """
    when flag clicked
    {score} = 0
    forever
      if <key (right arrow v) pressed?> then
        change x by (10)
      end
      if <x position > 100> then
        stop [all v]
      end
      turn right (0) degrees
    end
"""
PROGRAM = """
    from blockvm import *
    class Hero(Sprite):
        Score = Variable(0)
        @when_flag_clicked
        def go(self):
            open("ran", "w").close()
            while self.x <= 100:
                self.x += 10 * self.key_pressed("右")
                self.refresh()
    play(Hero)
"""
CHECKS = {
    "checks.py": """
        def test_moves(game):
            assert game.sprite_moved_by("right arrow").x > 0

        def test_has_a_score(game):
            assert game.variable("score", "分数") == 0

        def test_ends_at_the_right(game):
            game.sprite_using("key_pressed").place(150, 0)
            assert game.step(2).stopped
    """,
    "checks.blk": """
        use [testing]
        use [marking]

        define test moves
        find the sprite moved by [right arrow] key
        expect <([x position v] of (result)) > 0>

        define test has a score
        读取名叫 [score，分数] 的变量
        expect (result) to be (0)

        define test ends at the right
        find the sprite using [key_pressed]
        put (result) at x: (150) y: (0)
        wait (2) frames
        see whether the game has stopped
        expect (result) to be [true]
    """,
}


def marks():
    data = Path("marks/marks.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    return {name: cells for name, *cells in csv.reader(io.StringIO(data.decode("utf-8-sig")))}


@pytest.mark.parametrize("checks", CHECKS)
def test_a_class_with_names_of_its_own(write, blockvm, checks):
    write("class/小明.blk", MOVER.format(score="分数"))
    write("class/Ada/project.yaml", "sprites:\n  Tree:\n  Rover:")
    write("class/Ada/Tree.blk", "when flag clicked\nforever\nmove (30) steps\nend")
    write("class/Ada/Rover.blk", MOVER.format(score="points"))
    write("class/broken.sb3", "homework")
    write("class/=1+1 & co.py", PROGRAM)
    write("class/essay.docx", "")
    status, _, err = blockvm("mark", write(checks, CHECKS[checks]), "class", "--python")
    assert (status, "essay.docx" in err, "4/4" in err) == (0, True, True)
    table = marks()
    assert table.pop("broken.sb3")[:4] == ["0", "0", "0", "0"]
    assert table == {
        "Project": ["moves", "has a score", "ends at the right", "Total", "Problem"],
        "'=1+1 & co.py": ["1", "1", "1", "3", ""],
        "Ada": ["1", "0", "1", "2", ""],
        "小明.blk": ["1", "1", "1", "3", ""],
    }
    page = Path("marks/index.html").read_text(encoding="utf-8")
    assert (page.count("<img "), "=1+1 &amp; co.py" in page, "It has: points." in page) == (3, True, True)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_page_drops_the_error_label_in_every_language(language):
    with using_language(language):
        row = Row("a.blk", Path("a.blk"), [[tr("error: {title}", title="too slow")]])
        assert "<pre>too slow</pre>" in page_of("class", [row], ["speed"], b"").decode()


def test_python_needs_its_flag(write, blockvm):
    write("class/Ada/main.py", PROGRAM)
    blockvm("mark", write("class/checks.py", CHECKS["checks.py"]), "class")
    assert list(marks().items())[1:] == [("Ada/main.py", ["0"] * 4 + ["this is Python, so it was not run"])]
    assert not list(Path().rglob("ran"))


def test_a_name_that_one_project_lacks_fails_only_the_checks_that_use_it(write, blockvm):
    write("class/a.blk", "when flag clicked\nscore = 1")
    write("class/b.blk", "when flag clicked\nsay [<b>hi</b>]")
    lines = "define test scores\nlook\ndefine look\nexpect (score) to be (1)\ndefine test lists\nlist the sprites"
    blockvm("mark", write("checks.blk", f"use [testing]\nuse [marking]\n{lines}\nexpect (result) to be (1)"), "class")
    assert [cells[:2] for cells in marks().values()][1:] == [["1", "1"], ["0", "1"]]


@pytest.mark.parametrize(
    ("name", "source", "problem"),
    [
        ("a.py", "while True: pass", "took more than 4 seconds"),
        ("a.py", "import time\nhoard = b'x' * 500_000_000\ntime.sleep(60)", "of memory"),
        ("a.py", "import os\nos._exit(3)", "ended the process"),
        ("a.py", "input()", "EOFError"),
        ("a.blk", "when flag clicked\ngo\ndefine go :: without screen refresh\nforever\nn += 1", "took more than"),
    ],
)
def test_a_bad_file_costs_only_its_own_row(write, blockvm, monkeypatch, name, source, problem):
    monkeypatch.setattr(pool, "MAX_BYTES", 450_000_000)
    write(f"class/{name}", source)
    write("class/b.blk", "when flag clicked")
    timeout = 4 if "took" in problem else 60
    checks = write("checks.py", "def test_it(game): pass")
    blockvm("mark", checks, "class", "--python", "--jobs", 1, "--timeout", timeout)
    assert problem in marks()[name][-1]
    assert marks()["b.blk"] == ["1", "1", ""]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@a", " =1", "＝1", "a;=1", '"=1'])
def test_no_cell_can_be_a_formula(name):
    sheet = sheet_of([Row(name, Path(), problem=name)], [name]).decode("utf-8-sig")
    cells = [cell for line in csv.reader(io.StringIO(sheet)) for each in line for cell in each.split(";")]
    assert sum(cell.startswith("'") for cell in cells) == 3
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


def test_it_keeps_a_sheet_that_the_teacher_has_typed_in(write, blockvm):
    write("class/a.py", "")
    command = "mark", write("checks.py", "def test_it(game): pass"), "class"
    assert blockvm(*command).status == blockvm(*command).status == 0
    sheet = write("marks/marks.csv", "Well done")
    assert (blockvm(*command).status, sheet.read_text()) == (2, "Well done")
    assert blockvm(*command, "--force").status == 0


def test_a_failed_comparison_shows_its_values(write, blockvm):
    write("project.yaml", "sprites:\n  Cat: {x: 7}")
    out = blockvm("test", write("tests/cat.py", "def test_place(game):\n    assert game.sprite('cat').x == 1")).out
    assert "game.sprite('cat').x is 7.0" in out


def test_a_sprite_that_moves_by_itself_is_not_moved_by_a_key(write):
    game = load(write("Cat.blk", "when flag clicked\nforever\nmove (1) steps\nend"))
    assert [sprite.name for sprite in game.sprites] == ["Cat"]
    with pytest.raises(KeyError, match="no sprite moves"):
        game.sprite_moved_by("space")
