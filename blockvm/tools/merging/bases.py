"""Finds the version of a project that an edited file started from."""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from blockvm.diagnostics import Diagnostic, Place, ProjectError
from blockvm.model import SPRITE_SETTINGS, Project
from blockvm.tools.formats import load_project
from blockvm.tools.formats.exports import find_export, find_merges, find_source
from blockvm.tools.formats.folder import is_text_project
from blockvm.tools.formats.folder.snapshots import read_snapshot, snapshot
from blockvm.tools.formats.sb3.stand_ins import undo_stand_ins
from blockvm.tools.formats.sb3.stock import stock_project
from blockvm.tools.formats.sb3.writer import export_project, in_scratch_blocks, stamp_of
from blockvm.tools.merging.outlines import outlines_of
from blockvm.tools.merging.workspace import Workspace
from blockvm.translation import titled, tr

_MERGES_CONSIDERED = 3


class Base(NamedTuple):
    exported: Project
    source: Project
    """The scripts that it was exported from. If those are not known, the text as it is now stands in."""


def read_base(work: Workspace, path: Path) -> Base:
    project = load_project(path, _ignore)
    if not is_text_project(path):
        return Base(stock_project(project), _source_of(work, project))
    return Base(_as_exported(project), project)


def find_base(work: Workspace, edited: Path, theirs: Project) -> Base:
    """The export that it came from or, if it carries on from a file that has been merged already, that file."""
    stamp = stamp_of(theirs)
    if stamp and (path := find_export(work.folder, stamp)):
        export = load_project(path, _ignore)
    elif stamp and (fresh := export_project(work.written, _ignore)).stamp == stamp:
        # It was exported from another copy of the folder, and this one is still the same.
        work.fresh_export = fresh.data, snapshot(work.text, fresh.is_desugared)
        with TemporaryDirectory() as temporary:
            (path := Path(temporary, "export.sb3")).write_bytes(fresh.data)
            export = load_project(path, _ignore)
    else:
        raise _unknown_base(work, edited, is_export=stamp is not None)
    source = _source_of(work, export)
    if not (merges := find_merges(work.folder, stamp)[:_MERGES_CONSIDERED]):
        return Base(export, source)
    here = _Fingerprint(_as_exported(work.written))
    base, earlier, there = export, _Fingerprint(export), _Fingerprint(theirs)
    for path in reversed(merges):
        later = _Fingerprint(merged := load_project(path, _ignore))
        # A merge that has been undone since, by version control or from a backup, does not count.
        if there.descends_from(later, earlier) and here.includes_changes_of(later, earlier):
            base, earlier = merged, later
    return Base(base, source)


def _as_exported(project: Project) -> Project:
    exported = stock_project(in_scratch_blocks(project))
    undo_stand_ins(exported)
    return exported


def _source_of(work: Workspace, export: Project) -> Project:
    path = find_source(work.folder, stamp) if (stamp := stamp_of(export)) else None
    if not path or (saved := path.read_bytes()) == snapshot(work.text, True):
        return work.written
    return read_snapshot(saved, export, work.lines) or work.written


class _Fingerprint:
    """The contents of a project as multisets: `made` changes only by editing, and `state` by playing too."""

    def __init__(self, project: Project) -> None:
        self.made: Counter[Hashable] = Counter()
        self.state: Counter[Hashable] = Counter()
        for target in project.targets:
            name = target.name
            self.made.update((name, key) for outline in outlines_of(target, project) for key in outline.keys)
            self.made.update((name, note.text) for note in target.notes)
            self.made.update((name, each.name) for each in target.assets())
            self.made.update((name, each) for each in (*target.variables, *target.lists))
            self.state.update((name, key, getattr(target, key)) for key in (*SPRITE_SETTINGS, "costume", "layer"))
            self.state.update((name, each.data) for each in target.assets())
            self.state.update((name, *pair) for pair in target.variables.items())
            self.state.update((name, each, tuple(items)) for each, items in target.lists.items())
        self.state.update(map(repr, [*project.monitors, project.tempo]))

    def descends_from(self, later: "_Fingerprint", earlier: "_Fingerprint") -> bool:
        """Two friends can start from one export, and then the second's file must not undo the first's work."""
        near, far = ((self.made - other.made).total() + (other.made - self.made).total() for other in (later, earlier))
        if later.made == earlier.made:
            return not later.state - earlier.state - self.state
        return near < far

    def includes_changes_of(self, later: "_Fingerprint", earlier: "_Fingerprint") -> bool:
        added, removed = later.made - earlier.made, earlier.made - later.made
        made = added & (self.made - earlier.made) if added else removed & (earlier.made - self.made)
        return bool(made or (later.state - earlier.state) & (self.state - earlier.state))


def _unknown_base(work: Workspace, edited: Path, is_export: bool) -> ProjectError:
    if is_export:
        title = titled(
            "no-merge-base",
            'the folder "{folder}" has no copy of the export that this file came from',
            folder=work.folder,
        )
    else:
        title = titled(
            "no-merge-base", "this file did not come from an export, so its changes cannot be told from those made here"
        )
    hint = tr(
        "Add --base and the file as it was before it was edited, such as the one that you exported "
        'or imported.\nIf nothing has changed here since, the folder itself will do: --base "{folder}"',
        folder=work.folder,
    )
    return ProjectError(Diagnostic(title, Place(str(edited)), hint))


def _ignore(_: Diagnostic) -> None:
    pass
