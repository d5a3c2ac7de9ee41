"""Rules that need costumes, sounds or input."""

from running.play import Play, project_of

from blockvm import model
from blockvm.audio.speaker import Speaker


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
