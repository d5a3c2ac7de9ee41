"""Converts the stage, its sprites, their files and their watchers."""

import math
from collections.abc import Callable
from contextlib import suppress

from blockvm.interpreter.values import to_text
from blockvm.stage.costumes.skin import DamagedError
from blockvm.tools.formats.sb2.mapping import successors
from blockvm.tools.formats.sb2.pictures import upgraded_svg, with_text_layer
from blockvm.tools.formats.sb2.scripts import Messages, Scripts, data_id, literal, option
from blockvm.tools.formats.sb3.records import Json, MalformedError, Record
from blockvm.translation import tr

ROTATION_STYLES = {"leftRight": "left-right", "none": "don't rotate"}
MONITOR_MODES = {2.0: "large", 3.0: "slider"}
MONITOR_SETTINGS = ("x", "y", "width", "height", "visible", "sliderMin", "sliderMax", "isDiscrete")
EXTENSIONS = ("pen", "music", "videoSensing", "wedo2")
MOST_CLOUD_VARIABLES = 10


class Upgrade:
    def __init__(self, saved: object, read: Callable[[str], bytes | None]) -> None:
        """`read` gives a member of the archive. Raises `MalformedError`."""
        self.files: dict[str, bytes] = {}
        """The costumes and sounds, under the names that the new JSON has for them."""
        self.left_out: dict[str, None] = {}
        """The names of the blocks that Scratch 3 does not have."""
        self._read = read
        self._messages = Messages()
        self._file_ids: dict[tuple[bytes, bytes | None], str] = {}
        stage = Record(saved, tr("the stage of this Scratch 2 project"))
        children = stage.records("children")
        sprites = [child for child in children if "objName" in child.values]
        targets = [self._stage(stage), *(self._sprite(sprite, layer) for layer, sprite in enumerate(sprites, 1))]
        self._messages.name_the_empty_one()
        self._sprite_names = {target["name"] for target in targets[1:]}
        # A list's watcher does not say whose list it shows. The stage's comes first.
        self._list_owners = {id: target["name"] for target in targets[:0:-1] for id in target["lists"]}
        self._list_owners |= dict.fromkeys(targets[0]["lists"])
        used = {block["opcode"].partition("_")[0] for target in targets for block in target["blocks"].values()}
        watchers = (self._monitor(child, "music" in used) for child in children if "objName" not in child.values)
        monitors = [monitor for monitor in watchers if monitor]
        used |= {monitor["opcode"].partition("_")[0] for monitor in monitors}
        self.json: Json = {
            "targets": sorted(targets, key=lambda target: target.pop("place")),
            "monitors": monitors,
            "extensions": [name for name in EXTENSIONS if name in used],
        }

    def _stage(self, saved: Record) -> Json:
        stage = self._target(saved, is_stage=True)
        stage |= {
            "name": "Stage",
            "place": -math.inf,
            "broadcasts": self._messages.names,
            "tempo": saved.number("tempoBPM", None),
            "videoTransparency": 100 - 100 * saved.number("videoAlpha", 0.5),
            "videoState": "on" if saved.table("info").get("videoOn", True) else "off",
        }
        persistent = [each for each in saved.records("variables") if each.values.get("isPersistent")]
        for variable in persistent[:MOST_CLOUD_VARIABLES]:
            stage["variables"][data_id(_name(variable, "name"))].append(True)
        return stage

    def _sprite(self, saved: Record, layer: int) -> Json:
        name = _name(saved, "objName")
        saved.what = tr('sprite "{name}"', name=name)
        direction = saved.number("direction", 90.0)
        return self._target(saved, is_stage=False) | {
            "name": name,
            "place": saved.number("indexInLibrary", math.inf),
            "layerOrder": float(layer),
            "x": saved.number("scratchX", None),
            "y": saved.number("scratchY", None),
            "direction": direction - (direction + 179) // 360 * 360,
            "size": 100 * saved.number("scale", 1.0),
            "visible": bool(saved.values.get("visible", True)),
            "draggable": bool(saved.values.get("isDraggable")),
            "rotationStyle": ROTATION_STYLES.get(_name(saved, "rotationStyle")),
        }

    def _target(self, saved: Record, is_stage: bool) -> Json:
        scripts = Scripts(saved, self._messages, is_stage)
        self.left_out |= dict.fromkeys(scripts.left_out)
        variables = {_name(each, "name"): literal(each.values.get("value")) for each in saved.records("variables")}
        lists = {_name(each, "listName"): each.get("contents", list, ()) for each in saved.records("lists")}
        if not (costumes := saved.records("costumes")):
            raise MalformedError(tr("{what} has no costume", what=saved.what))
        return {
            "isStage": is_stage,
            "blocks": scripts.blocks,
            "comments": scripts.comments(),
            "variables": {data_id(name): [name, value] for name, value in variables.items()},
            "lists": {data_id(name): [name, list(map(literal, items))] for name, items in lists.items()},
            "costumes": [self._costume(costume, is_stage) for costume in costumes],
            "currentCostume": saved.number("currentCostumeIndex", None),
            "sounds": [self._sound(sound) for sound in saved.records("sounds")],
        }

    def _costume(self, saved: Record, is_backdrop: bool) -> Json:
        resolution = saved.number("bitmapResolution", 0.0) or 1.0
        has_text = saved.values.get("textLayerMD5")
        layer = self._member(saved, "textLayerID", "textLayerMD5", "png") if has_text else None
        return self._asset(saved, "baseLayerID", "baseLayerMD5", "png", layer) | {
            "name": _name(saved, "costumeName"),
            "bitmapResolution": resolution,
            "rotationCenterX": 240 * resolution if is_backdrop else saved.number("rotationCenterX", None),
            "rotationCenterY": 180 * resolution if is_backdrop else saved.number("rotationCenterY", None),
        }

    def _sound(self, saved: Record) -> Json:
        length = {key: saved.number(key, None) for key in ("rate", "sampleCount")}
        return self._asset(saved, "soundID", "md5", "wav") | length | {"name": _name(saved, "soundName")}

    def _asset(self, saved: Record, id_key: str, md5_key: str, usual: str, layer: bytes | None = None) -> Json:
        md5, _, extension = _name(saved, md5_key).lower().partition(".")
        extension = extension or usual
        data = self._member(saved, id_key, md5_key, usual)
        if not data:
            return {"assetId": md5, "dataFormat": extension}
        if layer and extension != "svg":
            extension = "png"
        asset_id = self._file_ids.setdefault((data, layer), f"file {len(self._file_ids)}")
        if (name := f"{asset_id}.{extension}") not in self.files:
            # A damaged picture stays as it is, and gets its warning when it is shown.
            with suppress(DamagedError):
                data = upgraded_svg(data) if extension == "svg" else with_text_layer(data, layer) if layer else data
            self.files[name] = data
        return {"assetId": asset_id, "dataFormat": extension}

    def _member(self, saved: Record, id_key: str, md5_key: str, usual: str) -> bytes | None:
        """Scratch 2 numbered its files. Programs that download a project name them by their MD5."""
        md5, _, extension = _name(saved, md5_key).partition(".")
        return self._read(f"{_name(saved, id_key)}.{extension or usual}") or self._read(f"{md5}.{extension or usual}")

    def _monitor(self, saved: Record, has_music: bool) -> Json | None:
        is_list = "listName" in saved.values
        successor = successors().get("contentsOfList:" if is_list else _name(saved, "cmd"))
        if successor is None or successor.opcode.startswith("videoSensing"):
            return None
        if successor.opcode.startswith("music") and not (has_music or saved.values.get("visible")):
            return None
        value = _name(saved, "listName" if is_list else "param")
        if is_list and "target" not in saved.values:
            sprite = self._list_owners.get(data_id(value))
        else:
            sprite = name if (name := _name(saved, "target")) in self._sprite_names else None
        first_slot = list(successor.slots.items())[:1]
        return {key: saved.values[key] for key in MONITOR_SETTINGS if key in saved.values} | {
            "id": data_id(value),
            "opcode": successor.opcode,
            "params": successor.fixed_fields | {name: option(slot, value) for name, slot in first_slot},
            "spriteName": sprite,
            "mode": "list" if is_list else MONITOR_MODES.get(saved.number("mode", 1.0)),
        }


def _name(saved: Record, key: str) -> str:
    """Scratch 2 saved a name that looks like a number as a number."""
    return to_text(literal(saved.values.get(key)))
