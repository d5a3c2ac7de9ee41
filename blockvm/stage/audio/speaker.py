"""What the runtime asks of a sound device."""

from typing import NamedTuple

from blockvm.model import Sound


class Tone(NamedTuple):
    """How a sprite plays its sounds, in Scratch's units."""

    volume: float = 100.0
    pitch: float = 0.0
    pan: float = 0.0

    @property
    def speed(self) -> float:
        return float(2 ** (self.pitch / 120))


class Speaker:
    """The base class, which is silent. The runtime times sounds itself, so scripts behave the same with it."""

    def seconds(self, sound: Sound) -> float:
        """How long a sound lasts at its own pitch."""
        return sound.sample_count / sound.rate if sound.sample_count and sound.rate else 0.0

    def play(self, sound: Sound, tone: Tone) -> None:
        """Starts a sound. One that is playing was stopped first."""

    def adjust(self, sound: Sound, tone: Tone) -> None:
        """Changes a sound that is playing."""

    def stop(self, sound: Sound) -> None:
        """Cuts a sound short."""

    def play_note(self, instrument: int, note: float, seconds: float, volume: float) -> None:
        """Instruments count from 0, in the order of Scratch's menu. The note is a MIDI number."""

    def play_drum(self, drum: int, volume: float) -> None:
        """Drums count from 0, in the order of Scratch's menu."""
