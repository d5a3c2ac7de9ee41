"""Whether machine code can run on this Python, and what it must find out about it at run time."""

import ctypes
import sys
from array import array
from importlib.util import find_spec
from types import MemberDescriptorType

from blockvm.translation import tr

TESTED_VERSIONS = ((3, 11), (3, 12), (3, 13), (3, 14))
ASCII_BITS = 0b0110_0000
"""The bits of a string's flags that say that it is compact and ASCII."""
ASCII_OFFSET = sys.getsizeof("") - 1
WIDE_OFFSET = sys.getsizeof("".join(["一", "二"])) - 6
"""The offsets at which the characters of ASCII strings, and of other compact strings, start."""


def why_not_native() -> str | None:
    """None if machine code can run here."""
    if sys.implementation.name != "cpython" or sys.version_info[:2] not in TESTED_VERSIONS:
        first, *_, last = (f"{major}.{minor}" for major, minor in TESTED_VERSIONS)
        here = f"{sys.implementation.name} {sys.version_info[0]}.{sys.version_info[1]}"
        return tr(
            "machine code has been tested only on CPython {first} to {last}, and this is {here}",
            first=first,
            last=last,
            here=here,
        )
    if sys.maxsize < 2**32 or sys.byteorder != "little" or not _layout_is_as_expected():
        return tr(
            "machine code needs an ordinary 64-bit Python, and this one is 32-bit, free-threaded or for debugging"
        )
    if find_spec("llvmlite") is None:
        return tr('machine code needs the native extra: in blockvm\'s folder, run pip install -e ".[native]"')
    return None


def _word(thing: object, offset: int) -> int:
    return ctypes.c_uint64.from_address(id(thing) + offset).value


def _layout_is_as_expected() -> bool:
    """Whether objects lie in memory as `library/layout.py` says."""
    number, text, numbers = float("1.5"), "".join(["ab", "c"]), array("d", [0.0, 0.0])
    items, wide = [number, text], "一" + text
    return (
        _word(number, 8) == id(float)
        and ctypes.c_double.from_address(id(number) + 16).value == number
        and (_word(items, 16), _word(items, 32), _word(text, 16), _word(numbers, 16)) == (2, 2, 3, 2)
        and ctypes.c_uint64.from_address(_word(items, 24)).value == id(number)
        and _word(numbers, 24) == numbers.buffer_info()[0]
        and _word(text, 32) & ASCII_BITS == ASCII_BITS != _word(wide, 32) & ASCII_BITS
        and ctypes.string_at(id(text) + ASCII_OFFSET) == b"abc"
        and ctypes.string_at(id(wide) + WIDE_OFFSET, 8) == wide.encode("utf-16-le")
    )


def slot_offset(owner: type, name: str) -> int | None:
    """An attribute's offset in an instance, or None if it is not in a slot. It is found by storing a marker there."""
    if not isinstance(slot := getattr(owner, name, None), MemberDescriptorType):
        return None
    blank, marker = owner.__new__(owner), object()  # type: ignore[call-overload]
    slot.__set__(blank, marker)
    return next(offset for offset in range(16, owner.__basicsize__, 8) if _word(blank, offset) == id(marker))


def make_immortal(thing: object) -> None:
    """Makes an object immortal, so that machine code need not count references to it.

    From Python 3.12 this count is the interpreter's own mark of an immortal. Before, it is just too large to run out.
    """
    if sys.version_info < (3, 12):
        ctypes.c_uint64.from_address(id(thing)).value = 1 << 60 | 3 << 30
    elif ctypes.c_int32.from_address(id(thing)).value >= 0:
        ctypes.c_uint32.from_address(id(thing)).value = 3 << 30


def stack_limits() -> tuple[int, int]:
    """The lowest and the highest address of this thread's stack, which grows down."""
    low, high = ctypes.c_size_t(), ctypes.c_size_t()
    if sys.platform == "win32":
        ctypes.windll.kernel32.GetCurrentThreadStackLimits(ctypes.byref(low), ctypes.byref(high))
        return low.value, high.value
    system = ctypes.CDLL(None)
    system.pthread_self.restype = ctypes.c_size_t
    thread = ctypes.c_size_t(system.pthread_self())
    if sys.platform == "darwin":
        system.pthread_get_stackaddr_np.restype = system.pthread_get_stacksize_np.restype = ctypes.c_size_t
        top = system.pthread_get_stackaddr_np(thread)
        return top - system.pthread_get_stacksize_np(thread), top
    attributes = ctypes.create_string_buffer(256)
    if system.pthread_getattr_np(thread, attributes):
        return 2**62, 2**62  # With no answer there is no room, and recursion stays in Python.
    system.pthread_attr_getstack(attributes, ctypes.byref(low), ctypes.byref(size := ctypes.c_size_t()))
    system.pthread_attr_destroy(attributes)
    return low.value, low.value + size.value
