"""Every message is marked, and has its translation. `python -m blockvm.tools.catalogue` lists what is missing."""

import ast
import re
from functools import cache
from string import Formatter

import pytest

from blockvm.tools import catalogue as tool
from blockvm.translation import LOCALES, catalogue, differing_quotes

PACKAGE = LOCALES.parent
CATALOGUES = sorted(LOCALES.glob("*.po"))
SENTENCE = re.compile(r"(?:\b[A-Za-z']+,? ){3}[A-Za-z]+\b|^[A-Z][a-z]+ [a-z\"].*[.?:]$")
CODE_OR_MARKUP = re.compile(
    r"^\W*<|\b(?:lambda|else|isinstance|import|range|xs)\b|\\|^[A-Z ]+$|other scripts in|\u200b"
)
NOT_MESSAGES = (
    *("interpreter/native/", "interpreter/compiler/python_", "tools/editor/reference.py"),
    "tools/api/operators.py",  # Docstrings.
    "tools/packing/licences.py",  # Licences are in English.
)
SAVED_IN_FILES = {"Settings for TurboWarp", "Configuration for https://turbowarp.org/"}
UNSEEN_CALLS = {
    "ContextVar",
    "ModuleNotFoundError",
    "NotImplementedError",
    "RuntimeError",
    "AssertionError",
    "AttributeError",
}

messages = cache(tool.extracted)


@cache
def trees():
    return {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}


def pairs(path):
    catalog = tool.read(path)
    return [(english, text) for english in messages() for text in tool.translations(catalog, english)]


def placeholders(text):
    """`{english}` is a library's own wording, which a translation may leave out."""
    named = {(name, spec, conversion) for _, name, spec, conversion in Formatter().parse(text) if name}
    return {each for each in named if each[0] != "english"} | set(re.findall(r"%(?:\(\w+\))?[rs]", text))


def called(node):
    return getattr(node.func, "id", None) if isinstance(node, ast.Call) else None


def calls(*names):
    return [(file, node) for file, tree in trees().items() for node in ast.walk(tree) if called(node) in names]


def unmarked(node):
    if isinstance(node, ast.Assert) or called(node) in UNSEEN_CALLS:
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.JoinedStr):
        yield node.lineno, "".join(part.value if isinstance(part, ast.Constant) else "_" for part in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.lineno, node.value
    else:
        marked = node.args[: max(tool.KEYWORDS[called(node)])] if called(node) in tool.KEYWORDS else []
        # A key is looked up or matched, and not shown.
        for child in node.values if isinstance(node, ast.Dict) else ast.iter_child_nodes(node):
            if not (child in marked and isinstance(child, ast.Constant)):
                yield from unmarked(child)


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)
class TestCatalogue:
    def test_every_message_has_a_translation(self, path):
        assert [english[0] for english, text in pairs(path) if not text] == []

    def test_the_file_is_as_the_tool_leaves_it(self, path):
        assert path.read_text(encoding="utf-8") == tool.updated(path, messages())

    def test_a_translation_has_the_placeholders_of_the_english(self, path):
        assert [text for english, text in pairs(path) if text and placeholders(text) != placeholders(english[-1])] == []

    def test_a_message_about_scripts_quotes_as_many_blocks_in_both_languages(self, path):
        def is_about_scripts(english):
            return any({"language", "checking"} & set(file.relative_to(PACKAGE).parts) for file in messages()[english])

        quotes = [
            differing_quotes(english[-1], text) for english, text in pairs(path) if text and is_about_scripts(english)
        ]
        assert [(ours, theirs) for ours, theirs in quotes if len(ours) != len(theirs)] == []

    def test_the_quick_reader_agrees_with_babel(self, path):
        for english, text in pairs(path):
            reader = catalogue(path.stem)
            read = reader.ngettext(*english, 2) if len(english) > 1 else reader.gettext(english[0])
            assert read == (text or english[-1])


def test_no_english_sentence_is_left_unmarked():
    files = {file: tree for file, tree in trees().items() if not file.startswith(NOT_MESSAGES)}
    texts = [(f"{file}:{line}", text) for file, tree in files.items() for line, text in unmarked(tree)]
    suspects = [(place, text) for place, text in texts if SENTENCE.search(text) and not CODE_OR_MARKUP.search(text)]
    found = [f"{place}: {text}" for place, text in suspects if text not in SAVED_IN_FILES]
    assert not found, "\n".join(found)


def test_each_message_is_extracted_and_its_placeholders_are_given_values():
    known = {english[-1] for english in messages()}
    for file, call in calls("tr", "tr_plural", "titled", "titled_plural"):
        message = call.args[max(tool.KEYWORDS[called(call)]) - 1]
        if isinstance(message, ast.Constant):
            assert message.value in known, f"{file}:{call.lineno}"
            given = {keyword.arg for keyword in call.keywords} | ({"count"} if "plural" in called(call) else set())
            assert {name for _, name, _, _ in Formatter().parse(message.value) if name} == given, (
                f"{file}:{call.lineno}"
            )


def test_nothing_is_translated_on_import():
    def on_import(node):
        if called(node) in tool.KEYWORDS.keys() - {"tr_noop"}:
            yield node.lineno
        elif not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from (line for child in ast.iter_child_nodes(node) for line in on_import(child))

    assert [f"{file}:{line}" for file, tree in trees().items() for line in on_import(tree)] == []


def test_every_problem_has_a_readable_code():
    """mypy holds each title to be a `Title`, which only these two functions give a code."""
    for file, call in calls("titled", "titled_plural"):
        code = call.args[0].left if isinstance(call.args[0], ast.BinOp) else call.args[0]
        assert not isinstance(code, ast.Constant) or re.fullmatch("[a-z][a-z0-9-]+", code.value), (
            f"{file}:{call.lineno}"
        )
    for file, call in calls("Diagnostic"):
        title = call.args[0]
        assert not isinstance(title, ast.Constant | ast.JoinedStr) and called(title) != "tr", f"{file}:{call.lineno}"
