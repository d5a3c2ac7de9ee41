"""Seeded random .blk programs that use every block, in ways that text allows and dragging does not."""

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import REPORTS, Shape
from blockvm.model import Block, Project, Script, Signature, Target
from blockvm.tools.language import print_target

VALUES = ["", "0", "1", "2", "10", "-3", "0.5", "a", "false", "你好", "#ff8800"]
JUMP = Signature("jump %s if %b", ["height", "ready"], ["", "false"])


def random_script(chance, language="en", without=()):
    sprite = Target("Cat", variables={"speed": 2.0, "my score": "a"}, lists={"names": ["x", 1.0]})
    maker = BlockMaker(chance, without)
    hats = [Block("procedures_definition", signature=JUMP), *(maker.block([Shape.HAT]) for _ in range(4))]
    sprite.scripts = [Script([hat, *maker.stack(5)]) for hat in hats]
    return print_target(sprite, Project(sprites=[sprite]), language, formulas=chance.random() < 0.7)


class BlockMaker:
    def __init__(self, chance, without=()):
        self.chance = chance
        self.left_out = ("procedures_", "argument_", "blk_", *without)

    def stack(self, most, depth=2):
        return [self.statement(depth) for _ in range(self.chance.randint(1, most))]

    def statement(self, depth=2):
        roll = self.chance.random()
        if roll < 0.05:
            return Block(
                "procedures_call", {"0": self.value(1), "1": self.condition(1)}, signature=Signature(JUMP.code)
            )
        if roll < 0.35:
            opcode = self.chance.choice(["control_if", "control_if_else", "control_repeat", "data_setvariableto"])
            return self.fill(BLOCKS[opcode], depth)
        return self.block([Shape.STACK, Shape.CAP] if roll < 0.95 else [Shape.CAP], depth)

    def block(self, shapes, depth=2):
        choices = [
            known for known in BLOCKS.values() if known.shape in shapes and not known.opcode.startswith(self.left_out)
        ]
        return self.fill(self.chance.choice(choices), depth)

    def fill(self, known, depth):
        block = Block(known.opcode)
        for name, slot in known.slots.items():
            if slot.kind is Kind.STACK:
                block.stacks |= {name: self.stack(2, depth - 1)} if depth > 0 else {}
            elif slot.kind is Kind.CONDITION:
                block.inputs[name] = self.condition(depth)
            elif slot.kind is Kind.FIELD:
                block.fields[name] = self.choice(name, slot)
            else:
                is_chosen = slot.menu and self.chance.random() < 0.8
                block.inputs[name] = self.choice(name, slot) if is_chosen else self.value(depth, bool(slot.menu))
        if known.shape not in REPORTS and self.chance.random() < 0.1:
            block.comment = self.chance.choice(["why", "two\nlines"])
        return block

    def choice(self, name, slot):
        named = {"VARIABLE": ["speed", "my score"], "LIST": ["names"]}
        return self.chance.choice(named.get(name) or slot.menu.options or ["one", "two"])

    def condition(self, depth):
        return self.block([Shape.BOOLEAN], depth - 1) if depth > 0 and self.chance.random() < 0.8 else self.value(depth)

    def value(self, depth, must_report=False):
        if must_report or (depth > 0 and self.chance.random() < 0.4):
            return self.block(REPORTS, depth - 1)
        return self.chance.choice(VALUES)
