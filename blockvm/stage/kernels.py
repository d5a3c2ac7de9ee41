"""Gives the stage the machine code of its compilable functions, without an import of the native tier."""

from collections.abc import Callable
from typing import Any


class Kernels:
    def __init__(self) -> None:
        self.source: Callable[[Callable[..., Any]], Callable[..., Any] | None] | None = None
        """The native tier sets this once its library has been loaded."""

    def get(self, function: Callable[..., Any]) -> Callable[..., Any] | None:
        """The machine code for a compilable function, if there is any yet."""
        return self.source(function) if self.source else None

    def fastest(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return self.get(function) or function
