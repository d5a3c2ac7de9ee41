"""The three-way merge of a sprite's scripts, row by row."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from difflib import unified_diff
from typing import NamedTuple

from blockvm.model import Project, Script
from blockvm.tools.formats.sb3.stock import stock_script
from blockvm.tools.language.printer import Row, ScriptPrinter, printer_for
from blockvm.tools.language.wording import RETURN
from blockvm.tools.merging.log import reason_for, shortened, verb_for
from blockvm.tools.merging.outlines import Outline, RowKey, outlines_of, pair_scripts
from blockvm.tools.merging.pairing import Versions, Winner, differences, versions_of, winner_by
from blockvm.tools.merging.splicing import ScriptEdit
from blockvm.tools.merging.workspace import TargetMerge, Workspace
from blockvm.translation import tr


class _Hunk(NamedTuple):
    """A stretch of the exported script, and the rows that one side has in its place."""

    start: int
    stop: int
    keys: tuple[RowKey, ...]


def merge_scripts(work: Workspace, part: TargetMerge, base: Project, theirs: Project) -> None:
    sides = (outlines_of(*side) for side in ((part.base, base), (part.ours, work.ours), (part.theirs, theirs)))
    for versions in versions_of(next(sides), next(sides), next(sides), _identity, pair_scripts):
        if winner_by(versions, _keys) is not Winner.OURS:
            versions.base, versions.theirs = (_stock(each, part, theirs) for each in (versions.base, versions.theirs))
        edit = ScriptEdit(versions.ours, versions.ours, versions.theirs, versions.base)
        part.scripts.append(edit)
        if (winning := winner_by(versions, _keys)) is Winner.OURS:
            continue
        combined = _combined(versions) if winning is Winner.NEITHER else None
        if read_only_reason := work.read_only_reason(part, edit.place):
            edit.conflict_reason = read_only_reason
        elif winning is Winner.THEIRS or combined:
            edit.wanted = combined or versions.theirs
        else:
            edit.conflict_reason = reason_for(versions.ours, versions.theirs)
    _keep_definitions_in_use(part)
    _add_definitions_in_use(part)


def printer_of(work: Workspace, part: TargetMerge, stage: TargetMerge) -> ScriptPrinter:
    """A printer whose scope has the names of the merged project."""
    wanted = [edit.wanted for edit in part.scripts if edit.wanted]
    # Of a script's lines, only its `define` and its returns bear on how others are read.
    scripts = [Script([each.top, *(row.block for row in each.rows if row.block.opcode == RETURN)]) for each in wanted]
    printer = printer_for(replace(part.wanted, scripts=scripts), Project(stage.wanted), work.language_of(part))
    if part.document:
        printer.speller.scope.constants = part.document.scope.constants
    return printer


def log_scripts(work: Workspace, part: TargetMerge, stage: TargetMerge) -> None:
    edits = [edit for edit in part.scripts if edit.changes_text or edit.conflict_reason]
    printer = printer_of(work, part, stage) if edits else None
    for edit in edits:
        shown = edit.ours or edit.theirs
        assert printer and shown
        title = shown.title(printer)
        before, after = (each.lines(printer) if each else [] for each in (edit.base, edit.theirs))
        difference = list(unified_diff(before, after, n=1, lineterm=""))[3:]
        if edit.conflict_reason:
            conflict = work.log.conflict(part.name, edit.conflict_reason, "script", title, edit.place)
            conflict.theirs, conflict.difference = after, difference
        elif edit.wanted in (edit.ours, edit.theirs):
            work.log.done(part.name, verb_for(edit.ours, edit.wanted), "script", title)
        else:
            work.log.changes.append(
                tr(
                    '{owner}: the script "{title}" was changed in different lines on both sides, and has both '
                    "changes now. Check that this one from Scratch fits with yours:",
                    owner=part.name,
                    title=shortened(title),
                )
            )
            work.log.changes[-1] += "".join(f"\n  {line}" for line in difference)


def _keys(outline: Outline) -> Hashable:
    return outline.keys


def _identity(outline: Outline) -> Hashable:
    return outline.code or outline.keys


def _stock(outline: Outline | None, part: TargetMerge, project: Project) -> Outline | None:
    """A file from TurboWarp can hold what Scratch's editor cannot show, so it is rewritten as ours is."""
    if outline and outline.script and (script := stock_script(outline.script, part.theirs, [])) is not outline.script:
        return outlines_of(part.theirs, project, [script])[0]
    return outline


def _combined(versions: Versions[Outline]) -> Outline | None:
    """The script with the changes of both sides, if they are in different lines."""
    base, ours, theirs = versions.base, versions.ours, versions.theirs
    if not (base and ours and theirs):
        return None
    here, there = dict(_hunks(base, ours)), dict(_hunks(base, theirs))
    # If both moved the ends of C blocks, the result could nest as neither meant.
    if all(any(_restructures(hunk, base) for hunk in a.keys() - b.keys()) for a, b in ((here, there), (there, here))):
        return None
    rows: list[Row] = []
    last = _Hunk(-1, 0, ())
    for hunk, new_rows in sorted((there | here).items(), key=lambda pair: pair[0][:2]):
        if hunk.start < last.stop or hunk[:2] == last[:2]:
            return None
        rows += base.rows[last.stop : hunk.start] + new_rows
        last = hunk
    rows += base.rows[last.stop :]
    return Outline(list(_indented(rows))) if rows[0].role in ("loose", "define", "first") else None


def _hunks(base: Outline, side: Outline) -> Iterator[tuple[_Hunk, list[Row]]]:
    for old, new in differences(base.keys, side.keys):
        one_by_one = ((range(i, i + 1), range(j, j + 1)) for i, j in zip(old, new, strict=False))
        for gone, added in one_by_one if len(old) == len(new) else [(old, new)]:
            yield _Hunk(gone.start, gone.stop, side.keys[added.start : added.stop]), side.rows[added.start : added.stop]


def _restructures(hunk: _Hunk, base: Outline) -> bool:
    old, new = (
        [key[:2] for key in keys if key.mouth is not None or key.role == "end"]
        for keys in (base.keys[hunk.start : hunk.stop], hunk.keys)
    )
    return old != new


def _indented(rows: list[Row]) -> Iterator[Row]:
    depth = 0
    for row in rows:
        depth -= row.role in ("else", "else if", "end")
        yield row._replace(depth=depth)
        depth += row.mouth is not None


def _keep_definitions_in_use(part: TargetMerge) -> None:
    """A call that was added here must not be left with nothing to call."""
    while True:
        defined = {edit.wanted.code for edit in part.scripts if edit.wanted} | {None}
        if not (lost := [edit for edit in part.scripts if edit.ours and edit.ours.code not in defined]):
            return
        called = _called(part)
        if not (needed := [edit for edit in lost if edit.ours and edit.ours.code in called]):
            return
        for edit in needed:
            if edit.wanted:
                part.scripts.append(ScriptEdit(None, edit.theirs, edit.theirs, None))
            edit.wanted, edit.theirs, edit.conflict_reason = edit.ours, None, "in use"


def _add_definitions_in_use(part: TargetMerge) -> None:
    """A call from Scratch needs its definition, even if that was renamed there and the rename is a conflict."""
    waiting = {edit.theirs.code: edit.theirs for edit in part.scripts if edit.conflict_reason and edit.theirs}
    while waiting:
        defined = {edit.wanted.code for edit in part.scripts if edit.wanted}
        if not (needed := [code for code in sorted(_called(part) - defined) if code in waiting]):
            return
        part.scripts += [ScriptEdit(None, waiting[code], waiting[code], None) for code in needed]


def _called(part: TargetMerge) -> set[str]:
    blocks = (block for edit in part.scripts if edit.wanted for block in edit.wanted.blocks())
    return {block.signature.code for block in blocks if block.signature}
