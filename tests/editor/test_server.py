"""Diagnostics, completion, hover and formatting, from a real server. A | in a text marks the cursor."""

import re

import pytest
from lsprotocol import types

from blockvm.tools.editor.starting import starter_files
from blockvm.tools.formats.saving import save_folder

NAMES = "variable [my lives v] = 3 // three to start\nlist [names v]\n// Leaps.\ndefine jump (height) if <ready>\n"


@pytest.fixture(autouse=True)
def starter(editor):
    save_folder(editor.folder, starter_files("en"))


def test_an_error_comes_with_its_hint_and_goes_when_mended(editor):
    (problem,) = editor.type("when flag clicked\nsay (scroe)\n")
    assert problem.message == 'there is no variable called "scroe"\nDid you mean "score"?'
    assert problem.range == types.Range(types.Position(1, 5), types.Position(1, 10))
    assert not editor.type("when flag clicked\nsay (score)\n")


def test_columns_count_utf16_units(editor):
    (problem,) = editor.type("当绿旗被点击\n说 (连接 [你好😀😀\u2028] 和 (得分))\n")
    assert (problem.range.start.line, problem.range.start.character, problem.range.end.character) == (1, 19, 21)


def test_a_warning_is_marked_as_one(editor):
    (problem,) = editor.type("when flag clicked\nswitch costume to (brid v)\n")
    assert problem.severity == types.DiagnosticSeverity.Warning
    assert 'Did you mean "bird"?' in problem.message


def test_an_unsaved_edit_shows_what_it_breaks_in_other_files(editor):
    editor.type("when flag clicked\nsay (lives)\n", "Player.blk")
    editor.type("shared variable [score v]\nshared variable [lives v]\n", "Star.blk")
    editor.format()
    assert not editor.published[(editor.folder / "Player.blk").as_uri()].diagnostics
    editor.type("shared variable [score v]\n", "Star.blk")
    editor.format()
    assert "lives" in editor.published[(editor.folder / "Player.blk").as_uri()].diagnostics[0].message


@pytest.mark.parametrize("file", ["untitled:Untitled-1", "tests/new.blk", "unused.blk"])
def test_a_file_that_is_not_saved_or_not_used_is_still_read(editor, file):
    (problem,) = editor.type("when flag clicked\nmvoe (10) steps\n", file)
    assert 'Did you mean "move (10) steps"?' in problem.message


@pytest.mark.parametrize(
    ("line", "label", "result"),
    [
        ("  mo|", "move (10) steps", "  move (${1:10}) steps"),
        ("go to x|", "go to x: (0) y: (0)", "go to x: (${1:0}) y: (${2:0})"),
        ("rep|", "repeat (10)", "repeat (${1:10})\n\t$0\nend"),
        ("if|", "if <> then else", "if <$1> then\n\t$2\nelse\n\t$0\nend"),
        ("ju|", "jump (height) if <ready>", "jump (${1:height}) if <${2:ready}>"),
        ("sw|", "switch costume to [costume v]", "switch costume to [${1|bird|} v]"),
        ("switch costume to [|", "bird", "switch costume to [bird v]"),
        ("switch costume to (|)", "bird", "switch costume to (bird v)"),
        ("if <touching (e|nemy v)?> then", "edge", "if <touching (edge v)?> then"),
        ("if <score > 1 and key [|", "space", "if <score > 1 and key [space v]"),
        ("if <mou|", "mouse down?", "if <mouse down?"),
        ("add [x] to [|]", "names", "add [x] to [names v]"),
        ("say (my|)", "my lives", "say (my lives)"),
        ("say (1 + my|)", "my lives", "say (1 + (my lives))"),
        ("score = 2 * hei|", "height", "score = 2 * height"),
        ("score += pick|", "pick random (1) to (10)", "score += pick random (${1:1}) to (${2:10})"),
        ("use [ma|]", "maths", "use [maths]"),
        ("移|", "移动 (10) 步", "移动 (${1:10}) 步"),
        ("如果 <按下 （|） 键?> 那么", "空格", "如果 <按下 （空格 v) 键?> 那么"),
        ("说 (连接 [😀] 和 (sc|))", "score", "说 (连接 [😀] 和 (score))"),
    ],
)
def test_completion(editor, line, label, result):
    assert editor.accept(NAMES + line, label) == result


@pytest.mark.parametrize(
    ("lines", "label", "result"),
    [
        ("ret|", "return 0", "return ${1:0}"),
        ("return hei|", "height", "return height"),
        ("loc|", "local name = 0", "local ${1:name} = ${2:0}"),
        ("fo|", "for i = 1 to 10", "for ${1:i} = ${2:1} to ${3:10}\n\t$0\nend"),
        ("fo|", "for item in names", "for ${1:item} in ${2:names}\n\t$0\nend"),
        ("for x in na|", "names", "for x in names"),
        ("for row = 1 to 3\nsay (ro|)", "row", "say (row)"),
        ("local total = 0\nto|", "total", "total"),
        ("local total = 0\nsay (names[to|])", "total", "say (names[total])"),
        ('say "Up {hei|}"', "height", 'say "Up {height}"'),
        ("score = 1 +\n  hei|", "height", "  height"),
        ("forever\nbr|", "break", "break"),
        ("br|", "breakpoint", "breakpoint"),
        ("lo|", "log [Hello!]", "log [${1:Hello!}]"),
        ("con|", "constant", "constant ${1:name} = ${2:0}"),
        ("constant SPEED = 1\nconstant FAST = 2 * SP|", "SPEED", "constant FAST = 2 * SPEED"),
        ("variable v = mi|", "min()", "variable v = min($1, $2)"),
        (
            "return 1\nwhen flag clicked\nsay (ju|)",
            "jump (height) if <ready>",
            "say (jump (${1:height}) if <${2:ready}>)",
        ),
        ("say (max(1, hei|))", "height", "say (max(1, height))"),
        ("对|", "对于 i 从 1 到 10", "对于 ${1:i} 从 ${2:1} 到 ${3:10}\n\t$0\n结束"),
        ("局部变量 总分 = 0\n对于 i 从 1 到 总|", "总分", "对于 i 从 1 到 总分"),
        ("局部变量 总分 = 0\n记录 “总分：{总|}”", "总分", "记录 “总分：{总分}”"),
        ("重复执行\n跳|", "跳出循环", "跳出循环"),
    ],
)
def test_completion_of_what_scratch_lacks(editor, lines, label, result):
    assert editor.accept(NAMES + lines, label) == result


def test_only_what_can_stand_here_is_offered(editor):
    offers = editor.offers(f"{NAMES}local total = 0\nwhen flag clicked\nforever\nend\n|")
    assert not offers.keys() & {"total", "break", "continue", "return 0"}


@pytest.mark.parametrize(
    "line", ["say [Hel|lo]", "// mo|", "define ru|", "variable [li|", "variable li|", "local to|", 'say "Hel|lo"']
)
def test_nothing_is_offered_in_free_text(editor, line):
    assert not editor.offers(f"when flag clicked\n{line}")


def test_a_librarys_blocks_are_offered_but_not_its_private_names(editor):
    offers = editor.offers("use [maths]\nwhen flag clicked\n|")
    assert "min of (a) and (b)" in offers
    assert not [label for label in offers if "_digits" in label]


def test_every_offered_block_reads_without_errors(editor):
    for label, offer in editor.offers(f"{NAMES}|").items():
        if offer.kind in (types.CompletionItemKind.Function, types.CompletionItemKind.Event):
            line = re.sub(r"\$\{\d+[:|]([^,|}]*).*?\}|\$\d", lambda found: found[1] or "", offer.text_edit.new_text)
            problems = editor.type(f"{NAMES}forever\n{line}\n")
            assert not [each for each in problems if each.severity == types.DiagnosticSeverity.Error], label


def test_every_half_typed_line_is_answered(editor):
    line = "如果 <(item (1) of [names v]) > 2 与 碰到 （Star v） ?> 那么 // 😀"
    for length in range(len(line) + 1):
        text = f"{NAMES}{line[:length]}|"
        assert editor.offers(text) is not None
        assert editor.definitions(text) in ([], [("Player.blk", 2)])
        assert "Traceback" not in (editor.hover(text) or "")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("mo|ve (10) steps", "移动 (10) 步\n```\n**Motion**. Moves the way"),
        ("说 [😀😀😀] (计时|器) 秒", "**侦测**. 从点击绿旗"),
        ("say (my li|ves)", "variable [my lives v] = 3 // three to start"),
        ("ju|mp (1) if <>", "// Leaps.\ndefine jump (height) if <ready>"),
        ("use [ma|ths]", "The maths that Scratch lacks"),
        ("local t = 1 +\n  2\nsay (|t)", "local t = 1 +\n  2"),
        ("say (|K)\nconstant K = 2 * 3", "constant K = 2 * 3\n// 6"),
        ("f|or i = 1 to 3", "Counts from one number"),
        ("对|于 x 取自 names", "依次取出"),
        ("ret|urn 1", "Ends the custom block"),
        ("forever\nbre|ak", "Leaves the loop"),
        ("断|点", "在检查器里暂停"),
        ("say (m|in(1, 2))", "min(a, b, …)"),
        ("say (最大|值(1, 2))", "最大的"),
        ("say (names[|1])", "item (1) of"),
        ("names[1] |+= 1", "replace item"),
        ("con|stant K = 1", "A name for a value"),
        ("共享|列表 xs", "所有角色"),
    ],
)
def test_hover(editor, line, expected):
    assert expected in editor.hover(f"{NAMES}{line}")


@pytest.mark.parametrize(
    ("lines", "file", "number"),
    [
        ("ju|mp (1) if <>", "Player.blk", 4),
        ("say (hei|ght)", "Player.blk", 4),
        ("define f (k)\nreturn (1 + |f(k))", "Player.blk", 5),
        ("说 (连接 [😀😀😀😀] 和 (sco|re))", "Star.blk", 3),
        ("sco|re += 1", "Star.blk", 3),
        ("add [a] to [na|mes v]", "Player.blk", 2),
        ("count = 1\nsay (cou|nt)", "Player.blk", 5),
        ("broadcast (g|o v)\nwhen I receive [GO v]", "Player.blk", 6),
        ("use [ma|ths]", "maths.blk", 1),
    ],
)
def test_go_to_definition(editor, lines, file, number):
    assert editor.definitions(f"{NAMES}{lines}") == [(file, number)]


def test_formatting_replaces_the_whole_text(editor):
    editor.type("当绿旗被点击\r\n重复执行\r\n说[😀]")
    (edit,) = editor.format()
    assert edit.new_text == "当绿旗被点击\r\n重复执行\r\n  说 [😀]\r\n结束\r\n"
    assert edit.range.end == types.Position(2, 5)


def test_a_file_with_errors_is_not_formatted(editor):
    editor.type("when flag clicked\n   say (")
    assert not editor.format()
