"""Conditions in machine code. Each ends its block with a jump to one label or the other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from blockvm.interpreter.blocks import data, operators
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.assembly import ZERO
from blockvm.interpreter.values import to_boolean

if TYPE_CHECKING:
    from blockvm.interpreter.native.expressions import Expressions

# LLVM's names for each comparison, and for its opposite between numbers.
COMPARISONS: dict[object, tuple[str, str]] = {
    operators.less_than: ("olt", "oge"),
    operators.greater_than: ("ogt", "ole"),
    operators.equals: ("oeq", "one"),
}
LOGIC: dict[object, str] = {operators.both: "and", operators.either: "or"}


class Conditions:
    def __init__(self, writer: Expressions) -> None:
        self._writer = writer
        self._code = writer.code

    def truth(self, condition: ir.Expression) -> str:
        code = self._code
        result, yes, no, end = code.local("i1"), code.label(), code.label(), code.label()
        self.decide(condition, yes, no)
        for label, truth in ((yes, "true"), (no, "false")):
            code.begin(label)
            code.do(f"store i1 {truth}, ptr {result}")
            code.jump(end)
        code.begin(end)
        return code.get(f"load i1, ptr {result}")

    def decide(self, condition: ir.Expression, yes: str, no: str) -> None:
        if isinstance(condition, ir.Constant):
            self._code.jump(yes if to_boolean(condition.value) else no)
        elif isinstance(condition, ir.Apply) and condition.type is Type.BOOLEAN:
            self._decide_block(condition, yes, no)
        else:
            self._code.fork(self._code.get(f"call i1 @to_boolean({self._writer.value(condition)})"), yes, no)

    def _decide_block(self, block: ir.Apply, yes: str, no: str) -> None:
        code, writer, function, arguments = self._code, self._writer, block.behaviour.function, block.arguments
        if function in COMPARISONS:
            self._compare(*COMPARISONS[function], arguments, yes, no)
        elif function is operators.opposite:
            self.decide(arguments[0], no, yes)
        elif function in LOGIC and ir.may_draw_at_random(arguments[1]):
            code.fork(code.get(f"{LOGIC[function]} i1 {self.truth(arguments[0])}, {self.truth(arguments[1])}"), yes, no)
        elif function in LOGIC:
            second = code.label()
            self.decide(arguments[0], *((second, no) if function is operators.both else (yes, second)))
            code.begin(second)
            self.decide(arguments[1], yes, no)
        elif function is data.list_contains:
            self.decide(ir.apply(data.item_number, *arguments[::-1]), yes, no)
        elif function is operators.text_contains:
            text, part = map(writer.text, arguments)
            code.fork(code.get(f"call i1 @text_contains(ptr {text}, ptr {part})"), yes, no)
        elif getattr(function, "inlined", False):
            code.fork(writer.inline(block), yes, no)
        else:
            answer = writer.report(block).object
            code.fork(code.get(f"icmp eq ptr {answer}, {writer.memory.address(True)}"), yes, no)

    def _compare(self, test: str, opposite: str, arguments: list[ir.Expression], yes: str, no: str) -> None:
        left, right = [self._writer.draft(side) for side in arguments]
        code, sides = self._code, f"double {left.hoped.number}, {right.hoped.number}"
        if left.is_number and right.is_number:
            code.fork(code.get(f"fcmp {test} {sides}"), yes, no)
            return
        # One comparison gives three answers: yes, no, and that there is a NaN to look into.
        not_plainly, unknown = code.label(), code.label()
        code.fork(code.get(f"fcmp {test} {sides}"), yes, not_plainly)
        code.begin(not_plainly)
        code.fork(code.get(f"fcmp {opposite} {sides}"), no, unknown, likely=True)
        code.begin(unknown)
        values = f"{left.redone()}, {right.redone()}"
        if test != "oeq":
            code.fork(code.get(f"fcmp {test} double {code.get(f'call double @compare({values})')}, {ZERO}"), yes, no)
        else:
            routine = "equals_word" if isinstance(arguments[1], ir.Constant) and right.type is Type.TEXT else "equals"
            code.fork(code.get(f"call i1 @{routine}({values})"), yes, no)
