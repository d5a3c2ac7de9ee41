"""Reads the scripts of a whole project: its files, the libraries that they use, its names, and then its blocks."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, closest
from blockvm.interpreter.blocks import BLOCKS
from blockvm.model import Project, Target
from blockvm.tools import bundled
from blockvm.tools.language.document import Document, Entry, TooManyErrors
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.lints import lint
from blockvm.tools.language.names import NameFinder, Write, declare_implicitly, find_reporters
from blockvm.tools.language.nodes import Problem, Text
from blockvm.tools.language.reparsing import reparse
from blockvm.tools.language.scope import Constant, Scope
from blockvm.tools.language.scripts import ScriptReader, assign_results
from blockvm.tools.language.syntax import LineCache, Source, is_too_long, parse_lines
from blockvm.translation import comma_list, language, titled, tr

FindLibrary = Callable[[str], Source | None]

_LIBRARY_NAME = re.compile(r"\w[\w -]{0,99}")
_MESSAGE_SLOTS = {
    opcode: name
    for opcode, block in BLOCKS.items()
    for name, slot in block.slots.items()
    if slot.menu and slot.menu.offers == "message"
}


def standard_library(name: str) -> Source | None:
    if name not in bundled.libraries():
        return None
    text = (bundled.STDLIB / f"{name}.blk").read_text(encoding="utf-8")
    return Source(f"stdlib/{name}.blk", text, is_standard=True)


def parse_project(
    project: Project, sources: Iterable[tuple[Target, Source]], find_library: FindLibrary = standard_library
) -> None:
    """Fills each target from its text, or raises `ProjectError` with every error.

    Variables and lists that the targets have already count as declared. A library's scripts and notes come after
    the sprite's own.
    """
    if errors := errors_of(read_documents(project, sources, find_library)):
        raise ProjectError(*errors)


def read_documents(
    project: Project,
    sources: Iterable[tuple[Target, Source]],
    find_library: FindLibrary = standard_library,
    cache: LineCache | None = None,
) -> list[Document]:
    """Fills the targets as far as it can. Errors are left in the documents, and not raised.

    Passing the same `cache` again saves parsing the lines that have not changed.
    """
    cache = {} if cache is None else cache
    documents: list[Document] = []
    try:
        shared: dict[str, Constant] = {}
        for target, source in sorted(sources, key=lambda pair: not pair[0].is_stage):
            scope = Scope(target, project.stage, constants=ChainMap({}, shared), sprites=project.sprites)
            _open_with_libraries(source, scope, find_library, cache, documents)
        undeclared = _find_names(documents, cache)
        for document in documents:
            ScriptReader(document).read()
        for document in documents:
            assign_results(document)
        if not any(document.diagnostics for document in documents):
            lint(documents, undeclared)
    except TooManyErrors:
        worst = max(documents, key=lambda document: len(document.diagnostics))
        title = titled("too-many-errors", "I stopped reading after {limit} errors", limit=limits.ERRORS)
        worst.diagnostics[-1] = Diagnostic(title, Place(worst.source.file), tr("Is this really a file of scripts?"))
    for document in documents:
        if document.diagnostics or document.warnings:
            blocks = language_of(document, language())
            document.diagnostics = [each.quoting(blocks) for each in document.diagnostics]
            document.warnings = [each.quoting(blocks) for each in document.warnings]
    project.broadcasts[:] = dict.fromkeys([*project.broadcasts, *_messages(project)])
    return documents


def _find_names(documents: list[Document], cache: LineCache) -> dict[str, list[Write]]:
    """Returns the writes of each undeclared variable."""
    finder = NameFinder()
    # What a sprite declares wins over what a library does, even another sprite's library.
    ordered = sorted(documents, key=lambda document: document.scope.library is not None)
    for document in ordered:
        finder.define(document)
    for document in documents:
        reparse(document, cache)
    finder.declare(ordered)
    undeclared = declare_implicitly(documents)
    for document in documents:
        reparse(document, cache)
        find_reporters(document)
        for entry in document.entries:
            if entry.line.problem:
                document.report(entry, entry.line.problem)
    return undeclared


def errors_of(documents: Iterable[Document]) -> list[Diagnostic]:
    """In the order of the files and their lines. A library's are given once, however many sprites use it."""
    ordered = (sorted(document.diagnostics, key=_position) for document in documents)
    return list(dict.fromkeys(diagnostic for diagnostics in ordered for diagnostic in diagnostics))


def _position(diagnostic: Diagnostic) -> tuple[bool, int, int]:
    place = diagnostic.place or Place("")
    return not place.line, place.line, place.column


def _open_with_libraries(
    source: Source, scope: Scope, find_library: FindLibrary, cache: LineCache, documents: list[Document]
) -> None:
    pending = [(source, scope)]
    used: set[str] = set()
    for source, scope in pending:
        documents.append(document := Document(source, scope, []))
        if is_too_long(source.text):
            title = titled(
                "file-too-long",
                "this file has more than {limit:,} words, signs and lines, which is the limit",
                limit=limits.SCRIPT_PIECES,
            )
            document.diagnostics.append(
                Diagnostic(title, Place(source.file), tr("Put long lists in files of their own."))
            )
            continue
        document.entries += (Entry(number, line) for number, line in enumerate(parse_lines(source.text, cache), 1))
        for entry in document.of_kind("use"):
            phrase = entry.line.body.phrase
            if any(phrase.key[1:]):
                title = titled("bad-use", "only the names of libraries can follow here")
                document.report(entry, Problem(phrase.start, phrase.end, title, tr('Write it as "use [camera]".')))
            for slot in phrase.slots:
                name = slot.name.removesuffix(".blk") if isinstance(slot, Text) else slot.phrase.labels[0]
                if name in used:
                    continue
                try:
                    library = find_library(name) if _LIBRARY_NAME.fullmatch(name) else None
                except ProjectError as error:
                    document.diagnostics += error.diagnostics
                    continue
                if library is None:
                    title, meant = (
                        titled("unknown-library", 'there is no library called "{name}"', name=name),
                        closest(name, bundled.libraries()),
                    )
                    document.report(entry, Problem(slot.start, slot.end, title, _library_hint(name, meant)))
                    # Reading the one that was meant saves an error for every use of its names.
                    if meant and meant not in used:
                        name, library = meant, find_library(meant)
                if library:
                    used.add(name)
                    pending.append((library, replace(scope, library=name, is_standard=library.is_standard)))


def _library_hint(name: str, meant: str | None) -> str:
    if meant:
        return tr('Did you mean "{meant}"?', meant=meant)
    if not _LIBRARY_NAME.fullmatch(name):
        return tr(
            "A library's name has only letters, digits, spaces, - and _. Its file must be in the project's folder."
        )
    known = comma_list(bundled.libraries())
    return tr(
        "Put {name}.blk in the project's folder, or use one that comes with blockvm: {known}.", name=name, known=known
    )


def _messages(project: Project) -> Iterator[str]:
    for target in project.targets:
        for block in target.blocks():
            if (slot := _MESSAGE_SLOTS.get(block.opcode)) and isinstance(
                name := block.fields.get(slot, block.inputs.get(slot)), str
            ):
                yield name
