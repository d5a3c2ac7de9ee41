"""Spells a new name in the place of an old one, with whatever brackets it needs there."""

import re
from collections.abc import Iterator

from blockvm.interpreter.blocks.language import CHANGE_ITEM
from blockvm.model import PARAMETER
from blockvm.tools.editor.server.edits import Edit
from blockvm.tools.editor.server.mentions import ScriptMention
from blockvm.tools.language.characters import TYPED_VALUE, plain, spell_menu, spell_name, spell_text, spell_words
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.nodes import Group, Phrase, Span, Text
from blockvm.tools.language.wording import vocabulary

_PLAIN_WORDS = re.compile(r"\w+(?:[ .-]\w+)*")


def can_stand_bare(name: str) -> bool:
    return name.isidentifier() and name == plain(name) and name.lower() not in vocabulary().operators


def needs_bare_name(mention: ScriptMention) -> bool:
    """No block of Scratch's is the same as `xs[i] += 1`, which works out `i` once."""
    return mention.block is not None and mention.block.opcode == CHANGE_ITEM


def respelt(mention: ScriptMention, name: str, label: int, cautious: bool) -> Iterator[Edit]:
    """`label` says which words of a custom block change. If `cautious`, it puts brackets wherever they can go."""
    if mention.symbol.kind == "block":
        if label in mention.places:
            yield Edit(mention.places[label], spell_words(name))
        changes = _around_words(mention, name, label, cautious)
    else:
        changes = _name(mention, name, cautious)
    for piece, text in changes:
        yield Edit(mention.document.place(mention.pieces.entry, piece), text)


def _around_words(mention: ScriptMention, name: str, label: int, cautious: bool) -> Iterator[tuple[Span, str]]:
    pieces, phrase, line = mention.pieces, mention.node, mention.pieces.entry.line
    is_statement = phrase is line.body.phrase
    group = line.body if is_statement else next((g for g in pieces.groups.values() if g.phrase is phrase), None)
    if cautious and group is None:
        yield from ((Span(phrase.start, phrase.start), "("), (Span(phrase.end, phrase.end), ")"))
    match group and group.marks.get("code"):
        case [Text() as code]:
            parts = PARAMETER.split(code.value)
            parts[2 * label] = parts[2 * label].replace(parts[2 * label].strip(), PARAMETER.sub(r"\\%\1", name), 1)
            yield code, spell_text("".join(f"%{part}" if at % 2 else part for at, part in enumerate(parts)))


def _name(mention: ScriptMention, name: str, cautious: bool) -> Iterator[tuple[Span, str]]:
    pieces, node = mention.pieces, mention.node
    is_bare, spelt = can_stand_bare(name) and not cautious, spell_name(name)
    if isinstance(node, Phrase):
        group = pieces.brackets.get(node.start)
        group = group if group and group.phrase is node else None
        if TYPED_VALUE.fullmatch(name) and mention.symbol.kind in ("variable", "list") and not (group and group.marks):
            marks = vocabulary().languages[language_of(mention.document)].marks
            spelt += f" :: {marks['data' if mention.symbol.kind == 'variable' else 'list'][0]}"
        if group is None:
            yield node, name if is_bare else f"({spelt})"
        elif is_bare and _only_for_the_name(group, mention):
            yield group, name
        else:
            yield node, spelt
    elif isinstance(node, Text) and pieces.is_bare(node):
        item = mention.block and pieces.item_of(mention.block)
        if can_stand_bare(name) and (is_bare or needs_bare_name(mention)):
            yield node, name
        elif item:
            yield from _item_in_words(mention, item, name)
        else:
            yield node, spell_menu(name) if pieces.entry.declaration else f"({spelt})"
    else:
        yield node, _in_slot(mention, name, cautious)


def _only_for_the_name(group: Group, mention: ScriptMention) -> bool:
    """Whether the old name needed these brackets, and nothing else does."""
    typed = plain(mention.pieces.text[group.start : group.end])
    is_plain = typed[0] == "(" and not group.marks and "\n" not in typed
    return is_plain and group.start in mention.pieces.operands and not can_stand_bare(group.phrase.labels[0])


def _in_slot(mention: ScriptMention, name: str, cautious: bool) -> str:
    pieces, node = mention.pieces, mention.node
    shown = vocabulary().menus.show(mention.menu, name, {}) if mention.menu else name
    opener, closer = pieces.text[node.start], pieces.text[node.end - 1]
    keeps_brackets = bool(_PLAIN_WORDS.fullmatch(shown)) and not cautious
    if isinstance(node, Text) and not pieces.has_arrow(node):
        if node.choice is not None:
            return name if can_stand_bare(name) and not cautious else f"({spell_name(name)})"
        return opener + shown + closer if keeps_brackets and not shown.endswith(" v") else spell_text(shown)
    return f"{opener}{shown} v{closer}" if keeps_brackets else spell_menu(shown)


def _item_in_words(mention: ScriptMention, item: Group, name: str) -> Iterator[tuple[Span, str]]:
    """`xs[i]` becomes `item (i) of [my list v]`, since only a bare name can have an index."""
    assert mention.block
    line, cut = mention.pieces.entry.line, "\0"
    wording = vocabulary().languages[language_of(mention.document)].blocks[mention.block.opcode][0]
    filled = wording.fill([spell_menu(name) if slot == "LIST" else f"({cut})" for slot in wording.slots])
    before, between, *after = filled.split(cut)
    opening, closing = Span(item.start, mention.node.end + 1), Span(item.end - 1, item.end)
    if after and line.assignment:
        closing.end = line.parts[2].start
        yield Span(line.body.end, line.body.end), after[0]
    elif all(group.formula is not item for group in mention.pieces.groups.values()):
        before, between = f"({before}", f"{between})"
    yield from ((opening, before), (closing, between))
