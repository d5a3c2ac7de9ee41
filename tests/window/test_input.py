import ctypes
import sys

import pygame
import pytest

from blockvm.tools.window.keys import names_of

CLICKS = "shared variable [clicks v] = 0\nwhen this sprite clicked\nclicks += 1"
ASK = """
shared variable [got v] = [nothing]
shared variable [keys v] = 0
when flag clicked
ask [Name?] and wait
got = (answer)
when [any v] key pressed
keys += 1
"""


@pytest.fixture
def shifted(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield lambda key: names_of(
        pygame.Event(pygame.KEYDOWN, key=ord(key), unicode=key, mod=pygame.KMOD_LSHIFT, scancode=0)
    )
    pygame.display.quit()


@pytest.mark.parametrize(("key", "name"), [("1", "!"), ("/", "?"), ("a", "A"), ("é", "é")])
def test_shift_changes_a_digit_or_a_mark_although_sdl_does_not(shifted, key, name):
    if sys.platform == "win32" and ctypes.windll.user32.VkKeyScanW(ord("?")) != 0x1BF:
        pytest.skip("it needs a US keyboard")
    assert shifted(key) == [name]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows itself is asked")
def test_shift_gives_the_digits_on_an_azerty_keyboard(shifted, monkeypatch):
    monkeypatch.setattr(pygame.key, "ScancodeWrapper", lambda places: {pygame.K_a: list(places)[pygame.KSCAN_Q]})
    assert shifted("1") == ["1"]


@pytest.mark.parametrize(("script", "stops"), [("", 1), (ASK, 0)])
def test_an_input_method_goes_off_when_the_focus_comes_unless_a_question_is_open(
    play, project, monkeypatch, script, stops
):
    def act(user):
        yield
        calls = []
        monkeypatch.setattr(pygame.key, "stop_text_input", lambda: calls.append("stop"))
        user.post(pygame.WINDOWFOCUSGAINED)
        yield
        assert len(calls) == stops

    play(project(script), act)


@pytest.mark.parametrize(
    ("key", "text", "scancode", "names"),
    [
        (pygame.K_a, "a", pygame.KSCAN_A, {"A"}),
        (pygame.K_a, "\x01", pygame.KSCAN_A, {"A"}),
        (pygame.K_z, "z", pygame.KSCAN_W, {"Z"}),
        (ord("ц"), "ц", pygame.KSCAN_W, {"Ц", "W"}),
        (ord("ö"), "ö", pygame.KSCAN_SEMICOLON, {"Ö"}),
        (pygame.K_1, "!", pygame.KSCAN_1, {"!"}),
        (pygame.K_KP7, "", pygame.KSCAN_KP_7, {"7"}),
        (pygame.K_KP_ENTER, "\r", pygame.KSCAN_KP_ENTER, {"enter"}),
        (pygame.K_LEFT, "", pygame.KSCAN_LEFT, {"left arrow"}),
        (pygame.K_LSHIFT, "", pygame.KSCAN_LSHIFT, {"shift"}),
        (pygame.K_TAB, "\t", pygame.KSCAN_TAB, set()),
        (pygame.K_ESCAPE, "\x1b", pygame.KSCAN_ESCAPE, {"escape"}),
    ],
)
def test_keys_have_scratchs_names(play, project, key, text, scancode, names):
    def act(user):
        user.key_down(key, text, scancode)
        yield
        assert user.runtime.keyboard.held == names
        user.key_up(key, scancode)
        yield
        assert not user.runtime.keyboard.held

    play(project(""), act)


def test_escape_starts_its_own_hat(play, project):
    def act(user):
        user.tap(pygame.K_ESCAPE)
        yield
        assert user.read("n") == "1"

    play(project("when [escape v] key pressed\nn = 1"), act)


@pytest.mark.parametrize(("answer", "closes"), [("stop [all v]", True), ("n = 1", False)])
def test_escape_closes_the_window_if_the_project_stops_for_it(play, project, answer, closes):
    frames = []

    def after_frame(player):
        frames.append(player.runtime.clock.frame)
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE, unicode="", scancode=0, mod=0))
        return player

    script = f"when flag clicked\nwait (99) seconds\nwhen [escape v] key pressed\n{answer}"
    play(project(script), frames=5, after_frame=after_frame)
    assert len(frames) == (1 if closes else 5)


def test_the_shortest_tap_lasts_one_frame(play, project):
    script = """
    when flag clicked
    forever
      if <<key [a v] pressed?> and <mouse down?>> then
        n += 1
      end
      turn right (1) degrees
    end
    """

    def act(user):
        user.tap(pygame.K_a, "a")
        user.click(100, 100)
        yield
        yield
        assert user.read("n") == "1"

    play(project(script), act)


def test_losing_focus_lets_go_of_everything(play, project):
    def act(user):
        user.key_down(pygame.K_w, "w")
        user.press(0, 0)
        yield
        assert user.runtime.mouse.down
        user.post(pygame.WINDOWFOCUSLOST)
        yield
        assert not (user.runtime.keyboard.held or user.runtime.mouse.down)

    play(project(""), act)


def test_the_wheel_starts_the_arrow_hats(play, project):
    def act(user):
        user.move(0, 0)
        user.post(pygame.MOUSEWHEEL, y=-1)
        yield
        assert (user.read("n"), user.runtime.keyboard.held) == ("1", set())

    play(project("when [down arrow v] key pressed\nn = 1"), act)


@pytest.mark.parametrize(("draggable", "place", "clicks"), [("true", (95, 45), "0"), ("false", (0, 0), "1")])
def test_a_drag_is_no_click(play, project, draggable, place, clicks):
    def act(user):
        user.press(5, 5)
        yield
        user.move(100, 50)
        yield
        user.release()
        user.move(0, -100)
        yield
        assert ((user.sprite.x, user.sprite.y), user.read("clicks"), user.sprite.dragging) == (place, clicks, False)

    play(project(CLICKS, f"draggable: {draggable}"), act)


def test_a_draggable_sprite_can_be_clicked(play, project):
    def act(user):
        user.click(5, 5)
        yield
        assert user.read("clicks") == "1"

    play(project(CLICKS, "draggable: true"), act)


def test_the_ask_box_takes_what_an_input_method_composes(play, project):
    def act(user):
        yield
        user.post(pygame.TEXTEDITING, text="ni hao", start=6, length=0)
        user.tap(pygame.K_BACKSPACE)
        user.tap(pygame.K_RETURN)
        yield
        yield
        assert user.read("got") == "nothing"
        user.post(pygame.TEXTINPUT, text="你好")
        user.tap(pygame.K_RETURN)
        yield
        assert (user.read("got"), user.read("keys")) == ("你好", "0")
        yield
        user.tap(pygame.K_a, "a")
        yield
        assert user.read("keys") == "1"

    play(project(ASK, "visible: false"), act)


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        ([pygame.K_BACKSPACE], "ab!"),
        ([pygame.K_HOME, pygame.K_DELETE], "!bc"),
        ([pygame.K_HOME, pygame.K_BACKSPACE, pygame.K_RIGHT], "a!bc"),
        ([(pygame.K_LEFT, pygame.KMOD_SHIFT)] * 2, "a!"),
        ([(pygame.K_a, pygame.KMOD_CTRL)], "!"),
        ([(key, pygame.KMOD_CTRL) for key in (pygame.K_a, pygame.K_x, pygame.K_v, pygame.K_v)], "abcabc!"),
    ],
)
def test_an_answer_can_be_edited(play, project, keys, answer):
    def act(user):
        yield
        user.post(pygame.TEXTINPUT, text="abc")
        for key, mod in (each if isinstance(each, tuple) else (each, 0) for each in keys):
            user.tap(key, mod=mod)
        user.post(pygame.TEXTINPUT, text="!")
        user.click(200, -140)
        yield
        assert user.read("got") == answer

    play(project(ASK), act)


def test_a_click_on_the_stage_gives_the_keys_back_to_the_project(play, project):
    def act(user):
        yield
        user.click(100, 100)
        user.tap(pygame.K_RETURN)
        yield
        assert (user.read("got"), user.read("keys")) == ("nothing", "1")

    play(project(ASK), act)


def test_a_click_locks_the_pointer_and_escape_only_frees_it(play, project):
    script = """
        when flag clicked
        set pointer lock [enabled v]
        forever
          turned += mouse x
        end
        when [escape v] key pressed
        stop [all v]
    """

    def act(user):
        user.click(0, 0)
        yield
        assert not pygame.mouse.get_visible()
        user.post(pygame.MOUSEMOTION, pos=(0, 0), rel=(30, 0))
        user.click_button("Stop")
        yield
        assert float(user.read("turned")) > 0
        user.tap(pygame.K_ESCAPE)
        yield
        assert pygame.mouse.get_visible() and user.window.playback.running

    play(project(script), act)


def test_a_wide_stage_gets_a_wide_window(play, project):
    def act(user):
        stage = user.window.stage.rect
        user.post(pygame.MOUSEBUTTONDOWN, pos=(stage.right - 20, stage.centery), button=pygame.BUTTON_RIGHT)
        yield
        assert (stage.size, user.runtime.mouse.x, user.runtime.mouse.buttons) == ((640, 360), 300, {2})

    play(project("", settings="stage_width: 640"), act)


def test_a_tiny_stage_is_enlarged_only_so_far(play, project):
    def act(user):
        yield
        assert user.window.stage.rect.size == (16, 16)

    play(project("when flag clicked\nsay [hi]", settings="stage_width: 1\nstage_height: 1"), act)
