"""Seeded random edits, on one side and on both."""

import re
from itertools import count
from pathlib import Path
from random import Random

import pytest
from formats.random_projects import AWKWARD, random_project
from formats.random_scripts import BlockMaker, random_script
from formats.saved import load, read_files, wav, write_files
from merging.friend import exported, meaning, save, typed_numbers

from blockvm.interpreter.blocks.table import Shape
from blockvm.model import Block, Costume, Note, Script, Sound, Target
from blockvm.tools.formats.folder.importing import write_folder

SEEDS = range(20)


def untidy(text, chance):
    """The same scripts as someone might type them."""
    lines, step = [], chance.choice(["  ", "    ", "\t"])
    for line in text.split("\n"):
        line = step * ((len(line) - len(line.lstrip())) // 2) + line.lstrip()
        if line.strip() in ("end", "结束") and chance.random() < 0.2:
            line += f" // done {len(lines)}"
        lines += [line] + [""] * ("//" not in line and chance.random() < 0.1)
    return chance.choice(["\n", "\r\n"]).join(lines)


def make_game(chance):
    files = {
        f"{name}.blk": untidy(random_script(chance, chance.choice(["en", "zh"])), chance) for name in ("Cat", "Dog")
    }
    manifest = chance.choice(
        ["sprites:\n  Cat:\n  Dog:\n", "sprites: {Cat: {x: 1}, Dog: }", "# Mine\nsprites:\n  Cat: {}\n  Dog:\n    y: 2"]
    )
    return write_files(Path("game"), files | {"project.yaml": manifest})


class Editor:
    """Makes the edits that Scratch allows. Each new value is a number that is used nowhere else."""

    def __init__(self, chance, first_mark):
        self.chance, self.maker, self.numbers = chance, BlockMaker(chance), count(first_mark)

    def mark(self):
        return str(next(self.numbers))

    def say(self):
        return Block("looks_say", {"MESSAGE": self.mark()})

    def edit(self, project, edits):
        for _ in range(self.chance.randint(1, 5)):
            self.chance.choice(edits)(self, project, self.chance.choice(project.sprites))

    def spot(self, target):
        """A stack, and an index in it that is not that of a hat."""
        stacks = [(script.blocks, 1) for script in target.scripts if script.blocks[0].opcode[:5] in ("event", "proce")]
        stacks += [(stack, 0) for block in target.blocks() for stack in block.stacks.values()]
        stack, least = self.chance.choice(stacks or [([], 0)])
        return stack, self.chance.randint(least, len(stack))

    def change_number(self, project, target):
        if slots := typed_numbers(target):
            block, name = self.chance.choice(slots)
            block.inputs[name] = self.mark()

    def insert(self, project, target):
        stack, index = self.spot(target)
        stack.insert(index, self.say())

    def insert_anything(self, project, target):
        if {"speed", "my score"} <= target.variables.keys() and "names" in target.lists:
            stack, index = self.spot(target)
            stack[index:index] = [block for block in self.maker.stack(2) if block.opcode != "procedures_call"]

    def delete(self, project, target):
        stack, index = self.spot(target)
        del stack[index : index + 2]

    def wrap(self, project, target):
        stack, index = self.spot(target)
        opcode = self.chance.choice(["control_if", "control_if_else"])
        condition = Block("operator_gt", {"OPERAND1": self.mark(), "OPERAND2": "0"})
        mouth = self.chance.choice(["SUBSTACK", "SUBSTACK2"]) if opcode == "control_if_else" else "SUBSTACK"
        stack[index : index + 2] = [Block(opcode, {"CONDITION": condition}, stacks={mouth: stack[index : index + 2]})]

    def unwrap(self, project, target):
        stack, index = self.spot(target)
        stack[index : index + 1] = [
            each for block in stack[index : index + 1] for inner in block.stacks.values() for each in inner
        ]

    def drag_out(self, project, target):
        stack, index = self.spot(target)
        if stack[index:]:
            target.scripts.append(Script(stack[index:], (5000.0, float(self.chance.randrange(9999)))))
            del stack[index:]

    def comment(self, project, target):
        if blocks := list(target.blocks()):
            self.chance.choice(blocks).comment = self.chance.choice([None, self.mark(), f"{self.mark()}\nmore"])

    def note(self, project, target):
        index = self.chance.randint(0, len(target.notes))
        target.notes[index : index + 1] = self.chance.choice([[], [Note(self.mark())], [Note(f"a\n{self.mark()}")]])

    def add_script(self, project, target):
        target.scripts.append(Script([self.maker.block([Shape.HAT], 0), self.say()]))

    def delete_script(self, project, target):
        if target.scripts and not target.scripts[index := self.chance.randrange(len(target.scripts))].defines:
            del target.scripts[index]

    def set_variable(self, project, target):
        owner = self.chance.choice([target, project.stage])
        owner.variables[self.chance.choice([*owner.variables, f"v{self.chance.randrange(999)}"])] = self.mark()

    def change_list(self, project, target):
        items = target.lists.setdefault(self.chance.choice([*target.lists, "more"]), [])
        index = self.chance.randint(0, len(items))
        items[index : index + self.chance.choice([0, 1, 99])] = [
            self.mark() for _ in range(self.chance.choice([0, 1, 60]))
        ]

    def move(self, project, target):
        target.x = float(self.mark())

    def change_assets(self, project, target):
        assets, new = self.chance.choice(
            [
                (target.costumes, Costume(self.chance.choice(AWKWARD), self.mark().encode(), "png", (1.0, 2.0), 2.0)),
                (target.sounds, Sound(self.chance.choice(AWKWARD), wav() + self.mark().encode(), "wav", 8000, 800)),
            ]
        )
        index = self.chance.randint(0, len(assets))
        assets[index : index + self.chance.randint(0, 1)] = [new]
        if self.chance.random() < 0.3:
            self.chance.shuffle(assets)
        target.costume = self.chance.randrange(len(target.costumes))

    def rename_asset(self, project, target):
        self.chance.choice(target.assets()).name = self.mark()

    def restack(self, project, target):
        target.layer = self.chance.choice([-1, 99])

    def change_sprites(self, project, target):
        old, roll = target.name, self.chance.random()
        if roll < 0.3 and len(project.sprites) > 1:
            project.sprites.remove(target)
        elif roll < 0.6:
            target.name = self.mark()
        else:
            scripts = [Script([Block("event_whenflagclicked"), self.say()])]
            project.sprites.append(Target(self.mark(), scripts=scripts, costumes=[Costume("a", b"a", "png")], layer=2))
            return
        project.monitors = [monitor for monitor in project.monitors if monitor.sprite != old]


E = Editor
IN_SCRIPTS = [E.change_number, E.insert, E.insert_anything, E.delete, E.wrap, E.unwrap, E.drag_out, E.comment, E.note]
IN_SCRIPTS += [E.add_script, E.delete_script]
ELSEWHERE = [E.set_variable, E.change_list, E.move, E.change_assets, E.rename_asset, E.restack, E.change_sprites]


def marks_in(files):
    return set(re.findall(r"[78][0-9]{6}", b" ".join(files.values()).decode("utf-8", "replace")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["typed", "imported"])
def test_with_no_edits_here_the_project_becomes_scratchs(blockvm, kind, seed):
    chance = Random(seed)
    if kind == "typed":
        game = make_game(chance)
    else:
        write_folder(random_project(chance), game := Path("game"), "en")
    theirs = exported(game)
    Editor(chance, 7_000_000).edit(theirs, IN_SCRIPTS + ELSEWHERE)
    outcome = blockvm("merge", save(theirs), game)
    assert outcome.status == 0, outcome.err
    ours, theirs = load(game), load("edited.sb3")
    for target in ours.targets + theirs.targets:
        for here, there in zip(meaning(ours, target.name), meaning(theirs, target.name), strict=True):
            assert here == there
    merged = read_files(game)
    assert blockvm("merge", "edited.sb3", game).status == 0 and read_files(game) == merged


@pytest.mark.parametrize("seed", SEEDS)
def test_one_number_is_one_line(blockvm, seed):
    chance = Random(seed)
    slots = []
    while not slots:
        game = make_game(chance)
        before, theirs = read_files(game), exported(game)
        # Those that export makes up for a block that the editor cannot show are in no line.
        slots = [slot for slot in typed_numbers(theirs.sprites[0]) if slot[0].opcode != "operator_equals"]
    block, name = chance.choice(slots)
    block.inputs[name] = "7000000"
    assert blockvm("merge", save(theirs), game).status == 0
    after = read_files(game)
    old, new = (files.pop("Cat.blk").split(b"\n") for files in (before, after))
    assert before == after and sum(a != b for a, b in zip(old, new, strict=True)) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_with_edits_on_both_sides_neither_is_lost(blockvm, seed):
    chance = Random(seed)
    game = make_game(chance)
    theirs, ours = exported(game), load(game)
    Editor(chance, 7_000_000).edit(theirs, IN_SCRIPTS * 2 + ELSEWHERE)
    Editor(chance, 8_000_000).edit(ours, IN_SCRIPTS * 2 + ELSEWHERE)
    write_folder(ours, game, chance.choice(["en", "zh"]))
    write_folder(theirs, Path("theirs"), "en")
    here, there = marks_in(read_files(game)), marks_in(read_files(Path("theirs")))
    outcome = blockvm("merge", save(theirs), game)
    files = read_files(game)
    aside = {name: files.pop(name) for name in list(files) if name.startswith("conflicts/")}
    assert load(game) and outcome.status == bool(aside), outcome.err
    assert here <= marks_in(files) and there <= marks_in(files | aside)
