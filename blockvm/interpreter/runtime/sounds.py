"""Which sounds are playing, and which threads wait for them to end."""

from collections.abc import Callable
from dataclasses import dataclass

from blockvm.interpreter.runtime.clock import Clock
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import Thread
from blockvm.model import Sound
from blockvm.stage.audio.speaker import Speaker, Tone


@dataclass
class Playing:
    sound: Sound
    sprite: Sprite
    waiter: Thread | None
    finish: Callable[[], None]
    speed: float
    ends: float


class Sounds:
    def __init__(self, clock: Clock, speaker: Speaker) -> None:
        self.speaker = speaker
        self._clock = clock
        self._playing: dict[int, Playing] = {}
        """By the sound's identity: a sprite and its clones have one player for each sound between them."""

    def play(self, sprite: Sprite, sound: Sound, waiter: Thread | None = None) -> None:
        if playing := self._playing.get(id(sound)):
            self._stop(playing)
        tone = _tone_of(sprite)
        duration = 1000 * self.speaker.seconds(sound) / tone.speed
        playing = Playing(sound, sprite, waiter, lambda: self._finish(sound), tone.speed, self._clock.read() + duration)
        self._playing[id(sound)] = playing
        self._clock.after(duration, playing.finish)
        self.speaker.play(sound, tone)

    def adjust(self, sprite: Sprite) -> None:
        """Applies a sprite's new volume or effects to the sounds that it is playing."""
        tone = _tone_of(sprite)
        for playing in self._playing.values():
            if playing.sprite is sprite:
                self.speaker.adjust(playing.sound, tone)
                if self._clock.real and tone.speed != playing.speed:
                    left = (playing.ends - self._clock.read()) * playing.speed / tone.speed
                    playing.speed, playing.ends = tone.speed, self._clock.read() + left
                    self._clock.cancel(playing.finish)
                    self._clock.after(left, playing.finish)

    def stop_all(self) -> None:
        for playing in list(self._playing.values()):
            self._stop(playing)

    def stop_awaited(self, sprite: Sprite) -> None:
        """A sound that was played until done ends with its script."""
        for playing in [each for each in self._playing.values() if each.sprite is sprite and each.waiter]:
            self._stop(playing)

    def _stop(self, playing: Playing) -> None:
        self.speaker.stop(playing.sound)
        self._clock.cancel(playing.finish)
        self._finish(playing.sound)

    def _finish(self, sound: Sound) -> None:
        playing = self._playing.pop(id(sound))
        if playing.waiter:
            playing.sprite.scheduler.wake(playing.waiter)


def _tone_of(sprite: Sprite) -> Tone:
    return Tone(sprite.volume, **sprite.sound_effects)
