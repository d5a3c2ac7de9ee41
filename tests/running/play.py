"""Plays a script given as text, on the fixed clock."""

from random import Random

import pytest

from blockvm import model
from blockvm.interpreter.player import Player, has_native_extra
from blockvm.tools.formats.assets import default_costume
from blockvm.tools.language import Source, parse_project

needs_native = pytest.mark.skipif(not has_native_extra(), reason="needs the native extra")
ENGINES = ["python", pytest.param("native", marks=needs_native)]
NATIVE_LEVELS = [pytest.param(level, marks=needs_native) for level in ("native", "optimised")]
LEVELS = ["python", *NATIVE_LEVELS]


def optimise_everything(tiering):
    """Only busy code is optimised by itself, and only the arms that have been taken. Here most count as taken."""
    done, random = set(), Random(1)
    while units := [unit for unit in tiering.backend.units.all() if unit.installed and unit not in done]:
        done.update(units)
        for flag in tiering.backend.units._flags.values():
            flag[0] = flag[0] or random.random() < 0.85
        for unit in units:
            tiering.optimise(unit)
        tiering.finish()


def project_of(script, **settings):
    sprite = model.Target("Cat", **{"costumes": [default_costume()], **settings})
    project = model.Project(sprites=[sprite])
    parse_project(project, [(sprite, Source("Cat.blk", script))])
    return project


class Play:
    def __init__(self, script, frames=30, **options):
        if optimised := options.get("engine") == "optimised":
            options["engine"] = "native"
        self.problems, self.said = [], []
        project = project_of(script) if isinstance(script, str) else script
        self.player = Player(project, self.problems.append, **{"seed": 1, "engine": "python", **options})
        self.runtime = self.player.runtime
        self.sprite = self.runtime.originals[1]
        self.runtime.on_say = lambda name, text: self.said.append(text)
        if optimised:
            optimise_everything(self.player.tiering)
        self.runtime.green_flag()
        self.step(frames)

    def step(self, frames=1):
        for _ in range(frames):
            self.player.step()
        assert not (self.player.tiering and self.player.tiering.failures)

    def __getitem__(self, name):
        return self.runtime.stage.variables[name].value
