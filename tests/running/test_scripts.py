"""Each script under scripts/ shows one rule. Its `says:` comments hold what it says in Scratch."""

import re
from pathlib import Path

import pytest
from running.play import LEVELS, Play

SCRIPTS = sorted((Path(__file__).parent / "scripts").glob("*/*.blk"))


@pytest.mark.parametrize("engine", LEVELS)
@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_script_says_what_scratch_says(path, engine):
    script = path.read_text(encoding="utf-8")
    play = Play(script, engine=engine)
    assert play.said == re.findall(r"// says: (.*)", script)
    assert play.said
    assert not play.problems
