"""The games' pictures, against geometry that is computed in another way."""

import numpy as np
import pytest
from games.game import started
from games.geometry import HORROR_PLANE, MAZE_PLANE, ROOM, bare_view, depths, wall_heights, wall_pixels

PILLARS = [
    "1111111111",
    "1S00000001",
    "1001000101",
    "1000000001",
    "1000110001",
    "1000000001",
    "1010000001",
    "1111111111",
]
POSES = [(1.5 + 1.5j, 0), (1.7 + 3.4j, 17), (8.2 + 6.1j, 205), (6.5 + 1.3j, 90), (3.3 + 6.4j, 311)]
PLAIN = {"horror": {"textured": 0, "fog": 0, "sight": 16, "overlap": 0}, "maze": {"textured": 0, "automatic": 0}}


@pytest.mark.parametrize(
    ("project", "plane", "columns"),
    [*(("horror", HORROR_PLANE, n) for n in (80, 120, 480)), *(("maze", MAZE_PLANE, n) for n in (120, 240, 480))],
)
def test_each_column_is_as_tall_as_its_depth_says(project, plane, columns):
    game = started(project, PILLARS, columns=columns, **PLAIN[project])
    for position, degrees in POSES:
        game["mode"], game["lampLight" if project == "horror" else "health"] = "playing", 1
        shown = wall_heights(bare_view(game.stand(position, degrees)), columns)
        expected = np.minimum(360 / depths(game["mapRows"], position, degrees, plane, columns), 360)
        assert shown == pytest.approx(expected, abs=2)


def test_horror_draws_no_wall_past_the_end_of_sight():
    game = started("horror", ROOM, textured=0, fog=0, overlap=0).stand(1.5 + 4.5j, 0).run(10)
    near = depths(game["mapRows"], 1.5 + 4.5j, 0, HORROR_PLANE, 120) <= game["View.sight"]
    assert 0 < near.sum() < 120
    assert list(wall_heights(bare_view(game), 120) > 0) == list(near)


def test_horror_walls_fade_with_distance():
    game = started("horror", ROOM, textured=0).run(10)
    reds = [bare_view(game.stand(complex(x, 4.5), 0))[180, 240, 0] for x in (8, 6.5, 5, 3)]
    assert reds == sorted(reds, reverse=True)
    assert reds[0] > 60 and reds[-1] < 5


@pytest.mark.parametrize(
    ("wall", "degrees", "color"),
    [("1", 0, (200, 100, 100)), ("1", 90, (150, 50, 50)), ("4", 180, (100, 100, 200)), ("5", 270, (50, 50, 150))],
)
def test_maze_plain_walls_have_the_tutorials_colours(wall, degrees, color):
    game = started("maze", [row.replace("1", wall) for row in ROOM], columns=120, **PLAIN["maze"])
    assert bare_view(game.stand(4.5 + 4.5j, degrees))[180, 240] == pytest.approx(color, abs=1)


def test_a_texture_reads_the_same_way_round_on_all_four_faces():
    quarters = {
        "textureRows": ["aabb", "aabb", "ccdd", "ccdd"],
        "inks": ["a ff0000", "b 00ff00", "c 0000ff", "d ffffff"],
    }
    game = started("maze", ["11111", "10001", "10S01", "10001", "11111"], automatic=0, **quarters)
    for degrees in (0, 90, 180, 270):
        game["mode"] = "playing"
        lit = bare_view(game.stand(2.5 + 2.5j, degrees)) > 128
        # The middle cell of the wall is 277 pixels wide and 240 high.
        corners = [lit[row, column].tolist() for row in (63, 297) for column in (105, 375)]
        assert corners == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
        assert lit[177:184:6, 237:244:6].reshape(4, 3).tolist() == corners


def test_trig_tables_do_not_change_the_picture():
    with_tables, without = (bare_view(started("maze", useTables=n, columns=120).stand(1.4 + 1.6j, 25)) for n in (1, 0))
    assert (with_tables == without).all()


@pytest.mark.parametrize(("project", "mark", "plane"), [("maze", "T", MAZE_PLANE), ("horror", "M", HORROR_PLANE)])
def test_a_wall_hides_just_the_part_of_a_billboard_that_is_behind_it(project, mark, plane):
    def view(pillar, mark):
        rows = ["1111111", f"1S0{pillar}001", f"10000{mark}1", "1000001", "1111111"]
        game = started(project, rows, columns=480, **PLAIN[project])
        if project == "horror":
            game["blackout"] = 1  # It holds still.
            game.runtime.sprites["Stalker"].variables["awake"].value = float(mark == "M")
            game["lampLight"] = 1 / 0.6**2
            game.run()
        return bare_view(game.stand(1.5 + 1.7j, 10)), game["mapRows"]

    def billboard(pillar):
        (there, rows), (absent, _) = view(pillar, mark), view(pillar, "0")
        return (there != absent).any(axis=2), rows

    (whole, _), (part, rows) = billboard("0"), billboard("1")
    part &= whole  # Drawing a wall again also hardens its top and bottom edges.
    clear = depths(rows, 1.5 + 1.7j, 10, plane, 480) > 4
    assert 0.2 < part.sum() / whole.sum() < 0.8
    assert not part[:, ~clear].any()
    assert (part[:, clear] == whole[:, clear]).mean() > 0.999


def test_a_door_slides_aside_from_the_middle_of_its_cell():
    game = started("maze", ["1111111", "1001001", "1S02001", "1001001", "1111111"], **PLAIN["maze"])
    assert float(game["View.depths"][240]) == pytest.approx(2)
    game.stand(1.6 + 2.5j, 0).hold("space").run(6)
    slid = game.clones("Door")[1]["slid"]
    across = (2 * np.arange(480) / 480 - 1) * MAZE_PLANE * 1.9 + 0.5
    assert 0.3 < slid < 0.7
    assert list(np.isclose(np.array(game["View.depths"], float), 1.9)) == list((slid <= across) & (across < 1))
    assert wall_pixels(game.picture())[180, 200]


def test_the_minimap_shows_ten_pixels_a_cell_the_player_and_the_heading():
    game = started("maze", PILLARS, columns=120).stand(2.5 + 3.55j, 0).run()
    picture = game.picture()
    walls = np.kron([[cell != "0" for cell in row] for row in game["mapRows"]], np.ones((10, 10)))
    wrong = abs(picture[:80, :100] - (50 + 50 * walls[..., None])).max(axis=2) > 1
    wrong[30:40, 20:47] = False
    assert not wrong.any()
    assert picture[35, 25].tolist() == [255, 0, 0]
    assert np.flatnonzero(picture[34:37, :100, 1].max(axis=0) > 150).max() == pytest.approx(45, abs=1)
