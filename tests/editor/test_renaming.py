"""Renames through a real server. A | in a text marks the cursor."""

import shutil
from pathlib import Path
from random import Random

import pytest
from editor.client import Editor
from games.game import recording
from language.random_code import Writer
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from blockvm.interpreter.player import Player
from blockvm.tools import bundled
from blockvm.tools.editor.checking import check
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.index import Index
from blockvm.tools.formats import load_project
from blockvm.tools.state import state_of

FLAG = "when flag clicked\n"
NEW_NAMES = ["zork{}", "my zork {}", "名字{}", "hi-zork{}", "z]{} v", "😀{}?"]
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="9"><rect width="{0}" height="9"/></svg>'
GAME = {
    "project.yaml": """\
cloud_variables: [best]
stage:
  backdrops: [day.svg, night.svg]
  lists:
    map: map.txt
sprites:
  Cat:  # the hero
    costume: sit
    costumes:
      - walk.svg
      - {file: sit.svg, center: [0, 0]}
    sounds: [pop]
  Dog:
    costumes: walk.svg
monitors:
  - {variable: score}
  - {variable: lives, sprite: Cat}
""",
    "Stage.blk": "variable score = 0\nvariable best = 1\n\nwhen backdrop switches to [NIGHT v]\nscore += 100\n",
    "Cat.blk": """\
use [hopping]
variable lives = 3

when flag clicked
hop (map[2])
switch costume to (walk v)
start sound (pop v)
switch backdrop to (night v)
broadcast (go v) and wait
if <(costume [name v]) = [walk]> then
  say "{score} and {lives}"
end
""",
    "Dog.blk": """\
use [hopping]
variable lives = 9

when I receive [GO v]
hop (lives)
go to (Cat v)
score += [lives v] of (Cat v)
say (score + best)
""",
    "hopping.blk": "define hop (height)\nchange y by (height)\nscore += 1\n",
    "tests/game.blk": "use [testing]\ndefine test it\ngive [Cat] variable [lives] the value (1)\nexpect <score > 0>\n",
    "map.txt": "(4)\n(7)\n",
    **{f"{name}.svg": SVG.format(10 + 5 * at) for at, name in enumerate(["walk", "sit", "day", "night"])},
}


def game_with_cursor(file, marked):
    assert marked.replace("|", "") in GAME[file]
    return GAME | {file: GAME[file].replace(marked.replace("|", ""), marked, 1)}


def played(folder, frames=5, events=()):
    """All that a run shows and holds, without the names."""
    player, said = Player(load_project(folder, print), print, events=events, seed=1, engine="python"), []
    player.runtime.on_say = lambda _, text: said.append(text)
    player.runtime.green_flag()
    for _ in range(frames):
        player.step()
    sprites = [
        each | {"name": None, **{key: sorted(each[key].values()) for key in ("variables", "lists")}}
        for each in state_of(player.runtime)["targets"]
    ]
    return said, sprites, player.runtime.scene.picture().get_buffer().raw


@pytest.mark.parametrize(
    ("file", "marked", "name", "changed"),
    [
        ("Dog.blk", "sc|ore +=", "all points", "Cat.blk Dog.blk Stage.blk hopping.blk project.yaml tests/game.blk"),
        ("Cat.blk", "{li|ves}", "生命", "Cat.blk Dog.blk project.yaml tests/game.blk"),
        ("Dog.blk", "hop (li|ves)", "bones", "Dog.blk"),
        ("Stage.blk", "be|st", "☁ record", "Dog.blk Stage.blk project.yaml"),
        ("Cat.blk", "ma|p[2]", "tiles", "Cat.blk project.yaml tiles.txt"),
        ("Cat.blk", "h|op (", "leap by", "Cat.blk Dog.blk hopping.blk"),
        ("hopping.blk", "(hei|ght)", "how far", "hopping.blk"),
        ("Cat.blk", "(g|o v)", "start!", "Cat.blk Dog.blk"),
        ("Dog.blk", "go to (C|at v)", "小猫", "Dog.blk project.yaml tests/game.blk 小猫.blk"),
        ("Dog.blk", "go to (C|at v)", "a/b: c", "Dog.blk project.yaml tests/game.blk"),
        ("Dog.blk", "go to (C|at v)", "hopping", "Dog.blk project.yaml tests/game.blk"),
        ("Dog.blk", "go to (C|at v)", "mouse-pointer", "Dog.blk mouse-pointer.blk project.yaml tests/game.blk"),
        ("tests/game.blk", "[C|at]", "no", "Dog.blk no.blk project.yaml tests/game.blk"),
        ("Cat.blk", "(wa|lk v)", "run", "Cat.blk project.yaml"),
        ("Cat.blk", "(ni|ght v)", "dusk", "Cat.blk Stage.blk dusk.svg project.yaml"),
        ("Cat.blk", "(ni|ght v)", "walk", "Cat.blk Stage.blk project.yaml"),
        ("Cat.blk", "(p|op v)", "bang", "Cat.blk project.yaml"),
        ("project.yaml", "costume: s|it", "rest", "project.yaml rest.svg"),
        ("project.yaml", "costumes: wa|lk.svg", "trot", "project.yaml"),
        ("project.yaml", "D|og:", "Wolf", "Wolf.blk project.yaml"),
    ],
)
def test_a_rename_over_several_files_leaves_the_run_unchanged(editor, file, marked, name, changed):
    editor.save(game_with_cursor(file, marked))
    before = played(editor.folder)
    assert before[0] == ["106", "105 and 3"]
    editor.rename(name)
    files = editor.files()
    assert [each for each, text in files.items() if text != GAME.get(each)] == changed.split()
    assert all(name in files[each] or name in each for each in changed.split())
    assert len(files) == len(GAME) and "# the hero" in files["project.yaml"]
    assert played(editor.folder) == before
    assert check(editor.folder) == []


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("|a = 1\nsay (a * a) // a\nsay [a]", "b", "b = 1\nsay (b * b) // a\nsay [a]"),
        ("|a = 1\nsay (a * 2)\nsay (a)", "my a", "(my a) = 1\nsay ((my a) * 2)\nsay (my a)"),
        ("(my |a) = 1\nsay ((my a) * 2)\nsay (my a)", "a", "a = 1\nsay (a * 2)\nsay (a)"),
        ("(hi-|a) = 1\nsay (hi-a)", "a or b", "(a or b) = 1\nsay (a or b)"),
        ("|a *= 2\nchange [a v] by (a)", "b", "b *= 2\nchange [b v] by (b)"),
        ("|a = 1\nsay (join [😀] (a))", "分数", "分数 = 1\nsay (join [😀] (分数))"),
        ('|a = 1\nsay "a {a} {{a}}"', "b c", '(b c) = 1\nsay "a {b c} {{a}}"'),
        ("a = 1 +  // a\n  a *\n  |a", "bb", "bb = 1 +  // a\n  bb *\n  bb"),
        ("a = 1\nlocal |a = a\nsay (a)", "b", "a = 1\nlocal b = a\nsay (b)"),
        (
            "local |a = 1\nwhen I start as a clone\nlocal a = 2",
            "b",
            "local b = 1\nwhen I start as a clone\nlocal a = 2",
        ),
        ("for |i = 1 to 3\nsay (i)", "row", "for row = 1 to 3\nsay (row)"),
        ("i = 0\nfor |i = i to 3\nsay (i)\nend\nsay (i)", "k", "i = 0\nfor k = i to 3\nsay (k)\nend\nsay (i)"),
        (
            "for i = 1 to 3\nfor |i = 1 to i\nsay (i)\nend\nsay (i)",
            "k",
            "for i = 1 to 3\nfor k = 1 to i\nsay (k)\nend\nsay (i)",
        ),
        ("对于 |i 从 1 到 3\n说 (i)", "行", "对于 行 从 1 到 3\n说 (行)"),
        (
            "add (1) to [|xs v]\nxs[1] += xs[len(xs)]\nfor x in xs",
            "ys",
            "add (1) to [ys v]\nys[1] += ys[len(ys)]\nfor x in ys",
        ),
        (
            "add (1) to [|xs v]\nxs[1] = xs[2] + 1",
            "my list",
            "add (1) to [my list v]\nreplace item (1) of [my list v] with ((item (2) of [my list v]) + 1)",
        ),
        (
            "say (|K)\nconstant K = 1\nconstant L = K * 2\nlist xs = K, L",
            "N",
            "say (N)\nconstant N = 1\nconstant L = N * 2\nlist xs = N, L",
        ),
        (
            "say (|f(1) + f(2))\ndefine f (n)\nreturn n",
            "twice",
            "say (twice(1) + twice(2))\ndefine twice (n)\nreturn n",
        ),
        ("go (1) |by (2)\ndefine go (a) by (b)", "and then", "go (1) and then (2)\ndefine go (a) and then (b)"),
        ("define f (a |or b)\nsay (a or b)", "my c", "define f (my c)\nsay (my c)"),
        ("define f <|ok>\nif <ok and ok> then", "fine", "define f <fine>\nif <fine and fine> then"),
        ("define f (|n)\nlocal n = n + 1\nsay (n)", "k", "define f (k)\nlocal n = k + 1\nsay (n)"),
        ("定义|跳（高）\n跳（1）", "飞", "定义飞（高）\n飞（1）"),
        ("broadcast [|go]\nwhen I receive [Go v]", "a]b", "broadcast [a\\]b]\nwhen I receive [a\\]b v]"),
    ],
)
def test_the_new_name_is_spelt_as_its_place_needs(editor, before, name, after):
    editor.save({"Cat.blk": FLAG + before})
    editor.rename(name)
    assert editor.files() == {"Cat.blk": FLAG + after}


@pytest.mark.parametrize(
    ("script", "name", "reason"),
    [
        ("mo|ve (1) steps", "x", "Put the cursor on a name"),
        ("|a = 1", " ", "at least one character"),
        ("|a = 1\nb = 2", "b", '"b" is taken, at Cat.blk:3'),
        ("broadcast (|a v)\nbroadcast (b v)", "B", '"B" is taken'),
        ("|a = 1\nsya (a)", "b", "Mend the error at Cat.blk:3 first"),
        ("a = 1\nlocal |b = 2\nsay (a)", "a", "Cat.blk:4 would mean something else"),
        ("define f (|n)\nsay (timer)", "timer", "Cat.blk:3 would mean something else"),
        ("hide\n|f\ndefine f", "hide", "Cat.blk:2 would mean something else"),
        ("|f\ndefine f\ndefine g", "g", "Cat.blk:"),
        ("mi|n of (1) and (2)\nuse [maths]", "least", 'belongs to the library "maths"'),
        ("broadcast (join [level] (1))\nwhen I receive [le|vel1 v]", "one", "Cat.blk:2 works out a name"),
        ("broadcast (join [level] (1))\nwhen I receive [g|o v]", "level1", "Cat.blk:2 would mean something else"),
        ("create clone of (C|at v)", "Dog", "No project.yaml lists"),
    ],
)
def test_a_rename_that_could_do_harm_is_refused(editor, script, name, reason):
    editor.save({"Cat.blk": FLAG + script})
    with pytest.raises(JsonRpcException, match=reason):
        editor.rename(name)


def test_a_costume_from_a_pattern_is_not_renamed(editor):
    files = game_with_cursor("Cat.blk", "(ni|ght v)")
    editor.save(files | {"project.yaml": files["project.yaml"].replace("night.svg", "n*.svg")})
    with pytest.raises(JsonRpcException, match="list them one by one"):
        editor.rename("dusk")


@pytest.mark.parametrize("name", ["_myself_", "_mouse_", "_stage_", "_edge_", "_random_", "Dog"])
def test_names_that_no_sprite_can_be_given(editor, name):
    editor.save(game_with_cursor("Dog.blk", "(C|at v)"))
    with pytest.raises(JsonRpcException, match=name):
        editor.rename(name)


def test_the_editor_is_told_which_words_will_change(editor):
    editor.type(FLAG + "说 [😀] (my |a) 秒\nset [my a v] to (1)")
    found = editor.ask_here("prepare_rename", types.PrepareRenameParams)
    assert (found.placeholder, found.range.start.character, found.range.end.character) == ("my a", 8, 12)


def test_files_as_windows_saves_them(editor):
    files = game_with_cursor("Stage.blk", "sc|ore")
    editor.save({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items() if ".svg" not in name})
    editor.save({name: text for name, text in files.items() if ".svg" in name})
    editor.rename("points")
    for name, text in editor.files().items():
        assert text == GAME[name].replace("score", "points").replace("\n", "\r\n")


def test_unsaved_text_is_what_gets_renamed(editor):
    editor.save(GAME)
    editor.type(FLAG + "say (score)", "Dog.blk")
    editor.type("variable sc|ore\nvariable best", "Stage.blk")
    editor.rename("points")
    assert editor.files()["Dog.blk"] == FLAG + "say (points)"


def test_a_library_with_no_project_is_renamed_in_the_scripts_beside_it(editor):
    editor.save({"lib.blk": "define h|op\nhide", "a.blk": f"use [lib]\n{FLAG}hop", "b.blk": "define hop\nshow"})
    editor.rename("leap")
    assert ["leap" in text for text in editor.files().values()] == [True, False, True]


@pytest.mark.parametrize(("operations", "script"), [(None, "Cat.blk"), (["rename"], "Tom.blk")])
def test_files_move_only_if_the_editor_can_move_them(tmp_path, operations, script):
    editor = Editor(types.WorkspaceEditClientCapabilities(resource_operations=operations))
    try:
        editor.folder = tmp_path
        editor.save(game_with_cursor("Dog.blk", "(C|at v)"))
        editor.rename("Tom")
    finally:
        editor.quit()
    assert script in editor.files()
    assert check(tmp_path) == []


@pytest.mark.parametrize("spelling", ["%E6%88%91%E7%9A%84%20game", "%e6%88%91%e7%9a%84%20game", "drive"])
def test_answers_keep_the_editors_own_addresses(editor, link, spelling):
    """A link stands in for a mapped drive, which also resolves to another address."""
    editor.save(GAME)
    if spelling == "drive":
        link(editor.folder.with_name("drive"), editor.folder)
    folder = f"{editor.folder.parent.as_uri()}/{spelling}"
    editor.type(GAME["Dog.blk"].replace("(Cat", "(C|at", 1), f"{folder}/Dog.blk")
    steps = editor.ask_here("rename", types.RenameParams, new_name="Tom").document_changes
    found = editor.ask_here("references", types.ReferenceParams, context=types.ReferenceContext(True))
    uris = [*(step.text_document.uri for step in steps[:-1]), steps[-1].old_uri, steps[-1].new_uri]
    editor.type("", f"{folder}/hopping.blk")
    editor.format()
    uris += [*(each.uri for each in found), *(uri for uri in editor.published if editor.folder.parent.name in uri)]
    assert f"{folder}/cat.blk".lower() in map(str.lower, editor.published)
    assert all(uri.lower().startswith(f"{folder}/".lower()) for uri in uris)
    assert {uri for uri in uris if uri.endswith("Dog.blk")} == {editor.uri.replace("hopping", "Dog")}


def rename_at_random(editor, project, random, count):
    """Each kind of name is as likely as any other. Those that are refused do not count."""
    for number in range(10 * count):
        own = [each for each in Index([Reading(project)]).mentions if each.place.file.startswith(str(editor.folder))]
        kind = random.choice(sorted({each.symbol.kind for each in own}))
        file, line, column, *_ = random.choice([each for each in own if each.symbol.kind == kind]).place
        lines = Path(file).read_text(encoding="utf-8").split("\n")
        lines[line - 1] = f"{lines[line - 1][: column - 1]}|{lines[line - 1][column - 1 :]}"
        editor.type("\n".join(lines), Path(file).as_uri())
        try:
            editor.rename(random.choice(NEW_NAMES).format(number))
            count -= 1
        except JsonRpcException as refusal:
            assert refusal.code == types.LSPErrorCodes.RequestFailed
        if not count:
            return
    raise AssertionError("too many were refused")


@pytest.mark.parametrize("game", bundled.projects())
def test_random_renames_leave_a_bundled_game_as_it_was(editor, game):
    shutil.copytree(bundled.PROJECTS / game, editor.folder)
    events = recording(f"{game}-win") if game in ("horror", "maze") else ()
    before, text = played(editor.folder, 15, events), text_of(editor.folder)
    rename_at_random(editor, editor.folder, Random(game), 4)
    assert text_of(editor.folder) != text
    assert played(editor.folder, 15, events) == before
    assert check(editor.folder) == []


@pytest.mark.parametrize("seed", range(5))
def test_random_renames_leave_a_random_program_as_it_was(editor, seed):
    editor.save({"Cat.blk": Writer(seed, waits=False).program()})
    before = played(script := editor.folder / "Cat.blk")
    rename_at_random(editor, script, Random(seed), 10)
    assert played(script) == before


def text_of(folder):
    return [path.read_bytes() for path in sorted([*folder.glob("*.blk"), folder / "project.yaml"])]
