"""Operations on Python's strings. Each handles ASCII itself, and falls back on Python for most other text."""

# To mypy, pointers to whole numbers of every width are one type.
# mypy: disable-error-code="redundant-cast"

from typing import Any, cast

from blockvm.compilable import compilable, noinline, replaces
from blockvm.interpreter import values
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler.support import LONG_TEXT
from blockvm.interpreter.native.cpython import ASCII_BITS, ASCII_OFFSET, WIDE_OFFSET
from blockvm.interpreter.native.library import externals as c
from blockvm.interpreter.native.library.externals import likely, on_stack, primitive, state, unlikely
from blockvm.interpreter.native.library.layout import NULL, Byte, Int32, Pair, Pointer, Text, UInt16
from blockvm.interpreter.native.library.objects import borrow, burn, call

WIDTH_BITS, TWO_BYTES = 0b0011_1100, 0b0010_1000
"""The mask and value of a string's flags when it is compact, with two bytes for each character."""
CASE_BIT = ord("a") - ord("A")
MAX_INLINE_COPY = 8
MAX_INLINE_SEARCH = 256
LETTERS: list[str | None] = [None] * 0x10000
"""The one-character strings, each made when it is first needed."""


@primitive
def is_ascii(text: str) -> bool:
    return cast(Text, text).flags & ASCII_BITS == ASCII_BITS


@primitive
def ascii_of(text: str) -> Pointer[Byte]:
    return cast(Pointer[Byte], text) + ASCII_OFFSET


@primitive
def code_at(text: str, index: int) -> int:
    return ascii_of(text)[index] if likely(is_ascii(text)) else _wide_code_at(text, index)


@noinline
@primitive
def _wide_code_at(text: str, index: int) -> int:
    if cast(Text, text).flags & WIDTH_BITS == TWO_BYTES:
        return cast(Pointer[UInt16], cast(Pointer[Byte], text) + WIDE_OFFSET)[index]
    return c.PyUnicode_ReadChar(text, index)


@noinline
@primitive
def letter(code: int) -> str:
    if cached := LETTERS[code & 0xFFFF]:
        return cached
    made: str = borrow(c.PyUnicode_FromOrdinal(code & 0xFFFF))
    if len(made):
        LETTERS[code & 0xFFFF] = made
    return made


@primitive
def equal(left: str, right: str) -> bool:
    return left is right or (len(left) == len(right) and _same_letters(left, right))


@primitive
def value_equals(value: values.Value, text: str) -> bool:
    return type(value) is str and equal(value, text)


@noinline
@primitive
def _same_letters(left: str, right: str) -> bool:
    return len(left) == 0 or (code_at(left, 0) == code_at(right, 0) and c.PyUnicode_Compare(left, right) == 0)


@primitive
def starts_with(text: str, start: str) -> bool:
    for index in range(len(start)):  # noqa: SIM110
        if index == len(text) or code_at(text, index) != code_at(start, index):
            return False
    return True


@primitive
def _lower_code(code: int) -> int:
    """The lower case of a character that `_has_simple_case`."""
    return code + CASE_BIT if 0 <= code - 65 < 26 else code


@primitive
def _has_simple_case(code: int) -> bool:
    """Whether a character is ASCII, or of an East Asian script, which has no case."""
    return code < 0x80 or 0x3000 <= code < 0xA000 or 0xAC00 <= code < 0xFF00


def _lower_in_python(text: str) -> str:
    return text.lower()


@noinline
def lower(text: str) -> str:
    for index in range(len(text)):
        if not _has_simple_case(code := code_at(text, index)) or _lower_code(code) != code:
            return _lower_ascii(text) if is_ascii(text) else _lower_in_python(text)
    return text


@compilable
def _lower_ascii(text: str) -> str:
    lowered: str = borrow(c.PyUnicode_New(len(text), 127))
    for index in range(len(lowered)):
        ascii_of(lowered)[index] = _lower_code(ascii_of(text)[index])
    return lowered


@primitive
def surely_differ(left: str, right: str) -> bool:
    """True if length or last letter shows that two strings differ, whatever their case. False proves nothing."""
    if unlikely(cast(Text, left).flags & cast(Text, right).flags & ASCII_BITS != ASCII_BITS):
        return False
    # Empty text has no last letter, so its closing zero stands in.
    last = len(right) - (len(right) > 0)
    return len(left) != len(right) or (ascii_of(left)[last] ^ ascii_of(right)[last]) & ~CASE_BIT != 0


@compilable
def lower_equals(text: str, word: str) -> bool:
    """`text.lower() == word`."""
    return not surely_differ(text, word) and _lower_equals(text, word)


@noinline
def _lower_equals(text: str, word: str) -> bool:
    for index in range(min(len(text), len(word))):
        if not _has_simple_case(code := code_at(text, index)):
            return _lower_in_python(text) == word
        if _lower_code(code) != code_at(word, index):
            return False
    return len(text) == len(word)


@replaces(values.compare_texts)
@noinline
def _compare_texts(left: str, right: str) -> float:
    for index in range(min(len(left), len(right))):
        first, second = code_at(left, index), code_at(right, index)
        if not (_has_simple_case(first) and _has_simple_case(second)):
            return values.compare_texts(left, right)
        if _lower_code(first) != _lower_code(second):
            return -1.0 if _lower_code(first) < _lower_code(second) else 1.0
    return float((len(left) > len(right)) - (len(left) < len(right)))


@noinline
def contains(text: str, part: str) -> bool:
    burn(len(text))
    if len(text) > MAX_INLINE_SEARCH or not (is_ascii(text) and is_ascii(part)):
        return c.PySequence_Contains(text, part) == 1
    letters, wanted = ascii_of(text), ascii_of(part)
    for start in range(len(text) - len(part) + 1):
        matched = 0
        while matched < len(part) and letters[start + matched] == wanted[matched]:
            matched += 1
        if matched == len(part):
            return True
    return False


@primitive
def copy_letters(destination: Pointer[Byte], source: Pointer[Byte], count: int) -> None:
    if count > MAX_INLINE_COPY:
        c.memmove(destination, source, count)
    elif count >= 4:
        cast(Pointer[Int32], destination)[0] = cast(Pointer[Int32], source)[0]
        cast(Pointer[Int32], destination + count + -4)[0] = cast(Pointer[Int32], source + count + -4)[0]
    elif count > 0:
        destination[0], destination[count >> 1], destination[count - 1] = (
            source[0],
            source[count >> 1],
            source[count - 1],
        )


@primitive
def from_ascii(letters: Pointer[Byte], count: int) -> str:
    made = c.PyUnicode_New(count, 127)
    if made is not NULL:
        copy_letters(ascii_of(made), letters, count)
    text: str = borrow(made)
    return text


@primitive
def may_make(length: int, new_letters: int) -> bool:
    """Charges the meter for a long text. False if that is past a limit."""
    if likely(length < LONG_TEXT):
        return True
    lengths = cast(Pointer[Pair], on_stack(32))
    lengths[0], lengths[1] = Pair(float(length), NULL), Pair(float(new_letters), NULL)
    call(state().charge_text, lengths, 2)
    burn(new_letters >> 3)
    return not state().failed


@primitive
def concatenated(left: str, right: str, capacity: int) -> Any:
    """Returns a new reference, or NULL. The result is never one of the arguments, since it may later grow in place."""
    length = len(left) + len(right)
    if not (is_ascii(left) and is_ascii(right)):
        return c.PyUnicode_Concat(left, right) if len(left) and len(right) else _copy(left if len(left) else right)
    made = c.PyUnicode_New(capacity, 127)
    if made is not NULL and length:
        copy_letters(ascii_of(made), ascii_of(left), len(left))
        copy_letters(ascii_of(made) + len(left), ascii_of(right), len(right))
        cast(Text, made).size, ascii_of(made)[length] = length, 0
    return made


@noinline
@primitive
def _copy(text: str) -> Any:
    longer = cast(Pointer[Any], on_stack(8))
    longer[0] = c.PyUnicode_Concat(text, " ")
    if longer[0] is not NULL and c.PyUnicode_Resize(longer, len(text)) != 0:
        c.Py_DecRef(longer[0])
        return NULL
    return longer[0]


@replaces(operators.join)
@noinline
@primitive
def _join(left: str, right: str) -> str:
    length = len(left) + len(right)
    if unlikely(not may_make(length, length)):
        return ""
    burn(length >> 3)
    text: str = borrow(concatenated(left, right, length))
    return text


@replaces(data.join_all)
@noinline
def _join_all(items: list[values.Value], separator: str) -> str:
    length, all_ascii = -len(separator), True
    for item in items:
        length, all_ascii = length + len(separator) + len(text := values.to_text(item)), all_ascii and is_ascii(text)
    if length <= 0 or not may_make(length, length):
        return ""
    if not all_ascii:
        return data.join_all(items, separator)
    joined: str = borrow(c.PyUnicode_New(length, 127))
    done = 0
    for position, item in enumerate(items, 0):
        text = values.to_text(item)
        if state().failed:
            return ""
        if position:
            copy_letters(ascii_of(joined) + done, ascii_of(separator), len(separator))
            done += len(separator)
        copy_letters(ascii_of(joined) + done, ascii_of(text), len(text))
        done += len(text)
    return joined
