"""A run's outputs destroy nothing, and are saved however it ends."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from formats.saved import read_files
from PIL import Image

from blockvm.interpreter.player import Player

ALL_THREE = ["--state", "out.json", "--screenshot", "out.png", "--record", "out.gif"]
posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals, links or /dev")


@pytest.fixture(autouse=True)
def game(write, blockvm):
    write("game/project.yaml", "sprites:\n  Cat:\n    costumes: [cat.png]\n    lists: {map: map.txt}\n")
    write("game/Cat.blk", "when flag clicked\nsay [going]\nforever\n  turn right (15) degrees\n")
    write("game/map.txt", "1\n")
    write("keys.json", "[]")
    write("notes.json", '{"mine": true}')
    Image.new("RGB", (40, 8), "red").save("game/cat.png")
    assert blockvm("export", "game", "game.sb3").status == 0


@pytest.mark.parametrize(
    "flags",
    [
        "game.sb3 --screenshot game.sb3",
        "game --state game/Cat.blk",
        "game --state game/Stage.blk",
        "game --state game/map.txt",
        "game --screenshot game/cat.png --state out.json",
        "game --input keys.json --state keys.json",
        "game --state notes.json",
        "game --state out --screenshot ./out",
        "game --state game",
        "game --record notes.json/out.gif",
        "game --record out.mp4",
    ],
)
def test_a_harmful_or_impossible_path_is_refused_before_the_run(blockvm, flags):
    before = read_files(Path())
    outcome = blockvm("run", *flags.split(), "--headless", "--frames", 2)
    assert (outcome.status, outcome.out) == (2, "")
    assert read_files(Path()) == before


def test_an_earlier_output_is_replaced(blockvm):
    for frames in 1, 2:
        assert blockvm("run", "game", "--headless", "--frames", frames, *ALL_THREE).status == 0
    assert_saved(frames=2)


def assert_saved(frames):
    assert json.loads(Path("out.json").read_bytes())["frame"] == frames
    with Image.open("out.png") as picture, Image.open("out.gif") as recording:
        assert (picture.size, recording.n_frames) == ((480, 360), frames)


@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt, 130), (MemoryError, 1)])
def test_a_run_that_is_cut_short_saves_what_there_is(blockvm, monkeypatch, fault, status):
    step = Player.step

    def failing_step(player):
        if player.runtime.clock.frame == 3:
            raise fault
        step(player)

    monkeypatch.setattr(Player, "step", failing_step)
    assert blockvm("run", "game", "--headless", *ALL_THREE).status == status
    assert_saved(frames=3)


@posix
def test_a_plain_kill_saves_too():
    command = [sys.executable, "-u", "-m", "blockvm", "run", "game", "--headless", "--frames", "999999999"]
    with subprocess.Popen([*command, "--record", "out.gif"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGTERM)
    with Image.open("out.gif") as recording:
        assert recording.size == (480, 360)


@posix
def test_a_pipe_or_a_redirection_is_written_to(write):
    command = [sys.executable, "-m", "blockvm", "run", "game", "--headless", "--frames", "2", "--state", "/dev/stdout"]
    state = subprocess.run(command, capture_output=True, check=True).stdout
    with write("log.txt", "earlier\n").open("ab") as log:
        subprocess.run(command, stdout=log, check=True)
    assert json.loads(state)["frame"] == 2 and Path("log.txt").read_bytes() == b"earlier\n" + state
