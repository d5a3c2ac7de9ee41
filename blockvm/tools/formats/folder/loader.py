"""Loads a project that is written as text: a folder, or a lone .blk file."""

from collections.abc import Callable, Mapping
from pathlib import Path

from blockvm import limits
from blockvm.diagnostics import Diagnostic, Place, ProjectError, Report, megabytes
from blockvm.model import Literal, Project, Target
from blockvm.tools.formats.assets import default_backdrop, default_costume
from blockvm.tools.formats.files import Files
from blockvm.tools.formats.folder import MANIFEST, is_script
from blockvm.tools.formats.saving import finish_saving
from blockvm.tools.formats.sb3.turbowarp import noted_settings
from blockvm.tools.language import Source, parse_items, standard_library
from blockvm.tools.language.document import Document
from blockvm.tools.language.project import errors_of, read_documents
from blockvm.tools.language.syntax import LineCache
from blockvm.translation import titled, tr


class TextProject:
    """One reading of a folder, its project.yaml or a lone .blk, with `unsaved` texts standing in for files.

    Making it reads everything but the scripts, which `load` then parses. After an error in them, `project` holds
    whatever could be understood.
    """

    def __init__(
        self,
        path: Path,
        report: Report,
        unsaved: Mapping[Path, str | bytes] | None = None,
        read_list: Callable[[Source], list[Literal]] = parse_items,
    ) -> None:
        is_lone = is_script(path)
        self.files = Files(path if path.is_dir() else path.parent, unsaved)
        finish_saving(self.files.root)
        self.project = Project(
            name=path.stem if is_lone else self.files.root.resolve().name, path=path if is_lone else self.files.root
        )
        self.sources: list[tuple[Target, Source]] = []
        self.documents: list[Document] = []
        self.libraries: list[str] = []
        self.manifest = None
        self.extras_are_damaged = False
        self._report = report
        self._errors: list[Diagnostic] = []
        if is_lone:
            self.project.stage.costumes = [default_backdrop()]
            self.project.sprites = [Target(path.stem, costumes=[default_costume()], layer=1)]
            self.sources = [(self.project.sprites[0], self.files.read_text(path))]
            self._scripts = {path}
            return
        # A lone script starts sooner without YAML.
        from blockvm.tools.formats.folder.manifest import Manifest
        from blockvm.tools.formats.yaml_file import YamlFile

        self.manifest = Manifest(
            YamlFile(self.files.read_text(self._find_manifest())), self.files, self.project, read_list
        )
        self._errors = self.manifest.document.errors
        self._scripts = {script for _, script in self.manifest.scripts if script}
        for target, script in self.manifest.scripts:
            with self.manifest.document.collecting():
                self.sources += [(target, self.files.read_text(script))] if script else []

    def load(self, cache: LineCache | None = None, extras: bool = True) -> Project:
        """`cache` keeps parsed lines from one reading to the next. The `extras` matter only to Scratch."""
        self.documents = read_documents(self.project, self.sources, self.find_library, cache)
        if errors := errors_of(self.documents):
            raise ProjectError(*_in_order(self._errors), *errors)
        for warning in dict.fromkeys(warning for document in self.documents for warning in document.warnings):
            self._report(warning)
        if self.manifest:
            # A variable may seem to be missing only because its script is.
            if len(self.sources) >= sum(script is not None for _, script in self.manifest.scripts):
                self.manifest.check_names()
            self._warn_of_stray_scripts([target for target, script in self.manifest.scripts if script is None])
            # A folder may still hold TurboWarp's comment. What project.yaml says comes first.
            for name, value in noted_settings(self.project, self._report).items():
                if name not in self.manifest.settings.keys:
                    setattr(self.project, name, value)
            if extras:
                self._read_extras()
        if self._errors:
            raise ProjectError(*_in_order(self._errors))
        return self.project

    def find_library(self, name: str) -> Source | None:
        """One beside the scripts comes before the standard one, unless it is itself a sprite's script."""
        self.libraries.append(name)
        path = self.files.find(f"{name}.blk")
        return self.files.read_text(path) if path and path not in self._scripts else standard_library(name)

    def _find_manifest(self) -> Path:
        if path := self.files.find(MANIFEST):
            return path
        root = self.files.root
        if misnamed := min(root.glob("project.y*ml*"), default=None):
            hint = tr('Rename "{misnamed}" to "{manifest}".', misnamed=misnamed.name, manifest=MANIFEST)
        elif inner := min((*root.glob(f"*/{MANIFEST}"), *root.glob("*.blk"), *root.glob("*.sb3")), default=None):
            hint = tr('Did you mean "{meant}"?', meant=inner.parent if inner.name == MANIFEST else inner)
        else:
            hint = tr('Start a project with "blockvm new", or bring one from Scratch with "blockvm import".')
        raise ProjectError(
            Diagnostic(
                titled(
                    "no-manifest",
                    'the folder "{root}" is not a project, because it has no {manifest}',
                    root=root,
                    manifest=MANIFEST,
                ),
                hint=hint,
            )
        )

    def _warn_of_stray_scripts(self, scriptless: list[Target]) -> None:
        """A misnamed script would otherwise be skipped in silence."""
        sprites = [target for target in scriptless if not target.is_stage]
        if sprites or not self.sources:
            for path in sorted(set(self.files.root.glob("*.blk")) - self.files.used):
                hint = tr(
                    'If it belongs to a sprite, write "script: {file}" under that sprite in project.yaml.',
                    file=path.name,
                )
                if sprites:
                    hint = tr(
                        'If it belongs to "{sprite}", write "script: {file}" under that sprite in project.yaml.',
                        sprite=sprites[0].name,
                        file=path.name,
                    )
                self._report(
                    Diagnostic(titled("unused-file", "no sprite uses this file"), Place(str(path)), hint, "warning")
                )

    def _read_extras(self) -> None:
        from blockvm.tools.formats.folder.extras import EXTRAS, restore_project
        from blockvm.tools.formats.sb3.archive import parse_json
        from blockvm.tools.formats.sb3.records import MalformedError, Record

        if path := self.files.find(EXTRAS):
            text = self.files.read_text(path).text
            try:
                if len(text) > limits.JSON_BYTES:
                    raise ValueError(
                        tr("it is larger than {limit}, which is the limit", limit=megabytes(limits.JSON_BYTES))
                    )
                restore_project(self.project, Record(parse_json(text), tr("the file")), self.files)
            except (ValueError, MalformedError) as error:
                self.extras_are_damaged = True
                hint = tr("Mend it, or delete it: it holds little more than where scripts lie in Scratch's editor.")
                self._report(
                    Diagnostic(
                        titled("damaged-extras", "this file is damaged: {error}", error=error),
                        Place(str(path)),
                        hint,
                        "warning",
                    )
                )


def _in_order(errors: list[Diagnostic]) -> list[Diagnostic]:
    return sorted(errors, key=lambda error: error.place or Place(""))
