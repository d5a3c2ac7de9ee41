"""Quick ways to divide, and to turn numbers into text and back. Each is exact, or leaves the job to Python."""

import math
from math import copysign, nan
from typing import cast

from blockvm import arithmetic
from blockvm.arithmetic import floor
from blockvm.compilable import compilable, outlined, replaces
from blockvm.interpreter import values
from blockvm.interpreter.native.library import externals as c
from blockvm.interpreter.native.library import texts
from blockvm.interpreter.native.library.externals import fma, likely, on_stack, primitive, state
from blockvm.interpreter.native.library.layout import SPELT_BITS, Byte, Pointer
from blockvm.interpreter.native.library.objects import store_object

EXACT = 2.0**52
MIXER = 0x1E3779B97F4A7C15
MOST_EXACT_DIGITS, MOST_WHOLE_DIGITS = 15, 18
ZERO, POINT, MINUS, PLUS, SMALL_A = map(ord, "0.-+a")
POWERS_OF_TEN: list[float] = [10.0**power for power in range(23)]
STARTS_NUMBER: list[bool] = [chr(code) in values.NUMBER_STARTS for code in range(128)]
IN_NUMBER: list[bool] = [chr(code) in values.NUMBER_LETTERS for code in range(128)]
BLANK_STARTS: frozenset[str] = values.NUMBER_STARTS


@replaces(math.fmod)
@primitive
def _fmod(dividend: float, divisor: float) -> float:
    """With the right quotient, one fused step gives the remainder."""
    times = floor(dividend / divisor)
    rest = fma(-times, divisor, dividend)
    if likely((dividend > 0) & (rest >= 0) & (rest < divisor) & (times < EXACT)):
        return rest
    return _signed_fmod(dividend, divisor)


@outlined
@primitive
def _signed_fmod(dividend: float, divisor: float) -> float:
    times = floor(abs(dividend) / abs(divisor))
    rest = fma(-times, abs(divisor), abs(dividend))
    return copysign(rest, dividend) if rest >= 0 and times < EXACT else c.slow_fmod(dividend, divisor)


@replaces(arithmetic.remainder)
@primitive
def _remainder(dividend: float, divisor: float) -> float:
    """The processor gives NaN by itself."""
    return _fmod(dividend, divisor)


@replaces(arithmetic.quotient)
@primitive
def _quotient(dividend: float, divisor: float) -> float:
    return dividend / divisor


@replaces(values.parse_number)
def _parse_number(text: str) -> float:
    if len(text) == 0:
        return nan
    first = texts.code_at(text, 0)
    if first < 128:
        return _parse_ascii(text) if STARTS_NUMBER[first] else nan
    return values.parse_number(text) if chr(first) in BLANK_STARTS else nan


@outlined
def _parse_ascii(text: str) -> float:
    """Up to 15 digits and their power of ten are both exact, so one division rounds as it should."""
    if not texts.is_ascii(text):
        return values.parse_number(text)
    letters, whole, digits, point, is_plain = texts.ascii_of(text), 0, 0, -1, True
    for index in range(int(letters[0] in (MINUS, PLUS)), len(text)):
        code = letters[index]
        if 0 <= code - ZERO < 10:
            whole, digits = whole * 10 + code - ZERO, digits + 1
        elif code == POINT and point < 0:
            point = digits
        elif not IN_NUMBER[code] or (is_plain and code in (MINUS, PLUS, POINT)):
            return nan
        else:
            is_plain = False
    if not is_plain or not 0 < digits <= (MOST_WHOLE_DIGITS if point < 0 else MOST_EXACT_DIGITS):
        return values.parse_number(text) if len(text) > 1 else nan
    number = float(whole) if point < 0 else whole / POWERS_OF_TEN[digits - point]
    return -number if letters[0] == MINUS else number


@replaces(values.parse_color)
@outlined
def _parse_color(text: str) -> float:
    if len(text) != len("#rrggbb") or not texts.is_ascii(text):
        return values.parse_color(text)
    color = 0
    for index in range(1, len(text)):
        code = texts.ascii_of(text)[index]
        if 0 <= code - ZERO < 10:
            color = color << 4 | code - ZERO
        elif 0 <= (code | texts.CAPITAL_STEP) - SMALL_A < 6:
            color = color << 4 | (code | texts.CAPITAL_STEP) - SMALL_A + 10
        else:
            return values.parse_color(text)
    return float(color)


@replaces(values.spell_number)
def _spell_number(number: float) -> str:
    """Scripts spell the same numbers again and again, so the latest are kept."""
    is_small = (int(number) == number) & (int(number) >> SPELT_BITS - 2 == 0)
    slot = int(number) if likely(is_small) else cast(int, number) * MIXER >> 64 - SPELT_BITS & (1 << SPELT_BITS) - 1
    if likely(state().spelt_numbers[slot] == number):
        spelt: str = state().spelt_texts.items[slot]
        return spelt
    return _spell_into(slot, number)


@outlined
def _spell_into(slot: int, number: float) -> str:
    text = _spell(number)
    store_object(state().spelt_texts.items + slot, text)
    state().spelt_numbers[slot] = number if len(text) else nan
    return text


@compilable
def _spell(number: float) -> str:
    size = abs(number)
    if not 1e-4 <= size < 1e15:
        return values.spell_number(number)
    digits, places = (int(size), 0) if int(size) == size else _shortest_digits(size)
    if not digits:
        return values.spell_number(number)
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
    """The fewest that read back as this number, and how many follow the point. Zero if it is too close to call."""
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
