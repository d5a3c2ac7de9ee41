"""Scratch's values as a Python program holds them, so that Python's own operators give Scratch's answers.

Ordinary numbers and text are Python's. The few values that Python would treat differently are objects which carry
Scratch's rules with them: NaN, Infinity, numbers near enough to overflow, and the blank that a missing item reads as.
"""

from collections.abc import Callable
from math import inf, nan
from typing import Any

from blockvm.interpreter import values
from blockvm.interpreter.blocks import operators
from blockvm.interpreter.values import Numeral, Value

ORDINARY_BITS = 100
ORDINARY = 2.0**ORDINARY_BITS
"""Ten smaller numbers can be multiplied without overflow."""
LEAST = -ORDINARY
EXACT = 2**53
"""Up to here a float holds every whole number."""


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


class Extreme(_Special, Numeral):
    """Python tries a subclass's operators first, so as a `Numeral` it has the say on either side of any number."""

    def __repr__(self) -> str:
        return values.to_text(self.value)


class Blank(_Special, str):
    value = ""


BLANK: Any = Blank()
"""Empty text that counts as 0 in a sum."""


def from_scratch(value: Value) -> Any:
    if isinstance(value, str):
        return values.from_units(value) if value else BLANK
    if -ORDINARY < value < ORDINARY:
        return value
    extreme = Extreme(value)
    extreme.value = value
    return extreme


def to_scratch(value: Any) -> Value:
    kind = type(value)
    if kind is float or kind is Numeral or kind is bool:
        return value  # type: ignore[no-any-return]
    if isinstance(value, _Special):
        return value.value
    if isinstance(value, str):
        return values.to_units(value)
    if kind is int:
        return float(value) if value.bit_length() < 1024 else inf if value > 0 else -inf
    return float(value) if hasattr(value, "__float__") else values.to_units(str(value))


def number_of(value: Any) -> float:
    """As a block's number slot reads it."""
    return values.to_number(to_scratch(value))


INFINITY: float = from_scratch(inf)
NAN: float = from_scratch(nan)
