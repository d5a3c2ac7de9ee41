"""Turns a target's scripts and comments into Scratch's flat tables, linked by ids."""

import json
import re

from blockvm.interpreter.blocks.slots import Kind, Slot, text
from blockvm.interpreter.blocks.table import Shape, shape_of, slots_of
from blockvm.interpreter.values import to_text
from blockvm.model import DATA_FIELDS, Block, CommentBox, Literal, Project, Script, Signature, Target, parameter_kinds
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.formats.layout import AutoLayout, rows
from blockvm.tools.formats.sb3.comments import LONGEST_COMMENT, box_json
from blockvm.tools.formats.sb3.custom_blocks import argument_id, call_mutation, prototype_mutation
from blockvm.tools.formats.sb3.ids import Ids
from blockvm.tools.formats.sb3.records import Json, json_value
from blockvm.tools.formats.sb3.shadows import PRIMITIVES, likely_shadow
from blockvm.tools.formats.sb3.stock import has_next

_PRIMITIVE_CODES = {opcode: code for code, (opcode, _) in PRIMITIVES.items()}


class ScriptWriter:
    def __init__(self, target: Target, project: Project, ids: Ids) -> None:
        self.blocks: Json = {}
        self.comments: Json = {}
        self._target = target
        self._project = project
        self._ids = ids
        self._column = AutoLayout(target)
        self._boxes: dict[int, CommentBox] = {}
        # Blocks whose inputs are still to be written. A list, since scripts outgrow Python's stack.
        self._unfinished: list[tuple[Block, str]] = []
        self._signatures = {code: script.defines for code, script in target.definitions().items()}

    def write(self) -> None:
        for note in self._target.notes:
            self._comment(note.text, note.box or self._column.place_comment(note.text), None)
        for script in self._target.scripts:
            if script.blocks:
                self._script(script)

    def _script(self, script: Script) -> None:
        x, y = map(plain_number, script.position or self._column.place_script(script))
        for block, top, _ in rows(script):
            if block.comment is not None and block.comment_box is None:
                self._boxes[id(block)] = self._column.place_comment(block.comment, y + top)
        if len(script.blocks) == 1 and (abbreviation := self._abbreviation(script.blocks[0])):
            self.blocks[self._ids.fresh()] = [*abbreviation, x, y]
            return
        self.blocks[self._stack(script.blocks, None)].update(topLevel=True, x=x, y=y)
        while self._unfinished:
            self._write_inputs(*self._unfinished.pop())

    def _stack(self, blocks: list[Block], parent: str | None) -> str:
        first = previous = self._block(blocks[0], parent)
        for block in blocks[1:]:
            self.blocks[previous]["next"] = current = self._block(block, previous)
            previous = current
        return first

    def _add(self, opcode: str, parent: str | None, fields: Json, shadow: bool) -> str:
        id = self._ids.fresh()
        self.blocks[id] = {
            "opcode": opcode,
            "next": None,
            "parent": parent,
            "inputs": {},
            "fields": fields,
            "shadow": shadow,
            "topLevel": False,
        }
        return id

    def _block(self, block: Block, parent: str | None) -> str:
        fields = {name: self._field(name, value, block.shared) for name, value in block.fields.items()}
        block_id = self._add(block.opcode, parent, fields, block.shadow)
        if block.comment is not None:
            box = block.comment_box or self._boxes.get(id(block)) or self._column.place_comment(block.comment)
            self.blocks[block_id]["comment"] = self._comment(block.comment, box, block_id)
        if mutation := self._mutation(block):
            self.blocks[block_id]["mutation"] = mutation
        self._unfinished.append((block, block_id))
        return block_id

    def _field(self, name: str, value: Literal, shared: bool = False) -> list[Literal | None]:
        if name in ("VARIABLE", "LIST"):
            return [value, self._ids.data(self._target, name, to_text(value), shared)]
        if name == "BROADCAST_OPTION":
            return [to_text(value), self._ids.message(to_text(value))]
        return [json_value(value), None]

    def _mutation(self, block: Block) -> Json | None:
        if block.opcode == "control_stop":
            return {"tagName": "mutation", "children": [], "hasnext": json.dumps(has_next(block))}
        if block.opcode == "procedures_call" and block.signature:
            return call_mutation(block, block.signature.code, self._signatures.get(block.signature.code))
        return block.mutation

    def _write_inputs(self, block: Block, id: str) -> None:
        inputs = self.blocks[id]["inputs"]
        if block.opcode == "procedures_definition" and block.signature:
            inputs["custom_block"] = [1, self._prototype(block.signature, id)]
        slots = _slots(block)
        # Scratch works out the inputs in the order in which they are saved.
        for name in dict.fromkeys([*slots, *block.inputs]):
            if name in block.inputs:
                key = argument_id(name) if block.signature else name
                inputs[key] = self._input(block.inputs[name], slots.get(name), id)
        for name, stack in block.stacks.items():
            if stack:
                inputs[name] = [2, self._stack(stack, id)]

    def _input(self, value: Block | Literal, slot: Slot | None, parent: str) -> list[object]:
        """1 marks a shadow alone, 2 a block alone, and 3 a block over a shadow."""
        if not isinstance(value, Block):
            return [1, self._shadow(value, slot, parent)]
        inner = self._abbreviation(value) or self._block(value, parent)
        if value.opcode == "procedures_call" and value.signature and isinstance(inner, str):
            # TurboWarp's mark of a call that reports: 1 is round, and 2 pointed.
            self.blocks[inner]["mutation"]["return"] = "2" if slot and slot.kind is Kind.CONDITION else "1"
        if value.shadow:
            return [1, inner]
        if slot is None and shape_of(value.opcode) is Shape.REPORTER:
            slot = text()
        if slot is None or slot.shadow is None:
            return [2, inner]
        return [3, inner, self._shadow(self._covered_value(slot), slot, parent)]

    def _abbreviation(self, block: Block) -> list[object] | None:
        """The array that stands for a plain variable or list reporter."""
        field = DATA_FIELDS.get(block.opcode)
        if field is None or block.comment is not None or block.inputs or list(block.fields) != [field]:
            return None
        return [_PRIMITIVE_CODES[block.opcode], *self._field(field, block.fields[field], block.shared)]

    def _shadow(self, value: Literal, slot: Slot | None, parent: str) -> object:
        opcode, field = (slot.shadow, slot.shadow_field) if slot and slot.shadow else likely_shadow(value)
        assert opcode and field
        if opcode not in _PRIMITIVE_CODES:
            return self._add(opcode, parent, {field: self._field(field, value)}, shadow=True)
        if opcode == "event_broadcast_menu":
            return [_PRIMITIVE_CODES[opcode], *self._field(field, value)]
        # Scratch refuses a project that has anything else in a colour picker, or a boolean in any slot.
        if opcode == "colour_picker" and not re.fullmatch("#[0-9a-fA-F]{6}", str(value)):
            opcode, _ = likely_shadow(value)
        return [_PRIMITIVE_CODES[opcode], to_text(value) if isinstance(value, bool) else json_value(value)]

    def _covered_value(self, slot: Slot) -> str:
        """What appears when someone drags the reporter out of a slot."""
        match slot.menu.offers if slot.menu else None:
            case "message":
                return next(iter(self._project.broadcasts), "message1")
            case "costume" if self._target.costumes:
                return self._target.costumes[0].name
            case "backdrop" if self._project.stage.costumes:
                return self._project.stage.costumes[0].name
            case "sound" if self._target.sounds:
                return self._target.sounds[0].name
        return slot.default

    def _prototype(self, signature: Signature, parent: str) -> str:
        id = self._add("procedures_prototype", parent, {}, shadow=True)
        kinds = dict(enumerate(parameter_kinds(signature.code)))
        for index, name in enumerate(signature.parameters):
            opcode = "argument_reporter_boolean" if kinds.get(index) == "b" else "argument_reporter_string_number"
            self.blocks[id]["inputs"][argument_id(str(index))] = [
                1,
                self._add(opcode, id, {"VALUE": [name, None]}, True),
            ]
        self.blocks[id]["mutation"] = prototype_mutation(signature)
        return id

    def _comment(self, text: str, box: CommentBox, block_id: str | None) -> str:
        id = self._ids.fresh()
        self.comments[id] = {"blockId": block_id, **box_json(box), "text": text[:LONGEST_COMMENT]}
        if len(text) > LONGEST_COMMENT:
            self.comments[id]["extraText"] = text[LONGEST_COMMENT:]
        return id


def _slots(block: Block) -> dict[str, Slot]:
    if block.signature:
        kinds = parameter_kinds(block.signature.code)
        return {str(index): Slot(Kind.CONDITION) if kind == "b" else text() for index, kind in enumerate(kinds)}
    return slots_of(block.opcode)
