"""Guesses which name or block was meant."""

import re
from typing import NamedTuple

from blockvm.diagnostics import MAX_FUZZY_LENGTH, closest
from blockvm.interpreter.blocks.language import NEW_NAME
from blockvm.interpreter.blocks.slots import CONDITION, Kind, Slot
from blockvm.interpreter.blocks.table import REPORTS, BlockType, Shape
from blockvm.tools.language.characters import key, plain
from blockvm.tools.language.nodes import Phrase
from blockvm.tools.language.scope import Scope
from blockvm.tools.language.signatures import booleans_of, interleave, labels_of
from blockvm.tools.language.syntax import parse_line
from blockvm.tools.language.wording import Wording, vocabulary


def example(wording: Wording) -> str:
    """The block as Scratch's palette shows it."""
    words = vocabulary()
    slots, examples = [], words.languages[wording.language].examples if wording.language else {}
    for slot in map(wording.block.slots.__getitem__, wording.slots):
        shown = slot.default
        if slot.menu and shown:
            shown = words.menus.show(slot.menu, shown, words.languages[wording.language].menus)
        elif slot.menu:
            shown = slot.menu.offers or "..."
        slots.append("i" if slot is NEW_NAME else _bracketed(slot, examples.get(shown, shown)))
    return wording.fill(slots)


def custom_example(code: str) -> str:
    return interleave(labels_of(code), ["<>" if boolean else "()" for boolean in booleans_of(code)])


class Guess(NamedTuple):
    text: str
    """The corrected text."""
    opcode: str


def likeliest_block(phrase: Phrase, text: str, scope: Scope, reports: bool) -> Guess | None:
    """The block nearest to an unknown phrase: a reporter if `reports`, and otherwise a command."""
    wordings = [
        w for candidates in vocabulary().blocks.values() for w in candidates if (w.block.shape in REPORTS) == reports
    ]
    defined = [code for codes in scope.definitions.values() for code in codes]
    wordings += [_custom_wording(code) for code in defined if not reports or code in scope.reporting]
    wordings = [wording for wording in wordings if any(wording.key)]

    typed = text[phrase.start : phrase.end]
    for wording in sorted(wordings, key=lambda wording: -len("".join(wording.key))):
        if loose := _unbracketed(wording, typed):
            slots = (wording.block.slots[name] for name in wording.slots)
            corrected = [_corrected(slot, words, scope) for slot, words in zip(slots, loose, strict=True)]
            return Guess(wording.fill(corrected), wording.block.opcode)

    if not any(phrase.key):
        return None
    by_words = {"_".join(wording.key): wording for wording in reversed(wordings)}
    as_many_slots = [words for words, wording in by_words.items() if len(wording.slots) == len(phrase.slots)]
    near = closest("_".join(phrase.key), as_many_slots, cutoff=0.7) or closest("_".join(phrase.key), by_words)
    if near is None:
        return None
    wording = by_words[near]
    if wording.language and not wording.preset:
        wording = vocabulary().languages[wording.language].blocks[wording.block.opcode][0]
    if len(wording.slots) != len(phrase.slots):
        return Guess(example(wording), wording.block.opcode)
    return Guess(wording.fill([text[slot.start : slot.end] for slot in phrase.slots]), wording.block.opcode)


def _custom_wording(code: str) -> Wording:
    slots = {str(index): CONDITION if boolean else Slot(Kind.TEXT) for index, boolean in enumerate(booleans_of(code))}
    spaced = interleave([label.replace("\0", "") for label in labels_of(code)], ["\0"] * len(slots)).split("\0")
    return Wording(BlockType("procedures_call", Shape.STACK, slots), "", tuple(spaced), tuple(slots))


def _unbracketed(wording: Wording, typed: str) -> list[str] | None:
    """What stands in the slots, if the words are all there but brackets are not, as in `move 10 steps`."""
    if len(typed) > MAX_FUZZY_LENGTH or len(wording.slots) > 3 or not all(wording.key[:-1]):
        return None
    if not key(typed).startswith(wording.key[0]):
        return None
    words = (r"[\s:,?]*".join(map(re.escape, label.split())) for label in wording.key)
    pattern = r"(?![a-z_])[\s:,?]*+(.+?)[\s:,?]*+".join(f"(?<![a-z]){each}" if each else "" for each in words)
    found = re.fullmatch(pattern + r"[\s:,?;{]*", plain(typed), re.IGNORECASE)
    if not found or not all(parse_line(slot).body.phrase.bare for slot in found.groups() if slot[0] in "([<"):
        return None
    return [typed[slice(*found.span(index + 1))] for index in range(len(wording.slots))]


def _corrected(slot: Slot, words: str, scope: Scope) -> str:
    if (words[0] in "([<" and words[-1] in ")]>") or (slot.kind is Kind.TEXT and words[0] == words[-1] == '"'):
        return words
    if slot.kind is Kind.TEXT and (scope.reporter(words) or re.search(r"^[0-9.]+$|[-+*/] |^\w+\(.*\)$", words)):
        return f"({words})"
    return _bracketed(slot, words.strip("\"'“”"))


def _bracketed(slot: Slot, inside: str) -> str:
    if slot.menu:
        return f"[{inside} v]"
    return {Kind.NUMBER: "({})", Kind.CONDITION: "<{}>"}.get(slot.kind, "[{}]").format(inside)
