from pathlib import Path

import pytest

from blockvm.tools.commands import main

CAT = """
    variable [lives v] = 3
    when flag clicked
    forever
      frames += 1
      if <key (w v) pressed?> then
        change y by (10)
      end
      set [ghost v] effect to (0)
    end
    when this sprite clicked
    create clone of (myself v)
    ask [Name?] and wait
    say (join [Hello ] (answer))
    when [q v] key pressed
    stop [all v]
"""


def test_a_pattern_that_the_shell_left_is_expanded(write, blockvm):
    write("project.yaml", "format: 1\nsprites:\n  Cat:\n")
    for name in "ab":
        write(f"tests/{name}.blk", f"use [testing]\ndefine test {name}\n")
    assert "2 passed" in blockvm("test", "tests/*.blk").out


@pytest.fixture
def run(write, blockvm):
    write("project.yaml", "format: 1\nsprites:\n  Cat:\n")
    write("Cat.blk", CAT)
    write("tests/keys.json", '[{"frame": 3, "press": "w"}, {"frame": 6, "release": "w"}]')

    def run(lines, *flags):
        write("tests/cat.blk", f"use [testing]\ndefine test it\n{lines}")
        return blockvm("test", "--engine", "python", *flags)

    return run


@pytest.mark.parametrize(
    "lines",
    [
        "expect (frames) to be (1)\nrepeat (50)\nend\nwait (9) frames\nexpect (frames) to be (10)",
        "wait (1) seconds\nexpect (frames) to be (31)",
        "hold [w] key for (4) frames\nwait (2) frames\nexpect ([y position v] of (Cat v)) to be (40)",
        "play input file [keys.json]\nexpect ([y position v] of (Cat v)) to be (30)\nexpect (frames) to be (6)",
        "click at x: (0) y: (0)\ntype answer [李]\nexpect [Cat] to have said [Hello 李]\nexpect (1) clones of [Cat]",
        "hold [q] key for (5) frames\nclick green flag\nexpect (frames) to be (3)",
        "give [Cat] variable [lives] the value [many]\nexpect ([lives v] of (Cat v)) to be [many]",
        "put [Cat] at x: (7) y: (0)\nexpect ([x position v] of (Cat v)) to be (7.1) within (0.2)",
        "frames = 100\ndefine test the next has a fresh project\nexpect (frames) to be (1)",
    ],
)
def test_passing(run, lines):
    status, out, _ = run(lines)
    assert (status, "FAIL" in out) == (0, False), out


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("expect <1 > 2>", "this is not true"),
        ("expect [a] to be (2)", 'expected 2, but it is "a"'),
        ("expect [] to be (0) within (1)", 'expected 0 ± 1, but it is ""'),
        ("expect [Cat] to have said [Hi]", "It has said nothing."),
        ("expect (2) clones of [Cat]", 'expected 2 clones of "Cat", but it has 0'),
        ("press [spcae] key", 'Did you mean "space"?'),
        ("put [cat] at x: (0) y: (0)", 'Did you mean "Cat"?'),
        ("play input file [../project.yaml]", "leads outside"),
        ("wait until <1 > 2>", "still waiting here after 50 frames"),
        ("forever", "without waiting"),
    ],
)
def test_failing_names_the_line(run, lines, message):
    status, out, _ = run(f"hide\n{lines}\n", "--frames", 50, "--timeout", 0.3 if lines == "forever" else 60)
    assert status == 1
    assert message in out
    assert "cat.blk:4:1" in out


def test_a_test_goes_on_after_the_project_stops_everything(run):
    assert "reached" in run("hold [q] key for (5) frames\nfail because [reached]").out


def test_the_report_and_choosing_by_name(run):
    lines = "define 测试 跳跃\nfail because [no]\ndefine testament\nfail because [no]"
    out = run(lines).out.splitlines()
    assert [line for line in out if line.startswith(("  ok", "  FAIL"))] == ["  ok    it", "  FAIL  跳跃"]
    assert out[-1].startswith("1 passed, 1 failed in ")
    assert run(lines, "-k", "IT").status == 0
    assert run(lines, "-k", "nothing").status == 1


def test_a_file_that_cannot_be_read_fails_the_run(run):
    status, out, _ = run("expcet <>")
    assert status == 1
    assert 'Did you mean "expect <>"?' in out


def test_a_library_is_tested_with_no_project(write, blockvm):
    write("twice.blk", "define double (n)\nresult = 2 * n")
    write("tests/twice.blk", "use [testing]\nuse [twice]\ndefine test it\ndouble (4)\nexpect (result) to be (8)")
    assert "1 passed" in blockvm("test").out


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_new_project_is_tidy_has_no_problems_and_passes_its_tests(blockvm, language):
    assert blockvm("new", "我的 game", "--language", language).status == 0
    for command in (["fmt", "--check", "--language", language], ["check", "--strict"], ["test"]):
        assert main([*command, "我的 game"]) == 0


def test_a_new_project_in_chinese_has_chinese_comments_and_tests(blockvm):
    blockvm("new", "game", "--language", "zh")
    for file in Path("game").rglob("*.blk"):
        assert not file.read_text(encoding="utf-8").partition("\n")[0].isascii()
    assert "抓到星星得一分" in blockvm("test", "game").out


def test_new_overwrites_nothing(write, blockvm):
    mine = write("game/Player.blk", "// Mine.")
    assert blockvm("new", "game").status == blockvm("new", mine).status == 2
    assert mine.read_text() == "// Mine."


def test_run_plays_the_project_in_the_current_folder(blockvm):
    blockvm("new", ".")
    assert "Catch the star" in blockvm("run", "--headless", "--frames", 1).out
