"""Records where and when each sprite spoke, from which `bubbles.py` chooses a bubble's side and layer."""

from collections import deque
from itertools import count
from typing import NamedTuple

from blockvm.compilable import compilable
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Bubble, Drawable, Look

MAX_SNAPSHOTS = 120
MAX_SPRITES = 1000
"""Past this many sprites, those that have been deleted are forgotten."""


class Snapshot(NamedTuple):
    bubble: Bubble
    costume: Costume
    look: Look


class BubbleState:
    """The side that a sprite's bubble is on. It flips only when it must, so it depends on earlier positions."""

    def __init__(self) -> None:
        self.on_the_left = False
        self.snapshots: deque[Snapshot] = deque(maxlen=MAX_SNAPSHOTS)
        """The snapshots taken since the side was last chosen."""


class Speech:
    __slots__ = ("_layers", "_ticks", "opened", "raised", "states")

    opened: dict[Drawable, int]
    """The tick at which each visible bubble opened, and so went in front of everything."""
    raised: dict[Drawable, int]
    """The tick at which each sprite went to the front layer, and so in front of the open bubbles."""

    def __init__(self, layers: list[Drawable]) -> None:
        self.states: dict[Drawable, BubbleState] = {}
        self.opened, self.raised = {}, {}
        self._layers = layers
        self._ticks = count()

    def note(self, drawable: Drawable) -> None:
        """Must be called when a sprite's bubble or visibility changes."""
        if not (drawable.bubble and drawable.visible):
            self.opened.pop(drawable, None)
            return
        if drawable not in self.opened:
            self.opened[drawable] = next(self._ticks)
            self.states.setdefault(drawable, BubbleState())
        snapshots = self.states[drawable].snapshots
        snapshot = Snapshot(drawable.bubble, drawable.costume, drawable.look())
        if not snapshots or snapshots[-1] != snapshot:
            snapshots.append(snapshot)

    @compilable
    def note_layer(self, drawable: Drawable, in_front: bool) -> None:
        if self.opened or self.raised:
            self._reorder(drawable, in_front)

    def _reorder(self, drawable: Drawable, in_front: bool) -> None:
        if in_front and self.opened:
            self.raised[drawable] = next(self._ticks)
        else:
            self.raised.pop(drawable, None)

    def draw_order(self) -> list[Drawable | BubbleState]:
        """The sprites and their bubbles as they are now, from back to front."""
        layers, stack, done = self._layers, list[Drawable | BubbleState](), 1
        for sprite in layers:
            if sprite.bubble:
                self.note(sprite)
        for sprite, opened in self.opened.items():
            if sprite.bubble and sprite in layers:
                in_front = (at for at in range(done, len(layers)) if self.raised.get(layers[at], -1) > opened)
                behind, done = done, next(in_front, len(layers))
                stack += [*layers[behind:done], self.states[sprite]]
        return stack + layers[done:]

    def end_frame(self) -> None:
        for drawable in list(self.opened):
            if drawable in self._layers:
                self.note(drawable)
            else:
                del self.opened[drawable]
        if len(self.states) + len(self.raised) > MAX_SPRITES:
            for notes in self.states, self.raised:
                for deleted in notes.keys() - set(self._layers):
                    del notes[deleted]
