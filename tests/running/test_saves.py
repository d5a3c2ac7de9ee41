"""Cloud variables last from one run to the next."""

import json
from pathlib import Path

import pytest
from running.play import ENGINES

from blockvm.tools import saves

COUNTING = "shared variable [☁ runs v] = 0\nwhen flag clicked\nchange [☁ runs v] by (1)\nsay (☁ runs)\n"


@pytest.fixture
def run(blockvm, write):
    write("Cat.blk", COUNTING)
    return lambda project="Cat.blk", *flags: blockvm("run", project, "--headless", "--saves", "save.json", *flags)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_cloud_variable_survives_a_restart(run, engine):
    assert [run("Cat.blk", "--engine", engine).out.split()[-1] for _ in range(3)] == ["1", "2", "3"]
    assert json.loads(Path("save.json").read_bytes()) == {"project": "Cat", "variables": {"☁ runs": 3}}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_saved_value_may_be_of_another_kind(run, write, engine):
    write("save.json", '{"project": "Cat", "variables": {"☁ runs": "many"}}')
    assert run("Cat.blk", "--engine", engine).out.split()[-1] == "1"


def test_a_python_export_goes_on_from_the_same_save(run, blockvm):
    run()
    blockvm("python", "Cat.blk", "py")
    assert [run("py/main.py").out.split()[-1] for _ in range(2)] == ["2", "3"]


def test_only_a_window_keeps_them_unasked(run, blockvm, monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    blockvm("run", "Cat.blk", "--headless")
    assert not list(tmp_path.glob("data/saves/*"))
    for _ in range(2):
        blockvm("run", "Cat.blk", "--frames", 2)
    [save] = tmp_path.glob("data/saves/Cat-*.json")
    assert json.loads(save.read_bytes())["variables"] == {"☁ runs": 2}


@pytest.mark.parametrize("text", ["", '{"project": "Cat", "varia', "[1]", '{"project": "Cat", "variables": {"a": []}}'])
def test_a_damaged_save_gives_a_warning_and_is_set_aside(run, write, text):
    write("save.json", text)
    outcome = run()
    assert outcome.status == 0 and "is damaged" in outcome.err
    assert Path("save.json.damaged").read_text() == text
    assert run().out.split()[-1] == "2"


def test_a_write_that_fails_once_is_tried_again(run, monkeypatch):
    def locked_once(path, data):
        monkeypatch.setattr(saves, "save_file", save_file)
        raise PermissionError

    save_file = saves.save_file
    monkeypatch.setattr(saves, "save_file", locked_once)
    assert "could not be saved" in run().err
    assert json.loads(Path("save.json").read_bytes())["variables"] == {"☁ runs": 1}


def test_another_projects_save_is_left_alone(run, write):
    run()
    before = Path("save.json").read_bytes()
    outcome = run(write("Dog.blk", COUNTING))
    assert outcome.out.split()[-1] == "1" and 'belongs to another project, "Cat"' in outcome.err
    assert Path("save.json").read_bytes() == before
