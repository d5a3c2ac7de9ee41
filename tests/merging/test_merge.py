"""`blockvm merge`, one kind of change at a time."""

import io
import shutil
from difflib import ndiff
from pathlib import Path

import pytest
from formats.saved import SVG, load, read_files, wav, write_files
from merging.friend import exported, meaning, retype, save, sprite
from PIL import Image

from blockvm.model import Costume, Monitor, Note, Sound, Target
from blockvm.tools import bundled

MANIFEST = """\
# A game.
name: My game
frame_rate: 60

sprites:
  Cat:
    x: 10  # to the right
    costumes:
      - art/walk.svg
      # For resting.
      - {file: art/sit.png, name: rest}
    sounds: [meow.wav]
    lists: {map: map.txt}
  Dog:

monitors:
  - {variable: score}  # at the top
"""
CAT = """\
// The hero.

use [manners]

variable [speed v] = 2   // steps a frame
list [primes v] = 2, 3, 5
list [names v]
    [Ann]
    [Bo]  // youngest
end

when green flag clicked
set [score v] to (0)
speed *= 3 // faster
go to x:(7) y:(7)

// Round and round.
repeat (10)
    move (speed*2+size) steps
    if <score>=100> then
        greet [you]
    else if <speed> then
        score -= 1
    end // of the checks
end

when I receive [over v]
delete this clone
say [bye]
"""
DOG = "当绿旗被点击\n重复执行\n  移动 (4) 步\n"
LIBRARY = "variable [_times v]\nvariable [tone v] = 1\n\ndefine greet (who)\n_times += 1\nsay (join [Hello ] (who))\n"


def png(color, size=2):
    data = io.BytesIO()
    Image.new("RGBA", (size, size), color).save(data, "png")
    return data.getvalue()


def svg(color):
    return f'<svg xmlns="http://www.w3.org/2000/svg"><!-- mine --><rect fill="{color}" onclick="x"/></svg>'.encode()


@pytest.fixture(autouse=True)
def game(write):
    files = {"project.yaml": MANIFEST, "Cat.blk": CAT, "Dog.blk": DOG, "manners.blk": LIBRARY, "map.txt": "1\n2\n3\n"}
    return write_files(Path("game"), files | {"art/walk.svg": svg("red"), "art/sit.png": png("red"), "meow.wav": wav()})


@pytest.fixture
def theirs(game):
    return exported(game)


@pytest.fixture
def merge(game, blockvm):
    """Gives the lines that changed, and the names of other files that did. What was printed is in `merge.told`."""

    def merged(project, *flags, status=0):
        before = read_files(game)
        outcome = blockvm("merge", save(project), game, *flags)
        merged.told = outcome.out + outcome.err
        assert outcome.status == status, merged.told
        load(game)
        after, changes = read_files(game), []
        for name in sorted(before | after):
            old, new = before.get(name), after.get(name)
            if old is not None and new is not None and name.endswith((".blk", ".yaml", ".txt")):
                lines = ndiff(old.decode().split("\n"), new.decode().split("\n"))
                changes += [line[0] + line[2:] for line in lines if line[0] in "+-"]
            elif old != new and name != "scratch.json" and not name.startswith("conflicts/"):
                changes.append(name)
        return changes

    return merged


def test_custom_reporters_come_back_as_they_are_written(game, merge):
    write_files(game, {"Dog.blk": "define half (k)\nreturn (k/2)\n\nwhen flag clicked\nsay (half(4))\nshow\n"})
    write_files(game, {"project.yaml": f"for_scratch: false\n{MANIFEST}"})
    theirs = exported(game)
    retype(theirs, "Dog", "show", "think (one() + half(2))\n\ndefine one\nreturn (1)")
    assert [line for line in merge(theirs) if line != "+"] == [
        "-show",
        "+think (one() + half(2))",
        "+define one",
        "+return (1)",
    ]


def test_reporters_that_went_to_scratch_as_stock_blocks_stay_as_they_were(game, merge):
    dog = "define half (k)\nreturn (k/2)\n\nwhen flag clicked\nsay (timer + half(4))\nnext costume\nshow\n"
    write_files(game, {"Dog.blk": dog})
    theirs = exported(game)
    assert merge(theirs) == []
    retype(theirs, "Dog", "show", "hide")
    assert merge(theirs) == ["-show", "+hide"]
    retype(theirs, "Dog", "half (4)", "half (8)")
    assert merge(theirs) == ["-say (timer + half(4))", "+say (timer + half(8))"]


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8", newline="\n")


def set_aside(game):
    return "".join(path.read_text("utf-8") for path in game.glob("conflicts/*/*.txt"))


@pytest.mark.parametrize("name", bundled.projects())
def test_an_unedited_file_changes_no_byte(name, blockvm):
    folder = shutil.copytree(bundled.projects()[name], Path(name))
    assert blockvm("merge", save(exported(folder)), folder).out == "There is nothing new to merge.\n"
    assert read_files(folder) == read_files(bundled.projects()[name])


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("speed * 3", "speed * 4", ["-speed *= 3 // faster", "+speed *= 4 // faster"]),
        ("y: (7)", "y: (-8)", ["-go to x:(7) y:(7)", "+go to x:(7) y:(-8)"]),
        ("speed * 2", "speed * 2.5", ["-    move (speed*2+size) steps", "+    move (speed*2.5+size) steps"]),
        ("100", "99", ["-    if <score>=100> then", "+    if <score>=99> then"]),
        ("score -= 1", "score -= 2", ["-        score -= 1", "+        score -= 2"]),
        ("[you]", r"[a\]b]", ["-        greet [you]", r"+        greet [a\]b]"]),
        ("[bye]", "[ciao]", ["-say [bye]", "+say [ciao]"]),
        ("(join (speed)", "(join (score)", ["-    else if <speed> then", "+    else if <score> then"]),
        ("speed * 3", "timer", ["-speed *= 3 // faster", "+speed = timer // faster"]),
        ("// faster", "// slower", ["-speed *= 3 // faster", "+speed *= 3 // slower"]),
        ("Round and round.", "Again.", ["-// Round and round.", "+// Again."]),
        ("The hero.", "The hero!", ["-// The hero.", "+// The hero!"]),
        ("of the checks", "of the tests", ["-    end // of the checks", "+    end // of the tests"]),
        ("greet [you]\n", "greet [you]\nhide\n", ["+        hide"]),
        ("go to x: (7) y: (7)\n", "", ["-go to x:(7) y:(7)"]),
        ("score = 0\n", "", ["-set [score v] to (0)"]),
        ("say [bye]\n", "say [bye]\nwhen this sprite clicked\nshow\n", ["+when this sprite clicked", "+show", "+"]),
        ("score = 0\n", "forever\nscore = 0\nend\n", None),
        (
            "[speed v] = 2",
            "[speed v] = 9",
            ["-variable [speed v] = 2   // steps a frame", "+variable [speed v] = 9   // steps a frame"],
        ),
        ("  3\n", "  4\n", None),
        ("[Bo]", "[Cy]", ["-    [Bo]  // youngest", "+    [Cy]  // youngest"]),
        ("[Ann]\n", "[Ann]\n[Al]\n", ["+    [Al]"]),
        ("[tone v] = 1", "[tone v] = 2", ["+variable [tone v] = 2"]),
    ],
)
def test_one_change_in_scratch_is_one_change_in_the_text(game, theirs, merge, old, new, changes):
    retype(theirs, "Cat", old, new)
    made = merge(theirs)
    assert changes is None or made == changes
    assert meaning(load(game), "Cat") == meaning(theirs, "Cat")
    assert merge(theirs) == []


def test_blocks_that_are_wrapped_or_moved_keep_their_spelling(theirs, merge):
    retype(theirs, "Cat", "speed = speed * 3  // faster\n", "")
    retype(theirs, "Cat", "say [bye]\n", "say [bye]\nspeed = speed * 3\n")
    retype(theirs, "Cat", "score = 0\n", "repeat (2)\nscore = 0\nend\n")
    assert sorted(merge(theirs)) == sorted(
        [
            "-set [score v] to (0)",
            "+repeat (2)",
            "+    set [score v] to (0)",
            "+end",
            "-speed *= 3 // faster",
            "+speed *= 3",
        ]
    )


def test_new_lines_are_in_the_files_language_and_close_what_was_left_open(game, theirs, merge):
    write_files(game, {"Dog.blk": "\ufeff" + DOG.replace("\n", "\r\n")})
    retype(theirs, "Dog", "steps\n", "steps\nhide\n")
    assert merge(theirs) == ["+  隐藏\r"]
    assert (game / "Dog.blk").read_bytes().startswith("\ufeff".encode())


def test_a_renamed_variable_is_renamed_in_place(game, theirs, merge):
    retype(theirs, "Cat", "speed", "pace")
    merge(theirs)
    assert (game / "Cat.blk").read_text() == CAT.replace("speed", "pace")


def test_a_new_name_does_not_change_what_other_lines_mean(theirs, merge):
    theirs.stage.variables["size"] = 5.0
    assert merge(theirs) == [
        "-    move (speed*2+size) steps",
        "+    move (speed * 2 + (size :: looks)) steps",
        "Stage.blk",
    ]


def test_a_variable_outlives_the_last_block_that_set_it(game, theirs, merge):
    retype(theirs, "Cat", "score = 0", "show")
    retype(theirs, "Cat", "score -= 1", "hide")
    merge(theirs)
    assert (game / "Stage.blk").read_text() == "shared variable [score v] = 0\n"


def test_a_variable_named_like_a_block_is_declared_once_that_is_needed(game, merge):
    edit(game / "Cat.blk", "say [bye]", "timer = 5")
    theirs = exported(game)
    retype(theirs, "Dog", "(4)", "(timer)")
    assert merge(theirs) == ["-  移动 (4) 步", "+  移动 (timer) 步", "Stage.blk"]


def test_long_lists_change_in_their_files(game, theirs, merge):
    sprite(theirs, "Cat").lists["map"][1] = "two"
    theirs.stage.lists["scores"] = [1.0] * 60
    assert {"-2", "+[two]", "lists/Stage/scores.txt"} <= set(merge(theirs))
    assert load(game).stage.lists == theirs.stage.lists


def test_settings_change_in_place(theirs, merge):
    sprite(theirs, "Cat").x, sprite(theirs, "Dog").visible, theirs.tempo = 12.0, False, 90.0
    theirs.frame_rate = 50.0
    theirs.monitors[0].mode = "large"
    theirs.monitors.append(Monitor("sensing_timer"))
    assert sorted(merge(theirs)) == sorted(
        [
            *("-frame_rate: 60", "+frame_rate: 50", "+tempo: 90", "+    visible: false"),
            *("-    x: 10  # to the right", "+    x: 12  # to the right", "+  - {reporter: timer}"),
            *("-  - {variable: score}  # at the top", "+  - {variable: score, mode: large}  # at the top"),
        ]
    )


def test_a_sprite_that_goes_to_the_front_gets_a_layer(theirs, merge):
    sprite(theirs, "Cat").layer = 3
    assert merge(theirs) == ["+    layer: 3"]


def test_what_scratch_does_to_every_file_is_no_change(game, merge):
    edit(game / "Cat.blk", "faster", "long " * 2000)
    theirs = exported(game)
    cat = sprite(theirs, "Cat")
    walk, rest = cat.costumes
    walk.data, walk.center = walk.data.replace(b"<!-- mine -->", b"").replace(b' onclick="x"', b""), (1.0, 1.0)
    rest.data, rest.center, rest.resolution = png("red", 4), (2.0, 2.0), 2.0
    cat.sounds[0].rate, cat.direction, theirs.monitors[0].x, theirs.monitors[0].y = 44100, -270.0, 5.0, 5.0
    commented = cat.scripts[0].blocks[2]
    commented.comment = commented.comment[:8000]
    before = read_files(game)
    assert merge(theirs) == [] and read_files(game) == before


def test_the_number_that_scratch_gives_to_a_costume_listed_twice_is_no_change(game, merge):
    edit(game / "project.yaml", "  Dog:\n", "  Dog: {costumes: [art/walk.svg, art/walk.svg]}\n")
    theirs = exported(game)
    sprite(theirs, "Dog").costumes[1].name = "walk2"
    assert merge(theirs) == []


def test_costumes_and_sounds(game, theirs, merge):
    cat = sprite(theirs, "Cat")
    cat.costumes[0].data, cat.costumes[1].name = svg("blue"), "sleep"
    cat.costumes.insert(0, Costume("a/b", SVG, "svg", (1.0, 1.0)))
    cat.costume, cat.sounds = 2, [Sound("purr", wav(10), "wav", 8000, 10)]
    sprite(theirs, "Dog").costumes.append(Costume("run", png("red"), "png", None, 2.0))
    assert {"art/a_b.svg", "art/walk.svg", "meow.wav", "purr.wav"} <= set(merge(theirs))
    assert meaning(load(game), "Cat") == meaning(theirs, "Cat") and meaning(load(game), "Dog") == meaning(theirs, "Dog")
    assert "      # For resting.\n      - {file: art/sit.png, name: sleep}\n" in (game / "project.yaml").read_text()
    assert not (game / "meow.wav").exists() and list(game.glob(".blockvm/backups/*/meow.wav"))


def test_a_picture_that_two_costumes_use_changes_for_one(game, merge):
    edit(game / "project.yaml", "  Dog:\n", "  Dog: {costumes: art/walk.svg}\n")
    theirs = exported(game)
    sprite(theirs, "Dog").costumes[0].data = svg("blue")
    merge(theirs)
    assert [each.costumes[0].data for each in load(game).sprites] == [svg("red"), svg("blue")]


def test_sprites_are_added_renamed_and_removed(game, theirs, merge):
    sprite(theirs, "Cat").name = "Tom"
    theirs.sprites[1] = Target("manners", notes=[Note("Hi")], costumes=[Costume("one", SVG, "svg")], layer=2)
    merge(theirs)
    assert sorted(path.name for path in game.glob("*.blk")) == ["Cat.blk", "manners-2.blk", "manners.blk"]
    assert [each.name for each in load(game).sprites] == ["Tom", "manners"]
    assert ((game / "Cat.blk").read_text(), (game / "manners.blk").read_text()) == (CAT, LIBRARY)


def test_a_script_stays_where_it_was_put(game, theirs, merge):
    sprite(theirs, "Dog").scripts[0].position = (300.0, 400.0)
    assert merge(theirs) == []
    assert sprite(exported(game), "Dog").scripts[0].position == (300, 400)


def test_edits_made_here_stay(game, theirs, merge):
    edit(game / "Cat.blk", "say [bye]", "say [farewell]")
    edit(game / "Cat.blk", "repeat (10)", "repeat (11)")
    edit(game / "project.yaml", "Dog:", "Hound: {script: Dog.blk}")
    exported(game)
    retype(theirs, "Cat", "100", "99")
    retype(theirs, "Dog", "(4)", "(5)")
    assert merge(theirs) == [
        "-    if <score>=100> then",
        "+    if <score>=99> then",
        "-  移动 (4) 步",
        "+  移动 (5) 步",
    ]
    assert "both sides" in merge.told and "+  if <score >= 99> then" in merge.told


def test_a_line_changed_on_both_sides_is_shown_and_loses_neither(game, theirs, merge):
    edit(game / "Cat.blk", "repeat (10)", "repeat (11)")
    edit(game / "project.yaml", "x: 10", "x: 11")
    write_files(game, {"art/walk.svg": svg("green")})
    retype(theirs, "Cat", "repeat (10)", "repeat (12)")
    sprite(theirs, "Cat").x, sprite(theirs, "Cat").costumes[0].data = 12.0, svg("blue")
    assert merge(theirs, status=1) == []
    assert all(words in merge.told for words in ("Cat.blk:12", "+repeat (12)", "x: 12", "3 conflicts"))
    assert "repeat (12)" in set_aside(game) and (game / "conflicts/edited/walk.svg").read_bytes() == svg("blue")
    assert merge(theirs, status=1) == [] and len(list(game.glob("conflicts/*"))) == 1


def test_a_change_to_a_library_is_shown_and_set_aside(game, theirs, merge):
    retype(theirs, "Cat", "[Hello ]", "[Hi ]")
    sprite(theirs, "Cat").variables["manners._times"] = 3.0
    assert merge(theirs, status=1) == []
    assert "manners.blk:4" in merge.told and "manners._times" in merge.told and "[Hi ]" in set_aside(game)


def test_a_call_from_scratch_still_has_its_definition(game, theirs, merge):
    retype(theirs, "Cat", "greet", "hail")
    assert {"+        hail [you]", "+define hail (who)"} <= set(merge(theirs, status=1))


def test_a_merge_that_was_undone_can_be_made_again(game, theirs, merge):
    retype(theirs, "Cat", "[bye]", "[ciao]")
    changes = merge(theirs)
    shutil.copytree(next(game.glob(".blockvm/backups/*")), game, dirs_exist_ok=True)
    assert merge(theirs) == changes == ["-say [bye]", "+say [ciao]"]


def test_what_is_used_or_changed_here_is_not_removed(game, merge):
    write_files(game, {"Dog.blk": "variable [age v]\ndefine bark\nshow\n"})
    theirs = exported(game)
    write_files(game, {"Dog.blk": "variable [age v]\ndefine bark\nshow\nwhen flag clicked\nbark\nsay (age)\n"})
    edit(game / "Cat.blk", "[bye]", "[farewell]")
    sprite(theirs, "Dog").scripts, sprite(theirs, "Dog").variables = [], {}
    del theirs.sprites[0]
    assert merge(theirs, status=1) == [] and "3 conflicts" in merge.told


def test_a_friend_can_carry_on_and_a_second_friend_undoes_nothing(game, theirs, merge):
    other = load("sent.sb3")
    retype(theirs, "Cat", "say [bye]\n", "say [bye]\nshow\nwhen this sprite clicked\nhide\n")
    merge(theirs)
    retype(theirs, "Cat", "clicked\nhide", "clicked\nstamp")
    assert merge(theirs) == ["-hide", "+stamp"]
    retype(other, "Dog", "(4)", "(5)")
    assert merge(other) == ["-  移动 (4) 步", "+  移动 (5) 步"]


def test_a_dry_run_shows_the_lines_and_writes_nothing(game, theirs, merge):
    retype(theirs, "Cat", "[bye]", "[ciao]")
    before = sorted(game.rglob("*"))
    assert merge(theirs, "--dry-run") == [] and sorted(game.rglob("*")) == before
    assert "-say [bye]\n+say [ciao]" in merge.told


def test_a_base_that_is_not_known_is_asked_for(game, theirs, merge):
    shutil.rmtree(game / ".blockvm")
    edit(game / "Dog.blk", "4", "5")
    retype(theirs, "Cat", "[bye]", "[ciao]")
    assert merge(theirs, status=1) == [] and "--base" in merge.told
    assert merge(theirs, "--base", "sent.sb3") == ["-say [bye]", "+say [ciao]"]


def test_an_unchanged_copy_of_the_folder_needs_no_base(game, theirs, merge):
    shutil.rmtree(game / ".blockvm")
    for old, new in ("[bye]", "[ciao]"), ("[you]", "[me]"):
        retype(theirs, "Cat", old, new)
        assert len(merge(theirs)) == 2


def test_yaml_that_cannot_be_changed_safely_stops_the_merge(game, merge):
    edit(game / "project.yaml", "  Dog:\n", "  Dog: &both {x: 1}\n  Twin: *both\n")
    theirs = exported(game)
    sprite(theirs, "Twin").x = 2.0
    assert merge(theirs, status=1) == [] and "project.yaml:14" in merge.told
