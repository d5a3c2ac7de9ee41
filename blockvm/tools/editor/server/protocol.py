"""Answers an editor's requests."""

import asyncio
import os
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.tools.editor.checking import problems_of
from blockvm.tools.editor.formatting import formatted
from blockvm.tools.editor.memory import Memory
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.completion import completions
from blockvm.tools.editor.server.lookup import definitions, explanation
from blockvm.tools.formats.folder import is_script
from blockvm.tools.formats.paths import resolved
from blockvm.tools.language.syntax import split_lines
from blockvm.translation import LANGUAGE_VARIABLE, set_language

SETTLING_SECONDS = 0.002
"""Edits that are already waiting are taken in before the project is read."""


class Server(LanguageServer):
    def __init__(self, version: str) -> None:
        # Whole texts are sent, because pygls would split lines at characters such as U+2028, where editors do not.
        super().__init__("blockvm", version, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self._readings: dict[str, Reading] = {}
        self._memory = Memory()
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._publishing: asyncio.TimerHandle | None = None
        for method in ("didOpen", "didChange", "didSave", "didClose"):
            self._answer(f"textDocument/{method}", self._changed)
        self._answer(types.INITIALIZE, self._follow_locale)
        self._answer(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._changed)
        self._answer(types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions(list("([<（【")))
        self._answer(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._answer(types.TEXT_DOCUMENT_DEFINITION, self._find_definitions)
        self._answer(types.TEXT_DOCUMENT_FORMATTING, self._format)

    def _answer(self, method: str, handler: Any, options: object = None) -> None:
        # pygls sets attributes on a handler, which a method cannot take.
        self.feature(method, options)(lambda request: handler(request))

    def _follow_locale(self, request: types.InitializeParams) -> None:
        if request.locale and not os.environ.get(LANGUAGE_VARIABLE):
            set_language(request.locale)

    def _changed(self, _: object) -> None:
        self._readings.clear()
        if self._publishing:
            self._publishing.cancel()
        self._publishing = asyncio.get_running_loop().call_later(SETTLING_SECONDS, self._publish)

    def _reading(self, uri: str) -> Reading:
        """The open files of one project share a reading."""
        if uri not in self._readings:
            path = _path_of(uri)
            unsaved = {resolved(_path_of(each.uri)): each.source for each in self.workspace.text_documents.values()}
            known = (each for each in self._readings.values() if each.owns(path))
            self._readings[uri] = next(known, None) or Reading(path, unsaved, self._memory)
        return self._readings[uri]

    def _publish(self) -> None:
        """Open files always hear back. The other files of their projects do when their problems change."""
        opened = {resolved(_path_of(each.uri)): each for each in self.workspace.text_documents.values()}
        readings = {id(each): each for path in opened if is_script(path) and (each := self._reading(opened[path].uri))}
        found: dict[str, list[types.Diagnostic]] = {each.uri: [] for each in opened.values()}
        problems = {problem: reading.path for reading in readings.values() for problem in problems_of(reading)}
        for problem, otherwise in problems.items():
            path = Path(problem.place.file) if problem.place else otherwise
            # A standard library's name is not a path. Its errors come from how the open file uses it.
            place = problem.place if problem.place and path.is_absolute() else None
            path = resolved(path if place else otherwise)
            found.setdefault(opened[path].uri if path in opened else path.as_uri(), []).append(
                self._diagnostic(problem, place)
            )
        versions = {each.uri: each.version for each in opened.values()}
        for uri in self._published | found:
            diagnostics = found.get(uri, [])
            if uri in versions or diagnostics != self._published.get(uri):
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri, diagnostics, versions.get(uri))
                )
        self._published = found

    def _diagnostic(self, problem: Diagnostic, place: Place | None) -> types.Diagnostic:
        severity = types.DiagnosticSeverity.Error if problem.severity == "error" else types.DiagnosticSeverity.Warning
        message = f"{problem.title}\n{problem.hint}".strip()
        return types.Diagnostic(self._range(place or Place("")), message, severity, problem.code, source="blockvm")

    def _complete(self, request: types.CompletionParams) -> types.CompletionList:
        reading, place = self._cursor(request.text_document.uri, request.position)
        documents = reading.documents_of(Path(place.file))
        offers = completions(documents[0], reading.project, place) if documents else []
        takes_snippets = self._takes_snippets()
        items = [
            types.CompletionItem(
                offer.label,
                kind=offer.kind,
                detail=offer.detail,
                documentation=offer.help or None,
                sort_text=f"{index:05}",
                insert_text_format=types.InsertTextFormat.Snippet if takes_snippets and offer.snippet else None,
                text_edit=types.TextEdit(
                    self._range(place._replace(column=offer.start + 1, width=offer.end - offer.start)),
                    offer.snippet if takes_snippets and offer.snippet else offer.text,
                ),
            )
            for index, offer in enumerate(offers)
        ]
        return types.CompletionList(is_incomplete=False, items=items)

    def _takes_snippets(self) -> bool:
        documents = self.client_capabilities.text_document
        item = documents and documents.completion and documents.completion.completion_item
        return bool(item and item.snippet_support)

    def _hover(self, request: types.HoverParams) -> types.Hover | None:
        reading, place = self._cursor(request.text_document.uri, request.position)
        text = explanation(reading, reading.documents_of(Path(place.file)), place)
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None

    def _find_definitions(self, request: types.DefinitionParams) -> list[types.Location]:
        reading, place = self._cursor(request.text_document.uri, request.position)
        found = definitions(reading, reading.documents_of(Path(place.file)), place)
        return [types.Location(Path(each.file).absolute().as_uri(), self._range(each)) for each in found]

    def _format(self, request: types.DocumentFormattingParams) -> list[types.TextEdit]:
        uri = request.text_document.uri
        path, reading, old = _path_of(uri), self._reading(uri), self.workspace.get_text_document(uri).source
        try:
            new = formatted(reading, filter(reading.is_sound, [path])).get(path, old)
        except ProjectError:
            return []
        if split_lines(new) == (lines := split_lines(old)):
            return []
        end = types.Position(len(lines) - 1, self.workspace.position_codec.client_num_units(lines[-1]))
        return [
            types.TextEdit(types.Range(types.Position(0, 0), end), new.replace("\n", "\r\n") if "\r\n" in old else new)
        ]

    def _cursor(self, uri: str, position: types.Position) -> tuple[Reading, Place]:
        lines = split_lines(self.workspace.get_text_document(uri).source)
        text = lines[position.line] if position.line < len(lines) else ""
        column = units = 0
        while column < len(text) and units < position.character:
            units += self.workspace.position_codec.client_num_units(text[column])
            column += 1
        return self._reading(uri), Place(str(_path_of(uri)), position.line + 1, column + 1, 0, text)

    def _range(self, place: Place) -> types.Range:
        """Editors count columns in UTF-16 units, unless they have asked for others."""
        units, start = self.workspace.position_codec.client_num_units, place.column - 1
        ends = (types.Position(max(place.line - 1, 0), units(place.text[:at])) for at in (start, start + place.width))
        return types.Range(*ends)


def _path_of(uri: str) -> Path:
    """A file that has never been saved is given a name in a folder that does not exist, so it stands alone."""
    if path := to_fs_path(uri):
        return Path(path)
    return Path("/untitled", uri.encode().hex(), "Untitled.blk").absolute()
