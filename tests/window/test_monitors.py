import pygame
import pytest

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.player import Player
from blockvm.interpreter.values import to_value
from blockvm.model import Monitor
from blockvm.stage.text.fonts import Fonts
from blockvm.tools.formats import load_project
from blockvm.tools.window.monitors import Monitors, picture
from blockvm.tools.window.monitors.readings import label_of, rounded_text_of
from blockvm.tools.window.painter import Painter

DATA = "shared variable [n v] = 0\nvariable [own v] = [mine]\nshared list [items v]\nend\n"
ORANGE, WHITE = (255, 140, 26), (255, 255, 255)


def variable(name="n", **details):
    return Monitor("data_variable", {"VARIABLE": name}, **details)


def items(**details):
    return Monitor("data_listcontents", {"LIST": "items"}, mode="list", **details)


@pytest.fixture
def runtime(project):
    return Player(load_project(project(DATA), print), print, engine="python").runtime


def show(runtime, *monitors):
    runtime.monitors[:] = monitors
    views = Monitors(runtime, Painter(Fonts(), 1))
    views.update()
    return views


@pytest.mark.parametrize(
    ("value", "text"),
    [(1 / 3, "0.333333"), (0.1 + 0.2, "0.3"), (-1e-9, "0"), (1e21, "1e+21"), (True, "true"), ("0.12345678",) * 2],
)
def test_only_numbers_are_rounded(value, text):
    assert rounded_text_of(to_value(value)) == text


@pytest.mark.parametrize(
    ("monitor", "label", "text"),
    [
        (variable("own", sprite="A"), "A: own", "mine"),
        (Monitor("motion_direction", sprite="A"), "A: direction", "90"),
        (Monitor("looks_costumenumbername", {"NUMBER_NAME": "name"}, "A"), "A: costume name", "square"),
        (Monitor("sensing_current", {"CURRENTMENU": "DAYOFWEEK"}), "day of week", "5"),
        (Monitor("music_getTempo"), "tempo", "60"),
    ],
)
def test_reporters(runtime, monitor, label, text):
    assert (label_of(monitor), show(runtime, monitor).shown[0].contents()) == (label, text)


def test_no_block_breaks_a_monitor_or_is_carried_out_by_one(runtime):
    monitors = [Monitor(opcode, sprite="A", x=0, y=0) for opcode in [*BLOCKS, "foreign_block"]]
    shown = show(runtime, *monitors, variable("gone"), variable(sprite="Gone")).shown
    assert {"sensing_timer", "sensing_answer", "looks_size"} <= {view.monitor.opcode for view in shown}
    assert {BLOCKS[view.monitor.opcode].shape.name for view in shown} == {"REPORTER", "BOOLEAN"}


def test_a_screenshot_has_them_unless_asked_not_to(runtime):
    runtime.monitors.append(variable(mode="large", x=100, y=50))
    assert picture(runtime, True).get_at((104, 62))[:3] == ORANGE
    assert picture(runtime, False).get_at((104, 62))[:3] == WHITE


def test_only_a_change_is_painted(runtime):
    views = show(runtime, variable(), items())
    assert not views.update()
    for value in (1.0, True, to_value("1.0")):
        runtime.stage.variables["n"].value = value
        assert views.update()
        runtime.stage.lists["items"][:] = [value]
        assert views.update()
        assert not views.update()
    runtime.monitors[0].visible = False
    assert views.update()
    assert len(views.shown) == 1


def test_monitors_with_no_position_keep_clear_of_the_others(runtime):
    rects = [view.rect for view in show(runtime, variable(), variable(x=5, y=5), items(), items(), variable()).shown]
    assert all(len(rect.collidelistall(rects)) == 1 and pygame.Rect(0, 0, 480, 360).contains(rect) for rect in rects)


@pytest.mark.parametrize(
    "value", ["x" * 1_000_000, "\n" * 5000, "\0\ud800", "", float("nan"), float("inf")], ids="{!a:.9}".format
)
def test_awkward_values_and_sizes_make_pictures_of_a_bounded_size(runtime, value):
    runtime.stage.variables["n"].value = value
    runtime.stage.lists["items"][:] = [value] * 200_000
    sliders = [
        variable(mode="slider", slider_min=low, slider_max=high) for low, high in ((5, 5), (9, 1), (-1e308, 1e308))
    ]
    lists = [items(width=1e9, height=1e9), items(width=-5, height=1, x=1e300, y=-1e300)]
    views = show(runtime, variable(), variable(mode="large"), *sliders, *lists)
    for view in views.shown:
        view.press((view.size[0] - 3, view.size[1] - 8))
        assert max(view.picture.size) < 1000
    views.draw(pygame.Surface((480, 360)))


def test_a_list_scrolls_to_its_end_and_follows_when_it_shrinks(runtime):
    rows = runtime.stage.lists["items"]
    rows += map(float, range(1, 200_001))
    views = show(runtime, items(x=0, y=0))
    views.scroll((50, 100), -1)
    assert views.shown[0].contents()[-1][0] == "3"
    views.press((97, 30))
    views.drag((97, 500))
    assert views.shown[0].contents()[-1][-1] == "200000"
    del rows[2:]
    assert views.shown[0].contents()[-1] == ["1", "2"]


@pytest.mark.parametrize(("whole_steps", "middle"), [("true", "3"), ("false", "2.5")])
def test_a_slider_sets_its_variable_and_hides_the_click(play, project, whole_steps, middle):
    monitor = f"{{variable: n, mode: slider, x: 0, y: 0, slider_max: 5, whole_steps: {whole_steps}}}"

    def act(user):
        yield
        user.press(-240 + 73.5, 180 - 31)
        yield
        assert (user.read("n"), user.runtime.mouse.down) == (middle, False)
        user.move(200, 0)
        user.release()
        user.move(-240, 0)
        yield
        assert user.read("n") == "5"

    play(project(DATA, settings=f"monitors: [{monitor}]"), act, scale=2)
