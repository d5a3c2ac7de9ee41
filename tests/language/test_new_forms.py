"""Locals, constants, loops, quoted text and long lines. tests/running/scripts/language has an example of each."""

import pytest
from language.random_code import Writer
from running.play import LEVELS, Play, project_of

from blockvm.diagnostics import ProjectError
from blockvm.tools.formats import load_project
from blockvm.tools.formats.sb3.writer import pack_sb3
from blockvm.tools.state import state_of


def noted(project, engine="python"):
    play = Play(project, frames=1, engine=engine)
    for _ in range(20_000):
        if not play.runtime.scheduler.threads:
            break
        play.step()
    assert not play.problems
    return [list(map(float, items)) for items in play.runtime.stage.lists.values()]


def exported(script, folder):
    (folder / "Cat.blk").write_text(script, encoding="utf-8")
    (folder / "a.sb3").write_bytes(pack_sb3(load_project(folder / "Cat.blk", pytest.fail), pytest.fail))
    return load_project(folder / "a.sb3", pytest.fail)


@pytest.mark.parametrize("seed", range(25))
def test_a_random_program_does_what_python_does_and_so_does_its_export(seed, tmp_path):
    script = (writer := Writer(seed)).program()
    assert noted(script) == writer.expected()
    project = exported(script, tmp_path)
    assert project.for_scratch and not any(each.opcode.startswith("blk_") for each in project.sprites[0].blocks())
    assert noted(project) == writer.expected()


@pytest.mark.parametrize("engine", LEVELS[1:])
@pytest.mark.parametrize("seed", range(3))
def test_machine_code_agrees(seed, engine):
    script = (writer := Writer(seed, waits=seed == 0)).program()
    assert noted(script, engine) == writer.expected()


@pytest.mark.parametrize("seed", range(8))
def test_a_random_program_means_the_same_in_chinese(seed, blockvm, write, tmp_path):
    write("Cat.blk", (writer := Writer(seed)).program())
    assert blockvm("fmt", "Cat.blk", "--language", "zh").status == 0
    text = (tmp_path / "Cat.blk").read_text(encoding="utf-8")
    assert not {"for", "local", "return", "break", "continue", "min", "max", "len"} & {*text.replace("(", " ").split()}
    assert noted(text) == writer.expected()


def test_a_long_chain_of_blocks_with_locals_is_shared_by_two_scripts():
    chain = "".join(f"define f{n}\nlocal t = 1\nreturn f{n + 1}() + t\n" for n in range(300))
    script = chain + "define f300\nwait (0) seconds\nreturn 0\n" + "when flag clicked\nsay (f0())\n" * 2
    assert Play(script).said == ["300", "300"]


def test_locals_are_no_part_of_the_state():
    play = Play("variable seen\nwhen flag clicked\nfor i = 1 to 3\nlocal twice = 2 * i\nseen += twice")
    assert state_of(play.runtime)["targets"][1]["variables"] == {"seen": "12"}


def test_log_goes_to_the_terminal_and_comes_back_from_an_export(blockvm, write, tmp_path):
    script = 'when flag clicked\nlog ("log is {log(100)}")\nbreakpoint\n'
    write("Cat.blk", script)
    assert blockvm("run", "Cat.blk", "--headless")[1:] == ("", "[Cat] log is 2\n")
    assert exported(script, tmp_path).sprites[0].scripts[0].blocks == project_of(script).sprites[0].scripts[0].blocks


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("define break\nsay [mine]\nwhen flag clicked\nbreak", "mine"),
        ("define log (x)\nsay (x)\nwhen flag clicked\nlog (2)", "2"),
        ("define for i = (a) to (b)\nsay (a + b)\nwhen flag clicked\nfor i = (1) to (2)", "3"),
        ("define local x = (a)\nsay (a)\nwhen flag clicked\nlocal x = (4)", "4"),
        ("define constant (a) = (b)\nsay (a)\nwhen flag clicked\nconstant [c] = [d]", "c"),
        ('define print "(text)"\nsay (text)\nwhen flag clicked\nprint "(5)"', "5"),
        ("define --- +\nsay [rule]\nwhen flag clicked\n--- +\nhide", "rule"),
        ('variable [" v] = 7\nwhen flag clicked\nsay (join (") ("))', "77"),
        ("variable [true v] = 8\nwhen flag clicked\nsay (true)", "8"),
        ("when flag clicked\nlocal = 9\nfor = local\nsay (for)", "9"),
        ("list [say v] = 1\nwhen flag clicked\nsay[hi]", "hi"),
        ("list [letter v] = 5\nwhen flag clicked\nsay (join (letter[1]of[abc]) (letter[1]))", "a5"),
        ("list [xs v] = 5\ndefine show xs (a)\nsay (a)\nwhen flag clicked\nshow xs[1]", "1"),
        ("define min (a) (b)\nreturn [mine]\nwhen flag clicked\nsay (min(1, 2))", "mine"),
    ],
)
def test_a_name_or_a_custom_block_wins_over_a_new_word(script, said):
    assert Play(script).said == [said]


@pytest.mark.parametrize(
    ("script", "line", "message"),
    [
        ("when flag clicked\nif <true> then\nbreak", 3, "not inside a loop"),
        ("when flag clicked\nlocal t = 1\nwhen flag clicked\nsay (t)", 4, 'no variable called "t"'),
        ("when flag clicked\nlocal t = t + 1", 2, 'no variable called "t"'),
        ("when flag clicked\nlocal total = 1\nsay (totl)", 3, 'Did you mean "total"?'),
        ("when flag clicked\nlocal t\nshow variable [t v]", 3, "no monitor"),
        ("constant A = 1\nwhen flag clicked\nA += 1", 3, "It is a constant"),
        ("constant A = 1\nwhen flag clicked\nset [A v] to (2)", 3, "It is a constant"),
        ("constant A = B\nconstant B = A + 1", 2, "from itself"),
        ("constant A = 1\nconstant A = 2", 2, "a value twice"),
        ("constant A = 1\nvariable A", 2, 'a constant called "A"'),
        ("constant A", 1, "a value is missing"),
        ("variable a = 1\nconstant B = a", 2, "before the project runs"),
        ("variable a = pick random (1) to (2)", 1, "before the project runs"),
        ("variable a = timer", 1, "before the project runs"),
        ("when flag clicked\nfor i = 1 to 5 step 0", 2, "a step of 0"),
        ("when flag clicked\nfor i in 10\nsay (i)", 2, '"for i = 1 to 10"'),
        ("when flag clicked\nfor i in range(10):\nsay (i)", 2, '"for i = 1 to 10"'),
        ("when flag clicked\nfor (let i = 0; i < 9; i++) {\nhide\nend", 2, '"for i = 1 to 10"'),
        ('when flag clicked\nsay ("a {b")', 2, '"{" is never closed'),
        ('when flag clicked\nsay ("a {} b")', 2, "need a formula"),
        ('when flag clicked\nsay ("a {nobody} b")', 2, 'no variable called "nobody"'),
        ('when flag clicked\nsay ("hello)', 2, "a quote at each end"),
        ("when flag clicked\nx = 1 +\ny = 2", 2, '"+" has nothing after it'),
        ("when flag clicked\nx = 1 +\nhide", 2, '"+" has nothing after it'),
        ("when flag clicked\nx = 1 +\n  2 *\n  nobody", 4, 'no variable called "nobody"'),
        ("when flag clicked\nsay (min(1))", 2, "two values or more"),
        ("when flag clicked\nvariable n = 1\nsay (n)", 2, 'write "local"'),
        ("list xs\nwhen flag clicked\nx = xs[1", 3, '"[" is never closed'),
    ],
)
def test_a_slip_gets_one_error_at_its_line(script, line, message):
    with pytest.raises(ProjectError) as raised:
        project_of(script)
    [error] = raised.value.diagnostics
    assert error.place.line == line and message in error.render()


def test_an_index_can_hold_quoted_text():
    script = 'shared list xs = 5, 6\nwhen flag clicked\nxs[len("a")] = xs[item # of "6" in [xs v]]'
    assert noted(project_of(script)) == [[6, 6]]
