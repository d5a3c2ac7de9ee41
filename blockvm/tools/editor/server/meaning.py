"""Tells whether a project means the same under other names."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from blockvm.diagnostics import Place
from blockvm.model import Block, Target, parameter_kinds
from blockvm.tools.editor.blocks import on_its_line
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.index import Index
from blockvm.tools.editor.server.mentions import (
    NAMING_SLOTS,
    Mention,
    ScriptMention,
    Symbol,
    owner_of,
    whose_costume_name,
)
from blockvm.tools.language.document import Entry

_SPOKEN = ("looks_say", "looks_sayforsecs", "looks_think", "looks_thinkforsecs", "sensing_askandwait", "blk_log")


def first_difference(before: Index, after: Index) -> Place | None:
    """The first line of `before` that does something else in `after`."""
    for old, new in zip_longest(_meanings(before), _meanings(after)):
        if not old or not new or old[1] != new[1]:
            place: Place = (old or new)[0]
            return place
    return None


def _meanings(index: Index) -> Iterator[tuple[Place, object]]:
    """Each line, with every name replaced by the number of what it means."""
    numbers: dict[Symbol, int] = {}

    def numbered(mention: Mention) -> object:
        return mention.symbol.kind, mention.symbol.owner, numbers.setdefault(mention.symbol, len(numbers))

    by_entry: dict[int, list[ScriptMention]] = {}
    for mention in index.mentions:
        if isinstance(mention, ScriptMention):
            by_entry.setdefault(id(mention.pieces.entry), []).append(mention)
        else:
            yield mention.place, numbered(mention)
    for reading in index.readings:
        for document in reading.documents:
            for entry in document.entries if index.counts(reading, document) else ():
                mentions = by_entry.get(id(entry), [])
                meaning = entry.line.kind == "continued", _blocks(entry, mentions), list(map(numbered, mentions))
                yield Place(document.source.file, entry.number), meaning
        whole = Place(reading.manifest.document.place(None).file if reading.manifest else str(reading.path))
        for target in reading.project.targets:
            yield (
                whole,
                (target.costume, [each.data for each in target.assets()], sorted(map(len, target.lists.values()))),
            )
        yield whole, len(reading.project.saved_variables())


def _blocks(entry: Entry, mentions: list[ScriptMention]) -> object:
    named = {(id(mention.block), mention.slot) for mention in mentions}
    return repr(entry.declaration and entry.declaration.values), [
        (
            block.opcode,
            block.shared,
            block.signature and (parameter_kinds(block.signature.code), block.signature.no_refresh),
            {
                slot: None if isinstance(value, Block) or (id(block), slot) in named else value
                for slot, value in (block.inputs | block.fields).items()
            },
        )
        for block in (on_its_line(entry.block) if entry.block else ())
    ]


def unseen_use(index: Index, symbols: list[Symbol]) -> Place | None:
    """A line that may put the name together while the project runs, as `switch costume to (join [walk] (i))` does."""
    kind, name = symbols[0].kind, symbols[0].name.casefold()
    if kind not in ("message", "sprite", "costume", "sound"):
        return None
    reading, owners = index.readings[0], {symbol.owner for symbol in symbols}
    named = {(id(each.block), each.slot) for each in index.mentions if isinstance(each, ScriptMention)}
    formulas = [
        formula
        for target in reading.project.targets
        for block in target.blocks()
        for owner, formula in _computed(block, kind, target, reading, named)
        if owner_of(reading, owner) in owners
    ]
    for formula in formulas:
        if len(name) == 1 or any(text in name for text in _texts(formula, named)):
            return formula.place
    for target in reading.project.targets if formulas else ():
        texts = [text for script in target.scripts for top in script.blocks for text in _texts(top, named)]
        values = [*target.variables.values(), *(item for items in target.lists.values() for item in items)]
        texts += (value.casefold() for value in values if isinstance(value, str))
        if {name, re.sub(r"\d+$", "", name)}.intersection(filter(None, texts)):
            return formulas[0].place
    return None


def _computed(
    block: Block, kind: str, target: Target, reading: Reading, named: set[tuple[int, str]]
) -> Iterator[tuple[Target, Block]]:
    """The formulas in it that choose a name of this kind, or look at one, with whose name it is."""
    for slot, menu in NAMING_SLOTS.get(block.opcode, ()):
        offers = "costume" if menu.offers == "backdrop" else menu.offers
        if offers == kind and isinstance(formula := block.inputs.get(slot), Block):
            yield target if menu.offers in ("costume", "sound") else reading.project.stage, formula
    if kind == "costume" and not any((id(block), slot) in named for slot in block.inputs):
        for inner in block.inputs.values():
            if isinstance(inner, Block) and (owner := whose_costume_name(inner, target, reading)):
                yield owner, block


def _texts(top: Block, named: set[tuple[int, str]]) -> Iterator[str]:
    """Those typed into it that are no number, and are not just shown to the player."""
    for block in top.walk():
        for slot, value in block.inputs.items() if block.opcode not in _SPOKEN else ():
            if isinstance(value, str) and value.strip("0123456789.- ") and (id(block), slot) not in named:
                yield value.casefold()
