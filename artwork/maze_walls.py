"""The walls of the garden maze, as letters. Their colours are the `inks` in maze/View.blk."""

import numpy as np

from artwork.pictures import Texture, noise, save_textures

SIZE = 32
Y, X = np.mgrid[:SIZE, :SIZE]


def masonry(height: int, faces: str, lit_edge: str, mortar: str) -> Texture:
    course = np.searchsorted(np.arange(height, SIZE - 1, height), Y, side="right")
    along = X + 8 * (course % 2)
    wall = np.array(list(faces))[course * 2 + along // 16 % 2]
    wall[(Y % height == 0) | (along % 16 == 1)] = lit_edge
    wall[(Y % height == height - 1) | (along % 16 == 0) | (Y == SIZE - 1)] = mortar
    return wall


def bricks() -> Texture:
    return masonry(8, "abcaabac", "d", "e")


def stone() -> Texture:
    return masonry(16, "fggf", "h", "i")


def door() -> Texture:
    wall = np.where(X % 5 == 0, "l", np.where(X // 5 % 2, "j", "k"))
    wall[(Y // 3 == 2) | (Y // 3 == 8) | (X % 31 == 0) | (Y % 31 == 0)] = "m"
    wall[((Y == 7) | (Y == 25)) & (X % 5 == 3)] = "w"
    wall[abs(np.hypot(X - 6, Y - 17) - 2.3) < 0.7] = "y"
    return wall


def gateway(is_open: bool) -> Texture:
    wall, arch = stone(), np.hypot(X - 15.5, np.minimum(Y - 14, 0))
    wall[arch < 13] = "y"
    inside = np.array(list("wwvvuutt"))[np.minimum(np.hypot(X - 15.5, (Y - 19) / 1.5) / 1.5, 7).astype(int)]
    wall[arch < 11] = (inside if is_open else np.where((X % 4 == 1) | (Y % 9 == 3), "m", "n"))[arch < 11]
    return wall


def hedge() -> Texture:
    leaves = noise(X.shape, 12, 9, 2) + 0.9 - Y / 19
    wall = np.array(list("opqr"))[np.digitize(leaves, (-0.6, 0.05, 0.7))]
    for x, y in ((5, 7), (21, 12), (12, 20), (27, 23)):
        wall[abs(X - x) + abs(Y - y) <= 1] = "s"
        wall[y, x] = "y"
    return wall


def banner() -> Texture:
    wall, aside = stone(), abs(X - 15.5)
    wall[(aside < 8) & (Y > 3) & (28 - aside * 0.7 > Y)] = "x"
    wall[(aside < 10) & (Y == 3)] = wall[aside + abs(Y - 13) * 0.7 < 4.6] = "y"
    return wall


def ivy() -> Texture:
    wall, reach = bricks(), 12 + 7 * noise(X.shape, 5, 1, 3) + 6 * noise(X.shape, 20, 1, 4)
    wall[reach + 1 > Y] = "o"
    wall[reach > Y] = np.where(noise(X.shape, 14, 10, 5) > 0, "q", "p")[reach > Y]
    return wall


def make() -> None:
    walls = [bricks(), door(), gateway(False), stone(), hedge(), banner(), ivy(), gateway(True)]
    save_textures(walls, "maze/textures.txt")
