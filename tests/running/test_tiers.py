"""Machine code gives what Python gives, and takes over without being noticed."""

import gc
import sys
import tracemalloc
from math import inf, nextafter
from random import Random

import pytest
from running.play import Play, needs_native, project_of
from running.random_programs import random_program

from blockvm.interpreter.compiler import support
from blockvm.interpreter.native import tiering
from blockvm.interpreter.runtime.state import state_of

pytestmark = needs_native


def outcome(script, engine):
    play = Play(script, frames=12, engine=engine)
    strokes = play.sprite.strokes
    return state_of(play.runtime), play.problems, list(strokes.numbers[: int(strokes.used)]), play.runtime.random()


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_random_programs_are_equal_in_both_tiers(seed, timed):
    script = random_program(seed, timed)
    assert outcome(script, "native") == outcome(script, "python")


@pytest.mark.parametrize("seed", range(6))
def test_parts_of_loops_with_refresh_move_to_machine_code_unnoticed(seed, monkeypatch):
    for name in ("START_UP_COST", "COST_OF_A_BATCH", "COST_OF_A_BLOCK"):
        monkeypatch.setattr(tiering, name, 0)
    monkeypatch.setattr(support, "FUEL", 5.0)
    script = random_program(seed).replace(" :: without screen refresh", "")
    assert outcome(script, "auto") == outcome(script, "python")


def test_a_busy_loop_under_a_hat_is_compiled():
    play = Play("when flag clicked\nforever\n" + "n = n * 0.5 + 3\n" * 20, frames=200, engine="auto")
    assert play["n"] == 6
    assert play.player.tiering.compiled == play.player.linker.stretches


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
        Play(project, frames=1, engine=each).runtime.stage.lists["results"] for each in ("native", "python")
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


@pytest.mark.parametrize("loop", ["repeat (rounds)", "repeat until <i = rounds>"])
@pytest.mark.parametrize(("rounds", "said"), [("500000", "80000200000"), ("399999", "finished")])
def test_a_long_loop_is_taken_over_halfway(loop, rounds, said):
    play = Play(SUM.replace("LOOP", loop).replace("ROUNDS", rounds), frames=1, engine="auto")
    assert play.said == [said]
    assert any(procedure.part_of for procedure in play.player.tiering.compiled)


def test_a_project_that_is_never_hot_loads_no_compiler():
    play = Play(SUM.replace("LOOP", "repeat (rounds)").replace("ROUNDS", "100"), engine="auto")
    assert play.player.tiering.backend is None


def test_on_the_real_clock_compiling_happens_alongside(monkeypatch):
    monkeypatch.setattr(tiering, "START_UP_COST", 0)
    script = SUM.replace("LOOP", "repeat (rounds)").replace("ROUNDS", "100000")
    switch_interval = sys.getswitchinterval()
    play = Play(script, frames=5, engine="auto", real_time=True)
    play.player.tiering.close()
    assert play.player.tiering.compiled
    assert sys.getswitchinterval() == switch_interval
    play.runtime.green_flag()
    play.step()
    assert play.said == ["finished"] * 2
    assert play["i"] == 100000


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


def test_unused_text_is_freed():
    play = Play(CHURN, frames=0, engine="native")
    tracemalloc.start()
    try:
        sizes = []
        for _ in range(2):
            play.step(1500)
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    # One text lost in each round would be 3 MB. The memo of parsed numbers may still be filling up.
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
