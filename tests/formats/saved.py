"""Builds the files that Scratch would save, and runs the commands on them."""

import io
import json
import wave
import zipfile
from pathlib import Path

from blockvm.diagnostics import ProjectError
from blockvm.tools.commands import main
from blockvm.tools.formats import load_project

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2"/>'
SVG_ID = "a" * 32


def wav(samples=800, rate=8000):
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(bytes(2 * samples))
    return data.getvalue()


def target(name="Cat", **changes):
    costume = {"name": "plain", "assetId": SVG_ID, "dataFormat": "svg", "rotationCenterX": 1, "rotationCenterY": 1}
    saved = {
        "isStage": name == "Stage",
        "name": name,
        "variables": {},
        "blocks": {},
        "costumes": [costume],
        "sounds": [],
    }
    return saved | {"layerOrder": int(name != "Stage")} | changes


def block(opcode, next=None, top=False, inputs=None, fields=None, **more):
    return {"opcode": opcode, "next": next, "topLevel": top, "inputs": inputs or {}, "fields": fields or {}} | more


def definition(id, code, ids, names, defaults, next=None, warp="false"):
    lists = {"argumentids": ids, "argumentnames": names, "argumentdefaults": defaults}
    mutation = {"proccode": code, "warp": warp} | {key: json.dumps(value) for key, value in lists.items()}
    return {
        id: block("procedures_definition", next, top=True, inputs={"custom_block": [1, f"{id}-prototype"]}),
        f"{id}-prototype": block("procedures_prototype", shadow=True, mutation=mutation),
    }


def call(code, **arguments):
    inputs = {id: [1, [10, value]] for id, value in arguments.items()}
    return block(
        "procedures_call", top=True, inputs=inputs, mutation={"proccode": code, "argumentids": json.dumps(list(inputs))}
    )


def project(stage=None, *others, **cat):
    return {"targets": [stage or target("Stage"), target(**cat), *others]}


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def write_sb3(path, saved, json_name="project.json"):
    return write_zip(path, {json_name: json.dumps(saved), f"{SVG_ID}.svg": SVG})


def read_json(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_files(folder):
    """All but the history that a project keeps."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix(): (folder / path).read_bytes() for path in paths if ".blockvm" not in path.parts}


def load(path, warnings=None):
    return load_project(Path(path), ([] if warnings is None else warnings).append)


def errors_of(path):
    try:
        load(path)
    except ProjectError as error:
        return error.diagnostics
    return ()


def blockvm(*arguments):
    """The exit status of a command."""
    try:
        return main([str(argument) for argument in arguments])
    except SystemExit as exit:
        return exit.code
