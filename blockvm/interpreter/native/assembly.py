"""Builds one function in LLVM's assembly language.

Only numbers and addresses come from a project. The code is written as text because llvmlite's builder objects take
longer than LLVM takes to compile the result.
"""

import struct
from collections.abc import Callable, Sequence
from functools import partial
from math import nan
from typing import TypeVar

Result = TypeVar("Result")

LIKELY = '!prof !{!"branch_weights", i32 2000, i32 1}'


def double(number: float) -> str:
    return "0x" + struct.pack(">d", number).hex().upper()


def pointer(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"


def returned(types: Sequence[str]) -> str:
    """The LLVM type of a function that returns values of these types."""
    return "void" if not types else types[0] if len(types) == 1 else "{" + ", ".join(types) + "}"


NAN, ZERO = double(nan), double(0.0)


class Function:
    """A function's basic blocks. Registers and labels are plain strings, and code is added to the current block."""

    def __init__(self) -> None:
        self._stack: list[str] = []
        self._blocks: dict[str, list[str]] = {}
        self._count = 0
        self.is_cold = False
        """Whether the code that is being written seldom runs."""
        self.begin("start")

    def text(self, header: str) -> str:
        lines = [f"define {header} {{"]
        for label, instructions in self._blocks.items():
            lines.append(f"{label}:")
            lines += self._stack + instructions if label == "start" else instructions
        return "\n".join(lines) + "\n}"

    def emit(self, instruction: str) -> None:
        self._lines.append(instruction)

    def assign(self, instruction: str) -> str:
        """Emits an instruction, and returns the register that holds its result."""
        self._count += 1
        self._lines.append(f"%v{self._count} = {instruction}")
        return f"%v{self._count}"

    def call(self, callee: str, arguments: str, results: Sequence[str], attributes: str = "") -> list[str]:
        call = f"call {returned(results)} {callee}({arguments}){attributes}"
        if not results:
            self.emit(call)
            return []
        both = self.assign(call)
        if len(results) == 1:
            return [both]
        return [self.assign(f"extractvalue {returned(results)} {both}, {index}") for index in range(len(results))]

    def alloca(self, kind: str) -> str:
        self._count += 1
        self._stack.append(f"%v{self._count} = alloca {kind}")
        return f"%v{self._count}"

    def label(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def begin(self, label: str) -> None:
        """Makes a basic block, new or old, the current one."""
        self._lines = self._blocks.setdefault(label, [])
        self.block = label

    def jump(self, label: str) -> None:
        self.emit(f"br label %{label}")

    def branch(self, condition: str, yes: str, no: str, weights: str = "") -> None:
        self.emit(f"br i1 {condition}, label %{yes}, label %{no}" + (f", {weights}" if weights else ""))

    def terminate(self, instruction: str) -> None:
        """Ends the basic block with a terminator. Code that follows is unreachable."""
        self.emit(instruction)
        self.begin(self.label())

    def guard(self, condition: str, otherwise: str, weights: str = LIKELY) -> None:
        """Goes on in a new basic block if the condition holds, and jumps to `otherwise` if not."""
        onward = self.label()
        self.branch(condition, onward, otherwise, weights)
        self.begin(onward)

    def cold(self, write: Callable[[], Result]) -> Result:
        outer, self.is_cold = self.is_cold, True
        result = write()
        self.is_cold = outer
        return result

    def unless(self, usual: str, slow_path: Callable[[], object]) -> None:
        """Writes cold code that runs only when the `usual` condition fails."""
        other, end = self.label(), self.label()
        self.branch(usual, end, other, LIKELY)
        self.begin(other)
        self.cold(slow_path)
        self.jump(end)
        self.begin(end)

    def choose(
        self,
        types: Sequence[str],
        usual: str,
        fast_path: Callable[[], Sequence[str]],
        slow_path: Callable[[], Sequence[str]],
        other: str = "",
    ) -> list[str]:
        """Merges the values of a fast path and a cold one. The fast path may still bail out to the label `other`."""
        other, end, ways = other or self.label(), self.label(), []
        self.guard(usual, other)
        for way, following in (fast_path, other), (partial(self.cold, slow_path), end):
            ways.append([f"[{register}, %{self.block}]" for register in way()])
            self.jump(end)
            self.begin(following)
        return [self.assign(f"phi {kind} {first}, {second}") for kind, first, second in zip(types, *ways, strict=True)]

    def to_i64(self, number: str) -> str:
        """Converts a double to i64. NaN becomes 0, and what is out of range saturates."""
        return self.assign(f"call i64 @llvm.fptosi.sat.i64.f64(double {number})")

    def offset(self, base: str, offset: int) -> str:
        return self.assign(f"getelementptr i8, ptr {base}, i64 {offset}") if offset else base
