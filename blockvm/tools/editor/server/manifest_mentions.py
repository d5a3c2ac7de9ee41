"""Finds the names in a project.yaml."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath

import yaml

from blockvm.model import DATA_FIELDS, Costume, Sound, Target
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.mentions import DECLARES, READS, Mention, Symbol, owner_of
from blockvm.tools.formats.folder.schema import costume_word
from blockvm.tools.formats.yaml_file import setting_name


@dataclass(slots=True, eq=False)
class ManifestMention(Mention):
    node: yaml.Node
    """The text that holds the name."""
    entry: yaml.Node | None
    """Of a costume or sound, its item. Of a list, its file. Of a sprite, its settings."""
    asset: Costume | Sound | None = None
    """Set where only its file gives it its name."""


def manifest_mentions(reading: Reading) -> Iterator[ManifestMention]:
    if not (manifest := reading.manifest) or not manifest.document.root:
        return
    project, root = reading.project, manifest.document.root
    sprites = {sprite.name: sprite for sprite in project.sprites}

    def mention(
        kind: str, owner: Target, node: yaml.Node, role: str = READS, entry: yaml.Node | None = None
    ) -> ManifestMention:
        symbol = Symbol(kind, owner_of(reading, owner), str(node.value))
        return ManifestMention(symbol, role, {0: manifest.document.place(node)}, node, entry)

    def of_target(target: Target, settings: yaml.Node | None) -> Iterator[ManifestMention]:
        word = costume_word(target.is_stage)
        for kind, key, assets in (("costume", f"{word}s", target.costumes), ("sound", "sounds", target.sounds)):
            items = {manifest.document.place(item): item for item in _items(setting(settings, key))}
            for asset in assets:
                if asset.place and (item := items.get(asset.place)):
                    named = setting(item, "name")
                    found = mention(kind, target, named or setting(item, "file") or item, DECLARES, item)
                    found.symbol, found.asset = found.symbol._replace(name=asset.name), None if named else asset
                    yield _narrowed(found)
        if isinstance(worn := setting(settings, word), yaml.ScalarNode):
            yield mention("costume", target, worn)
        for name, file in _pairs(setting(settings, "lists")):
            yield mention("list", target, name, DECLARES, file)

    for node in _items(setting(root, "cloud_variables")):
        yield mention("variable", project.stage, node)
    yield from of_target(project.stage, setting(root, "stage"))
    for name, settings in _pairs(setting(root, "sprites")):
        if sprite := sprites.get(str(name.value)):
            yield mention("sprite", project.stage, name, DECLARES, settings)
            yield from of_target(sprite, settings)
    for monitor in _items(setting(root, "monitors")):
        whose = setting(monitor, "sprite")
        owner = sprites.get(str(whose.value), project.stage) if whose else project.stage
        if whose:
            yield mention("sprite", project.stage, whose)
        for kind in map(str.lower, DATA_FIELDS.values()):
            if named := setting(monitor, kind) or setting(setting(monitor, "fields"), kind):
                yield mention(kind, owner, named)


def _narrowed(mention: ManifestMention) -> ManifestMention:
    """To the name within the path of its file."""
    place, name = mention.place, mention.symbol.name
    if mention.asset and PureWindowsPath(str(mention.node.value)).stem == name:
        end = place.column - 1 + place.width - len(PureWindowsPath(mention.node.value).suffix)
        if (start := place.text.rfind(name, place.column - 1, end)) >= 0:
            mention.places = {0: place._replace(column=start + 1, width=len(name))}
    return mention


def setting(node: yaml.Node | None, name: str) -> yaml.Node | None:
    values = (value for key, value in _pairs(node) if setting_name(str(key.value)) == name)
    return next((value for value in values if value.value), None)


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    return node.value if isinstance(node, yaml.MappingNode) else []


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    """A lone value is a list of one."""
    return node.value if isinstance(node, yaml.SequenceNode) else [node] if node else []
