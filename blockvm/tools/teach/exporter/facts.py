"""Finds which Python values each expression can have, and so where a cast is needed.

The compiler's own inference cannot serve: there a typed 3 is text, and here it is an int wherever `uses` allows. This
one also follows what only plain Python cares about: int or float, how large, and which words.
"""

from __future__ import annotations

from collections import defaultdict
from enum import IntFlag, auto
from functools import reduce
from math import ceil, log2
from operator import or_
from typing import Any, NamedTuple

from blockvm import model
from blockvm.interpreter.blocks import data, looks, operators, sensing
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.values import Numeral, parse_number, to_number, to_value
from blockvm.tools.api.values import BLANK, ORDINARY, ORDINARY_BITS
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.teach.exporter.uses import ARITHMETIC, Holder, Use, Uses

OVERFLOW_BITS = 1000
ARGUMENT_BITS = 450
"""A larger argument is cast, or a recursion could make it grow without end."""
EXACT_BITS = 53
STEP_BITS = 20
COUNTER_BITS = 48
"""No run is long enough to count past this in steps below 2**STEP_BITS."""
MOST_WORDS = 100


class Kind(IntFlag):
    NONE = 0
    INT = auto()
    FLOAT = auto()
    BOOL = auto()
    BLANK = auto()
    WORD = auto()
    """Text that does not read as a number."""
    TEXT = auto()

    WHOLE = INT | BOOL
    COUNTABLE = INT | FLOAT | BOOL | BLANK
    """Python's arithmetic and comparisons treat it as Scratch does."""


class Facts(NamedTuple):
    kinds: Kind = Kind.NONE
    bits: float = 0
    """It is below 2 to this power, unless it is an `Extreme`."""
    int_bits: float = 0
    """The same, for when it is an int."""
    words: frozenset[str] | None = frozenset()
    """Every text that it can be, if those are known."""
    nonzero: bool = True
    """It is an ordinary number, which Python can divide by."""

    def __or__(self, other: Facts) -> Facts:
        words = None if self.words is None or other.words is None else self.words | other.words
        return Facts(
            self.kinds | other.kinds,
            max(self.bits, other.bits),
            max(self.int_bits, other.int_bits),
            words if words is None or len(words) <= MOST_WORDS else None,
            self.nonzero and other.nonzero,
        )

    def only(self, kinds: Kind) -> bool:
        return self.kinds | kinds == kinds


NUMBER = Facts(Kind.FLOAT, ORDINARY_BITS, nonzero=False)
SMALL_COUNT = Facts(Kind.INT, 24, 24, nonzero=False)
TRUTH = Facts(Kind.BOOL, nonzero=False)
NOTHING = Facts(Kind.BLANK, nonzero=False)
TEXT = Facts(Kind.TEXT, words=None, nonzero=False)
LETTER = TEXT._replace(kinds=Kind.WORD)


def facts_of_literal(value: Any) -> Facts:
    if value is BLANK or type(value) is bool:
        return NOTHING if value is BLANK else TRUTH
    if type(value) is str:
        number = parse_number(value)
        return Facts(Kind.TEXT if number == number else Kind.WORD, words=frozenset([value]), nonzero=False)
    if type(value) is Numeral or not abs(value) < ORDINARY:
        return NUMBER
    bits, is_int = log2(max(abs(value), 1)), type(value) is int
    return Facts(Kind.INT if is_int else Kind.FLOAT, bits, bits * is_int, nonzero=abs(value) > 1 / ORDINARY)


class Sum(NamedTuple):
    """How to write one step of arithmetic."""

    facts: Facts
    is_operator: bool = True
    """Otherwise it is a call of `divide` or `mod`."""
    widen: bool = False
    """One side must be made a float, since ints would be too exact, or lose the sign of a zero."""
    tame: bool = False
    """Both sides must be cast, since it could overflow unnoticed."""


class Inference:
    def __init__(self, targets: list[ir.Target], project: model.Project, uses: Uses) -> None:
        self._uses = uses
        self._costumes = frozenset(costume.name for target in project.targets for costume in target.costumes)
        self._cache: dict[ir.Expression, Facts] = {}
        starts = self._starting_facts(targets, project)
        self._solve(starts)
        # Parameters still bear the trace of variables that only seemed whole at first.
        self._solve(starts | {each: self.held(each) for each in starts if isinstance(each, ir.Variable)})

    def of(self, expression: ir.Expression) -> Facts:
        if isinstance(expression, ir.Constant):
            return facts_of_literal(self._uses.literal(expression.value, self._uses.of[expression]))
        if isinstance(expression, Holder):
            return self.held(expression)
        assert isinstance(expression, ir.Apply)
        if expression not in self._cache:
            self._cache[expression] = self._result(expression)
        return self._cache[expression]

    def held(self, holder: Holder) -> Facts:
        """A variable or list makes floats of ints, unless it is a variable that only ever holds small ones."""
        self._read.add(holder)
        facts = self._facts.get(holder, Facts())
        if isinstance(holder, ir.Parameter):
            return facts
        most_bits = STEP_BITS if Use.MULTIPLIED in self._uses.of[holder] else COUNTER_BITS
        if isinstance(holder, ir.Variable) and facts.kinds == Kind.INT and facts.int_bits <= most_bits:
            return facts
        kinds = facts.kinds & ~Kind.INT | Kind.FLOAT if Kind.INT in facts.kinds else facts.kinds
        return Facts(kinds, ORDINARY_BITS, 0, facts.words, facts.nonzero)

    def operand(self, expression: ir.Expression) -> Facts:
        """Once it is cast to a number, if it has to be."""
        if isinstance(expression, ir.Constant):
            return facts_of_literal(plain_number(to_number(expression.value)))
        facts = self.of(expression)
        return facts if facts.only(Kind.COUNTABLE) else NUMBER

    def is_too_large(self, argument: ir.Expression) -> bool:
        return isinstance(argument, ir.Apply) and self.of(argument).bits > ARGUMENT_BITS

    def sum(self, application: ir.Apply) -> Sum:
        function, divisor = application.behaviour.function, application.arguments[1]
        left, right = map(self.operand, application.arguments)
        signed = Use.DIVISOR in self._uses.of[application]
        if function is operators.mod:
            is_positive = right.nonzero and isinstance(divisor, ir.Constant) and to_number(divisor.value) > 0
            if signed or not is_positive:
                return Sum(NUMBER, is_operator=False)
            return Sum(Facts(_kinds(left, right), right.bits, right.int_bits, nonzero=False))
        if function is operators.divide:
            bits = left.bits + ORDINARY_BITS
            is_operator = right.nonzero and bits <= OVERFLOW_BITS
            return Sum(NUMBER._replace(bits=bits)) if is_operator else Sum(NUMBER, is_operator=False)
        if function is operators.multiply:
            bits, int_bits = left.bits + right.bits, left.int_bits + right.int_bits
        elif any(
            isinstance(each, ir.Constant) and self.operand(each).bits < STEP_BITS for each in application.arguments
        ):
            bits, int_bits = max(left.bits, right.bits, ORDINARY_BITS), max(left.int_bits, right.int_bits, COUNTER_BITS)
        else:
            bits, int_bits = max(left.bits, right.bits) + 1, max(left.int_bits, right.int_bits) + 1
        if bits > OVERFLOW_BITS:
            return Sum(NUMBER._replace(bits=2 * ORDINARY_BITS), tame=True)
        kinds = _kinds(left, right)
        loses_sign = signed and function is operators.multiply and not (left.nonzero and right.nonzero)
        if Kind.INT in kinds and (int_bits > EXACT_BITS or loses_sign):
            return Sum(NUMBER._replace(bits=max(bits, ORDINARY_BITS)), widen=True)
        return Sum(Facts(kinds, bits, int_bits * (Kind.INT in kinds), nonzero=False))

    def _result(self, application: ir.Apply) -> Facts:
        function, arguments = application.behaviour.function, application.arguments
        if function in ARITHMETIC:
            return self.sum(application).facts
        if function is operators.absolute:
            facts = self.operand(arguments[0])
            return facts._replace(kinds=_kinds(facts, facts))
        if function is operators.pick_random:
            start, end = map(self.of, arguments)
            whole = Facts(Kind.INT & start.kinds & end.kinds, 0, max(start.int_bits, end.int_bits), nonzero=False)
            return whole._replace(bits=EXACT_BITS) if start.only(Kind.INT) and end.only(Kind.INT) else whole | NUMBER
        if function is data.item_of:
            return self.of(arguments[1]) | NOTHING
        if function is data.length_of_list:
            return SMALL_COUNT
        if function is operators.letter_of:
            return NUMBER | NOTHING | LETTER
        choice = arguments[0].value if arguments and isinstance(arguments[0], ir.Constant) else None
        if function in (looks.costume, looks.backdrop) and choice:
            return SMALL_COUNT if choice == "number" else TEXT._replace(words=self._costumes)
        if function is sensing.property_of and choice not in (None, "costume name", "backdrop name"):
            facts = reduce(or_, map(self.held, self._uses.variables_read_by(application)), NUMBER)
            return facts._replace(kinds=facts.kinds & ~Kind.INT, int_bits=0)
        results = {ir.Type.BOOLEAN: TRUTH, ir.Type.NUMBER: NUMBER, ir.Type.FLOAT: NUMBER, ir.Type.TEXT: TEXT}
        return results.get(application.behaviour.result, NUMBER | TRUTH | TEXT)

    def _starting_facts(self, targets: list[ir.Target], project: model.Project) -> dict[Holder, Facts]:
        uses, starts = self._uses, dict[Holder, Facts]()
        sliders = {monitor.fields.get("VARIABLE") for monitor in project.monitors if monitor.mode == "slider"}
        for target in targets:
            for name, variable in target.variables.items():
                facts = facts_of_literal(uses.literal(to_value(target.source.variables[name]), uses.of[variable]))
                starts[variable] = facts | NUMBER if name in sliders else facts
            for name, items in target.lists.items():
                distinct = {(type(item), item) for item in target.source.lists[name]}
                literals = (uses.starting_item(item, items) for _, item in distinct)
                starts[items] = reduce(
                    or_, (facts_of_literal(BLANK if each == "" else each) for each in literals), Facts()
                )
        for statement in (each for target in targets for p in target.all_procedures() for each in ir.walk(p.body)):
            if isinstance(statement, ir.ForEach):
                starts[statement.variable] |= NUMBER
        return starts

    def _solve(self, starts: dict[Holder, Facts]) -> None:
        self._facts = dict(starts)
        readers: dict[Holder, dict[tuple[ir.Expression, Holder], None]] = defaultdict(dict)
        pending = {(source, holder): None for holder, sources in self._uses.inflows.items() for source in sources}
        self._read: set[Holder] = set()
        while pending:
            flows, pending = pending, {}
            for source, holder in flows:
                self._cache.clear()
                self._read.clear()
                facts = NUMBER if isinstance(holder, ir.Parameter) and self.is_too_large(source) else self.of(source)
                for read in self._read:
                    readers[read][source, holder] = None
                # Coarse steps bring the search to an end sooner.
                before = self._facts.get(holder, Facts())
                facts = before | facts._replace(bits=ceil(facts.bits / 50) * 50, int_bits=ceil(facts.int_bits / 4) * 4)
                if facts != before:
                    seen = self.held(holder)
                    self._facts[holder] = facts
                    pending |= readers[holder] if self.held(holder) != seen else {}
        self._cache.clear()


def _kinds(left: Facts, right: Facts) -> Kind:
    if not left.kinds or not right.kinds:
        return Kind.NONE
    whole = Kind.INT if left.kinds & Kind.WHOLE and right.kinds & Kind.WHOLE else Kind.NONE
    return whole if left.only(Kind.WHOLE) and right.only(Kind.WHOLE) else whole | Kind.FLOAT
