"""What a monitor is called, and what it shows."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import partial

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import REPORTS
from blockvm.interpreter.compiler.ir import Behaviour
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Sprite, Variable
from blockvm.interpreter.values import Value, from_units, to_text, to_units
from blockvm.model import DATA_FIELDS, Monitor

MOST_LETTERS = 2000
LABELS = {
    "motion_xposition": "x position",
    "motion_yposition": "y position",
    "looks_costumenumbername": "costume",
    "looks_backdropnumbername": "backdrop",
    "sensing_current": "",
    "sensing_dayssince2000": "days since 2000",
    "music_getTempo": "tempo",
    "tw_getLastKeyPressed": "last key pressed",
    "pointerlock_isLocked": "pointer locked?",
}
"""Where the end of the opcode will not do. The block's menu choices follow."""


def label_of(monitor: Monitor) -> str:
    if monitor.opcode in DATA_FIELDS:
        label = monitor.fields.get(DATA_FIELDS[monitor.opcode], "")
    else:
        words = [LABELS.get(monitor.opcode, monitor.opcode.partition("_")[2]), *monitor.fields.values()]
        label = " ".join(words).strip().lower().replace("dayofweek", "day of week")
    return f"{monitor.sprite}: {label}" if monitor.sprite else label


def owner_of(monitor: Monitor, runtime: Runtime) -> Sprite | None:
    return runtime.sprites.get(to_units(monitor.sprite)) if monitor.sprite else runtime.stage


def variable_of(monitor: Monitor, sprite: Sprite) -> Variable | None:
    if monitor.opcode != "data_variable":
        return None
    return (sprite.runtime.stage.variables | sprite.variables).get(monitor.fields.get("VARIABLE", ""))


def reader_of(monitor: Monitor, sprite: Sprite) -> Callable[[], Value] | None:
    """None if there is no such variable, or the block is no reporter that works on its menus alone."""
    if variable := variable_of(monitor, sprite):
        return lambda: variable.value
    block = BLOCKS.get(monitor.opcode)
    if not block or not block.behaviour or block.shape not in REPORTS:
        return None
    if any(slot.kind not in (Kind.FIELD, Kind.MENU) for slot in block.slots.values()):
        return None
    choices = [to_units(monitor.fields.get(name, slot.default)) for name, slot in block.slots.items()]
    return partial(block.behaviour, sprite, *choices) if Behaviour.of(block.behaviour).takes_sprite else None


def text_of(value: Value) -> str:
    return from_units(to_text(value)[:MOST_LETTERS])


def rounded_text_of(value: Value) -> str:
    """Outside lists, Scratch shows a number to six decimal places."""
    if type(value) is float and value % 1 > 0:
        value = float(Decimal(value).quantize(Decimal("0.000001"), ROUND_HALF_UP))
    return text_of(value)
