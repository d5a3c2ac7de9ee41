"""Turns a project's blocks into the IR."""

from collections.abc import Callable
from math import isfinite
from typing import TypeVar

from blockvm import model
from blockvm.diagnostics import Diagnostic, ProjectError, Report
from blockvm.interpreter.blocks import BLOCKS, control, operators, sensing
from blockvm.interpreter.blocks.slots import LIST, Kind
from blockvm.interpreter.blocks.table import REPORTS, BlockType, Shape
from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.inference import infer_types
from blockvm.interpreter.compiler.searches import count_search, is_timed_search
from blockvm.interpreter.compiler.shortcuts import specialised
from blockvm.interpreter.extensions import missing_blocks_warning
from blockvm.interpreter.runtime.recursion import deep_recursion
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.values import to_number, to_text, to_value
from blockvm.translation import titled, tr

UNDEFINED = "undefined"
"""What Scratch makes of a slot that is missing from the file, or of a reporter that does nothing."""

Holder = TypeVar("Holder", ir.Variable, ir.List)


def lower(
    project: model.Project,
    report: Report,
    runtime: Runtime | None = None,
    lowering: "Callable[..., Lowering] | None" = None,
) -> list[ir.Target]:
    """The typed IR of the stage and then the sprites. If `runtime` is given, it is specialised for that runtime."""
    targets = [_declarations(target) for target in project.targets]
    unknown: dict[str, model.Block] = {}
    with deep_recursion():
        for target in targets:
            (lowering or Lowering)(target, targets, unknown, runtime).scripts()
    if unknown:
        report(missing_blocks_warning(project, unknown))
    infer_types(targets)
    return targets


def _declarations(source: model.Target) -> ir.Target:
    target = ir.Target(source)
    target.variables = {name: ir.Variable(name, source.is_stage) for name in source.variables}
    target.lists = {name: ir.List(name, source.is_stage) for name in source.lists}
    for code, script in source.definitions().items():
        assert script.defines
        parameters = [ir.Parameter(name) for name in script.defines.parameters]
        target.procedures[code] = ir.Procedure(
            target, script.blocks[0], parameters, no_refresh=script.defines.no_refresh
        )
    return target


class Lowering:
    def __init__(
        self, target: ir.Target, targets: list[ir.Target], unknown: dict[str, model.Block], runtime: Runtime | None
    ) -> None:
        self.runtime = runtime
        self.target = target
        self.stage, *self.sprites = targets
        self.unknown = unknown
        self.parameters: dict[str, ir.Parameter] = {}
        self.reporters: dict[ir.Procedure, None] = {}

    def scripts(self) -> None:
        for hat, *blocks in (script.blocks for script in self.target.source.scripts if script.blocks):
            block_type = BLOCKS.get(hat.opcode)
            if hat.opcode == "procedures_definition":
                if hat.signature and (procedure := self.target.procedures[hat.signature.code]).source is hat:
                    self.parameters = {parameter.name: parameter for parameter in procedure.parameters}
                    procedure.body = self.body(hat, blocks)
            elif block_type is None:
                if blocks:
                    self.unknown.setdefault(hat.opcode, hat)
            elif block_type.shape is Shape.HAT:
                self.parameters = {}
                condition = self.application(hat, block_type) if block_type.behaviour else None
                if condition and ir.makes_call(condition):
                    self.unknown.setdefault(tr("a custom block in {opcode}", opcode=hat.opcode), hat)
                    continue
                option = "" if condition else next((hat.fields.get(name, "") for name in block_type.slots), "")
                procedure = ir.Procedure(self.target, hat, body=self.body(hat, blocks))
                self.target.scripts.append(ir.Script(procedure, option, condition))
        for procedure in self.reporters:
            _make_reporter(procedure)

    def body(self, hat: model.Block, blocks: list[model.Block]) -> list[ir.Statement]:
        return self.stack(blocks)

    def stack(self, blocks: list[model.Block]) -> list[ir.Statement]:
        return [self.note_calls(statement) for block in blocks if (statement := self.statement(block))]

    def note_calls(self, statement: ir.AnyStatement) -> ir.AnyStatement:
        return ir.with_calls(statement) if self.reporters else statement

    def statement(self, block: model.Block) -> ir.Statement | None:
        def inside(name: str = "SUBSTACK") -> list[ir.Statement]:
            return self.stack(block.stacks.get(name, []))

        def condition() -> ir.Expression:
            return self.slot(block, "CONDITION", missing=False)

        match block.opcode:
            case "data_setvariableto":
                assignment = self.note_calls(ir.Assign(block, self.variable(block), self.slot(block, "VALUE")))
                assignment.variable.is_extended |= bool(ir.appended(assignment) or ir.prepended(assignment))
                return assignment
            case "data_changevariableby":
                variable = self.variable(block)
                return ir.Assign(
                    block, variable, _narrowed(ir.apply(operators.add, variable, self.slot(block, "VALUE")))
                )
            case "control_if" | "control_if_else":
                return ir.If(block, condition(), inside(), inside("SUBSTACK2") if block.opcode != "control_if" else [])
            case "control_all_at_once":
                return ir.If(block, ir.Constant(True), inside(), [])
            case "control_repeat":
                return ir.Repeat(block, inside(), self.slot(block, "TIMES"))
            case "control_forever":
                return ir.While(block, inside(), ir.Constant(True))
            case "control_while":
                return ir.While(block, self.search_tick(block) + inside(), condition())
            case "control_repeat_until":
                return ir.While(block, self.search_tick(block) + inside(), ir.apply(operators.opposite, condition()))
            case "control_for_each":
                return ir.ForEach(block, inside(), self.variable(block), self.slot(block, "VALUE"))
            case "control_wait_until":
                return ir.WaitUntil(block, condition())
            case "control_stop" if block.fields.get("STOP_OPTION") == "this script":
                return ir.Return(block)
            case "procedures_return":
                return ir.Return(block, self.slot(block, "VALUE", ""))
            case "procedures_call":
                return self.call(block)
        if (block_type := BLOCKS.get(block.opcode)) is None:
            self.unknown.setdefault(block.opcode, block)
        elif block_type.behaviour:
            action = self.application(block, block_type)
            if block_type.behaviour is control.create_clone:
                self.note_cloning(action.arguments[0])
            return ir.Do(block, action)
        return None

    def search_tick(self, loop: model.Block) -> list[ir.Statement]:
        """A timed search must advance the fixed clock, or it would never end."""
        if self.runtime and not self.runtime.clock.real and is_timed_search(loop, self.target.source):
            return [ir.Do(loop, ir.apply(count_search))]
        return []

    def call(self, block: model.Block) -> ir.Call | None:
        if not block.signature or not (procedure := self.target.procedures.get(block.signature.code)):
            return None
        defaults = dict(enumerate(procedure.source.signature.defaults if procedure.source.signature else []))
        count = len(procedure.parameters)
        return ir.Call(block, procedure, [self.slot(block, str(n), defaults.get(n, "")) for n in range(count)])

    def note_cloning(self, original: ir.Expression) -> None:
        name = original.value if isinstance(original, ir.Constant) else None
        for sprite in self.sprites:
            named = sprite is self.target if name == "_myself_" else name == to_text(to_value(sprite.source.name))
            sprite.cloned |= named or type(name) is not str

    def slot(self, block: model.Block, name: str, missing: model.Literal = UNDEFINED) -> ir.Expression:
        content = block.inputs.get(name, block.fields.get(name, missing))
        return self.reporter(content, missing) if isinstance(content, model.Block) else ir.Constant(to_value(content))

    def reporter(self, block: model.Block, missing: model.Literal) -> ir.Expression:
        if block.opcode == "data_variable":
            return self.variable(block)
        if block.opcode == "procedures_call":
            if not (call := self.call(block)):
                return ir.Constant("")
            self.reporters[call.procedure] = None
            return ir.Result(self.note_calls(call))
        if block.opcode == "sensing_of" and self.runtime and block.inputs.get("OBJECT") == "_stage_":
            name = block.fields.get("PROPERTY", "")
            if name in self.stage.variables and name not in sensing.STAGE_PROPERTIES and "PROPERTY" not in block.inputs:
                return self.stage.variables[name]
        if block.opcode in ("argument_reporter_string_number", "argument_reporter_boolean"):
            return self.parameters.get(block.fields.get("VALUE", "")) or ir.Constant(0.0)
        if (block_type := BLOCKS.get(block.opcode)) is None:
            if len(block.fields) == 1 and not block.inputs:
                # Scratch treats any block with one field and no inputs as a menu. Projects use that to swap menus.
                return ir.Constant(to_value(*block.fields.values()))
            self.unknown.setdefault(block.opcode, block)
            return ir.Constant("")
        if block_type.behaviour and block_type.shape in REPORTS:
            return _narrowed(self.application(block, block_type))
        return ir.Constant(False if missing is False else UNDEFINED)

    def application(self, block: model.Block, block_type: BlockType) -> ir.Apply:
        assert block_type.behaviour
        arguments: list[ir.Expression] = []
        for (name, slot), cast in zip(
            block_type.slots.items(), ir.Behaviour.of(block_type.behaviour).casts, strict=True
        ):
            if slot is LIST and cast is None:
                arguments.append(self.list_of(block))
            elif slot.kind is Kind.FIELD and name not in block.inputs:
                arguments.append(ir.Constant(block.fields.get(name, "")))
            else:
                arguments.append(self.slot(block, name, False if slot.kind is Kind.CONDITION else UNDEFINED))
        if (
            block_type.choices
            and isinstance(option := arguments[0], ir.Constant)
            and option.value in block_type.choices
        ):
            return ir.apply(block_type.choices[to_text(option.value)], *arguments[1:])
        application = ir.apply(block_type.behaviour, *arguments)
        return specialised(application, self.runtime, self.target) if self.runtime else application

    def variable(self, block: model.Block) -> ir.Variable:
        return _named(block, "VARIABLE", self.target.variables, self.stage.variables)

    def list_of(self, block: model.Block) -> ir.List:
        return _named(block, "LIST", self.target.lists, self.stage.lists)


def _make_reporter(procedure: ir.Procedure) -> None:
    if not (procedure.body and isinstance(procedure.body[-1], ir.Return)):
        procedure.body.append(ir.Return(procedure.source))
    procedure.result = ir.Variable("returned", shared=True, type=ir.Type.NUMBER)
    for statement in ir.walk(procedure.body):
        if isinstance(statement, ir.Return):
            statement.value, statement.result = statement.value or ir.Constant(""), procedure.result


def _named(block: model.Block, field: str, own: dict[str, Holder], shared: dict[str, Holder]) -> Holder:
    name = block.fields.get(field)
    holders = own if name in own and not block.shared else shared
    if name not in holders:
        title = (
            titled("missing-field", "this block does not say which list it means")
            if field == "LIST"
            else titled("missing-field", "this block does not say which variable it means")
        )
        raise ProjectError(Diagnostic(title, block.place, tr('Add "{field}: [its name v]" to it.', field=field)))
    return holders[name]


def _narrowed(application: ir.Apply) -> ir.Apply:
    """Narrows the type of arithmetic that cannot give NaN because one operand is a finite constant."""
    function = application.behaviour.function
    if function in (operators.add, operators.subtract, operators.multiply, operators.divide):
        known = [to_number(side.value) for side in application.arguments if isinstance(side, ir.Constant)]
        if any(
            isfinite(number) and (number != 0 or function in (operators.add, operators.subtract)) for number in known
        ):
            application.type = ir.Type.NUMBER
    return application
