"""Shows the block that is being typed, with the slot that the cursor is in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from blockvm.diagnostics import Place
from blockvm.tools.editor.reference import function_inputs, help_for, keyword_help
from blockvm.tools.editor.server.completion import parse_start
from blockvm.tools.language.characters import key, plain, spell_name, spell_words
from blockvm.tools.language.document import Document
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.nodes import Group, Phrase
from blockvm.tools.language.signatures import booleans_of, key_of, labels_of
from blockvm.tools.language.suggestions import example
from blockvm.tools.language.syntax import parse_line
from blockvm.tools.language.wording import FUNCTION_WORDS, vocabulary

_MOST_WORDS = 30
"""How far back a block's start is looked for."""


class Signature(NamedTuple):
    label: str
    slots: list[tuple[int, int]]
    """Where each starts and ends in the label."""
    active: int
    help: str


def signatures(document: Document, cursor: Place) -> list[Signature]:
    """Those of the innermost block that has any."""
    at = cursor.column - 1
    line = parse_start(cursor.text[:at])
    if line.comment is not None or line.kind == "define":
        return []
    phrases = [line.body.phrase]
    while phrases[-1].slots and isinstance(slot := phrases[-1].slots[-1], Group) and slot.end > at:
        phrases.append(slot.phrase)
    for phrase in reversed(phrases):
        is_open = bool(phrase.slots) and phrase.slots[-1].end > at
        if is_open and (found := list(_candidates(phrase, document))):
            return found
    return []


def _candidates(phrase: Phrase, document: Document) -> Iterator[Signature]:
    count, last = len(phrase.slots), phrase.slots[-1]
    commas = plain("".join(last.phrase.labels)).count(",") if isinstance(last, Group) else 0
    # In a formula, or after a word such as `return`, the block can start at any word.
    for first in range(max(count - _MOST_WORDS, 0), count):
        label, rest = phrase.labels[first], tuple(map(key, phrase.labels[first + 1 : count]))
        starts = [word.start() for word in re.finditer(r"\w+", label)][-_MOST_WORDS:]
        for start in dict.fromkeys([0, *starts, len(label)]):
            keys = (key(document.scope.full_name(label[start:].strip())), *rest)
            if any(keys) and (found := [*_custom(keys, commas, document), *_built_in(keys, commas, document)]):
                yield from found
                return


def _custom(keys: tuple[str, ...], commas: int, document: Document) -> Iterator[Signature]:
    for code, script in document.scope.target.definitions().items():
        known, hat = key_of(code), script.blocks[0]
        if not (hat.signature and len(known) > len(keys) and known[: len(keys)] == keys):
            continue
        labels = [spell_words(label.removeprefix(f"{document.scope.library}.")) for label in labels_of(code)]
        names = list(map(spell_name, hat.signature.parameters))
        if commas and len(keys) == 1 and not any(known[1:]):
            yield _listed(labels[0], names, commas, hat.comment or "")
            continue
        label, slots = labels[0], []
        for name, is_boolean, words in zip(names, booleans_of(code), labels[1:], strict=False):
            label = f"{label} ".lstrip()
            slots.append((len(label), len(label) + len(name) + 2))
            label = f"{label}{f'<{name}>' if is_boolean else f'({name})'} {words}".rstrip()
        yield Signature(label, slots, len(keys) - 1, hat.comment or "")


def _built_in(keys: tuple[str, ...], commas: int, document: Document) -> Iterator[Signature]:
    words = vocabulary()
    if len(keys) == 1 and (function := words.keywords.get((keys[0], ""), "")) in FUNCTION_WORDS:
        names = function_inputs(function)
        yield _listed(keys[0], names, min(commas, len(names) - 1), keyword_help(function, language_of(document)))
    for known, wordings in words.blocks.items():
        for wording in wordings if len(known) > len(keys) and known[: len(keys)] == keys and not commas else ():
            label = example(wording)
            slots = [(slot.start, slot.end) for slot in parse_line(label).body.phrase.slots]
            yield Signature(label, slots, len(keys) - 1, help_for(wording.block.opcode, wording.language))


def _listed(words: str, names: list[str], active: int, about: str) -> Signature:
    slots, at = [], len(words) + 1
    for name in names:
        slots.append((at, at + len(name)))
        at += len(name) + 2
    return Signature(f"{words}({', '.join(names)})", slots, active, about)
