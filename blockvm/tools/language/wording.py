"""The words of every block, menu, keyword and mark, from the file of each human language in wordings/."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from blockvm.interpreter.blocks import BLOCKS
from blockvm.interpreter.blocks.language import FOR, FOR_IN, LOCAL
from blockvm.interpreter.blocks.slots import Kind, Menu
from blockvm.interpreter.blocks.table import REPORTS, BlockType, mouths_of
from blockvm.tools.language.characters import key
from blockvm.tools.language.menus import MenuWords, Translations

_FOLDER = Path(__file__).with_name("wordings")
_SLOT = re.compile(r"\$([A-Za-z][A-Za-z0-9_]*)")

USUAL_LANGUAGE = "en"
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.yaml")))
FUNCTIONS = BLOCKS["operator_mathop"].slots["OPERATOR"].menu or Menu("function")
RETURN = "procedures_return"
FUNCTION_WORDS = ("len", "min", "max", "join")
C_BLOCKS = set(filter(mouths_of, BLOCKS))


class Precedence(IntEnum):
    """How tightly an operator binds."""

    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    BLOCK = 8


PRECEDENCE = {
    "operator_or": Precedence.OR,
    "operator_and": Precedence.AND,
    "operator_not": Precedence.NOT,
    **dict.fromkeys(("operator_lt", "operator_gt", "operator_equals"), Precedence.COMPARISON),
    **dict.fromkeys(("operator_add", "operator_subtract"), Precedence.SUM),
    **dict.fromkeys(("operator_multiply", "operator_divide", "operator_mod"), Precedence.PRODUCT),
}
OPPOSITES = {"operator_lt": (">=", "≥"), "operator_gt": ("<=", "≤"), "operator_equals": ("!=", "≠")}
"""The signs that are short for `not` around a comparison."""


class Operator(NamedTuple):
    opcode: str
    precedence: Precedence
    position: str
    """prefix, infix or postfix."""
    negated: bool = False


class Template(NamedTuple):
    """A line whose slots need no brackets."""

    kind: str
    labels: list[tuple[str, ...]]
    """The labels round the slots, each split into words."""
    slots: tuple[str, ...]


@dataclass(frozen=True)
class Wording:
    """One way to write a block."""

    block: BlockType
    language: str
    labels: tuple[str, ...]
    """The words before, between and after the slots, with their spaces."""
    slots: tuple[str, ...]
    """The names of the slots, in the order in which they are written."""
    preset: dict[str, str] = field(default_factory=dict)
    """The fields that the words imply, as in `go to front`."""

    @cached_property
    def key(self) -> tuple[str, ...]:
        return tuple(map(key, self.labels))

    @cached_property
    def operator_position(self) -> str | None:
        """Where its word stands in a formula, if it is an operator that has just one word."""
        if self.block.opcode not in PRECEDENCE:
            return None
        return {(0, 1, 0): "infix", (1, 0): "prefix", (0, 1): "postfix"}.get(tuple(map(bool, self.key)))

    def fill(self, slots: Sequence[str]) -> str:
        return "".join(label + slot for label, slot in zip(self.labels, [*slots, ""], strict=True))


@dataclass(frozen=True)
class Language:
    """One wording file. Of each list of spellings, the first is printed and all are read."""

    blocks: dict[str, list[Wording]]
    menus: Translations
    keywords: dict[str, list[str]]
    cues: dict[str, list[str]]
    marks: dict[str, list[str]]
    examples: dict[str, str]
    """Translations of the sample values in the blocks' slots."""

    def keyword(self, name: str, slot: str = "") -> str:
        return _SLOT.sub(lambda _: slot, self.keywords[name][0])


class Vocabulary:
    """The words of all languages together, since a file may mix them."""

    def __init__(self) -> None:
        self.languages = {name: _read_language(name) for name in LANGUAGES}
        languages = self.languages.values()
        self.menus = MenuWords(language.menus for language in languages)
        self.keywords = {
            tuple(map(key, _SLOT.split(spelling)[::2])): name
            for language in languages
            for name, spellings in language.keywords.items()
            for spelling in spellings
        }
        self.generic = {words[0] for words, name in self.keywords.items() if name == "opcode"}
        self.marks = {key(s): name for language in languages for name, all_ in language.marks.items() for s in all_}
        defines = "|".join(words[0] for words, name in self.keywords.items() if name == "define")
        self.definition = re.compile(rf"(?:{defines})(?:(?<![a-z])|\b)", re.IGNORECASE)

        self.blocks: dict[tuple[str, ...], list[Wording]] = {}
        self.operators = {
            sign: Operator(opcode, Precedence.COMPARISON, "infix", negated=True)
            for opcode, signs in OPPOSITES.items()
            for sign in signs
        }
        for wording in (w for language in languages for wordings in language.blocks.values() for w in wordings):
            opcode = wording.block.opcode
            if position := wording.operator_position:
                self.operators["".join(wording.key)] = Operator(opcode, PRECEDENCE[opcode], position)
            elif all(candidate.block is not wording.block for candidate in self.blocks.setdefault(wording.key, [])):
                self.blocks[wording.key].append(wording)

        self.returns = {wording.key[0] for language in languages for wording in language.blocks[RETURN]}
        """The word for `return` in each language."""
        self.results = {language.keyword("result") for language in languages}
        thens = {language.blocks["control_if"][0].key[-1] for language in languages}
        self.before_operand = {word for word, operator in self.operators.items() if operator.position != "postfix"}
        self.after_operand = thens | {
            word for word, operator in self.operators.items() if operator.position != "prefix"
        }
        self.after_operand = self.after_operand - {"-", "<"} | {"?"}
        self.infix_words = [
            word for word, each in self.operators.items() if each.position == "infix" and word.isalpha()
        ]
        self.templates: dict[str, list[Template]] = {}
        """The templates by their first word, longest first."""
        for language in languages:
            for kind, labels, slots in _unbracketed(language):
                template = Template(kind, [tuple(label.lower().split()) for label in labels], slots)
                self.templates.setdefault(template.labels[0][0], []).append(template)
        for templates in self.templates.values():
            templates.sort(key=lambda template: -sum(map(len, template.labels)))
        self.before_value = self.before_operand | {
            words[-1] for each in self.templates.values() for template in each for words in template.labels if words
        }

    def ends_a_label(self, word: str) -> bool:
        """Whether a slot follows it in one of Scratch's blocks."""
        return key(word) in self._label_ends

    @cached_property
    def _label_ends(self) -> set[str]:
        return {label.rpartition(" ")[2] for words in (*self.blocks, *self.keywords) for label in words[:-1]}

    def after_cue(self, cue: str, text: str) -> str | None:
        """The rest of the text, if it starts with a word that the wording files list under this cue."""
        words = "|".join(re.escape(word) for language in self.languages.values() for word in language.cues[cue])
        found = re.match(f"(?:{words})(?:(?<![a-z])|(?![a-z]))", text, re.IGNORECASE)
        return text[found.end() :] if found else None

    def choose(
        self, words: tuple[str, ...], choices: Sequence[str | None], category: str | None, reports: bool = True
    ) -> Wording | None:
        """The block with these words. Where several have them, what is in the menus (None for no menu) decides."""
        candidates = self.blocks.get(words, [])
        if category:
            candidates = [wording for wording in candidates if wording.block.category == category]
        if len(candidates) > 1:
            candidates = [
                wording for wording in candidates if (wording.block.shape in REPORTS) == reports
            ] or candidates
        if len(candidates) < 2:
            return candidates[0] if candidates else None
        return min(
            candidates, key=lambda wording: sum(map(self._mismatch, [wording] * len(choices), wording.slots, choices))
        )

    def _mismatch(self, wording: Wording, name: str, choice: str | None) -> int:
        slot = wording.block.slots[name]
        if slot.menu is None:
            return 0 if choice is None else 2
        if choice is None:
            return 2 if slot.kind is Kind.FIELD else 1
        return 0 if self.menus.read(slot.menu, choice) is not None else 2


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def _unbracketed(language: Language) -> Iterator[tuple[str, Sequence[str], tuple[str, ...]]]:
    for opcode in (LOCAL, FOR, FOR_IN, RETURN):
        yield from (("block", wording.labels, wording.slots) for wording in language.blocks[opcode])
    for kind in ("variable", "list", "constant", "shared variable", "shared list", "shared constant"):
        yield from ((kind, _SLOT.split(spelling)[::2], ("NAME",)) for spelling in language.keywords[kind])


def read_words(file: Path) -> Any:
    """Reads one of blockvm's own YAML files. Every scalar is text, where other loaders would make `on` a boolean."""
    return yaml.load(file.read_text(encoding="utf-8"), yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader)


def _read_language(name: str) -> Language:
    data = read_words(_FOLDER / f"{name}.yaml")
    blocks = {
        opcode: [_wording(BLOCKS[opcode], name, spelling) for spelling in spellings]
        for opcode, spellings in _lists(data["blocks"]).items()
    }
    menus = {menu: _lists(values) for menu, values in data["menus"].items()}
    blocks["operator_mathop"] += _functions(name, menus)
    return Language(
        blocks, menus, _lists(data["keywords"]), _lists(data["cues"]), _lists(data["marks"]), data.get("examples", {})
    )


def _lists(entries: dict[str, Any]) -> dict[str, list[Any]]:
    return {name: entry if isinstance(entry, list) else [entry] for name, entry in entries.items()}


def _wording(block: BlockType, language: str, spelling: str | dict[str, str]) -> Wording:
    preset = {"words": spelling} if isinstance(spelling, str) else dict(spelling)
    pieces = _SLOT.split(preset.pop("words"))
    return Wording(block, language, tuple(pieces[::2]), tuple(pieces[1::2]), preset)


def _functions(language: str, menus: Translations) -> list[Wording]:
    """Calls such as `cos(angle)`, one for each option of Scratch's block."""
    return [
        Wording(BLOCKS["operator_mathop"], language, (name, ""), ("NUM",), {"OPERATOR": option})
        for option in FUNCTIONS.options
        for name in menus.get(FUNCTIONS.name, {}).get(option, [option])
    ]
