"""The green blocks that Python has no operator for, or does differently. Angles are in degrees."""

from collections.abc import Iterable
from functools import reduce
from itertools import count, islice, repeat
from typing import Any

from blockvm import arithmetic
from blockvm.interpreter import values
from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler.support import countdown
from blockvm.interpreter.desugaring.loops import TOLERANCE
from blockvm.tools.api.binding import function
from blockvm.tools.api.values import LEAST, ORDINARY, Word, from_scratch, number_of, to_scratch

_divide = function(operators.divide, "")
mod = function(operators.mod, "The remainder. Where Python's % would raise an error, it gives NaN.")
rounded = function(operators.rounded, "The nearest whole number. Halves round up.", "rounded", whole=True)
floor = function(operators.FUNCTIONS["floor"], "Rounds down.", whole=True)
ceiling = function(operators.FUNCTIONS["ceiling"], "Rounds up.", whole=True)
sqrt = function(operators.sqrt, "The square root, or NaN for a negative number.")
sin = function(operators.sin, "The sine of an angle in degrees.")
cos = function(operators.cos, "The cosine of an angle in degrees.")
tan = function(operators.tan, "The tangent of an angle in degrees.")
asin = function(operators.asin, "The angle in degrees that has this sine.")
acos = function(operators.acos, "The angle in degrees that has this cosine.")
atan = function(operators.atan, "The angle in degrees that has this tangent.")
ln = function(operators.ln, "The natural logarithm.")
log = function(operators.log, "The logarithm to base 10.")
e_to_the = function(operators.e_to_the, "e to this power.")
ten_to_the = function(operators.ten_to_the, "10 to this power.")
function_of = function(operators.function_of, 'Chooses a function by its name: function_of("sqrt", 9).')

equals = function(operators.equals, 'Scratch\'s =, for which "10" equals 10, and "Cat" equals "cat".')
less_than = function(operators.less_than, "Scratch's <, which reads text as a number if it can.")
greater_than = function(operators.greater_than, "Scratch's >, which reads text as a number if it can.")

_letter_of = function(operators.letter_of, "")
_DIGITS = {digit: from_scratch(values.to_value(digit)) for digit in "0123456789"}
text_contains = function(operators.text_contains, "Whether the part is in the text, whatever their letter case.")


def divide(dividend: Any, divisor: Any) -> float:
    """Where Python would raise an error, it gives Infinity, or NaN for 0 / 0."""
    try:
        quotient: float = dividend / divisor
    except (ArithmeticError, TypeError):
        quotient = ORDINARY
    return quotient if LEAST < quotient < ORDINARY else _divide(dividend, divisor)


def letter_of(position: Any, text: Any) -> Any:
    """The letter at a position, from 1. A digit also serves as a number."""
    if type(position) is int and type(text) is str and 0 < position <= len(text) and text.isascii():
        return _DIGITS.get(letter := text[position - 1], letter)
    return _letter_of(position, text)


def length_of(text: Any) -> int:
    """How many letters a text has, or digits a number. An emoji counts as two."""
    return len(values.to_text(to_scratch(text)))


def join(*parts: Any) -> str:
    """Puts texts and numbers together. 3.0 is written as 3."""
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


def to_color(value: Any) -> float:
    """As Scratch reads a colour. It knows "#ff0000" and numbers, but no names, so "red" is black."""
    return values.to_color(to_scratch(value))


def numeral(text: str) -> Any:
    """Text that serves as a number, as it does in Scratch: `numeral("1.50")` is said as 1.50, and "cat" counts as 0."""
    value = values.to_value(text)
    return Word(text) if isinstance(value, str) and value else from_scratch(value)


def min_of(*candidates: Any) -> Any:
    """Like `min`, but by Scratch's <, which reads text as a number if it can."""
    return reduce(lambda least, each: each if less_than(each, least) else least, candidates)


def max_of(*candidates: Any) -> Any:
    """Like `max`, but by Scratch's >, which reads text as a number if it can."""
    return reduce(lambda most, each: each if greater_than(each, most) else most, candidates)


def letters_of(text: Any) -> list[str]:
    """The letters of a text, or the digits of a number. An emoji counts as two."""
    return list(values.to_text(to_scratch(text)))


def inclusive_range(start: Any, end: Any, step: Any = 1) -> Iterable[Any]:
    """Like `range`, but the end counts too, and the numbers need not be whole: `inclusive_range(0, 0.3, 0.1)`."""
    first, stride, is_whole = number_of(start) + 0.0, number_of(step), isinstance(step, int) and step != 0
    strides = number_of(arithmetic.quotient(number_of(number_of(end) - first), stride))
    rounds = len(countdown(arithmetic.floor(strides + (1 if is_whole else 1 + TOLERANCE))))
    if isinstance(start, int) and isinstance(step, int):
        return range(start, start + rounds * step, step) if step else repeat(int(start), rounds)
    if is_whole:
        return map(from_scratch, islice(count(first, stride), rounds))
    return (from_scratch(number_of(start) + number_of(done * stride)) for done in range(rounds))


def times(count: Any) -> range:
    """The rounds of `repeat`: `for _ in times(2.5)` goes round three times."""
    return range(len(countdown(number_of(count))))
