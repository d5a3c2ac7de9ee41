"""Finds lines that Python accepts but that would do nothing, before the program starts."""

import inspect
import linecache
import re
from collections.abc import Iterator

from blockvm import model
from blockvm.diagnostics import Diagnostic, closest
from blockvm.interpreter.blocks import looks
from blockvm.tools.api.mistakes import place_at

STATEMENT = re.compile(r"\s*self\.(?P<name>\w+)(?P<call>\(.*\))?\s*(#.*)?\s*")
NOUNS = dict.fromkeys(("touching", "go_to", "point_towards", "distance_to", "create_clone"), "sprite")
NOUNS |= {"switch_costume": "costume", "switch_backdrop": "backdrop"}
NOUNS |= {"start_sound": "sound", "play_sound_until_done": "sound"}
CHOICE = re.compile(rf"""\bself\.({"|".join(NOUNS)})\(["']([^"'\\]+)["']\)""")
BRACKETS = "A block runs only if brackets follow its name, as in self.next_costume()."
NO_YIELD = 'Write self.refresh() in place of its "yield". Blocks such as self.wait(1) wait by themselves.'


def slips_in(method: object, kind: type, project: model.Project, own: model.Target) -> Iterator[Diagnostic]:
    if not inspect.isfunction(function := getattr(method, "__wrapped__", method)):
        return
    code = function.__code__
    for line in sorted({line for _, _, line in code.co_lines() if line}):
        text = linecache.getline(code.co_filename, line)
        for title, hint in (*_idle_statement(text, kind), *_misspelt_names(text, project, own)):
            yield Diagnostic(title, place_at(code, line), hint, "warning")


def _idle_statement(text: str, kind: type) -> Iterator[tuple[str, str]]:
    """A block that is named but not called, or a call of a generator whose steps nobody takes."""
    if (found := STATEMENT.fullmatch(text)) and callable(member := getattr(kind, found["name"], None)):
        if not found["call"]:
            yield "this line does nothing", BRACKETS
        elif inspect.isgeneratorfunction(inspect.unwrap(member)):
            yield f'this line does nothing, because "{found["name"]}" has a "yield"', NO_YIELD


def _misspelt_names(text: str, project: model.Project, own: model.Target) -> Iterator[tuple[str, str]]:
    """As in Scratch, a block does nothing with a name that is not there."""
    for block, name in CHOICE.findall(text):
        noun = NOUNS[block]
        things = {"sprite": project.sprites, "costume": own.costumes, "backdrop": project.stage.costumes}
        names = [thing.name for thing in things.get(noun, own.sounds)]  # type: ignore[attr-defined]
        if name not in names and name not in looks.BACKDROPS.options and (close := closest(name, names)):
            yield f'there is no {noun} called "{name}"', f'Did you mean "{close}"?'
