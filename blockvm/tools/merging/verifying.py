"""Writes the merged scripts, reads them back, and tries again wherever they do not give the wanted blocks."""

from collections import Counter

from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.model import Project, Target
from blockvm.tools.formats.folder.loader import TextProject
from blockvm.tools.formats.sb3.stock import stock_script
from blockvm.tools.language.lints import reporter_called
from blockvm.tools.merging.data import KINDS, same_value, spelt_values
from blockvm.tools.merging.declarations import Declarations
from blockvm.tools.merging.outlines import Outline, outlines_of
from blockvm.tools.merging.scripts import printer_of
from blockvm.tools.merging.splicing import ScriptEdit, SourceMap, Splicer
from blockvm.tools.merging.workspace import TargetMerge, Workspace
from blockvm.translation import titled, tr


class Verifier:
    """`files` are the files that change, and `text` is the project as it would be read with them."""

    def __init__(self, work: Workspace, parts: dict[TargetMerge, Declarations]) -> None:
        self._work, self._parts = work, parts
        self._stage = next(iter(parts))
        self._declared: set[tuple[TargetMerge, str, str]] = set()
        self._outlines: dict[TargetMerge, list[Outline]] = {}
        self.files: dict[str, bytes] = {}
        self.text: TextProject = work.text

    def run(self) -> None:
        """Each round reprints more of what was misread in the last, and finally gives up on it, so the loop ends."""
        while files := self._write():
            self.files = files
            errors: tuple[Diagnostic, ...] = ()
            self.text, self._outlines = self._work.reopened(files), {}
            try:
                self._work.load(self.text)
            except ProjectError as error:
                errors = error.diagnostics
            if not (self._declare_missing(has_errors=bool(errors)) or self._repair_scripts()):
                if errors:
                    raise _failure(*errors)
                self._report_values()
                return
        self.files, self.text, self._outlines = {}, self._work.text, {}

    def target_of(self, part: TargetMerge) -> Target:
        project = self.text.project
        if part is self._stage:
            return project.stage
        return next(each for each in project.sprites if each.name == part.name)

    def outlines_of(self, part: TargetMerge) -> list[Outline]:
        if part not in self._outlines:
            self._outlines[part] = _stock_outlines(self.target_of(part), self.text.project)
        return self._outlines[part]

    def _write(self) -> dict[str, bytes]:
        work = self._work
        edited = {part: edits for part in self._parts if (edits := [e for e in part.scripts if e.changes_text])}
        names = {part: work.script_of(part) for part in edited}
        buffers = {name: buffer.copy() for name, buffer in work.buffers.items()}
        for part, edits in edited.items():
            source = SourceMap(part.document) if part.document else None
            Splicer(buffers[names[part]], source, printer_of(work, part, self._stage)).apply(edits)
        return work.contents(buffers)

    def _wrong_values(self) -> list[tuple[TargetMerge, str, str]]:
        wrong = []
        for part in self._parts:
            target = self.target_of(part)
            for kind in KINDS:
                values, read = part.wanted.declared(kind), target.declared(kind)
                wrong += [(part, kind, name) for name in values if not same_value(read.get(name), values[name])]
        return wrong

    def _declare_missing(self, has_errors: bool) -> bool:
        """A variable can vanish with the block that set it, or with the sprite that declared it."""
        missing, stage = self._wrong_values(), self._stage
        if has_errors:
            # One that is named like a block needs a declaration once another sprite reads it.
            names = filter(reporter_called, stage.wanted.variables.keys() & stage.ours.variables.keys())
            missing += [
                (stage, "variable", name) for name in sorted(names) if not self._parts[stage].has("variable", name)
            ]
        missing = [each for each in dict.fromkeys(missing) if each not in self._declared]
        for part, kind, name in missing:
            self._parts[part].add(kind, name, part.wanted.declared(kind)[name])
        self._declared.update(missing)
        return bool(missing)

    def _report_values(self) -> None:
        for part, kind, name in self._wrong_values():
            self._work.log.conflict(part.name, "library", kind, name).theirs = spelt_values(part.wanted, kind, name)

    def _repair_scripts(self) -> bool:
        repaired = False
        for part in self._parts:
            read = self.outlines_of(part)
            unmatched = Counter(outline.keys for outline in read)
            wrong = []
            for edit in sorted(part.scripts, key=lambda edit: edit.changes_text):
                if edit.wanted and unmatched[edit.wanted.keys]:
                    unmatched[edit.wanted.keys] -= 1
                elif edit.wanted:
                    wrong.append(edit)
            unexpected = [outline for outline in read if unmatched[outline.keys]]
            # A script that was not touched may be wrong only because of one that was.
            for edit in [edit for edit in wrong if edit.changes_text] or wrong:
                self._repair(part, edit, unexpected)
                repaired = True
            if unexpected and not wrong:
                raise _failure(
                    Diagnostic(titled("merge-failed", "this script would be left over"), unexpected[0].top.place)
                )
        return repaired

    def _repair(self, part: TargetMerge, edit: ScriptEdit, unexpected: list[Outline]) -> None:
        assert edit.wanted
        keys, place = edit.wanted.keys, edit.place
        if self._work.read_only_reason(part, place) or (edit.is_reprinted and edit.wanted is edit.ours):
            raise _failure(Diagnostic(titled("merge-failed", "this script would change its meaning"), place))
        candidates = (other.keys for other in unexpected if len(other.keys) == len(keys))
        differing = ({index for index, key in enumerate(keys) if key != candidate[index]} for candidate in candidates)
        if edit.is_reprinted:
            edit.wanted, edit.conflict_reason, edit.is_reprinted, edit.reprinted = edit.ours, "unwritable", False, set()
        elif rows := min(differing, key=len, default=set()) - edit.reprinted:
            edit.reprinted |= rows
        else:
            edit.is_reprinted = True


def _stock_outlines(target: Target, project: Project) -> list[Outline]:
    """Each has the script that was read, so that its position can be set."""
    scripts = [script for script in target.scripts if script.blocks]
    outlines = outlines_of(target, project, [stock_script(script, target, []) for script in scripts])
    for outline, script in zip(outlines, scripts, strict=True):
        outline.script = script
    return outlines


def _failure(*causes: Diagnostic) -> ProjectError:
    title = titled("merge-failed", "nothing was merged, because the changes of the two sides do not fit together")
    hint = tr('The causes follow. To see what Scratch has, use "blockvm import" with a new folder.')
    return ProjectError(Diagnostic(title, hint=hint), *causes)
