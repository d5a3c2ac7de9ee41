"""One sound that is playing, on one of the mixer's channels.

The mixer cannot change a sound's speed, and forgets its panning from one piece to the next. So a voice works out
its own samples, a piece at a time, and keeps the next piece queued behind the one that is playing.
"""

from math import ceil, cos, pi, sin

import numpy as np
import pygame

from blockvm.stage.audio.clip import FULL_SCALE, RATE, Clip
from blockvm.stage.audio.speaker import Tone

LONG_PIECE = 0.5
SHORT_PIECE = 0.08
"""Seconds. Once its pitch or pan has changed a voice takes short pieces, so that the next change is heard soon."""


class Voice:
    def __init__(self, channel: pygame.Channel, clip: Clip, tone: Tone, now: float) -> None:
        self.channel = channel
        self._clip = clip
        self._tone = tone
        self._began = now
        self._piece = LONG_PIECE
        self._was_altered = False
        self._position = 0.0
        """How much of the clip the mixer has been given."""

    @property
    def is_hungry(self) -> bool:
        """There is more of the clip to give."""
        return self._position < self._clip.seconds

    @property
    def is_sounding(self) -> bool:
        # Between a piece and the one that is queued, a channel is not busy.
        return self.is_hungry or self.channel.get_queue() is not None or self.channel.get_busy()

    def start(self, whole: pygame.Sound | None = None) -> None:
        """Takes the clip as the mixer's own kind of sound, if there is one, to save working it out."""
        if whole and not (self._tone.pitch or self._tone.pan):
            self._position = self._clip.seconds
            self._play(whole)
        else:
            self._play(self._next_piece())

    def feed(self) -> None:
        if not self.is_hungry or self.channel.get_queue() is not None:
            return
        if not self.channel.get_busy():
            # It ran dry, so frames take longer than a piece lasts.
            self._piece = min(2 * self._piece, LONG_PIECE)
            self._play(self._next_piece())
        elif self._was_altered:
            self._piece = max(0.9 * self._piece, SHORT_PIECE)
        if self.is_hungry:
            self.channel.queue(self._next_piece())

    def adjust(self, tone: Tone, now: float) -> None:
        before, self._tone = self._tone, tone
        self.channel.set_volume(tone.volume / 100)
        if (tone.pitch, tone.pan) != (before.pitch, before.pan) and not self._was_altered:
            self._was_altered = True
            self.stop()
            self._piece, self._position = SHORT_PIECE, (now - self._began) * before.speed
            if self.is_hungry:
                self._play(self._next_piece())

    def stop(self) -> None:
        self._position = self._clip.seconds
        # Stopping a piece starts the one that is queued.
        self.channel.stop()
        self.channel.stop()

    def _play(self, piece: pygame.Sound) -> None:
        # Playing resets the channel's volume, and a moment at full volume would click.
        piece.set_volume(0)
        self.channel.play(piece)
        self.channel.set_volume(self._tone.volume / 100)
        piece.set_volume(1)

    def _next_piece(self) -> pygame.Sound:
        stride = self._tone.speed / RATE
        count = max(1, min(round(self._piece * RATE), ceil((self._clip.seconds - self._position) / stride)))
        samples = self._clip.at(self._position + stride * np.arange(count, dtype=np.float64)).reshape(count, -1)
        self._position += stride * count
        piece = np.empty((count, 2), np.int16)
        if self._tone.pan:
            # As in Scratch, both sides are mixed and then shared out with equal power.
            angle = (self._tone.pan + 100) / 200 * pi / 2
            samples = (samples[:, :1] + samples[:, -1:]) / 2 * (cos(angle), sin(angle))
        piece[:] = np.clip(samples, -1, 1) * FULL_SCALE
        return pygame.Sound(buffer=piece.data)
