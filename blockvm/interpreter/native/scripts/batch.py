"""The functions that LLVM compiles together, as one module."""

import re
from collections.abc import Callable
from typing import Any

from blockvm.interpreter.native.loading import Build, name_of

_SYMBOL = re.compile(r"@([\w.]+)")


class Batch:
    def __init__(self, library: Build, is_optimised: bool) -> None:
        self.is_optimised = is_optimised
        self.functions: list[str] = []
        self._library = library
        self._needed: set[str] = set()

    def has(self, function: Callable[..., Any]) -> bool:
        return name_of(function) in self._library.signatures

    def use(self, function: Callable[..., Any]) -> tuple[str, list[tuple[str, ...]], tuple[str, ...]]:
        """A function of the library: its symbol, and the types of each parameter and of its result."""
        signature = self._library.signatures[name_of(function)]
        self._needed.add(signature[0])
        return signature

    def text(self) -> str:
        """LLVM knows its own intrinsics without being told."""
        library, found, pending = self._library, dict[str, str](), list(self._needed)
        while pending:
            if (symbol := pending.pop()) not in found and not symbol.startswith("llvm."):
                copy = library.copies.get(symbol) if self.is_optimised else None
                found[symbol] = copy or library.declarations[symbol]
                pending += _SYMBOL.findall(copy or "")
        return "\n".join([*self.functions, *found.values(), library.notes])
