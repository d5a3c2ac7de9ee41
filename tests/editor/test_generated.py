import json
import re
from pathlib import Path

from blockvm.tools.editor.checking import check
from blockvm.tools.editor.highlighting import grammar, grammar_file
from blockvm.tools.editor.reference import reference_page
from blockvm.tools.editor.server.tokens import CATEGORIES, MODIFIERS

ROOT = Path(__file__).parents[2]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_block_reference_is_current():
    assert text_of("docs/blocks.md") == reference_page(), "python -m blockvm.tools.editor.reference > docs/blocks.md"


def test_the_grammar_is_current():
    name = "editors/vscode/blk.tmLanguage.json"
    assert text_of(name) == grammar_file(), f"python -m blockvm.tools.editor.highlighting > {name}"


def test_each_line_takes_its_blocks_category():
    lines = {
        "  go to x: (1) y: (x * 2) // why": "motion",
        "set [ghost v] effect to (1)": "looks",
        "set [x v] to (1)": "variable",
        "x += 1": "variable",
        "如果<按下(空格 v)键?>那么": "control",
        "当绿旗被点击": "event",
        "xs[i + 1] += 1": "variable",
        'say "{x} (" for (2) seconds': "looks",
        "if <a > 1 and  // it goes on": "control",
        "for i = 1 to n step 2": "control",
        "对于 项 取自 名单": "control",
        "shared constant K = 1": "variable",
        "return f(n)": "control",
        "breakpoint": "control",
        "list the sprites": "entity.name.function",
        "move (1) rooms": "entity.name.function",
    }
    rules = grammar()["patterns"][1:]
    for line, scope in lines.items():
        assert scope in next(rule["name"] for rule in rules if re.match(rule["begin"], line)), line


def test_vs_code_has_a_colour_for_each_token_that_the_server_sends():
    given = json.loads(text_of("editors/vscode/package.json"))["contributes"]
    assert {each["id"] for each in given["semanticTokenModifiers"]} == {*MODIFIERS} - {"declaration", "readonly"}
    scopes = given["semanticTokenScopes"][0]["scopes"]
    assert {selector.partition(".")[2] for selector in scopes} == {"", *CATEGORIES}
    assert {scope for (scope,) in scopes.values()} <= set(re.findall(r'"name": "(.*)"', grammar_file()))


def test_the_manuals_scripts_pass(write, blockvm):
    blockvm("new", "game")
    for number, script in enumerate(re.findall(r"(?s)```blk\n(.*?)```", text_of("docs/editing.md"))):
        write(f"game/tests/manual{number}.blk", script)
    assert check(Path("game")) == []
    status, out, _ = blockvm("test", "game")
    assert (status, "manual0" in out) == (0, True)
