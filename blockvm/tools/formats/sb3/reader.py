"""Reads .sb3 and .sprite3 files into the model, taking odd ones as Scratch takes them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from blockvm.diagnostics import Report
from blockvm.model import (
    DATA_FIELDS,
    ROTATION_STYLES,
    VIDEO_STATES,
    Costume,
    Monitor,
    Project,
    Sound,
    Target,
)
from blockvm.tools.formats.assets import ASSET_ID, EXTENSION, measure
from blockvm.tools.formats.conventions import layers
from blockvm.tools.formats.sb3.archive import Archive
from blockvm.tools.formats.sb3.foreign import FONTS, PROJECT_KEYS, TARGET_KEYS, attachment_names, read_foreign
from blockvm.tools.formats.sb3.monitors import read_monitor
from blockvm.tools.formats.sb3.names import Names, TakenNames
from blockvm.tools.formats.sb3.records import MalformedError, Record
from blockvm.tools.formats.sb3.reporters import first_reporter_use
from blockvm.tools.formats.sb3.script_reader import ScriptReader
from blockvm.tools.formats.sb3.stand_ins import has_pointer_lock, undo_stand_ins
from blockvm.tools.formats.sb3.turbowarp import POINTER_LOCK_URL, take_settings
from blockvm.translation import titled, tr, tr_noop


def read_sb3(path: Path, report: Report) -> Project:
    with _opened(path, "project.json") as (archive, record):
        project = Project(name=path.stem, path=path)
        _Reader(archive, project, report).read_project(record)
        for warning in archive.warnings:
            report(warning)
        _read_attachments(path, archive, project)
        take_settings(project, report)
        project.for_scratch = not (has_pointer_lock(project) or first_reporter_use(project))
        undo_stand_ins(project)
        return project


def read_sprite3(path: Path, project: Project, report: Report) -> Target:
    """Adds a sprite to a project, in front, with the shared variables, lists and messages that it needs."""
    with _opened(path, "sprite.json") as (archive, record):
        sprite = _Reader(archive, project, report).read_lone_sprite(record)
        _read_attachments(path, archive, project)
        return sprite


def _read_attachments(path: Path, archive: Archive, project: Project) -> None:
    for name in attachment_names(path, project):
        if (data := archive.read(name)) is not None:
            project.attachments.setdefault(name, data)


@contextmanager
def _opened(path: Path, json_name: str) -> Iterator[tuple[Archive, Record]]:
    with path.open("rb") as file:
        archive = Archive(path, file)
        try:
            record = Record(archive.read_json(json_name), json_name)
            if "objName" in record.values:
                raise archive.old_format("2")
            yield archive, record
        except MalformedError as error:
            hint = tr("If Scratch can open it, save it again from there.")
            raise archive.error(
                titled("malformed-project", "{file} cannot be used: {error}", file=json_name, error=error), hint
            ) from None


class _Reader:
    def __init__(self, archive: Archive, project: Project, report: Report) -> None:
        self._archive = archive
        self._project = project
        self._report = report
        self._names = Names(project)
        self._sprites = {sprite.name: sprite for sprite in project.sprites}
        self._sprite_names = TakenNames(self._sprites)

    def read_project(self, record: Record) -> None:
        project = self._project
        targets = record.records("targets")
        stage = next((target for target in targets if target.get("isStage", bool, False)), None)
        if stage is None:
            raise MalformedError(tr("it has no stage"))
        stage.what = tr("the stage")
        saved_targets = [(project.stage, stage)]
        saved_targets += [(self._add_sprite(saved), saved) for saved in targets if saved is not stage]
        for sprite, layer in zip(project.sprites, layers(project), strict=True):
            sprite.layer = layer
        self._read_contents(saved_targets)
        for monitor in record.records("monitors"):
            self._read_monitor(monitor)
        project.tempo = stage.number("tempo", project.tempo)
        project.video_state = stage.choice("videoState", VIDEO_STATES, project.video_state)
        project.video_transparency = stage.number("videoTransparency", project.video_transparency)
        project.speech_language = stage.get("textToSpeechLanguage", str, None)
        project.extensions = record.texts("extensions")
        urls = record.text_table("extensionURLs")
        project.extension_urls = {
            name: url for name, url in urls.items() if (name, url) != ("pointerlock", POINTER_LOCK_URL)
        }
        project.foreign = read_foreign(record, PROJECT_KEYS)
        if isinstance(meta := record.values.get("meta"), dict) and isinstance(meta.get("origin"), str):
            project.origin = meta["origin"]

    def read_lone_sprite(self, record: Record) -> Target:
        sprite = self._add_sprite(record)
        if sprite.name != (name := record.require("name", str)):
            self._report(
                self._archive.warning(
                    titled(
                        "sprite-renamed",
                        'there already is a sprite "{name}", so this one is "{new}"',
                        name=name,
                        new=sprite.name,
                    )
                )
            )
        sprite.layer = max(other.layer for other in self._project.sprites) + 1
        self._read_contents([(sprite, record)])
        # A lone sprite also carries what it needs of its project's.
        project = self._project
        for key in "extensions", "extensionURLs":
            sprite.foreign.pop(key, None)
        project.extension_urls = record.text_table("extensionURLs") | project.extension_urls
        if isinstance(fonts := sprite.foreign.pop(FONTS, None), list):
            known = project.foreign.get(FONTS)
            known = known if isinstance(known, list) else []
            project.foreign[FONTS] = known + [font for font in fonts if font not in known]
        return sprite

    def _add_sprite(self, saved: Record) -> Target:
        name = self._sprite_names.unused(saved.require("name", str))
        saved.what = tr('sprite "{name}"', name=name)
        sprite = self._sprites[name] = Target(
            name,
            layer=int(saved.number("layerOrder", len(self._sprites) + 1)),
            x=saved.number("x", 0.0),
            y=saved.number("y", 0.0),
            direction=saved.number("direction", 90.0),
            size=saved.number("size", 100.0),
            visible=saved.get("visible", bool, True),
            draggable=saved.get("draggable", bool, False),
            rotation_style=saved.choice("rotationStyle", ROTATION_STYLES, "all around"),
        )
        self._project.sprites.append(sprite)
        return sprite

    def _read_contents(self, saved_targets: list[tuple[Target, Record]]) -> None:
        for target, saved in saved_targets:
            self._names.declare(target, saved)
        for target, saved in saved_targets:
            ScriptReader(target, saved, self._names).read()
            target.costumes = [self._costume(costume, saved) for costume in saved.records("costumes")]
            target.sounds = [self._sound(sound, saved) for sound in saved.records("sounds")]
            if not target.costumes:
                raise MalformedError(tr("{what} has no costume", what=saved.what))
            target.costume = min(max(int(saved.number("currentCostume", 0)), 0), len(target.costumes) - 1)
            target.volume = saved.number("volume", 100.0)
            target.foreign = read_foreign(saved, TARGET_KEYS)
        self._project.broadcasts = list(dict.fromkeys(self._project.broadcasts + self._names.messages()))

    def _costume(self, saved: Record, owner: Record) -> Costume:
        costume = Costume(saved.require("name", str), b"", "png")
        self._read_file(costume, saved, owner)
        x, y = saved.number("rotationCenterX", None), saved.number("rotationCenterY", None)
        costume.center = None if x is None or y is None else (x, y)
        # To Scratch, a bitmap has double resolution unless it says 1. An SVG's is never used.
        usual = 1 if costume.extension == "svg" else 2
        costume.resolution = 1.0 if saved.number("bitmapResolution", usual) == 1 else 2.0
        return costume

    def _sound(self, saved: Record, owner: Record) -> Sound:
        sound = Sound(saved.require("name", str), b"", "wav")
        self._read_file(sound, saved, owner)
        rate, sample_count = int(saved.number("rate", 0)), int(saved.number("sampleCount", -1))
        if rate > 0 and sample_count >= 0:
            sound.rate, sound.sample_count = rate, sample_count
        else:
            measure(sound)
        return sound

    def _read_file(self, asset: Costume | Sound, saved: Record, owner: Record) -> None:
        asset_id, extension = saved.get("assetId", str, ""), saved.get("dataFormat", str, asset.extension)
        if re.fullmatch(EXTENSION, extension):
            asset.extension = extension.lower()
        data = self._archive.read(f"{asset_id}.{extension}") or self._archive.read(saved.get("md5ext", str, "?"))
        if data:
            asset.data = data
        else:
            asset.missing_id = asset_id if re.fullmatch(ASSET_ID, asset_id) else "0" * 32
            message = (
                tr_noop('the costume "{name}" of {owner} is missing or damaged')
                if isinstance(asset, Costume)
                else tr_noop('the sound "{name}" of {owner} is missing or damaged')
            )
            self._report(self._archive.warning(titled("missing-asset", message, name=asset.name, owner=owner.what)))

    def _read_monitor(self, saved: Record) -> None:
        monitor = read_monitor(saved)
        has_owner = self._find_owner(monitor, saved.get("id", str, ""))
        (self._project.monitors if has_owner else self._project.orphan_monitors).append(monitor)

    def _find_owner(self, monitor: Monitor, saved_id: str) -> bool:
        """Brings the monitor's names up to date, and tells whether what it shows still exists."""
        stage = self._project.stage
        owner = stage if monitor.sprite is None else self._sprites.get(monitor.sprite)
        field = DATA_FIELDS.get(monitor.opcode)
        if field is None:
            return owner is not None
        # Old files name the stage as a sprite.
        for candidate in owner or stage, stage:
            if (name := self._names.find(candidate, field, saved_id)) is not None:
                monitor.fields, monitor.sprite = {field: name}, None if candidate is stage else monitor.sprite
                return True
        monitor.fields = {field: monitor.fields.get(field, "")}
        # Files made by other programs may tie the two together by name alone.
        return monitor.visible and owner is not None and monitor.fields[field] in owner.declared(field)
