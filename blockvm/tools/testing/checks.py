"""Pairs a file of tests with the project under test. Either can be in blocks or in Python.

The Python API is imported late, since tests in blocks start sooner without it.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from blockvm.diagnostics import Diagnostic, Place, ProjectError, Report
from blockvm.interpreter.player import Player
from blockvm.model import Project
from blockvm.tools.editor.memory import Memory
from blockvm.tools.editor.reading import home_of
from blockvm.tools.formats import load_project
from blockvm.tools.testing.runner import RunOptions, run_test
from blockvm.tools.testing.suite import suite_added_to, suite_in_own_project
from blockvm.translation import titled, tr

if TYPE_CHECKING:
    from blockvm.tools.api.game import Game
    from blockvm.tools.api.loading import PythonFile


class Check(NamedTuple):
    name: str
    run: Callable[[], list[Diagnostic]]
    """Returns the failures, or an empty list if it passed."""


def is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


class Subject:
    """A project or a .py program that is to be tested. It is read when it is first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: list[Diagnostic] = []

    @staticmethod
    def is_program(path: Path) -> bool:
        """Whether a .py file is a program, rather than only tests."""
        return _read_python(path).has_program

    @cached_property
    def project(self) -> Project:
        if is_python(self.path):
            return _read_python(self.path).program().project
        return load_project(self.path, self.warnings.append)

    def start(self, run_options: RunOptions, project: Project, report: Report) -> Player:
        """`project` is `self.project`, perhaps with a file of tests added."""
        if not is_python(self.path):
            return _start_blocks(run_options, project, report)
        from blockvm.tools.api.player import PythonPlayer

        # A program is read afresh each time, since its modules may keep things from one test to the next.
        random.seed(run_options.seed)
        program = _read_python(self.path).program()
        program.project = project
        return PythonPlayer(program, report, seed=run_options.seed, engine=run_options.engine)

    def game(self, run_options: RunOptions) -> Game:
        from blockvm.tools.api.game import Game

        return Game(partial(self.start, run_options, self.project), run_options.timeout, run_options.max_frames)


def checks_of(file: Path, subject: Subject | None, run_options: RunOptions, memory: Memory) -> list[Check]:
    """With no subject, they test the project around the file. Raises `ProjectError` if that cannot be read."""
    if is_python(file):
        from blockvm.tools.testing.functions import run_function, test_functions

        home = home_of(file)
        new_game = partial(_game_for, file, subject or (Subject(home) if home else None), run_options)
        return [
            Check(name, partial(run_function, function, new_game, run_options.strict))
            for name, function in test_functions(file)
        ]
    if subject is None:
        suite, start = suite_in_own_project(file, memory), partial(_start_blocks, run_options)
    else:
        suite, start = suite_added_to(file, _copy(subject.project), memory), partial(subject.start, run_options)
    if suite.errors and (run_options.strict or not suite.tests):
        raise ProjectError(*suite.errors)
    return [Check(test.name, partial(run_test, suite, test, start, run_options)) for test in suite.tests]


def _read_python(path: Path) -> PythonFile:
    from blockvm.tools.api.loading import PythonFile

    return PythonFile(path).run()


def _start_blocks(run_options: RunOptions, project: Project, report: Report) -> Player:
    return Player(project, report, seed=run_options.seed, engine=run_options.engine, editable=True)


def _game_for(file: Path, subject: Subject | None, run_options: RunOptions) -> Game:
    if subject is None:
        hint = tr("Name the program first: blockvm test main.py {file}", file=file.name)
        raise ProjectError(
            Diagnostic(titled("no-project", "there is no project for these tests to play"), Place(str(file)), hint)
        )
    return subject.game(run_options)


def _copy(project: Project) -> Project:
    """Copies the parts of a project that a file of tests adds to."""
    stage = replace(project.stage, variables=dict(project.stage.variables), lists=dict(project.stage.lists))
    return replace(project, stage=stage, sprites=list(project.sprites), broadcasts=list(project.broadcasts))
