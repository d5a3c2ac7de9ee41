"""Tools for making sounds from arrays, and for saving the result."""

import wave

import numpy as np

from artwork.pictures import PROJECTS, Field

RATE = 16000


def clock(seconds: float) -> Field:
    """The time of each sample."""
    return np.arange(round(seconds * RATE)) / RATE


def phase(pitch: Field) -> Field:
    """How far round a wave has turned, when its pitch in hertz changes as it goes."""
    return 2 * np.pi * np.cumsum(pitch) / RATE


def saw(pitch: Field) -> Field:
    return phase(pitch) / np.pi % 2 - 1


def hiss(time: Field, seed: int = 0) -> Field:
    return np.random.default_rng(seed).normal(size=len(time))


def band(sound: Field, *pitches: float, width: float = 0.3) -> Field:
    """Keeps what is within about `width` octaves of the pitches. Two or three of them make a vowel."""
    octaves = np.log2(np.fft.rfftfreq(len(sound), 1 / RATE) + 1)
    gain = np.sum([np.exp(-(((octaves - np.log2(pitch)) / width) ** 2)) for pitch in pitches], axis=0)
    return loudest(np.fft.irfft(np.fft.rfft(sound) * gain, len(sound)))


def strike(time: Field, at: float, decay: float) -> Field:
    """A loudness that leaps up at a moment and dies away."""
    since = np.maximum(time - at, 0)
    return np.minimum(since / 0.004, 1) * np.exp(-since / decay)


def swell(time: Field, start: float, end: float) -> Field:
    return np.sin(np.pi * np.clip((time - start) / (end - start), 0, 1))


def echo(sound: Field, decay: float, share: float = 0.5) -> Field:
    time, size = np.arange(len(sound)) / RATE, 2 * len(sound)
    room = np.fft.rfft(hiss(time, 99) * np.exp(-time / decay), size)
    return loudest(sound) + share * loudest(np.fft.irfft(np.fft.rfft(sound, size) * room)[: len(sound)])


def loudest(sound: Field) -> Field:
    return sound / float(abs(sound).max())


def save_sound(sound: Field, path: str, volume: float = 0.8, rate: int = RATE // 2) -> None:
    """A lower rate makes a smaller file, and loses the pitches above half of it."""
    count = len(sound) * rate // RATE
    samples = loudest(np.fft.irfft(np.fft.rfft(sound)[: count // 2 + 1], count))
    samples *= volume * np.clip(np.arange(count)[::-1] / (0.04 * rate), 0, 1)
    (PROJECTS / path).parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(PROJECTS / path), "wb") as file:
        file.setparams((1, 2, rate, count, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
