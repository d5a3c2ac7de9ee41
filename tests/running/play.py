"""Plays a script given as text, on the fixed clock."""

import pytest

from blockvm import model
from blockvm.interpreter.player import Player, has_native_extra
from blockvm.tools.formats.assets import default_costume
from blockvm.tools.language import Source, parse_project

needs_native = pytest.mark.skipif(not has_native_extra(), reason="needs the native extra")
ENGINES = ["python", pytest.param("native", marks=needs_native)]


def project_of(script, **settings):
    sprite = model.Target("Cat", **{"costumes": [default_costume()], **settings})
    project = model.Project(sprites=[sprite])
    parse_project(project, [(sprite, Source("Cat.blk", script))])
    return project


class Play:
    def __init__(self, script, frames=30, **options):
        self.problems, self.said = [], []
        project = project_of(script) if isinstance(script, str) else script
        self.player = Player(project, self.problems.append, **{"seed": 1, "engine": "python", **options})
        self.runtime = self.player.runtime
        self.sprite = self.runtime.originals[1]
        self.runtime.on_say = lambda name, text: self.said.append(text)
        self.runtime.green_flag()
        self.step(frames)

    def step(self, frames=1):
        for _ in range(frames):
            self.player.step()

    def __getitem__(self, name):
        return self.runtime.stage.variables[name].value
