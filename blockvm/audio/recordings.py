"""A project's sound files, decoded when they are first played."""

import io
from collections import OrderedDict

import pygame

from blockvm import limits
from blockvm.audio.clip import RATE
from blockvm.diagnostics import Diagnostic, Report
from blockvm.model import Sound

CACHE_SECONDS = 600.0
"""About 100 MB of decoded sound is kept, besides what is playing."""
REMEDY = "It will be silent. Save it again as WAV or MP3 in a sound editor."


class Recordings:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._decoded: OrderedDict[bytes, pygame.Sound] = OrderedDict()
        """By the file's bytes, so that sprites share a sound. The latest to be used is last."""
        self._seconds_kept = 0.0
        self._silent: set[bytes] = set()

    def get(self, sound: Sound) -> pygame.Sound | None:
        """None if it has no samples or cannot be read."""
        if sound.data in self._decoded:
            self._decoded.move_to_end(sound.data)
            return self._decoded[sound.data]
        if sound.data in self._silent or not (decoded := self._decode(sound)):
            self._silent.add(sound.data)
            return None
        self._seconds_kept += decoded.get_length()
        while self._decoded and self._seconds_kept > CACHE_SECONDS:
            self._seconds_kept -= self._decoded.popitem(last=False)[1].get_length()
        self._decoded[sound.data] = decoded
        return decoded

    def clear(self) -> None:
        self._decoded.clear()
        self._seconds_kept = 0.0

    def _decode(self, sound: Sound) -> pygame.Sound | None:
        from tinytag import TinyTag, TinyTagException  # A project that plays no sound never needs it.

        # Whoever loaded the project has told of a missing file.
        if not sound.data:
            return None
        if sound.data[4:8] == b"ftyp":
            return self._warn(sound, "is an MP4 (AAC) file, which blockvm cannot play")
        try:
            # The header is read first, since a small file can hold hours of sound.
            seconds = TinyTag.get(file_obj=io.BytesIO(sound.data), tags=False).duration or 0.0
            if seconds > limits.SOUND_SECONDS:
                return self._warn(sound, f"lasts more than {limits.SOUND_SECONDS // 60} minutes")
            if seconds * RATE < 1 and sound.data.startswith(b"RIFF"):
                return None
            decoded = pygame.Sound(file=io.BytesIO(sound.data))
        except (TinyTagException, pygame.error, MemoryError):
            return self._warn(sound, "is damaged, or is not a WAV, MP3, Ogg or FLAC file")
        return decoded if decoded.get_length() else None

    def _warn(self, sound: Sound, problem: str) -> pygame.Sound | None:
        self._report(Diagnostic(f'the sound "{sound.name}" {problem}', hint=REMEDY, severity="warning"))
        return None
