"""Answers an editor's requests."""

import asyncio
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.tools.editor.checking import problems_of
from blockvm.tools.editor.formatting import formatted
from blockvm.tools.editor.memory import Memory
from blockvm.tools.editor.reading import Reading, is_standard
from blockvm.tools.editor.server.addresses import Addresses, path_of
from blockvm.tools.editor.server.completion import completions
from blockvm.tools.editor.server.edits import Change
from blockvm.tools.editor.server.fixes import Fix, fixes
from blockvm.tools.editor.server.index import Index, mention_at, mentions_of_file
from blockvm.tools.editor.server.lookup import definitions, explanation
from blockvm.tools.editor.server.mentions import DECLARES, READS
from blockvm.tools.editor.server.outline import Part, folds, outline
from blockvm.tools.editor.server.renaming import Refusal, Renaming
from blockvm.tools.editor.server.signatures import signatures
from blockvm.tools.editor.server.tokens import MODIFIERS, TYPES, tokens
from blockvm.tools.formats.folder import is_script
from blockvm.tools.language.document import Document
from blockvm.tools.language.syntax import split_lines
from blockvm.translation import LANGUAGE_VARIABLE, set_language

SETTLING_SECONDS = 0.002
"""Edits that are already waiting are taken in before the project is read."""
MOST_FIXED = 5
"""How many problems of a selection get their fixes, each of which reads the project again."""
_OPENERS = list("([<（【")


class Server(LanguageServer):
    def __init__(self, version: str) -> None:
        # Whole texts are sent, because pygls would split lines at characters such as U+2028, where editors do not.
        super().__init__("blockvm", version, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self._readings: dict[str, Reading] = {}
        self._problems: dict[Reading, list[Diagnostic]] = {}
        self._fixes: dict[Diagnostic, list[Fix]] = {}
        """Some editors ask for them each time that the cursor moves."""
        self._memory = Memory()
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._publishing: asyncio.TimerHandle | None = None
        logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
        for method in ("didOpen", "didChange", "didSave", "didClose"):
            self._answer(f"textDocument/{method}", self._changed)
        self._answer(types.INITIALIZE, self._follow_locale)
        self._answer(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._changed)
        self._answer(types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions(_OPENERS))
        self._answer(types.TEXT_DOCUMENT_HOVER, self._hover)
        self._answer(types.TEXT_DOCUMENT_DEFINITION, self._find_definitions)
        self._answer(types.TEXT_DOCUMENT_FORMATTING, self._format)
        self._answer(types.TEXT_DOCUMENT_PREPARE_RENAME, self._prepare_rename)
        self._answer(types.TEXT_DOCUMENT_RENAME, self._rename)
        self._answer(types.TEXT_DOCUMENT_REFERENCES, self._find_references)
        self._answer(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, self._highlight)
        self._answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, self._outline)
        self._answer(types.WORKSPACE_SYMBOL, self._find_symbols)
        self._answer(types.TEXT_DOCUMENT_FOLDING_RANGE, self._fold)
        self._answer(
            types.TEXT_DOCUMENT_CODE_ACTION, self._fix, types.CodeActionOptions([types.CodeActionKind.QuickFix])
        )
        self._answer(types.TEXT_DOCUMENT_SIGNATURE_HELP, self._help, types.SignatureHelpOptions([*_OPENERS, ",", "，"]))
        for method in (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE):
            self._answer(method, self._colour, types.SemanticTokensLegend(TYPES, MODIFIERS))

    def _answer(self, method: str, handler: Any, options: object = None) -> None:
        # pygls sets attributes on a handler, which a method cannot take.
        self.feature(method, options)(lambda request: handler(request))

    def _follow_locale(self, request: types.InitializeParams) -> None:
        if request.locale and not os.environ.get(LANGUAGE_VARIABLE):
            set_language(request.locale)

    def _changed(self, _: object) -> None:
        self._readings.clear()
        self._problems.clear()
        self._fixes.clear()
        vars(self).pop("_addresses", None)
        if self._publishing:
            self._publishing.cancel()
        self._publishing = asyncio.get_running_loop().call_later(SETTLING_SECONDS, self._publish)

    @cached_property
    def _addresses(self) -> Addresses:
        return Addresses(self.workspace)

    def _reading(self, uri: str) -> Reading:
        """The open files of one project share a reading."""
        if uri not in self._readings:
            path = path_of(uri)
            known = (each for each in self._readings.values() if each.owns(path))
            self._readings[uri] = next(known, None) or Reading(path, self._addresses.unsaved(), self._memory)
        return self._readings[uri]

    def _open_readings(self) -> list[Reading]:
        opened = self._addresses.opened.items()
        return list(dict.fromkeys(self._reading(each.uri) for path, each in opened if is_script(path)))

    def _problems_of(self, reading: Reading) -> list[Diagnostic]:
        if reading not in self._problems:
            self._problems[reading] = problems_of(reading)
        return self._problems[reading]

    def _publish(self) -> None:
        """Open files always hear back. The other files of their projects do when their problems change."""
        versions = {each.uri: each.version for each in self._addresses.opened.values()}
        found: dict[str, list[types.Diagnostic]] = {uri: [] for uri in versions}
        problems = {problem: each.path for each in self._open_readings() for problem in self._problems_of(each)}
        for problem, otherwise in problems.items():
            # A standard library's name is not a path. Its errors come from how the open file uses it.
            place = problem.place if problem.place and Path(problem.place.file).is_absolute() else None
            uri = self._addresses.uri(place.file if place else otherwise)
            found.setdefault(uri, []).append(self._diagnostic(problem, place))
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
        where = self._addresses.range(place or Place(""))
        return types.Diagnostic(where, message, severity, problem.code, source="blockvm")

    def _complete(self, request: types.CompletionParams) -> types.CompletionList:
        reading, place = self._cursor(request)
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
                    self._addresses.range(place._replace(column=offer.start + 1, width=offer.end - offer.start)),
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
        text = explanation(*self._cursor(request))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None

    def _help(self, request: types.SignatureHelpParams) -> types.SignatureHelp | None:
        document, units = self._document(request), self.workspace.position_codec.client_num_units
        found = [
            types.SignatureInformation(
                label,
                about or None,
                [types.ParameterInformation((units(label[:start]), units(label[:end]))) for start, end in slots],
                active,
            )
            for label, slots, active, about in (signatures(document, self._cursor(request)[1]) if document else ())
        ]
        return types.SignatureHelp(found, 0, found[0].active_parameter) if found else None

    def _find_definitions(self, request: types.DefinitionParams) -> list[types.Location]:
        return list(map(self._addresses.location, definitions(*self._cursor(request))))

    def _find_references(self, request: types.ReferenceParams) -> list[types.Location]:
        reading, place = self._cursor(request)
        mentions = Index.around(reading).alike(found[0].symbol) if (found := mention_at(reading, place)) else []
        places = {each.place for each in mentions if request.context.include_declaration or each.role != DECLARES}
        return list(map(self._addresses.location, sorted(places)))

    def _highlight(self, request: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
        reading, cursor = self._cursor(request)
        if not (found := mention_at(reading, cursor)):
            return []
        alike = [each for each in mentions_of_file(reading, Path(cursor.file)) if each.symbol == found[0].symbol]
        roles = {place: each.role for each in reversed(alike) for place in each.places.values()}
        kinds = types.DocumentHighlightKind
        return [
            types.DocumentHighlight(self._addresses.range(place), kinds.Read if role == READS else kinds.Write)
            for place, role in sorted(roles.items())
        ]

    def _prepare_rename(self, request: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder:
        with _telling_why():
            renaming = Renaming(*self._cursor(request))
        return types.PrepareRenamePlaceholder(self._addresses.range(renaming.place), renaming.name)

    def _rename(self, request: types.RenameParams) -> types.WorkspaceEdit:
        can_move = "rename" in (self._edit_abilities().resource_operations or ())
        with _telling_why():
            change = Renaming(*self._cursor(request)).to(request.new_name, can_move)
        return self._edit(change)

    def _edit(self, change: Change) -> types.WorkspaceEdit:
        # Neovim says only that it can move files, which takes steps too.
        takes_steps = bool(self._edit_abilities().document_changes or change.moves)
        return self._addresses.workspace_edit(change, takes_steps)

    def _edit_abilities(self) -> types.WorkspaceEditClientCapabilities:
        workspace = self.client_capabilities.workspace
        return (workspace and workspace.workspace_edit) or types.WorkspaceEditClientCapabilities()

    def _fix(self, request: types.CodeActionParams) -> list[types.CodeAction]:
        """Of the problems on the chosen lines."""
        uri, lines = request.text_document.uri, range(request.range.start.line + 1, request.range.end.line + 2)
        problems = self._problems_of(reading := self._reading(uri))
        here = [e for e in problems if e.place and e.place.line in lines and self._addresses.uri(e.place.file) == uri]
        for problem in here[:MOST_FIXED]:
            if problem not in self._fixes:
                self._fixes[problem] = list(fixes(reading, problem, problems))
        return [
            types.CodeAction(
                title,
                types.CodeActionKind.QuickFix,
                [self._diagnostic(problem, problem.place)],
                is_preferred=index == 0,
                edit=self._edit(change),
            )
            for problem in here[:MOST_FIXED]
            for index, (title, change) in enumerate(self._fixes[problem])
        ]

    def _outline(self, request: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        def symbol(part: Part) -> types.DocumentSymbol:
            last = Place(part.place.file, part.last.number, 1, len(text := part.last.typed.text), text)
            whole = types.Range(types.Position(part.place.line - 1, 0), self._addresses.range(last).end)
            children = list(map(symbol, part.children))
            return types.DocumentSymbol(
                part.name, part.kind, whole, self._addresses.range(part.place), children=children
            )

        document = self._document(request)
        return list(map(symbol, outline(document))) if document else []

    def _find_symbols(self, request: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        """In the projects of the open files. The letters of the query must come in its order."""
        readings = (each for reading in self._open_readings() for each in Index.around(reading).readings)
        documents = {
            each.source.file: each for reading in readings for each in reading.documents if not is_standard(each)
        }
        return [
            types.SymbolInformation(
                self._addresses.location(part.place), part.name, part.kind, container_name=Path(file).stem
            )
            for file, document in documents.items()
            for part in outline(document)
            if part.kind != types.SymbolKind.Module and _has_letters(part.name, request.query)
        ]

    def _fold(self, request: types.FoldingRangeParams) -> list[types.FoldingRange]:
        document = self._document(request)
        return [
            types.FoldingRange(first - 1, last - 1, kind=types.FoldingRangeKind.Comment if is_comment else None)
            for first, last, is_comment in (folds(document) if document else ())
        ]

    def _colour(self, request: types.SemanticTokensParams | types.SemanticTokensRangeParams) -> types.SemanticTokens:
        if not (document := self._document(request)):
            return types.SemanticTokens([])
        lines = range(1, len(document.entries) + 1)
        if isinstance(request, types.SemanticTokensRangeParams):
            lines = lines[request.range.start.line : request.range.end.line + 1]
        data: list[int] = []
        line, column = 1, 0
        for place, style in tokens(self._reading(request.text_document.uri), document, lines):
            start, end = self._addresses.columns(place)
            modifiers = sum(1 << MODIFIERS.index(each) for each in style.modifiers)
            step = start - column * (place.line == line)
            data += place.line - line, step, end - start, TYPES.index(style.type), modifiers
            line, column = place.line, start
        return types.SemanticTokens(data)

    def _format(self, request: types.DocumentFormattingParams) -> list[types.TextEdit]:
        uri = request.text_document.uri
        path, reading, old = path_of(uri), self._reading(uri), self.workspace.get_text_document(uri).source
        try:
            new = formatted(reading, filter(reading.is_sound, [path])).get(path, old)
        except ProjectError:
            return []
        if split_lines(new) == (lines := split_lines(old)):
            return []
        new = "\ufeff" * old.startswith("\ufeff") + new.removeprefix("\ufeff")
        end = types.Position(len(lines) - 1, self.workspace.position_codec.client_num_units(lines[-1]))
        return [
            types.TextEdit(types.Range(types.Position(0, 0), end), new.replace("\n", "\r\n") if "\r\n" in old else new)
        ]

    def _cursor(self, request: Any) -> tuple[Reading, Place]:
        uri = request.text_document.uri
        return self._reading(uri), self._addresses.cursor(uri, request.position)

    def _document(self, request: Any) -> Document | None:
        uri = request.text_document.uri
        return next(iter(self._reading(uri).documents_of(path_of(uri))), None)


@contextmanager
def _telling_why() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from None


def _is_unexpected(record: logging.LogRecord) -> bool:
    """A refusal is an answer, and needs no traceback in the editor's log."""
    return not record.exc_info or getattr(record.exc_info[1], "code", None) != types.LSPErrorCodes.RequestFailed


def _has_letters(name: str, query: str) -> bool:
    letters = iter(name.casefold())
    return all(letter in letters for letter in query.casefold())
