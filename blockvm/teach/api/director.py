"""Plays sprites that are written in Python, on the same runtime as any other project.

A script is a plain method on a greenlet, so any block can pause it, and there is no `yield` or `await` to forget.
"""

import inspect
import time
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from types import FrameType
from typing import Any

from blockvm import limits, model
from blockvm.blocks import control
from blockvm.diagnostics import Diagnostic, Place, ProjectError, Report
from blockvm.formats.assets import default_backdrop, default_costume
from blockvm.player import Player
from blockvm.runtime import sprite as running
from blockvm.runtime.no_refresh import give_way
from blockvm.runtime.thread import EndOfScript, Handler, RunawayScript, Signal, Steps
from blockvm.teach.api.assets import Costume, Monitor, Sound
from blockvm.teach.api.data import List, Variable, VariableView
from blockvm.teach.api.hats import Hat, hats_of
from blockvm.teach.api.mistakes import Mistake, explain_error, is_pupils, place_at, place_of_caller
from blockvm.teach.api.slips import idle_lines
from blockvm.teach.api.sprites import Actor, Sprite, Stage
from blockvm.teach.api.watchdog import Watchdog

LONGEST_TURN = 2.0
"""The seconds of work after which a script with screen refresh is taken to have forgotten to give way."""
FORGOTTEN_REFRESH = (
    "End each round of the loop with self.refresh(), which Scratch does unseen.\n"
    "If it is meant to finish within one frame, put @without_screen_refresh above its method."
)


class Program:
    """Sprite classes, from the back layer to the front, and perhaps a stage class among them."""

    def __init__(
        self,
        classes: Sequence[type[Actor]],
        monitors: Iterable[Monitor] = (),
        title: str = "",
        frame_rate: float = 30,
        tempo: float = 60,
    ) -> None:
        for each in classes:
            if not (isinstance(each, type) and issubclass(each, Sprite | Stage)):
                hint = 'Give the name of a class such as "class Cat(Sprite)", with no brackets after it.'
                raise Mistake(f"{each!r} is not a class of sprite", hint)
        stages = [each for each in classes if issubclass(each, Stage)] or [Stage]
        if len(stages) > 1:
            raise Mistake("a project has only one stage", "Derive the other classes from Sprite.")
        self.classes = [*stages, *(each for each in classes if issubclass(each, Sprite))]
        stage, *sprites = map(_target, self.classes)
        shown = [monitor.as_model() for monitor in monitors]
        self.project = model.Project(stage, sprites, shown, tempo=tempo, frame_rate=frame_rate, name=title)
        for monitor in shown:
            self._check(monitor)

    def _check(self, monitor: model.Monitor) -> None:
        if (field := model.DATA_FIELDS.get(monitor.opcode)) is None:
            return
        name, kind = monitor.fields[field], Variable if field == "VARIABLE" else List
        owners = [each for each in self.classes if name in _declared(each, kind)]
        if not owners:
            hint = f"Declare it in a class: {name} = {kind.__name__}()"
            raise Mistake(f'there is no {field.lower()} called "{name}" to show', hint)
        if monitor.sprite is None and not issubclass(owners[0], Stage):
            monitor.sprite = owners[0]._start.name


class Director(Player):
    def __init__(self, program: Program, report: Report, **settings: Any) -> None:
        super().__init__(program.project, report, **settings)
        self.hurried = False
        """The running script is in a method without screen refresh."""
        self.actors: dict[running.Sprite, Actor] = {}
        self._watchdog = Watchdog(self._look_in)
        self._in_script = False
        self._turn_began: float | None = None
        if self.runtime.clock.real:
            self.runtime.scene.prepare()
        for kind, sprite in zip(program.classes, self.runtime.originals, strict=True):
            members = _members(kind)
            starts = {name: each.start if isinstance(each, Variable) else each for name, each in members.items()}
            self._cast(kind, sprite, {name: start for name, start in starts.items() if _is_state(members[name])})
            for name, member in members.items():
                for problem in idle_lines(kind, member):
                    report(problem)
                for hat in hats_of(member):
                    self.runtime.add_handler(sprite.family, self._handler(kind, name, hat))

    def step(self) -> None:
        with self._watchdog.watching():
            super().step()

    def wait_a_turn(self, signal: Signal | None = None) -> None:
        if not self._in_script:
            raise Mistake("only a script can wait", "Call it from a method with a hat, such as @when_flag_clicked.")
        hurried = self.hurried
        (self.runtime.no_refresh.pause if hurried else give_way)(signal)
        self.begin_turn(hurried)

    def carry_out(self, steps: Steps) -> Any:
        """Runs a block that takes time."""
        while True:
            try:
                signal = next(steps)
            except StopIteration as end:
                return end.value
            self.wait_a_turn(signal)

    def check_key(self, key: object, place: Place | None = None) -> None:
        """Scratch would take "left" for the key L."""
        if type(key) is str and key in ("left", "right", "up", "down"):
            title, hint = f'there is no key called "{key}"', f'Did you mean "{key} arrow"?'
            self.runtime.report(Diagnostic(title, place or place_of_caller(), hint, "warning"))

    def create_clone(self, sprite: running.Sprite, original: str) -> None:
        runtime = self.runtime
        count, parent = runtime.clone_count, sprite if original == "_myself_" else runtime.sprites.get(original)
        control.create_clone(sprite, original)
        if parent and runtime.clone_count > count:
            self._cast(type(self.actors[parent]), parent.family.members[-1], vars(self.actors[parent]))
        if len(self.actors) > len(runtime.layers) + limits.CLONES:
            self.actors = {each: self.actors[each] for each in runtime.layers}

    def _cast(self, kind: type[Actor], sprite: running.Sprite, state: dict[str, Any]) -> None:
        """Makes the object that plays a sprite or clone, with a copy of each list, set and dictionary."""
        actor = self.actors[sprite] = kind()
        vars(actor).update({name: _copied(value, sprite) for name, value in state.items()})
        actor._sprite, actor._director, actor.stage = sprite, self, self.actors[self.runtime.stage]
        sprite.variables = {name: VariableView(each, actor) for name, each in _declared(kind, Variable).items()}
        sprite.lists = {name: getattr(actor, each.attribute) for name, each in _declared(kind, List).items()}

    def _handler(self, kind: type[Actor], name: str, hat: Hat) -> Handler:
        def run(sprite: running.Sprite) -> Steps:
            yield from self.runtime.no_refresh.run(self._perform, self.actors[sprite], name)

        def condition(sprite: running.Sprite) -> bool:
            assert hat.condition
            self._in_script = False
            try:
                return bool(hat.condition(self.actors[sprite]))
            except Exception as error:
                self.runtime.report(explain_error(error, self.actors[sprite]))
                return False

        place = place_at(inspect.unwrap(getattr(kind, name)).__code__)
        if hat.opcode == "event_whenkeypressed":
            self.check_key(hat.option, place)
        description = f'the script "{name}" of "{kind._start.name}"'
        return Handler(hat.opcode, hat.option, run, condition if hat.condition else None, description, place)

    def _perform(self, actor: Actor, name: str) -> None:
        """As in Scratch, a script that goes wrong stops, and the others go on."""
        self.begin_turn(hurried=False)
        try:
            getattr(actor, name)()
        except (EndOfScript, RunawayScript, RecursionError, MemoryError):
            raise
        except Exception as error:
            if type(error) is ProjectError:
                raise
            self.runtime.report(explain_error(error, actor))

    def begin_turn(self, hurried: bool) -> None:
        self.hurried, self._in_script, self._turn_began = hurried, True, None

    def _look_in(self, frame: FrameType) -> None:
        """Acts only between the pupil's own instructions, where no block is halfway done."""
        now = time.thread_time()
        if self.hurried or self._turn_began is None:
            self._turn_began = now
        if not self._in_script or not is_pupils(frame.f_code):
            return
        if self.hurried:
            if self.runtime.no_refresh.must_give_way():
                give_way()
                self.begin_turn(hurried=True)
            return
        self.runtime.scheduler.check_timeout()
        if now - self._turn_began > LONGEST_TURN:
            title = "this loop never lets anything else happen, so its script was stopped"
            self.runtime.report(Diagnostic(title, place_at(frame.f_code, frame.f_lineno), FORGOTTEN_REFRESH))
            raise EndOfScript


def _target(kind: type[Actor]) -> model.Target:
    for name, wanted, example in (("costumes", Costume, "cat.svg"), ("sounds", Sound, "meow.wav")):
        if not isinstance(assets := getattr(kind, name), list | tuple) or not all(
            isinstance(a, wanted) for a in assets
        ):
            hint = f'Write it as: {name} = [{wanted.__name__}("{example}")]'
            raise Mistake(f'the {name} of "{kind.__name__}" should be a list of {wanted.__name__}s', hint)
    is_stage = issubclass(kind, Stage)
    costumes = [each.model for each in kind.costumes] or [default_backdrop() if is_stage else default_costume()]
    return replace(kind._start, is_stage=is_stage, costumes=costumes, sounds=[each.model for each in kind.sounds])


def _members(kind: type[Actor]) -> dict[str, Any]:
    """What its own classes define, in the order in which it is written."""
    own = [each for each in reversed(kind.__mro__) if each not in Actor.__mro__]
    return {name: member for each in own for name, member in vars(each).items() if not name.startswith("__")}


def _declared(kind: type[Actor], declaration: type[Variable] | type[List]) -> dict[str, Any]:
    found = {name: member for name, member in _members(kind).items() if isinstance(member, declaration)}
    return {name if member.name is None else member.name: member for name, member in found.items()}


def _is_state(member: object) -> bool:
    return isinstance(member, Variable | list | dict | set)


def _copied(value: Any, sprite: running.Sprite) -> Any:
    if not isinstance(value, List):
        return copy(value) if isinstance(value, list | dict | set) else value
    items = List()
    items += value
    items.sprite = sprite
    return items
