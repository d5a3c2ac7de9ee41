"""Finds each place where a script names something of the project's, and tells what it means there."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import CHANGE_ITEM, CONSTANT
from blockvm.interpreter.blocks.sensing import PROPERTIES
from blockvm.interpreter.blocks.slots import Menu
from blockvm.model import Block, Target
from blockvm.tools.editor.blocks import Guest
from blockvm.tools.editor.reading import Reading, is_standard, path_of
from blockvm.tools.editor.server.pieces import Pieces, unwrapped
from blockvm.tools.language.calls import call_of
from blockvm.tools.language.characters import key, plain
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.nodes import Group, Phrase, Span, Text
from blockvm.tools.language.scope import NAME_FIELDS
from blockvm.tools.language.syntax import DECLARATIONS
from blockvm.tools.language.wording import vocabulary

DECLARES, WRITES, READS = "declares", "writes", "reads"
NAMING_SLOTS = {
    opcode: [
        (name, slot.menu)
        for name, slot in block.slots.items()
        if slot.menu and (slot.menu.offers or slot.menu.name == "local")
    ]
    for opcode, block in BLOCKS.items()
}
_WRITERS = (
    *("data_setvariableto", "data_changevariableby", "control_for_each", "event_broadcast", "event_broadcastandwait"),
    *("data_addtolist", "data_insertatlist", "data_replaceitemoflist", "data_deleteoflist", "data_deletealloflist"),
    CHANGE_ITEM,
)
_TESTING = ("testing", "marking")
"""The blocks of these libraries take a sprite as the input `sprite`, and its variable as `name`."""


class Symbol(NamedTuple):
    kind: str
    """variable, list, constant, local, input, block, message, sprite, costume or sound."""
    owner: Hashable
    """Tells its sprite, or its script, in a way that no renaming changes."""
    name: str


@dataclass(slots=True, eq=False)
class Mention:
    symbol: Symbol
    role: str
    places: dict[int, Place]
    """The name without its brackets, under 0. A custom block has its words by how many slots come before them."""

    @property
    def place(self) -> Place:
        return next(iter(self.places.values()))


@dataclass(slots=True, eq=False)
class ScriptMention(Mention):
    document: Document
    pieces: Pieces
    node: Text | Group | Phrase
    block: Block | None
    slot: str
    menu: Menu | None


def owner_of(reading: Reading, target: Target) -> Hashable:
    """The readings of a project and of its tests agree on it."""
    if isinstance(target, Guest) or not reading.manifest:
        return str(reading.path), target.is_stage
    return next(index for index, each in enumerate(reading.project.targets) if each is target)


def mentions_in(reading: Reading, document: Document, lines: range | None = None) -> list[ScriptMention]:
    """In all of it, or in the entries that start on these lines. Their order does not depend on their spelling."""
    finder, hats = _Finder(reading, document), {id(script.blocks[0]) for script in document.scripts if script.blocks}
    for entry in document.entries:
        if id(entry.block) in hats:
            finder.start_script(entry)
        if (entry.block or entry.declaration) and (lines is None or entry.number in lines):
            finder.read(entry)
    return finder.found


def whose_costume_name(block: Block, target: Target, reading: Reading) -> Target | None:
    """The sprite or stage whose costume's name the block reports, if it does."""
    if block.opcode == "sensing_of" and block.fields.get("PROPERTY") in ("costume name", "backdrop name"):
        sprites = (sprite for sprite in reading.project.sprites if sprite.name == block.inputs.get("OBJECT"))
        return next(sprites, reading.project.stage)
    if block.fields.get("NUMBER_NAME") != "name":
        return None
    return target if block.opcode == "looks_costumenumbername" else reading.project.stage


class _Finder:
    def __init__(self, reading: Reading, document: Document) -> None:
        self.found: list[ScriptMention] = []
        self._reading, self._document, self._scope = reading, document, document.scope
        self._target, self._stage = document.scope.target, document.scope.stage
        self._own, self._shared = owner_of(reading, self._target), owner_of(reading, self._stage)
        self._sprites = {each.name: each for each in reading.project.sprites if not isinstance(each, Guest)}
        self._file = str(path_of(document))
        self._script: Hashable = None
        self._inputs: list[str] = []

    def start_script(self, hat: Entry) -> None:
        self._script = self._own, self._scope.library, hat.number
        self._inputs = hat.block.signature.parameters if hat.block and hat.block.signature else []

    def read(self, entry: Entry) -> None:
        self._pieces = Pieces(entry)
        if (declared := entry.declaration) and entry.line.kind in DECLARATIONS:
            symbol = self._datum(declared.kind, self._scope.full_name(declared.name.name), declared.shared)
            self._add(symbol, DECLARES, declared.name)
        for block in self._pieces.blocks():
            self._block(block)

    def _block(self, block: Block) -> None:
        opcode = block.opcode
        if opcode in NAME_FIELDS:
            if symbol := self._reported(block, block.fields.get(NAME_FIELDS[opcode], "")):
                node = self._pieces.slots_of(block).get(NAME_FIELDS[opcode]) or self._pieces.name_of(block)
                self._add(symbol, READS, node, block, NAME_FIELDS[opcode])
        elif block.signature and (phrase := self._pieces.phrase_of(block)):
            self._custom_block(block, phrase)
        elif opcode == "operator_equals":
            self._compared_name(block)
        elif menus := NAMING_SLOTS.get(opcode):
            slots = self._pieces.slots_of(block)
            for slot, menu in menus:
                name = block.fields.get(slot, block.inputs.get(slot))
                for symbol in self._chosen(block, menu, name) if isinstance(name, str) and slot in slots else ():
                    is_written = opcode in _WRITERS
                    role = DECLARES if menu.name == "local" else WRITES if is_written else READS
                    self._add(symbol, role, slots[slot], block, slot, menu)

    def _reported(self, block: Block, name: str) -> Symbol | None:
        if block.opcode == CONSTANT:
            return self._datum("constant", name) if name in self._scope.constants else None
        if block.opcode.startswith("argument_"):
            return Symbol("input", self._script, name) if name in self._inputs else None
        return self._variable(block, NAME_FIELDS[block.opcode].lower(), name)

    def _variable(self, block: Block, kind: str, name: str) -> Symbol:
        return Symbol("local", self._script, name) if block.local else self._datum(kind, name, block.shared)

    def _datum(self, kind: str, name: str, shared: bool = False) -> Symbol:
        own = self._scope.constants.maps[0] if kind == "constant" else self._target.declared(kind)
        return Symbol(kind, self._own if name in own and not shared else self._shared, name)

    def _chosen(self, block: Block, menu: Menu, name: str) -> Iterator[Symbol]:
        if menu.name == "local":
            yield Symbol("local", self._script, name)
        elif menu is PROPERTIES:
            chosen = block.inputs.get("OBJECT", "")
            # A sprite that is worked out while the project runs could be any.
            anyone = self._reading.project.targets
            for owner in anyone if isinstance(chosen, Block) else [self._sprites.get(str(chosen), self._stage)]:
                if name in owner.variables and name not in menu.options and not isinstance(owner, Guest):
                    yield Symbol("variable", owner_of(self._reading, owner), name)
        elif menu.offers in ("variable", "list"):
            yield self._variable(block, menu.offers, name)
        elif menu.offers == "message":
            yield Symbol("message", self._shared, name.upper())
        elif menu.offers == "sprite":
            yield from [Symbol("sprite", self._shared, name)] * (name in self._sprites)
        elif menu.offers == "sound":
            yield from [Symbol("sound", self._own, name)] * any(name == each.name for each in self._target.sounds)
        else:
            owner = self._stage if menu.offers == "backdrop" else self._target
            yield from self._costume(owner, name, any_case=bool(block.fields))

    def _costume(self, owner: Target, name: str, any_case: bool) -> list[Symbol]:
        names = [each.name for each in owner.costumes]
        alike = [name] if name in names else [each for each in names if any_case and each.upper() == name.upper()]
        return [Symbol("costume", owner_of(self._reading, owner), each) for each in alike[:1]]

    def _compared_name(self, block: Block) -> None:
        """The text in `(costume [name v]) = [walk]`."""
        for slot, other in (("OPERAND1", "OPERAND2"), ("OPERAND2", "OPERAND1")):
            name, reporter = block.inputs.get(slot), block.inputs.get(other)
            if not (isinstance(name, str) and isinstance(reporter, Block)):
                continue
            if owner := whose_costume_name(reporter, self._target, self._reading):
                start, end = self._pieces.span_of(block)
                texts = [each for each in self._pieces.texts.values() if start <= each.start < end]
                for text in [each for each in texts if each.choice is None and each.value == name][:1]:
                    for symbol in self._costume(owner, name, any_case=True):
                        self._add(symbol, READS, text, block, slot)

    def _custom_block(self, block: Block, phrase: Phrase) -> None:
        assert block.signature
        labels, is_definition = list(self._pieces.labels(phrase)), block.opcode == "procedures_definition"
        first = labels[0]
        if is_definition and (word := vocabulary().definition.match(plain(self._pieces.text), first.start)):
            labels[0] = self._pieces.trimmed(word.end(), first.end)
        text = self._pieces.text
        places = {at: self._place(each) for at, each in enumerate(labels) if key(text[each.start : each.end])}
        symbol, role = Symbol("block", self._own, block.signature.code), DECLARES if is_definition else READS
        places = places or {0: self._place(labels[0])}
        self.found.append(ScriptMention(symbol, role, places, self._document, self._pieces, phrase, block, "", None))
        if is_definition:
            for name, slot in zip(block.signature.parameters, phrase.slots, strict=False):
                self._add(
                    Symbol("input", self._script, name), DECLARES, slot if isinstance(slot, Text) else slot.phrase
                )
        elif inputs := self._testing_blocks.get(block.signature.code):
            self._test_inputs(block, inputs, call_of(phrase, self._scope).arguments)

    @cached_property
    def _testing_blocks(self) -> dict[str, list[str]]:
        libraries = (each for each in self._reading.documents if each.scope.library in _TESTING and is_standard(each))
        scripts = (script for each in libraries if each.scope.target is self._target for script in each.scripts)
        return {script.defines.code: script.defines.parameters for script in scripts if script.defines}

    def _test_inputs(self, call: Block, inputs: list[str], arguments: tuple[Text | Group, ...]) -> None:
        typed = zip(inputs, map(unwrapped, arguments), strict=False)
        texts = {name: (text, str(at)) for at, (name, text) in enumerate(typed) if isinstance(text, Text)}
        if "sprite" in texts and (sprite := self._sprites.get(texts["sprite"][0].name)):
            self._add(Symbol("sprite", self._shared, sprite.name), READS, texts["sprite"][0], call, texts["sprite"][1])
            if "name" in texts and (name := texts["name"][0].name) in sprite.variables:
                symbol = Symbol("variable", owner_of(self._reading, sprite), name)
                self._add(symbol, WRITES, texts["name"][0], call, texts["name"][1])

    def _add(
        self,
        symbol: Symbol,
        role: str,
        node: Span,
        block: Block | None = None,
        slot: str = "",
        menu: Menu | None = None,
    ) -> None:
        assert isinstance(node, Text | Group | Phrase)
        places = {0: self._place(self._pieces.inside(node))}
        self.found.append(ScriptMention(symbol, role, places, self._document, self._pieces, node, block, slot, menu))

    def _place(self, piece: Span) -> Place:
        place = self._document.place(self._pieces.entry, piece)
        return place if place.file == self._file else place._replace(file=self._file)
