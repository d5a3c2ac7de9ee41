"""A broken or hostile .sb3 gives a message that names the cause."""

import copy
import json
import random
from contextlib import suppress

import pytest
from formats.random_projects import random_project
from formats.saved import block, blockvm, errors_of, load, project, read_files, read_json, target, write_sb3, write_zip

from blockvm import limits
from blockvm.diagnostics import ProjectError
from blockvm.tools.formats.folder.writer import folder_files
from blockvm.tools.formats.sb3.writer import pack_sb3


def cause(path):
    [error] = errors_of(path)
    assert error.place.file == str(path)
    return error.title


@pytest.mark.parametrize(
    ("data", "words"), [(b"", "empty"), (b"ScratchV02...", "Scratch 1"), (b"<html>", "not a Scratch project")]
)
def test_not_an_archive(tmp_path, data, words):
    (tmp_path / "x.sb3").write_bytes(data)
    assert words in cause(tmp_path / "x.sb3")


def test_a_cut_off_archive(tmp_path):
    path = write_sb3(tmp_path / "x.sb3", project())
    path.write_bytes(path.read_bytes()[:-40])
    assert "cut off" in cause(path)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"notes.txt": ""}, "no project.json"),
        ({"sprite.json": "{}"}, "one sprite"),
        ({"project.json": '{"objName": "Stage"}'}, "Scratch 2"),
        ({"project.json": '{"targets": ['}, "cannot be read as JSON"),
        ({"project.json": "[" * 100_000}, "nested more than"),
        ({"project.json": "[]"}, "should be an object, but is a list"),
        ({"project.json": '{"targets": []}'}, "no stage"),
        ({"project.json": json.dumps(project(x="left"))}, 'sprite "Cat"/x should be a number, but is text'),
        ({"project.json": json.dumps(project(lists={"l": ["n", [[]]]}))}, "should be text or a number, but is a list"),
    ],
)
def test_wrong_contents(tmp_path, members, words):
    assert words in cause(write_zip(tmp_path / "x.sb3", members))


def test_brackets_in_text_are_not_nesting(tmp_path):
    text = '\\"' + "[" * 500
    assert load(write_sb3(tmp_path / "x.sb3", project(variables={"v": ["n", text]}))).sprites[0].variables["n"] == text


@pytest.mark.parametrize("limit", ["PROJECT_BYTES", "JSON_BYTES", "JSON_OBJECTS"])
def test_an_archive_that_unpacks_to_too_much(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100_000)
    assert "limit" in cause(write_zip(tmp_path / "x.sb3", {"project.json": "[]" * 100_001}))


@pytest.mark.parametrize(
    "blocks",
    [
        {"a": block("looks_show", "b", top=True), "b": block("looks_hide", "a")},
        {"a": block("control_forever", top=True, inputs={"SUBSTACK": [2, "a"]})},
        {"a": block("operator_add", top=True, inputs={"NUM1": [2, "a"], "NUM2": [2, "a"]})},
    ],
)
def test_a_ring(tmp_path, blocks):
    assert "ring" in cause(write_sb3(tmp_path / "x.sb3", project(blocks=blocks)))


def nested_nots(depth):
    blocks = {f"n{n}": block("operator_not", top=n == 0, inputs={"OPERAND": [2, f"n{n + 1}"]}) for n in range(depth)}
    return project(blocks=blocks)


def test_nesting_up_to_the_limit_is_read_and_written(tmp_path):
    loaded = load(write_sb3(tmp_path / "x.sb3", nested_nots(limits.NESTING)))
    (tmp_path / "again.sb3").write_bytes(pack_sb3(loaded, print))
    assert len(read_json(tmp_path / "again.sb3")["targets"][1]["blocks"]) == limits.NESTING
    assert "nested more than" in cause(write_sb3(tmp_path / "x.sb3", nested_nots(limits.NESTING + 2)))


def test_no_name_in_an_archive_leads_out_of_the_folder(tmp_path):
    costume = {"name": "../../costume", "assetId": "../../id", "dataFormat": "png/../../x", "md5ext": "evil.png"}
    saved = project(None, target("../..", costumes=[costume]))
    write_zip(tmp_path / "x.sb3", {"project.json": json.dumps(saved), "../../evil.png": "picture"})
    assert blockvm("import", tmp_path / "x.sb3", tmp_path / "a/b/game") == 0
    assert all(name == "x.sb3" or name.startswith("a/b/game/") for name in read_files(tmp_path))
    assert load(tmp_path / "a/b/game").sprites[1].costumes[0].data == b"picture"


def slots_of(value):
    """Each place in a JSON value, as its container and key."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots_of(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_a_wrong_value_anywhere_gives_a_message_or_a_project_that_can_be_saved(tmp_path, seed):
    chance = random.Random(seed)
    path = tmp_path / "x.sb3"
    path.write_bytes(pack_sb3(random_project(chance), print))
    original, refused = read_json(path), 0
    for _ in range(40):
        saved = copy.deepcopy(original)
        container, key = chance.choice(list(slots_of(saved)))
        container[key] = chance.choice([None, "", "b3", -1, 1e999, 12, True, [], {}, [[]], [1, [12]], {"a": 1}])
        try:
            loaded = load(write_sb3(path, saved))
        except ProjectError:
            refused += 1
        else:
            assert folder_files(loaded, "en")
            # The change may have put a block where the editor cannot show it, which export refuses.
            with suppress(ProjectError):
                assert pack_sb3(loaded, print)
    assert 0 < refused < 40
