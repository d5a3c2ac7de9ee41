"""What is wrong with a project, kept as data until it is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Place(NamedTuple):
    """A stretch of one line of a file. Lines and columns count from 1, in characters."""

    file: str
    line: int = 0
    column: int = 1
    width: int = 1
    text: str = ""
    """The whole line, for the excerpt."""


@dataclass(frozen=True)
class Diagnostic:
    title: str
    place: Place | None = None
    hint: str = ""
    severity: Literal["error", "warning"] = "error"

    def render(self) -> str:
        where = f"\n  {self.place.file}:{self.place.line}:{self.place.column}" if self.place else ""
        return f"{self.severity}: {self.title}{where}" + (f"\n  {self.hint}" if self.hint else "")


Report = Callable[[Diagnostic], None]
"""Takes a problem that does not stop the work at hand."""


class ProjectError(Exception):
    """A fault in the user's project, as opposed to one in blockvm."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__("\n\n".join(diagnostic.render() for diagnostic in diagnostics))
        self.diagnostics = diagnostics
