import io
import wave

import numpy as np
import pygame
import pytest

from blockvm.model import Sound
from blockvm.stage.audio.mixer import MixerSpeaker


class Channel:
    """Stands in for one of the mixer's, and plays a piece only when a test says so."""

    def __init__(self, number):
        self.id = number
        self.pieces = []
        self.volume = 1.0

    def play(self, piece):
        self.pieces, self.volume = [piece], 1.0

    def queue(self, piece):
        self.pieces[1:] = [piece]

    def stop(self):
        del self.pieces[:1]

    def set_volume(self, volume):
        self.volume = volume

    def get_busy(self):
        return bool(self.pieces)

    def get_queue(self):
        return self.pieces[1] if self.pieces[1:] else None

    def pause(self):
        pass

    unpause = pause


@pytest.fixture
def problems():
    return []


@pytest.fixture
def speaker(monkeypatch, problems):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    speaker = MixerSpeaker(problems.append)
    yield speaker
    speaker.close()


@pytest.fixture
def channels(monkeypatch):
    made = {}
    monkeypatch.setattr(pygame, "Channel", lambda number: made.setdefault(number, Channel(number)))
    return made


@pytest.fixture
def listen(speaker, channels):
    """Gives all that is still to be heard on the first channel, as rows of left and right."""

    def hear():
        heard = [np.zeros((0, 2))]
        while channels[0].pieces:
            speaker.feed()
            heard.append(pygame.sndarray.array(channels[0].pieces.pop(0)) * channels[0].volume / 32767)
        return np.concatenate(heard)

    return hear


@pytest.fixture
def beep():
    """Makes a WAV file of 440 Hz at half of full scale."""

    def make(seconds=1.0, rate=22050, width=2):
        samples = np.sin(np.arange(round(seconds * rate)) * 2 * np.pi * 440 / rate) / 2
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            writer.setparams((1, width, rate, 0, "NONE", ""))
            writer.writeframes((samples * 32767).astype("<i2") if width == 2 else (samples * 127 + 128).astype("u1"))
        return Sound("beep", file.getvalue(), "wav", rate, len(samples))

    return make
