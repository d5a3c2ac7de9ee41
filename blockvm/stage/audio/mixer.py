"""The `Speaker` that plays through pygame's mixer."""

import time
from functools import cached_property

import pygame

from blockvm.diagnostics import Report
from blockvm.model import Sound
from blockvm.stage.audio.clip import RATE, Clip, recorded
from blockvm.stage.audio.recordings import Recordings
from blockvm.stage.audio.speaker import Speaker, Tone
from blockvm.stage.audio.voice import Voice
from blockvm.stage.quiet import muted_errors

CHANNELS = 128
MAX_NOTES = 31
"""Scratch leaves out a note or drum while this many are sounding."""
BUFFER_SAMPLES = 1024


class MixerSpeaker(Speaker):
    """It opens the sound device at the first sound, and is silent if there is none."""

    def __init__(self, report: Report) -> None:
        self._recordings = Recordings(report)
        self._sounds: dict[int, Voice] = {}
        """By the sound's identity."""
        self._notes: list[Voice] = []
        self._paused_at: float | None = None
        self._time_paused = 0.0

    @cached_property
    def _has_device(self) -> bool:
        try:
            with muted_errors():
                pygame.mixer.init(RATE, -16, 2, BUFFER_SAMPLES, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return False
        pygame.mixer.set_num_channels(CHANNELS)
        return True

    def seconds(self, sound: Sound) -> float:
        decoded = self._has_device and self._recordings.get(sound)
        return decoded.get_length() if decoded else super().seconds(sound)

    def play(self, sound: Sound, tone: Tone) -> None:
        self.stop(sound)
        decoded = self._has_device and self._recordings.get(sound)
        if decoded and (voice := self._start(recorded(pygame.sndarray.samples(decoded)), tone, decoded)):
            self._sounds[id(sound)] = voice

    def adjust(self, sound: Sound, tone: Tone) -> None:
        if voice := self._sounds.get(id(sound)):
            voice.adjust(tone, self._now())

    def stop(self, sound: Sound) -> None:
        if voice := self._sounds.pop(id(sound), None):
            voice.stop()

    def play_note(self, instrument: int, note: float, seconds: float, volume: float) -> None:
        from blockvm.stage.audio.instruments import INSTRUMENTS

        if self._has_device:
            self._play_music(INSTRUMENTS[instrument].play(note, seconds), volume)

    def play_drum(self, drum: int, volume: float) -> None:
        from blockvm.stage.audio.drums import strike

        if self._has_device:
            self._play_music(strike(drum), volume)

    def feed(self) -> None:
        """Must be called many times a second, to keep notes and altered sounds going."""
        if self._paused_at is None:
            for voice in self._voices():
                voice.feed()

    def pause(self) -> None:
        self._paused_at = time.perf_counter()
        for voice in self._voices():
            voice.channel.pause()

    def resume(self) -> None:
        if self._paused_at is not None:
            self._time_paused += time.perf_counter() - self._paused_at
        self._paused_at = None
        for voice in self._voices():
            voice.channel.unpause()

    def silence(self) -> None:
        """Stops notes too, which no block can."""
        for voice in self._voices():
            voice.stop()
        self._sounds, self._notes = {}, []

    def close(self) -> None:
        self.silence()
        if vars(self).pop("_has_device", False):
            self._recordings.clear()
            pygame.mixer.quit()

    def _now(self) -> float:
        return (self._paused_at or time.perf_counter()) - self._time_paused

    def _voices(self) -> list[Voice]:
        return [*self._sounds.values(), *self._notes]

    def _play_music(self, clip: Clip, volume: float) -> None:
        self._forget_finished()
        if len(self._notes) < MAX_NOTES and (voice := self._start(clip, Tone(volume))):
            self._notes.append(voice)

    def _start(self, clip: Clip, tone: Tone, whole: pygame.Sound | None = None) -> Voice | None:
        self._forget_finished()
        taken = {voice.channel.id for voice in self._voices()}
        if (free := next((number for number in range(CHANNELS) if number not in taken), None)) is None:
            return None
        voice = Voice(pygame.Channel(free), clip, tone, self._now())
        voice.start(whole)
        return voice

    def _forget_finished(self) -> None:
        self._sounds = {key: voice for key, voice in self._sounds.items() if voice.is_sounding}
        self._notes = [voice for voice in self._notes if voice.is_sounding]
