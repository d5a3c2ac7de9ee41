"""Guesses which name or block was meant."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from blockvm.blocks.slots import Kind, Slot
from blockvm.blocks.table import BlockType
from blockvm.language.characters import key, plain
from blockvm.language.nodes import Phrase
from blockvm.language.scope import Scope
from blockvm.language.signatures import booleans_of, interleave, labels_of
from blockvm.language.wording import REPORTS, Wording, vocabulary

_LONGEST_GUESSED = 200
"""Comparing text takes more than linear time, and nothing longer is a slip of the finger."""


def closest(typed: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_case = {name.casefold(): name for name in names}
    close = get_close_matches(typed.casefold()[:_LONGEST_GUESSED], by_case, n=1, cutoff=cutoff)
    return by_case[close[0]] if close else None


def example(wording: Wording) -> str:
    """The block as Scratch's palette shows it."""
    words = vocabulary()
    language = next(each for each in words.languages.values() if wording in each.blocks.get(wording.block.opcode, ()))
    slots = []
    for slot in map(wording.block.slots.__getitem__, wording.slots):
        shown = slot.default
        if slot.menu:
            shown = words.menus.show(slot.menu, shown, language.menus) if shown else slot.menu.offers or "..."
        slots.append(_bracketed(slot, shown))
    return wording.fill(slots)


def custom_example(code: str) -> str:
    return interleave(labels_of(code), ["<>" if boolean else "()" for boolean in booleans_of(code)])


def likeliest_block(phrase: Phrase, text: str, scope: Scope, reports: bool) -> tuple[str, BlockType | None] | None:
    """How the nearest block is written, and which it is if it is one of Scratch's."""
    wordings = [w for rivals in vocabulary().blocks.values() for w in rivals if (w.block.shape in REPORTS) == reports]
    typed = text[phrase.start : phrase.end]
    codes = [] if reports else [code for codes in scope.definitions.values() for code in codes]
    for wording in sorted(wordings, key=lambda wording: -len("".join(wording.key))):
        if slots := _unbracketed(wording.labels, typed):
            kinds = map(wording.block.slots.__getitem__, wording.slots)
            return wording.fill(
                [_mended(slot, words, scope) for slot, words in zip(kinds, slots, strict=True)]
            ), wording.block
    for code in codes:
        if slots := _unbracketed(labels_of(code), typed):
            return interleave(labels_of(code), [_mended(Slot(Kind.TEXT), words, scope) for words in slots]), None

    options: dict[str, Wording | str] = {"_".join(wording.key): wording for wording in reversed(wordings)}
    options |= {"_".join(map(key, labels_of(code))): code for code in codes}
    if (near := closest("_".join(phrase.key), options)) is None:
        return None
    found = options[near]
    return (custom_example(found), None) if isinstance(found, str) else (example(found), found.block)


def _unbracketed(labels: tuple[str, ...], typed: str) -> tuple[str, ...] | None:
    """What stands in the slots, if the words are all there but brackets are not, as in `move 10 steps`."""
    if not key(labels[0]) or len(typed) > _LONGEST_GUESSED or len(labels) > 5:
        return None
    words = (r"[\s:,?]*".join(map(re.escape, key(label).split())) for label in labels)
    pattern = r"(?![a-z])[\s:,?]*(.+?)[\s:,?]*".join(f"(?<![a-z]){each}" if each else "" for each in words)
    found = re.fullmatch(pattern + r"[\s:,?;{]*", plain(typed), re.IGNORECASE)
    if not found or any(re.search(r"[)\]>]\s*[\w(\[]", slot) for slot in found.groups() if slot[0] in "([<"):
        return None
    return tuple(typed[slice(*found.span(index))] for index in range(1, len(labels)))


def _mended(slot: Slot, words: str, scope: Scope) -> str:
    if words[0] in "([<" and words[-1] in ")]>":
        return words
    if slot.kind is Kind.TEXT and (scope.reporter(words) or re.search(r"^[0-9.]+$|[-+*/] ", words)):
        return f"({words})"
    return _bracketed(slot, words.strip("\"'“”"))


def _bracketed(slot: Slot, inside: str) -> str:
    if slot.menu:
        return f"[{inside} v]"
    return {Kind.NUMBER: "({})", Kind.CONDITION: "<{}>"}.get(slot.kind, "[{}]").format(inside)
