"""`blockvm run`, as a user calls it."""

import json

import pygame
import pytest

from blockvm.tools.commands import main

SCRIPT = """
when flag clicked
wait until <key (space v) pressed?>
go to x: (mouse x) y: (pick random (1) to (100))
say [你好]
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Cat.blk").write_text(SCRIPT, encoding="utf-8")
    (tmp_path / "keys.json").write_text('[{"frame": 3, "press": "space", "mouse": [60, 0]}]', encoding="utf-8")
    return tmp_path


def test_state_and_screenshot(project):
    flags = "--headless --frames 5 --seed 1 --input keys.json --state out.json --screenshot out.png"
    assert main(["run", "Cat.blk", *flags.split()]) == 0
    state = json.loads((project / "out.json").read_bytes())
    assert (state["frame"], state["said"]) == (5, [["Cat", "你好"]])
    assert (state["targets"][1]["x"], state["targets"][1]["y"]) == (60, 14)
    assert pygame.image.load(project / "out.png").get_size() == (480, 360)


def test_a_headless_run_prints_what_is_said_and_ends_with_its_scripts(project, capsys):
    assert main(["run", "Cat.blk", "--headless", "--input", "keys.json"]) == 0
    assert capsys.readouterr().out == "Cat: 你好\n"


def test_mistakes_in_an_input_file_come_with_their_lines(project, capsys):
    (project / "keys.yaml").write_text("- {frame: 1, press: spase}\n- {mouse: [1]}\n", encoding="utf-8")
    assert main(["run", "Cat.blk", "--headless", "--input", "keys.yaml"]) == 1
    message = capsys.readouterr().err
    assert all(part in message for part in ("keys.yaml:1", 'Did you mean "space"?', "keys.yaml:2", "an x and a y"))


def test_a_wrong_call_exits_with_2(project):
    with pytest.raises(SystemExit, match="2"):
        main(["run", "Cat.blk", "--frames", "-1"])


def test_with_no_project_the_bundled_ones_are_listed(capsys):
    assert main(["run"]) == 0
    assert "horror" in capsys.readouterr().out


def test_a_profile_names_the_busy_block_and_its_line(project, capsys):
    script = "when flag clicked\ncount\ndefine count :: without screen refresh\nrepeat (1000000)\nn += 1"
    (project / "Cat.blk").write_text(script, encoding="utf-8")
    assert main(["run", "Cat.blk", "--headless", "--profile", "--engine", "python"]) == 0
    assert "Python define count  (Cat.blk:3)" in capsys.readouterr().out


def test_a_fault_is_told_even_where_no_window_can_open(project, capsys, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no such driver")
    (project / "Cat.blk").write_text("when flag clicked\nmvoe (10) steps", encoding="utf-8")
    assert main(["run", "Cat.blk"]) == 1
    assert 'Did you mean "move (10) steps"?' in capsys.readouterr().err
