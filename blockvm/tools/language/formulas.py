"""Splits a row of words and brackets at its operators."""

from collections.abc import Sequence
from itertools import pairwise

from blockvm.tools.language.characters import TYPED_VALUE, UNSIGNED_NUMBER, key, unescape
from blockvm.tools.language.nodes import Group, Node, Operation, ParseError, Part, Phrase, Problem, Span, Text, Word
from blockvm.tools.language.wording import Operator, Precedence, vocabulary
from blockvm.translation import titled, tr, tr_noop

_MINUS_SIGN = Operator("operator_subtract", Precedence.SIGN, "prefix")
_FOREIGN_OPERATORS = {
    "&": tr_noop('Write "and". To put texts together, use "join(a, b)".'),
    "|": tr_noop('Write "or".'),
}


def phrase_of(parts: Sequence[Part], line: str, at: int = 0) -> Phrase:
    """The parts as one block or name. An empty phrase gets the offset `at`."""
    labels: list[str] = []
    slots: list[Text | Group] = []
    first = last = 0
    for part in parts:
        if isinstance(part, Word):
            first, last = first if last else part.start, part.end
        else:
            labels.append(unescape(line[first:last]))
            slots.append(part)
            first = last = 0
    labels.append(unescape(line[first:last]))
    literal = None
    if (
        not slots
        and len(parts) <= 2
        and len(typed := "".join(w.plain for w in parts if isinstance(w, Word))) == last - first
    ):
        literal = typed if TYPED_VALUE.fullmatch(typed) else None
    start, end = (parts[0].start, parts[-1].end) if parts else (at, at)
    return Phrase(start, end, tuple(labels), tuple(slots), tuple(map(key, labels)), literal, len(parts) == 1)


def formula_of(parts: Sequence[Part], line: str, whole: Phrase) -> Node:
    """The parts as a tree of operations, or a `Problem`. `whole` is the same parts as a phrase."""
    words = [part.plain.lower() for part in parts if isinstance(part, Word)]
    if foreign := _FOREIGN_OPERATORS.keys() & words:
        sign = min(foreign)
        return Problem(
            whole.start,
            whole.end,
            titled("unknown-operator", 'Scratch has no "{sign}"', sign=sign),
            tr(_FOREIGN_OPERATORS[sign]),
        )
    if vocabulary().operators.keys().isdisjoint(words):
        return _operand(whole)
    try:
        return _Formula(line).read(parts)
    except ParseError as error:
        return error.problem


def group_of(parts: Sequence[Part], line: str) -> Group:
    """The parts as if they were in brackets."""
    phrase = phrase_of(parts, line)
    return Group(phrase.start, phrase.end, "", phrase, formula_of(parts, line, phrase))


def listed(parts: Sequence[Part], line: str) -> tuple[Group, ...]:
    """The parts, split at their commas. Empty if any value is missing."""
    commas = [index for index, part in enumerate(parts) if isinstance(part, Word) and part.plain == ","]
    runs = [parts[before + 1 : after] for before, after in pairwise([-1, *commas, len(parts)])]
    return tuple(group_of(run, line) for run in runs) if all(runs) else ()


def joined(texts: Sequence[Node], whole: Span) -> Operation:
    """It groups to the left, so that `text = join(text, a, b)` is seen to extend the text."""
    made = texts[0]
    for text in texts[1:-1]:
        made = Operation(made.start, text.end, "operator_join", (made, text))
    return Operation(whole.start, whole.end, "operator_join", (made, texts[-1]))


def negative(node: Node, sign: Span) -> Node:
    """A number with a minus sign is a literal. Scratch has no block to negate anything else, so it is taken from 0."""
    number = node.phrase if isinstance(node, Group) and not node.marks else node
    if isinstance(number, Phrase) and UNSIGNED_NUMBER.fullmatch(number.literal or ""):
        return Text(sign.start, node.end, f"-{number.literal}", None)
    return Operation(sign.start, node.end, "operator_subtract", (Text(sign.start, sign.end, "0", None), node))


def _operand(phrase: Phrase) -> Node:
    return phrase.slots[0] if phrase.bare and phrase.slots else phrase


class _Formula:
    """Dijkstra's shunting yard, which needs no recursion however long the formula is."""

    def __init__(self, line: str) -> None:
        self.line = line
        self.operands: list[Node] = []
        self.pending: list[tuple[Operator, Word]] = []
        self.run: list[Part] = []
        self.has_operand = False

    def read(self, parts: Sequence[Part]) -> Node:
        operators = vocabulary().operators
        for part in parts:
            if isinstance(part, Word) and (operator := operators.get(part.plain.lower())):
                self._end_operand()
                self._take(operator, part)
            else:
                self.run.append(part)
        self._end_operand()
        if not self.has_operand:
            word = self.pending[-1][1]
            raise ParseError(
                word,
                titled("missing-operand", '"{word}" has nothing after it', word=word.plain),
                tr("Finish the formula, or take this out."),
            )
        self._apply_down_to(Precedence.OR)
        return self.operands[0]

    def _end_operand(self) -> None:
        if self.run:
            operand = _operand(phrase_of(self.run, self.line))
            if self.has_operand:
                raise ParseError(
                    operand,
                    titled("missing-operator", "an operator is missing before this"),
                    tr('Join the two parts, with "and" or "or".'),
                )
            self.operands.append(operand)
            self.run, self.has_operand = [], True

    def _take(self, operator: Operator, word: Word) -> None:
        if self.has_operand:
            if operator.position == "prefix":
                raise ParseError(
                    word,
                    titled("misplaced-not", '"{word}" goes before a condition', word=word.plain),
                    tr('Write "not <a = b>" or "a != b".'),
                )
            self._apply_down_to(Precedence(operator.precedence + 1))
            if self.pending and self.pending[-1][0].precedence == operator.precedence == Precedence.COMPARISON:
                raise ParseError(
                    word,
                    titled("chained-comparison", "only two things can be compared at once"),
                    tr('Write it as "a < b and b < c".'),
                )
            self._apply_down_to(operator.precedence)
            self.pending.append((operator, word))
            if operator.position == "postfix":
                self._apply_down_to(operator.precedence)
            else:
                self.has_operand = False
        elif operator.position == "prefix" or word.plain == "-":
            self.pending.append((_MINUS_SIGN if word.plain == "-" else operator, word))
        elif self.pending and self.pending[-1][1].plain + word.plain == ">=" and self.pending[-1][1].end == word.start:
            # The lexer leaves these two apart, because a > may close a bracket.
            self.pending[-1] = (vocabulary().operators[">="], Word(word.start - 1, word.end, ">="))
        else:
            hint = tr('Put a number or a name before it. To add one to a variable, write "x += 1".')
            if self.pending and self.pending[-1][1].plain + word.plain == "**":
                hint = tr('Scratch has no powers. For a square, write "x * x".')
            elif self.pending and self.pending[-1][1].plain + word.plain in ("===", "!=="):
                hint = tr('To compare, write "a = b" or "a != b".')
            raise ParseError(word, titled("missing-operand", '"{word}" has nothing before it', word=word.plain), hint)

    def _apply_down_to(self, precedence: Precedence) -> None:
        while self.pending and self.pending[-1][0].precedence >= precedence:
            operator, word = self.pending.pop()
            count = 2 if operator.position == "infix" else 1
            operands = tuple(self.operands[-count:])
            start, end = min(word.start, operands[0].start), max(word.end, operands[-1].end)
            node: Node = Operation(start, end, operator.opcode, operands)
            if operator is _MINUS_SIGN:
                node = negative(operands[0], word)
            elif operator.negated:
                node = Operation(start, end, "operator_not", (node,))
            self.operands[-count:] = [node]
