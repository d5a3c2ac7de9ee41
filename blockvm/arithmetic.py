"""Arithmetic as JavaScript does it: on floats alone, with Infinity or NaN where Python would raise an error."""

from math import copysign, fmod, inf, isfinite, nan

from blockvm.inlining import inlined
from blockvm.interpreter.values import MaybeNaN


@inlined
def quotient(dividend: float, divisor: float) -> MaybeNaN:
    return dividend / divisor if divisor != 0 else dividend * copysign(inf, divisor)


@inlined
def remainder(dividend: float, divisor: float) -> MaybeNaN:
    """It has the sign of the dividend."""
    return fmod(dividend, divisor) if divisor != 0 and isfinite(dividend) else nan


@inlined
def floor(number: float) -> float:
    return number // 1.0 if isfinite(number) else number


@inlined
def ceiling(number: float) -> float:
    return -floor(-number)


@inlined
def round_half_up(number: float) -> float:
    whole = floor(number)
    return copysign(whole + 1 if number - whole >= 0.5 else whole, number)


@inlined
def clamp(number: float, low: float, high: float) -> float:
    raised = low if number < low else number
    return high if raised > high else raised


@inlined
def wrap(number: float, low: float, period: float) -> MaybeNaN:
    """Brings a number into the range that starts at `low` by adding or taking away whole periods."""
    return number - floor((number - low) / period) * period


def wrap_index(index: float, length: int) -> int:
    """The place in a list that goes round and round. What is no place at all is the first."""
    if index % 1 == 0:
        return int(index) % length
    return int(round_half_up(index)) % length if isfinite(index) else 0
