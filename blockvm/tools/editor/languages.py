"""Tells which wording, and so which human language, a block was written in."""

from collections import Counter
from itertools import islice

from blockvm.model import Block
from blockvm.tools.language.document import Document
from blockvm.tools.language.nodes import Phrase
from blockvm.tools.language.wording import USUAL_LANGUAGE, Wording, vocabulary

_LINES_SAMPLED = 50


def wording_of(phrase: Phrase, block: Block) -> Wording | None:
    opcode = "control_if" if block.opcode == "control_if_else" else block.opcode
    return next((each for each in vocabulary().blocks.get(phrase.key, ()) if each.block.opcode == opcode), None)


def language_of(document: Document) -> str:
    """The one that most of its first blocks are in."""
    wordings = (wording_of(entry.line.body.phrase, entry.block) for entry in document.entries if entry.block)
    counts = Counter(wording.language for wording in islice(filter(None, wordings), _LINES_SAMPLED))
    return max(counts, key=counts.__getitem__, default=USUAL_LANGUAGE)
