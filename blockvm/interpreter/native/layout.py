"""Where CPython keeps things inside its objects."""

import ctypes
import sys
from array import array
from types import MemberDescriptorType

ASCII_BITS = 0b0110_0000
"""In a text's state: it is compact, and it is ASCII."""
ASCII_OFFSET = sys.getsizeof("") - 1


def _word(thing: object, offset: int) -> int:
    return ctypes.c_uint64.from_address(id(thing) + offset).value


def slot_offset(owner: type, name: str) -> int:
    """Found by putting a known object in the slot of a blank instance."""
    slot, blank, marker = getattr(owner, name), owner.__new__(owner), object()  # type: ignore[call-overload]
    assert isinstance(slot, MemberDescriptorType)
    slot.__set__(blank, marker)
    return next(offset for offset in range(16, owner.__basicsize__, 8) if _word(blank, offset) == id(marker))


def make_immortal(thing: object) -> None:
    """Machine code never counts references to such an object, which makes filling a list with it much faster.

    From Python 3.12 this count is the interpreter's own mark of an immortal. Before, it is just too large to run out.
    """
    if sys.version_info < (3, 12):
        ctypes.c_uint64.from_address(id(thing)).value = 1 << 60 | 3 << 30
    else:
        ctypes.c_uint32.from_address(id(thing)).value = 3 << 30


def is_as_expected() -> bool:
    """Whether this Python's objects are what the .ll files take them for. A free-threaded one's are not."""
    if sys.implementation.name != "cpython" or sys.maxsize < 2**32 or sys.byteorder != "little":
        return False
    number, text, numbers = float("1.5"), "".join(["ab", "c"]), array("d", [0.0, 0.0])
    items = [number, text]
    return (
        _word(number, 8) == id(float)
        and ctypes.c_double.from_address(id(number) + 16).value == number
        and (_word(items, 16), _word(items, 32), _word(text, 16), _word(numbers, 16)) == (2, 2, 3, 2)
        and ctypes.c_uint64.from_address(_word(items, 24)).value == id(number)
        and _word(numbers, 24) == numbers.buffer_info()[0]
        and _word(text, 32) & ASCII_BITS == ASCII_BITS != _word("é" + text, 32) & ASCII_BITS
        and ctypes.string_at(id(text) + ASCII_OFFSET) == b"abc"
    )
