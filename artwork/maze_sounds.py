"""The sounds of the garden maze."""

import numpy as np

from artwork.pictures import Field
from artwork.sounds import band, clock, hiss, phase, save_sound, saw, strike, swell


def tune(notes: list[int], gap: float, decay: float) -> Field:
    """Chimes, given in semitones above middle C."""
    time = clock(len(notes) * gap + 3 * decay)
    turns = [2 * np.pi * 261.6 * 2 ** (note / 12) * time for note in notes]
    chimes = [np.sin(turn + np.sin(2 * turn) / 2) * strike(time, n * gap, decay) for n, turn in enumerate(turns)]
    return np.sum(chimes, axis=0)


def make() -> None:
    short, long = clock(0.2), clock(0.6)
    for name, sound, volume in [
        ("step", band(hiss(short), 240, 1500, width=0.8) * strike(short, 0, 0.025), 0.2),
        ("bump", np.tanh(2 * np.sin(phase(70 + 110 * strike(short, 0, 0.03))) * strike(short, 0, 0.05)), 0.6),
        ("door", band(hiss(long) + 3 * saw(38 + 25 * long), 170, 520, width=0.7) * swell(long, 0, 0.6) ** 0.5, 0.5),
        ("hurt", (saw(420 * np.exp(-4 * long)) + hiss(long) * strike(long, 0, 0.04)) * strike(long, 0, 0.12), 0.6),
        ("alarm", tune([6, 12], 0.07, 0.06), 0.5),
        ("gem", tune([16, 19, 24], 0.06, 0.1), 0.5),
        ("gate", tune([0, 7, 12, 14, 19, 24], 0.09, 0.22), 0.6),
        ("won", tune([0, 4, 7, 12, 7, 12, 16, 19, 24], 0.13, 0.22), 0.6),
        ("lost", tune([7, 6, 5, 4, -8], 0.22, 0.2), 0.6),
    ]:
        save_sound(sound, f"maze/sounds/{name}.wav", volume)
