"""A project's sound files, decoded when they are first played."""

import io

import pygame

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Report
from blockvm.model import Sound
from blockvm.stage.audio.adpcm import repair
from blockvm.stage.audio.clip import RATE
from blockvm.stage.cache import Cache
from blockvm.translation import titled, tr, tr_noop

BYTES_A_SECOND = 4 * RATE
CACHE_BYTES = 600 * BYTES_A_SECOND
"""Ten minutes of decoded sound are kept, besides what is playing."""
EMPTY_WAV_END = b"data\0\0\0\0"
REMEDY = tr_noop("It will be silent. Save it again as WAV or MP3 in a sound editor.")


class Recordings:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._decoded = Cache(CACHE_BYTES)
        """By the file's bytes, so that sprites share a sound."""
        self._silent: set[bytes] = set()

    def get(self, sound: Sound) -> pygame.Sound | None:
        """None if it has no samples or cannot be read."""
        decoded: pygame.Sound | None = self._decoded.get(sound.data)
        if decoded:
            return decoded
        if sound.data in self._silent or not (decoded := self._decode_or_warn(sound)):
            self._silent.add(sound.data)
            return None
        self._decoded.put(sound.data, decoded, int(decoded.get_length() * BYTES_A_SECOND))
        return decoded

    def _decode_or_warn(self, sound: Sound) -> pygame.Sound | None:
        try:
            return _decode(sound.data, sound.name)
        except Unplayable as problem:
            self._report(Diagnostic(problem.args[0], hint=tr(REMEDY), severity="warning"))
            return None

    def clear(self) -> None:
        self._decoded = Cache(CACHE_BYTES)


class Unplayable(Exception):
    """Its argument is the title of the warning."""


def _decode(data: bytes, name: str) -> pygame.Sound | None:
    from tinytag import TinyTag, TinyTagException  # A project that plays no sound never needs it.

    # A missing file was reported when the project was loaded.
    if not data or data.endswith(EMPTY_WAV_END):
        return None
    if data[4:8] == b"ftyp":
        raise Unplayable(
            titled("unplayable-sound", 'the sound "{name}" is an MP4 (AAC) file, which blockvm cannot play', name=name)
        )
    if repaired := repair(data):
        data = repaired.data
    try:
        # The header is read first, since a small file can hold hours of sound.
        header = TinyTag.get(file_obj=io.BytesIO(data), tags=False)
        seconds = header.duration or 0.0
        if data.startswith(b"RIFF") and header.samplerate and header.bitdepth and header.channels:
            # Programs that record straight to a file leave its stated length wrong.
            seconds = 8 * len(data) / (header.samplerate * header.bitdepth * header.channels)
        if seconds > limits.SOUND_SECONDS:
            raise Unplayable(
                titled(
                    "unplayable-sound",
                    'the sound "{name}" lasts more than {limit} minutes',
                    name=name,
                    limit=limits.SOUND_SECONDS // 60,
                )
            )
        decoded = pygame.Sound(file=io.BytesIO(data))
    except (TinyTagException, pygame.error, MemoryError):
        raise Unplayable(
            titled(
                "unplayable-sound", 'the sound "{name}" is damaged, or is not a WAV, MP3, Ogg or FLAC file', name=name
            )
        ) from None
    if repaired:
        decoded = pygame.sndarray.make_sound(pygame.sndarray.samples(decoded)[: round(repaired.seconds * RATE)])
    return decoded if decoded.get_length() else None
