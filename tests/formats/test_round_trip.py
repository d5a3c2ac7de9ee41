"""Import and export lose nothing."""

import difflib
import random
import re
import unicodedata

import pytest
from formats.random_projects import random_project
from formats.saved import block, blockvm, call, definition, load, project, read_files, target, write_sb3
from formats.structure import structure

from blockvm.tools.formats.conventions import extensions_of
from blockvm.tools.formats.folder.simplifying import simplify
from blockvm.tools.formats.sb3.writer import pack_sb3


def go_round(tmp_path, language="en"):
    """Imports first.sb3, exports that and imports it again."""
    assert blockvm("import", tmp_path / "first.sb3", tmp_path / "first", "--language", language) == 0
    assert blockvm("export", tmp_path / "first", tmp_path / "second.sb3") == 0
    assert blockvm("import", tmp_path / "second.sb3", tmp_path / "second", "--language", language) == 0
    assert read_files(tmp_path / "first") == read_files(tmp_path / "second")
    assert structure(tmp_path / "first.sb3") == structure(tmp_path / "second.sb3")


@pytest.mark.parametrize("seed", range(30))
def test_a_random_project_comes_back_the_same(tmp_path, seed):
    original = random_project(random.Random(seed))
    original.extensions = extensions_of(original)
    simplify(original)
    (tmp_path / "first.sb3").write_bytes(pack_sb3(original, print))
    go_round(tmp_path, language=("en", "zh")[seed % 2])
    second = load(tmp_path / "second.sb3")
    for each in original.targets + second.targets:
        each.notes.sort(key=repr)
    assert second == original

    names = list(read_files(tmp_path / "first"))
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(names)
    for part in (part for name in names for part in name.split("/")):
        assert not re.search(r'[<>:"\\|?*\x00-\x1f]|[. ]$|^(con|nul)(\.|$)', part, re.IGNORECASE)
        assert len(part.encode()) < 255


def test_the_oddities_of_real_files_come_back_the_same(tmp_path):
    blocks = {"undefined": call("nowhere %s", a="1.0"), "stray": call("go %n", stray="shown, never passed")}
    blocks |= definition("first", "go %n", ["x"], ["p"], [1], next="say") | definition(
        "again", "go %n", ["y"], ["q"], [""]
    )
    blocks["say"] = block("looks_say", inputs={"MESSAGE": [3, "p", [10, ""]]})
    blocks["p"] = block("argument_reporter_string_number", fields={"VALUE": ["p"]})
    blocks["number"] = block("looks_think", top=True, inputs={"MESSAGE": [1, [10, 5]]})
    blocks["loose"] = [12, "n", "v", 7, 8]
    # Its name is why the number 5 must not become text.
    sound = {"name": "5", "assetId": "b" * 32, "dataFormat": "mp3", "rate": 48000, "sampleCount": 7}
    saved = project(target("Stage", videoState="off"), blocks=blocks, variables={"v": ["n", "0"]}, sounds=[sound])
    saved["monitors"] = [{"id": "x", "opcode": "looks_size", "mode": "large", "params": {}, "spriteName": "deleted"}]
    saved |= {"extensions": ["unused"], "extensionURLs": {"unused": "https://example.org/unused.js"}}
    write_sb3(tmp_path / "first.sb3", saved)
    go_round(tmp_path)
    assert "defaults" not in (tmp_path / "first/Cat.blk").read_text("utf-8")


@pytest.mark.parametrize(
    "change",
    [
        {"move": block("motion_movesteps", "hide", inputs={"STEPS": [1, [4, "123456789"]]})},
        {"move": block("motion_turnleft", "hide", inputs={"DEGREES": [1, [4, "10"]]})},
        {"key": block("event_whenkeypressed", "move", top=True, fields={"KEY_OPTION": ["a"]})},
    ],
)
def test_changing_one_block_changes_one_line(tmp_path, change):
    blocks = {
        "key": block("event_whenkeypressed", "move", top=True, fields={"KEY_OPTION": ["space"]}),
        "move": block("motion_movesteps", "hide", inputs={"STEPS": [1, [4, "10"]]}),
        "hide": block("looks_hide"),
    }
    texts = []
    for version in blocks, blocks | change:
        assert (
            blockvm("import", write_sb3(tmp_path / "x.sb3", project(blocks=version)), tmp_path / "game", "--force") == 0
        )
        texts.append(b"\n".join(data for _, data in sorted(read_files(tmp_path / "game").items())).decode().split("\n"))
    assert sorted(line[0] for line in difflib.ndiff(*texts) if line[0] in "+-") == ["+", "-"]
