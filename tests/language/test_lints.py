"""Lines that can be read, but most likely do not mean what they say."""

import pytest


@pytest.fixture
def run(write, blockvm):
    """Plays a sprite for each script. Lines are parted by |."""

    def played(*scripts, before=""):
        write("game/project.yaml", "sprites:\n  A:\n  B: {size: 80}\n")
        for name, script in zip("AB", scripts, strict=False):
            write(f"game/{name}.blk", f"{before}\nwhen flag clicked\n{script}\n".replace("|", "\n"))
        return blockvm("run", "game", "--headless")

    return played


def test_a_name_that_another_sprite_could_mean_as_a_block_is_an_error_with_both_remedies(run):
    outcome = run("size = 50|say (size)", "say (size)")
    assert outcome.status == 1
    assert all(words in outcome.err for words in ('"set size to (100) %"', '"variable size"', "B.blk:2"))


@pytest.mark.parametrize(
    ("scripts", "before", "said"),
    [
        (["size = 50|say (size)"], "", "A: 50\n"),
        (["size = 50|say (size)", "say (size :: looks)"], "", "B: 80\nA: 50\n"),
        (["size = 50", "wait (0) seconds|say (size :: variables)"], "", "B: 50\n"),
        (["size = 50", "wait (0) seconds|say (size)"], "shared variable [size v]", "B: 50\n"),
    ],
)
def test_a_variable_can_be_named_like_a_block_where_that_is_clear(run, scripts, before, said):
    assert run(*scripts, before=before) == (0, said, "")


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("scroe = scroe + 1", 'Did you mean "score"?'),
        ("scre = 0|say (scre)", 'Did you mean "score"?'),
        ("lives = 3|livse -= 1", 'Did you mean "lives"?'),
        ("角度 = 1|角渡 += 1", 'Did you mean "角度"?'),
        ("for each [i v] in (xs)", '"for i in xs"'),
        ("say (xs[0])", '"xs[1]"'),
        ("xs[-1] += 1", '"xs[len(xs)]"'),
        ("for i = 0 to len(xs) - 1|say (xs[i])|end", '"for i = 1 to len(xs)"'),
        ("for i = 3 to 1|end", "a step of -1"),
        ('say ("Score: " + score)', '"Score: {score}"'),
        ("score += “！”", "join(a, b)"),
        ("for n in [1, 2, 3]|end", "not a list"),
        ("local ys = []|add (1) to [ys v]", "cannot be local"),
        ("ys = []|add (1) to [ys v]", '"delete all of [ys v]"'),
        ("list ys = [1, 2, 3]", "not a list"),
        ("score = score // 2", '"floor(a / 2)"'),
    ],
)
def test_a_likely_slip_is_pointed_out_on_every_run(run, script, words):
    outcome = run(script, before="variable [score v]|list [xs v]")
    assert outcome.status == 0 and outcome.err.count("warning") == 1 and words in outcome.err


def test_names_that_are_alike_on_purpose_are_left_alone(run):
    script = "scores += 1|score2 += 1|posY += 1|yspeed += 1|速度 = 1|角度 = 2|left = 1|lift = 2|score = 5 // 10"
    assert run(script, before="variable [score v]|variable [posX v]|variable [xspeed v]").err == ""


def test_lines_that_mean_what_they_say_get_no_warning(run):
    script = 'for i = 0 to 2|say (xs[i + 1] + "5")|end|score = []|say (item (0) of [xs v])|for c in [a, b]|end'
    assert run(script, before="variable score|list xs|list [ys v] = [1, 2]").err == ""


def test_a_script_that_notepad_saved_as_text_is_named(write, blockvm):
    write("game/project.yaml", "sprites:\n  Player:\n")
    write("game/Player.blk.txt", "when flag clicked\n")
    outcome = blockvm("run", "game", "--headless")
    assert outcome.status == 1 and 'Rename it to "Player.blk"' in outcome.err


def test_a_mark_of_gits_in_the_manifest_is_named(write, blockvm):
    write("game/project.yaml", "sprites:\n<<<<<<< HEAD\n  Cat:\n=======\n  Dog:\n>>>>>>> friend\n")
    assert "git left this mark" in blockvm("check", "game").err
