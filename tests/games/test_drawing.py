"""The libraries that draw with the pen, pixel by pixel."""

import numpy as np
import pytest
from games.game import Game

Y, X = np.mgrid[179.5:-180:-1, -239.5:240]
"""The middle of each pixel, on the stage."""


@pytest.fixture
def ink(tmp_path_factory):
    """Runs some blocks, and gives how much black is in each pixel, from 0 to 1."""

    def draw(blocks):
        file = tmp_path_factory.mktemp("drawing") / "drawing.blk"
        script = f"use [shapes]\nuse [text]\nwhen flag clicked\nhide\nset pen color to [#000000]\n{blocks}"
        file.write_text(script, encoding="utf-8")
        return 1 - Game(file).run().picture()[..., 0] / 255

    return draw


@pytest.mark.parametrize(
    ("left", "top", "width", "height"),
    [(0, 0, 1, 1), (-7, 9, 3, 40), (10, 20, 10, 10), (-90, 5, 101, 25), (5, 90, 26, 150), (-240, 180, 480, 360)],
)
def test_a_rectangle_has_square_corners_and_no_holes(ink, left, top, width, height):
    inside = (left < X) & (left + width > X) & (top > Y) & (top - height < Y)
    drawn = ink(f"fill a rectangle at ({left}) ({top}) width ({width}) height ({height})")
    assert abs(drawn - inside).max() < 0.1


@pytest.mark.parametrize(
    "corners",
    [(-200, -150, 210, -100, 0, 170), (-220, 0, 220, 30, 220, -10), (0, 0, 0, 30, 40, 0), (-99, 0, 99, 0, 0, 9)],
)
def test_a_triangle_is_filled_to_its_edges(ink, corners):
    points = [complex(x, y) for x, y in zip(corners[::2], corners[1::2], strict=True)]
    sides = [((X + 1j * Y - points[n]) / (way := points[n - 1] - points[n])).imag * abs(way) for n in range(3)]
    depth = np.maximum(np.min(sides, axis=0), -np.max(sides, axis=0))
    drawn = ink("fill a triangle " + " ".join(f"({number})" for number in corners))
    assert drawn[depth > 1].min() > 0.9
    assert drawn[depth < -1.5].max() < 0.1


def test_a_triangle_with_no_area_draws_nothing(ink):
    assert not ink("fill a triangle (5) (5) (5) (5) (5) (5)\nfill a triangle (0) (0) (9) (9) (20) (20)").any()


def test_circles(ink):
    away = np.hypot(X - 30, Y + 20) - 50
    disc = ink("fill a circle at (30) (-20) radius (50)")
    assert abs(disc - (away < 0))[abs(away) > 1].max() < 0.1
    ring = ink("set pen size to (4)\ndraw a circle at (30) (-20) radius (50)")
    assert ring[abs(away) < 1].min() > 0.9 and ring[abs(away) > 3].max() < 0.1


def test_a_gradient_runs_evenly_from_edge_to_edge(ink):
    drawn = ink("fill a gradient from (100) (0) (0) (0) to (-100) (200) (0) (0)")
    assert not drawn[abs(Y) > 100].any()
    assert abs(drawn - (1 - (100 - Y) / 255))[abs(Y) < 100].max() < 0.02


def test_text_is_written_in_capitals_with_a_space_for_what_the_font_lacks(ink):
    rows = ink("write [L~t:] at (0) (0) height (6)")[173:180, 240:264] > 0.6
    assert ["".join(".#"[int(dot)] for dot in row) for row in rows] == [
        "#...........#####.......",
        "#.............#.........",
        "#.............#.....#...",
        "#.............#.........",
        "#.............#.........",
        "#.............#.....#...",
        "#####.........#.........",
    ]


def test_every_character_looks_different(ink):
    characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,:!?-+=/'()% "
    row = ink(f"write [{characters}] at (-240) (0) height (6)")[172:181]
    assert len({row[:, 6 * n : 6 * n + 6].tobytes() for n in range(len(characters))}) == len(characters)


def test_centred_text_has_as_much_on_each_side(ink):
    across = X[ink("set pen size to (2)\nwrite [HELLO] centred at (40) (0) height (24)") > 0.5]
    assert (across.min() + across.max()) / 2 == pytest.approx(40, abs=0.5)
