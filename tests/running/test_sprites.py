"""Rules that need costumes, sounds or input."""

from random import Random

import pytest
from running.play import LEVELS, Play, project_of

from blockvm import model
from blockvm.stage.audio.speaker import Speaker
from blockvm.tools.formats.assets import default_costume


def square(name, side=100):
    shape = f'<rect width="{side}" height="{side}"/>'
    picture = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}">{shape}</svg>'
    return model.Costume(name, picture.encode(), "svg")


def on_flag(script, **settings):
    return project_of(f"when flag clicked\n{script}", **{"costumes": [square("box")], **settings})


def test_text_names_a_costume_and_a_number_counts_to_one():
    script = "switch costume to (1)\nsay (costume [number v])\nswitch costume to (0 + 1)\nsay (costume [number v])"
    assert Play(on_flag(script, costumes=[square("2"), square("1")])).said == ["2", "1"]


def test_even_a_hidden_sprite_is_fenced():
    play = Play(on_flag("hide\ngo to x: (1000) y: (-1000)"))
    assert (play.sprite.x, play.sprite.y) == (275, -215)


def test_the_costume_limits_the_size():
    script = "set size to (9999) %\nsay (size)\nset size to (0) %\nsay (size)"
    assert Play(on_flag(script)).said == ["540", "5"]


def test_a_sprite_bounces_back_onto_the_stage():
    play = Play(on_flag("go to x: (230) y: (0)\nsay <touching (edge v)?>\nif on edge, bounce"))
    assert play.said == ["true"]
    assert play.sprite.direction == -90
    assert abs(play.sprite.x - 190) <= 1


def test_stop_all_deletes_clones():
    play = Play(on_flag("create clone of (myself v)\nwait (0.1) seconds\nstop [all v]"), frames=2)
    assert len(play.runtime.layers) == 3
    play.step(5)
    assert len(play.runtime.layers) == 2


def test_a_click_on_a_sprite_is_not_a_click_on_the_stage():
    project = project_of("when this sprite clicked\nsay [sprite]", costumes=[square("box")])
    project.stage.scripts = project_of("when stage clicked\nsay [stage]").sprites[0].scripts
    clicks = [(1, 0, True), (2, 0, False), (3, 200, True)]
    events = [{"frame": frame, "mouse": (x, 0), "down": down} for frame, x, down in clicks]
    assert Play(project, events=events).said == ["sprite", "stage"]


def test_questions_wait_for_their_answers():
    events = [{"frame": 1, "answer": "too early"}, {"frame": 5, "answer": "007"}]
    play = Play(on_flag("ask [Who?] and wait\nsay (join (answer) (answer + 1))"), events=events)
    assert play.said == ["Who?", "0078"]


class Listener(Speaker):
    def __init__(self):
        self.heard = []

    def play(self, sound, tone):
        self.heard.append("play")

    def stop(self, sound):
        self.heard.append("stop")

    def adjust(self, sound, tone):
        self.heard.append(f"pitch {tone.pitch:g}")


HUM = model.Sound("hum", b"", "wav", rate=1000, sample_count=500)


def test_starting_a_sound_restarts_it_and_pitch_reaches_it():
    listener = Listener()
    Play(on_flag("start sound (hum v)\nstart sound (1)\nset [pitch v] effect to (120)", sounds=[HUM]), speaker=listener)
    assert listener.heard == ["play", "stop", "play", "pitch 120"]


def test_a_sound_lasts_as_long_as_its_samples():
    assert Play(on_flag("play sound (hum v) until done\nsay (timer)", sounds=[HUM])).said == ["0.5"]


def test_blocks_that_cannot_work_are_named_in_one_warning():
    play = Play("when flag clicked\nopcode [ev3_beep]\nsay (join [a] (opcode [ev3_distance]))")
    assert play.said == ["a"]
    [warning] = play.problems
    assert warning.severity == "warning"
    assert "ev3_beep, ev3_distance" in warning.title


def test_two_projects_run_side_by_side():
    script = "when flag clicked\nforever\ncount += 1\nwait (0) seconds"
    first, second = Play(script, frames=2), Play(script, frames=5)
    first.step()
    assert (first["count"], second["count"]) == (3, 5)


def test_skipping_the_fence_far_from_the_edges_changes_nothing():
    random = Random(1)
    for _ in range(200):
        costume = default_costume()
        costume.center = random.choice([(24, 24), (random.uniform(-200, 200), random.uniform(-200, 200))])
        sprite = Play(project_of("", costumes=[costume]), frames=0).sprite
        sprite.update_fence()
        for _ in range(20):
            sprite.resize(random.uniform(5, 400))
            sprite.turn_to(random.uniform(-180, 180))
            x, y = random.uniform(-260, 260), random.uniform(-200, 200)
            sprite.place_at(x, y)
            quickly = sprite.x, sprite.y, sprite.overhang() >= 0
            sprite.update_fence()
            sprite.place_at(x, y)
            assert (sprite.x, sprite.y, sprite.overhang() >= 0) == quickly


@pytest.mark.parametrize("engine", LEVELS)
@pytest.mark.parametrize(
    ("reporter", "constant"),
    [
        *(("(pick random {} to (9))", end) for end in ("1", "1.0", "a")),
        *(("<key {} pressed?>", key) for key in ("space", "any", "A", "b")),
        *(("(distance to {})", thing) for thing in ("_mouse_", "Dog", "nobody")),
        *((f"([{name} v] of {{}})", "Dog") for name in ("x position", "direction", "size", "bones", "nothing")),
        *(("([own v] of {})", owner) for owner in ("Cat", "_stage_")),
    ],
)
def test_a_constant_in_a_slot_gives_what_a_variable_would(reporter, constant, engine):
    def said(slot):
        script = f"variable [own v]\nwhen flag clicked\nheld = [{constant}]\ngo\ndefine go :: without screen refresh\n"
        project = project_of(f"{script}repeat (3)\nown += 1\nsay {reporter.format(slot)}")
        project.sprites.append(model.Target("Dog", x=30.0, y=-40.0, direction=45.0, variables={"bones": "2.0"}))
        events = [{"frame": 1, "press": "space", "mouse": (3, 4)}, {"frame": 1, "press": "a"}]
        return Play(project, frames=1, engine=engine, events=events).said

    assert said(f"[{constant}]") == said("(held)")
