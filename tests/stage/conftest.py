import io

import numpy as np
import pygame
import pytest
from PIL import Image

from blockvm import model
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Drawable
from blockvm.stage.scene import Scene


class Studio:
    """A scene with a blank backdrop, and short ways to fill it and look at it."""

    def __init__(self, native_pen=False):
        self.scene = Scene(native_pen)
        self.scene.layers.append(Drawable(Costume.blank()))
        self.warnings = []

    def costume(self, data, center=None, resolution=1.0):
        data = data.encode() if isinstance(data, str) else data
        return Costume(model.Costume("look", data, "svg", center, resolution), self.warnings.append)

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
            setattr(drawable, name, value)
        drawable.pose = None
        return drawable

    def pixels(self, zoom=1):
        """Rows of red, green and blue."""
        surface = pygame.Surface((round(480 * zoom), round(360 * zoom)), depth=32)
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


@pytest.fixture
def new_studio():
    return Studio
