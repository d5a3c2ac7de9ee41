"""Changes the text of a script so that it gives other blocks, touching as few lines as it can.

It finds each row's line by the place of its block. One line can give several rows, and stays as written while they do.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

from blockvm.diagnostics import Place
from blockvm.tools.language.characters import spell_comment
from blockvm.tools.language.document import Document
from blockvm.tools.language.printer import Row, ScriptPrinter, with_comment
from blockvm.tools.merging.buffers import Splice, TextBuffer
from blockvm.tools.merging.outlines import Outline, plain_opcode
from blockvm.tools.merging.pairing import Pairs, aligned, differences
from blockvm.tools.merging.values import value_splices


@dataclass(eq=False)
class ScriptEdit:
    ours: Outline | None
    wanted: Outline | None
    theirs: Outline | None
    base: Outline | None
    conflict_reason: str | None = None
    """The key in `log.REASONS` of why Scratch's change is not taken."""
    reprinted: set[int] = field(default_factory=set)
    """The wanted rows that did not come out right from their old spelling."""
    is_reprinted: bool = False
    """The whole script is printed anew."""

    @property
    def place(self) -> Place | None:
        return self.ours.top.place if self.ours else None

    @property
    def changes_text(self) -> bool:
        return self.wanted is not self.ours or bool(self.reprinted) or self.is_reprinted


class SourceMap:
    """The line of each row of a file's scripts."""

    def __init__(self, document: Document) -> None:
        self.entries = document.entries

    @cached_property
    def _closers(self) -> dict[tuple[str, int], list[int]]:
        """The lines of each `else` and `end`, by the line that opened the block."""
        closers: dict[tuple[str, int], list[int]] = {}
        first: dict[int, int] = {}
        latest: dict[int, int] = {}
        for entry in self.entries:
            kind, depth = entry.line.kind, entry.depth
            if kind in ("else", "end") and not entry.declaration:
                closers.setdefault((kind, (first if kind == "end" else latest)[depth]), []).append(entry.number)
            elif entry.block:
                latest[depth] = entry.number
                if kind != "else if":
                    first[depth] = entry.number
        return closers

    def lines(self, outline: Outline) -> list[int | None]:
        """None for each `end` that was left out at the close of the script."""
        lines: list[int | None] = []
        seen: dict[tuple[str, int], int] = {}
        for row in outline.rows:
            assert row.block.place
            number = row.block.place.line
            if row.role == "loose":
                number = next(n for n in range(number, 0, -1) if self.entries[n - 1].line.kind == "loose")
            elif closers := self._closers.get(key := (row.role, number)):
                seen[key] = seen.get(key, -1) + 1
                number = closers[min(seen[key], len(closers) - 1)]
            lines.append(number)
        for index in reversed(range(len(lines))):
            if outline.rows[index].role != "end" or self.entries[(lines[index] or 0) - 1].line.kind == "end":
                break
            lines[index] = None
        return lines

    def comment_lines(self, number: int) -> range:
        """The lines above a block that are its comment."""
        first = number
        while first > 1 and self.entries[number - 1].block:
            above = self.entries[first - 2].line
            if above.kind != "blank" or above.comment is None:
                break
            first -= 1
        return range(first, number)


class Splicer:
    def __init__(self, buffer: TextBuffer, source: SourceMap | None, printer: ScriptPrinter) -> None:
        self._buffer, self._source, self._printer = buffer, source, printer
        self._spellings: dict[Hashable, str] = {}

    def apply(self, edits: list[ScriptEdit]) -> None:
        for edit in edits:
            if edit.ours:
                self._learn_spellings(edit.ours)
        for edit in edits:
            if edit.wanted:
                edit.wanted.enter(self._printer)
            if edit.ours and edit.wanted and not edit.is_reprinted:
                self._change(edit, edit.ours, edit.wanted)
                continue
            step = self._buffer.indent_step
            rows = enumerate(edit.wanted.rows if edit.wanted else ())
            lines = [line for index, row in rows for line in self._printed(edit, index, step * row.depth)]
            if edit.ours:
                self._replace(edit.ours, lines)
            else:
                self._buffer.append(lines)

    @property
    def _map(self) -> SourceMap:
        assert self._source
        return self._source

    def _rows_by_line(self, outline: Outline) -> dict[int | None, list[int]]:
        rows: dict[int | None, list[int]] = {}
        for index, number in enumerate(self._map.lines(outline)):
            rows.setdefault(number, []).append(index)
        return rows

    def _learn_spellings(self, outline: Outline) -> None:
        """Records how each line is written, so that a block that was moved keeps its spelling."""
        for number, (index, *others) in self._rows_by_line(outline).items():
            if number and not others and not self._is_unchained(outline.rows[index], number):
                line = self._buffer.line(number)
                self._spellings.setdefault(outline.keys[index][:3], line.code.replace("\n" + line.indent, "\n"))

    def _is_unchained(self, row: Row, number: int) -> bool:
        """An `if` alone in an `else` is a row of the chain, even where the text nests it."""
        return row.role == "else if" and self._map.entries[number - 1].line.kind != "else if"

    def _code(self, edit: ScriptEdit, index: int) -> str:
        assert edit.wanted
        written = (
            None if edit.is_reprinted or index in edit.reprinted else self._spellings.get(edit.wanted.keys[index][:3])
        )
        return written or self._printer.spell(edit.wanted.rows[index])

    def _printed(self, edit: ScriptEdit, index: int, indent: str) -> list[str]:
        assert edit.wanted
        lines = with_comment(self._code(edit, index), edit.wanted.rows[index].comment)
        return [indent + line for line in "\n".join(lines).split("\n")]

    def _replace(self, ours: Outline, lines: list[str]) -> None:
        """Comments that belong to no block stay."""
        buffer, entries = self._buffer, self._map.entries
        numbers = list(filter(None, self._map.lines(ours)))
        start, last = min(numbers), max(numbers)
        first = self._map.comment_lines(start).start
        for number in range(start, last + 1):
            if entries[number - 1].line.kind not in ("blank", "continued") or (
                buffer.is_blank(number) and not buffer.is_comment(number - 1)
            ):
                self._remove(number)
        if lines:
            buffer.line(start).before += lines + [""] * any(map(buffer.is_comment, range(start, last)))
        else:
            buffer.remove_gap(first, last)

    def _remove(self, number: int) -> None:
        for above in self._map.comment_lines(number):
            self._buffer.remove(above)
        self._buffer.remove(number, with_comment=self._map.entries[number - 1].block is not None)

    def _change(self, edit: ScriptEdit, ours: Outline, wanted: Outline) -> None:
        buffer, pairs = self._buffer, _paired_rows(ours, wanted)
        rows_by_line = self._rows_by_line(ours)
        unwritten = {pairs[index] for index in rows_by_line.pop(None, ()) if index in pairs}
        numbers = {index: number for number, rows in rows_by_line.items() if number for index in rows}
        kept: dict[int, int] = {}
        for number, rows in rows_by_line.items():
            assert number
            if all(index in pairs for index in rows) and self._update(edit, number, {at: pairs[at] for at in rows}):
                kept |= {pairs[index]: index for index in rows}
            else:
                self._remove(number)
        count = max(set(range(len(wanted.rows))) - unwritten) + 1
        # New rows follow the last line that has been passed, and are indented to match their neighbours.
        cursor, model, first_kept = numbers[0], None, min(kept, default=count)
        for index, row in enumerate(wanted.rows[:count]):
            if index in kept:
                if index == 0 or numbers[kept[index]] > cursor:
                    model = buffer.line(numbers[kept[index]]).indent, row.depth
                cursor = max(cursor, numbers[kept[index]])
                continue
            if index + 1 in kept and wanted.rows[index + 1].depth == row.depth and index:
                model = buffer.line(numbers[kept[index + 1]]).indent, row.depth
            indent, depth = model or ("", 0)
            lines = self._printed(edit, index, self._shifted(indent, row.depth - depth))
            if index > first_kept:
                buffer.line(cursor).after += lines
            else:
                buffer.line(self._map.comment_lines(cursor).start).before += lines

    def _update(self, edit: ScriptEdit, number: int, pairs: Pairs) -> bool:
        """Makes a line fit what its rows have become, if it can."""
        assert edit.ours and edit.wanted
        ours, wanted, line = edit.ours, edit.wanted, self._buffer.line(number)
        entry, typed = self._map.entries[number - 1], line.code
        splices: set[Splice] = set()
        for old, new in pairs.items():
            if ours.keys[old][:3] == wanted.keys[new][:3] and new not in edit.reprinted:
                continue
            is_alike = ours.keys[old][:2] == wanted.keys[new][:2] and new not in edit.reprinted
            if is_alike and (found := value_splices(ours.rows[old].block, wanted.rows[new].block, entry)):
                splices.update(found)
            elif len(pairs) > 1:
                return False
            elif self._is_unchained(ours.rows[old], number) and wanted.rows[new].role == "else if":
                line.code = self._printer.spell(wanted.rows[new]._replace(role="statement"))
            else:
                line.code = self._code(edit, new).replace("\n", "\n" + line.indent)
        # A wrapped line that is printed anew has lost any comments between its lines.
        lost_comments = line.code != typed and "//" in typed.rpartition("\n")[0]
        line.splice(splices)
        for old, new in pairs.items():
            if ours.keys[old].comment != wanted.keys[new].comment or lost_comments:
                self._set_comment(number, wanted.keys[new].comment)
        old, new = next(iter(pairs.items()))
        if steps := wanted.rows[new].depth - ours.rows[old].depth:
            for each in map(self._buffer.line, [*self._map.comment_lines(number), number]):
                each.indent = self._shifted(each.indent, steps)
                first, *others = each.code.split("\n")
                each.code = "\n".join([first, *(self._shifted(text, steps) for text in others)])
                each.before = [self._shifted(text, steps) for text in each.before]
        return True

    def _set_comment(self, number: int, text: str | None) -> None:
        """It stays on the side of its block where it was."""
        line, above = self._buffer.line(number), self._map.comment_lines(number)
        old, line.comment = line.comment, ""
        for each in above:
            self._buffer.remove(each)
        if text is None:
            return
        lines = spell_comment(text)
        if old.strip() and (above or len(lines) == 1):
            line.comment = old[: len(old) - len(old.lstrip())] + lines.pop()
        elif not above and len(with_comment(line.code, text)) == 1:
            line.comment = "  " + lines.pop()
        line.before += [line.indent + each for each in lines]

    def _shifted(self, text: str, steps: int) -> str:
        step = self._buffer.indent_step
        for _ in range(-steps):
            text = text.removeprefix(step)
        return step * steps + text


def _paired_rows(ours: Outline, wanted: Outline) -> Pairs:
    """The rows that are equal, and among the rest those that are most likely one block which was edited."""
    pairs = aligned(ours.keys, wanted.keys)
    for old, new in differences(ours.keys, wanted.keys):
        kinds = [
            [(row.role, plain_opcode(row.block)) for row in outline.rows[stretch.start : stretch.stop]]
            for outline, stretch in ((ours, old), (wanted, new))
        ]
        alike = dict(enumerate(range(len(new)))) if len(old) == len(new) == 1 else aligned(*kinds)
        for i, j in alike.items():
            if ours.rows[old[i]].shows_block and wanted.rows[new[j]].shows_block:
                pairs[old[i]] = new[j]
    return pairs
