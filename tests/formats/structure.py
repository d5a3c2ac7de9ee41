"""What an .sb3 file holds, up to ids. It shares no code with blockvm's reader, so that it can check it."""

import json
import zipfile

TARGET_KEYS = {"isStage": False, "name": "", "currentCostume": 0, "volume": 100}
STAGE_KEYS = {"tempo": 60, "videoState": "on", "videoTransparency": 50, "textToSpeechLanguage": None}
SPRITE_KEYS = {
    "x": 0,
    "y": 0,
    "size": 100,
    "visible": True,
    "draggable": False,
    "rotationStyle": "all around",
    "direction": 90,
}
MONITOR_KEYS = {"opcode": "", "mode": "", "x": None, "y": None, "width": 0, "height": 0, "visible": True}
SLIDER_KEYS = {"sliderMin": 0, "sliderMax": 100, "isDiscrete": True}
NUMBER_SHADOWS = range(4, 9)


def pick(saved, keys):
    return {key: default if saved.get(key) is None else saved[key] for key, default in keys.items()}


def typed(value):
    return ("number", float(value)) if type(value) in (int, float) else (type(value).__name__, value)


def structure(path):
    with zipfile.ZipFile(path) as archive:
        files = {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}
    project = json.loads(files["project.json"])
    stage = project["targets"][0]
    owners = {id: (target["name"], saved[0]) for target in project["targets"] for id, saved in data_of(target).items()}
    return {
        "targets": [TargetStructure(target, stage, files).describe() for target in project["targets"]],
        "layers": [target["name"] for target in sorted(project["targets"], key=lambda target: target["layerOrder"])],
        "messages": {name for target in project["targets"] for name in target.get("broadcasts", {}).values()},
        "monitors": sorted((monitor_structure(monitor, owners) for monitor in project.get("monitors", [])), key=repr),
        "extensions": set(project.get("extensions", [])),
        "extension addresses": project.get("extensionURLs", {}),
    }


def data_of(target):
    return target["variables"] | target.get("lists", {})


def monitor_structure(monitor, owners):
    owner, name = owners.get(monitor["id"], (None, None))
    is_tied = name is not None and owner == (monitor.get("spriteName") or "Stage")
    shown = monitor.get("spriteName"), [name] if is_tied else list(monitor["params"].values())
    return shown, pick(monitor, MONITOR_KEYS | SLIDER_KEYS)


class TargetStructure:
    def __init__(self, target, stage, files):
        self.target, self.stage, self.files = target, stage, files
        self.blocks = target["blocks"]
        self.comments = dict(target.get("comments", {}))

    def describe(self):
        target = self.target
        # JavaScript puts whole-number keys first.
        ids = sorted(self.blocks, key=lambda id: int(id) if id.isdigit() else float("inf"))
        return pick(target, TARGET_KEYS | (STAGE_KEYS if target["isStage"] else SPRITE_KEYS)) | {
            "scripts": [script for id in ids if (script := self.script(id))],
            "notes": sorted((self.comment(comment) for comment in self.comments.values()), key=repr),
            "variables": {name: (typed(value), cloud) for name, value, *cloud in target["variables"].values()},
            "lists": {name: list(map(typed, items)) for name, items in target.get("lists", {}).values()},
            "costumes": [self.asset(costume, "rotationCenterX", "rotationCenterY") for costume in target["costumes"]],
            "coarse bitmaps": [c.get("bitmapResolution") == 1 for c in target["costumes"] if c["dataFormat"] != "svg"],
            "sounds": [self.asset(sound, "rate", "sampleCount") for sound in target["sounds"]],
        }

    def asset(self, asset, *keys):
        data = self.files.get(f"{asset['assetId']}.{asset['dataFormat']}") or asset["assetId"]
        return data, [asset.get(key) for key in ("name", "dataFormat", *keys)]

    def comment(self, comment):
        box = pick(comment, {"x": 0, "y": 0, "width": 200, "height": 200})
        return comment["text"], [float(number) for number in box.values()], comment.get("minimized", False)

    def script(self, id):
        block = self.blocks[id]
        if isinstance(block, list):
            return block[3:], [self.value(block)]
        if block.get("topLevel") and not block.get("shadow"):
            return [block.get("x", 0), block.get("y", 0)], self.stack(id)
        return None

    def stack(self, id):
        stack = []
        while id in self.blocks:
            stack.append(self.block(id))
            id = self.blocks[id].get("next")
        return stack

    def block(self, id):
        block = self.blocks[id]
        described = {"opcode": block["opcode"]}
        described |= {name: self.field(name, *field) for name, field in block.get("fields", {}).items()}
        inputs = block.get("inputs", {})
        if block["opcode"] == "procedures_definition":
            mutation = self.blocks[inputs["custom_block"][1]]["mutation"]
            names, defaults = json.loads(mutation["argumentnames"]), json.loads(mutation["argumentdefaults"])
            defaults += ["false" if part[:1] == "b" else "" for part in mutation["proccode"].split("%")[1:]][
                len(defaults) :
            ]
            is_warp = mutation.get("warp") in (True, "true")
            described["signature"] = mutation["proccode"], names, list(map(typed, defaults[: len(names)])), is_warp
            inputs = {}
        elif block["opcode"] == "procedures_call":
            described["code"] = block["mutation"]["proccode"]
            ids = json.loads(block["mutation"]["argumentids"])
            inputs = {index: inputs[id] for index, id in enumerate(ids) if id in inputs}
        elif block["opcode"] != "control_stop":
            described["mutation"] = block.get("mutation")
        described |= {("input", name): value for name, saved in inputs.items() if (value := self.value(saved[1]))}
        for comment_id, comment in list(self.comments.items()):
            if comment.get("blockId") == id and "comment" not in described:
                described["comment"] = self.comment(self.comments.pop(comment_id))
        return {key: value for key, value in described.items() if value is not None}

    def value(self, saved):
        if not isinstance(saved, list):
            stack = self.stack(saved)
            if len(stack) == 1 and stack[0]["opcode"] == "note":
                return Typed(stack[0]["NOTE"][1], is_number_slot=True)
            return stack[0].get("BROADCAST_OPTION", stack[0]) if len(stack) == 1 else stack
        if saved[0] == 11:
            return self.field("BROADCAST_OPTION", *saved[1:3])
        if saved[0] > 11:
            opcode, field = ("data_variable", "VARIABLE") if saved[0] == 12 else ("data_listcontents", "LIST")
            return {"opcode": opcode, field: self.field(field, *saved[1:3])}
        return Typed(saved[1], saved[0] in NUMBER_SHADOWS)

    def field(self, name, value, id=None):
        if name == "BROADCAST_OPTION":
            return "message", self.stage.get("broadcasts", {}).get(id, value)
        if name in ("VARIABLE", "LIST"):
            owner = self.target if id in data_of(self.target) else self.stage
            return owner["isStage"], data_of(owner).get(id, [value])[0]
        return typed(value)


class Typed:
    """A typed value. A number slot casts what it holds, so there the number 10 equals the text "10"."""

    def __init__(self, value, is_number_slot):
        self.value, self.is_number_slot = value, is_number_slot

    def __eq__(self, other):
        if not isinstance(other, Typed):
            return False
        if self.is_number_slot or other.is_number_slot:
            return str(self.value) == str(other.value) or typed(self.value) == typed(other.value)
        return typed(self.value) == typed(other.value)

    def __repr__(self):
        return repr(self.value)
