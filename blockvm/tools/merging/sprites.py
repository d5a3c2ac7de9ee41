"""Decides which sprites the merged project has, and under which names."""

from collections.abc import Hashable
from dataclasses import replace

from blockvm.model import SPRITE_SETTINGS, Costume, Project, Target, changed_settings
from blockvm.tools.formats.folder.yaml_text import format_inline
from blockvm.tools.formats.sb3.names import TakenNames
from blockvm.tools.language import print_target
from blockvm.tools.merging.data import KINDS, same_value
from blockvm.tools.merging.outlines import outlines_of
from blockvm.tools.merging.pairing import Versions, Winner, versions_of, winner_by
from blockvm.tools.merging.resaving import restore_target, restored_costume
from blockvm.tools.merging.settings import Sprites
from blockvm.tools.merging.workspace import TargetMerge, Workspace
from blockvm.translation import tr


def pair_sprites(base: Project, ours: Project, theirs: Project) -> list[Versions[Target]]:
    found = versions_of(
        base.sprites,
        ours.sprites,
        theirs.sprites,
        lambda sprite: sprite.name,
        lambda pairing: pairing.by(lambda sprite: sprite.name).by_similarity(_features, least=0.5),
    )
    for each in [Versions(base.stage, None, theirs.stage), *found]:
        if each.base and each.theirs:
            restore_target(each.base, each.theirs)
    return found


def decide_sprites(work: Workspace, found: list[Versions[Target]], theirs: Project) -> Sprites:
    """Each has its merged name. Its variables and lists are still ours, and are merged later."""
    sprites: Sprites = {}
    names = TakenNames(sprite.name for sprite in work.ours.sprites)
    log, patch = work.log, work.patch.inner("sprites", has_names=True)
    for each in found:
        if each.ours and each.base and not each.theirs and _is_unchanged(each.base, each.ours):
            patch.values[each.ours.name] = None
            log.done(tr("Project"), "removed", "sprite", each.ours.name)
        elif each.ours:
            sprites[each] = wanted_copy(each.ours)
            if each.base and not each.theirs:
                log.conflict(tr("Project"), "removed there", "sprite", each.ours.name)
            elif each.theirs and (naming := winner_by(each, lambda sprite: sprite.name)) is not Winner.OURS:
                if naming is Winner.NEITHER or each.theirs.name in names:
                    log.conflict(tr("Project"), "both", "name of", each.ours.name).theirs = [each.theirs.name]
                else:
                    sprites[each].name = patch.renamed[each.ours.name] = names.unused(each.theirs.name)
                    log.renamed(tr("Project"), "sprite", each.ours.name, each.theirs.name)
        elif each.theirs and not each.base:
            sprites[each] = replace(each.theirs, name=names.unused(each.theirs.name))
            if sprites[each].name != each.theirs.name:
                log.conflict(tr("Project"), "name taken", "sprite", each.theirs.name)
            log.done(tr("Project"), "added", "sprite", sprites[each].name)
        elif each.theirs and each.base and not _is_unchanged(each.base, each.theirs):
            conflict = log.conflict(tr("Project"), "removed here", "sprite", each.theirs.name)
            settings = changed_settings(each.theirs, Target(""), SPRITE_SETTINGS)
            conflict.theirs = [f"// {key}: {format_inline(value)}" for key, value in settings.items()]
            conflict.theirs += print_target(each.theirs, theirs, work.language).split("\n")
            conflict.files = {f"{a.name}.{a.extension}": a.data for a in each.theirs.assets()}
    return sprites


def wanted_copy(ours: Target) -> Target:
    return replace(ours, variables=dict(ours.variables), lists=dict(ours.lists))


def target_merge(work: Workspace, versions: Versions[Target], wanted: Target) -> TargetMerge:
    """A sprite that Scratch lacks is its own base and theirs. One that both sides added has an empty base."""
    ours = versions.ours
    assert ours
    base, theirs = (versions.base or Target(""), versions.theirs) if versions.theirs else (replace(ours), replace(ours))
    if not versions.theirs:
        for side in base, theirs:
            side.costumes, side.sounds = list(map(replace, ours.costumes)), list(map(replace, ours.sounds))
    part = TargetMerge(base, ours, theirs, wanted, work.document_of(ours))
    if wanted.name != ours.name and not work.settings_of(part).get("script"):
        # Its file keeps its name, and no other file is to be taken for it.
        script = work.script_of(part)
        work.patch_of(part).values["script"] = script
    return part


def _features(sprite: Target) -> set[Hashable]:
    outlines = outlines_of(sprite, Project())
    names = (each.name for each in sprite.assets())
    return {*names, *sprite.variables, *sprite.lists, *(key for outline in outlines for key in outline.keys)}


def _is_unchanged(base: Target, sprite: Target) -> bool:
    def facts(target: Target) -> object:
        return (
            [getattr(target, key) for key in ("name", *SPRITE_SETTINGS)],
            {outline.keys for outline in outlines_of(target, Project())},
            {note.text for note in target.notes},
            [(sound.name, sound.data) for sound in target.sounds],
            [target.variables.keys(), target.lists.keys(), len(target.costumes)],
        )

    def look(costume: Costume) -> object:
        return costume.name, costume.data, costume.center

    if facts(base) != facts(sprite):
        return False
    values = ((value, sprite.declared(kind)[name]) for kind in KINDS for name, value in base.declared(kind).items())
    costumes = zip(base.costumes, sprite.costumes, strict=True)
    return all(same_value(*pair) for pair in values) and all(
        look(restored_costume(a, b)) == look(a) for a, b in costumes
    )
