"""Converts between Python's values and Scratch's.

A program's values are ordinary Python ones. Only Scratch's functions and a `ScratchVariable` return the few objects
that follow Scratch's rules: NaN, Infinity, numbers close to overflow, digits, and the blank for a missing item.
"""

from collections.abc import Callable
from math import copysign, inf, nan
from typing import Any

from blockvm.interpreter import values
from blockvm.interpreter.blocks import operators
from blockvm.interpreter.values import Numeral, Value

ORDINARY_BITS = 100
ORDINARY = 2.0**ORDINARY_BITS
"""Numbers below this are plain floats. The product of ten of them cannot overflow."""
LEAST = -ORDINARY
EXACT = 2**53
"""Up to here a float holds every whole number."""
SMALL_BITS = 24
SMALL = 2**SMALL_BITS
"""Blocks return whole numbers below this as ints. The product of two is still exact as a float."""
READING_BITS = 14
"""The limit for ints from a sprite's position and the like, which formulas often multiply several times."""
MAX_SPELT_BITS = 10_000


def _arithmetic(block: Callable[[float, float], float], swapped: bool = False) -> Callable[[Any, Any], Any]:
    def operate(self: Any, other: Any) -> Any:
        left, right = (other, self) if swapped else (self, other)
        if block is operators.add and self is BLANK and type(other) is str:
            return other
        return from_scratch(block(number_of(left), number_of(right)))

    return operate


def _comparison(*outcomes: int) -> Callable[[Any, Any], bool]:
    return lambda self, other: values.compare(self.value, to_scratch(other)) in outcomes


class _Special:
    value: Value

    __add__, __radd__ = _arithmetic(operators.add), _arithmetic(operators.add, swapped=True)
    __sub__, __rsub__ = _arithmetic(operators.subtract), _arithmetic(operators.subtract, swapped=True)
    __mul__, __rmul__ = _arithmetic(operators.multiply), _arithmetic(operators.multiply, swapped=True)
    __truediv__, __rtruediv__ = _arithmetic(operators.divide), _arithmetic(operators.divide, swapped=True)
    __mod__, __rmod__ = _arithmetic(operators.mod), _arithmetic(operators.mod, swapped=True)
    __lt__, __eq__, __gt__ = _comparison(-1), _comparison(0), _comparison(1)
    __le__, __ne__, __ge__ = _comparison(-1, 0), _comparison(-1, 1), _comparison(0, 1)

    def __neg__(self) -> Any:
        return 0 - self

    def __abs__(self) -> Any:
        return from_scratch(abs(values.to_number(self.value)))

    def __hash__(self) -> int:
        return hash(self.value)

    def __deepcopy__(self, memo: object) -> Any:
        return self


class Digits(Numeral):
    """Text that reads as a number, such as a letter of "123". It serves as either."""

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return other == self.text if type(other) is str else float.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __radd__(self, other: Any) -> Any:
        return other + self.text if type(other) is str else float.__radd__(self, other)

    def __index__(self) -> int:
        return int(self.text)

    __hash__ = float.__hash__


class Extreme(_Special, Digits):
    """NaN, Infinity or a huge number. It derives from `Digits` because Python tries a subclass's operators first."""

    def __repr__(self) -> str:
        return values.to_text(self.value)


class Word(_Special, str):
    """Text that counts as 0 in arithmetic, and can be compared with a number."""

    def __init__(self, text: str) -> None:
        self.value = values.to_units(text)


BLANK: Any = Word("")
"""Empty text that counts as 0 in a sum."""


def from_scratch(value: Value) -> Any:
    if isinstance(value, str):
        return values.from_units(value) if value else BLANK
    if -ORDINARY < value < ORDINARY:
        return _spelt(Digits, value, value.text) if type(value) is Numeral else value
    extreme = Extreme(value)
    extreme.value = value
    return extreme


def to_scratch(value: Any) -> Value:
    kind = type(value)
    if kind is float or kind is bool or kind is Numeral:
        return value  # type: ignore[no-any-return]
    if kind is int:
        return float(value) if -EXACT <= value <= EXACT else _long_number(value)
    if kind is Digits:
        return _spelt(Numeral, value, value.text)
    if isinstance(value, _Special):
        return value.value
    if isinstance(value, str):
        return values.to_units(value)
    return float(value) if hasattr(value, "__float__") else values.to_units(str(value))


def int_if_whole(number: float, limit: int = SMALL) -> Any:
    """A negative zero stays a float, since dividing by it gives -Infinity."""
    if -limit < number < limit and number % 1 == 0 and (number or copysign(1, number) > 0):
        return int(number)
    return number if LEAST < number < ORDINARY else from_scratch(number)


def _long_number(whole: int) -> float:
    """A `Numeral` keeps all the digits, which a float would lose."""
    number = float(whole) if whole.bit_length() < 1024 else inf if whole > 0 else -inf
    return _spelt(Numeral, number, str(whole)) if whole.bit_length() < MAX_SPELT_BITS else number


def _spelt(kind: type[Numeral], number: float, text: str) -> Numeral:
    numeral = kind(number)
    numeral.text = text
    return numeral


def number_of(value: Any) -> float:
    """Casts as a block's number slot does."""
    return values.to_number(to_scratch(value))


INFINITY: float = from_scratch(inf)
"""What Scratch makes of 1 / 0."""
NAN: float = from_scratch(nan)
"""What Scratch makes of 0 / 0. It counts as 0 in a sum."""
