"""Custom blocks that return a value."""

import pytest
from running.play import LEVELS, Play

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
return (fib(k - 1) + fib(k - 2))
when flag clicked
say (fib(12))"""
    assert said(script, engine) == ["144"]


@EITHER_WAY
def test_a_formula_is_worked_out_from_left_to_right(engine, refresh):
    script = f"""define grow
n = join (n) [b]
return [-]
define work{refresh}
n = join (n) [a]
n = join (n) (join (grow()) (n))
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
repeat until <tick() > 4>
end
wait until <tick() > 7>
if <<1 = 1> or <tick() = 0>> then
end
when flag clicked
work
say (n)"""
    assert said(script, engine) == ["9"]


def test_the_last_item_is_found_after_the_call_that_gives_its_value(engine):
    script = """list [xs v] = [a]
define grow
add [b] to [xs v]
return [c]
when flag clicked
replace item [last] of [xs v] with (grow())
say (xs)"""
    assert said(script, engine) == ["ac"]


def test_a_block_that_ends_with_no_value_gives_empty_text(engine):
    script = """define one
return (1)
define maybe (k) :: without screen refresh
n = one()
if <k = 1> then
stop [this script v]
else if <k = 3> then
return (3)
end
when flag clicked
say (join (join (maybe(1)) (maybe(2))) [.])"""
    assert said(script, engine) == ["."]


def test_scripts_that_wait_inside_one_block_keep_their_own_values(engine):
    script = """define slowly (k)
wait (k / 10) seconds
return (k)
when flag clicked
say (join (slowly(3)) (slowly(1)))
when flag clicked
say (join (slowly(1)) (slowly(2)))"""
    assert said(script, engine) == ["12", "31"]


@EITHER_WAY
def test_calls_deep_in_a_formula(engine, refresh):
    formula = "(0)"
    for _ in range(100):
        formula = f"(tick() + {formula})"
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


def test_a_value_comes_back_from_deeper_than_machine_code_goes(engine):
    script = """
        define depth (n) :: without screen refresh
        if <n = 0> then
          return 0
        end
        return depth(n - 1) + 1
        when flag clicked
        say (depth(150000))
    """
    assert Play(script, engine=engine, frames=1).said == ["150000"]
