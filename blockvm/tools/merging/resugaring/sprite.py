"""Resugars the scripts of one sprite, and keeps each result only if its export does what the edited script does."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property

from blockvm.model import Block, Project, Script, Target, called_in
from blockvm.tools.merging.outlines import Outline, block_key, outlines_of, pair_scripts
from blockvm.tools.merging.pairing import Pairing
from blockvm.tools.merging.resugaring.generated import Generated
from blockvm.tools.merging.resugaring.provenance import exported_targets, with_ids
from blockvm.tools.merging.resugaring.script import NotExpressible, resugared


@dataclass(eq=False)
class Unit:
    """A written script with all that it is exported as, or a script or helper that has no written one."""

    written: Script | None
    exported: list[Script]
    """The script, and then its copies."""
    edited: list[Script | None]
    """What each has become in Scratch, if it is still there."""
    result: Script | None = None
    is_changed: bool = False
    is_verbatim: bool = False
    """The result has Scratch's blocks in place of the written ones."""
    problem: str | None = None
    """The key in `log.REASONS` of why the edits cannot be written."""
    helpers: list[str] = field(default_factory=list)
    """The codes of the inlined helpers that the edited scripts call."""

    def refuse(self, problem: str) -> None:
        self.result, self.is_changed, self.problem = self.written, False, problem


class EditedSprite:
    """`units` has the outcome: first the written scripts, then the helpers, and then any new scripts."""

    def __init__(self, source: Project, written: Target, generated: Generated, edited: Target) -> None:
        self._source, self._written, self._generated, self._edited = source, written, generated, edited
        self._definitions = edited.definitions()
        self._normalised: dict[int, Script] = {}
        self._reached_helpers: set[str] = set()
        originals = [script for copies in generated.scripts for script in copies]
        scripts = [each for each in edited.scripts if each.blocks and not self._is_helper(each)]
        sides = (outlines_of(edited, Project(), side) for side in (originals, scripts))
        pairs = pair_scripts(Pairing[Outline](*sides)).pairs
        partners = {id(originals[old]): scripts[new] for old, new in pairs.items()}
        units = [
            Unit(script, copies, [partners.get(id(each)) for each in copies])
            for script, copies in zip(written.scripts, generated.scripts, strict=True)
        ]
        units += [Unit(None, [], [scripts[index]]) for index in sorted({*range(len(scripts))} - {*pairs.values()})]
        for unit in units:
            self._resugar(unit)
        while any(unit.is_changed for unit in units) and (wrong := self._wrong(units)):
            for unit in wrong:
                self._fall_back(unit)
        self.units = units + self._changed_helpers()

    def scripts_of(self, unit: Unit) -> list[Script]:
        """What Scratch has for it, helpers included."""
        helpers = (self._definitions[code] for code in unit.helpers if code in self._definitions)
        return [*filter(None, unit.edited), *helpers]

    def _is_helper(self, script: Script) -> bool:
        code = script.defines.code if script.defines else ""
        return code in self._generated.helpers and self._definitions[code] is script

    @cached_property
    def _called(self) -> set[str]:
        return called_in(block for script in self._edited.scripts for block in script.blocks)

    def _normal(self, edited: Script) -> Script:
        if id(edited) not in self._normalised:
            self._normalised[id(edited)] = self._generated.normalised(edited, self._definitions)
        return self._normalised[id(edited)]

    def _resugar(self, unit: Unit) -> None:
        generated, present = self._generated, list(filter(None, unit.edited))
        unit.result = unit.written if present else None
        for script in (pending := list(present)):
            for code in sorted(called_in(script.blocks) & generated.inlined - {*unit.helpers}):
                unit.helpers.append(code)
                pending += filter(None, [self._definitions.get(code)])
        self._reached_helpers.update(unit.helpers)
        comments: set[tuple[str, ...]] = set()
        for exported, edited in zip(unit.exported or [Script([])], unit.edited, strict=True):
            if edited is None:
                if present and exported.defines and exported.defines.code in self._called:
                    unit.refuse("copies")
                    return
                continue
            old, new = generated.normalised(exported, generated.helpers), self._normal(edited)
            if script_key(old) == script_key(new):
                continue
            # The later check of meaning does not see comments.
            comments.add(tuple(block.comment for block in new.walk() if block.comment is not None))
            if len(comments) > 1:
                unit.refuse("copies")
                return
            if not unit.is_changed:
                try:
                    unit.result, unit.is_changed = resugared(unit.written or Script([]), old, new, generated), True
                except NotExpressible:
                    self._fall_back(unit)
                    return

    def _fall_back(self, unit: Unit) -> None:
        """Takes Scratch's blocks as they are, if they use nothing generated, and otherwise refuses the change."""
        scripts = [self._normal(each) for each in unit.edited if each]
        if len({self._generated.meaning(each).key for each in scripts}) > 1:
            unit.refuse("copies")
        elif unit.is_verbatim:
            unit.refuse("generated")
        else:
            try:
                unit.result = resugared(Script([]), Script([]), scripts[0], self._generated)
                unit.is_changed = unit.is_verbatim = True
            except NotExpressible:
                unit.refuse("generated")

    def _wrong(self, units: list[Unit]) -> list[Unit]:
        """The changed units that have to be refused."""
        # A definition that was deleted still decides how its calls are exported.
        kept = [(unit, script) for unit in units if (script := unit.result or unit.written)]
        trial = replace(self._written, scripts=[*(script for _, script in kept), self._calls_in_slots])
        undefined = self._definitions.keys() - trial.definitions().keys()
        generated = self._export(with_ids(trial))
        wrong = []
        for (unit, script), (exported, *_) in zip(kept, generated.scripts, strict=False):
            if unit.problem or not unit.result:
                continue
            edited = [self._normal(each) for each in unit.edited if each]
            if unit.is_changed and not undefined.isdisjoint(called_in(script.blocks)):
                wrong.append(unit)
            elif any(script_key(each) != script_key(script) for each in edited):
                wanted = generated.meaning(generated.normalised(exported, generated.helpers))
                wrong += [unit] * (not all(wanted.is_met_by(self._generated.meaning(each)) for each in edited))
        changed = [unit for unit in units if unit.is_changed]
        # A script that was not edited can go wrong only through a definition that was.
        definitions = [unit for unit in changed if unit.result and unit.result.defines]
        return wrong and ([unit for unit in wrong if unit.is_changed] or definitions or changed)

    @cached_property
    def _calls_in_slots(self) -> Script:
        """Export treats a definition as a reporter only while something calls it in a slot, as this script does."""
        values = (value for block in self._written.blocks() for value in block.inputs.values())
        calls = {each.signature.code: each for each in values if isinstance(each, Block) and each.signature}
        says = (Block("looks_say", {"MESSAGE": replace(each, inputs={})}) for each in calls.values())
        return Script([Block("looks_show"), *says])

    def _export(self, trial: Target) -> Generated:
        """Of the other targets, only the names of their variables matter."""
        stage, *sprites = (
            trial if each is self._written else replace(each, scripts=[]) for each in self._source.targets
        )
        index = next(index for index, each in enumerate(self._source.targets) if each is self._written)
        return Generated(trial, exported_targets(replace(self._source, stage=stage, sprites=sprites))[index])

    def _changed_helpers(self) -> list[Unit]:
        """Those whose changes belong to no written script."""
        units = []
        for code, helper in self._generated.helpers.items():
            edited = self._definitions.get(code)
            is_changed = script_key(edited) != script_key(helper) if edited else code in self._called
            if is_changed and code not in self._reached_helpers:
                units.append(Unit(None, [helper], [edited], problem="generated"))
        return units


def script_key(script: Script) -> Hashable:
    holder = Block("", stacks={"": script.blocks})
    return block_key(holder)
