"""The comment on the stage in which TurboWarp keeps a project's settings. In the model they are attributes."""

import json
import math
from dataclasses import replace
from typing import Any

from blockvm import limits
from blockvm.arithmetic import clamp
from blockvm.diagnostics import Diagnostic, Report
from blockvm.model import TURBOWARP_SETTINGS, Note, Project, changed_settings
from blockvm.tools.formats.conventions import plain_number
from blockvm.translation import titled

POINTER_LOCK_URL = "https://extensions.turbowarp.org/pointerlock.js"
"""Every export that needs it names it, so a project need not."""
_MARK = " // _twconfig_"
_HEADING = "Settings for TurboWarp"
_STANDARD_HEADINGS = (_HEADING, "Configuration for https://turbowarp.org/")
_OPTIONS = "runtimeOptions"
_KEYS = {
    "frame_rate": "framerate",
    "turbo": "turbo",
    "high_quality_pen": "hq",
    "stage_width": "width",
    "stage_height": "height",
}
_OPTION_KEYS = {"clone_cap": "maxClones", "other_limits": "miscLimits", "fencing": "fencing"}
_SCREEN_RATE = 60.0
"""TurboWarp's rate of 0 follows the screen."""
_HIGHEST_RATE = 250.0


def noted_settings(project: Project, report: Report) -> dict[str, Any]:
    """What its comment asks for, by the names of the project's attributes."""
    saved = _saved_in(_note_of(project))
    found = {name: saved[key] for name, key in _KEYS.items() if key in saved}
    found |= {name: _options(saved)[key] for name, key in _OPTION_KEYS.items() if key in _options(saved)}
    settings: dict[str, Any] = {}
    for name, value in found.items():
        if not isinstance(value, int | float) or value != value:
            continue
        if name == "frame_rate":
            settings[name] = float(clamp(value or _SCREEN_RATE, 1, _HIGHEST_RATE))
        elif name == "clone_cap":
            settings[name] = value <= limits.CLONES
        elif name not in ("stage_width", "stage_height"):
            settings[name] = bool(value)
        elif value:
            settings[name] = round(clamp(value, 1, limits.STAGE_SIDE))
            if value > limits.STAGE_SIDE:
                title = titled(
                    "stage-too-large",
                    "the stage is cut down to {limit:,} steps, which is the longest side that it can have",
                    limit=limits.STAGE_SIDE,
                )
                report(Diagnostic(title, severity="warning"))
    return settings


def take_settings(project: Project, report: Report) -> None:
    """Moves them out of the comment, which stays only if it says something else too."""
    if (note := _note_of(project)) is None or not (saved := _saved_in(note)):
        return
    for name, value in noted_settings(project, report).items():
        setattr(project, name, value)
    if (rest := _without_ours(saved)) or not note.text.startswith(_STANDARD_HEADINGS):
        note.text = _text_with(note, rest)
    else:
        project.stage.notes = [other for other in project.stage.notes if other is not note]


def with_settings_note(project: Project) -> Project:
    changed = changed_settings(project, Project(), TURBOWARP_SETTINGS)
    old = _note_of(project)
    saved = _without_ours(_saved_in(old))
    for name, value in changed.items():
        if name in _KEYS:
            saved[_KEYS[name]] = value if isinstance(value, bool) else plain_number(value)
        else:
            saved[_OPTIONS] = _options(saved) | {_OPTION_KEYS[name]: math.inf if name == "clone_cap" else value}
    if saved == _saved_in(old):
        return project
    note = old or Note(f"{_HEADING}\n{_MARK}")
    new = replace(note, text=_text_with(note, saved))
    notes = [new if each is old else each for each in project.stage.notes] if old else [*project.stage.notes, new]
    return replace(project, stage=replace(project.stage, notes=notes))


def _note_of(project: Project) -> Note | None:
    return next((note for note in project.stage.notes if _line_of(note)), None)


def _line_of(note: Note) -> str:
    return next((line for line in note.text.split("\n") if line.endswith(_MARK)), "")


def _saved_in(note: Note | None) -> dict[str, Any]:
    try:
        return dict(json.loads(_line_of(note).removesuffix(_MARK))) if note else {}
    except (ValueError, TypeError, RecursionError):
        return {}


def _options(saved: dict[str, Any]) -> dict[str, Any]:
    return options if isinstance(options := saved.get(_OPTIONS), dict) else {}


def _without_ours(saved: dict[str, Any]) -> dict[str, Any]:
    rest = {key: value for key, value in saved.items() if key not in (*_KEYS.values(), _OPTIONS)}
    options = {key: value for key, value in _options(saved).items() if key not in _OPTION_KEYS.values()}
    return rest | {_OPTIONS: options} if options else rest


def _text_with(note: Note, saved: dict[str, Any]) -> str:
    return note.text.replace(_line_of(note), json.dumps(saved) + _MARK, 1)
