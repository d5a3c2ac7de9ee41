from language.support import errors, read, shape

from blockvm.model import Project, Target
from blockvm.tools.language import Source, parse_project

COUNTER = """
    variable [step v] = 1
    shared variable [total v] = 10
    variable [_last v] = 5

    define count
    _add (step)

    define _add (n)
    _last = n + direction
    total += n
"""


def test_declarations_keep_the_types_of_their_values():
    sprite = read("""
        variable [a v] = 1
        variable [b v] = [1]
        variable [c v] = <true>
        variable [d v]
        list [empty v]
        list [short v] = 1, -2.5, [x]
        list [rows v]
          [0100] [0110]
          // Nothing is lost here.
          (7)
        end
    """).sprites[0]
    assert repr(sprite.variables) == "{'a': 1.0, 'b': '1', 'c': True, 'd': 0.0}"
    assert sprite.lists == {"empty": [], "short": [1.0, -2.5, "x"], "rows": ["0100", "0110", 7.0]}


def test_what_any_script_sets_is_shared():
    project = read(
        "when flag clicked\nsay (join (score) (names))", "when flag clicked\nscore += 1\nadd [a] to [names v]"
    )
    assert (project.stage.variables, project.stage.lists) == ({"score": 0.0}, {"names": []})
    assert project.sprites[1].variables == {}


def test_a_sprite_cannot_read_the_variable_of_another():
    (error,) = errors("variable [speed v]", "when flag clicked\nsay (speed)")
    assert error.hint.startswith('It belongs to the sprite "A"')


def test_the_mark_shared_reaches_past_a_variable_of_the_same_name():
    project = read("variable [x v]\nwhen flag clicked\nsay (x + (x :: shared))", stage="variable [x v]")
    assert [block.shared for block in project.sprites[0].blocks() if block.fields] == [False, True]


def test_names_that_are_there_already_keep_their_values():
    project = Project(Target("Stage", is_stage=True, lists={"long": ["a"], "b": []}))
    parse_project(project, [(project.stage, Source("Stage.blk", "list [b v]\nlist [long v]"))])
    assert list(project.stage.lists.items()) == [("b", []), ("long", ["a"])]


def test_messages_are_collected():
    assert read("when I receive [go v]\nbroadcast (stop v)\nbroadcast (go v)").broadcasts == ["go", "stop"]


def test_a_library_goes_into_each_sprite_once():
    project = read("use [counter]\nuse [both]", "use [both]", counter=COUNTER, both="use [counter]\nuse [both]")
    assert project.stage.variables == {"total": 10.0}
    for sprite in project.sprites:
        assert sprite.variables == {"step": 1.0, "counter._last": 5.0}
        assert [script.blocks[0].signature.code for script in sprite.scripts] == ["count", "counter._add %s"]


def test_private_names_do_not_clash():
    sprite = read("use [counter]\nvariable [_last v] = 1\ndefine _add (n)", counter=COUNTER).sprites[0]
    assert sprite.variables == {"_last": 1.0, "step": 1.0, "counter._last": 5.0}
    assert len(sprite.scripts) == 3


def test_private_names_cannot_be_reached():
    found = errors("use [counter]\nwhen flag clicked\nsay (_last)\n_add (1)", counter=COUNTER)
    assert ["private" in error.hint for error in found] == [True, True]


def test_a_sprite_can_give_the_variable_of_a_library_another_value_or_share_it():
    project = read(
        "use [counter]\nvariable [step v] = 2", "use [counter]\nshared variable [step v] = 3", counter=COUNTER
    )
    assert [target.variables.get("step") for target in project.targets] == [3.0, 2.0, None]


def test_the_names_of_a_sprite_do_not_change_what_its_library_means():
    sprite = read("use [counter]\nvariable [direction v]", counter=COUNTER).sprites[0]
    assert shape(sprite.scripts[1].blocks[1].inputs["VALUE"]) == "add(reporter_string_number(n), direction())"


def test_a_clash_with_a_library_names_both_places():
    (error,) = errors("use [counter]\ndefine count", counter=COUNTER)
    assert error.place.file == "counter.blk"
    assert "A.blk:2" in error.hint


def test_an_error_in_a_library_is_given_once():
    assert len(errors("use [bad]", "use [bad]", bad="define f\nmvoe (1) steps")) == 1


def test_a_path_is_never_looked_up():
    for name in ("../secret", "/etc/passwd", "a\\\\b", "C:x", "."):
        (error,) = errors(f"use [{name}]", **{name.replace("\\\\", "\\"): "define found"})
        assert error.title.startswith("there is no library")


def test_the_inputs_of_a_definition_end_at_the_next_hat():
    sprite = read("variable [n v]\ndefine f (n)\nwhen [timer v] > (n)").sprites[0]
    assert sprite.scripts[1].blocks[0].inputs["VALUE"].opcode == "data_variable"
