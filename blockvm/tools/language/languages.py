"""Tells which wording, and so which human language, a block or a project was written in."""

import re
from collections import Counter
from itertools import islice

from blockvm.model import Block, Project
from blockvm.tools.language.document import Document
from blockvm.tools.language.nodes import Phrase
from blockvm.tools.language.syntax import parse_line
from blockvm.tools.language.wording import LANGUAGES, USUAL_LANGUAGE, Wording, vocabulary
from blockvm.translation import language

_LINES_SAMPLED = 50
_HAN, _KANA = "[\u4e00-\u9fff]", "[\u3040-\u30ff]"


def wording_of(phrase: Phrase, block: Block) -> Wording | None:
    opcode = "control_if" if block.opcode == "control_if_else" else block.opcode
    return next((each for each in vocabulary().blocks.get(phrase.key, ()) if each.block.opcode == opcode), None)


def language_of(document: Document, default: str = USUAL_LANGUAGE) -> str:
    """The language of most of the document's first blocks."""
    wordings = (wording_of(entry.line.body.phrase, entry.block) for entry in document.entries if entry.block)
    counts = Counter(wording.language for wording in islice(filter(None, wordings), _LINES_SAMPLED))
    return max(counts, key=counts.__getitem__, default=default)


def language_of_project(project: Project) -> str:
    """The language to show a project's blocks in. A Scratch file has none, so its own names and the user's decide."""
    hats = (script.blocks[0] for target in project.targets for script in target.scripts if script.blocks)
    keys = [parse_line(hat.place.text).body.phrase.key for hat in islice(hats, _LINES_SAMPLED) if hat.place]
    if counts := Counter(candidates[0].language for key in keys if (candidates := vocabulary().blocks.get(key))):
        return max(counts, key=counts.__getitem__)
    names = "".join(name for target in project.targets for name in (target.name, *target.variables, *target.lists))
    return "zh" if re.search(_HAN, names) and not re.search(_KANA, names) else default_language()


def default_language() -> str:
    """The language of the messages, if blocks can be written in it."""
    return language() if language() in LANGUAGES else USUAL_LANGUAGE
