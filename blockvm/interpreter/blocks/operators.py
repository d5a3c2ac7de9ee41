"""Operators blocks."""

import math
from collections.abc import Callable
from math import fmod, inf, isfinite, nan, pi, trunc

from blockvm import limits
from blockvm.arithmetic import MaybeNaN, ceiling, floor, quotient, remainder, round_half_up
from blockvm.compilable import compilable
from blockvm.interpreter.blocks.slots import CONDITION, Menu, field, number, text
from blockvm.interpreter.blocks.table import block
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import RunawayScript
from blockvm.interpreter.values import Value, compare, looks_whole, to_number, to_value
from blockvm.translation import tr

ASCII: list[Value] = [to_value(chr(code)) for code in range(128)]
"""Each ASCII character as a value, so the digits are `Numeral`s."""
TWO_TO_537, TWO_TO_538 = 2.0**537, 2.0**538
LN_10 = math.log(10)


@block("operator_add", NUM1=number(), NUM2=number())
@compilable
def add(left: float, right: float) -> MaybeNaN:
    return left + right


@block("operator_subtract", NUM1=number(), NUM2=number())
@compilable
def subtract(left: float, right: float) -> MaybeNaN:
    return left - right


@block("operator_multiply", NUM1=number(), NUM2=number())
@compilable
def multiply(left: float, right: float) -> MaybeNaN:
    return left * right


divide = block("operator_divide", NUM1=number(), NUM2=number())(quotient)


@block("operator_random", FROM=number(1), TO=number(10))
@compilable
def pick_random(sprite: Sprite, start: Value, end: Value) -> MaybeNaN:
    return random_between(sprite, to_number(start), to_number(end), looks_whole(start) and looks_whole(end))


@compilable
def random_between(sprite: Sprite, low: float, high: float, whole: bool) -> MaybeNaN:
    if low == high:
        return low
    if low > high:
        low, high = high, low
    fraction = sprite.runtime.random()
    return low + floor(fraction * (high + 1 - low)) if whole else fraction * (high - low) + low


@block("operator_gt", OPERAND1=text(), OPERAND2=text("50"))
@compilable
def greater_than(left: Value, right: Value) -> bool:
    return compare(left, right) > 0


@block("operator_lt", OPERAND1=text(), OPERAND2=text("50"))
@compilable
def less_than(left: Value, right: Value) -> bool:
    return compare(left, right) < 0


@block("operator_equals", OPERAND1=text(), OPERAND2=text("50"))
@compilable
def equals(left: Value, right: Value) -> bool:
    return compare(left, right) == 0


@block("operator_and", OPERAND1=CONDITION, OPERAND2=CONDITION)
@compilable
def both(left: bool, right: bool) -> bool:
    return left and right


@block("operator_or", OPERAND1=CONDITION, OPERAND2=CONDITION)
@compilable
def either(left: bool, right: bool) -> bool:
    return left or right


@block("operator_not", OPERAND=CONDITION)
@compilable
def opposite(condition: bool) -> bool:
    return not condition


@block("operator_join", STRING1=text("apple "), STRING2=text("banana"))
def join(left: str, right: str) -> str:
    check_length(len(left) + len(right))
    return left + right


def check_length(length: int) -> None:
    if length > limits.TEXT_LENGTH:
        raise RunawayScript(
            tr("it made a text of more than {limit:,} letters", limit=limits.TEXT_LENGTH),
            tr("Look for a loop that keeps joining text to itself."),
        )


@block("operator_letter_of", LETTER=number(1, "math_whole_number"), STRING=text("apple"))
@compilable
def letter_of(position: float, text: str) -> Value:
    if not 1 <= position < len(text) + 1:
        return ""
    code = ord(text[int(position) - 1])
    return ASCII[code] if code < 128 else chr(code)


@block("operator_length", STRING=text("apple"))
@compilable
def length_of(text: str) -> float:
    return float(len(text))


@block("operator_contains", STRING1=text("apple"), STRING2=text("a"))
@compilable
def text_contains(text: str, part: str) -> bool:
    return part.lower() in text.lower()


@block("operator_mod", NUM1=number(), NUM2=number())
@compilable
def mod(dividend: float, divisor: float) -> MaybeNaN:
    rest = remainder(dividend, divisor)
    if rest > 0 and divisor > 0:
        return rest
    # The result takes the divisor's sign, unless `rest / divisor` would underflow to zero.
    is_significant = abs(rest) * TWO_TO_537 * TWO_TO_538 > abs(divisor)
    return rest + divisor if (rest < 0) != (divisor < 0) and is_significant else rest


rounded = block("operator_round", NUM=number())(round_half_up)


@compilable
def absolute(number: float) -> float:
    return abs(number)


@compilable
def sqrt(number: float) -> MaybeNaN:
    return math.sqrt(number) if number >= 0 else nan


@compilable
def sin(degrees: float) -> MaybeNaN:
    angle = pi * degrees / 180.0
    return _to_ten_places(math.sin(angle)) if isfinite(angle) else nan


@compilable
def cos(degrees: float) -> MaybeNaN:
    angle = pi * degrees / 180.0
    return _to_ten_places(math.cos(angle)) if isfinite(angle) else nan


@compilable
def tan(degrees: float) -> MaybeNaN:
    if not isfinite(degrees):
        return nan
    degrees = fmod(degrees, 360.0)
    if degrees == 90 or degrees == -270:
        return inf
    if degrees == -90 or degrees == 270:
        return -inf
    return _to_ten_places(math.tan(pi * degrees / 180))


@compilable
def asin(number: float) -> MaybeNaN:
    return math.asin(number) * 180 / pi if abs(number) <= 1 else nan


@compilable
def acos(number: float) -> MaybeNaN:
    return math.acos(number) * 180 / pi if abs(number) <= 1 else nan


@compilable
def atan(number: float) -> float:
    return math.atan(number) * 180 / pi


@compilable
def ln(number: float) -> MaybeNaN:
    return math.log(number) if number > 0 else -inf if number == 0 else nan


@compilable
def log(number: float) -> MaybeNaN:
    return ln(number) / LN_10


@compilable
def e_to_the(power: float) -> float:
    return math.exp(power) if power <= 709.782712893384 else inf


@compilable
def ten_to_the(power: float) -> float:
    return math.pow(10.0, power) if power < 308.25471555991675 else inf


@compilable
def _to_ten_places(number: float) -> float:
    """Rounds as Scratch does, so that the cosine of 90 is exactly 0."""
    if not -1e6 < number < 1e6:
        return number
    return trunc(0.5 - number * 1e10) / -1e10 if number < 0.0 else trunc(number * 1e10 + 0.5) / 1e10


FUNCTIONS: dict[str, Callable[[float], float]] = {
    "abs": absolute,
    "floor": floor,
    "ceiling": ceiling,
    "sqrt": sqrt,
    "sin": sin,
    "cos": cos,
    "tan": tan,
    "asin": asin,
    "acos": acos,
    "atan": atan,
    "ln": ln,
    "log": log,
    "e ^": e_to_the,
    "10 ^": ten_to_the,
}


@block("operator_mathop", choices=FUNCTIONS, OPERATOR=field(Menu("function", tuple(FUNCTIONS))), NUM=number())
def function_of(name: str, number: float) -> MaybeNaN:
    function = FUNCTIONS.get(name.lower())
    return function(number) if function else 0.0
