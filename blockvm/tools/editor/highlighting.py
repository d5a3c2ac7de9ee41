"""The TextMate grammar, made from the wordings. Run it to print editors/vscode/blk.tmLanguage.json."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any

from blockvm.interpreter.blocks.table import REPORTS
from blockvm.tools.language.syntax import DECLARATIONS
from blockvm.tools.language.wording import FUNCTION_WORDS, Template, Wording, vocabulary

_Rule = dict[str, Any]
_OPENER = r'[(\[<（【《"“]'
_SLOT = _OPENER + r'.*[)\]>）】》"”]'
_NAME = r"(?:\w+|\([^()]*\)|[\[【][^\]】]*[\]】])"
_GAP = r"[\s:,?：，？]*"
_END_OF_CODE = r"(?=//|::|$)"
_END_OF_LINE = r"(?=\n)"
"""A line that goes on takes its line break with it, so that this does not match."""
_COMMENT = "comment.line.double-slash.blk"
_FORMULA = [{"include": "#formula"}]
_SCOPES = {
    "motion": "support.function.motion",
    "looks": "support.function.looks",
    "sound": "support.function.sound",
    "event": "keyword.other.event",
    "control": "keyword.control",
    "language": "keyword.control",
    "sensing": "support.function.sensing",
    "operator": "keyword.operator",
    "data": "variable.other",
    "pen": "support.function.pen",
    "music": "support.function.music",
    "procedures": "entity.name.function",
}
"""Any theme knows the first parts of these. editors/vscode/package.json gives them Scratch's colours."""


def grammar() -> _Rule:
    """A line takes the colour of its block. Between brackets, each word takes that of the reporter it is from."""
    words = vocabulary()
    wordings = [wording for rivals in words.blocks.values() for wording in rivals]
    operators = "|".join(rf"(?<!\w){word}" for word in sorted(words.before_operand) if word.isalpha())
    goes_on = rf"([-+*/,，=≤≥≠]|(?<=\s)[<>]|{operators})\s*?(//.*)?"
    statements: dict[str, list[str]] = defaultdict(list)
    first_words: dict[str, list[str]] = defaultdict(list)
    for wording in wordings:
        if wording.block.shape not in REPORTS:
            statements[wording.block.category].append(_whole(wording.key))
            first_words[wording.block.category] += [_words(wording.key[0])] * bool(wording.slots and wording.key[0])
    starts: dict[str, list[str]] = defaultdict(list)
    for labels, keyword in words.keywords.items():
        if keyword == "use":
            starts["data"].append(_words(labels[0]) + r"\s*[\[【]")
        elif keyword == "define":
            starts["procedures"].append(_words(labels[0]))
        elif keyword in ("else", "else if", "end", "loose"):
            statements["control"].append(_whole(labels))
    lines = [
        *(_line(category, "|".join(patterns)) for category, patterns in starts.items()),
        *map(_unbracketed, words.templates.values()),
        {**_line("data", r"(?:\w+(?:\[.*\])?|\([^()]*\))\s*[-+*/]?="), "patterns": _FORMULA},
        *(
            _line(category, f"(?:{'|'.join(each)}){_GAP}{_END_OF_CODE}")
            for category, each in sorted(statements.items(), key=_late)
        ),
        *(
            _line(category, f"(?:{'|'.join(dict.fromkeys(each))}){_GAP}{_OPENER}.*{goes_on}$")
            for category, each in sorted(first_words.items(), key=_late)
            if each
        ),
        _line("procedures", r"\S"),
    ]
    in_quotes = [
        {"name": "constant.character.escape.blk", "match": r"\\.|\{\{|\}\}"},
        {"name": "meta.embedded.blk", "begin": r"\{", "end": rf"\}}|{_END_OF_LINE}", "patterns": _FORMULA},
    ]
    slots = [
        {"name": _COMMENT, "match": "//.*"},
        {"name": "storage.modifier.blk", "match": r"::[^()\[\]<>/\n]*"},
        {"name": "constant.other.menu.blk", "match": r"[\[【](?:\\.|[^\]】\\])* v[\]】]|[(（][^()（）\[\]*/+]* v[)）]"},
        {"name": "string.unquoted.blk", "match": r"[\[【](?:\\.|[^\]】\\])*[\]】]"},
        {"name": "string.quoted.blk", "begin": '["“](?=.*["”])', "end": f'["”]|{_END_OF_LINE}', "patterns": in_quotes},
        {"begin": "[(（]", "end": f"[)）]|{_END_OF_LINE}", "patterns": _FORMULA},
        {"begin": r"[<《](?![\s=])", "end": rf"(?<!\s)[>》]|{_END_OF_LINE}", "patterns": _FORMULA},
    ]
    formula = [
        {"include": "#slots"},
        {"match": rf"(?i){goes_on}\n", "captures": {"1": {"name": _scope("operator")}, "2": {"name": _COMMENT}}},
        {"name": "constant.numeric.blk", "match": r"#[0-9a-fA-F]{6}\b|\d+\.?\d*(?:[eE][-+]?\d+)?(?!\w)"},
        *_reporter_words(wordings),
        {"name": _scope("operator"), "match": r"[-+*/=≤≥≠]|[<>!]=|[<>](?=\s)"},
        {"name": _scope("data"), "begin": r"\w+\[(?![^\]\[]* v\])", "end": rf"\]|{_END_OF_LINE}", "patterns": _FORMULA},
        {"name": _scope("data"), "match": r"\w+"},
    ]
    return {
        "name": "blockvm",
        "scopeName": "source.blk",
        "fileTypes": ["blk"],
        "patterns": [{"name": _COMMENT, "match": r"^\s*//.*"}, *lines],
        "repository": {"slots": {"patterns": slots}, "formula": {"patterns": formula}},
    }


def _unbracketed(templates: list[Template]) -> _Rule:
    """The lines that start with one word, such as `for`, and whose names and formulas need no brackets."""
    patterns = []
    for template in templates:
        slots = [_NAME if slot == "NAME" else r"\S.*" for slot in template.slots]
        labels = [r"\s*".join(map(_word, label)) for label in template.labels]
        rest = rf"\s*(?:=|{_END_OF_CODE})" if template.kind in DECLARATIONS else rf"\s*{_END_OF_CODE}"
        patterns.append(r"\s*".join(filter(None, chain(*zip(labels, [*slots, ""], strict=True)))) + rest)
    own = sorted({word for template in templates for label in template.labels for word in label if word.isalpha()})
    category = "data" if templates[0].kind in DECLARATIONS else "control"
    keywords = {"name": _scope(category), "match": f"(?i)(?:{'|'.join(map(_word, own))})"}
    return {**_line(category, "|".join(patterns)), "patterns": [keywords, *_FORMULA]}


def _word(word: str) -> str:
    return rf"(?<!\w){word}(?!\w)" if word.isalpha() else re.escape(word)


def _late(category: tuple[str, list[str]]) -> bool:
    """`set () to ()` would also match `set () effect to ()`, so variables come last."""
    return category[0] == "data"


def _reporter_words(wordings: Iterable[Wording]) -> list[_Rule]:
    categories: dict[str, set[str]] = defaultdict(set)
    for wording in wordings:
        for label in filter(None, wording.key) if wording.block.shape in REPORTS else ():
            categories[label].add(wording.block.category)
    by_category = {label: min(each) if len(each) == 1 else "operator" for label, each in categories.items()}
    by_category |= dict.fromkeys(filter(str.isalpha, vocabulary().operators), "operator")
    values = (*FUNCTION_WORDS, "true", "false")
    by_category |= {words[0]: "operator" for words, name in vocabulary().keywords.items() if name in values}
    labels: dict[str, list[str]] = defaultdict(list)
    for label in sorted(by_category, key=lambda label: (-len(label), label)):
        labels[by_category[label]].append(_words(label))
    return [
        {"name": _scope(category), "match": f"(?i)(?:{'|'.join(each)})(?!\\w)\\??"} for category, each in labels.items()
    ]


def _line(category: str, pattern: str) -> _Rule:
    return {
        "name": _scope(category),
        "begin": rf"(?i)^\s*(?={pattern})",
        "end": _END_OF_LINE,
        "patterns": [{"include": "#slots"}],
    }


def _whole(labels: Iterable[str]) -> str:
    return f"{_GAP}{_SLOT}{_GAP}".join(map(_words, labels))


def _words(label: str) -> str:
    """Spaces may be left out next to Chinese, and so they are optional in a label's key."""
    pieces = re.findall(r"[a-z]+|\S", label)
    spaced = _GAP if label.isascii() else r"\s*"
    return spaced.join(map(re.escape, pieces)) + "(?![a-z_0-9])" * bool(re.search("[a-z]$", label))


def _scope(category: str) -> str:
    return f"{_SCOPES.get(category, 'support.function')}.blk"


def grammar_file() -> str:
    return json.dumps(grammar(), ensure_ascii=False, indent=2) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(grammar_file().encode())
