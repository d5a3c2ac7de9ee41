"""Parses some lines again once the project's names are known.

Quotes, `xs[i]`, line continuation and keywords such as `for` apply only where no name or custom block is spelt so.
"""

import re
from dataclasses import replace

from blockvm import limits
from blockvm.interpreter.blocks.table import REPORTS
from blockvm.tools.language.blocks import built_in, statement_wording
from blockvm.tools.language.calls import call_of
from blockvm.tools.language.characters import plain, unescape
from blockvm.tools.language.document import Document, Entry
from blockvm.tools.language.masking import INDEXED, QUOTES, LexOptions
from blockvm.tools.language.signatures import labels_of
from blockvm.tools.language.syntax import Line, LineCache, parse_line, parsed
from blockvm.tools.language.unbracketed import has_unbracketed_slots, with_implicit_brackets
from blockvm.tools.language.wording import vocabulary

_NESTED_INDEX = re.compile(r"\w\[[^][]*\[")


def reparse(document: Document, cache: LineCache) -> None:
    """It can be called again when more names are known."""
    _Reparser(document, cache).read()


class _Reparser:
    def __init__(self, document: Document, cache: LineCache) -> None:
        self._entries, self._scope, self._cache = document.entries, document.scope, cache
        scope = document.scope
        self._lists = set(scope.names("list"))
        labels = [label for codes in scope.definitions.values() for code in codes for label in labels_of(code)]
        names = [*scope.names("variable"), *self._lists, *scope.parameter_owners, *labels]
        self._quoted_names = [] if scope.is_standard else list(filter(QUOTES.search, names))
        words = "|".join(word for word in vocabulary().before_operand if word.isalpha())
        self._continuation = re.compile(rf"(?:[-+*/,=<>≤≥≠]|(?<!\w)(?:{words}))\Z", re.IGNORECASE)

    def read(self) -> None:
        for entry in self._entries:
            entry.line = entry.typed
        for entry in self._entries:
            if (line := entry.line).kind in ("blank", "define", "end", "continued"):
                continue
            line = self._relexed(line)
            is_unbracketed = has_unbracketed_slots(line) and not self._is_call(entry.typed)
            if self._continuation.search(_code_of(line)[-8:]) and (is_unbracketed or self._is_incomplete(line)):
                line = self._joined(entry, line)
            entry.line = with_implicit_brackets(line) if is_unbracketed else line

    def _is_call(self, line: Line) -> bool:
        return "custom" in line.body.marks or bool(call_of(line.body.phrase, self._scope).codes)

    def _is_incomplete(self, line: Line) -> bool:
        """A custom block's words can end in a sign, and a line of a list's items in a comma."""
        if line.problem or line.assignment or _code_of(line).endswith(">"):
            return True
        has_words = line.body.phrase.key[0][:1].isalpha()
        return line.kind == "block" and has_words and not self._is_call(line) and not built_in(line.body.phrase, None)

    def _relexed(self, line: Line) -> Line:
        text = line.text
        quotes = line.has_quotes and self._allows_strings(line)
        lists = self._lists and {name for name in INDEXED.findall(text) if self._scope.full_name(name) in self._lists}
        if lists and self._is_call(line):
            lists -= {name for name in lists for label in line.body.phrase.labels if label.endswith(name)}
        # The first parse took an index for text, and so did not see the quotes in it.
        quotes = quotes or (bool(lists and QUOTES.search(text)) and self._allows_strings(line))
        return parsed(text, LexOptions(quotes, frozenset(lists)), self._cache) if quotes or lists else line

    def _allows_strings(self, line: Line) -> bool:
        return "custom" not in line.marks and not any(name in unescape(line.text) for name in self._quoted_names)

    def _joined(self, first: Entry, line: Line) -> Line:
        """The line joined with its continuation lines, and their comments."""
        lines, rest = [line], list[Entry]()
        for index in range(first.number, min(first.number + limits.CONTINUED_LINES, len(self._entries))):
            entry = self._entries[index]
            if not (self._is_unfinished(lines, entry.typed) and self._can_continue(entry.typed, line)):
                break
            lines.append(self._relexed(entry.typed))
            rest.append(entry)
        if not rest:
            return line
        for entry in rest:
            entry.line = replace(parse_line(""), text=entry.typed.text, kind="continued")
        comments = [each.comment for each in lines if each.comment is not None]
        return replace(self._parsed_together(lines), comment="\n".join(comments) if comments else None)

    def _parsed_together(self, lines: list[Line]) -> Line:
        codes = [each.text[: each.comment_start].ljust(len(each.text)) for each in lines[:-1]]
        return self._relexed(parsed("\n".join([*codes, lines[-1].text]), LexOptions(), self._cache))

    def _is_unfinished(self, lines: list[Line], following: Line) -> bool:
        last = next(each for each in reversed(lines) if each.kind != "blank" or each is lines[0])
        if not (code := _code_of(last)).endswith(">"):
            return bool(self._continuation.search(code[-8:]))
        # A final ">" usually closes a bracket. Nested indexes look unbalanced until the lists are known.
        if _NESTED_INDEX.search(code):
            return False
        if len(lines) > 1:
            return code.endswith(" >") or self._parsed_together(lines).problem is not None
        return last.problem is not None or (code.endswith(" >") and following.problem is not None)

    def _can_continue(self, line: Line, first: Line) -> bool:
        """A line that is clearly a statement cannot, so that an unfinished formula above it is an error."""
        if line.kind == "assignment":
            return line.indent > first.indent or first.problem is not None
        if line.kind != "block" or has_unbracketed_slots(line):
            return line.kind == "blank" and line.comment is not None
        wording = statement_wording(line.body, self._scope)
        return wording is None or wording.block.shape in REPORTS or line.indent > first.indent


def _code_of(line: Line) -> str:
    return plain(line.text[: line.comment_start]).rstrip()
