"""The globals of compiled scripts. Each function among them is compiled when it is first called."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from math import trunc
from types import FunctionType
from typing import Any

from blockvm.interpreter.compiler import ir, support
from blockvm.interpreter.compiler.calls import CallGraph
from blockvm.interpreter.runtime.runtime import Runtime
from blockvm.interpreter.runtime.sprite import Variable
from blockvm.interpreter.runtime.thread import IDLE, STOPPED
from blockvm.interpreter.values import to_number


class Namespace(ABC):
    def __init__(self, targets: list[ir.Target], runtime: Runtime) -> None:
        self.targets = targets
        self.runtime = runtime
        self.calls = CallGraph()
        self.meter = support.Meter(runtime.no_refresh, runtime.scheduler.memory_limit)
        self.originals = dict(zip(targets, runtime.originals, strict=True))
        self.procedures: dict[int, ir.Procedure] = {}
        """The procedure of each compiled function, keyed by the id of its code object."""
        self._names: dict[tuple[str, int], str] = {}
        results = [ir.RETURNED, *(each.result for target in targets for each in target.procedures.values())]
        self.results: dict[ir.Variable | ir.List, Variable] = {
            result: Variable(0.0) for result in dict.fromkeys(results)
        }
        self._keep_alive: list[object] = []
        """Objects whose ids are keys above, so that no id is reused."""
        self._defined: set[str] = set()
        self._find_native: Callable[[Callable[..., Any]], Callable[..., Any] | None] = lambda function: None
        self._globals: dict[str, Any] = {
            "__builtins__": {each.__name__: each for each in (abs, float, isinstance, len, type)},
            **{
                each.__name__: each
                for each in (support.countdown, support.enclosed, support.recursion, to_number, trunc)
            },
            "IDLE": IDLE,
            "STOPPED": STOPPED,
            "partial": partial,
            "scheduler": runtime.scheduler,
            "meter": self.meter,
            "no_refresh": runtime.no_refresh,
        }

    def name_of(self, thing: object) -> str:
        return self._name("known", thing, lambda name: self._native_or_python(thing))

    def speed_up(self, find_native: Callable[[Callable[..., Any]], Callable[..., Any] | None]) -> None:
        """From now on, scripts call the machine code that `find_native` gives for a block's function, if any."""
        self._find_native = find_native
        for (role, _), name in self._names.items():
            if role == "known":
                self._globals[name] = self._native_or_python(self._globals[name])

    def _native_or_python(self, thing: object) -> object:
        return (self._find_native(thing) if isinstance(thing, FunctionType) else None) or thing

    def has_run(self, procedure: ir.Procedure) -> bool:
        """Whether the procedure has been called without screen refresh."""
        return self._names.get(("plain", id(procedure))) in self._defined

    def storage_name(self, owner: ir.Target, holder: ir.Variable | ir.List) -> str:
        return self.name_of(self.storage(owner, holder))

    def storage(self, owner: ir.Target, holder: ir.Variable | ir.List) -> object:
        if holder in self.results:
            return self.results[holder]
        sprite = self.runtime.stage if holder.shared else self.originals[owner]
        return (sprite.lists if isinstance(holder, ir.List) else sprite.variables)[holder.name]

    @abstractmethod
    def plain_name(self, procedure: ir.Procedure) -> str: ...

    @abstractmethod
    def generator_name(self, procedure: ir.Procedure) -> str: ...

    @abstractmethod
    def expression_name(self, procedure: ir.Procedure, expression: ir.Expression) -> str: ...

    def replacement_slot(self, part: ir.Procedure) -> str:
        """A name that is None until `replace` fills it."""
        return self._name("plain", part, lambda name: None)

    def plain_function(self, procedure: ir.Procedure) -> Callable[..., Any]:
        function: Callable[..., Any] = self._globals[self.plain_name(procedure)]
        return function

    def replace(self, procedure: ir.Procedure, function: Callable[..., Any]) -> None:
        """From now on, calls without screen refresh go to this function."""
        self._globals[self.plain_name(procedure)] = function

    def _name(self, role: str, thing: object, first_value: Callable[[str], object]) -> str:
        if (name := self._names.get((role, id(thing)))) is None:
            name = self._names[role, id(thing)] = f"{role}{len(self._names)}"
            self._keep_alive.append(thing)
            self._globals[name] = first_value(name)
        return name

    def _lazy(self, role: str, thing: object, procedure: ir.Procedure, write: Callable[[], ast.FunctionDef]) -> str:
        def stub(name: str) -> Callable[..., Any]:
            def compile_and_call(*arguments: object) -> Any:
                if self._globals[name] is compile_and_call:
                    self.define(name, procedure, write)
                    self.runtime.no_refresh.while_busy()  # Hundreds may be compiled in one frame.
                return self._globals[name](*arguments)

            return compile_and_call

        return self._name(role, thing, stub)

    def define(self, name: str, procedure: ir.Procedure, write: Callable[[], ast.FunctionDef]) -> None:
        function = write()
        function.name = name
        file = procedure.source.place.file if procedure.source.place else "project"
        exec(compile(ast.Module([function], []), f"<{file}>", "exec"), self._globals)
        self.procedures[id(self._globals[name].__code__)] = procedure
        self._keep_alive.append(self._globals[name])
        self._defined.add(name)
