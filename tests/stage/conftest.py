import io

import numpy as np
import pygame
import pytest
from PIL import Image
from running.play import ENGINES

from blockvm import model
from blockvm.interpreter.player import Player
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import EFFECTS, Drawable


class Studio:
    """A scene with a blank backdrop, and short ways to fill it and look at it."""

    def __init__(self, engine="python", **settings):
        self.player = Player(model.Project(**settings), print, engine=engine)
        self.scene = self.player.runtime.scene
        self.scene.layers.clear()
        self.scene.layers.append(Drawable(Costume.blank()))
        self.warnings = []

    def costume(self, data, center=None, resolution=1.0):
        data = data.encode() if isinstance(data, str) else data
        costume = Costume(model.Costume("look", data, "svg", center, resolution), self.warnings.append)
        costume.measure()
        return costume

    def svg(self, shapes, width=20, height=20, center=None):
        return self.costume(f'<svg viewBox="0 0 {width} {height}">{shapes}</svg>', center)

    def block(self, color="red", width=20, height=20, center=None):
        return self.svg(f'<rect width="{width}" height="{height}" fill="{color}"/>', width, height, center)

    def file(self, size=(4, 4), color="red", kind="png", **options):
        file = io.BytesIO()
        Image.new("RGB", size, color).save(file, kind, **options)
        return file.getvalue()

    def add(self, costume, **look):
        drawable = Drawable(costume)
        self.scene.layers.append(drawable)
        return self.change(drawable, **look)

    def change(self, drawable, **look):
        for name, value in look.items():
            setattr(drawable, name, [float(value.get(each, 0)) for each in EFFECTS] if name == "effects" else value)
        drawable.is_posed = False
        return drawable

    def pixels(self, zoom=1):
        """Rows of red, green and blue."""
        surface = pygame.Surface([round(side * zoom) for side in self.scene.size], depth=32)
        self.scene.draw(surface)
        return pygame.surfarray.array3d(surface).swapaxes(0, 1).astype(int)

    def color(self, x, y):
        """Of the pixel to the right of and above a point of the stage."""
        return tuple(self.pixels()[179 - y, 240 + x].tolist())

    def inked(self, zoom=1):
        """The left, right, bottom and top of all that is not white, in steps."""
        rows, columns = np.nonzero(self.pixels(zoom).min(axis=2) < 250)
        left, right, top, bottom = np.array([columns.min(), columns.max() + 1, rows.min(), rows.max() + 1]) / zoom
        return left - 240, right - 240, 180 - bottom, 180 - top


@pytest.fixture
def studio():
    return Studio()


@pytest.fixture(params=ENGINES)
def each_studio(request):
    return Studio(request.param)


@pytest.fixture
def new_studio():
    return Studio
