"""One running project."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random
from typing import cast

from blockvm import limits, model
from blockvm.arithmetic import clamp, wrap
from blockvm.compilable import compilable
from blockvm.diagnostics import Report
from blockvm.interpreter.runtime.clock import Clock
from blockvm.interpreter.runtime.devices import Keyboard, Mouse
from blockvm.interpreter.runtime.fence import Fence
from blockvm.interpreter.runtime.no_refresh import NoRefresh
from blockvm.interpreter.runtime.questions import Questions
from blockvm.interpreter.runtime.scheduler import Scheduler
from blockvm.interpreter.runtime.sounds import Sounds
from blockvm.interpreter.runtime.sprite import Family, Sprite, Variable
from blockvm.interpreter.runtime.thread import DONE, Handler, Thread
from blockvm.interpreter.values import Value, to_units, to_value
from blockvm.stage.audio.speaker import Speaker
from blockvm.stage.drawable import Position
from blockvm.stage.scene import Scene

NON_RESTARTING_HATS = ("event_whenkeypressed", "event_whentouchingobject", "event_whengreaterthan")
"""These hats let a script that is still running finish. All others restart it."""
EDGE_TRIGGERED_HATS = ("event_whentouchingobject", "event_whengreaterthan")
"""These are checked in every frame, and start their scripts when the condition turns true."""
BYTES_PER_ITEM = 8


class Runtime:
    """Holds the sprites of a project and starts their scripts. The scripts themselves come from `add_handler`."""

    # Machine code can read only what is in a slot.
    __slots__ = (
        *("__dict__", "__weakref__", "_next_random", "clock", "keyboard", "mouse", "scene", "scheduler", "sprites"),
        *("fence", "limits_pen_size", "stage", "timer_start"),
    )

    clock: Clock
    fence: Fence
    keyboard: Keyboard
    limits_pen_size: bool
    mouse: Mouse
    scene: Scene
    scheduler: Scheduler
    sprites: dict[str, Sprite]
    stage: Sprite
    timer_start: float
    _next_random: Callable[[], float]

    def __init__(
        self,
        project: model.Project,
        report: Report,
        clock: Clock | None = None,
        speaker: Speaker | None = None,
        seed: int | None = None,
    ) -> None:
        self.report = report
        self.clock = clock or Clock(project.frame_rate)
        self.scheduler = Scheduler(self.clock, report)
        self.no_refresh = NoRefresh(self.scheduler)
        self.scheduler.turbo = project.turbo
        size = project.stage_width, project.stage_height
        self.scene = Scene(size, project.high_quality_pen, touches_off_stage=not project.fencing)
        self.fence = Fence(*size, project.fencing)
        self.other_limits = project.other_limits
        self.limits_pen_size = project.other_limits and not project.high_quality_pen
        self._max_clones = limits.CLONES if project.clone_cap else limits.UNCAPPED_CLONES
        self.sounds = Sounds(self.clock, speaker or Speaker())
        self.mouse = Mouse(self)
        self.keyboard = Keyboard(self, self.mouse)
        self.questions = Questions()
        self.monitors = [replace(monitor) for monitor in project.monitors]
        self.on_say: Callable[[str, str], None] | None = None
        """Called with the sprite's name and the text of everything that is said or thought."""
        self.on_log: Callable[[str, str], None] | None = None
        self.on_breakpoint: Callable[[], None] | None = None
        self.tempo = clamp(project.tempo, 20.0, 500.0)
        self.timer_start = self.counter = 0.0
        self.clone_count = 0
        self._next_random = Random(seed).random
        self._events: set[tuple[str, str]] = set()

        self.stage = self._make_sprite(project.stage)
        self.originals = [self.stage, *map(self._make_sprite, project.sprites)]
        """The stage and the sprites without their clones, in the order of the project's targets."""
        self.sprites = {to_units(sprite.family.name): sprite for sprite in reversed(self.originals[1:])}
        by_layer = sorted(zip(project.sprites, self.originals[1:], strict=True), key=lambda pair: pair[0].layer)
        self.layers = cast(list[Sprite], self.scene.layers)
        """The stage, and then every sprite and clone from back to front."""
        self.layers += [self.stage, *(sprite for _, sprite in by_layer)]

    def _make_sprite(self, target: model.Target) -> Sprite:
        sprite = Sprite(self, Family(target, self.report), target.is_stage)
        sprite.family.members.append(sprite)
        sprite.set_costume(clamp(target.costume, 0, len(sprite.family.costumes) - 1))
        sprite.volume = float(target.volume)
        if not target.is_stage:
            sprite.x, sprite.y, sprite.size = float(target.x), float(target.y), float(target.size)
            sprite.direction = wrap(float(target.direction), -179.0, 360.0)
            sprite.visible, sprite.draggable = target.visible, target.draggable
            sprite.rotation_style = target.rotation_style
        sprite.variables = {name: Variable(to_value(value)) for name, value in target.variables.items()}
        sprite.lists = {name: _to_values(items) for name, items in target.lists.items()}
        return sprite

    def add_handler(self, family: Family, handler: Handler) -> None:
        event = handler.hat, to_units(handler.option).upper()
        family.handlers.setdefault(event, []).append(handler)
        self._events.add(event)

    def has_hat(self, hat: str) -> bool:
        return (hat, "") in self._events

    def green_flag(self) -> None:
        self.stop_all()
        self.questions.last_answer = ""
        self.timer_start = self.clock.read()
        for sprite in self.originals:
            sprite.true_conditions.clear()
        self.fire("event_whenflagclicked")

    def stop_all(self) -> None:
        self.sounds.stop_all()
        self.questions.waiting.clear()
        for sprite in self.layers.copy():
            sprite.speak("")
            sprite.clear_effects()
            sprite.sound_effects.clear()
            if sprite.is_clone:
                self.remove_clone(sprite)
        self.scheduler.drop_all()

    def step(self, take_input: Callable[[], None] | None = None) -> None:
        """Runs one frame. Input is taken after the timers that are due, and before any script."""
        self.clock.begin_frame()
        if take_input:
            take_input()
        for hat in EDGE_TRIGGERED_HATS:
            self.fire(hat)
        self.scheduler.run_frame()
        self.scene.speech.end_frame()
        self.mouse.end_frame()

    def fire(self, hat: str, option: str = "", only: Sprite | None = None) -> list[Thread]:
        """Starts the scripts under a hat, from the front layer to the back."""
        event = hat, option.upper()
        if event not in self._events:
            return []
        sprites: Iterable[Sprite] = [only] if only else reversed(self.layers)
        started = []
        for sprite in sprites:
            for handler in sprite.family.handlers.get(event, ()):
                if thread := self._start(sprite, handler):
                    started.append(thread)
        return started

    def _start(self, sprite: Sprite, handler: Handler) -> Thread | None:
        old = sprite.threads.get(handler)
        if handler.hat in NON_RESTARTING_HATS:
            if old and old.listed and old.paused is not DONE:
                return None
            old = None
        if handler.condition and not _turned_true(sprite, handler, handler.condition(sprite)):
            return None
        thread = sprite.threads[handler] = Thread(handler, handler.run(sprite))
        if old and old.listed:
            self.scheduler.replace(old, thread)
        else:
            self.scheduler.threads.append(thread)
        return thread

    def stop_scripts(self, sprite: Sprite, spared: Thread | None = None) -> None:
        self.sounds.stop_awaited(sprite)
        self.questions.withdraw(sprite)
        for thread in sprite.threads.values():
            if thread is not spared:
                self.scheduler.stop(thread)

    def add_clone(self, parent: Sprite) -> None:
        if parent.is_stage or self.clone_count >= self._max_clones:
            return
        self.clone_count += 1
        clone = parent.clone()
        clone.family.members.append(clone)
        self.layers.insert(self.layers.index(parent), clone)
        clone.invalidate(changed=True)
        self.fire("control_start_as_clone", only=clone)
        if clone.lists:
            self.scheduler.memory_limit.note_allocation(BYTES_PER_ITEM * sum(map(len, clone.lists.values())))

    def remove_clone(self, clone: Sprite) -> None:
        self.stop_scripts(clone)
        if clone in clone.family.members:
            self.clone_count -= 1
            clone.family.members.remove(clone)
            self.layers.remove(clone)
            clone.invalidate(changed=True)

    @compilable
    def random(self) -> float:
        self.scheduler.made_progress = True
        return self._next_random()

    @compilable
    def unix_time(self) -> float:
        if self.clock.real:
            self.scheduler.made_progress = True
        self.clock.count_reading()
        return self.clock.unix_time()

    @compilable
    def position_called(self, name: str) -> Position | None:
        """The mouse or the sprite that a menu's value names."""
        if name == "_mouse_":
            return self.mouse
        return self.sprites.get(name)

    def monitor_of_variable(self, sprite: Sprite, name: str) -> model.Monitor:
        return self._monitor("data_variable", {"VARIABLE": name}, sprite, name in sprite.variables, "default")

    def monitor_of_list(self, sprite: Sprite, name: str) -> model.Monitor:
        return self._monitor("data_listcontents", {"LIST": name}, sprite, name in sprite.lists, "list")

    def _monitor(self, opcode: str, fields: dict[str, str], sprite: Sprite, own: bool, mode: str) -> model.Monitor:
        owner = sprite.family.name if own and not sprite.is_stage else None
        for monitor in self.monitors:
            if monitor.fields == fields and monitor.opcode == opcode and monitor.sprite == owner:
                return monitor
        self.monitors.append(model.Monitor(opcode, fields, owner, mode))
        return self.monitors[-1]


def _turned_true(sprite: Sprite, handler: Handler, holds: bool) -> bool:
    held = handler in sprite.true_conditions
    (sprite.true_conditions.add if holds else sprite.true_conditions.discard)(handler)
    return holds and not held


def _to_values(literals: list[model.Literal]) -> list[Value]:
    """Long lists have many equal items, so each distinct text is converted once."""
    texts = {text: to_value(text) for text in set(literals) if type(text) is str}
    return [texts[literal] if type(literal) is str else literal for literal in literals]
