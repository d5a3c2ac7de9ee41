"""Looks up sprites and variables in a pupil's project, by approximate name or by behaviour."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import dist
from types import CodeType
from typing import TypeVar

from blockvm import model
from blockvm.diagnostics import suggestion
from blockvm.interpreter.blocks import BLOCKS, sensing
from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.devices import KEY_NAMES, is_key
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.tools.api.binding import NAMES
from blockvm.tools.api.errors import NotFound, similar
from blockvm.tools.api.hats import DECORATORS, hats_of
from blockvm.tools.api.menus import option_meant
from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.api.program import members_of
from blockvm.tools.editor.blocks import Guest, can_run
from blockvm.translation import comma_list, titled, tr, tr_noop

TRIAL_FRAMES = 5
Thing = TypeVar("Thing")


_MISSING = {
    "sprite": tr_noop("there is no sprite called {names}"),
    "variable": tr_noop("there is no variable or list called {names}"),
}


def missing(noun: str, wanted: Sequence[str], names: Iterable[str]) -> NotFound:
    names = list(names)
    if close := next(filter(None, (similar(name, names) for name in wanted)), None):
        hint = tr('Did you mean "{meant}"?', meant=close)
    else:
        hint = tr("It has: {options}.", options=comma_list(names[:20])) if names else tr("It has: none.")
    return NotFound(titled("unknown-" + noun, _MISSING[noun], names=_either(f'"{name}"' for name in wanted)), hint)


def _either(names: Iterable[str]) -> str:
    return tr("{item} or {next}", item="", next="").join(names)


def key_named(name: str) -> str:
    if is_key(key := name if name.isascii() and is_key(name) else option_meant(sensing.KEYS, name) or name):
        return key
    raise NotFound(titled("unknown-key", 'there is no key called "{name}"', name=name), suggestion(name, KEY_NAMES))


def sprites_of(player: Player) -> list[Sprite]:
    pairs = zip(player.project.sprites, player.runtime.originals[1:], strict=True)
    return [sprite for target, sprite in pairs if not isinstance(target, Guest)]


def sprite_called(player: Player, names: Sequence[str]) -> Sprite:
    return _first_called("sprite", names, [(sprite.family.name, sprite) for sprite in sprites_of(player)])


def variable_called(player: Player, names: Sequence[str]) -> tuple[Sprite, str]:
    """Returns the owner and the exact name of a variable or list."""
    owners = [player.runtime.stage, *sprites_of(player)]
    found = [(name, (owner, name)) for owner in owners for name in (*owner.variable_names(), *owner.lists)]
    return _first_called("variable", names, found)


def _first_called(noun: str, wanted: Sequence[str], things: list[tuple[str, Thing]]) -> Thing:
    for spelling in (str, _loosely):
        for name in wanted:
            for own_name, thing in things:
                if spelling(own_name) == spelling(name):
                    return thing
    raise missing(noun, wanted, (name for name, _ in things))


def _loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def sprite_using(player: Player, blocks: Sequence[str]) -> Sprite:
    for sprite in sprites_of(player):
        if uses(player, sprite, blocks):
            return sprite
    raise NotFound(titled("not-found", "no sprite uses {blocks}", blocks=_either(blocks)))


def uses(player: Player, sprite: Sprite, blocks: Sequence[str]) -> bool:
    """Whether its scripts have any of these blocks or hats, by their names in Python."""
    known = {*NAMES.values(), *DECORATORS.values()}
    for block in blocks:
        if block not in known:
            title = titled("unknown-block", 'there is no block called "{typed}"', typed=block)
            raise NotFound(title, suggestion(block, sorted(known)))
    return not _words_of(player, sprite).isdisjoint(blocks)


def sprite_moved_by(player: Player, key: str, step: Callable[[], object]) -> Sprite:
    """Plays a few frames without the key and a few with it. A sprite that moves in both must mention the key."""

    def moves() -> dict[Sprite, float]:
        distances = dict.fromkeys(sprites_of(player), 0.0)
        for _ in range(TRIAL_FRAMES):
            before = {sprite: (sprite.x, sprite.y, sprite.direction) for sprite in distances}
            step()
            for sprite, pose in before.items():
                distances[sprite] += dist(pose, (sprite.x, sprite.y, sprite.direction))
        return distances

    key, alone = key_named(key), moves()
    player.runtime.keyboard.press(key)
    held = {sprite: distance for sprite, distance in moves().items() if distance}
    player.runtime.keyboard.release(key)
    aware = [sprite for sprite in sprites_of(player) if f"key {key.lower()}" in _words_of(player, sprite)]
    # One sprite may read the keys, and tell another to move.
    ranks = {sprite: (sprite in aware, sprite.visible, held[sprite]) for sprite in held if aware}
    if not (moved := [sprite for sprite in ranks if sprite in aware or not alone[sprite]]):
        raise NotFound(titled("not-found", 'no sprite moves when the key "{key}" is held', key=key))
    return max(moved, key=ranks.__getitem__)


def _words_of(player: Player, sprite: Sprite) -> set[str]:
    """The names of its blocks, and "key w" for each key that it mentions."""
    index = player.runtime.originals.index(sprite.family.members[0])
    if isinstance(player, PythonPlayer):
        return set(_python_words(members_of(type(player.actors[sprite])).values()))
    return set(_block_words(player.project.targets[index]))


def _block_words(target: model.Target) -> Iterator[str]:
    scripts = (script for script in target.scripts if can_run(script))
    for block in (inner for script in scripts for each in script.blocks for inner in each.walk()):
        behaviour = BLOCKS[block.opcode].behaviour if block.opcode in BLOCKS else None
        yield DECORATORS.get(block.opcode) or (behaviour and NAMES.get(behaviour)) or ""
        if isinstance(key := (block.fields | block.inputs).get("KEY_OPTION"), str):
            yield f"key {key.lower()}"


def _python_words(members: Iterable[object]) -> Iterator[str]:
    pending: list[object] = []
    for member in members:
        yield from (DECORATORS[hat.opcode] for hat in hats_of(member))
        pending += [getattr(getattr(member, "__wrapped__", member), "__code__", None)]
        pending += [hat.option for hat in hats_of(member)]
    for each in pending:
        if isinstance(each, CodeType):
            yield from each.co_names
            pending += each.co_consts
        elif isinstance(each, str):
            yield f"key {option_meant(sensing.KEYS, each) or each}".lower()
