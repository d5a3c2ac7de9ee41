"""Noise, for breath, snares and cymbals."""

from functools import cache

import numpy as np

from blockvm.stage.audio.clip import RATE, Samples, Times

LOOP = 1 << 15


def noise(times: Times, low: float, high: float) -> Samples:
    """Mostly between two frequencies, with a root mean square of 1."""
    return _loop(low, high).take(np.rint(times * RATE).astype(np.int64) & LOOP - 1)


@cache
def _loop(low: float, high: float) -> Samples:
    frequencies = np.fft.rfftfreq(LOOP, 1 / RATE)
    strengths = frequencies**3 / (frequencies**3 + low**3) / (1 + (frequencies / high) ** 3)
    phases = np.random.default_rng(0).random(len(frequencies))
    samples = np.fft.irfft(strengths * np.exp(2j * np.pi * phases))
    return np.asarray(samples / samples.std(), np.float32)
