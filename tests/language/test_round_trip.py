"""Any project at all reads back as itself, however awkward its names and however odd its blocks."""

import math
import random

import pytest
from language.support import reread

from blockvm.interpreter import blocks
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import Shape
from blockvm.interpreter.desugaring import is_sugar
from blockvm.model import Block, Note, Project, Script, Signature, Target, usual_defaults
from blockvm.tools.language import Source, parse_items, print_items, print_target
from blockvm.tools.language.signatures import booleans_of
from blockvm.tools.language.wording import PRECEDENCE, vocabulary

WORDS = [
    *("a", "b", "x", "v", "V", "X", "end", "else", "define", "variable", "list", "use", "opcode", "then", "and"),
    *("or", "not", "mod", "size", "timer", "answer", "与", "或", "那么", "不成立", "1", "1.0", "-1", "01", "1e+21"),
    *(".5", "0xff", "#fff", "１２", "NaN", "true", "abs", "edge", "_edge_", "Stage", "space", "color", "PITCH"),
    *("pitch", "all", "大小", "定义", "结束", "空格", "x position", "mouse down?", "a + b", "a - b", "-a", "a v"),
    *("a < b", "var(test)", "loose blocks", "...", '"a"'),
]
PIECES = [
    *WORDS,
    *"()[]<>=+-*/%:?,!\\ \t\n\r\0\x1b\x85\u2028\u3000\xa0\ufeff\ud800（）【】［］＜＞：／≤▼é😀",
    "//",
    "::",
    " v",
    "\\u{41}",
]
CODES = [
    "move %s steps",
    "end",
    "%s",
    "",
    "//",
    "%s = %s",
    "x += %n",
    "use %s",
    "define %s",
    "if %b then",
    "Go %s",
    "go %s",
    "go %b",
]
BLOCKS = {opcode: block for opcode, block in blocks.BLOCKS.items() if not is_sugar(opcode)}
REPORTERS = [opcode for opcode, block in BLOCKS.items() if block.shape in (Shape.REPORTER, Shape.BOOLEAN)]
COMMANDS = [opcode for opcode, block in BLOCKS.items() if block.shape in (Shape.STACK, Shape.CAP)]
HATS = [opcode for opcode, block in BLOCKS.items() if block.shape is Shape.HAT]


class Maker(random.Random):
    def text(self):
        return self.choice(WORDS) if self.random() < 0.5 else "".join(self.choices(PIECES, k=self.randrange(4)))

    def value(self):
        return self.choice(
            [self.text(), self.text(), self.choice([0.0, -0.0, 1.5, 1e21, 1e-7, -math.inf, True, False])]
        )

    def rarely(self):
        return self.random() < 0.04

    def project(self):
        project = Project(sprites=[Target("Cat")])
        self.names = [self.text() for _ in range(6)]
        self.codes = [
            self.choice(CODES),
            self.choice(CODES),
            self.text() + self.choice(["", " %s", " %b "]) + self.text(),
        ]
        for target in project.targets:
            target.variables = {name: self.value() for name in self.sample(self.names, 4)}
            target.lists = {
                name: [self.value() for _ in range(self.randrange(3))] for name in self.sample(self.names, 3)
            }
            target.notes = [Note(self.text()) for _ in range(self.randrange(3))]
            target.scripts = [self.script() for _ in range(3)]
        return project

    def script(self):
        first = self.block(self.choice([HATS, ["procedures_definition"], REPORTERS, COMMANDS]), 0)
        return Script([] if self.rarely() else [first, *self.stack(0)])

    def stack(self, depth):
        often = [
            "procedures_return",
            "procedures_call",
            "control_if_else",
            "control_if",
            "data_setvariableto",
            "data_changevariableby",
        ]
        return [self.block(self.choice([COMMANDS, often]), depth) for _ in range(self.randrange(max(1, 4 - depth)))]

    def input(self, depth):
        if depth > 3 or self.random() < 0.35:
            return self.value() if self.rarely() else self.choice([self.text(), self.text(), "0", "-2"])
        names = [
            "data_variable",
            "data_variable",
            "data_listcontents",
            "argument_reporter_string_number",
            "argument_reporter_boolean",
        ]
        return self.block(
            self.choice([REPORTERS, list(PRECEDENCE), list(PRECEDENCE), names, ["procedures_call"]]), depth + 1
        )

    def block(self, opcodes, depth):
        block = Block(
            self.choice([self.text(), *self.choices(list(BLOCKS))]) if self.rarely() else self.choice(opcodes)
        )
        slots = (
            {name: (slot.kind, slot.menu) for name, slot in BLOCKS[block.opcode].slots.items()}
            if block.opcode in BLOCKS
            else {}
        )
        code = self.choice(self.codes)
        count = self.randrange(3) if self.rarely() else len(booleans_of(code))
        if block.opcode == "procedures_definition":
            defaults = [self.value()] if self.rarely() else usual_defaults(code, count)
            block.signature = Signature(code, self.choices(self.names, k=count), defaults, self.random() < 0.5)
        elif block.opcode == "procedures_call":
            block.signature = Signature(code)
            slots = {str(index): (Kind.TEXT, None) for index in range(count)}
        while self.rarely():
            slots[self.text()] = (self.choice(list(Kind)), None)
        for name, (kind, menu) in slots.items():
            choice = self.choice(menu.options if menu and menu.options and self.random() < 0.6 else self.names)
            if self.rarely():
                continue
            if kind is Kind.STACK:
                block.stacks |= {name: stack} if (stack := self.stack(depth + 1)) else {}
            elif kind is Kind.FIELD and not self.rarely():
                block.fields[name] = choice
            else:
                block.inputs[name] = choice if menu and self.random() < 0.7 else self.input(depth)
        block.shared, block.shadow = self.rarely(), self.rarely()
        block.comment = self.text() if self.rarely() else None
        block.mutation = {self.text(): [self.text()]} if self.rarely() else None
        return block


def typed(target):
    """What `==` does not tell apart: 1 and true, 0 and -0, and the order of names."""
    return repr((target.variables, target.lists, target.notes))


def check(seed, language, formulas):
    project = Maker(seed).project()
    copy = reread(project, language, formulas)
    for before, after in zip(project.targets, copy.targets, strict=True):
        assert typed(after) == typed(before)
        assert after.scripts == before.scripts
        assert print_target(after, copy, language, formulas) == print_target(before, project, language, formulas)


@pytest.mark.parametrize("formulas", [True, False])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_random_projects(language, formulas):
    for seed in range(60):
        check(f"{seed} {language} {formulas}", language, formulas)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_block_and_menu_option_has_words_that_read_back(language):
    project = Project(Target("Stage", is_stage=True, variables={"": 0.0}, lists={"": []}))
    for opcode, block in BLOCKS.items():
        if block.category == "procedures" or opcode in ("data_variable", "data_listcontents"):
            continue
        for wording in vocabulary().languages[language].blocks[opcode]:
            assert {*wording.slots, *wording.preset} == {
                n for n, slot in block.slots.items() if slot.kind is not Kind.STACK
            }
        values = {
            name: slot.default for name, slot in block.slots.items() if slot.kind not in (Kind.STACK, Kind.CONDITION)
        }
        options = [{name: option} for name, slot in block.slots.items() if slot.menu for option in slot.menu.options]
        for option in options or [{}]:
            made = Block(opcode)
            for name, value in (values | option).items():
                (made.fields if block.slots[name].kind is Kind.FIELD else made.inputs)[name] = value
            project.stage.scripts.append(Script([made]))
    text = print_target(project.stage, project, language)
    assert "::" not in text and '"' not in text and "opcode" not in text and "操作码" not in text
    assert reread(project, language).stage.scripts == project.stage.scripts


def test_a_list_in_its_own_file_keeps_the_type_of_each_item():
    maker = Maker(1)
    items = [maker.value() for _ in range(2000)]
    assert repr(parse_items(Source("list.txt", print_items(items)))) == repr(items)
