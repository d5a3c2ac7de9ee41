"""Moves a running game to a new version of its project. An edited value overrides the running one."""

from collections.abc import Callable, Mapping
from contextlib import closing
from copy import copy
from dataclasses import dataclass, replace

from blockvm.interpreter.player import Player
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.values import to_literal
from blockvm.model import SPRITE_SETTINGS, Block, Project, Script, Target
from blockvm.tools.watching.resuming import Resumer, message_hat


@dataclass
class _TargetPair:
    """A sprite that is in both versions."""

    old: Target
    new: Target
    members: list[Sprite]
    resumer: Resumer

    def __post_init__(self) -> None:
        self.variables = _unedited(self.old.variables, self.new.variables)
        self.lists = _unedited(self.old.lists, self.new.lists)


def migrate(old: Player, project: Project, start: Callable[[Project], Player]) -> Player:
    """Returns the player for the new version, and closes the old one."""
    with closing(old):
        originals = zip(old.project.targets, old.runtime.originals, strict=True)
        known = {_key(target): (target, sprite.family.members) for target, sprite in originals}
        pairs = []
        for target in project.targets:
            before, members = known.get(_key(target)) or (Target(""), [])
            pairs.append(_TargetPair(before, target, members, Resumer(before, target, members)))
        stage, *sprites = (replace(each.new, scripts=[*each.new.scripts, *_extra_scripts(each)]) for each in pairs)
        new = start(replace(project, stage=stage, sprites=sprites))
        new.project = project
        successors: dict[Sprite, Sprite] = {}
        for each, original in zip(pairs, new.runtime.originals, strict=True):
            successors |= _carry_family(each, original)
        _carry_runtime(old, new, successors)
        for each, original in zip(pairs, new.runtime.originals, strict=True):
            each.resumer.resume(original, successors)
        _keep_thread_order(old.runtime, new.runtime, successors)
    return new


def _key(target: Target) -> str | None:
    return None if target.is_stage else target.name


def _unedited(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [name for name in new if name in old and repr(old[name]) == repr(new[name])]


def _extra_scripts(pair: _TargetPair) -> list[Script]:
    """The resuming scripts, and one that never runs, which shows type inference the clones and values carried over."""
    blocks = [Block("control_create_clone_of", {"CLONE_OPTION": "_myself_"})] * (len(pair.members) > 1)
    for name in pair.variables:
        values = (member.variables[name].value for member in pair.members)
        for value in {(type(value), value != value): value for value in values}.values():
            blocks.append(Block("data_setvariableto", {"VALUE": to_literal(value)}, {"VARIABLE": name}))
    return [Script([message_hat("never"), *blocks]), *pair.resumer.scripts]


def _carry_family(pair: _TargetPair, original: Sprite) -> dict[Sprite, Sprite]:
    clones = [original.clone() for _ in pair.members[1:]]
    original.family.members += clones
    original.runtime.layers += clones
    original.runtime.clone_count += len(clones)
    successors = dict(zip(pair.members, original.family.members, strict=False))
    for old, new in successors.items():
        for setting in SPRITE_SETTINGS:
            if new.is_clone or getattr(pair.old, setting) == getattr(pair.new, setting):
                setattr(new, setting, getattr(old, setting))
        if new.is_clone or pair.old.costume == pair.new.costume:
            new.set_costume(new.family.costume_indexes.get(old.costume_name, new.costume_index))
        new.effects, new.sound_effects = old.effects.copy(), old.sound_effects.copy()
        new.pen, new.instrument, new.bubble = copy(old.pen), old.instrument, old.bubble
        new.invalidate(changed=True)
        for name in pair.variables:
            new.variables[name].value = old.variables[name].value
        for name in pair.lists:
            new.lists[name][:] = old.lists[name]
    return successors


def _carry_runtime(old_player: Player, new_player: Player, successors: dict[Sprite, Sprite]) -> None:
    old, new = old_player.runtime, new_player.runtime
    new.clock.frame = old.clock.frame
    new.timer_start = new.clock.read() - (old.clock.read() - old.timer_start)
    new.mouse.wants_lock, new.mouse.is_locked = old.mouse.wants_lock, old.mouse.is_locked
    new.counter, new.questions.last_answer = old.counter, old.questions.last_answer
    new.scene.pen.take_ink_from(old.scene.pen)
    if old_player.project.tempo == new_player.project.tempo:
        new.tempo = old.tempo
    if old_player.project.monitors == new_player.project.monitors:
        new.monitors[:] = old.monitors
    if _layering(old_player.project) == _layering(new_player.project):
        new.layers[:] = [successors[sprite] for sprite in old.layers]
    else:
        # Clones go just behind their originals, as new ones do.
        rank = {sprite.family: index for index, sprite in enumerate(new.layers) if not sprite.is_clone}
        new.layers.sort(key=lambda sprite: (rank[sprite.family], not sprite.is_clone))


def _layering(project: Project) -> list[tuple[str, int]]:
    return [(sprite.name, sprite.layer) for sprite in project.sprites]


def _keep_thread_order(old: Runtime, new: Runtime, successors: dict[Sprite, Sprite]) -> None:
    """Games depend on which sprite moves first."""
    turns = {thread: turn for turn, thread in enumerate(old.scheduler.threads)}
    first_turns = {
        thread: min((turns[each] for each in sprite.threads.values() if each in turns), default=len(turns))
        for sprite, successor in successors.items()
        for thread in successor.threads.values()
    }
    new.scheduler.threads.sort(key=lambda thread: first_turns.get(thread, len(turns)))
