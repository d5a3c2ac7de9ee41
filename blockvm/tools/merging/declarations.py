"""Changes the lines that declare a variable or list, and the files that hold long lists."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from blockvm.model import Literal, Project, Target
from blockvm.tools.formats.file_names import FileNames
from blockvm.tools.formats.folder.writer import LONGEST_INLINE_LIST
from blockvm.tools.language import print_items
from blockvm.tools.language.characters import spell_in_quotes, spell_menu
from blockvm.tools.language.constants import value_groups
from blockvm.tools.language.declarations import items_of, simple_item, spell_value, starting_values
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.nodes import ParseError
from blockvm.tools.language.printer import printer_for
from blockvm.tools.language.syntax import DECLARATIONS, Line, parse_line, split_lines
from blockvm.tools.merging.buffers import TextBuffer
from blockvm.tools.merging.pairing import aligned, differences
from blockvm.tools.merging.workspace import TargetMerge, Workspace

_Site = tuple[Document, list[Entry]]
"""The lines of one declaration, from its first to its `end`."""


class Declarations:
    """Those of one sprite's own variables and lists or, for the stage, of the shared ones, in whichever file."""

    def __init__(self, work: Workspace, part: TargetMerge, documents: list[Document]) -> None:
        self._work, self._part, self._documents = work, part, documents

    @cached_property
    def _sites(self) -> dict[tuple[str, str], list[_Site]]:
        sites: dict[tuple[str, str], list[_Site]] = {}
        for document in {each.source.file: each for each in self._documents}.values():
            grouped: dict[int, list[Entry]] = {}
            for entry in document.entries:
                if entry.declaration and entry.line.kind not in ("blank", "continued"):
                    grouped.setdefault(id(entry.declaration), []).append(entry)
            for entries in grouped.values():
                declaration = entries[0].declaration
                assert declaration
                if (declaration.shared or document.scope.target.is_stage) == self._part.ours.is_stage:
                    sites.setdefault((declaration.kind, declaration.name.name), []).append((document, entries))
        return sites

    def has(self, kind: str, name: str) -> bool:
        return (kind, name) in self._sites

    def add(self, kind: str, name: str, value: Any) -> None:
        work, part = self._work, self._part
        if kind == "list" and len(value) > LONGEST_INLINE_LIST:
            self._add_file(name, value)
            value = []
        holder = Target("", part.ours.is_stage)
        holder.declared(kind)[name] = value
        buffer = work.buffers[work.script_of(part)]
        lines = list(printer_for(holder, Project(), work.language_of(part)).declarations(holder))
        entries = part.document.entries if part.document else []
        heading = [
            each for each in entries if each.line.kind == "use" or (each.declaration and each.line.kind != "blank")
        ]
        if heading:
            buffer.line(heading[-1].number).after += lines
        else:
            first = buffer.line(1)
            gap = [""] if any(entry.line.text.strip() for entry in entries) else []
            first.before = [*filter(None, first.before), *lines, *gap]

    def remove(self, kind: str, name: str) -> None:
        for document, entries in self._sites.get((kind, name), ()):
            buffer = self._work.buffer(document.source.file)
            for entry in entries:
                buffer.remove(entry.number, with_comment=False)
        if kind == "list" and self._file_of(name):
            self._work.patch_of(self._part).inner("lists", has_names=True).values[name] = None

    def rename(self, kind: str, old: str, new: str) -> bool:
        """Tells whether there was a declaration to rename."""
        for document, (entry, *_) in self._sites.get((kind, old), ()):
            assert entry.declaration
            line, piece = self._work.buffer(document.source.file).line(entry.number), entry.declaration.name
            is_bare = entry.line.text[piece.start : piece.end] == old and new.isidentifier()
            line.splice([(piece.start, piece.end, new if is_bare else spell_menu(new))])
        if has_file := kind == "list" and self._file_of(old) is not None:
            self._work.patch_of(self._part).inner("lists", has_names=True).renamed[old] = new
        return has_file or (kind, old) in self._sites

    def change(self, kind: str, name: str, old: Any, new: Any) -> None:
        sites = self._sites.get((kind, name), [])
        valued = [site for site in sites if site[1][0].declaration and site[1][0].declaration.values]
        if kind == "list" and not valued and (file := self._file_of(name)):
            self._change_file(file, old, new)
        elif not sites:
            self.add(kind, name, new)
        elif kind == "list" and not valued and len(new) > LONGEST_INLINE_LIST:
            self._add_file(name, new)
        else:
            for document, entries in valued or sites[:1]:
                buffer = self._work.buffer(document.source.file)
                if kind == "variable":
                    _set_values(buffer, entries[0], [old] * bool(valued), [new])
                else:
                    self._change_items(buffer, entries, old if valued else [], new)

    def _file_of(self, name: str) -> Path | None:
        named = self._work.settings_of(self._part).pairs("lists").get(name)
        return self._work.text.files.find(named[1].value) if named else None

    def _add_file(self, name: str, items: list[Literal]) -> None:
        work, part = self._work, self._part
        file = work.free_path(f"lists/{FileNames().stem(part.name)}", name, "txt")
        work.new_files[file] = print_items(items).encode("utf-8", "backslashreplace")
        work.patch_of(part).inner("lists", has_names=True).values[name] = file

    def _change_file(self, file: Path, old: list[Literal], new: list[Literal]) -> None:
        buffer, lines = self._work.buffer(file), split_lines(self._work.text.files.read_text(file).text)
        counts = {
            number: 1 if simple_item(text) is not None else len(items_of(parse_line(text).body.phrase))
            for number, text in enumerate(lines, 1)
        }
        if not old:
            buffer.append_lines(list(map(spell_value, new)))
        for number, _, items in _changed_lines(counts, old, new):
            _set_items(buffer, number, list(map(spell_value, items)), counts[number])

    def _change_items(self, buffer: TextBuffer, entries: list[Entry], old: list[Literal], new: list[Literal]) -> None:
        first, *others = entries
        if not old:
            line = buffer.line(first.number)
            line.after[:0] = (line.indent + buffer.indent_step + spell_value(item) for item in new)
            if not others:
                end = printer_for(Target(""), Project(), self._work.language_of(self._part)).keyword("end")
                line.after.insert(len(new), line.indent + end)
            return
        lines = {each.number: each for each in entries if each.line.kind != "end"}
        counts = {number: _count_values(entry.line) for number, entry in lines.items()}
        for number, before, after in _changed_lines(counts, old, new):
            _set_values(buffer, lines[number], before, after)


def _changed_lines(
    counts: dict[int, int], old: list[Literal], new: list[Literal]
) -> Iterator[tuple[int, list[Literal], list[Literal]]]:
    """Each line that changes, with its old items and its new ones. `counts` has how many items each line holds."""
    if not old:
        return
    replacements: dict[int, list[Literal]] = {}
    for gone, added in differences(list(map(repr, old)), list(map(repr, new))):
        items = new[added.start : added.stop]
        if gone:
            replacements |= {index: items[offset : offset + 1] for offset, index in enumerate(gone)}
            replacements[gone[-1]] += items[len(gone) :]
        elif gone.start:
            replacements.setdefault(gone.start - 1, [old[gone.start - 1]]).extend(items)
        else:
            replacements[0] = [*items, old[0]]
    start = 0
    for number, count in counts.items():
        held, start = range(start, start + count), start + count
        if any(index in replacements for index in held):
            items = [item for index in held for item in replacements.get(index, old[index : index + 1])]
            yield number, old[held.start : held.stop], items


def _count_values(line: Line) -> int:
    try:
        return len(items_of(line.body.phrase) if line.kind == "block" else starting_values("list", line.body.phrase))
    except ParseError:
        return len(value_groups(line))


def _set_values(buffer: TextBuffer, entry: Entry, old: list[Literal], new: list[Literal]) -> None:
    """On a declaration's first line, or a line of a list's items. The values that stay keep their formulas."""
    assert entry.declaration
    line, groups = buffer.line(entry.number), value_groups(entry.line)
    typed = [entry.line.text[group.start : group.end] for group in groups] if len(groups) == len(old) else []
    uses_quotes = any(text.startswith('"') for text in typed)
    spelt = [
        f'"{spell_in_quotes(each)}"' if uses_quotes and isinstance(each, str) else spell_value(each) for each in new
    ]
    for before, after in aligned(list(map(repr, old)), list(map(repr, new))).items() if typed else ():
        spelt[after] = typed[before]
    if typed and len(old) == len(new):
        pairs = zip(groups, typed, spelt, strict=True)
        line.splice((group.start, group.end, text) for group, was, text in pairs if text != was)
    elif entry.line.kind in DECLARATIONS:
        line.code = line.code[: entry.declaration.name.end - len(line.indent)] + f" = {', '.join(spelt)}" * bool(new)
    else:
        _set_items(buffer, entry.number, spelt, len(old))


def _set_items(buffer: TextBuffer, number: int, spelt: list[str], old_count: int) -> None:
    if not spelt:
        buffer.remove(number, with_comment=False)
        return
    line = buffer.line(number)
    line.code, *more = [", ".join(spelt)] if old_count > 1 else spelt
    line.after[:0] = (line.indent + each for each in more)
