"""Merges what project.yaml says of sprites and of the project: settings, layers and monitors."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from blockvm.model import DATA_FIELDS, PROJECT_SETTINGS, SPRITE_SETTINGS, STAGE_SETTINGS, Monitor, Project, Target
from blockvm.tools.formats.folder import schema
from blockvm.tools.formats.folder.writer import monitor_row
from blockvm.tools.formats.folder.yaml_editing import Items, Kept, Patch
from blockvm.tools.formats.folder.yaml_text import format_inline
from blockvm.tools.merging.pairing import Versions, Winner, merged_order, versions_of, winner
from blockvm.tools.merging.resaving import restored_monitor
from blockvm.tools.merging.workspace import TargetMerge, Workspace
from blockvm.translation import tr

Sprites = dict[Versions[Target], Target]
"""Each sprite of the merged project, in the order of project.yaml."""


def taken_settings(work: Workspace, owner: str, sides: Iterable[object], keys: Iterable[str]) -> dict[str, Any]:
    """Those that only Scratch has changed. `sides` are the base, ours and theirs."""
    base, ours, theirs = sides
    taken = {}
    for key in keys:
        value = getattr(theirs, key)
        winning = winner(getattr(base, key), getattr(ours, key), value)
        if winning is Winner.THEIRS:
            taken[key] = value
            work.log.done(owner, "changed", "setting", key)
        elif winning is Winner.NEITHER:
            work.log.conflict(owner, "both", "setting", key).theirs = [f"{key}: {format_inline(value)}"]
    return taken


def merge_target_settings(work: Workspace, part: TargetMerge) -> None:
    keys = STAGE_SETTINGS if part.ours.is_stage else SPRITE_SETTINGS
    work.patch_of(part).values |= taken_settings(work, part.name, (part.base, part.ours, part.theirs), keys)


def merge_project_settings(work: Workspace, base: Project, theirs: Project, stage: Target) -> None:
    work.patch.values |= taken_settings(work, tr("Project"), (base, work.ours, theirs), PROJECT_SETTINGS)
    ours = work.ours.cloud_variables
    added = [name for name in theirs.cloud_variables if name not in (*base.cloud_variables, *ours)]
    gone = set(base.cloud_variables) - set(theirs.cloud_variables)
    items = Items(Kept(index) for index, name in enumerate(ours) if name in stage.variables and name not in gone)
    if added or len(items) < len(ours):
        work.patch.values["cloud_variables"] = Items([*items, *(name for name in added if name in stage.variables)])
        work.log.done(tr("Project"), "changed", "setting", "cloud_variables")


def merged_layers(work: Workspace, found: list[Versions[Target]], sprites: Sprites) -> dict[Versions[Target], int]:
    """The layers that have to be written for the sprites to be in their merged order, and as few as will do."""
    orders = (
        sorted((each for each in found if getattr(each, side)), key=lambda each: getattr(each, side).layer)
        for side in ("base", "ours", "theirs")
    )
    order, winning = merged_order(*orders)
    order = [each for each in order if each in sprites]
    if winning is Winner.THEIRS:
        work.log.done(tr("Project"), "changed", "order of layers", "")
    elif winning is Winner.NEITHER:
        there = sorted((each.theirs for each in found if each.theirs), key=lambda sprite: sprite.layer)
        work.log.conflict(tr("Project"), "both", "order of layers", "").theirs = [sprite.name for sprite in there]
    written = work.manifest.target_settings
    layers = {
        each: each.ours.layer if each.ours and written[each.ours.name].get("layer") else number
        for number, each in enumerate(sprites, 1)
    }
    if sorted(sprites, key=layers.__getitem__) == order:
        return {}
    return min(_renumbered(order, layers, 1), _renumbered(order[::-1], layers, -1), key=len)


def _renumbered(
    order: list[Versions[Target]], layers: dict[Versions[Target], int], step: int
) -> dict[Versions[Target], int]:
    changed = {}
    last = layers[order[0]]
    for each in order[1:]:
        if (layers[each] - last) * step > 0:
            last = layers[each]
        else:
            last = changed[each] = last + step
    return changed


def merge_monitors(
    work: Workspace, base: Project, theirs: Project, found: list[Versions[Target]], sprites: Sprites, stage: Target
) -> None:
    owners = {target.name: target for target in sprites.values()}

    def renamed(project: Project, side: str) -> list[Monitor]:
        """With the merged names of their sprites, or an empty one for a sprite that is gone."""
        names = {
            getattr(each, side).name: sprites[each].name for each in found if getattr(each, side) and each in sprites
        }
        return [replace(each, sprite=each.sprite and names.get(each.sprite, "")) for each in project.monitors]

    def has_subject(monitor: Monitor) -> bool:
        owner, field = stage if monitor.sprite is None else owners.get(monitor.sprite), DATA_FIELDS.get(monitor.opcode)
        return owner is not None and (field is None or monitor.fields[field] in owner.declared(field))

    items = Items()
    sides = renamed(base, "base"), renamed(work.ours, "ours"), renamed(theirs, "theirs")
    for index, each in enumerate(versions_of(*sides, _subject)):
        if not (shown := each.ours or each.theirs):
            continue
        owner, name = shown.sprite or stage.name, str(next(iter(monitor_row(shown).values())))
        if each.ours is None:
            # Scratch keeps a hidden monitor for each tick box that was ever clicked.
            if each.base is None and shown.visible and has_subject(shown):
                items.append(monitor_row(shown))
                work.log.done(owner, "added", "monitor", name)
        elif not has_subject(shown) or (each.theirs is None and each.base == each.ours):
            work.log.done(owner, "removed", "monitor", name)
        else:
            patch = Patch({} if shown.sprite == work.ours.monitors[index].sprite else {"sprite": shown.sprite})
            if each.theirs:
                three = each.base or shown, shown, restored_monitor(each.base, each.theirs)
                patch.values |= taken_settings(work, f"{owner}, {name}", three, ("mode", *schema.MONITOR_SETTINGS))
            items.append(Kept(index, patch))
    if items != [Kept(index) for index in range(len(work.ours.monitors))]:
        work.patch.values["monitors"] = items


def _subject(monitor: Monitor) -> Hashable:
    return monitor.opcode, tuple(sorted(monitor.fields.items())), monitor.sprite
