"""Lowers a project to IR without desugaring it, so that its locals, loops and constants are kept."""

from dataclasses import replace
from functools import partial

from blockvm import model
from blockvm.diagnostics import Report
from blockvm.interpreter.blocks import BLOCKS, data, language
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.lowering import Lowering, lower
from blockvm.interpreter.compiler.searches import count_search, is_timed_search
from blockvm.interpreter.desugaring.loops import LOOPS, has_effects
from blockvm.interpreter.values import to_text, to_value
from blockvm.tools.teach.exporter import nodes
from blockvm.tools.teach.exporter.idioms import fits_one_method
from blockvm.tools.teach.exporter.nodes import For, Jump, Local, NamedConstant

CHOICES = {language.MIN: nodes.minimum, language.MAX: nodes.maximum}
JUMPS = {language.BREAK: "break", language.CONTINUE: "continue"}
Constants = dict[tuple[str, model.Literal], NamedConstant]


def lower_as_written(project: model.Project, report: Report) -> tuple[list[ir.Target], list[NamedConstant]]:
    constants: Constants = {}
    return lower(project, report, lowering=partial(_Lowering, constants)), list(constants.values())


class _Lowering(Lowering):
    def __init__(self, constants: Constants, *arguments: object) -> None:
        super().__init__(*arguments)  # type: ignore[arg-type]
        self._constants = constants
        self._locals: dict[str, Local] = {}
        self._loops = 0
        self._before: dict[int, ir.Statement] = {}
        """The assignment that evaluates the position of an `xs[i] += 1` once, by the id of that block."""

    def body(self, hat: model.Block, blocks: list[model.Block]) -> list[ir.Statement]:
        self._locals = {}
        body = super().body(hat, blocks)
        if not self._locals:
            return body
        # A nested function's `nonlocal` needs every local to be bound beforehand.
        unset = dict.fromkeys(() if fits_one_method(body) else self._locals.values())
        _find_unset(body, set(), unset)
        return [*(ir.Assign(hat, local, ir.Constant(to_value("0"))) for local in unset), *body]

    def stack(self, blocks: list[model.Block]) -> list[ir.Statement]:
        stack = super().stack(blocks)
        if not self._before:
            return stack
        return [
            each for statement in stack for each in (self._before.pop(id(statement.source), None), statement) if each
        ]

    def statement(self, block: model.Block) -> ir.Statement | None:
        self._loops += (is_loop := block.opcode in LOOPS)
        statement = self._form(block) if block.opcode.startswith(language.PREFIX) else super().statement(block)
        self._loops -= is_loop
        return statement

    def _form(self, block: model.Block) -> ir.Statement | None:
        name = block.fields.get("NAME", "")
        match block.opcode:
            case language.LOCAL:
                return ir.Assign(block, self._local(name), self.slot(block, "VALUE", "0"))
            case language.FOR | language.FOR_IN:
                values = self._counting(block) if block.opcode == language.FOR else self._each(block)
                self._local(name).type |= values.type
                return For(block, self.stack(block.stacks.get("SUBSTACK", [])), self._local(name), values)
            case language.BREAK | language.CONTINUE if self._loops:
                return Jump(block, JUMPS[block.opcode])
            case language.CHANGE_ITEM:
                return self._change_item(block)
        return super().statement(block)

    def reporter(self, block: model.Block, missing: model.Literal) -> ir.Expression:
        if block.opcode in CHOICES:
            return ir.apply(CHOICES[block.opcode], self.slot(block, "NUM1", ""), self.slot(block, "NUM2", ""))
        if block.opcode != language.CONSTANT:
            return super().reporter(block, missing)
        name, value = block.fields.get("NAME", ""), block.inputs.get("VALUE", "")
        if isinstance(value, model.Block):
            return self.reporter(value, missing)
        constant = ir.Constant(value if isinstance(value, bool) else to_value(_typed(value)))
        if name in ("true", "false"):
            return constant
        return self._constants.setdefault(
            (name, repr(value)), NamedConstant(name, constant.type, constant=constant, source=block)
        )

    def search_tick(self, loop: model.Block) -> list[ir.Statement]:
        """Always emitted, since the program may be run on either clock."""
        is_search = is_timed_search(loop, self.target.source)
        return [ir.Do(replace(loop, inputs={}, comment=None), ir.apply(count_search))] if is_search else []

    def variable(self, block: model.Block) -> ir.Variable:
        return self._local(block.fields.get("VARIABLE", "")) if block.local else super().variable(block)

    def _local(self, name: str) -> Local:
        return self._locals.setdefault(name, Local(name, shared=False, type=ir.Type.NUMBER))

    def _change_item(self, block: model.Block) -> ir.Do:
        index, items = block.inputs.get("INDEX", ""), {"LIST": block.fields.get("LIST", "")}
        if isinstance(index, model.Block) and has_effects(index):
            position = ir.Assign(block, self._local("#position"), self.slot(block, "INDEX"))
            self._before[id(block)] = self.note_calls(position)
            index = model.Block("data_variable", fields={"VARIABLE": "#position"}, local=True)
        old = model.Block("data_itemoflist", {"INDEX": index}, items, shared=block.shared)
        new = model.Block(block.fields.get("OPERATOR", ""), {"NUM1": old, "NUM2": block.inputs.get("VALUE", "")})
        replacing = replace(block, inputs={"INDEX": index, "ITEM": new})
        return ir.Do(block, self.application(replacing, BLOCKS["data_replaceitemoflist"]))

    def _counting(self, loop: model.Block) -> ir.Apply:
        start, end, step = (self.slot(loop, name, "1") for name in ("FROM", "TO", "STEP"))
        return ir.apply(nodes.counting, start, end, step)

    def _each(self, loop: model.Block) -> ir.Apply:
        items = loop.inputs.get("ITEMS")
        if isinstance(items, model.Block) and items.opcode == "data_listcontents":
            return ir.apply(data.item_of, nodes.ANY_POSITION, self.list_of(items))
        return ir.apply(nodes.letters, self.slot(loop, "ITEMS", ""))


def _typed(value: str | float) -> str:
    return value if isinstance(value, str) else to_text(value)


def _find_unset(body: list[ir.Statement], ready: set[ir.Variable], unset: dict[Local, None]) -> set[ir.Variable] | None:
    """Adds the locals that may be read unassigned to `unset`. Returns those assigned after the body, if it ends."""
    ready, goes_on = set(ready), True
    for statement in body:
        read = (*ir.expressions_of(statement), *ir.expressions_in(list(statement.calls)))
        unset |= {each: None for each in read if isinstance(each, Local) and each not in ready}
        if isinstance(statement, ir.Assign):
            ready.add(statement.variable)
        elif isinstance(statement, ir.Loop):
            counter = [statement.variable] if isinstance(statement, ir.ForEach) else []
            _find_unset(statement.body, ready.union(counter), unset)
        elif isinstance(statement, ir.If):
            ends = [_find_unset(arm, ready, unset) for arm in (statement.then, statement.otherwise)]
            reached = [end for end in ends if end is not None]
            ready = set.intersection(*reached) if reached else ready
        goes_on &= not isinstance(statement, ir.Return | Jump)
    return ready if goes_on else None
