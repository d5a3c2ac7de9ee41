"""Scripts that are very long, very deep or endless."""

import tracemalloc

import pytest
from running.play import LEVELS, Play

from blockvm import limits
from blockvm.diagnostics import ProjectError
from blockvm.interpreter.runtime import memory_limit, no_refresh

pytestmark = pytest.mark.parametrize("engine", LEVELS)

LARGE = {
    "long script": ("n += 1\n" * 1000, "1000"),
    "nested loops": ("repeat (1)\n" * 39 + "repeat (3)\nn += 1\n" + "end\n" * 40, "3"),
    "nested ifs": ("if <n = 0> then\n" * 200 + "n = 7\n" + "end\n" * 200, "7"),
    "else if chain": (
        "if <n = 1> then\n" + "".join(f"else if <n = {299 - k}> then\nn = {k}\n" for k in range(300)) + "end\n",
        "299",
    ),
    "deep expression": ("n = " + "(1 + " * 500 + "n" + ")" * 500 + "\n", "500"),
    "stop from deep inside": ("repeat (2)\n" * 40 + "n += 1\nstop [this script v]\n" + "end\n" * 40 + "n = 9\n", "1"),
}


@pytest.mark.parametrize("mark", ["", ":: without screen refresh"])
@pytest.mark.parametrize("shape", LARGE)
def test_large_scripts_run(shape, mark, engine):
    body, said = LARGE[shape]
    assert Play(f"when flag clicked\nn = 0\nwork\nsay (n)\ndefine work {mark}\n{body}", engine=engine).said == [said]


DIVE = """
when flag clicked
dive (DEPTH)
say (deepest)

when flag clicked
wait (0.1) seconds
say [still here]

define dive (n) MARK
if <n != 0> then
  dive (n - 1)
  deepest += 1
end
"""


def test_recursion_goes_far_deeper_than_pythons(engine):
    script = DIVE.replace("DEPTH", "100000").replace("MARK", ":: without screen refresh")
    assert Play(script, engine=engine).said == ["100000", "still here"]


def test_recursion_with_refresh_goes_as_deep(engine):
    play = Play(DIVE.replace("DEPTH", "100000").replace("MARK", ""), frames=1010, engine=engine)
    assert play.said == ["still here", "100000"]


def test_runaway_recursion_stops_only_its_script(engine):
    play = Play(DIVE.replace("DEPTH", "-1").replace("MARK", ":: without screen refresh"), engine=engine)
    assert play.said == ["still here"]
    [problem] = play.problems
    assert "called each other" in problem.title
    assert problem.place.line == 2


def test_runaway_text_stops_its_script(engine):
    script = "when flag clicked\ngrow\ndefine grow :: without screen refresh\ns = [ab]\nforever\ns = (join (s) (s))"
    play = Play(script, engine=engine)
    assert ["letters" in problem.title for problem in play.problems] == [True]
    assert limits.TEXT_LENGTH / 2 < len(play["s"]) <= limits.TEXT_LENGTH


LONG = "s = [ab]\nrepeat (17)\ns = (join (s) (s))\nend\nadd (s) to [own v]\n"
HOARDS = {
    "joined texts": LONG + "forever\nadd (join (s) [x]) to [own v]",
    "lists as text": LONG + "add (s) to [own v]\nforever\nadd (own) to [other v]",
    "inputs": LONG + "keep (s)\ndefine keep (text)\nkeep (join (text) [x])",
    "clones": "repeat (200000)\nadd (1) to [own v]\nend\nrepeat (300)\ncreate clone of (myself v)",
}


@pytest.mark.parametrize("hoard", HOARDS)
def test_a_project_cannot_use_up_the_memory(hoard, engine, monkeypatch, request):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 50_000_000)
    if hoard == "clones":
        # They take only so much, which might fit in what earlier tests have freed.
        monkeypatch.setattr(memory_limit, "_process_size", lambda: tracemalloc.get_traced_memory()[0])
        tracemalloc.start()
        request.addfinalizer(tracemalloc.stop)
    with pytest.raises(ProjectError, match=r'used up the memory in frame 1, in a script of "Cat"'):
        Play(
            f"list [own v]\nwhen flag clicked\ngo\ndefine go :: without screen refresh\n{HOARDS[hoard]}", engine=engine
        )


def test_a_state_that_is_too_large_is_refused(engine, write, blockvm):
    script = write("Cat.blk", f"when flag clicked\n{LONG}repeat (1000)\nadd (s) to [own v]")
    status, _, message = blockvm(
        "run", script, "--headless", "--engine", engine.replace("optimised", "native"), "--state", "state.json"
    )
    assert (status, "letters, which is the limit" in message) == (1, True)


ENDLESS = """
when flag clicked
spin
say [out]

when flag clicked
forever
  others += 1
end

define spin :: without screen refresh
repeat until <key (space v) pressed?>
  rounds += 1
  seen = timer
end
"""


def test_a_frame_that_never_ends_times_out(engine):
    play = Play(ENDLESS, frames=0, engine=engine)
    play.runtime.scheduler.timeout = 0.05
    with pytest.raises(ProjectError, match='"Cat"'):
        play.step()


def test_on_the_real_clock_an_endless_block_gives_way(engine, monkeypatch):
    monkeypatch.setattr(no_refresh, "TIME_SLICE", 30)
    play = Play(ENDLESS, frames=3, engine=engine, real_time=True)
    assert play["others"] >= 3
    assert play["seen"] > 0
    play.runtime.keyboard.press("space")
    play.step()
    assert play.said == ["out"]


def test_stopping_a_paused_block_leaves_the_variables_alone(engine):
    play = Play(ENDLESS, frames=0, engine=engine, real_time=True)
    play.runtime.no_refresh.while_busy = lambda: True
    play.step()
    play.runtime.stop_all()
    play.runtime.stage.variables["rounds"].value = -1.0
    play.step()
    assert play["rounds"] == -1
    assert not play.runtime.scheduler.threads


def test_an_interrupt_gets_out_of_an_endless_block(engine):
    def interrupt():
        raise KeyboardInterrupt

    play = Play(ENDLESS, frames=0, engine=engine, real_time=True)
    play.runtime.no_refresh.while_busy = interrupt
    with pytest.raises(KeyboardInterrupt):
        play.step()


BUSY_ROUNDS = """
when flag clicked
forever
  rounds += 1
  spin
end

when flag clicked
forever
  others += 1
  wait (0) seconds
end

define spin :: without screen refresh
repeat until <not <key (space v) pressed?>>
  word = join [a] (rounds)
end
"""


def test_a_block_that_machine_code_calls_directly_gives_way_and_goes_on_or_stops(engine, monkeypatch):
    monkeypatch.setattr(no_refresh, "TIME_SLICE", 30)
    play = Play(BUSY_ROUNDS, frames=1, engine=engine, real_time=True)
    play.runtime.scheduler.turbo = True
    thread = play.runtime.scheduler.threads[0]
    while engine != "python" and thread.iteration is None:
        play.step()

    def advance():
        before = play["rounds"], play["others"]
        play.step(3)
        return play["rounds"] > before[0], play["others"] > before[1]

    for _ in range(2):
        play.runtime.keyboard.release("space")
        assert advance() == (True, True)
        play.runtime.keyboard.press("space")
        play.step()
        assert advance() == (False, True)
    play.runtime.stop_all()
    play.runtime.stage.variables["word"].value = "kept"
    play.step(2)
    assert (play["word"], play.runtime.scheduler.threads) == ("kept", [])
