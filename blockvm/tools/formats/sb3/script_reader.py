"""Turns a target's flat table of blocks, linked by ids, into trees."""

from collections import Counter
from functools import cache
from typing import Any

from blockvm import limits
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import PREFIX
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import slots_of
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Literal, Note, Script, Signature, Target
from blockvm.tools.formats.sb3.comments import read_box
from blockvm.tools.formats.sb3.custom_blocks import (
    argument_ids,
    mend_harmless_arguments,
    mutation_of,
    read_arguments,
    read_signature,
)
from blockvm.tools.formats.sb3.names import Names
from blockvm.tools.formats.sb3.records import MalformedError, Record, expect, expect_literal, item
from blockvm.tools.formats.sb3.shadows import PRIMITIVES, likely_shadow
from blockvm.translation import tr

# Damaged files do use one block in two places, and Scratch plays them. Only a ring comes back to it without end.
_MOST_VISITS = 8


class ScriptReader:
    def __init__(self, target: Target, record: Record, names: Names) -> None:
        self._target = target
        self._record = record
        self._names = names
        self._saved = {
            id: self._expand(saved, f"{record.what}/blocks/{id}") for id, saved in record.table("blocks").items()
        }
        self._visits: Counter[str] = Counter()
        self._blocks: dict[str, Block] = {}
        # Blocks whose inputs are still to be read, with their depth. A list, since scripts outgrow Python's stack.
        self._unfinished: list[tuple[Block, Record, int]] = []
        self._argument_ids: dict[str, list[str]] = {}

    def read(self) -> None:
        for saved in self._saved.values():
            if saved.require("opcode", str) == "procedures_prototype":
                mutation = mutation_of(saved)
                self._argument_ids.setdefault(mutation.require("proccode", str), argument_ids(mutation))
        for id, saved in self._saved.items():
            # Calls find a definition even if the editor has lost it.
            starts_script = saved.get("topLevel", bool, False) or saved.values["opcode"] == "procedures_definition"
            if starts_script and not saved.get("shadow", bool, False):
                position = saved.number("x", 0.0), saved.number("y", 0.0)
                self._target.scripts.append(Script(self._stack(id, 0), position))
                while self._unfinished:
                    self._read_inputs(*self._unfinished.pop())
        mend_harmless_arguments(self._target, list(self._blocks.values()))
        self._read_comments()

    def _expand(self, saved: object, what: str) -> Record:
        """A block in its long form, whichever form it was saved in."""
        if not isinstance(saved, list):
            return Record(saved, what)
        code = expect(item(saved, 0), float, f"{what}/0")
        if code not in PRIMITIVES:
            raise MalformedError(tr("{what} is of kind {code:g}, which Scratch does not have", what=what, code=code))
        opcode, field = PRIMITIVES[int(code)]
        block = {"opcode": opcode, "fields": {field: saved[1:3]}, "shadow": opcode not in BLOCKS}
        return Record(block | {"topLevel": len(saved) > 3, "x": item(saved, 3), "y": item(saved, 4)}, what)

    def _stack(self, id: str | None, depth: int) -> list[Block]:
        stack = []
        while id in self._saved:
            stack.append(self._block(id, self._saved[id], depth))
            id = self._saved[id].get("next", str, None)
        return stack

    def _block(self, id: str | None, saved: Record, depth: int) -> Block:
        if depth > limits.NESTING:
            raise MalformedError(
                tr("{what} is nested more than {limit} deep, which is the limit", what=saved.what, limit=limits.NESTING)
            )
        block = Block(saved.values["opcode"])
        if block.opcode.startswith(PREFIX):
            problem = tr(
                '{what} is the block "{opcode}", which Scratch does not have', what=saved.what, opcode=block.opcode
            )
            raise MalformedError(problem)
        if id is not None:
            self._visits[id] += 1
            if self._visits[id] > _MOST_VISITS:
                raise MalformedError(tr("blocks point at each other in a ring, through {what}", what=saved.what))
            self._blocks.setdefault(id, block)
        self._read_fields(block, saved)
        if block.opcode == "procedures_definition":
            self._read_definition(block, saved)
            return block
        if block.opcode == "procedures_call":
            block.signature = Signature(mutation_of(saved).require("proccode", str))
        elif block.opcode not in BLOCKS:
            block.shadow = saved.get("shadow", bool, False)
            block.mutation = saved.get("mutation", dict, None)
        self._unfinished.append((block, saved, depth))
        return block

    def _read_fields(self, block: Block, saved: Record) -> None:
        slots = slots_of(block.opcode)
        inputs: dict[str, Any] = saved.get("inputs", dict, {})
        fields = {
            name: [slot.default] for name, slot in slots.items() if slot.kind is Kind.FIELD and name not in inputs
        }
        for name, field in (fields | saved.get("fields", dict, {})).items():
            value, shared = self._field(name, field, saved)
            block.shared |= shared
            if name in slots and slots[name].shadow:
                block.inputs[name] = value
            else:
                block.fields[name] = to_text(value)

    def _field(self, name: str, field: object, saved: Record) -> tuple[Literal, bool]:
        what = f"{saved.what}/fields/{name}"
        parts: list[Any] = expect(field, list, what)
        value = "" if item(parts, 0) is None else expect_literal(parts[0], what)
        saved_id = None if item(parts, 1) is None else to_text(expect_literal(parts[1], f"{what}/1"))
        if name in ("VARIABLE", "LIST"):
            return self._names.resolve(self._target, name, to_text(value), saved_id)
        if name == "BROADCAST_OPTION":
            return self._names.message(to_text(value), saved_id), False
        return value, False

    def _read_inputs(self, block: Block, saved: Record, depth: int) -> None:
        slots = slots_of(block.opcode)
        for name, choices in self._inputs(block, saved).items():
            slot = slots.get(name)
            id, inner = self._first_present(choices, name, saved)
            if inner is None:
                continue
            if id is not None and (slot.kind is Kind.STACK if slot else name.startswith("SUBSTACK")):
                block.stacks[name] = self._stack(id, depth + 1)
            elif (value := self._literal(inner, is_foreign=block.opcode not in BLOCKS)) is None:
                block.inputs[name] = self._block(id, inner, depth + 1)
            elif slot and slot.kind is Kind.FIELD:
                block.fields[name] = to_text(value)
            else:
                # A number slot casts whatever it holds, so 10 and "10" are the same there.
                block.inputs[name] = to_text(value) if slot and slot.kind is Kind.NUMBER else value
        if len(block.stacks) > 1:
            block.stacks = dict(sorted(block.stacks.items()))

    def _inputs(self, block: Block, saved: Record) -> dict[str, Any]:
        if block.signature is None:
            return saved.get("inputs", dict, {})
        return read_arguments(saved, self._argument_ids.get(block.signature.code))

    def _first_present(self, choices: object, name: str, saved: Record) -> tuple[str | None, Record | None]:
        """What an input shows: the block in it or, if that is lost, the shadow beneath."""
        for choice in expect(choices, list, f"{saved.what}/inputs/{name}")[1:3]:
            if choice is None:
                break
            if isinstance(choice, list):
                return None, self._expand(choice, f"{saved.what}/inputs/{name}")
            if expect(choice, str, f"{saved.what}/inputs/{name}") in self._saved:
                return choice, self._saved[choice]
        return None, None

    def _literal(self, saved: Record, is_foreign: bool) -> Literal | None:
        """The value of a shadow, unless this is a real block or a shadow that could not be made again."""
        opcode = saved.values["opcode"]
        fields: dict[str, Any] = saved.get("fields", dict, {})
        is_shadow = opcode in _known_shadows() or (saved.get("shadow", bool, False) and opcode not in BLOCKS)
        if not is_shadow or len(fields) != 1 or saved.get("inputs", dict, None):
            return None
        [(name, field)] = fields.items()
        value, _ = self._field(name, field, saved)
        return None if is_foreign and likely_shadow(value) != (opcode, name) else value

    def _read_definition(self, block: Block, saved: Record) -> None:
        inputs: dict[str, Any] = saved.get("inputs", dict, {})
        id, prototype = self._first_present(inputs.get("custom_block", []), "custom_block", saved)
        if id is None or prototype is None:
            # Nothing can call it, but the blocks under it are still someone's work.
            block.signature = Signature("")
            return
        self._blocks[id] = block
        block.signature = read_signature(mutation_of(prototype))

    def _read_comments(self) -> None:
        for id, saved in self._record.table("comments").items():
            comment = Record(saved, f"{self._record.what}/comments/{id}")
            text = comment.get("text", str, "") + comment.get("extraText", str, "")
            box = read_box(comment)
            block_id = comment.get("blockId", str, None)
            block = None if block_id is None else self._blocks.get(block_id)
            if block is not None and block.comment is None:
                block.comment, block.comment_box = text, box
            else:
                self._target.notes.append(Note(text, box))


@cache
def _known_shadows() -> frozenset[str]:
    return frozenset(slot.shadow for known in BLOCKS.values() for slot in known.slots.values() if slot.shadow)
