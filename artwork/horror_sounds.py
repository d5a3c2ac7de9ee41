"""The sounds of the horror maze."""

import numpy as np

from artwork.pictures import Field
from artwork.sounds import RATE, band, clock, echo, hiss, phase, save_sound, saw, strike, swell


def drone() -> Field:
    """Notes a semitone and a tritone apart, which beat against each other. It fades at both ends, to overlap itself."""
    time = clock(8)
    notes = np.sum([saw(pitch + 0.4 * np.sin(time * pitch / 60)) for pitch in (55, 55.6, 58.3, 77.8)], axis=0)
    wind = band(hiss(time), 260, width=0.7) * (0.25 + 0.15 * np.sin(time * 1.6))
    whine = 0.035 * np.sin(phase(622 + 9 * np.sin(time * 0.8))) * swell(time, 2, 7)
    return (band(notes, 95, width=1.5) + wind + whine) * np.sqrt(np.minimum(np.minimum(time, 8 - time) / 2, 1))


def heartbeat() -> Field:
    time = clock(0.36)
    beats = [np.sin(phase(48 + 75 * strike(time, at, 0.025))) * strike(time, at, 0.045) for at in (0, 0.16)]
    # Clipping adds overtones, which small speakers can play.
    return np.tanh(3 * (beats[0] + 0.6 * beats[1]))


def scream(seconds: float, pitch: float) -> Field:
    time = clock(seconds)
    arc = pitch * (1 - 0.45 * np.exp(-time / 0.05) - 0.4 * (time / seconds) ** 3)
    throats = [
        saw(arc * ratio * (1 + 0.09 * band(hiss(time, seed), 45, width=1.5)))
        for seed, ratio in enumerate((1, 1.06, 1.41, 0.51, 0.24))
    ]
    rasp = np.sum(throats, axis=0) * (1 + 0.7 * np.sin(2 * np.pi * 73 * time)) + 0.8 * hiss(time)
    voice = np.tanh(4 * band(rasp, 950, 1500, 3100)) * strike(time, 0, seconds) * (1 - (time / seconds) ** 3)
    return echo(voice + 1.2 * np.sin(phase(40 + 90 * np.exp(-time / 0.06))) * strike(time, 0, 0.25), 0.3, 0.3)


def whisper() -> Field:
    time = clock(2)
    syllables = [(0, 0.3, (420, 2300)), (0.25, 0.6, (5600,)), (0.55, 0.95, (330, 2500)), (1, 1.7, (380, 900))]
    breaths = [band(hiss(time), *vowel, width=0.22) * swell(time, start, end) ** 2 for start, end, vowel in syllables]
    return echo(np.sum(breaths, axis=0), 0.25)


def rattle() -> Field:
    """A dry throat, clicking faster and then slower."""
    time = clock(1.4)
    clicks = np.maximum(-np.diff(saw(14 + 34 * swell(time, 0, 1.4) + 5 * hiss(time)), prepend=0), 0)
    voice = band(clicks, 520, 1150, 2400, width=0.16) + 0.25 * band(hiss(time), 700, 1300)
    return echo(voice * swell(time, 0, 1.25), 0.15, 0.35)


def footstep() -> Field:
    time = clock(0.35)
    heel = band(hiss(time), 130, width=1) * strike(time, 0, 0.03)
    return echo(heel + 0.15 * band(hiss(time), 1700, width=1) * strike(time, 0.05, 0.03), 0.1, 0.3)


def metal(seconds: float, pitches: tuple[float, ...], knocks: tuple[float, ...], decay: float) -> Field:
    time = clock(seconds)
    ring = np.sum([np.sin(2 * np.pi * pitch * time) for pitch in pitches], axis=0)
    blows = [
        ring * strike(time, at, decay) + 2 * band(hiss(time), pitches[1], width=2) * strike(time, at, 0.02)
        for at in knocks
    ]
    return echo(np.sum(blows, axis=0), 0.25, 0.4)


def grind() -> Field:
    time = clock(1.6)
    hinge = band(saw(70 + 60 * time + 50 * band(hiss(time), 9, width=1)), 610, 1340, 2100, width=0.12)
    return echo((hinge + 0.7 * band(hiss(time), 110, width=1)) * swell(time, 0, 1.4) ** 0.4, 0.2)


def dawn() -> Field:
    """A calm chord, and then one note that does not belong."""
    time = clock(4)
    notes = [(0, 220), (0.35, 329.6), (0.7, 440), (1.05, 554.4), (2.5, 311.1)]
    return echo(np.sum([np.sin(2 * np.pi * pitch * time) * strike(time, at, 0.55) for at, pitch in notes], axis=0), 0.5)


def make() -> None:
    for name, sound, volume, rate in [
        ("drone", drone(), 0.55, 8000),
        ("heartbeat", heartbeat(), 0.9, 8000),
        ("scream", scream(1.7, 820), 0.85, RATE),
        ("shriek", scream(0.7, 1250), 0.75, RATE),
        ("whisper", whisper(), 0.5, RATE),
        ("rattle", rattle(), 0.8, 8000),
        ("step", footstep(), 0.3, 8000),
        ("key", metal(0.7, (2350, 3170, 4420, 5630), (0, 0.07, 0.18), 0.07), 0.4, RATE),
        ("locked", metal(0.6, (190, 437, 811, 1290), (0, 0.12, 0.21), 0.035), 0.6, 8000),
        ("slam", metal(1.6, (47, 113, 171, 283), (0,), 0.3), 0.9, 8000),
        ("grind", grind(), 0.7, 8000),
        ("dawn", dawn(), 0.5, 8000),
    ]:
        save_sound(sound, f"horror/sounds/{name}.wav", volume, rate)
