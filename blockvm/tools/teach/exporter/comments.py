"""Assigns the author's free-standing comments to the declarations, sprites and libraries that they describe."""

from collections import defaultdict

from blockvm import model
from blockvm.tools.language.document import Document
from blockvm.tools.language.syntax import CONSTANTS
from blockvm.translation import tr


class Comments:
    """Only a project read from text has `documents`, which give each comment's position."""

    def __init__(self, project: model.Project, documents: list[Document]) -> None:
        self.on_names: dict[tuple[int, str, str], str] = {}
        """Keyed by the owner's id, "variable" or "list", and the name."""
        self.on_constants: dict[str, str] = {}
        self.on_sprites: dict[int, list[str]] = defaultdict(list)
        self.on_libraries: dict[str, list[str]] = {}
        """Keyed by file. Every library has an entry, even one with no comments."""
        for document in documents:
            self._read(document, project)
        if not documents:
            self.on_sprites |= {id(target): [note.text for note in target.notes] for target in project.targets}

    def library_of(self, block: model.Block) -> str | None:
        return block.place.file if block.place and block.place.file in self.on_libraries else None

    def _read(self, document: Document, project: model.Project) -> None:
        scope, paragraphs, waiting = document.scope, list[str](), list[str]()
        for entry in document.entries:
            waiting += [] if entry.line.comment is None else [entry.line.comment]
            if entry.line.kind == "blank" and entry.line.comment is not None:
                continue
            if waiting and (declared := entry.declaration) and entry.line.kind in CONSTANTS:
                self.on_constants.setdefault(scope.full_name(declared.name.name), "\n".join(waiting))
            elif waiting and declared:
                owner = project.stage if declared.shared else scope.target
                key = id(owner), declared.kind, scope.full_name(declared.name.name)
                self.on_names.setdefault(key, "\n".join(waiting))
            elif waiting and not entry.block:
                paragraphs.append("\n".join(waiting))
            waiting = []
        paragraphs += ["\n".join(waiting)] if waiting else []
        if scope.library:
            self.on_libraries[document.source.file] = [
                tr("From the library {library}.", library=scope.library),
                *paragraphs,
            ]
        else:
            self.on_sprites[id(scope.target)] += paragraphs
