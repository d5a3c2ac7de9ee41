"""The mark on functions that the native tier compiles from their Python source."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """Lets machine code hold a copy of this function, so that its rule is written once for both tiers.

    The body must keep to the small part of Python that `blockvm.interpreter.native.inliner` describes.
    """
    function.inlined = True  # type: ignore[attr-defined]
    return function
