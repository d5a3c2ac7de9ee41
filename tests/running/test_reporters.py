"""Custom blocks that return a value."""

import pytest
from running.play import LEVELS, Play
from running.random_programs import call

pytestmark = pytest.mark.parametrize("engine", LEVELS)
EITHER_WAY = pytest.mark.parametrize("refresh", ["", " :: without screen refresh"])


def said(script, engine):
    play = Play("shared variable [n v] = 0\n" + script, engine=engine)
    assert not play.problems
    return play.said


@EITHER_WAY
def test_recursion(engine, refresh):
    script = f"""define fib (k){refresh}
if <k < 2> then
return (k)
end
return ({call("fib", "(k - 1)")} + {call("fib", "(k - 2)")})
when flag clicked
say {call("fib", "(12)")}"""
    assert said(script, engine) == ["144"]


@EITHER_WAY
def test_a_formula_is_worked_out_from_left_to_right(engine, refresh):
    script = f"""define grow
n = join (n) [b]
return [-]
define work{refresh}
n = join (n) [a]
n = join (n) (join {call("grow")} (n))
when flag clicked
work
say (n)"""
    assert said(script, engine) == ["0a-0ab"]


@EITHER_WAY
def test_a_condition_is_called_afresh_in_each_round_and_on_both_sides_of_or(engine, refresh):
    script = f"""define tick
n += 1
return (n)
define work{refresh}
repeat until <{call("tick")} > 4>
end
wait until <{call("tick")} > 7>
if <<1 = 1> or <{call("tick")} = 0>> then
end
when flag clicked
work
say (n)"""
    assert said(script, engine) == ["9"]


def test_a_block_that_ends_with_no_value_gives_empty_text(engine):
    script = f"""define one
return (1)
define maybe (k) :: without screen refresh
n = {call("one")}
if <k = 1> then
stop [this script v]
end
when flag clicked
say (join (join {call("maybe", "(1)")} {call("maybe", "(2)")}) [.])"""
    assert said(script, engine) == ["."]


def test_scripts_that_wait_inside_one_block_keep_their_own_values(engine):
    script = f"""define slowly (k)
wait (k / 10) seconds
return (k)
when flag clicked
say (join {call("slowly", "(3)")} {call("slowly", "(1)")})
when flag clicked
say (join {call("slowly", "(1)")} {call("slowly", "(2)")})"""
    assert said(script, engine) == ["12", "31"]


@EITHER_WAY
def test_calls_deep_in_a_formula(engine, refresh):
    formula = "(0)"
    for _ in range(100):
        formula = f"({call('tick')} + {formula})"
    script = f"""define tick
repeat (1)
n += 1
end
return (n)
define work{refresh}
say {formula}
when flag clicked
work"""
    assert said(script, engine) == ["5050"]
