"""Writes one function in LLVM's assembly language.

Nothing of a project's gets in but numbers and addresses. It is written as text because llvmlite's builder objects
would take longer than LLVM takes to compile the result.
"""

import struct
from collections.abc import Callable, Sequence
from functools import partial
from math import nan
from typing import TypeVar

Result = TypeVar("Result")

LIKELY = '!prof !{!"branch_weights", i32 2000, i32 1}'
UNLIKELY = '!prof !{!"branch_weights", i32 1, i32 2000}'


def double(number: float) -> str:
    return "0x" + struct.pack(">d", number).hex().upper()


def pointer(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"


def returned(types: Sequence[str]) -> str:
    """The type in which a function gives back values of these types."""
    return "void" if not types else types[0] if len(types) == 1 else "{" + ", ".join(types) + "}"


NAN, ZERO = double(nan), double(0.0)


class Function:
    def __init__(self) -> None:
        self._stack: list[str] = []
        self._blocks: dict[str, list[str]] = {}
        self._count = 0
        self.is_rare = False
        """What is being written seldom runs."""
        self.begin("start")

    def text(self, header: str) -> str:
        lines = [f"define {header} {{"]
        for label, instructions in self._blocks.items():
            lines.append(f"{label}:")
            lines += self._stack + instructions if label == "start" else instructions
        return "\n".join(lines) + "\n}"

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def get(self, instruction: str) -> str:
        """Gives the register that holds the instruction's result."""
        self._count += 1
        self._lines.append(f"%v{self._count} = {instruction}")
        return f"%v{self._count}"

    def call(self, callee: str, arguments: str, results: Sequence[str], attributes: str = "") -> list[str]:
        call = f"call {returned(results)} {callee}({arguments}){attributes}"
        if not results:
            self.do(call)
            return []
        both = self.get(call)
        if len(results) == 1:
            return [both]
        return [self.get(f"extractvalue {returned(results)} {both}, {index}") for index in range(len(results))]

    def local(self, kind: str) -> str:
        self._count += 1
        self._stack.append(f"%v{self._count} = alloca {kind}")
        return f"%v{self._count}"

    def label(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def begin(self, label: str) -> None:
        """Goes on at the end of a block, which may be a new one."""
        self._lines = self._blocks.setdefault(label, [])
        self.block = label

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def fork(self, condition: str, yes: str, no: str, weights: str = "") -> None:
        self.do(f"br i1 {condition}, label %{yes}, label %{no}" + (f", {weights}" if weights else ""))

    def finish(self, instruction: str) -> None:
        """Ends the block. What is written next can never run."""
        self.do(instruction)
        self.begin(self.label())

    def go_on_if(self, condition: str, otherwise: str, weights: str = LIKELY) -> None:
        onward = self.label()
        self.fork(condition, onward, otherwise, weights)
        self.begin(onward)

    def rarely(self, write: Callable[[], Result]) -> Result:
        outer, self.is_rare = self.is_rare, True
        result = write()
        self.is_rare = outer
        return result

    def unless(self, usual: str, rare: Callable[[], object]) -> None:
        other, end = self.label(), self.label()
        self.fork(usual, end, other, LIKELY)
        self.begin(other)
        self.rarely(rare)
        self.jump(end)
        self.begin(end)

    def choose(
        self,
        types: Sequence[str],
        usual: str,
        then: Callable[[], Sequence[str]],
        rare: Callable[[], Sequence[str]],
        other: str = "",
    ) -> list[str]:
        """Two ways of getting values of these types. The first may still jump to the second, at `other`."""
        other, end, ways = other or self.label(), self.label(), []
        self.go_on_if(usual, other)
        for way, following in (then, other), (partial(self.rarely, rare), end):
            ways.append([f"[{register}, %{self.block}]" for register in way()])
            self.jump(end)
            self.begin(following)
        return [self.get(f"phi {kind} {first}, {second}") for kind, first, second in zip(types, *ways, strict=True)]

    def whole(self, number: str) -> str:
        """As an i64. NaN becomes 0, and what is too large becomes the largest."""
        return self.get(f"call i64 @llvm.fptosi.sat.i64.f64(double {number})")

    def offset(self, base: str, offset: int) -> str:
        return self.get(f"getelementptr i8, ptr {base}, i64 {offset}") if offset else base
