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
from blockvm.translation import tr, tr_noop

MAX_LETTERS = 2000
LABELS = {
    "motion_xposition": tr_noop("x position"),
    "motion_yposition": tr_noop("y position"),
    "motion_direction": tr_noop("direction"),
    "looks_size": tr_noop("size"),
    "looks_costumenumbername number": tr_noop("costume number"),
    "looks_costumenumbername name": tr_noop("costume name"),
    "looks_backdropnumbername number": tr_noop("backdrop number"),
    "looks_backdropnumbername name": tr_noop("backdrop name"),
    "sound_volume": tr_noop("volume"),
    "sensing_answer": tr_noop("answer"),
    "sensing_loudness": tr_noop("loudness"),
    "sensing_timer": tr_noop("timer"),
    "sensing_username": tr_noop("username"),
    "sensing_mousex": tr_noop("mouse x"),
    "sensing_mousey": tr_noop("mouse y"),
    "sensing_mousedown": tr_noop("mouse down?"),
    "sensing_online": tr_noop("online?"),
    "sensing_current year": tr_noop("year"),
    "sensing_current month": tr_noop("month"),
    "sensing_current date": tr_noop("date"),
    "sensing_current dayofweek": tr_noop("day of week"),
    "sensing_current hour": tr_noop("hour"),
    "sensing_current minute": tr_noop("minute"),
    "sensing_current second": tr_noop("second"),
    "sensing_dayssince2000": tr_noop("days since 2000"),
    "music_gettempo": tr_noop("tempo"),
    "tw_getlastkeypressed": tr_noop("last key pressed"),
    "pointerlock_islocked": tr_noop("pointer locked?"),
}
"""The key is the opcode and the menu choices, in lower case. Any other block's label is its key less the category."""


def label_of(monitor: Monitor) -> str:
    if monitor.opcode in DATA_FIELDS:
        label = monitor.fields.get(DATA_FIELDS[monitor.opcode], "")
    else:
        words = " ".join([monitor.opcode, *monitor.fields.values()]).lower()
        label = tr(LABELS[words]) if words in LABELS else words.partition("_")[2]
    return f"{monitor.sprite}: {label}" if monitor.sprite else label


def owner_of(monitor: Monitor, runtime: Runtime) -> Sprite | None:
    return runtime.sprites.get(to_units(monitor.sprite)) if monitor.sprite else runtime.stage


def variable_of(monitor: Monitor, sprite: Sprite) -> Variable | None:
    if monitor.opcode != "data_variable":
        return None
    return (sprite.runtime.stage.variables | sprite.variables).get(monitor.fields.get("VARIABLE", ""))


def reader_of(monitor: Monitor, sprite: Sprite) -> Callable[[], Value] | None:
    """None if there is no such variable, or if the block is not a reporter whose slots are all menus."""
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
    return from_units(to_text(value)[:MAX_LETTERS])


def rounded_text_of(value: Value) -> str:
    """Outside lists, Scratch shows a number to six decimal places."""
    if type(value) is float and value % 1 > 0:
        value = float(Decimal(value).quantize(Decimal("0.000001"), ROUND_HALF_UP))
    return text_of(value)
