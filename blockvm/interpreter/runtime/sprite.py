"""A sprite, a clone or the stage, while the project runs."""

from __future__ import annotations

from copy import copy
from math import inf, isfinite
from typing import TYPE_CHECKING

from blockvm.arithmetic import clamp, quotient, round_half_up, wrap, wrap_index
from blockvm.inlining import inlined
from blockvm.interpreter.runtime.family import Family
from blockvm.interpreter.runtime.fence import MARGIN, back_within, fence_for, is_within, overhang, rectangle_of
from blockvm.interpreter.runtime.pen import Pen
from blockvm.interpreter.runtime.scheduler import Scheduler
from blockvm.interpreter.runtime.thread import Handler, Thread
from blockvm.interpreter.values import Value, from_units, to_text
from blockvm.stage.drawable import STAGE_HEIGHT, STAGE_WIDTH, Bubble, Drawable
from blockvm.stage.strokes import StrokeQueue

if TYPE_CHECKING:
    from blockvm.interpreter.runtime.runtime import Runtime

SMALLEST_SIDE = 5.0
LARGEST_SHARE = 1.5
"""`set size` keeps a costume between 5 steps and one and a half stages across."""
BUBBLE_LETTERS = 330


class Variable:
    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value


class Sprite(Drawable):
    __slots__ = (
        "bottom",
        "costume_index",
        "draggable",
        "dragging",
        "family",
        "fence_known",
        "instrument",
        "is_clone",
        "is_stage",
        "least_x",
        "least_y",
        "left",
        "lists",
        "most_x",
        "most_y",
        "pen",
        "right",
        "runtime",
        "scheduler",
        "sound_effects",
        "strokes",
        "threads",
        "top",
        "true_conditions",
        "variables",
        "volume",
    )

    is_stage: bool
    dragging: bool
    fence_known: bool
    left: float
    right: float
    bottom: float
    top: float
    least_x: float
    most_x: float
    least_y: float
    most_y: float
    costume_index: int
    pen: Pen
    runtime: Runtime
    scheduler: Scheduler
    strokes: StrokeQueue

    def __init__(self, runtime: Runtime, family: Family, is_stage: bool) -> None:
        super().__init__(family.costumes[0])
        self.runtime = runtime
        self.scheduler = runtime.scheduler
        self.strokes = runtime.scene.pen.strokes
        self.family = family
        self.is_stage = is_stage
        self.is_clone = self.draggable = self.dragging = self.fence_known = False
        self.least_x = self.most_x = self.least_y = self.most_y = 0.0
        self.left = self.right = self.bottom = self.top = 0.0
        self.costume_index = 0
        self.pen = Pen()
        self.volume = 100.0
        self.sound_effects: dict[str, float] = {}
        self.instrument = 0
        self.variables: dict[str, Variable] = {}
        self.lists: dict[str, list[Value]] = {}
        self.threads: dict[Handler, Thread] = {}
        """The latest thread of each of its scripts."""
        self.true_conditions: set[Handler] = set()
        """The hats whose condition held when it was last looked at."""

    def clone(self) -> Sprite:
        """As in Scratch, its pen and sound come from the original sprite, and its volume is full."""
        clone, original = Sprite(self.runtime, self.family, is_stage=False), self.family.members[0]
        clone.is_clone = True
        clone.x, clone.y, clone.direction, clone.size = self.x, self.y, self.direction, self.size
        clone.visible, clone.draggable, clone.rotation_style = self.visible, self.draggable, self.rotation_style
        clone.costume, clone.costume_index, clone.effects = self.costume, self.costume_index, self.effects.copy()
        clone.variables = {name: Variable(variable.value) for name, variable in self.variables.items()}
        clone.lists = {name: items.copy() for name, items in self.lists.items()}
        clone.true_conditions = self.true_conditions.copy()
        clone.pen, clone.instrument = copy(original.pen), original.instrument
        clone.sound_effects = original.sound_effects.copy()
        return clone

    @property
    def costume_name(self) -> str:
        return self.family.costume_names[self.costume_index]

    @inlined
    def move_to(self, x: float, y: float) -> None:
        if self.is_stage or self.dragging:
            return
        old_x, old_y = self.x, self.y
        self.place_at(x, y)
        if self.pen.down:
            self.draw_from(old_x, old_y)

    @inlined
    def place_at(self, x: float, y: float) -> None:
        """Moves it without drawing, as dragging does."""
        if not self.fence_known and is_within(x, y, MARGIN + self.costume.gap * abs(self.size) / 100):
            self.x, self.y = x, y
        else:
            if not self.fence_known:
                self.find_fence()
            self.x = x if self.least_x <= x <= self.most_x else back_within(x, self.least_x, self.most_x)
            self.y = y if self.least_y <= y <= self.most_y else back_within(y, self.least_y, self.most_y)
        if self.visible:
            self.scheduler.redraw = True

    @inlined
    def find_fence(self) -> None:
        if not isfinite(self.costume.radius):
            self.costume.measure()
        self.left, self.right, self.bottom, self.top = rectangle_of(self)
        self.least_x, self.most_x, self.least_y, self.most_y = fence_for(self.left, self.right, self.bottom, self.top)
        self.fence_known = True

    @inlined
    def overhang(self) -> float:
        """That of its costume's rectangle, or any negative number. What shows lies within it, and is slower to find."""
        if not self.fence_known:
            if is_within(self.x, self.y, self.costume.radius * abs(self.size) / 100):
                return -1.0
            self.find_fence()
        x, y = round_half_up(self.x), round_half_up(self.y)
        return overhang(x + self.left, x + self.right, y + self.bottom, y + self.top)

    @inlined
    def draw_from(self, x: float, y: float) -> None:
        pen = self.pen
        self.strokes.add(x, y, self.x, self.y, pen.size, pen.color, 1.0 - pen.transparency / 100.0)
        self.scheduler.redraw = True

    @inlined
    def restyle(self, changed: bool) -> None:
        """Follows every setting of its look. Scratch redraws even if the setting was as before."""
        if changed:
            self.pose = None
            self.fence_known = False
        if self.visible:
            self.scheduler.redraw = True

    @inlined
    def turn_to(self, direction: float) -> None:
        if not self.is_stage and isfinite(direction):
            before, self.direction = self.direction, wrap(direction, -179.0, 360.0)
            self.restyle(self.direction != before)

    @inlined
    def resize(self, percent: float) -> None:
        if not self.is_stage:
            if self.costume.most_scale < 0:
                self.find_size_limits()
            before, self.size = self.size, clamp(percent / 100, self.costume.least_scale, self.costume.most_scale) * 100
            self.restyle(self.size != before)

    def find_size_limits(self) -> None:
        costume = self.costume
        costume.least_scale = min(1.0, quotient(SMALLEST_SIDE, min(costume.width, costume.height)))
        costume.most_scale = min(
            quotient(LARGEST_SHARE * STAGE_WIDTH, costume.width), quotient(LARGEST_SHARE * STAGE_HEIGHT, costume.height)
        )

    def wear(self, index: float) -> None:
        self.costume_index = wrap_index(index, len(self.family.costumes))
        before, self.costume = self.costume, self.family.costumes[self.costume_index]
        self.is_traced &= self.costume is before
        self.restyle(self.costume is not before)

    def set_effect(self, effect: str, amount: float) -> None:
        before = self.effects.pop(effect, 0.0)
        if 0 < abs(amount) <= inf:
            self.effects[effect] = amount
        self._shade(amount != before)

    def clear_effects(self) -> None:
        self._shade(bool(self.effects))
        self.effects.clear()

    def _shade(self, changed: bool) -> None:
        """Effects leave its costume's rectangle, and so its fence, as they were."""
        if changed:
            self.pose, self.is_traced = None, False
        self.restyle(False)

    def set_visible(self, visible: bool) -> None:
        if self.is_stage:
            return
        # Hiding alone does not end the frame in Scratch, but losing a bubble does.
        if visible or (self.visible and self.bubble):
            self.scheduler.redraw = True
        self.visible = visible
        if self.bubble:
            self.runtime.scene.speech.note(self)

    def move_layers(self, count: float) -> None:
        if not self.is_stage:
            layers = self.runtime.scene.layers
            layer = layers.index(self)
            del layers[layer]
            layers.insert(int(clamp(layer + count, 1, len(layers))), self)
            self.runtime.scene.speech.note_layer(self, in_front=layer + count >= len(layers))

    def speak(self, message: Value, thought: bool = False) -> None:
        text = to_text(message)
        if text and self.runtime.on_say:
            self.runtime.on_say(self.family.name, from_units(text))
            self.scheduler.footprint.note(len(text))
        if type(message) is float and abs(message) >= 0.01 and message % 1 > 0:
            text = f"{message:.2f}"
        if self.visible and (text or self.bubble):
            self.scheduler.redraw = True
        self.bubble = Bubble(from_units(text[:BUBBLE_LETTERS]), thought) if text else None
        self.runtime.scene.speech.note(self)
