"""The locals, loops and constants of .blk, as Python."""

from pathlib import Path
from textwrap import dedent, indent

import pytest
from language.random_code import Writer
from teach.exported import assert_same_as_python, python_of, script_file
from teach.random_scripts import Structured

SCRIPTS = sorted((Path(__file__).parents[1] / "running" / "scripts" / "language").glob("*.blk"))
TICKER = "\nwhen flag clicked\nforever\nticks += 1\nend\n"


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_the_rules_of_the_language_hold(script, tmp_path):
    assert assert_same_as_python(script, tmp_path, frames=12)[-1]["said"]


@pytest.mark.parametrize("seed", range(15))
def test_random_programs_interleave_the_same(seed, tmp_path):
    text = Writer(seed).program().replace("note (who) (value)", "note (who) (value)\nadd (ticks) to [at v]")
    assert_same_as_python(script_file(tmp_path, text + TICKER), tmp_path / "out", frames=3)


@pytest.mark.parametrize("seed", range(25))
def test_random_programs_over_awkward_values(seed, tmp_path):
    assert_same_as_python(script_file(tmp_path, Structured(seed).text()), tmp_path / "out", frames=20, every=4)


NAP = "say (ticks) for (0) seconds"
EDGES = {
    "sleeping before a jump": f"""for i = 1 to 4\nif <i = 1> then\n{NAP}\ncontinue\nend
        {NAP}\nif <i = 3> then\nbreak\nend\nend""",
    "sleeping before the step": f"local n = 1\nfor i = n to 3\n{NAP}\nend",
    "a list that shrinks": "add (1) to [xs v]\nadd (2) to [xs v]\nfor x in xs\ndelete (1) of [xs v]\nsay (x + 1)\nend",
    "a list that grows": "add (1) to [xs v]\nfor x in xs\nadd (x) to [xs v]\nend",
    "ends that are nearly whole": """local e = 0.9999999999999999\nlocal s = 1
        for i = 0 to e\nsay (i)\nend\nfor i = 0 to e step s\nsay (i)\nend\nfor i = s - 1 to e\nsay (i)\nend""",
    "no end": "local n = 0\nfor i = 1 to 1 / n\nif <i = 3> then\nbreak\nend\nsay (i)\nend",
    "a step of 0": "local n = 0\nfor i = 1 to 1 step n\nsay (i)\nend\nfor i = 1 to 2 step n\nsay (i)\nbreak\nend",
    "overflow": "local p = 3\nfor i = 1 to 12\np *= p\nsay (p + 1)\nend\nsay (p - p + 1)",
    "an emoji": 'for letter in "a😀1"\nsay (len(letter) + letter)\nend',
    "deep loops": "local n = 0\nfor i = 1 to 3\n" + "for j = 1 to 1\n" * 30 + "n += i\n" + "end\n" * 31 + "say (n)",
    "deep jumps": "local n = 0\nfor i = 1 to 5\n"
    + "if <i > 0> then\nn += 1\n" * 130
    + f"if <i = 1> then\n{NAP}\ncontinue\nelse if <i = 2> then\ncontinue\nelse if <i = 4> then\nbreak\nend\n"
    + "end\n" * 130
    + "say (n)\nend",
    "a deep formula": "local n = 1\nsay " + "(n + " * 100 + "n" + ")" * 100,
}


@pytest.mark.parametrize("name", EDGES)
def test_keeps_to_the_project_where_python_would_not(name, tmp_path):
    script = script_file(tmp_path, f"when flag clicked\n{EDGES[name]}\nsay (ticks){TICKER}")
    assert_same_as_python(script, tmp_path / "out", frames=8)


def test_reads_as_a_teacher_would_write_it(tmp_path):
    script = """
        constant BONUS = 1 + 1 // for each level
        list scores = 7, 0, 12

        define highest :: without screen refresh
        local best = 0
        for score in scores
          if <score = 0> then
            continue
          end
          best = max(best, score)
        end
        return best

        when flag clicked
        for i = 2 to len(scores)
          if <scores[i - 1] > 9> then
            break
          end
          log "Level {i}: {BONUS}"
        end
        for t = 0 to 1 step 0.5
          say (highest() * t)
        end
    """
    python = python_of(script_file(tmp_path, script))["my_sprites/cat.py"]
    assert "\nBONUS = 2  # for each level\n" in python
    methods = """
        @without_screen_refresh
        def highest(self):
            best = 0
            for score in self.scores:
                if score == 0:
                    continue
                best = max(best, score)
            return best

        @when_flag_clicked
        def start(self):
            for i in range(2, len(self.scores) + 1):
                if self.scores[i - 2] > 9:
                    self.refresh()
                    break
                self.log(f"Level {i}: {BONUS}")
                self.refresh()
            for t in inclusive_range(0, 1, 0.5):
                self.say(self.highest() * t)
                self.refresh()
    """
    assert python.endswith(indent(dedent(methods), "    "))


def test_an_item_is_changed_in_place(tmp_path):
    script = "list xs = 1, 2\nwhen flag clicked\nfor i = 1 to len(xs)\nxs[i] += 5\nend"
    assert "self.xs[i - 1] += 5\n" in python_of(script_file(tmp_path, script))["my_sprites/cat.py"]


@pytest.mark.parametrize(("more", "is_kept"), [("", False), ("say (result)", True), ("variable result", True)])
def test_result_is_set_only_if_something_can_read_it(more, is_kept, tmp_path):
    (tmp_path / "sums.blk").write_text("variable result\ndefine twice (n)\nreturn 2 * n")
    python = python_of(script_file(tmp_path, f"use [sums]\nwhen flag clicked\ntwice (4)\n{more}"))["my_sprites/cat.py"]
    assert "self.twice(4)" in python
    assert ("result" in python) == is_kept


def test_sprites_import_the_constants_that_they_share(tmp_path):
    (project := tmp_path / "game").mkdir()
    (project / "project.yaml").write_text("sprites:\n  Cat:\n  Dog:\n")
    (project / "Stage.blk").write_text("constant Cat = 3")
    (project / "Cat.blk").write_text("constant OWN = 1\nwhen flag clicked\nsay (Cat + OWN)")
    (project / "Dog.blk").write_text("constant OWN = 2\nwhen flag clicked\nsay (Cat + OWN)")
    assert "from .stage import Cat\n\nOWN = 2\n" in python_of(project)["my_sprites/dog.py"]
    assert [words[-1] for words in assert_same_as_python(project, tmp_path / "out")[-1]["said"]] in (
        ["4", "5"],
        ["5", "4"],
    )


def test_a_timed_search_ends_on_the_fixed_clock(tmp_path):
    script = """
        define search (depth) :: without screen refresh
        if <depth > 0> then
          search (depth - 1)
        end

        define think :: without screen refresh
        repeat until <timer > 2>
          rounds += 1
          search (rounds)
        end

        when flag clicked
        think
        say (rounds)
    """
    assert assert_same_as_python(script_file(tmp_path, script), tmp_path / "out")[-1]["bubbles"][-1] == "3"


@pytest.mark.parametrize("reading", ["timer", "days since 2000 * 86400"])
def test_busy_waiting_ends_after_as_many_readings_as_in_the_project(reading, tmp_path):
    script = f"""
        define spin :: without screen refresh
        local start = {reading}
        repeat until <{reading} - start > 0.05>
          rounds += 1
        end

        when flag clicked
        spin
        say (rounds)
    """
    states = assert_same_as_python(script_file(tmp_path, script), tmp_path / "out")
    assert 100_000 < int(states[-1]["bubbles"][-1]) < 101_000
