"""Writes the methods of one sprite's class."""

from __future__ import annotations

from typing import NamedTuple

from blockvm.interpreter.blocks import BLOCKS, events
from blockvm.interpreter.compiler import ir
from blockvm.tools.api.hats import DECORATORS
from blockvm.tools.teach.exporter.analysis import Analysis
from blockvm.tools.teach.exporter.code import Code
from blockvm.tools.teach.exporter.expressions import Expressions
from blockvm.tools.teach.exporter.layout import Line, verbatim
from blockvm.tools.teach.exporter.members import LOCALS
from blockvm.tools.teach.exporter.nodes import NamedConstant
from blockvm.tools.teach.exporter.scope import ClassScope
from blockvm.tools.teach.exporter.statements import Statements, comments_on
from blockvm.tools.teach.exporter.text import Namespace, docstring, identifier, quoted


class Method(NamedTuple):
    procedure: ir.Procedure
    name: str
    lines: list[Line]
    """Includes the helper methods that its most deeply nested code was moved to."""


class ClassWriter(ClassScope):
    def __init__(self, export: Analysis, target: ir.Target) -> None:
        super().__init__(export, target)
        scripts = {script.procedure: script for script in target.scripts}
        order = {id(script.blocks[0]): index for index, script in enumerate(target.source.scripts) if script.blocks}
        procedures = sorted(target.all_procedures(), key=lambda procedure: order[id(procedure.source)])
        self.methods = [self._method(procedure, scripts.get(procedure)) for procedure in procedures]
        self.constant_lines = {each: self._constant(each) for each in self.constants}

    def _constant(self, named: NamedConstant) -> Line:
        text = f"{self.constants[named]} = {Expressions(self, {}).value(named.constant).text}"
        return Line(text, [named.source], comment=self.export.comments.on_constants.get(named.name, ""))

    def _method(self, procedure: ir.Procedure, script: ir.Script | None) -> Method:
        names = Namespace([*LOCALS, *self.constants.values()])
        parameters = {each: names.claim(identifier(each.name, "value")) for each in procedure.parameters}
        writer = Statements(self, procedure, parameters, names)
        name, source = self.members.of[procedure], procedure.source
        marks = [self._hat(script, writer)] if script else []
        marks += [writer.imported("without_screen_refresh")] if procedure.no_refresh else []
        body = verbatim(docstring(comments_on(source))) + writer.whole_body()
        head = Line(f"def {name}({', '.join(['self', *parameters.values()])}):", [source], body or [Line("pass")])
        helpers = [line for helper in reversed(self.helpers) for line in (*verbatim([""]), helper)]
        self.helpers.clear()
        return Method(procedure, name, [*(Line(f"@{mark.text}", [source]) for mark in marks), head, *helpers])

    def _hat(self, script: ir.Script, writer: Statements) -> Code:
        opcode, condition = script.procedure.source.opcode, script.condition
        if condition is None:
            return writer.imported(DECORATORS[opcode], *[Code(quoted(script.option))] * bool(BLOCKS[opcode].slots))
        if condition.behaviour.function is events.when_touching:
            return writer.imported("when_touching", Code(f"lambda self: {writer.value(condition.arguments[0]).text}"))
        return writer.imported("when", Code(f"lambda self: {writer.value(condition).text}"))
