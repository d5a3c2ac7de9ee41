"""Each command that writes is killed outright before each of its changes to the disk."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import chdir
from itertools import count
from pathlib import Path

import pytest
from formats.saved import SVG, load, read_files, write_files
from merging.friend import exported, retype, save, sprite

from blockvm.model import Costume
from blockvm.tools.commands import main

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")

GAME = {
    "project.yaml": "sprites:\n  Cat: {costumes: [cat.svg]}\n  Dog:\n",
    "Cat.blk": "when flag clicked\nscore=1\n",
    "Dog.blk": "when flag clicked\nsay(score)\n",
    "cat.svg": SVG,
}
CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "shutil.copyfile")


def kill_at_each_step(number, arguments):
    """Leaves a copy of "start" for each step, in which the command got that far. The last one is finished."""
    # A first run loads every module, so that the others are quick.
    with chdir(shutil.copytree("start", "first")):
        main(arguments)
    for step in count():
        folder = shutil.copytree("start", f"step-{step}")
        if (child := os.fork()) == 0:
            os.chdir(folder)
            steps = count()

            def watch(event, details, steps=steps, step=step):
                is_change = event in CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
                if is_change and next(steps) == step:
                    os.kill(os.getpid(), number)

            sys.addaudithook(watch)
            os._exit(main(arguments))
        if (status := os.waitpid(child, 0)[1]) == 0:
            return
        assert os.WIFSIGNALED(status)


def outcomes(number, command):
    # A process of its own, since one with threads cannot fork safely.
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "PYTHONDONTWRITEBYTECODE": "1"}
    subprocess.run([sys.executable, "-P", __file__, str(int(number)), *command.split()], env=environment, check=True)
    return sorted(Path().glob("step-*"), key=lambda path: int(path.name[5:]))


def visible(folder):
    return {name: data for name, data in read_files(folder).items() if ".blockvm" not in name}


@pytest.fixture(autouse=True)
def start(write, blockvm):
    theirs = exported(write_files(Path("start/game"), GAME))
    for name in "Cat", "Dog":
        theirs.stage.variables["points"] = 0.0
        retype(theirs, name, "score", "points")
    del theirs.stage.variables["score"]
    sprite(theirs, "Cat").costumes = [Costume("new", SVG.replace(b"2", b"3"), "svg")]
    save(theirs, "start/edited.sb3")
    assert blockvm("export", "start/edited.sb3", "start/Cat.sprite3").status == 0


@pytest.mark.parametrize(
    "command",
    [
        "merge edited.sb3 game",
        "import edited.sb3 game --force",
        "import Cat.sprite3 game",
        "import edited.sb3 other",
        "export game edited.sb3 --force",
        "new other",
        "python game other",
        "explain game other.html",
    ],
)
def test_a_kill_leaves_the_old_files_or_the_new(command):
    *killed, finished = outcomes(signal.SIGKILL, command)
    assert len(killed) >= 3 and visible(finished) != visible(Path("start"))
    for folder in killed:
        assert load(folder / "game") in (load("start/game"), load(finished / "game"))
        assert visible(folder) in (visible(Path("start")), visible(finished))


def test_a_hang_up_needs_nobody_to_finish_the_work():
    *killed, finished = outcomes(signal.SIGHUP, "merge edited.sb3 game")
    assert all(visible(folder) in (visible(Path("start")), visible(finished)) for folder in killed)


def test_a_kill_leaves_each_script_tidied_or_not():
    assert all(load(folder / "game") == load("start/game") for folder in outcomes(signal.SIGKILL, "fmt game"))


if __name__ == "__main__":
    kill_at_each_step(int(sys.argv[1]), sys.argv[2:])
