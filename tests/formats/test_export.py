"""What export writes is what Scratch and its editor expect."""

import json

import pytest
from formats.saved import SVG, SVG_ID, block, blockvm, load, project, read_json, wav, write_files, write_sb3, write_zip


@pytest.fixture
def export(tmp_path):
    def exported(script, manifest="sprites:\n  Cat:\n", **files):
        write_files(tmp_path / "game", {"project.yaml": manifest, "Cat.blk": script} | files)
        assert blockvm("export", tmp_path / "game", tmp_path / "game.sb3", "--force") == 0
        return read_json(tmp_path / "game.sb3")

    return exported


def blocks_of(saved, opcode):
    return [block for block in saved["targets"][1]["blocks"].values() if block["opcode"] == opcode]


def test_menus_and_the_shadows_under_reporters_are_rebuilt(export):
    saved = export("when flag clicked\ngo to [mouse-pointer v]\nmove (timer) steps\npen down\n")
    [go], [move] = blocks_of(saved, "motion_goto"), blocks_of(saved, "motion_movesteps")
    menu = saved["targets"][1]["blocks"][go["inputs"]["TO"][1]]
    assert (menu["opcode"], menu["shadow"], menu["fields"]) == ("motion_goto_menu", True, {"TO": ["_mouse_", None]})
    assert (move["inputs"]["STEPS"][0], move["inputs"]["STEPS"][2]) == (3, [4, "10"])
    assert saved["extensions"] == ["pen"]


def test_a_librarys_blocks_are_included(export):
    library = "define greet (who) :: without screen refresh\nsay (who)\n"
    saved = export("use [manners]\nwhen flag clicked\ngreet [you]\n", **{"manners.blk": library})
    [prototype], [call] = blocks_of(saved, "procedures_prototype"), blocks_of(saved, "procedures_call")
    assert list(call["inputs"]) == json.loads(prototype["mutation"]["argumentids"]) == list(prototype["inputs"])
    assert call["mutation"]["warp"] == prototype["mutation"]["warp"] == "true"


def test_custom_reporters_are_written_as_turbowarp_writes_them(export, capsys):
    script = "define f (n)\nreturn (n)\nwhen flag clicked\nf (f(1))\nwait until <f(2)>\n"
    saved = export(script, "for_scratch: false\nsprites: {Cat: }")
    assert sorted(call["mutation"].get("return", "") for call in blocks_of(saved, "procedures_call")) == ["", "1", "2"]
    assert [list(each["inputs"]) for each in blocks_of(saved, "procedures_return")] == [["VALUE"]]
    assert "only TurboWarp can" in capsys.readouterr().err


def test_a_block_can_follow_stop_other_scripts(export):
    saved = export("when flag clicked\nstop [other scripts in sprite v]\nstop [all v]\n")
    assert [stop["mutation"]["hasnext"] for stop in blocks_of(saved, "control_stop")] == ["true", "false"]


def test_nothing_is_written_that_makes_scratch_refuse_the_file(export):
    script = f"when flag clicked\nset pen color to [red]  // {'long ' * 2000}end\n"
    saved = export(script, "sprites:\n  Cat:\n    sounds: [meow.ogg]\n    layer: -3\n", **{"meow.ogg": wav()})
    cat = saved["targets"][1]
    assert blocks_of(saved, "pen_setPenColorToColor")[0]["inputs"]["COLOR"] == [1, [10, "red"]]
    assert [(len(each["text"]), len(each["extraText"])) for each in cat["comments"].values()] == [(8000, 2003)]
    assert (cat["sounds"][0]["dataFormat"], cat["layerOrder"]) == ("mp3", 1)


def test_turbowarp_is_told_the_frame_rate(export, capsys):
    [comment] = export("", "frame_rate: 60\nsprites:\n  Cat:\n")["targets"][0]["comments"].values()
    assert comment["text"].endswith('\n{"framerate": 60} // _twconfig_')
    assert "without these settings: frame_rate" in capsys.readouterr().err


def test_new_scripts_and_comments_do_not_overlap(export):
    saved = export(("when flag clicked  // starts\nrepeat (2)\n" + "  show\n" * 10 + "end\n") * 3)
    hats = blocks_of(saved, "event_whenflagclicked")
    # Measured in Scratch's editor: a row is 48 high, the foot of a loop 32, and a hat's bulge and a notch add 28.
    assert hats[1]["y"] - hats[0]["y"] == hats[2]["y"] - hats[1]["y"] > 12 * 48 + 32 + 28
    assert all(box["x"] + box["width"] < hats[0]["x"] for box in saved["targets"][1]["comments"].values())


def test_a_script_that_grows_pushes_down_those_below_and_a_new_one_goes_beside(tmp_path):
    blocks = {
        "a": block("event_whenflagclicked", top=True, x=0, y=0),
        "b": block("event_whenthisspriteclicked", top=True, x=20, y=200),
        "c": block("control_start_as_clone", top=True, x=900, y=100),
    }
    assert blockvm("import", write_sb3(tmp_path / "x.sb3", project(blocks=blocks)), tmp_path / "game") == 0
    script = tmp_path / "game/Cat.blk"
    text = script.read_text("utf-8").replace("when flag clicked\n", "when flag clicked\n" + "show\n" * 9)
    script.write_text(text + "when [a v] key pressed\n", "utf-8")
    assert blockvm("export", tmp_path / "game", tmp_path / "y.sb3") == 0
    grown, below, apart, new = (script.position for script in load(tmp_path / "y.sb3").sprites[0].scripts)
    assert (grown, below[0], apart) == ((0, 0), 20, (900, 100))
    assert below[1] > 10 * 48 + 28 and new[0] > 1100


def said(path, capsys):
    capsys.readouterr()
    assert blockvm("run", path, "--headless", "--seed", 1) == 0
    return capsys.readouterr().out


def test_no_block_follows_a_cap_and_the_script_means_the_same(export, tmp_path, capsys):
    script = "when flag clicked\ncreate clone of (myself v)\nbroadcast (go v)\nstop [this script v]\nsay [never]\n"
    saved = export(script + "when I receive [go v]\ndelete this clone\nsay [once]\nforever\nstop all\nend\nsay [no]\n")
    caps = [blocks_of(saved, f"control_{name}") for name in ("stop", "delete_this_clone", "forever")]
    assert [cap["next"] for found in caps for cap in found] == [None] * 4
    assert len(blocks_of(saved, "looks_say")) == 3
    assert said(tmp_path / "game.sb3", capsys) == said(tmp_path / "game", capsys) == "Cat: once\n"


def test_a_value_as_a_condition_becomes_a_condition_that_means_the_same(export, tmp_path, capsys):
    values = ["0", "1", "[]", "[ ]", "[0.0]", "[FALSE]", "[a]", "0 / 0", "-1 * 0", "<1 = 2>", "pick random (0) to (1)"]
    checks = "".join(f"x = {value}\nsay <not x>\nsay <not ({value})>\nshow <x>\n" for value in values)
    saved = export(f"when flag clicked\n{checks}define show <it>\nsay <not <it>>\n")
    blocks = saved["targets"][1]["blocks"]
    held = [each["inputs"]["OPERAND"][1] for each in blocks_of(saved, "operator_not")]
    held += [each["inputs"]["argument0"][1] for each in blocks_of(saved, "procedures_call")]
    pointed = {"operator_not", "operator_contains", "operator_equals", "argument_reporter_boolean"}
    assert {blocks[id]["opcode"] for id in held} == pointed
    assert said(tmp_path / "game.sb3", capsys) == said(tmp_path / "game", capsys)


@pytest.mark.parametrize(
    "script",
    [
        "when flag clicked\nshow <timer>\ndefine show <it>\nsay <it>\n",
        "when flag clicked\nopcode [event_whenflagclicked]\n",
        "when flag clicked\nsay (opcode [looks_hide])\n",
    ],
)
def test_what_has_no_form_in_the_editor_is_refused_with_its_place(tmp_path, capsys, script):
    write_files(tmp_path, {"Cat.blk": script})
    assert blockvm("export", tmp_path / "Cat.blk", tmp_path / "x.sb3") == 1
    assert "Cat.blk:2" in capsys.readouterr().err and not (tmp_path / "x.sb3").exists()


def test_a_costume_or_sound_can_be_listed_twice(export):
    manifest = "sprites:\n  Cat:\n    costumes: [a.svg, b.png, a.svg, b.png, a.svg]\n    sounds: [c.wav, c.wav]\n"
    cat = export("", manifest, **{"a.svg": SVG, "b.png": b"picture", "c.wav": wav()})["targets"][1]
    entries = cat["costumes"] + cat["sounds"]
    assert "".join(entry["name"] for entry in entries) == "ababacc" and len(set(map(json.dumps, entries))) == 7


def test_what_blockvm_does_not_understand_comes_through(tmp_path):
    font = f"{'b' * 32}.ttf"
    comment = {"text": "a" * 8000, "extraText": "tail", "x": 0, "y": 0}
    saved = project(extensionStorage={"mine": [1, 2.5]}, comments={"c": comment})
    saved |= {"customFonts": [{"family": "Fancy", "md5ext": font}], "extensionStorage": {"theirs": {"a": None}}}
    members = {"project.json": json.dumps(saved), f"{SVG_ID}.svg": SVG, font: "font", "conftest.py": "notes"}
    assert blockvm("import", write_zip(tmp_path / "x.sb3", members), tmp_path / "game") == 0
    assert blockvm("export", tmp_path / "game", tmp_path / "y.sb3") == 0
    again = read_json(tmp_path / "y.sb3")
    assert (again["customFonts"], again["extensionStorage"]) == (saved["customFonts"], saved["extensionStorage"])
    assert json.dumps(again["targets"][1]["extensionStorage"]) == '{"mine": [1, 2.5]}'
    assert [each["extraText"] for each in again["targets"][1]["comments"].values()] == ["tail"]
    assert load(tmp_path / "y.sb3").attachments == {font: b"font", "conftest.py": b"notes"}
    assert not list(tmp_path.rglob("*.py"))


def test_a_sprite_goes_out_as_it_comes_in(export, tmp_path, capsys):
    export("variable [own v] = 3\nwhen flag clicked\nscore = own\n", "sprites:\n  Cat: {x: 7}\n  Dog:\n")
    assert blockvm("export", tmp_path / "game", tmp_path / "Cat.sprite3") == 0
    assert blockvm("import", tmp_path / "Cat.sprite3", tmp_path / "other") == 0
    other = load(tmp_path / "other")
    [cat] = other.sprites
    assert (cat.name, cat.x, cat.variables, list(other.stage.variables)) == ("Cat", 7, {"own": 3}, ["score"])
    assert cat.scripts[0].blocks == load(tmp_path / "game").sprites[0].scripts[0].blocks
    assert blockvm("export", tmp_path / "game", tmp_path / "Dgo.sprite3") == 1
    assert 'Did you mean "Dog"?' in capsys.readouterr().err
    assert blockvm("export", tmp_path / "game", tmp_path / "Dgo.sprite3", "--sprite", "Dog") == 0
