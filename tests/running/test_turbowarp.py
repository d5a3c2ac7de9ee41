"""TurboWarp's settings and blocks."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from running.play import ENGINES, Play, project_of

from blockvm import limits, model
from blockvm.tools.formats import load_project
from blockvm.tools.formats.sb3.writer import pack_sb3

MARK = " // _twconfig_"
EVERY_SETTING = {
    "frame_rate": 60,
    "stage_width": 640,
    "stage_height": 400,
    "high_quality_pen": True,
    "clone_cap": False,
    "fencing": False,
    "other_limits": False,
    "turbo": True,
}
FAR = "when flag clicked\ngo to x: (5000) y: (0)\nsay (x position)\n"


def play(script, engine="python", frames=5, events=(), **settings):
    return Play(replace(project_of(script), **settings), frames, engine=engine, events=events)


def saved_json(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def settings_in(path):
    [comment] = saved_json(path)["targets"][0]["comments"].values()
    return json.loads(next(line for line in comment["text"].split("\n") if line.endswith(MARK)).removesuffix(MARK))


def with_comment(write, text):
    """An .sb3 whose stage has exactly this comment."""
    path = write("a.sb3", pack_sb3(load_project(write("Cat.blk", FAR), print), print))
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    saved = saved_json(path)
    saved["targets"][0]["comments"] = {"c": {"blockId": None, "x": 0, "y": 0, "text": text}}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (files | {"project.json": json.dumps(saved)}).items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("engine", ENGINES)
def test_the_fence_follows_the_stage_or_is_gone(engine):
    usual = float(play(FAR, engine).said[0])
    assert float(play(FAR, engine, stage_width=640).said[0]) == usual + 80
    assert play(FAR + "set size to (9000) %\nsay (size)", engine, fencing=False).said == ["5000", "9000"]


@pytest.mark.parametrize("engine", ENGINES)
def test_without_fencing_sprites_touch_off_the_stage(engine):
    script = FAR + "create clone of [myself v]\nsay <touching [Cat v]?>"
    assert play(script, engine, fencing=False).said[1] == "true"


def test_without_the_cap_there_are_clones_up_to_our_limit(monkeypatch):
    monkeypatch.setattr(limits, "UNCAPPED_CLONES", 400)
    script = "when flag clicked\nhide\nrepeat (450)\ncreate clone of [myself v]\nend"
    assert [play(script, frames=9, clone_cap=cap).runtime.clone_count for cap in (True, False)] == [300, 400]


def test_without_the_other_limits():
    script = "when flag clicked\nset pen size to (0.25)\nset [pitch v] effect to (999)\nsay (mouse x)"
    events = [{"frame": 1, "mouse": (1.2345, 0)}]
    free, usual = (play(script, frames=1, events=events, other_limits=limited) for limited in (False, True))
    assert (free.sprite.pen.size, free.sprite.sound_effects, free.said) == (0.25, {"pitch": 999}, ["1.235"])
    assert (usual.sprite.pen.size, usual.sprite.sound_effects, usual.said) == (1, {"pitch": 360}, [])


def test_settings_go_through_export_import_and_python(blockvm, write):
    write("a/project.yaml", "".join(f"{key}: {value}\n" for key, value in EVERY_SETTING.items()) + "sprites: {Cat: }")
    write("a/Cat.blk", FAR)
    assert "Scratch will play this project without" in blockvm("export", "a", "a.sb3").err
    options = {"maxClones": float("inf"), "fencing": False, "miscLimits": False}
    expected = {"framerate": 60, "width": 640, "height": 400, "hq": True, "turbo": True, "runtimeOptions": options}
    assert settings_in("a.sb3") == expected
    assert blockvm("import", "a.sb3", "b").status == blockvm("python", "b", "c").status == 0
    imported = load_project(Path("b"), print)
    assert model.changed_settings(imported, model.Project(), model.PROJECT_SETTINGS) == EVERY_SETTING
    assert not imported.stage.notes
    main = Path("c/main.py").read_text(encoding="utf-8")
    assert all(f"{key}={value}" in main for key, value in EVERY_SETTING.items())
    assert "5000" in blockvm("run", "c/main.py", "--headless").out


def test_project_yaml_beats_a_comment_and_unknown_settings_are_kept(blockvm, write):
    write("a/project.yaml", "frame_rate: 45")
    write("a/Stage.blk", f'// Mine\n// {{"framerate": 60, "hq": true, "interpolation": true}}{MARK}\n')
    blockvm("export", "a", "a.sb3")
    assert settings_in("a.sb3") == {"framerate": 45, "hq": True, "interpolation": True}


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        ('{"framerate":0}', {"frame_rate": 60}),
        ('{"framerate":NaN,"width":"wide","height":-5}', {"stage_height": 1}),
        ('{"width":1e999,"runtimeOptions":[]}', {"stage_width": limits.STAGE_SIDE}),
        ("[1", {}),
    ],
)
def test_odd_comments(write, saved, expected):
    project = load_project(with_comment(write, f"Before\n{saved}{MARK}\nAfter"), print)
    assert model.changed_settings(project, model.Project(), model.PROJECT_SETTINGS) == expected
    assert project.stage.notes[0].text.endswith("After")


def test_flags_beat_the_project(blockvm, write):
    path = with_comment(write, '{"runtimeOptions":{"fencing":false}}' + MARK)
    assert "5000" in blockvm("run", path, "--headless").out
    flags = "--fencing", "--stage-size", "641x333", "--screenshot", "a.png"
    assert "5000" not in blockvm("run", path, "--headless", *flags).out
    assert Path("a.png").read_bytes()[16:24] == (641).to_bytes(4) + (333).to_bytes(4)
    assert blockvm("run", path, "--stage-size", "0x5").status == 2


@pytest.mark.parametrize("engine", ENGINES)
def test_further_keys_are_not_any_key(engine):
    script = "when [shift v] key pressed\nsay (join <key [shift v] pressed?> <key [any v] pressed?>)"
    assert play(script, engine, events=[{"frame": 1, "press": "Shift"}]).said == ["truefalse"]


def test_the_last_key_and_the_buttons_in_chinese():
    script = "当按下 [任意 v] 键\n说 (最后按下的键)\n说 <按下鼠标 [右键 v]?>\n说 <按下鼠标 [左键 v]?>"
    events = [{"frame": 1, "press": "backspace", "down": True, "button": 2}, {"frame": 3, "press": "q"}]
    assert play(script, events=events).said[:4] == ["backspace", "true", "false", "q"]


LOOKING = """
when flag clicked
set pointer lock [enabled v]
forever
  say (join <pointer locked?> (mouse x))
end
"""


@pytest.mark.parametrize("engine", ENGINES)
def test_a_click_locks_the_pointer_and_escape_frees_it(engine):
    events = [{"frame": 2, "down": True}, {"frame": 3, "mouse": (7, 0)}, {"frame": 5, "press": "escape"}]
    assert play(LOOKING, engine, events=events).said == ["false0", "true0", "true7", "true0", "false0"]


def test_the_pointer_lock_is_exported_for_turbowarp_or_for_scratch(blockvm, write):
    write("a/Cat.blk", LOOKING)
    write("a/project.yaml", "for_scratch: false\nsprites: {Cat: }")
    assert "Scratch will not open" in blockvm("export", "a", "a.sb3").err
    assert list(saved_json("a.sb3")["extensionURLs"]) == ["pointerlock"]
    assert not load_project(Path("a.sb3"), print).for_scratch
    write("a/project.yaml", "sprites: {Cat: }")
    assert blockvm("export", "a", "b.sb3").err == ""
    assert "pointerlock" not in json.dumps(saved_json("b.sb3"))
    back, original = (load_project(Path(name), print) for name in ("b.sb3", "a"))
    assert back.for_scratch and back.sprites[0].scripts[0].blocks == original.sprites[0].scripts[0].blocks


def test_the_warning_names_each_extension_with_its_own_reason():
    project = project_of("when flag clicked\nhide")
    project.sprites[0].scripts[0].blocks += [model.Block("text2speech_speak"), model.Block("box2d_step")]
    project.extension_urls = {"box2d": "box2d.js"}
    [warning] = Play(project).problems
    assert '"box2d" is a JavaScript program' in warning.hint and "Text to Speech needs a network" in warning.hint
