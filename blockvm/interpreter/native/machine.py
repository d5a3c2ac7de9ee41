"""Has LLVM turn assembly language into machine code for this computer."""

import ctypes
import struct
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm

PASSES = ("always_inliner", "sroa", "simplify_cfg", "instruction_combine", "new_gvn", "simplify_cfg")
FASTCALL = 0x80
"""The calling convention of a built-in function that takes an array of arguments."""
_NAME = ctypes.create_string_buffer(b"machine code")


def description() -> str:
    """Identifies LLVM and the processor for the cache, as a home folder may serve several computers."""
    features = llvm.get_host_cpu_features().flatten()
    return f"{llvm.llvm_version_info} {llvm.get_process_triple()} {llvm.get_host_cpu_name()} {features}"


def target_machine(effort: int) -> Any:
    """A new one each time, because an engine takes ownership of its own. `effort` is LLVM's level, from 0 to 3."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=effort, jit=True
    )


@cache
def _heading() -> str:
    machine = target_machine(0)
    return f'target triple = "{machine.triple}"\ntarget datalayout = "{machine.target_data}"\n'


def parse(text: str) -> Any:
    """Parses and verifies a module, in a context of its own that is freed with it."""
    module = llvm.parse_assembly(_heading() + text, llvm.create_context())
    module.verify()
    return module


class Compiler:
    """Compiles scripts. LLVM's standard passes would take three times as long as `PASSES`, and gain next to nothing."""

    def __init__(self) -> None:
        self._baseline, self._optimising = target_machine(0), target_machine(1)

    def compile(self, text: str, is_optimised: bool) -> bytes:
        target = self._optimising if is_optimised else self._baseline
        with parse(text) as module:
            if is_optimised:
                passes = llvm.create_new_module_pass_manager()
                for name in PASSES:
                    getattr(passes, f"add_{name}_pass")()
                passes.run(module, llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(1)))
            return bytes(target.emit_object(module))


class Linker:
    """Holds machine code in memory, for as long as it lives."""

    def __init__(self) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(0))

    def load(self, code: bytes) -> None:
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, symbol: str) -> int:
        return int(self._engine.get_function_address(symbol))


def builtin(address: int, owner: object) -> Callable[..., Any]:
    """Wraps machine code as a built-in function of Python's, with `owner` as its `self`."""
    definition = struct.pack("PPiP", ctypes.addressof(_NAME), address, FASTCALL, 0)
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_char_p, ctypes.py_object, ctypes.py_object)
    # CPython does not copy the `PyMethodDef`. Passing it as the function's module too keeps it alive.
    function: Callable[..., Any] = make(("PyCFunction_NewEx", ctypes.pythonapi))(definition, owner, definition)
    return function
