"""The intermediate representation (IR) that every back end starts from: statements over typed expressions."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cache
from typing import Any, TypeVar

from blockvm import model
from blockvm.arithmetic import MaybeNaN
from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.runtime.thread import Sleep
from blockvm.interpreter.values import Color, Numeral, Value, number_or_nan, to_boolean, to_color, to_number, to_text

MIN_PROBABILITY = 1 / 64


class Type(Flag):
    """A set of the types that a value can have."""

    NONE = 0
    NUMBER = auto()
    NAN = auto()
    NUMERAL = auto()
    """Text that is stored as a `Numeral`."""
    TEXT = auto()
    BOOLEAN = auto()

    FLOAT = NUMBER | NAN
    COUNTABLE = NUMBER | NUMERAL
    """Arithmetic and comparisons need no cast for these."""
    NUMERIC = NUMBER | NAN | NUMERAL
    ANY = NUMBER | NAN | NUMERAL | TEXT | BOOLEAN

    @staticmethod
    def of(value: Value) -> Type:
        return Type.NAN if value != value else _TYPES_OF_VALUES[type(value)]


_TYPES_OF_VALUES = {float: Type.NUMBER, Numeral: Type.NUMERAL, str: Type.TEXT, bool: Type.BOOLEAN}
_TYPES_OF_RESULTS: dict[object, Type] = {**_TYPES_OF_VALUES, MaybeNaN: Type.FLOAT, Value: Type.ANY}  # type: ignore[dict-item]

Cast = Callable[[Value], Value]
_CASTS: dict[object, Cast] = {float: to_number, str: to_text, bool: to_boolean, Color: to_color}
CAST_RESULTS = {cast: _TYPES_OF_VALUES[type(cast(0.0))] for cast in _CASTS.values()}


@dataclass(frozen=True, eq=False, slots=True)
class Behaviour:
    """A block's Python function, and what its signature says."""

    function: Callable[..., Any]
    takes_sprite: bool
    casts: tuple[Cast | None, ...]
    """One for each slot. None passes a value or a list as it is."""
    result: Type
    waits: bool
    sleeps: bool

    @staticmethod
    @cache
    def of(function: Callable[..., Any]) -> Behaviour:
        parameters = dict(function.__annotations__)
        result = parameters.pop("return")
        takes_sprite = parameters.pop("sprite", None) is not None
        casts = tuple(_CASTS.get(annotation) for annotation in parameters.values())
        waits = inspect.isgeneratorfunction(function)
        return Behaviour(
            function, takes_sprite, casts, _TYPES_OF_RESULTS.get(result, Type.NONE), waits, result is Sleep
        )


@dataclass(eq=False, slots=True)
class Constant:
    value: Value
    type: Type = field(init=False)

    def __post_init__(self) -> None:
        self.type = Type.of(self.value)


@dataclass(eq=False, slots=True)
class Variable:
    """As an expression, it reads the variable. Its type covers every value that the variable ever holds."""

    name: str
    shared: bool
    type: Type = Type.NONE
    is_extended: bool = False
    """Some statement appends or prepends to its text."""


@dataclass(eq=False, slots=True)
class List:
    name: str
    shared: bool
    type: Type = Type.NONE


@dataclass(eq=False, slots=True)
class Parameter:
    name: str
    type: Type = Type.NONE


@dataclass(eq=False, slots=True)
class Resolved:
    """An object of the running project, such as a sprite, that `shortcuts.py` looked up at compile time."""

    thing: object
    type: Type = Type.NONE


@dataclass(eq=False, slots=True)
class Apply:
    """A call of a block's behaviour. Back ends cast each argument whose type needs it."""

    behaviour: Behaviour
    arguments: list[Expression]
    type: Type


@dataclass(eq=False, slots=True)
class Result:
    """A custom block as a reporter."""

    call: Call

    @property
    def type(self) -> Type:
        return self.call.procedure.result.type


Expression = Constant | Variable | List | Parameter | Resolved | Apply | Result
RETURNED = Variable("returned", shared=True, type=Type.ANY)
"""The `result` of every procedure that is never used as a reporter."""


@dataclass(eq=False, slots=True)
class Statement:
    source: model.Block
    calls: Sequence[Call] = field(default=(), kw_only=True)
    """The calls of the `Result` expressions in its own slots."""


@dataclass(eq=False, slots=True)
class Do(Statement):
    action: Apply


@dataclass(eq=False, slots=True)
class Assign(Statement):
    variable: Variable
    value: Expression


@dataclass(eq=False, slots=True)
class If(Statement):
    condition: Expression
    then: list[Statement]
    otherwise: list[Statement]


@dataclass(eq=False, slots=True)
class Loop(Statement):
    """With screen refresh it yields at the end of each iteration."""

    body: list[Statement]


@dataclass(eq=False, slots=True)
class Repeat(Loop):
    times: Expression


@dataclass(eq=False, slots=True)
class While(Loop):
    condition: Expression


@dataclass(eq=False, slots=True)
class ForEach(Loop):
    """Counts from 1 while the limit, which is read again for each iteration, has not been reached."""

    variable: Variable
    limit: Expression
    done: Expression = field(default_factory=lambda: Constant(0.0))
    """The iterations that have already run, when machine code takes over a running loop."""


@dataclass(eq=False, slots=True)
class WaitUntil(Statement):
    condition: Expression


@dataclass(eq=False, slots=True)
class Call(Statement):
    procedure: Procedure
    arguments: list[Expression]


@dataclass(eq=False, slots=True)
class Return(Statement):
    value: Expression | None = None
    result: Variable = RETURNED


@dataclass(eq=False, slots=True)
class Procedure:
    """A custom block, or the script under a hat."""

    owner: Target
    source: model.Block
    parameters: list[Parameter] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    no_refresh: bool = False
    part_of: Procedure | None = None
    """If this is a region that a back end outlined, the procedure that it came from.

    A region tells its caller whether it ran a `Return`.
    """
    result: Variable = RETURNED
    """Where back ends hand a value from `Return` to `Result`. No other script can run between the two."""

    @property
    def whole(self) -> Procedure:
        return self.part_of or self

    def part(self, body: list[Statement], *more_parameters: Parameter) -> Procedure:
        return Procedure(self.owner, self.source, [*self.parameters, *more_parameters], body, part_of=self.whole)


@dataclass(eq=False, slots=True)
class Script:
    procedure: Procedure
    option: str
    """The key, message or backdrop that its hat waits for, if any."""
    condition: Apply | None


@dataclass(eq=False, slots=True)
class Target:
    source: model.Target = field(repr=False)
    scripts: list[Script] = field(default_factory=list, repr=False)
    procedures: dict[str, Procedure] = field(default_factory=dict, repr=False)
    variables: dict[str, Variable] = field(default_factory=dict, repr=False)
    lists: dict[str, List] = field(default_factory=dict, repr=False)
    cloned: bool = False

    def all_procedures(self) -> list[Procedure]:
        return [*(script.procedure for script in self.scripts), *self.procedures.values()]


def apply(function: Callable[..., Any], *arguments: Expression) -> Apply:
    behaviour = Behaviour.of(function)
    return Apply(behaviour, list(arguments), behaviour.result)


def walk(body: list[Statement]) -> Iterator[Statement]:
    """Every statement of a body, including nested ones, in reading order."""
    pending = body[::-1]
    while pending:
        yield (statement := pending.pop())
        if statement.calls or isinstance(statement, (If, Loop)):
            pending += reversed(inside(statement))


def inside(statement: Statement) -> list[Statement]:
    if isinstance(statement, If):
        return [*statement.calls, *statement.then, *statement.otherwise]
    return [*statement.calls, *statement.body] if isinstance(statement, Loop) else [*statement.calls]


def expressions_of(statement: Statement) -> Iterator[Expression]:
    """Every expression in a statement's own slots, however deep."""
    match statement:
        case Do(action=only) | Assign(value=only) | Repeat(times=only) | ForEach(limit=only):
            return parts_of(only)
        case If(condition=only) | While(condition=only) | WaitUntil(condition=only):
            return parts_of(only)
        case Return(value=value) if value:
            return parts_of(value)
    return parts_of(*statement.arguments) if isinstance(statement, Call) else parts_of()


def parts_of(*expressions: Expression) -> Iterator[Expression]:
    pending = list(expressions)
    while pending:
        yield (expression := pending.pop())
        if type(expression) is Apply:
            pending += expression.arguments


AnyStatement = TypeVar("AnyStatement", bound=Statement)


def with_calls(statement: AnyStatement) -> AnyStatement:
    statement.calls = [part.call for part in expressions_of(statement) if isinstance(part, Result)]
    return statement


def expressions_in(body: list[Statement]) -> Iterator[Expression]:
    return (expression for statement in walk(body) for expression in expressions_of(statement))


def assigned_in(body: list[Statement]) -> Iterator[Variable]:
    return (statement.variable for statement in walk(body) if isinstance(statement, Assign | ForEach))


def own_size(statement: Statement) -> int:
    """The number of blocks in a statement, not counting nested statements."""
    return 1 + sum(1 for _ in expressions_of(statement))


def size_of(body: list[Statement]) -> int:
    """Roughly how many blocks a body has."""
    return sum(map(own_size, walk(body)))


def cost_of(body: list[Statement], weights: Mapping[object, int] | None = None) -> int:
    """Estimates how many blocks one pass through a body runs, not counting loop bodies or callees.

    `weights` gives the extra cost of slow behaviours, in blocks.
    """
    cost, pending = 1.0, [(statement, 1.0) for statement in body]
    while pending:
        statement, probability = pending.pop()
        parts = list(expressions_of(statement))
        cost += probability * (1 + len(parts))
        if weights:
            cost += probability * sum(weights.get(part.behaviour.function, 0) for part in parts if type(part) is Apply)
        if isinstance(statement, If) and probability > MIN_PROBABILITY:
            pending += [(inner, probability / 2) for inner in inside(statement)]
    return int(cost)


def appended(statement: Assign) -> list[Expression]:
    """For `x = join(x, a, b)`, the pieces `a` and `b`. Empty for an assignment of any other form."""
    first, *rest = _joined(statement.value)
    return rest if first is statement.variable and first not in rest and not statement.calls else []


def prepended(statement: Assign) -> list[Expression]:
    *rest, last = _joined(statement.value)
    return rest if last is statement.variable and last not in rest and not statement.calls else []


def _joined(expression: Expression) -> list[Expression]:
    pieces, pending = [], [expression]
    while pending:
        if isinstance(piece := pending.pop(), Apply) and piece.behaviour.function is operators.join:
            pending += reversed(piece.arguments)
        else:
            pieces.append(piece)
    return pieces


def compared_word(comparison: Apply) -> tuple[Expression, str] | None:
    """For `=` with a non-numeric constant on one side: the other side, and the constant in lower case."""
    if comparison.behaviour.function is operators.equals:
        for word, other in comparison.arguments, reversed(comparison.arguments):
            if isinstance(word, Constant) and (number := number_or_nan(word.value)) != number:
                return other, to_text(word.value).lower()
    return None


def constant_text(expression: Expression) -> str | None:
    return to_text(expression.value) if isinstance(expression, Constant) else None


def makes_call(expression: Expression) -> bool:
    return any(isinstance(part, Result) for part in parts_of(expression))


def has_effects(expression: Expression) -> bool:
    """Scratch evaluates both sides of `and` and `or`, so only a side with no effects may be skipped."""
    return any(isinstance(part, Result) or _may_draw_at_random(part) for part in parts_of(expression))


def _may_draw_at_random(part: Expression) -> bool:
    if not isinstance(part, Apply):
        return False
    if part.behaviour.function is data.item_of:
        return Type.TEXT in part.arguments[0].type
    return part.behaviour.function in (operators.pick_random, operators.random_between, data.random_position)
