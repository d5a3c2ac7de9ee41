"""Builds the library. That takes seconds, so `loading.py` runs this as a program, once, and keeps what it prints."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from types import ModuleType
from typing import Any

import llvmlite.binding as llvm

from blockvm import arithmetic
from blockvm.compilable import REPLACEMENTS, is_compilable
from blockvm.interpreter import values
from blockvm.interpreter.blocks import data, looks, motion, operators, pen, sensing
from blockvm.interpreter.native import loading, machine
from blockvm.interpreter.native.library import numbers, objects, shortcuts, texts, variables  # noqa: F401
from blockvm.interpreter.native.library.layout import MAX_CONSTANTS, Cell, Float, List, State, Table
from blockvm.interpreter.native.translator.kinds import fields_of, types_of
from blockvm.interpreter.native.translator.module import Module, Translated
from blockvm.interpreter.native.translator.statements import translate
from blockvm.interpreter.native.translator.wrappers import wrap
from blockvm.interpreter.runtime.scheduler import Scheduler
from blockvm.stage.drawing import bands, painting
from blockvm.stage.pen.queue import Queue

Function = Callable[..., Any]

BLOCKS = (data, looks, motion, operators, pen, sensing)
FOR_SCRIPTS = (arithmetic, values, *BLOCKS, numbers, objects, variables)
"""Scripts can call the public functions of these modules that are compilable or have a replacement."""
CASTS = (values.to_number, values.to_text, values.to_color)
FOR_THE_STAGE = (painting.paint, bands.fetch_textures, Queue.add_stamp)
MAX_INLINED_LINES = 45
"""A function of at most this many instructions and labels is inlined into optimised scripts."""
ALWAYS_INLINED = (
    *(operators.letter_of, data.add_to, values.equals_word, objects.store, objects.store_object),
    *(variables.incref_value, variables.decref_value),
)

_DEFINITION = re.compile(r"^define (.*?@([\w.]+)\(.*) \{\n(?:.*\n)*?\}$", re.MULTILINE)


def build_library() -> loading.Build:
    for_scripts = [function for each in FOR_SCRIPTS for function in _public(each)]
    blocks = [function for each in BLOCKS for function in _public(each)]
    return build(for_scripts, [*blocks, *CASTS, *FOR_THE_STAGE, Scheduler.take_turns], [bands.draw_bands])


def build(
    for_scripts: Sequence[Function], for_python: Sequence[Function], without_lock: Sequence[Function]
) -> loading.Build:
    """Translates the functions that scripts call, those that Python calls, and those that it calls without the GIL."""
    module = Module(translate)
    exported = {function: module.function(REPLACEMENTS.get(function, function)) for function in for_scripts}
    wrappers = {
        loading.name_of(each): wrap(module, each, each in without_lock) for each in (*for_python, *without_lock)
    }
    # Whatever an inlined function calls must be exported too.
    module.exported = {each.symbol for each in module.functions.values() if not each.header.endswith("alwaysinline")}
    module.exported |= {each.symbol for each in exported.values()}
    assert len(module.constants) <= MAX_CONSTANTS

    target = machine.target_machine(effort=2)
    compiled = machine.parse(module.text())
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = False
    passes = llvm.create_pass_builder(target, tuning)
    passes.getModulePassManager().run(compiled, passes)
    text = str(compiled)
    return loading.Build(
        code=bytes(target.emit_object(compiled)),
        constants=module.constants,
        signatures={
            loading.name_of(function): (each.symbol, [*map(types_of, each.parameters)], types_of(each.result))
            for function, each in exported.items()
        },
        wrappers=wrappers,
        declarations=_declarations(text),
        inlinable=dict(_inlinable(text, exported)),
        metadata="\n".join(re.findall(r"^(?:attributes #|!\d).*", text, re.MULTILINE)),
        offsets={
            f"{each.__name__}.{name}": offset
            for each in (Cell, Float, List, State, Table)
            for name, (offset, _) in fields_of(each).items()
        },
    )


def _public(module: ModuleType) -> Iterator[Callable[..., Any]]:
    for name, function in inspect.getmembers(module, inspect.isfunction):
        if (
            function.__module__ == module.__name__
            and name[0] != "_"
            and (is_compilable(function) or function in REPLACEMENTS)
        ):
            yield function


def _declarations(text: str) -> dict[str, str]:
    """A declaration of each function, with the attributes that LLVM has inferred, such as `memory(none)`."""
    headers = re.findall(r"^(?:define|declare) (.*?@([\w.]+)\(.*?)(?: \{)?$", text, re.MULTILINE)
    return {symbol: f"declare {header}" for header, symbol in headers}


def _inlinable(text: str, exported: dict[Function, Translated]) -> Iterator[tuple[str, str]]:
    """The definitions that scripts may inline.

    A function with no result gains too little to pay for compiling it again.
    """
    definitions = {match[2]: re.sub(r" *; preds.*|\n(?=\n)", "", match[0]) for match in _DEFINITION.finditer(text)}
    for function, translated in exported.items():
        symbol, definition = translated.symbol, definitions[translated.symbol]
        is_small = definition.count("\n") <= MAX_INLINED_LINES and not translated.header.endswith("noinline")
        if function in ALWAYS_INLINED or (is_small and translated.result is not None):
            header, _, body = definition.removeprefix("define").partition(" {\n")
            header = header.replace("@", f"@{loading.INLINE_PREFIX}")
            yield loading.INLINE_PREFIX + symbol, f"define private {header} alwaysinline {{\n{body}"


if __name__ == "__main__":
    packed = loading.pack(build_library())
    loading.keep_in_cache(packed)
    sys.stdout.buffer.write(packed)
