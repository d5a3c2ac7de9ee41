"""Saved games: a project's cloud variables, kept in a file from one run to the next."""

import hashlib
import json
import math
import re
import time
from dataclasses import replace
from pathlib import Path

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError, Report, megabytes, reason_for
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.values import to_literal, to_text, to_value
from blockvm.model import Literal, Project
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.formats.saving import save_file
from blockvm.translation import Title, titled, tr

SECONDS_BETWEEN_SAVES = 1.0


def saves_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("blockvm", appauthor=False) / "saves"


def default_file(project: Project) -> Path:
    """Projects often share a name, so the file's name also has a hash of the project's path."""
    place = bytes(project.path.resolve()) if project.path else b""
    name = re.sub(r"[^A-Za-z0-9]+", "-", project.name)[:40].strip("-") or "project"
    return saves_folder() / f"{name}-{hashlib.sha256(place).hexdigest()[:16]}.json"


class Save:
    """One project's file. A file that belongs to another project, or cannot be read, is never written over."""

    def __init__(self, path: Path, project: Project, report: Report) -> None:
        self._path, self._owner, self._report = path, project.name, report
        self._names = project.saved_variables()
        self._is_usable, self._is_damaged = True, False
        self._saved = self._read()
        self._runtime: Runtime | None = None
        self._last_seen: dict[str, Literal] = {}
        self._next_save = 0.0

    def restored(self, project: Project) -> Project:
        """The compiler must see the saved values, since it infers each variable's type from what it starts with."""
        variables = project.stage.variables | self._saved_values()
        return replace(project, stage=replace(project.stage, variables=variables))

    def attach(self, runtime: Runtime) -> None:
        self._runtime = runtime
        # A Python program has overwritten the restored values with its own starting ones.
        for name, value in self._saved_values().items():
            runtime.stage.variables[name].value = to_value(value)
        self._last_seen = self._values(runtime)

    def after_frame(self) -> None:
        if time.perf_counter() >= self._next_save:
            self.write()

    def write(self) -> None:
        """Does nothing unless a value has changed since the last successful write."""
        if not (self._runtime and self._is_usable) or (values := self._values(self._runtime)) == self._last_seen:
            return
        self._next_save = time.perf_counter() + SECONDS_BETWEEN_SAVES
        saved = {"project": self._owner, "variables": self._saved | values}
        data = json.dumps(saved, ensure_ascii=False, indent=2).encode("utf-8", "backslashreplace") + b"\n"
        if len(data) > limits.SAVE_BYTES:
            self._last_seen = values
            self._warn(
                titled(
                    "not-saved",
                    "the game was not saved, because its cloud variables take over {limit}",
                    limit=megabytes(limits.SAVE_BYTES),
                )
            )
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self._is_damaged:
                self._path.replace(self._backup_path())
                self._is_damaged = False
            save_file(self._path, data)
            self._last_seen = values
        except OSError as error:
            self._warn(
                titled(
                    "not-saved",
                    'the game could not be saved in "{path}": {reason}',
                    path=self._path,
                    reason=reason_for(error),
                )
            )
        except ProjectError as error:
            self._warn(titled("not-saved", "the game could not be saved: {reason}", reason=error.diagnostics[0].title))

    def _saved_values(self) -> dict[str, Literal]:
        return {name: self._saved[name] for name in self._names if name in self._saved}

    def _values(self, runtime: Runtime) -> dict[str, Literal]:
        return {name: _for_json(to_literal(runtime.stage.variables[name].value)) for name in self._names}

    def _read(self) -> dict[str, Literal]:
        try:
            with self._path.open("rb") as file:
                saved = json.loads(file.read(limits.SAVE_BYTES), parse_int=float)
            owner, variables = saved["project"], dict(saved["variables"])
            if not all(isinstance(value, Literal) for value in variables.values()):
                raise ValueError
        except FileNotFoundError:
            return {}
        except OSError as error:
            self._is_usable = False
            self._warn(
                titled(
                    "unreadable-save",
                    'the saved game "{path}" cannot be read: {reason}',
                    path=self._path,
                    reason=reason_for(error),
                ),
                tr("Nothing will be saved."),
            )
            return {}
        except (ValueError, TypeError, KeyError, RecursionError):
            self._is_damaged = True
            hint = tr(
                'The game starts afresh. When it is next saved, that file becomes "{name}".',
                name=self._backup_path().name,
            )
            self._warn(titled("damaged-save", 'the saved game "{path}" is damaged', path=self._path), hint)
            return {}
        if owner != self._owner:
            self._is_usable = False
            hint = tr("It is left as it is, and nothing will be saved. Give --saves another file.")
            self._warn(
                titled(
                    "foreign-save",
                    'the saved game "{path}" belongs to another project, "{owner}"',
                    path=self._path,
                    owner=owner,
                ),
                hint,
            )
            return {}
        return variables

    def _backup_path(self) -> Path:
        path = self._path
        while (path := path.with_name(path.name + ".damaged")).exists():
            pass
        return path

    def _warn(self, title: Title, hint: str = "") -> None:
        self._report(Diagnostic(title, hint=hint, severity="warning"))


def _for_json(value: Literal) -> Literal:
    if type(value) is not float:
        return value
    return plain_number(value) if math.isfinite(value) else to_text(value)
