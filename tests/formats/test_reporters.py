"""Custom reporters are exported as stock blocks that give the same values."""

import pytest
from teach.exported import history, script_file
from teach.random_scripts import Reporting
from teach.test_reporters import CASES, FLAG, TICK, said

from blockvm.interpreter.player import Player
from blockvm.tools.formats import load_project
from blockvm.tools.formats.sb3.writer import pack_sb3

SLOW = "define slow (k)\nwait (k / 30) seconds\nreturn (k)\n"
MORE = {
    "two scripts inside one formula": (
        f"{SLOW}define both (k)\nreturn (slow(k) * 10 + slow(3))\n{FLAG}say (both(1))\n{FLAG}say (both(2))",
        ["13", "23"],
    ),
    "two scripts inside one loop": (
        f"define over (k)\nreturn <timer * 30 > k>\ndefine after (k)\nwait until <over(k)>\nsay (k)\n"
        f"{FLAG}after (6)\n{FLAG}after (2)",
        ["2", "6"],
    ),
    "a return out of two loops": (
        f"{TICK}define f\nwhile <tick() < 9>\nrepeat until <tick() mod 3 = 0>\nif <n = 5> then\nreturn (n * 2)\nend\n"
        f"end\nend\nreturn [over]\n{FLAG}say (f())\nsay (f())",
        ["10", "over"],
    ),
    "names that are taken": (
        f"variable [returned value v] = 1\ndefine formula 1 (kept) (b)\nreturn (timer * 0 + kept + one())\n"
        f"define one\nreturn (returned value)\n{FLAG}say (formula 1 (5) (0))",
        ["6"],
    ),
}


def both_forms(folder, script):
    warnings = []
    project = load_project(script_file(folder, script), lambda warning: None)
    (folder / "stock.sb3").write_bytes(pack_sb3(project, warnings.append))
    assert not warnings
    return project, load_project(folder / "stock.sb3", warnings.append)


def said_by(project, frames):
    return said(history(Player(project, lambda problem: None, seed=1, engine="python"), frames, frames))


@pytest.mark.parametrize("name", CASES | MORE)
def test_stock_blocks_say_the_same(name, tmp_path):
    script, expected = (CASES | MORE)[name]
    assert [said_by(each, 15) for each in both_forms(tmp_path, script)] == [expected] * 2


@pytest.mark.parametrize("seed", range(25))
def test_random_scripts(seed, tmp_path):
    # Only one script runs, since helpers change the moments at which a recursion gives way.
    script = Reporting(seed).text().replace(FLAG, "loose blocks\n", 1)
    direct, stock = (said_by(each, 3000) for each in both_forms(tmp_path, script))
    assert direct == stock
