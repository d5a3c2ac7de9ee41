"""Brings the changes that were made in Scratch back into a project's text.

It is a three-way merge of the base that was exported, ours (the text now), and theirs (Scratch's file). The base and
theirs are first resugared, so that all three have the forms of the text. What only Scratch changed is then written into
the text at the places of our blocks, and the result is read back to check it.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from blockvm.diagnostics import Report
from blockvm.model import Project, Target
from blockvm.tools.formats.folder.writer import FolderWriter
from blockvm.tools.formats.sb3.reader import read_sb3
from blockvm.tools.formats.sb3.writer import stamp_of
from blockvm.tools.merging.assets import merge_assets
from blockvm.tools.merging.bases import find_base, read_base
from blockvm.tools.merging.data import merge_data
from blockvm.tools.merging.extras import merge_extras
from blockvm.tools.merging.log import Log
from blockvm.tools.merging.notes import merge_notes
from blockvm.tools.merging.pairing import Versions
from blockvm.tools.merging.resugaring import resugar
from blockvm.tools.merging.scripts import log_scripts, merge_scripts
from blockvm.tools.merging.settings import (
    Sprites,
    merge_monitors,
    merge_project_settings,
    merge_target_settings,
    merged_layers,
)
from blockvm.tools.merging.sprites import decide_sprites, pair_sprites, target_merge, wanted_copy
from blockvm.tools.merging.verifying import Verifier
from blockvm.tools.merging.workspace import TargetMerge as TargetMerge
from blockvm.tools.merging.workspace import Workspace


@dataclass
class Merge:
    """What is to be done to the folder."""

    files: dict[str, bytes]
    obsolete: list[Path]
    log: Log
    stamp: str | None
    fresh_export: tuple[bytes, bytes] | None


def merge(edited: Path, folder: Path, base_path: Path | None, report: Report) -> Merge:
    """Works out the changes, and leaves it to the caller to write them."""
    work = Workspace(folder, report)
    theirs = read_sb3(edited, report)
    base, source = read_base(work, base_path) if base_path else find_base(work, edited, theirs)

    found, stages = pair_sprites(base, work.ours, theirs), Versions(base.stage, work.ours.stage, theirs.stage)
    resugar(work, source, theirs, [stages, *found])
    sprites = decide_sprites(work, found, theirs)
    stage = target_merge(work, stages, wanted_copy(work.ours.stage))
    parts = [stage, *(target_merge(work, versions, sprite) for versions, sprite in sprites.items() if versions.ours)]
    for part in parts:
        merge_scripts(work, part, base, theirs)
        merge_notes(work, part)
        merge_target_settings(work, part)
        merge_assets(work, part)
    declarations = merge_data(work, parts, [sprite for versions, sprite in sprites.items() if not versions.ours])
    _add_sprites(work, found, sprites, stage.wanted)
    merge_monitors(work, base, theirs, found, sprites, stage.wanted)
    merge_project_settings(work, base, theirs, stage.wanted)

    verifier = Verifier(work, declarations)
    verifier.run()
    for part in parts:
        log_scripts(work, part, stage)
    files = verifier.files | merge_extras(work, verifier, base, theirs, parts, sprites)
    libraries = {Path(each.source.file) for each in work.text.documents if each.scope.library}
    obsolete = sorted(work.text.files.used - verifier.text.files.used - libraries)
    return Merge(files, obsolete, work.log, stamp_of(theirs), work.fresh_export)


def _add_sprites(work: Workspace, found: list[Versions[Target]], sprites: Sprites, stage: Target) -> None:
    """Adds the files of the new sprites, and sets the layer of every sprite that needs one."""
    layers, patch = merged_layers(work, found, sprites), work.patch.inner("sprites", has_names=True)
    for versions, sprite in sprites.items():
        if not versions.ours:
            writer = FolderWriter(replace(Project(), stage=stage), work.language, work.stems)
            patch.values[sprite.name] = writer.add_target(sprite, layers.get(versions))
            work.new_files |= writer.files.contents
        elif versions in layers:
            patch.inner(versions.ours.name).values["layer"] = layers[versions]
