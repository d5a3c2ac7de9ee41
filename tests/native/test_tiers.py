"""Machine code gives what Python gives, and takes over without being noticed."""

import gc
import re
import subprocess
import sys
import threading
import tracemalloc
from math import fmod, inf, nextafter
from random import Random

import psutil  # noqa: F401 (A run imports it after half a second, which would look like a leak.)
import pytest
from running.play import NATIVE_LEVELS, Play, needs_native, project_of
from running.random_programs import random_program, random_stage_project

from blockvm.interpreter.compiler import support
from blockvm.interpreter.native import cpython, tiering
from blockvm.interpreter.native.level import Level
from blockvm.tools.state import state_of

pytestmark = needs_native


@pytest.fixture
def at_once(monkeypatch):
    """Whatever is chosen for compiling is there by the next sample."""
    poll = tiering.Tiering.poll

    def patient_poll(self):
        poll(self)
        self._worker.wait()
        poll(self)

    monkeypatch.setattr(tiering.Tiering, "poll", patient_poll)


@pytest.fixture
def eagerly(monkeypatch, at_once):
    for name in (
        "LOAD_THRESHOLD",
        "COMPILE_THRESHOLD",
        "COMPILE_COST_PER_BLOCK",
        "OPTIMISE_THRESHOLD",
        "OPTIMISE_COST_PER_BLOCK",
    ):
        monkeypatch.setattr(tiering, name, 0)
    monkeypatch.setattr(support, "FUEL", 5.0)
    monkeypatch.setattr("blockvm.interpreter.native.backend.FUEL", 150)


def outcome(project, engine):
    play = Play(project, frames=12, engine=engine)
    queue = play.sprite.pen_queue
    ink = list(queue.strokes[: int(queue.used)]), [queue.stamp_at(index) for index in range(len(queue.costumes))]
    return state_of(play.runtime), play.problems, ink, play.runtime.random()


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_random_programs_are_equal_at_every_level(seed, timed):
    script = random_program(seed, timed)
    assert outcome(script, "native") == outcome(script, "optimised") == outcome(script, "python")


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_random_programs_with_reporters_are_equal_at_every_level(seed, timed, eagerly):
    script = random_program(seed, timed, reporting=True)
    assert all(outcome(script, engine) == outcome(script, "python") for engine in ("native", "optimised", "auto"))


@pytest.mark.parametrize("seed", range(8))
def test_random_programs_that_touch_stamp_and_clone_are_equal_at_every_level(seed):
    project = random_stage_project(seed)
    assert outcome(project, "native") == outcome(project, "optimised") == outcome(project, "python")


@pytest.mark.parametrize("seed", range(4))
def test_cutting_scripts_into_tiny_units_changes_nothing(seed, monkeypatch):
    monkeypatch.setattr("blockvm.interpreter.native.scripts.units.MAX_SIZE", 25)
    monkeypatch.setattr("blockvm.interpreter.native.scripts.expressions.MAX_DEPTH", 2)
    monkeypatch.setattr("blockvm.interpreter.native.scripts.statements.MAX_EAGER_ARM_SIZE", 0)
    script = random_program(seed, timed=seed == 3)
    assert outcome(script, "native") == outcome(script, "optimised") == outcome(script, "python")


@pytest.mark.parametrize("refresh", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_scripts_move_from_level_to_level_unnoticed(seed, refresh, eagerly):
    script = random_program(seed, timed=seed == 3)
    script = script.replace(" :: without screen refresh", "") if refresh else script
    assert outcome(script, "auto") == outcome(script, "python")


def test_a_busy_loop_under_a_hat_is_compiled(at_once):
    play = Play("when flag clicked\nforever\n" + "n = n * 0.5 + 3\n" * 20, frames=200, engine="auto")
    assert play["n"] == 6
    assert play.player.tiering.compiled


@pytest.mark.skipif(fmod(2.0**59, 3) != 2**59 % 3, reason="an emulated processor, as under Wine, has an inexact fmod")
@pytest.mark.parametrize("divisor", [3, 7.5, 10, 49, 1000, 1.1])
def test_dividing_by_a_constant_is_exact_beside_every_whole_quotient(divisor):
    random = Random(1)
    multiples = [divisor * random.randrange(-9, 2 ** random.randrange(1, 60)) for _ in range(400)] + [0.0, -0.0]
    numbers = [
        each for near in multiples for each in (nextafter(near, -inf), float(near), nextafter(near, inf), near - 1.0)
    ]
    script = f"""
    shared list [numbers v]
    when flag clicked
    go
    define go :: without screen refresh
    repeat (length of [numbers v])
      i += 1
      add (floor(item (i) of [numbers v] / {divisor})) to [results v]
      add (item (i) of [numbers v] mod {divisor}) to [results v]
    end
    """
    project = project_of(script)
    project.stage.lists["numbers"] = numbers
    native, python = (
        Play(project, frames=1, engine=each).runtime.stage.lists["results"] for each in ("optimised", "python")
    )
    assert repr(native) == repr(python)


SUM = """
when flag clicked
add up (ROUNDS)
say (total)

define add up (rounds) :: without screen refresh
total = 0
i = 0
LOOP
  i += 1
  total += i
  if <i = 400000> then
    stop [this script v]
  end
end
total = [finished]
"""


@pytest.mark.parametrize("loop", ["repeat (rounds)", "repeat until <i = rounds>", "for each [k v] in (rounds)"])
@pytest.mark.parametrize(("rounds", "said"), [("500000", "80000200000"), ("399999", "finished")])
def test_a_long_loop_is_taken_over_halfway(loop, rounds, said, at_once):
    play = Play(SUM.replace("LOOP", loop).replace("ROUNDS", rounds), frames=1, engine="auto")
    assert play.said == [said]
    assert any(procedure.part_of for procedure in play.player.tiering.compiled)


def test_an_inner_loop_is_taken_over_within_one_round_of_the_outer(at_once):
    script = SUM.replace("LOOP", "repeat (1)\nfor each [k v] in (rounds)").replace("ROUNDS", "300000")
    play = Play(script.replace("total = [finished]", "end").replace("total += i", "total += k"), 1, engine="auto")
    assert play.said == ["45000150000"]
    assert any(procedure.part_of for procedure in play.player.tiering.compiled)


def test_a_project_that_is_never_hot_loads_no_compiler():
    play = Play(SUM.replace("LOOP", "repeat (rounds)").replace("ROUNDS", "100"), engine="auto")
    assert play.player.tiering.backend is None


def test_a_long_loop_in_quick_code_is_taken_over_by_optimised_code(at_once):
    script = SUM.replace("LOOP", "repeat (rounds)").replace("ROUNDS", "3000000").replace("400000", "0")
    play = Play(script, frames=1, engine="native")
    assert play["i"] == 3_000_000
    assert any(
        unit.loop_owner and unit.installed is Level.OPTIMISED for unit in play.player.tiering.backend.units.all()
    )


def test_a_project_never_waits_for_the_compiler(monkeypatch):
    may_go_on = threading.Event()
    monkeypatch.setattr("blockvm.interpreter.native.machine.Compiler.compile", lambda *_: may_go_on.wait())
    play = Play(SUM.replace("LOOP", "repeat (rounds)").replace("ROUNDS", "399999"), frames=1, engine="auto")
    play.player.close()
    may_go_on.set()
    assert play.said == ["finished"]


def test_a_block_that_cannot_be_compiled_runs_in_python_and_shows_in_the_profile(write, blockvm, monkeypatch):
    def refuse(*_):
        raise RuntimeError("no room")

    monkeypatch.setattr("blockvm.interpreter.native.machine.Compiler.compile", refuse)
    script = write("Cat.blk", SUM.replace("LOOP", "repeat (rounds)").replace("ROUNDS", "5"))
    status, out, _ = blockvm("run", script, "--headless", "--engine", "native", "--profile")
    assert (status, out.splitlines()[0]) == (0, "Cat: finished")
    assert re.search(r"could not be compiled to machine code: define add up .*Cat.blk.*no room", out)


def test_an_untested_python_keeps_to_the_python_tier(write, blockvm, monkeypatch):
    monkeypatch.setattr(cpython, "TESTED_VERSIONS", ((3, 8), (3, 9)))
    script = write("Cat.blk", "when flag clicked\nsay [hi]")
    assert Play("when flag clicked", engine="auto").player.tiering is None
    assert "only on CPython 3.8 to 3.9" in blockvm("run", script, "--headless", "--engine", "native").err


@pytest.mark.skipif(sys.platform == "win32", reason="sets a limit of Unix")
def test_deep_recursion_fits_a_small_stack(write):
    script = "when flag clicked\ndive (100000)\nsay (n)\ndefine dive (d) :: without screen refresh\n"
    script += "if <d > 0> then\ndive (d - 1)\nn += 1"
    command = 'ulimit -s 900; exec "$0" -m blockvm run "$1" --headless --engine native'
    done = subprocess.run(
        ["sh", "-c", command, sys.executable, write("Cat.blk", script)], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "Cat: 100000\n")


def test_entering_machine_code_loads_only_the_variables_of_what_runs():
    rare = "".join(f"rare{number} += 1\n" for number in range(60))
    script = f"when flag clicked\ngo\ndefine go :: without screen refresh\nn += 1\nif <n = 0> then\n{rare}end"
    play = Play(script, frames=0, engine="native")
    # Loading either would crash.
    del play.runtime.stage.variables["rare0"].value, play.runtime.stage.variables["rare59"].value
    play.step()
    assert play["n"] == 1


COUNTING = """
list [l v] = 5, 6, 7, 8, 9
when flag clicked
go [START] [OFFSET]
define go (start) (offset) :: without screen refresh
i = start
j = offset
repeat (length of [l v] + 2)
  add (join (item (i) of [l v]) (item (i + j - 1) of [l v])) to [log v]
  replace item (i + 1) of [l v] with (i)
  k = i mod j
  add (1 / k) to [log v]
  add (item (k) of [l v]) to [log v]
  i += 1
end
"""


def test_counters_that_are_kept_as_whole_numbers_may_hold_anything():
    awkward = ["1", "-2", "0.5", "-0", "", "last", "3", "2147483647", "-2147483649", "1e300", "0.9999999999999999"]
    calls = "\n".join(f"go [{start}] [{offset}]" for start in awkward for offset in awkward)
    script = COUNTING.replace("go [START] [OFFSET]", calls)
    assert outcome(script, "optimised") == outcome(script, "python")


ALIASES = {
    "another variable": "b = a\nGROW\nsay (b)",
    "a list": "add (a) to [l v]\nb = item (1) of [l v]\ndelete all of [l v]\nGROW\nsay (b)",
    "an input": "keep (a)\ndefine keep (text)\nGROW\nsay (text)",
    "a join with nothing": "b = join (a) (item (9) of [l v])\nGROW\nsay (b)",
    "a look from outside": "b = ([a v] of (join [_stage_] []))\nGROW\nsay (b)",
    "a pause": "b = a\nwait (0) seconds\nGROW\nsay (b)",
}


@pytest.mark.parametrize("engine", NATIVE_LEVELS)
@pytest.mark.parametrize(("letter", "join"), [("x", "(a) [x]"), ("x", "[x] (a)"), ("好", "(a) [好]")])
@pytest.mark.parametrize("alias", ALIASES)
def test_text_that_grows_in_place_changes_no_copy_of_it(alias, letter, join, engine):
    script = "list [l v]\nwhen flag clicked\ngo\ndefine go :: without screen refresh\na = []\n"
    script += "GROW\n" * 3 + ALIASES[alias]
    play = Play(script.replace("GROW", f"a = join {join}"), engine=engine)
    assert (play.said, play["a"]) == ([letter * 3], letter * 4)


def test_numbers_are_spelt_and_read_as_in_python():
    random = Random(1)
    numbers = [random.uniform(-1, 1) * 10 ** random.uniform(-8, 22) for _ in range(4000)]
    numbers += [round(number, random.randrange(8)) for number in numbers] + [2.0**power for power in range(-20, 60)]
    numbers += [nextafter(10.0**power, way) for power in range(-6, 17) for way in (0, inf)] + [
        n / 7 for n in range(999)
    ]
    texts = ["".join(random.choices("0123456789..--+e xb,", k=random.randrange(7))) for _ in range(8000)]
    texts += [f"{random.randrange(10 ** random.randrange(20))}{random.choice(['', '.5'])}e{n % 30}" for n in range(999)]
    texts += [*map(repr, numbers), *(f"{2**53 + n}.5" for n in range(99)), *(f"{2**54 + n}0e-1" for n in range(99))]
    script = """
    shared list [given v]
    when flag clicked
    go
    define go :: without screen refresh
    repeat (length of [given v])
      i += 1
      text = join (item (i) of [given v]) []
      add (text) to [results v]
      add (1 / text) to [results v]
      held = item (i) of [given v]
      add (held * 1) to [results v]
      add <held < text> to [results v]
      add (held) to [results v]
      add <text = 0> to [results v]
      add <text = item (i - 1) of [given v]> to [results v]
    end
    """
    project = project_of(script)
    project.stage.lists["given"] = numbers + texts
    native, python = (Play(project, 1, engine=each).runtime.stage.lists["results"] for each in ("native", "python"))
    assert [*map(repr, native)] == [*map(repr, python)]


CHURN = """
when flag clicked
forever
  churn (join [a] (timer))
  wait (0) seconds
end

define churn (start) :: without screen refresh
delete all of [words v]
word = start
repeat (40)
  word = (join (word) (letter (2) of [你好]))
  add (word) to [words v]
  insert (length of (word) / 3) at (1) of [words v]
  replace item (2) of [words v] with (join (length of [words v]) (timer))
  total += (item (2) of [words v]) + (item # of (word) in [words v])
  keep (join (word) [!])
end

define keep (text)
repeat (2)
  last = text
  delete (3) of [words v]
  add (text) to [words v]
end
"""


@pytest.mark.parametrize("engine", NATIVE_LEVELS)
def test_unused_text_is_freed(engine):
    play = Play(CHURN, frames=0, engine=engine)
    play.player.tiering.close()
    tracemalloc.start()
    try:
        sizes = []
        for _ in range(2):
            play.step(1500)
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    # One text lost in each round would be 3 MB. The cache of spelt numbers may still be filling up.
    assert sizes[1] - sizes[0] < 300_000


def test_text_in_an_argument_outlives_a_pause():
    script = """
    when flag clicked
    start
    define start :: without screen refresh
    word = (join [ab] (timer))
    hold (word)
    define hold (text)
    word = [gone]
    repeat (50)
      add (join [xy] (timer)) to [litter v]
      wait (0) seconds
    end
    say (text)
    """
    assert Play(script, frames=60, engine="native").said == ["ab0"]
