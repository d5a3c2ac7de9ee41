"""The three-way merge of variables and lists."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

from blockvm.model import DATA_FIELDS, Block, Literal, Target
from blockvm.tools.formats.sb3.records import json_value
from blockvm.tools.language.declarations import spell_value
from blockvm.tools.merging.declarations import Declarations
from blockvm.tools.merging.log import reason_for
from blockvm.tools.merging.workspace import TargetMerge, Workspace
from blockvm.translation import comma_list, tr

KINDS = ("variable", "list")


def same_value(a: Any, b: Any) -> bool:
    """Compares them as an .sb3 stores them, where Infinity and NaN are text."""
    if a == b or a is None or b is None:
        return bool(a == b)
    left, right = (value if isinstance(value, list) else [value] for value in (a, b))
    return len(left) == len(right) and all(json_value(x) == json_value(y) for x, y in zip(left, right, strict=True))


def merge_data(work: Workspace, parts: list[TargetMerge], new_sprites: list[Target]) -> dict[TargetMerge, Declarations]:
    """The stage is the first of `parts`, and their scripts have been decided."""
    uses = cache(lambda: set(_uses(parts, new_sprites)))

    def is_used(part: TargetMerge, kind: str, name: str) -> bool:
        return (part, kind, name) in uses()

    declarations = {}
    for part in parts:
        documents = [each.document for each in (parts if part.ours.is_stage else [part]) if each.document]
        declarations[part] = Declarations(work, part, documents)
        _merge_part(work, part, declarations[part], partial(is_used, part))
    return declarations


def _uses(parts: list[TargetMerge], new_sprites: list[Target]) -> Iterator[tuple[TargetMerge, str, str]]:
    """The owner, kind and name of each variable and list that the merged scripts name."""
    stage = parts[0]
    for part in parts:
        blocks = (block for edit in part.scripts if edit.wanted for block in edit.wanted.blocks())
        yield from ((part if own else stage, kind, name) for own, kind, name in _named(blocks, part.ours, part.theirs))
    for sprite in new_sprites:
        yield from ((stage, kind, name) for own, kind, name in _named(sprite.blocks(), sprite) if not own)


def _named(blocks: Iterable[Block], *versions: Target) -> Iterator[tuple[bool, str, str]]:
    """Each name comes with whether it is the sprite's own in any of its versions."""
    for block in blocks:
        for field in block.fields.keys() & DATA_FIELDS.values():
            name = block.fields[field]
            yield not block.shared and any(name in each.declared(field) for each in versions), field.lower(), name


def _merge_part(
    work: Workspace, part: TargetMerge, declarations: Declarations, is_used: Callable[[str, str], bool]
) -> None:
    private = []
    for kind in KINDS:
        base, ours, theirs = (target.declared(kind) for target in (part.base, part.ours, part.theirs))
        taken: dict[str, Any] = {}
        for name in base | theirs:
            old, here, there = base.get(name), ours.get(name), theirs.get(name)
            if same_value(there, old) or same_value(there, here):
                continue
            if here is not None and _is_private(work, name):
                private.append(name)
            elif not same_value(here, old):
                _log_conflict(work, part, reason_for(here, there), kind, name)
            elif there is None and name in work.library_names(part):
                _log_conflict(work, part, "library", kind, name)
            elif there is None and is_used(kind, name):
                _log_conflict(work, part, "in use", kind, name)
            elif not part.ours.is_stage and (read_only_reason := work.read_only_reason(part, None)):
                _log_conflict(work, part, read_only_reason, kind, name)
            else:
                taken[name] = there
        _apply(work, part, declarations, kind, taken)
        # What was removed here may be needed again by a block from Scratch.
        for name in [name for name in theirs if name not in part.wanted.declared(kind) and is_used(kind, name)]:
            _apply(work, part, declarations, kind, {name: theirs[name]})
    if private:
        work.log.remarks.append(
            tr("{owner}: left as its libraries start them: {names}", owner=part.name, names=comma_list(private))
        )


def _apply(work: Workspace, part: TargetMerge, declarations: Declarations, kind: str, taken: dict[str, Any]) -> None:
    ours, wanted = part.ours.declared(kind), part.wanted.declared(kind)
    added = {name: value for name, value in taken.items() if name not in ours}
    for name, value in taken.items():
        if name not in ours:
            continue
        if value is not None:
            wanted[name] = value
            declarations.change(kind, name, ours[name], value)
            work.log.done(part.name, "changed", kind, name)
            continue
        del wanted[name]
        new_name = next((new for new, start in added.items() if same_value(start, ours[name])), None)
        if new_name is not None and declarations.rename(kind, name, new_name):
            wanted[new_name] = added.pop(new_name)
            work.log.renamed(part.name, kind, name, new_name)
        else:
            declarations.remove(kind, name)
            work.log.done(part.name, "removed", kind, name)
    for name, value in added.items():
        wanted[name] = value
        declarations.add(kind, name, value)
        work.log.done(part.name, "added", kind, name)


def _is_private(work: Workspace, name: str) -> bool:
    """A library's working values, which change whenever someone plays the project."""
    library, dot, _ = name.partition("._")
    return bool(dot) and library in work.text.libraries


def _log_conflict(work: Workspace, part: TargetMerge, reason: str, kind: str, name: str) -> None:
    work.log.conflict(part.name, reason, kind, name).theirs = spelt_values(part.theirs, kind, name)


def spelt_values(target: Target, kind: str, name: str) -> list[str]:
    value: Literal | list[Literal] = target.declared(kind).get(name, [])
    return list(map(spell_value, value if isinstance(value, list) else [value]))
