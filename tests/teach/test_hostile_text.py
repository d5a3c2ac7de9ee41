"""No name or text in a project can become code or markup."""

import ast
from html.parser import HTMLParser
from random import Random

import pytest
from teach.exported import assert_same_as_python, python_of

from blockvm.model import Block, Monitor, Note, Project, Script, Signature, Sound, Target
from blockvm.tools.formats.assets import default_backdrop, default_costume
from blockvm.tools.teach.explain.page import page_of
from blockvm.tools.teach.exporter import Export

PIECES = [
    '"', "'", '"""', '""""', "\\", '\\"', "\n", "\r", "\x00", "\x0c", "\x1b[2J", "\x85", "\u2028", "\u202e", "\ud800",
    "{boom()}", "}", '");boom("', "\nboom()\n", "# noqa", "coding: utf-7", "</script>", "<img onerror=boom()>", "&lt;",
    "class", "None", "self", "lambda", "__init__", "__class__", "_sprite", "stage", "Stage", "Variable", "len", "float",
    "var(test)", "...", "a v", "//", "math", "list", "x", "move", "refresh", "say", "main", "blockvm", "costumes",
    "a/b", "..", "CON", "Cat", "cat", "", " ", "分数", "ｘ", "ﬁ", "fi", "😀", "1", "²", "_", "%", "İ", "ß",
]  # fmt: skip
TAGS = {"html", "head", "meta", "title", "style", "body", "header", "h1", "h2", "p", "nav", "a", "main", "section"}
TAGS |= {"article", "div", "span", "br", "small", "script"}


def hostile_project(seed):
    random = Random(seed)

    def text():
        return "".join(random.choices(PIECES, k=random.choice([1, 1, 1, 2, 4])))

    def read(name):
        return Block("data_variable", fields={"VARIABLE": name}, comment=text())

    project = Project(name=text())
    project.stage.costumes, project.stage.variables = [default_backdrop()], {text(): text()}
    for layer, name in enumerate(dict.fromkeys(text() for _ in range(4)), 1):
        sprite = Target(name, layer=layer, notes=[Note(text())], costumes=[default_costume()])
        sprite.costumes[0].name, sprite.sounds = text(), [Sound(text(), b"", "wav")]
        sprite.variables = {text(): text() for _ in range(5)}
        items, message, parameters = next(iter(sprite.variables)), text(), [text(), text()]
        sprite.lists = {items: [text() for _ in range(random.choice([3, 300]))]}
        signature = Signature(f"{text()} %s {text()} %s", parameters, ["", ""], True)
        argument = Block("argument_reporter_string_number", fields={"VALUE": parameters[0]})
        body = [Block("looks_say", {"MESSAGE": Block("operator_join", {"STRING1": text(), "STRING2": argument})})]
        actions = [
            Block("procedures_call", {"0": text(), "1": text()}, signature=Signature(signature.code), comment=text()),
            Block("data_addtolist", {"ITEM": text()}, {"LIST": items}),
            Block("data_showvariable", fields={"VARIABLE": items}),
            Block("event_broadcast", {"BROADCAST_INPUT": message}),
            Block("looks_say", {"MESSAGE": Block("sensing_of", {"OBJECT": name}, {"PROPERTY": items})}),
        ]
        for variable in (*sprite.variables, *project.stage.variables):
            actions.append(Block("looks_say", {"MESSAGE": read(variable)}, comment=text()))
            actions.append(Block("data_setvariableto", {"VALUE": text()}, {"VARIABLE": variable}))
        receiver = Block("event_whenbroadcastreceived", fields={"BROADCAST_OPTION": message})
        sprite.scripts = [
            Script([Block("procedures_definition", signature=signature, comment=text()), *body]),
            Script([Block("event_whenflagclicked", comment=text()), *actions]),
            Script([receiver, Block("looks_think", {"MESSAGE": text()})]),
        ]
        project.sprites.append(sprite)
        project.monitors.append(Monitor("data_variable", {"VARIABLE": items}, name))
    return project


@pytest.mark.parametrize("seed", range(30))
def test_it_stays_text_in_python(seed, tmp_path):
    project = hostile_project(seed)
    files = python_of(project)
    assert len({name.casefold() for name in files}) == len(project.targets) + 1
    for source in files.values():
        calls = [node.func for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
        assert "boom" not in [function.id for function in calls if isinstance(function, ast.Name)]
    assert_same_as_python(project, tmp_path / "out", frames=2)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize("seed", range(30))
def test_it_stays_text_in_the_page(seed):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page_of(Export(hostile_project(seed), print), "en").encode().decode())
    assert {tag for tag, _ in found} <= TAGS
    assert [tag for tag, _ in found].count("script") == 1
    names = {name for tag, attributes in found if tag not in ("html", "meta") for name in attributes}
    assert names <= {"class", "id", "href", "data-blocks"}
