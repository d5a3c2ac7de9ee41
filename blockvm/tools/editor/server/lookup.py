"""Explains what is under the cursor, and finds where it is defined."""

from itertools import takewhile
from pathlib import Path

from blockvm.diagnostics import Place
from blockvm.interpreter.blocks.language import CHANGE_ITEM
from blockvm.tools.editor.reading import Reading, path_of
from blockvm.tools.editor.reference import block_help, keyword_help, word_help
from blockvm.tools.editor.server.index import Index, mention_at
from blockvm.tools.editor.server.mentions import DECLARES, WRITES, Mention, ScriptMention, mentions_in
from blockvm.tools.editor.server.pieces import Pieces, entry_at, is_comment
from blockvm.tools.language.characters import key
from blockvm.tools.language.declarations import spell_value
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.languages import language_of, wording_of
from blockvm.tools.language.nodes import Text
from blockvm.tools.language.wording import FUNCTION_WORDS, USUAL_LANGUAGE, vocabulary

_HEADER_LINES = 20
_IN_SCRIPTS = ("variable", "list", "constant", "local", "input", "block")


def definitions(reading: Reading, cursor: Place) -> list[Place]:
    if library := _library_at(reading, cursor):
        return [Place(str(path_of(library)), 1, 1, 0)]
    found = mention_at(reading, cursor)
    return list(dict.fromkeys(each.place for each in _sources(reading, found[0]))) if found else []


def explanation(reading: Reading, cursor: Place) -> str | None:
    """As Markdown. The project's own text stays inside a code block, so that it is shown and never obeyed."""
    if library := _library_at(reading, cursor):
        return _code([each.line.text.strip() for each in takewhile(is_comment, library.entries[:_HEADER_LINES])])
    found = mention_at(reading, cursor)
    for source in _sources(reading, found[0]) if found and found[0].symbol.kind in _IN_SCRIPTS else ():
        if isinstance(source, ScriptMention):
            return _code(_with_comments(source.document, source.pieces.entry))
    documents = reading.documents_of(Path(cursor.file))
    return _help(documents[0], cursor) if documents else None


def _sources(reading: Reading, mention: Mention) -> list[Mention]:
    """Its declarations, or else the first line that sets it. For a message, they are the other ends of it."""
    kind = mention.symbol.kind
    if isinstance(mention, ScriptMention) and kind in ("local", "input"):
        alike = (each for each in mentions_in(reading, mention.document) if each.symbol == mention.symbol)
        declared: list[Mention] = [each for each in alike if each.role == DECLARES]
        above = [each for each in declared if each is mention or each.place.line < mention.place.line]
        return [mention] if mention.role == DECLARES else above[-1:] or declared[:1]
    others = [each for each in Index([reading]).mentions if each.symbol == mention.symbol]
    if kind == "message":
        return [each for each in others if each.role != mention.role]
    return [each for each in others if each.role == DECLARES] or [each for each in others if each.role == WRITES][:1]


def _library_at(reading: Reading, cursor: Place) -> Document | None:
    for document in reading.documents_of(Path(cursor.file))[:1]:
        entry = entry_at(document, cursor.line)
        for slot in entry.line.body.phrase.slots if entry and entry.line.kind == "use" else ():
            if isinstance(slot, Text) and slot.start <= cursor.column - 1 <= slot.end:
                scopes = (each for each in reading.documents if each.scope.target is document.scope.target)
                return next((each for each in scopes if each.scope.library == slot.name), None)
    return None


def _help(document: Document, cursor: Place) -> str | None:
    if not (entry := entry_at(document, cursor.line)):
        return None
    pieces, line = Pieces(entry), entry.line
    at = pieces.entry.offset_of(cursor)
    spans = [(pieces.span_of(block), block) for block in pieces.blocks()]
    around = [(end - start, block) for (start, end), block in reversed(spans) if start <= at <= end]
    block = min(around, key=lambda pair: pair[0])[1] if around else None
    if block is None or (block is entry.block and line.kind in ("define", "else if")):
        is_on_it = line.body.start <= at <= line.body.end and line.kind not in ("blank", "block", "assignment")
        return _word_help(line.kind, line.body.phrase.key[0]) if is_on_it else None
    phrase = pieces.phrase_of(block)
    wording = phrase and wording_of(phrase, block)
    if phrase and not wording and (name := vocabulary().keywords.get(phrase.key)) in FUNCTION_WORDS:
        return _word_help(name, phrase.key[0])
    opcode = "data_replaceitemoflist" if block.opcode == CHANGE_ITEM else block.opcode
    return block_help(opcode, wording.language if wording else language_of(document))


def _word_help(name: str, typed: str) -> str | None:
    """In the language that it is typed in."""
    codes = (code for code, each in vocabulary().languages.items() if typed.startswith(key(each.keyword(name))[:2]))
    language = next(codes, USUAL_LANGUAGE)
    return word_help(name, language) if keyword_help(name, language) else None


def _code(lines: list[str]) -> str:
    """Markdown takes no line for the end of the block once it is indented by four spaces."""
    return "\n".join(["```blk", *(f"    {line}" if line.lstrip().startswith("`") else line for line in lines), "```"])


def _with_comments(document: Document, entry: Entry) -> list[str]:
    above = takewhile(is_comment, reversed(document.entries[: entry.number - 1]))
    lines = [line for each in (*reversed(list(above)), entry) for line in each.line.text.strip().split("\n")]
    declared = entry.declaration
    if declared and declared.kind == "constant" and entry.formulas and declared.values:
        lines.append(f"// {spell_value(declared.values[0])}")
    return lines
