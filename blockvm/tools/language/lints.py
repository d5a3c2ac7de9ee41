"""Finds valid lines that are probably mistakes. It runs last, and only on a project with no errors."""

from collections.abc import Iterator

from blockvm.diagnostics import MAX_FUZZY_LENGTH
from blockvm.interpreter.blocks.table import REPORTS
from blockvm.model import Block
from blockvm.tools.language.characters import UNSIGNED_NUMBER, key, plain, spell_menu
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.hints import as_declared
from blockvm.tools.language.names import Write
from blockvm.tools.language.nodes import Problem, Span
from blockvm.tools.language.pitfalls import pitfalls
from blockvm.tools.language.suggestions import example
from blockvm.tools.language.wording import Wording, vocabulary
from blockvm.translation import Title, paragraphs, titled, tr

_SETTERS = {
    "motion_xposition": ("motion_setx", "motion_changexby"),
    "motion_yposition": ("motion_sety", "motion_changeyby"),
    "motion_direction": ("motion_pointindirection", "motion_turnright"),
    "looks_size": ("looks_setsizeto", "looks_changesizeby"),
    "sound_volume": ("sound_setvolumeto", "sound_changevolumeby"),
    "music_getTempo": ("music_setTempo", "music_changeTempo"),
}
"""For each reporter, the blocks that set and change its value."""
_SHORTEST_MISSPELT = 4


def lint(documents: list[Document], undeclared: dict[str, list[Write]]) -> None:
    """`undeclared` has the lines that set each variable which nothing declares."""
    typos = _TypoIndex(documents, undeclared)
    for name, writes in undeclared.items():
        if reporter := reporter_called(name):
            _check_hidden_reporter(name, reporter, writes, documents)
        elif meant := typos.meant_by(name, writes):
            document, entry, span = writes[0]
            hint = tr(
                'Did you mean "{meant}"? If you want both, declare this one: "shared variable {menu}".',
                meant=meant,
                menu=as_declared(name),
            )
            document.warn(
                entry,
                _problem(
                    span,
                    titled(
                        "similar-variable",
                        '"{name}" makes a new variable, spelt almost like "{meant}"',
                        name=name,
                        meant=meant,
                    ),
                    hint,
                ),
            )
    for document in documents:
        for entry in document.entries if not document.scope.is_standard else ():
            for title, hint in pitfalls(entry, document.scope):
                document.warn(entry, _problem(entry.line.body, title, hint))
            if entry.block and entry.block.opcode == "control_for_each":
                _check_for_each(document, entry)
            elif entry.line.comment and entry.line.assignment:
                _check_division(document, entry)


def _problem(span: Span, title: Title, hint: str) -> Problem:
    return Problem(span.start, span.end, title, hint)


def reporter_called(name: str) -> Wording | None:
    wording = vocabulary().choose((key(name),), [], None)
    return wording if wording and wording.block.shape in REPORTS else None


def _check_hidden_reporter(name: str, reporter: Wording, writes: list[Write], documents: list[Document]) -> None:
    """A sprite that sets a variable and reads it means the variable. Anywhere else the name could be either."""
    setters = {id(write.document.scope.target) for write in writes}
    reads = [(id(each.scope.target), block) for each in documents for block in _reads(each, name)]
    elsewhere = next((block.place for owner, block in reads if owner not in setters and not _is_marked(block)), None)
    blocks = _SETTERS.get(reporter.block.opcode)
    is_ordinary = bool(reads) and not all(_reads_old_value(each, name) for each in writes) and name.isidentifier()
    if not elsewhere and (is_ordinary or not blocks):
        return
    document, entry, span = writes[0]
    if blocks:
        is_change = entry.block is not None and entry.block.opcode == "data_changevariableby"
        instead = example(vocabulary().languages[reporter.language].blocks[blocks[is_change]][0])
        first = tr('To change what Scratch\'s block reports, write "{instead}".', instead=instead)
    else:
        first = tr("To keep Scratch's block, give the variable another name.")
    second = tr('For a variable, declare it: "variable {menu}", or "shared variable {menu}".', menu=as_declared(name))
    also = tr("It would take the place of that block at {place}.", place=elsewhere) if elsewhere else ""
    title = titled(
        "hidden-reporter",
        '"{name}" is one of Scratch\'s blocks, and this would make a variable of that name',
        name=name,
    )
    document.report(entry, _problem(span, title, paragraphs(first, second, also)))


def _reads(document: Document, name: str) -> Iterator[Block]:
    if name not in document.scope.target.variables or document.scope.target.is_stage:
        blocks = (block for script in document.scripts for top in script.blocks for block in top.walk())
        yield from (block for block in blocks if _is_read_of(block, name))


def _is_read_of(block: Block, name: str) -> bool:
    return block.opcode in ("data_variable", "data_showvariable") and block.fields.get("VARIABLE") == name


def _is_marked(block: Block) -> bool:
    """Whether the text is explicit that it is a variable, as `(size :: variables)` is."""
    place = block.place
    typed = plain(place.text[place.column - 1 :][: place.width]) if place else ""
    return block.opcode != "data_variable" or "::" in typed


def _reads_old_value(write: Write, name: str) -> bool:
    block = write.entry.block
    is_change = block is not None and block.opcode == "data_changevariableby"
    return is_change or (block is not None and any(_is_read_of(inner, name) for inner in block.walk()))


class _TypoIndex:
    """The project's variables, indexed by each one-letter deletion, so that near names are found in linear time."""

    def __init__(self, documents: list[Document], undeclared: dict[str, list[Write]]) -> None:
        self._undeclared = undeclared
        self._names: dict[str, dict[str, None]] = {}
        owners = {id(owner): owner for each in documents for owner in (each.scope.target, each.scope.stage)}
        for name in {name: None for owner in owners.values() for name in owner.variables} if undeclared else ():
            for rest in _deletions(name):
                self._names.setdefault(rest, {})[name] = None

    def meant_by(self, name: str, writes: list[Write]) -> str | None:
        """A declared name that is one typo away. If this one is never initialised, any name counts."""
        scope, is_uninitialised = writes[0].document.scope, all(_reads_old_value(each, name) for each in writes)
        if scope.library or (len(name) < _SHORTEST_MISSPELT and (name.isascii() or not is_uninitialised)):
            return None
        for other in (other for rest in _deletions(name) for other in self._names.get(rest, ())):
            if other == name or not scope.has("variable", other) or other in scope.library_names:
                continue
            is_initialised = not all(_reads_old_value(each, other) for each in self._undeclared.get(other, ()))
            if (other not in self._undeclared or (is_uninitialised and is_initialised)) and _is_typo(name, other):
                return other
        return None


def _deletions(name: str) -> list[str]:
    return (
        [name, *(name[:index] + name[index + 1 :] for index in range(len(name)))]
        if len(name) <= MAX_FUZZY_LENGTH
        else []
    )


def _is_typo(name: str, other: str) -> bool:
    """Names such as posX and posY, or key and keys, are alike on purpose."""
    start = _common_start(name, other)
    end = _common_start(name[start:][::-1], other[start:][::-1])
    typed, meant = name[start : len(name) - end], other[start : len(other) - end]
    if len(typed) == len(meant) == 2:
        return typed == meant[::-1]
    letters = typed + meant
    is_deliberate = any(each.isdigit() or each.isupper() or each in "xyz" for each in letters) or (
        letters == "s" and not end
    )
    return max(len(typed), len(meant)) == 1 and not is_deliberate


def _common_start(a: str, b: str) -> int:
    return next((index for index, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _check_for_each(document: Document, entry: Entry) -> None:
    assert entry.block
    count, counter = entry.block.inputs.get("VALUE"), entry.block.fields.get("VARIABLE", "i")
    if isinstance(count, Block) and count.opcode == "data_listcontents":
        items = spell_menu(name := count.fields.get("LIST", ""))
        title = titled(
            "for-each-over-list", '"for each" counts from 1 to a number, and does not go through the items of a list'
        )
        hint = tr('Write "for {a} in {b}".', a=as_declared(counter), b=name if name.isidentifier() else items)
        document.warn(entry, _problem(entry.line.body, title, hint))


def _check_division(document: Document, entry: Entry) -> None:
    line = entry.line
    code = line.text[: line.comment_start].rstrip()
    if UNSIGNED_NUMBER.fullmatch(line.comment or "") and not code[-1].isdigit() and code[-1] != "]":
        hint = tr(
            'To divide and round down, write "floor(a / {number})". If it is a comment, add a word to it.',
            number=line.comment,
        )
        document.warn(
            entry,
            Problem(
                line.comment_start,
                len(line.text),
                titled("comment-as-division", '"//" starts a comment, and does not divide'),
                hint,
            ),
        )
