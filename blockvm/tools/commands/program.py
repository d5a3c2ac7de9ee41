"""Plays a program that is written in Python, for `python main.py` and for `blockvm run main.py`."""

import argparse
import random
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError, system_failure
from blockvm.interpreter.player import Player
from blockvm.model import STAGE_HEIGHT, STAGE_WIDTH, Project
from blockvm.tools.api.assets import Monitor
from blockvm.tools.api.loading import PythonFile, return_to_loader
from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.api.program import Program, actors_in
from blockvm.tools.api.sprites import Actor
from blockvm.tools.commands import exit_status, playing, run_flags, show
from blockvm.tools.commands.terminal import Parser, language_in, prepare_streams
from blockvm.translation import tr, using_language


def play(
    *classes: type[Actor],
    monitors: Iterable[Monitor | str] = (),
    title: str = "",
    frame_rate: float = 30,
    tempo: float = 60,
    stage_width: int = STAGE_WIDTH,
    stage_height: int = STAGE_HEIGHT,
    high_quality_pen: bool = False,
    clone_cap: bool = True,
    fencing: bool = True,
    other_limits: bool = True,
    turbo: bool = False,
    cloud_variables: Iterable[str] = (),
) -> None:
    """Opens a window, clicks the green flag, and returns when it is closed.

    Name the sprites from back to front, or name none to play all those of the file.
    """
    caller = sys._getframe(1).f_globals
    settings = Project(
        name=title,
        path=Path(caller["__file__"]) if "__file__" in caller else None,
        frame_rate=frame_rate,
        tempo=tempo,
        stage_width=stage_width,
        stage_height=stage_height,
        high_quality_pen=high_quality_pen,
        clone_cap=clone_cap,
        fencing=fencing,
        other_limits=other_limits,
        turbo=turbo,
        cloud_variables=list(cloud_variables),
    )
    program = Program(classes or actors_in(caller), monitors, settings)
    return_to_loader(program)
    prepare_streams()
    # In a notebook, the arguments are the kernel's own.
    arguments = [] if "ipykernel" in sys.modules else sys.argv[1:]
    with using_language(language_in(arguments)[0]):
        parser = Parser(description=tr("Plays this project."))
        run_flags.add_arguments(parser)
        parser.set_defaults(refuse=parser.error)
        options = parser.parse_args(arguments)
        _seed(options)
        if status := exit_status(lambda: _play(program, options)):
            sys.exit(status)


def play_file(path: Path, options: argparse.Namespace) -> int:
    # As under `python`, a script may import a neighbour at any time.
    sys.path.append(str(path.absolute().parent))
    _seed(options)
    return _play(path if options.watch else PythonFile(path).run().program(), options)


def _seed(options: argparse.Namespace) -> None:
    if options.seed is not None:
        random.seed(options.seed)


def _play(program: Program | Path, options: argparse.Namespace) -> int:
    if isinstance(program, Program) and options.headless:
        return playing.play(lambda settings, report: PythonPlayer(program, report, **settings), options, show)
    run_flags.check_flags(options)
    run = _WindowRun(options)
    return playing.run_to_end(run, lambda: run.play(program))


class _WindowRun(playing.Run):
    """Shows problems over the stage. Given a path, it starts the program again whenever one of its files is saved."""

    def __init__(self, options: argparse.Namespace) -> None:
        from blockvm.tools.watching.watcher import Changes

        self._on_stage: list[Diagnostic] = []
        self._show_message: Callable[[str | None], None] = lambda text: None
        self._changes = Changes()
        self._player: Player | None = None
        super().__init__(options, self._show_everywhere)

    def play(self, program: Program | Path) -> Player:
        def after_frame(player: Player) -> Player:
            self.after_frame(player)
            if isinstance(program, Path) and player is self._player and self._changes.have_settled():
                player = self._restart(program, player)
            return player

        with self.window() as window:
            self._show_message = window.show_message
            first = self._read(program) if isinstance(program, Path) else self._start(program)
            self._player = first or self.player_of(Project())
            return window.play(self._player, self.options.frames, self.open_dropped, after_frame)

    def _show_everywhere(self, problem: Diagnostic) -> None:
        show(problem)
        # Only errors and the pupil's own lines go on the stage. A missing speaker is no reason to cover the game.
        if problem.place or problem.severity == "error":
            from blockvm.tools.watching.watcher import stage_message

            self._on_stage.append(problem)
            self._show_message(stage_message(sorted(self._on_stage, key=lambda each: each.severity)))

    def _start(self, program: Program) -> Player:
        return self.prepare(PythonPlayer(program, self.report, **self.settings))

    def _restart(self, path: Path, old: Player) -> Player:
        """The old version plays on while the new one has errors."""
        if new := self._read(path):
            old.close()
            new.runtime.green_flag()
            self._player = new
        return new or old

    def _read(self, path: Path) -> Player | None:
        self.problems.clear()
        self._on_stage.clear()
        self._show_message(None)
        self._changes.watch([path, *self._changes.loaded])
        file = PythonFile(path)
        try:
            return self._start(file.run().program())
        except ProjectError as error:
            for problem in error.diagnostics:
                self.report(problem)
                file.files |= {Path(problem.place.file)} if problem.place else set()
        except OSError as error:
            self.report(Diagnostic(system_failure(error)))
        finally:
            self._changes.watch(file.files - self._changes.loaded.keys())
        return None
