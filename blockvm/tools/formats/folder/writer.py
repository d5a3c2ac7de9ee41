"""Turns the model into the files of a project folder."""

from dataclasses import replace
from pathlib import PureWindowsPath

from blockvm.model import (
    DATA_FIELDS,
    PROJECT_SETTINGS,
    SPRITE_SETTINGS,
    STAGE_SETTINGS,
    Costume,
    Monitor,
    Project,
    Script,
    Sound,
    Target,
    changed_settings,
    usual_defaults,
)
from blockvm.tools.formats.conventions import layers
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder import MANIFEST, schema
from blockvm.tools.formats.folder.extras import EXTRAS, attachment_paths, format_json, project_extras
from blockvm.tools.formats.folder.yaml_text import Row, format_yaml
from blockvm.tools.formats.saving import NewFiles
from blockvm.tools.formats.sb3.records import Json
from blockvm.tools.language import print_items, print_target
from blockvm.tools.language.printer import notes_by_script

LONGEST_INLINE_LIST = 50


def folder_files(project: Project, language: str, stems: FileNames | None = None) -> dict[str, bytes]:
    """The contents of each file, by its path within the folder."""
    writer = FolderWriter(project, language, stems or FileNames())
    manifest = {"format": schema.FORMAT} | changed_settings(project, Project(), PROJECT_SETTINGS)
    if project.cloud_variables:
        manifest["cloud_variables"] = project.cloud_variables
    sections = {
        "stage": writer.add_target(project.stage),
        "sprites": {
            sprite.name: writer.add_target(sprite, None if layer == number else layer)
            for number, (sprite, layer) in enumerate(zip(project.sprites, layers(project), strict=True), 1)
        },
        "monitors": [monitor_row(monitor) for monitor in project.monitors],
    }
    parts = [manifest] + [{key: section} for key, section in sections.items() if section]
    writer.add_text(MANIFEST, "\n".join(map(format_yaml, parts)))
    writer.add_extras()
    return writer.files.contents


class FolderWriter:
    def __init__(self, project: Project, language: str, stems: FileNames) -> None:
        self.files = NewFiles()
        self._project = project
        self._language = language
        self._stems = stems

    def add_text(self, name: str, text: str) -> None:
        # Half of a surrogate pair has no UTF-8. Only JSON leaves one unescaped, and this escape is JSON's own.
        self.files.add(name, text.encode("utf-8", "backslashreplace"))

    def add_extras(self) -> None:
        self.add_text(EXTRAS, format_json(project_extras(self._project)) + "\n")
        for name, path in attachment_paths(self._project).items():
            self.files.add(path, self._project.attachments[name])

    def add_target(self, target: Target, layer: int | None = None, preface: str = "") -> Json:
        """Adds the files of a sprite or the stage, and gives its entry for project.yaml."""
        # scratch.json tells apart the comments that start alike by their order in the text.
        target.notes = [note for _, notes in sorted(notes_by_script(target).items()) for note in notes]
        stem = self._stems.stem(target.name)
        entry: Json = {} if stem == target.name else {"script": f"{stem}.blk"}
        entry |= changed_settings(target, Target(""), STAGE_SETTINGS if target.is_stage else SPRITE_SETTINGS)
        if layer is not None:
            entry["layer"] = layer
        word = schema.costume_word(target.is_stage)
        entry |= current_costume(target, word)
        long_lists = {name: items for name, items in target.lists.items() if len(items) > LONGEST_INLINE_LIST}
        costume_stems, sound_stems, list_stems = FileNames(), FileNames(), FileNames()
        list_files = {name: f"lists/{stem}/{list_stems.stem(name)}.txt" for name in long_lists}
        listed = {
            f"{word}s": [self._asset(costume, f"costumes/{stem}", costume_stems) for costume in target.costumes],
            "sounds": [self._asset(sound, f"sounds/{stem}", sound_stems) for sound in target.sounds],
            "lists": list_files,
        }
        for name, items in long_lists.items():
            self.add_text(list_files[name], print_items(items))
        # What the other files hold is left out of the scripts.
        lists = {name: [] if name in long_lists else items for name, items in target.lists.items()}
        shortened = replace(target, lists=lists, scripts=list(map(_with_usual_defaults, target.scripts)))
        project = replace(self._project, stage=shortened) if target.is_stage else self._project
        self.add_text(f"{stem}.blk", preface + print_target(shortened, project, self._language))
        return entry | {key: value for key, value in listed.items() if value}

    def _asset(self, asset: Costume | Sound, folder: str, stems: FileNames) -> Row | str:
        file = None if asset.missing_id else f"{folder}/{stems.stem(asset.name)}.{asset.extension}"
        if file:
            self.files.add(file, asset.data)
        return asset_entry(asset, file)


def asset_entry(asset: Costume | Sound, file: str | None) -> Row | str:
    """What project.yaml says of it. `file` is None if it is missing."""
    entry = Row(file=file) if file else Row(missing=f"{asset.missing_id}.{asset.extension}")
    if not file or PureWindowsPath(file).stem != asset.name:
        entry["name"] = asset.name
    if isinstance(asset, Costume):
        entry |= changed_settings(asset, Costume("", b"", ""), ("center", "resolution"))
    return file if file and len(entry) == 1 else entry


def _with_usual_defaults(script: Script) -> Script:
    if not script.blocks or not (signature := script.blocks[0].signature) or not signature.defaults:
        return script
    signature = replace(signature, defaults=usual_defaults(signature.code, len(signature.parameters)))
    return Script([replace(script.blocks[0], signature=signature), *script.blocks[1:]])


def current_costume(target: Target, word: str) -> Json:
    if target.costume == 0:
        return {}
    names = [costume.name for costume in target.costumes]
    name = names[target.costume]
    return {word: name} if names.index(name) == target.costume else {f"{word}_number": target.costume + 1}


def monitor_row(monitor: Monitor) -> Row:
    data = next((key for key, opcode in schema.DATA_MONITORS.items() if opcode == monitor.opcode), None)
    reporter = next((key for key, shown in schema.REPORTERS.items() if shown == (monitor.opcode, monitor.fields)), None)
    if data:
        row = Row({data: monitor.fields[DATA_FIELDS[monitor.opcode]]})
    elif reporter and (monitor.sprite is not None or reporter not in schema.SPRITE_REPORTERS):
        row = Row(reporter=reporter)
    else:
        row = Row(opcode=monitor.opcode, **({"fields": monitor.fields} if monitor.fields else {}))
    usual = Monitor("", mode=schema.usual_mode(monitor.opcode))
    row |= changed_settings(monitor, usual, ("sprite", "mode", *schema.MONITOR_SETTINGS))
    return row
