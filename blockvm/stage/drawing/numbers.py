"""What the formulas that run on both arrays and numbers have in common.

They cannot branch on a pixel, so a truth value counts as 0 or 1, and `np.where` chooses.
"""

from typing import Any

import numpy as np

from blockvm.compilable import compilable, replaces

Number = Any
"""A number, or an array of them."""


def whole(number: Number) -> Number:
    return number.astype(np.int64)


@replaces(whole)
def _whole(number: Number) -> Number:
    return int(number)


@compilable
def bounded(number: Number, least: Number, most: Number) -> Number:
    """NaN becomes the least."""
    return np.fmin(np.fmax(number, least), most)
