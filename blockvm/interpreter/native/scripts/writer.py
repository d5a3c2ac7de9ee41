"""What every part of a unit's compiler needs: its function, its memory, and calls of the library and of Python."""

from collections.abc import Callable
from typing import Any, NamedTuple

from blockvm.interpreter.native.assembly import NAN, Function
from blockvm.interpreter.native.library import objects
from blockvm.interpreter.native.memory import Memory
from blockvm.interpreter.native.scripts.batch import Batch


class Pair(NamedTuple):
    """A Scratch value in registers, as `library/layout.py` describes it."""

    number: str
    object: str = "null"

    def __str__(self) -> str:
        return f"double {self.number}, ptr {self.object}"


class Writer(Function):
    """A function of a script, in which the registers `%state`, `%cells` and `%sprite` are defined."""

    def __init__(self, batch: Batch, memory: Memory) -> None:
        super().__init__()
        self.batch, self.memory, self.is_optimised = batch, memory, batch.is_optimised

    def library(self, function: Callable[..., Any], *arguments: object) -> list[str]:
        """Calls a function of the library. Each argument is an LLVM type and a value, such as "ptr %sprite"."""
        symbol, results = self.batch.use(function, self.is_cold)
        return self.call(f"@{symbol}", ", ".join(["ptr %state", *map(str, arguments)]), results, " cold" * self.is_cold)

    def on_numbers(self, function: Callable[..., Any], *numbers: str) -> str:
        return self.library(function, *(f"double {number}" for number in numbers))[0]

    def field(self, owner: str, name: str, more: int = 0) -> str:
        """The address of a struct's field, named as in "State.fuel"."""
        return self.offset(owner, self.memory.offsets[name] + more)

    def load(self, kind: str, place: str) -> str:
        return self.assign(f"load {kind}, ptr {place}")

    def thing(self, thing: object) -> Pair:
        return Pair(NAN, self.memory.address(thing))

    def for_python(self, function: Callable[..., Any], values: list[Pair]) -> str:
        """Lays the values out in memory, and gives the arguments for a call of Python with them."""
        place = self.alloca(f"[{2 * len(values)} x i64]")
        for index, value in enumerate(values):
            self.emit(f"store double {value.number}, ptr {self.offset(place, 16 * index)}")
            self.emit(f"store ptr {value.object}, ptr {self.offset(place, 16 * index + 8)}")
        return f"ptr {self.memory.address(function)}, ptr {place}, i64 {len(values)}"

    def python(self, function: Callable[..., Any], values: list[Pair]) -> Pair:
        return Pair(*self.library(objects.call, self.for_python(function, values)))

    def has_not_failed(self) -> str:
        return self.assign(f"icmp eq i64 {self.load('i64', self.field('%state', 'State.failed'))}, 0")
