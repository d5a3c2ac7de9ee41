"""The common case of the busiest functions: a value whose number is already known. All else goes to their own rules."""

from typing import cast

from blockvm.compilable import replaces
from blockvm.interpreter import values
from blockvm.interpreter.blocks import data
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


@replaces(data.position_in)
@primitive
def _position_in(sprite: Sprite, index: Value, length: int) -> int:
    position = int(cast(Pair, index).number)
    return position if likely(0 < position <= length) else data.position_in(sprite, index, length)
