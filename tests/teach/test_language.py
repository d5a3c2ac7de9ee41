"""The locals, loops and constants of .blk, as Python."""

from pathlib import Path

import pytest
from language.random_code import Writer
from teach.exported import assert_same_as_python, script_file

SCRIPTS = sorted((Path(__file__).parents[1] / "running" / "scripts" / "language").glob("*.blk"))
TICKER = "when flag clicked\nforever\nticks += 1\nend\n"


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_the_rules_of_the_language_hold(script, tmp_path):
    assert assert_same_as_python(script, tmp_path, frames=12)[-1]["said"]


@pytest.mark.parametrize("seed", range(40))
def test_random_programs_interleave_the_same(seed, tmp_path):
    text = (
        Writer(seed).program().replace("define note (who) (value)", "define note (who) (value)\nadd (ticks) to [at v]")
    )
    assert_same_as_python(script_file(tmp_path, text + TICKER), tmp_path / "out", frames=3)
