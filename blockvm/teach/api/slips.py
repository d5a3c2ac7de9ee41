"""Finds lines that Python accepts but that would do nothing, before the program starts."""

import inspect
import linecache
import re
from collections.abc import Iterator

from blockvm.diagnostics import Diagnostic
from blockvm.teach.api.mistakes import place_at

STATEMENT = re.compile(r"\s*self\.(?P<name>\w+)(?P<call>\(.*\))?\s*(#.*)?\s*")
BRACKETS = "A block runs only if brackets follow its name, as in self.next_costume()."
NO_YIELD = 'Write self.refresh() in place of its "yield". Blocks such as self.wait(1) wait by themselves.'


def idle_lines(kind: type, method: object) -> Iterator[Diagnostic]:
    """A block that is named but not called, or a call of a generator whose steps nobody takes."""
    if not inspect.isfunction(function := getattr(method, "__wrapped__", method)):
        return
    code = function.__code__
    for line in sorted({line for _, _, line in code.co_lines() if line}):
        if not (found := STATEMENT.fullmatch(linecache.getline(code.co_filename, line))):
            continue
        member = inspect.unwrap(getattr(kind, found["name"], None))  # type: ignore[arg-type]
        if not found["call"] and inspect.isfunction(member):
            yield Diagnostic("this line does nothing", place_at(code, line), BRACKETS, "warning")
        elif inspect.isgeneratorfunction(member):
            title = f'this line does nothing, because "{found["name"]}" has a "yield"'
            yield Diagnostic(title, place_at(code, line), NO_YIELD, "warning")
