"""Type and range inference: which Python values each expression can have, and so where it needs a cast.

It uses the compiler's solver, with finer facts that matter only in Python: int or float, magnitude, and which strings.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntFlag, auto
from functools import cache, lru_cache, reduce
from math import ceil, log2
from operator import or_
from typing import Any, NamedTuple

from blockvm import limits, model
from blockvm.interpreter.blocks import data, looks, music, operators, sensing
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.inference import Flow, Holder, solve
from blockvm.interpreter.values import Numeral, parse_number, to_number, to_value
from blockvm.tools.api.binding import WHOLE
from blockvm.tools.api.values import BLANK, ORDINARY, ORDINARY_BITS, READING_BITS, SMALL_BITS
from blockvm.tools.formats.conventions import plain_number
from blockvm.tools.teach.exporter import nodes
from blockvm.tools.teach.exporter.bounds import Bounds
from blockvm.tools.teach.exporter.flags import memoized
from blockvm.tools.teach.exporter.loops import whole_constant
from blockvm.tools.teach.exporter.traversal import statements_in
from blockvm.tools.teach.exporter.uses import ARITHMETIC, Use, Uses

OVERFLOW_BITS = 1000
ARGUMENT_BITS = 450
"""An argument with more bits is cast, or recursion could make it grow without bound."""
VARIABLE_BITS = 200
"""A variable or list whose values can have more bits becomes a `ScratchVariable` or `ScratchList`."""
EXACT_BITS = 53
RUN_BITS = 36
"""No run is long enough to change one variable 2**RUN_BITS times."""
LENGTH_BITS = log2(limits.TEXT_LENGTH)
MAX_WORDS = 100
OPERATORS = (*ARITHMETIC, operators.less_than, operators.greater_than, operators.equals)
ROUNDING = (operators.FUNCTIONS["floor"], operators.FUNCTIONS["ceiling"], operators.rounded)


@memoized
class Kind(IntFlag):
    NONE = 0
    INT = auto()
    FLOAT = auto()
    BOOL = auto()
    BLANK = auto()
    WORD = auto()
    """Text that does not read as a number."""
    TEXT = auto()
    NUMERAL = auto()
    """Any text, wrapped by `numeral`."""

    WHOLE = INT | BOOL
    COUNTABLE = INT | FLOAT | BOOL | BLANK | NUMERAL
    """Python's arithmetic and comparisons give Scratch's results for these."""
    STRING = BLANK | WORD | TEXT


class Facts(NamedTuple):
    kinds: Kind = Kind.NONE
    bits: float = 0
    """Its magnitude is below 2 to this power, unless it is an `Extreme`."""
    int_bits: float = 0
    """The same bound, for its int values alone."""
    words: frozenset[str] | None = frozenset()
    """Every string that it can be, or None if they are not known."""
    nonzero: bool = True
    """It is certainly a finite number far enough from 0 to divide by."""
    positive: bool = True
    """Meaningful only if `nonzero` is true."""

    def __or__(self, other: Facts) -> Facts:
        if self == other:
            return self
        words = None if self.words is None or other.words is None else self.words | other.words
        return Facts(
            self.kinds | other.kinds,
            max(self.bits, other.bits),
            max(self.int_bits, other.int_bits),
            words if words is None or len(words) <= MAX_WORDS else None,
            self.nonzero and other.nonzero,
            self.positive and other.positive,
        )

    def only(self, kinds: Kind) -> bool:
        return self.kinds | kinds == kinds


UNSET = Facts()
NUMBER = Facts(Kind.FLOAT, ORDINARY_BITS, nonzero=False)
SMALL_COUNT = Facts(Kind.INT, SMALL_BITS, SMALL_BITS, nonzero=False)
SMALL_READING = Facts(Kind.INT, READING_BITS, READING_BITS, nonzero=False)
TRUTH = Facts(Kind.BOOL, nonzero=False)
NOTHING = Facts(Kind.BLANK, nonzero=False)
TEXT = Facts(Kind.TEXT, words=None, nonzero=False)
LETTER = TEXT._replace(kinds=Kind.WORD)


@lru_cache(maxsize=1024, typed=True)
def facts_of_literal(value: Any) -> Facts:
    if value is BLANK or type(value) is bool:
        return NOTHING if value is BLANK else TRUTH
    if type(value) is str:
        number = parse_number(value)
        return Facts(Kind.TEXT if number == number else Kind.WORD, words=frozenset([value]), nonzero=False)
    if type(value) is Numeral or not abs(value) < ORDINARY:
        return NUMBER
    bits, is_int = log2(max(abs(value), 1)), type(value) is int
    return Facts(
        Kind.INT if is_int else Kind.FLOAT, bits, bits * is_int, frozenset(), abs(value) > 1 / ORDINARY, value > 0
    )


class ArithmeticPlan(NamedTuple):
    """How to write one arithmetic operation."""

    facts: Facts
    is_operator: bool = True
    """If not, it is a call of `divide` or `mod`."""
    widen: bool = False
    """One operand must become a float, since ints would be more exact than Scratch, or lose the sign of a zero."""
    cast_large: bool = False
    """Large operands must go through `to_number`, since the result could overflow unnoticed."""


class Inference:
    def __init__(
        self, targets: list[ir.Target], project: model.Project, uses: Uses, bounds: Bounds, locals_: set[ir.Variable]
    ) -> None:
        self._uses, self._plain, self._in_range = uses, uses.plain, bounds.in_range
        names = (costume.name for target in project.targets for costume in target.costumes)
        self._costumes = reduce(or_, map(facts_of_literal, names), Facts())
        self.numerals = set() if self._plain else _answers_used_as_numbers(targets, uses)
        """The reads of `answer` that are cast once when stored, instead of at each use."""
        self._cache: dict[ir.Expression, Facts] = {}
        self._plans: dict[ir.Apply, ArithmeticPlan] = {}
        self.scratch_typed: set[Holder] = set() if self._plain else {*bounds.unbounded}
        """The holders that must be a `ScratchVariable` or `ScratchList`."""
        self._float_locals: set[Holder] = set()
        """The locals that can grow past 2**53, and so start as floats."""
        starts = {each: facts for each, facts in self._starting_facts(targets, project).items() if each not in locals_}
        inputs = cache(lambda value: list(self._holders_in(value)))
        for _ in range(2):
            self._facts, decided = dict(starts), len(self.scratch_typed) + len(self._float_locals)
            solve(uses.flows, inputs, self._absorb)
            # Changing a holder's representation leaves stale facts about the others, so that needs a second pass.
            if len(self.scratch_typed) + len(self._float_locals) == decided:
                break
        self._forget()

    def _forget(self) -> None:
        self._cache.clear()
        self._plans.clear()

    def literal(self, constant: ir.Constant) -> Any:
        value = self._uses.literal(constant.value, self._uses.of[constant])
        return (
            float(value)
            if type(value) is int and self._uses.destinations.get(constant) in self._float_locals
            else value
        )

    def of(self, expression: ir.Expression) -> Facts:
        if isinstance(expression, ir.Constant):
            return facts_of_literal(self.literal(expression))
        if expression in self._cache:
            return self._cache[expression]
        if isinstance(expression, Holder):
            return self.held(expression)
        if isinstance(expression, ir.Result):
            return self.held(self._uses.returned[expression.call.procedure])
        assert isinstance(expression, ir.Apply)
        facts = self._result(expression)
        self._cache[expression] = facts._replace(bits=0, int_bits=0) if self._plain else facts
        return self._cache[expression]

    def held(self, holder: Holder) -> Facts:
        facts = self._facts.get(holder, UNSET)
        return _normalised(facts) if holder in self.scratch_typed else facts

    def operand(self, expression: ir.Expression) -> Facts:
        """Its facts after any cast to a number."""
        if isinstance(expression, ir.Constant):
            return facts_of_literal(plain_number(to_number(expression.value)))
        facts = self.of(expression)
        if self._plain and Kind.TEXT not in facts.kinds:
            return facts._replace(kinds=facts.kinds & Kind.COUNTABLE, words=frozenset())
        return facts if facts.only(Kind.COUNTABLE) else NUMBER

    def is_too_large(self, argument: ir.Expression) -> bool:
        return isinstance(argument, ir.Apply) and self.of(argument).bits > ARGUMENT_BITS

    def plan(self, application: ir.Apply) -> ArithmeticPlan:
        if application not in self._plans:
            self._plans[application] = self._new_plan(application)
        return self._plans[application]

    def _new_plan(self, application: ir.Apply) -> ArithmeticPlan:
        function, second = application.behaviour.function, application.arguments[1]
        left, right = map(self.operand, application.arguments)
        if self._plain:
            return ArithmeticPlan(NUMBER if function is operators.divide else Facts(_kinds(left, right), nonzero=False))
        signed = Use.DIVISOR in self._uses.of[application]
        if function is operators.mod:
            if signed or not (right.nonzero and right.positive):
                return ArithmeticPlan(NUMBER, is_operator=False)
            return ArithmeticPlan(Facts(_kinds(left, right), right.bits, right.int_bits, nonzero=False))
        if function is operators.divide:
            shrinks = isinstance(second, ir.Constant) and abs(to_number(second.value)) >= 1
            bits = left.bits + (0 if shrinks else ORDINARY_BITS)
            is_operator = right.nonzero and bits <= OVERFLOW_BITS
            return (
                ArithmeticPlan(NUMBER._replace(bits=bits)) if is_operator else ArithmeticPlan(NUMBER, is_operator=False)
            )
        destination = self._uses.destinations.get(application)
        if function is operators.multiply:
            bits, int_bits = left.bits + right.bits, left.int_bits + right.int_bits
        elif destination in application.arguments:
            total, step = (left, right) if destination is application.arguments[0] else (right, left)
            bits, int_bits = max(total.bits, step.bits + RUN_BITS), max(total.int_bits, step.int_bits + RUN_BITS)
        else:
            bits, int_bits = max(left.bits, right.bits) + 1, max(left.int_bits, right.int_bits) + 1
        # A local has no `ScratchVariable` to stop repeated multiplication from overflowing.
        compounds = (
            function is operators.multiply and type(destination) is nodes.Local and destination in application.arguments
        )
        if bits > (ARGUMENT_BITS if compounds else OVERFLOW_BITS):
            return ArithmeticPlan(NUMBER._replace(bits=2 * ORDINARY_BITS), cast_large=True)
        kinds = _kinds(left, right)
        loses_sign = signed and function is operators.multiply and not (left.nonzero and right.nonzero)
        # A single int operation whose result is converted at once gives the same as in floats.
        is_rounded = type(destination) in (ir.Variable, ir.List) or application in self._uses.in_number_slot
        if Kind.INT in kinds and ((int_bits > EXACT_BITS and not is_rounded) or loses_sign):
            return ArithmeticPlan(NUMBER._replace(bits=bits), widen=True)
        grows = function is operators.add and (left | right).nonzero and (left | right).positive
        return ArithmeticPlan(Facts(kinds, bits, int_bits * (Kind.INT in kinds), nonzero=grows))

    def is_floor_division(self, application: ir.Apply) -> bool:
        """Whether it is floor(a / b), and a // b gives the same."""
        match application.arguments:
            case [ir.Apply(behaviour=ir.Behaviour(function=operators.divide), arguments=[first, second])]:
                left, right = self.operand(first), self.operand(second)
                is_exact = right.nonzero and right.positive and left.int_bits < EXACT_BITS
                is_floor = application.behaviour.function is ROUNDING[0]
                return is_floor and (left | right).only(Kind.WHOLE) and (self._plain or is_exact)
        return False

    def is_number(self, reading: ir.Apply) -> bool:
        """Whether a plain export converts this answer or letter to a number."""
        use = self._uses.of[reading]
        if not self._plain or Use.OPERAND in use:
            return self._plain and (Use.LETTERS not in use or reading.behaviour.function is operators.letter_of)
        if reading.behaviour.function is sensing.answer or use & (Use.LETTERS | Use.ASSET | Use.KEY | Use.CONTENTS):
            return False
        whole = self.of(reading.arguments[1])
        return whole.only(Kind.INT | Kind.TEXT) and whole.words is not None and all(map(str.isdecimal, whole.words))

    def _result(self, application: ir.Apply) -> Facts:
        function, arguments = application.behaviour.function, application.arguments
        if function in ARITHMETIC:
            return self.plan(application).facts
        if function in (nodes.minimum, nodes.maximum):
            return self.of(arguments[0]) | self.of(arguments[1])
        if function is nodes.counting:
            return self._counter(*arguments)
        if function is nodes.letters:
            text = self.of(arguments[0])
            if not text.only(Kind.STRING) or text.words is None or max("".join(text.words), default="") > "\ud7ff":
                return TEXT
            return reduce(or_, map(facts_of_literal, set("".join(text.words))), Facts())
        if function is operators.absolute:
            facts = self.operand(arguments[0])
            return facts._replace(kinds=_kinds(facts, facts))
        if function in ROUNDING and (self._plain or self.is_floor_division(application)):
            bits = 0 if self._plain else self.operand(arguments[0]).bits
            return Facts(Kind.INT, bits, bits, nonzero=False)
        if function is operators.pick_random:
            start, end = map(self.of, arguments)
            bits = max(start.int_bits, end.int_bits)
            whole = Facts(Kind.INT & start.kinds & end.kinds, bits, bits, nonzero=False)
            return whole if start.only(Kind.INT) and end.only(Kind.INT) else whole | NUMBER
        if function is data.item_of:
            items = self.of(arguments[1])
            # `item` gives BLANK for empty text.
            is_there = application in self._in_range and items.words is not None and "" not in items.words
            return items if self._plain or is_there else items | NOTHING
        if function in (data.length_of_list, data.item_number, sensing.current):
            return SMALL_COUNT
        if function is operators.length_of:
            return SMALL_COUNT._replace(bits=LENGTH_BITS, int_bits=LENGTH_BITS)
        if function is operators.letter_of:
            return (SMALL_COUNT if self.is_number(application) else TEXT) if self._plain else NUMBER | NOTHING | LETTER
        if function is sensing.answer:
            if application in self.numerals:
                return Facts(Kind.NUMERAL, ORDINARY_BITS, words=None, nonzero=False)
            return NUMBER if self.is_number(application) else TEXT
        choice = arguments[0].value if arguments and isinstance(arguments[0], ir.Constant) else None
        if function in (looks.costume, looks.backdrop) and choice:
            return SMALL_COUNT if choice == "number" else self._costumes
        if function is sensing.property_of and choice not in (None, "costume name", "backdrop name"):
            facts = reduce(or_, map(self.held, self._uses.variables_read_by(application)), NUMBER)
            kinds = facts.kinds | Kind.TEXT if Kind.NUMERAL in facts.kinds else facts.kinds
            return facts._replace(kinds=kinds & ~Kind.INT, bits=ORDINARY_BITS, int_bits=0)
        if function is music.tempo:
            return (NUMBER | SMALL_READING)._replace(nonzero=True)
        if function in WHOLE:
            return NUMBER | (SMALL_READING if application.behaviour.takes_sprite else SMALL_COUNT)
        results = {ir.Type.BOOLEAN: TRUTH, ir.Type.NUMBER: NUMBER, ir.Type.FLOAT: NUMBER, ir.Type.TEXT: TEXT}
        return results.get(application.behaviour.result, NUMBER | TRUTH | TEXT)

    def _counter(self, start: ir.Expression, end: ir.Expression, step: ir.Expression) -> Facts:
        first, last, stride = map(self.operand, (start, end, step))
        is_whole = whole_constant(step) or (first | last | stride).only(Kind.WHOLE)
        kinds = _kinds(first, stride) if is_whole else Kind.FLOAT
        bits = max(first.bits, last.bits)
        int_bits = min(bits, max(first.int_bits, stride.bits + RUN_BITS)) * (Kind.INT in kinds)
        lowest = last if (whole_constant(step) or 0) < 0 else first | stride
        return Facts(kinds, bits, int_bits, nonzero=lowest.nonzero and lowest.positive)

    def _starting_facts(self, targets: list[ir.Target], project: model.Project) -> dict[Holder, Facts]:
        uses, starts = self._uses, dict[Holder, Facts]()
        sliders = {monitor.fields.get("VARIABLE") for monitor in project.monitors if monitor.mode == "slider"}
        sliders |= {*project.saved_variables()}
        for target in targets:
            for name, variable in target.variables.items():
                facts = facts_of_literal(uses.literal(to_value(target.source.variables[name]), uses.of[variable]))
                starts[variable] = facts | NUMBER | SMALL_COUNT if name in sliders else facts
            for name, items in target.lists.items():
                distinct = {(type(item), item) for item in target.source.lists[name]}
                literals = [uses.starting_item(item, items) for _, item in distinct]
                blank = "" if self._plain else BLANK
                starts[items] = reduce(
                    or_, (facts_of_literal(blank if each == "" else each) for each in literals), Facts()
                )
                if not self._plain and any(type(each) is float and not abs(each) < ORDINARY for each in literals):
                    self.scratch_typed.add(items)
        for statement in statements_in(targets):
            if type(statement) is ir.ForEach:
                counts = Facts(Kind.INT, RUN_BITS, RUN_BITS)
                starts[statement.variable] = starts.get(statement.variable, Facts()) | counts
        return starts

    def _holders_in(self, value: ir.Expression) -> Iterator[ir.Expression]:
        for part in ir.parts_of(value):
            if isinstance(part, Holder):
                yield part
            elif isinstance(part, ir.Result):
                yield self._uses.returned[part.call.procedure]
            elif isinstance(part, ir.Apply) and part.behaviour.function is sensing.property_of:
                yield from self._uses.variables_read_by(part)

    def _absorb(self, flow: Flow) -> bool:
        value, holder = flow
        self._forget()
        facts = NUMBER if isinstance(holder, ir.Parameter) and self.is_too_large(value) else self.of(value)
        before = self.held(holder)
        self._facts[holder] = facts = _union(self._facts.get(holder, UNSET), facts)
        is_large = facts.bits > VARIABLE_BITS or facts.int_bits > EXACT_BITS
        if is_large and not self._plain and not isinstance(holder, ir.Parameter | nodes.Local):
            self.scratch_typed.add(holder)
        elif isinstance(holder, nodes.Local) and isinstance(value, ir.Apply) and holder in value.arguments:
            self._float_locals.update([holder] * (value.behaviour.function in ARITHMETIC and self.plan(value).widen))
        return self.held(holder) != before


def _answers_used_as_numbers(targets: list[ir.Target], uses: Uses) -> set[ir.Expression]:
    answers: dict[Holder, list[ir.Expression]] = defaultdict(list)
    for value, holder in uses.flows:
        if (
            isinstance(value, ir.Apply)
            and value.behaviour.function is sensing.answer
            and Use.OPERAND in uses.of[holder]
        ):
            answers[holder].append(value)
    lines: Counter[ir.Expression] = Counter()
    for statement in statements_in(targets) if answers else ():
        operations = (each for each in ir.expressions_of(statement) if isinstance(each, ir.Apply))
        lines.update({part for each in operations if each.behaviour.function in OPERATORS for part in each.arguments})
    worth_it = (holder for holder in answers if isinstance(holder, ir.List) or lines[holder] >= len(answers[holder]))
    return {answer for holder in worth_it for answer in answers[holder]}


def equality_agrees(one: Facts, other: Facts) -> bool:
    """Whether == agrees with Scratch, which reads text as a number if it can, and ignores letter case."""
    return _equality_agrees_one_way(one, other) or _equality_agrees_one_way(other, one)


def _equality_agrees_one_way(one: Facts, other: Facts) -> bool:
    if one.only(Kind.COUNTABLE):
        return Kind.TEXT not in other.kinds and not (Kind.BOOL in one.kinds and Kind.WORD in other.kinds)
    if one.kinds != Kind.WORD or one.words is None or any(max(word, default="") > "\ud7ff" for word in one.words):
        return False
    cased = {word.lower(): word for word in one.words if word.lower() != word.upper()}
    if not cased:
        return True
    if other.words is None or (Kind.BOOL in other.kinds and cased.keys() & {"true", "false"}):
        return False
    return all(cased.get(word.lower(), word) == word for word in one.words | other.words)


@lru_cache(maxsize=1024)
def _union(held: Facts, facts: Facts) -> Facts:
    """Rounds magnitudes up, so that the solver reaches its fixed point in fewer steps."""
    bits = ceil(facts.bits / 4) * 4 if facts.bits <= EXACT_BITS else ceil(facts.bits / 50) * 50
    return held | facts._replace(bits=bits, int_bits=ceil(facts.int_bits / 2) * 2)


@lru_cache(maxsize=1024)
def _normalised(facts: Facts) -> Facts:
    kinds = facts.kinds | Kind.FLOAT if facts.int_bits > SMALL_BITS else facts.kinds
    return facts._replace(kinds=kinds, bits=min(facts.bits, ORDINARY_BITS), int_bits=min(facts.int_bits, SMALL_BITS))


def _kinds(left: Facts, right: Facts) -> Kind:
    if not left.kinds or not right.kinds:
        return Kind.NONE
    whole = Kind.INT if left.kinds & Kind.WHOLE and right.kinds & Kind.WHOLE else Kind.NONE
    return whole if left.only(Kind.WHOLE) and right.only(Kind.WHOLE) else whole | Kind.FLOAT
