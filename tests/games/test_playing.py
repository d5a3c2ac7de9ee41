"""The rules of the games, and whole games played from recorded keys."""

import pytest
from games.game import Game, blind, recording, started
from games.geometry import ROOM

from blockvm.interpreter.player import has_native_extra
from blockvm.tools import bundled

TUTORIAL_MAPS = {
    "horror": "1111111111 1000000001 1011110101 1010000101 1010111101 1000000001 1010000001 1111111111",
    "maze": "1111111111 1000000001 1011010101 1010000101 1000110001 "
    "1010000101 1011010101 1000000001 1010101001 1111111111",
}


def sounds_of(game):
    """A list that gains the frame and the name of each sound that starts."""
    played = []
    game.runtime.sounds.speaker.play = lambda sound, tone: played.append((game.frame, sound.name))
    return played


@pytest.mark.parametrize(
    ("name", "ending", "levels"),
    [("horror-win", "escaped", 3), ("horror-loss", "caught", 1), ("maze-win", "won", 2), ("maze-loss", "lost", 1)],
)
def test_recorded_keys_play_to_an_ending_and_space_starts_again(name, ending, levels):
    project, events = name.partition("-")[0], recording(name)
    game, seen = Game(project, events, draws=False), set()
    assert game.run().screen == "title"
    while game.frame < events[-1]["frame"] + 90:
        seen.add(game.run()["level"])
    assert (game.screen, game["mode"], len(seen)) == (ending, "over", levels)
    game.hold("space").run(2)
    assert (game.screen, game["mode"], game["level"], game.position) == (None, "playing", 1, 1.5 + 1.5j)


@pytest.mark.skipif(not has_native_extra(), reason="needs the native extra")
@pytest.mark.parametrize("project", ["horror", "maze"])
def test_both_engines_play_the_same_game(project):
    python, native = (Game(project, recording(f"{project}-win"), engine=e).run(25) for e in ("python", "native"))
    assert python.clones("View") == native.clones("View")
    assert abs(python.picture() - native.picture()).max() <= 2


@pytest.mark.parametrize("project", TUTORIAL_MAPS)
def test_the_first_level_has_the_tutorials_walls_and_start(project):
    game = blind(project)
    assert " ".join(game["mapRows"]).translate(str.maketrans("2345678", "0111111")) == TUTORIAL_MAPS[project]
    assert (game.position, game.heading) == (1.5 + 1.5j, 1)


@pytest.mark.parametrize("project", ["horror", "maze"])
@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (["1111", "1S001", "1111"], "Row 2 must be as long as row 1."),
        (["1111", "1S00", "1111"], "The border must be all wall, but row 2 has a gap."),
        (["1111", "1001", "1111"], "The start must be on a floor cell."),
    ],
)
def test_a_bad_map_is_explained(project, rows, problem):
    game = blind(project, rows)
    assert game.said == [problem]
    assert game["mode"] != "playing"


def test_horror_door_opens_only_with_the_key():
    game = blind("horror", ["1111111", "1K0S023", "1111111"])
    assert game.hold("w", frames=80).position.real < 5
    assert game.runtime.sprites["Caption"].costume_name == "locked"
    assert game.hold("s", frames=45)["Player.hasKey"] == 1


def test_horror_monster_is_hidden_until_a_place_broadcasts_it_once():
    game = blind("horror", ["11111", "1S0F1", "11111"])
    monster, played = game.runtime.sprites["Monster"], sounds_of(game)
    assert not any(game.run() and monster.visible for _ in range(60))
    game.hold("w", frames=25)
    assert any(game.run() and monster.visible for _ in range(60))
    game.hold("s", frames=25).hold("w", frames=25).run(60)
    assert not monster.visible
    assert [name for _, name in played].count("shriek") == 1


def test_horror_stalker_keeps_to_the_corridors_and_the_heart_quickens():
    game = blind("horror", ["11111111111", "1SK00000001", "11111111101", "1000000M001", "11111111111"])
    played = sounds_of(game)
    game.run(70).hold("w", frames=8)
    while game["mode"] == "playing" and game.frame < 900:
        assert game.run()["mapRows"][int(game["Stalker.walkerY"])][int(game["Stalker.walkerX"])] == "0"
    assert game["mode"] == "ending"
    beats = [frame for frame, name in played if name == "heartbeat"]
    assert beats[1] - beats[0] > 2 * (beats[-1] - beats[-2])
    assert [name for _, name in played if "drone" in name][:2] == ["drone again", "drone"]


def test_maze_guard_patrols_then_chases_then_attacks():
    game = blind("maze", ["1111111", "1S00001", "1111101", "1G00P01", "1111111"])
    places = [game.run().clones("Guard")[1]["walkerX"] for _ in range(170)]
    assert 4 <= max(places) <= 4.5 and places[-1] < 3
    game.stand(5.5 + 3.5j, 180)
    states = [game.run().clones("Guard")[1]["state"] for _ in range(65)]
    assert list(dict.fromkeys(states)) == ["chase", "attack"]
    assert game["health"] == 2


def test_maze_door_shuts_by_itself_but_not_on_the_player():
    game = blind("maze", ["111111", "1S2001", "111111"])
    played = sounds_of(game)
    game.hold("w", frames=24).run(200)
    assert 2 < game.position.real < 3
    assert game.clones("Door")[1]["slid"] == 1
    game.hold("w", frames=30).run(60)
    assert game.clones("Door")[1]["slid"] == 0
    assert {name for _, name in played} == {"door", "step", "bump"}


def test_maze_gate_opens_when_every_gem_is_found():
    game = blind("maze", ["111111", "1D0SD3", "111111"]).hold("w", frames=30)
    assert (game["gems"], game["mode"]) == (1, "playing")
    assert game.hold("s", frames=35).hold("w", frames=40).screen == "won"


@pytest.mark.parametrize(("frame_rate", "columns"), [(10, 120), (30, 240)])
def test_maze_widens_its_columns_when_frames_are_slow(frame_rate, columns):
    game = started("maze", ROOM, frame_rate, textured=0, columns=240, showMap=0)
    assert game.run(frame_rate)["View.columns"] == columns
    assert game.hold("2").run(frame_rate)["View.columns"] == 240


@pytest.mark.parametrize("project", ["horror", "maze"])
def test_a_quick_computer_gets_more_columns(project):
    game = started(project, ROOM, textured=0, columns=120)
    game.runtime.sprites["View"].variables["detail._spent"].value = 30.0
    assert game.run(30)["View.columns"] == 240


@pytest.mark.parametrize("project", ["horror", "maze"])
def test_the_mouse_turns_the_camera_only_once_it_is_locked(project):
    game = blind(project, ROOM)
    game.runtime.mouse.move_to(100, 0)
    assert game.run(2).heading == 1
    game.runtime.mouse.set_button(True)
    game.runtime.mouse.move_to(100, 0)
    assert game.run(3).heading == pytest.approx(0.766 + 0.643j, abs=0.01)


@pytest.mark.parametrize("project", ["horror", "maze"])
@pytest.mark.parametrize("best", [0, 5, 999])
def test_a_win_keeps_the_better_time(project, best):
    events = recording(f"{project}-win")
    game = Game(project, events, {"☁ best time": best}, draws=False).run(events[-1]["frame"] + 90)
    assert game["☁ best time"] == (5 if best == 5 else pytest.approx(events[-1]["frame"] / 30, abs=3))


def test_maze_quits_on_escape_and_not_on_e():
    game = blind("maze")
    assert game.hold("e").run(2).runtime.scheduler.threads
    assert not game.hold("escape").run(2).runtime.scheduler.threads


def test_the_pupils_raycaster_is_about_twenty_lines_and_walks():
    lines = (bundled.PROJECTS / "raycaster" / "View.blk").read_text(encoding="utf-8").splitlines()
    assert len([line for line in lines if line and not line.startswith("//")]) <= 20
    game = Game("raycaster").run()
    before = game.picture()
    assert abs(game.hold("w", frames=10).position - (1.5 + 1.5j)) == pytest.approx(0.8)
    assert (game.picture() != before).any()


def test_pen_art_has_as_many_petals_as_it_says():
    game = Game("pen-art", settings={"petals": 3}).run().hold("space").run()
    flower = game.picture().max(axis=2)[10:-10, 70:-70] > 150
    assert flower.sum() > 5000
    assert (flower != flower.T[::-1]).sum() < 0.2 * flower.sum()
