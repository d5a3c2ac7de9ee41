"""Ways of looking at blocks that the tools share."""

from collections.abc import Iterator
from dataclasses import replace

from blockvm.blocks import BLOCKS
from blockvm.blocks.slots import Menu
from blockvm.blocks.table import Shape
from blockvm.model import Block, Project, Script, Target


def can_run(script: Script) -> bool:
    block_type = BLOCKS.get(script.blocks[0].opcode) if script.blocks else None
    return block_type is not None and block_type.shape is Shape.HAT


def definitions_of(target: Target) -> dict[str, Script]:
    """By their codes. Of two for one block, the first counts."""
    return {
        hat.signature.code: script
        for script in reversed(target.scripts)
        if script.blocks and (hat := script.blocks[0]).opcode == "procedures_definition" and hat.signature
    }


def on_its_line(block: Block) -> Iterator[Block]:
    """The block and the reporters in it, without what is in its mouths."""
    yield block
    for value in block.inputs.values():
        if isinstance(value, Block):
            yield from value.walk()


def fingerprint(block: Block) -> str:
    """Equal for blocks that are alike but for their comments and the blocks inside them, which only count as there."""
    inputs = sorted(
        (name, "block" if isinstance(value, Block) else repr(value)) for name, value in block.inputs.items()
    )
    stacks = sorted((name, len(stack)) for name, stack in block.stacks.items())
    bare = replace(block, inputs={}, fields={}, stacks={}, comment=None, comment_box=None, place=None)
    return repr((bare, inputs, sorted(block.fields.items()), stacks))


def names_offered(menu: Menu, target: Target, project: Project) -> list[str]:
    """The project's own names that a menu lists in this sprite."""
    match menu.offers:
        case "sprite":
            return [sprite.name for sprite in project.sprites]
        case "costume":
            return [costume.name for costume in target.costumes]
        case "backdrop":
            return [costume.name for costume in project.stage.costumes]
        case "sound":
            return [sound.name for sound in target.sounds]
        case "message":
            return project.broadcasts
        case "list":
            return list(target.lists | project.stage.lists)
        case "variable":
            owners = project.targets if menu.name == "property" else [target, project.stage]
            return list(dict.fromkeys(name for owner in owners for name in owner.variables))
    return []
