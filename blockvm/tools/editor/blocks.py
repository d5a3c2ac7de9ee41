"""Ways of looking at blocks that the tools share."""

from collections.abc import Iterator

from blockvm.interpreter.blocks.slots import Menu
from blockvm.interpreter.blocks.table import Shape, shape_of
from blockvm.model import Block, Project, Script, Target


class Guest(Target):
    """A sprite that a tool has added to hold a file which the project does not use, such as a test."""


def can_run(script: Script) -> bool:
    return bool(script.blocks) and shape_of(script.blocks[0].opcode) is Shape.HAT


def on_its_line(block: Block) -> Iterator[Block]:
    """The block and the reporters in it, without what is in its mouths. The order is the same in every language."""
    pending = [block]
    while pending:
        yield (each := pending.pop())
        pending += [value for name in sorted(each.inputs) if isinstance(value := each.inputs[name], Block)]
        if each is not block:
            pending += [inner for stack in each.stacks.values() for inner in stack]


def fingerprint(block: Block) -> str:
    """Equal for blocks that are alike. Of the blocks inside them, only the places that they fill count."""
    inputs = sorted([(name, "" if isinstance(value, Block) else repr(value)) for name, value in block.inputs.items()])
    stacks = sorted([(name, len(stack)) for name, stack in block.stacks.items()])
    marks = block.signature, block.shared, block.local, block.shadow, block.mutation
    return repr((block.opcode, inputs, sorted(block.fields.items()), stacks, marks))


def names_offered(menu: Menu, target: Target, project: Project) -> list[str]:
    """The project's own names that a menu lists in this sprite."""
    match menu.offers:
        case "sprite":
            return [sprite.name for sprite in project.sprites if not isinstance(sprite, Guest)]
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
