"""The sounds that come with blockvm. `python -m artwork.gallery_sounds` makes them again."""

import numpy as np

from artwork.pictures import Field
from artwork.sounds import RATE, band, clock, hiss, phase, save_sound, saw, strike, swell


def slide(seconds: float, *pitches: float) -> Field:
    """A pitch that passes through these, at even steps."""
    return np.interp(clock(seconds), np.linspace(0, seconds, len(pitches)), pitches)


def chirp(seconds: float, *pitches: float) -> Field:
    return np.sin(phase(slide(seconds, *pitches))) * strike(clock(seconds), 0, seconds / 3)


def tune(step: float, *pitches: float) -> Field:
    """The last note rings on."""
    time = clock(step * len(pitches) + 0.3)
    notes = [
        (np.sin(2 * np.pi * pitch * time) + np.sin(6 * np.pi * pitch * time) / 4) * strike(time, index * step, 0.12)
        for index, pitch in enumerate(pitches)
    ]
    return np.sum(notes, axis=0)


def meow() -> Field:
    time, voice = clock(0.7), saw(slide(0.7, 520, 780, 760, 620, 430))
    return band(voice, 900, 2600) * swell(time, 0, 0.45) + band(voice, 650, 1100) * swell(time, 0.2, 0.7)


def woof() -> Field:
    time = clock(0.28)
    return band(saw(slide(0.28, 210, 330, 220, 140)) + hiss(time) / 2, 450, 950) * strike(time, 0.01, 0.09)


def bell() -> Field:
    time = clock(1.1)
    return np.sum([np.sin(2 * np.pi * 880 * n * time) * strike(time, 0, 0.35 / n) / n for n in (1, 2.01, 2.76)], axis=0)


SOUNDS = {
    "beep": np.sin(phase(slide(0.18, 880, 880))) * strike(clock(0.18), 0, 2),
    "bell": bell(),
    "boom": band(hiss(clock(0.9)), 70, 200, 500, width=1) * strike(clock(0.9), 0, 0.22),
    "bounce": chirp(0.25, 140, 330, 200, 280),
    "coin": tune(0.07, 988, 1319),
    "jump": chirp(0.28, 260, 480, 900),
    "laser": saw(slide(0.28, 1900, 800, 420, 220)) * strike(clock(0.28), 0, 0.12),
    "lose": tune(0.22, 392, 370, 349, 262),
    "meow": meow(),
    "pop": chirp(0.1, 380, 950, 1100),
    "win": tune(0.12, 523, 659, 784, 1047),
    "woof": woof(),
}

if __name__ == "__main__":
    for name, sound in SOUNDS.items():
        save_sound(sound, f"../blockvm/tools/gallery/sounds/{name}.wav", volume=0.6, rate=RATE)
