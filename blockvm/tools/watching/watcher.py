"""Loads a project again whenever one of its files is saved."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from blockvm.diagnostics import Diagnostic, ProjectError, Report, system_failure
from blockvm.interpreter.player import Player
from blockvm.model import Project
from blockvm.tools.editor.memory import Memory
from blockvm.tools.formats import load_project
from blockvm.tools.formats.folder import MANIFEST, is_text_project
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.watching.migration import migrate

POLL_INTERVAL = 0.05

_Stamps = dict[Path, tuple[int, ...] | None]


class Changes:
    """Polls the files between frames, which needs no thread and works on every file system."""

    def __init__(self) -> None:
        self.loaded: _Stamps = {}
        self._seen: _Stamps = {}
        self._next_poll = 0.0

    def watch(self, paths: Iterable[Path]) -> None:
        """Records the current state of these files as loaded."""
        self.loaded |= {each: _stamp(each) for each in paths}

    def have_settled(self) -> bool:
        """Whether a file has changed and two polls in a row agree, since an editor may save in several steps."""
        if (now := time.perf_counter()) < self._next_poll:
            return False
        self._next_poll = now + POLL_INTERVAL
        before, self._seen = self._seen, {path: _stamp(path) for path in self.loaded}
        return self._seen == before != self.loaded


class Watcher:
    def __init__(
        self, path: Path, start: Callable[[Project], Player], report: Report, show: Callable[[str | None], None]
    ) -> None:
        """`show` puts a message on the stage, or takes it away."""
        self._path, self._start, self._report, self._show = path, start, report, show
        self._memory = Memory()
        self._changes = Changes()
        self._player: Player | None = None

    def first_player(self) -> Player:
        """If the project has errors, an empty stage shows them until they are fixed."""
        self._player = self._start(self._load() or Project())
        return self._player

    def after_frame(self, player: Player) -> Player:
        # A file that was dropped on the window has taken over, and is not watched.
        if player is not self._player or not self._changes.have_settled() or not (project := self._load()):
            return player
        self._player = migrate(player, project, self._start)
        return self._player

    def _load(self) -> Project | None:
        path, project, text = self._path, None, None
        folder = path if path.is_dir() else path.parent
        is_text = is_text_project(path)
        # Stamps are taken first, so that a save during loading is noticed. A folder's stamp changes with its listing.
        watched = {path, *self._changes.loaded, *((folder, folder / MANIFEST) if is_text else ())}
        self._changes.watch(watched)
        try:
            text = TextProject(path, self._report, read_list=self._memory.parse_items) if is_text else None
            project = text.load(self._memory.lines) if text else load_project(path, self._report)
            self._show(None)
        except ProjectError as error:
            self._show_errors(*error.diagnostics)
        except OSError as error:
            self._show_errors(Diagnostic(system_failure(error)))
        if text:
            used = {
                *text.files.used,
                *text.files.listed,
                *(file.parent for file in text.files.used),
                *folder.glob("*/"),
            }
            self._changes.watch(each for each in used - watched if not each.name.startswith("."))
        return project

    def _show_errors(self, *problems: Diagnostic) -> None:
        for problem in problems:
            self._report(problem)
        self._show(stage_message(problems))


def stage_message(problems: Iterable[Diagnostic]) -> str:
    """The stage has no room for a whole path."""
    return "\n\n".join(each.without_folder().render() for each in problems)


def _stamp(path: Path) -> tuple[int, ...] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino
    return None
