"""The variables and custom blocks that export generates for one sprite, and scripts normalised to hide them."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

from blockvm.interpreter.desugaring.making import read
from blockvm.model import Block, Script, Signature, Target, called_in, parameter_kinds
from blockvm.tools.merging.outlines import block_key, plain_opcode
from blockvm.tools.merging.resugaring.provenance import id_of

INLINED = "inlined helper"
"""The opcode of a call that has been replaced by the body of its helper."""
_SAVED = "saved locals"
"""The key, in a normalised call's `mutation`, of the locals that survive the call."""
_ASSIGNMENTS = ("data_setvariableto", "data_changevariableby")


@dataclass
class Meaning:
    """What a normalised script does, whatever its generated names and its comments."""

    key: Hashable
    saved_locals: list[set[str]]
    """For each call, in reading order."""

    def is_met_by(self, other: "Meaning") -> bool:
        """Saving a local that is never read again does no harm."""
        return self.key == other.key and all(map(set.issubset, self.saved_locals, other.saved_locals))


class Generated:
    def __init__(self, written: Target, exported: Target) -> None:
        self.variables = exported.variables.keys() - written.variables.keys()
        self.locals = exported.locals
        self.helpers: dict[str, Script] = {}
        """The definitions that stand for no written script."""
        self.scripts: list[list[Script]] = [[] for _ in written.scripts]
        """For each written script, the exported one and then its copies."""
        self._original_codes: dict[str, str] = {}
        indices = {id_of(block): index for index, script in enumerate(written.scripts) for block in script.walk()}
        for script in exported.scripts:
            if (index := indices.get(id_of(script.blocks[0]))) is not None:
                self.scripts[index].append(script)
                if script.defines and (original := written.scripts[index].defines):
                    self._original_codes[script.defines.code] = original.code
            elif script.defines:
                self.helpers[script.defines.code] = script
        self.inlined = {code for code, script in self.helpers.items() if any(block.place for block in script.walk())}
        """The helpers that hold a part of one written statement. The rest are `min`, `max`, or save locals."""

    def normalised(self, script: Script, definitions: Mapping[str, Script]) -> Script:
        """A copy with its helpers inlined from `definitions`, and its calls under their written names."""
        script, unused = script.copy(), self.inlined & definitions.keys()
        for block in script.walk():
            if not block.signature:
                continue
            if (code := block.signature.code) in unused and block.opcode == "procedures_call":
                unused.remove(code)
                _inline(block, definitions[code].copy())
                continue
            if code in self.helpers and code not in self.inlined:
                _call_directly(block, self.helpers[code])
            if original := self._original_codes.get(block.signature.code):
                block.signature = replace(block.signature, code=original)
        return script

    def meaning(self, normalised: Script) -> Meaning:
        holder = Block("", stacks={"": normalised.copy().blocks})
        numbers: dict[str, str] = {}
        saved: list[list[str]] = []
        for block in holder.walk():
            block.opcode, block.comment = plain_opcode(block), None
            block.stacks = {name: list(self._reordered(stack)) for name, stack in block.stacks.items() if stack}
            if (name := block.fields.get("VARIABLE", "")) in self.locals:
                block.fields, block.local = {"VARIABLE": numbers.setdefault(name, str(len(numbers)))}, True
            if block.opcode == "procedures_call":
                saved.append((block.mutation or {}).get(_SAVED, []))
                block.mutation = None
        return Meaning(block_key(holder), [{numbers.get(name, "") for name in names} for names in saved])

    def _reordered(self, stack: list[Block]) -> Iterator[Block]:
        """Delays each update of a counter until it matters, since a block can be dropped on either side of one."""
        delayed: list[Block] = []
        names: set[str] = set()
        for block in stack:
            if block.opcode in _ASSIGNMENTS and all(map(self._is_arithmetic_on_locals, block.walk())):
                delayed.append(block)
                names.update(_variables_in(block))
                continue
            if names and not names.isdisjoint(_variables_in(block)):
                yield from delayed
                delayed, names = [], set()
            yield block
        yield from delayed

    def _is_arithmetic_on_locals(self, block: Block) -> bool:
        return block.fields.get("VARIABLE") in self.locals or block.opcode in ("operator_add", "operator_multiply")


def _variables_in(block: Block) -> Iterator[str]:
    return (each.fields["VARIABLE"] for each in block.walk() if "VARIABLE" in each.fields)


def _inline(call: Block, helper: Script) -> None:
    """Its inputs are named after the helper's parameters. One that only passes on what nothing reads is left out."""
    hat, *body = helper.blocks
    assert hat.signature
    used = {each.fields.get("VALUE") for each in helper.walk() if each.opcode.startswith("argument_")}
    arguments = {name: call.inputs.get(str(index), "") for index, name in enumerate(hat.signature.parameters)}
    call.inputs = {
        name: value
        for name, value in arguments.items()
        if name in used or not (isinstance(value, Block) and value.fields == {"VALUE": name})
    }
    call.opcode, call.stacks = INLINED, {"BODY": body}
    call.signature = Signature("", no_refresh=hat.signature.no_refresh)
    call.comment = "\n".join(filter(None, (call.comment, hat.comment))) or call.comment


def _call_directly(call: Block, helper: Script) -> None:
    """Turns a call of a helper that saves locals into a call of the block which that helper calls."""
    assert helper.defines
    for callee in called_in(helper.blocks):
        saved = list(enumerate(helper.defines.parameters))[len(parameter_kinds(callee)) :]
        values = ((call.inputs.get(str(index)), name) for index, name in saved)
        if all(value == read(name) for value, name in values):
            for index, _ in saved:
                del call.inputs[str(index)]
            call.signature, call.mutation = Signature(callee), {_SAVED: [name for _, name in saved]}
