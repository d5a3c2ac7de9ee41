"""What the inspector lists, as plain rows."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import DONE, Thread
from blockvm.tools.teach.inspector.stepper import Stepper
from blockvm.tools.window.monitors.readings import rounded_text_of
from blockvm.translation import tr

PREVIEW_ITEMS = 12


class Row(NamedTuple):
    label: str
    text: str = ""
    style: str = "plain"
    """Or "heading", "lit", "variable", "list" or "item"."""
    subject: object = None
    """What a click on it chooses, or opens and shuts."""
    is_open: bool = False


def thread_rows(stepper: Stepper, first: int, count: int) -> tuple[list[Row], int]:
    """Some of the rows, and how many there are in all."""
    threads = [each for each in stepper.player.runtime.scheduler.threads if each.paused is not DONE]
    sprites, rows = sprites_by_thread(stepper), []
    for thread in threads[first : first + count]:
        is_next = stepper.stopped is not None and stepper.stopped[0] is thread
        place = stepper.stopped[1] if stepper.stopped and is_next else stepper.positions.of_thread(thread)
        where = f"{PurePath(place.file).name}:{place.line}" if place else ""
        label = f"{name_of(sprites[thread]) if thread in sprites else ''}  {where}"
        text = place.text.strip() if place else ""
        rows.append(Row(label, text, "lit" if is_next else "plain", thread, thread is stepper.followed))
    return rows, len(threads)


def sprites_by_thread(stepper: Stepper) -> dict[Thread, Sprite]:
    return {thread: sprite for sprite in stepper.player.runtime.layers for thread in sprite.threads.values()}


def name_of(sprite: Sprite) -> str:
    if sprite.is_stage:
        return tr("Stage")
    return f"{sprite.family.name} #{sprite.family.members.index(sprite)}" if sprite.is_clone else sprite.family.name


def data_rows(sprites: list[Sprite], opened: set[object], first: int, count: int) -> tuple[list[Row], int]:
    """As `thread_rows`. Only the values that show are read, however long the lists are."""
    rows, total = list[Row](), 0
    for sprite, name, size in _stretches(sprites, opened):
        for index in range(max(first - total, 0), min(size, first + count - total)):
            rows.append(_row(sprite, name, index, opened))
        total += size
    return rows, total


def _stretches(sprites: list[Sprite], opened: set[object]) -> Iterator[tuple[Sprite, str | None, int]]:
    """A sprite's heading with its variables, and then each of its lists, with how many rows they take."""
    for sprite in sprites:
        if sprite.variables or sprite.lists:
            yield sprite, None, 1 + len(sprite.variables) * (sprite in opened)
        for name, items in sprite.lists.items() if sprite in opened else ():
            yield sprite, name, 1 + len(items) * ((sprite, name) in opened)


def _row(sprite: Sprite, name: str | None, index: int, opened: set[object]) -> Row:
    if name is None and index == 0:
        return Row(name_of(sprite), "", "heading", sprite, sprite in opened)
    if name is None:
        name = list(sprite.variables)[index - 1]
        return Row(name, rounded_text_of(sprite.variables[name].value), "variable")
    items = sprite.lists[name]
    if index:
        return Row(str(index), rounded_text_of(items[index - 1]), "item")
    preview = ", ".join(map(rounded_text_of, items[:PREVIEW_ITEMS]))
    return Row(f"{name} ({len(items)})", preview, "list", (sprite, name), (sprite, name) in opened)
