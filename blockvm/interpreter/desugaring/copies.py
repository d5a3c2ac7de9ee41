"""Gives each script its own copy of a custom block whose locals another script could use while it waits there.

A script has at most one thread in each sprite or clone, so a variable of the sprite can then hold each local.
"""

import inspect
from collections import Counter
from dataclasses import replace

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import LOCAL
from blockvm.interpreter.blocks.table import Shape, shape_of
from blockvm.interpreter.desugaring.loops import LOOPS
from blockvm.interpreter.desugaring.making import FreshNames
from blockvm.interpreter.graphs import cycles, reach
from blockvm.model import Block, Script, Target, called_in
from blockvm.translation import titled, tr


def copy_shared_blocks(target: Target) -> None:
    definitions = target.definitions()
    callees = target.callees()
    hats = [each for each in target.scripts if each.blocks and not each.defines and _is_hat(each.blocks[0])]
    reaches = [reach(called_in(hat.blocks) & callees.keys(), callees.__getitem__) for hat in hats]
    users = Counter(code for reached in reaches for code in reached)
    shared = [code for code, count in users.items() if count > 1 and any(map(_has_local, definitions[code].walk()))]
    callers: dict[str, set[str]] = {code: set() for code in callees}
    for code, called in callees.items():
        for callee in called:
            callers[callee].add(code)
    # With screen refresh, a recursion pauses as a loop does.
    cycle_of = cycles(callees, callees.__getitem__)
    pausing = (code for code in callees if cycle_of[code] or any(map(_may_pause, definitions[code].walk())))
    to_copy = reach(reach(pausing, callers.__getitem__).keys() & shared, callers.__getitem__)

    codes, claimed, room = FreshNames(definitions), set[str](), limits.COPIED_BLOCKS
    renamings: list[tuple[list[Script], dict[str, str]]] = []
    for hat, reached in zip(hats, reaches, strict=True):
        scripts, names = [hat], {}
        for code in sorted(reached.keys() & to_copy):
            script = definitions[code]
            if code in claimed:
                names[code] = codes.make(f"{code} ·")
                target.scripts.append(script := replace(script.copy(), position=None))
                if (room := room - sum(1 for _ in script.walk())) < 0:
                    raise _too_many(script.blocks[0])
            claimed.add(code)
            scripts.append(script)
        renamings.append((scripts, names))
    for scripts, names in renamings:
        for block in (block for script in scripts for block in script.walk()) if names else ():
            if block.signature and block.signature.code in names:
                block.signature = replace(block.signature, code=names[block.signature.code])


def _is_hat(block: Block) -> bool:
    return shape_of(block.opcode) in (Shape.HAT, None)


def _has_local(block: Block) -> bool:
    return block.local or block.opcode == LOCAL


def _may_pause(block: Block) -> bool:
    """Even a loop without screen refresh gives way after half a second."""
    if block.opcode in (*LOOPS, "control_wait_until") or block.opcode not in BLOCKS:
        return True
    return inspect.isgeneratorfunction(BLOCKS[block.opcode].behaviour)


def _too_many(hat: Block) -> ProjectError:
    title = titled(
        "too-many-copies",
        "so many scripts call this block that keeping its locals apart takes over {limit:,} blocks",
        limit=limits.COPIED_BLOCKS,
    )
    hint = tr("Call it from fewer scripts, or use variables in place of locals.")
    return ProjectError(Diagnostic(title, hat.place, hint))
