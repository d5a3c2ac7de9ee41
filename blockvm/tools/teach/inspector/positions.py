"""Finds the line of the user's own text at which a thread stands."""

from dataclasses import replace
from types import CodeType, FrameType, GeneratorType

from greenlet import greenlet

from blockvm import model
from blockvm.diagnostics import Place
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.thread import Thread
from blockvm.tools.api.director import Director
from blockvm.tools.api.mistakes import is_pupils, place_at
from blockvm.tools.language import Source, parse_project, print_target
from blockvm.tools.language.languages import language_of_project


class Positions:
    """For a project in blocks these are lines of .blk, and for one in Python, lines of that."""

    def __init__(self, player: Player) -> None:
        self._in_python = isinstance(player, Director)
        self._procedures = player.linker.procedures
        self._lines: dict[ir.Procedure, dict[int, Place]] = {}

    def is_script(self, code: CodeType) -> bool:
        return is_pupils(code) if self._in_python else id(code) in self._procedures

    def of_frame(self, frame: FrameType) -> Place | None:
        if not self.is_script(frame.f_code):
            return None
        if self._in_python:
            return place_at(frame.f_code, frame.f_lineno)
        procedure = self._procedures[id(frame.f_code)].whole
        if procedure not in self._lines:
            places = (statement.source.place for statement in ir.walk(procedure.body))
            self._lines[procedure] = {place.line: place for place in places if place}
        return self._lines[procedure].get(frame.f_lineno)

    def of_thread(self, thread: Thread) -> Place | None:
        """The innermost, following it into custom blocks. One that has not begun stands at its hat."""
        place = thread.handler.place
        steps: object = thread.steps
        while isinstance(steps, GeneratorType) and steps.gi_frame and steps.gi_suspended:
            place, held = self.of_frame(steps.gi_frame) or place, steps.gi_frame.f_locals
            if isinstance(stack := held.get("stack"), greenlet):
                frame = stack.gr_frame
                while frame and not self.of_frame(frame):
                    frame = frame.f_back
                return self.of_frame(frame) if frame else place
            steps = held["calls"][-1] if held.get("calls") else steps.gi_yieldfrom
        return place


def with_lines(project: model.Project) -> model.Project:
    """A project from Scratch has no lines, so it is written out as text and read again."""
    if all(block.place for target in project.targets for script in target.scripts for block in script.blocks[:1]):
        return project
    stage, *sprites = (replace(target, lists={name: [] for name in target.lists}) for target in project.targets)
    printed = replace(project, stage=stage, sprites=sprites)
    blocks = language_of_project(project)
    texts = [Source(f"{target.name}.blk", print_target(target, printed, blocks)) for target in printed.targets]
    stage, *sprites = (
        replace(target, scripts=[], notes=[], variables=dict(target.variables), lists=dict(target.lists))
        for target in project.targets
    )
    reread = replace(project, stage=stage, sprites=sprites)
    parse_project(reread, zip(reread.targets, texts, strict=True))
    return reread
