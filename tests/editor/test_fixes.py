"""Quick fixes, from a real server. A | in a text marks the cursor."""

import pytest
from editor.client import edited
from lsprotocol import types

FLAG = "when flag clicked\n"


def fixed(editor, text):
    """The text after each fix that the cursor's line is offered, by the fix's title."""
    editor.type(text, "Cat.blk")
    here = types.Range(editor.cursor, editor.cursor)
    actions = editor.ask("code_action", types.CodeActionParams, range=here, context=types.CodeActionContext([]))
    return {each.title: edited(editor.texts[editor.uri], each.edit.document_changes[0].edits) for each in actions}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("|mvoe (10) steps", "move (10) steps"),
        ("|mvoe (stpes) steps", "move (stpes) steps"),
        ("|移动 10 步 // 😀", "移动 (10) 步 // 😀"),
        ('score = 1\n|say "😀 {scroe}"', 'score = 1\nsay "😀 {score}"'),
        ("local total = 1\nsay (1 +\n  |totl)", "local total = 1\nsay (1 +\n  total)"),
        ("(my score) = 1\n|say (1 + myscore)", "(my score) = 1\nsay (1 + (my score))"),
        ("score = 0\n|scroe = scroe + 1\nsay (score)", "score = 0\nscore = score + 1\nsay (score)"),
        ("speed = 1\n|move [speed] steps", "speed = 1\nmove (speed) steps"),
        ("|move (10 steps", "move (10) steps"),
        ("|if <mouse x > 5 then", "if <mouse x > 5> then"),
        ("|move (10)) steps", "move (10) steps"),
        ("|wait until <touching (edge)?>", "wait until <touching (edge v)?>"),
        ("|wait until <key (spcae v) pressed?>", "wait until <key (space v) pressed?>"),
        ("|broadcast (strat v)\nwhen I receive [start v]", "broadcast (start v)\nwhen I receive [start v]"),
        ("|use [math]", "use [maths]"),
        ("repeat (2)\n  if <> then\n    hide\n|  show\nend", "repeat (2)\n  if <> then\n    hide\n  end\n  show\nend"),
        ("define f (n)\n|n += 1", "define f (n)\nlocal n = n\nn += 1"),
        ("x = 1\n|x++", "x = 1\nx += 1"),
        ("|x position += 5", "change x by (5)"),
        ("|while timer < 3:\n  hide", "while <timer < 3>\n  hide"),
        ("if <> then\n|}", "if <> then\nend"),
        ("|# keep me", "// keep me"),
        ("|hide # keep me", "hide // keep me"),
        ("|print(timer)", "say (timer)"),
        ("|def jump(height, speed):", "define jump (height) (speed)"),
        ("|x = 1;", "x = 1"),
    ],
)
def test_the_first_fix(editor, before, after):
    assert next(iter(fixed(editor, FLAG + before).values())) == FLAG + after


def test_an_unknown_name_can_be_declared_or_made_text(editor):
    assert fixed(editor, "// Hi.\r\n当绿旗被点击\r\n说 (你|好)") == {
        'Add the line "变量 你好"': "变量 你好\r\n// Hi.\r\n当绿旗被点击\r\n说 (你好)",
        'Add the line "共享变量 你好"': "共享变量 你好\r\n// Hi.\r\n当绿旗被点击\r\n说 (你好)",
        'Change to "[你好]"': "// Hi.\r\n当绿旗被点击\r\n说 [你好]",
    }


@pytest.mark.parametrize(
    "line",
    [
        "print(x, x)",
        "say (pow(x, 3))",
        "for i in range(3):",
        "ys[1] = 2",
        "fly away",
        "xs.insert(0, x)",
        'print("好！")',
    ],
)
def test_an_example_in_a_hint_never_replaces_what_was_typed(editor, line):
    assert editor.type(f"{FLAG}x = 1\n{line}")
    assert fixed(editor, f"{FLAG}x = 1\n|{line}") == {}
