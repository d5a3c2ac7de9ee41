"""Compiles expressions. A block is a call of its own function, in the library or in Python."""

from collections.abc import Callable

from blockvm.interpreter.blocks import control, data, operators, sensing
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.ir import Type
from blockvm.interpreter.native.assembly import LIKELY, NAN, double
from blockvm.interpreter.native.library import objects, variables
from blockvm.interpreter.native.scripts.formulas import Formulas, Speculation
from blockvm.interpreter.native.scripts.loops import terms_of
from blockvm.interpreter.native.scripts.storage import Storage
from blockvm.interpreter.native.scripts.writer import Pair, Writer
from blockvm.interpreter.values import equals_word, number_or_nan, to_boolean, to_color, to_number, to_text

DEEPEST = 40
"""A deeper expression is cut into several functions."""
READS_VARIABLES = (sensing.property_of, control.create_clone)
# LLVM's names for each comparison, and for its opposite between numbers.
COMPARISONS: dict[object, tuple[str, str]] = {
    operators.less_than: ("olt", "oge"),
    operators.greater_than: ("ogt", "ole"),
    operators.equals: ("oeq", "one"),
}
LOGIC = (operators.both, operators.either)
KEEPS_NO_TEXT: set[object] = {operators.join, operators.letter_of, operators.length_of, operators.text_contains}
"""These neither keep a text that they are given nor give it back. Nor do arithmetic and comparisons."""


class Expressions:
    def __init__(self, code: Writer, parameters: dict[ir.Parameter, Pair]) -> None:
        self.code, self.parameters = code, parameters
        self.storage = Storage(code)
        self.formulas = Formulas(code, self.speculate)
        self.may_have_failed = False
        self.cut_out: list[tuple[str, list[ir.Parameter], ir.Expression]] = []
        """The functions that deep expressions have left to be written."""
        self._depth = 0

    def value(self, expression: ir.Expression, may_be_kept: bool = True) -> Pair:
        if may_be_kept and isinstance(expression, ir.Variable) and expression.is_extended:
            self.storage.share(expression)
        return self.formulas.value(self.speculate(expression))

    def number(self, expression: ir.Expression) -> str:
        return self.formulas.number(self.formulas.operand(expression))

    def text(self, expression: ir.Expression, may_be_kept: bool = True) -> str:
        if isinstance(expression, ir.Constant):
            return self.code.memory.address(to_text(expression.value))
        value = self.value(expression, may_be_kept)
        return value.object if expression.type is Type.TEXT else self.code.library(to_text, value)[0]

    def color(self, expression: ir.Expression) -> str:
        if isinstance(expression, ir.Constant):
            return double(to_color(expression.value))
        if Type.TEXT not in expression.type:
            return self.number(expression)
        return self.code.library(to_color, self.value(expression))[0]

    def boolean(self, truth: str) -> Pair:
        chosen = f"select i1 {truth}, ptr {self.code.memory.address(True)}, ptr {self.code.memory.address(False)}"
        return Pair(self.code.get(f"uitofp i1 {truth} to double"), self.code.get(chosen))

    def speculate(self, expression: ir.Expression) -> Speculation:
        match expression:
            case ir.Constant(value):
                exact = Pair(
                    double(number_or_nan(value)), "null" if type(value) is float else self.code.memory.constant(value)
                )
            case ir.Variable():
                exact = self.storage.read(expression)
            case ir.Parameter():
                exact = self.parameters[expression]
            case ir.List():
                exact = Pair(NAN, self.storage.list_of(expression))
            case ir.Known():
                exact = self.code.thing(expression.thing)
            case ir.Apply() if self._depth >= DEEPEST:
                exact = self._call_cut_out(expression)
            case ir.Apply():
                self._depth += 1
                step = self.formulas.step(expression) or Speculation(self._report(expression), None, expression.type)
                self._depth -= 1
                return step
            case ir.Result():
                raise TypeError("a statement makes its calls before it works out its slots")
        return Speculation(exact, None, expression.type)

    def _report(self, application: ir.Apply) -> Pair:
        if application.type is Type.BOOLEAN:
            return self.boolean(self.truth(application))
        if self.code.is_optimised and application.behaviour.function is data.item_of:
            return self._item(*application.arguments)
        results = self.apply(application)
        return Pair(results[0]) if application.type in Type.FLOAT else Pair(*[NAN, *results][-2:])

    def _call_cut_out(self, expression: ir.Apply) -> Pair:
        symbol = f"@formula.{len(self.code.batch.functions)}.{len(self.cut_out)}"
        used = [part for part in dict.fromkeys(ir.parts_of(expression)) if isinstance(part, ir.Parameter)]
        self.cut_out.append((symbol, used, expression))
        self.storage.spill()
        self.may_have_failed = True
        listed = ", ".join(["ptr %state, ptr %cells, ptr %sprite", *(str(self.parameters[each]) for each in used)])
        return Pair(*self.code.call(symbol, listed, ["double", "ptr"]))

    def apply(self, application: ir.Apply) -> list[str]:
        """Gives the registers of its result."""
        code, behaviour, function = self.code, application.behaviour, application.behaviour.function
        if not code.batch.has(function):
            return self._apply_in_python(application)
        arguments: list[object] = ["ptr %sprite"] * behaviour.takes_sprite
        for argument, cast, types in zip(
            application.arguments, behaviour.casts, code.batch.parameters(function)[len(arguments) :], strict=True
        ):
            if types == ("i64",):
                assert isinstance(argument, ir.Known)
                arguments.append(f"i64 {argument.thing}")
            elif cast is to_boolean:
                arguments.append(f"i1 {self.truth(argument)}")
            else:
                value = self.cast(argument, cast, function not in KEEPS_NO_TEXT)
                arguments.append(
                    value
                    if len(types) == 2
                    else f"ptr {value.object}"
                    if types == ("ptr",)
                    else f"double {value.number}"
                )
        if not application.type:
            self.check()
        self.may_have_failed |= function in (operators.join, data.contents)
        return code.library(function, *arguments)

    def _apply_in_python(self, application: ir.Apply) -> list[str]:
        code, values = self.code, self.arguments(application)
        if application.behaviour.function in READS_VARIABLES:
            self.storage.spill()
            code.library(variables.store, "ptr %cells")
        self.may_have_failed = True
        result = code.python(application.behaviour.function, values)
        if application.type is Type.BOOLEAN:
            return [code.get(f"icmp eq ptr {result.object}, {code.memory.address(True)}")]
        return [*result]

    def arguments(self, application: ir.Apply) -> list[Pair]:
        behaviour = application.behaviour
        values = [self.cast(*pair) for pair in zip(application.arguments, behaviour.casts, strict=True)]
        return [Pair(NAN, "%sprite")] * behaviour.takes_sprite + values

    def cast(self, expression: ir.Expression, cast: ir.Cast | None, may_be_kept: bool = True) -> Pair:
        if cast is None or isinstance(expression, ir.Known):
            return self.value(expression, may_be_kept)
        if cast is to_text:
            return Pair(NAN, self.text(expression, may_be_kept))
        if cast is to_boolean:
            return self.boolean(self.truth(expression))
        return Pair(self.number(expression) if cast is to_number else self.color(expression))

    def check(self) -> None:
        """Stops before acting on what a failed call gave."""
        if self.may_have_failed:
            self.may_have_failed = False
            self.code.unless(self.code.has_not_failed(), self.fail)

    def fail(self) -> None:
        """Only a statement has anything to leave undone."""

    def _item(self, index: ir.Expression, items: ir.Expression) -> Pair:
        code, position = self.code, self.speculate(index)
        inside, place = self.find(index, position, items)

        def slowly() -> list[str]:
            return code.library(data.item_of, "ptr %sprite", position.redone(), f"ptr {self.value(items).object}")

        def quickly() -> list[str]:
            item = code.load("ptr", place())
            if not (isinstance(items, ir.List) and code.memory.holds_only_floats(items)):
                return code.library(objects.unbox, f"ptr {item}")
            is_float = code.get(
                f"icmp eq ptr {code.load('ptr', code.field(item, 'Float.type'))}, {self.storage.float_type}"
            )
            code.go_on_if(is_float, unusual)
            return [code.load("double", code.field(item, "Float.number")), "null"]

        unusual = code.label()
        return Pair(*code.choose(["double", "ptr"], inside, quickly, slowly, unusual))

    def find(self, index: ir.Expression, position: Speculation, items: ir.Expression) -> tuple[str, Callable[[], str]]:
        """Whether a position is plainly within a list, and how to get its place if so. NaN never is."""
        assert isinstance(items, ir.List)
        code, storage, terms = self.code, self.storage, terms_of(index, self.storage.counters)
        from_zero = code.get(f"sub i64 {storage.sum_of(*terms) if terms else code.whole(position.guess.number)}, 1")
        inside = code.get(f"icmp ult i64 {from_zero}, {storage.length_of(items)}")
        return inside, lambda: code.get(f"getelementptr ptr, ptr {storage.items_of(items)}, i64 {from_zero}")

    def truth(self, condition: ir.Expression) -> str:
        code = self.code
        if isinstance(condition, ir.Constant):
            return str(to_boolean(condition.value)).lower()
        if not self._is_block(condition):
            return code.library(to_boolean, self.value(condition))[0]
        assert isinstance(condition, ir.Apply)
        self._depth += 1
        truth = self._truth_of_block(condition)
        self._depth -= 1
        return truth

    def _is_block(self, condition: ir.Expression) -> bool:
        return isinstance(condition, ir.Apply) and condition.type is Type.BOOLEAN and self._depth < DEEPEST

    def _truth_of_block(self, block: ir.Apply) -> str:
        code, function = self.code, block.behaviour.function
        if function is operators.opposite:
            return code.get(f"xor i1 {self.truth(block.arguments[0])}, true")
        if function in COMPARISONS and (not code.is_optimised or ir.compared_word(block)):
            return self._compare(block)
        if not self._branches(block):
            return self.apply(block)[0]
        yes, no, end = code.label(), code.label(), code.label()
        self._decide_block(block, yes, no)
        for label in yes, no:
            code.begin(label)
            code.jump(end)
        code.begin(end)
        return code.get(f"phi i1 [true, %{yes}], [false, %{no}]")

    def _branches(self, block: ir.Apply) -> bool:
        function = block.behaviour.function
        if function in COMPARISONS:
            return self.code.is_optimised and not ir.compared_word(block)
        return function is operators.opposite or (function in LOGIC and not ir.has_effects(block.arguments[1]))

    def decide(self, condition: ir.Expression, yes: str, no: str) -> None:
        """Ends the block with a jump to one label or the other."""
        if self._is_block(condition) and isinstance(condition, ir.Apply) and self._branches(condition):
            self._depth += 1
            self._decide_block(condition, yes, no)
            self._depth -= 1
        else:
            self.code.fork(self.truth(condition), yes, no)

    def _decide_block(self, block: ir.Apply, yes: str, no: str) -> None:
        code, function, arguments = self.code, block.behaviour.function, block.arguments
        if function is operators.opposite:
            self.decide(arguments[0], no, yes)
        elif function in LOGIC:
            second = code.label()
            self.decide(arguments[0], *((second, no) if function is operators.both else (yes, second)))
            code.begin(second)
            self.decide(arguments[1], yes, no)
        else:
            self._compare_speculatively(block, yes, no)

    def _compare(self, block: ir.Apply) -> str:
        code, function = self.code, block.behaviour.function
        if word := ir.compared_word(block):
            return code.library(equals_word, self.value(word[0], False), f"ptr {code.memory.address(word[1])}")[0]
        left, right = [self.value(side, False) for side in block.arguments]
        if all(side.type in Type.COUNTABLE for side in block.arguments):
            return code.get(f"fcmp {COMPARISONS[function][0]} double {left.number}, {right.number}")
        return code.library(function, left, right)[0]

    def _compare_speculatively(self, block: ir.Apply, yes: str, no: str) -> None:
        (test, opposite), (left, right) = COMPARISONS[block.behaviour.function], map(self.speculate, block.arguments)
        code, sides = self.code, f"double {left.guess.number}, {right.guess.number}"
        if left.is_number and right.is_number:
            code.fork(code.get(f"fcmp {test} {sides}"), yes, no)
            return
        # One comparison gives three answers: yes, no, and that there is a NaN to look into.
        not_plainly, unknown = code.label(), code.label()
        code.fork(code.get(f"fcmp {test} {sides}"), yes, not_plainly)
        code.begin(not_plainly)
        code.fork(code.get(f"fcmp {opposite} {sides}"), no, unknown, LIKELY)
        code.begin(unknown)
        code.fork(
            code.rarely(lambda: code.library(block.behaviour.function, left.redone(), right.redone()))[0], yes, no
        )
