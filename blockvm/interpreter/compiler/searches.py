"""Finds timed searches, as chess engines have: loops that call a recursive block until their time is up."""

from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.model import Block, Target, called_in

CLOCK_READINGS = ("sensing_timer", "sensing_dayssince2000")


def is_timed_search(loop: Block, target: Target) -> bool:
    condition = loop.inputs.get("CONDITION")
    if not (isinstance(condition, Block) and any(each.opcode in CLOCK_READINGS for each in condition.walk())):
        return False
    definitions = target.definitions()
    callees: dict[str, set[str]] = {}
    pending = called_in(loop.stacks.get("SUBSTACK", []))
    while pending:
        if (code := pending.pop()) in definitions and code not in callees:
            callees[code] = called_in(definitions[code].blocks)
            pending |= callees[code]
    # Blocks that call none of the others drop out, round by round, and only a recursion is left.
    while ends := [code for code, called in callees.items() if called.isdisjoint(callees)]:
        for code in ends:
            del callees[code]
    return bool(callees)


def count_search(sprite: Sprite) -> None:
    sprite.runtime.clock.count_search()
