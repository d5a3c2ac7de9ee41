"""Puts a new name into project.yaml, and gives it to the files that were named after the old one."""

import json
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import yaml

from blockvm.diagnostics import Place
from blockvm.tools.editor.reading import Reading
from blockvm.tools.editor.server.edits import Change, Edit
from blockvm.tools.editor.server.manifest_mentions import ManifestMention, setting
from blockvm.tools.editor.server.mentions import DECLARES
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder.extras import EXTRAS
from blockvm.tools.formats.folder.yaml_text import format_inline
from blockvm.tools.formats.yaml_file import is_blank
from blockvm.tools.language.syntax import split_lines


class ManifestRenamer:
    """Where a file cannot have the name, or the editor cannot move files, project.yaml says which file it is."""

    def __init__(self, reading: Reading, change: Change, can_move: bool) -> None:
        assert reading.manifest
        self._manifest, self._files, self._change, self._can_move = reading.manifest, reading.files, change, can_move
        self._place = reading.manifest.document.place

    def rename(self, mention: ManifestMention, name: str) -> None:
        if mention.asset:
            self._asset(mention, name)
            return
        self._replace(mention.node, format_inline(name))
        if mention.role == DECLARES and mention.symbol.kind == "sprite":
            self._script(mention, name)
            self._change.edits += self._in_extras(mention.symbol.name, name)
        elif mention.entry and mention.symbol.kind == "list":
            self._move_with_path(mention.entry, mention.symbol.name, name)

    def _asset(self, mention: ManifestMention, name: str) -> None:
        item = mention.entry
        if self._move_with_path(mention.node, mention.symbol.name, name):
            return
        if isinstance(item, yaml.MappingNode):
            self._add_setting(item, f"name: {format_inline(name)}")
        else:
            self._replace(mention.node, f"{{file: {format_inline(mention.node.value)}, name: {format_inline(name)}}}")
            if self._is_lone(mention.node):
                self._insert(self._place(mention.node), "[")
                self._insert(_end_of(self._place(mention.node)), "]")

    def _is_lone(self, item: yaml.Node) -> bool:
        """As in `costumes: cat.svg`."""
        place = self._place(item)
        return place.text[: place.column - 1].rstrip().endswith(":")

    def _script(self, mention: ManifestMention, name: str) -> None:
        old, settings = mention.symbol.name, mention.entry
        script = next((path for target, path in self._manifest.scripts if target.name == old and path), None)
        if given := setting(settings, "script"):
            self._move_with_path(given, old, name)
        elif script and settings and not self._move(script, name):
            line = f"script: {format_inline(script.name)}"
            if is_blank(settings):
                self._insert(self._place(settings), f" {{{line}}}")
            else:
                self._add_setting(settings, line)

    def _in_extras(self, old: str, new: str) -> Iterator[Edit]:
        """They keep where a sprite's scripts lie under its name."""
        if not (path := self._files.find(EXTRAS)):
            return
        lines = split_lines(self._files.read_text(path).text)
        keys = {f"    {json.dumps(old, ensure_ascii=ascii_only)}" for ascii_only in (True, False)}
        section = ""
        for number, line in enumerate(lines, 1):
            section = line if re.match('  "', line) else section
            for key in keys if section.startswith('  "sprites"') else ():
                if line.startswith(f"{key}:"):
                    yield Edit(Place(str(path), number, 5, len(key) - 4, line), json.dumps(new, ensure_ascii=False))

    def _move_with_path(self, node: yaml.Node, old: str, new: str) -> bool:
        """Moves the file that a node gives, if it has the old name and serves nothing else."""
        typed = str(node.value)
        path, spelling = self._files.find(typed), PureWindowsPath(typed)
        if not path or spelling.stem != old or self._files.reads[path] > 1 or not self._move(path, new):
            return False
        self._replace(node, format_inline(typed.removesuffix(spelling.name) + new + spelling.suffix))
        return True

    def _move(self, path: Path, stem: str) -> bool:
        if not self._can_move or FileNames().stem(stem) != stem:
            return False
        new = path.with_name(stem + path.suffix)
        if self._files.find(new.relative_to(self._files.root).as_posix()) not in (None, path):
            return False
        self._change.moves[path] = new
        return True

    def _add_setting(self, mapping: yaml.Node, line: str) -> None:
        assert isinstance(mapping, yaml.MappingNode)
        if not mapping.value:
            self._replace(mapping, f"{{{line}}}")
            return
        first = self._place(mapping.value[0][0])
        newline = "\r\n" if "\r\n" in self._files.read_text(Path(first.file)).text else "\n"
        self._insert(first, line + (", " if mapping.flow_style else newline + " " * (first.column - 1)))

    def _replace(self, node: yaml.Node, text: str) -> None:
        self._change.edits.append(Edit(self._place(node), text))

    def _insert(self, place: Place, text: str) -> None:
        self._change.edits.append(Edit(place._replace(width=0), text))


def _end_of(place: Place) -> Place:
    return place._replace(column=place.column + place.width)
