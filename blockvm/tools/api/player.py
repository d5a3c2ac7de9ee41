"""Plays sprites that are written in Python, on the same runtime as any other project.

A script is a plain method on a greenlet, so any block can pause it, and there is no `yield` or `await` to forget.
"""

import inspect
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from traceback import walk_stack
from types import CodeType, FrameType
from typing import Any, cast

from greenlet import GreenletExit, getcurrent

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError, Report
from blockvm.interpreter.blocks import BLOCKS, control
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime import sprite as running
from blockvm.interpreter.runtime.no_refresh import suspend
from blockvm.interpreter.runtime.thread import ASLEEP, EndOfScript, Handler, RunawayScript, Signal, Steps, run_steps
from blockvm.interpreter.values import Value, from_units
from blockvm.tools.api import script
from blockvm.tools.api.data import List, ListView, Variable, VariableView
from blockvm.tools.api.errors import UsageError, is_user_code, place_at
from blockvm.tools.api.hats import Hat, hats_of
from blockvm.tools.api.hints import explain_error
from blockvm.tools.api.lints import Source, report_lints
from blockvm.tools.api.menus import Menus
from blockvm.tools.api.program import Program, declared, members_of, modules_of
from blockvm.tools.api.sprites import Actor
from blockvm.tools.api.watchdog import Watchdog
from blockvm.translation import titled, tr, tr_noop

CONTAINERS = (list, dict, set)
MAX_TURN_SECONDS = 2.0
"""Seconds of CPU time after which a script with screen refresh that has not yielded is stopped."""
FORGOTTEN_REFRESH = tr_noop(
    "End each round of the loop with self.refresh(), which Scratch does unseen.\nIf it is meant "
    "to finish within one frame, put @without_screen_refresh above its method."
)


@dataclass
class Turn:
    """The running script's state since it last yielded voluntarily. Times are CPU seconds."""

    began: float | None = None
    refreshing_since: float | None = None
    overdue: bool = False
    paths: set[object] = field(default_factory=set)
    """The call stacks from which it has entered a method without screen refresh since it became overdue."""


class PythonPlayer(Player):
    def __init__(self, program: Program, report: Report, **settings: Any) -> None:
        """Block scripts, such as a test's, can reach a program's variables only on the Python engine."""
        if any(target.scripts for target in program.project.targets):
            settings |= {"engine": "python", "editable": True}
        super().__init__(program.project, report, **settings)
        self.no_refresh = False
        """The running script is in a method without screen refresh."""
        self.actors: dict[running.Sprite, Actor] = {}
        self.originals: dict[type[Actor], Actor] = {}
        self._watchdog = Watchdog(self._on_interrupt)
        self._in_script = False
        self.turn = Turn()
        self.call_depths: dict[tuple[int, CodeType], tuple[int, int]] = {}
        """The last `depth` and `via` that each frame passed to `refresh_if_inside`, keyed by its id and code."""
        if self.runtime.clock.real:
            self.runtime.scene.prepare()
        hats = [hat for kind in program.classes for member in members_of(kind).values() for hat in hats_of(member)]
        messages = [hat.option for hat in hats if hat.opcode == "event_whenbroadcastreceived"]
        menus = {}
        for kind, target, sprite in zip(program.classes, self.project.targets, self.runtime.originals, strict=False):
            menus[kind] = Menus(self.project, target, messages, report)
            members = members_of(kind)
            state: dict[str, Any] = {
                name: member for name, member in members.items() if isinstance(member, (Variable, *CONTAINERS))
            }
            state = {name: each._start if isinstance(each, Variable) else each for name, each in state.items()}
            self.originals[kind] = self._instantiate(kind, sprite, state | {"_menus": menus[kind]})
            for name, member in members.items():
                for hat in hats_of(member):
                    self.runtime.add_handler(sprite.family, self._handler(kind, name, hat, menus[kind]))
        for module in modules_of(program.classes):
            script.redirect_imported_sleep(module)
        for warning in program.warnings:
            report(warning)
        source = Source(program)
        report_lints(program, source, menus, report)
        self._guarded = source.guarded

    def step(self) -> None:
        with self._watchdog.watching(), script.redirecting_builtins():
            super().step()

    def close(self) -> None:
        self._watchdog.close()
        super().close()

    def yield_turn(self, signal: Signal | None = None) -> None:
        if not self._in_script:
            raise UsageError(
                titled("wait-outside-script", "only a script can wait"),
                tr("Call it from a method with a hat, such as @when_flag_clicked."),
            )
        no_refresh = self.no_refresh
        try:
            (self.runtime.no_refresh.pause if no_refresh else suspend)(signal)
        except GreenletExit:
            # A bare `except:` would resume a script that was stopped, so it stays suspended for ever instead.
            while self._is_guarded() and (_keeps_it_alive := getcurrent()):
                suspend()
            raise
        self.begin_turn(no_refresh)

    def _is_guarded(self) -> bool:
        frames = walk_stack(sys._getframe()) if self._guarded else ()
        return any((frame.f_code.co_filename, line) in self._guarded for frame, line in frames)

    @contextmanager
    def ending_script(self) -> Iterator[None]:
        """Wraps a block that ends its own script, so that the user's `except` cannot catch that."""
        try:
            yield
        except EndOfScript:
            if self._in_script and self._is_guarded():
                self.yield_turn(ASLEEP)
            raise

    def run_steps(self, steps: Steps) -> Any:
        return run_steps(steps, self.yield_turn)

    def create_clone(self, sprite: running.Sprite, original: str) -> None:
        runtime = self.runtime
        count, parent = runtime.clone_count, sprite if original == "_myself_" else runtime.sprites.get(original)
        control.create_clone(sprite, original)
        if parent and runtime.clone_count > count:
            self._instantiate(type(self.actors[parent]), parent.family.members[-1], vars(self.actors[parent]))
        if len(self.actors) > 2 * len(runtime.layers) + limits.CLONES:
            self.actors = {each: self.actors[each] for each in runtime.layers}

    def _instantiate(self, kind: type[Actor], sprite: running.Sprite, state: dict[str, Any]) -> Actor:
        """Makes the Python object for a sprite or clone, with its own copy of each list, set and dictionary."""
        actor = self.actors[sprite] = object.__new__(kind)
        vars(actor).update(_copied(state, sprite, {}))
        actor._sprite, actor._python_player, actor.stage = sprite, self, self.actors[self.runtime.stage]
        sprite.variables |= {name: VariableView(actor, each) for name, each in declared(kind, Variable).items()}
        sprite.lists |= {name: cast(list[Value], ListView(actor, each)) for name, each in declared(kind, List).items()}
        return actor

    def _handler(self, kind: type[Actor], name: str, hat: Hat, menus: Menus) -> Handler:
        def run(sprite: running.Sprite) -> Steps:
            yield from self.runtime.no_refresh.run(self._run_script, self.actors[sprite], name)

        def condition(sprite: running.Sprite) -> bool:
            assert hat.condition
            self._in_script = False
            running_before = script.RUNNING.set(self.actors[sprite])
            try:
                return bool(hat.condition(self.actors[sprite]))
            except Exception as error:
                self.runtime.report(explain_error(error, self.actors[sprite]))
                return False
            finally:
                script.RUNNING.reset(running_before)

        place = place_at(inspect.unwrap(getattr(kind, name)).__code__)
        option, slots = hat.option, BLOCKS[hat.opcode].slots
        if option and (menu := next(iter(slots.values())).menu):
            option = from_units(menus.check(menu, option, place))
        description = tr('the script "{name}" of "{sprite}"', name=name, sprite=kind._start.name)
        return Handler(hat.opcode, option, run, condition if hat.condition else None, description, place)

    def _run_script(self, actor: Actor, name: str) -> None:
        """An error stops this script, and the others go on."""
        self.begin_turn(no_refresh=False)
        script.RUNNING.set(actor)
        try:
            getattr(actor, name)()
        except (EndOfScript, RunawayScript, RecursionError, MemoryError):
            raise
        except Exception as error:
            if type(error) is ProjectError:
                raise
            self.runtime.report(explain_error(error, actor))
        except SystemExit:
            if self.runtime.clock.real:
                raise
            # In a headless run, exit() stops the game, and not the process that is testing it.
            actor.stop_all()

    def begin_turn(self, no_refresh: bool, turn: Turn | None = None) -> None:
        self.no_refresh, self._in_script, self.turn = no_refresh, True, turn or Turn()

    def check_for_a_loop(self, caller: FrameType) -> None:
        """A method without screen refresh may run long, but an overdue turn that repeats the same call is looping."""
        path = tuple((frame.f_code, frame.f_lasti) for frame, _ in walk_stack(caller))
        if path in self.turn.paths:
            self._stop_endless_loop(caller)
        self.turn.paths.add(path)

    def _on_interrupt(self, frame: FrameType) -> None:
        """Acts only while the user's own code is running, so that no block is interrupted halfway."""
        turn, now = self.turn, time.thread_time()
        turn.began = turn.began or now
        turn.refreshing_since = now if self.no_refresh else turn.refreshing_since or now
        turn.overdue = now - turn.began > MAX_TURN_SECONDS
        if not self._in_script or not is_user_code(frame.f_code):
            return
        self.runtime.scheduler.check_limits()
        if now - turn.refreshing_since > MAX_TURN_SECONDS:
            self._stop_endless_loop(frame)
        if self.no_refresh and self.runtime.no_refresh.should_suspend():
            suspend()
            turn.refreshing_since = None
            self.begin_turn(True, turn)

    def _stop_endless_loop(self, frame: FrameType) -> None:
        title = titled(
            "endless-loop", "this is in a loop that never lets anything else happen, so its script was stopped"
        )
        self.runtime.report(Diagnostic(title, place_at(frame.f_code, frame.f_lineno), tr(FORGOTTEN_REFRESH)))
        raise EndOfScript


def _copied(value: Any, sprite: running.Sprite, copies: dict[int, Any]) -> Any:
    """Copies nested containers too. Other objects, such as sprites, are shared."""
    if not isinstance(value, CONTAINERS):
        return value
    if id(value) not in copies:
        copies[id(value)] = twin = copy(value)
        if isinstance(twin, List):
            twin._sprite = sprite
        inner = twin.values() if isinstance(twin, dict) else twin
        if not isinstance(twin, set) and any(issubclass(kind, CONTAINERS) for kind in set(map(type, inner))):
            for key, item in list(twin.items() if isinstance(twin, dict) else enumerate(twin)):
                twin[key] = _copied(item, sprite, copies)
    return copies[id(value)]
