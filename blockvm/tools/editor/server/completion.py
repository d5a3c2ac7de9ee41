"""Works out from a half-typed line what could come at the cursor."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lsprotocol.types import CompletionItemKind

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks.language import FOR, FOR_IN, LOCAL
from blockvm.interpreter.blocks.slots import Kind, Menu
from blockvm.interpreter.desugaring.loops import LOOPS
from blockvm.model import Project
from blockvm.tools import bundled
from blockvm.tools.editor.reading import home_of
from blockvm.tools.editor.server.palette import Offer, Palette, Surroundings
from blockvm.tools.language.characters import key, plain, spell_menu
from blockvm.tools.language.document import Document
from blockvm.tools.language.nodes import Group, Phrase, Text, Word
from blockvm.tools.language.syntax import DECLARATIONS, Line, parse_line
from blockvm.tools.language.unbracketed import has_unbracketed_slots
from blockvm.tools.language.wording import C_BLOCKS, vocabulary
from blockvm.translation import tr

_CURSOR = "_"
"""A letter put at the cursor, so that whichever bracket is still open has something in it."""
_OPERATOR_WORDS = "|".join(filter(str.isalpha, vocabulary().before_operand))
_OPERATOR = re.compile(rf"[-+*/<>=≤≥≠]|(?<!\w)(?:{_OPERATOR_WORDS})\s", re.IGNORECASE)
_OPERAND_FOLLOWS = re.compile(rf"{_OPERATOR.pattern}|,", re.IGNORECASE)
_OPEN_QUOTE = re.compile(
    r'(?:[^"“\[]|\[[^]]*]|["“][^"”]*["”])*+["“](?:[^"”{]|\{\{|\{[^}]*})*+(?:(?P<brace>\{)[^"”}]*)?'
)
_REST_OF_MENU = re.compile(r"[^()\[\]【】<>]*[)\]】]")


def completions(document: Document, project: Project, cursor: Place) -> list[Offer]:
    at = cursor.column - 1
    line = parse_start(cursor.text[:at])
    if line.comment is not None:
        return []
    palette = Palette(document, project, surroundings(document, cursor.line))
    if (start := _start_of_bare_formula(document, cursor)) is not None:
        return _reporters(palette, cursor, start, None) if start else []
    outer, phrase, slot = None, line.body.phrase, None
    while not isinstance(slot, Text) and phrase.slots and phrase.slots[-1].end > at:
        outer, slot = phrase, phrase.slots[-1]
        phrase = slot.phrase if isinstance(slot, Group) else phrase
    if slot is None or outer is None:
        if line.assignment:
            return _reporters(palette, cursor, line.assignment.variable.end, None)
        return (
            _placed(palette.statements(), phrase.start, at) if len(phrase.slots) == 0 and line.kind != "define" else []
        )
    if line.kind == "use":
        return _placed(_libraries(document), slot.start + 1, at)
    if line.kind in ("define", *DECLARATIONS):
        return []
    if isinstance(slot, Text) and _is_index(document, cursor, slot):
        return _reporters(palette, cursor, slot.start + 1, None)
    menus = list(_menus(outer, palette.language))
    offers = _choices(palette, menus, cursor, slot) if isinstance(slot, Text) or not slot.phrase.slots else []
    is_field = bool(menus) and all(kind is Kind.FIELD and starts for _, kind, _, starts in menus)
    return offers + (
        _reporters(palette, cursor, slot.start + 1, slot) if isinstance(slot, Group) and not is_field else []
    )


def parse_start(typed: str) -> Line:
    """The parser makes up for a missing ) or ], but would take a < that has no partner yet for "less than"."""
    line = parse_line(typed + _CURSOR)
    slots = line.body.phrase.slots
    if slots and slots[-1].end > len(typed):
        return line
    unclosed = len(re.findall(r"<(?![\s=])", plain(typed))) - len(re.findall(r"(?<!\s)>", plain(typed)))
    return parse_line(typed + _CURSOR + ">" * unclosed)


def _last_operand(words: str) -> str:
    return _OPERATOR.split(plain(words))[-1]


def _start_of_bare_formula(document: Document, cursor: Place) -> int | None:
    """For a formula that no bracket holds: in braces, in a line that goes on, or after a word such as `return`.

    It is 0 in free text, such as a new local's name.
    """
    typed = plain(cursor.text[: cursor.column - 1])
    if hole := _OPEN_QUOTE.fullmatch(typed):
        return max(hole.end("brace"), 0)
    line = parse_start(typed)
    if (slots := line.body.phrase.slots) and slots[-1].end > len(typed):
        return None
    if document.entries[cursor.line - 1 : cursor.line] and _goes_on(document, cursor.line):
        return max(len(typed) - len(typed.lstrip()), 1)
    if not has_unbracketed_slots(line) or len(line.parts) < 2:
        return None
    templates = vocabulary().templates[typed[line.parts[0].start : line.parts[0].end].lower()]
    leads = {
        word
        for each in templates
        for words, slot in zip(each.labels, each.slots, strict=False)
        if slot != "NAME"
        for word in words[-1:]
    }
    ends = [part.end for part in line.parts[:-1] if isinstance(part, Word) and part.plain.lower() in {*leads, "="}]
    return ends[-1] if ends else 0


def _is_index(document: Document, cursor: Place, slot: Text) -> bool:
    name = re.search(r"\w+\Z", cursor.text[: slot.start])
    return bool(name and document.scope.has("list", document.scope.full_name(name[0])))


def _goes_on(document: Document, line: int) -> bool:
    above = document.entries[line - 2].typed if line > 1 else None
    is_cut_short = above is not None and plain(above.text[: above.comment_start]).rstrip().endswith(tuple("+-*/"))
    return document.entries[line - 1].line.kind == "continued" or is_cut_short


def surroundings(document: Document, line: int) -> Surroundings:
    hats = {id(script.blocks[0]) for script in document.scripts if script.blocks}
    found, mouths = Surroundings(), list[str]()
    for entry in document.entries[: line - 1]:
        block, kind = entry.block, entry.line.kind
        if id(block) in hats or entry.declaration:
            found, mouths = Surroundings(block.signature if block and kind == "define" else None), []
        if kind == "end":
            del mouths[-1:]
        elif block and kind == "block":
            mouths += [block.opcode] * (block.opcode in C_BLOCKS)
            if block.opcode in (LOCAL, FOR, FOR_IN) and "NAME" in block.fields:
                found.locals.append(block.fields["NAME"].rstrip("'"))
    found.in_loop = any(opcode in LOOPS for opcode in mouths)
    return found


def _menus(phrase: Phrase, usual_language: str) -> Iterator[tuple[Menu, Kind, str, bool]]:
    """The menus that its last slot could be, with their language and whether any words lead to them."""
    count = len(phrase.slots)
    # In a formula, the block starts after the last operator.
    for first in range(count):
        words = (key(_last_operand(phrase.labels[first])), *phrase.key[first + 1 : count])
        for known, wordings in vocabulary().blocks.items():
            for wording in wordings if len(known) > len(words) and known[: len(words)] == words else ():
                if (slot := wording.block.slots[wording.slots[len(words) - 1]]).menu and (any(words) or first == 0):
                    yield slot.menu, slot.kind, wording.language if any(words) else usual_language, any(words)


def _choices(
    palette: Palette, menus: list[tuple[Menu, Kind, str, bool]], cursor: Place, slot: Text | Group
) -> list[Offer]:
    """A choice replaces the rest of its slot, and closes it."""
    at, opener = cursor.column - 1, plain(cursor.text[slot.start])
    rest = _REST_OF_MENU.match(plain(cursor.text), at)
    closer = ")" if opener == "(" else "]"
    end = rest.end() if rest and (rest[0][-1] == ")") == (opener == "(") else at
    shown = {
        choice: menu.offers or menu.name
        for menu, _, language, is_led_to in menus
        if opener != "<" and (is_led_to or opener != "(")
        for choice in palette.choices(menu, language)
    }
    offers = (
        Offer(choice, CompletionItemKind.EnumMember, spell_menu(choice)[1:-1] + closer, detail=detail)
        for choice, detail in shown.items()
    )
    return _placed(offers, slot.start + 1, end)


def _reporters(palette: Palette, cursor: Place, inside: int, group: Group | None) -> list[Offer]:
    """They replace what has been typed since the last operator."""
    at = cursor.column - 1
    typed = plain(cursor.text[:at])
    start = max((found.end() for found in _OPERAND_FOLLOWS.finditer(typed, inside)), default=inside)
    if re.search(r"[)\]】]", typed[start:]):
        return []
    offers = palette.reporters(
        filled=group is not None and start == inside, condition=bool(group and group.bracket == "<")
    )
    return _placed(offers, at - len(typed[start:].lstrip()), at)


def _libraries(document: Document) -> Iterator[Offer]:
    file = Path(document.source.file)
    sprites = {sprite.name for sprite in document.scope.sprites} | {"Stage", file.stem}
    beside = [path.stem for path in sorted((home_of(file) or file.parent).glob("*.blk")) if path.stem not in sprites]
    for name in dict.fromkeys([*beside, *bundled.libraries()]):
        yield Offer(name, CompletionItemKind.Module, name, detail=tr("library"))


def _placed(offers: Iterable[Offer], start: int, end: int) -> list[Offer]:
    return [
        replace(offer, start=start, end=end) for offer in {(each.label, each.text): each for each in offers}.values()
    ]
