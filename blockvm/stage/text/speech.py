"""Records where and when each sprite spoke, from which `bubbles.py` chooses a bubble's side and layer."""

from collections import deque
from itertools import count
from typing import NamedTuple

from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Bubble, Drawable, Look

MOMENTS_KEPT = 120
MOST_REMEMBERED = 1000
"""Past this many sprites, those that have been deleted are forgotten."""


class Moment(NamedTuple):
    bubble: Bubble
    costume: Costume
    look: Look


class Talker:
    """A bubble changes sides only when it must, so its side depends on where its sprite has spoken before."""

    def __init__(self) -> None:
        self.on_the_left = False
        self.moments: deque[Moment] = deque(maxlen=MOMENTS_KEPT)
        """Those since its side was last worked out."""


class Speech:
    __slots__ = ("_layers", "_ticks", "opened", "raised", "talkers")

    opened: dict[Drawable, int]
    """When each bubble that shows was opened. It then went in front of everything."""
    raised: dict[Drawable, int]
    """When each sprite went to the front layer, and so in front of the bubbles that were open."""

    def __init__(self, layers: list[Drawable]) -> None:
        self.talkers: dict[Drawable, Talker] = {}
        self.opened, self.raised = {}, {}
        self._layers = layers
        self._ticks = count()

    def note(self, drawable: Drawable) -> None:
        """Follows a change of a sprite's bubble or of its visibility."""
        if not (drawable.bubble and drawable.visible):
            self.opened.pop(drawable, None)
            return
        if drawable not in self.opened:
            self.opened[drawable] = next(self._ticks)
            self.talkers.setdefault(drawable, Talker())
        moments = self.talkers[drawable].moments
        moment = Moment(drawable.bubble, drawable.costume, drawable.look())
        if not moments or moments[-1] != moment:
            moments.append(moment)

    @compilable
    def note_layer(self, drawable: Drawable, in_front: bool) -> None:
        if self.opened or self.raised:
            self._reorder(drawable, in_front)

    def _reorder(self, drawable: Drawable, in_front: bool) -> None:
        if in_front and self.opened:
            self.raised[drawable] = next(self._ticks)
        else:
            self.raised.pop(drawable, None)

    def stacking(self) -> list[Drawable | Talker]:
        """The sprites and their bubbles as they are now, from back to front."""
        layers, stack, done = self._layers, list[Drawable | Talker](), 1
        for sprite in layers:
            if sprite.bubble:
                self.note(sprite)
        for sprite, opened in self.opened.items():
            if sprite.bubble and sprite in layers:
                in_front = (at for at in range(done, len(layers)) if self.raised.get(layers[at], -1) > opened)
                behind, done = done, next(in_front, len(layers))
                stack += [*layers[behind:done], self.talkers[sprite]]
        return stack + layers[done:]

    def end_frame(self) -> None:
        for drawable in list(self.opened):
            if drawable in self._layers:
                self.note(drawable)
            else:
                del self.opened[drawable]
        if len(self.talkers) + len(self.raised) > MOST_REMEMBERED:
            for notes in self.talkers, self.raised:
                for deleted in notes.keys() - set(self._layers):
                    del notes[deleted]
