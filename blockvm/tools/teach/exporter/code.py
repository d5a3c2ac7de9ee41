"""A piece of Python that has a value, and the logic between such pieces."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

OPPOSITES = {"<": ">=", ">": "<=", "==": "!=", ">=": "<", "<=": ">", "!=": "=="}


class Binding(IntEnum):
    OR, AND, NOT, COMPARISON, BITS, SUM, PRODUCT, SIGN, ATOM = range(9)


@dataclass(frozen=True)
class Code:
    text: str
    binding: Binding = Binding.ATOM
    comparison: tuple[str, str, str] | None = None
    """Its two sides with the sign between them. Of an `and`, those of its last part."""
    opposite: Code | None = None

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


TRUE, FALSE = Code("True"), Code("False")


def called(name: str, *arguments: Code) -> Code:
    return Code(f"{name}({', '.join(argument.text for argument in arguments)})")


def contained(part: Code, whole: Code) -> Code:
    inside, outside = (f"{part.within(Binding.BITS)} {word} {whole.within(Binding.BITS)}" for word in ("in", "not in"))
    absent = Code(outside, Binding.COMPARISON, opposite=Code(inside, Binding.COMPARISON))
    return Code(inside, Binding.COMPARISON, opposite=absent)


def compared(left: str, sign: str, right: str) -> Code:
    return Code(f"{left} {sign} {right}", Binding.COMPARISON, (left, sign, right))


def negated(code: Code) -> Code:
    if code in (TRUE, FALSE):
        return TRUE if code == FALSE else FALSE
    if code.comparison and code.binding is Binding.COMPARISON:
        return compared(code.comparison[0], OPPOSITES[code.comparison[1]], code.comparison[2])
    return code.opposite or Code(f"not {code.within(Binding.ATOM)}", Binding.NOT, opposite=code)


def both(left: Code, right: Code) -> Code:
    if TRUE in (left, right) or left == FALSE:
        return right if left == TRUE else left
    if right == FALSE or right == negated(left):
        return eagerly(left, "&", right)
    before, after = left.within(Binding.AND), right.within(Binding.AND)
    if left.comparison and (middle := left.comparison[2]).isidentifier() and left.comparison[1][0] in "<>":
        after = after.removeprefix(middle) if after.startswith(f"{middle} {left.comparison[1][0]}") else f" and {after}"
        return Code(before + after, Binding.AND, right.comparison)
    return Code(f"{before} and {after}", Binding.AND, right.comparison)


def either(left: Code, right: Code) -> Code:
    if FALSE in (left, right) or left == TRUE:
        return right if left == FALSE else left
    if right == TRUE or right == negated(left):
        return eagerly(left, "|", right)
    sides = (f"({side.text})" if side.binding is Binding.AND else side.text for side in (left, right))
    return Code(" or ".join(sides), Binding.OR)


def eagerly(left: Code, sign: str, right: Code) -> Code:
    return Code(f"{left.within(Binding.SUM)} {sign} {right.within(Binding.SUM)}", Binding.BITS)
