from pathlib import Path
from random import Random

import pytest
from formats.random_projects import random_project

from blockvm.tools.formats import load_project
from blockvm.tools.formats.folder.writer import folder_files
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.language import print_target

NAMES = "variable [x v]\nvariable [my x v]\nlist [l v]\n\ndefine jump (height) if <ready>\n"


@pytest.fixture
def fmt(write, blockvm):
    """Also checks that the meaning stays, and that a second run changes nothing."""

    def run(text, *flags):
        path = write("Cat.blk", text.encode())
        before = meaning(path)
        assert blockvm("fmt", path, *flags).status == 0
        assert meaning(path) == before
        assert blockvm("fmt", path, "--check", *flags).status == blockvm("fmt", path, "--check").status == 0
        return path.read_bytes().decode()

    return run


def meaning(path):
    project = load_project(path, lambda warning: None)
    return [print_target(target, project) for target in project.targets]


def test_calls_in_slots_keep_their_form(fmt):
    defined = "define f (n)\nreturn (n)\n\ndefine gcd (a) (b)\nreturn (a)\n\ndefine sum of (a) and (b)\n"
    typed = "RETURN(f( a-1 )+gcd( a*2 ,b ))\na2=sum of(1)and(b+1)\nsay(sum of(1)and(2))\nreturn\n"
    tidy = "return (f(a - 1) + gcd(a * 2, b))\na2 = sum of (1) and (b + 1)\nsay (sum of (1) and (2))\nreturn\n"
    assert fmt(defined + typed) == defined + tidy
    assert "返回 (f(a - 1) + gcd(a * 2, b))\na2 = sum of (1) and (b + 1)" in fmt(defined + typed, "--language", "zh")


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("MOVE(10)Step", "move (10) steps"),
        ("turn cw ( x*2+-1 ) degrees", "turn right (x * 2 + -1) degrees"),
        ("x=x*(x+1)", "x = x * (x + 1)"),
        ("x-=  5", "x -= 5"),
        ("(my x)-=x/2", "(my x) -= x / 2"),
        ("wait until <x>=1 AND not<x==2>>", "wait until <x >= 1 and not <x = 2>>"),
        ("jump(1)if<>", "jump (1) if <>"),
        ("say(size::looks)", "say (size :: looks)"),
        ("说【你好，世界】（２）秒", "说 [你好，世界] (2) 秒"),
        ("set [Colour v] effect to (1)//why", "set [color v] effect to (1) //why"),
    ],
)
def test_words_and_spacing_are_made_even(fmt, typed, tidy):
    assert fmt(NAMES + typed) == f"{NAMES}{tidy}\n"


@pytest.mark.parametrize(
    "line",
    [
        "set [x v] to ((x) + (1))",
        "x *= ((x * 2) + 1.50)",
        "x = round(cos(x)) mod 2",
        "say [  http://a  ]      // lined up // twice",
        "say (-x) :: stack",
        "go to front",
        "say (my x)",
        "broadcast [go]",
        "opcode [ev3_beep]   NOTE: (60)",
    ],
)
def test_what_was_chosen_stays(fmt, line):
    assert fmt(f"{NAMES}{line}\n") == f"{NAMES}{line}\n"


def test_layout(fmt):
    typed = (
        "\n\n  // about\n\n\nlist [l v]=1, 2\n[a] // first\n// more\n[b]\nend\n// hat\n when flag clicked\nforever\n"
        "if <> then\nhide\n// last\nelse\n\n\n// next\nrepeat (2)\nshow \n// over\nwhen flag clicked\n   // bye\n\n"
    )
    assert fmt(typed) == (
        "// about\n\nlist [l v] = 1, 2\n  [a] // first\n  // more\n  [b]\nend\n\n// hat\nwhen flag clicked\nforever\n"
        "  if <> then\n    hide\n    // last\n  else\n\n    // next\n    repeat (2)\n      show\n    end\n  end\nend\n"
        "\n// over\nwhen flag clicked\n// bye\n"
    )


def test_line_ends_and_a_byte_order_mark_stay(fmt):
    assert fmt("\ufeffwhen flag clicked\r\n\thide") == "\ufeffwhen flag clicked\r\nhide\r\n"


def test_translating_there_and_back(fmt):
    english = (
        "use [maths]\n\nshared list [l v]\n\n// Why.\ndefine go :: without screen refresh\n"
        "if <key (space v) pressed? and not <timer > 1>> then\n  insert [a] at (floor(timer) mod 2) of [l v]\n"
        "else if <> then\n  go // again\nend\n"
    )
    chinese = fmt(english, "--language", "zh")
    assert chinese == (
        "使用 [maths]\n\n共享列表 [l v]\n\n// Why.\n定义 go :: 运行时不刷新屏幕\n"
        "如果 <按下 (空格 v) 键? 与 <计时器 > 1> 不成立> 那么\n  在 [l v] 的第 (向下取整(计时器) mod 2) 项前插入 [a]\n"
        "否则如果 <> 那么\n  go // again\n结束\n"
    )
    assert fmt(chinese, "--language", "en") == english


def test_a_long_line_is_translated_and_keeps_its_breaks(fmt):
    english = "when flag clicked\nif <timer > 3 and // why\n  // and more\n  mouse down?> then\n"
    english += "  x =\n    min(1,\n    mouse y)\nend\n"
    chinese = "当绿旗被点击\n如果 <计时器 > 3 与 // why\n  // and more\n  按下鼠标?> 那么\n"
    chinese += "  x =\n    最小值(1,\n    鼠标的y坐标)\n结束\n"
    assert fmt(english, "--language", "zh") == chinese
    assert fmt(chinese, "--language", "en") == english


def test_slots_change_places_in_a_translation(fmt):
    chinese = fmt("when flag clicked\nsay (letter (timer) of (answer))", "--language", "zh")
    assert chinese.endswith("说 ((回答) 的第 (计时器) 个字符)\n")


def test_a_translation_that_meets_a_name_is_marked(fmt):
    chinese = fmt("variable [大小 v]\ndefine 隐藏\nsay (size)\nhide", "--language", "zh")
    assert chinese.splitlines()[-2:] == ["说 (大小 :: 外观)", "隐藏 :: 外观"]


def test_a_file_with_an_error_is_left_and_the_others_are_tidied(write, blockvm):
    write("project.yaml", "format: 1\nsprites:\n  Cat:\n  Dog:\n")
    files = [write(f"{name}.blk", "when flag clicked\n  HIDE") for name in ("Cat", "spare", "tests/it")]
    broken = write("Dog.blk", "when flag clicked\n  mvoe")
    assert blockvm("fmt").status == 1
    assert broken.read_text() == "when flag clicked\n  mvoe"
    assert {file.read_text() for file in files} == {"when flag clicked\nhide\n"}


def test_a_private_file_stays_private(write, blockvm):
    (path := write("Cat.blk", "WHEN FLAG CLICKED")).chmod(0o600)
    mode = path.stat().st_mode
    assert "1 file tidied" in blockvm("fmt").out
    assert path.stat().st_mode == mode


def test_check_changes_nothing(write, blockvm):
    path = write("Cat.blk", "when flag clicked\n  hide")
    assert blockvm("fmt", "--check")[:2] == (1, "not tidy: Cat.blk\n1 file to tidy, 0 already tidy.\n")
    assert path.read_text() == "when flag clicked\n  hide"


def test_a_file_named_like_a_standard_library_is_not_taken_for_it(write, blockvm):
    write("project.yaml", "format: 1\nsprites:\n  Cat:\n")
    write("Cat.blk", "use [maths]\n")
    mine = write("stdlib/maths.blk", "// Mine.\n")
    blockvm("fmt")
    assert mine.read_text() == "// Mine.\n"


def test_scratchblocks_for_the_forum(write, blockvm):
    write("Cat.blk", "use [maths]\nwhen flag clicked\nx += 2 * x // why\nmin of (x) and (1)")
    assert blockvm("fmt", "Cat.blk", "--scratchblocks").out.splitlines() == [
        "[scratchblocks]",
        "when flag clicked",
        "change [x v] by ((2) * (x))  // why",
        "set [result v] to (min of (x) and (1))",
        "[/scratchblocks]",
    ]


def test_the_deepest_formula_is_tidied(fmt):
    assert fmt(f"when flag clicked\nx={'+'.join(['1'] * 1900)}").endswith("1 + 1\n")


@pytest.mark.parametrize("seed", range(15))
def test_random_projects_keep_their_meaning_in_each_language(blockvm, seed):
    save_folder(folder := Path("game"), folder_files(random_project(Random(seed)), "en"))
    before = meaning(folder)
    for flags in ([], ["--language", "zh"], ["--language", "en"]):
        assert blockvm("fmt", folder, *flags).status == 0
        assert meaning(folder) == before
        assert blockvm("fmt", folder, "--check", *flags).status == 0
