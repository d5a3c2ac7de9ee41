"""The functions that LLVM compiles together, as one module."""

import re
from collections.abc import Callable
from typing import Any

from blockvm.interpreter.native.loading import INLINE_PREFIX, Build, name_of

_SYMBOL = re.compile(r"@([\w.]+)")


class Batch:
    def __init__(self, library: Build, is_optimised: bool) -> None:
        self.is_optimised = is_optimised
        self.functions: list[str] = []
        self._library = library
        self._needed: set[str] = set()

    def has(self, function: Callable[..., Any]) -> bool:
        return name_of(function) in self._library.signatures

    def parameters(self, function: Callable[..., Any]) -> list[tuple[str, ...]]:
        """The LLVM types of each parameter of a function of the library."""
        return self._library.signatures[name_of(function)][1]

    def use(self, function: Callable[..., Any], is_cold: bool) -> tuple[str, tuple[str, ...]]:
        """The symbol to call for a function of the library, and the types of its result."""
        symbol, _, results = self._library.signatures[name_of(function)]
        if self.is_optimised and not is_cold and INLINE_PREFIX + symbol in self._library.inlinable:
            symbol = INLINE_PREFIX + symbol
        self._needed.add(symbol)
        return symbol, results

    def text(self) -> str:
        """The module, with all that it needs of the library. LLVM's own intrinsics need no declarations."""
        library, found, pending = self._library, dict[str, str](), list(self._needed)
        while pending:
            if (symbol := pending.pop()) not in found and not symbol.startswith("llvm."):
                copy = library.inlinable.get(symbol)
                found[symbol] = copy or library.declarations[symbol]
                pending += _SYMBOL.findall(copy or "")
        return "\n".join([*self.functions, *found.values(), library.metadata])
