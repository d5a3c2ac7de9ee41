"""Carries the edits of an exported script over to the written one. The result is a guess that the caller checks."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from blockvm.interpreter.blocks.language import FOR, FOR_IN
from blockvm.interpreter.desugaring.loops import LOOPS
from blockvm.model import Block, Literal, Script, statements_of
from blockvm.tools.merging.outlines import block_key, plain_opcode, same_literal
from blockvm.tools.merging.pairing import Pairing, Pairs, aligned, differences
from blockvm.tools.merging.resugaring.counting import CountedLoop
from blockvm.tools.merging.resugaring.generated import Generated
from blockvm.tools.merging.resugaring.provenance import Traced, id_of

_Value = Block | Literal | None


class NotExpressible(Exception):
    """The edit uses something that exists only in the export."""


def resugared(written: Script, exported: Script, edited: Script, generated: Generated) -> Script:
    """`exported` and `edited` are normalised. For a script that is new in Scratch, the other two are empty."""
    return _Resugarer(written.copy(), exported, edited, generated).script()


class _Resugarer:
    """A written statement becomes one or more exported ones. Of those, its anchor decides where it goes."""

    def __init__(self, written: Script, exported: Script, edited: Script, generated: Generated) -> None:
        self._edited, self._generated = edited, generated
        self._blocks = {id_of(block): block for block in written.walk()}
        self._slots = {
            id_of(value): (block, name)
            for block in written.walk()
            for name, value in block.inputs.items()
            if isinstance(value, Block)
        }
        self._statements = {id_of(each): top for top in statements_of(written.blocks) for each in _in_line(top)}
        self._last_ids = {
            id_of(top): max(id_of(each) or 0 for each in top.walk()) for top in statements_of(written.blocks)
        }
        self._own_locals = {block.fields.get("VARIABLE") for block in exported.walk()} & generated.locals.keys()
        old, new = statements_of(exported.blocks), statements_of(edited.blocks)
        self._exports: defaultdict[int | None, list[Block]] = defaultdict(list)
        for block in old:
            self._exports[id_of(self._source(block))].append(block)
        self._anchors = {key: _anchor(self._blocks[key], blocks) for key, blocks in self._exports.items()}
        self._loops = {
            key: CountedLoop.of(self._blocks[key], blocks, generated.locals)
            for key, blocks in self._exports.items()
            if self._blocks[key].opcode == FOR
        }
        self._originals = {id(new[j]): old[i] for i, j in self._paired(old, new).items()}

    def script(self) -> Script:
        for block in statements_of(self._edited.blocks):
            if original := self._originals.get(id(block)):
                self._edit(original, block, original)
        return Script(self._stack(self._edited.blocks), self._edited.position)

    def _source(self, exported: Block) -> Block:
        """The written statement that an exported one is a part of."""
        return self._statements[id_of(exported)]

    def _paired(self, old: list[Block], new: list[Block]) -> Pairs:
        """Equal statements in order, then those that were moved, and then those that were edited in place."""
        old_keys, new_keys = ([block_key(block, is_line=True) for block in side] for side in (old, new))
        pairs = aligned(old_keys, new_keys)

        def pair_moved(candidates: list[int]) -> None:
            left, right = [i for i in candidates if i not in pairs], sorted({*range(len(new))} - {*pairs.values()})
            moved = Pairing([old_keys[i] for i in left], [new_keys[j] for j in right]).by(lambda key: key).pairs
            pairs.update({left[i]: right[j] for i, j in moved.items()})

        pair_moved(list(range(len(old))))
        taken = set(pairs.values())
        for gone, added in differences(old_keys, new_keys):
            left, right = [i for i in gone if i not in pairs], [j for j in added if j not in taken]
            for describe in _kind_and_names, plain_opcode:
                alike = aligned([describe(old[i]) for i in left], [describe(new[j]) for j in right])
                pairs |= {left[i]: right[j] for i, j in alike.items()}
                left, right = (
                    [i for i in left if i not in pairs],
                    [j for k, j in enumerate(right) if k not in alike.values()],
                )
        # What is left of a statement without its anchor is new, unless another statement has an equal part.
        paired = {id(old[i]) for i in pairs}
        anchored = [i for i, block in enumerate(old) if id(self._anchors[id_of(self._source(block))]) in paired]
        pairs = {i: pairs[i] for i in anchored if i in pairs}
        pair_moved(anchored)
        return pairs

    def _stack(self, edited: list[Block]) -> list[Block]:
        stack = []
        for block in edited:
            if (original := self._originals.get(id(block))) is None:
                new = self._written_form(replace(block, stacks={}), {})
                stack.append(replace(new, stacks={name: self._stack(inner) for name, inner in block.stacks.items()}))
                continue
            source = self._source(original)
            is_anchor = original is self._anchors[id_of(source)]
            stack += [source] * is_anchor
            if is_anchor and _has_same_mouths(source, original):
                stack += self._fill_mouths(source, original, block)
            else:
                stack += (each for inner in block.stacks.values() for each in self._stack(inner))
        return stack

    def _fill_mouths(self, source: Block, original: Block, edited: Block) -> list[Block]:
        """Returns the statements that follow `source`, but which export moved into it to skip them after a jump."""
        written, source.stacks, following = source.stacks, {}, []
        if edited.opcode != original.opcode:
            source.opcode = edited.opcode
        for name in edited.stacks | written:
            stack = self._stack(edited.stacks.get(name, []))
            if not all(self._is_within(each, source) for each in statements_of(original.stacks.get(name, []))):
                end = max((at + 1 for at, each in enumerate(stack) if self._is_within(each, source)), default=0)
                stack, following = stack[:end], stack[end:]
            # A `continue` can leave no block in the export, and neither does the dead code after it.
            stack += (each for each in written.get(name, []) if id_of(each) not in self._exports)
            if stack:
                source.stacks[name] = stack
        return following

    def _is_within(self, block: Block, outer: Block) -> bool:
        return (id_of(outer) or 0) <= (id_of(block) or -1) <= self._last_ids[id_of(outer)]

    def _edit(self, old: Block, new: Block, statement: Block) -> None:
        """Applies the differences of two blocks of one kind, both within the exported `statement`."""
        origin = self._blocks.get(id_of(old)) or self._source(statement)
        if old.comment != new.comment:
            holder = self._source(statement) if old is statement else origin
            other = holder.comment if old.comment is None else None
            holder.comment = new.comment if other is None else f"{other}\n{new.comment}"
        if old.signature != new.signature and origin.signature:
            origin.signature = new.signature
        for name, text in new.fields.items():
            if (before := old.fields.get(name)) == text and old.shared == new.shared:
                continue
            holder = self._blocks[before.block_id] if isinstance(before, Traced) else origin
            head = self._written_form(replace(new, inputs={}, stacks={}), {})
            if name not in holder.fields:
                raise NotExpressible
            holder.fields, holder.local, holder.shared = (
                holder.fields | {name: head.fields[name]},
                head.local,
                new.shared,
            )
        for name in old.inputs | new.inputs:
            before_value, value = old.inputs.get(name), new.inputs.get(name)
            if isinstance(before_value, Block) and isinstance(value, Block) and _is_edit(before_value, value):
                self._edit(before_value, value, statement)
            elif not same_literal(before_value, value):
                self._replace(old, name, value, statement)

    def _replace(self, old: Block, name: str, value: _Value, statement: Block) -> None:
        if (loop := self._loops.get(id_of(self._source(statement)))) and loop.change(old, name, value):
            return
        before, origin = old.inputs.get(name), self._blocks.get(id_of(old))
        if isinstance(before, Traced) and before.block_id in self._blocks:
            holder, slot = self._blocks[before.block_id], before.slot
        elif isinstance(before, Block) and id_of(before) in self._slots and id_of(before) != id_of(old):
            holder, slot = self._slots[id_of(before)]
        elif origin and origin.opcode not in (FOR, FOR_IN):
            holder, slot = origin, name
        else:
            raise NotExpressible
        if value is None:
            holder.inputs.pop(slot, None)
            return
        reporters = (each for each in _in_line(statement) if each is not statement and id_of(each) in self._slots)
        known = {block_key(each): self._blocks[id_of(each)] for each in reporters}
        holder.inputs[slot] = self._written_form(value, known) if isinstance(value, Block) else value

    def _written_form(self, block: Block, known: dict[Hashable, Block]) -> Block:
        """`known` has the written form of reporters that the statement had before, by their keys in the export."""
        if known and (written := known.get(block_key(block))):
            return written.copy()
        inputs = {
            name: self._written_form(value, known) if isinstance(value, Block) else value
            for name, value in block.inputs.items()
        }
        block = replace(block, inputs=inputs, place=None)
        if block.signature and (block.signature.code in self._generated.helpers or not block.signature.code):
            raise NotExpressible
        if block.opcode == "procedures_call":
            block.mutation = None
        if (name := block.fields.get("VARIABLE", "")) in self._generated.variables and not block.shared:
            if name not in self._own_locals or not (local := self._generated.locals[name]):
                raise NotExpressible
            block.fields, block.local = {"VARIABLE": local}, True
        return block


def _in_line(statement: Block) -> Iterator[Block]:
    yield statement
    for value in statement.inputs.values():
        yield from value.walk() if isinstance(value, Block) else ()


def _anchor(written: Block, exported: list[Block]) -> Block:
    """A C block comes before the guards that it causes, and any other block after the calls in its slots."""
    alike = [each for each in exported if _has_same_mouths(written, each)]
    if not alike:
        return exported[0]
    return alike[0] if alike[0].stacks or plain_opcode(written) in ("control_if", *LOOPS) else alike[-1]


def _has_same_mouths(written: Block, exported: Block) -> bool:
    return plain_opcode(written) == plain_opcode(exported) or (written.opcode in LOOPS and exported.opcode in LOOPS)


def _kind_and_names(block: Block) -> Hashable:
    return plain_opcode(block), *block.fields.values(), block.signature and block.signature.code


def _is_edit(old: Block, new: Block) -> bool:
    """Whether one reporter is the other with changes inside, and not a new one that the old was dropped into."""
    if old.opcode != new.opcode or old.stacks or new.stacks:
        return block_key(old) == block_key(new)
    if old.opcode == "data_variable":
        return (old.fields, old.shared) == (new.fields, new.shared)
    inner = [value for value in new.inputs.values() if isinstance(value, Block) and value.opcode == old.opcode]
    return not inner or block_key(old) not in map(block_key, inner)
