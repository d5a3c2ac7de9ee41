"""Stands in for a friend who edits an export in Scratch."""

import io
import json
import re
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

from formats.saved import blockvm, load, write_zip

from blockvm.model import Block
from blockvm.tools.formats.sb3.stock import stock_project
from blockvm.tools.formats.sb3.writer import pack_sb3
from blockvm.tools.language import Source, parse_project, print_target
from blockvm.tools.language.printer import printer_for


def exported(folder):
    """The project as the friend gets it."""
    assert blockvm("export", folder, "sent.sb3", "--force") == 0
    return load("sent.sb3")


def save(project, name="edited.sb3"):
    """As TurboWarp does: where the file came from is kept, and its blocks get new ids."""
    with zipfile.ZipFile(io.BytesIO(pack_sb3(project, lambda _: None))) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    saved = json.loads(re.sub(rb'(?<!\[)"b([0-9]+)"', rb'"new\1"', members["project.json"]))
    saved["meta"] = {"semver": "3.0.0", "origin": project.origin}
    return write_zip(Path(name), members | {"project.json": json.dumps(saved)})


def sprite(project, name):
    return next(target for target in project.targets if target.name == name)


def retype(project, name, old, new):
    """Edits a sprite's scripts, comments and variables through the text that `import` would give them."""
    target = sprite(project, name)
    text = print_target(target, project)
    assert old in text, text
    positions = [script.position for script in target.scripts]
    target.scripts, target.notes, target.variables, target.lists = [], [], {}, {}
    parse_project(project, [(target, Source(name, text.replace(old, new)))])
    for script, position in zip(target.scripts, positions, strict=False):
        script.position = position


def meaning(project, name):
    """All that an export holds of a sprite, apart from where its scripts and comments lie and their order."""
    project = stock_project(project)
    target = sprite(project, name)
    printer = printer_for(target, project, "en", formulas=False)
    scripts = sorted("\n".join(printer.script(script)) for script in target.scripts)
    behind = {other.name for other in project.sprites if layer_of(project, other) < layer_of(project, target)}
    rest = asdict(replace(target, scripts=[], notes=[], layer=0))
    for asset in rest["costumes"] + rest["sounds"]:
        del asset["place"]
    return "\n".join(scripts).split("\n"), sorted(note.text for note in target.notes), behind, rest


def layer_of(project, target):
    return target.layer, [each.name for each in project.targets].index(target.name)


def typed_numbers(target):
    """Each block and slot that holds a whole number."""
    inputs = ((block, name, value) for block in target.blocks() for name, value in block.inputs.items())
    return [(block, name) for block, name, value in inputs if not isinstance(value, Block) and str(value).isdigit()]
