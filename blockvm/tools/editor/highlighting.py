"""The TextMate grammar, made from the wordings. Run it to print editors/vscode/blk.tmLanguage.json."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from blockvm.interpreter.blocks.table import REPORTS
from blockvm.tools.language.syntax import DECLARATIONS
from blockvm.tools.language.wording import Wording, vocabulary

_Rule = dict[str, Any]
_SLOT = r"[(\[<（【《].*[)\]>）】》]"
_GAP = r"[\s:,?：，？]*"
_END_OF_CODE = r"(?=//|::|$)"
_SCOPES = {
    "motion": "support.function.motion",
    "looks": "support.function.looks",
    "sound": "support.function.sound",
    "event": "keyword.other.event",
    "control": "keyword.control",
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
    statements: dict[str, list[str]] = defaultdict(list)
    for wording in wordings:
        if wording.block.shape not in REPORTS:
            statements[wording.block.category].append(_whole(wording.key))
    starts: dict[str, list[str]] = defaultdict(list)
    for labels, keyword in words.keywords.items():
        if keyword in DECLARATIONS:
            starts["data"].append(_words(labels[0]) + r"\s*[\[【]")
        elif keyword == "define":
            starts["procedures"].append(_words(labels[0]))
        else:
            statements["control"].append(_whole(labels))
    lines = [
        *(_line(category, "|".join(patterns)) for category, patterns in starts.items()),
        {**_line("data", r"(?:\w+|\([^()]*\))\s*[-+*/]?="), "patterns": [{"include": "#formula"}]},
        *(
            _line(category, f"(?:{'|'.join(each)}){_GAP}{_END_OF_CODE}")
            for category, each in sorted(statements.items(), key=_late)
        ),
        _line("procedures", r"\S"),
    ]
    slots = [
        {"name": "comment.line.double-slash.blk", "match": "//.*"},
        {"name": "storage.modifier.blk", "match": r"::[^()\[\]<>/]*"},
        {"name": "constant.other.menu.blk", "match": r"[\[【](?:\\.|[^\]】\\])* v[\]】]|[(（][^()（）\[\]*/+]* v[)）]"},
        {"name": "string.unquoted.blk", "match": r"[\[【](?:\\.|[^\]】\\])*[\]】]"},
        {"begin": "[(（]", "end": "[)）]|$", "patterns": [{"include": "#formula"}]},
        {"begin": r"[<《](?![\s=])", "end": r"(?<!\s)[>》]|$", "patterns": [{"include": "#formula"}]},
    ]
    formula = [
        {"include": "#slots"},
        {"name": "constant.numeric.blk", "match": r"#[0-9a-fA-F]{6}\b|\d+\.?\d*(?:[eE][-+]?\d+)?(?!\w)"},
        *_reporter_words(wordings),
        {"name": _scope("operator"), "match": r"[-+*/=≤≥≠]|[<>!]=|[<>](?=\s)"},
        {"name": _scope("data"), "match": r"\w+"},
    ]
    return {
        "name": "blockvm",
        "scopeName": "source.blk",
        "fileTypes": ["blk"],
        "patterns": [{"name": "comment.line.double-slash.blk", "match": r"^\s*//.*"}, *lines],
        "repository": {"slots": {"patterns": slots}, "formula": {"patterns": formula}},
    }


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
        "end": "$",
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
