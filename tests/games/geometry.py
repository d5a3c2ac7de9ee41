"""What a picture should show, worked out without stepping along any ray, and what it does show."""

import cmath
import math

import numpy as np

HORROR_PLANE = 0.66
MAZE_PLANE = math.tan(math.radians(30))
ROOM = ["1111111111", *["1000000001"] * 3, "1000S00001", *["1000000001"] * 4, "1111111111"]


def depths(rows, position, degrees, plane, columns):
    """Meets each column's line of sight with every wall's square, and keeps the nearest."""
    corners = np.array([(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != "0"])
    rays = cmath.rect(1, math.radians(degrees)) * (1 + 1j * plane * (2 * np.arange(columns) / columns - 1))
    rays = np.stack([rays.real, rays.imag], axis=1)[:, None]
    with np.errstate(divide="ignore"):
        meetings = [(corners + edge - (position.real, position.imag)) / rays for edge in (0, 1)]
    enters, leaves = np.minimum(*meetings).max(axis=2), np.maximum(*meetings).min(axis=2)
    return np.where((enters <= leaves) & (enters > 0), enters, np.inf).min(axis=1)


def wall_pixels(picture):
    """Where a picture has the plain red of wall 1, in any light."""
    red, green, blue = np.moveaxis(picture, 2, 0)
    return (red > 1.5 * green) & (abs(green - blue) < 20) & (red > red[180] / 2) & (red > 20)


def wall_heights(picture, columns):
    return wall_pixels(picture).sum(axis=0).reshape(columns, -1).mean(axis=1)


def bare_view(game):
    """The pen's picture, without what lies over it."""
    if "angle" in game.runtime.stage.variables:
        game.run()["mode"] = "still"
    game.run()
    for sprite in game.runtime.sprites.values():
        sprite.set_visible(False)
    return game.picture()
