"""The walls of the horror maze, as letters. Their colours are the `inks` in horror/View.blk.

Upright streaks cost the pen nothing, and every change of colour down a column costs a stroke.
"""

import numpy as np

from artwork.pictures import Field, Texture, noise, save_textures

SIZE = 48
Y, X = np.mgrid[:SIZE, :SIZE]
SIGNS = {
    "EXIT": ["### # # ### ###", "#   # #  #   # ", "##   #   #   # ", "#   # #  #   # ", "### # # ###  # "],
    "RUN": ["###  #  # #  #", "#  # #  # ## #", "#  # #  # ## #", "###  #  # # ##", "# #  #  # # ##", "#  #  ##  #  #"],
    "hand": ["  # #  ", "# # # #", "# # # #", "# # # #", "#######", " ######", " ##### ", "  ###  "],
}


def ragged(bumps: int, seed: int) -> Field:
    """A number from about -1 to 1 for each column."""
    return noise(X.shape, bumps, 1, seed)


def stencil(wall: Texture, sign: str, left: int, top: int, ink: str, scale: int = 1, drip: int = 0) -> Texture:
    marks = np.kron([[mark == "#" for mark in row] for row in SIGNS[sign]], np.ones((scale, scale)))
    for y, x in np.argwhere(marks):
        run = round(drip * max(ragged(SIZE, 8)[0, left + x], 0) ** 2)
        wall[top + y : top + y + 1 + run, left + x] = ink
    return wall


def plaster() -> Texture:
    """Striped paper with damp running down it, above wooden panels."""
    wall = np.where(X % 8 < 3, "b", "a")
    wall[11 + 9 * ragged(9, 1) + 7 * ragged(40, 2) > Y] = "c"
    wall[4 + 3 * ragged(7, 3) + 3 * ragged(30, 4) > Y] = "d"
    wall[Y >= 31] = "e"
    wall[Y >= 33] = np.where(X % 12 == 0, "k", np.where(ragged(40, 5) > 0, "f", "g"))[Y >= 33]
    wall[Y >= 45] = "k"
    return wall


def bricks() -> Texture:
    course = Y // 12
    along = X + 12 * (course % 2)
    wall = np.array(list("mnmonomn"))[course * 2 + along // 24 % 2]
    wall[(6 + 14 * ragged(24, 6) > Y) & (ragged(6, 7) > 0)] = "d"
    wall[(Y % 12 == 11) | (along % 24 == 0)] = "k"
    return wall


def door() -> Texture:
    wall = np.where(ragged(30, 9) > 0.1, "i", "j")
    wall[36 + 9 * ragged(20, 10) < Y] = "u"
    wall[(X % 47 < 3) | (X > 44) | (Y < 2) | (Y == 20) | (Y == 40)] = "k"
    wall[7:16, 15:33] = np.where(X % 4 == 1, "j", "k")[7:16, 15:33]
    wall[23:33, 6:13] = "k"
    wall[24:26, 8:11] = "l"
    wall[28:31, 9] = "e"
    return wall


def way_out() -> Texture:
    wall = plaster()
    wall[11:, 11:37] = "k"
    wall[13:, 13:35] = "w"
    for step in range(5):
        wall[45 - 4 * step : 48 - 4 * step, 13:35] = "yz"[step < 2]
    wall[2:9, 15:33] = "k"
    return stencil(wall, "EXIT", 16, 3, "x")


def portrait() -> Texture:
    wall = plaster()
    wall[6:28, 14:34] = "e"
    wall[8:26, 16:32] = "k"
    wall[np.hypot((X - 23.5) / 4.6, (Y - 16) / 6.6) < 1] = "p"
    wall[13:16, 20:23] = wall[13:16, 25:28] = wall[18:22, 23:25] = "k"
    wall[14, 21] = wall[14, 26] = "l"
    return wall


def cell_window() -> Texture:
    wall = bricks()
    wall[12:30, 11:37] = np.where(X % 5 == 1, "i", "k")[12:30, 11:37]
    wall[19, 23] = wall[19, 28] = "w"
    return wall


def make() -> None:
    warning = stencil(plaster(), "RUN", 10, 11, "r", scale=2, drip=12)
    hands = plaster()
    for left, top in ((6, 16), (19, 11), (33, 18)):
        stencil(hands, "hand", left, top, "r", drip=14)
    walls = [plaster(), door(), way_out(), warning, hands, portrait(), bricks(), cell_window()]
    save_textures(walls, "horror/textures.txt")
