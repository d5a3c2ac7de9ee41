"""Converts between the editor's addresses and positions, and blockvm's paths and places."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument, Workspace

from blockvm.diagnostics import Place
from blockvm.tools.editor.server.edits import Change
from blockvm.tools.formats.paths import resolved
from blockvm.tools.language.syntax import split_lines

_BOM = "\ufeff"


class Addresses:
    """It holds until a file is opened, closed or changed.

    Resolved paths only tell which files are the same. They never go to the editor, since a link or a mapped drive
    resolves to an address that the editor would take for another file's.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._units = workspace.position_codec.client_num_units
        self.opened = {resolved(path_of(each.uri)): each for each in workspace.text_documents.values()}
        self._by_name: dict[str, TextDocument | None] = {}

    def unsaved(self) -> dict[Path, str]:
        return {path: each.source.removeprefix(_BOM) for path, each in self.opened.items()}

    def uri(self, file: str | Path) -> str:
        return opened.uri if (opened := self._open(str(file))) else Path(file).absolute().as_uri()

    def cursor(self, uri: str, position: types.Position) -> Place:
        source = self._workspace.get_text_document(uri).source
        lines = split_lines(source)
        text = lines[position.line] if position.line < len(lines) else ""
        column, units = 0, self._units(_BOM) if position.line == 0 and source.startswith(_BOM) else 0
        while column < len(text) and units < position.character:
            units += self._units(text[column])
            column += 1
        return Place(str(path_of(uri)), position.line + 1, column + 1, 0, text)

    def columns(self, place: Place) -> tuple[int, int]:
        """Editors count in UTF-16 units, unless they have asked for others. Few keep a byte order mark in the text."""
        start, end = place.column - 1, min(place.column - 1 + place.width, len(place.text))
        if not place.text.isascii():
            start, end = self._units(place.text[:start]), self._units(place.text[:end])
        is_marked = place.line == 1 and (opened := self._open(place.file)) and opened.source.startswith(_BOM)
        shift = self._units(_BOM) if is_marked else 0
        return min(start, end) + shift, end + shift

    def range(self, place: Place) -> types.Range:
        return types.Range(*(types.Position(max(place.line - 1, 0), at) for at in self.columns(place)))

    def location(self, place: Place) -> types.Location:
        return types.Location(self.uri(place.file), self.range(place))

    def workspace_edit(self, change: Change, takes_steps: bool) -> types.WorkspaceEdit:
        """An editor that `takes_steps` checks that each file is still as it was, and can move files."""
        edits = {
            file: [types.TextEdit(self.range(place), text) for place, text in of_file]
            for file, of_file in change.by_file().items()
        }
        if not takes_steps:
            return types.WorkspaceEdit({self.uri(file): each for file, each in edits.items()})
        steps: list[types.TextDocumentEdit | types.RenameFile] = []
        for file, each in edits.items():
            version = opened.version if (opened := self._open(str(file))) else None
            steps.append(
                types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(self.uri(file), version), each)
            )
        steps += (types.RenameFile(self.uri(old), new.absolute().as_uri()) for old, new in change.moves.items())
        return types.WorkspaceEdit(document_changes=steps)

    def _open(self, file: str) -> TextDocument | None:
        if file not in self._by_name:
            self._by_name[file] = self.opened.get(resolved(Path(file)))
        return self._by_name[file]


def path_of(uri: str) -> Path:
    """A file that has never been saved is given a name in a folder that does not exist, so it stands alone."""
    if path := to_fs_path(uri):
        return Path(path)
    return Path("/untitled", uri.encode().hex(), "Untitled.blk").absolute()
