"""Fast paths for the hottest functions. Every other case falls back on the original."""

from math import isfinite
from typing import cast

from blockvm.compilable import compilable, noinline, replaces
from blockvm.interpreter import values
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.native.library import numbers, texts
from blockvm.interpreter.native.library.externals import likely, primitive
from blockvm.interpreter.native.library.layout import Pair
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value


@replaces(values.to_number)
@primitive
def _to_number(value: Value) -> float:
    number = cast(Pair, value).number
    return number if likely(number == number) else values.to_number(value)


@replaces(values.compare)
@primitive
def _compare(left: Value, right: Value) -> float:
    a, b = cast(Pair, left).number, cast(Pair, right).number
    if likely((a == a) & (b == b)):
        return -1.0 if a < b else 1.0 if a > b else 0.0
    return values.compare(left, right)


@replaces(operators.equals)
@primitive
def _equals(left: Value, right: Value) -> bool:
    a, b = cast(Pair, left).number, cast(Pair, right).number
    return a == b if likely((a == a) & (b == b)) else _equal_words(left, right)


@noinline
def _equal_words(left: Value, right: Value) -> bool:
    if type(left) is str and type(right) is str:
        if left is right:
            return True
        if texts.surely_differ(left, right) and not numbers.may_be_number(right):
            return False
    elif _is_number_beside_a_word(left, right) or _is_number_beside_a_word(right, left):
        return False
    return operators.equals(left, right)


@compilable
def _is_number_beside_a_word(number: Value, word: Value) -> bool:
    return (
        type(word) is str
        and isfinite(cast(Pair, number).number)
        and type(number) is not bool
        and not numbers.may_be_number(word)
    )


@replaces(data.position_in)
@primitive
def _position_in(sprite: Sprite, index: Value, length: int) -> int:
    position = int(cast(Pair, index).number)
    return position if likely(0 < position <= length) else data.position_in(sprite, index, length)
