"""Turns the locals, loops, constants and functions of the .blk language into Scratch's blocks.

A run and an export both start from the result, so they cannot differ. Each block that is made here has the place of
the one that it stands for.
"""

from dataclasses import replace

from blockvm.interpreter.blocks.language import BREAKPOINT, LOG, PREFIX
from blockvm.interpreter.desugaring.copies import copy_shared_blocks
from blockvm.interpreter.desugaring.functions import replace_functions
from blockvm.interpreter.desugaring.loops import replace_loops
from blockvm.interpreter.desugaring.making import FreshNames
from blockvm.interpreter.desugaring.storage import store_locals
from blockvm.interpreter.graphs import reach
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.model import Project, Target, called_in


def is_sugar(opcode: str) -> bool:
    return opcode.startswith(PREFIX) and opcode not in (LOG, BREAKPOINT)


def has_sugar(target: Target) -> bool:
    return any(is_sugar(block.opcode) for block in target.blocks())


def desugared(project: Project, debugging: bool = False) -> Project:
    """With `debugging`, a local has its right value even where no script reads it."""
    taken = {name for target in project.targets for name in target.variables}
    targets: list[Target] = []
    with deep_recursion():
        for target in project.targets:
            targets.append(_desugared(target, FreshNames(taken), debugging) if has_sugar(target) else target)
            # The stage's variables are shared, so no sprite may have one of the same name.
            taken |= targets[0].variables.keys()
    return replace(project, stage=targets[0], sprites=targets[1:])


def without_uncalled(project: Project) -> Project:
    """Leaves out the custom blocks that no script calls, such as most of a library's, so that a run starts sooner."""
    stage, *sprites = map(_without_uncalled, project.targets)
    return replace(project, stage=stage, sprites=sprites)


def _without_uncalled(target: Target) -> Target:
    definitions = target.definitions()
    roots = called_in(block for script in target.scripts if not script.defines for block in script.blocks)
    called = reach(roots, lambda code: called_in(definitions[code].blocks) if code in definitions else ())
    return replace(target, scripts=[each for each in target.scripts if not each.defines or each.defines.code in called])


def _desugared(target: Target, names: FreshNames, debugging: bool) -> Target:
    scripts = [script.copy() for script in target.scripts]
    target = replace(target, scripts=scripts, variables=dict(target.variables), locals={})
    replace_functions(target)
    for script in target.scripts:
        replace_loops(script)
    copy_shared_blocks(target)
    store_locals(target, names, debugging)
    return target
