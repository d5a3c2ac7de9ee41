"""Random projects, full of awkward names and text."""

from formats.saved import wav

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import Shape
from blockvm.model import (
    ROTATION_STYLES,
    Block,
    CommentBox,
    Costume,
    Monitor,
    Note,
    Project,
    Script,
    Signature,
    Sound,
    Target,
)
from blockvm.tools.formats.conventions import layers
from blockvm.tools.formats.sb3.stand_ins import has_pointer_lock
from blockvm.tools.formats.sb3.stock import stock_project

AWKWARD = [
    *(
        "",
        " ",
        " x ",
        "a/b",
        "a\\b",
        "..",
        ".",
        "CON",
        "nul.txt",
        "Cat",
        "cat",
        "CAT ",
        "Stage",
        "project.yaml",
        "x" * 300,
    ),
    *(
        "no",
        "1",
        "0100",
        "1.0",
        "1e+21",
        "-0",
        "~",
        "null",
        "true",
        "- a",
        "a: b",
        "#c",
        "*a",
        "&a",
        "{",
        "'",
        '"',
        "%",
    ),
    *("var(test)", "...", "a v", "[a]", "<b>", "//", "::", "end", "size", "hi-score", "a + b", "☁ score", "e"),
    *(
        "距离",
        "空格",
        "（全角）：",
        "é",
        "e\u0301",
        "😀",
        "\ud83d",
        "a\nb",
        "\r\n",
        "\t",
        "\x00",
        "\x1b[2J",
        "\x85",
        "\u2028",
        "\ufeff",
    ),
]
SOUND = wav()


def random_project(chance):
    project = _Maker(chance).project()
    project.for_scratch = not has_pointer_lock(project)
    return stock_project(project)


class _Maker:
    def __init__(self, chance):
        self.chance = chance
        self.stage = Target("Stage", is_stage=True)
        self.messages = self.names(1, 3)

    def names(self, least, most):
        return self.chance.sample(AWKWARD, self.chance.randint(least, most))

    def text(self):
        return self.chance.choice(AWKWARD)

    def number(self):
        return self.chance.choice([0.0, 1.0, -37.0, 0.1 + 0.2, 1e21, 1e-7, 100.0])

    def value(self):
        return self.chance.choice([self.text(), self.text(), self.number(), self.chance.random() < 0.5])

    def box(self):
        return CommentBox(self.number(), self.number(), 120.0, 80.5, self.chance.random() < 0.5)

    def project(self):
        chance = self.chance
        project = Project(self.fill(self.stage), broadcasts=self.messages, tempo=chance.choice([60.0, 90.5]))
        for name in self.names(1, 3):
            state = {key: self.number() for key in ("x", "y", "direction", "size", "volume")}
            state |= {key: chance.random() < 0.5 for key in ("visible", "draggable")}
            sprite = Target(name, layer=chance.randint(1, 3), rotation_style=chance.choice(ROTATION_STYLES), **state)
            project.sprites.append(self.fill(sprite))
        for sprite, layer in zip(project.sprites, layers(project), strict=True):
            sprite.layer = layer
        project.cloud_variables = list(self.stage.variables)[: chance.randint(0, 1)]
        for target in project.targets:
            if target.name:
                owner = None if target.is_stage else target.name
                variable, list_name = next(iter(target.variables)), next(iter(target.lists))
                project.monitors += [
                    Monitor("data_variable", {"VARIABLE": variable}, owner, "slider", slider_min=self.number()),
                    Monitor("data_listcontents", {"LIST": list_name}, owner, "list", False, 5.0, self.number(), 100.0),
                    Monitor(chance.choice(["looks_size", "sound_volume", "foreign_thing"]), sprite=owner),
                ]
        return project

    def fill(self, target):
        chance = self.chance
        self.target = target
        target.variables = {name: self.value() for name in self.names(1, 3)}
        target.lists = {name: [self.value() for _ in range(chance.choice([0, 3, 60]))] for name in self.names(1, 2)}
        for _ in range(chance.randint(1, 3)):
            center = chance.choice([None, (self.number(), self.number())])
            target.costumes.append(Costume(self.text(), chance.randbytes(8), "png", center, chance.choice([1.0, 2.0])))
        target.costume = chance.randrange(len(target.costumes))
        target.sounds = [Sound(name, SOUND, "wav", 48000, chance.randint(4799, 4801)) for name in self.names(0, 2)]
        target.notes = [Note(text, self.box()) for text in self.names(0, 2)]
        defaults = [chance.choice(["", 1.0]), chance.choice(["false", False])]
        self.signature = Signature(
            f"{self.text()} %s {self.text()} %b", self.names(2, 2), defaults, chance.random() < 0.5
        )
        tops = [
            Block("procedures_definition", signature=self.signature),
            self.block(Shape.HAT),
            self.block(Shape.STACK),
        ]
        stacks = [[top, *self.stack(2)] for top in tops] + [[self.block(Shape.REPORTER)]]
        chance.shuffle(stacks)
        target.scripts = [
            Script(blocks, (chance.randint(-1, 2) * 100.0, chance.randint(0, 900) * 1.0)) for blocks in stacks
        ]
        return target

    def stack(self, depth):
        blocks = [self.block(Shape.STACK, depth) for _ in range(self.chance.randint(0, 3))]
        if self.chance.random() < 0.3:
            blocks.append(Block("procedures_call", {"0": self.text()}, signature=Signature(self.signature.code)))
        if self.chance.random() < 0.1:
            menu = Block("foreign_menu_kinds", fields={"kinds": self.text()}, shadow=True)
            blocks.append(Block("foreign_do", {"KIND": menu, "TEXT": self.text()}, mutation={"extra": self.text()}))
        return blocks

    def block(self, shape, depth=2):
        chance = self.chance
        known = chance.choice(
            [
                known
                for known in BLOCKS.values()
                if known.shape is shape and known.category not in ("procedures", "language")
            ]
        )
        block = Block(known.opcode)
        for name, slot in known.slots.items():
            if name in ("VARIABLE", "LIST"):
                owner = chance.choice([self.stage, self.target])
                key = "variables" if name == "VARIABLE" else "lists"
                block.fields[name] = chosen = chance.choice(list(getattr(owner, key)))
                block.shared = owner is not self.target and chosen in getattr(self.target, key)
            elif slot.kind is Kind.FIELD:
                block.fields[name] = self.choice(slot)
            elif slot.kind is Kind.STACK:
                block.stacks |= {name: stack} if depth and (stack := self.stack(depth - 1)) else {}
            elif slot.kind is Kind.CONDITION:
                block.inputs |= {name: self.block(Shape.BOOLEAN, depth - 1)} if depth else {}
            elif depth and chance.random() < 0.4:
                block.inputs[name] = self.block(Shape.REPORTER, depth - 1)
            else:
                block.inputs[name] = self.choice(slot)
        if chance.random() < 0.1:
            block.comment, block.comment_box = self.text(), self.box()
        return block

    def choice(self, slot):
        if slot.menu and slot.menu.offers == "message":
            return self.chance.choice(self.messages)
        return self.chance.choice([self.text(), *(slot.menu.options if slot.menu else [slot.default])])
