"""Custom blocks that return a value become methods that do."""

import pytest
from teach.exported import assert_same_as_python, history, program_in, python_of, script_file
from teach.random_scripts import Reporting

from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.teach.exporter import Export
from blockvm.tools.teach.exporter.program import program_files

FIB = "define fib (k)\nif <k < 2> then\nreturn (k)\nelse\nreturn (fib(k - 1) + fib(k - 2))\nend\n"
TICK = "define tick\nn += 1\nreturn (n)\n"
FLAG = "when flag clicked\n"
CASES = {
    "recursion": (f"{FIB}{FLAG}say (fib(8))", ["21"]),
    "text": (f"define hi (who)\nreturn (join [Hi ] (who))\n{FLAG}say (hi [Ada])\nsay (hi(7) + 1)", ["Hi Ada", "1"]),
    "no value": (f"define f (k)\nif <k = 1> then\nreturn (5)\nend\n{FLAG}say (join (f(0)) (f(1) + f(0)))", ["5"]),
    "left to right": (f"{TICK}{FLAG}n = 1\nsay (n * 100 + tick() * 10 + n)\nn += tick()\nsay (n)", ["122", "5"]),
    "both sides": (f"{TICK}{FLAG}if <1 = 1 or tick() = 0> then\nsay (n)\nend", ["1"]),
    "an if in an if": (f"{TICK}{FLAG}if <tick() > 5> then\nif <not tick() > 5> then\nhide\nend\nend\nsay (n)", ["1"]),
    "loops": (f"{TICK}{FLAG}repeat until <tick() > 3>\nend\nwait until <tick() > 9>\nsay (n)", ["10"]),
    "waiting": (
        f"define slow (k)\nwait (k / 10) seconds\nreturn (k)\n{FLAG}say (slow(2) + slow(1))\n{FLAG}say (slow(1))",
        ["1", "3"],
    ),
    "clones": (
        f"variable [own v]\ndefine mine\nwait (0) seconds\nreturn (own * 2)\n{FLAG}repeat (2)\nown += 1\n"
        "create clone of (myself v)\nend\nwhen I start as a clone\nsay (mine())",
        ["2", "4"],
    ),
    "a position that moves": (
        f"list [xs v] = 1, 2, 3\n{TICK}{FLAG}n = 1\nreplace item (n) of [xs v] with (tick() * 10)\nsay (xs)\n"
        "say (letter (n) of (tick() * 123))",
        ["20 2 3", "6"],
    ),
    "a counter that is read": (
        f"define twice\nreturn (i * 2)\n{FLAG}i = 1\nrepeat (2)\nsay (twice())\ni += 1\nend",
        ["2", "4"],
    ),
    "a value that nothing takes": (
        f"{TICK}define nap\nif <n < 2> then\nreturn (tick())\nend\nsay (n) for (0) seconds\n"
        f"{FLAG}repeat (3)\nnap\nend\nreturn (tick())",
        ["2"],
    ),
    "deep blocks": (
        "define f\n" + "repeat (1)\n" * 40 + "return [stopped]\n" + "end\n" * 40 + FLAG + "say (f())",
        ["stopped"],
    ),
    "a deep formula": (f"define f (k)\nreturn (k + 1)\n{FLAG}say ({'f(' * 300}0{')' * 300})", ["300"]),
    "deep recursion": (
        f"define f (k) :: without screen refresh\nif <k = 0> then\nreturn (0)\nend\nreturn (f(k - 1) + 1)\n"
        f"{FLAG}say (f(20000))",
        ["20000"],
    ),
}


def said(states):
    return [words[-1] for words in states[-1]["said"] if words[-1]]


@pytest.mark.parametrize("name", CASES)
def test_both_kinds_of_export_say_what_the_project_says(name, tmp_path):
    script, expected = CASES[name]
    path, problems = script_file(tmp_path, script), []
    assert said(assert_same_as_python(path, tmp_path / "exact", frames=15)) == expected
    if name not in ("text", "no value"):
        save_folder(tmp_path / "plain", program_files(Export(path, problems.append, plain=True)))
        assert said(history(PythonPlayer(program_in(tmp_path / "plain"), problems.append), 15)) == expected


def test_a_plain_export_reads_as_a_pupil_would_write_it(tmp_path):
    python = python_of(script_file(tmp_path, CASES["recursion"][0]), plain=True)["my_sprites/cat.py"]
    assert "return self.fib(k - 1) + self.fib(k - 2)\n\n" in python and "self.say(self.fib(8))" in python


@pytest.mark.parametrize("seed", range(25))
def test_random_scripts(seed, tmp_path):
    assert_same_as_python(script_file(tmp_path, Reporting(seed).text()), tmp_path / "out")
