"""Arithmetic as JavaScript does it: on floats alone, with Infinity or NaN where Python would raise an error."""

from math import copysign, fmod, inf, isfinite, nan
from typing import Annotated

from blockvm.compilable import compilable

MaybeNaN = Annotated[float, "may be NaN"]
"""Marks a result that can be NaN. The compiler assumes that a plain `float` result never is."""


@compilable
def quotient(dividend: float, divisor: float) -> MaybeNaN:
    return dividend / divisor if divisor != 0 else dividend * copysign(inf, divisor)


@compilable
def remainder(dividend: float, divisor: float) -> MaybeNaN:
    """The result has the sign of the dividend, as with JavaScript's `%`."""
    return fmod(dividend, divisor) if divisor != 0 and isfinite(dividend) else nan


@compilable
def floor(number: float) -> float:
    return number // 1.0 if isfinite(number) else number


@compilable
def ceiling(number: float) -> float:
    return -floor(-number)


@compilable
def round_half_up(number: float) -> float:
    whole = floor(number)
    return copysign(whole + 1 if number - whole >= 0.5 else whole, number)


@compilable
def clamp(number: float, low: float, high: float) -> float:
    raised = low if number < low else number
    return high if raised > high else raised


@compilable
def wrap(number: float, low: float, period: float) -> MaybeNaN:
    """Brings a number into the range that starts at `low` by adding or taking away whole periods."""
    return number - floor((number - low) / period) * period


@compilable
def wrap_index(index: float, length: int) -> int:
    """Rounds an index and wraps it round a list of this length. NaN and infinity give 0."""
    if 0 <= index < length and int(index) == index:
        return int(index)
    return int(fmod(round_half_up(index), length)) % length if isfinite(index) else 0
