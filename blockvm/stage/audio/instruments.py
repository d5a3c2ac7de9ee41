"""The music extension's 21 instruments, synthesised.

A note is a sum of layers. Each is a wavetable with its own attack and decay. A bright layer with a short decay over
a mellow one with a long decay gives a plucked string. A bright one with a slow attack gives brass.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from blockvm.stage.audio.clip import RATE, Clip, Samples, Times
from blockvm.stage.audio.noise import noise

TABLE_SIZE = 4096
"""Samples in a waveform's table."""
MAX_HARMONICS = 120
LOUDNESS = 0.16
"""The root mean square of a note at its strongest, which leaves room for chords."""
VIBRATO_RATE = 5.4
MIDDLE_C = 261.63

Spectrum = Callable[[Times, float], Samples]
"""Takes the numbers of the harmonics and the note's frequency, and gives their strengths."""


def harmonics(*strengths: float) -> Spectrum:
    return lambda n, _: np.pad(strengths, (0, MAX_HARMONICS))[: len(n)]


def plucked(place: float, slope: float) -> Spectrum:
    """A string that is plucked or struck at a share of its length lacks the harmonics with a node there."""
    return lambda n, _: np.sin(np.pi * n * place) / n**slope


def resonant(slope: float, cutoff: float, *peaks: tuple[float, float, float], even: float = 1.0) -> Spectrum:
    """A buzz heard through a body or a throat. Each peak is a frequency, a width and a gain."""

    def spectrum(n: Times, pitch: float) -> Samples:
        gain = 1 + sum(height / (1 + ((n * pitch - centre) / width) ** 2) for centre, width, height in peaks)
        return np.where(n % 2, 1, even) * gain / n**slope / (1 + (n * pitch / cutoff) ** 4)

    return spectrum


SINE = harmonics(1)


@dataclass(frozen=True)
class Layer:
    spectrum: Spectrum
    level: float = 1.0
    attack: float = 0.002
    decay: float = np.inf
    """Both are time constants, in seconds. Higher notes decay sooner."""
    ratio: float = 1.0
    """Its frequency over the note's. Nearly 1 gives a chorus, and far from an integer gives metal or wood."""


@dataclass(frozen=True)
class Instrument:
    name: str
    layers: tuple[Layer, ...]
    release: float = 0.01
    """How long it takes to die away once the note is over, as in Scratch."""
    vibrato: float = 0.0
    tremolo: float = 0.0
    breath: float = 0.0
    """Noise that lasts as long as the note."""
    transient: float = 0.0
    """Noise at its start."""

    def play(self, note: float, seconds: float) -> Clip:
        pitch = 440 * 2 ** ((note - 69) / 12)
        decay_rate = (pitch / MIDDLE_C) ** 0.5
        layers = [(layer, _wavetable(layer.spectrum, pitch * layer.ratio)) for layer in self.layers]
        gain = LOUDNESS / sum(layer.level**2 for layer in self.layers) ** 0.5

        def at(times: Times) -> Samples:
            t = times.astype(np.float32)
            cycles = pitch * times
            if self.vibrato:
                swing = np.minimum(t / 0.4, 1) * np.sin(2 * np.pi * VIBRATO_RATE * t)
                cycles += swing * (pitch * self.vibrato / (2 * np.pi * VIBRATO_RATE))
            wave = np.zeros_like(t)
            for layer, table in layers:
                envelope = -np.expm1(t / -layer.attack) * np.exp(t * (-decay_rate / layer.decay))
                wave += (
                    layer.level
                    * envelope
                    * table[(cycles * (layer.ratio * TABLE_SIZE)).astype(np.int64) & TABLE_SIZE - 1]
                )
            if self.breath or self.transient:
                wave += noise(times, 800, 5000) * (self.breath + self.transient * np.exp(t / -0.015))
            if self.tremolo:
                wave *= 1 - self.tremolo * np.sin(np.pi * VIBRATO_RATE * t) ** 2
            wave *= gain * np.clip((seconds + self.release - t) / self.release, 0, 1)
            return wave

        audible = 8 * max(layer.decay for layer in self.layers) / decay_rate
        return Clip(min(seconds + self.release, audible), at)


@lru_cache(maxsize=512)
def _wavetable(spectrum: Spectrum, pitch: float) -> Samples:
    """One cycle, with a root mean square of 1 and no harmonic that would alias."""
    numbers = np.arange(1.0, min(MAX_HARMONICS, 0.45 * RATE // pitch) + 1)
    # Spreading the phases keeps the harmonics from piling up into one tall spike.
    phases = np.exp(1j * numbers**2 * 0.4)
    table = np.fft.irfft(np.concatenate(([0], spectrum(numbers, pitch) * phases)), TABLE_SIZE)
    return np.asarray(table / (table.std() or 1), np.float32)


_HAMMERED = plucked(1 / 8.3, 1.7)
_SAW = resonant(1, 9000)
_SOFT_SAW = resonant(1.1, 2200)
_AH = resonant(1.3, 3600, (730, 110, 9), (1120, 130, 7), (2750, 250, 6))

INSTRUMENTS = (
    Instrument(
        "piano",
        (
            Layer(_HAMMERED, 0.8, decay=1.3),
            Layer(_HAMMERED, 0.35, decay=2.2, ratio=1.0011),
            Layer(plucked(1 / 8.3, 1.0), 0.55, decay=0.22, ratio=1.002),
        ),
        release=0.5,
        transient=0.08,
    ),
    Instrument(
        "electric piano",
        (
            Layer(harmonics(1, 0.12), decay=1.6),
            Layer(harmonics(0, 1, 0.6, 0.25, 0.1), 0.45, decay=0.35),
            Layer(SINE, 0.16, decay=0.09, ratio=14.1),
        ),
        release=0.5,
        tremolo=0.12,
    ),
    Instrument(
        "organ",
        (
            Layer(harmonics(1, 0.8, 0.6, 0.5, 0, 0.3, 0, 0.3), attack=0.006),
            Layer(harmonics(1, 0.6, 0, 0.4), 0.35, attack=0.006, ratio=1.004),
            Layer(SINE, 0.35, decay=0.12, ratio=3),
        ),
        release=0.5,
        tremolo=0.15,
        transient=0.08,
    ),
    Instrument(
        "guitar",
        (Layer(plucked(0.22, 1.9), decay=0.9), Layer(plucked(0.17, 0.9), 0.7, attack=0.001, decay=0.13)),
        release=0.5,
        transient=0.12,
    ),
    Instrument(
        "electric guitar",
        (
            Layer(resonant(0.9, 3800, (2300, 700, 3), even=0.55), decay=1.8),
            Layer(plucked(0.09, 0.7), 0.45, decay=0.2, ratio=1.002),
        ),
        release=0.5,
        vibrato=0.003,
        transient=0.15,
    ),
    Instrument(
        "bass",
        (Layer(harmonics(1, 0.55, 0.15), attack=0.005, decay=0.6), Layer(resonant(0.8, 1100), 0.5, decay=0.08)),
        release=0.25,
    ),
    Instrument(
        "pizzicato",
        (
            Layer(plucked(0.3, 1.6), attack=0.004, decay=0.13),
            Layer(plucked(0.2, 1.0), 0.6, decay=0.04, ratio=1.006),
        ),
        release=0.25,
        transient=0.1,
    ),
    Instrument(
        "cello",
        (Layer(resonant(1, 4200, (220, 90, 1.5), (600, 150, 1.5), (1600, 500, 1.5)), attack=0.06),),
        release=0.1,
        vibrato=0.009,
        breath=0.025,
    ),
    Instrument(
        "trombone",
        (
            Layer(resonant(0.9, 700), 0.45, attack=0.015),
            Layer(resonant(0.2, 1900, (620, 350, 2)), attack=0.055),
        ),
        transient=0.05,
    ),
    Instrument("clarinet", (Layer(resonant(0.8, 2300, even=0.05), attack=0.025),), breath=0.012),
    Instrument(
        "saxophone",
        (Layer(resonant(0.75, 4500, (700, 250, 2.5), (2600, 500, 2), even=0.8), attack=0.025),),
        vibrato=0.006,
        breath=0.05,
        transient=0.1,
    ),
    Instrument(
        "flute",
        (Layer(harmonics(1, 0.4, 0.17, 0.06, 0.03), attack=0.045),),
        vibrato=0.004,
        tremolo=0.18,
        breath=0.04,
    ),
    Instrument(
        "wooden flute",
        (Layer(harmonics(1, 0.03, 0.2, 0.01, 0.04), attack=0.03), Layer(SINE, 0.35, decay=0.035, ratio=3.02)),
        vibrato=0.003,
        breath=0.09,
        transient=0.45,
    ),
    Instrument("bassoon", (Layer(resonant(0.5, 1700, (480, 110, 8), (1150, 180, 2.5)), attack=0.025),), vibrato=0.002),
    Instrument(
        "choir",
        (Layer(_AH, attack=0.1), Layer(_AH, 0.6, attack=0.14, ratio=1.006), Layer(_AH, 0.5, attack=0.12, ratio=0.9955)),
        release=0.25,
        vibrato=0.008,
        breath=0.025,
    ),
    Instrument(
        "vibraphone",
        (Layer(SINE, decay=2.0), Layer(SINE, 0.4, decay=0.45, ratio=4), Layer(SINE, 0.12, decay=0.08, ratio=10.08)),
        release=0.5,
        tremolo=0.45,
    ),
    Instrument(
        "music box",
        (
            Layer(harmonics(1, 0.25), attack=0.0005, decay=0.9),
            Layer(SINE, 0.55, attack=0.0005, decay=0.3, ratio=6.27),
            Layer(SINE, 0.3, attack=0.0005, decay=0.08, ratio=17.55),
        ),
        release=0.25,
        transient=0.1,
    ),
    Instrument(
        "steel drum",
        (
            Layer(SINE, attack=0.004, decay=0.45),
            Layer(SINE, 0.95, attack=0.025, decay=0.35, ratio=2.008),
            Layer(harmonics(0, 0, 1, 0.7, 0.25, 0.2), 0.6, attack=0.04, decay=0.2, ratio=0.994),
        ),
        release=0.5,
        transient=0.1,
    ),
    Instrument(
        "marimba",
        (Layer(SINE, decay=0.3), Layer(SINE, 0.5, decay=0.05, ratio=3.98), Layer(SINE, 0.2, decay=0.015, ratio=9.9)),
        transient=0.08,
    ),
    Instrument(
        "synth lead",
        (Layer(_SAW, attack=0.004), Layer(resonant(1, 9000, even=0), 0.55, attack=0.004, ratio=1.005)),
        release=0.1,
    ),
    Instrument(
        "synth pad",
        (
            Layer(harmonics(1, 0.3), 0.8, attack=0.08),
            Layer(_SOFT_SAW, 0.7, attack=0.25, ratio=1.005),
            Layer(_SOFT_SAW, 0.7, attack=0.35, ratio=0.994),
            Layer(_SOFT_SAW, 0.35, attack=0.5, ratio=2.003),
        ),
        release=0.25,
    ),
)
"""In the order of Scratch's menu."""
