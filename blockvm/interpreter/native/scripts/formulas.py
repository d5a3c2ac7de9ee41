"""Arithmetic in machine code.

Scratch turns NaN into 0 at each step. Optimised code works a formula out with no casts, and again with them only if
it gives NaN.
"""

from collections.abc import Callable
from math import frexp, inf, nextafter
from typing import NamedTuple

from blockvm.arithmetic import floor
from blockvm.interpreter.blocks import operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.assembly import ZERO, double
from blockvm.interpreter.native.scripts.writer import Pair, Writer
from blockvm.interpreter.values import to_number

ARITHMETIC: dict[object, str] = {
    operators.add: "fadd",
    operators.subtract: "fsub",
    operators.multiply: "fmul",
    operators.divide: "fdiv",
}
PROPAGATE_NAN: set[object] = {operators.FUNCTIONS[name] for name in ("abs", "floor", "ceiling", "sqrt")}


class Speculation(NamedTuple):
    """A value worked out on the assumption that no step gave NaN, which every later step would pass on."""

    guess: Pair
    redo: Callable[[], str] | None
    """Writes the slow path: the formula with every cast. None if there is nothing to cast."""
    type: Type

    @property
    def is_number(self) -> bool:
        return self.redo is None and self.type in Type.COUNTABLE

    def redone(self) -> Pair:
        return Pair(self.redo()) if self.redo else self.guess


class Formulas:
    """Emits arithmetic. `speculate` compiles any subexpression."""

    def __init__(self, code: Writer, speculate: Callable[[ir.Expression], Speculation]) -> None:
        self._code = code
        self._speculate = speculate

    def step(self, application: ir.Apply) -> Speculation | None:
        """Compiles one arithmetic operation. None for any other block."""
        function = application.behaviour.function
        if function in ARITHMETIC:
            return self._arithmetic(application)
        if not self._code.is_optimised:
            return None
        match application.arguments:
            case [dividend, ir.Constant(divisor)] if function is operators.mod and 1e-9 < to_number(divisor) < 1e18:
                return self._constant_mod(self.operand(dividend), to_number(divisor))
            case [ir.Apply(ir.Behaviour(operators.divide), [dividend, ir.Constant(divisor)])] if (
                function is floor and _is_slow_divisor(to_number(divisor))
            ):
                return self._floor_division(self.operand(dividend), to_number(divisor))
        return self._function_of(application) if function in PROPAGATE_NAN else None

    def operand(self, expression: ir.Expression) -> Speculation:
        if isinstance(expression, ir.Constant):
            expression = ir.Constant(to_number(expression.value))
        return self._speculate(expression)

    def value(self, formula: Speculation) -> Pair:
        return Pair(self.unless_nan(formula.guess.number, formula.redo)) if formula.redo else formula.guess

    def number(self, formula: Speculation) -> str:
        if formula.is_number or not self._code.is_optimised:
            return self._cast(formula)
        return self.unless_nan(formula.guess.number, lambda: self._cast(formula))

    def unless_nan(self, guess: str, otherwise: Callable[[], str]) -> str:
        return self._either(self._code.assign(f"fcmp ord double {guess}, {ZERO}"), guess, otherwise)

    def _either(self, is_right: str, guess: str, otherwise: Callable[[], str]) -> str:
        return self._code.choose(["double"], is_right, lambda: [guess], lambda: [otherwise()])[0]

    def _cast(self, formula: Speculation) -> str:
        """Casts to a number with no speculation."""
        value = formula.redone()
        if formula.type in Type.COUNTABLE:
            return value.number
        if formula.type in Type.NUMERIC:
            known = self._code.assign(f"fcmp ord double {value.number}, {ZERO}")
            return self._code.assign(f"select i1 {known}, double {value.number}, double {ZERO}")
        return self._code.library(to_number, value)[0]

    def _arithmetic(self, application: ir.Apply) -> Speculation:
        def of(left: str, right: str) -> str:
            return self._code.assign(f"{ARITHMETIC[application.behaviour.function]} double {left}, {right}")

        left, right = [self.operand(side) for side in application.arguments]
        if not self._code.is_optimised:
            return Speculation(Pair(of(self._cast(left), self._cast(right))), None, application.type)
        redo = None if left.is_number and right.is_number else lambda: of(self._cast(left), self._cast(right))
        return Speculation(Pair(of(left.guess.number, right.guess.number)), redo, application.type)

    def _function_of(self, application: ir.Apply) -> Speculation:
        def of(number: str) -> str:
            return self._code.on_numbers(application.behaviour.function, number)

        operand = self.operand(application.arguments[0])
        redo = None if operand.is_number else lambda: of(self._cast(operand))
        return Speculation(Pair(of(operand.guess.number)), redo, application.type)

    def _constant_mod(self, dividend: Speculation, divisor: float) -> Speculation:
        def in_full() -> str:
            return self._code.on_numbers(operators.mod, self._cast(dividend), double(divisor))

        _, rest, is_right = self._divide(dividend.guess.number, divisor, divisor)
        return Speculation(Pair(self._either(is_right, rest, in_full)), None, Type.FLOAT)

    def _floor_division(self, dividend: Speculation, divisor: float) -> Speculation:
        def in_full() -> str:
            quotient = code.assign(f"fdiv double {self._cast(dividend)}, {double(divisor)}")
            return code.on_numbers(floor, quotient)

        # A true division may round up to the next whole number, but only if the quotient is very near it, or very
        # large.
        code = self._code
        times, _, is_right = self._divide(dividend.guess.number, divisor, divisor * (1 - 2**-12))
        is_small = code.assign(f"fcmp olt double {times}, {double(2.0**40)}")
        usual = code.assign(f"and i1 {is_right}, {is_small}")
        return Speculation(Pair(self._either(usual, times, in_full)), None, Type.NUMBER)

    def _divide(self, number: str, divisor: float, bound: float) -> tuple[str, str, str]:
        """The whole quotient, the remainder, and whether the number is positive and that remainder below the bound.

        It multiplies instead of dividing. If that misses the quotient, the remainder is out of range and shows it.
        """
        code = self._code
        ratio = code.assign(f"fmul double {number}, {double(nextafter(1 / divisor, inf))}")
        times = code.assign(f"call double @llvm.floor.f64(double {ratio})")
        rest = code.assign(f"call double @llvm.fma.f64(double {times}, double {double(-divisor)}, double {number})")
        # As unsigned integers, doubles that are negative or NaN are very large, so one comparison rules them out too.
        least = code.assign(f"call double @llvm.minimum.f64(double {rest}, double {number})")
        bits = code.assign(f"bitcast double {least} to i64")
        return times, rest, code.assign(f"icmp ult i64 {bits}, bitcast (double {double(bound)} to i64)")


def _is_slow_divisor(divisor: float) -> bool:
    """LLVM itself multiplies in place of dividing by a power of two."""
    return 1 < divisor < 1e9 and frexp(divisor)[0] != 0.5
