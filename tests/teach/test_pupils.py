"""Python as pupils write it: it does what they meant, or tells them what to change."""

import builtins
import inspect
import subprocess
import sys
import time
from textwrap import dedent, indent

import pytest

import blockvm
from blockvm import ProjectError, load
from blockvm.tools import gallery
from blockvm.tools.window import Window

PROGRAM = """import random, time
from time import sleep
from blockvm import *

class 舞台(Stage):
    分数 = Variable(0)
    速度 = Variable(0.5)
    名字 = Variable("小明")
    数 = List([3, 1, 2])
    grid = List([[0, 0], [0, 0]])

class 苹果(Sprite, x=100):
    seeds = Variable(5)

class 小猫(Sprite):
    @when_flag_clicked
    def start(self):
{}

{}
play(舞台, 苹果, 小猫)
"""


@pytest.fixture
def game(write):
    def game(script, more=""):
        text = PROGRAM.format(indent(dedent(script), " " * 8), indent(dedent(more), " " * 4))
        return load(write("game.py", text.encode()))

    return game


@pytest.mark.parametrize(
    ("script", "shown"),
    [
        ("self.stage.速度 = 2; value = self.stage.速度", "2"),
        ("self.stage.名字 = 10 ** 30; value = self.stage.名字", str(10**30)),
        ("self.stage.数.add(7); value = self.stage.数", "[3, 1, 2, 7]"),
        ("value = 'abc'[self.stage.数.item(2)]", "'b'"),
        ("value = '3' in self.stage.数, self.stage.数.contains('3')", "(False, True)"),
        ("old = self.stage.数; self.stage.数 = [9]; value = old, self.stage.数.item(1)", "([3, 1, 2], 9)"),
        ("self.x = 10; self.x -= 8; value = self.x, self.size, self.mouse_x, floor(2.5)", "(2, 100, 0, 2)"),
        (
            "value = letter_of(1, '42') == '4', 'No. ' + letter_of(1, '42'), letter_of(1, '42') + 1",
            "(True, 'No. 4', 5.0)",
        ),
        ("value = self.distance_to(苹果), self.touching(苹果), self.property_of('seeds', 苹果)", "(100.0, False, 5.0)"),
        ("苹果.x += 5; 苹果.seeds += 1; 舞台.分数 = 4; value = 苹果.x, 苹果.seeds, self.stage.分数", "(105, 6, 4)"),
        ("苹果.go_to(self); value = self.touching(苹果)", "True"),
        ("self.x = 240; value = self.touching('舞台边缘'), self.touching('edge')", "(True, True)"),
    ],
)
def test_values_are_pythons_own(game, script, shown):
    played = game(f"{script}\nself.say(repr(value))").step()
    assert (played.problems, played.said) == ([], [("小猫", shown)])


def test_a_long_int_is_said_with_all_its_digits(game):
    assert game("self.say(3 ** 50)").step().said == [("小猫", str(3**50))]


@pytest.mark.parametrize("asking", ["self.ask", "input"])
def test_a_reply_is_text(game, asking):
    played = game(f"reply = {asking}('3+9?')\nself.say(repr((reply, self.answer == '12', 'a' + self.answer)))").step()
    assert played.question == "3+9?"
    assert played.answer("12").said[-1] == ("小猫", "('12', True, 'a12')")


@pytest.mark.parametrize("sleeping", ["time.sleep", "sleep"])
def test_sleeping_waits_on_the_games_clock(game, sleeping):
    usual = time.sleep, builtins.input
    played = game(f"while True:\n    self.x += 1\n    {sleeping}(100)").step(3001)
    assert (played.problems, played.sprite("小猫").x) == ([], 2)
    assert (time.sleep, builtins.input) == usual


@pytest.mark.parametrize(("word", "key"), [("空格", "space"), ("左", "left arrow"), ("Up", "up arrow"), ("A", "a")])
def test_keys_go_by_any_of_their_names(game, word, key):
    script = f"self.wait_until(lambda: self.key_pressed('{word}'))\nself.say('down')"
    played = game(script, f"@when_key_pressed('{word}')\ndef pressed(self): self.say('hat')").step()
    assert sorted(text for _, text in played.hold(key).said) == ["down", "hat"]
    assert played.problems == []


@pytest.mark.parametrize("color", ["'red'", "'红色'", "'Red'", "(255, 0, 0)", "'#ff0000'"])
def test_colours_go_by_name(game, color):
    played = game(f"self.set_pen_color({color})\nself.set_pen_size(9)\nself.pen_down()\nself.y = 150").step()
    assert played.picture().color_at(0, 75) == (255, 0, 0)


def test_each_game_has_its_own_lists_within_lists():
    class Cat(blockvm.Sprite):
        grid = blockvm.List([[0]])

        @blockvm.when_flag_clicked
        def start(self):
            self.grid[0][0] += 1

    assert [load(Cat).step().sprite(Cat).variables["grid"] for _ in range(2)] == [[[1]], [[1]]]


@pytest.mark.parametrize("ending", ["self.stop_all()", "self.broadcast('stop')"])
def test_a_bare_except_cannot_keep_a_stopped_script_going(game, ending):
    script = f"while True:\n    try:\n        {ending}\n        int(input())\n    except:\n        self.say('again')"
    played = game(script, "@when_i_receive('stop')\ndef halt(self): self.stop_all()").step(3)
    assert (played.stopped, played.question, played.said, played.problems) == (True, None, [], [])


def test_exit_ends_the_game_and_not_its_tester(game):
    assert game("raise SystemExit", "@when_flag_clicked\ndef idle(self): self.wait(9)").step(2).stopped


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("self.分数 = 10", "self.stage.分数"),
        ("self.分数 += 1", "self.stage.分数"),
        ("分数 += 1", "self.stage.分数"),
        ("分数 = 1", "self.stage.分数"),
        ("x = 100", '"self.x"'),
        ("self.stage.分树 += 1", '"分数"'),
        ("self.stage.分树 = 1", "self.stage.分数"),
        ("self.X = 1", '"self.x"'),
        ("self.visible = False", "self.hide()"),
        ("self.say = 'hi'", "self.say(...)"),
        ("self.x + 10", '"+="'),
        ("if self.key_pressed: pass", "brackets"),
        ("if self.mouse_down(): pass", "brackets"),
        ("if self.answer == 12: pass", "int(self.answer)"),
        ("if self.answer > 12: pass", "int(text)"),
        ("self.say('分数：' + self.stage.分数)", 'f"Score'),
        ("self.say(你好)", "quotes"),
        ("self.say(math.pi)", "import math"),
        ("self.touching('苹裹')", '"苹果"'),
        ("self.go_to('苹' + str('裹'))", '"苹果"'),
        ("self.start_sound('meow')", 'Sound("meow")'),
        ("self.set_pen_color('gren')", '"green"'),
        ("self.set_effect('gost', 50)", '"ghost"'),
        ("self.show_variable('分树')", '"分数"'),
        ("self.go_to(10, 20)", "go_to_xy"),
        ("self.go_to((10, 20))", "go_to_xy"),
        ("self.say('hi', 2)", "say_for"),
        ("self.point_in_direction('left')", "-90 left"),
        ("self.move(self.start)", "brackets"),
        ("self.touching('red')", "touching_color"),
        ("self.key_pressed('esc')", "@when_key_pressed"),
        ("self.timer = 0", "reset_timer"),
        ("苹果().hide()", "no brackets"),
    ],
)
def test_a_slip_gets_one_message_at_its_line(game, line, hint):
    [problem] = game(line).step().problems
    assert hint in problem.hint
    assert problem.place.text.strip() == line


@pytest.mark.parametrize(
    "script",
    [
        "名字 = 'Ada'\nself.stage.名字 = 名字",
        "self.speed = 2\nself.x += self.speed",
        "self.broadcast('nobody listens')",
        "for x in range(3):\n    self.x = x",
    ],
)
def test_what_is_no_slip_gets_no_message(game, script):
    assert game(script).step().problems == []


CAT = "from blockvm import *\nclass Cat(Sprite):\n    @when_flag_clicked\n    def go(self):\n        self.say('a')\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (CAT, "play(Cat)"),
        (CAT.replace("    @when_flag_clicked\n", "") + "play(Cat)", "no hat"),
        (CAT + "class Dog(Sprite): pass\nplay(Cat)", '"Dog" is not in the game'),
        (CAT + "play(Cat())", "Leave out the brackets"),
        (CAT + "@when_clicked\ndef jump(self): pass\nplay(Cat)", "belongs to no sprite"),
        (CAT.replace("(Sprite)", "(Sprite, sise=50)"), 'Did you mean "size"?'),
        ("from blockvm import *\ncat = Sprite()", "class Cat(Sprite)"),
    ],
)
def test_a_slip_in_a_whole_file_is_told_without_a_traceback(write, source, message):
    done = subprocess.run([sys.executable, write("game.py", source), "--headless"], capture_output=True, text=True)
    assert message in done.stderr
    assert done.stderr.count("game.py:") == 1


def test_a_mistake_installs_no_hook():
    usual = sys.excepthook
    with pytest.raises(ProjectError):
        blockvm.Sprite()
    assert sys.excepthook is usual


@pytest.mark.parametrize("source", [CAT + "play()", "\ufeff" + CAT.replace("\n", "\r\n") + "play(Cat)", CAT])
def test_run_takes_a_program(write, blockvm, source):
    assert blockvm("run", write("game.py", source.encode()), "--headless")[:2] == (0, "Cat: a\n")


def test_a_syntax_error_names_its_cause(write, blockvm):
    status, _, err = blockvm("run", write("game.py", CAT.replace("('a')", "（'a'）")), "--headless")
    assert (status, "game.py:5" in err, "English punctuation" in err) == (1, True, True)


def test_python_runs_only_when_its_file_is_named(write, blockvm):
    for name in ("game/main.py", "game/tests/test_game.py"):
        write(name, "open('ran', 'w')")
    for command in (["run", "game", "--headless"], ["test", "game"], ["test"], ["python", "game/main.py", "out"]):
        assert blockvm(*command).status == 1
    with pytest.raises(ProjectError):
        load("game")
    assert not list(write("other", "").parent.rglob("ran"))


def test_two_exports_load_side_by_side(write, blockvm):
    for name in "ab":
        blockvm("python", write("Cat.blk", f"when flag clicked\nsay [{name}]"), name)
    assert [load(f"{name}/main.py").step().said for name in "ab"] == [[("Cat", "a")], [("Cat", "b")]]


def test_watching_shows_errors_on_the_stage_and_starts_again_when_they_are_mended(write, blockvm, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("blockvm.tools.watching.watcher.POLL_INTERVAL", 0)
    versions = [CAT.replace("self.say", "self.sya") + "play(Cat)", CAT.replace("'a'", "'mended'") + "play(Cat)"]
    shown = []

    def show_message(window, text):
        shown.append(text)
        if text:
            write("game.py", versions.pop(0))

    monkeypatch.setattr(Window, "show_message", show_message)
    status, _, _ = blockvm("run", write("game.py", "def"), "--watch", "--fps", 0, "--frames", 12, "--state", "s.json")
    assert [text and text.split(":")[1].strip() for text in shown] == [
        None,
        "SyntaxError",
        None,
        "AttributeError",
        None,
    ]
    assert (status, "mended" in write("x", "").with_name("s.json").read_text()) == (0, True)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_new_program_has_no_problems_and_passes_its_test(blockvm, language):
    assert blockvm("new", "game", "--python", "--language", language).status == 0
    assert blockvm("run", "game/main.py", "--headless", "--frames", 3)[::2] == (0, "")
    assert "1 passed" in blockvm("test", "game/main.py").out


def test_tests_in_blocks_run_on_a_program(game, write, blockvm):
    game("while True:\n    self.stage.分数 += len(self.stage.数)\n    self.wait(0)")
    lines = (
        "分数 = 10\nadd (4) to [数 v]\nwait (1) frames\nexpect (分数) to be (14)\nexpect (item (4) of [数 v]) to be (4)"
    )
    write("tests/score.blk", f"use [testing]\ndefine test scoring\n{lines}")
    assert "1 passed" in blockvm("test", "game.py").out


def test_every_public_member_has_a_docstring():
    owners = [getattr(blockvm, name) for name in blockvm.__all__ if callable(getattr(blockvm, name))]
    owners += [blockvm.tools.api.game.SpriteState]
    members = [(owner, name) for owner in owners if isinstance(owner, type) for name in dir(owner) if name[0] != "_"]
    offered = [getattr(*each, None) for each in members]
    offered = [each for each in offered if inspect.isfunction(each) or isinstance(each, property)]
    assert len(offered) > 250
    assert [each for each in owners + offered if not each.__doc__] == []


def test_the_gallery_serves_python_and_project_yaml(write):
    costumes, sounds = list(gallery.names("costume")), list(gallery.names("sound"))
    write("game/project.yaml", f"sprites:\n  Cat:\n    costumes: {costumes}\n    sounds: {sounds}")
    write("game/Cat.blk", "when flag clicked\nswitch costume to (苹果 v)\nplay sound (meow v) until done\nsay [done]")
    script = "self.switch_costume('苹果'); self.play_sound_until_done('meow'); self.say('done')"
    write(
        "game.py",
        CAT.replace("self.say('a')", f"{script}\n    costumes = {costumes}\n    sounds = {sounds}") + "play()",
    )
    for played in (load("game"), load("game.py")):
        assert played.step(20).picture().color_at(0, -10) == (0xEC, 0x4D, 0x4D)
        assert (played.said, played.step(3).said, played.problems) == ([("Cat", "done")],) * 2 + ([],)


def test_a_sprite_looks_like_its_name(game):
    picture = game("pass").picture()
    assert (picture.color_at(100, -10), picture.color_at(0, -10)) == ((0xEC, 0x4D, 0x4D), (0xA9, 0xB4, 0xC9))
