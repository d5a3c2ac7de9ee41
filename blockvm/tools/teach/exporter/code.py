"""Python expressions as text with a precedence, and the boolean operators that combine them."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

OPPOSITES = {"<": ">=", ">": "<=", "==": "!=", ">=": "<", "<=": ">", "!=": "=="}


class Precedence(IntEnum):
    OR, AND, NOT, COMPARISON, BITS, SUM, PRODUCT, SIGN, ATOM = range(9)


class Code(NamedTuple):
    text: str
    precedence: Precedence = Precedence.ATOM
    comparison: tuple[str, str, str] | None = None
    """Its left side, operator and right side. For an `and`, those of its last operand."""
    opposite: Code | None = None

    def within(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


TRUE, FALSE = Code("True"), Code("False")


def called(name: str, *arguments: Code) -> Code:
    return Code(f"{name}({', '.join(argument.text for argument in arguments)})")


def contained(part: Code, whole: Code) -> Code:
    inside, outside = (
        f"{part.within(Precedence.BITS)} {word} {whole.within(Precedence.BITS)}" for word in ("in", "not in")
    )
    absent = Code(outside, Precedence.COMPARISON, opposite=Code(inside, Precedence.COMPARISON))
    return Code(inside, Precedence.COMPARISON, opposite=absent)


def compared(left: str, sign: str, right: str) -> Code:
    return Code(f"{left} {sign} {right}", Precedence.COMPARISON, (left, sign, right))


def negated(code: Code) -> Code:
    if code in (TRUE, FALSE):
        return TRUE if code == FALSE else FALSE
    if code.comparison and code.precedence is Precedence.COMPARISON:
        return compared(code.comparison[0], OPPOSITES[code.comparison[1]], code.comparison[2])
    return code.opposite or Code(f"not {code.within(Precedence.ATOM)}", Precedence.NOT, opposite=code)


def both(left: Code, right: Code) -> Code:
    if TRUE in (left, right) or left == FALSE:
        return right if left == TRUE else left
    if right == FALSE or right == negated(left):
        return without_short_circuit(left, "&", right)
    before, after = left.within(Precedence.AND), right.within(Precedence.AND)
    if left.comparison and (middle := left.comparison[2]).isidentifier() and left.comparison[1][0] in "<>":
        after = after.removeprefix(middle) if after.startswith(f"{middle} {left.comparison[1][0]}") else f" and {after}"
        return Code(before + after, Precedence.AND, right.comparison)
    return Code(f"{before} and {after}", Precedence.AND, right.comparison)


def either(left: Code, right: Code) -> Code:
    if FALSE in (left, right) or left == TRUE:
        return right if left == FALSE else left
    if right == TRUE or right == negated(left):
        return without_short_circuit(left, "|", right)
    sides = (f"({side.text})" if side.precedence is Precedence.AND else side.text for side in (left, right))
    return Code(" or ".join(sides), Precedence.OR)


def without_short_circuit(left: Code, sign: str, right: Code) -> Code:
    return Code(f"{left.within(Precedence.SUM)} {sign} {right.within(Precedence.SUM)}", Precedence.BITS)
