"""Merges a sprite's costumes and sounds."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, Generic, TypeVar

import yaml

from blockvm.model import Costume, Sound, Target
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder import schema
from blockvm.tools.formats.folder.patterns import matches
from blockvm.tools.formats.folder.writer import asset_entry, current_costume
from blockvm.tools.formats.folder.yaml_editing import Items, Kept, Patch
from blockvm.tools.formats.folder.yaml_text import Row
from blockvm.tools.formats.yaml_file import setting_name
from blockvm.tools.merging.log import reason_for, verb_for
from blockvm.tools.merging.pairing import Versions, Winner, merged_order, versions_of, winner, winner_by
from blockvm.tools.merging.resaving import picture_key, restored_costume, restored_sound
from blockvm.tools.merging.workspace import TargetMerge, Workspace

Asset = TypeVar("Asset", Costume, Sound)


def merge_assets(work: Workspace, part: TargetMerge) -> None:
    sides = part.base, part.ours, part.theirs
    word = schema.costume_word(part.ours.is_stage)
    costumes = _AssetList(work, part, word, [side.costumes for side in sides], restored_costume, picture_key)
    _merge_current_costume(work, part, costumes, word)
    sounds = _AssetList(work, part, "sound", [side.sounds for side in sides], restored_sound, lambda sound: sound.data)
    part.wanted.sounds = list(sounds.merged.values())


class _AssetList(Generic[Asset]):
    def __init__(
        self,
        work: Workspace,
        part: TargetMerge,
        noun: str,
        sides: list[list[Asset]],
        restored: Callable[[Asset, Asset], Asset],
        similarity_key: Callable[[Asset], Hashable],
    ) -> None:
        self._work, self._part, self._noun = work, part, noun
        self._written = work.settings_of(part).items(f"{noun}s")
        self._nodes = [each for node in self._written for each in work.manifest.matched.get(node, [node])]
        """One for each of our assets, with the patterns expanded."""
        base, ours, theirs = sides
        found = versions_of(
            base,
            ours,
            theirs,
            lambda asset: asset.name,
            lambda pairing: pairing.by(lambda asset: (asset.name, asset.data)).by(lambda a: a.name).by(similarity_key),
        )
        by_asset = {id(asset): each for each in found for asset in (each.base, each.ours, each.theirs) if asset}
        self.orders: list[list[Versions[Asset]]] = [[by_asset[id(asset)] for asset in side] for side in sides]
        for each in found:
            if each.theirs and (earlier := each.base or each.ours):
                each.theirs = restored(earlier, each.theirs)
        order, reordering = merged_order(*self.orders)
        if reordering is Winner.THEIRS:
            work.log.done(part.name, "changed", f"order of {noun}s", "")
        elif reordering is Winner.NEITHER:
            conflict = work.log.conflict(part.name, "both", f"order of {noun}s", "")
            conflict.theirs = [asset.name for asset in theirs]
        self.merged: dict[Versions[Asset], Asset] = {each: asset for each in order if (asset := self._decide(each))}
        if [id(asset) for asset in self.merged.values()] != [id(asset) for asset in ours]:
            indices = {each: index for index, each in enumerate(self.orders[1]) if self._nodes}
            items = [self._item(each.ours, asset, indices.get(each)) for each, asset in self.merged.items()]
            written = self._with_patterns(items, list(self.merged.values()))
            if written != [Kept(index) for index in range(len(self._written))]:
                work.patch_of(part).values[f"{noun}s"] = written

    def _with_patterns(self, items: list[Any], assets: list[Asset]) -> Items:
        """A pattern stays if all its files do, in order. Otherwise each that is left gets an item of its own."""
        matched, written = self._work.manifest.matched, Items()
        sources = [(index, node) for index, node in enumerate(self._written) for _ in matched.get(node, [node])]
        at = 0
        while at < len(items):
            item, count = items[at], 1
            if isinstance(item, Kept):
                index, node = sources[item.index]
                intact = [Kept(each) for each, source in enumerate(sources) if node in matched and source[0] == index]
                if node not in matched:
                    item = Kept(index, item.change)
                elif items[at : at + len(intact)] == intact:
                    item, count = Kept(index), len(intact)
                elif isinstance(item.change, Patch):
                    item = asset_entry(assets[at], item.change.values.get("file") or _file_in(self._nodes[item.index]))
                else:
                    item = item.change
            written.append(item)
            at += count
        return written

    def _decide(self, versions: Versions[Asset]) -> Asset | None:
        log, owner, ours, theirs = self._work.log, self._part.name, versions.ours, versions.theirs
        content = winner_by(versions, _content)
        naming = winner_by(versions, lambda asset: asset.name)
        if not (shown := ours or theirs):
            return None
        if Winner.NEITHER in (content, naming):
            conflict = log.conflict(owner, reason_for(ours, theirs), self._noun, shown.name, shown.place)
            conflict.files = {f"{theirs.name}.{theirs.extension}": theirs.data} if theirs else {}
            return ours
        if content is Winner.THEIRS:
            log.done(owner, verb_for(ours, theirs), self._noun, shown.name)
        if not (ours and theirs):
            return theirs if content is Winner.THEIRS else ours
        if naming is Winner.THEIRS:
            log.renamed(owner, self._noun, ours.name, theirs.name)
        if content is naming:
            return ours if content is Winner.OURS else theirs
        return replace(theirs, name=ours.name) if content is Winner.THEIRS else replace(ours, name=theirs.name)

    def _item(self, ours: Asset | None, asset: Asset, index: int | None) -> Any:
        """Its entry in project.yaml."""
        if index is None or ours is None:
            return asset_entry(asset, self._new_file(asset, None))
        if asset is ours:
            return Kept(index)
        node, work = self._nodes[index], self._work
        file = _file_in(node)
        path = work.text.files.find(file) if file else None
        if path is None or asset.data != ours.data:
            if path and asset.extension == ours.extension and work.text.files.reads[path] == 1 and asset.data:
                work.new_files[work.name_of(path)] = asset.data
            else:
                file = self._new_file(asset, path)
        old, new = (_as_row(asset_entry(*each)) for each in ((ours, _file_in(node)), (asset, file)))
        if not isinstance(node, yaml.MappingNode):
            return Kept(index) if old == new else Kept(index, asset_entry(asset, file))
        if asset.name != ours.name or file != _file_in(node):
            old["name"], new["name"] = None, asset.name
        return Kept(index, Patch({key: new.get(key) for key in old | new if old.get(key) != new.get(key)}))

    def _new_file(self, asset: Asset, beside: Path | None) -> str | None:
        """It goes where the sprite's others are."""
        if asset.missing_id:
            return None
        work = self._work
        others = (work.text.files.find(file) for node in reversed(self._nodes) if (file := _file_in(node)))
        folder = f"{'sounds' if self._noun == 'sound' else 'costumes'}/{FileNames().stem(self._part.name)}"
        if neighbour := beside or next(others, None):
            folder = str(PurePosixPath(work.name_of(neighbour)).parent)
        file = work.free_path(folder, asset.name, asset.extension)
        # A pattern would add it a second time, or to another sprite.
        while any(matches(pattern, file) for pattern in work.manifest.patterns):
            folder += "/new"
            file = work.free_path(folder, asset.name, asset.extension)
        work.new_files[file] = asset.data
        return file


def _content(asset: Costume | Sound) -> object:
    return (asset.data, asset.center, asset.resolution) if isinstance(asset, Costume) else asset.data


def _as_row(entry: Row | str) -> Row:
    return entry if isinstance(entry, Row) else Row(file=entry)


def _file_in(node: yaml.Node) -> str | None:
    if isinstance(node, yaml.ScalarNode):
        return str(node.value)
    return next((str(value.value) for key, value in node.value if setting_name(key.value) == "file"), None)


def _merge_current_costume(work: Workspace, part: TargetMerge, costumes: _AssetList[Costume], word: str) -> None:
    sides = zip(costumes.orders, (part.base, part.ours, part.theirs), strict=True)
    base, ours, theirs = (order[side.costume] if order else None for order, side in sides)
    order, winning = list(costumes.merged), winner(base, ours, theirs)
    current = next(
        (each for each in ((theirs, ours) if winning is Winner.THEIRS else (ours, theirs)) if each in order), None
    )
    if winning is Winner.NEITHER and current is not theirs and theirs in order:
        work.log.conflict(part.name, "both", "setting", word).theirs = [part.theirs.costumes[part.theirs.costume].name]
    elif current is not ours:
        work.log.done(part.name, "changed", "setting", word)
    merged = Target("", costumes=list(costumes.merged.values()), costume=order.index(current) if current else 0)
    names, settings = [costume.name for costume in merged.costumes], work.settings_of(part)
    name, number = settings.text(word, None), int(settings.number(f"{word}_number", 1.0))
    as_written = number - 1 if name is None else names.index(name) if name in names else None
    if as_written != merged.costume or number > len(names):
        work.patch_of(part).values |= {word: None, f"{word}_number": None} | current_costume(merged, word)
