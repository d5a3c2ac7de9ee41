"""What completion can offer: Scratch's blocks with their slots, and the project's own names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lsprotocol.types import CompletionItemKind

from blockvm.interpreter.blocks.language import BREAK, CONTINUE, FOR, FOR_IN, LOCAL
from blockvm.interpreter.blocks.slots import Kind, Menu, Slot
from blockvm.interpreter.blocks.table import REPORTS, Shape
from blockvm.model import Project, Signature
from blockvm.tools.editor.blocks import names_offered
from blockvm.tools.editor.reference import category_name, help_for, keyword_help
from blockvm.tools.language.characters import spell_menu, spell_name, spell_words
from blockvm.tools.language.document import Document
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.signatures import booleans_of, interleave, labels_of
from blockvm.tools.language.suggestions import example
from blockvm.tools.language.wording import C_BLOCKS, FUNCTION_WORDS, FUNCTIONS, RETURN, Wording, vocabulary
from blockvm.translation import tr, tr_noop

_BRACKETS = {Kind.NUMBER: "({})", Kind.CONDITION: "<{}>"}
_KINDS = {
    "variable": tr_noop("variable"),
    "list": tr_noop("list"),
    "input": tr_noop("input"),
    "local": tr_noop("local"),
    "constant": tr_noop("constant"),
}
_DECLARING = {
    "define": " ${1:name}",
    **dict.fromkeys(("variable", "shared variable", "constant", "shared constant"), " = ${2:0}"),
}
_NOT_STATEMENTS = ("opcode", "true", "false", "result", *FUNCTION_WORDS)
_UNBRACKETED = {
    LOCAL: {"NAME": "name", "VALUE": "0"},
    FOR: {"NAME": "i", "FROM": "1", "TO": "10", "STEP": "1"},
    FOR_IN: {"NAME": "item"},
    RETURN: {"VALUE": "0"},
}
"""The lines whose slots need no brackets, with what each slot starts with."""


@dataclass
class Offer:
    label: str
    kind: CompletionItemKind
    text: str
    """What it puts in, for an editor without snippets."""
    snippet: str = ""
    detail: str = ""
    help: str = ""
    start: int = 0
    end: int = 0
    """The columns that it replaces, from 0."""


@dataclass
class Surroundings:
    """What the lines above the cursor have made."""

    definition: Signature | None = None
    locals: list[str] = field(default_factory=list)
    in_loop: bool = False


class Palette:
    def __init__(self, document: Document, project: Project, around: Surroundings) -> None:
        self._scope, self._project, self._around, self._definition = document.scope, project, around, around.definition
        self._words = vocabulary()
        self.language = language_of(document)
        self._languages = sorted(self._words.languages, key=lambda code: code != self.language)

    def statements(self) -> Iterator[Offer]:
        yield from self._custom_blocks()
        for code in self._languages:
            yield from (self._block(wording) for wording in self._wordings(code) if wording.block.shape not in REPORTS)
            yield from _keywords(code)
        yield from (_name(name, "local", filled=False) for name in self._around.locals)
        yield from self._names("variable", filled=False)
        yield from (each for each in self._names("list", filled=False) if each.text.isidentifier())

    def reporters(self, filled: bool, condition: bool) -> Iterator[Offer]:
        """`filled` says that it will be all that is in its brackets."""
        yield from (_name(name, "local", filled) for name in reversed(self._around.locals))
        for name in self._definition.parameters if self._definition else ():
            yield _name(name, "input", filled)
        yield from self._names("variable", filled)
        yield from self._names("list", filled)
        yield from (_name(name, "constant", filled) for name in self._visible(list(self._scope.constants)))
        yield from self._custom_blocks(self._scope.reporting)
        first = Shape.BOOLEAN if condition else Shape.REPORTER
        for code in self._languages:
            wordings = [
                each for each in self._wordings(code) if each.block.shape in REPORTS and not each.operator_position
            ]
            yield from map(self._block, sorted(wordings, key=lambda wording: wording.block.shape is not first))
            for option in FUNCTIONS.options:
                if (
                    name := self._words.menus.show(FUNCTIONS, option, self._words.languages[code].menus)
                ).isidentifier():
                    yield Offer(f"{name}()", CompletionItemKind.Function, f"{name}()", f"{name}($1)")
            yield from _functions(code)

    def choices(self, menu: Menu, language: str) -> list[str]:
        """As they are shown, with the project's names before the fixed options."""
        names = names_offered(menu, self._scope.target, self._project)
        values = [*self._visible(names), *menu.options] if menu.name != "property" else [*menu.options, *names]
        menus = self._words.languages[language].menus
        return list(dict.fromkeys(self._words.menus.show(menu, value, menus) for value in values))

    def _visible(self, names: list[str]) -> list[str]:
        """A library's private names are offered only in it, as they are written there."""
        own = f"{self._scope.library}."
        return [
            name.removeprefix(own) for name in names if name.startswith(own + "_") or not re.match(r"[\w -]+\._", name)
        ]

    def _wordings(self, code: str) -> list[Wording]:
        blocks = self._words.languages[code].blocks
        fits = {RETURN: self._definition is not None, BREAK: self._around.in_loop, CONTINUE: self._around.in_loop}
        without_step = next(each for each in blocks[FOR] if "STEP" not in each.slots)
        wordings = (without_step, *(first for first, *_ in blocks.values()))
        return [each for each in wordings if fits.get(each.block.opcode, not each.block.hidden)]

    def _names(self, kind: str, filled: bool) -> Iterator[Offer]:
        return (_name(name, kind, filled) for name in self._visible(list(dict.fromkeys(self._scope.names(kind)))))

    def _custom_blocks(self, only: set[str] | None = None) -> Iterator[Offer]:
        for code, script in self._scope.target.definitions().items():
            hat = script.blocks[0]
            assert hat.signature
            for visible in self._visible([code] if only is None or code in only else []):
                labels = [spell_words(label) for label in labels_of(visible)]
                forms = ["<{}>" if boolean else "({})" for boolean in booleans_of(code)]
                slots = list(zip(forms, [*hat.signature.parameters, *[""] * len(forms)], strict=False))
                label = interleave(labels, [form.format(spell_name(name)) for form, name in slots])
                stops = [form.format(_stop(number, name)) for number, (form, name) in enumerate(slots, 1)]
                snippet = interleave([_escaped(each) for each in labels], stops)
                yield Offer(label, CompletionItemKind.Method, label, snippet, tr("custom block"), hat.comment or "")

    def _block(self, wording: Wording) -> Offer:
        language, opcode, label = self._words.languages[wording.language], wording.block.opcode, example(wording)
        slots = [wording.block.slots[name] for name in wording.slots]
        snippet = wording.fill([self._slot(number, slot, wording.language) for number, slot in enumerate(slots, 1)])
        text = label
        if starts := _UNBRACKETED.get(opcode):
            lists = filter(str.isidentifier, self._visible(self._scope.names("list")))
            starts = starts | {"ITEMS": next(lists, "[abc]")}
            text = label = wording.fill([starts[name] for name in wording.slots])
            snippet = wording.fill([_stop(number, starts[name]) for number, name in enumerate(wording.slots, 1)])
        if opcode == "control_if_else":
            label += f" {language.keyword('else')}"
            snippet += f"\n\t$2\n{language.keyword('else')}"
        if opcode in C_BLOCKS:
            snippet += f"\n\t$0\n{language.keyword('end')}"
        kind = CompletionItemKind.Event if wording.block.shape is Shape.HAT else CompletionItemKind.Function
        detail = category_name(wording.block.category, wording.language)
        return Offer(label, kind, text, snippet, detail, help_for(opcode, wording.language))

    def _slot(self, number: int, slot: Slot, language: str) -> str:
        if slot.menu is None:
            return _BRACKETS.get(slot.kind, "[{}]").format(_stop(number, slot.default))
        choices = [
            re.sub(r"[\\,|]", r"\\\g<0>", spell_menu(each)[1:-3]) for each in self.choices(slot.menu, language) if each
        ]
        # Any message can be typed, and an editor's list of choices would stand in the way.
        if not choices or slot.menu.offers == "message":
            return f"[{_stop(number, slot.menu.offers or '')} v]"
        return f"[${{{number}|{','.join(choices)}|}} v]"


def _keywords(code: str) -> Iterator[Offer]:
    language = vocabulary().languages[code]
    for name in [each for each in language.keywords if each not in _NOT_STATEMENTS]:
        shown, slot = ("<>", "<$1>") if name == "else if" else ("[]", "[$1]") if name == "use" else ("", "${1:name}")
        label = language.keyword(name, shown)
        snippet = language.keyword(name, slot) + _DECLARING.get(name, "")
        yield Offer(label.strip(), CompletionItemKind.Keyword, label, snippet, help=keyword_help(name, code))


def _functions(code: str) -> Iterator[Offer]:
    language = vocabulary().languages[code]
    for name in FUNCTION_WORDS:
        word, values = language.keyword(name).strip(), "$1" if name == "len" else "$1, $2"
        yield Offer(
            f"{word}()", CompletionItemKind.Function, f"{word}()", f"{word}({values})", help=keyword_help(name, code)
        )
    for name in ("true", "false"):
        yield Offer(language.keyword(name), CompletionItemKind.Constant, language.keyword(name))


def _name(name: str, kind: str, filled: bool) -> Offer:
    text = spell_name(name) if filled or name.isidentifier() else f"({spell_name(name)})"
    return Offer(name, CompletionItemKind.Variable, text, detail=tr(_KINDS[kind]))


def _stop(number: int, default: str) -> str:
    return f"${{{number}:{_escaped(default)}}}" if default else f"${number}"


def _escaped(text: str) -> str:
    return re.sub(r"[\\$}]", r"\\\g<0>", text)
