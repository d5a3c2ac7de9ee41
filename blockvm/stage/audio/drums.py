"""The music extension's 18 drums, synthesised from ringing partials and bursts of noise."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from blockvm.stage.audio.clip import FULL_SCALE, RATE, Clip, Samples, Times, recorded
from blockvm.stage.audio.noise import noise

PEAK = 0.6
FADE = 0.02
"""Seconds, at the end of every drum."""


def _decay(t: Times, seconds: float) -> Samples:
    return np.exp(-t / seconds)


def _partials(t: Times, *partials: tuple[float, float, float]) -> Samples:
    """Each partial is a frequency, a level, and the time constant of its decay in seconds."""
    waves = [level * np.sin(2 * np.pi * pitch * t) * _decay(t, decay) for pitch, level, decay in partials]
    total: Samples = np.sum(waves, axis=0)
    return total


def _phase(pitches: Samples) -> Samples:
    """The phase of a tone whose frequency changes."""
    return 2 * np.pi * np.cumsum(pitches) / RATE


def _membrane(t: Times, pitch: float, bend: float, decay: float) -> Samples:
    """A drum head is stretched by the stroke, so its pitch starts sharp."""
    return np.sin(_phase(pitch * (1 + bend * _decay(t, 0.025)))) * _decay(t, decay)


def _retriggered(t: Times, starts: Iterable[float], decay: float) -> Samples:
    """An envelope that jumps up at each start."""
    edges = np.array(list(starts))
    return _decay(t - edges[np.searchsorted(edges, t, side="right") - 1], decay)


def _metal(t: Times, low: float, high: float, count: int) -> Samples:
    """Many inharmonic partials, together about as loud as `noise`."""
    spread = np.arange(1, count + 1) ** 2 * 0.618034 % 1
    phases = 2 * np.pi * np.outer(low * (high / low) ** spread, t)
    total: Samples = np.sin(phases.astype(np.float32)).sum(axis=0) * (2 / count) ** 0.5
    return total


def snare_drum(t: Times) -> Samples:
    return (
        _membrane(t, 185, 0.3, 0.05) + _partials(t, (330, 0.5, 0.035)) + 0.55 * noise(t, 1200, 9000) * _decay(t, 0.065)
    )


def bass_drum(t: Times) -> Samples:
    return _membrane(t, 56, 1.8, 0.12) + 0.12 * noise(t, 500, 3000) * _decay(t, 0.006)


def side_stick(t: Times) -> Samples:
    return _partials(t, (470, 0.8, 0.014), (1720, 1, 0.009)) + 0.5 * noise(t, 1500, 7000) * _decay(t, 0.008)


def crash_cymbal(t: Times) -> Samples:
    wash = noise(t, 3500, 12000) + 0.7 * _metal(t, 2000, 9000, 24)
    return wash * _decay(t, 0.5) + noise(t, 500, 3000) * _decay(t, 0.09)


def open_hi_hat(t: Times) -> Samples:
    return closed_hi_hat(t, 0.22)


def closed_hi_hat(t: Times, decay: float = 0.022) -> Samples:
    return (noise(t, 7000, 15000) + 0.8 * _metal(t, 5500, 13000, 14)) * _decay(t, decay)


def tambourine(t: Times) -> Samples:
    jingles = _metal(t, 4800, 11000, 9) + 0.4 * noise(t, 7000, 15000)
    return jingles * _retriggered(t, (0, 0.022, 0.05, 0.085), 0.06) * _decay(t, 0.16) + _membrane(t, 290, 0.2, 0.02)


def hand_clap(t: Times) -> Samples:
    return noise(t, 900, 2400) * (_retriggered(t, (0, 0.011, 0.023, 0.033), 0.005) + 0.35 * _decay(t, 0.055))


def claves(t: Times) -> Samples:
    return _partials(t, (2450, 1, 0.028), (6100, 0.12, 0.006))


def wood_block(t: Times) -> Samples:
    return _partials(t, (880, 1, 0.028), (1470, 0.35, 0.014), (2410, 0.25, 0.008))


def cowbell(t: Times) -> Samples:
    partials = (562, 1, 0.13), (845, 0.9, 0.11), (1690, 0.45, 0.06), (2540, 0.35, 0.04), (3710, 0.2, 0.02)
    return _partials(t, *partials) * (1 + _decay(t, 0.012))


def triangle(t: Times) -> Samples:
    return _partials(t, (1590, 0.25, 0.7), (4130, 1, 0.6), (5870, 0.7, 0.55), (7710, 0.7, 0.45), (10350, 0.45, 0.3))


def bongo(t: Times) -> Samples:
    return _hand_drum(t, 410, 0.045)


def conga(t: Times) -> Samples:
    return _hand_drum(t, 205, 0.1)


def _hand_drum(t: Times, pitch: float, decay: float) -> Samples:
    overtones = _partials(t, (1.59 * pitch, 0.35, decay / 2), (2.14 * pitch, 0.25, decay / 3))
    return _membrane(t, pitch, 0.12, decay) + overtones + 0.2 * noise(t, 900, 2400) * _decay(t, 0.006)


def cabasa(t: Times) -> Samples:
    return noise(t, 5500, 11000) * t**2 * _decay(t, 0.016)


def guiro(t: Times) -> Samples:
    """A stick over ridges: a long scrape that quickens."""
    ridges = _retriggered(t, 0.4 * np.linspace(0, 1, 26) ** 0.8, 0.003)
    return (_metal(t, 1100, 3200, 4) + 0.6 * noise(t, 1500, 7000)) * ridges * (0.5 + 1.5 * t)


def vibraslap(t: Times) -> Samples:
    rattle = (_metal(t, 1900, 4200, 5) + 0.5 * noise(t, 1500, 7000)) * _retriggered(t, np.arange(0, 1.4, 0.031), 0.008)
    return rattle * _decay(t, 0.33) + _partials(t, (620, 1, 0.015))


def cuica(t: Times) -> Samples:
    """A rubbed skin, which whoops."""
    phase = _phase(np.interp(t, (0, 0.05, 0.16, 0.3), (380, 560, 680, 430)))
    voice = np.sin(phase) + 0.45 * np.sin(2 * phase) + 0.2 * np.sin(3 * phase)
    return voice * np.interp(t, (0, 0.03, 0.17, 0.3), (0, 0.8, 1, 0))


DRUMS: tuple[tuple[Callable[[Times], Samples], float], ...] = (
    (snare_drum, 0.35),
    (bass_drum, 0.55),
    (side_stick, 0.1),
    (crash_cymbal, 2.2),
    (open_hi_hat, 1.0),
    (closed_hi_hat, 0.15),
    (tambourine, 0.35),
    (hand_clap, 0.3),
    (claves, 0.18),
    (wood_block, 0.18),
    (cowbell, 0.6),
    (triangle, 2.5),
    (bongo, 0.25),
    (conga, 0.5),
    (cabasa, 0.2),
    (guiro, 0.44),
    (vibraslap, 1.4),
    (cuica, 0.3),
)
"""Each drum and its length in seconds, in the order of Scratch's menu."""


@cache
def strike(drum: int) -> Clip:
    synthesise, seconds = DRUMS[drum]
    times = np.arange(round(seconds * RATE), dtype=np.float64) / RATE
    wave = synthesise(times) * np.minimum((seconds - times) / FADE, 1)
    return recorded((wave * (PEAK * FULL_SCALE / np.abs(wave).max())).astype(np.int16)[:, None])
