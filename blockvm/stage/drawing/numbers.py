"""Helpers for the formulas that run on both numpy arrays and scalars.

Those cannot branch on a pixel, so they use truth values as 0 or 1, and `np.where`.
"""

from typing import Any

import numpy as np

from blockvm.compilable import compilable, replaces

Number = Any
"""A number, or an array of them."""


def to_int(number: Number) -> Number:
    return number.astype(np.int64)


@replaces(to_int)
def _to_int(number: Number) -> Number:
    return int(number)


@compilable
def clip(number: Number, low: Number, high: Number) -> Number:
    """NaN becomes `low`."""
    return np.fmin(np.fmax(number, low), high)
