"""Scripts that wait for the fixed clock move it."""

import pytest
from running.play import LEVELS, Play

WAITING = """
when flag clicked
spin
say (timer)
say (n)

define spin :: without screen refresh
start = {reading}
repeat until <{reading} - start > 0.0505>
  n += 1
end
"""
SEARCHING = """
when flag clicked
repeat until <timer > 2.5>
  depth += 1
  search (depth)
end
say (depth)

define search (left) :: without screen refresh
if <left > 0> then
  {call}
end
"""


@pytest.mark.parametrize("engine", LEVELS)
@pytest.mark.parametrize("reading", ["timer", "(days since 2000) * 86400"])
def test_many_readings_move_the_clock(engine, reading):
    play = Play(WAITING.format(reading=reading), 2, engine=engine)
    assert play.said == ["0.051", "100508"]
    assert play.runtime.clock.read() == 33 + 51


def test_fewer_readings_do_not():
    script = "when flag clicked\nread\nsay (t)\ndefine read :: without screen refresh\nrepeat (100000)\nt = timer\nend"
    assert Play(script, 1).said == ["0"]


@pytest.mark.parametrize("engine", LEVELS)
def test_a_timed_search_ends_soon(engine):
    assert Play(SEARCHING.format(call="search (left - 1)\nsearch (left - 1)"), 1, engine=engine).said == ["3"]


def test_a_timed_loop_without_recursion_takes_its_time():
    assert Play(SEARCHING.format(call="n += 1"), 60).said == []
