"""Decorators for functions that the native tier compiles from Python source, so that each rule is written once."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

REPLACEMENTS: dict[object, Callable[..., Any]] = {}
"""Filled by `@replaces` on import: for each original function, the one that machine code calls instead."""


def compilable(function: Function) -> Function:
    """The body must keep to the part of Python that `blockvm.interpreter.native.translator` describes."""
    function.compilable = True  # type: ignore[attr-defined]
    return function


def is_compilable(function: object) -> bool:
    return hasattr(function, "compilable")


def noinline(function: Function) -> Function:
    """Compilable, and never inlined, so that the common case of its callers stays small."""
    function.noinline = True  # type: ignore[attr-defined]
    return compilable(function)


def replaces(original: Callable[..., Any]) -> Callable[[Function], Function]:
    """Machine code calls the marked function in place of the original, and must get the same result from it.

    It is for a loop where Python uses numpy or a regular expression, or for a quicker way through the common case.
    Within the replacement's module, the original's name still means the original.
    """

    def mark(function: Function) -> Function:
        REPLACEMENTS[original] = function
        return compilable(function)

    return mark
