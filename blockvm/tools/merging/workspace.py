"""The project folder while a merge works on it. Nothing here is written to disk."""

import codecs
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from blockvm.diagnostics import Place, Report
from blockvm.model import Project, Target
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder import MANIFEST
from blockvm.tools.formats.folder.extras import EXTRAS
from blockvm.tools.formats.folder.importing import free_stems
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.folder.yaml_editing import Patch, edited_yaml
from blockvm.tools.formats.paths import resolved
from blockvm.tools.formats.sb3.stock import stock_project
from blockvm.tools.formats.yaml_file import Settings
from blockvm.tools.language import parse_items
from blockvm.tools.language.document import Document
from blockvm.tools.language.languages import language_of
from blockvm.tools.language.syntax import LineCache
from blockvm.tools.language.wording import USUAL_LANGUAGE
from blockvm.tools.merging.buffers import TextBuffer
from blockvm.tools.merging.log import Log
from blockvm.tools.merging.splicing import ScriptEdit


@dataclass(eq=False)
class TargetMerge:
    """The versions of the stage, or of a sprite that is in the folder and will stay there."""

    base: Target
    ours: Target
    theirs: Target
    wanted: Target
    """Its name, variables and lists once it is merged."""
    document: Document | None
    """Its own .blk file, if it has one."""
    scripts: list[ScriptEdit] = field(default_factory=list)
    new_file: str | None = None

    @property
    def name(self) -> str:
        return self.wanted.name


class Workspace:
    def __init__(self, folder: Path, report: Report) -> None:
        self.folder = folder
        self.log = Log()
        self.patch = Patch()
        """The changes to project.yaml."""
        self.buffers: dict[str, TextBuffer] = {}
        self.new_files: dict[str, bytes] = {}
        """Like `buffers`, by their paths within the folder."""
        self.fresh_export: tuple[bytes, bytes] | None = None
        """The base and its snapshot, if they had to be made again."""
        self._stems_within: dict[str, FileNames] = {}
        self.lines: LineCache = {}
        self._parse_items = cache(parse_items)
        self.text = TextProject(folder, report, read_list=self._parse_items)
        self.written = self.text.load(self.lines)
        self.ours = stock_project(self.written)
        """The text as it is now, with what Scratch's editor cannot show rewritten."""
        assert self.text.manifest
        self.manifest = self.text.manifest
        self._own = {each.scope.target.name: each for each in self._own_documents if not each.scope.target.is_stage}
        self._readers = Counter(document.source.file for document in self.text.documents)

    @cached_property
    def _own_documents(self) -> list[Document]:
        return [document for document in self.text.documents if document.scope.library is None]

    @cached_property
    def language(self) -> str:
        counts = Counter(language_of(document) for document in self._own_documents if document.scripts)
        return max(counts, key=counts.__getitem__, default=USUAL_LANGUAGE)

    @cached_property
    def stems(self) -> FileNames:
        return free_stems(self.text, self.written.targets)

    def document_of(self, target: Target) -> Document | None:
        if target.is_stage:
            return next((document for document in self._own_documents if document.scope.target.is_stage), None)
        return self._own.get(target.name)

    def language_of(self, part: TargetMerge) -> str:
        return language_of(part.document) if part.document and part.document.scripts else self.language

    def library_names(self, part: TargetMerge) -> set[str]:
        """The names that come from its libraries or, for the stage, from anyone's."""
        documents = self._own_documents if part.ours.is_stage else [part.document] if part.document else []
        return {name for document in documents for name in document.scope.library_names}

    def read_only_reason(self, part: TargetMerge, place: Place | None) -> str | None:
        """Why the text at `place` (None for new text) cannot be changed for this sprite alone."""
        own = part.document.source.file if part.document else None
        if place and place.file != own:
            return "library"
        return "shared file" if own and self._readers[own] > 1 else None

    def name_of(self, file: str | Path) -> str:
        return Path(file).relative_to(self.folder).as_posix()

    @property
    def has_extras(self) -> bool:
        return self.text.files.find(EXTRAS) is not None

    def free_path(self, folder: str, name: str, extension: str) -> str:
        """A path for a new file, within the project's folder."""
        if folder not in self._stems_within:
            self._stems_within[folder] = FileNames(*(path.stem for path in (self.folder / folder).glob("*")))
        return Path(folder, f"{self._stems_within[folder].stem(name)}.{extension}").as_posix()

    def buffer(self, file: str | Path) -> TextBuffer:
        if (name := self.name_of(file)) not in self.buffers:
            entries = next((each.entries for each in self.text.documents if each.source.file == str(file)), ())
            self.buffers[name] = TextBuffer(self.text.files.read_text(Path(file)).text, entries)
        return self.buffers[name]

    def script_of(self, part: TargetMerge) -> str:
        """The key in `buffers` of its .blk file. A sprite that has none gets a new one."""
        if part.document:
            self.buffer(part.document.source.file)
            return self.name_of(part.document.source.file)
        if part.new_file is None:
            name = part.name
            is_free = FileNames().stem(name) == name and name not in self.text.libraries
            is_free = is_free and not self.text.files.find(f"{name}.blk") and name == part.ours.name
            part.new_file = f"{name if is_free else self.stems.stem(name)}.blk"
            self.buffers[part.new_file] = TextBuffer("")
            if not is_free:
                self.patch_of(part).values["script"] = part.new_file
        return part.new_file

    def patch_of(self, part: TargetMerge) -> Patch:
        if part.ours.is_stage:
            return self.patch.inner("stage")
        return self.patch.inner("sprites", has_names=True).inner(part.ours.name)

    def settings_of(self, part: TargetMerge) -> Settings:
        return self.manifest.target_settings[None if part.ours.is_stage else part.ours.name]

    def contents(self, buffers: Mapping[str, TextBuffer]) -> dict[str, bytes]:
        """The files that would change."""
        source = self.text.files.read_text(self.text.files.require(MANIFEST, None))
        texts = {name: buffer.text() for name, buffer in buffers.items()}
        texts[self.name_of(source.file)] = edited_yaml(self.manifest.document, source.text, self.patch)
        files = dict(self.new_files)
        for name, text in texts.items():
            path = self.folder / name
            old = path.read_bytes() if path.is_file() else b""
            new = codecs.BOM_UTF8 * old.startswith(codecs.BOM_UTF8) + text.encode("utf-8", "backslashreplace")
            if new != old or not path.is_file():
                files[name] = new
        return files

    def reopened(self, files: Mapping[str, bytes]) -> TextProject:
        unsaved = {resolved(self.folder / name): data for name, data in files.items()}
        return TextProject(self.folder, lambda _: None, unsaved, self._parse_items)

    def load(self, text: TextProject) -> Project:
        return text.load(self.lines)
