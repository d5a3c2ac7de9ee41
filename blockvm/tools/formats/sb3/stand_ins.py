"""Stock blocks that stand in for others in an export. In Scratch they do nothing, or report false.

Each calls a custom block that is not defined, or is a parameter of none. Invisible spaces keep their names apart from a
user's. Those of `log` and `breakpoint` are the ones that TurboWarp's debugger knows.
"""

from dataclasses import replace

from blockvm.interpreter.blocks.language import BREAKPOINT, LOG
from blockvm.interpreter.blocks.table import slots_of
from blockvm.model import Block, Project, Signature, Target

_SET, _ASK = "pointerlock_setLocked", "pointerlock_isLocked"
_CODES = {
    _SET: "\u200bset pointer lock\u200b %s",
    LOG: "\u200b\u200blog\u200b\u200b %s",
    BREAKPOINT: "\u200b\u200bbreakpoint\u200b\u200b",
}
_OPCODES = {code: opcode for opcode, code in _CODES.items()}
_ASK_FIELDS = {"VALUE": "\u200bpointer locked?\u200b"}


def has_pointer_lock(project: Project) -> bool:
    return any(block.opcode in (_SET, _ASK) for target in project.targets for block in target.blocks())


def with_stand_ins(project: Project) -> Project:
    opcodes = {LOG, BREAKPOINT, *((_SET, _ASK) if project.for_scratch else ())}
    stage, *sprites = (_with_stand_ins(target, opcodes) for target in project.targets)
    extensions = [each for each in project.extensions if each != "pointerlock" or not project.for_scratch]
    return replace(project, stage=stage, sprites=sprites, extensions=extensions)


def undo_stand_ins(project: Project) -> None:
    for target in project.targets:
        defined = target.definitions()
        for block in target.blocks():
            code = block.signature.code if block.opcode == "procedures_call" and block.signature else None
            if code in _OPCODES and code not in defined:
                block.opcode, block.signature = _OPCODES[code], None
                _rename_input(block, "0", next(iter(slots_of(block.opcode)), ""))
            elif block.opcode == "argument_reporter_boolean" and block.fields == _ASK_FIELDS:
                block.opcode, block.fields = _ASK, {}


def _with_stand_ins(target: Target, opcodes: set[str]) -> Target:
    if not any(block.opcode in opcodes for block in target.blocks()):
        return target
    scripts = [script.copy() for script in target.scripts]
    target = replace(target, scripts=scripts)
    for block in target.blocks():
        if block.opcode == _ASK and _ASK in opcodes:
            block.opcode, block.fields = "argument_reporter_boolean", dict(_ASK_FIELDS)
        elif block.opcode in opcodes:
            _rename_input(block, next(iter(slots_of(block.opcode)), ""), "0")
            block.opcode, block.signature = "procedures_call", Signature(_CODES[block.opcode])
    return target


def _rename_input(block: Block, old: str, new: str) -> None:
    block.inputs = {new: block.inputs[old]} if old in block.inputs else {}
