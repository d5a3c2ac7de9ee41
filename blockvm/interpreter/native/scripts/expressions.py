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

MAX_DEPTH = 40
"""A deeper expression is cut into several functions."""
READS_VARIABLES = (sensing.property_of, control.create_clone)
# LLVM's names for each comparison, and for its opposite between numbers.
COMPARISONS: dict[object, tuple[str, str]] = {
    operators.less_than: ("olt", "oge"),
    operators.greater_than: ("ogt", "ole"),
    operators.equals: ("oeq", "one"),
}
LOGIC = (operators.both, operators.either)
NO_ESCAPE: set[object] = {operators.join, operators.letter_of, operators.length_of, operators.text_contains}
"""These neither store a text argument nor return it, so it does not escape. The same holds for arithmetic."""


class Expressions:
    """Each method emits the code for an expression, and returns the registers of its value in some form."""

    def __init__(self, code: Writer, parameters: dict[ir.Parameter, Pair]) -> None:
        self.code, self.parameters = code, parameters
        self.storage = Storage(code)
        self.formulas = Formulas(code, self.speculate)
        self.may_have_failed = False
        self.outlined: list[tuple[str, list[ir.Parameter], ir.Expression]] = []
        """The subexpressions that were too deep, each still to be written as a function."""
        self._depth = 0

    def value(self, expression: ir.Expression, may_escape: bool = True) -> Pair:
        """`may_escape` is false if the caller will not keep the text, so that a variable's can still grow in place."""
        if may_escape and isinstance(expression, ir.Variable) and expression.is_extended:
            self.storage.mark_escaped(expression)
        return self.formulas.value(self.speculate(expression))

    def number(self, expression: ir.Expression) -> str:
        return self.formulas.number(self.formulas.operand(expression))

    def text(self, expression: ir.Expression, may_escape: bool = True) -> str:
        if isinstance(expression, ir.Constant):
            return self.code.memory.address(to_text(expression.value))
        value = self.value(expression, may_escape)
        return value.object if expression.type is Type.TEXT else self.code.library(to_text, value)[0]

    def color(self, expression: ir.Expression) -> str:
        if isinstance(expression, ir.Constant):
            return double(to_color(expression.value))
        if Type.TEXT not in expression.type:
            return self.number(expression)
        return self.code.library(to_color, self.value(expression))[0]

    def boolean(self, truth: str) -> Pair:
        chosen = f"select i1 {truth}, ptr {self.code.memory.address(True)}, ptr {self.code.memory.address(False)}"
        return Pair(self.code.assign(f"uitofp i1 {truth} to double"), self.code.assign(chosen))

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
            case ir.Resolved():
                exact = self.code.thing(expression.thing)
            case ir.Apply() if self._depth >= MAX_DEPTH:
                exact = self._call_outlined(expression)
            case ir.Apply():
                self._depth += 1
                step = self.formulas.step(expression) or Speculation(
                    self._reporter_value(expression), None, expression.type
                )
                self._depth -= 1
                return step
            case ir.Result():
                raise TypeError("a statement makes its calls before it works out its slots")
        return Speculation(exact, None, expression.type)

    def _reporter_value(self, application: ir.Apply) -> Pair:
        if application.type is Type.BOOLEAN:
            return self.boolean(self.truth(application))
        if self.code.is_optimised and application.behaviour.function is data.item_of:
            return self._item(*application.arguments)
        results = self.apply(application)
        return Pair(results[0]) if application.type in Type.FLOAT else Pair(*[NAN, *results][-2:])

    def _call_outlined(self, expression: ir.Apply) -> Pair:
        symbol = f"@formula.{len(self.code.batch.functions)}.{len(self.outlined)}"
        used = [part for part in dict.fromkeys(ir.parts_of(expression)) if isinstance(part, ir.Parameter)]
        self.outlined.append((symbol, used, expression))
        self.storage.spill()
        self.may_have_failed = True
        listed = ", ".join(["ptr %state, ptr %cells, ptr %sprite", *(str(self.parameters[each]) for each in used)])
        return Pair(*self.code.call(symbol, listed, ["double", "ptr"]))

    def apply(self, application: ir.Apply) -> list[str]:
        """Calls a block's function, and returns the registers of its result."""
        code, behaviour, function = self.code, application.behaviour, application.behaviour.function
        if not code.batch.has(function):
            return self._apply_in_python(application)
        arguments: list[object] = ["ptr %sprite"] * behaviour.takes_sprite
        for argument, cast, types in zip(
            application.arguments, behaviour.casts, code.batch.parameters(function)[len(arguments) :], strict=True
        ):
            if types == ("i64",):
                assert isinstance(argument, ir.Resolved)
                arguments.append(f"i64 {argument.thing}")
            elif cast is to_boolean:
                arguments.append(f"i1 {self.truth(argument)}")
            else:
                value = self.cast(argument, cast, function not in NO_ESCAPE)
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
            return [code.assign(f"icmp eq ptr {result.object}, {code.memory.address(True)}")]
        return [*result]

    def arguments(self, application: ir.Apply) -> list[Pair]:
        behaviour = application.behaviour
        values = [self.cast(*pair) for pair in zip(application.arguments, behaviour.casts, strict=True)]
        return [Pair(NAN, "%sprite")] * behaviour.takes_sprite + values

    def cast(self, expression: ir.Expression, cast: ir.Cast | None, may_escape: bool = True) -> Pair:
        if cast is None or isinstance(expression, ir.Resolved):
            return self.value(expression, may_escape)
        if cast is to_text:
            return Pair(NAN, self.text(expression, may_escape))
        if cast is to_boolean:
            return self.boolean(self.truth(expression))
        return Pair(self.number(expression) if cast is to_number else self.color(expression))

    def check(self) -> None:
        """Leaves the function if a call since the last check has failed, before its dummy result is used."""
        if self.may_have_failed:
            self.may_have_failed = False
            self.code.unless(self.code.has_not_failed(), self.fail)

    def fail(self) -> None:
        """Writes the way out after a failure. An expression has no effects to skip, so it just goes on."""

    def _item(self, index: ir.Expression, items: ir.Expression) -> Pair:
        code, position = self.code, self.speculate(index)
        inside, place = self.check_bounds(index, position, items)

        def slow_path() -> list[str]:
            return code.library(data.item_of, "ptr %sprite", position.redone(), f"ptr {self.value(items).object}")

        def fast_path() -> list[str]:
            item = code.load("ptr", place())
            if not (isinstance(items, ir.List) and code.memory.holds_only_floats(items)):
                return code.library(objects.unbox, f"ptr {item}")
            is_float = code.assign(
                f"icmp eq ptr {code.load('ptr', code.field(item, 'Float.type'))}, {self.storage.float_type}"
            )
            code.guard(is_float, unusual)
            return [code.load("double", code.field(item, "Float.number")), "null"]

        unusual = code.label()
        return Pair(*code.choose(["double", "ptr"], inside, fast_path, slow_path, unusual))

    def check_bounds(
        self, index: ir.Expression, position: Speculation, items: ir.Expression
    ) -> tuple[str, Callable[[], str]]:
        """The bounds check of a position in a list, which NaN fails, and a function that emits the item's address."""
        assert isinstance(items, ir.List)
        code, storage, terms = self.code, self.storage, terms_of(index, self.storage.counters)
        from_zero = code.assign(f"sub i64 {storage.sum_of(*terms) if terms else code.to_i64(position.guess.number)}, 1")
        inside = code.assign(f"icmp ult i64 {from_zero}, {storage.length_of(items)}")
        return inside, lambda: code.assign(f"getelementptr ptr, ptr {storage.items_of(items)}, i64 {from_zero}")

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
        return isinstance(condition, ir.Apply) and condition.type is Type.BOOLEAN and self._depth < MAX_DEPTH

    def _truth_of_block(self, block: ir.Apply) -> str:
        code, function = self.code, block.behaviour.function
        if function is operators.opposite:
            return code.assign(f"xor i1 {self.truth(block.arguments[0])}, true")
        if function in COMPARISONS and (not code.is_optimised or ir.compared_word(block)):
            return self._compare(block)
        if not self._branches(block):
            return self.apply(block)[0]
        yes, no, end = code.label(), code.label(), code.label()
        self._branch_on_block(block, yes, no)
        for label in yes, no:
            code.begin(label)
            code.jump(end)
        code.begin(end)
        return code.assign(f"phi i1 [true, %{yes}], [false, %{no}]")

    def _branches(self, block: ir.Apply) -> bool:
        """Whether a condition compiles better to jumps than to a value."""
        function = block.behaviour.function
        if function in COMPARISONS:
            return self.code.is_optimised and not ir.compared_word(block)
        return function is operators.opposite or (function in LOGIC and not ir.has_effects(block.arguments[1]))

    def branch_on(self, condition: ir.Expression, yes: str, no: str) -> None:
        """Ends the basic block with a jump to one label or the other."""
        if self._is_block(condition) and isinstance(condition, ir.Apply) and self._branches(condition):
            self._depth += 1
            self._branch_on_block(condition, yes, no)
            self._depth -= 1
        else:
            self.code.branch(self.truth(condition), yes, no)

    def _branch_on_block(self, block: ir.Apply, yes: str, no: str) -> None:
        code, function, arguments = self.code, block.behaviour.function, block.arguments
        if function is operators.opposite:
            self.branch_on(arguments[0], no, yes)
        elif function in LOGIC:
            second = code.label()
            self.branch_on(arguments[0], *((second, no) if function is operators.both else (yes, second)))
            code.begin(second)
            self.branch_on(arguments[1], yes, no)
        else:
            self._compare_speculatively(block, yes, no)

    def _compare(self, block: ir.Apply) -> str:
        code, function = self.code, block.behaviour.function
        if word := ir.compared_word(block):
            return code.library(equals_word, self.value(word[0], False), f"ptr {code.memory.address(word[1])}")[0]
        left, right = [self.value(side, False) for side in block.arguments]
        if all(side.type in Type.COUNTABLE for side in block.arguments):
            return code.assign(f"fcmp {COMPARISONS[function][0]} double {left.number}, {right.number}")
        return code.library(function, left, right)[0]

    def _compare_speculatively(self, block: ir.Apply, yes: str, no: str) -> None:
        (test, opposite), (left, right) = COMPARISONS[block.behaviour.function], map(self.speculate, block.arguments)
        code, sides = self.code, f"double {left.guess.number}, {right.guess.number}"
        if left.is_number and right.is_number:
            code.branch(code.assign(f"fcmp {test} {sides}"), yes, no)
            return
        # Ordered comparisons give three answers: yes, no, and that a side is NaN, which takes the slow path.
        not_plainly, unknown = code.label(), code.label()
        code.branch(code.assign(f"fcmp {test} {sides}"), yes, not_plainly)
        code.begin(not_plainly)
        code.branch(code.assign(f"fcmp {opposite} {sides}"), no, unknown, LIKELY)
        code.begin(unknown)
        code.branch(
            code.cold(lambda: code.library(block.behaviour.function, left.redone(), right.redone()))[0], yes, no
        )
