"""References, symbols, folds, signatures and colours, from a real server. A | in a text marks the cursor."""

from pathlib import Path
from random import Random

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

SCRIPT = """\
// Two lines
// of comment.
use [maths]
constant SPEED = 2
list xs =
  1, 2
end

define add (a) to (b)
local sum = a +
  b * SPEED
return sum

when flag clicked
for i = 1 to len(xs)
  if <xs[i] > 1> then
    say "😀 {add (i) to (1)}!"  // why
  else
    broadcast (go v)
  end
end
当接收到 [go v]
说 (连接（[你好]，x坐标）)
"""
PROJECT = {
    "project.yaml": "sprites:\n  Cat:\n  Dog:\nmonitors: [{variable: score}]\n",
    "Cat.blk": "shared variable score\nvariable lives\nwhen flag clicked\nscore += lives\n",
    "Dog.blk": "variable lives\ndefine bark loudly\nsay (score + lives + [lives v] of (Cat v))\n",
    "tests/it.blk": "define test it\nscore = 1\n",
}


@pytest.mark.parametrize(
    ("line", "declaration", "expected"),
    [
        ("sc|ore += lives", True, "Cat.blk:1 Cat.blk:4 Dog.blk:3 project.yaml:4 it.blk:2"),
        ("sc|ore += lives", False, "Cat.blk:4 Dog.blk:3 project.yaml:4 it.blk:2"),
        ("score += li|ves", True, "Cat.blk:2 Cat.blk:4 Dog.blk:3"),
    ],
)
def test_references(editor, line, declaration, expected):
    editor.save(PROJECT | {"Cat.blk": PROJECT["Cat.blk"].replace("score += lives", line)})
    found = editor.ask_here("references", types.ReferenceParams, context=types.ReferenceContext(declaration))
    assert [f"{Path(each.uri).name}:{each.range.start.line + 1}" for each in found] == expected.split()


def test_a_name_is_highlighted_where_it_is_written_and_read(editor):
    editor.type("when flag clicked\na| = 1\nsay (a)\nlocal a = 2")
    found = editor.ask_here("document_highlight", types.DocumentHighlightParams)
    assert [(each.range.start.line, types.DocumentHighlightKind(each.kind).name) for each in found] == [
        (1, "Write"),
        (2, "Read"),
    ]


def test_the_outline(editor):
    assert not editor.type(SCRIPT)
    found = editor.ask("document_symbol", types.DocumentSymbolParams)
    assert [(each.name, each.range.start.line + 1, each.range.end.line + 1) for each in found] == [
        ("use [maths]", 3, 3),
        ("SPEED", 4, 4),
        ("xs", 5, 7),
        ("add (a) to (b)", 9, 12),
        ("when flag clicked", 14, 21),
        ("当接收到 [go v]", 22, 23),
    ]
    assert [each.name for each in found[3].children] == ["sum"]


def test_symbols_are_found_in_files_that_are_not_open(editor):
    editor.save(PROJECT | {"Cat.blk": "|" + PROJECT["Cat.blk"]})

    def found(query):
        symbols = editor.wait(lambda: editor.client.workspace_symbol_async(types.WorkspaceSymbolParams(query)))
        return [(each.container_name, each.name) for each in symbols]

    assert found("BkL") == [("Dog", "bark loudly")]
    assert found("lives") == [("Cat", "lives"), ("Dog", "lives")]
    assert found("test") == [("it", "test it")]


def test_folds(editor):
    editor.type(SCRIPT)
    found = [(each.start_line + 1, each.end_line + 1) for each in editor.ask("folding_range", types.FoldingRangeParams)]
    assert found == [(1, 2), (5, 7), (9, 12), (14, 21), (15, 20), (16, 17), (18, 19), (22, 23)]


@pytest.mark.parametrize(
    ("line", "label", "slot"),
    [
        ("go to x: (1) y: (|", "go to x: (0) y: (0)", 1),
        ("go to x: (1 + |) y: (2)", "go to x: (0) y: (0)", 0),
        ("say (2 * pick random (1) to (|))", "pick random (1) to (10)", 1),
        ("add (1) to (|", "add (a) to (b)", 1),
        ("say (gcd(1, |", "gcd(m, n)", 1),
        ("say (gcd(max(1, 2), |", "gcd(m, n)", 1),
        ("local t = gcd(|", "gcd (m) (n)", 0),
        ("return gcd(1, |", "gcd(m, n)", 1),
        ("for i = 1 to gcd(1, |", "gcd(m, n)", 1),
        ("t = min(1, |", "min(a, b, …)", 1),
        ('say "a {gcd(1, |', "gcd(m, n)", 1),
        ("移到 x:（1）y:（|", "移到 x: (0) y: (0)", 1),
        ("说 (最大值（1，|", "最大值(a, b, …)", 1),
    ],
)
def test_signature_help(editor, line, label, slot):
    editor.type(f"{SCRIPT}define gcd (m) (n)\nreturn 1\n{line}")
    found = editor.ask_here("signature_help", types.SignatureHelpParams)
    assert (found.signatures[0].label, found.active_parameter) == (label, slot)


def coloured(editor, text):
    """Each line's tokens, as their text, type and modifiers."""
    editor.type(text)
    legend = editor.abilities.capabilities.semantic_tokens_provider.legend
    data, lines = editor.ask("semantic_tokens_full", types.SemanticTokensParams).data, text.split("\n")
    found, line, column, end = [{} for _ in lines], 0, 0, 0
    for down, across, width, kind, bits in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, across if down else column + across
        units = lines[line].encode("utf-16-le")
        assert (down or column >= end) and column < column + width <= len(units) // 2
        end = column + width
        modifiers = [each for at, each in enumerate(legend.token_modifiers) if bits >> at & 1]
        found[line][units[2 * column : 2 * end].decode("utf-16-le")] = " ".join([legend.token_types[kind], *modifiers])
    return found


def test_colours(editor):
    lines = coloured(editor, SCRIPT)
    assert lines[3] == {"constant": "keyword data", "SPEED": "variable declaration readonly", "2": "number"}
    assert lines[10] == {"b": "parameter", "*": "operator operator", "SPEED": "variable readonly"}
    assert lines[14] == {
        **dict.fromkeys(("for", "=", "to"), "keyword control"),
        **{"i": "variable declaration local", "1": "number", "len": "function data", "xs": "variable list"},
    }
    assert lines[16] == {
        **{"say": "function looks", '"😀 ': "string", "add": "method", "i": "variable local", "to": "method"},
        **{"1": "number", '!"': "string", "// why": "comment"},
    }
    assert lines[18] == {"broadcast": "function event", "go": "event"}
    assert lines[22] == {
        "说": "function looks",
        "连接": "function operator",
        "[你好]": "string",
        "x坐标": "function motion",
    }


@pytest.mark.parametrize("seed", range(3))
def test_every_request_is_answered_in_a_damaged_file(editor, seed):
    random = Random(seed)
    for _ in range(25):
        text = SCRIPT
        for _ in range(random.randrange(3)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(["", *'()[]<>{}"\n,+（']) + text[at + random.randrange(6) :]
        coloured(editor, text)
        at = random.randrange(len(text))
        editor.type(f"{text[:at]}|{text[at:]}")
        for symbol in editor.ask("document_symbol", types.DocumentSymbolParams):
            assert symbol.range.start <= symbol.selection_range.start <= symbol.selection_range.end <= symbol.range.end
        editor.ask("folding_range", types.FoldingRangeParams)
        everywhere = types.Range(types.Position(0, 0), types.Position(30, 0))
        editor.ask("code_action", types.CodeActionParams, range=everywhere, context=types.CodeActionContext([]))
        editor.ask_here("completion", types.CompletionParams)
        editor.ask_here("hover", types.HoverParams)
        editor.ask_here("signature_help", types.SignatureHelpParams)
        editor.ask_here("references", types.ReferenceParams, context=types.ReferenceContext(True))
        try:
            editor.ask_here("rename", types.RenameParams, new_name="a new name")
        except JsonRpcException as refusal:
            assert refusal.code == types.LSPErrorCodes.RequestFailed
