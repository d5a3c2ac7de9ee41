"""The memory that one project's machine code uses, and the Python objects whose addresses it holds."""

import ctypes
import re
from array import array
from collections.abc import Iterable
from functools import cache
from math import inf

from blockvm import limits
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir, support
from blockvm.interpreter.compiler.linker import Linker, storage
from blockvm.interpreter.native import layout
from blockvm.interpreter.native.assembly import NAN, double, pointer
from blockvm.interpreter.runtime.no_refresh import give_way
from blockvm.interpreter.runtime.sprite import Sprite, Variable
from blockvm.interpreter.values import (
    NUMBER_STARTS,
    Numeral,
    compare_texts,
    number_or_nan,
    parse_number,
    to_boolean,
    to_color,
    to_text,
    to_value,
)

STACK_ROOM = 1_000_000
"""The bytes of the machine's stack that recursion may use. Deeper calls go on in Python, which needs none."""
CELL_SIZE = 16
MEMO_BITS = 12

# What a row of a table of variables stands for.
SET, LIST, OWN = 1, 2, 4
# The traits of a character.
STARTS_NUMBER, IN_DECIMAL, AWKWARD_CASE, IN_NO_NUMBER, CAPITAL = 1, 2, 4, 8, ord("a") - ord("A")

Holder = ir.Variable | ir.List


class Value(ctypes.Structure):
    _fields_ = (("number", ctypes.c_double), ("object", ctypes.py_object))


class State(ctypes.Structure):
    _fields_ = (
        ("context", ctypes.c_void_p),
        ("sprite", ctypes.c_void_p),
        ("stack_floor", ctypes.c_int64),
        ("fuel", ctypes.c_int64),
        ("site", ctypes.c_int64),
        ("last_truth", ctypes.c_bool),
        ("failed", ctypes.c_bool),
    )


class Memory:
    """While machine code runs, each variable that it uses has its value in a cell. Lists are never copied."""

    def __init__(self, linker: Linker, fuel: int) -> None:
        self._linker = linker
        self._kept: dict[int, object] = {}
        self._owners: dict[Holder, ir.Target] = {}
        for target in linker.targets:
            self._owners |= dict.fromkeys(target.variables.values(), target) | dict.fromkeys(
                target.lists.values(), target
            )
        self.offsets = {holder: CELL_SIZE * index for index, holder in enumerate(self._owners)}
        self.cells = self._buffer(array("B", bytes(CELL_SIZE * (len(self._owners) + 1))))
        self.state = State(fuel=fuel)
        self.names = self._names()
        """What the dollar names in the .ll files stand for."""

    def address(self, thing: object) -> str:
        """It is kept alive for as long as the machine code."""
        self._kept[id(thing)] = thing
        return pointer(id(thing))

    def constant(self, value: str | float | bool) -> str:
        return self.address(_lasting_numeral(value.text) if type(value) is Numeral else value)

    def table(self, used: Iterable[Holder], assigned: set[ir.Variable]) -> str:
        """Tells `load_variables` and `store_variables` what a block needs."""
        rows = array("q")
        for holder in sorted(used, key=lambda holder: holder not in assigned):
            owner = self._owners[holder]
            flags = SET * (holder in assigned) | LIST * isinstance(holder, ir.List) | OWN * owner.cloned
            place = holder.name if owner.cloned else storage(self._linker.originals[owner], holder)
            self.address(place)
            rows.extend((self.offsets[holder], flags, id(place)))
        rows.extend((-1, 0, 0))
        return self._buffer(rows)

    def _buffer(self, buffer: "array[int]") -> str:
        self.address(buffer)
        return pointer(buffer.buffer_info()[0])

    def _names(self) -> dict[str, object]:
        no_refresh = self._linker.runtime.no_refresh

        def look_in() -> None:
            if no_refresh.must_give_way():
                give_way()

        letters = [operators.letter_of(1, chr(code)) for code in range(128)]
        self._ascii_values = (Value * 128)(*(Value(number_or_nan(letter), letter) for letter in letters))
        functions = (
            look_in,
            compare_texts,
            parse_number,
            to_boolean,
            to_color,
            to_text,
            data.position_in,
            operators.text_contains,
            self._linker.meter.weigh,
        )
        objects = {"float": float, "str": str, "numeral": Numeral, "true": True, "false": False, "none": None}
        objects |= {
            "empty": "",
            "all": "all",
            "true_text": to_text(True),
            "false_text": to_text(False),
            "retired": [],
            "spare_floats": [],
            "stopped": support.STOPPED,
        }
        objects |= {"last_condition": [""], "memo_texts": [None] * 2**MEMO_BITS, "letters": [None] * 0x10000}
        return {
            **{name: self.address(thing) for name, thing in objects.items()},
            **{function.__name__: self.address(function) for function in functions},
            **{
                name: pointer(ctypes.addressof(self.state) + getattr(State, name).offset) for name, *_ in State._fields_
            },
            "ascii_values": pointer(ctypes.addressof(self._ascii_values)),
            "memo_numbers": self._buffer(array("q", [0]) * 2**MEMO_BITS),
            "memo_shift": 64 - MEMO_BITS,
            "traits": self._buffer(_character_traits()),
            "no_variables": self.table((), set()),
            "nan": NAN,
            "infinity": double(inf),
            "full_tank": self.state.fuel,
            "stack_room": STACK_ROOM,
            "list_limit": limits.LIST_ITEMS,
            "long_text": support.LONG_TEXT,
            "set_flag": SET,
            "list_flag": LIST,
            "own_flag": OWN,
            "starts_number": STARTS_NUMBER,
            "in_decimal": IN_DECIMAL,
            "awkward_case": AWKWARD_CASE,
            "in_no_number": IN_NO_NUMBER,
            "capital": CAPITAL,
            "ascii_bits": layout.ASCII_BITS,
            "ascii_offset": layout.ASCII_OFFSET,
            "text_slot": layout.slot_offset(Numeral, "text"),
            "value_slot": layout.slot_offset(Variable, "value"),
            "variables_slot": layout.slot_offset(Sprite, "variables"),
            "lists_slot": layout.slot_offset(Sprite, "lists"),
        }


@cache
def _lasting_numeral(text: str) -> object:
    """One for each spelling, since it can never be freed."""
    numeral = to_value(text)
    layout.make_immortal(numeral)
    return numeral


def _character_traits() -> "array[int]":
    """One byte for each UTF-16 unit. Python lowers the case of all capitals but those of ASCII."""
    traits = array("B", bytes(0x10000))
    # The scripts of East Asia, which fill the rest, have no capitals.
    for code in (*range(0x80, 0x3000), *range(0xA000, 0xAC00), *range(0xFF00, 0x10000)):
        traits[code] = AWKWARD_CASE * (chr(code).lower() != chr(code))
    for code in range(128):
        letter = chr(code)
        traits[code] = CAPITAL * letter.isupper() | IN_DECIMAL * (letter in "0123456789.-")
        traits[code] |= IN_NO_NUMBER * bool(re.fullmatch(r"[^\w\s.+-]", letter))
    for letter in NUMBER_STARTS:
        traits[ord(letter)] |= STARTS_NUMBER
    return traits
