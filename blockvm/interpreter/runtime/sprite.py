"""A sprite, a clone or the stage, while the project runs."""

from __future__ import annotations

from copy import copy
from math import inf, isfinite
from typing import TYPE_CHECKING

from blockvm import model
from blockvm.arithmetic import clamp, quotient, wrap, wrap_index
from blockvm.compilable import compilable
from blockvm.diagnostics import Report
from blockvm.interpreter.runtime.fence import MARGIN, Fence, pull_inside
from blockvm.interpreter.runtime.pen import Pen
from blockvm.interpreter.runtime.scheduler import Scheduler
from blockvm.interpreter.runtime.thread import Handler, Thread
from blockvm.interpreter.values import Value, from_units, to_text, to_units
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import BRIGHTNESS, COLOR, EFFECTS, GHOST, Bubble, Drawable
from blockvm.stage.pen.queue import Queue

if TYPE_CHECKING:
    from blockvm.interpreter.runtime.runtime import Runtime

MIN_SIDE = 5.0
MAX_STAGES = 1.5
"""`set size` keeps a costume between 5 steps and one and a half stages across."""
MAX_BUBBLE_LETTERS = 330


class Variable:
    __slots__ = ("value",)

    value: Value

    def __init__(self, value: Value) -> None:
        self.value = value


class Sprite(Drawable):
    __slots__ = (
        *("runtime", "scheduler", "pen_queue", "family", "is_stage", "is_clone", "draggable", "costume_index", "pen"),
        *("fence", "is_fence_valid", "min_x", "max_x", "min_y", "max_y"),
        *("volume", "sound_effects", "instrument", "variables", "lists", "threads", "true_conditions"),
    )

    runtime: Runtime
    scheduler: Scheduler
    pen_queue: Queue
    family: Family
    is_stage: bool
    costume_index: int
    pen: Pen
    fence: Fence
    is_fence_valid: bool
    """Whether the next four, the range of positions that the fence allows, are up to date."""
    min_x: float
    max_x: float
    min_y: float
    max_y: float
    variables: dict[str, Variable]
    lists: dict[str, list[Value]]

    def __init__(self, runtime: Runtime, family: Family, is_stage: bool) -> None:
        super().__init__(family.costumes[0])
        self.runtime = runtime
        self.scheduler = runtime.scheduler
        self.pen_queue = runtime.scene.pen.queue
        self.fence = runtime.fence
        self.family = family
        self.is_stage = is_stage
        self.is_clone = self.draggable = self.is_fence_valid = False
        self.min_x = self.max_x = self.min_y = self.max_y = 0.0
        self.costume_index = 0
        self.pen = Pen()
        self.volume = 100.0
        self.sound_effects: dict[str, float] = {}
        self.instrument = 0
        self.variables = {}
        self.lists = {}
        self.threads: dict[Handler, Thread] = {}
        """The latest thread of each of its scripts."""
        self.true_conditions: set[Handler] = set()
        """The edge-triggered hats whose condition was true when it was last checked."""

    def variable_names(self) -> list[str]:
        """The names of the sprite's variables, without those that hold locals."""
        return [name for name in self.variables if name not in self.family.locals]

    def clone(self) -> Sprite:
        """As in Scratch, a clone takes its pen and sound settings from the original sprite, and has full volume."""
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
    @compilable
    def costume_name(self) -> str:
        return self.family.costume_names[self.costume_index]

    @compilable
    def move_to(self, x: float, y: float) -> None:
        if self.is_stage or self.dragging:
            return
        old_x, old_y = self.x, self.y
        if self.is_fence_valid and self.min_x <= x <= self.max_x and self.min_y <= y <= self.max_y:
            self.x, self.y = x, y
        else:
            self._fence_at(x, y)
        if self.visible:
            self.scheduler.redraw = True
        if self.pen.down:
            self.draw_from(old_x, old_y)

    def place_at(self, x: float, y: float) -> None:
        """Moves the sprite without drawing, as dragging does."""
        self._fence_at(x, y)
        self.invalidate(False)

    @compilable
    def _fence_at(self, x: float, y: float) -> None:
        """Sets the position, within the fence. Far from the edges, the fence need not be worked out."""
        if not self.is_fence_valid and self.fence.is_within(x, y, MARGIN + self.costume.gap * abs(self.size) / 100):
            self.x, self.y = x, y
        else:
            if not self.is_fence_valid:
                self.update_fence()
            self.x = x if self.min_x <= x <= self.max_x else pull_inside(x, self.min_x, self.max_x)
            self.y = y if self.min_y <= y <= self.max_y else pull_inside(y, self.min_y, self.max_y)

    @compilable
    def update_fence(self) -> None:
        allowed = -inf, inf, -inf, inf
        if self.fence.is_enabled:
            if not self.is_posed:
                self.pose()
            allowed = self.fence.allowed_range(self.left, self.right, -self.bottom, -self.top)
        self.min_x, self.max_x, self.min_y, self.max_y = allowed
        self.is_fence_valid = True

    @compilable
    def overhang(self) -> float:
        """How far the costume's rectangle reaches past the stage, or any negative number. It is a cheap upper bound."""
        if not self.is_posed:
            if self.fence.is_within(self.x, self.y, self.costume.radius * abs(self.size) / 100):
                return -1.0
            self.pose()
        x, y = self.rounded_position()
        return self.fence.overhang(x + self.left, x + self.right, -y - self.bottom, -y - self.top)

    @compilable
    def draw_from(self, x: float, y: float) -> None:
        pen = self.pen
        self.pen_queue.add_stroke(x, y, self.x, self.y, pen.size, pen.color, 1.0 - pen.transparency / 100.0)
        self.scheduler.redraw = True

    @compilable
    def invalidate(self, changed: bool) -> None:
        """Called after any change of appearance. Scratch redraws even if the new value is the same as the old."""
        if changed:
            self.is_posed = self.is_fence_valid = False
        if self.visible:
            self.scheduler.redraw = True

    @compilable
    def turn_to(self, direction: float) -> None:
        if not self.is_stage and isfinite(direction):
            before, self.direction = self.direction, wrap(direction, -179.0, 360.0)
            self.invalidate(self.direction != before)

    @compilable
    def resize(self, percent: float) -> None:
        if not self.is_stage:
            if self.costume.max_scale < 0:
                self._find_size_limits()
            before, self.size = self.size, clamp(percent / 100, self.costume.min_scale, self.costume.max_scale) * 100
            self.invalidate(self.size != before)

    def _find_size_limits(self) -> None:
        costume = self.costume
        if not self.fence.is_enabled:
            costume.min_scale, costume.max_scale = 0.0, inf
            return
        costume.measure()
        widest, tallest = (MAX_STAGES * side for side in self.runtime.scene.size)
        costume.min_scale = min(1.0, quotient(MIN_SIDE, min(costume.width, costume.height)))
        costume.max_scale = min(quotient(widest, costume.width), quotient(tallest, costume.height))

    @compilable
    def set_costume(self, index: float) -> None:
        costumes = self.family.costumes
        costume = costumes[position := wrap_index(index, len(costumes))]
        changed = costume is not self.costume
        if changed:
            self.costume, self.costume_index, self.hull = costume, position, None
        self.invalidate(changed)

    @compilable
    def set_effect(self, effect: int, amount: float) -> None:
        """Effects do not change the costume's rectangle, so the fence stays valid."""
        if amount != amount:
            amount = 0.0
        if COLOR < effect < BRIGHTNESS and amount != self.effects[effect]:
            self.hull = None
        elif effect >= BRIGHTNESS:
            amount = clamp(amount, 0.0 if effect == GHOST else -100.0, 100.0)
        self.effects[effect] = amount
        self.invalidate(False)

    @compilable
    def clear_effects(self) -> None:
        for effect in range(len(EFFECTS)):
            if self.effects[effect]:
                self.set_effect(effect, 0.0)
        self.invalidate(False)

    @compilable
    def set_visible(self, visible: bool) -> None:
        if self.is_stage:
            return
        # Hiding alone does not end the frame in Scratch, but losing a bubble does.
        if visible or (self.visible and self.bubble is not None):
            self.scheduler.redraw = True
        self.visible = visible
        if self.bubble is not None:
            self.runtime.scene.speech.note(self)

    @compilable
    def move_layers(self, count: float) -> None:
        if not self.is_stage:
            layers = self.runtime.scene.layers
            layer = layers.index(self)
            del layers[layer]
            layers.insert(int(clamp(layer + count, 1, len(layers))), self)
            self.runtime.scene.speech.note_layer(self, layer + count >= len(layers))

    def speak(self, message: Value, thought: bool = False) -> None:
        text = to_text(message)
        if text and self.runtime.on_say:
            self.runtime.on_say(self.family.name, from_units(text))
            self.scheduler.memory_limit.note_allocation(len(text))
        if type(message) is float and abs(message) >= 0.01 and message % 1 > 0:
            text = f"{message:.2f}"
        if self.visible and (text or self.bubble):
            self.scheduler.redraw = True
        self.bubble = Bubble(from_units(text[:MAX_BUBBLE_LETTERS]), thought) if text else None
        self.runtime.scene.speech.note(self)


class Family:
    """What a sprite shares with its clones."""

    __slots__ = ("__dict__", "costume_indexes", "costume_names", "costumes", "members")

    costumes: list[Costume]
    costume_names: list[str]
    costume_indexes: dict[str, int]
    members: list[Sprite]
    """The original, then its clones."""

    def __init__(self, target: model.Target, report: Report) -> None:
        self.name = "Stage" if target.is_stage else target.name
        self.costumes = [Costume(costume, report) for costume in target.costumes] or [Costume.blank()]
        self.costume_names = [to_units(costume.name) for costume in self.costumes]
        self.costume_indexes = _first_indexes(self.costume_names)
        self.sounds = target.sounds
        self.sound_indexes = _first_indexes([to_units(sound.name) for sound in self.sounds])
        self.locals = target.locals
        self.members = []
        self.handlers: dict[tuple[str, str], list[Handler]] = {}
        """By hat, and by option in capitals."""


def _first_indexes(names: list[str]) -> dict[str, int]:
    return {name: index for index, name in reversed(list(enumerate(names)))}
