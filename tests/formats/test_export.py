"""What export writes is what Scratch and its editor expect."""

import json

import pytest
from formats.saved import block, blockvm, load, project, read_json, wav, write_files, write_sb3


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


def test_a_block_can_follow_stop_other_scripts(export):
    saved = export("when flag clicked\nstop [other scripts in sprite v]\nstop [all v]\n")
    assert [stop["mutation"]["hasnext"] for stop in blocks_of(saved, "control_stop")] == ["true", "false"]


def test_nothing_is_written_that_makes_scratch_refuse_the_file(export):
    script = f"when flag clicked\nset pen color to [red]  // {'long ' * 2000}end\n"
    saved = export(script, "sprites:\n  Cat:\n    sounds: [meow.ogg]\n    layer: -3\n", **{"meow.ogg": wav()})
    cat = saved["targets"][1]
    assert blocks_of(saved, "pen_setPenColorToColor")[0]["inputs"]["COLOR"] == [1, [10, "red"]]
    assert [len(comment["text"]) for comment in cat["comments"].values()] == [8000, 2003]
    assert (cat["sounds"][0]["dataFormat"], cat["layerOrder"]) == ("mp3", 1)


def test_turbowarp_is_told_the_frame_rate(export, capsys):
    [comment] = export("", "frame_rate: 60\nsprites:\n  Cat:\n")["targets"][0]["comments"].values()
    assert comment["text"].endswith('\n{"framerate": 60} // _twconfig_')
    assert "30 frames a second" in capsys.readouterr().err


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
