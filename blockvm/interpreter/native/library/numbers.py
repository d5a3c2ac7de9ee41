"""Fast paths for dividing, and for formatting and parsing numbers. Each is exact, or falls back on Python."""

import math
from math import copysign, nan
from typing import cast

from blockvm import arithmetic
from blockvm.arithmetic import floor
from blockvm.compilable import compilable, noinline, replaces
from blockvm.interpreter import values
from blockvm.interpreter.native.library import externals as c
from blockvm.interpreter.native.library import texts
from blockvm.interpreter.native.library.externals import fma, likely, on_stack, primitive, state
from blockvm.interpreter.native.library.layout import FORMAT_CACHE_BITS, Byte, Pair, Pointer
from blockvm.interpreter.native.library.objects import store_object
from blockvm.interpreter.values import Value

EXACT = 2.0**52
HASH_MULTIPLIER = 0x1E3779B97F4A7C15
TOO_MANY_DIGITS = 10**18
MAX_NUMBER_LENGTH = 25
ZERO, POINT, MINUS, PLUS, SMALL_A, SMALL_E = map(ord, "0.-+ae")
POWERS_OF_TEN: list[float] = [10.0**power for power in range(23)]
STARTS_NUMBER: list[bool] = [chr(code) in values.NUMBER_STARTS for code in range(128)]
IN_NUMBER: list[bool] = [chr(code) in values.NUMBER_LETTERS for code in range(128)]
BLANK_STARTS: frozenset[str] = values.NUMBER_STARTS


@replaces(math.fmod)
@primitive
def _fmod(dividend: float, divisor: float) -> float:
    """If the quotient is right, one fused multiply-add gives the exact remainder."""
    times = floor(dividend / divisor)
    rest = fma(-times, divisor, dividend)
    if likely((dividend > 0) & (rest >= 0) & (rest < divisor) & (times < EXACT)):
        return rest
    return _signed_fmod(dividend, divisor)


@noinline
@primitive
def _signed_fmod(dividend: float, divisor: float) -> float:
    times = floor(abs(dividend) / abs(divisor))
    rest = fma(-times, abs(divisor), abs(dividend))
    return copysign(rest, dividend) if rest >= 0 and times < EXACT else c.slow_fmod(dividend, divisor)


@replaces(arithmetic.remainder)
@primitive
def _remainder(dividend: float, divisor: float) -> float:
    """`_fmod` already gives NaN where Python would raise an error."""
    return _fmod(dividend, divisor)


@replaces(arithmetic.quotient)
@primitive
def _quotient(dividend: float, divisor: float) -> float:
    return dividend / divisor


@primitive
def may_be_number(text: str) -> bool:
    if len(text) == 0:
        return False
    first = texts.code_at(text, 0)
    return STARTS_NUMBER[first] if likely(first < 128) else chr(first) in BLANK_STARTS


@replaces(values.parse_number)
def _parse_number(text: str) -> float:
    return _parse(text) if may_be_number(text) else nan


@noinline
def _parse(text: str) -> float:
    if not texts.is_ascii(text):
        return values.parse_number(text)
    letters = texts.ascii_of(text)
    whole, digits, at = _read_digits(letters, int(letters[0] in (MINUS, PLUS)), 0)
    places = 0
    if letters[at] == POINT:
        whole, places, at = _read_digits(letters, at + 1, whole)
    power = -places
    if letters[at] | texts.CASE_BIT == SMALL_E:
        exponent, count, end = _read_digits(letters, at + 1 + int(letters[at + 1] in (MINUS, PLUS)), 0)
        if count:
            power, at = power + (-exponent if letters[at + 1] == MINUS else exponent), end
    if at < len(text):
        return nan if letters[at] in (MINUS, PLUS, POINT) or _has_other_letters(text) else values.parse_number(text)
    number = _scaled(whole, power) if digits + places else nan
    if number != number:
        return values.parse_number(text) if len(text) > 1 else nan
    return -number if letters[0] == MINUS else number


@primitive
def _scaled(whole: int, power: int) -> float:
    """`whole * 10**power`, correctly rounded. NaN if it is out of range, or too near a tie to be sure."""
    if whole == TOO_MANY_DIGITS or abs(power) >= len(POWERS_OF_TEN):
        return nan
    scale, high = POWERS_OF_TEN[abs(power)], float(whole)
    low = float(whole - int(high))
    rough = high / scale if power < 0 else high * scale
    if low == 0:
        return rough
    error = (fma(-rough, scale, high) + low) / scale if power < 0 else fma(low, scale, fma(high, scale, -rough))
    return rough + error if rough + error * 0.999999 == rough + error * 1.000001 else nan


@primitive
def _read_digits(letters: Pointer[Byte], start: int, whole: int) -> tuple[int, int, int]:
    """Appends digits to `whole`. Returns that, the number of digits and where they end. The string ends in a NUL."""
    at = start
    while 0 <= letters[at] - ZERO < 10:
        whole, at = whole * 10 + letters[at] - ZERO if whole < TOO_MANY_DIGITS // 10 else TOO_MANY_DIGITS, at + 1
    return whole, at - start, at


@primitive
def parsed(value: Value) -> Value:
    """Gives short text its number, as a `Numeral` has, so that arithmetic need not parse it again."""
    number, thing = cast(Pair, value)
    if type(value) is str and len(value) <= MAX_NUMBER_LENGTH:
        number = _parse_number(value)
    return cast(Value, Pair(number, thing))


@compilable
def _has_other_letters(text: str) -> bool:
    for index in range(len(text)):  # noqa: SIM110
        if not IN_NUMBER[texts.ascii_of(text)[index]]:
            return True
    return False


@replaces(values.parse_color)
@noinline
def _parse_color(text: str) -> float:
    if len(text) != len("#rrggbb") or not texts.is_ascii(text):
        return values.parse_color(text)
    color = 0
    for index in range(1, len(text)):
        code = texts.ascii_of(text)[index]
        if 0 <= code - ZERO < 10:
            color = color << 4 | code - ZERO
        elif 0 <= (code | texts.CASE_BIT) - SMALL_A < 6:
            color = color << 4 | (code | texts.CASE_BIT) - SMALL_A + 10
        else:
            return values.parse_color(text)
    return float(color)


@replaces(values.format_number)
def _format_number(number: float) -> str:
    """Cached, since scripts format the same numbers again and again."""
    is_small = (int(number) == number) & (int(number) >> FORMAT_CACHE_BITS - 2 == 0)
    slot = (
        int(number)
        if likely(is_small)
        else cast(int, number) * HASH_MULTIPLIER >> 64 - FORMAT_CACHE_BITS & (1 << FORMAT_CACHE_BITS) - 1
    )
    if likely(state().formatted_numbers[slot] == number):
        text: str = state().formatted_texts.items[slot]
        return text
    return _format_and_cache(slot, number)


@noinline
def _format_and_cache(slot: int, number: float) -> str:
    text = _format(number)
    store_object(state().formatted_texts.items + slot, text)
    state().formatted_numbers[slot] = number if len(text) else nan
    return text


@compilable
def _format(number: float) -> str:
    size = abs(number)
    if not 1e-4 <= size < 1e15:
        return values.format_number(number)
    digits, places = (int(size), 0) if int(size) == size else _shortest_digits(size)
    if not digits:
        return values.format_number(number)
    while places and digits % 10 == 0:
        digits, places = digits // 10, places - 1
    end = on_stack(32) + 32
    count = 0
    while digits or count <= places:
        if places and count == places:
            count = _put_before(end, count, POINT)
        count, digits = _put_before(end, count, ZERO + digits % 10), digits // 10
    if number < 0:
        count = _put_before(end, count, MINUS)
    return texts.from_ascii(end + -count, count)


@primitive
def _put_before(end: Pointer[Byte], count: int, code: int) -> int:
    end[-1 - count] = code
    return count + 1


@primitive
def _shortest_digits(size: float) -> tuple[int, int]:
    """The fewest digits that read back as this number, and how many follow the point. Zeros if it cannot be sure."""
    places = 18
    while size * POWERS_OF_TEN[places] >= 1e15:
        places -= 1
    rounded = floor(size * POWERS_OF_TEN[places] + 0.5)
    if rounded / POWERS_OF_TEN[places] == size:
        return int(rounded), places
    # Above a power of two the next float is twice as far away as the one below it.
    gap = cast(float, cast(int, size) + 1) - size
    if size - cast(float, cast(int, size) - 1) != gap:
        return 0, 0
    for more in range(1, 3):
        power = POWERS_OF_TEN[places + more]
        whole = floor(size * power)
        rest = fma(size, power, -whole)
        nearest = floor(rest + 0.5)
        error = abs(rest - nearest)
        if abs(error - 0.5) < 1e-6 or abs(error - gap * power / 2) < 1e-6:
            return 0, 0
        if error < gap * power / 2:
            return int(whole) + int(nearest), places + more
    return 0, 0
