import json
from pathlib import Path

import pytest

from blockvm.tools import bundled
from blockvm.tools.editor.checking import check

TWO_SPRITES = "format: 1\nsprites:\n  Cat:\n  Dog:\n"


def titles(path):
    return [problem.title for problem in check(Path(path))]


def test_a_return_that_is_out_of_place(write):
    late, outside = titles(write("Cat.blk", b"define f\nreturn (1)\nhide\nwhen flag clicked\nreturn (f())"))
    assert "never runs" in late and "not in a custom block" in outside


@pytest.mark.parametrize(
    "script",
    [
        "broadcast [GO v]\nwhen I receive [go v]\nhide",
        "broadcast (join [level] (1))\nwhen I receive [level1 v]\nhide",
        "x = 1\nshow variable [x v]",
        "x = 1\nsay ([x v] of (Stage v))",
        "for each [i v] in (3)\nhide",
        "x = 1\nloose blocks\nsay (x)",
        "loose blocks\nbroadcast [nobody v]\nswitch costume to [none v]",
        "switch costume to [1]\nswitch costume to [next costume v]\nswitch backdrop to [random backdrop v]",
        "when backdrop switches to [BACKDROP1 v]\nhide",
        "add [a] to [l v]\ndelete [last] of [l v]\nsay (l)\nmove () steps",
        "stop [other scripts in sprite v]\nhide",
        "if <is compiled? :: custom> then\nhide",
        "create clone of (join [C] [at])\nwhen I start as a clone\nhide",
        "use [maths]",
        "forever\nif <mouse down?> then\nbreak\nend\nend\nhide",
        "重复执行\n跳出循环\n结束\n隐藏",
        "for i = 1 to 3\nhide",
        "add (1) to [xs v]\nfor x in xs\nsay (x)",
        "add (1) to [xs v]\nxs[1] += 1\nlog (xs[1])\nbreakpoint",
        'x = 1\nlocal y = x +\n  1\nsay "{y}"',
        "move (K) steps\nbroadcast (GO)\nconstant K = 2\nconstant GO = [go]\nwhen I receive [go v]\nhide",
        "say (f(1))\nf (2)\ndefine f (n)\nif <n> then\nreturn 1\nend\nreturn 2",
        "f\nsay (result)\ndefine f\nreturn 1",
        "f\nvariable result\ndefine f\nreturn 1",
        "if <true or false> then\nreturn\nend\nhide",
        "local x = 1\nx += 1\nsay (min(x, 2))",
    ],
)
def test_what_works_gets_no_warning(write, script):
    assert titles(write("Cat.blk", f"when flag clicked\n{script}")) == []


@pytest.mark.parametrize(
    ("script", "title"),
    [
        ("say (height :: custom)", 'the input "height" is outside its definition, so it is always 0'),
        ("jump :: custom", 'nothing defines "jump", so it does nothing'),
        ("repeat (2)\nstop [all v]\nhide", 'this block never runs, because the "stop" above it ends the script'),
        ("local t = 1\nt += 1", 'the local "t" is never read'),
        ("add (1) to [xs v]\nxs[1] += 1", 'the list "xs" is changed, but never read'),
        ("forever\ncontinue\nhide", "this block never runs, because the line above it ends the round"),
        (
            "forever\nrepeat (2)\nbreak\nend\nend\nhide",
            'this block never runs, because the "forever" above it never ends',
        ),
        ("add [a] to [l v]", 'the list "l" is changed, but never read'),
        ("switch backdrop to [night v]", 'there is no backdrop called "night"'),
        ("say ([lives v] of (Cat v))", '"Cat" has nothing called "lives"'),
        ("say ([size v] of (Dog v))", 'there is no sprite called "Dog"'),
    ],
)
def test_warnings(write, script, title):
    assert titles(write("Cat.blk", f"when flag clicked\n{script}")) == [title]


@pytest.mark.parametrize("line", ["local (a (1))", "for (a (1)) in [x]", "for (a (1)) = (1) to (2)"])
def test_a_block_in_the_place_of_a_locals_name(write, line):
    assert check(write("Cat.blk", f"when flag clicked\n{line}"))[0].hint == 'Put just a name here, such as "i".'


def test_each_sprites_own_variable_is_judged_by_itself(write):
    write("project.yaml", TWO_SPRITES)
    write("Cat.blk", "variable [x v]\nwhen flag clicked\nx = 1\nsay (x)")
    write("Dog.blk", "variable [x v]\nwhen flag clicked\nx = 1")
    assert [problem.place.file for problem in check(Path())] == ["Dog.blk"]


def test_a_monitor_reads_its_variable_and_the_stage_cannot_move(write):
    write("project.yaml", "format: 1\nmonitors: [{variable: x}]")
    write("Stage.blk", "when flag clicked\nx = 1\nmove (1) steps")
    assert titles(".") == ["this block does nothing for the stage"]


def test_a_broken_line_causes_no_warnings_about_the_others(write):
    script = "when flag clicked\nx = 1\nbroadcast [go v]\nwhen I recieve [go v]\nsya (x)"
    assert [problem.severity for problem in check(write("Cat.blk", script))] == ["error", "error"]


def test_errors_of_every_file_come_together_with_stray_files_and_tests(write):
    write("project.yaml", TWO_SPRITES + "    size: big\n")
    write("Cat.blk", "hdie")
    write("Dog.blk", "shwo")
    write("tests/it.blk", "define test it\nexpcet <>")
    assert [Path(each.place.file).name for each in check(Path())] == ["project.yaml", "Cat.blk", "Dog.blk", "it.blk"]


def test_a_script_that_no_sprite_uses_is_pointed_out(write):
    write("project.yaml", "format: 1\nsprites:\n  Cat:\n")
    write("Cat.blk", "")
    write("Dog.blk", "")
    assert titles(".") == ["no sprite uses this file"]


def test_a_class_folder_is_checked_whole_though_one_file_is_damaged(write, blockvm):
    blockvm("export", write("Cat.blk", "when flag clicked\nbroadcast [go v]"), "class/丽丽.sb3")
    write("class/broken.sb3", b"PK")
    blockvm("new", "class/deep/sam")
    status, out, err = blockvm("check", "class")
    assert status == 1
    assert out.replace("\\", "/").splitlines() == [
        "class/broken.sb3: 1 error",
        "class/deep/sam: no problems",
        "class/丽丽.sb3: 1 warning",
        "1 error and 1 warning in 3 projects.",
    ]
    assert 'in Cat\n  Look for "broadcast (go v)" under "when flag clicked".' in err


def test_json_and_strict(write, blockvm):
    write("Cat.blk", "when flag clicked\n  broadcast [go v]")
    status, out, err = blockvm("check", "--json")
    ((problem,),) = (project["problems"] for project in json.loads(out))
    assert (status, err) == (0, "")
    assert [problem[key] for key in ("severity", "file", "line", "column")] == ["warning", "Cat.blk", 2, 3]
    assert blockvm("check", "--strict").status == 1


def test_a_folder_with_no_project_is_an_error(blockvm):
    assert "there is no project" in blockvm("check").err


def test_what_comes_with_blockvm_has_no_problems(blockvm):
    assert blockvm("check", "--strict", bundled.PROJECTS, bundled.STDLIB).status == 0


def test_a_pattern_that_the_shell_left_names_its_files(blockvm, write):
    write("a.blk", "when flag clicked\nmove (1) steps\n")
    write("b.blk", "when flag clicked\nmvoe (1) steps\n")
    status, out, err = blockvm("check", "*.blk")
    assert status == 1
    assert "b.blk" in out + err
