"""What keeps a folder's text short: patterns, wrapped lines, and an import with no needless marks."""

import time
from pathlib import Path

import pytest
from formats.saved import SVG, block, errors_of, load, project, read_files, write_files, write_sb3
from merging.friend import exported, save

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.player import Player
from blockvm.model import Costume
from blockvm.tools.watching.watcher import Watcher

SUM = " + ".join(f"(speed * {number} - (x position))" for number in range(12))
LONG = f"""\
variable speed
variable [hi - score v]

when flag clicked
if <{" and ".join(["<(hi - score) < 1000>"] * 9)}> then
  speed = {SUM}  // far
  say "{{{SUM}}}"
end
"""


@pytest.fixture
def stars(write):
    pictures = {f"art/{name}.svg": SVG + name.encode() for name in ("s10", "S2", "s", "s[1]", ".hidden")}
    return write_files(
        Path("game"), pictures | {"project.yaml": "sprites:\n  Star:\n    costumes:\n      - art/*.svg\n"}
    )


def costumes(folder):
    return [costume.name for costume in load(folder).sprites[0].costumes]


def test_a_pattern_gives_its_files_in_natural_order(stars):
    assert costumes(stars) == ["s", "S2", "s10", "s[1]"]
    write_files(stars, {"project.yaml": "sprites: {Star: {costumes: [{file: '*\\s[*', center: [1, 2]}]}}"})
    assert [(each.name, each.center) for each in load(stars).sprites[0].costumes] == [("s[1]", (1, 2))]


@pytest.mark.parametrize(("pattern", "code"), [("../*/art/*", "outside-project"), ("art/*.png", "missing-file")])
def test_a_pattern_must_match_inside_the_project(stars, pattern, code):
    write_files(stars, {"project.yaml": f"sprites: {{Star: {{costumes: ['{pattern}']}}}}"})
    assert [error.title.code for error in errors_of(stars)] == [code]


def test_a_pattern_survives_a_merge_until_its_order_changes(stars, blockvm):
    theirs = exported(stars)
    theirs.sprites[0].costumes.append(Costume("a", SVG, "svg"))
    theirs.sprites[0].costumes[0].data = SVG + b" "
    assert blockvm("merge", save(theirs), stars).status == 0
    assert costumes(stars) == ["s", "S2", "s10", "s[1]", "a"] and "art/*.svg" in (stars / "project.yaml").read_text()
    theirs = exported(stars)
    theirs.sprites[0].costumes.reverse()
    assert blockvm("merge", save(theirs), stars).status == 0
    assert costumes(stars) == ["a", "s[1]", "s10", "S2", "s"]


def test_fmt_and_import_wrap_long_formulas(write, blockvm):
    game = write_files(Path("game"), {"project.yaml": "sprites:\n  Cat:\n", "Cat.blk": LONG})
    scripts = load(game).sprites[0].scripts
    assert blockvm("fmt", game).status == 0 and blockvm("fmt", game, "--check").status == 0
    assert [line[:6] for line in (game / "Cat.blk").read_text().split("\n") if len(line) > 128] == ["  say "]
    assert load(game).sprites[0].scripts == scripts
    exported(game)
    assert blockvm("import", "sent.sb3", "again").status == 0 and blockvm("fmt", "again", "--check").status == 0
    assert b"+\n    " in read_files(Path("again"))["Cat.blk"]
    assert [each.opcode for each in load("again").sprites[0].blocks()] == [each.opcode for each in scripts[0].walk()]


def test_import_leaves_out_needless_marks_and_keeps_a_comment_by_its_script(write, blockvm):
    blocks = {
        "a": block("event_whenflagclicked", "b", top=True, x=0, y=0),
        "b": block("looks_say", inputs={"MESSAGE": [1, [10, 5]]}),
        "c": block("event_whenthisspriteclicked", "d", top=True, x=0, y=900),
        "d": block("looks_seteffectto", inputs={"VALUE": [1, [4, "1"]]}, fields={"EFFECT": ["ghost", None]}),
    }
    comments = {"n": {"text": "Fades.", "x": 300, "y": 880}}
    assert blockvm("import", write_sb3(Path("a.sb3"), project(blocks=blocks, comments=comments)), "game").status == 0
    assert Path("game/Cat.blk").read_text() == (
        "when flag clicked\nsay (5)\n\n// Fades.\n\nwhen this sprite clicked\nset [ghost v] effect to (1)\n"
    )


@pytest.mark.parametrize("opcode", [each for each in BLOCKS if each.startswith("blk_")])
def test_a_file_with_the_languages_own_opcodes_is_refused(write, opcode):
    blocks = {"a": block("event_whenflagclicked", "b", top=True), "b": block(opcode)}
    [error] = errors_of(write_sb3(Path("a.sb3"), project(blocks=blocks)))
    assert opcode in error.render()


def test_watching_notices_a_new_file_that_a_pattern_matches(stars):
    started = []
    watcher = Watcher(
        stars, lambda project: started.append(project) or Player(project, pytest.fail), pytest.fail, print
    )
    player = watcher.first_player()
    write_files(stars, {"art/s3.svg": SVG})
    deadline = time.monotonic() + 10
    while len(started) < 2 and time.monotonic() < deadline:
        player = watcher.after_frame(player)
    assert [each.name for each in started[-1].sprites[0].costumes] == ["s", "S2", "s3", "s10", "s[1]"]
