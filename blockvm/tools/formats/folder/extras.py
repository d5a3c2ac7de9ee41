"""scratch.json: what Scratch saves and nobody edits, such as where each script lies. A project plays without it.

Each entry's key is something in the text, such as a script's hat. When the text changes, a stale entry is then dropped
rather than applied to another script or sound.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from blockvm.model import (
    VIDEO_STATES,
    Block,
    Note,
    Project,
    Script,
    Signature,
    Sound,
    Target,
    changed_settings,
    usual_defaults,
)
from blockvm.tools.formats.assets import asset_id
from blockvm.tools.formats.conventions import extensions_of, plain_number
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.layout import resolve_overlaps
from blockvm.tools.formats.sb3.comments import box_json, read_box
from blockvm.tools.formats.sb3.monitors import monitor_json, read_monitor
from blockvm.tools.formats.sb3.records import Json, Record, expect_literal, json_value, plain_json
from blockvm.translation import tr

EXTRAS = "scratch.json"

T = TypeVar("T")


def project_extras(project: Project) -> Json:
    settings = changed_settings(project, Project(), ("video_state", "video_transparency", "speech_language"))
    return {key: json_value(value) for key, value in settings.items()} | _filled(
        messages=project.broadcasts,
        extensions=extensions_of(project),
        extension_urls=project.extension_urls,
        orphan_monitors=[monitor_json(monitor) for monitor in project.orphan_monitors],
        foreign=project.foreign,
        attachments=attachment_paths(project),
        stage=target_extras(project.stage),
        sprites={sprite.name: extras for sprite in project.sprites if (extras := target_extras(sprite))},
    )


def attachment_paths(project: Project) -> dict[str, str]:
    """They are a stranger's files, so none gets an ending that a system or a tool would run."""
    stems = FileNames()
    return {name: f"attachments/{stems.stem(name)}.bin" for name in project.attachments}


def restore_project(project: Project, saved: Record, files: Files) -> None:
    project.video_state = saved.choice("video_state", VIDEO_STATES, project.video_state)
    project.video_transparency = saved.number("video_transparency", project.video_transparency)
    project.speech_language = saved.get("speech_language", str, None)
    project.broadcasts = list(dict.fromkeys(saved.texts("messages") + project.broadcasts))
    project.extensions = saved.texts("extensions")
    project.extension_urls = saved.text_table("extension_urls")
    project.orphan_monitors = [read_monitor(monitor) for monitor in saved.records("orphan_monitors")]
    project.foreign = plain_json(saved.table("foreign"))
    for name, file in saved.text_table("attachments").items():
        if path := files.find(file):
            project.attachments[name] = files.read_bytes(path)
    _restore_target(project.stage, Record(saved.table("stage"), tr("the stage")))
    sprites = saved.table("sprites")
    for sprite in project.sprites:
        _restore_target(sprite, Record(sprites.get(sprite.name, {}), tr('sprite "{name}"', name=sprite.name)))


def target_extras(target: Target) -> Json:
    overlapping = {id(script) for script, _ in resolve_overlaps(target.scripts, None)}

    def position(script: Script) -> Json | None:
        if script.position is None:
            return None
        x, y = map(plain_number, script.position)
        return {"x": x, "y": y} | _filled(overlaps=id(script) in overlapping)

    return _filled(
        scripts=_entries_by_key(_scripts(target), position),
        notes=_entries_by_key(_notes(target), lambda note: note.box and box_json(note.box)),
        comments=_entries_by_key(
            _commented_blocks(target), lambda block: block.comment_box and box_json(block.comment_box)
        ),
        signatures=_entries_by_key(_signatures(target), _odd_defaults),
        sounds=_entries_by_key(_sounds(target), lambda sound: _filled(rate=sound.rate, samples=sound.sample_count)),
        foreign=target.foreign,
    )


def _restore_target(target: Target, saved: Record) -> None:
    if not saved.values:
        return
    target.foreign = plain_json(saved.table("foreign"))
    pinned = set()
    for script, entry in _look_up(saved, "scripts", _scripts(target)):
        script.position = entry.number("x", 0.0), entry.number("y", 0.0)
        if entry.get("overlaps", bool, False):
            pinned.add(id(script))
    # A script that has grown pushes those below it down.
    for script, position in resolve_overlaps(target.scripts, pinned):
        script.position = position
    for note, entry in _look_up(saved, "notes", _notes(target)):
        note.box = read_box(entry)
    for block, entry in _look_up(saved, "comments", _commented_blocks(target)):
        block.comment_box = read_box(entry)
    for signature, entry in _look_up(saved, "signatures", _signatures(target)):
        defaults = [expect_literal(value, f"{entry.what}/defaults") for value in entry.require("defaults", list)]
        if len(defaults) == len(signature.parameters):
            signature.defaults = defaults
    for sound, entry in _look_up(saved, "sounds", _sounds(target)):
        if entry.number("rate", 0) >= 1:
            sound.rate, sound.sample_count = int(entry.number("rate", 0)), max(int(entry.number("samples", 0)), 0)


def format_json(value: object, depth: int = 0) -> str:
    """JSON with one entry to a line, so that it makes small differences in version control."""
    if isinstance(value, dict) and any(isinstance(inner, dict | list) for inner in value.values()):
        lines = [f"{format_json(key)}: {format_json(inner, depth + 1)}" for key, inner in value.items()]
        brackets = "{}"
    elif isinstance(value, list) and len(value) > 1:
        lines, brackets = [format_json(inner, depth + 1) for inner in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False)
    margin = "\n" + "  " * depth
    return brackets[0] + ",".join(f"{margin}  {line}" for line in lines) + margin + brackets[1]


def _entries_by_key(groups: dict[str, list[T]], describe: Callable[[T], Json | None]) -> Json:
    entries = {key: [describe(thing) or {} for thing in things] for key, things in sorted(groups.items())}
    return {key: group for key, group in entries.items() if any(group)}


def _look_up(saved: Record, table: str, groups: dict[str, list[T]]) -> Iterator[tuple[T, Record]]:
    """Pairs things with their entries. Where a group has gained or lost a member, nobody can tell which is which."""
    filed = Record(saved.table(table), f"{saved.what}/{table}")
    for key, things in groups.items():
        entries = filed.records(key)
        if len(entries) == len(things):
            yield from ((thing, entry) for thing, entry in zip(things, entries, strict=True) if entry.values)


def _grouped(things: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def _scripts(target: Target) -> dict[str, list[Script]]:
    def key(script: Script) -> str:
        first = script.blocks[0]
        return f"{first.opcode} {first.signature.code}" if first.signature else first.opcode

    return _grouped((script for script in target.scripts if script.blocks), key)


def _notes(target: Target) -> dict[str, list[Note]]:
    return _grouped(target.notes, lambda note: _first_words(note.text))


def _commented_blocks(target: Target) -> dict[str, list[Block]]:
    commented = (block for block in target.blocks() if block.comment is not None)
    return _grouped(commented, lambda block: _first_words(block.comment or ""))


def _signatures(target: Target) -> dict[str, list[Signature]]:
    return _grouped(filter(None, (script.defines for script in target.scripts)), lambda signature: signature.code)


def _sounds(target: Target) -> dict[str, list[Sound]]:
    return _grouped(target.sounds, asset_id)


def _first_words(text: str) -> str:
    return " ".join(text.split())[:24]


def _odd_defaults(signature: Signature) -> Json | None:
    is_usual = signature.defaults == usual_defaults(signature.code, len(signature.parameters))
    return None if is_usual else {"defaults": [json_value(default) for default in signature.defaults]}


def _filled(**entries: object) -> Json:
    return {key: value for key, value in entries.items() if value}
