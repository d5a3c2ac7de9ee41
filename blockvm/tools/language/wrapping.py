"""Wraps a long line after the operators of its formulas."""

import re
from collections.abc import Iterator

from blockvm import limits
from blockvm.tools.language.masking import QUOTES
from blockvm.tools.language.nodes import Group, Node, Operation, Phrase
from blockvm.tools.language.syntax import Line, parse_line
from blockvm.tools.language.unbracketed import has_unbracketed_slots

WIDTH = 120
_OPERATOR = re.compile(r" (?:[-+*/]|and|or|与|或) ")


def wrapped(text: str, continuation_indent: str) -> list[str]:
    """`text` has its indentation. It stays whole where it has no operator, and its comment stays at its end."""
    if len(text) <= WIDTH or (line := parse_line(text)).problem or line.marks:
        return [text]
    lines, start, indent = list[str](), 0, ""
    breaks = list(_breaks(line)) if line.kind in ("block", "assignment", "else if") else []
    while (room := start + WIDTH - len(indent)) < line.body.end and len(lines) < limits.CONTINUED_LINES:
        breaks = [(depth, at) for depth, at in breaks if at > start + WIDTH // 4]
        # The outermost operator that fits, or else the first that does not.
        ranked = sorted(breaks, key=lambda each: (0, each[0], -each[1]) if each[1] <= room else (1, each[1], 0))
        if (end := next((at for _, at in ranked if _can_continue(text[at:])), None)) is None:
            break
        lines.append(indent + text[start:end].rstrip())
        start, indent = end, continuation_indent
    return [*lines, indent + text[start:]]


def _breaks(line: Line) -> Iterator[tuple[int, int]]:
    """The offset after each operator, with how many brackets it is inside."""
    pending: list[tuple[Node, int]] = [(line.assignment.value if line.assignment else line.body.phrase, 0)]
    for node, depth in pending:
        if isinstance(node, Phrase):
            pending += ((slot, depth) for slot in node.slots)
        elif isinstance(node, Group) and node.phrase.slots:
            # Brackets with only words in them may hold one name, such as `(hi - score)`.
            pending.append((node.formula, depth + 1))
        elif isinstance(node, Operation):
            pending += ((operand, depth) for operand in node.operands)
            start, end = node.operands[0].end, node.operands[-1].start
            is_quoted = line.has_quotes and QUOTES.search(line.text, 0, end) and QUOTES.search(line.text, end)
            if _OPERATOR.fullmatch(line.text, start, end) and not is_quoted:
                yield 2 * depth + (node.opcode in ("operator_and", "operator_multiply", "operator_divide")), end


def _can_continue(rest: str) -> bool:
    """Not if it would read as a line of its own, such as `end` or a declaration."""
    line = parse_line(rest[:WIDTH])
    return line.kind in ("block", "assignment") and not has_unbracketed_slots(line)
