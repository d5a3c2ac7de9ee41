"""No block fails, whatever is put in its slots, and wherever it is put."""

import json
from itertools import product
from random import Random

import pytest
from running.play import LEVELS, Play, project_of
from running.random_programs import LITERALS

from blockvm import model
from blockvm.diagnostics import ProjectError
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.slots import Kind
from blockvm.interpreter.blocks.table import REPORTS, Shape
from blockvm.tools.state import state_of
from blockvm.tools.window.monitors import picture

VALUES = [
    *LITERALS,
    "1e308",
    "-1e308",
    "_mouse_",
    "_random_",
    "_edge_",
    "_stage_",
    "_myself_",
    "Cat",
    "\ud83d",
    True,
    1e300,
]
SCRIPT = "variable [v v]\nlist [v v] = 1, 2\nwhen flag clicked\ngo\ndefine go :: without screen refresh"
ENDINGS = ("control_stop", "control_delete_this_clone")


def awkward_block(block_type, random):
    block = model.Block(block_type.opcode)
    for name, slot in block_type.slots.items():
        if slot.kind is Kind.FIELD:
            block.fields[name] = random.choice([*slot.menu.options, "v"])
        elif random.random() < 0.95:
            block.inputs[name] = random.choice(VALUES + list(slot.menu.options if slot.menu else ()) * 5)
    if block_type.shape in REPORTS:
        return model.Block("data_addtolist", {"ITEM": block}, {"LIST": "v"})
    return block


def awkward_project(seed):
    random, project = Random(seed), project_of(SCRIPT)
    [sprite] = project.sprites
    kinds = [kind for kind in BLOCKS.values() if kind.behaviour and kind.shape is not Shape.HAT]
    blocks = [awkward_block(kind, random) for kind in random.sample(kinds, len(kinds)) if kind.opcode not in ENDINGS]
    project.stage.variables["v"], project.stage.lists["v"] = 0.0, []
    for target in project.targets:
        target.scripts += [model.Script([model.Block("event_whenflagclicked"), block]) for block in blocks]
    sprite.scripts[1].blocks += [block for block in blocks if "wait" not in block.opcode and "secs" not in block.opcode]
    return project


@pytest.mark.parametrize("engine", LEVELS)
@pytest.mark.parametrize("seed", range(3))
def test_awkward_values_break_nothing(seed, engine):
    play = Play(awkward_project(seed), frames=5, engine=engine)
    assert not play.problems
    assert picture(play.runtime, monitors=True).get_size() == (480, 360)
    json.dumps(state_of(play.runtime), allow_nan=False)


def with_every_choice(block_type, is_computed):
    """The compiler looks a constant choice up once, and leaves a computed one to the block."""
    menus = {name: slot for name, slot in block_type.slots.items() if slot.menu}
    for choices in product(*([*slot.menu.options, "Cat", "v"] for slot in menus.values())):
        block = model.Block(block_type.opcode)
        for (name, slot), choice in zip(menus.items(), choices, strict=True):
            if slot.kind is Kind.FIELD:
                block.fields[name] = choice
            else:
                joined = model.Block("operator_join", {"STRING1": choice, "STRING2": ""})
                block.inputs[name] = joined if is_computed else choice
        yield model.Block("data_addtolist", {"ITEM": block}, {"LIST": "v"}) if block_type.shape in REPORTS else block


@pytest.mark.parametrize("engine", LEVELS)
def test_a_choice_from_a_menu_does_what_the_same_text_does(engine):
    kinds = [kind for kind in BLOCKS.values() if kind.behaviour and kind.category in ("motion", "looks", "sensing")]
    states = []
    for is_computed in (False, True):
        project = project_of(SCRIPT)
        for kind in (kind for kind in kinds if "wait" not in kind.opcode and "glide" not in kind.opcode):
            project.sprites[0].scripts[1].blocks += with_every_choice(kind, is_computed)
        play = Play(project, frames=9, engine=engine)
        assert not play.problems
        states.append(state_of(play.runtime))
    assert states[0] == states[1]
    assert len(states[0]["targets"][-1]["lists"]["v"]) > 100


NAMING = {opcode for opcode, kind in BLOCKS.items() if {"VARIABLE", "LIST"} & kind.slots.keys()}
"""Without its menu, such a block does not say which variable or list it means."""


def is_refused(script):
    try:
        return bool(Play(script, frames=2).problems)
    except ProjectError:
        return True


@pytest.mark.parametrize("place", ["when flag clicked\n{}", "when flag clicked\nsay ({})", "{} :: hat\nsay [hi]"])
def test_a_block_with_no_slots_runs_unless_it_needs_a_name_or_a_loop(place):
    refused = {opcode for opcode in BLOCKS if is_refused(place.format(f"opcode [{opcode}]"))}
    assert refused <= NAMING | {"blk_break", "blk_continue"}
