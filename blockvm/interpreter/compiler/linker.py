"""Compiles each procedure to Python on demand, and registers the scripts with the runtime."""

import ast

from blockvm.interpreter.compiler import ir
from blockvm.interpreter.compiler.namespace import Namespace
from blockvm.interpreter.compiler.python_expressions import Expressions
from blockvm.interpreter.compiler.python_statements import GeneratorFunction, PlainFunction
from blockvm.interpreter.runtime.thread import Handler
from blockvm.interpreter.values import to_boolean
from blockvm.translation import tr


class Linker(Namespace):
    def attach_scripts(self) -> None:
        for target, original in self.originals.items():
            for script in target.scripts:
                self.runtime.add_handler(original.family, self._handler(script))

    def _handler(self, script: ir.Script) -> Handler:
        procedure, namespace = script.procedure, self._globals
        run = self.generator_name(procedure)
        handler = Handler(procedure.source.opcode, script.option, lambda sprite: namespace[run](sprite))
        handler.description, handler.place = (
            tr('a script of "{sprite}"', sprite=procedure.owner.source.name),
            procedure.source.place,
        )
        if script.condition:
            condition = self.expression_name(procedure, script.condition)
            handler.condition = lambda sprite: to_boolean(namespace[condition](sprite))
        return handler

    def plain_name(self, procedure: ir.Procedure) -> str:
        return self._lazy("plain", procedure, procedure, lambda: PlainFunction(self, procedure).write())

    def generator_name(self, procedure: ir.Procedure) -> str:
        return self._lazy("steps", procedure, procedure, lambda: GeneratorFunction(self, procedure).write())

    def expression_name(self, procedure: ir.Procedure, expression: ir.Expression) -> str:
        def write() -> ast.FunctionDef:
            writer = Expressions(self, procedure, speculative=False)
            return writer.function(writer.emit("return a", a=writer.value(expression)))

        return self._lazy("value", expression, procedure, write)
