"""project.yaml, and which files a project can read."""

import random

import pytest
from formats.saved import SVG, errors_of, load, wav, write_files

from blockvm.model import Monitor
from blockvm.tools.formats.folder.loader import TextProject

MANIFEST = """\
format: 1
name: Cat and mouse
frame_rate: 60

sprites:
  Cat:
    x: -100
    visible: false
    rotation_style: left-right
    costume: sit
    costumes:
      - art/walk.svg
      - {file: art/walk.svg, name: sit, center: [96, 120], resolution: 2}
    sounds: [meow.wav]
    lists:
      map: map.txt
  Mouse:

monitors:
  - {variable: score, x: 5, mode: large}
  - {reporter: costume name, sprite: Cat}
"""
FILES = {
    "Cat.blk": "when flag clicked\nscore = 1\n",
    "art/walk.svg": SVG,
    "meow.wav": wav(),
    "map.txt": "[0100]\n(2)\n",
}


@pytest.fixture
def folder(tmp_path):
    return lambda manifest=MANIFEST, **files: write_files(tmp_path / "game", FILES | {"project.yaml": manifest} | files)


def test_a_lone_script_is_one_visible_sprite_that_finds_libraries_beside_it(tmp_path):
    write_files(tmp_path, {"hello.blk": "use [manners]\nwhen flag clicked\ngreet\n", "manners.blk": "define greet\n"})
    loaded = load(tmp_path / "hello.blk")
    [sprite] = loaded.sprites
    assert (sprite.name, sprite.visible, len(sprite.scripts)) == ("hello", True, 2)
    assert sprite.costumes[0].data and loaded.stage.costumes[0].data


def test_every_setting_reaches_the_project(folder):
    loaded = load(folder())
    cat, mouse = loaded.sprites
    assert (loaded.name, loaded.frame_rate, cat.layer, mouse.layer) == ("Cat and mouse", 60, 1, 2)
    assert (cat.x, cat.visible, cat.rotation_style, cat.costume) == (-100, False, "left-right", 1)
    assert [(c.name, c.center, c.resolution) for c in cat.costumes] == [("walk", None, 1), ("sit", (96, 120), 2)]
    assert [(sound.name, sound.rate, sound.sample_count) for sound in cat.sounds] == [("meow", 8000, 800)]
    assert cat.lists == {"map": ["0100", 2.0]}
    assert loaded.monitors == [
        Monitor("data_variable", {"VARIABLE": "score"}, mode="large", x=5),
        Monitor("looks_costumenumbername", {"NUMBER_NAME": "name"}, "Cat"),
    ]


def test_names_are_never_guessed_to_be_anything_but_text(folder):
    loaded = load(
        folder("sprites:\n  no:\n    script: Cat.blk\n    costumes: [{file: art/walk.svg, name: 0100}]\n  null:\n")
    )
    assert ([sprite.name for sprite in loaded.sprites], loaded.sprites[0].costumes[0].name) == (["no", "null"], "0100")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("\n", "  # why\n\n"),
        ("format", "\ufeff---\nformat"),
        ("frame_rate", "Frame Rate"),
        ("false", "No"),
        ("-100", '"－１００"'),
        ("center", "centre"),
        ("[meow.wav]", "meow.wav"),
        ("- art/walk.svg", "- .\\Art\\walk.SVG"),
    ],
)
def test_the_same_project_however_it_is_typed(folder, clean, typed):
    assert load(folder()) == load(folder(MANIFEST.replace(clean, typed)))


@pytest.mark.parametrize(
    ("clean", "typed", "line", "words"),
    [
        ("format: 1", "format: 2", 1, "newer blockvm"),
        ("frame_rate: 60", "frame_rate: 0", 3, "from 1 to"),
        ("visible", "visibel", 8, 'Did you mean "visible"?'),
        ("    x: -100", "\tx: -100", 7, "tab"),
        ("x: -100", "x：-100", 7, "full-width"),
        ("x: -100", "x:-100", 7, "space after"),
        ("-100", "1,5", 7, "should be a number"),
        ("-100", "1e999", 7, "should be a number"),
        ("false", "maybe", 8, "true or false"),
        ("left-right", "left-rihgt", 9, '"left-right"'),
        ("costume: sit", "costume: Sit", 10, 'Did you mean "sit"?'),
        ("- art/walk.svg", "- walk.svg", 12, 'Did you mean "art/walk.svg"?'),
        ("[96, 120]", "[96，120]", 13, "plain comma"),
        ("[meow.wav]", "[meow.wav", 14, "bracket"),
        ("Mouse", "Cat", 17, "twice"),
        ("variable: score", "variable: scor", 20, 'Did you mean "score"?'),
        ("variable: score", "list: map", 20, '"sprite: Cat"'),
        ("sprite: Cat", "sprite: Dog", 21, "no sprite"),
        (", sprite: Cat", "", 21, "which sprite"),
    ],
)
def test_a_mistake_is_told_with_its_line_and_a_remedy(folder, clean, typed, line, words):
    [error] = errors_of(folder(MANIFEST.replace(clean, typed)))
    assert (error.place.file.endswith("project.yaml"), error.place.line) == (True, line)
    assert error.hint and words in error.title + error.hint


def test_mistakes_in_the_manifest_and_the_scripts_come_in_one_go(folder):
    manifest = MANIFEST.replace("visible", "visibel").replace("meow.wav", "purr.wav")
    errors = errors_of(folder(manifest, **{"Cat.blk": "when flag clicked\nmvoe (1) steps\n"}))
    assert [(error.place.file[-3:], error.place.line) for error in errors] == [("aml", 8), ("aml", 14), ("blk", 2)]


def test_another_encoding_is_named(folder):
    [error] = errors_of(folder("name: 迷宫\n".encode("gbk")))
    assert "UTF-8" in error.hint


@pytest.mark.parametrize(
    "name", ["../secret.svg", "art/../../secret.svg", "{outside}", "C:\\secret.svg", "link.svg", "door/secret.svg"]
)
def test_no_file_outside_the_folder_is_read(folder, tmp_path, name, link):
    secret = write_files(tmp_path, {"secret.svg": SVG}) / "secret.svg"
    game = folder(f"stage:\n  backdrops:\n    - {name.format(outside=secret)}\n")
    link(game / "link.svg", secret)
    link(game / "door", tmp_path)
    assert ["outside" in error.title for error in errors_of(game)] == [True]


@pytest.mark.parametrize("name", ["project.yaml", "Mouse.blk", "manners.blk", "scratch.json"])
def test_no_text_outside_the_folder_is_read_through_a_link(folder, tmp_path, name, link):
    game = folder(**{"Cat.blk": "use [manners]\n" + FILES["Cat.blk"], "manners.blk": ""})
    (game / name).unlink(missing_ok=True)
    link(game / name, write_files(tmp_path, {"secret": "password"}) / "secret")
    errors = errors_of(game)
    assert "outside" in errors[0].title and not any("password" in error.render() for error in errors)


@pytest.mark.parametrize(
    "manifest",
    [
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)),
        "sprites: &all {Cat: *all}",
        "sprites: " + "[" * 500,
    ],
    ids=["aliases", "alias to itself", "nesting"],
)
def test_yaml_past_the_limits_is_refused(folder, manifest):
    assert ["limit" in error.title for error in errors_of(folder(manifest))] == [True]


def test_sprites_can_share_settings_through_an_alias(folder):
    loaded = load(folder("sprites:\n  Cat: &both {script: Cat.blk, x: 5}\n  Twin: *both\n"))
    assert [(sprite.x, len(sprite.scripts)) for sprite in loaded.sprites] == [(5, 1), (5, 1)]


def test_a_misnamed_script_is_pointed_out(folder):
    warnings = []
    load(folder(**{"Mose.blk": ""}), warnings)
    assert [warning.place.file[-8:] for warning in warnings] == ["Mose.blk"]


def test_a_damaged_scratch_json_is_only_a_warning(folder):
    warnings = []
    assert load(folder()) == load(folder(**{"scratch.json": "<<<<<<< HEAD"}), warnings)
    assert [warning.severity for warning in warnings] == ["warning"]


def test_unsaved_texts_stand_in_for_files(folder):
    game = folder().resolve()
    unsaved = {game / "Cat.blk": "shared variable [score v] = 7\n", game / "Mouse.blk": "when flag clicked\n"}
    loaded = TextProject(game, print, unsaved).load()
    assert (loaded.stage.variables, [len(sprite.scripts) for sprite in loaded.sprites]) == ({"score": 7.0}, [0, 1])


def test_a_mangled_manifest_never_gives_a_traceback(folder):
    chance, refused = random.Random(1), 0
    pieces = [
        "",
        ":",
        "- ",
        "[",
        "{",
        "}",
        "\n",
        "\t",
        "&a ",
        "*a",
        "? ",
        "!!x ",
        "|",
        "\0",
        '"\\U',
        "\n---\n",
        "[]",
        "{a: b}",
    ]
    for _ in range(200):
        start = chance.randrange(len(MANIFEST))
        errors = errors_of(folder(MANIFEST[:start] + chance.choice(pieces) + MANIFEST[start + chance.randrange(9) :]))
        assert all(error.place and error.render() for error in errors)
        refused += bool(errors)
    assert refused > 100
