"""Writes the model as an .sb3 file that Scratch and TurboWarp open."""

import hashlib
import io
import json
import re
import zipfile
from dataclasses import replace
from typing import NamedTuple

from blockvm.diagnostics import Diagnostic, ProjectError, Report
from blockvm.interpreter.desugaring import desugared
from blockvm.model import DATA_FIELDS, TURBOWARP_SETTINGS, Costume, Monitor, Project, Sound, Target, changed_settings
from blockvm.tools.formats.assets import asset_id
from blockvm.tools.formats.conventions import extensions_of, layers, plain_number
from blockvm.tools.formats.sb3.foreign import FONTS, PROJECT_KEYS, TARGET_KEYS, can_be_attached, unknown_keys
from blockvm.tools.formats.sb3.ids import Ids
from blockvm.tools.formats.sb3.monitors import monitor_json
from blockvm.tools.formats.sb3.records import Json, json_value
from blockvm.tools.formats.sb3.reporters import warn_of_reporters, without_reporters
from blockvm.tools.formats.sb3.script_writer import ScriptWriter
from blockvm.tools.formats.sb3.stand_ins import with_stand_ins
from blockvm.tools.formats.sb3.stock import stock_project
from blockvm.tools.formats.sb3.turbowarp import POINTER_LOCK_URL, with_settings_note
from blockvm.translation import comma_list, titled, tr

# Scratch refuses other labels, but goes by what a file holds. The first of each is the label for any other format.
_COSTUME_FORMATS = ("png", "svg", "jpg", "jpeg", "bmp", "gif")
_SOUND_FORMATS = ("mp3", "wav", "wave")
_ORIGIN = "blockvm "


class Export(NamedTuple):
    data: bytes
    stamp: str
    """A digest of all that it holds, by which a merge knows where an edited file came from."""
    is_desugared: bool
    """Whether the project has forms that had to be turned into Scratch's blocks."""


def export_project(project: Project, report: Report) -> Export:
    """The same project always gives the same bytes."""
    written, project = project, in_scratch_blocks(project)
    is_desugared = any(a is not b for a, b in zip(written.targets, project.targets, strict=True))
    _warn_of_turbowarp(project, report)
    warn_of_reporters(project, report)
    writer = _Writer(with_settings_note(stock_project(project)))
    body = _encoded(writer.project())
    stamp = hashlib.sha256(body).hexdigest()[:16]
    meta = {"semver": "3.0.0", "vm": "0.2.0", "agent": "blockvm", "origin": _ORIGIN + stamp}
    saved = body.removesuffix(b"}") + b',"meta":' + _encoded(meta) + b"}"
    return Export(_zipped({"project.json": saved} | writer.files()), stamp, is_desugared)


def in_scratch_blocks(project: Project) -> Project:
    """Without what the .blk language adds and, if it is `for_scratch`, what TurboWarp does."""
    return without_reporters(with_stand_ins(desugared(project)))


def _warn_of_turbowarp(project: Project, report: Report) -> None:
    # The pen's quality changes only how sharp the picture is.
    keys = [key for key in TURBOWARP_SETTINGS if key != "high_quality_pen"]
    if changed := changed_settings(project, Project(), keys):
        title = titled(
            "turbowarp-settings",
            "Scratch will play this project without these settings: {changed}",
            changed=comma_list(changed),
        )
        report(Diagnostic(title, hint=tr("TurboWarp finds them in a comment on the stage."), severity="warning"))
    if needed := [each for each in extensions_of(project) if each in ("tw", "pointerlock")]:
        title = titled(
            "turbowarp-only", "Scratch will not open this project, because it has blocks that only TurboWarp knows"
        )
        hint = tr('With "for_scratch: true" in project.yaml, it opens and the pointer is never locked.')
        report(Diagnostic(title, hint="" if "tw" in needed else hint, severity="warning"))


def pack_sb3(project: Project, report: Report) -> bytes:
    return export_project(project, report).data


def pack_sprite3(project: Project, name: str) -> bytes:
    """Scratch makes the shared variables and lists that its blocks name, but gives them no values."""
    project = replace(project, sprites=[sprite for sprite in project.sprites if sprite.name == name])
    project = stock_project(in_scratch_blocks(project))
    writer = _Writer(project)
    return _zipped({"sprite.json": _encoded(writer.lone_sprite())} | writer.files())


def stamp_of(project: Project) -> str | None:
    """The stamp of the export that a file came from."""
    found = re.fullmatch(f"{_ORIGIN}([0-9a-f]{{16}})", project.origin or "")
    return found[1] if found else None


def _encoded(saved: Json) -> bytes:
    # Half of a surrogate pair has no UTF-8, and its backslash escape is JSON's own.
    return json.dumps(saved, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace")


def _zipped(members: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


class _Writer:
    def __init__(self, project: Project) -> None:
        if any(sprite.name == "_stage_" for sprite in project.sprites):
            raise ProjectError(
                Diagnostic(
                    titled("reserved-name", 'Scratch refuses a sprite called "_stage_"'),
                    hint=tr("Give it another name."),
                )
            )
        self._assets: dict[str, bytes] = {}
        self._project = project
        self._ids = Ids(project)
        self._sprites = {sprite.name: sprite for sprite in project.sprites}

    def project(self) -> Json:
        project = self._project
        monitors = [{"id": self._monitor_id(monitor)} | monitor_json(monitor) for monitor in project.monitors]
        monitors += [{"id": self._ids.fresh()} | monitor_json(monitor) for monitor in project.orphan_monitors]
        saved: Json = {
            "targets": [self._stage(), *map(self._sprite, project.sprites, layers(project))],
            "monitors": monitors,
            "extensions": extensions_of(project),
        }
        return saved | self._extension_urls() | unknown_keys(project.foreign, PROJECT_KEYS)

    def lone_sprite(self) -> Json:
        project = self._project
        saved = self._sprite(project.sprites[0], 1) | self._extension_urls()
        del saved["layerOrder"]
        return saved | ({FONTS: project.foreign[FONTS]} if FONTS in project.foreign else {})

    def files(self) -> dict[str, bytes]:
        """The other members of the archive, once its JSON has been written."""
        return {name: data for name, data in self._project.attachments.items() if can_be_attached(name)} | self._assets

    def _extension_urls(self) -> Json:
        urls = self._project.extension_urls
        if "pointerlock" not in urls and "pointerlock" in extensions_of(self._project):
            urls = urls | {"pointerlock": POINTER_LOCK_URL}
        return {"extensionURLs": urls} if urls else {}

    def _stage(self) -> Json:
        project = self._project
        saved: Json = self._target(project.stage) | {
            "name": "Stage",
            "broadcasts": {self._ids.message(name): name for name in project.broadcasts},
            "layerOrder": 0,
            "tempo": plain_number(project.tempo),
            "videoTransparency": plain_number(project.video_transparency),
            "videoState": project.video_state,
            "textToSpeechLanguage": project.speech_language,
        }
        for name in project.stage.variables.keys() & project.cloud_variables:
            saved["variables"][self._ids.data(project.stage, "VARIABLE", name)].append(True)
        return saved

    def _sprite(self, sprite: Target, layer: int) -> Json:
        return self._target(sprite) | {
            "layerOrder": layer,
            "visible": sprite.visible,
            "x": plain_number(sprite.x),
            "y": plain_number(sprite.y),
            "size": plain_number(sprite.size),
            "direction": plain_number(sprite.direction),
            "draggable": sprite.draggable,
            "rotationStyle": sprite.rotation_style,
        }

    def _target(self, target: Target) -> Json:
        scripts = ScriptWriter(target, self._project, self._ids)
        scripts.write()
        return {
            "isStage": target.is_stage,
            "name": target.name,
            "variables": {
                self._ids.data(target, "VARIABLE", name): [name, json_value(value)]
                for name, value in target.variables.items()
            },
            "lists": {
                self._ids.data(target, "LIST", name): [name, list(map(json_value, items))]
                for name, items in target.lists.items()
            },
            "broadcasts": {},
            "blocks": scripts.blocks,
            "comments": scripts.comments,
            "currentCostume": target.costume,
            "costumes": [self._costume(costume) for costume in target.costumes],
            "sounds": [self._sound(sound) for sound in target.sounds],
            "volume": plain_number(target.volume),
        } | unknown_keys(target.foreign, TARGET_KEYS)

    def _costume(self, costume: Costume) -> Json:
        saved = self._asset(costume, _COSTUME_FORMATS) | {"bitmapResolution": int(costume.resolution)}
        if costume.center:
            saved["rotationCenterX"], saved["rotationCenterY"] = map(plain_number, costume.center)
        return saved

    def _sound(self, sound: Sound) -> Json:
        length = {"rate": sound.rate, "sampleCount": sound.sample_count} if sound.rate else {}
        return self._asset(sound, _SOUND_FORMATS) | length

    def _asset(self, asset: Costume | Sound, formats: tuple[str, ...]) -> Json:
        id, extension = asset_id(asset), asset.extension if asset.extension in formats else formats[0]
        if asset.data:
            self._assets[f"{id}.{extension}"] = asset.data
        return {"name": asset.name, "assetId": id, "dataFormat": extension, "md5ext": f"{id}.{extension}"}

    def _monitor_id(self, monitor: Monitor) -> str:
        """The id that ties a monitor to its tick box in Scratch's palette."""
        if field := DATA_FIELDS.get(monitor.opcode):
            owner = self._project.stage if monitor.sprite is None else self._sprites[monitor.sprite]
            return self._ids.data(owner, field, monitor.fields[field])
        category, _, name = monitor.opcode.partition("_")
        name = name if category in ("motion", "looks", "sound", "sensing") else monitor.opcode
        parts = [monitor.sprite, name, *(value.lower() for value in monitor.fields.values())]
        return "_".join(part for part in parts if part is not None)
