import inspect
import pickle
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from teach.exported import python_of, script_file

import blockvm
from blockvm import (
    List,
    ProjectError,
    Sprite,
    Stage,
    Variable,
    load,
    when_flag_clicked,
    when_i_receive,
    when_i_start_as_a_clone,
    when_key_pressed,
    without_screen_refresh,
)
from blockvm.tools.api import player

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
MARKING = (Path(__file__).parents[2] / "docs" / "marking.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)


def test_scripts_wait_for_each_other_and_clones_get_their_own_state():
    class Shared(Stage):
        log = List()

    class Cat(Sprite, x=5):
        number = Variable(0)

        @when_flag_clicked
        def start(self):
            self.seen = []
            for self.number in (1, 2):
                self.create_clone()
            self.broadcast_and_wait("go")
            self.say(f"{len(self.seen)} {self.pick_random(3, 3)}")

        @when_i_start_as_a_clone
        def clone(self):
            self.seen.append(self.number)
            self.stage.log.add(self.number * len(self.seen))

        @when_i_receive("go")
        def go(self):
            self.wait(1)
            self.x += 10

    with load(Shared, Cat) as game:
        assert game.step(30).said == []
        assert game.step(3).said == [("Cat", "0 3")]
        assert game.variables["log"] == [1, 2]
        assert [(each.x, each.variables["number"]) for each in game.sprite("Cat").clones] == [(15, 1), (15, 2)]


def test_a_forgotten_refresh_stops_only_that_script(monkeypatch):
    monkeypatch.setattr(player, "MAX_TURN_SECONDS", 0.05)

    class Cat(Sprite):
        @when_flag_clicked
        def spin(self):
            while not self.mouse_down: pass  # fmt: skip # noqa: E701

        @when_flag_clicked
        def talk(self):
            self.say("still here")

    game = load(Cat).step()
    [problem] = game.problems
    assert "self.refresh()" in problem.hint
    assert "while not self.mouse_down" in problem.place.text
    assert game.said == [("Cat", "still here")]


def test_a_forgotten_refresh_is_told_from_long_methods_without_it(monkeypatch):
    monkeypatch.setattr(player, "MAX_TURN_SECONDS", 0.03)

    class Cat(Sprite):
        @without_screen_refresh
        def work(self):
            end = time.thread_time() + 0.1
            while time.thread_time() < end:
                pass

        @when_flag_clicked
        def twice(self):
            self.work()
            self.work()
            self.say("done")

        @when_flag_clicked
        def spin(self):
            while True:
                self.work()

    game = load(Cat).step()
    assert game.said == [("Cat", "done")]
    assert [problem.hint for problem in game.problems] == [player.FORGOTTEN_REFRESH]


def test_an_endless_method_without_screen_refresh_times_out():
    class Cat(Sprite):
        @when_flag_clicked
        @without_screen_refresh
        def spin(self):
            while True:
                self.refresh()

    with pytest.raises(ProjectError, match='the script "spin" of "Cat"'):
        load(Cat, timeout=0.05).step()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("@when_flag_clicked\n def go(self): yield", "self.refresh"),
        ("@when_flag_clicked\n async def go(self): pass", '"async" and "await"'),
        ("@when_key_pressed\n def go(self): pass", "what to wait for"),
        ("@when\n def go(self): pass", "lambda self"),
        ("@when_flag_clicked()\n def go(self): pass", "nothing in brackets"),
        ("@when_flag_clicked\n def go(self): pass\n def go(self): pass", "two scripts"),
        ("@when_flag_clicked\n def go(): pass", r"go\(self\)"),
        ("def move(self): pass", "already has"),
        ("size = 50", r"Cat\(Sprite, size="),
        ("costumes = [3]", "a list of Costumes"),
        ("costumes = [Costume('cat.svg')]", "no file called"),
    ],
)
def test_a_slip_in_a_class_is_explained(body, message):
    with pytest.raises(ProjectError, match=message):
        exec(f"from blockvm import *\nclass Cat(Sprite):\n {body}\nload(Cat)", {})


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("self.mvoe(10)", '"move"'),
        ("move(10)", '"self.move"'),
        ("self.say(self.score)", "self.stage.score"),
        ("self.wait_until(self.mouse_down)", "lambda:"),
        ("self.key_pressed('spcae')", "space"),
        ("self.say(1 / 0)", "divide"),
        ("self._helper()", "self.refresh"),
        ("self.go_to('cat')", '"Cat"'),
        ("self.next_costume", "brackets"),
    ],
)
def test_a_slip_in_a_script_is_explained(line, hint, tmp_path):
    source = f"""from blockvm import *
class Shared(Stage):
    score = Variable(0)
class Cat(Sprite):
    def _helper(self):
        yield
    @when_flag_clicked
    def go(self):
        {line}
"""
    (file := tmp_path / "game.py").write_text(source)
    exec(compile(source, file, "exec"), names := {})
    [problem] = load(names["Shared"], names["Cat"]).step().problems
    assert hint in problem.hint
    assert problem.place.text.strip() == line


def test_marking_a_project(tmp_path):
    script = """
        shared list [codes v] = [0100], [7]
        when flag clicked
        score = 1
        ask [Name?] and wait
        say (join [Hi ] (answer))
        when [space v] key pressed
        say (score + 1)
        when this sprite clicked
        change x by (100)
    """
    with load(script_file(tmp_path, script)) as game:
        assert game.step_until(lambda: game.question == "Name?")
        assert game.answer("小明😀").said[-1] == ("Cat", "Hi 小明😀")
        assert dict(game.variables) == {"score": 1, "codes": ["0100", 7]}
        game.variables["score"] = "nine"
        assert game.hold("space").said[-1] == ("Cat", "1")
        assert game.click(0, 0).sprite("Cat").x == 100
        assert game.picture().color_at(90, 5) == (0x4C, 0x97, 0xFF)
        assert game._repr_png_().startswith(b"\x89PNG")
        with pytest.raises(KeyError, match='Did you mean "score"'):
            game.variables["Score"]


def test_two_games_share_nothing():
    class Cat(Sprite):
        presses = List()

        @when_key_pressed("a")
        def count(self):
            self.presses.add("a")

    first, second = load(Cat), load(Cat)
    assert first.hold("a").sprite("Cat").variables["presses"] == ["a"]
    assert second.step().sprite("Cat").variables["presses"] == []


def test_the_public_names_load_only_when_used():
    code = "import sys, blockvm; print([name for name in sys.modules if name.startswith('blockvm.')])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
    assert all(hasattr(blockvm, name) for name in blockvm.__all__)


def test_the_manual_is_current(tmp_path):
    game, _, loop = EXAMPLES
    names = {}
    exec(game.rpartition("play(")[0], names)
    played = load(names["Sky"], names["Basket"], names["Apple"])
    assert played.step_until(lambda: played.variables["score"] > 0, frames=700)
    assert played.problems == []
    assert loop in python_of(blockvm.tools.bundled.PROJECTS / "horror")["my_sprites/view.py"]
    exec(re.findall(r"```python\n(.*?)```", MARKING, re.DOTALL)[-1], {})
    table = MANUAL[MANUAL.index("There are also") : MANUAL.index("### Variables")]
    for name, slots in re.findall(r"`(\w+)(?:\((.*?)\))?`", table):
        member = getattr(Sprite, name)
        parameters = () if isinstance(member, property) else inspect.signature(member).parameters.values()
        assert ", ".join([each.name for each in parameters if each.kind is not each.KEYWORD_ONLY][1:]) == slots


def test_the_memory_of_a_program_that_plays_a_project_does_not_count(write, monkeypatch):
    monkeypatch.setattr("blockvm.limits.MEMORY_BYTES", 50_000_000)
    with blockvm.load(
        write(
            "Cat.blk", "when flag clicked\ns = [ab]\nrepeat (17)\ns = (join (s) (s))\nend\nforever\nt = (join (s) [x])"
        )
    ) as game:
        game.step(3)
        own = b"x" * 150_000_000
        assert (game.step(3).frame, game.problems, own[-1:]) == (6, [], b"x")


def test_a_projects_error_survives_a_pool_of_processes(write):
    with pytest.raises(blockvm.ProjectError) as caught:
        blockvm.load(write("Cat.blk", "mvoe (1) steps"))
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == caught.value.diagnostics


def test_a_name_in_the_wrong_place_is_pointed_out(write):
    game = blockvm.load(write("Cat.blk", "variable [lives v] = 3\nshared variable [score v]"))
    with pytest.raises(KeyError, match=r'game.sprite\("Cat"\).variables'):
        game.variables["lives"]
    with pytest.raises(KeyError, match='Did you mean "score"'):
        game.variables["scroe"] = 1


def test_a_program_may_have_its_own_log_and_breakpoint():
    class Cat(Sprite):
        def breakpoint(self):
            return len(self.log)

        @when_flag_clicked
        def start(self):
            self.log = ["a"]
            if self.log:
                self.say(self.breakpoint())

    with load(Cat) as game:
        assert (game.step().said, game.problems) == ([("Cat", "1")], [])
