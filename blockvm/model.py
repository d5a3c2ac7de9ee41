"""A project as data. It mirrors Scratch's own model, without ids, whichever kind of file it came from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from blockvm.diagnostics import Place

Literal = str | float | bool
"""What is typed into a slot is always text. Numbers are floats, never ints."""

SPRITE_SETTINGS = ("x", "y", "direction", "size", "visible", "draggable", "rotation_style", "volume")
"""How a sprite starts. A `Target` and a running sprite both have these attributes."""
STAGE_SETTINGS = ("volume",)
TURBOWARP_SETTINGS = (
    *("frame_rate", "stage_width", "stage_height", "high_quality_pen"),
    *("clone_cap", "fencing", "other_limits", "turbo"),
)
"""Settings that are fixed in Scratch, and that TurboWarp lets a project change."""
PROJECT_SETTINGS = (*TURBOWARP_SETTINGS, "tempo", "for_scratch")
STAGE_WIDTH = 480
STAGE_HEIGHT = 360
ROTATION_STYLES = ("left-right", "don't rotate", "all around")
VIDEO_STATES = ("on", "off", "on-flipped")
MONITOR_MODES = ("default", "large", "slider", "list")
DATA_FIELDS = {"data_variable": "VARIABLE", "data_listcontents": "LIST"}
"""The reporters of a variable and of a list, and the field that names it."""


PARAMETER = re.compile(r"(?<!\\)%([snb])")


def changed_settings(subject: object, usual: object, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(subject, key) for key in keys if getattr(subject, key) != getattr(usual, key)}


def parameter_kinds(code: str) -> list[str]:
    """The letter of each parameter in a custom block's wording: s, n or b."""
    return PARAMETER.findall(code)


def usual_defaults(code: str, count: int) -> list[Literal]:
    """The defaults that Scratch's editor gives to the parameters of a new custom block."""
    kinds = parameter_kinds(code) + ["s"] * count
    return ["false" if kind == "b" else "" for kind in kinds[:count]]


@dataclass(slots=True)
class Signature:
    """The shape of a custom block."""

    code: str
    """Its wording, with %s, %n or %b for each parameter: Scratch's `proccode`."""
    parameters: list[str] = field(default_factory=list)
    defaults: list[Literal] = field(default_factory=list)
    """The value of each parameter that a call leaves out."""
    no_refresh: bool = False


class CommentBox(NamedTuple):
    """Where Scratch's editor shows a comment."""

    x: float
    y: float
    width: float = 200.0
    height: float = 200.0
    minimized: bool = False


@dataclass(slots=True)
class Block:
    """One block, with Scratch's opcode and slot names.

    A menu or a typed value in an input is just its `Literal`, and an empty input is absent. Variables, lists and
    messages are named, not numbered. A `procedures_definition` has a full `signature`. In a `procedures_call` only
    the signature's `code` counts, and the arguments are the inputs "0", "1" and so on. Its other inputs are ignored.
    """

    opcode: str
    inputs: dict[str, Block | Literal] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    stacks: dict[str, list[Block]] = field(default_factory=dict)
    signature: Signature | None = None
    shared: bool = False
    """The block refers to the stage's variable or list, although its sprite has one of the same name."""
    local: bool = False
    """The block's variable is a local of its script."""
    shadow: bool = False
    """This is a shadow block that cannot be rebuilt from the block table, such as a foreign extension's menu."""
    mutation: dict[str, Any] | None = None
    """Kept only for opcodes that blockvm does not know."""
    comment: str | None = None
    comment_box: CommentBox | None = None
    place: Place | None = field(default=None, compare=False)

    def walk(self) -> Iterator[Block]:
        """This block and every block inside it, in reading order."""
        pending = [self]
        while pending:
            yield (block := pending.pop())
            if block.stacks:
                for stack in reversed(block.stacks.values()):
                    pending += reversed(stack)
            if block.inputs:
                for value in reversed(block.inputs.values()):
                    if isinstance(value, Block):
                        pending.append(value)

    def copy(self) -> Block:
        """A deep copy, made without recursion."""
        top = _shallow_copy(self)
        # `walk` reads a block's children after yielding it, so it goes on into the copies.
        for block in top.walk():
            block.inputs = {name: _shallow_copy(v) if isinstance(v, Block) else v for name, v in block.inputs.items()}
            block.stacks = {name: list(map(_shallow_copy, stack)) for name, stack in block.stacks.items()}
        return top


_field_values = attrgetter(*Block.__dataclass_fields__)


def _shallow_copy(block: Block) -> Block:
    """Several times as fast as `dataclasses.replace`, which shows in start-up."""
    return Block(*_field_values(block))


def statements_of(stack: list[Block]) -> list[Block]:
    """The blocks that have a line of their own, in reading order."""
    found, pending = [], stack[::-1]
    while pending:
        found.append(block := pending.pop())
        for inner in reversed(block.stacks.values()):
            pending += reversed(inner)
    return found


def called_in(blocks: Iterable[Block]) -> set[str]:
    """The codes of the custom blocks that these blocks call directly."""
    calls = (each for block in blocks for each in block.walk() if each.opcode == "procedures_call")
    return {call.signature.code for call in calls if call.signature}


@dataclass(slots=True)
class Script:
    """A stack of blocks. It runs only if the first is a hat or a definition."""

    blocks: list[Block]
    position: tuple[float, float] | None = None

    @property
    def defines(self) -> Signature | None:
        is_definition = self.blocks and self.blocks[0].opcode == "procedures_definition"
        return self.blocks[0].signature if is_definition else None

    def walk(self) -> Iterator[Block]:
        return (block for top in self.blocks for block in top.walk())

    def copy(self) -> Script:
        return Script([block.copy() for block in self.blocks], self.position)


@dataclass(slots=True)
class Note:
    """A comment that is attached to no block."""

    text: str
    box: CommentBox | None = None
    place: Place | None = field(default=None, compare=False, repr=False)
    """Where its first line starts."""


@dataclass(slots=True)
class Costume:
    name: str
    data: bytes = field(repr=False)
    """The file, untouched. Empty if it is missing."""
    extension: str
    center: tuple[float, float] | None = None
    """In the file's own pixels. None is the middle."""
    resolution: float = 1.0
    """A bitmap's pixels for each step on the stage: 1 or 2."""
    missing_id: str | None = None
    """Scratch's name for the file, if the .sb3 lacked it. Scratch can still find it on its website."""
    place: Place | None = field(default=None, compare=False)


@dataclass(slots=True)
class Sound:
    name: str
    data: bytes = field(repr=False)
    extension: str
    rate: int | None = None
    sample_count: int | None = None
    missing_id: str | None = None
    place: Place | None = field(default=None, compare=False)


@dataclass(slots=True)
class Monitor:
    """A reporter shown on the stage."""

    opcode: str
    fields: dict[str, str] = field(default_factory=dict)
    sprite: str | None = None
    mode: str = "default"
    visible: bool = True
    x: float | None = None
    y: float | None = None
    width: float = 0.0
    height: float = 0.0
    slider_min: float = 0.0
    slider_max: float = 100.0
    whole_steps: bool = True


@dataclass(slots=True)
class Target:
    """A sprite, or the stage, whose variables and lists are the shared ones."""

    name: str
    is_stage: bool = False
    scripts: list[Script] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    variables: dict[str, Literal] = field(default_factory=dict)
    lists: dict[str, list[Literal]] = field(default_factory=dict)
    locals: dict[str, str] = field(default_factory=dict)
    """After desugaring: the variables that hold locals, each with its name in the script, if it has one."""
    costumes: list[Costume] = field(default_factory=list)
    sounds: list[Sound] = field(default_factory=list)
    costume: int = 0
    """The index of the current costume."""
    layer: int = 0
    """Higher is nearer the front. Sprites on one layer keep their order in the project."""
    x: float = 0.0
    y: float = 0.0
    direction: float = 90.0
    size: float = 100.0
    visible: bool = True
    draggable: bool = False
    rotation_style: str = "all around"
    volume: float = 100.0
    foreign: dict[str, Any] = field(default_factory=dict)
    """The keys of its JSON that blockvm does not know, such as TurboWarp's `extensionStorage`."""

    def blocks(self) -> Iterator[Block]:
        return (inner for script in self.scripts for block in script.blocks for inner in block.walk())

    def assets(self) -> list[Costume | Sound]:
        return [*self.costumes, *self.sounds]

    def declared(self, kind: str) -> dict[str, Any]:
        """The variables or the lists. `kind` is "variable" or "list", or the field name "VARIABLE" or "LIST"."""
        return self.variables if kind in ("variable", "VARIABLE") else self.lists

    def definitions(self) -> dict[str, Script]:
        """Its custom blocks, by their codes. Of two with one code, the first counts."""
        found: dict[str, Script] = {}
        for script in self.scripts:
            if signature := script.defines:
                found.setdefault(signature.code, script)
        return found

    def callees(self) -> dict[str, list[str]]:
        """The custom blocks that each one calls."""
        definitions = self.definitions()
        return {code: sorted(called_in(script.blocks) & definitions.keys()) for code, script in definitions.items()}


@dataclass(slots=True)
class Project:
    stage: Target = field(default_factory=lambda: Target("Stage", is_stage=True))
    sprites: list[Target] = field(default_factory=list)
    monitors: list[Monitor] = field(default_factory=list)
    orphan_monitors: list[Monitor] = field(default_factory=list)
    """Monitors of a deleted sprite or variable. Scratch keeps them in its files, but they show nothing."""
    broadcasts: list[str] = field(default_factory=list)
    extensions: list[str] = field(default_factory=list)
    extension_urls: dict[str, str] = field(default_factory=dict)
    """Where TurboWarp finds a foreign extension. blockvm never opens them."""
    cloud_variables: list[str] = field(default_factory=list)
    tempo: float = 60.0
    video_state: str = "on"
    video_transparency: float = 50.0
    speech_language: str | None = None
    frame_rate: float = 30.0
    stage_width: int = STAGE_WIDTH
    stage_height: int = STAGE_HEIGHT
    high_quality_pen: bool = False
    clone_cap: bool = True
    fencing: bool = True
    """Sprites stay partly on the stage, have a least and a greatest size, and touch nothing beyond its edges."""
    other_limits: bool = True
    """Scratch's other limits: on pen size and pitch, whole mouse coordinates, and a frame for each change of volume."""
    turbo: bool = False
    for_scratch: bool = True
    """The export replaces TurboWarp's custom reporters and pointer lock with stock blocks, so that Scratch opens it."""
    foreign: dict[str, Any] = field(default_factory=dict)
    """The keys of project.json that blockvm does not know, such as TurboWarp's `customFonts`."""
    attachments: dict[str, bytes] = field(default_factory=dict, repr=False)
    """The files of the archive that are neither costumes nor sounds, such as those fonts."""
    name: str = field(default="", compare=False)
    path: Path | None = field(default=None, compare=False)
    """The file or folder that it was read from."""
    origin: str | None = field(default=None, compare=False)
    """The program that made the original file. Scratch and TurboWarp keep this when they save."""

    @property
    def targets(self) -> list[Target]:
        return [self.stage, *self.sprites]

    def saved_variables(self) -> list[str]:
        """The shared variables that a saved game holds: the cloud variables, and any that is named like one."""
        return [name for name in self.stage.variables if name in self.cloud_variables or name.startswith("☁")]
