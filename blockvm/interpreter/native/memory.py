"""The memory that one project's machine code uses, and the Python objects whose addresses it holds."""

from array import array
from collections.abc import Callable, Mapping
from math import nan
from typing import Any

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.linker import Linker
from blockvm.interpreter.native import machine
from blockvm.interpreter.native.assembly import pointer
from blockvm.interpreter.native.cpython import make_immortal
from blockvm.interpreter.native.library.layout import FORMAT_CACHE_BITS, MAX_CONSTANTS, OWN_LIST, OWN_VARIABLE, SHARED
from blockvm.interpreter.native.loading import Library, name_of
from blockvm.interpreter.values import NUMBER_STARTS, Numeral, Value, to_value

Holder = ir.Variable | ir.List
SAMPLE_SIZE = 100
IMMORTAL_NUMERALS = {text: to_value(text) for text in map(str, range(-1, 256))}
"""Immortal, so that filling a list with one counts no references, which is several times as fast."""
for _numeral in IMMORTAL_NUMERALS.values():
    make_immortal(_numeral)


def start_of(words: "array[Any]") -> int:
    return words.buffer_info()[0]


def _holders_of(target: ir.Target) -> list[Holder]:
    return [*target.variables.values(), *target.lists.values()]


class Memory:
    """`library/layout.py` describes the state, the cells and the tables."""

    def __init__(self, linker: Linker, library: Library, fuel: int, checkpoint: Callable[[Any], None]) -> None:
        self.offsets = library.build.offsets
        self._linker, self._library = linker, library
        self._kept: dict[int, object] = {}
        self._kernels: dict[object, Callable[..., Any] | None] = {}
        self._owners: dict[Holder, ir.Target] = {
            holder: each for each in linker.targets for holder in _holders_of(each)
        }
        self._owners |= dict.fromkeys(linker.results, linker.targets[0])
        self.cell_offsets = {holder: self.offsets["Cell."] * index for index, holder in enumerate(self._owners)}
        self._cells = array("q", bytes(self.offsets["Cell."] * (len(self._owners) + 1)))
        for holder, owner in self._owners.items():
            if not self.needs_loading(holder):
                place = self.cell_offsets[holder] + self.offsets["Cell.variable"]
                self._cells[place // 8] = self._keep(linker.storage(owner, holder))
        constants = [*map(self._keep, library.constants), *[0] * (MAX_CONSTANTS - len(library.constants))]
        self._state = array("q", [0] * (self.offsets["State."] // 8) + constants)
        self._formatted_numbers = array("d", [nan]) * 2**FORMAT_CACHE_BITS
        self.set(fuel=fuel, fuel_limit=fuel, epoch=1, formatted_numbers=start_of(self._formatted_numbers))
        self.set(
            retired=self._keep([]), free_floats=self._keep([]), formatted_texts=self._keep([""] * 2**FORMAT_CACHE_BITS)
        )
        self.set(checkpoint=self._keep(checkpoint), charge_text=self._keep(linker.meter.charge_text))
        self.state, self.cells = pointer(start_of(self._state)), pointer(start_of(self._cells))

    def set(self, **fields: int) -> None:
        for name, value in fields.items():
            self._state[self.offsets[f"State.{name}"] // 8] = value

    def address(self, thing: object) -> str:
        """An object's address as an LLVM constant. The object is kept alive for as long as the machine code."""
        return pointer(self._keep(thing))

    def _keep(self, thing: object) -> int:
        self._kept[id(thing)] = thing
        return id(thing)

    def constant(self, value: Value) -> str:
        return self.address(IMMORTAL_NUMERALS.get(value.text, value) if type(value) is Numeral else value)

    def needs_loading(self, holder: Holder) -> bool:
        return isinstance(holder, ir.Variable) or self._owners[holder].cloned

    def holds_only_floats(self, items: ir.List) -> bool:
        return set(map(type, self._sample_of(items))) == {float}

    def holds_numeric_text(self, items: ir.List) -> bool:
        return any(type(item) is str and item[:1] in NUMBER_STARTS for item in self._sample_of(items))

    def _sample_of(self, items: ir.List) -> list[Value]:
        """Some of a list's current items. Code may be specialised for them, but must be right for any others."""
        held = self._linker.originals[self._owners[items]].lists[items.name]
        return held[:: len(held) // SAMPLE_SIZE | 1]

    def table(self, is_assigned: Mapping[Holder, bool]) -> str:
        """Makes a `Table` for these variables and lists, and returns its address."""
        rows = array("q")
        for holder in sorted(is_assigned, key=lambda holder: not is_assigned[holder]):
            owner = self._owners[holder]
            kind = OWN_LIST if isinstance(holder, ir.List) else OWN_VARIABLE if owner.cloned else SHARED
            place = holder.name if owner.cloned else self._linker.storage(owner, holder)
            rows.extend((self.cell_offsets[holder], self._keep(place), kind))
        table = array("q", bytes(self.offsets["Table."]))
        for name, value in (
            ("assigned", sum(is_assigned.values())),
            ("count", len(is_assigned)),
            ("rows", start_of(rows)),
        ):
            table[self.offsets[f"Table.{name}"] // 8] = value
        self._keep((rows, table))
        return pointer(start_of(table))

    def kernel(self, function: Callable[..., Any]) -> Callable[..., Any] | None:
        """The library's version of a compilable function, for Python to call."""
        if function not in self._kernels:
            address = self._library.wrappers.get(name_of(function))
            self._kernels[function] = machine.builtin(address, self._state) if address else None
        return self._kernels[function]
