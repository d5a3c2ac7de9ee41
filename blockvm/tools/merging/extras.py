"""Merges what scratch.json holds: where scripts and comments lie, and what blockvm only carries along."""

import math
from collections.abc import Iterator
from typing import Any

from blockvm.model import Block, CommentBox, Note, Project, Target
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder.writer import FolderWriter
from blockvm.tools.merging.checking import Trial
from blockvm.tools.merging.pairing import Pairing, Winner, winner
from blockvm.tools.merging.settings import PROJECT, Sprites, taken_settings
from blockvm.tools.merging.workspace import Part, Workspace

_SETTINGS = ("video_state", "video_transparency", "speech_language")
_ROUNDING = 2.0
"""The editor moves things by less than this by itself."""


def merge_extras(
    work: Workspace, trial: Trial, base: Project, theirs: Project, parts: list[Part], sprites: Sprites
) -> dict[str, bytes]:
    """The new scratch.json and attachments, or nothing if they need not change."""
    if work.text.extras_are_damaged:
        return {}
    merged, ours = trial.text.project, work.ours
    taken = taken_settings(work, PROJECT, (base, ours, theirs), _SETTINGS)
    for key, value in taken.items():
        setattr(merged, key, value)
    tables = ("foreign", "attachments", "extension_urls")
    changes = [bool(taken)]
    changes += [_merge_table(work, PROJECT, *(getattr(p, key) for p in (base, merged, theirs))) for key in tables]
    for part in parts:
        target = trial.target_of(part)
        target.foreign = dict(part.ours.foreign)
        changes.append(_merge_table(work, part.name, part.base.foreign, target.foreign, part.theirs.foreign))
        changes.append(_merge_layout(work, trial, part, target))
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


def _merge_layout(work: Workspace, trial: Trial, part: Part, target: Target) -> bool:
    """Once anything has been moved or added in Scratch, all of the sprite lies as it does there."""
    boxes_before, boxes_after = (dict(_boxes(side)) for side in (part.base, part.theirs))
    is_moved = any(
        _is_apart(edit.base.position, edit.theirs.position) for edit in part.scripts if edit.base and edit.theirs
    )
    is_moved |= any(_is_apart(box, boxes_after.get(text)) for text, box in boxes_before.items())
    is_grown = len(boxes_after) > len(boxes_before) or any(edit.wanted and not edit.ours for edit in part.scripts)
    edits = [edit for edit in part.scripts if edit.wanted]
    read = trial.outlines_of(part)
    pairs = Pairing([edit.wanted for edit in edits], read).by(lambda outline: outline and outline.keys).pairs
    is_changed = is_moved or is_grown
    for index, edit in enumerate(edits):
        script = read[pairs[index]].script
        assert script and edit.wanted
        if script.defines and edit.wanted.top.signature:
            script.defines.defaults = edit.wanted.top.signature.defaults
        if edit.theirs and (is_moved or is_grown):
            script.position = edit.theirs.position
        elif script.position is None and edit.ours and edit.ours.position:
            script.position, is_changed = edit.ours.position, True
    boxes_here = dict(_boxes(part.ours))
    for holder in _commented(target):
        text, box = _text_and_box(holder)
        if (box is None and (is_changed or boxes_here)) or is_moved or is_grown:
            box = boxes_after.get(text, box)
            is_changed |= box is not None
            setattr(holder, "box" if isinstance(holder, Note) else "comment_box", box)
    if is_moved:
        work.log.changes.append(f"{part.name}: noted where its scripts and comments now lie in Scratch")
    return is_changed


def _merge_lengths(part: Part, target: Target) -> bool:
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
