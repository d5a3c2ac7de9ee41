"""Plain messages for what goes wrong in a pupil's program, which point at the pupil's own line."""

import linecache
import sys
import sysconfig
import traceback
from pathlib import Path
from types import CodeType, FrameType

from blockvm.diagnostics import Diagnostic, Place, ProjectError, closest

_LIBRARIES = (str(Path(__file__).parents[2]), *map(sysconfig.get_path, ("stdlib", "purelib")), "<frozen")


class Mistake(ProjectError):
    """Outside a script nothing catches it, so it shows itself without a traceback."""

    def __init__(self, title: str, hint: str, place: Place | None = None) -> None:
        super().__init__(Diagnostic(title, place or place_of_caller(), hint))
        if sys.excepthook is sys.__excepthook__:
            sys.excepthook = lambda kind, error, trace: (
                print(error, file=sys.stderr) if kind is Mistake else sys.__excepthook__(kind, error, trace)
            )


def is_pupils(code: CodeType) -> bool:
    """The methods that dataclasses and named tuples write for themselves have no file."""
    is_generated = code.co_filename == "<string>" and code.co_name.startswith("__")
    return not is_generated and not code.co_filename.startswith(_LIBRARIES)


def place_at(code: CodeType, line: int | None = None) -> Place:
    line = line or code.co_firstlineno
    text = linecache.getline(code.co_filename, line).rstrip()
    return Place(code.co_filename, line, len(text) - len(text.lstrip()) + 1, len(text.lstrip()), text)


def place_of_caller() -> Place | None:
    return _first_place(list(traceback.walk_stack(sys._getframe())))


def _first_place(frames: list[tuple[FrameType, int]]) -> Place | None:
    return next((place_at(frame.f_code, line) for frame, line in frames if is_pupils(frame.f_code)), None)


def explain_error(error: Exception, sprite: object) -> Diagnostic:
    if isinstance(error, Mistake):
        return error.diagnostics[0]
    place = _first_place(list(traceback.walk_tb(error.__traceback__))[::-1])
    return Diagnostic(f"{type(error).__name__}: {error}", place, _hint(error, sprite))


def _hint(error: Exception, sprite: object) -> str:
    if isinstance(error, ZeroDivisionError):
        return "Python cannot divide by 0. divide(a, b) gives Infinity instead, as Scratch does."
    if isinstance(error, NameError) and error.name and hasattr(sprite, error.name):
        return f'Did you mean "self.{error.name}"?'
    if isinstance(error, AttributeError) and error.name:
        if hasattr(stage := getattr(sprite, "stage", None), error.name) and error.obj is not stage:
            return f'It is the stage\'s: write "self.stage.{error.name}".'
        if close := closest(error.name, [name for name in dir(error.obj) if name[0] != "_"]):
            return f'Did you mean "{close}"?'
    return ""
