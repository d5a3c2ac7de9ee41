"""The mistakes in the two tutorials, which the games do not copy."""

import cmath
import math
import random

import numpy as np
import pytest
from games.game import blind, started
from games.geometry import ROOM, bare_view, wall_heights, wall_pixels


def test_horror_turns_by_the_degrees_that_are_worth_six_hundredths_of_a_radian():
    game = blind("horror", ROOM).hold("right arrow", frames=10)
    assert cmath.phase(game.heading) == pytest.approx(0.6, abs=0.001)
    assert complex(game["planeX"], game["planeY"]) == pytest.approx(game.heading * 0.66j)


@pytest.mark.parametrize(("keys", "way"), [("w", 1), ("s", -1), ("d", 1j), ("a", -1j), ("wd", cmath.sqrt(1j))])
def test_horror_strafes_as_fast_as_it_walks(keys, way):
    game = blind("horror", ROOM).stand(4.5 + 4.5j, 30).hold(*keys, frames=10)
    assert game.position - (4.5 + 4.5j) == pytest.approx(0.8 * way * game.heading)


def test_maze_wall_faced_squarely_has_one_height():
    game = started("maze", ROOM, textured=0).stand(6 + 4.5j, 0)
    heights = wall_heights(bare_view(game), 480)
    assert len(set(heights)) == 1
    assert heights[0] == pytest.approx(120, abs=1)


@pytest.mark.parametrize("degrees", [12, 25, -20])
def test_maze_wall_has_straight_edges_from_any_angle(degrees):
    game = started("maze", ROOM, textured=0).stand(7 + 5j, degrees)
    walls = wall_pixels(bare_view(game))
    for edge in (walls.argmax(axis=0), walls[::-1].argmax(axis=0)):
        line = np.polyval(np.polyfit(range(480), edge, 1), range(480))
        assert abs(edge[0] - edge[-1]) > 15
        assert edge == pytest.approx(line, abs=0.8)


@pytest.mark.parametrize(("degrees", "end"), [(10, 8.75 + 5.37j), (80, 5.37 + 8.75j)])
def test_maze_slides_along_a_wall_on_the_free_axis(degrees, end):
    start = 8.7 + 4.5j if degrees < 45 else 4.5 + 8.7j
    game = blind("maze", ROOM).stand(start, degrees).hold("w", frames=50)
    assert game.position == pytest.approx(end, abs=0.06)


@pytest.mark.parametrize(("project", "setting"), [("maze", "moveSpeed"), ("horror", "speed")])
@pytest.mark.parametrize("speed", [0.08, 0.7, 5])
def test_nobody_passes_through_a_corner_at_any_speed(project, setting, speed):
    rows = ["111111", "1S0101", "100101", "111001", "100001", "111111"]
    game, choice = blind(project, rows, **{setting: speed}), random.Random(1)
    for degrees in (45, *(choice.uniform(0, 360) for _ in range(12))):
        game.stand(2.5 + 2.5j, degrees).hold("w", frames=6)
        assert 1.25 <= game.position.real <= 2.75 and 1.25 <= game.position.imag <= 2.75


def test_maze_sky_and_ground_are_gradients():
    column = bare_view(started("maze", ROOM, columns=120).stand(1.5 + 4.5j, 0))[:, 240]
    sky, ground = column[:150], column[210:]
    assert (np.diff(sky, axis=0) >= -1).all() and (sky[-1] - sky[0]).min() > 20
    assert np.polyval(np.polyfit(range(150), sky, 1), 178) == pytest.approx((135, 206, 235), abs=2)
    assert np.polyval(np.polyfit(range(210, 360), ground, 1), 182) == pytest.approx((100, 155, 50), abs=2)
    assert ground[-1] == pytest.approx((100, 100, 50), abs=1)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_maze_has_no_wall_where_a_ray_leaves_the_map(degrees):
    game = started("maze", ["11011", "10001", "00S00", "10001", "11011"], textured=0, columns=120)
    game["mode"] = "playing"  # The game itself refuses such a map.
    picture = bare_view(game.stand(2.5 + 2.5j, degrees))
    assert wall_pixels(picture)[180, [10, 470]].all()
    assert picture[178, 240] == pytest.approx((135, 206, 235), abs=1)
    assert float(game["View.depths"][60]) == 16


@pytest.mark.parametrize("frame_rate", [10, 30, 125])
def test_maze_moves_by_the_time_that_has_passed(frame_rate):
    game = blind("maze", ROOM, frame_rate=frame_rate)
    assert game.hold("w", frames=frame_rate).position == pytest.approx(7.5 + 4.5j)
    assert game.hold("d", frames=frame_rate)["angle"] == pytest.approx(3)
    assert math.isclose(cmath.phase(game.heading), 3)
