"""What the translator takes means what it does in Python, and it refuses the rest."""

# ruff: noqa: RET503, RET504

import math
from itertools import product

import pytest

pytest.importorskip("llvmlite")

from running.play import Play

from blockvm.compilable import compilable
from blockvm.interpreter.native import building, loading
from blockvm.interpreter.native.memory import Memory
from blockvm.interpreter.native.translator.kinds import Untranslatable
from blockvm.interpreter.native.translator.module import Module
from blockvm.interpreter.native.translator.statements import translate
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value


def stores_in_a_dictionary(sprite: Sprite) -> None:
    sprite.variables["ghost"] = sprite.variables["other"]


def reads_what_is_no_slot(sprite: Sprite) -> float:
    return sprite.runtime.tempo


def reads_a_slot_with_no_annotation(sprite: Sprite) -> float:
    return sprite.volume


def unannotated():
    return 3.0


def trusts_an_unannotated_helper() -> bool:
    return not unannotated()


def takes_any_value_for_a_number(value: Value) -> float:
    return value + 1.0


def takes_a_value_for_a_truth(value: Value) -> bool:
    return not value


def assigns_after_a_test_of_type(value: Value, other: Value) -> float:
    if type(value) is float:
        value = other
        return value
    return 0.0


def changes_the_type_of_a_local(number: float) -> int:
    count = 0
    count = number
    return count


def takes_a_float_remainder(number: float) -> float:
    return number % 2.0


def may_return_nothing(number: float) -> float:
    if number:
        return 1.0


def catches(number: float) -> float:
    try:
        return 1 / number
    except ZeroDivisionError:
        return 0.0


def counts_down(count: int) -> None:
    for _ in range(count, 0, -1):
        pass


def passes_a_keyword(sprite: Sprite) -> None:
    sprite.invalidate(changed=True)


def rounds(number: float) -> float:
    return round(number)


def comprehends(items: list[Value]) -> int:
    return len([item for item in items])  # noqa: C416


@compilable
def recurses(count: int) -> int:
    return recurses(count - 1) if count else 0


@pytest.mark.parametrize(
    "function",
    [
        *(stores_in_a_dictionary, reads_what_is_no_slot, reads_a_slot_with_no_annotation, trusts_an_unannotated_helper),
        *(takes_any_value_for_a_number, takes_a_value_for_a_truth, assigns_after_a_test_of_type, catches, counts_down),
        *(changes_the_type_of_a_local, takes_a_float_remainder, may_return_nothing, passes_a_keyword, rounds),
        *(comprehends, recurses),
    ],
)
def test_what_is_not_known_is_refused(function):
    with pytest.raises(Untranslatable):
        Module(translate).function(function)


def three(number: float) -> float:
    if number == 13:
        raise LookupError("unlucky")
    return 3.0


@compilable
def asks_a_helper(a: float, b: float) -> float:
    return b if three(a) else -1.0


@compilable
def divides_whole_numbers(a: float, b: float) -> float:
    left, right = int(a), int(b) or 7
    return left // right * 100 + left % right + (left >> 1) / 4


@compilable
def gives_an_operand_of_or(a: float, b: float) -> float:
    return (a or b) + (a and b) + (0 < a <= b) + max(a, b) - math.ceil(a)


@compilable
def loops(a: float, b: float) -> float:
    total = 0.0
    for step in range(int(a), 9, 2):
        if step == 1:
            continue
        if step > b:
            break
        total += step
    return total


FORMULAS = (asks_a_helper, divides_whole_numbers, gives_an_operand_of_or, loops)


@pytest.fixture(scope="module")
def memory():
    library = loading.Library(building.build([], FORMULAS, []))
    return Memory(Play("", frames=0).player.linker, library, 1000, print)


@pytest.mark.parametrize("function", FORMULAS)
def test_what_is_known_means_what_it_does_in_python(function, memory):
    for numbers in product([-7.5, -3.0, 0.0, 0.5, 2.0, 8.0], repeat=2):
        assert memory.kernel(function)(*numbers) == function(*numbers), numbers


def test_an_error_in_a_helper_comes_through(memory):
    with pytest.raises(LookupError, match="unlucky"):
        memory.kernel(asks_a_helper)(13.0, 0.0)


def test_only_a_whole_library_is_taken_from_the_cache():
    packed = loading.pack(loading.library().build)
    assert loading.unpack(packed) == loading.library().build
    assert loading.unpack(packed[:-1]) is loading.unpack(b"") is None
