"""One sound that is playing, on one of the mixer's channels.

The mixer cannot change a sound's speed, and forgets its panning from one chunk to the next. So a voice computes
its own samples, a chunk at a time, and keeps the next chunk queued behind the one that is playing.
"""

from math import ceil, cos, pi, sin

import numpy as np
import pygame

from blockvm.stage.audio.clip import FULL_SCALE, RATE, Clip
from blockvm.stage.audio.speaker import Tone

LONG_CHUNK = 0.5
SHORT_CHUNK = 0.08
"""In seconds. After a change of pitch or pan a voice uses short chunks, so that the next change is heard soon."""


class Voice:
    def __init__(self, channel: pygame.Channel, clip: Clip, tone: Tone, now: float) -> None:
        self.channel = channel
        self._clip = clip
        self._tone = tone
        self._began = now
        self._chunk_seconds = LONG_CHUNK
        self._was_altered = False
        self._position = 0.0
        """How much of the clip the mixer has been given."""

    @property
    def has_more(self) -> bool:
        """Whether some of the clip has still to be given to the mixer."""
        return self._position < self._clip.seconds

    @property
    def is_sounding(self) -> bool:
        # A channel is not busy between one chunk and the next.
        return self.has_more or self.channel.get_queue() is not None or self.channel.get_busy()

    def start(self, whole: pygame.Sound | None = None) -> None:
        """`whole` is the clip as a `pygame.Sound`, if there is one. It plays directly unless pitch or pan is set."""
        if whole and not (self._tone.pitch or self._tone.pan):
            self._position = self._clip.seconds
            self._play(whole)
        else:
            self._play(self._next_chunk())

    def feed(self) -> None:
        if not self.has_more or self.channel.get_queue() is not None:
            return
        if not self.channel.get_busy():
            # An underrun: a frame takes longer than a chunk lasts.
            self._chunk_seconds = min(2 * self._chunk_seconds, LONG_CHUNK)
            self._play(self._next_chunk())
        elif self._was_altered:
            self._chunk_seconds = max(0.9 * self._chunk_seconds, SHORT_CHUNK)
        if self.has_more:
            self.channel.queue(self._next_chunk())

    def adjust(self, tone: Tone, now: float) -> None:
        before, self._tone = self._tone, tone
        self.channel.set_volume(tone.volume / 100)
        if (tone.pitch, tone.pan) != (before.pitch, before.pan) and not self._was_altered:
            self._was_altered = True
            self.stop()
            self._chunk_seconds, self._position = SHORT_CHUNK, (now - self._began) * before.speed
            if self.has_more:
                self._play(self._next_chunk())

    def stop(self) -> None:
        self._position = self._clip.seconds
        # Stopping a chunk starts the one that is queued.
        self.channel.stop()
        self.channel.stop()

    def _play(self, chunk: pygame.Sound) -> None:
        # Playing resets the channel's volume, and a moment at full volume would click.
        chunk.set_volume(0)
        self.channel.play(chunk)
        self.channel.set_volume(self._tone.volume / 100)
        chunk.set_volume(1)

    def _next_chunk(self) -> pygame.Sound:
        stride = self._tone.speed / RATE
        count = max(1, min(round(self._chunk_seconds * RATE), ceil((self._clip.seconds - self._position) / stride)))
        samples = self._clip.at(self._position + stride * np.arange(count, dtype=np.float64)).reshape(count, -1)
        self._position += stride * count
        chunk = np.empty((count, 2), np.int16)
        if self._tone.pan:
            # As in Scratch, both sides are mixed and then shared out with equal power.
            angle = (self._tone.pan + 100) / 200 * pi / 2
            samples = (samples[:, :1] + samples[:, -1:]) / 2 * (cos(angle), sin(angle))
        chunk[:] = np.clip(samples, -1, 1) * FULL_SCALE
        return pygame.Sound(buffer=chunk.data)
