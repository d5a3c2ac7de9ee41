"""Merges what scratch.json holds: where scripts and comments lie, and what blockvm only carries along."""

import math
from collections.abc import Iterator
from typing import Any

from blockvm.model import Block, CommentBox, Note, Project, Target
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder.writer import FolderWriter
from blockvm.tools.merging.outlines import Outline
from blockvm.tools.merging.pairing import Pairing, Winner, winner
from blockvm.tools.merging.settings import Sprites, taken_settings
from blockvm.tools.merging.verifying import Verifier
from blockvm.tools.merging.workspace import TargetMerge, Workspace
from blockvm.translation import tr

_SETTINGS = ("video_state", "video_transparency", "speech_language")
_ROUNDING = 2.0
"""The editor moves things by less than this by itself."""


def merge_extras(
    work: Workspace, verifier: Verifier, base: Project, theirs: Project, parts: list[TargetMerge], sprites: Sprites
) -> dict[str, bytes]:
    """The new scratch.json and attachments, or nothing if they need not change."""
    if work.text.extras_are_damaged:
        return {}
    merged, ours = verifier.text.project, work.ours
    taken = taken_settings(work, tr("Project"), (base, ours, theirs), _SETTINGS)
    for key, value in taken.items():
        setattr(merged, key, value)
    tables = ("foreign", "attachments", "extension_urls")
    changes = [bool(taken)]
    changes += [_merge_table(work, tr("Project"), *(getattr(p, key) for p in (base, merged, theirs))) for key in tables]
    for part in parts:
        target = verifier.target_of(part)
        target.foreign = dict(part.ours.foreign)
        changes.append(_merge_table(work, part.name, part.base.foreign, target.foreign, part.theirs.foreign))
        changes.append(_merge_layout(work, verifier, part, target))
        changes.append(_merge_lengths(part, target))
        changes.append(part.name != part.ours.name and work.has_extras)
    added = {sprite.name: sprite for versions, sprite in sprites.items() if not versions.ours}
    merged.sprites = [added.get(sprite.name, sprite) for sprite in merged.sprites]
    if not (added or any(changes)):
        return {}
    writer = FolderWriter(merged, work.language, FileNames())
    writer.add_extras()
    return writer.files.contents


def _merge_table(
    work: Workspace, owner: str, base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]
) -> bool:
    """What is missing from theirs stays, since Scratch drops all that only TurboWarp knows."""
    changed = False
    for key, value in theirs.items():
        winning = winner(base.get(key), ours.get(key), value)
        if winning is Winner.THEIRS:
            ours[key], changed = value, True
            work.log.done(owner, "changed", "extension's data", key)
        elif winning is Winner.NEITHER:
            conflict = work.log.conflict(owner, "both", "extension's data", key)
            conflict.theirs, conflict.files = ([], {key: value}) if isinstance(value, bytes) else ([repr(value)], {})
    return changed


def _merge_layout(work: Workspace, verifier: Verifier, part: TargetMerge, target: Target) -> bool:
    """Once anything has been moved or added in Scratch, all of the sprite lies as it does there."""
    before, after = (dict(_boxes(side)) for side in (part.base, part.theirs))
    places = [(edit.base.position, edit.theirs.position) for edit in part.scripts if edit.base and edit.theirs]
    is_moved = any(_is_apart(*pair) for pair in places) or any(
        _is_apart(before[text], after.get(text)) for text in before
    )
    if is_moved:
        work.log.changes.append(tr("{owner}: noted where its scripts and comments now lie in Scratch", owner=part.name))
    follows = is_moved or len(after) > len(before) or any(edit.wanted and not edit.ours for edit in part.scripts)
    scripts_were_lost = _place_scripts(part, verifier.outlines_of(part), follows)
    # scratch.json files a comment under its first words, so one that was reworded has lost its place.
    had_boxes = any(_boxes(part.ours))
    placed = [holder for holder in _commented(target) if follows or (had_boxes and not _text_and_box(holder)[1])]
    boxes = [(holder, box) for holder in placed if (box := after.get(_text_and_box(holder)[0]))]
    for holder, box in boxes:
        setattr(holder, "box" if isinstance(holder, Note) else "comment_box", box)
    return follows or scripts_were_lost or bool(boxes)


def _place_scripts(part: TargetMerge, read: list[Outline], follows_theirs: bool) -> bool:
    """Tells whether any had lost its place, as scripts do when their number changes or their sprite is renamed."""
    edits = [edit for edit in part.scripts if edit.wanted]
    pairs = Pairing([edit.wanted for edit in edits], read).by(lambda outline: outline and outline.keys).pairs
    were_lost = False
    for index, edit in enumerate(edits):
        script = read[pairs[index]].script
        assert script and edit.wanted
        if script.defines and edit.wanted.top.signature:
            script.defines.defaults = edit.wanted.top.signature.defaults
        if edit.theirs and follows_theirs:
            script.position = edit.theirs.position
        elif script.position is None and edit.ours and edit.ours.position:
            script.position, were_lost = edit.ours.position, True
    return were_lost


def _merge_lengths(part: TargetMerge, target: Target) -> bool:
    """Scratch's own measure of each new sound."""
    known = {sound.data for sound in part.ours.sounds}
    for sound, wanted in zip(target.sounds, part.wanted.sounds, strict=True):
        sound.rate, sound.sample_count = wanted.rate, wanted.sample_count
    return any(sound.data not in known for sound in target.sounds)


def _commented(target: Target) -> Iterator[Note | Block]:
    yield from target.notes
    yield from (block for block in target.blocks() if block.comment is not None)


def _text_and_box(holder: Note | Block) -> tuple[str, CommentBox | None]:
    return (holder.text, holder.box) if isinstance(holder, Note) else (holder.comment or "", holder.comment_box)


def _boxes(target: Target) -> Iterator[tuple[str, CommentBox]]:
    return ((text, box) for text, box in map(_text_and_box, _commented(target)) if box)


def _is_apart(old: tuple[float, ...] | None, new: tuple[float, ...] | None) -> bool:
    return old is not None and new is not None and math.dist(old, new) >= _ROUNDING
