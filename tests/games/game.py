"""Plays a bundled project, and looks at the result."""

import cmath
import json
import math
from copy import deepcopy
from functools import cache
from pathlib import Path

import numpy as np
import pygame

from blockvm.interpreter.player import Player
from blockvm.interpreter.values import to_text
from blockvm.tools import bundled
from blockvm.tools.formats.folder.loader import TextProject

INPUTS = Path(__file__).with_name("inputs")

NO_VIEW = "use [billboards]\nwhen I receive [tick v]\nerase all\ntake down all billboards\n"
"""In place of a game's View, for long runs that look at no picture."""


def fail(problem):
    raise AssertionError(problem)


def plain(value):
    try:
        return float(to_text(value))
    except ValueError:
        return to_text(value)


@cache
def load(name, draws):
    folder = bundled.PROJECTS / name  # A whole path stays as it is.
    return TextProject(folder, fail, unsaved={} if draws else {folder / "View.blk": NO_VIEW}).load()


class Game:
    def __init__(self, project, events=(), settings=None, draws=True, **options):
        """`settings` replaces the starting values of variables and lists, in whichever sprites have them."""
        project = load(project, draws)
        project = deepcopy(project, {id(target.scripts): target.scripts for target in project.targets})
        for name, value in (settings or {}).items():
            stores = [
                store for target in project.targets for store in (target.variables, target.lists) if name in store
            ]
            assert stores, name
            for store in stores:
                store[name] = float(value) if isinstance(value, int) else value
        self.player = Player(project, fail, events=events, **{"seed": 1, "engine": "python"} | options)
        self.runtime = self.player.runtime
        self.said = []
        self.runtime.on_say = lambda _, text: self.said.append(text)
        self.runtime.green_flag()

    def __getitem__(self, name):
        """A shared variable or list, or with a name such as `View.columns` a sprite's own."""
        owner, _, name = name.rpartition(".")
        sprite = self.runtime.sprites[owner] if owner else self.runtime.stage
        return (
            plain(sprite.variables[name].value) if name in sprite.variables else list(map(to_text, sprite.lists[name]))
        )

    def __setitem__(self, name, value):
        self.runtime.stage.variables[name].value = value if isinstance(value, str) else float(value)

    def clones(self, name):
        """The variables of the sprite and of each of its clones."""
        members = self.runtime.sprites[name].family.members
        return [{key: plain(variable.value) for key, variable in sprite.variables.items()} for sprite in members]

    @property
    def screen(self):
        sprite = self.runtime.sprites["Screen"]
        return sprite.costume_name if sprite.visible else None

    @property
    def frame(self):
        return self.runtime.clock.frame

    @property
    def position(self):
        return complex(self["posX"], self["posY"])

    @property
    def heading(self):
        return complex(self["dirX"], self["dirY"])

    def run(self, frames=1):
        for _ in range(frames):
            self.player.step()
        return self

    def hold(self, *keys, frames=1):
        for key in keys:
            self.runtime.keyboard.press(key)
        self.run(frames)
        for key in keys:
            self.runtime.keyboard.release(key)
        return self

    def stand(self, position, degrees):
        heading = cmath.rect(1, math.radians(degrees))
        self["posX"], self["posY"], self["dirX"], self["dirY"] = (
            position.real,
            position.imag,
            heading.real,
            heading.imag,
        )
        if "angle" in self.runtime.stage.variables:
            self["angle"] = math.radians(degrees)
        return self

    def picture(self):
        """Indexed by row, column and channel."""
        return pygame.surfarray.array3d(self.runtime.scene.picture()).swapaxes(0, 1).astype(np.int32)


def started(project, rows=None, frame_rate=None, draws=True, **settings):
    """One of the two games just after its title, on a map of the test's own if `rows` is given."""
    if rows:
        settings["levels"] = ["level 1", *rows]
    return (
        Game(project, settings=settings, draws=draws, editable=True, frame_rate=frame_rate).run().hold("space").run(2)
    )


def blind(project, rows=None, **settings):
    return started(project, rows, draws=False, **settings)


def recording(name):
    return json.loads((INPUTS / f"{name}.json").read_text(encoding="utf-8"))
