"""Scratch's values, and every cast between them.

A value is a number (always a float), a boolean or text. Text is held as UTF-16 units, a surrogate pair as two
characters, so that lengths, letters and order are Scratch's with no further work.
"""

import re
import sys
from math import fmod, inf, isfinite, nan
from typing import Annotated

from blockvm.compilable import compilable

Value = float | str | bool

Color = Annotated[float, "0xAARRGGBB"]

BLANKS = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
NUMBER_STARTS = frozenset("0123456789+-.I" + BLANKS)

NUMBER_LETTERS = NUMBER_STARTS | frozenset("abcdefABCDEFoOxXnity")

_DECIMAL = re.compile(r"[+-]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?|Infinity)")
_OTHER_BASE = re.compile(r"0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)")
_HEX_COLOR = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Numeral(float):
    """Text that reads as a number, such as "1.50".

    It is still text to every block. Being a float underneath only spares arithmetic from parsing it again.
    """

    __slots__ = ("text",)
    text: str

    def __repr__(self) -> str:
        return repr(self.text)


def to_value(literal: Value) -> Value:
    """Converts a value from outside, such as from a project's file, to its stored form."""
    if not isinstance(literal, str):
        return literal
    number = parse_number(literal)
    if number != number:
        # Interning lets machine code compare most equal words by identity.
        return sys.intern(to_units(literal))
    numeral = Numeral(number)
    numeral.text = literal
    return numeral


def to_literal(value: Value) -> Value:
    """Undoes `to_value`: an ordinary Python float, bool or str."""
    return from_units(to_text(value)) if is_text(value) else value


def to_units(text: str) -> str:
    """Splits each character outside the Basic Multilingual Plane into a surrogate pair."""
    return text if text.isascii() else _ASTRAL.sub(_surrogate_pair, text)


def _surrogate_pair(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def from_units(text: str) -> str:
    """Joins surrogate pairs back into characters. A lone surrogate stays as it is."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


@compilable
def is_text(value: Value) -> bool:
    return type(value) is str or type(value) is Numeral


def parse_number(text: str) -> float:
    """Parses text as JavaScript does, but gives NaN for blank text."""
    if text[:1] not in NUMBER_STARTS:
        return nan
    text = text.strip(BLANKS)
    if _DECIMAL.fullmatch(text):
        return float(text)
    if _OTHER_BASE.fullmatch(text):
        whole = int(text, 0)
        return float(whole) if whole < 2**1024 - 2**970 else inf
    return nan


@compilable
def number_or_nan(value: Value) -> float:
    return parse_number(value) if type(value) is str else float(value)


@compilable
def to_number(value: Value) -> float:
    number = parse_number(value) if type(value) is str else float(value)
    return number if number == number else 0.0


@compilable
def to_boolean(value: Value) -> bool:
    if type(value) is bool:
        return value
    if type(value) is float:
        return value != 0 and value == value
    text = to_text(value)
    return not (text in ("", "0") or (len(text) == 5 and text.lower() == "false"))


@compilable
def to_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    if type(value) is Numeral:
        return value.text
    if type(value) is bool:
        return "true" if value else "false"
    return format_number(value)


def format_number(number: float) -> str:
    """Python's shortest digits for a number, laid out as JavaScript does."""
    if 1e-4 <= abs(number) < 1e15:
        return repr(number).removesuffix(".0")
    if number == 0:
        return "0"
    if not isfinite(number):
        return "NaN" if number != number else "Infinity" if number > 0 else "-Infinity"
    mantissa, _, power = repr(abs(number)).partition("e")
    sign = "-" if number < 0 else ""
    if not power:
        return sign + mantissa.removesuffix(".0")
    digits, exponent = mantissa.replace(".", ""), int(power)
    if 0 < exponent < 21:
        return sign + digits.ljust(exponent + 1, "0")
    if -7 < exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{digits}"
    return f"{sign}{mantissa}e{exponent:+}"


@compilable
def to_color(value: Value) -> Color:
    return parse_color(value) if type(value) is str and value.startswith("#") else to_number(value)


def parse_color(text: str) -> Color:
    if not _HEX_COLOR.fullmatch(text):
        return 0.0
    return float(int(text[1:] if len(text) == 7 else "".join(digit * 2 for digit in text[1:]), 16))


@compilable
def compare(left: Value, right: Value) -> float:
    """-1, 0 or 1. Two numbers are compared numerically, and anything else as text, ignoring case."""
    a = number_or_nan(left)
    if a == a and (b := number_or_nan(right)) == b:
        return -1.0 if a < b else 1.0 if a > b else 0.0
    return compare_texts(to_text(left), to_text(right))


@compilable
def equals_word(value: Value, word: str) -> bool:
    """A fast path for `compare(value, word) == 0`, where the word is in lower case and is not a number."""
    if type(value) is str:
        return value.lower() == word
    return not (type(value) is float and isfinite(value)) and to_text(value).lower() == word


def compare_texts(left: str, right: str) -> float:
    first, second = left.lower(), right.lower()
    return -1.0 if first < second else 1.0 if first > second else 0.0


@compilable
def looks_whole(value: Value) -> bool:
    """Whether `pick random` treats the value as an integer. Any text without a decimal point counts as one."""
    return is_whole(value) if type(value) is float else "." not in to_text(value)


@compilable
def is_whole(number: float) -> bool:
    return number != number or (abs(number) < 1e21 and fmod(number, 1.0) == 0)
