"""Gives each script its own copy of a custom block whose locals another script could use while it waits there.

A script has at most one thread in each sprite or clone, so a variable of the sprite can then hold each local.
"""

import inspect
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from blockvm import limits
from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import LOCAL
from blockvm.interpreter.blocks.table import Shape, shape_of
from blockvm.interpreter.desugaring.loops import LOOPS
from blockvm.interpreter.desugaring.making import unused
from blockvm.model import Block, Script, Target, called_in
from blockvm.translation import titled, tr

Graph = Mapping[str, set[str]]


def copy_shared_blocks(target: Target) -> None:
    definitions = target.definitions()
    callees = callees_in(definitions)
    hats = [each for each in target.scripts if each.blocks and not each.defines and _is_hat(each.blocks[0])]
    reaches = [reach(called_in(hat.blocks), callees) for hat in hats]
    users = Counter(code for reached in reaches for code in reached)
    shared = [code for code, count in users.items() if count > 1 and any(map(_has_local, definitions[code].walk()))]
    callers: dict[str, set[str]] = {code: set() for code in callees}
    for code, called in callees.items():
        for callee in called:
            callers[callee].add(code)
    pausing = reach((code for code in callees if any(map(_may_pause, definitions[code].walk()))), callers)
    to_copy = reach((code for code in shared if code in pausing or _reaches_a_cycle(code, callees)), callers)

    codes, claimed, room = set(definitions), set[str](), limits.COPIED_BLOCKS
    renamings: list[tuple[list[Script], dict[str, str]]] = []
    for hat, reached in zip(hats, reaches, strict=True):
        scripts, names = [hat], {}
        for code in sorted(reached & to_copy):
            script = definitions[code]
            if code in claimed:
                names[code] = unused(f"{code} ·", codes)
                codes.add(names[code])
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


def callees_in(definitions: Mapping[str, Script]) -> Graph:
    return {code: called_in(script.blocks) & definitions.keys() for code, script in definitions.items()}


def reach(starts: Iterable[str], graph: Graph) -> set[str]:
    """They, and all that can be reached from them."""
    found = {code for code in starts if code in graph}
    pending = list(found)
    while pending:
        new = graph[pending.pop()] - found
        found |= new
        pending += new
    return found


def _reaches_a_cycle(code: str, callees: Graph) -> bool:
    """With screen refresh, a recursion pauses as a loop does."""
    return any(each in reach(callees[each], callees) for each in reach([code], callees))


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
