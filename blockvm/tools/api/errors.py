"""The API's errors, and how to find the line of the user's code that caused one."""

import linecache
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FrameType

from blockvm.diagnostics import Diagnostic, Place, ProjectError, closest
from blockvm.translation import Title, sentences, titled, tr

_LIBRARIES = (str(Path(__file__).parents[2] / "_")[:-1], *map(sysconfig.get_path, ("stdlib", "purelib")), "<frozen")
PLAYED = "__blockvm_played__"
"""A global of the main module. While it is False, the user is reminded at exit to call `play`."""


class UsageError(ProjectError, SystemExit):
    """It is a `SystemExit`, so that Python prints it with no traceback if nothing catches it."""

    def __init__(self, title: Title, hint: str, place: Place | None = None) -> None:
        super().__init__(Diagnostic(title, place or place_of_caller(), hint))
        self.code = str(self)
        note_played()


class NotFound(KeyError):
    def __init__(self, title: Title, hint: str = "") -> None:
        super().__init__(title, hint)
        self.title, self.hint = title, hint

    def __str__(self) -> str:
        """A plain `KeyError` would put quotes round the sentence."""
        return sentences(tr("{summary}.", summary=self.title), self.hint) if self.hint else self.title


def out_of_frames(frames: int) -> ProjectError:
    hint = tr("If it really needs longer, allow more with --frames.")
    return ProjectError(
        Diagnostic(
            titled("test-too-long", "the test was still waiting here after {frames:,} frames", frames=frames), hint=hint
        )
    )


def note_played() -> None:
    if PLAYED in (main := vars(sys.modules["__main__"])):
        main[PLAYED] = True


def is_user_code(code: CodeType) -> bool:
    """Excludes libraries, and the methods that dataclasses and named tuples generate."""
    is_generated = code.co_filename == "<string>" and code.co_name.startswith("__")
    # In a packed program, the bundled modules have relative paths.
    is_packed = hasattr(sys, "frozen") and not Path(code.co_filename).is_absolute() and code.co_filename != "<string>"
    return not is_generated and not is_packed and not code.co_filename.startswith(_LIBRARIES)


def place_in(file: str, line: int) -> Place:
    text = linecache.getline(file, line).rstrip()
    return Place(file, line, len(text) - len(text.lstrip()) + 1, len(text.lstrip()), text)


def place_at(code: CodeType, line: int | None = None) -> Place:
    return place_in(code.co_filename, line or code.co_firstlineno)


def place_of_caller() -> Place | None:
    return _first_place(traceback.walk_stack(sys._getframe()))


def place_of_error(error: BaseException) -> Place | None:
    return _first_place(reversed(list(traceback.walk_tb(error.__traceback__))))


def _first_place(frames: Iterable[tuple[FrameType, int]]) -> Place | None:
    return next((place_at(frame.f_code, line) for frame, line in frames if is_user_code(frame.f_code)), None)


def similar(typed: str, names: Iterable[str]) -> str | None:
    """Many Chinese names have only two characters, and then one match is enough."""
    return closest(typed, names, cutoff=0.5 if len(typed) <= 2 and not typed.isascii() else 0.6)
