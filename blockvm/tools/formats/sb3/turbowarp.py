"""The comment on the stage in which TurboWarp keeps a project's settings."""

import json
from dataclasses import replace

from blockvm.model import Note, Project
from blockvm.tools.formats.conventions import plain_number

_MARK = " // _twconfig_"


def is_settings(note: Note) -> bool:
    return note.text.endswith(_MARK)


def settings_of(note: Note) -> dict[str, object]:
    try:
        return dict(json.loads(note.text.rpartition("\n")[2].removesuffix(_MARK)))
    except (ValueError, TypeError, RecursionError):
        return {}


def with_settings_note(project: Project) -> Project:
    if project.frame_rate == 30 or any(map(is_settings, project.stage.notes)):
        return project
    settings = json.dumps({"framerate": plain_number(project.frame_rate)})
    notes = [*project.stage.notes, Note(f"Settings for TurboWarp\n{settings}{_MARK}")]
    return replace(project, stage=replace(project.stage, notes=notes))
