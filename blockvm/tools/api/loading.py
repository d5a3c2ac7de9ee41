"""Loads a program from a .py file. That runs it, so pass only a file that the user has named."""

import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any

from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.tools.api.classes import no_play
from blockvm.tools.api.hints import explain_error
from blockvm.tools.api.program import Program, actors_in
from blockvm.translation import titled, tr

_LOADING: ContextVar[bool] = ContextVar("a file is being read", default=False)


class _Played(BaseException):
    """Stops a file at its call of `play`. It is not an `Exception`, so that the file does not catch it."""

    def __init__(self, program: Program) -> None:
        self.program = program


def return_to_loader(program: Program) -> None:
    """Does not return if `PythonFile` is loading the caller, since the loader then plays the program."""
    if _LOADING.get():
        raise _Played(program)


class PythonFile:
    """Runs a file as Python would, up to its call of `play`. Any error is raised as a `ProjectError`."""

    def __init__(self, path: Path, name: str = "__main__") -> None:
        self.path = path
        self._module = ModuleType(name)
        self._module.__file__ = str(path.absolute())
        self.names: dict[str, Any] = vars(self._module)
        self.files = {path}
        """This file, and the modules that it imported from its folder."""
        self._played: Program | None = None

    def run(self) -> "PythonFile":
        source, reading = self.path.read_bytes(), _LOADING.set(True)
        linecache.checkcache()
        try:
            with self._importing_from_folder():
                exec(compile(source, self.names["__file__"], "exec", dont_inherit=True), self.names)
        except _Played as played:
            self._played = played.program
        except (Exception, SystemExit) as error:
            raise ProjectError(explain_error(error)) from None
        finally:
            _LOADING.reset(reading)
        return self

    @property
    def has_program(self) -> bool:
        return bool(self._played or actors_in(self.names))

    def program(self) -> Program:
        place = Place(str(self.path))
        if not self.has_program:
            hint = tr('A program has a class such as "class Cat(Sprite):", and ends with play(Cat).')
            raise ProjectError(Diagnostic(titled("no-sprites", "this file has no sprites"), place, hint))
        if not (program := self._played):
            program = Program(classes := actors_in(self.names))
            program.warnings.append(no_play(", ".join(each.__name__ for each in classes), place))
        program.project.name = program.project.name or self.path.stem
        return program

    @contextmanager
    def _importing_from_folder(self) -> Iterator[None]:
        """Unloads those modules afterwards, so that edits are seen and each program has its own `my_sprites`."""
        folder, known, writes = self.path.absolute().parent, set(sys.modules), sys.dont_write_bytecode
        sys.path.insert(0, str(folder))
        sys.path_importer_cache.pop(str(folder), None)
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            for name in sys.modules.keys() - known:
                root = folder / name.partition(".")[0]
                file = getattr(sys.modules[name], "__file__", None)
                if Path(file).is_relative_to(root) or file == f"{root}.py" if file else root.is_dir():
                    self.files |= {Path(file)} if file else set()
                    del sys.modules[name]
            sys.path.remove(str(folder))
            sys.dont_write_bytecode = writes
