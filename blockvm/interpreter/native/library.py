"""Keeps every function that has been written, and has LLVM compile those that are needed, each once."""

import ctypes
import re
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from string import Template
from typing import Any

import llvmlite.binding as llvm

from blockvm.stage.processor import target_machine

SOURCES = ("python_api.ll", "support.ll", "values.ll", "lists.ll")
EFFORT = 1
"""More effort, or LLVM's standard passes, take up to three times as long and gain next to nothing."""
FASTCALL = 0x80
"""The calling convention of a built-in function that takes an array of arguments."""

_DEFINITION = re.compile(r"^(?:declare .*|define .*\n(?:.*\n)*?\})$", re.MULTILINE)
_NAME = re.compile(r"@([\w.]+)\(")
_BRANCH_WEIGHTS = '!0 = !{!"branch_weights", i32 2000, i32 1}'


class MethodDefinition(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("code", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


class Library:
    def __init__(self, names: Mapping[str, object]) -> None:
        self._functions: dict[str, str] = {}
        self._methods: list[MethodDefinition] = []
        for source in SOURCES:
            text = Template(files(__package__).joinpath(source).read_text(encoding="utf-8")).substitute(names)
            for function in _DEFINITION.findall(text):
                self.add(function)
        for name in self._functions:
            if name.startswith("Py"):
                llvm.add_symbol(name, ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(EFFORT))
        self._optimiser_target = target_machine(EFFORT)

    def __contains__(self, name: str) -> bool:
        return name in self._functions

    def add(self, function: str) -> None:
        name = _NAME.search(function)
        assert name
        self._functions[name[1]] = function

    def compile(self, names: Iterable[str]) -> None:
        """Compiles these functions and all that they call."""
        needed, pending = {}, list(names)
        while pending:
            if (name := pending.pop()) not in needed:
                needed[name] = self._functions[name]
                pending += set(_NAME.findall(needed[name]))
        for name, function in needed.items():
            header = function.partition(" {\n")[0]
            if header.endswith("alwaysinline"):
                needed[name] = function.replace("define", "define private", 1)
            else:
                self._functions[name] = header.replace("define", "declare", 1)
        module = llvm.parse_assembly("\n".join([*needed.values(), _BRANCH_WEIGHTS]))
        module.triple, module.data_layout = self._optimiser_target.triple, str(self._optimiser_target.target_data)
        module.verify()
        self._optimise(module)
        self._engine.add_module(module)
        self._engine.finalize_object()

    def _optimise(self, module: Any) -> None:
        passes = llvm.create_new_module_pass_manager()
        passes.add_always_inliner_pass()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_new_gvn_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, llvm.create_pass_builder(self._optimiser_target, llvm.create_pipeline_tuning_options(1)))

    def builtin(self, name: str, owner: object) -> Callable[..., Any]:
        """A compiled function as one of Python's own, which keeps `owner` alive."""
        self._methods.append(MethodDefinition(name.encode(), self._engine.get_function_address(name), FASTCALL))
        make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
        function: Callable[..., Any] = make(("PyCFunction_NewEx", ctypes.pythonapi))(
            ctypes.addressof(self._methods[-1]), owner, None
        )
        return function
