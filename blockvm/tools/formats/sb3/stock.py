"""Rewrites what text can say and Scratch's editor cannot show into stock blocks that mean the same.

Each block that is made here takes the place of the one that it stands for, which is how a merge finds its line.
"""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import REPORTS, Shape, shape_of
from blockvm.interpreter.values import to_boolean
from blockvm.model import Block, Costume, Literal, Project, Script, Sound, Target, parameter_kinds
from blockvm.translation import titled, tr

Asset = TypeVar("Asset", Costume, Sound)

_CONDITIONS = {
    opcode: names
    for opcode, known in BLOCKS.items()
    if (names := [name for name, slot in known.slots.items() if slot.kind is Kind.CONDITION])
}
_FIT_ANY_SLOT = ("data_itemoflist", "data_itemnumoflist")
"""Round reporters that the editor takes in a pointed slot too."""
_FALSE_VALUES = "()(0)(false)(NaN)"


def stock_project(project: Project) -> Project:
    """The project as it is exported. Raises `ProjectError` for each block that has no form in the editor."""
    errors: list[Diagnostic] = []
    stage, *sprites = (
        replace(
            target,
            scripts=[stock_script(script, target, errors) for script in target.scripts],
            costumes=_distinct(target.costumes),
            sounds=_distinct(target.sounds),
        )
        for target in project.targets
    )
    if errors:
        raise ProjectError(*dict.fromkeys(errors))
    return replace(project, stage=stage, sprites=sprites)


def has_next(block: Block) -> bool:
    """Whether the editor lets a block follow it."""
    if block.opcode == "control_stop":
        return block.fields.get("STOP_OPTION", "").startswith("other scripts")
    return shape_of(block.opcode) is not Shape.CAP


def stock_script(script: Script, target: Target, errors: list[Diagnostic]) -> Script:
    """Adds to `errors` what has no form in the editor, and leaves that as it is."""
    holder = Block("", stacks={"": script.blocks})
    needs_rewriting = False
    for block in holder.walk():
        for misplaced in _misplaced(block, is_script=block is holder):
            title = titled(
                "misplaced-block",
                'Scratch\'s editor cannot show the block "{opcode}" here, in "{sprite}"',
                opcode=misplaced.opcode,
                sprite=target.name,
            )
            hint = tr("A hat goes at the top of a script, a reporter in a slot, and any other block in a stack.")
            errors.append(Diagnostic(title, misplaced.place, hint))
        for name in _non_boolean_slots(block):
            needs_rewriting = True
            errors += _changed_argument(block, name, target)
        needs_rewriting |= _is_old_stop(block)
        if block.stacks and not all(has_next(inner) for stack in block.stacks.values() for inner in stack[:-1]):
            needs_rewriting = True
    if not needs_rewriting:
        return script
    holder = holder.copy()
    for block in list(holder.walk()):
        if _is_old_stop(block):
            block.fields = {"STOP_OPTION": "other scripts in sprite"}
        for name in _non_boolean_slots(block):
            _make_condition(block, name)
        for stack in block.stacks.values():
            stack[:-1] = (inner if has_next(inner) else _enclosed(inner) for inner in stack[:-1])
    return replace(script, blocks=holder.stacks[""])


def _is_old_stop(block: Block) -> bool:
    """The editor has lost this choice, which does the same as the one for a sprite."""
    return block.opcode == "control_stop" and block.fields.get("STOP_OPTION") == "other scripts in stage"


def _misplaced(block: Block, is_script: bool) -> Iterator[Block]:
    """The blocks directly inside it whose shape does not fit where they are."""
    for inner in block.inputs.values():
        # TurboWarp has calls that report.
        is_call = isinstance(inner, Block) and inner.opcode == "procedures_call"
        if isinstance(inner, Block) and not is_call and shape_of(inner.opcode) not in (None, *REPORTS):
            yield inner
    for stack in block.stacks.values():
        if stack and not is_script and shape_of(stack[0].opcode) in (Shape.HAT, *REPORTS):
            yield stack[0]
        for above, below in pairwise(stack):
            if shape_of(above.opcode) in REPORTS or shape_of(below.opcode) in (Shape.HAT, *REPORTS):
                yield below


def _condition_slots(block: Block) -> list[str]:
    if block.signature and "%b" in block.signature.code:
        return [str(index) for index, kind in enumerate(parameter_kinds(block.signature.code)) if kind == "b"]
    return _CONDITIONS.get(block.opcode, [])


def _non_boolean_slots(block: Block) -> list[str]:
    """Its pointed slots that hold something round."""
    slots = _condition_slots(block)
    return slots and [name for name in slots if name in block.inputs and not _fits_boolean_slot(block.inputs[name])]


def _fits_boolean_slot(value: Block | Literal) -> bool:
    return isinstance(value, Block) and (shape_of(value.opcode) is not Shape.REPORTER or value.opcode in _FIT_ANY_SLOT)


def _changed_argument(call: Block, name: str, target: Target) -> Iterator[Diagnostic]:
    """Making an argument true or false changes nothing only if its definition uses it as a condition."""
    definition = target.definitions().get(call.signature.code) if call.signature else None
    if definition is None or definition.defines is None:
        return
    parameter = definition.defines.parameters[int(name) :][:1]
    for block in Block("", stacks={"": definition.blocks}).walk():
        for slot, inner in block.inputs.items():
            is_read = isinstance(inner, Block) and list(inner.fields.items()) == [("VALUE", *parameter)]
            if is_read and slot not in _condition_slots(block):
                title = titled(
                    "value-for-condition",
                    'Scratch\'s editor cannot put this value in the pointed input "{parameter}"',
                    parameter=parameter[0],
                )
                yield Diagnostic(
                    title, call.place, tr("Give a condition here, or make the input round in its definition.")
                )
                return


def _make_condition(block: Block, name: str) -> None:
    """The value is worked out once, as before, and looked for among the values that count as false."""

    def made(opcode: str, **inputs: Block | Literal) -> Block:
        return Block(opcode, inputs, place=block.place)

    value = block.inputs[name]
    if isinstance(value, Block):
        bracketed = made("operator_join", STRING1="(", STRING2=made("operator_join", STRING1=value, STRING2=")"))
        is_false = made("operator_contains", STRING1=_FALSE_VALUES, STRING2=bracketed)
        block.inputs[name] = made("operator_not", OPERAND=is_false)
    else:
        block.inputs[name] = made("operator_equals", OPERAND1="1" if to_boolean(value) else "0", OPERAND2="1")


def _enclosed(cap: Block) -> Block:
    """Blocks can follow a cap that is in an `if` of its own, as those after `delete this clone` need to."""
    always = Block("operator_equals", {"OPERAND1": "1", "OPERAND2": "1"}, place=cap.place)
    return Block("control_if", {"CONDITION": always}, stacks={"SUBSTACK": [cap]}, place=cap.place)


def _distinct(assets: list[Asset]) -> list[Asset]:
    """Scratch refuses a file that lists one costume or sound twice. Each copy keeps its name."""
    seen: dict[tuple[str, bytes], list[Asset]] = {}
    distinct = []
    for asset in assets:
        earlier = seen.setdefault((asset.name, asset.data), [])
        distinct.append(_altered(asset, len(earlier)) if earlier and asset.data else asset)
        earlier.append(asset)
    return distinct


def _altered(asset: Asset, amount: int) -> Asset:
    """A difference that nobody sees or hears, and that is still there when Scratch has saved the file again."""
    if isinstance(asset, Sound):
        return replace(asset, data=asset.data + bytes(2 * amount))
    if asset.extension == "svg":
        start, tag, end = asset.data.rpartition(b"</svg")
        return replace(asset, data=start + b"<g/>" * amount + tag + end if tag else end + b"\n" * amount)
    x, y = asset.center or _middle(asset)
    return replace(asset, center=(x + amount * 1e-9, y))


def _middle(bitmap: Costume) -> tuple[float, float]:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(bitmap.data)) as picture:
            return picture.width / 2, picture.height / 2
    except (OSError, Image.DecompressionBombError):
        return 0.0, 0.0
