"""Changes some values of a YAML file, and leaves every other character, comments included, as it was."""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

import yaml

from blockvm.diagnostics import Diagnostic, ProjectError
from blockvm.tools.formats.folder.yaml_text import format_inline, format_yaml
from blockvm.tools.formats.yaml_file import LINE_BREAK, YamlFile, is_blank, setting_name
from blockvm.translation import titled, tr


@dataclass
class Patch:
    """Changes to a mapping. A value is a `Patch`, an `Items`, None to take the key out, or else the new value."""

    values: dict[str, Any] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)
    has_names: bool = False
    """Its keys are a project's names, in which letter case counts, and not the words of settings."""

    def inner(self, key: str, has_names: bool = False) -> "Patch":
        patch: Patch = self.values.setdefault(key, Patch(has_names=has_names))
        return patch

    def __bool__(self) -> bool:
        return bool(self.renamed) or any(value or not isinstance(value, Patch) for value in self.values.values())


@dataclass
class Kept:
    """An item that a list already has, perhaps with changes."""

    index: int
    change: Any = field(default_factory=Patch)


class Items(list[Any]):
    """The whole of a list as it is to be: each item is `Kept`, or else a new value."""


def edited_yaml(document: YamlFile, text: str, patch: Patch) -> str:
    """`text` is that of the document. New lines end as its own do."""
    if not patch:
        return text
    editor = _Editor(document, text)
    root = document.root
    if root is None or is_blank(root):
        return (
            text.rstrip()
            + editor.newline * bool(text.strip())
            + editor.block(_plain(patch), 0).lstrip()
            + editor.newline
        )
    return text[: editor.start(root)] + editor.changed(root, patch) + text[editor.end(root) :]


class _Editor:
    """Each method gives the new text for the stretch of the old one that a node takes up."""

    def __init__(self, document: YamlFile, text: str) -> None:
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self._document, self._text = document, text
        breaks = list(re.finditer(LINE_BREAK, text))
        self._line_starts = [0, *(found.end() for found in breaks), len(text)]

    def start(self, node: yaml.Node) -> int:
        return self._offset(node.start_mark)

    def end(self, node: yaml.Node) -> int:
        """A collection that is written as lines takes in the whole of its last one."""
        if not _is_block(node):
            return self._offset(node.end_mark)
        return self._entry_end(*(node.value[-1] if isinstance(node, yaml.MappingNode) else (None, node.value[-1])))

    def block(self, value: Any, indent: int) -> str:
        """New lines, each after its line break."""
        lines = textwrap.indent(format_yaml(value), " " * indent).splitlines()
        return "".join(self.newline + line for line in lines)

    def changed(self, node: yaml.Node, change: Any) -> str:
        if self._text.startswith(("&", "!"), self.start(node)):
            raise self._refusal(node)
        if isinstance(change, Patch) and isinstance(node, yaml.MappingNode):
            return self._mapping(node, change)
        if isinstance(change, Items) and not is_blank(node):
            return self._sequence(node, change)
        return format_inline(_plain(change))

    def _mapping(self, node: yaml.MappingNode, patch: Patch) -> str:
        pending = {key: value for key, value in patch.values.items() if value or not isinstance(value, Patch)}
        is_block, pieces, position = _is_block(node), [], self.start(node)
        for key, value in node.value:
            if not is_block and self.start(value) < self.start(key):
                raise self._refusal(value)
            name = key.value if patch.has_names else setting_name(key.value)
            end = self._entry_end(key, value) if is_block else max(self.end(key), self.end(value))
            lead = self._text[position : self.start(key)] if is_block else ""
            spelt = format_inline(patch.renamed[name]) if name in patch.renamed else self._source(key)
            position = end
            if name not in pending:
                pieces.append(lead + spelt + self._text[self.end(key) : end])
            elif (change := pending.pop(name)) is not None and (rest := self._value(key, value, change, end, is_block)):
                pieces.append(lead + spelt + rest)
        added = {key: _plain(value) for key, value in pending.items() if value is not None}
        added = {key: value for key, value in added.items() if value not in ([], {})}
        if not is_block:
            pieces += [f"{format_inline(key)}: {format_inline(value)}" for key, value in added.items()]
            return self._flow(node, pieces, "{}")
        return ("".join(pieces) + (self.block(added, node.start_mark.column) if added else "")).lstrip()

    def _value(self, key: yaml.Node, node: yaml.Node, change: Any, end: int, is_block: bool) -> str:
        """All that follows a key, up to `end`."""
        text, value = self._text, _plain(change)
        if is_blank(node) and not is_block:
            return f": {format_inline(value)}"
        if is_blank(node):
            if value and isinstance(value, dict | list):
                return text[self.end(key) : end] + self.block(value, key.start_mark.column + 2)
            return f": {format_inline(value)}" + text[self.end(node) : end]
        new = self.changed(node, change)
        before, after = text[self.end(key) : self.start(node)], text[self.end(node) : end]
        return before + new + after if new else before.rstrip()

    def _sequence(self, node: yaml.Node, items: Items) -> str:
        old: list[yaml.Node] = node.value if isinstance(node, yaml.SequenceNode) else [node]
        for item in old:
            if self.start(item) < self.start(node) or self._text.startswith("&", self.start(item)):
                raise self._refusal(item)
        if not _is_block(node):
            pieces = [self._item(old, item) if isinstance(item, Kept) else format_inline(item) for item in items]
            return self._flow(node, pieces, "[]")
        indent = node.start_mark.column
        ends = [self.start(node), *(self._entry_end(None, item) for item in old)]
        pieces = []
        for item in items:
            if isinstance(item, Kept):
                before = self._text[ends[item.index] : self.start(old[item.index])]
                after = self._text[self.end(old[item.index]) : ends[item.index + 1]]
                pieces.append(
                    (self.newline + " " * indent) * (item.index == 0) + before + self._item(old, item) + after
                )
            else:
                pieces.append(self.block([item], indent))
        return "".join(pieces).lstrip()

    def _item(self, old: list[yaml.Node], item: Kept) -> str:
        is_unchanged = isinstance(item.change, Patch) and not item.change
        return self._source(old[item.index]) if is_unchanged else self.changed(old[item.index], item.change)

    def _flow(self, node: yaml.Node, pieces: list[str], brackets: str) -> str:
        """What stood between the old pieces, such as line breaks and comments, stands between the new."""
        old = node.value if isinstance(node, yaml.CollectionNode) else []
        if not old or not pieces:
            return brackets[0] + ", ".join(pieces) + brackets[1]
        pairs = old if isinstance(node, yaml.MappingNode) else [(item, item) for item in old]
        ends = [self.start(node), *(max(map(self.end, pair)) for pair in pairs)]
        starts = [*(self.start(first) for first, _ in pairs), self.end(node)]
        opening, *gaps, closing = (self._text[end:start] for end, start in zip(ends, starts, strict=True))
        gaps = [opening, *gaps, *[", "] * len(pieces)]
        return "".join(gap + piece for gap, piece in zip(gaps, pieces, strict=False)) + closing

    def _entry_end(self, key: yaml.Node | None, value: yaml.Node) -> int:
        # An alias is given as the node that it names, which comes earlier.
        last = key if key and self.start(value) < self.start(key) else value
        if _is_block(last):
            return self.end(last)
        line = last.end_mark.line - (last.end_mark.column == 0 and last.end_mark.line > last.start_mark.line)
        return self._line_starts[line] + len(self._document.lines[line])

    def _source(self, node: yaml.Node) -> str:
        return self._text[self.start(node) : self.end(node)]

    def _offset(self, mark: yaml.Mark) -> int:
        return self._line_starts[mark.line] + mark.column

    def _refusal(self, node: yaml.Node) -> ProjectError:
        title = titled("yaml-anchor", "this cannot be changed, because it has an anchor or a tag")
        hint = tr('Write it out in full wherever it is used, without "&", "*" or "!".')
        return ProjectError(Diagnostic(title, self._document.place(node), hint))


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _plain(change: Any) -> Any:
    """The value that a change makes out of nothing."""
    if isinstance(change, Patch):
        values = {key: _plain(value) for key, value in change.values.items() if value is not None}
        return {key: value for key, value in values.items() if value not in ([], {})}
    return [item for item in change if not isinstance(item, Kept)] if isinstance(change, Items) else change
