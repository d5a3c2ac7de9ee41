"""Scratch 2 files. The expected values are those of Scratch 3's own conversion."""

import io
import json

import pytest
from formats.saved import blockvm, errors_of, load, project, wav, write_sb3, write_zip
from PIL import Image

from blockvm.interpreter.blocks import BLOCKS
from blockvm.stage.costumes.decoding import decode
from blockvm.stage.costumes.vector import Vector
from blockvm.tools.formats.sb2.mapping import successors
from blockvm.tools.formats.sb3.archive import Archive

SQUARE = '<svg width="3px" height="3px" viewBox="0 0 3 3"><rect x="5" width="20" height="10"/></svg>'


def costume(extension="svg", **changes):
    saved = {"costumeName": "plain", "baseLayerID": 0, "baseLayerMD5": f"{'a' * 32}.{extension}"}
    return saved | {"rotationCenterX": 1, "rotationCenterY": 2} | changes


def sprite(name="Cat", *blocks, **changes):
    scripts = [[10, 10, [["whenGreenFlag"], *blocks]]]
    return {"objName": name, "costumes": [costume()], "scripts": scripts} | changes


@pytest.fixture
def save(tmp_path):
    def write(*children, files=None, folder="", **stage):
        saved = {"objName": "舞台", "costumes": [costume()], "children": children} | stage
        members = {"project.json": json.dumps(saved), "0.svg": SQUARE} | (files or {})
        return write_zip(tmp_path / "old.sb2", {folder + name: data for name, data in members.items()})

    return write


@pytest.fixture
def says(save, capsys):
    def run(*children, **stage):
        assert blockvm("run", save(*children, **stage), "--headless", "--frames", 5) == 0
        return [line.partition(": ")[2] for line in capsys.readouterr().out.splitlines()]

    return run


def test_arguments_reach_their_slots(says):
    blocks = [
        ["gotoX:y:", 3, ["-", 9, 2]],
        ["append:toList:", "a", "l"],
        ["insert:at:ofList:", "b", 1, "l"],
        ["setLine:ofList:to:", 2, "l", ["letter:of:", 2, "xyz"]],
        ["doIfElse", ["<", ["xpos"], ["ypos"]], [["say:", ["contentsOfList:", "l"]]], None],
        ["doIf", False, [["say:", "never"]]],
        ["say:", ["timeAndDate", "day of week"]],
        ["say:", ["costumeName"]],
        ["say:", ["getAttribute:of:", "backdrop name", "Stage"]],
    ]
    assert says(sprite("Cat", *blocks, lists=[{"listName": "l", "contents": []}])) == ["by", "5", "plain", "plain"]


def test_custom_blocks(says):
    body = ["doIf", ["getParam", "yes", "r"], [["say:", ["getParam", "n", "r"]]]]
    cat = sprite("Cat", ["call", "f %n %b", 7, ["not", False]], ["call", "f %n %b", 8, False])
    cat["scripts"].append([0, 0, [["procDef", "f %n %b", ["n", "yes"], [1, False], True], body]])
    assert says(cat) == ["7"]


def test_messages_ignore_case_and_the_empty_one_gets_a_name(says, save):
    cat = sprite("Cat", ["doBroadcastAndWait", "GO"], ["doBroadcastAndWait", ""])
    cat["scripts"] += [[0, 0, [["whenIReceive", name], ["say:", f"got {name}"]]] for name in ("go", "", "message1")]
    assert says(cat) == ["got go", "got "]
    assert load(save(cat)).broadcasts == ["GO", "message2", "message1"]


def test_a_sprites_variable_hides_the_stages(says):
    own, shared = ([{"name": "v", "value": value}] for value in ("own", "shared"))
    say = ["say:", ["readVariable", "v"]]
    assert says(sprite("Dog", say), sprite("Cat", say, variables=own), variables=shared) == ["own", "shared"]


def test_blocks_that_scratch_3_lacks_are_left_out(says, save):
    cat = sprite("Cat", ["mBot.run", 1], ["say:", ["+", ["sensor:", "light"], 1]])
    assert says(cat) == ["11"]
    with (path := save(cat)).open("rb") as file:
        (archive := Archive(path, file)).read_json("project.json")
    assert archive.warnings[0].title.endswith('"mBot.run", "sensor:"')


def test_deep_formulas(says):
    formula = 0
    for _ in range(600):
        formula = ["+", formula, 1]
    assert says(sprite("Cat", ["say:", formula])) == ["600"]


@pytest.mark.parametrize(("number", "color"), [(-65536, "#ff0000"), (255, "#0000ff"), (0x80FF0000, "#000000")])
def test_colours(save, number, color):
    assert load(save(sprite("Cat", ["penColor:", number]))).sprites[0].scripts[0].blocks[1].inputs == {"COLOR": color}


def test_every_old_block_becomes_one_that_survives_text(save, tmp_path):
    names = [name for name, new in successors().items() if new.opcode in BLOCKS and name not in ("call", "procDef")]
    path = save(sprite(scripts=[[0, 0, [[name, "1", "2", "3"]]] for name in names]))
    assert blockvm("import", path, tmp_path / "text") == 0
    opcodes = [script.blocks[0].opcode for script in load(tmp_path / "text").sprites[0].scripts]
    assert opcodes == [successors()[name].opcode for name in names]


def test_sprites_and_the_stage(save):
    settings = {"scratchX": 4, "direction": 270, "scale": 0.5, "rotationStyle": "none", "currentCostumeIndex": 0.7}
    cloud = [{"name": "☁ best", "value": 1, "isPersistent": True}]
    clicked = [[0, 0, [["whenClicked"]]]]
    children = sprite("Back", indexInLibrary=2, **settings), sprite("Front", indexInLibrary=1)
    old = load(save(*children, folder="game/", tempoBPM=90, variables=cloud, scripts=clicked))
    front, back = old.sprites
    assert (front.name, front.layer, back.layer) == ("Front", 2, 1)
    assert (back.x, back.direction, back.size, back.rotation_style, back.foreign) == (4, -90, 50, "don't rotate", {})
    assert (old.stage.name, old.tempo, old.cloud_variables) == ("Stage", 90, ["☁ best"])
    assert (old.stage.costumes[0].center, back.costumes[0].center) == ((240, 180), (1, 2))
    assert old.stage.scripts[0].blocks[0].opcode == "event_whenstageclicked"


def test_comments_count_blocks_in_reading_order(save):
    comments = [[10, 10, 100, 50, True, index, words] for index, words in ((-1, "loose"), (3, "here"), (9, "gone"))]
    [cat] = load(save(sprite("Cat", ["say:", ["xpos"]], ["hide"], scriptComments=comments))).sprites
    assert (cat.scripts[0].blocks[2].comment, sorted(note.text for note in cat.notes)) == ("here", ["gone", "loose"])


def test_watchers(save):
    items = {"listName": "l", "contents": [1], "x": 5, "y": 6, "width": 70, "height": 80, "visible": True}
    watchers = [
        {"target": "舞台", "cmd": "getVar:", "param": "v", "mode": 3, "sliderMax": 7, "visible": True},
        {"target": "Cat", "cmd": "costumeIndex", "param": None, "mode": 2},
        {"target": "舞台", "cmd": "sensor:", "param": "light"},
    ]
    monitors = load(save(sprite(lists=[items]), *watchers, items, variables=[{"name": "v", "value": 0}])).monitors
    assert [(each.fields, each.sprite, each.mode) for each in monitors] == [
        ({"VARIABLE": "v"}, None, "slider"),
        ({"NUMBER_NAME": "number"}, "Cat", "large"),
        ({"LIST": "l"}, "Cat", "list"),
    ]
    assert (monitors[0].slider_max, monitors[2].height) == (7, 80)


def test_an_svg_is_sized_to_its_shapes(save):
    drawing = Vector(load(save(sprite())).sprites[0].costumes[0])
    assert (drawing.width, drawing.height, drawing.center) == (21, 11, (-3.5, 2.5))


def test_old_text_and_gradients(save):
    stops = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
    shapes = f'<linearGradient id="g" y2="100%">{stops}</linearGradient><rect width="40" height="40" fill="url(#g)"/>'
    words = '<text x="99" y="99" font-family="Helvetica" font-size="22" transform="translate(50)">Hi\nyou</text>'
    drawing = Vector(load(save(sprite(), files={"0.svg": f"<svg>{shapes}{words}</svg>"})).sprites[0].costumes[0])
    picture = drawing.picture(1)
    assert picture.getpixel((5, 30)) == picture.getpixel((35, 30)) != picture.getpixel((5, 10))
    assert (drawing.width, drawing.height) == pytest.approx((91.5, 55), abs=1.5)


def test_a_text_layer_joins_its_bitmap_and_sounds_keep_their_length(save):
    def png(size, color):
        Image.new("RGBA", size, color).save(file := io.BytesIO(), "png")
        return file.getvalue()

    layered = costume("png", baseLayerID=1, textLayerID=2, textLayerMD5="b.png")
    sound = {"soundName": 5, "soundID": 0, "md5": "c.wav", "rate": 8000, "sampleCount": 800}
    files = {"1.png": png((2, 1), "red"), "2.png": png((1, 3), "blue"), "0.wav": wav()}
    [cat] = load(save(sprite(costumes=[layered], sounds=[sound]), files=files)).sprites
    assert decode(cat.costumes[0].data).tobytes() == bytes([0, 0, 255, 255, 255, 0, 0, 255])
    assert (cat.sounds[0].name, cat.sounds[0].sample_count, cat.sounds[0].data) == ("5", 800, wav())


def test_a_missing_file_warns_and_a_damaged_script_is_named(save):
    load(save(sprite(costumes=[costume(baseLayerID=9)])), warnings := [])
    assert "missing" in warnings[0].title
    assert 'sprite "Cat"/scripts' in errors_of(save(sprite("Cat", 5)))[0].title


def test_the_other_commands_take_it(save, tmp_path, capsys):
    path = save(sprite("Cat", ["say:", "hi"]))
    assert blockvm("python", path, tmp_path / "py") == blockvm("explain", path, tmp_path / "page.html") == 0
    assert blockvm("check", tmp_path) == 0
    assert "1 project" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["https://scratch.mit.edu/projects/10128407/", "turbowarp.org/10128407", "10128407"])
def test_a_project_on_the_web_gets_advice(name, capsys):
    assert blockvm("run", name, "--headless") == 1
    assert "Save to your computer" in capsys.readouterr().err


def test_a_monitor_of_scratch_3_may_hold_its_numbers_as_text(tmp_path):
    monitor = {"opcode": "sensing_timer", "sliderMin": "-5", "sliderMax": "", "x": "7"}
    [read] = load(write_sb3(tmp_path / "x.sb3", project() | {"monitors": [monitor]})).monitors
    assert (read.slider_min, read.slider_max, read.x) == (-5, 100, 7)
