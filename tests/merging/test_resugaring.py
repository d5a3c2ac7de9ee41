"""Merging into a text that has locals, loops, constants and functions, which Scratch sees as stock blocks."""

import re
import shutil
from difflib import ndiff
from pathlib import Path
from random import Random

import pytest
from formats.saved import load, read_files, write_files
from language.random_code import Writer
from language.test_new_forms import noted
from merging.friend import exported, retype, save, sprite, typed_numbers
from merging.test_random_merges import IN_SCRIPTS, Editor, marks_in

from blockvm.model import Block, Signature

SEEDS = range(12)
NOTE = Signature("note %s %s")

CAT = """\
constant SPEED = 1 + 2
variable name = "Ada"
list xs = SPEED, 20,
  30

define factorial (n)
local kept = n * 7  // before the call
if <n <= 1> then
  return 1
end
return factorial(n - 1) * kept

define distance to (x) (y)
local squared = x * x * 11 +  // across
  y * y * 12
return sqrt(squared)

when flag clicked
local total = 100
for i = 1 to 10
  if <i = 4> then
    continue
  end
  total += xs[i + 5] * SPEED
  move (i) steps
end
for item in xs
  total += min(item, 25)
end
for k = 2 to len(xs) * 6
  if <factorial(k) > 99> then
    break
  end
  turn right (k) degrees
end
xs[2] += 8
log "http://{name} has {total - 9} lives"
say (timer + (distance to (33) (44)))

when this sprite clicked
for j = 1 to 50
  if <mouse down?> then
    break
  end
  change x by (j)
end
repeat until <factorial(3) > timer>
  change y by (66)
end
"""


@pytest.fixture
def game(write):
    return write_files(Path("game"), {"project.yaml": "sprites:\n  Cat:\n", "Cat.blk": CAT})


@pytest.fixture
def merge(game, blockvm):
    """Gives the lines of Cat.blk that changed."""

    def merged(project, *flags, status=0):
        before = (game / "Cat.blk").read_bytes().decode()
        outcome = blockvm("merge", save(project), game, *flags)
        merged.told = outcome.out + outcome.err
        assert outcome.status == status, merged.told
        return changed_lines(before, (game / "Cat.blk").read_bytes().decode())

    return merged


def changed_lines(old, new):
    return [line[0] + line[2:] for line in ndiff(old.split("\n"), new.split("\n")) if line[0] in "+-"]


def edited(game, old, new):
    theirs = exported(game)
    retype(theirs, "Cat", old, new)
    return theirs


def test_playing_the_export_changes_no_byte(game, merge):
    theirs, before = exported(game), read_files(game)
    variables = sprite(theirs, "Cat").variables
    variables |= {name: 5.0 for name in variables if name != "name"}
    assert merge(theirs) == [] and read_files(game) == before and "nothing new" in merge.told


@pytest.mark.parametrize(
    ("old", "new", "written", "rewritten"),
    [
        ("n * 7", "n * 8", "n * 7", "n * 8"),
        ("value v] to (1)", "value v] to (2)", "return 1", "return 2"),
        ("n - 1", "n - 2", "n - 1", "n - 2"),
        ("* 11", "* 1.5", "* 11", "* 1.5"),
        ("* 12", "* 13", "* 12", "* 13"),
        ("(100)", "(0)", "= 100", "= 0"),
        ("repeat (10)", "repeat (20)", "1 to 10", "1 to 20"),
        ("[script: i v] to (0)", "[script: i v] to (5)", "1 to 10", "6 to 15"),
        ("[script: i v] by (1)", "[script: i v] by (2)", "1 to 10", "2 to 20 step 2"),
        ("(-49)", "(-59)", "1 to 50", "1 to 60"),
        ("* 6", "* 5", "* 6", "* 5"),
        ("+ 5", "+ 6", "i + 5", "i + 6"),
        ("* 3", "* 4", "* SPEED", "* 4"),
        ("(25)", "(26)", "25)", "26)"),
        (
            "v] to (kept + (returned value))",
            "v] to (kept + (returned value :: comment [c]))",
            "min(item, 25)",
            "(min(item, 25) :: comment [c])",
        ),
        ("> 99", "> 98", "> 99", "> 98"),
        ("+ 8", "+ 80", "+= 8", "+= 80"),
        ("- 9", "- 10", "- 9}", "- 10}"),
        ("[ lives]", '[ "cats"]', " lives", r" \"cats\""),
        ("[ has ]", "[ had ]", " has ", " had "),
        ("[http://]", "[ftp://]", "http", "ftp"),
        ("(33)", "(34)", "(33)", "(34)"),
        ("(66)", "(67)", "(66)", "(67)"),
        ("factorial (3)", "factorial (4)", "factorial(3)", "factorial(4)"),
        ("[Ada]", "[Bo]", '"Ada"', '"Bo"'),
        ("  30\n", "  31\n", "  30", "  31"),
        ("move (script: i)", "move ((script: i) * 2)", "move (i)", "move (i * 2)"),
        ("say (kept + (returned value))", "say (kept + (returned value) * 2)", "(44)))", "(44)) * 2)"),
        ("steps\n", "steps\nsay (script: i)\n", "steps\n", "steps\n  say (i)\n"),
        ("repeat (10)\n", "repeat (10)\nhide\n", "to 10\n", "to 10\n  hide\n"),
        ("move (script: i) steps\n", "", "  move (i) steps\n", ""),
        (
            "move (script: i) steps\n",
            "if <> then\nmove (script: i) steps\nend\n",
            "  move (i) steps\n",
            "  if <> then\n    move (i) steps\n  end\n",
        ),
        ("(100)\n", "(100)\nchange [script: total v] by (2)\n", "100\n", "100\ntotal += 2\n"),
        ("(66)\n", "(66)\nshow\n", "(66)\n", "(66)\n  show\n"),
        ("repeat (10)", "repeat (10)  // Ten.", "1 to 10", "1 to 10  // Ten."),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_lands_in_the_written_form(game, merge, old, new, written, rewritten, newline):
    write_files(game, {"Cat.blk": CAT.replace("\n", newline)})
    assert CAT.count(written) == 1
    theirs = edited(game, old, new)
    merge(theirs)
    assert (game / "Cat.blk").read_bytes().decode() == CAT.replace(written, rewritten).replace("\n", newline)
    assert merge(theirs) == []


def test_a_renamed_list_is_renamed_in_every_form(game, merge):
    merge(edited(game, "xs", "ys"))
    assert (game / "Cat.blk").read_text() == CAT.replace("xs", "ys")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[script: #position v] by (1)", "[script: #position v] by (2)"),
        ("steps\n", "steps\nchange [script: i v] by (1)\n"),
        ("steps\n", "steps\nsay (factorial: kept)\n"),
        ("<b < a>", "<b > a>"),
        ("set [script: #done v] to (1)\n", ""),
    ],
)
def test_an_edit_with_no_written_form_is_shown_and_loses_neither_side(game, merge, old, new):
    before = read_files(game)
    assert merge(edited(game, old, new), status=1) == []
    [aside] = game.glob("conflicts/*/*.txt")
    assert new.split("\n")[-2:][0] in aside.read_text("utf-8") and "The change in Scratch" in merge.told
    assert all(read_files(game)[name] == data for name, data in before.items())


def test_edits_here_may_change_every_generated_name(game, merge):
    theirs = edited(game, "steps\n", "steps\nsay (script: i)\n")
    retype(theirs, "Cat", "(33)", "(34)")
    first = "when flag clicked\nfor i = 1 to 3\n  say (timer + factorial(i))\nend\n\n"
    write_files(game, {"Cat.blk": CAT.replace("define factorial", first + "define factorial").replace("1 + 2", "5")})
    assert [line for line in merge(theirs) if line[0] == "+"] == [
        "+  say (i)",
        "+say (timer + (distance to (34) (44)))",
    ]


def test_copies_of_a_block_must_change_alike(game, merge):
    script = "when flag clicked\nwalk\n"
    write_files(game, {"Cat.blk": f"define walk\nfor i = 1 to 5\n  move (i * 7) steps\nend\n{script * 2}"})
    theirs = exported(game)
    slots = [slot for slot in typed_numbers(sprite(theirs, "Cat")) if slot[0].inputs[slot[1]] == "7"]
    slots[1][0].inputs[slots[1][1]] = "8"
    assert merge(theirs, status=1) == [] and "copies" in merge.told
    slots[0][0].inputs[slots[0][1]] = "8"
    assert merge(theirs) == ["-  move (i * 7) steps", "+  move (i * 8) steps"]


@pytest.mark.parametrize("base", ["sent.sb3", "copy"])
def test_a_base_that_is_given_needs_no_snapshot(game, merge, base):
    theirs = edited(game, "repeat (10)", "repeat (20)")
    shutil.rmtree(game / ".blockvm")
    shutil.copytree(game, "copy")
    write_files(game, {"Cat.blk": CAT.replace("n * 7", "n * 8")})
    assert merge(theirs, "--base", base) == ["-for i = 1 to 10", "+for i = 1 to 20"]


def test_a_damaged_snapshot_is_passed_over(game, merge):
    theirs = edited(game, "repeat (10)", "repeat (20)")
    next(game.glob(".blockvm/exports/*.json")).write_text('{"sprites": [')
    assert merge(theirs) == ["-for i = 1 to 10", "+for i = 1 to 20"]


def export_of(text, origin):
    """What a friend has after editing the export of another text, all copies of a block alike."""
    theirs = exported(write_files(Path("other"), {"project.yaml": "sprites:\n  Cat:\n", "Cat.blk": text}))
    theirs.origin = origin
    return theirs


def random_game(game, seed):
    """With one script no block is copied. With three, most are."""
    text = Writer(seed).program(scripts=1 + seed % 2 * 2)
    write_files(game, {"Cat.blk": text})
    return text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_number_changed_in_a_random_program_is_that_number(game, merge, seed):
    text, chance = random_game(game, seed), Random(seed)
    origin = exported(game).origin
    # The start and the step of a `for` decide which blocks it becomes.
    numbers = [
        each
        for each in re.finditer(r"(?<![\w.])[0-9]\b(?!\.| to)", text)
        if "step" not in text[each.start() - 6 : each.start()]
    ]
    number = chance.choice(numbers[5:])
    changed = f"{text[: number.start()]}7{text[number.end() :]}"
    merge(export_of(changed, origin))
    assert (game / "Cat.blk").read_text() == changed


@pytest.mark.parametrize("seed", SEEDS)
def test_a_block_added_or_removed_in_a_random_program_is_that_line(game, merge, seed):
    lines = Writer(seed).program(scripts=1 + seed % 2 * 2).split("\n")
    index = Random(seed).choice([at for at, line in enumerate(lines) if re.match(" *(local|for|note) ", line)]) + 1
    indent = re.match(" *", lines[index - 1])[0] + "  " * ("for " in lines[index - 1])
    texts = ["\n".join(lines), "\n".join([*lines[:index], f"{indent}next costume", *lines[index:]])]
    text, changed = texts if seed % 4 < 2 else texts[::-1]
    merge(export_of(changed, exported(write_files(game, {"Cat.blk": text})).origin))
    assert (game / "Cat.blk").read_text() == changed


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_edit_runs_as_in_scratch_or_is_set_aside(game, blockvm, seed):
    text, chance = random_game(game, seed * 2), Random(seed)
    theirs = exported(game)
    cat, kind = sprite(theirs, "Cat"), ("number", "add", "remove")[seed % 3]
    stacks = [(script.blocks, 1) for script in cat.scripts]
    stacks += [(stack, 0) for block in cat.blocks() for stack in block.stacks.values()]
    if kind == "number":
        block, name = chance.choice(typed_numbers(cat))
        block.inputs[name] = str(int(block.inputs[name]) + 1)
    elif kind == "add":
        stack, least = chance.choice(stacks)
        stack.insert(chance.randint(least, len(stack)), Block("data_addtolist", {"ITEM": "7"}, {"LIST": "out0"}))
    else:
        notes = [(stack, at) for stack, _ in stacks for at, each in enumerate(stack) if each.signature == NOTE]
        stack, index = chance.choice(notes)
        del stack[index]
    outcome = blockvm("merge", save(theirs), game)
    merged = (game / "Cat.blk").read_text()
    if outcome.status:
        assert merged == text and list(game.glob("conflicts/*/*.txt")), outcome.err
    else:
        assert len(changed_lines(text, merged)) <= (2 if kind == "number" else 1) + 2 * (kind == "remove")
        assert noted(load(game)) == noted(load("edited.sb3"))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_edit_to_a_random_program_is_lost(game, blockvm, seed):
    if seed % 2:
        random_game(game, seed // 2)
    theirs = exported(game)
    Editor(Random(seed), 7_000_000).edit(theirs, IN_SCRIPTS)
    marks = set(re.findall(r"7[0-9]{6}", repr([script.blocks for script in theirs.sprites[0].scripts])))
    outcome = blockvm("merge", save(theirs), game)
    assert load(game) and outcome.status == any(game.glob("conflicts/*")), outcome.err
    assert marks <= marks_in(read_files(game))
