"""The watcher is driven on the fixed clock, frame by frame, as the window drives it."""

import os
from itertools import count
from pathlib import Path

import pytest

from blockvm.interpreter.player import Player, has_native_extra
from blockvm.tools.watching import watcher

SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 0h40v40H0z" fill="{}"/></svg>'
MANIFEST = "format: 1\nsprites:\n  Cat: {costumes: [cat.svg], size: 100}\n"
COUNTER = "when flag clicked\nn = 0\nstep = 1\ngo to x: (0) y: (0)\nforever\nn += step\nchange x by (1)\n"


class Game:
    def __init__(self, script, engine):
        self.message, self.problems, self._times = None, [], count(1)

        def start(project):
            return Player(project, self.problems.append, engine=engine)

        for name, text in {"project.yaml": MANIFEST, "cat.svg": SQUARE.format("#f00"), "Cat.blk": script}.items():
            Path(name).write_text(text, encoding="utf-8")
        self.watcher = watcher.Watcher(Path(), start, self.problems.append, lambda text: setattr(self, "message", text))
        self.player = self.watcher.first_player()
        self.player.runtime.green_flag()

    def run(self, frames):
        for _ in range(frames):
            self.player.step()
            self.player = self.watcher.after_frame(self.player)
        return self

    def save(self, text, name="Cat.blk"):
        """No frame passes."""
        Path(name).write_text(text, encoding="utf-8")
        os.utime(name, (time := next(self._times), time))
        os.utime(".", (time, time))
        for _ in range(2):
            self.player = self.watcher.after_frame(self.player)
        return self

    @property
    def cat(self):
        return self.player.runtime.sprites["Cat"]

    def __getitem__(self, name):
        value = self.player.runtime.stage.variables[name].value
        return float(value) if isinstance(value, float) else value

    def color_at(self, x, y):
        return tuple(self.player.runtime.scene.picture().get_at((240 + x, 180 - y)))[:3]


@pytest.fixture
def play(write, monkeypatch):
    monkeypatch.setattr(watcher, "POLL_INTERVAL", 0)
    return lambda script, engine="python": Game(script, engine)


def test_an_edit_in_a_loop_takes_effect_and_the_set_up_is_not_run_again(play):
    game = play(COUNTER).run(10).save(COUNTER.replace("x by (1)", "x by (5)")).run(2)
    assert (game["n"], game.cat.x) == (12, 20)
    game.save(COUNTER).run(1)
    assert (game["n"], game.cat.x) == (13, 21)


def test_an_edited_block_of_the_set_up_is_run(play):
    assert play(COUNTER).run(10).save(COUNTER.replace("step = 1", "step = 100")).run(1)["n"] == 110


def test_a_script_that_has_not_reached_its_loop_goes_on_waiting(play):
    script = "when flag clicked\nn = 0\nwait until <mouse down?>\nforever\nn += 1\n"
    assert play(script).run(3).save(script + "hide").run(3)["n"] == 0


def test_an_edited_starting_value_wins_over_the_live_one(play):
    script = "shared variable [a v] = 1\nshared variable [b v] = 1\nwhen flag clicked\na = 7\nb = 7\n"
    game = play(script).run(1).save(script.replace("[b v] = 1", "[b v] = 2")).run(1)
    assert (game["a"], game["b"]) == (7, 2)


def test_a_finished_script_runs_again_only_if_it_or_a_block_that_it_uses_was_edited(play):
    script = "when flag clicked\na += 1\nwhen flag clicked\nb += 1\ndraw\ndefine draw\nhide\n"
    game = play(script).run(1).save(script.replace("hide", "show") + "when flag clicked\nc += 1").run(1)
    assert (game["a"], game["b"], game["c"]) == (1, 2, 1)


def test_a_resumed_receiver_is_started_again_by_its_message_and_not_doubled(play):
    script = "when flag clicked\nbroadcast [go v]\nwhen I receive [go v]\nforever\nn += 1\nmove (1) steps\n"
    game = play(script).run(5).save(script + "turn right (1) degrees").run(1)
    game.player.runtime.fire("event_whenbroadcastreceived", "go")
    assert game.run(4)["n"] == 10


@pytest.mark.parametrize("engine", ["python", "native"] if has_native_extra() else ["python"])
def test_clones_go_on_with_values_that_the_new_scripts_could_not_make(play, engine):
    loop = "when I start as a clone\nforever\nwork\nmove (1) steps\ndefine work :: without screen refresh\n"
    old = f"variable [me v]\nwhen flag clicked\nme = [tom]\ncreate clone of (myself v)\nme = 1\n{loop}"
    game = play(old, engine).run(5).save(f"variable [me v]\n{loop}out = join (me) (me + 1)").run(2)
    assert (game["out"], [each.x for each in game.cat.family.members]) == ("tom1", [0, 7])


def test_ink_lists_and_the_timer_stay(play):
    script = "when flag clicked\nadd [a] to [l v]\nhide\nset pen size to (20)\npen down\nforever\nt = timer\n"
    game = play(script).run(30).save(script + "pen up").run(1)
    assert (game.color_at(0, 0), game.player.runtime.stage.lists["l"], game["t"]) == ((0, 0, 255), ["a"], 1)


def test_an_error_shows_while_the_last_good_version_goes_on(play):
    game = play(COUNTER).run(5).save(COUNTER + "mvoe (1) steps").run(5)
    assert game["n"] == 10
    assert "Cat.blk:8:1\n    8 | mvoe (1) steps" in game.message
    assert game.save(COUNTER).run(1).message is None
    assert (game["n"], len(game.problems)) == (11, 1)


def test_a_project_that_starts_broken_plays_once_it_is_mended(play):
    game = play("mvoe").run(2)
    assert game.message
    assert game.save(COUNTER).run(3)["n"] == 3


def test_a_costume_the_manifest_and_a_new_sprite_are_noticed(play):
    game = play(COUNTER).run(5).save(SQUARE.format("#0f0"), "cat.svg")
    assert game.color_at(5, 0) == (0, 255, 0)
    game.save(MANIFEST.replace("100", "50") + "  Dog:\n", "project.yaml")
    assert (game.cat.size, game.cat.x) == (50, 5)
    assert game.save("when flag clicked\nwoof = 1", "Dog.blk").run(1)["woof"] == 1
    assert game.save("format: 1\nsprites:\n  Dog:\n", "project.yaml").run(1)["woof"] == 1


def test_the_flag_works_through_the_command(write, blockvm, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    script = write("Cat.blk", "mvoe (1) steps")
    status, _, err = blockvm("run", script, "--watch", "--frames", 2)
    assert (status, 'Did you mean "move (1) steps"?' in err) == (0, True)
    assert blockvm("run", script, "--watch", "--headless").status == 2
