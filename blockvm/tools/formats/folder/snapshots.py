"""A snapshot is the text of a project's scripts and libraries at an export, as JSON. A merge needs it to resugar."""

import json

from blockvm.model import Project, Target
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.sb3.archive import parse_json
from blockvm.tools.formats.sb3.records import MalformedError, Record
from blockvm.tools.language import Source
from blockvm.tools.language.project import errors_of, read_documents
from blockvm.tools.language.syntax import LineCache


def snapshot(text: TextProject, is_desugared: bool) -> bytes:
    """It holds no scripts if they were exported as they are written."""
    saved: dict[str, dict[str, str]] = {"stage": {}, "sprites": {}, "libraries": {}}
    for document in text.documents if is_desugared else ():
        library, target = document.scope.library, document.scope.target
        table = "libraries" if library else "stage" if target.is_stage else "sprites"
        saved[table][library or target.name] = document.source.text
    return json.dumps({"for_scratch": text.project.for_scratch, **saved}).encode()


def read_snapshot(data: bytes, export: Project, cache: LineCache) -> Project | None:
    """Only its scripts and names are of use. None if it is damaged."""
    try:
        saved = Record(parse_json(data.decode()), "")
        stage, sprites, libraries = map(saved.text_table, ("stage", "sprites", "libraries"))
        for_scratch = saved.get("for_scratch", bool, True)
    except (ValueError, MalformedError):
        return None
    # Lists can be declared in project.yaml, which is not in the snapshot.
    targets = [Target(each.name, each.is_stage, lists={name: [] for name in each.lists}) for each in export.targets]
    project = Project(targets[0], targets[1:], for_scratch=for_scratch)
    sources = [(each, Source(each.name, (stage if each.is_stage else sprites).get(each.name, ""))) for each in targets]
    documents = read_documents(
        project, sources, lambda name: Source(name, libraries[name]) if name in libraries else None, cache
    )
    return None if errors_of(documents) else project
