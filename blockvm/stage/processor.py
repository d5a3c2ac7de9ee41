"""This computer's processor, for the two parts that make machine code."""

from typing import Any


def target_machine(effort: int) -> Any:
    """A new one each time, because an engine takes its own over. The effort is LLVM's level, from 0 to 3."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(
        llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), opt=effort, jit=True
    )
