"""The green blocks that Python has no operator for, or does differently. Angles are in degrees."""

from typing import Any

from blockvm.interpreter import values
from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler.support import countdown
from blockvm.tools.api.binding import function
from blockvm.tools.api.values import LEAST, ORDINARY, from_scratch, number_of, to_scratch

_divide = function(operators.divide)
mod = function(operators.mod)
rounded = function(operators.rounded, "rounded")
floor = function(operators.FUNCTIONS["floor"])
ceiling = function(operators.FUNCTIONS["ceiling"])
sqrt = function(operators.sqrt)
sin = function(operators.sin)
cos = function(operators.cos)
tan = function(operators.tan)
asin = function(operators.asin)
acos = function(operators.acos)
atan = function(operators.atan)
ln = function(operators.ln)
log = function(operators.log)
e_to_the = function(operators.e_to_the)
ten_to_the = function(operators.ten_to_the)
function_of = function(operators.function_of)

equals = function(operators.equals)
less_than = function(operators.less_than)
greater_than = function(operators.greater_than)

letter_of = function(operators.letter_of)
length_of = function(operators.length_of)
text_contains = function(operators.text_contains)


def divide(dividend: float, divisor: float) -> float:
    """Where Python would raise an error, it gives Infinity, or NaN for 0 / 0."""
    try:
        quotient = dividend / divisor
    except (ArithmeticError, TypeError):
        return _divide(dividend, divisor)
    return quotient if LEAST < quotient < ORDINARY else _divide(dividend, divisor)


def join(*parts: Any) -> str:
    joined = ""
    for part in parts:
        joined = operators.join(joined, values.to_text(to_scratch(part)))
    return values.from_units(joined)


def to_number(value: Any) -> float:
    """What is not a number counts as 0."""
    if type(value) is float and LEAST < value < ORDINARY:
        return value
    return from_scratch(number_of(value))  # type: ignore[no-any-return]


def to_text(value: Any) -> str:
    """As Scratch shows it: 3 for 3.0, and true for True."""
    return values.from_units(values.to_text(to_scratch(value)))


def to_boolean(value: Any) -> bool:
    """0, "0", "false" and empty text are false."""
    return values.to_boolean(to_scratch(value))


def numeral(text: str) -> Any:
    """A number that keeps its spelling, as one typed into Scratch does: `numeral("1.50")` is said as 1.50."""
    return from_scratch(values.to_value(text))


def times(count: Any) -> range:
    """The rounds of `repeat`: `for _ in times(2.5)` goes round three times."""
    return range(len(countdown(number_of(count))))
