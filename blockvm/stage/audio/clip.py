"""Sound that can be read from any point, at any speed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RATE = 44100
"""Samples a second, of everything that reaches the mixer."""
FULL_SCALE = 32767

Times = NDArray[np.float64]
"""In seconds from the start, rising."""
Samples = NDArray[np.floating]
"""Between -1 and 1: one for each time, or a left and a right one."""


class Clip(NamedTuple):
    seconds: float
    at: Callable[[Times], Samples]


def recorded(samples: NDArray[np.int16]) -> Clip:
    """A clip that interpolates recorded frames, which may be mono or stereo."""

    def at(times: Times) -> Samples:
        places = times * RATE
        whole = places.astype(np.intp)
        before = samples.take(whole, axis=0, mode="clip").astype(np.float32)
        after = samples.take(whole + 1, axis=0, mode="clip")
        between: Samples = before + (after - before) * (places - whole).astype(np.float32)[:, None]
        return between / FULL_SCALE

    return Clip(len(samples) / RATE, at)
