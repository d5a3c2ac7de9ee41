"""Stock blocks that stand in for the pointer lock's in an export. In Scratch they do nothing, and report false.

One calls a custom block that is not defined, and the other is a parameter of none. Invisible spaces keep their names
apart from a user's.
"""

from copy import deepcopy
from dataclasses import replace

from blockvm.interpreter.runtime.recursion import recursion_limit
from blockvm.limits import CALL_DEPTH
from blockvm.model import Block, Project, Signature, Target

_SET_CODE = "\u200bset pointer lock\u200b %s"
_ASK_FIELDS = {"VALUE": "\u200bpointer locked?\u200b"}


def with_stand_ins(project: Project) -> Project:
    if not project.for_scratch:
        return project
    stage, *sprites = map(_with_stand_ins, project.targets)
    extensions = [each for each in project.extensions if each != "pointerlock"]
    return replace(project, stage=stage, sprites=sprites, extensions=extensions)


def restore_stood_in(project: Project) -> None:
    for block in (block for target in project.targets for block in target.blocks()):
        if block.opcode == "procedures_call" and block.signature and block.signature.code == _SET_CODE:
            block.opcode, block.signature = "pointerlock_setLocked", None
            _rename_input(block, "0", "enabled")
            project.for_scratch = True
        elif block.opcode == "argument_reporter_boolean" and block.fields == _ASK_FIELDS:
            block.opcode, block.fields = "pointerlock_isLocked", {}
            project.for_scratch = True


def _with_stand_ins(target: Target) -> Target:
    if not any(block.opcode.startswith("pointerlock_") for block in target.blocks()):
        return target
    with recursion_limit(CALL_DEPTH):
        target = replace(target, scripts=deepcopy(target.scripts))
    for block in target.blocks():
        if block.opcode == "pointerlock_setLocked":
            block.opcode, block.signature = "procedures_call", Signature(_SET_CODE)
            _rename_input(block, "enabled", "0")
        elif block.opcode == "pointerlock_isLocked":
            block.opcode, block.fields = "argument_reporter_boolean", dict(_ASK_FIELDS)
    return target


def _rename_input(block: Block, old: str, new: str) -> None:
    block.inputs = {new: block.inputs[old]} if old in block.inputs else {}
