"""What the inspector's panes list, as plain rows. Each row is made only when it is in view."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from pathlib import PurePath
from typing import Literal, NamedTuple

from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import DONE, Thread
from blockvm.tools.teach.inspector.call_stack import Call
from blockvm.tools.teach.inspector.debugger import Debugger
from blockvm.tools.teach.inspector.sources import Location
from blockvm.tools.window.monitors.readings import rounded_text_of
from blockvm.translation import tr

PREVIEW_ITEMS = 12


class Row(NamedTuple):
    label: str
    text: str = ""
    style: Literal["plain", "code", "call", "local", "log", "heading", "variable", "list", "item"] = "plain"
    subject: object = None
    """What a click on it acts on."""
    is_current: bool = False
    is_marked: bool = False
    """A line with a breakpoint, the thread that steps follow, or a sprite or list that is expanded."""


class Rows(NamedTuple):
    total: int
    at: Callable[[int], Row]


def listed(rows: Sequence[Row]) -> Rows:
    return Rows(len(rows), rows.__getitem__)


def code_rows(debugger: Debugger, file: str, current: Location | None) -> Rows:
    lines = debugger.source(file).lines

    def row(index: int) -> Row:
        location, text = Location(file, index + 1), lines[index].expandtabs(4)
        return Row(str(location.line), text, "code", location, location == current, location in debugger.breakpoints)

    return Rows(len(lines), row)


def file_rows(debugger: Debugger, shown: str | None) -> Rows:
    marked = {location.file for location in debugger.breakpoints}
    return listed(
        [Row("", PurePath(file).name, "code", file, file == shown, file in marked) for file in debugger.files]
    )


def call_rows(calls: list[Call], selected: int, is_whole: bool) -> Rows:
    rows = []
    for depth, call in enumerate(calls):
        rows.append(Row(call.title, str(call.location), "call", depth, depth == selected))
        if call.values:
            # The line may wrap between two values, but not round an equals sign.
            text = ",  ".join(f"{name}\xa0=\xa0{value}" for name, value in call.values.items())
            rows.append(Row("", text, "local", depth))
    return listed(rows if is_whole else [*rows, Row("", "…")])


def live_threads(debugger: Debugger) -> list[Thread]:
    return [thread for thread in debugger.player.runtime.scheduler.threads if thread.paused is not DONE]


def thread_rows(debugger: Debugger, selected: Thread | None) -> Rows:
    threads, sprites = live_threads(debugger), sprites_by_thread(debugger)

    def row(index: int) -> Row:
        thread = threads[index]
        call = next(debugger.calls(thread), None)
        text = debugger.source(call.location.file).text_at(call.location.line) if call else ""
        name = name_of(sprites[thread]) if thread in sprites else ""
        return Row(name, text, "plain", thread, thread is selected, thread is debugger.followed)

    return Rows(len(threads), row)


def sprites_by_thread(debugger: Debugger) -> dict[Thread, Sprite]:
    return {thread: sprite for sprite in debugger.player.runtime.layers for thread in sprite.threads.values()}


def name_of(sprite: Sprite) -> str:
    if sprite.is_stage:
        return tr("Stage")
    return f"{sprite.family.name} #{sprite.family.members.index(sprite)}" if sprite.is_clone else sprite.family.name


def variable_rows(sprites: list[Sprite], expanded: set[object]) -> Rows:
    groups = [group for sprite in sprites for group in _groups(sprite, expanded)]
    starts = [0, *accumulate(group.total for group in groups)]

    def row(index: int) -> Row:
        number = bisect_right(starts, index) - 1
        return groups[number].at(index - starts[number])

    return Rows(starts[-1], row)


def _groups(sprite: Sprite, expanded: set[object]) -> Iterator[Rows]:
    names = sprite.variable_names()
    if names or sprite.lists:
        yield listed([Row(name_of(sprite), "", "heading", sprite, is_marked=sprite in expanded)])
    if sprite in expanded:
        yield Rows(
            len(names), lambda at: Row(names[at], rounded_text_of(sprite.variables[names[at]].value), "variable")
        )
        yield from (_list_rows(sprite, name, (sprite, name) in expanded) for name in sprite.lists)


def _list_rows(sprite: Sprite, name: str, is_expanded: bool) -> Rows:
    items = sprite.lists[name]

    def row(index: int) -> Row:
        if index:
            return Row(str(index), rounded_text_of(items[index - 1]), "item")
        preview = ", ".join(map(rounded_text_of, items[:PREVIEW_ITEMS]))
        return Row(f"{name} ({len(items)})", preview, "list", (sprite, name), is_marked=is_expanded)

    return Rows(1 + len(items) * is_expanded, row)
