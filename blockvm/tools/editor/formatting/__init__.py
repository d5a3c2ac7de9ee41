"""Tidies .blk files. Each new line is read back, and is kept only if it means just what the old one did."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.tools.editor.blocks import fingerprint, on_its_line
from blockvm.tools.editor.formatting.layout import lay_out
from blockvm.tools.editor.formatting.lines import Respeller
from blockvm.tools.editor.reading import Reading
from blockvm.tools.formats.paths import resolved
from blockvm.tools.language.document import Entry
from blockvm.translation import titled


def formatted(reading: Reading, files: Iterable[Path], language: str | None = None) -> dict[Path, str]:
    """The new text of files of the reading that have no errors. Without a language each block keeps its own."""
    documents = {file: reading.documents_of(file)[0] for file in files}
    # For each line, the spellings that are still in the running. The last is the line as it was.
    spellings = {file: list(Respeller(document, language).spellings()) for file, document in documents.items()}
    is_respelt = any(len(lines) > 1 for each in spellings.values() for lines in each)
    while is_respelt and (misread := _misread(reading, spellings)):
        # One wrong line can change how others are read, so those that give names their meaning go first.
        defining = [(file, entry) for file, entry in misread if entry.declaration or entry.line.kind == "define"]
        suspects = [(file, entry) for file, entry in defining if len(spellings[file][entry.number - 1]) > 1] or misread
        numbers = {
            (file, entry.number + more) for file, entry in suspects for more in range(entry.line.text.count("\n") + 1)
        }
        changeable = [lines for file, number in numbers if len(lines := spellings[file][number - 1]) > 1]
        if not changeable:
            title = titled(
                "cannot-format", "this file cannot be tidied without changing its meaning, so it was left as it is"
            )
            raise ProjectError(Diagnostic(title, Place(str(misread[0][0]), misread[0][1].number)))
        for lines in changeable:
            del lines[0]
    best = {file: [lines[0] for lines in each] for file, each in spellings.items()}
    texts = {file: lay_out(documents[file], best[file], language, wraps=False) for file in documents}
    wrapped = {file: lay_out(documents[file], best[file], language, wraps=True) for file in documents}
    if changed := [file for file in texts if wrapped[file] != texts[file]]:
        again = reading.with_texts({resolved(file): text for file, text in wrapped.items()})
        texts |= {file: wrapped[file] for file in changed if _scripts(again, file) == _scripts(reading, file)}
    return texts


def _scripts(reading: Reading, file: Path) -> object:
    documents = reading.documents_of(file)
    blocks = (block for document in documents for script in document.scripts for block in script.walk())
    return [len(document.diagnostics) for document in documents], [(fingerprint(each), each.comment) for each in blocks]


def _misread(reading: Reading, spellings: Mapping[Path, list[list[str]]]) -> list[tuple[Path, Entry]]:
    again = reading.with_texts({resolved(file): "\n".join(each[0] for each in spellings[file]) for file in spellings})
    misread = {}
    for file in spellings:
        for old, new in zip(reading.documents_of(file), again.documents_of(file), strict=False):
            faulty = {problem.place.line for problem in new.diagnostics if problem.place}
            for before, after in zip(old.entries, new.entries, strict=True):
                if before.number in faulty or _meaning(before) != _meaning(after):
                    misread[file, before.number] = file, before
    return list(misread.values())


def _meaning(entry: Entry) -> object:
    line, declaration = entry.line, entry.declaration
    if entry.block:
        return line.comment, [(fingerprint(block), block.comment) for block in on_its_line(entry.block)]
    if declaration and line.kind.endswith(declaration.kind):
        return line.comment, line.kind, declaration.name.name, repr(declaration.values)
    return line.comment, line.kind, declaration is None
