"""Plays sprites that are written in Python, on the same runtime as any other project.

A script is a plain method on a greenlet, so any block can pause it, and there is no `yield` or `await` to forget.
"""

import inspect
import time
from copy import copy
from dataclasses import dataclass, field
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, Report
from blockvm.interpreter.blocks import control
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.runtime.no_refresh import give_way
from blockvm.interpreter.runtime.thread import EndOfScript, Handler, RunawayScript, Signal, Steps, carry_out
from blockvm.tools.api.data import List, Variable, VariableView
from blockvm.tools.api.hats import Hat, hats_of
from blockvm.tools.api.mistakes import Mistake, explain_error, is_pupils, place_at, place_of_caller
from blockvm.tools.api.program import Program, declared, members_of
from blockvm.tools.api.slips import slips_in
from blockvm.tools.api.sprites import Actor
from blockvm.tools.api.watchdog import Watchdog

LONGEST_TURN = 2.0
"""The seconds of work after which a script with screen refresh is taken to have forgotten to give way."""
FORGOTTEN_REFRESH = (
    "End each round of the loop with self.refresh(), which Scratch does unseen.\n"
    "If it is meant to finish within one frame, put @without_screen_refresh above its method."
)


@dataclass
class Turn:
    """What is known of the running script since it last gave way of its own accord. Times are seconds of work."""

    began: float | None = None
    unhurried_since: float | None = None
    overdue: bool = False
    paths: set[object] = field(default_factory=set)
    """The chains of calls by which it has begun a method without screen refresh, since it became overdue."""


class Director(Player):
    def __init__(self, program: Program, report: Report, **settings: Any) -> None:
        super().__init__(program.project, report, **settings)
        self.hurried = False
        """The running script is in a method without screen refresh."""
        self.actors: dict[running.Sprite, Actor] = {}
        self._watchdog = Watchdog(self._look_in)
        self._in_script = False
        self.turn = Turn()
        self.call_depths: dict[tuple[int, CodeType], int] = {}
        """What each frame last told `refresh_if_inside`, by its identity and code."""
        if self.runtime.clock.real:
            self.runtime.scene.prepare()
        for kind, target, sprite in zip(program.classes, self.project.targets, self.runtime.originals, strict=True):
            members = members_of(kind)
            starts = {name: each.start if isinstance(each, Variable) else each for name, each in members.items()}
            self._cast(kind, sprite, {name: start for name, start in starts.items() if _is_state(members[name])})
            for name, member in members.items():
                for problem in slips_in(member, kind, self.project, target):
                    report(problem)
                for hat in hats_of(member):
                    self.runtime.add_handler(sprite.family, self._handler(kind, name, hat))

    def step(self) -> None:
        with self._watchdog.watching():
            super().step()

    def close(self) -> None:
        self._watchdog.close()
        super().close()

    def wait_a_turn(self, signal: Signal | None = None) -> None:
        if not self._in_script:
            raise Mistake("only a script can wait", "Call it from a method with a hat, such as @when_flag_clicked.")
        hurried = self.hurried
        (self.runtime.no_refresh.pause if hurried else give_way)(signal)
        self.begin_turn(hurried)

    def carry_out(self, steps: Steps) -> Any:
        return carry_out(steps, self.wait_a_turn)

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
        sprite.variables = {name: VariableView(each, actor) for name, each in declared(kind, Variable).items()}
        sprite.lists = {name: getattr(actor, each.attribute) for name, each in declared(kind, List).items()}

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

    def begin_turn(self, hurried: bool, turn: Turn | None = None) -> None:
        self.hurried, self._in_script, self.turn = hurried, True, turn or Turn()

    def check_for_a_loop(self, caller: FrameType) -> None:
        """Methods without screen refresh may take long, but a long turn must not come round to the same call."""
        path = tuple((frame.f_code, frame.f_lasti) for frame, _ in walk_stack(caller))
        if path in self.turn.paths:
            self._stop_endless_loop(caller)
        self.turn.paths.add(path)

    def _look_in(self, frame: FrameType) -> None:
        """Acts only between the pupil's own instructions, where no block is halfway done."""
        turn, now = self.turn, time.thread_time()
        turn.began = turn.began or now
        turn.unhurried_since = now if self.hurried else turn.unhurried_since or now
        turn.overdue = now - turn.began > LONGEST_TURN
        if not self._in_script or not is_pupils(frame.f_code):
            return
        self.runtime.scheduler.check_limits()
        if now - turn.unhurried_since > LONGEST_TURN:
            self._stop_endless_loop(frame)
        if self.hurried and self.runtime.no_refresh.must_give_way():
            give_way()
            turn.unhurried_since = None
            self.begin_turn(True, turn)

    def _stop_endless_loop(self, frame: FrameType) -> None:
        title = "this is in a loop that never lets anything else happen, so its script was stopped"
        self.runtime.report(Diagnostic(title, place_at(frame.f_code, frame.f_lineno), FORGOTTEN_REFRESH))
        raise EndOfScript


def _is_state(member: object) -> bool:
    return isinstance(member, Variable | list | dict | set)


def _copied(value: Any, sprite: running.Sprite) -> Any:
    if not isinstance(value, List):
        return copy(value) if isinstance(value, list | dict | set) else value
    items = List()
    items += value
    items.sprite = sprite
    return items
