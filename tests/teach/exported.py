"""Runs a project directly and as exported Python, for comparison."""

from contextlib import closing
from textwrap import dedent

from blockvm.interpreter.player import Player
from blockvm.tools.api.loading import PythonFile
from blockvm.tools.api.player import PythonPlayer
from blockvm.tools.formats import load_project
from blockvm.tools.formats.saving import save_folder
from blockvm.tools.state import state_of
from blockvm.tools.teach.exporter import Export
from blockvm.tools.teach.exporter.program import program_files


def script_file(folder, text):
    path = folder / "Cat.blk"
    path.write_text(dedent(text), encoding="utf-8")
    return path


def python_of(project, plain=False):
    files = program_files(Export(project, lambda problem: None, plain))
    return {name: data.decode() for name, data in files.items() if name.endswith(".py")}


def program_in(folder):
    """What its main.py would play."""
    return PythonFile(folder / "main.py").run().program()


def history(player, frames, every=1):
    """The state after each frame, with what was said in it."""
    said, states = [], []
    with closing(player):
        player.runtime.on_say = lambda *words: said.append(words)
        player.runtime.scheduler.timeout = 20
        player.runtime.green_flag()
        for frame in range(1, frames + 1):
            player.step()
            if frame % every == 0:
                bubbles = [sprite.bubble and sprite.bubble.text for sprite in player.runtime.layers]
                states.append(state_of(player.runtime) | {"said": said.copy(), "bubbles": bubbles})
    return states


def assert_same_as_python(project, folder, frames=6, every=1, events=()):
    problems = []
    save_folder(folder, program_files(Export(project, problems.append)))
    settings = {"seed": 1, "engine": "python", "events": events}
    model = project if hasattr(project, "stage") else load_project(project, problems.append)
    direct = history(Player(model, problems.append, **settings), frames, every)
    exported = history(PythonPlayer(program_in(folder), problems.append, **settings), frames, every)
    assert [problem.render() for problem in problems if problem.severity == "error"] == []
    for wanted, got in zip(direct, exported, strict=True):
        assert got == wanted
    return direct
