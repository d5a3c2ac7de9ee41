"""Reads a thread's call stack, in the user's own terms, from Python's frames."""

import reprlib
from collections.abc import Iterable, Iterator
from traceback import walk_stack
from types import CodeType, FrameType, GeneratorType
from typing import NamedTuple

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.support import recursion
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.no_refresh import NoRefresh
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import Value
from blockvm.tools.api.errors import is_user_code
from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.teach.inspector.instrumentation import DebugInfo
from blockvm.tools.teach.inspector.sources import Location
from blockvm.tools.window.monitors.readings import rounded_text_of


class Call(NamedTuple):
    title: str
    location: Location
    values: dict[str, str]
    """Its inputs and locals."""


def python_frames(innermost: FrameType | None) -> Iterator[FrameType]:
    """A greenlet's frames from the inside out, with those of the generators and greenlets that they are driving."""
    return _expanded(frame for frame, _ in walk_stack(innermost)) if innermost else iter(())


def suspended_frames(steps: object) -> Iterator[FrameType]:
    """The same for a generator, if it is suspended."""
    chain = []
    while isinstance(steps, GeneratorType) and steps.gi_frame and steps.gi_suspended:
        chain.append(steps.gi_frame)
        steps = steps.gi_yieldfrom
    return _expanded(reversed(chain))


def _expanded(frames: Iterable[FrameType]) -> Iterator[FrameType]:
    for frame in frames:
        if frame.f_code is NoRefresh.run.__code__:
            yield from python_frames(frame.f_locals["runner"].gr_frame)
        elif frame.f_code is recursion.__code__:
            for steps in reversed(frame.f_locals["calls"]):
                yield from suspended_frames(steps)
        yield frame


class CallReader:
    def __init__(self, player: Player, info: DebugInfo) -> None:
        self._in_python = isinstance(player, PythonPlayer)
        self._procedures = player.linker.procedures
        self._info = info
        self._locals: dict[ir.Procedure, dict[str, str]] = {}

    def is_user_code(self, code: CodeType) -> bool:
        """Generated code, such as a compiled script, has no file to show."""
        return self._in_python and not code.co_filename.startswith("<") and is_user_code(code)

    def location_of(self, frame: FrameType) -> Location | None:
        """None for blockvm's own code, and for the custom blocks that desugaring makes."""
        if self.is_user_code(frame.f_code):
            return Location(frame.f_code.co_filename, frame.f_lineno)
        procedure = self._procedures.get(id(frame.f_code))
        place = procedure.source.place if procedure else None
        return Location(place.file, frame.f_lineno) if place else None

    def calls(self, frames: Iterable[FrameType], is_waiting: bool) -> Iterator[Call]:
        """From the inside out. A thread `is_waiting` unless it has stopped at the start of a statement."""
        location: Location | None = None
        # Recursive calls share a local's variable, so the values of the outer ones are in the inputs of a helper.
        saved: dict[str, Value] = {}
        for frame in frames:
            here = self.location_of(frame)
            if here and self.is_user_code(frame.f_code):
                yield _python_call(frame, here)
            if not (procedure := self._procedures.get(id(frame.f_code))):
                continue
            if not (here and (hat := procedure.source.place)):
                saved = _inputs(frame, procedure.whole)
                continue
            # A long procedure is compiled in parts, and the innermost that is past the hat has the line.
            location = location or (here if here.line != hat.line else None)
            if not procedure.part_of:
                location = location or here
                values = _inputs(frame, procedure)
                values |= self._local_values(procedure, frame.f_locals["sprite"], location, is_waiting, saved)
                title = self._info.titles.get(Location(hat.file, hat.line), hat.text.strip())
                yield Call(title, location, {name: _literal(value) for name, value in values.items()})
                location, is_waiting, saved = None, False, {}

    def _local_values(
        self, procedure: ir.Procedure, sprite: Sprite, location: Location, is_waiting: bool, saved: dict[str, Value]
    ) -> dict[str, Value]:
        if procedure not in self._locals:
            assigned, names = ir.assigned_in(procedure.body), sprite.family.locals
            self._locals[procedure] = {names[each.name]: each.name for each in assigned if each.name in names}
        variables, in_scope = self._locals[procedure], self._info.locals_at.get(location, ())
        if is_waiting:
            in_scope = self._info.locals_inside.get(location, in_scope)
        # The parser adds a prime to a loop's variable that hides that of an outer loop.
        return {
            name.rstrip("'"): saved.get(variables[name], sprite.variables[variables[name]].value)
            for name in in_scope
            if name in variables
        }


def _inputs(frame: FrameType, procedure: ir.Procedure) -> dict[str, Value]:
    _sprite, *arguments = frame.f_code.co_varnames
    values = frame.f_locals
    return {each.name: values[argument] for each, argument in zip(procedure.parameters, arguments, strict=False)}


def _literal(value: Value) -> str:
    return f'"{rounded_text_of(value)}"' if type(value) is str else rounded_text_of(value)


def _python_call(frame: FrameType, location: Location) -> Call:
    shown = ((name, value) for name, value in frame.f_locals.items() if name.isidentifier() and name != "self")
    values = {name: rounded_text_of(value) if type(value) is float else reprlib.repr(value) for name, value in shown}
    return Call(frame.f_code.co_qualname.rpartition("<locals>.")[2], location, values)
