import pygame
import pytest

from blockvm.diagnostics import ProjectError
from blockvm.interpreter.player import Player
from blockvm.tools.formats import load_project
from blockvm.tools.window import Window

COUNTER = """
when flag clicked
n = 0
forever
  n += 1
  turn right (1) degrees
end
"""
ENDLESS = """
when flag clicked
n = 0
spin
define spin :: without screen refresh
forever
  n += 1
end
"""
RED, WHITE = (255, 0, 0), (255, 255, 255)


@pytest.mark.parametrize("frames", [0, 1, 7])
def test_it_plays_exactly_the_frames_asked_for(play, project, frames):
    assert play(project(COUNTER), frames=frames).runtime.originals[1].direction == 90 + frames


def test_stop_and_flag(play, project):
    def act(user):
        yield
        user.click_button("Stop")
        yield
        yield
        assert user.read("n") == "2"
        user.click_button("Go")
        yield
        assert user.read("n") == "1"

    play(project(COUNTER), act)


def test_a_pause_holds_scripts_keys_and_the_clock(play, project, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: now[0])

    def act(user):
        user.tap(pygame.K_F6)
        yield
        now[0] += 60
        user.tap(pygame.K_SPACE)
        yield
        assert user.read("n") == "1"
        user.tap(pygame.K_F6)
        yield
        assert (user.read("n"), user.runtime.clock.now) == ("2", 0)

    play(project(COUNTER + "when [space v] key pressed\nn = 100"), act, real_time=True)


def test_a_held_shortcut_acts_once(play, project):
    def act(user):
        user.key_down(pygame.K_F8)
        user.key_down(pygame.K_F8)
        yield
        assert int(user.read("n")) > 50

    play(project(COUNTER), act)


def test_the_frame_rate_is_the_projects_until_the_user_chooses(play, project):
    def act(user):
        rates = []
        for _ in range(4):
            rates.append((user.window.playback.fps, user.runtime.clock.frame_rate))
            user.click_button("Frames")
            yield
        assert rates == [(45, 45), (60, 60), (120, 120), (30, 30)]

    play(project(COUNTER, settings="frame_rate: 45"), act, fps=None)


def test_frames_keep_to_their_rate_though_sleep_is_inexact(play, project, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monkeypatch.setattr("time.sleep", lambda seconds: now.__setitem__(0, now[0] + seconds + 0.003))
    play(project(COUNTER), fps=10, frames=51)
    assert now[0] == pytest.approx(5, abs=0.01)


@pytest.mark.parametrize("event", [pygame.QUIT, pygame.KEYDOWN])
def test_a_loop_without_refresh_gives_way_to_stop_and_close(play, project, monkeypatch, event):
    monkeypatch.setattr("blockvm.interpreter.runtime.no_refresh.TIME_SLICE", float("inf"))
    run_frame = Player.step

    def step(player):
        pygame.event.post(pygame.Event(event, key=pygame.K_F7, scancode=0, unicode=""))
        run_frame(player)

    monkeypatch.setattr(Player, "step", step)
    runtime = play(project(ENDLESS), frames=2, real_time=True).runtime
    assert (runtime.clock.frame, len(runtime.scheduler.threads)) == ((1, 1) if event == pygame.QUIT else (2, 0))


def test_only_a_change_is_drawn(play, project):
    script = """
    when [h v] key pressed
    hide
    when [p v] key pressed
    set pen size to (20)
    set pen color to [#ff0000]
    pen down
    when [e v] key pressed
    erase all
    """

    def act(user):
        yield
        user.window.screen.surface.fill((1, 2, 3))
        yield
        yield
        assert user.color_at(0, 0) == (1, 2, 3)
        for key, color in (("h", WHITE), ("p", RED), ("e", WHITE)):
            user.tap(ord(key), key)
            yield
            yield
            assert user.color_at(0, 0) == color

    play(project(script), act, fps=1e9)


@pytest.mark.parametrize("scale", [0.5, 1, 2.5])
def test_the_stage_is_sharp_and_senses_alike_at_any_size(play, project, scale):
    def act(user):
        user.move(-100, 50)
        yield
        assert (user.runtime.mouse.x, user.runtime.mouse.y) == (-100, 50)
        assert (user.color_at(20 - 1.5 / scale, 0), user.color_at(20 + 1.5 / scale, 0)) == (RED, WHITE)

    play(project(""), act, scale=scale)


def test_a_side_panel_takes_room_from_the_stage(play, project):
    def act(user):
        user.width = 160
        user.window.lay_out()
        yield
        assert (user.rect, user.window.stage.rect) == ((320, 40, 160, 360), (0, 100, 320, 240))

    play(project(""), act)


def test_a_dropped_project_takes_over(play, project):
    other = project("when flag clicked\nn = 77", name="other")

    def act(user):
        user.post(pygame.DROPFILE, file=str(other))
        yield
        assert user.read("n") == "77"

    assert "n" in play(project(COUNTER), act).runtime.stage.variables


@pytest.mark.parametrize("name", ["notes.sb3", "missing.sb3", "photo.png"])
def test_a_dropped_file_that_is_no_project_is_explained(play, project, tmp_path, name):
    for file in ("notes.sb3", "photo.png"):
        (tmp_path / file).write_bytes(b"\x89 not a project")

    def act(user):
        user.post(pygame.DROPFILE, file=str(tmp_path / name))
        yield
        yield
        assert user.read("n") == "3"
        assert {problem.severity for problem in user.problems} == {"warning"}
        assert user.color_at(220, 165) != WHITE
        user.click(220, 165)
        yield
        yield
        assert user.color_at(220, 165) == WHITE

    play(project(COUNTER), act)


def test_another_player_goes_on_without_a_green_flag(play, project):
    folder = project(COUNTER)
    successor = Player(load_project(folder, print), print, engine="python")
    assert play(folder, frames=3, after_frame=lambda player: successor) is successor
    assert (successor.runtime.clock.frame, successor.runtime.scheduler.threads) == (2, [])


def test_with_no_display_it_says_to_use_headless(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no such driver")
    with pytest.raises(ProjectError, match="--headless"):
        Window("test", 1, 30, True, print)
