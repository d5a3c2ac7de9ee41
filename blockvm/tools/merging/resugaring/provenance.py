"""Desugars a project as export does, and records which written block each exported block and value came from."""

from dataclasses import replace

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks.language import CONSTANT
from blockvm.interpreter.values import to_text
from blockvm.model import Block, Project, Target
from blockvm.tools.formats.sb3.stand_ins import undo_stand_ins
from blockvm.tools.formats.sb3.stock import stock_script
from blockvm.tools.formats.sb3.writer import in_scratch_blocks


class Traced(str):
    """A value or name that knows the written slot it came from. One that desugaring computes is a plain `str`."""

    block_id: int
    slot: str


def id_of(block: Block) -> int | None:
    """Of the written block that it came from. Desugaring passes places on, so the id travels as a line number."""
    return block.place.line if block.place else None


def with_ids(target: Target) -> Target:
    """A copy whose blocks are numbered in reading order."""
    target = replace(target, scripts=[script.copy() for script in target.scripts if script.blocks])
    for number, block in enumerate(target.blocks()):
        block.place = Place("", number)
    return target


def exported_targets(project: Project) -> list[Target]:
    """As they would be read back from an export. The project's targets must come from `with_ids`."""
    stage, *sprites = map(_traced, project.targets)
    project = in_scratch_blocks(replace(project, stage=stage, sprites=sprites))
    undo_stand_ins(project)
    return [
        replace(each, scripts=[stock_script(script, each, []) for script in each.scripts]) for each in project.targets
    ]


def _traced(target: Target) -> Target:
    target = replace(target, scripts=[script.copy() for script in target.scripts])
    for block in target.blocks():
        block.fields = {name: _traced_text(value, block, name) for name, value in block.fields.items()}
        for name, value in block.inputs.items():
            if isinstance(value, Block) and value.opcode == CONSTANT:
                value = value.inputs.get("VALUE", "")
            if not isinstance(value, Block | bool):
                block.inputs[name] = _traced_text(to_text(value), block, name)
    return target


def _traced_text(text: str, block: Block, slot: str) -> Traced:
    assert block.place
    traced = Traced(text)
    traced.block_id, traced.slot = block.place.line, slot
    return traced
