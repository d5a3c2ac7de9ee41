"""Resugaring: gives the scripts of an edited export their written forms again, such as locals, `for` and `return`.

Export desugars those into stock blocks. Here the text that was exported is desugared again with provenance, and each
edit is carried back to the written block that it came from. The merge proper then sees only written forms.
"""

from dataclasses import replace
from difflib import unified_diff

from blockvm.interpreter.desugaring import has_sugar
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.model import Project, Script, Target
from blockvm.tools.formats.sb3.stock import stock_script
from blockvm.tools.language.printer import printer_for
from blockvm.tools.merging.outlines import Outline, outlines_of, pair_scripts
from blockvm.tools.merging.pairing import Pairing, Versions
from blockvm.tools.merging.resugaring.generated import Generated
from blockvm.tools.merging.resugaring.provenance import exported_targets, with_ids
from blockvm.tools.merging.resugaring.sprite import EditedSprite, Unit, script_key
from blockvm.tools.merging.workspace import Workspace


def resugar(work: Workspace, source: Project, theirs: Project, found: list[Versions[Target]]) -> None:
    """Changes the base's and Scratch's targets in place. An edit that has no written form is logged as a conflict."""
    stage, *sprites = map(with_ids, source.targets)
    source = replace(source, stage=stage, sprites=sprites)
    shown = replace(theirs, stage=replace(theirs.stage, variables=dict(theirs.stage.variables)))
    by_name = {None if each.base.is_stage else each.base.name: each for each in found if each.base}
    with deep_recursion():
        for written, exported in zip(source.targets, exported_targets(source), strict=True):
            if not (versions := by_name.get(None if written.is_stage else written.name)) or not versions.base:
                continue
            generated = Generated(written, exported)
            if not generated.variables and not has_sugar(written):
                continue
            _copy_positions(versions.base, exported)
            before = EditedSprite(source, written, generated, versions.base)
            if versions.theirs:
                after = EditedSprite(source, written, generated, versions.theirs)
                _log_refusals(work, versions, shown, before, after, len(written.scripts))
                _apply(after, versions.theirs, generated)
            _apply(before, versions.base, generated)


def _copy_positions(base: Target, exported: Target) -> None:
    """They help to tell which script an edited one was."""
    for old, new in Pairing(base.scripts, exported.scripts).by(script_key).pairs.items():
        exported.scripts[new].position = base.scripts[old].position


def _log_refusals(
    work: Workspace, versions: Versions[Target], theirs: Project, before: EditedSprite, after: EditedSprite, count: int
) -> None:
    """The first `count` units of both are the written scripts. The base has refusals if it was merged before."""
    for old, new in zip(before.units[:count], after.units, strict=False):
        if problem := new.problem or old.problem:
            old.refuse(problem)
            new.refuse(problem)
            if [*map(script_key, before.scripts_of(old))] != [*map(script_key, after.scripts_of(new))]:
                _log_conflict(work, versions, theirs, new, before.scripts_of(old), after.scripts_of(new))
    known = {(*map(script_key, before.scripts_of(unit)),) for unit in before.units[count:]}
    for unit in after.units[count:]:
        if unit.problem and (*map(script_key, after.scripts_of(unit)),) not in known:
            _log_conflict(work, versions, theirs, unit, unit.exported, after.scripts_of(unit))


def _log_conflict(
    work: Workspace, versions: Versions[Target], theirs: Project, unit: Unit, old: list[Script], new: list[Script]
) -> None:
    ours, target = versions.ours, versions.theirs
    assert target and unit.problem
    place, reason = None, unit.problem
    if ours and unit.written:
        here = outlines_of(ours, work.ours)
        written = outlines_of(ours, work.ours, [stock_script(unit.written, ours, [])])
        for index in pair_scripts(Pairing[Outline](written, here)).pairs.values():
            place, document = here[index].top.place, work.document_of(ours)
            reason = "library" if place and document and place.file != document.source.file else reason
    printer = printer_for(target, theirs, work.language)
    outlines = [outlines_of(target, theirs, scripts) for scripts in (old, new)]
    before, after = ([line for each in side for line in (*each.lines(printer), "")] for side in outlines)
    title = (outlines[0] or outlines[1])[0].title(printer)
    conflict = work.log.conflict(target.name, reason, "script", title, place)
    conflict.theirs, conflict.difference = after, list(unified_diff(before, after, n=1, lineterm=""))[3:]


def _apply(sprite: EditedSprite, target: Target, generated: Generated) -> None:
    boxes = {block.comment: block.comment_box for block in target.blocks() if block.comment is not None}
    target.scripts = []
    for unit in sprite.units:
        if unit.result:
            script, edited = stock_script(unit.result, target, []).copy(), next(filter(None, unit.edited), None)
            if edited:
                script.position = edited.position
                if script.defines and edited.defines and not unit.problem:
                    script.blocks[0].signature = replace(script.defines, defaults=edited.defines.defaults)
            for block in script.walk():
                block.comment_box = boxes.get(block.comment or "")
            target.scripts.append(script)
    target.variables = {name: value for name, value in target.variables.items() if name not in generated.variables}
