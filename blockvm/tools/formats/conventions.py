"""Small rules of Scratch's that more than one kind of file needs."""

import math

from blockvm.model import Project

_CORE_CATEGORIES = frozenset(
    (
        "argument",
        "blk",
        "colour",
        "control",
        "data",
        "event",
        "looks",
        "math",
        "motion",
        "operator",
        "procedures",
        "sensing",
        "sound",
    )
)


def extension_of(opcode: str) -> str | None:
    prefix, underscore, _ = opcode.partition("_")
    return prefix if prefix and underscore and prefix not in _CORE_CATEGORIES else None


def extensions_of(project: Project) -> list[str]:
    """Those that the project lists, and those that its blocks need."""
    opcodes = {block.opcode for target in project.targets for block in target.blocks()}
    needed = {extension for opcode in opcodes if (extension := extension_of(opcode))}
    return list(dict.fromkeys(project.extensions + sorted(needed)))


def plain_number(number: float) -> float:
    """A whole number as an int, so that a file says 10 and not 10.0."""
    is_whole = number % 1 == 0 and abs(number) < 1e15 and (number != 0 or math.copysign(1, number) > 0)
    return int(number) if is_whole else float(number)


def layers(project: Project) -> list[int]:
    """The layer of each sprite, numbered from 1 at the back with no gaps or ties."""
    back_to_front = sorted(project.sprites, key=lambda sprite: sprite.layer)
    ranks = {id(sprite): rank for rank, sprite in enumerate(back_to_front, 1)}
    return [ranks[id(sprite)] for sprite in project.sprites]
