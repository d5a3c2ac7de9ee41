"""Turns Scratch 2's nested arrays of blocks into Scratch 3's flat table."""

import json
import re
from collections.abc import Generator
from typing import Any

from blockvm.interpreter.blocks.slots import CONDITION, Kind, Slot, number, text
from blockvm.interpreter.values import to_text
from blockvm.model import Literal
from blockvm.tools.formats.sb2.mapping import Successor, successors
from blockvm.tools.formats.sb3.records import Json, Record, expect, item

SPREAD_ACROSS, SPREAD_DOWN = 1.5, 2.2
"""Scratch 3's blocks are larger, so scripts and comments move apart."""
PARAMETER = re.compile(r"(?<!\S)%([nsb])")
PARAMETER_SLOTS = {"n": number(), "s": text(), "b": CONDITION}
UNDER_A_REPORTER: dict[str | None, Literal] = {
    "math_number": 10.0,
    "math_whole_number": 10.0,
    "math_positive_number": 10.0,
    "math_integer": 10.0,
    "math_angle": 10.0,
    "colour_picker": "#990000",
    "note": 60.0,
    "sensing_of_object_menu": "_stage_",
}
"""What a slot holds once the reporter in it has been left out. Any other is empty."""

Conversion = Generator["Conversion", str | None, str | None]
"""Yields the conversion of each part and is sent that part's id, since scripts outgrow Python's stack."""


def literal(value: object) -> Literal:
    """Edited projects hold a block where only a name can stand. JavaScript then joins its parts with commas."""
    if isinstance(value, list):
        return ",".join(to_text(literal(part)) for part in _leaves(value))
    return value if isinstance(value, str | float | bool) else ""


def data_id(name: str) -> str:
    """A sprite's variable has the same id as the stage's of that name, and so hides it."""
    return f"name {name}"


class Messages:
    """Names that differ only in case are one message."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        """By id."""

    def field(self, name: str) -> list[str]:
        id = data_id(name.lower())
        return [self.names.setdefault(id, name), id]

    def name_the_empty_one(self) -> None:
        if data_id("") in self.names:
            unused = (name for n in range(1, len(self.names) + 1) if data_id(name := f"message{n}") not in self.names)
            self.names[data_id("")] = next(unused)


class Scripts:
    def __init__(self, target: Record, messages: Messages, is_stage: bool) -> None:
        self.blocks: dict[str, Json] = {}
        """Each has the number that Scratch 2's comments know it by as its id."""
        self.left_out: list[str] = []
        """The names of blocks that Scratch 3 does not have."""
        self._target, self._messages, self._is_stage = target, messages, is_stage
        self._count = 0
        for saved in target.get("scripts", list, ()):
            script = expect(saved, list, f"{target.what}/scripts")
            if first := _finish(self._stack(expect(item(script, 2), list, f"{target.what}/scripts"))):
                x, y = (value if isinstance(value, float) else 0.0 for value in script[:2])
                self.blocks[first] |= {"topLevel": True, "x": x * SPREAD_ACROSS, "y": y * SPREAD_DOWN}

    def comments(self) -> dict[str, Json]:
        """A block keeps the last of its comments, and the others lie loose."""
        comments: dict[str, Json] = {}
        for saved in reversed(self._target.get("scriptComments", list, [])):
            parts = expect(saved, list, f"{self._target.what}/scriptComments")
            x, y, width, height, is_open, index, words = (item(parts, place) for place in range(7))
            box = {"x": x, "y": y, "width": width, "height": height}
            spread = {
                name: value * (SPREAD_ACROSS if name in ("x", "width") else SPREAD_DOWN)
                for name, value in box.items()
                if isinstance(value, float)
            }
            about = {"blockId": to_text(literal(index)), "minimized": not is_open, "text": to_text(literal(words))}
            comments[f"comment {len(comments)}"] = spread | about
        return comments

    def _stack(self, saved: list[Any]) -> Conversion:
        first = last = None
        for block in saved:
            if id := (yield self._block(block, is_condition=False)):
                if last:
                    self.blocks[last]["next"] = id
                first, last = first or id, id
        return first

    def _block(self, saved: object, is_condition: bool) -> Conversion:
        id = str(self._count)
        self._count += 1
        name, *arguments = expect(saved, list, f"{self._target.what}/scripts") or [""]
        name = to_text(literal(name)).replace("\x1f", ".")
        if name == "whenSensorGreaterThan" and item(arguments, 0) == "video motion":
            name += f" {arguments.pop(0)}"
        if name not in successors():
            self.left_out += [name] if name else []
            return None
        opcode, slots, fixed_fields = self._successor(name, arguments, is_condition)
        fields = {field: [value] for field, value in fixed_fields.items()}
        block = self.blocks[id] = {"opcode": opcode, "fields": fields, "inputs": {}}
        if name == "procDef":
            block["inputs"]["custom_block"] = [1.0, self._add(f"{id} prototype", _prototype(arguments))]
            return id
        if name == "call":
            block["mutation"] = _mutation(to_text(literal(arguments.pop(0) if arguments else "")))
        for place, (slot_name, slot) in enumerate(slots.items()):
            argument = item(arguments, place)
            if slot.kind is Kind.FIELD:
                fields[slot_name] = self._field(slot_name, slot, argument)
                continue
            inner = None
            if isinstance(argument, list):
                is_stack = isinstance(item(argument, 0), list)
                inner = yield self._stack(argument) if is_stack else self._block(argument, slot.kind is Kind.CONDITION)
            if inner is None and slot.shadow:
                inner = self._add(f"{id} {slot_name}", self._shadow(slot, argument))
            if inner:
                block["inputs"][slot_name] = [1.0, inner]
        return id

    def _successor(self, name: str, arguments: list[Any], is_condition: bool) -> Successor:
        successor = successors()[name]
        if name == "call":
            kinds = PARAMETER.findall(to_text(literal(item(arguments, 0))))
            return successor._replace(slots={f"input{n}": PARAMETER_SLOTS[kind] for n, kind in enumerate(kinds)})
        if name == "getParam" and (is_condition or item(arguments, 1) == "b"):
            return successor._replace(opcode="argument_reporter_boolean")
        if name == "whenClicked" and self._is_stage:
            return successor._replace(opcode="event_whenstageclicked")
        return successor

    def _field(self, name: str, slot: Slot, argument: object) -> list[str]:
        value = to_text(literal(argument))
        if name in ("VARIABLE", "LIST"):
            return [value, data_id(value)]
        return self._messages.field(value) if name == "BROADCAST_OPTION" else [option(slot, value)]

    def _shadow(self, slot: Slot, argument: object) -> Json:
        value = literal(argument)
        if isinstance(argument, list):
            value = UNDER_A_REPORTER.get(slot.shadow, "")
        elif slot.kind is Kind.COLOR:
            value = _color(value)
        elif slot.shadow == "sensing_of_object_menu" and value == "Stage":
            value = "_stage_"
        field = self._messages.field(to_text(value)) if slot.shadow_field == "BROADCAST_OPTION" else [value]
        return {"opcode": slot.shadow, "shadow": True, "fields": {slot.shadow_field: field}}

    def _add(self, id: str, block: Json) -> str:
        self.blocks[id] = block
        return id


def option(slot: Slot, value: str) -> str:
    """Some menus have their options in capitals now, such as DAYOFWEEK."""
    capitals = value.upper().replace(" ", "")
    return capitals if slot.menu and capitals in slot.menu.options else value


def _finish(conversion: Conversion) -> str | None:
    unfinished, id = [conversion], None
    while unfinished:
        try:
            unfinished.append(unfinished[-1].send(id))
            id = None
        except StopIteration as finished:
            unfinished.pop()
            id = finished.value
    return id


def _leaves(values: list[Any]) -> Generator[object, None, None]:
    pending = values[::-1]
    while pending:
        if isinstance(value := pending.pop(), list):
            pending += value[::-1]
        else:
            yield value


def _mutation(code: str) -> Json:
    return {"proccode": code, "argumentids": json.dumps([f"input{n}" for n in range(len(PARAMETER.findall(code)))])}


def _prototype(arguments: list[Any]) -> Json:
    code, names, defaults, no_refresh = (item(arguments, place) for place in range(4))
    mutation = _mutation(to_text(literal(code))) | {"warp": no_refresh}
    for key, values in ("argumentnames", names), ("argumentdefaults", defaults):
        mutation[key] = json.dumps(list(map(literal, values)) if isinstance(values, list) else [])
    return {"opcode": "procedures_prototype", "shadow": True, "mutation": mutation}


def _color(value: Literal) -> str:
    """Scratch 2 saved a number. An opaque colour is negative, and any other alpha makes it black in Scratch 3."""
    is_plain = isinstance(value, float) and value.is_integer() and -(2**24) <= value < 2**24
    return f"#{int(value) % 2**24:06x}" if is_plain else "#000000"
