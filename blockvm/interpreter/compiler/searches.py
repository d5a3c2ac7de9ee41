"""Finds timed searches, as chess engines have: loops that call a recursive block until their time is up."""

from blockvm.interpreter.graphs import cycles
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.model import Block, Target, called_in

CLOCK_READINGS = ("sensing_timer", "sensing_dayssince2000")


def is_timed_search(loop: Block, target: Target) -> bool:
    condition = loop.inputs.get("CONDITION")
    if not (isinstance(condition, Block) and any(each.opcode in CLOCK_READINGS for each in condition.walk())):
        return False
    callees = target.callees()
    return any(cycles(called_in(loop.stacks.get("SUBSTACK", [])) & callees.keys(), callees.__getitem__).values())


def count_search(sprite: Sprite) -> None:
    sprite.runtime.clock.count_search()
