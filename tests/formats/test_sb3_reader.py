"""Odd files mean here what they mean in Scratch."""

import json

import pytest
from formats.saved import SVG, SVG_ID, block, call, definition, load, project, target, write_sb3, write_zip

from blockvm.model import Block


@pytest.fixture
def read(tmp_path):
    return lambda saved, warnings=None: load(write_sb3(tmp_path / "odd.sb3", saved), warnings)


def tops(loaded):
    return [script.blocks[0] for script in loaded.sprites[0].scripts]


def shows(name, id):
    return block("data_showvariable", top=True, fields={"VARIABLE": [name, id]})


def test_an_id_wins_over_a_stale_name(read):
    loaded = read(project(variables={"v": ["new", 1]}, blocks={"a": shows("old", "v")}))
    assert tops(loaded)[0].fields == {"VARIABLE": "new"}


def test_the_stages_variable_is_told_from_the_sprites_of_the_same_name(read):
    stage = target("Stage", variables={"shared": ["n", 1]})
    loaded = read(
        project(stage, variables={"own": ["n", 2]}, blocks={"a": shows("n", "shared"), "b": shows("n", "own")})
    )
    assert [top.shared for top in tops(loaded)] == [True, False]


def test_an_id_that_points_nowhere_makes_a_shared_variable_with_a_free_name(read):
    blocks = {"a": shows("n", "lost"), "b": shows("n", "also lost"), "c": shows("m", "gone")}
    loaded = read(project(variables={"own": ["n", 2]}, blocks=blocks))
    assert [top.fields["VARIABLE"] for top in tops(loaded)] == ["n2", "n2", "m"]
    assert loaded.stage.variables == {"n2": 0.0, "m": 0.0}


def test_two_variables_with_one_name_stay_two(read):
    loaded = read(project(variables={"a": ["n", 1], "b": ["n", 2]}, blocks={"a": shows("n", "b")}))
    assert loaded.sprites[0].variables == {"n": 1.0, "n2": 2.0}
    assert tops(loaded)[0].fields == {"VARIABLE": "n2"}


def test_messages_are_found_by_id(read):
    blocks = {
        "a": block("event_broadcast", top=True, inputs={"BROADCAST_INPUT": [1, [11, "old", "m"]]}),
        "b": block("event_whenbroadcastreceived", top=True, fields={"BROADCAST_OPTION": ["unlisted", "x"]}),
    }
    loaded = read(project(target("Stage", broadcasts={"m": "new"}), blocks=blocks))
    assert tops(loaded)[0].inputs == {"BROADCAST_INPUT": "new"}
    assert loaded.broadcasts == ["new", "unlisted"]


def test_scripts_come_in_javascripts_order_of_keys(read):
    blocks = {id: block("looks_say", top=True, inputs={"MESSAGE": [1, [10, id]]}) for id in ("b", "10", "02", "9", "a")}
    assert [top.inputs["MESSAGE"] for top in tops(read(project(blocks=blocks)))] == ["9", "10", "b", "02", "a"]


def test_numbers_stay_numbers_where_that_matters(read):
    blocks = {
        "a": block("looks_say", top=True, inputs={"MESSAGE": [1, [10, 5]]}),
        "b": block("motion_movesteps", top=True, inputs={"STEPS": [1, [4, 5]]}),
    }
    say, move = tops(read(project(blocks=blocks)))
    assert (type(say.inputs["MESSAGE"]), move.inputs["STEPS"]) == (float, "5")


def test_menus_become_their_value(read):
    blocks = {
        "a": block("motion_goto", top=True, inputs={"TO": [1, "menu"]}),
        "menu": block("motion_goto_menu", shadow=True, fields={"TO": ["_mouse_"]}),
    }
    assert tops(read(project(blocks=blocks))) == [Block("motion_goto", {"TO": "_mouse_"})]


def test_what_points_nowhere_is_empty_and_loose_shadows_are_no_scripts(read):
    blocks = {
        "a": block("control_if", "lost", top=True, inputs={"CONDITION": [2, None], "SUBSTACK": [2, "lost"]}),
        "b": block("looks_costume", top=True, shadow=True, fields={"COSTUME": ["plain"]}),
        "c": [12, "n", "v", 30, 40],
    }
    loaded = read(project(variables={"v": ["n", 0]}, blocks=blocks))
    assert tops(loaded) == [Block("control_if"), Block("data_variable", fields={"VARIABLE": "n"})]
    assert loaded.sprites[0].scripts[1].position == (30, 40)


def test_defaults_are_cut_or_padded_to_the_parameters(read):
    blocks = definition("a", "few %s %b", ["x", "y"], ["x", "y"], [1], warp=True)
    blocks |= definition("b", "many %b", ["x"], ["x"], [False, "", ""])
    few, many = (top.signature for top in tops(read(project(blocks=blocks))))
    assert (few.defaults, few.no_refresh, many.defaults, many.no_refresh) == ([1.0, "false"], True, [False], False)


def test_arguments_are_matched_by_the_ids_of_the_first_definition(read):
    blocks = {"call": call("go %s %s", y="second", x="first")}
    blocks |= definition("a", "go %s %s", ["x", "y"], ["p", "q"], ["", ""])
    blocks |= definition("b", "go %s %s", ["y", "x"], ["p", "q"], ["", ""])
    assert tops(read(project(blocks=blocks)))[0].inputs == {"0": "first", "1": "second"}


def test_an_argument_with_a_stray_id_is_kept_but_never_reaches_its_parameter(read):
    blocks = {"call": call("go %s %s", stray="read", other="never read")}
    blocks |= definition("a", "go %s %s", ["x", "y"], ["p", "q"], ["", ""], next="say")
    blocks["say"] = block("looks_say", inputs={"MESSAGE": [3, "p", [10, ""]]})
    blocks["p"] = block("argument_reporter_string_number", fields={"VALUE": ["p"]})
    assert tops(read(project(blocks=blocks)))[0].inputs == {"unused0": "read", "1": "never read"}


def test_a_comment_on_a_deleted_block_becomes_a_note(read):
    comments = {"c": {"blockId": "a", "text": "here"}, "d": {"blockId": "deleted", "text": "left over", "x": None}}
    loaded = read(project(blocks={"a": block("looks_show", top=True)}, comments=comments))
    assert (tops(loaded)[0].comment, [note.text for note in loaded.sprites[0].notes]) == ("here", ["left over"])


def test_the_monitor_of_a_deleted_sprite_is_set_aside(read):
    monitors = [{"opcode": "looks_size", "params": {}, "spriteName": name} for name in ("Cat", "Dog")]
    loaded = read(project() | {"monitors": monitors})
    assert ([m.sprite for m in loaded.monitors], [m.sprite for m in loaded.orphan_monitors]) == (["Cat"], ["Dog"])


def test_backspaces_are_dropped_and_half_a_surrogate_pair_is_kept(read):
    loaded = read(project(variables={"v": ["a\bb", "\\b\ud83d"]}))
    assert loaded.sprites[0].variables == {"ab": "\\b\ud83d"}


def test_a_bitmap_has_double_resolution_unless_it_says_1(read):
    bitmap = {"name": "photo", "assetId": SVG_ID, "dataFormat": "png"}
    costumes = [bitmap, bitmap | {"bitmapResolution": 1}, bitmap | {"bitmapResolution": 3}]
    assert [costume.resolution for costume in read(project(costumes=costumes)).sprites[0].costumes] == [2, 1, 2]


def test_a_missing_asset_is_a_warning(read):
    warnings = []
    loaded = read(project(sounds=[{"name": "meow", "assetId": "b" * 32, "dataFormat": "wav"}]), warnings)
    assert loaded.sprites[0].sounds[0].data == b""
    assert [(warning.severity, '"meow"' in warning.title) for warning in warnings] == [("warning", True)]


def test_a_zipped_folder_is_read(tmp_path):
    members = {"game/project.json": json.dumps(project()), f"game/{SVG_ID}.svg": SVG}
    assert load(write_zip(tmp_path / "game.sb3", members)).sprites[0].costumes[0].data == SVG
