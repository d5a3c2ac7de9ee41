"""Lines that are valid here, and would mean something else in Python or JavaScript."""

import re
from collections.abc import Iterator

from blockvm.interpreter.blocks.language import CHANGE_ITEM, FOR, FOR_IN, LOCAL
from blockvm.model import Block
from blockvm.tools.language.characters import plain, read_number
from blockvm.tools.language.document import Entry
from blockvm.tools.language.habits import JOINING, NO_LOCAL_LISTS
from blockvm.tools.language.masking import INDEXED, QUOTES
from blockvm.tools.language.scope import Scope
from blockvm.translation import Title, titled, tr

_INDEXING = ("data_itemoflist", "data_replaceitemoflist", CHANGE_ITEM)
_ADDING = ("operator_add", "data_changevariableby")
_ITEM = r""" *(?:-?[0-9.]+|"[^"]*"|'[^']*') *"""
_LIST_LITERAL = re.compile(rf"(?:=|\w) *\[(?:(?:{_ITEM},)+{_ITEM})?\]\Z")

Pitfalls = Iterator[tuple[Title, str]]


def pitfalls(entry: Entry, scope: Scope) -> Pitfalls:
    line, block = entry.line, entry.block
    code = plain(line.text[: line.comment_start]).rstrip()
    if code.endswith("]") and _LIST_LITERAL.search(code[-200:]):
        yield from _list_literal(entry, scope, is_empty=code.endswith("[]"))
    if block and block.opcode == FOR:
        yield from _count(block)
    if block and (QUOTES.search(code) or INDEXED.search(code)):
        blocks = [block]
        for each in blocks:
            blocks += (inner for inner in each.inputs.values() if isinstance(inner, Block))
            yield from _operation(each, code)


def _list_literal(entry: Entry, scope: Scope, is_empty: bool) -> Pitfalls:
    title = titled("text-as-list", "square brackets make one text, and not a list")
    declaration, block, line = entry.declaration, entry.block, entry.line
    if declaration and declaration.kind == "list" and len(declaration.values) == 1 and line.kind != "block":
        # A name in brackets is how a file from Scratch is written, and there the text is meant.
        if plain(line.text[declaration.name.start]).isidentifier():
            yield title, tr('Write "list primes = 2, 3, 5", or just "list primes" for an empty one.')
    elif block and block.opcode == FOR_IN and not is_empty:
        yield title, tr('Declare the list at the top of the file, as in "list primes = 2, 3, 5".')
    elif block and block.opcode == LOCAL and scope.has("list", block.fields.get("NAME", "")):
        yield title, tr(NO_LOCAL_LISTS)
    elif line.assignment and scope.has("list", name := line.assignment.name or ""):
        yield title, tr('Use "delete all of [{name} v]" and "add (1) to [{name} v]".', name=name)


def _count(loop: Block) -> Pitfalls:
    first, last = _number_in(loop, "FROM"), _number_in(loop, "TO")
    if first is not None and last is not None and first > last and "STEP" not in loop.inputs:
        yield titled("empty-loop", "this loop never runs"), tr("To count down, use a step of -1.")
    elif first == 0 and any(_is_indexed_by(block, loop.fields.get("NAME")) for block in loop.walk()):
        yield _no_such_item(), tr('To go through a list, write "for i = 1 to len(xs)" or "for item in xs".')


def _is_indexed_by(block: Block, local: str | None) -> bool:
    index = block.inputs.get("INDEX") if block.opcode in _INDEXING else None
    return isinstance(index, Block) and index.local and index.fields.get("VARIABLE") == local


def _operation(block: Block, code: str) -> Pitfalls:
    if block.opcode in _INDEXING and (index := _number_in(block, "INDEX")) is not None and index < 1:
        if f"{(name := block.fields.get('LIST', ''))}[" in code:
            yield _no_such_item(), tr('The first is "{name}[1]", and the last is "{name}[len({name})]".', name=name)
    elif block.opcode in _ADDING:
        quoted = QUOTES.sub('"', code)
        texts = (each for each in block.inputs.values() if isinstance(each, str) and f'"{plain(each)}"' in quoted)
        if (text := next((each for each in texts if each and read_number(each.strip()) is None), None)) is not None:
            yield titled("text-as-number", '"{typed}" is text, so here it counts as 0', typed=text), tr(JOINING)


def _number_in(block: Block, slot: str) -> float | None:
    return read_number(typed) if isinstance(typed := block.inputs.get(slot), str) else None


def _no_such_item() -> Title:
    return titled("index-below-one", "a list's items count from 1, so there is no such item")
