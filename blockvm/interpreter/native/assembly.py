"""Writes one function in LLVM's assembly language.

Nothing of a project's gets in but numbers and addresses. It is written as text because llvmlite's builder objects
would take longer than LLVM takes to compile the result.
"""

import struct
from collections.abc import Callable
from math import nan
from typing import NamedTuple

PAIR = "{double, ptr}"
LIKELY = "!prof !0"


def double(number: float) -> str:
    return "0x" + struct.pack(">d", number).hex().upper()


def pointer(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"


NAN, ZERO = double(nan), double(0.0)


class Pair(NamedTuple):
    """A Scratch value in registers, as support.ll describes it."""

    number: str
    object: str = "null"

    def __str__(self) -> str:
        return f"double {self.number}, ptr {self.object}"


class Function:
    def __init__(self, header: str) -> None:
        self.header = header
        self.block = "start"
        self._stack: list[str] = []
        self._lines: list[str] = []
        self._count = 0
        self._most_arguments = 0

    def text(self) -> str:
        arguments = [f"%arguments = alloca [{self._most_arguments} x {PAIR}]"] if self._most_arguments else []
        return "\n".join([f"define {self.header} {{", "start:", *arguments, *self._stack, *self._lines, "}"])

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def get(self, instruction: str) -> str:
        """Gives the register that holds the instruction's result."""
        self._count += 1
        self._lines.append(f"%v{self._count} = {instruction}")
        return f"%v{self._count}"

    def local(self, kind: str) -> str:
        self._count += 1
        self._stack.append(f"%v{self._count} = alloca {kind}")
        return f"%v{self._count}"

    def label(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def begin(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self.block = label

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def fork(self, condition: str, yes: str, no: str, likely: bool = False) -> None:
        self.do(f"br i1 {condition}, label %{yes}, label %{no}" + (f", {LIKELY}" if likely else ""))

    def finish(self, instruction: str) -> None:
        """Ends the block. What is written next can never run."""
        self.do(instruction)
        self.begin(self.label())

    def go_on_if(self, condition: str, otherwise: str, likely: bool = True) -> None:
        onward = self.label()
        self.fork(condition, onward, otherwise, likely)
        self.begin(onward)

    def branch(
        self, condition: str, then: Callable[[], object], otherwise: Callable[[], object], likely: bool = False
    ) -> None:
        other, end = self.label(), self.label()
        self.go_on_if(condition, other, likely)
        then()
        self.jump(end)
        self.begin(other)
        otherwise()
        self.jump(end)
        self.begin(end)

    def choose(
        self, kind: str, condition: str, then: Callable[[], str], otherwise: Callable[[], str], likely: bool = True
    ) -> str:
        """As `branch`, for two ways of getting one value."""
        ways: list[str] = []

        def noting(way: Callable[[], str]) -> Callable[[], None]:
            return lambda: ways.append(f"[{way()}, %{self.block}]")

        self.branch(condition, noting(then), noting(otherwise), likely)
        return self.get(f"phi {kind} {', '.join(ways)}")

    def unpack(self, instruction: str) -> Pair:
        both = self.get(instruction)
        return Pair(self.get(f"extractvalue {PAIR} {both}, 0"), self.get(f"extractvalue {PAIR} {both}, 1"))

    def whole(self, number: str) -> str:
        """As an i64. NaN becomes 0, and what is too large becomes the largest."""
        return self.get(f"call i64 @llvm.fptosi.sat.i64.f64(double {number})")

    def offset(self, base: str, offset: int) -> str:
        return self.get(f"getelementptr i8, ptr {base}, i64 {offset}")

    def arguments_for_python(self, values: list[Pair]) -> str:
        """Lays them out in memory, and gives the operands that say where and how many."""
        self._most_arguments = max(self._most_arguments, len(values), 1)
        for index, value in enumerate(values):
            self.do(f"store double {value.number}, ptr {self.offset('%arguments', 16 * index)}")
            self.do(f"store ptr {value.object}, ptr {self.offset('%arguments', 16 * index + 8)}")
        return f"ptr %arguments, i64 {len(values)}"
