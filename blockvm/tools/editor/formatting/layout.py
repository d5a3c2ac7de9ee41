"""Sets the indentation and the blank lines of a file, and writes out each `end` that was left to be understood."""

from blockvm.interpreter.blocks.table import Shape, shape_of
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.printer import INDENT, wrap
from blockvm.tools.language.wording import C_BLOCKS, vocabulary


def lay_out(document: Document, lines: list[str], language: str | None, wraps: bool) -> str:
    """`lines` has the text of each entry, with no indentation."""
    end = vocabulary().languages[language or language_of(document)].keyword("end")
    written: list[str] = []
    between: list[str] = []
    """The comments and blank lines since the last block."""
    opened = 0
    for entry, text in zip(document.entries, lines, strict=True):
        if entry.line.kind == "blank":
            between.append(text)
            continue
        if entry.line.kind == "continued":
            written.append(INDENT * (entry.depth + 1) + text)
            continue
        if _starts_script(entry) or entry.declaration or entry.line.kind == "use":
            written += [INDENT * depth + end for depth in reversed(range(opened))]
        if _starts_script(entry):
            # Comments that touch the hat belong to it, so the gap goes above them.
            between.insert(max((index for index, each in enumerate(between) if not each), default=0), "")
        closes = entry.line.kind in ("end", "else")
        _add(written, between, entry.depth + closes)
        text = INDENT * entry.depth + text
        written += wrap(text) if wraps and entry.block and "\n" not in entry.line.text else [text]
        between, opened = [], 0 if entry.declaration else entry.depth + _opens(entry)
    written += [INDENT * depth + end for depth in reversed(range(opened))]
    _add(written, [*between, ""], 0)
    return "\n".join(written)


def _add(written: list[str], between: list[str], depth: int) -> None:
    for text in between:
        if text or (written and written[-1]):
            written.append(text and INDENT * depth + text)


def _starts_script(entry: Entry) -> bool:
    if entry.line.kind == "opcode":
        return "hat" in entry.line.body.marks
    return entry.line.kind == "loose" or (entry.block is not None and shape_of(entry.block.opcode) is Shape.HAT)


def _opens(entry: Entry) -> bool:
    if entry.line.kind == "opcode":
        return "mouth" in entry.line.body.marks
    return entry.line.kind == "else" or (entry.block is not None and entry.block.opcode in C_BLOCKS)
